"""Cross-situational trials: some words are heard while some objects are in view."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import blaming
from firstwords.encoders.basics.frames import PathOrFrame
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.notes import note
from firstwords.encoders.corpora.reader import CorpusOptions, Reader
from firstwords.encoders.corpora.responses import SHARES, Results
from firstwords.encoders.corpora.trials_file import read_trials
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols

POOLED = "pooled"


class Trials(Reader):
    """Symbolic cross-situational trials, listed in a CSV or generated from a design.

    Words are split by spaces, and objects by `|`. Commas and semicolons also split either. In
    words, letter case and the punctuation of sentences do not count. Marks that phonetic spellings
    use, such as `:`, `'` and brackets, do, and a note names words that differ only by those. A
    `cue_` column with entries, none of which is an object in view, is only a label.
    """

    details = (
        Detail("The corpus was a list of cross-situational trials.", when=lambda study: study.path),
        Detail(
            "The corpus was synthetic cross-situational trials, drawn at random.",
            when=lambda study: not study.path,
        ),
    )

    seeded = True
    reads_frames = True

    class Options(CorpusOptions):
        # The order of words within a trial says nothing, so pairs of words are not features.
        default_encoder: ClassVar[dict[str, Any]] = {"kind": "tokens", "lags": []}

        path: Annotated[PathOrFrame | None, Label("the source")] = None
        """A table with `words`, `keywords` (the objects), and any `split` and `cue_NAME` columns.
        Or else, give a design."""
        encoding: Annotated[str, Label("the text encoding", optional=True)] = "utf-8"
        """The encoding of that file."""
        condition: Annotated[
            str | None, Label("the condition", {POOLED: "all, heard by one learner"})
        ] = None
        """One condition of that file, or `pooled` to give one learner all. By default, each."""
        participant: Annotated[
            str | None, Label("the participant", {POOLED: "all, heard by one learner"})
        ] = None
        """The same, where participants have training trials of their own."""
        results: Annotated[Results, Label("the results to predict", optional=True)] = "auto"
        """What `fit` predicts: the shares correct in `human`, or each answer in `chosen`. `auto` is
        `chosen` if a train row has an answer or there are no shares."""
        words: Annotated[
            int,
            Field(ge=2, le=10_000),
            Label("the number of pairs of word and object", when=lambda study: not study.path),
        ] = 18
        """How many pairs of word and object there are."""
        per_trial: Annotated[
            int,
            Field(ge=1, le=100),
            Label("the number of pairs on each trial", when=lambda study: not study.path),
        ] = 4
        """How many pairs each trial shows."""
        repetitions: Annotated[
            int,
            Field(ge=1, le=100),
            Label("the number of trials with each pair", when=lambda study: not study.path),
        ] = 6
        """In how many trials each pair occurs."""

        @model_validator(mode="after")
        def _fills_whole_trials(self) -> Self:
            if self.path and self.model_fields_set & {"words", "per_trial", "repetitions"}:
                raise ValueError(
                    "with a path, remove words, per_trial and repetitions, and any sweep over them"
                )
            if not self.path and (self.condition or self.participant):
                raise ValueError("condition and participant choose from a file: give its path")
            if self.per_trial > self.words or self.words * self.repetitions % self.per_trial:
                raise ValueError("per_trial must be at most words, and divide words x repetitions")
            return self

    def read(self) -> Corpus:
        if not self.options.path:
            return self._generated()
        corpus = self.listed()
        if not corpus.table.columns.intersection([*SHARES, "chosen", "participant"]).size:
            return corpus
        # A question that was put to many people, or in several blocks, is one test item.
        asked = corpus.table.filter(["condition", "foils", "split"]).assign(
            words=[corpus.symbols[row] for row in range(len(corpus))], keywords=corpus.keywords
        )
        held = (asked["split"] != "train").to_numpy()
        question = asked.groupby(list(asked), sort=False).ngroup().to_numpy()
        places: dict[int, list[int]] = {}
        for row, own in enumerate(corpus.places):
            places.setdefault(question[row] if held[row] else -1 - row, []).extend(own)
        if not (again := asked.duplicated().to_numpy() & held).any():
            return corpus
        distinct = corpus.take(np.flatnonzero(~again))
        return replace(distinct, places=tuple(map(tuple, places.values()))).noting(
            note(
                "The {rows} test rows of the file make {items:#distinct question}.",
                "shared", rows=int(held.sum()), items=int((held & ~again).sum()),
            )
        )  # fmt: skip

    def listed(self) -> Corpus:
        """Every row of the file that belongs to the chosen condition and participant."""
        options, rows, notes = self.options, None, []
        if (key := (options.path, options.encoding, options.results)) not in self.kept:
            self.kept[key] = read_trials(*key)
        whole, groups = self.kept[key]
        for column in ("participant", "condition"):
            if (level := getattr(options, column)) not in (None, POOLED):
                if fold(level) not in groups.get(column, ()):
                    with blaming(f"corpus.{column}"):
                        whole.level(column, level)  # says what there is
                own = [groups[column][x] for x in {fold(level), ""} & groups[column].keys()]
                if rows is not None:  # without a pass over everyone else's
                    own = [rows[x.take(x.searchsorted(rows), mode="clip") == rows] for x in own]
                rows = np.sort(np.concatenate(own))
            elif level and column in whole.table:
                notes.append(f"The trials of all {column}s are pooled.")
        corpus = whole if rows is None else whole.take(rows)
        # Where a test stands says nothing of a learner that hears several sessions.
        return replace(corpus, places=()).noting(*notes[::-1]) if notes else corpus

    def apart(self) -> list[dict[str, str]]:
        if not self.options.path:
            return []
        corpus = self.listed()
        with blaming("corpus.where"):
            table = corpus.table[corpus.matching(self.options.where)]
        open_ = [x for x in ("condition", "participant") if not getattr(self.options, x)]
        groups = table[table["split"] == "train"].filter(open_).to_dict("list")
        sessions = dict.fromkeys(zip(*groups.values(), strict=True))
        named = [{k: x for k, x in zip(groups, row, strict=True) if x} for row in sessions]
        # Trials that name no participant are shared by those who have trials of their own.
        divided = {x.get("condition") for x in named if "participant" in x}
        whole = [x for x in named if "participant" in x or x.get("condition") not in divided]
        return whole if len(whole) > 1 else []

    def _generated(self) -> Corpus:
        words, per_trial = self.options.words, self.options.per_trial
        rng = rng_for(self.seed, "trials")
        left = np.full(words, self.options.repetitions)
        trials = []
        for to_go in range(left.sum() // per_trial, 0, -1):
            # Draw in proportion to what is left, but first any pair that every trial now needs.
            chance = np.where(
                left == to_go, 2, rng.random(words) ** (1 / left.clip(1)) * (left > 0)
            )
            pairs = rng.permutation(np.argpartition(-chance, per_trial - 1)[:per_trial])
            left[pairs] -= 1
            trials.append(pairs + 1)
        shown = [trials[i] for i in rng.permutation(len(trials))]
        tested = [np.array([pair]) for pair in range(1, words + 1)]
        table = pd.DataFrame(
            {
                "id": [f"trial {i + 1}" for i in range(len(shown))]
                + [f"word{x[0]}" for x in tested],
                "speaker": "speaker",
                "split": ["train"] * len(shown) + ["test"] * words,
            }
        )
        return Corpus(
            "synthetic trials",
            "text",
            table,
            [tuple(f"object{pair}" for pair in np.sort(pairs)) for pairs in shown + tested],
            Symbols.of([f"word{pair}" for pair in pairs] for pairs in shown + tested),
            synthetic=True,
            lexicon=tuple((f"word{pair}", f"object{pair}") for pair in range(1, words + 1)),
        )

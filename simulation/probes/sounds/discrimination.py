"""Telling sounds apart across speakers, with learning off."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from firstwords.agents.ears.codebooks import Codebooks
from firstwords.agents.ears.hearing import as_heard, ear_for
from firstwords.agents.memory import Columns, KeywordScores, Load, SoundVectors
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.settings import Several
from firstwords.encoders.corpora.spoken.stretches import Stretch, keyword_stretches, tier_stretches
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.utterance import Utterance, encoded, stretch
from firstwords.simulation.probes.items import ItemProbe, grouping, groups_of_rows, means
from firstwords.simulation.probes.probe import Measure, Moment, Situation, SplitOptions
from firstwords.simulation.probes.sounds import tokens as choosing
from firstwords.simulation.probes.sounds import vectors
from firstwords.simulation.probes.sounds.abx import abx_scores
from firstwords.simulation.results.displays import Listing, MeasurePlot, MeasureTable
from firstwords.simulation.results.quantity import Quantity

_SHORTEST = 0.03  # seconds
_MOST_LISTED = 10


class Discrimination(ItemProbe):
    """ABX across speakers, on held-out keywords or on a tier of words or phones."""

    about = (
        "It was an ABX task across speakers {@schatz2013}, on held-out speech. A trial was right "
        "if a stretch X was nearer to A, with the same label, than to B, with another. A and B "
        "had one speaker and X another. Unlike in {@schatz2021:t}, their contexts were not "
        "matched. The distance was the mean cosine distance along the best warping path "
        "{@sakoe1978}."
    )
    details = (
        Detail(
            f"Each speaker was compared with up to {choosing.PARTNERS} others. The score of each "
            "X was its mean over those and over the labels of B. The baseline was the same test "
            "on MFCCs, standardised over the stretches."
        ),
        Detail(
            "A learner with codebooks gave the centres of each frame's codes, standardised as the "
            "frames would be.",
            when=lambda study: study.level != "memory" and study.codes_heard,
        ),
        Detail(
            "A learner with vectors of its own for sounds gave those. One with neither those nor "
            "codebooks gave its columns' activations, or else its centred scores for the keywords.",
            when=lambda study: not study.level,
        ),
        Detail(
            "A learner gave its own vectors for a stretch if it had any, or else its columns' "
            "activations, or else its centred scores for the keywords.",
            when=lambda study: study.level == "memory",
        ),
    )
    measures = {
        "abx": Quantity("ABX score", 0, 1, 0.5, ("mfcc_baseline",), "all", percent=True),
        "mfcc_baseline": Quantity("Plain MFCCs", 0, 1, percent=True),
    }
    title = "Telling sounds apart"
    shows = (
        MeasurePlot(
            "abx",
            caption="How often a sound is nearer to one of its own kind than to one of another "
            "kind, both from another speaker.",
        ),
        MeasureTable(["abx", "mfcc_baseline"]),
        Listing("hardest contrasts", caption="The pairs that are told apart worst, at the end."),
    )
    groups_its_items = True
    needs_frames = True

    class Options(SplitOptions):
        tier: Annotated[str | None, Label("the tier of the stretches", {None: "the keywords"})] = (
            None
        )
        """The tier whose intervals are compared, such as `phones`. By default, the keywords."""
        labels: Annotated[Several[str], Label("the only labels compared")] = []
        """Compare only these, as in `[r, l]`."""
        within: Annotated[Several[str], Label("the columns in which A, B and X agreed")] = []
        """Columns in which A, B and X must agree, as in `[language]`."""
        tokens: Annotated[
            int, Field(ge=1, le=100), Label("the most stretches", unit="of a label and speaker")
        ] = 3
        """How many stretches to draw of each label and speaker."""
        level: Annotated[Literal["codes", "memory"] | None, Label("what was compared")] = None
        """The learner's `codes`, or what its `memory` makes of them. By default a memory's own
        `sound_vectors`, or else the codes if it has any."""

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> dict[str, np.ndarray]:
        if not corpus.clips:
            raise InputError(f"it needs recordings, and {corpus.source} is {corpus.medium}.")
        found = tier_stretches(corpus, options.tier) if options.tier else keyword_stretches(corpus)
        table = pd.DataFrame(found, columns=list(Stretch._fields))
        if table.empty:
            raise InputError(
                f"{corpus.source} has no labelled stretches. Name a `tier` of words or phones, or "
                "give its utterances a keyword each."
            )
        known = sorted(table["label"].unique())
        for label in set(options.labels).difference(known):
            raise InputError(f"labels: no stretch has the label '{label}'. {suggest(label, known)}")
        table = table[table["label"].isin(options.labels or known)]
        return {name: np.array(column.tolist()) for name, column in table.items()}

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        corpus = situation.corpus
        stretches = pd.DataFrame(situation.materials)
        stretches = stretches[stretches["row"].isin(situation.rows(options.split))]
        is_long = stretches["end"] - stretches["start"] >= _SHORTEST
        if not is_long.any():
            key = "dev" if options.split == "dev" else "share"
            raise InputError(
                f"no {options.split} utterance that is asked for has a labelled stretch. Set "
                f"corpus.split.{key}, say to 0.2."
            )
        if short := int((~is_long).sum()):
            wording = "In {probe:q}, {short:#stretch/stretches} of under 30 ms did not count."
            self.notes.append(note(wording, "test", short=short))

        self._tokens = choosing.drawn_tokens(
            stretches[is_long], corpus, options.within, options.tokens
        )
        self._meetings = choosing.meetings_of(self._tokens)
        choosing.refuse_unusable(self._tokens, self._meetings, corpus, options.within)
        self._is_item = choosing.has_a_triple(self._tokens, self._meetings)
        items = self._tokens[self._is_item]
        rows = items["row"].to_numpy()
        self.words = items["label"].tolist()
        self.names = [f"stretch {number}" for number in range(1, len(items) + 1)]
        self.speakers = corpus.table["speaker"].iloc[rows].tolist()
        self.groups = groups_of_rows(situation, rows, options.by, options.split)
        self.groups.setdefault("label", grouping(self.words))
        self._latest: np.ndarray | None = None

    def depends_on(self) -> Any:
        return self._tokens.to_dict("list")

    def objection(self, memory: Any) -> str | None:
        has_codebooks = not memory.hears_frames and self.situation.dataset.has_codebooks
        if self.options.level == "codes":
            return None if has_codebooks else "has no codebooks"
        has_vectors = isinstance(memory, SoundVectors | Columns | KeywordScores)
        if has_vectors or (has_codebooks and not self.options.level):
            return None
        return "has no method sound_vectors"

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        codebooks = ear_for(memory, self.situation.dataset.encodings[None].coding)
        level = self.options.level or ("memory" if isinstance(memory, SoundVectors) else "codes")
        if level == "codes" and isinstance(codebooks, Codebooks):
            heard = vectors.as_codes(codebooks, self._frames)
        else:
            features = self.situation.referents.features
            heard = vectors.in_memory(memory, list(self._as_utterances(memory)), features)
        self._latest = self._by_contrast(heard)
        yield from self.record({"abx": np.nanmean(self._latest, axis=1)})
        yield from means("mfcc_baseline", np.nanmean(self._baseline, axis=1), self.groups)

    def _by_contrast(self, heard: list[np.ndarray]) -> np.ndarray:
        """Items x the labels of B."""
        return abx_scores(heard, self._labels[0], self._meetings)[self._is_item]

    @cached_property
    def _labels(self) -> tuple[np.ndarray, list[str]]:
        return grouping(self._tokens["label"].tolist())

    @property
    def _spans(self) -> Iterator[tuple[int, vectors.Span]]:
        for token in self._tokens.itertuples():
            yield token.row, (token.start, token.end)

    @cached_property
    def _frames(self) -> list[np.ndarray]:
        frames = self.situation.dataset.encodings[None].frames
        assert frames
        return [vectors.frames_within(frames[row], span) for row, span in self._spans]

    @cached_property
    def _baseline(self) -> np.ndarray:
        dataset = self.situation.dataset
        mfccs = [vectors.frames_within(dataset.mfccs(row), span) for row, span in self._spans]
        return self._by_contrast(vectors.standardised(mfccs, mfccs))

    def _as_utterances(self, memory: Any) -> Iterator[Utterance]:
        """Each stretch as if it had been heard alone."""
        encoding = self.situation.dataset.encodings[None]
        for (row, span), frames in zip(self._spans, self._frames, strict=True):
            whole = as_heard(memory, encoded(encoding, row, {}))
            part = whole
            if not memory.hears_frames:
                if not encoding.timing:
                    raise InputError("discrimination needs times, and the Encoding has no timing.")
                onset = encoding.timing.onsets[row]
                steps = vectors.steps_within(span, onset, encoding.timing.step, encoding.steps[row])
                part = stretch(encoding, whole.symbols, steps.start, steps.stop)
            yield vectors.with_frames(part, whole.speech, frames)

    def tables(self) -> Mapping[str, Any]:
        if self._latest is None or not self.situation.pictured:
            return {"contrasts": {}, "hardest contrasts": {}}
        contrasts = pd.DataFrame(
            {"score": self._by_pair(self._latest), "plain MFCCs": self._by_pair(self._baseline)}
        )
        contrasts = contrasts.sort_values("score", kind="stable").reset_index()
        # Rare labels have few triples, and so would fill a list of the worst by chance.
        items = pd.Series(self.words).value_counts()
        is_common = contrasts[["one", "other"]].map(lambda x: items.get(x, 0) >= items.median())
        hardest = contrasts[is_common.all(axis=1)].head(_MOST_LISTED)
        return {"contrasts": contrasts, "hardest contrasts": hardest}

    def _by_pair(self, scores: np.ndarray) -> pd.Series:
        """The mean over the items of either label."""
        items, others = np.nonzero(~np.isnan(scores))
        pairs = np.sort([np.array(self.words)[items], np.array(self._labels[1])[others]], axis=0)
        by_pair = pd.Series(scores[items, others]).groupby(list(pairs)).mean()
        return by_pair.rename_axis(["one", "other"])

    def working_bytes(self, load: Load) -> int:
        frames = int(100 * (self._tokens["end"] - self._tokens["start"]).sum())
        return 2000 * frames + 40 * len(self._tokens) * len(self._labels[1])

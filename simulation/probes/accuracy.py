"""Keyword recognition on held-out utterances, with learning off."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

import numpy as np

from firstwords.agents.memory import KeywordScores
from firstwords.encoders.errors import InputError
from firstwords.encoders.names import fold
from firstwords.encoders.settings import Several
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.items import Grouping, ItemProbe
from firstwords.simulation.probes.probe import Measure, Moment, ProbeOptions, Situation

FAMILIARITY = ["heard", "unheard"]
TALKERS = ["same talker", "new, same sex", "new, other sex", "new, sex unknown"]


class HeldOut(ProbeOptions):
    split: Literal["test", "dev"] = "test"
    """The items to score. Choose settings on `dev`, and report `test`."""


def held_out_rows(situation: Situation, split: str) -> np.ndarray:
    """The held-out utterances that have a keyword."""
    corpus, rows = situation.corpus, situation.dataset.rows(split)
    if not corpus.keyword_names:
        how = "list some in corpus.keywords" if corpus.medium == "text" else "fill in that column"
        raise InputError(f"{corpus.source} has no keywords: {how}.")
    rows = rows[corpus.main_keywords[rows] > 0]
    if not len(rows):
        key = "corpus.split.dev" if split == "dev" else "corpus.split.share"
        raise InputError(f"there is no {split} utterance with a keyword. Set {key}, say to 0.2.")
    return rows


def top_guesses(scores: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """The chance that each keyword is among an utterance's top guesses; ties fall at random."""
    last = np.take_along_axis(np.sort(scores, axis=1), -guesses[:, None], axis=1)
    above, tied = scores > last, scores == last
    return above + tied * ((guesses - above.sum(axis=1)) / tied.sum(axis=1))[:, None]


class Accuracy(ItemProbe):
    """The share of keywords found, with as many guesses as the utterance has keywords."""

    needs: tuple[type, ...] = (KeywordScores,)
    measures = ("accuracy", "chance", "frequency_baseline")

    class Options(HeldOut):
        by: Several[str] = []
        """Further columns of the corpus by which to group the items."""

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        corpus = situation.corpus
        self.rows = held_out_rows(situation, options.split)
        self.keywords = corpus.keyword_names
        self._place = {word: i for i, word in enumerate(self.keywords)}
        self.truth = np.zeros((len(self.rows), len(self.keywords)), bool)
        for i, row in enumerate(self.rows):
            self.truth[i, [self._place[word] for word in corpus.keywords[row]]] = True
        # An item is one keyword of one utterance.
        utterance, keyword = np.nonzero(self.truth)
        self._item_rows = self.rows[utterance]
        self.names = list(corpus.table["id"].iloc[self._item_rows])
        self.speakers = list(corpus.table["speaker"].iloc[self._item_rows])
        self.groups = {"keyword": (keyword, self.keywords)}
        for column in {"speaker", *map(fold, options.by)} - {"keyword", "keywords"}:
            codes, levels = corpus.factor(column)
            self.groups[column] = codes[self._item_rows], levels
        speaker = corpus.factor("speaker")[0]
        only_tested = ~np.isin(speaker[self._item_rows], speaker[situation.dataset.rows("train")])
        if only_tested.any():
            self.groups["speaker_part"] = only_tested.astype(int), ["trainable", "test-only"]
        self.groups = dict(sorted(self.groups.items()))
        self._shown = np.zeros(len(self.keywords))
        self._heard = 0
        self._confusion = np.zeros((len(self.keywords),) * 2)
        taught = np.isin(
            np.arange(len(self.keywords)) + 1, corpus.main_keywords[situation.dataset.rows("train")]
        )
        if never := (np.isinf(situation.first_shown) & self.truth.any(axis=0) & taught).sum():
            self.notes.append(
                f"In some runs, {never} of the keywords tested are never in view, and count as "
                "errors."
            )
        if silent := len(situation.dataset.rows(options.split)) - len(self.rows):
            self.notes.append(
                f"{silent:,} held-out utterances have no keyword, and are not scored."
            )

    @cached_property
    def questions(self) -> list[Utterance]:
        return self.situation.utterances(self.rows)

    def ask(self, memory: Any, moment: Moment) -> np.ndarray:
        """Utterances x keywords: the learner's scores."""
        return self.situation.code.read([memory.keyword_scores(x) for x in self.questions])

    def credit(self, scores: np.ndarray) -> np.ndarray:
        """The score of each item."""
        return top_guesses(scores, self.truth.sum(axis=1))[self.truth]

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        scores = self.ask(memory, moment)
        yield from self.record({self.measures[0]: self.credit(scores)}, self._familiarity(moment))
        for scene in self.situation.stream.scenes[self._heard : moment.utterances]:
            for word in scene:
                self._shown[self._place[word]] += 1
        self._heard = moment.utterances
        yield Measure("chance", self.credit(np.zeros(scores.shape)).mean())
        yield Measure(
            "frequency_baseline", self.credit(np.zeros(scores.shape) + self._shown).mean()
        )
        if moment.final:
            self._confuse(top_guesses(scores, self.truth.sum(axis=1)))

    def _familiarity(self, moment: Moment) -> dict[str, Grouping]:
        corpus, said = self.situation.corpus, self.situation.stream.rows[: moment.utterances]
        speaker = corpus.factor("speaker")[0]
        new = ~np.isin(speaker[self._item_rows], speaker[said])
        groups = {"familiarity": (new.astype(int), FAMILIARITY)}
        if "sex" in corpus.table:
            sex, levels = corpus.factor("sex")
            unknown = np.array([fold(level) in ("", "na") for level in levels])
            tested = sex[self._item_rows]
            kind = np.where(np.isin(tested, sex[said]), 1, 3 if unknown[sex[said]].any() else 2)
            groups["talker"] = new * np.where(unknown[tested], 3, kind), TALKERS
        return groups

    def _confuse(self, guessed: np.ndarray) -> None:
        """Each miss is shared among the utterance's wrong guesses."""
        missed, wrong = self.truth * (1 - guessed), ~self.truth * guessed
        shares = wrong / wrong.sum(axis=1, keepdims=True).clip(1e-12)
        self._confusion = missed.T @ shares + np.diag((self.truth * guessed).sum(axis=0))

    def arrays(self) -> Mapping[str, Any]:
        return {"keywords": self.keywords, "confusion": self._confusion.astype(np.float32)}

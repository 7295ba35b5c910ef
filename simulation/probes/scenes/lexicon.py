"""The lexicon that a learner has built, against a gold one."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from firstwords.agents.memory import KeywordScores, Load
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.settings import UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.rarity import FEW
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.items import ItemProbe, how_words_count
from firstwords.simulation.probes.probe import ItemOptions, Measure, Moment, Situation
from firstwords.simulation.probes.scenes.gold import ABOUT_GOLD, Gold, WordQuestions, read_gold
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_MOST_TIED = 1000  # pairs that are listed, of those that tie for the last places
_OWN_LEXICON = prose(
    "In {probe:q}, the lexicon of such a value was ranked afresh, from its words and the objects "
    "in view with them."
)


class Ranking(NamedTuple):
    """All pairs by their scores. No threshold takes in those with the lowest score of all."""

    ranked: np.ndarray  # the scores of the others, from the lowest
    gold: np.ndarray  # the score of each gold pair; minus infinity if it is not among them

    @classmethod
    def of(cls, scores: np.ndarray, gold: np.ndarray) -> "Ranking":
        floor = scores.min(initial=np.inf)
        return cls(np.sort(scores[scores > floor]), np.where(gold > floor, gold, -np.inf))

    def at_least(self, scores: np.ndarray) -> np.ndarray:
        return len(self.ranked) - np.searchsorted(self.ranked, scores)

    def above(self, scores: np.ndarray) -> np.ndarray:
        return len(self.ranked) - np.searchsorted(self.ranked, scores, "right")

    def chances(self, scores: np.ndarray, size: int) -> np.ndarray:
        """The chance that a pair with each score is among the best so many. Ties fall at random."""
        above = self.above(scores)
        tied = self.at_least(scores) - above
        return np.where(tied, (size - above) / tied.clip(1), 0).clip(0, 1)

    def cuts(self) -> tuple[np.ndarray, np.ndarray]:
        """How many pairs, and gold ones, are taken in by each threshold that adds a gold pair."""
        levels, counts = np.unique(self.gold[np.isfinite(self.gold)], return_counts=True)
        return self.at_least(levels)[::-1], np.cumsum(counts[::-1])

    def curve(self) -> dict[str, np.ndarray]:
        """Precision and recall just before and at each of those thresholds."""
        believed, right = self.cuts()
        levels = np.unique(self.gold[np.isfinite(self.gold)])[::-1]
        before = self.above(levels)
        believed = np.column_stack([before, believed]).ravel()
        right = np.column_stack([np.append(0, right)[:-1], right]).ravel()[believed > 0]
        return {
            "curve_precision": right / believed[believed > 0],
            "curve_recall": right / len(self.gold),
        }


def _chosen_objects(situation: Situation) -> np.ndarray:
    """Whether each object goes with a chosen training utterance. With no choice, all count."""
    corpus = situation.corpus
    if situation.kept is None:
        return np.ones(len(corpus.keyword_names), bool)
    in_view: set[str] = set()
    for row in situation.rows("train").tolist():
        in_view.update(corpus.keywords[row], corpus.distractors[row] if corpus.distractors else ())
    return np.array([name in in_view for name in corpus.keyword_names])


class Lexicon(ItemProbe):
    """Precision, recall and F of the best-scoring pairs of a word and an object.

    Pairs that tie for the last places share them. Pairs with the lowest score of all are never in
    the lexicon, so a learner with no idea has an empty one, whose precision is 0. In lexicon.csv
    such a pair has no score, and nor has one that was never met. Of a very large tie, only the gold
    pairs and 1,000 others are listed.
    """

    about = (
        "It scored a learner's lexicon against a gold one. Each word heard so far was presented "
        "alone, and all its pairs with the objects seen so far were ranked together by their "
        "scores. Pairs with the lowest score of all were never in the lexicon."
    )
    details = (
        *ABOUT_GOLD,
        Detail(
            "The lexicon was the best pairs, as many as there had been objects in view, and tied "
            "pairs shared the last places. That rule does not use the gold lexicon.",
            when=lambda study: study.threshold is None,
        ),
        Detail(
            "F was the harmonic mean of precision and recall. Best F was the highest F at any "
            "threshold; it is chosen with the gold lexicon, and so flatters a learner."
        ),
    )
    needs = (KeywordScores,)
    asks_words = True
    sweepable = ("gold",)
    usual_looks = "at up to about 10 evenly spaced checkpoints"
    measures = {
        "f": Quantity(
            "F of the lexicon", 0, 1, baselines=("precision", "recall", "best_f"), headline="all"
        ),
        "precision": Quantity("Precision", 0, 1),
        "recall": Quantity("Recall", 0, 1),
        "best_f": Quantity("Best F (flattering)", 0, 1),
        "lexicon_size": Quantity("Pairs in the lexicon", 0, unit="pairs"),
    }
    title = "The lexicon"
    shows = (Bespoke("lexicon"),)

    class Options(ItemOptions):
        gold: Annotated[UserPath | None, Label("the gold lexicon")] = None
        """A table with `word` and `object`. Synthetic scenes, and transcripts with
        `corpus.meanings`, have their own."""
        threshold: Annotated[float | None, Label("the least score of a pair in the lexicon")] = None
        """The least score of a pair in the lexicon. Each learner has its own scale, so by default
        the lexicon is the best pairs, as many as there have been objects in view."""
        list_rare_pairs: Annotated[
            bool, Label("rare pairs listed in the results", optional=True)
        ] = False
        """Also list the pairs that met in under five utterances, though they spell those out."""

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> Gold:
        return read_gold(options.gold, corpus)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.vocabulary = WordQuestions(situation)
        self._withholds = not (options.list_rare_pairs or situation.corpus.synthetic)
        self._aliases = self.vocabulary.aliases if self._withholds else {}
        self.names = [
            self._aliases.get(word) or f"{word} = {name}" for word, name in self.vocabulary.pairs
        ]
        self.words = [self._aliases.get(word, word) for word, _ in self.vocabulary.pairs]
        self.speakers = [""] * len(self.names)
        self.groups = {}
        self.notes.append(
            note("The gold lexicon has {pairs:#pair}.", "test", pairs=len(self.names))
        )
        self.notes += self.vocabulary.lacking(prose("Such pairs count as missed."))
        if self._withholds:
            wording = (
                "A wrong pair is listed only if it met in {few} differently worded utterances, "
                "since rarer ones would give those away. All pairs count in the scores."
            )
            self.notes.append(note(wording, few=FEW))
        self.notes += how_words_count(options, situation.corpus)
        if options.by or options.where:
            self.notes.append(note(_OWN_LEXICON, "test"))
        self._chosen_words = situation.chosen_words(self.vocabulary.words)
        self._chosen_objects = _chosen_objects(situation)
        self._latest: dict[str, Any] = {}

    def usual_interval(self, total: int) -> int:
        return -(-total // 10)

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        known = self.vocabulary
        words = np.flatnonzero(known.counts(moment.utterances) * self._chosen_words)
        objects = np.flatnonzero(self.situation.shown_by(moment.utterances) & self._chosen_objects)
        # In single precision, scores that differ only by rounding tie, as they should.
        scores = np.zeros((len(words), len(objects)), np.float32)
        for own, word in zip(scores, words.tolist(), strict=True):
            own[:] = known.ask(memory, word)[objects]
        met = np.isin(known.gold_words, words) & np.isin(known.gold_objects, objects)
        gold = np.full(len(met), -np.inf, np.float32)
        rows = words.searchsorted(known.gold_words[met])
        gold[met] = scores[rows, objects.searchsorted(known.gold_objects[met])]
        ranking, size = Ranking.of(scores, gold), len(objects)
        if self.options.threshold is not None:
            size = int(ranking.at_least(np.array([self.options.threshold], np.float32))[0])
        size = min(size, len(ranking.ranked))
        found, (believed, right) = ranking.chances(ranking.gold, size), ranking.cuts()
        yield Measure("f", 2 * found.sum() / (size + len(gold)))
        yield Measure("precision", found.sum() / max(size, 1))
        yield from self.record({"recall": found})
        yield Measure("best_f", (2 * right / (believed + len(gold))).max(initial=0))
        yield Measure("lexicon_size", size)
        if moment.final or self.situation.shown_live:
            self._latest = ranking.curve()
            self._latest |= self._entries(scores, words, objects, ranking, size, gold)

    def _entries(
        self,
        scores: np.ndarray,
        words: np.ndarray,
        objects: np.ndarray,
        ranking: Ranking,
        size: int,
        gold: np.ndarray,
    ) -> dict[str, np.ndarray]:
        """The lexicon and the gold pairs that it lacks, from the best down."""
        known = self.vocabulary
        rows, columns = np.nonzero(scores >= (ranking.ranked[-size] if size else np.inf))
        if self._withholds and len(rows):
            common = known.meetings()[words[rows], objects[columns]] >= FEW
            rows = rows[common]
            columns = columns[common]
        # Ties go by spelling, since the order in which words were first heard tells what was said.
        spelling = np.argsort(np.argsort(np.array(known.words)[words]))
        best = np.lexsort((spelling[rows], -scores[rows, columns]))[: size + _MOST_TIED]
        entries = {
            (known.words[words[i]], known.objects[objects[j]]): scores[i, j]
            for i, j in zip(rows[best], columns[best], strict=True)
        }
        entries |= dict(zip(known.pairs, gold, strict=True))
        # The words of one utterance have like scores, and so would stand side by side.
        entries = {pair: score for pair, score in entries.items() if pair[0] not in self._aliases}
        entries = dict(sorted(entries.items(), key=lambda entry: (-entry[1], entry[0])))
        values, right = np.array(list(entries.values())), set(known.pairs)
        return {
            "word": np.array([word for word, _ in entries], str),
            "object": np.array([name for _, name in entries], str),
            "score": np.where(np.isfinite(values), values, np.nan),
            "in_lexicon": ranking.chances(values, size),
            "in_gold": np.array([pair in right for pair in entries], bool),
        }

    def arrays(self) -> Mapping[str, Any]:
        return self._latest

    def working_bytes(self, load: Load) -> int:
        return load.words * (6 * len(self.vocabulary.objects) + 1000)

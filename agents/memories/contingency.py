"""Our own learner for real scenes, where few words name anything."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy import sparse
from scipy.special import rel_entr

from firstwords.agents.memories import trust
from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memories.word_forms import best_among, best_of_kin, stems_of
from firstwords.agents.memory import Forgetful, Load, Memory
from firstwords.encoders.basics.describing import Detail, Label, on_text
from firstwords.encoders.basics.settings import Share
from firstwords.encoders.utterance import Utterance, weighed

_RIVAL = 0.5  # of a word's best strength, below which a pair borrows nothing from its kin
_OBJECT = 2**32  # a pair's key is its word's row times this, plus its object's column


def strength(both: np.ndarray, word: np.ndarray, thing: np.ndarray, total: float) -> np.ndarray:
    """G² x p(object | word), from the counts of a pair, its word, its object and all utterances.

    G² is the evidence that the two go together more often than chance would have it. That grows
    with any frequent word that leans a little, so the word must also be reliable.
    """
    expected = word * thing / total
    observed = both, word - both, thing - both, total - word - thing + both
    gap = both - expected
    cells = zip(observed, (-gap, gap, gap, -gap), strict=True)
    evidence = 2 * sum(rel_entr(x.clip(0), (x + shift).clip(1e-300)) for x, shift in cells)
    return np.where(gap > 1e-9 * both, np.maximum(evidence, 0) * both / word.clip(1e-300), 0)


class Contingency(Memory):
    """Counts words, objects and their pairs. A pair scores by the evidence that the two go
    together, less if the object has a better name, and more if a related word names it.

    - A pair's strength is G² x p(object | word), where G² is the log-likelihood ratio of its 2 x 2
      table. It is 0 unless the two meet more often than by chance.
    - Its score is that strength, times its ratio to the strength of the object's best word.
    - It scores at least `kinship` x p(object | word) x the object's best score with a related word.
      Two words are related if both hold a heard word of three letters or more. Labels with digits
      have no kin.
    - A pair borrows only if it has at least half of its word's greatest strength, so that `other`
      does not take the meaning of `the`.

    Before it learns from an utterance, it sees how strongly the words call up each object in view.
    A cue gains by how far its pick lies above the mean of those, out of how far the best pick of
    that size does. Trust starts at one half, and is 0 for a cue that does no better than chance.
    """

    about = (
        "It was the contingency model of firstwords, which counted words, objects and their pairs. "
        "A pair's strength was the log-likelihood ratio (G²) of its two-by-two table, times the "
        "probability of the object given the word, or 0 unless the two went together more often "
        "than expected. Its score was that strength times its ratio to the strength of the "
        "object's best word."
    )
    details = (
        Detail(
            "While the same objects stayed in view, the nth occurrence of a word counted 1/n.",
            when=lambda study: study.habituation,
        ),
        Detail(
            "Every occurrence of a word in another utterance counted in full.",
            when=lambda study: not study.habituation,
        ),
        Detail(
            "Words were related if both held, in their spelling, a heard word of three letters or "
            "more. A pair with at least half its word's greatest strength scored no less than "
            "the weight of kinship times its probability times the object's best score with a "
            "related word.",
            when=lambda study: on_text(study) and study.kinship,
        ),
        Detail(
            "It took no notice of how words were spelt.",
            when=lambda study: on_text(study) and not study.kinship,
        ),
        Detail(
            "Its trust in a cue began at one half, and followed how far the cue had picked out "
            "the object that the words called up most, from 0 at chance to 1. An object counted "
            "1, plus the weight of each cue that picked it out times that trust, relative to the "
            "greatest in its scene.",
            when=lambda study: study.weighs_cues,
        ),
    )
    tuned = (
        "were chosen, as was its form, among 61 variants, by their lexicons on the Rollins "
        "corpus, on six families of Fernald and Morikawa, and on Lara"
    )
    deterministic = True
    counts_pairs = False

    class Options(Forgetful):
        habituation: Annotated[bool, Label("the use of habituation")] = True
        """While the same objects stay in view, count the nth time that a word is said as 1 / n."""
        kinship: Annotated[Share, Label("the weight of kinship", when=on_text)] = 0.8
        """How much of a related word's score a word can take: `piggy` from `pig`. 0 is none."""
        cue_weight: Annotated[
            float,
            Field(ge=0, le=1000),
            Label("the weight of a fully trusted social cue", when=lambda study: study.weighs_cues),
        ] = 3
        """What a fully trusted cue adds to the weight of its object, which is otherwise 1."""

    options: Options

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.words: dict[int, int] = {}  # the row of each symbol
        self.spellings: list[str] = []  # by row; "" unless it hears text
        self.objects: dict[str, int] = {}  # the column of each visual feature
        self.pairs = Index()  # only those that it has met
        self.total = 0.0
        self.of_words, self.of_objects, self.of_pairs = np.zeros(0), np.zeros(0), np.zeros(0)
        self.episode: list[str] = []  # the objects that have been in view for a while
        self.said: Counter[int] = Counter()  # the words of that episode
        self.cue_record: trust.Record = {}
        self._scores: sparse.csr_array | None = None
        self._names: list[str] = []

    def learn(self, utterance: Utterance) -> None:
        seen = [name for name, x in utterance.visual.items() if x > 0]
        words, objects = self._rows(utterance), self._columns(seen)
        pairs = self.pairs.add((words[:, None] * _OBJECT + objects).ravel())
        pairs = pairs.reshape(len(words), len(objects))
        self.of_pairs = grown(self.of_pairs, len(self.pairs))
        heard, salience = self._novelty(words, seen), self._salience(utterance, seen)
        if utterance.cues and pairs.size:
            counts = self.of_pairs[pairs], self.of_words[words, None], self.of_objects[objects]
            called_up = zip(
                seen, strength(*counts, self.total or 1).max(axis=0).tolist(), strict=True
            )
            trust.judge(self.cue_record, utterance.visual, utterance.cues, dict(called_up))
        if self.options.forgetting:
            self.total *= 1 - self.options.forgetting
            for table in (self.of_words, self.of_objects, self.of_pairs):
                table *= 1 - self.options.forgetting
        self.total += 1
        self.of_words[words] += heard
        self.of_objects[objects] += salience
        self.of_pairs[pairs] += heard[:, None] * salience
        if utterance.ends_transcript:
            self.said.clear()
        self._scores = None

    def _rows(self, utterance: Utterance) -> np.ndarray:
        symbols = utterance.symbols.tolist()
        distinct = dict(zip(symbols, utterance.words or [""] * len(symbols), strict=True))
        for symbol, spelling in distinct.items():
            if self.words.setdefault(symbol, len(self.words)) == len(self.spellings):
                self.spellings.append(spelling)
        self.of_words = grown(self.of_words, len(self.words))
        return np.array([self.words[symbol] for symbol in distinct], np.int64)

    def _columns(self, seen: list[str]) -> np.ndarray:
        columns = [self.objects.setdefault(name, len(self.objects)) for name in seen]
        self.of_objects = grown(self.of_objects, len(self.objects))
        return np.array(columns, np.int64)

    def _novelty(self, words: np.ndarray, seen: list[str]) -> np.ndarray:
        """A toy stays in view for a whole episode, so saying a word again there proves little."""
        if sorted(seen) != self.episode or not self.options.habituation:
            self.episode = sorted(seen)
            self.said.clear()
        self.said.update(rows := words.tolist())
        return np.array([1 / self.said[row] for row in rows])

    def _salience(self, utterance: Utterance, seen: list[str]) -> np.ndarray:
        """The object that stands out most counts 1, and the others in proportion."""
        visual = utterance.visual
        if utterance.cues:
            record = {cue: self.cue_record.get(cue, [0, 0]) for cue in utterance.cues}
            weights = {k: self.options.cue_weight * x for k, x in trust.trust_in(record).items()}
            visual = weighed(visual, utterance.cues, weights)
        return np.array([visual[name] for name in seen]) / max(visual.values(), default=1)

    def _lexicon(self) -> sparse.csr_array:
        """The scores, as words x objects."""
        if self._scores is None:
            words, objects = np.divmod(self.pairs.keys, _OBJECT)
            both, said = self.of_pairs[: len(words)], self.of_words[words]
            strengths = strength(both, said, self.of_objects[objects], self.total or 1)
            kept = strengths > 0
            words, objects, strengths = words[kept], objects[kept], strengths[kept]
            reliability = both[kept] / said[kept]
            # Words that merely go with an object are seldom its best.
            scores = strengths * (strengths / best_among(strengths, objects))
            # A rare form has little evidence of its own, and may borrow from a common one. But a
            # word with a far better meaning must not: `other` is no form of `the`.
            if self.options.kinship and len(scores):
                kin = best_of_kin(stems_of(self.spellings), words, objects, scores)
                kin *= strengths >= _RIVAL * best_among(strengths, words)
                scores = np.maximum(scores, self.options.kinship * reliability * kin)
            shape = len(self.words), len(self.objects)
            self._scores = sparse.csr_array((scores, (words, objects)), shape)
            self._names = list(self.objects)
        return self._scores

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        """The sum over its words. Objects that score 0 are left out."""
        lexicon, total = self._lexicon(), dict[str, float]()
        for symbol in filter(self.words.__contains__, dict.fromkeys(utterance.symbols.tolist())):
            span = slice(*lexicon.indptr[self.words[symbol] : self.words[symbol] + 2])
            names = map(self._names.__getitem__, lexicon.indices[span].tolist())
            own = dict(zip(names, lexicon.data[span].tolist(), strict=True))
            total = own | {name: x + own.get(name, 0) for name, x in total.items()}
        return total

    def novel_score(self, utterance: Utterance) -> float:
        return 0.0

    def cue_trust(self) -> Mapping[str, float]:
        return trust.trust_in(self.cue_record)

    def bytes_needed(self, load: Load) -> int:
        return 200 * min((load.words or load.features) * load.keywords, 2 * load.entries)

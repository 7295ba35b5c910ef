"""PUDDLE (Monaghan and Christiansen, 2010), with the rules that wordseg gives it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from firstwords.agents.memories.segmenters.segmenting import WithLexicon, spelt_out
from firstwords.encoders.utterance import Utterance


class Puddle(WithLexicon):
    """Stores utterances as words, and cuts those out of later ones."""

    about = (
        "It was PUDDLE {@monaghan2010}, by the rules of wordseg {@bernard2020}. It stored "
        "utterances as words, and cut a stored word out of a later utterance if the two phonemes "
        "before it had ended a word and the two after it had begun one."
    )

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.lexicon: Counter[str] = Counter()
        self.beginnings: Counter[str] = Counter()
        self.endings: Counter[str] = Counter()

    def learn(self, utterance: Utterance) -> None:
        # Each word is stored before the next is sought.
        for word in self._words(utterance.phonemes):
            self.lexicon["".join(word)] += 1
            if len(word) >= 2:
                self.beginnings["".join(word[:2])] += 1
                self.endings["".join(word[-2:])] += 1

    def word_boundaries(self, utterance: Utterance) -> list[int]:
        return list(accumulate(map(len, self._words(utterance.phonemes))))[:-1]

    def times_found(self, phonemes: Sequence[str]) -> float:
        return self.lexicon["".join(phonemes)]

    def _words(self, rest: Sequence[str]) -> Iterator[Sequence[str]]:
        while match := self._first_match(rest):
            start, stop = match
            if start:
                yield rest[:start]
            yield rest[start:stop]
            rest = rest[stop:]
        if rest:
            yield rest

    def _first_match(self, phonemes: Sequence[str]) -> tuple[int, int] | None:
        """The earliest and then shortest stored word, between an ending and a beginning."""
        text, at = spelt_out(phonemes)
        count = len(phonemes)
        at.append(at[-1])  # a last phoneme is a pair by itself
        stops = [i for i in range(1, count) if text[at[i] : at[i + 2]] in self.beginnings]
        for start in range(count):
            if start == 0 or (start >= 2 and text[at[start - 2] : at[start]] in self.endings):
                for stop in stops:
                    if stop > start and text[at[start] : at[stop]] in self.lexicon:
                        return start, stop
        return None

"""The symbols of many utterances, in order, in flat arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firstwords.encoders.basics.names import keys_of


@dataclass(frozen=True, eq=False)
class Symbols:
    """The codes or words of many utterances. Make them with `Symbols.of([["a", "ball"], ...])`.

    Parameters
    ----------
    vocabulary, ids, offsets
        Utterance `u` is `vocabulary[i] for i in ids[offsets[u]:offsets[u + 1]]`.
    """

    vocabulary: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, utterances: Iterable[Sequence[str]]) -> "Symbols":
        known: dict[str, int] = {}
        ids: list[int] = []
        offsets = [0]
        for utterance in utterances:
            ids += [known.setdefault(symbol, len(known)) for symbol in utterance]
            offsets.append(len(ids))
        return cls(list(known), np.array(ids, np.int32), np.array(offsets, np.int64))

    @classmethod
    def joined(cls, parts: Sequence["Symbols"]) -> "Symbols":
        """The utterances of each part in turn."""
        names = cls.of(part.vocabulary for part in parts)
        ids = [names.ids_of(number)[part.ids] for number, part in enumerate(parts)]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(names.vocabulary, np.concatenate(ids), np.append(0, np.cumsum(lengths)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> tuple[str, ...]:
        return tuple(self.vocabulary[i] for i in self.ids_of(row).tolist())

    def ids_of(self, row: int) -> np.ndarray:
        return self.ids[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def keys(self) -> np.ndarray:
        """The stable key of each entry of the vocabulary."""
        return keys_of(self.vocabulary)

    @cached_property
    def frequencies(self) -> np.ndarray:
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    @property
    def ranked(self) -> list[str]:
        """Those that occur, the commonest first. Ties go by spelling, and not by their order."""
        counts = zip((-self.frequencies).tolist(), self.vocabulary, strict=True)
        return [name for count, name in sorted(counts) if count]

    def renamed(self, names: Mapping[str, str]) -> "Symbols":
        """With a new name for each symbol. Those that get the same one become one."""
        merged = Symbols.of([[names[symbol] for symbol in self.vocabulary]])
        return Symbols(merged.vocabulary, np.take(merged.ids, self.ids), self.offsets)

    def keeping(self, kept: np.ndarray) -> "Symbols":
        """Every utterance, with only the symbols of `ids` for which this is true."""
        offsets = np.append(0, np.cumsum(kept))[self.offsets]
        return Symbols(self.vocabulary, self.ids[kept], offsets)

    def take(self, rows: np.ndarray) -> "Symbols":
        """These utterances, in this order, over the same vocabulary."""
        offsets = np.concatenate([[0], np.cumsum(self.lengths[rows])]).astype(np.int64)
        return Symbols(self.vocabulary, self.ids[self.places_of(rows)], offsets)

    def places_of(self, rows: np.ndarray) -> np.ndarray:
        """Where the symbols of these utterances stand in `ids`."""
        lengths = self.lengths[rows]
        before = np.cumsum(lengths) - lengths
        return np.repeat(self.offsets[rows] - before, lengths) + np.arange(lengths.sum())

"""Probes whose measures are means over test items, and which keep each item's score."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from firstwords.agents.memory import Load, Memory
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.rarity import keyword_aliases
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.probe import (
    BYTES_A_MEASURE,
    Measure,
    Probe,
    Situation,
    chooses_words,
)

Grouping = tuple[np.ndarray, list[str]]  # a level number for each item, and the levels

WORDS_OF_A_GROUP = prose(
    "In {probe:q}, a word counted for a value of a column if a training utterance with that value "
    "said it, so it could count for several."
)
_OWN_LANGUAGE = prose(
    "In {probe:q}, a word counted for its own language, even where an utterance mixed them."
)


def how_words_count(options: Any, corpus: Corpus, usual: str = WORDS_OF_A_GROUP) -> list[Note]:
    """For the columns of `by` and `where`, if the items are words."""
    columns = [*options.by, *options.where]
    wordings = (_OWN_LANGUAGE if chooses_words(column, corpus) else usual for column in columns)
    return [note(wording, "test") for wording in dict.fromkeys(wordings)]


def grouping(labels: Sequence[str]) -> Grouping:
    levels = list(dict.fromkeys(labels))
    place = {level: i for i, level in enumerate(levels)}
    return np.array([place[label] for label in labels], int), levels


def groups_of_rows(
    situation: Situation, rows: np.ndarray, by: Sequence[str], split: str
) -> dict[str, Grouping]:
    """For items that are these held-out rows: by speaker, by the columns asked for, and by whether
    the speaker is kept out of training, if any is."""
    corpus = situation.corpus
    groups = {}
    for column in ["speaker", *map(fold, by)]:
        if column in ("all", "speaker_part"):
            raise InputError(
                f"by: the results have a grouping of their own called '{column}'. Rename that "
                f"column of {corpus.source}."
            )
        if column not in ("keyword", "keywords"):  # each item has just one of its row's keywords
            codes, levels = corpus.factor(column)
            groups[column] = codes[rows], levels
    speaker = corpus.factor("speaker")[0]
    only_tested = ~np.isin(speaker[rows], speaker[situation.dataset.rows("train")])
    if only_tested.any():
        groups["speaker_part"] = only_tested.astype(int), ["trainable", f"{split}-only"]
    return groups


def means(name: str, scores: np.ndarray, groups: Mapping[str, Grouping]) -> Iterator[Measure]:
    """The overall mean, and that of each group that has items. NaN scores do not count."""
    scored = ~np.isnan(scores)
    yield Measure(name, scores[scored].mean() if scored.any() else np.nan)
    for group_by, (codes, levels) in groups.items():
        sizes = np.bincount(codes[scored])
        totals = np.bincount(codes[scored], scores[scored])
        for level in np.flatnonzero(sizes):
            yield Measure(name, totals[level] / sizes[level], group_by, levels[level])


class ItemProbe(Probe):
    """A subclass sets `names`, `speakers` and `groups`, and calls `record` when it looks.

    `words` has the word that each item tests. If it is not set, that is the item's `keyword`.
    """

    names: list[str]
    speakers: list[str]
    words: list[str] | None = None
    groups: dict[str, Grouping]

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._scores: dict[str, list[np.ndarray]] = defaultdict(list)
        self._changing: list[Mapping[str, Grouping]] = []

    def record(
        self, scores: Mapping[str, np.ndarray], changing: Mapping[str, Grouping] | None = None
    ) -> Iterator[Measure]:
        """`changing` has the groupings in which an item's place depends on the moment."""
        self._changing.append(
            {name: (x.astype(np.int8), levels) for name, (x, levels) in (changing or {}).items()}
        )
        for name, values in scores.items():
            self._scores[name].append(values)
            yield from means(name, values, {**self.groups, **(changing or {})})

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        arrays = {
            "checkpoints": np.array([moment.checkpoint for moment in self.moments]),
            "names": np.array(self.names),
            "speakers": np.array(self.speakers),
            "words": np.array(self._keywords() if self.words is None else self.words, str),
        }
        arrays |= {f"scores/{name}": np.array(x, np.float32) for name, x in self._scores.items()}
        for group_by, (codes, levels) in {**self.groups, **self._changing[0]}.items():
            if group_by not in self.groups:
                codes = np.array([groups[group_by][0] for groups in self._changing])
            arrays[f"groups/{group_by}"], arrays[f"levels/{group_by}"] = codes, np.array(levels)
        return arrays

    def _keywords(self) -> list[str]:
        if "keyword" not in self.groups:
            return [""] * len(self.names)
        codes, keywords = self.groups["keyword"]
        aliases = keyword_aliases(self.situation.corpus)
        return [aliases.get(keywords[code], keywords[code]) for code in codes]

    def working_bytes(self, load: Load) -> int:
        """What one look needs, and what is kept to ask again."""
        return 0

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        rows = sum(len(levels) for _, levels in self.groups.values()) + 10
        kept = len(self.moments) * (20 * len(self.names) + BYTES_A_MEASURE * rows)
        return kept + self.working_bytes(load)

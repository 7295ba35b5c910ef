"""Which utterances are learned from, and which are held out."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.encoders.corpus import Corpus
from firstwords.encoders.errors import InputError, listing
from firstwords.encoders.names import rng_for
from firstwords.encoders.settings import Count, Settings, Several

TRAIN, DEV, TEST = 0, 1, 2
PARTS = ("train", "dev", "test")
DEFAULT_SHARE = 0.2

Part = Annotated[float, Field(ge=0, lt=1)]


class Split(Settings):
    """With no keys: the corpus's `split` column, or else a fifth of speech and none of text."""

    per_cell: Count | None = None
    """Hold out this many utterances for each speaker and keyword."""
    share: Part | None = None
    """Hold out this share, evenly over speakers and keywords."""
    by: str | None = None
    """Hold out whole groups of this column (a date, a carrier sentence, `transcript`)."""
    groups: Several[str] = []
    """With `by`: the groups to hold out. Otherwise `share` of the groups are drawn."""
    test_speakers: Several[str] = []
    """Speakers who are only tested. All their utterances are test items."""
    rotate: Count | None = None
    """Make this many speakers test-only, and take the next ones in each replicate."""
    dev: Part = 0
    """The share of the training part to set aside for choosing settings."""

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.per_cell and (self.share is not None or self.by):
            raise ValueError("per_cell cannot be combined with share or by: set per_cell to null")
        if self.groups and (not self.by or self.share is not None):
            raise ValueError("groups needs by, and no share")
        if self.test_speakers and self.rotate:
            raise ValueError("give test_speakers or rotate, not both")
        return self


def rank_within(groups: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Number the members of each group 0, 1, 2... in the order of their draws."""
    order = np.lexsort((draws, groups))
    ranks = np.empty(len(groups), int)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def only_tested(corpus: Corpus, split: Split, replicate: int) -> list[int]:
    """The levels of `speaker` that this replicate (from 1) never trains on."""
    speakers = corpus.factor("speaker")[1]
    if not split.rotate:
        return [corpus.level("speaker", name) for name in split.test_speakers]
    if split.rotate >= len(speakers):
        raise InputError(
            f"corpus.split.rotate is {split.rotate}, which leaves nobody to train on: "
            f"{corpus.source} has the speakers {listing(speakers)}."
        )
    return [((replicate - 1) * split.rotate + i) % len(speakers) for i in range(split.rotate)]


def rotation_cycle(corpus: Corpus, split: Split) -> int:
    """After how many replicates the same speakers are test-only again."""
    speakers = len(corpus.factor("speaker")[1])
    return speakers // math.gcd(speakers, split.rotate) if split.rotate else 1


def divide(corpus: Corpus, split: Split, seed: int, replicate: int = 1) -> tuple[np.ndarray, str]:
    """The part (TRAIN, DEV or TEST) of each utterance, and a sentence on how it was decided."""
    parts, how = _hold_out(corpus, split, rng_for(seed, "split"))
    if unheard := only_tested(corpus, split, replicate):
        speaker, names = corpus.factor("speaker")
        parts[np.isin(speaker, unheard)] = TEST
        who = "rotating over replicates" if split.rotate else listing(names[i] for i in unheard)
        how += f"; test-only speakers: {who}"
    if split.dev:
        train = np.flatnonzero(parts == TRAIN)
        rng = rng_for(seed, "dev")
        if split.by:
            chosen = _whole_groups(corpus.factor(split.by)[0][train], split.dev, rng)
        else:
            chosen = _evenly(corpus.cells[train], split.dev, rng)
        parts[train[chosen]] = DEV
    if not (parts == TRAIN).any():
        raise InputError(f"{corpus.source}: nothing is left to train on. Change corpus.split.")
    return parts, f"Held out: {how}."


def _hold_out(corpus: Corpus, split: Split, rng: np.random.Generator) -> tuple[np.ndarray, str]:
    share = DEFAULT_SHARE if split.share is None else split.share
    asked = split.per_cell or split.by or split.share is not None
    if "split" in corpus.table and not asked:
        codes, levels = corpus.factor("split")
        return np.array([PARTS.index(x) for x in levels])[
            codes
        ], "as the corpus's split column says"
    if split.by:
        if split.groups:
            held = corpus.matching({split.by: split.groups})
        else:
            held = _whole_groups(corpus.factor(split.by)[0], share, rng)
        codes, levels = corpus.factor(split.by)
        how = f"whole groups of {split.by} ({listing(levels[i] for i in np.unique(codes[held]))})"
    elif split.per_cell:
        cell = corpus.cells
        small = np.flatnonzero(np.bincount(cell)[cell] <= split.per_cell)
        if len(small):
            raise InputError(
                f"corpus.split.per_cell is {split.per_cell}, but in {corpus.source} speaker "
                f"'{corpus.table['speaker'].iloc[small[0]]}' says "
                f"'{'|'.join(corpus.keywords[small[0]])}' only "
                f"{(cell == cell[small[0]]).sum()} times, which leaves none to learn from. Lower "
                f"it, or use --set 'corpus.split={{share: 0.2}}'."
            )
        held = rank_within(cell, rng.random(len(cell))) < split.per_cell
        how = f"{split.per_cell} utterances for each speaker and keyword"
    elif share == 0 or (corpus.medium == "text" and not asked):
        held, how = np.zeros(len(corpus), bool), "nothing of the training speakers"
    else:
        held = _evenly(corpus.cells, share, rng)
        how = f"{share:.0%} of the utterances, evenly over speakers and keywords"
    if "split" in corpus.table:
        how += ", in place of the corpus's split column"
    return np.where(held, TEST, TRAIN), how


def _evenly(cell: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """A systematic sample along the cells, so that each gives its share to within one."""
    order = np.lexsort((rng.random(len(cell)), cell))
    marks = np.floor(np.arange(len(cell) + 1) * share + rng.random())
    chosen = np.empty(len(cell), bool)
    chosen[order] = np.diff(marks) > 0
    return chosen


def _whole_groups(group: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    levels = rng.permutation(np.unique(group))
    return np.isin(group, levels[: max(1, round(share * len(levels))) if share else 0])

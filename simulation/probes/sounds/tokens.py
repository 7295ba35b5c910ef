"""Which stretches an ABX test plays, and whose are compared with whose."""

from itertools import combinations

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.sounds.abx import Meeting

PARTNERS = 6  # other speakers with whom each is compared
_MOST_CELLS = 5e9  # of the tables of warping, at one look: about 20 s


def drawn_tokens(
    stretches: pd.DataFrame, corpus: Corpus, within: list[str], most: int
) -> pd.DataFrame:
    """A few of each label, speaker and `group`. They are the same in every run of a dataset."""
    rows = stretches["row"].to_numpy()
    values = [corpus.factor(column)[0][rows] for column in within]
    group = np.unique([0 * rows, *values], axis=1, return_inverse=True)[1].ravel()
    tokens = stretches.assign(speaker=corpus.factor("speaker")[0][rows], group=group)
    shuffled = tokens.iloc[rng_for(0, "tokens").permutation(len(tokens))]
    cell = ["group", "label", "speaker"]
    # In this order, the items of a run's file spell out no utterance.
    return shuffled.groupby(cell).head(most).sort_values(cell, kind="stable", ignore_index=True)


def meetings_of(tokens: pd.DataFrame) -> list[Meeting]:
    """Within each group, each speaker meets those nearest in a ring."""
    meetings = []
    for _, group in tokens.groupby("group"):
        own = [speaker.index.to_numpy() for _, speaker in group.groupby("speaker")]
        ring = rng_for(0, "speakers").permutation(len(own))
        for first, second in combinations(range(len(own)), 2):
            if min(second - first, len(own) - second + first) <= PARTNERS // 2:
                meetings.append(Meeting(own[ring[first]], own[ring[second]]))
    return meetings


def has_a_triple(tokens: pd.DataFrame, meetings: list[Meeting]) -> np.ndarray:
    """Whether each can be X: another speaker has its label, and a further one."""
    labels = tokens["label"].to_numpy()
    can = np.zeros(len(tokens), bool)
    for meeting in meetings:
        for own, theirs in (meeting, meeting[::-1]):
            offered = set(labels[theirs])
            can[own] |= [len(offered) > 1 and label in offered for label in labels[own]]
    return can


def refuse_unusable(
    tokens: pd.DataFrame, meetings: list[Meeting], corpus: Corpus, within: list[str]
) -> None:
    speakers = corpus.factor("speaker")[1]
    present = [speakers[level] for level in tokens["speaker"].unique()]
    if len(present) == 1:
        raise InputError(
            f"ABX compares speakers, and all its stretches of {corpus.source} have one "
            f"('{present[0]}'). Name the speakers in a column `speaker` or in the pattern of the "
            "file names, and hold out utterances of two or more."
        )
    if not meetings or "speaker" in map(fold, within):
        raise InputError(f"within: no value of {listing(within)} has two speakers. Remove it.")
    if not has_a_triple(tokens, meetings).any():
        raise InputError(
            "ABX needs a speaker with two labels, of which another speaker has one. Hold out more "
            f"utterances, or add labels. The labels are: {listing(tokens['label'].unique())}."
        )
    frames = 100 * (tokens["end"] - tokens["start"]).to_numpy()
    if sum(frames[one].sum() * frames[other].sum() for one, other in meetings) > _MOST_CELLS:
        raise InputError(
            f"{len(tokens):,} stretches of {frames.mean() / 100:.1f} s are too many to compare. "
            "Lower `tokens`, choose some `labels`, or give the keywords' word_start and word_end."
        )

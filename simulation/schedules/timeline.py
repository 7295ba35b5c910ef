"""A schedule over time, in bins, for `check` and the report to draw."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

VOCABULARY = "keywords so far"
TARGETS = "with a target (%)"
_MOST_BANDS = 8


@dataclass(frozen=True)
class Timeline:
    edges: np.ndarray  # of the bins, in utterances
    column: str
    shares: dict[str, np.ndarray]  # of each level of that column, in each bin
    tracks: dict[str, np.ndarray]  # what else changes: vocabulary, age, noise, reliability


def timeline(
    heard: pd.DataFrame,
    in_view: np.ndarray | None,
    snr: np.ndarray | None,
    column: str,
    onsets: np.ndarray,
    bins: int,
    targets: Collection[str] = (),
) -> Timeline:
    """`heard` has the corpus's columns and `keywords` for each utterance, in order."""
    # No bin may straddle the start of a block or stage, if they are few enough to see.
    marks = [0, *(onsets if len(onsets) <= bins else ()), len(heard)]
    pieces = [
        np.linspace(a, b, max(1, round(bins * (b - a) / len(heard))) + 1)
        for a, b in pairwise(marks)
    ]
    edges = np.unique(np.concatenate(pieces).round().astype(int))

    def binned(values: object) -> np.ndarray:
        place = np.searchsorted(edges, np.arange(len(heard)), "right")
        return pd.Series(np.asarray(values, float)).groupby(place).mean().to_numpy()

    column = "keywords" if column == "keyword" else column or "speaker"
    labels = heard[column].astype(str)
    common = labels.value_counts()
    named = common.index if len(common) <= _MOST_BANDS + 2 else common.index[:_MOST_BANDS]
    shares = {level: binned(labels == level) for level in sorted(named)}
    if len(named) < len(common):
        shares[f"{len(common) - len(named)} others"] = binned(~labels.isin(named))

    tracks = {}
    keywords = heard["keywords"].reset_index(drop=True)
    if (keywords != "").any():
        firsts = (
            keywords[keywords != ""].drop_duplicates().str.split("|").explode().drop_duplicates()
        )
        tracks[VOCABULARY] = np.searchsorted(firsts.index, edges[1:]).astype(float)
        if len(targets):
            wanted = set(targets)
            tracks[TARGETS] = 100 * binned([not wanted.isdisjoint(x.split("|")) for x in keywords])
    if "age" in heard:
        tracks["age (months)"] = binned(pd.to_numeric(heard["age"], errors="coerce"))
    if snr is not None:
        for level in np.unique(snr[~np.isnan(snr)])[:4]:
            tracks[f"at {level:g} dB SNR (%)"] = 100 * binned(snr == level)
    if in_view is not None:
        true = [
            sorted(a.split("|")) == sorted(b.split("|"))
            for a, b in zip(keywords, in_view, strict=True)
        ]
        if not all(true):
            tracks["exact scenes (%)"] = 100 * binned(true)
    return Timeline(
        edges, column, shares, {k: x for k, x in tracks.items() if not np.isnan(x).all()}
    )

"""A schedule over time, in bins, for `check` and the report to draw."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from firstwords.encoders.corpus import BOTH, LANGUAGE, columns_in

VOCABULARY = "keywords so far"
TARGETS = "with a target (%)"
EXACT = "exact scenes (%)"
NOISE = "dB SNR (%)"  # after the level
_MOST_BANDS = 8
_LEAST_SECOND_LANGUAGE = 0.02  # of the utterances. Fewer would not be seen.


@dataclass(frozen=True)
class Timeline:
    edges: np.ndarray  # of the bins, in utterances
    column: str
    shares: dict[str, np.ndarray]  # of each level of that column, in each bin
    tracks: dict[str, np.ndarray]  # what else changes: vocabulary, age, noise, reliability


def bands_by(utterances: pd.DataFrame, blocked_by: str) -> str:
    """The column that the bands show, from all the corpus's utterances."""
    languages = utterances.get(LANGUAGE, pd.Series()).value_counts(normalize=True)
    is_bilingual = len(languages) > 1 and languages.iloc[1] >= _LEAST_SECOND_LANGUAGE
    return blocked_by or (f"speaker{BOTH}{LANGUAGE}" if is_bilingual else "speaker")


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
    edges = _edges(len(heard), onsets, bins)
    bin_of = np.searchsorted(edges, np.arange(len(heard)), "right")

    def binned(values: object) -> np.ndarray:
        return pd.Series(np.asarray(values, float)).groupby(bin_of).mean().to_numpy()

    names = [column] if column in heard else columns_in(column)
    columns = ["keywords" if name == "keyword" else name for name in names]
    first, *others = (heard[name].astype(str) for name in columns)
    labels = first.str.cat([other.to_numpy() for other in others], sep=BOTH) if others else first
    common = labels.value_counts()
    named = common.index if len(common) <= _MOST_BANDS + 2 else common.index[:_MOST_BANDS]
    shares = {level: binned(labels == level) for level in sorted(named)}
    if len(named) < len(common):
        shares[f"{len(common) - len(named)} others"] = binned(~labels.isin(named))

    tracks = {}
    keywords = heard["keywords"].reset_index(drop=True)
    if (keywords != "").any():
        tracks[VOCABULARY] = np.searchsorted(_first_uses(keywords), edges[1:]).astype(float)
        if wanted := set(targets):
            has_target = [not wanted.isdisjoint(said.split("|")) for said in keywords]
            tracks[TARGETS] = 100 * binned(has_target)
    if "age" in heard:
        tracks["age (months)"] = binned(pd.to_numeric(heard["age"], errors="coerce"))
    if snr is not None:
        for level in np.unique(snr[~np.isnan(snr)])[:4]:
            tracks[f"at {level:g} {NOISE}"] = 100 * binned(snr == level)
    if in_view is not None:
        exact = list(map(_same_things, keywords, in_view))
        if not all(exact):
            tracks[EXACT] = 100 * binned(exact)
    known = {name: track for name, track in tracks.items() if not np.isnan(track).all()}
    return Timeline(edges, BOTH.join(columns), shares, known)


def _edges(length: int, onsets: np.ndarray, bins: int) -> np.ndarray:
    """No bin straddles the start of a block or stage, if they are few enough to see."""
    marks = [0, *(onsets if len(onsets) <= bins else ()), length]
    edges = []
    for start, end in pairwise(marks):
        own_bins = max(1, round(bins * (end - start) / length))
        edges.append(np.linspace(start, end, own_bins + 1))
    return np.unique(np.concatenate(edges).round().astype(int))


def _first_uses(keywords: pd.Series) -> pd.Index:
    """The turn at which each keyword is first said."""
    distinct = keywords[keywords != ""].drop_duplicates()
    return distinct.str.split("|").explode().drop_duplicates().index


def _same_things(said: str, seen: str) -> bool:
    return sorted(said.split("|")) == sorted(seen.split("|"))

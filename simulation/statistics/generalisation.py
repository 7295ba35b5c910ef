"""Uncertainty over test items, and over speakers or children, on top of that over replicates.

Each cluster (an item, a speaker, a child) contributes to the estimate in each replicate. The
contributions give two errors: that of a test by clusters, and that of the quasi-F test, which adds
the clusters' own variance to the replicates'. A level keeps both, with all the errors of the level
below, and answers with the most cautious.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from firstwords.simulation.results.runfile import ItemScores
from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.statistics.observations import Cell, Curve, Observations
from firstwords.simulation.statistics.replicates import resolution, slope_weights
from firstwords.simulation.statistics.selection import OVERALL
from firstwords.simulation.statistics.uncertainty import Error

# One item seldom moves the checkpoint at which a criterion is met, so they are left out in lots.
LOTS = 10
BATCH = 100_000  # Item scores.
FEWEST_ITEMS = 6  # on a side, for a test of each moment
LISTS = "lists"  # of a lab, where they differ in their familiarisation


@dataclass(frozen=True)
class Spread:
    """What is known of the estimate over one population. No errors means no test."""

    population: str
    count: int
    errors: list[Error]
    total: Error | None = None
    lasting: Error | None = None  # the part of the error that more replicates would leave


@dataclass(frozen=True)
class Scored:
    """One run's item scores, and where the run stands in the comparison."""

    cell: int
    replicate: int
    stratum: int
    scores: ItemScores


def generalise(
    observed: Observations, replicates: Error | None, rng: np.random.Generator
) -> tuple[Spread | None, Spread | None]:
    """The levels of items, and of speakers, children or lists. None where there are none."""
    below = [replicates] if replicates else []
    items = speakers = None
    scored = _scored(observed, lambda cell, curve: _item_scores(observed, cell, curve))
    if scored:
        names = [run.scores.items for run in scored]
        lots = rng if observed.hypothesis.over == "time" else None
        items = _level("test items", observed, scored, names, replicates, below, lots)
        below = items.errors or below
        voices = [run.scores.speakers for run in scored]
        if _labelled(observed, set(np.concatenate(voices).tolist())):
            # Items lie within speakers, so the speakers' variance already holds the items'.
            speakers = _level("speakers", observed, scored, voices, replicates, below)
    for factor, levels in observed.comparison.pooled.items():
        if population := observed.selection.results.record.samples.get(factor):
            # Children are all tested on the same words, so the two variances add.
            base = (items.total if items else None) or replicates
            whole = _scored(observed, lambda _, curve: _as_one_item(curve))
            children = [np.array([levels[run.stratum]]) for run in whole]
            return items, _level(population, observed, whole, children, base, below)
    if scored and (lists := _lists(observed)):
        whole = _scored(observed, lambda _, curve: _as_one_item(curve))
        return items, _level(LISTS, observed, whole, lists, replicates, below)
    return items, speakers


def members(observed: Observations) -> tuple[set, set, set]:
    """The replicates, the items, and the speakers or children that the numbers rest on."""
    scored = _scored(observed, lambda cell, curve: _item_scores(observed, cell, curve))
    samples = observed.selection.results.record.samples
    pooled = observed.comparison.pooled.items()
    wider = {(factor, x) for factor, levels in pooled if factor in samples for x in levels}
    return (
        {replicate for cell in observed.cells for replicate in cell.curves},
        {item for run in scored for item in run.scores.items.tolist()},
        wider or {speaker for run in scored for speaker in run.scores.speakers.tolist()},
    )


def moments_over_items(observed: Observations) -> np.ndarray | bool:
    """Where two time courses differ by a t test over items, if each side has enough for one.

    Infants agree closely on each sound, so over them alone any two sets of sounds would differ.
    """
    runs = _scored(observed, lambda cell, curve: _item_scores(observed, cell, curve))
    gap, pulls, fewest = 0, pd.DataFrame(), math.inf
    for i, cell in enumerate(observed.cells):
        own = (pd.DataFrame(x.scores.values.T, x.scores.items) for x in runs if x.cell == i)
        items = pd.concat(own).groupby(level=0).mean()
        if (count := len(items)) < FEWEST_ITEMS:
            return True
        pull = cell.weight * (items - items.mean()) / math.sqrt(count * (count - 1))
        gap, fewest = gap + cell.weight * items.mean(), min(fewest, count)
        pulls = pull.add(pulls, fill_value=0)  # an item that is on both sides is paired
    return np.asarray(abs(gap) > stdtrit(fewest - 1, 1 - ALPHA / 2) * (pulls**2).sum() ** 0.5)


def _lists(observed: Observations) -> list[np.ndarray]:
    """Each run's list, if its probe keeps it."""
    saved, probe = observed.selection.saved, observed.selection.probe
    stored = (saved.items(x.run["key"], probe) for cell in observed.cells for x in cell.every)
    return [x["list"] for x in takewhile(lambda x: "list" in x, stored)]


def _labelled(observed: Observations, speakers: set[str]) -> bool:
    """Whether the items have speakers. Words have none, and a corpus with no speaker labels gives
    all its utterances the same one."""
    if "" in speakers:
        return False
    if len(speakers) > 1 or observed.selection.parts:
        return True
    every = observed.selection.item_scores(observed.cells[0].every[0].run["key"], OVERALL)
    return every is not None and len(set(every.speakers.tolist())) > 1


def _scored(
    observed: Observations, read: Callable[[Cell, Curve], ItemScores | None]
) -> list[Scored]:
    """Every run's scores, or nothing if any run lacks them."""
    scored = []
    for i, cell in enumerate(observed.cells):
        for replicate, curves in cell.curves.items():
            for stratum, curve in enumerate(curves):
                if (scores := read(cell, curve)) is None:
                    return []
                scored.append(Scored(i, replicate, stratum, scores))
    return scored


def _item_scores(observed: Observations, cell: Cell, curve: Curve) -> ItemScores | None:
    scores = observed.selection.item_scores(curve.run["key"], cell.group, curve.at)
    if scores is None:
        return None
    rows = {point: i for i, point in enumerate(scores.checkpoints.tolist())}
    if not rows.keys() >= set(wanted := curve.checkpoints.tolist()):
        return None
    values = scores.values[[rows[point] for point in wanted]]
    missing = np.isnan(values)
    if missing.all(axis=1).any():
        return None
    used = ~missing.all(axis=0)
    return ItemScores(curve.checkpoints, scores.items[used], scores.speakers[used], values[:, used])


def _as_one_item(curve: Curve) -> ItemScores:
    return ItemScores(curve.checkpoints, np.array([""]), np.array([""]), curve.values[:, None])


def _level(
    population: str,
    observed: Observations,
    scored: list[Scored],
    labels: list[np.ndarray],
    base: Error | None,
    below: list[Error],
    lots: np.random.Generator | None = None,
) -> Spread:
    names, codes = np.unique(np.concatenate(labels), return_inverse=True)
    if lots is not None:
        codes = (lots.permutation(len(names)) % LOTS)[codes]
    parts, weights = _contributions(observed, scored, codes)
    shares = weights.sum(axis=1)
    if (np.count_nonzero(shares, axis=1) < 2).any():
        return Spread(population, len(names), [])
    contrast = np.array([cell.weight for cell in observed.cells])
    # The side with the fewest clusters sets the degrees of freedom, and uneven ones count as fewer.
    df = max(1 / (shares**2).sum(axis=1).max() - 1, 1)
    tiny = resolution(
        observed.summary(np.array([x.values for c in observed.cells for x in c.every]))
    )
    if observed.comparison.is_drawn:
        alone, added = _of_drawn_slope(parts, weights, *observed.points())
    else:
        alone = float(((contrast @ _unshrunk(parts.sum(axis=1), shares)) ** 2).sum())
        pulls = np.tensordot(contrast, _within_runs(parts, weights), 1)
        added = _recurring_variance(pulls, weights.sum(axis=0))
    if observed.comparison.trend:
        tiny /= np.ptp(observed.points()[0])
    by_clusters = Error(alone, df) if alone > tiny**2 else None
    total = by_clusters
    if base is not None:
        variance = base.variance + added
        total = Error(variance, variance**2 / (base.variance**2 / base.df + added**2 / df))
    errors = [error for error in (*below, by_clusters, total) if error]
    # Where each run has one cluster, as a rotating speaker, only `alone` shows that they differ.
    lasting = Error(max(added, alone - (base.variance if base else 0)), df)
    return Spread(population, len(names), errors, total, lasting)


def _contributions(
    observed: Observations, scored: list[Scored], codes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How far each cluster pulls its cell's mean, and its weight in that mean.

    `codes` gives the cluster of each item of each run in turn. Both results are
    cells x replicates x clusters. A cell's pulls sum to 0 and its weights to 1.
    """
    rows = {r: i for i, r in enumerate(sorted({run.replicate for run in scored}))}
    shape = (len(observed.cells), len(rows), codes.max() + 1)
    parts, weights = np.zeros(shape), np.zeros(shape)
    lengths = [len(run.scores.items) for run in scored]
    starts = np.cumsum([0, *lengths])
    # Many runs at a time for speed, but not so many that their copies fill the memory.
    step = max(1, BATCH // max(run.scores.values.size for run in scored))
    for i in range(0, len(scored), step):
        batch = scored[i : i + step]
        owners = np.repeat(np.arange(len(batch)), lengths[i : i + step])
        pairs = owners * shape[2] + codes[starts[i] : starts[i + len(batch)]]
        order = np.argsort(pairs, kind="stable")
        present, firsts = np.unique(pairs[order], return_index=True)
        owner, cluster = np.divmod(present, shape[2])
        values = np.concatenate([run.scores.values.T for run in batch])[order]
        counted = ~np.isnan(values)
        # From here, a row is one cluster of one run.
        totals = np.add.reduceat(np.where(counted, values, 0), firsts)
        counts = np.add.reduceat(counted.astype(float), firsts)
        tops = np.searchsorted(owner, np.arange(len(batch)))
        sizes = np.add.reduceat(counts, tops)[owner]
        curve = np.add.reduceat(totals, tops)[owner] / sizes
        weight = (counts / sizes).mean(axis=1)
        # The jackknife: summarise the curve again with one cluster's deviations taken out.
        summary = observed.summary(curve[tops])[owner]
        pull = summary - observed.summary(curve - (totals - counts * curve) / sizes)
        place = (*np.array([(run.cell, rows[run.replicate]) for run in batch])[owner].T, cluster)
        np.add.at(parts, place, pull + weight * (summary - np.bincount(owner, pull)[owner]))
        np.add.at(weights, place, weight)
    runs = weights.sum(axis=(1, 2), keepdims=True)
    parts, weights = parts / runs, weights / runs
    return parts - weights * parts.sum(axis=(1, 2), keepdims=True), weights


def _unshrunk(deviations: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Undo the shrinking of deviations from a mean that they are part of: n - 1 for n."""
    rest = 1 - shares
    return np.where(rest > 1e-9, deviations, 0) / np.sqrt(np.maximum(rest, 1e-9))


def _within_runs(parts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    shares = weights / np.maximum(weights.sum(axis=2, keepdims=True), 1e-300)
    return _unshrunk(parts - shares * parts.sum(axis=2, keepdims=True), shares)


def _recurring_variance(pulls: np.ndarray, weight: np.ndarray) -> float:
    """The variance of cluster effects that recur in every replicate, which replicates cannot show.

    Both arrays are replicates x clusters. In a balanced design this is
    (MS clusters - MS residual) / (replicates x clusters).
    """
    recurring = 1 - (weight**2).sum() / (weight.sum(axis=0) ** 2).sum()
    covariance = (pulls.sum(axis=0) ** 2).sum() - (pulls**2).sum()
    return max(float(covariance / recurring), 0) if recurring > 1e-9 else 0


def _of_drawn_slope(
    parts: np.ndarray, weights: np.ndarray, x: np.ndarray, y: np.ndarray
) -> tuple[float, float]:
    """The same two variances, where it is each replicate that has a weight in the estimate."""
    leverage, distance = len(x) * slope_weights(x)[:, None], (x - x.mean())[:, None]
    off_the_line = parts[0] - weights[0] * (slope_weights(x) @ y) * distance
    shares = weights[0].sum(axis=0)
    alone = float((_unshrunk((leverage * off_the_line).sum(axis=0), shares) ** 2).sum())
    # How hard a cluster is cancels out of a slope, and would pass for noise.
    within = _within_runs(parts, weights)[0]
    within -= weights[0] * within.sum(axis=0) / np.maximum(shares, 1e-300)
    return alone, _recurring_variance(leverage * within, weights[0] * leverage * distance)

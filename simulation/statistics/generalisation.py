"""Uncertainty over test items, and over speakers or children, on top of that over replicates.

Each cluster (an item, a speaker, a child) contributes to the estimate in each replicate. The
contributions give two errors: that of a test by clusters, and that of the quasi-F test, which adds
the clusters' own variance to the replicates'. A level keeps both, with all the errors of the level
below, and answers with the most cautious.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords.simulation.results import Results
from firstwords.simulation.runfile import ItemScores
from firstwords.simulation.statistics.observations import Cell, Curve, Observations
from firstwords.simulation.statistics.replicates import Error, resolution

# One item seldom moves the checkpoint at which a criterion is met, so they are left out in lots.
LOTS = 10
# Pooled factors whose levels are a sample from a population, by the last part of their names.
POPULATIONS = {"child": "children", "children": "children", "path": "corpora", "corpus": "corpora"}


@dataclass(frozen=True)
class Level:
    """What is known of the estimate over one population. No errors means no test."""

    population: str
    count: int
    errors: list[Error]
    total: Error | None = None


@dataclass(frozen=True)
class Scored:
    """One run's item scores, and where the run stands in the comparison."""

    cell: int
    replicate: int
    stratum: int
    scores: ItemScores


def generalise(
    results: Results, seen: Observations, replicates: Error | None, rng: np.random.Generator
) -> tuple[Level | None, Level | None]:
    """The levels of items and of speakers (or children). None where the results have none."""
    below = [replicates] if replicates else []
    items = speakers = None
    scored = _scored(seen, lambda cell, curve: _item_scores(results, seen, cell, curve))
    if scored:
        names = [run.scores.items for run in scored]
        lots = rng if seen.hypothesis.over == "time" else None
        items = _level("test items", seen, scored, names, replicates, below, lots)
        below = items.errors or below
        voices = [run.scores.speakers for run in scored]
        if all((labels != "").all() for labels in voices):
            # Items lie within speakers, so the speakers' variance already holds the items'.
            speakers = _level("speakers", seen, scored, voices, replicates, below)
    for factor, levels in seen.comparison.pooled.items():
        if population := POPULATIONS.get(factor.rpartition(".")[2]):
            # Children are all tested on the same words, so the two variances add.
            base = (items.total if items else None) or replicates
            whole = _scored(seen, lambda _, curve: _as_one_item(curve))
            children = [np.array([levels[run.stratum]]) for run in whole]
            return items, _level(population, seen, whole, children, base, below)
    return items, speakers


def _scored(seen: Observations, read: Callable[[Cell, Curve], ItemScores | None]) -> list[Scored]:
    """Every run's scores, or nothing if any run lacks them."""
    scored = []
    for i, cell in enumerate(seen.cells):
        for replicate, curves in cell.curves.items():
            for stratum, curve in enumerate(curves):
                if (scores := read(cell, curve)) is None:
                    return []
                scored.append(Scored(i, replicate, stratum, scores))
    return scored


def _item_scores(
    results: Results, seen: Observations, cell: Cell, curve: Curve
) -> ItemScores | None:
    file = results.file(curve.run["key"])
    scores = file.item_scores(seen.probe, seen.hypothesis.measure, cell.group_by, cell.group)
    if scores is None or not np.isin(curve.checkpoints, scores.checkpoints).all():
        return None
    rows = {point: i for i, point in enumerate(scores.checkpoints)}
    values = scores.values[[rows[point] for point in curve.checkpoints]]
    if np.isnan(values).all(axis=1).any():
        return None
    used = ~np.isnan(values).all(axis=0)
    return ItemScores(curve.checkpoints, scores.items[used], scores.speakers[used], values[:, used])


def _as_one_item(curve: Curve) -> ItemScores:
    return ItemScores(curve.checkpoints, np.array([""]), np.array([""]), curve.values[:, None])


def _level(
    population: str,
    seen: Observations,
    scored: list[Scored],
    labels: list[np.ndarray],
    base: Error | None,
    below: list[Error],
    lots: np.random.Generator | None = None,
) -> Level:
    codes, names = pd.factorize(np.concatenate(labels), sort=True)
    if lots is not None:
        codes = (lots.permutation(len(names)) % LOTS)[codes]
    clusters = np.split(codes, np.cumsum([len(run) for run in labels])[:-1])
    parts, weights = _contributions(seen, scored, clusters)
    shares = weights.sum(axis=1)
    if (np.count_nonzero(shares, axis=1) < 2).any():
        return Level(population, len(names), [])
    signs = np.array([cell.sign for cell in seen.cells])
    # The side with the fewest clusters sets the degrees of freedom, and uneven ones count as fewer.
    df = max(1 / (shares**2).sum(axis=1).max() - 1, 1)
    alone = float(((signs @ _unshrunk(parts.sum(axis=1), shares)) ** 2).sum())
    added = _recurring_variance(parts, weights, signs)

    tiny = resolution(seen.summary(np.array([x.values for c in seen.cells for x in c.every]))) ** 2
    by_clusters = Error(alone, df) if alone > tiny else None
    total = by_clusters
    if base is not None:
        variance = base.variance + added
        total = Error(variance, variance**2 / (base.variance**2 / base.df + added**2 / df))
    errors = [error for error in (*below, by_clusters, total) if error]
    return Level(population, len(names), errors, total)


def _contributions(
    seen: Observations, scored: list[Scored], clusters: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """How far each cluster pulls its cell's mean, and its weight in that mean.

    Both are cells x replicates x clusters. A cell's pulls sum to 0 and its weights to 1.
    """
    rows = {r: i for i, r in enumerate(sorted({run.replicate for run in scored}))}
    shape = (len(seen.cells), len(rows), max(codes.max() for codes in clusters) + 1)
    parts, weights = np.zeros(shape), np.zeros(shape)
    for run, codes in zip(scored, clusters, strict=True):
        order = np.argsort(codes, kind="stable")
        present, starts = np.unique(codes[order], return_index=True)
        values = run.scores.values.T[order]
        counted = ~np.isnan(values)
        sizes = counted.sum(axis=0)
        curve = np.where(counted, values, 0).sum(axis=0) / sizes
        weight = np.add.reduceat(counted / sizes, starts).mean(axis=1)
        # The jackknife: summarise the curve again with one cluster's deviations taken out.
        deviations = np.add.reduceat(np.where(counted, values - curve, 0) / sizes, starts)
        summary = seen.summary(curve)
        pull = summary - seen.summary(curve - deviations)
        place = (run.cell, rows[run.replicate], present)
        parts[place] += pull + weight * (summary - pull.sum())
        weights[place] += weight
    runs = weights.sum(axis=(1, 2), keepdims=True)
    parts, weights = parts / runs, weights / runs
    return parts - weights * parts.sum(axis=(1, 2), keepdims=True), weights


def _unshrunk(deviations: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Undo the shrinking of deviations from a mean that they are part of: n - 1 for n."""
    rest = 1 - shares
    return np.where(rest > 1e-9, deviations, 0) / np.sqrt(np.maximum(rest, 1e-9))


def _recurring_variance(parts: np.ndarray, weights: np.ndarray, signs: np.ndarray) -> float:
    """The variance of cluster effects that recur in every replicate, which replicates cannot show.

    In a balanced design this is (MS clusters - MS residual) / (replicates x clusters).
    """
    shares = weights / np.maximum(weights.sum(axis=2, keepdims=True), 1e-300)
    within = _unshrunk(parts - shares * parts.sum(axis=2, keepdims=True), shares)
    pulls, weight = np.tensordot(signs, within, 1), weights.sum(axis=0)
    recurring = 1 - (weight**2).sum() / (weight.sum(axis=0) ** 2).sum()
    covariance = (pulls.sum(axis=0) ** 2).sum() - (pulls**2).sum()
    return max(float(covariance / recurring), 0) if recurring > 1e-9 else 0

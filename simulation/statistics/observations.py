"""The numbers behind a comparison: each run's curve, at the checkpoints that are tested."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import digest, rng_for
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.results.runfile import ItemScores
from firstwords.simulation.statistics import fairness
from firstwords.simulation.statistics.conditions import Comparison, Condition, RunRow
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.labels import Untestable
from firstwords.simulation.statistics.numbers import ROUNDING
from firstwords.simulation.statistics.saved import Rows, take
from firstwords.simulation.statistics.selection import OVERALL, Group, Selection

_SUBSETS = 200  # of a run's items, over which its time is averaged


@dataclass(frozen=True)
class Curve:
    """One run's values at the tested checkpoints, and what it had heard by each."""

    run: RunRow
    checkpoints: np.ndarray
    values: np.ndarray
    utterances: np.ndarray
    tokens: np.ndarray
    at: float | None = None  # the checkpoint of a time course, whose own "checkpoints" are times

    def origin(self) -> str:
        """The same for two runs only if one is a copy of the other."""
        if not self.run["deterministic"]:
            return self.run["key"]
        # The values count too, as a redrawn codebook or test set leaves the stream as it was.
        return digest(self.run["stream"], self.values.astype(np.float32))


@dataclass(frozen=True)
class Cell:
    """A condition's curves: for each replicate, one for each pooled level."""

    condition: Condition
    group: Group
    by_replicate: dict[int, list[Curve]]

    @property
    def curves(self) -> list[Curve]:
        return [curve for curves in self.by_replicate.values() for curve in curves]

    def within(self, replicates: list[int]) -> "Cell":
        return replace(self, by_replicate={each: self.by_replicate[each] for each in replicates})


@dataclass(frozen=True)
class Observations:
    """An array with a row for each run has the runs of each cell in turn, as `curves` has."""

    selection: Selection
    checkpoints: np.ndarray  # none, if each run is tested at its own end
    cells: list[Cell]
    paired: bool
    sides_of_copies: set[int]  # the sides whose replicates are all copies of one
    lacking: int  # replicates that are left out, as they have no value there
    copies: int  # replicates that are left out, as they are copies of others
    unshared_checkpoints: int  # left out, as only some runs have them

    @property
    def hypothesis(self) -> Hypothesis:
        return self.selection.hypothesis

    @property
    def comparison(self) -> Comparison:
        return self.selection.comparison

    @property
    def unit(self) -> str:
        return "seconds" if self.hypothesis.over == "timecourse" else self.selection.unit

    @cached_property
    def curves(self) -> list[Curve]:
        return [curve for cell in self.cells for curve in cell.curves]

    @cached_property
    def cell_of_run(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.cells)), [len(cell.curves) for cell in self.cells])

    @cached_property
    def side_of_run(self) -> np.ndarray:
        return np.array([cell.condition.side for cell in self.cells])[self.cell_of_run]

    @cached_property
    def pooled_level_of_run(self) -> np.ndarray:
        return np.arange(len(self.curves)) % len(self.cells[0].condition.runs)

    @cached_property
    def values(self) -> np.ndarray:
        """Runs x checkpoints."""
        return np.array([curve.values for curve in self.curves])

    @cached_property
    def scores(self) -> np.ndarray:
        """The one number of each run that is compared."""
        scores = self.score(self.values)
        for run, size in self.rarefied.items():
            scores[run] = self.score(_of_subsets(self.items[run], size)).mean()
        return scores

    @cached_property
    def rarefied(self) -> dict[int, int]:
        """The runs whose time is taken on fewer items than they have, and on how many.

        A share of few items moves in large steps, so it meets a criterion at other times. Each run
        is cut to the size of the smallest that it is set against, as in rarefaction.
        """
        if self.hypothesis.over != "time" or not self.selection.quantity.bounds:
            return {}
        sizes = np.array([len(own.items) for own in self.items])
        if not sizes.size:
            return {}
        cells = len(self.cells)
        if self.paired and cells > 1:
            fewest = np.tile(sizes.reshape(cells, -1).min(axis=0), cells)
        else:
            fewest = np.full_like(sizes, sizes.min())
        return {int(run): int(fewest[run]) for run in np.flatnonzero(sizes > fewest)}

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The lowest and highest score that a run could have, if both are known."""
        if self.hypothesis.over == "time":
            return float(self.checkpoints[0]), float(self.checkpoints[-1])
        bounds = self.selection.quantity.bounds
        if bounds and np.abs(self.values - self.values.clip(*bounds)).max() > ROUNDING:
            return None  # its probe was wrong about them
        return bounds

    @staticmethod
    def rounding(scores: np.ndarray) -> float:
        """By how much two scores may differ, and still be one. Counts are exact."""
        are_whole = (scores % 1 == 0).all()
        return (1e-12 if are_whole else ROUNDING) * float(np.abs(scores).max())

    @property
    def stops_early(self) -> bool:
        """Whether some run went on after the last checkpoint that counts."""
        return any(curve.utterances[-1] < curve.run.get("utterances", 0) for curve in self.curves)

    @property
    def is_cut_short(self) -> bool:
        """Whether that is so although a whole curve was asked for."""
        hypothesis = self.hypothesis
        return hypothesis.at == "end" and not hypothesis.at_one_checkpoint and self.stops_early

    def score(self, curves: np.ndarray) -> np.ndarray:
        """The number that is compared, for each row of curves."""
        checkpoints = self.checkpoints
        if self.hypothesis.over == "point":
            return curves[:, 0]
        if self.hypothesis.over != "time":
            return np.trapezoid(curves, checkpoints) / (checkpoints[-1] - checkpoints[0])
        reached = self.reached(curves)
        first = checkpoints[reached.argmax(axis=1)]
        return np.where(reached.any(axis=1), first, checkpoints[-1]).astype(float)

    def smooth_score(self, curves: np.ndarray) -> np.ndarray:
        """The score, but with a time interpolated between two checkpoints.

        The jackknife needs that, since leaving out one item seldom moves a whole checkpoint.
        """
        if self.hypothesis.over != "time":
            return self.score(curves)
        after = self.reached(curves).argmax(axis=1)
        rows = np.flatnonzero(after)  # the curves that cross the criterion on the way
        after = after[rows]
        rise = curves[rows, after] - curves[rows, after - 1]
        overshoot = (curves[rows, after] - (self.hypothesis.criterion or 0)) / rise
        times = self.score(curves)
        times[rows] -= overshoot * (self.checkpoints[after] - self.checkpoints[after - 1])
        return times

    def reached(self, curves: np.ndarray) -> np.ndarray:
        # A mean of exactly nine in ten can fall a rounding error short of 0.9.
        criterion = self.hypothesis.criterion or 0
        return curves >= criterion - 1e-7 * abs(criterion)

    def of(self, cell: int, of_runs: np.ndarray | None = None) -> np.ndarray:
        """A cell's score in each replicate, averaged over any pooled levels.

        `of_runs` is anything else with a row for each run, to be averaged in the same way.
        """
        own = (self.scores if of_runs is None else of_runs)[self.cell_of_run == cell]
        replicates = len(self.cells[cell].by_replicate)
        return own.reshape(replicates, -1, *own.shape[1:]).mean(axis=1)

    @cached_property
    def items(self) -> list[ItemScores]:
        """Each run's item scores at the tested checkpoints. None at all, if any run lacks them."""
        found = []
        for cell in self.cells:
            for curve in cell.curves:
                scores = self.selection.item_scores(curve.run["key"], cell.group, curve.at)
                tested = scores and _at_checkpoints(scores, curve.checkpoints)
                if not tested:
                    return []
                found.append(tested)
        return found


def _at_checkpoints(scores: ItemScores, checkpoints: np.ndarray) -> ItemScores | None:
    """Without the items that have no score at any of them."""
    rows = {checkpoint: row for row, checkpoint in enumerate(scores.checkpoints.tolist())}
    if not rows.keys() >= set(checkpoints.tolist()):
        return None
    values = scores.values[[rows[checkpoint] for checkpoint in checkpoints.tolist()]]
    scored = ~np.isnan(values)
    if not scored.any(axis=1).all():
        return None
    used = scored.any(axis=0)
    return ItemScores(
        checkpoints, scores.items[used], scores.speakers[used], values[:, used], scores.words[used]
    )


def _of_subsets(scores: ItemScores, size: int) -> np.ndarray:
    """A run's curve on each of many random subsets of its items, as subsets x checkpoints."""
    is_first = np.arange(len(scores.items)) < size
    is_drawn = rng_for(0, "subsets").permuted(np.tile(is_first, (_SUBSETS, 1)), axis=1)
    drawn = is_drawn.astype(float)
    counts = drawn @ np.isfinite(scores.values).T
    return drawn @ np.nan_to_num(scores.values).T / np.where(counts, counts, np.nan)


def observe(selection: Selection) -> Observations:
    hypothesis = selection.hypothesis
    conditions = list(zip(selection.comparison.conditions, selection.groups, strict=True))
    fairness.refuse_unfair_runs(selection)
    series = [
        {run["key"]: _series(selection, run["key"], group) for run in condition.every_run}
        for condition, group in conditions
    ]
    every_series = [rows for own in series for rows in own.values()]
    fairness.refuse_censored(selection, every_series)
    checkpoints, unshared = _checkpoints(every_series, hypothesis)
    cells = [
        Cell(condition, group, _curves(condition, own, checkpoints, selection.quantity))
        for (condition, group), own in zip(conditions, series, strict=True)
    ]
    for cell in cells:
        _refuse_if_empty(cell, selection)
    if hypothesis.over == "timecourse":
        cells = [_through_time(selection, cell) for cell in cells]
        checkpoints = cells[0].curves[0].checkpoints
    observed = matched(selection, checkpoints, cells, unshared)
    if hypothesis.over == "time":
        fairness.refuse_empty_times(selection, observed.reached(observed.values))
    return observed


def _series(selection: Selection, key: str, group: Group) -> Rows:
    rows = selection.series(key, group)
    asks_for_the_end = selection.hypothesis.over == "point" and selection.hypothesis.at == "end"
    if selection.quantity.sums_up and not asks_for_the_end:
        return take(rows, ~rows["final"])  # the final value is no point of the curve
    return rows


def _checkpoints(series: list[Rows], hypothesis: Hypothesis) -> tuple[np.ndarray, int]:
    """Those to test, which for curves are those that all runs have, and how many others are not."""
    at = hypothesis.at
    if hypothesis.at_one_checkpoint and at == "end":
        return np.array([], int), 0
    of_each_run = [set(rows["checkpoint"][np.isfinite(rows["value"])].tolist()) for rows in series]
    anywhere = set().union(*of_each_run)
    shared = anywhere.intersection(*filter(None, of_each_run))
    if at != "end" and at not in (anywhere if hypothesis.at_one_checkpoint else shared):
        nearest = sorted(shared, key=lambda checkpoint: abs(checkpoint - at))[:4]
        choices = [str(checkpoint).removesuffix(".0") for checkpoint in sorted(nearest)]
        raise Untestable(
            f"The runs do not all have {hypothesis.measure} at checkpoint {at}. "
            f"The nearest choices are: {listing([*choices, 'end'])}."
        )
    if hypothesis.at_one_checkpoint:
        return np.array([at]), 0
    wanted = {checkpoint for checkpoint in anywhere if at == "end" or checkpoint <= at}
    tested = sorted(shared & wanted)
    if len(tested) < 2:
        raise Untestable(
            f"'over: {hypothesis.over}' needs {hypothesis.measure} at two or more checkpoints that "
            f"all runs share, and there {'is one' if tested else 'are none'}. Use 'over: point'."
        )
    return np.array(tested), len(wanted) - len(tested)


def _curves(
    condition: Condition, series: dict[str, Rows], checkpoints: np.ndarray, quantity: Quantity
) -> dict[int, list[Curve]]:
    """The curves of the replicates that have every value needed, at every pooled level."""
    found: dict[int, list[Curve]] = {}
    for run in condition.every_run:
        if quantity.subjects:  # each has luck of its own, whatever its learner is
            run = {**run, "deterministic": False}
        if curve := _curve(run, series[run["key"]], checkpoints):
            found.setdefault(run["replicate"], []).append(curve)
    pooled_levels = len(condition.runs)
    return {replicate: own for replicate, own in found.items() if len(own) == pooled_levels}


def _curve(run: RunRow, rows: Rows, checkpoints: np.ndarray) -> Curve | None:
    if not len(checkpoints):
        checkpoints = rows["checkpoint"][rows["final"]][-1:]
    valued = np.flatnonzero(np.isfinite(rows["value"]))
    row_of = dict(zip(rows["checkpoint"][valued].tolist(), valued.tolist(), strict=True))
    if not len(checkpoints) or not row_of.keys() >= set(checkpoints.tolist()):
        return None
    at = [row_of[checkpoint] for checkpoint in checkpoints.tolist()]
    return Curve(
        run, rows["checkpoint"][at], rows["value"][at], rows["utterances"][at], rows["tokens"][at]
    )


def _refuse_if_empty(cell: Cell, selection: Selection) -> None:
    if cell.by_replicate:
        return
    hypothesis = selection.hypothesis
    what = hypothesis.measure
    if cell.group != OVERALL:
        what += f" for group '{cell.group.name}'"
    if selection.apart:
        what += f" on {selection.parts[0]} speakers"
    when = "the end" if hypothesis.at == "end" else hypothesis.at
    where = " in some of the pooled levels" if selection.comparison.pooled else ""
    raise Untestable(f"{cell.condition.label or 'A condition'} has no {what} at {when}{where}.")


def _through_time(selection: Selection, cell: Cell) -> Cell:
    def course(curve: Curve) -> Curve:
        at = curve.checkpoints.item()
        scores = selection.item_scores(curve.run["key"], cell.group, at)
        assert scores is not None  # the measure is timed
        means = np.nanmean(scores.values, axis=1)
        return replace(curve, checkpoints=scores.checkpoints, values=means, at=at)

    courses = {replicate: list(map(course, own)) for replicate, own in cell.by_replicate.items()}
    return replace(cell, by_replicate=courses)


def matched(
    selection: Selection, checkpoints: np.ndarray, cells: list[Cell], unshared: int
) -> Observations:
    """The cells with just the replicates that can be set against each other."""
    sides: dict[int, list[Cell]] = {}
    for cell in cells:
        sides.setdefault(cell.condition.side, []).append(cell)
    sides_of_copies = {side for side, own in sides.items() if _are_all_copies(own)}
    # Against a side that cannot vary, Welch's test and the paired test are the same test.
    paired = selection.paired or bool(sides_of_copies)
    origins = {side: _origins(cells if paired else own) for side, own in sides.items()}
    if not all(origins.values()):
        labels = listing(cell.condition.label for cell in cells)
        raise Untestable(
            f"No replicate has a value for each of {labels}, so they cannot be paired. "
            "Use 'paired: false'."
        )
    lacking = [len(selection.comparison.replicates) - len(own) for own in origins.values()]
    kept = {side: _without_copies(own) for side, own in origins.items()}
    return Observations(
        selection,
        checkpoints,
        [cell.within(kept[cell.condition.side]) for cell in cells],
        paired,
        sides_of_copies,
        lacking=max(lacking) if paired else sum(lacking),
        copies=max(len(origins[side]) - len(kept[side]) for side in sides),
        unshared_checkpoints=unshared,
    )


def _origins(cells: list[Cell]) -> dict[int, tuple[str, ...]]:
    """For each replicate that all the cells have, what its runs are copies of."""
    shared = set.intersection(*(set(cell.by_replicate) for cell in cells))
    return {
        replicate: tuple(curve.origin() for cell in cells for curve in cell.by_replicate[replicate])
        for replicate in sorted(shared)
    }


def _are_all_copies(cells: list[Cell]) -> bool:
    origins = _origins(cells)
    return len(origins) > 1 and len(set(origins.values())) == 1


def _without_copies(origins: dict[int, tuple[str, ...]]) -> list[int]:
    """The first replicate of each origin."""
    firsts: dict[tuple[str, ...], int] = {}
    for replicate, origin in origins.items():
        firsts.setdefault(origin, replicate)
    return list(firsts.values())

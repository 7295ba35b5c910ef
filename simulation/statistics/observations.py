"""The numbers behind a comparison: each run's curve, at the checkpoints that are tested."""

from dataclasses import dataclass, replace

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import digest, fold
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.scenario.hypothesis import Hypothesis, Untestable
from firstwords.simulation.statistics.conditions import Comparison, Condition
from firstwords.simulation.statistics.replicates import slope_weights
from firstwords.simulation.statistics.selection import OVERALL, Group, Rows, Selection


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
    curves: dict[int, list[Curve]]

    @property
    def weight(self) -> float:
        """How the cell enters the estimate."""
        return self.condition.weight * (-1 if self.condition.side else 1)

    @property
    def every(self) -> list[Curve]:
        return [curve for curves in self.curves.values() for curve in curves]


@dataclass(frozen=True)
class Observations:
    selection: Selection
    checkpoints: np.ndarray  # Empty if each run is tested at its own end.
    cells: list[Cell]
    paired: bool
    copied: list[bool]  # For each side, whether all its replicates are copies of one.
    notes: list[str]
    lacking: int = 0  # replicates that are left out, as they have no value there

    @property
    def stops_early(self) -> bool:
        """Whether some run went on after the last checkpoint that counts."""
        curves = (curve for cell in self.cells for curve in cell.every)
        return any(x.utterances[-1] < x.run.get("utterances", 0) for x in curves)

    @property
    def is_cut_short(self) -> bool:
        """Whether that is so although a whole curve was asked for."""
        asked = self.hypothesis
        return asked.at == "end" and not asked.at_one_checkpoint and self.stops_early

    @property
    def hypothesis(self) -> Hypothesis:
        return self.selection.hypothesis

    @property
    def comparison(self) -> Comparison:
        return self.selection.comparison

    @property
    def unit(self) -> str:
        return "seconds" if self.hypothesis.over == "timecourse" else self.selection.unit

    def scale(self) -> tuple[tuple[float, ...], float]:
        """Each cell's mean as a share of the scale's length, and that length. A time runs from
        the first checkpoint to the last, and a measure as its probe declares, or without bounds."""
        values = [np.array([x.values for x in cell.every]) for cell in self.cells]
        low, high = self.selection.quantity.low, self.selection.quantity.high
        if self.hypothesis.over == "time":
            low, high = self.checkpoints[[0, -1]].tolist()
        if low is None or high is None:
            return (), 1
        means, span = np.array([self.summary(x).mean() for x in values]), high - low
        if self.comparison.trend:
            # A slope is the gap between two weighted means, over the distance between them.
            x, y = self.points()
            weights = slope_weights(x)
            means = np.array([np.average(y, weights=z.clip(0)) for z in (weights, -weights)])
            span *= weights.clip(0).sum()
        return tuple(((means - low) / (high - low)).tolist()), span

    def points(self) -> tuple[np.ndarray, np.ndarray]:
        """What a trend's line goes through: each level's mean, or each replicate with its draw."""
        if self.comparison.is_drawn:
            drawn = [x[0].run[self.comparison.trend] for x in self.cells[0].curves.values()]
            return np.array(drawn, float), self.of(self.cells[0])
        levels = [cell.condition.level for cell in self.cells]
        return np.array(levels), np.array([self.of(cell).mean() for cell in self.cells])

    def summary(self, values: np.ndarray) -> np.ndarray:
        """The number that is compared, from curves that lie along the last axis."""
        points, criterion = self.checkpoints, self.hypothesis.criterion
        if self.hypothesis.over == "point":
            return values[..., 0]
        if criterion is None:
            return np.trapezoid(values, points) / (points[-1] - points[0])
        reached = self.reached(values)
        return np.where(reached.any(-1), points[reached.argmax(-1)], points[-1]).astype(float)

    def reached(self, values: np.ndarray) -> np.ndarray:
        # A mean of exactly nine in ten can fall a rounding error short of 0.9.
        criterion = self.hypothesis.criterion or 0
        return values >= criterion - 1e-7 * abs(criterion)

    def of(self, cell: Cell, *, whole: bool = False) -> np.ndarray:
        """A cell's summary for each replicate or, with `whole`, its curve."""
        values = np.array([[x.values for x in curves] for curves in cell.curves.values()])
        return (values if whole else self.summary(values)).mean(axis=1)

    def on_side(self, side: int) -> list[Cell]:
        return [cell for cell in self.cells if cell.condition.side == side]

    def side(self, side: int, *, whole: bool = False) -> np.ndarray:
        weighted = [x.condition.weight * self.of(x, whole=whole) for x in self.on_side(side)]
        return np.sum(weighted, axis=0)


def observe(selection: Selection) -> Observations:
    hypothesis, comparison, groups = selection.hypothesis, selection.comparison, selection.groups
    conditions, measure = comparison.conditions, hypothesis.measure
    _refuse_unfair_yoking(hypothesis, conditions)
    _refuse_unlike_tests(selection.probe, conditions)
    _refuse_unlike_scales(selection)
    series = [
        {key: selection.series(key, group) for key in condition.keys}
        for condition, group in zip(conditions, groups, strict=True)
    ]
    if selection.quantity.sums_up and (hypothesis.over, hypothesis.at) != ("point", "end"):
        series = [
            {key: {k: x[~rows["final"]] for k, x in rows.items()} for key, rows in cell.items()}
            for cell in series
        ]
    notes: list[str] = []
    every_series = [rows for cell in series for rows in cell.values()]
    _refuse_censored(selection, every_series)
    points = _checkpoints(every_series, hypothesis, notes)
    cells = [
        Cell(condition, group, _curves(condition, rows, points))
        for condition, group, rows in zip(conditions, groups, series, strict=True)
    ]
    for cell in cells:
        if not cell.curves:
            items = "" if cell.group == OVERALL else f" for group '{cell.group[1]}'"
            items += f" on {selection.parts[0]} speakers" if selection.apart else ""
            raise Untestable(
                f"{cell.condition.label} has no {measure}{items} at "
                f"{'the end' if hypothesis.at == 'end' else hypothesis.at}"
                f"{' in some of the pooled levels' if comparison.pooled else ''}."
            )
    if hypothesis.over == "timecourse":
        cells = [_through_time(selection, cell) for cell in cells]
        points = cells[0].every[0].checkpoints
    return matched(selection, points, cells, notes)


def _through_time(selection: Selection, cell: Cell) -> Cell:
    def course(curve: Curve) -> Curve:
        at = curve.checkpoints.item()
        scores = selection.item_scores(curve.run["key"], cell.group, at)
        assert scores is not None  # the measure is timed
        means = np.nanmean(scores.values, axis=1)
        return replace(curve, checkpoints=scores.checkpoints, values=means, at=at)

    return replace(cell, curves={r: list(map(course, x)) for r, x in cell.curves.items()})


def matched(
    selection: Selection, points: np.ndarray, cells: list[Cell], notes: list[str]
) -> Observations:
    """The cells with just the replicates that can be set against each other."""
    sides = [[i for i, x in enumerate(cells) if x.condition.side == side] for side in (0, 1)]
    copied = [bool(places) and _copied([cells[i] for i in places]) for places in sides]
    # Against a side that cannot vary, Welch's test and the paired test are the same test.
    paired = selection.hypothesis.paired or any(copied)
    planned = {run["replicate"] for cell in cells for runs in cell.condition.runs for run in runs}
    had = [set(cell.curves) for cell in cells]
    lacking = len(planned) - (len(set.intersection(*had)) if paired else min(map(len, had)))
    for places in [list(range(len(cells)))] if paired else sides:
        kept = _usable([cells[i] for i in places], notes)
        for i in places:
            cells[i] = replace(cells[i], curves={r: cells[i].curves[r] for r in kept})
    return Observations(selection, points, cells, paired, copied, notes, lacking)


def _refuse_unfair_yoking(hypothesis: Hypothesis, conditions: list[Condition]) -> None:
    """A yoked run hears what was said in the same replicate, so only the pairs are independent."""
    runs = [run for condition in conditions for runs in condition.runs for run in runs]
    present = {(run["learner"], run["schedule"]) for run in runs}
    yoked = [run for run in runs if (run["learner"], run["yoked_to"]) in present]
    if "schedule" in map(fold, hypothesis.compare) and (copies := [x for x in yoked if x["copy"]]):
        raise Untestable(
            f"The contrast is empty. Yoked, {copies[0]['learner']} is a copy of its partner: it "
            "uses no seed, and looks at the same things. Use a learner with a seed, or give it "
            "`attention: random` and `distractors`."
        )
    if yoked and not hypothesis.paired:
        raise Untestable("Yoked partners hear the same input, so their test must be paired.")


def _refuse_unlike_tests(probe: str, conditions: list[Condition]) -> None:
    in_place = {
        probe in run["in_place"].split("|"): condition.label
        for condition in conditions
        for runs in condition.runs
        for run in runs
    }
    if len(in_place) > 1:
        raise Untestable(
            f"{in_place[True]} takes the trials file's tests where they stand, and "
            f"{in_place[False]} takes them all together, so their scores are of different tests. "
            "To test both alike, give the probe `every` or `at`."
        )


def _refuse_unlike_scales(selection: Selection) -> None:
    if not selection.quantity.on_own_scale:
        return
    learners = selection.results.record.scenario.learners
    runs = (run for x in selection.comparison.conditions for runs in x.runs for run in runs)
    kinds = dict.fromkeys(learners.get(run["learner"], {}).get("kind") for run in runs)
    if len(kinds) > 1:
        raise Untestable(
            f"Each kind of learner has its own scale of {selection.hypothesis.measure}, so those "
            f"of {listing(kinds)} cannot be compared or averaged. Compare two groups for each, "
            "and read their effect sizes."
        )


def _refuse_censored(selection: Selection, series: list[Rows]) -> None:
    """Leaving out the runs that never got there, or capping them unequally, would bias a time."""
    measure, declared = selection.hypothesis.measure, selection.results.record.measures
    others = [k for k, x in declared.get(selection.probe, {}).items() if x.capped or x.high]
    if never := sum(bool(np.isinf(rows["value"]).any()) for rows in series):
        raise Untestable(
            f"{measure} is 'never' in {never} of the runs, so it has no mean. Compare a "
            f"measure that has an upper limit{': ' if others else ''}{listing(others)}."
        )
    ends = [end for rows in series for end in rows["checkpoint"][rows["final"]]]
    if selection.quantity.capped and np.ptp(ends) > 0.01 * max(ends):
        raise Untestable(
            f"{measure} is capped at each run's length, and these run from "
            f"{checkpoint_text(min(ends))} to {checkpoint_text(max(ends))}. Give them one length, "
            "or use 'over: time' on the score itself."
        )


def _checkpoints(series: list[Rows], hypothesis: Hypothesis, notes: list[str]) -> np.ndarray:
    """The checkpoints to test. Curves are compared only where every run has a value."""
    at, point = hypothesis.at, hypothesis.at_one_checkpoint
    if point and at == "end":
        return np.array([], int)
    each = [set(rows["checkpoint"][np.isfinite(rows["value"])].tolist()) for rows in series]
    anywhere = set().union(*each)
    shared = {x for x in anywhere if all(x in points for points in each if points)}
    if at != "end" and at not in (anywhere if point else shared):
        near = sorted(sorted(shared, key=lambda x: abs(x - at))[:4])
        nearest = [str(x).removesuffix(".0") for x in near]
        raise Untestable(
            f"The runs do not all have {hypothesis.measure} at checkpoint {at}. "
            f"The nearest choices are: {listing([*nearest, 'end'])}."
        )
    if point:
        return np.array([at])
    wanted = {x for x in anywhere if at == "end" or x <= at}
    points = sorted(shared & wanted)
    if len(points) < 2:
        raise Untestable(
            f"'over: {hypothesis.over}' needs {hypothesis.measure} at two or more checkpoints that "
            f"all runs share, and there {'is one' if points else 'are none'}. Use 'over: point'."
        )
    if len(points) < len(wanted):
        notes.append(
            f"Only the {len(points)} checkpoints at which every run has a value are used, from "
            f"{checkpoint_text(points[0])} to {checkpoint_text(points[-1])}."
        )
    return np.array(points)


def _curves(
    condition: Condition, series: dict[str, Rows], points: np.ndarray
) -> dict[int, list[Curve]]:
    """The curves of the replicates that have every value needed, at every pooled level."""
    found: dict[int, list[Curve]] = {}
    for run in (run for runs in condition.runs for run in runs):
        rows = series[run["key"]]
        valued = np.flatnonzero(np.isfinite(rows["value"]))
        places = dict(zip(rows["checkpoint"][valued].tolist(), valued.tolist(), strict=True))
        wanted = (points if len(points) else rows["checkpoint"][rows["final"]][-1:]).tolist()
        if wanted and all(x in places for x in wanted):
            at = [places[x] for x in wanted]
            columns = (rows[name][at] for name in ("checkpoint", "value", "utterances", "tokens"))
            found.setdefault(run["replicate"], []).append(Curve(run, *columns))  # type: ignore[arg-type]
    return {r: curves for r, curves in found.items() if len(curves) == len(condition.runs)}


def _origins(cells: list[Cell]) -> dict[int, tuple[str, ...]]:
    """For each replicate that all the cells have, what its runs are copies of."""
    shared = sorted(set.intersection(*(set(cell.curves) for cell in cells)))
    return {r: tuple(x.origin() for cell in cells for x in cell.curves[r]) for r in shared}


def _copied(cells: list[Cell]) -> bool:
    origins = _origins(cells)
    return len(origins) > 1 and len(set(origins.values())) == 1


def _usable(cells: list[Cell], notes: list[str]) -> list[int]:
    """The replicates that all the cells have, with each set of copies counted once."""
    origins = _origins(cells)
    if not origins:
        raise Untestable(
            f"No replicate has a value for each of {listing(c.condition.label for c in cells)}, so "
            "they cannot be paired. Use 'paired: false'."
        )
    run = {run["replicate"] for cell in cells for runs in cell.condition.runs for run in runs}
    if len(origins) < len(run):
        notes.append(f"Only {len(origins)} of {len(run)} replicates have the values needed.")
    kept = sorted({origin: r for r, origin in reversed(origins.items())}.values())
    if 1 < len(kept) < len(origins):
        notes.append(
            f"Only {len(kept)} of {len(origins)} replicates count: the rest are copies, in which a "
            "deterministic learner heard the same input again."
        )
    return kept

"""The phrases that fill a verdict's blanks: what was measured, on what, and in which runs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from firstwords.encoders.basics.notes import written
from firstwords.simulation.results.quantity import checkpoint_text, uncapitalised
from firstwords.simulation.statistics.conditions import FactorNames
from firstwords.simulation.statistics.labels import dev_twin
from firstwords.simulation.statistics.levels import Level
from firstwords.simulation.statistics.observations import Cell, Observations
from firstwords.simulation.statistics.samples import ITEMS, LISTS, REPLICATES, SPEAKERS
from firstwords.simulation.statistics.saved import PART
from firstwords.simulation.statistics.selection import DEV_ONLY, OVERALL, TEST_ONLY, Selection

if TYPE_CHECKING:
    from firstwords.simulation.statistics.finding import Finding

# What each `over` compares.
_WHAT = {
    "point": "{measure} {when}",
    "area": "mean {measure} {span}",
    "time": "the time to bring {measure} to {criterion}",
    "curve": "{measure}",
    "timecourse": "{measure} {when}",
}


def what(observed: Observations) -> str:
    """As in `accuracy on the new speakers at 240 utterances`."""
    selection = observed.selection
    hypothesis = observed.hypothesis
    criterion = hypothesis.criterion or 0
    return _WHAT[hypothesis.over].format(
        measure=uncapitalised(measure(selection)) + _on_group(selection),
        when=when(selection),
        span=span(observed) if len(observed.checkpoints) else "",
        criterion=written(criterion, "%" if selection.quantity.percent else ""),
    )


def measure(selection: Selection) -> str:
    """The measure's label, with its probe if another gives a measure of that name."""
    record = selection.results.record
    name = selection.hypothesis.measure
    twin = dev_twin(record.scenario.probes, selection.probe)
    giving = [probe for probe, own in record.measures.items() if name in own and probe != twin]
    is_undeclared = selection.probe not in giving
    if len(giving) > 1 or (is_undeclared and selection.hypothesis.probe):
        return f"{selection.quantity.label} (probe {selection.probe})"
    return selection.quantity.label


def _on_group(selection: Selection) -> str:
    """The one group of items on which all the conditions were scored, if it is not all of them."""
    group = selection.groups[0]
    if len(set(selection.groups)) > 1 or group == OVERALL or group.by == PART:
        return ""
    if wording := selection.quantity.groups.get(group.by):
        return f" on {wording.format(group.name)}"
    return f" on {group.by} '{group.name}'"


def when(selection: Selection) -> str:
    at = selection.hypothesis.at
    if at != "end":
        return f"at {checkpoint_text(at)} {selection.unit}"
    return "over all ages" if selection.quantity.sums_up else "at the end"


def span(observed: Observations) -> str:
    first = _point(observed.checkpoints[0], observed.unit)
    last = _point(observed.checkpoints[-1], observed.unit)
    return f"from {first} to {last} {observed.unit}"


def stretches(observed: Observations, marked: np.ndarray) -> str:
    """The runs of marked checkpoints, as in `20-240, 300`, or of times: `-0.1 to 0.5`."""
    points = [_point(point, observed.unit).replace(",", "") for point in observed.checkpoints]
    to = " to " if observed.unit == "seconds" else "-"
    edges = np.flatnonzero(np.diff(marked.astype(int), prepend=0, append=0))
    return ", ".join(
        points[start] if stop - start == 1 else f"{points[start]}{to}{points[stop - 1]}"
        for start, stop in edges.reshape(-1, 2)
    )


def _point(point: float, unit: str) -> str:
    return f"{point:g}" if unit == "seconds" else checkpoint_text(point)


def factor_names(selection: Selection | None) -> FactorNames:
    """A comparison that selected nothing has only the scenario's own spelling."""
    return selection.results.name_of if selection else str


def condition(levels: Mapping[str, str], name_of: FactorNames) -> str:
    """As in `mixed`, or `isa with impact rate = 0.003`. A user's label stays as it was typed."""
    parts = []
    for factor, level in levels.items():
        label = f"'{level}'" if "," in level else level
        if level and factor in ("learner", "schedule", "group"):
            parts.append(label)
        elif level:
            parts.append(f"{name_of(factor)} = {label}")
    return " with ".join(parts)


def cell_name(cell: Cell, observed: Observations) -> str:
    return condition(cell.condition.levels, factor_names(observed.selection))


def given(levels: Mapping[str, str], name_of: FactorNames) -> str:
    """The levels of the other factors, as in `the isa learner and impact rate = 0.003`."""
    parts = []
    for factor, level in levels.items():
        if factor in ("learner", "schedule"):
            parts.append(f"the {level} {factor}")
        else:
            parts.append(f"{name_of(factor)} = {level}")
    return " and ".join(parts)


def circumstances(finding: "Finding") -> list[str]:
    """What a claim must start with, to be true when it is quoted alone."""
    selection = finding.selection
    comparison = finding.comparison
    record = selection.results.record
    found = []
    if record.is_synthetic(selection.probe):
        found.append("on synthetic data")
    if selection.quantity.subjects:
        found.append(f"in {selection.quantity.subjects}")
    if comparison.given:
        found.append(f"with {given(comparison.given, finding.name_of)}")
    for factor, levels in comparison.pooled.items():
        if sample := record.samples.get(factor):
            found.append(f"averaged over these {len(set(levels))} {sample}")
        else:
            found.append(f"averaged over {finding.name_of(factor)}")
    if len(selection.parts) == 1:
        found.append(f"on the {selection.parts[0]} speakers")
    elif len(selection.parts) == 2 and len(set(selection.groups)) == 1:
        found.append(f"on {' and '.join(selection.parts)} speakers together")
    lists = finding.level(LISTS)
    is_claimed = finding.basis.difference.holds
    if is_claimed and selection.quantity.subjects and not finding.holds_over(ITEMS):
        found.append("for these very stimuli")
    elif is_claimed and lists and not lists.difference.holds:
        found.append(f"for these {lists.count} lists")
    return found


def members(level: Level, selection: Selection) -> str:
    """What a level's members are called."""
    if level.name == REPLICATES:
        return selection.quantity.subjects or REPLICATES
    return level.name


def population(level: Level, selection: Selection) -> str:
    """For whom a result at this level speaks."""
    if level.name == REPLICATES:
        return members(level, selection)
    # Only speakers who took no part in training speak for new ones.
    if level.name == SPEAKERS and selection.parts in ((TEST_ONLY,), (DEV_ONLY,)):
        return "new speakers"
    return f"other {level.name}"

"""Which published effects each learner shows, at each checkpoint. Each cell is a hypothesis."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from firstwords.simulation.folders.results import Results, RunRow
from firstwords.simulation.scenario.published import Effect
from firstwords.simulation.statistics.families import adjust, unadjusted
from firstwords.simulation.statistics.finding import Finding, Outcome, Untested
from firstwords.simulation.statistics.samples import LISTS, REPLICATES
from firstwords.simulation.statistics.saved import Saved

SHOWN = "yes"
REVERSED = "reversed"
NARROW = "unsure"  # it holds over replicates, but not over test items
NOT_SHOWN = "no"
NO_TEST = "no test"


class Mark(NamedTuple):
    effect: Effect
    run: RunRow  # one of the condition's
    heard: float  # the checkpoint, or the mean of the runs' own ends
    unit: str
    finding: Finding

    @property
    def outcome(self) -> str:
        finding = self.finding
        if finding.basis.difference.holds:
            return SHOWN if finding.estimate > 0 else REVERSED
        if finding.holds_over(REPLICATES):
            return NARROW
        return NO_TEST if finding.outcome is Outcome.NO_TEST else NOT_SHOWN

    @property
    def only_for_these_lists(self) -> bool:
        has_lists = self.finding.level(LISTS) is not None
        is_claimed = self.outcome in (SHOWN, REVERSED)
        return is_claimed and has_lists and not self.finding.holds_over(LISTS)


def marks(
    results: Results, effects: Sequence[Effect], suits: Callable[[Effect, RunRow], bool]
) -> tuple[list[Mark], dict[str, str]]:
    """For the runs that each effect `suits`, as one family of tests. Then why any has no mark."""
    saved = Saved(results)
    cells = {}
    reasons = {}
    for effect in effects:
        for answer in _at_every_checkpoint(saved, effect):
            if isinstance(answer, Untested):
                reasons[effect.effect] = answer.reason
                continue
            curves = answer.observed.cells[0].curves
            run = curves[0].run
            if suits(effect, run):
                heard = float(np.mean([curve.checkpoints for curve in curves]))
                mark = Mark(effect, run, heard, answer.observed.unit, answer)
                # One schedule's end can be a checkpoint on the way for another, and is tested once.
                cells[effect.effect, run["key"], round(heard, 6)] = mark
    found = list(cells.values())
    adjust([mark.finding for mark in found])
    for mark in found:
        reasons.pop(mark.effect.effect, None)
    return found, reasons


def _at_every_checkpoint(saved: Saved, effect: Effect) -> Iterator[Finding | Untested]:
    results = saved.results
    checkpoints: set[float] = set()
    for key in results.runs.drop_duplicates(results.factors)["key"]:
        rows = saved.measures(key, effect.measure, True)
        checkpoints.update(rows["checkpoint"][(rows["probe"] == effect.probe) & ~rows["final"]])
    moments: list[float | str] = [*sorted(checkpoints), "end"]
    for at in moments:
        yield from unadjusted(saved, effect.hypothesis(at))

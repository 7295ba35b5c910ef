"""Which published effects each learner shows, at each checkpoint. Each cell is a hypothesis."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from firstwords.simulation.folders.results import Results, RunRow
from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.scenario.published import Effect
from firstwords.simulation.statistics.contrast import adjust, unadjusted
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.generalisation import LISTS
from firstwords.simulation.statistics.selection import Saved

SHOWN, REVERSED, NARROW, NOT_SHOWN, NO_TEST = "yes", "reversed", "unsure", "no", "no test"


class Mark(NamedTuple):
    effect: Effect
    run: RunRow  # one of the condition's
    heard: float  # the checkpoint, or the mean of the runs' own ends
    unit: str
    finding: Finding

    @property
    def outcome(self) -> str:
        if np.isnan(p := self.finding.levels[0].difference.adjusted):
            return NO_TEST
        if p >= ALPHA:
            return NOT_SHOWN
        if self.finding.levels[1].population and not self._holds(1):
            return NARROW
        return SHOWN if self.finding.estimate > 0 else REVERSED

    @property
    def only_for_these_lists(self) -> bool:
        over_lists = self.finding.levels[2].population == LISTS
        return self.outcome in (SHOWN, REVERSED) and over_lists and not self._holds(2)

    def _holds(self, level: int) -> bool:
        return bool(self.finding.levels[level].difference.adjusted < ALPHA)

    @property
    def size(self) -> tuple[float, float, float]:
        """Cohen's d over the replicates, with its interval."""
        return self.finding.t_test.effect if self.finding.t_test else (np.nan,) * 3


def marks(
    results: Results, effects: Sequence[Effect], suits: Callable[[Effect, RunRow], bool]
) -> tuple[list[Mark], dict[str, str]]:
    """For the runs that each effect `suits`, as one family of tests. Then why any has no mark."""
    saved, found, untested = Saved(results), [], {}
    firsts = results.runs.drop_duplicates(results.factors)["key"]
    for effect in effects:
        tables = [saved.measures(key, effect.measure, True) for key in firsts]
        own = [(x["probe"] == effect.probe) & ~x["final"] for x in tables]
        points = {y for x, rows in zip(tables, own, strict=True) for y in x["checkpoint"][rows]}
        for at in [*sorted(points), "end"]:
            for finding in unadjusted(saved, effect.hypothesis(at), exploratory=False):
                if not (observed := finding.observed):
                    untested[effect.effect] = finding.untested
                elif suits(effect, (curves := observed.cells[0].every)[0].run):
                    heard = float(np.mean([x.checkpoints for x in curves]))
                    found.append(Mark(effect, curves[0].run, heard, observed.unit, finding))
    # One schedule's end can be a checkpoint on the way for another, and is tested once.
    cells = {(x.effect.effect, x.run["key"], round(x.heard, 6)): x for x in found}
    adjust([x.finding for x in cells.values()])
    marked = {x.effect.effect for x in found}
    return list(cells.values()), {k: x for k, x in untested.items() if k not in marked}

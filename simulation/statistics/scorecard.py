"""Which published effects each learner shows, at each checkpoint. Each cell is a hypothesis."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from firstwords.simulation.folders.results import Results, RunRow
from firstwords.simulation.scenario.hypothesis import ALPHA, Hypothesis
from firstwords.simulation.scenario.published import Effect
from firstwords.simulation.statistics.contrast import adjust, unadjusted
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.selection import Saved

SHOWN, REVERSED, NOT_SHOWN, NO_TEST = "yes", "reversed", "no", "no test"


class Mark(NamedTuple):
    effect: Effect
    run: RunRow  # one of the condition's
    heard: float  # the checkpoint, or the mean of the runs' own ends
    finding: Finding

    @property
    def outcome(self) -> str:
        if np.isnan(p := self.finding.levels[0].difference.adjusted):
            return NO_TEST
        return NOT_SHOWN if p >= ALPHA else SHOWN if self.finding.estimate > 0 else REVERSED

    @property
    def holds_over_items(self) -> bool:
        return bool(self.finding.levels[1].difference.adjusted < ALPHA)

    @property
    def size(self) -> tuple[float, float, float]:
        """Cohen's d over the replicates, with its interval."""
        return self.finding.t_test.effect if self.finding.t_test else (np.nan,) * 3


def marks(
    results: Results, effects: Sequence[Effect], suits: Callable[[Effect, RunRow], bool]
) -> list[Mark]:
    """For the runs that each effect `suits`. All the tests are one family."""
    saved, found = Saved(results), []
    firsts = results.runs.drop_duplicates(results.factors)["key"]
    for effect in effects:
        tables = [saved.measures(key, effect.measure, True) for key in firsts]
        own = [(x["probe"] == effect.probe) & ~x["final"] for x in tables]
        points = {y for x, rows in zip(tables, own, strict=True) for y in x["checkpoint"][rows]}
        for at in [*sorted(points), "end"]:
            asked = effect.model_dump(include={"probe", "measure"}) | {"at": str(at)}
            hypothesis = Hypothesis.model_validate(asked | {"compare": {"group": effect.compare}})
            for finding in unadjusted(saved, hypothesis, exploratory=False):
                curves = finding.observed.cells[0].every if finding.observed else []
                if curves and suits(effect, curves[0].run):
                    heard = float(np.mean([x.checkpoints for x in curves]))
                    found.append(Mark(effect, curves[0].run, heard, finding))
    # One schedule's end can be a checkpoint on the way for another, and is tested once.
    cells = {(x.effect.effect, x.run["key"], round(x.heard, 6)): x for x in found}
    adjust([x.finding for x in cells.values()])
    return list(cells.values())

"""How many replicates a study needs, from the spread in a pilot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.simulation.folders.results import Results, load_results
from firstwords.simulation.scenario.hypothesis import ALPHA, match
from firstwords.simulation.scenario.point import MOST_RUNS
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.best import choosing_replicates
from firstwords.simulation.statistics.contrast import declared_findings
from firstwords.simulation.statistics.finding import Finding, Level
from firstwords.simulation.statistics.uncertainty import Error, Estimate

ENOUGH, AMPLE = 0.8, 0.95
COLUMNS = "name replicates power power_low power_high expected equivalence given effect margin"
Counts = np.ndarray
Effects = float | Mapping[str, float] | None  # one for all, or by name, with "" for the rest
_QUANTILES = (np.arange(40) + 0.5) / 40  # of the spread, over which power is averaged


def finding_power(effect: float, variance: np.ndarray, df: np.ndarray, alpha: float) -> np.ndarray:
    """Of a two-sided t test, to be significant in the right direction."""
    shift = np.minimum(effect / np.sqrt(variance), 1000)
    # scipy gives NaN where the chance of a miss is too small for it.
    return 1 - np.nan_to_num(special.nctdtr(df, shift, special.stdtrit(df, 1 - alpha / 2)))


def equivalence_power(
    margin: float, variance: np.ndarray, df: np.ndarray, alpha: float
) -> np.ndarray:
    """Of two one-sided tests, if the truth is 0. This lower bound is close where it is high."""
    return (2 * finding_power(margin, variance, df, 2 * alpha) - 1).clip(0)


def fewest(power: Callable[[Counts], np.ndarray], goal: float, start: int = 2) -> int | None:
    """The smallest count that has this power. None if no study could be so large."""
    below, count = start - 1, start
    while power(np.array([count]))[0] < goal:
        if count >= MOST_RUNS:
            return None
        below, count = count, min(2 * count, MOST_RUNS)
    while count - below > 1:
        middle = (below + count) // 2
        enough = power(np.array([middle]))[0] >= goal
        below, count = (below, middle) if enough else (middle, count)
    return count


@dataclass(frozen=True)
class Outlook:
    """What a larger study would make of one comparison. `size` is the effect that it is to find,
    or for `equivalence` the margin."""

    finding: Finding
    size: float
    family: int  # Holm's correction can ask as much of any one test as Bonferroni's does
    equivalence: bool = False

    @property
    def pilot(self) -> Error | None:
        return self.finding.t_test.error if self.finding.t_test else None

    @property
    def _fitted(self) -> int:
        """How many replicates go into the estimate before any is left for its error."""
        return 2 if self.finding.comparison and self.finding.comparison.is_drawn else 1

    @property
    def smallest(self) -> int:
        return 3 if self.finding.choice else self._fitted + 1

    def _measuring(self, replicates: Counts) -> Counts:
        """A replicate that lacks the values needed, or is a copy, is as likely in the study."""
        if self.finding.choice:
            replicates = replicates - choosing_replicates(replicates)
        assert self.finding.selection
        runs = (x for y in self.finding.selection.comparison.conditions for x in y.runs[0])
        usable = self.finding.levels[0].count / len({run["replicate"] for run in runs})
        return np.maximum(replicates * usable, self._fitted + 0.5)

    def _error(self, replicates: Counts) -> tuple[np.ndarray, np.ndarray]:
        assert self.pilot
        had, count, fitted = self.finding.levels[0].count, self._measuring(replicates), self._fitted
        # A slope's variance is at its mean only if the draws happen to spread as they should.
        shrinking = had / count if fitted == 1 else (had - 1) / (count - 2)
        return self.pilot.variance * shrinking, self.pilot.df * (count - fitted) / (had - fitted)

    def _power(self, variance: np.ndarray, df: np.ndarray, choices: int = 1) -> np.ndarray:
        test = equivalence_power if self.equivalence else finding_power
        return test(self.size, variance, df, ALPHA / self.family / choices)

    def power(self, replicates: Counts, times: float | np.ndarray = 1) -> np.ndarray:
        """Over replicates, if the variance is so many times the pilot's."""
        variance, df = self._error(replicates)
        found = self._power(times * variance, df)
        if (choice := self.finding.choice) and not self.equivalence:
            # It must first be picked, which is hardest if all the others lie just that far behind.
            early = choosing_replicates(replicates) / self._measuring(replicates)
            gap = self.size * np.sqrt(2 * early / (times * variance))
            luck, weights = special.roots_hermitenorm(40)
            rivals = len(choice.others) + (not self.finding.hypothesis.against)
            found = found * (
                special.ndtr(gap[..., None] + luck) ** rivals @ weights / weights.sum()
            )
        return found

    def _times(self, quantile: float | np.ndarray) -> np.ndarray:
        """How many times the pilot's variance the true one may be."""
        assert self.pilot
        return self.pilot.df / special.chdtri(self.pilot.df, quantile)

    def at_best(self, replicates: Counts) -> np.ndarray:
        return self.power(replicates, self._times(ALPHA / 2))

    def at_worst(self, replicates: Counts) -> np.ndarray:
        return self.power(replicates, self._times(1 - ALPHA / 2) * self._growth**2)

    def expected(self, replicates: Counts) -> np.ndarray:
        """Averaged over what the true variance may be."""
        times = self._times(_QUANTILES)[:, None] * self._growth**2
        return self.power(replicates, times).mean(axis=0)

    @cached_property
    def _growth(self) -> float:
        """Near the end of a scale, a larger difference than the pilot's would bring more error."""
        assert self.finding.observed
        value = 0 if self.equivalence else self.finding.estimate
        return Estimate(value, *self.finding.observed.scale()).growth(self.size)

    def needed(self, power: Callable[[Counts], np.ndarray], goal: float = ENOUGH) -> int | None:
        return fewest(power, goal, self.smallest)

    def ceiling(self, level: Level, count: float | Counts) -> np.ndarray:
        """The power over so many items or speakers, with any number of replicates."""
        assert level.lasting
        variance = np.maximum(level.lasting.variance * level.count / count, 1e-300)
        df = (level.lasting.df + 1) * count / level.count - 1
        return self._power(np.asarray(variance), np.maximum(df, 1), level.choices)

    def over(self, level: Level, replicates: Counts) -> np.ndarray:
        """The power over the items or speakers that the pilot had."""
        assert level.lasting
        variance, df = self._error(replicates)
        total = variance + level.lasting.variance
        return self._power(total, np.minimum(df, level.lasting.df), level.choices)

    def as_equivalence(self) -> "Outlook":
        return replace(self, size=self.finding.hypothesis.margin or self.size, equivalence=True)

    def rows(self, to_plan: bool = False) -> pd.DataFrame:
        """Until the power is ample and, with `to_plan`, until the expected ones are enough too."""
        finding, alike = self.finding, self.as_equivalence()
        last = self.needed(self.power, AMPLE) or MOST_RUNS
        if to_plan:
            last = max(last, *(x.needed(x.expected) or 0 for x in (self, alike)))
        count = np.arange(2, last + 1)
        # Averaging is slow, and past a few hundred replicates the curves are smooth.
        some = np.union1d(count[:300], np.geomspace(2, last, 300).round().astype(int))
        curves = [x(count) for x in (self.power, self.at_worst, self.at_best)]
        curves += [np.interp(count, some, x.expected(some)) for x in (self, alike)]
        columns: list[Any] = [finding.name, count]
        columns += [np.where(count < self.smallest, 0, x).round(6) for x in curves]
        columns += [answers.given(finding), self.size, alike.size]
        return pd.DataFrame(dict(zip(COLUMNS.split(), columns, strict=True)))


def outlooks(results: Results, effect: Effects) -> list[Outlook]:
    """One for each comparison of the pilot's hypotheses."""
    if not (findings := declared_findings(results)):
        raise InputError(
            f"{results.folder} has no hypotheses, so there is nothing to plan for. Add them to the "
            "scenario, and run it again."
        )
    given = effect if isinstance(effect, Mapping) else {} if effect is None else {"": effect}
    names = dict.fromkeys(x.name for x in findings)
    with blaming("--effect"):
        sizes = {name and match(name, names, "hypothesis"): x for name, x in given.items()}
        if not all(0 < abs(x) < np.inf for x in sizes.values()):
            raise InputError("give the smallest effect that would matter, which cannot be 0.")
    # The study will declare them all beforehand, so they will be one family.
    family, found = sum(bool(x.observed) for x in findings), []
    for finding in findings:
        size = abs(sizes.get(finding.name) or sizes.get("") or finding.hypothesis.margin or 0)
        if not size:
            raise InputError(
                f"Give --effect for '{finding.name}': the smallest estimate that would matter."
            )
        found.append(Outlook(finding, size, family))
    return found


def largest_effect(finding: Finding) -> float:
    """What the measure has room for. A count cannot pass the number of its items."""
    if not (observed := finding.observed):
        return 0
    if observed.selection.quantity.count and finding.hypothesis.over != "time":
        items = np.nan_to_num(finding.levels[1].count, nan=np.inf)
        quantity = replace(observed.selection.quantity, high=float(items))
        observed = replace(observed, selection=replace(observed.selection, quantity=quantity))
    return Estimate(0, *observed.scale()).largest


def is_possible(outlook: Outlook) -> bool:
    return outlook.size < largest_effect(outlook.finding)


def power_table(planned: list[Outlook], to_plan: bool = False) -> pd.DataFrame:
    frames = [x.rows(to_plan) for x in planned if x.pilot and is_possible(x)]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=COLUMNS.split())


def power(results: Results | str | Path, effect: Effects = None) -> pd.DataFrame:
    """The rows of `power.csv`, for one `effect`, or for one for each hypothesis by its name."""
    opened = results if isinstance(results, Results) else load_results(results)
    return power_table(outlooks(opened, effect))

"""What `power` gives for a pilot's hypotheses: a plan in infants, or else in replicates."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from firstwords.agents.infants.experiments import MOST_TRIALS
from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.simulation.statistics import infant_advice, power_advice
from firstwords.simulation.statistics.families import declared_answers, findings_among, flattened
from firstwords.simulation.statistics.finding import Finding, Untested
from firstwords.simulation.statistics.infant_power import InfantPower
from firstwords.simulation.statistics.infants import is_of_behaviour
from firstwords.simulation.statistics.labels import match
from firstwords.simulation.statistics.power import Power

if TYPE_CHECKING:
    from firstwords.simulation.folders.results import Results

Effects = float | Mapping[str, float] | None  # one for all, or by name, with "" for the rest
Planned = Power | InfantPower | Untested
_OF_INFANTS = ["trials", "infants", "usable_infants"]


def powers(results: "Results", effect: Effects, trials: Sequence[int] = ()) -> list[Planned]:
    """For each comparison of the pilot's hypotheses."""
    answers = flattened(declared_answers(results))
    if not answers:
        raise InputError(
            f"{results.label} has no hypotheses, so there is nothing to plan for. Add them to the "
            "scenario, and run it again."
        )
    effects = _by_title(effect, [answer.hypothesis.title for answer in answers])
    # The study will declare them all beforehand, so they will be one family.
    family = len(findings_among(answers))
    found: list[Planned] = []
    for answer in answers:
        hypothesis = answer.hypothesis
        given = effects.get(hypothesis.title) or effects.get("")
        size = given or hypothesis.margin
        if isinstance(answer, Untested):
            found.append(answer)
        elif _can_be_simulated(answer):
            found.append(InfantPower(answer, given, family, tuple(trials)))
        elif size:
            found.append(Power(answer, answer.basis, abs(size), family))
        else:
            raise InputError(
                f"Give --effect for '{hypothesis.title}': the smallest estimate that would matter."
            )
    _check_trials(trials, found)
    return found


def _can_be_simulated(finding: Finding) -> bool:
    """Not if the replicates choose what is compared, or differ in what they drew."""
    is_fixed = not (
        finding.hypothesis.needs_dev_items or finding.tested.regression.is_between_replicates
    )
    return is_fixed and is_of_behaviour(finding.selection)


def _check_trials(trials: Sequence[int], planned: list[Planned]) -> None:
    if trials and not any(isinstance(each, InfantPower) for each in planned):
        raise InputError(
            "--trials is for simulated infants. It needs a hypothesis at one visit, about the "
            "looks or the seconds of a probe that has `months`."
        )
    for count in trials:
        if count % 1 or not 1 <= count <= MOST_TRIALS:
            raise InputError(f"--trials {count}: give a whole number from 1 to {MOST_TRIALS:,}.")


def _by_title(effect: Effects, titles: list[str]) -> dict[str, float]:
    if effect is None:
        return {}
    given = effect if isinstance(effect, Mapping) else {"": effect}
    with blaming("--effect"):
        if not all(0 < abs(size) < math.inf for size in given.values()):
            raise InputError("give the smallest effect that would matter, which cannot be 0.")
        known = dict.fromkeys(titles)
        return {name and match(name, known, "hypothesis"): size for name, size in given.items()}


def advice(planned: Planned) -> str:
    if isinstance(planned, InfantPower):
        return infant_advice.advice(planned)
    return power_advice.advice(planned)


def tables(planned: Planned) -> list[pd.DataFrame]:
    if isinstance(planned, InfantPower):
        return list(infant_advice.tables(planned))
    by_level = power_advice.by_level(planned)
    return [by_level] if len(by_level) else []


def in_general(planned: Sequence[Planned]) -> Iterator[str]:
    tested = [each for each in planned if not isinstance(each, Untested) and tables(each)]
    if tested and (family := tested[0].family) > 1:
        yield power_advice.OF_A_FAMILY.format(family=family)
    if any(isinstance(each, InfantPower) for each in tested):
        yield infant_advice.IN_GENERAL
    yield from power_advice.in_general([each for each in tested if isinstance(each, Power)])


def with_curves(planned: Sequence[Planned]) -> list[Power | InfantPower]:
    """Those that power.csv has."""
    found: list[Power | InfantPower] = []
    for each in planned:
        if isinstance(each, InfantPower) and each.forecast.has_a_direction:
            found.append(each)
        if isinstance(each, Power) and each.depends_on_replicates:
            found.append(each)
    return found


def rows_of(power: Power | InfantPower) -> pd.DataFrame:
    return infant_advice.rows(power) if isinstance(power, InfantPower) else power_advice.rows(power)


def power_table(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows of power.csv, from those of each comparison."""
    rows = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
    of_infants = [name for name in _OF_INFANTS if name in rows]
    return rows.reindex(columns=[*power_advice.COLUMNS, *of_infants])

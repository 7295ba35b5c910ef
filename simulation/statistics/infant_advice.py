"""A plan for an infant study as people read it: a sentence, two tables, and rows of power.csv."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from firstwords.simulation.results.runfile import MOST_RUNS
from firstwords.simulation.statistics import answers, numbers
from firstwords.simulation.statistics.infant_power import InfantPower
from firstwords.simulation.statistics.infants import Forecast
from firstwords.simulation.statistics.power import ENOUGH

_MOST_ROWS = 2000  # for one number of trials
_SOUGHT = {
    "predicted": "With {trials} trials, the model predicts a {name} of {effect} (d = {d}).",
    "given": "With {trials} trials, a {name} of {effect} would have d = {d}.",
}
_ADVICE = {
    "plan": (
        "For {enough} power in a t test over infants, test {infants}, of whom about {usable} will "
        "count in the test."
    ),
    "too many": "To find that with {enough} power takes more infants than a study can have.",
    "no direction": (
        "There is no plan, since the pilot's learners do not agree on its direction (95% CI {low} "
        "to {high}). Give --effect, or pilot with more replicates."
    ),
}
IN_GENERAL = (
    "The infants are simulated, and real studies differ from one another by more than chance. See "
    "the table of evidence for how far the plan can move, and fit the gaze to your own pilot if "
    "you have one."
)


def advice(power: InfantPower) -> str:
    forecast = power.forecast
    units = power.finding.units
    plan = power.plan(forecast)
    infants = (plan or 0) * power.infants_in_a_replicate
    blanks = {
        "trials": f"{power.trials:,}",
        "name": power.finding.estimate_name,
        "effect": units.amount(forecast.effect),
        "d": numbers.number(forecast.d, 2),
        "low": units.bare(forecast.low),
        "high": units.bare(forecast.high),
        "enough": f"{ENOUGH:.0%}",
        "infants": _infants(power, forecast),
        "usable": f"{infants * forecast.usable:,.0f}",
    }
    case = "plan" if plan else "too many" if forecast.has_a_direction else "no direction"
    sought = _SOUGHT["given" if power.given_effect else "predicted"]
    text = f"{sought} {_ADVICE[case]}".format_map(blanks)
    given = answers.given(power.finding)
    return f"With {given}: {text}" if given else text


def _infants(power: InfantPower, forecast: Forecast, over_items: bool = False) -> str:
    plan = power.plan(forecast, over_items)
    groups = power.infants_in_a_replicate
    if not plan:
        return "none will do"
    return f"{plan * groups:,} in {groups} groups" if groups > 1 else f"{plan:,}"


def tables(power: InfantPower) -> Iterator[pd.DataFrame]:
    if power.forecast.has_a_direction:
        yield pd.DataFrame([_of_trials(power, each) for each in power.by_trials.values()])
    if len(power.by_knowledge) > 1:
        yield pd.DataFrame([_of_knowledge(power, *each) for each in power.by_knowledge.items()])


def _of_trials(power: InfantPower, forecast: Forecast) -> dict[str, str]:
    return {
        "trials": f"{forecast.trials:,}" + (" (plan)" if forecast.trials == power.trials else ""),
        "usable trials": numbers.number(forecast.usable_trials, 1),
        "usable infants": numbers.percent(forecast.usable, 0),
        "d": numbers.number(forecast.d, 2),
        "infants to test": _infants(power, forecast),
        "to hold over other items too": _infants(power, forecast, over_items=True),
    }


def _of_knowledge(power: InfantPower, name: str, forecast: Forecast) -> dict[str, str]:
    finding = power.finding
    heading = finding.units.heading(f"{finding.estimate_name} [95% CI]")
    return {
        "if the learner's evidence is": name,
        heading: finding.units.interval(forecast.effect, forecast.low, forecast.high),
        "d": numbers.number(forecast.d, 2),
        "infants to test": _infants(power, forecast),
    }


def rows(power: InfantPower) -> pd.DataFrame:
    """For each number of trials, until every one of them has its plan and more."""
    plans = [power.plan(forecast) for forecast in power.by_trials.values()]
    last = min(max(2 * max(filter(None, plans), default=100), 20), MOST_RUNS)
    some = np.geomspace(2, last, _MOST_ROWS).round().astype(int)
    tested = np.union1d(some, list(filter(None, plans))).astype(int)
    frames = []
    for plan, forecast in zip(plans, power.by_trials.values(), strict=True):
        expected = power.power(forecast, tested)
        columns = {
            "replicates": tested,
            "power": expected,
            "expected": expected,
            "replicate_expected": expected,
            "item_expected": power.power(forecast, tested, over_items=True),
            "effect": forecast.effect,
            "trials": forecast.trials,
            "infants": tested * power.infants_in_a_replicate,
            "usable_infants": tested * power.infants_in_a_replicate * forecast.usable,
        }
        if forecast.trials == power.trials:
            otherwise = [power.power(each, tested) for each in power.by_knowledge.values()]
            columns["power_low"] = np.min(otherwise, axis=0)
            columns["power_high"] = np.max(otherwise, axis=0)
        frames.append(pd.DataFrame(columns).round(6).assign(plan=tested == plan))
    finding = power.finding
    return pd.concat(frames, ignore_index=True).assign(
        name=finding.hypothesis.title, given=answers.given(finding), rests_on="infants"
    )

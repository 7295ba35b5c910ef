"""A power analysis as people read it: a sentence, a table of the levels, and power.csv."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from firstwords.simulation.results.runfile import MOST_RUNS
from firstwords.simulation.statistics import answers, numbers, phrases
from firstwords.simulation.statistics.finding import Untested
from firstwords.simulation.statistics.levels import COPIES, ONE_REPLICATE, Level
from firstwords.simulation.statistics.numbers import ALPHA
from firstwords.simulation.statistics.power import ENOUGH, Power, fewest
from firstwords.simulation.statistics.table import PREFIXES, WIDEST, prefix_of

_AMPLE = 0.95  # power.csv goes on until here
_ROUGH = 10  # fewer members than this show little of how they differ
COLUMNS = [
    *["name", "replicates", "power", "power_low", "power_high", "expected", "equivalence"],
    *["given", "effect", "margin", "rests_on", "plan", "speaker_unit"],
    *(f"{prefix}_expected" for prefix in PREFIXES),
]

OF_A_FAMILY = (
    f"The scenario has {{family}} tests, so each is planned at the level {ALPHA:g}/{{family}}, "
    "which is the most that Holm's correction can ask."
)
_ADVICE = {
    "plan": (
        "To find {sought} with {enough} power, plan {plan} replicates. If the spread of the "
        "pilot's {pilot} is exact, {exact} would do; its 95% range gives {best} to {worst}."
    ),
    "members": (
        "No number of replicates will find {sought} with {enough} power. The verdict rests on "
        "{level}, and these {count} give at most {most}. That takes {members} {level} or more."
    ),
    "too many": "To find {sought} with {enough} power takes more replicates than a study can have.",
    "copies": (
        "More replicates would add nothing, since {obstacle}. The verdict rests on {level}, and "
        "these {count} have {most} power to find {sought}."
    ),
    "no test": "There is no plan, since {obstacle}.",
    "no spread": (
        "Every replicate gave the same estimate, so nothing is known of their spread. Pilot with "
        "more, or with a harder task."
    ),
    "one replicate": "The pilot has one replicate, which shows no spread. Pilot with ten or more.",
    "no room": (
        "The measure has no room for {sought}. Give an effect below {largest}, in the estimate's "
        "own units: 3 points of accuracy are 0.03."
    ),
}


def advice(power: Power | Untested) -> str:
    if isinstance(power, Untested):
        return answers.sentence(power)
    finding = power.finding
    level = power.level
    blanks = {
        "sought": f"a {finding.estimate_name} of {finding.units.exact(power.effect)}",
        "enough": f"{ENOUGH:.0%}",
        "largest": f"{power.largest_effect:.3g}",
        "obstacle": level.obstacle or finding.tested.replicates.obstacle,
        "level": level.name,
        "count": f"{level.count:,}",
        "most": _percent(power.most),
        "members": _count(fewest(power.with_members)),
    }
    if power.depends_on_replicates:
        blanks |= {
            "plan": _count(power.plan),
            "pilot": f"{finding.tested.replicates.count:,}",
            "exact": _count(fewest(power.if_exact)),
            "best": _count(fewest(power.at_best)),
            "worst": _count(fewest(power.at_worst)),
        }
    text = _ADVICE[_case(power)].format_map(blanks)
    given = answers.given(finding)
    return f"With {given}: {text}" if given else text


def _case(power: Power) -> str:
    if power.effect >= power.largest_effect:
        return "no room"
    if not power.level.difference.exists:
        return "no test"
    if power.depends_on_replicates:
        return "plan" if power.plan else "members" if power.most < ENOUGH else "too many"
    if power.finding.tested.replicates.obstacle == COPIES and power.lasting.value:
        return "copies"
    if power.finding.tested.replicates.obstacle == ONE_REPLICATE:
        return "one replicate"
    return "no spread"


def _count(count: int | None) -> str:
    return f"{count:,}" if count else f"over {MOST_RUNS:,}"


def _percent(power: float) -> str:
    return "over 99%" if power > 0.99 else numbers.percent(power, 0)


def by_level(power: Power | Untested) -> pd.DataFrame:
    """What it takes for the result to hold at each level. No rows, if the pilot cannot tell."""
    if isinstance(power, Untested) or _case(power) in ("no room", "no spread", "one replicate"):
        return pd.DataFrame()
    levels = [level for level in power.finding.levels if level.difference.exists]
    return pd.DataFrame([_row(power, level) for level in levels])


def _row(power: Power, level: Level) -> dict[str, str]:
    finding = power.finding
    own = power.at(level)
    alike = own.for_equivalence()
    is_limited = own.most < ENOUGH
    mark = " (verdict)" if level is finding.basis else ""
    return {
        "over": phrases.population(level, finding.selection) + mark,
        "in the pilot": f"{level.count:,}",
        "replicates to plan": _replicates(own),
        "most power": _percent(own.most),
        "needed instead": f"{_count(fewest(own.with_members))} {level.name}" if is_limited else "",
        f"to show equivalence within {finding.units.exact(alike.effect)}": _replicates(alike),
    }


def _replicates(power: Power) -> str:
    if power.most < ENOUGH:
        return "none will do"
    return _count(power.plan) if power.depends_on_replicates else "any"


def in_general(powers: Sequence[Power]) -> Iterator[str]:
    if not powers:
        return
    findings = [power.finding for power in powers]
    if not all(finding.selection.quantity.has_effect_size for finding in findings):
        yield (
            "These replicates are learners, with none of an infant's noise, so this is no plan for "
            "a real study. For that, give the probe `months`."
        )
    if any(finding.hypothesis.is_of_curves for finding in findings):
        yield "For a curve, the effect is the mean gap, and the plan errs on the large side."
    if any(finding.measuring(np.array([2]))[0] < 2 for finding in findings):
        yield "For the best of many, the plan counts those that choose, and may choose wrongly."
    if any(power.plan and power.most < _AMPLE for power in powers if power.depends_on_replicates):
        yield (
            "Where the most power is below 95%, a plan tends to fall short, since the pilot knows "
            "the spread of its items only roughly. Test more items too."
        )
    if any(level.count < _ROUGH for finding in findings for level in finding.levels[1:]):
        yield f"A level with fewer than {_ROUGH} members gives only a rough figure."
    yield "Run the study with another seed and another --out, so that the pilot is no part of it."


def rows(power: Power) -> pd.DataFrame:
    """Of power.csv: until the power over replicates is ample, and as far as the plans."""
    finding = power.finding
    alike = power.for_equivalence()
    ample = fewest(power.at(finding.tested.replicates).if_exact, _AMPLE) or MOST_RUNS
    last = max(ample, power.plan or 0, alike.plan or 0)
    replicates = np.arange(2, last + 1)
    # Averaging is slow, and past a few hundred replicates the curves are smooth.
    spaced = np.geomspace(2, last, 300).round().astype(int)
    some = np.union1d(replicates[:300], [*spaced, power.plan or 2])

    def expected(own: Power) -> np.ndarray:
        return np.interp(replicates, some, own.expected(some))

    curves = {
        "power": power.if_exact(replicates),
        "power_low": power.at_worst(replicates),
        "power_high": power.at_best(replicates),
        "expected": expected(power),
        "equivalence": expected(alike),
    }
    for level in finding.levels:
        if level.difference.exists:
            curves[f"{prefix_of(level)}_expected"] = expected(power.at(level))
    widest = finding.levels[-1]
    table = pd.DataFrame(curves).round(6)
    return table.assign(
        name=finding.hypothesis.title,
        replicates=replicates,
        given=answers.given(finding),
        effect=power.effect,
        margin=alike.effect,
        rests_on=power.level.name,
        plan=replicates == power.plan,
        speaker_unit=widest.name if prefix_of(widest) == WIDEST else "",
    )

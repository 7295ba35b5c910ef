"""An outlook in words: how many replicates, and when more of them would not help."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from firstwords.encoders.basics.notes import written
from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.scenario.point import MOST_RUNS
from firstwords.simulation.statistics import answers, verdict
from firstwords.simulation.statistics.finding import Level
from firstwords.simulation.statistics.power import (
    ENOUGH,
    Outlook,
    fewest,
    is_possible,
    largest_effect,
)

_ROUGH = 10  # fewer items or speakers than this show little of how they differ


def advice(outlook: Outlook) -> str:
    finding, given = outlook.finding, answers.given(outlook.finding)
    said = list(_sentences(outlook)) if finding.observed else [f"Not tested: {finding.untested}"]
    text = " ".join(filter(None, said))
    return f"With {given}: {text}" if given else text


def in_general(planned: list[Outlook]) -> Iterator[str]:
    if not any(x.pilot for x in planned):
        return
    if (family := planned[0].family) > 1:
        yield (
            f"The scenario has {family} tests, so each is planned at the level {ALPHA:g}/{family}, "
            "which is the most that Holm's correction can ask."
        )
    yield "Run the study with another seed and another --out, so that the pilot is no part of it."


def _count(count: int | None) -> str:
    return f"{count:,}" if count else f"over {MOST_RUNS:,}"


def _amount(outlook: Outlook, size: float) -> str:
    observed = outlook.finding.observed
    assert observed
    scale, unit = (100, " points") if observed.selection.quantity.percent else (1, "")
    if observed.hypothesis.over == "time":
        scale, unit = 1, f" {observed.unit}"

    def said(amount: float) -> str:
        number = float(f"{amount * scale:.3g}")
        return written(number) + (unit.removesuffix("s") if number == 1 else unit)

    if not (factor := observed.comparison.trend):
        return said(size)
    whole = said(size * np.ptp(observed.points()[0]))
    return f"{written(size)} ({whole} over the pilot's range of {factor})"


def _sentences(outlook: Outlook) -> Iterator[str]:
    finding, alike = outlook.finding, outlook.as_equivalence()
    assert finding.observed
    what = {"compare": "difference", "trend": "slope", "best": "lead"}[finding.hypothesis.kind]
    sought = f"a {what} of {_amount(outlook, outlook.size)}"
    if not is_possible(outlook):
        largest = largest_effect(finding)
        yield (
            f"The measure has no room for {sought}. Give an effect below {largest:.3g}, in the "
            f"estimate's own units, as in --effect '{finding.name}={largest / 20:.1g}'."
        )
        return
    if not outlook.pilot:
        yield "Only half of the replicates measure the lead." if finding.choice else ""
        yield verdict.obstacle_words(finding)
        if finding.obstacle == "copies":
            yield "More of them would add nothing."
        else:
            yield "So nothing is known of their spread. Pilot with more, or with a harder task."
    else:
        low, high = (_count(outlook.needed(x)) for x in (outlook.at_best, outlook.at_worst))
        count, pilot = outlook.needed(outlook.expected), finding.levels[0].count
        yield (
            f"To find {sought} with {ENOUGH:.0%} power, plan {_count(count)} replicates. If the "
            f"spread of the pilot's {pilot:,} is exact, {_count(outlook.needed(outlook.power))} "
            f"would do; its 95% range gives {low} to {high}."
        )
        if finding.choice:
            yield "That counts those that choose, and the chance that they pick the wrong one."
        if finding.curve:
            yield "That is for the curves' means. The test of where they differ may need more."
    yield from _wider(outlook)
    if outlook.pilot:
        yield (
            f"If there is no {what}, {_count(alike.needed(alike.expected))} replicates would show "
            f"equivalence within {_amount(outlook, alike.size)}."
        )
    if finding.hypothesis.margin and (limits := [x for x in _levels(alike) if _limits(alike, x)]):
        yield f"For equivalence too, the limit is the {limits[0].population}."


def _levels(outlook: Outlook) -> list[Level]:
    return [
        level
        for level in outlook.finding.levels[1:]
        if level.lasting and np.isfinite(level.difference.p)
    ]


def _limits(outlook: Outlook, level: Level) -> bool:
    return bool(outlook.ceiling(level, level.count) < ENOUGH)


def _wider(outlook: Outlook) -> Iterator[str]:
    """A level also has to pass the tests of those below it."""
    finding, limited = outlook.finding, False
    assert finding.selection
    least = outlook.needed(outlook.expected) if outlook.pilot else None
    for level in (x for x in finding.levels[1:] if x.population):
        whom, own = verdict.population(level, finding.selection), level.population
        rough = f" So few {own} give only a rough figure." if level.count < _ROUGH else ""
        if not level.lasting:
            yield f"The {own} are too few to say anything of {whom}. That takes more {own}."
        elif np.isnan(level.difference.p):  # they all gave the same, which shows nothing of others
            return
        elif _limits(outlook, level):
            count, limited = fewest(partial(outlook.ceiling, level), ENOUGH), True
            most = float(outlook.ceiling(level, level.count))
            yield (
                f"For {whom}, the limit is the {own}: with these {level.count:,}, no number of "
                f"replicates gives more than about {most:.0%} power. "
                f"That takes {_count(count)} {own} or more.{rough}"
            )
        elif not limited and not outlook.pilot:
            yield f"For {whom}, these {level.count:,} {own} are enough.{rough}"
        elif not limited and least:
            count = outlook.needed(partial(outlook.over, level))
            least = count and max(count, least)
            yield f"For it to hold over {whom} too, plan {_count(least)}.{rough}"

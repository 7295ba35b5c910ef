"""The best of many conditions. It is chosen on some data, and its lead is measured on others."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from firstwords.simulation.scenario.choosing import dev_twin
from firstwords.simulation.scenario.hypothesis import Untestable
from firstwords.simulation.statistics.conditions import Comparison
from firstwords.simulation.statistics.finding import Candidate, Choice, Finding
from firstwords.simulation.statistics.generalisation import members
from firstwords.simulation.statistics.inference import infer
from firstwords.simulation.statistics.observations import Observations, matched, observe
from firstwords.simulation.statistics.replicates import holm
from firstwords.simulation.statistics.selection import (
    DEV_ONLY,
    TEST_ONLY,
    TRAINABLE,
    Selection,
    select,
)


def choosing_replicates(replicates: Any) -> Any:
    """The first so many choose. They are consecutive, so that a rotation is in both halves."""
    return replicates // 2


def choose(finding: Finding, selection: Selection) -> None:
    asked, whole = selection.hypothesis, selection.comparison
    every = sorted({run["replicate"] for x in whole.conditions for runs in x.runs for run in runs})
    early, late = every[: choosing_replicates(len(every))], every[choosing_replicates(len(every)) :]
    choosing = _for_choosing(selection, _within(whole, early or late))
    measuring = observe(replace(selection, comparison=_within(whole, late)))
    seek = asked.seek or ("lowest" if asked.over == "time" else selection.quantity.seek)
    candidates = [
        Candidate(
            after.condition.label,
            after.every[0].run["key"],
            float(choosing.of(before).mean()),
            dict(zip(after.curves, measuring.of(after).tolist(), strict=True)),
        )
        for before, after in zip(choosing.cells, measuring.cells, strict=True)
    ]
    sign = 1 if seek == "lowest" else -1
    ranks = sorted(range(len(candidates)), key=lambda i: sign * round(candidates[i].choosing, 7))
    chosen = next(i for i in ranks if i != whole.against)
    reference = ranks[1] if whole.against is None else whole.against

    def against(other: int, made: Finding, leads: int) -> Finding:
        pair = _pair(measuring, *((other, chosen) if seek == "lowest" else (chosen, other)))
        made.comparison, made.selection = pair.comparison, pair.selection
        infer(made, pair, [leads if x else 1 for x in reused])
        candidates[other].lead = made.estimate
        return made

    reused, size = _reused(choosing, measuring), len(candidates)
    pairs = size * (size - 1) // 2
    against(reference, finding, pairs if whole.against is None else size - 1)
    finding.choice = choice = Choice(
        [candidates[i] for i in ranks],
        candidates[chosen],
        candidates[reference],
        seek,
        choosing.selection.probe != selection.probe,
        (len(early), len(late) if early else 0),
    )
    # A rival is told from it only if that holds over both replicates and test items.
    others = [i for i in ranks if i not in (chosen, reference)]
    tests = [against(i, Finding(asked, finding.exploratory), size - 1).levels[:2] for i in others]
    tested = [[x for x in levels if np.isfinite(x.difference.p)] for levels in tests]
    choice.told_over = list(dict.fromkeys(x.population for levels in tested for x in levels))
    largest = [max((x.difference.p for x in levels), default=np.nan) for levels in tested]
    for i, p in zip(others, holm(np.array(largest)).tolist(), strict=True):
        candidates[i].p = p


def _within(comparison: Comparison, replicates: Collection[int]) -> Comparison:
    wanted = set(replicates)
    conditions = [
        replace(x, runs=[[run for run in runs if run["replicate"] in wanted] for runs in x.runs])
        for x in comparison.conditions
    ]
    return replace(comparison, conditions=conditions)


def _for_choosing(selection: Selection, comparison: Comparison) -> Observations:
    """On the `dev` items most like the test items, if a probe scored any."""
    if twin := dev_twin(selection.results.record.scenario.probes, selection.probe):
        asked = selection.hypothesis.model_copy(update={"probe": twin})
        with suppress(Untestable):  # `dev` may lack the group, as it lacks a test-only speaker
            return observe(_likest(select(selection.saved, asked, comparison), selection))
        asked = asked.model_copy(update={"group": None, "group_by": None})
        ungrouped = [replace(x, group=None) for x in comparison.conditions]
        comparison = replace(comparison, conditions=ungrouped)
        return observe(_likest(select(selection.saved, asked, comparison), selection))
    return observe(replace(selection, comparison=comparison))


def _likest(selections: list[Selection], tested: Selection) -> Selection:
    """With voices of its own, `dev` has two parts, as the test items may."""
    wanted = DEV_ONLY if TEST_ONLY in tested.parts else TRAINABLE
    return max(selections, key=lambda x: wanted in x.parts)


def _pair(observed: Observations, first: int, second: int) -> Observations:
    kept = _within(observed.comparison, observed.cells[0].curves).conditions
    cells = [
        replace(observed.cells[i], condition=replace(kept[i], side=side))
        for side, i in enumerate((first, second))
    ]
    conditions = [cell.condition for cell in cells]
    levels = [[x.label for x in conditions]]
    comparison = replace(observed.comparison, levels=levels, conditions=conditions)
    selection = replace(observed.selection, comparison=comparison, groups=[x.group for x in cells])
    pair = matched(selection, observed.checkpoints, cells, list(observed.notes))
    return replace(pair, lacking=observed.lacking)


def _reused(choosing: Observations, measuring: Observations) -> list[bool]:
    """For replicates, items and speakers or children: whether any that measure helped to choose."""
    pairs = zip(members(choosing), members(measuring), strict=True)
    return np.logical_or.accumulate([not a.isdisjoint(b) for a, b in pairs]).tolist()

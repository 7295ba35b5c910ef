"""Which rows of the saved results a hypothesis names: its probe, measure, groups and speakers."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.results.runfile import ItemScores, scores_of
from firstwords.simulation.statistics.conditions import Comparison
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.labels import CHANCE, Untestable, dev_twin, level_key, match
from firstwords.simulation.statistics.saved import PART, Rows, Saved, take, where

if TYPE_CHECKING:
    from firstwords.simulation.folders.results import Results


class Group(NamedTuple):
    """Some of the test items, as in `Group("speaker", "ann")`."""

    by: str
    name: str


OVERALL = Group("all", "all")
GUESSING = Group(CHANCE, CHANCE)  # on the items of the group that it is compared with

# The parts that a corpus's speakers can be in.
TEST_ONLY = "test-only"
DEV_ONLY = "dev-only"
TRAINABLE = "trainable"
_PARTS = (TEST_ONLY, DEV_ONLY, TRAINABLE)


@dataclass(frozen=True)
class Selection:
    """The test items behind one row of `hypotheses.csv`."""

    saved: Saved
    comparison: Comparison
    probe: str
    quantity: Quantity
    unit: str  # of the checkpoints
    rows: dict[str, Rows]  # the measure's, by the key of each run
    groups: list[Group]  # one for each condition
    parts: tuple[str, ...] = ()  # those that its speakers are in, if any speaker is test-only
    apart: bool = False  # the groups hold speakers of several parts, and this keeps only one

    @property
    def hypothesis(self) -> Hypothesis:
        return self.comparison.hypothesis

    @property
    def results(self) -> "Results":
        return self.saved.results

    @property
    def paired(self) -> bool:
        """Two groups of simulated infants are not, so that one's dropout costs no other."""
        hypothesis = self.hypothesis
        if not (self.quantity.subjects and hypothesis.is_a_plain_contrast):
            return hypothesis.paired
        first, second = (
            {run["key"] for run in own.every_run} for own in self.comparison.conditions
        )
        return hypothesis.paired and first == second

    def only(self, part: str) -> "Selection":
        return replace(self, parts=(part,), apart=True)

    def series(self, key: str, group: Group) -> Rows:
        """A run's rows for a group, by checkpoint."""
        if group == GUESSING:
            rows = self.series(key, self._guessed)
            return rows | {"value": self._chance(key, rows["checkpoint"])}
        rows = _of_group(self.rows[key], group)
        if not self.apart:
            return rows
        if PART not in self.rows[key]["group_by"]:  # all this run's speakers are trainable
            return rows if self.parts == (TRAINABLE,) else take(rows, slice(0))
        if group == OVERALL:
            return _of_group(self.rows[key], Group(PART, self.parts[0]))
        # No probe gives a group's mean for one part, so it comes from the items.
        scores = self.item_scores(key, group)
        assert scores is not None
        means = {
            checkpoint: np.nanmean(values)
            for checkpoint, values in zip(scores.checkpoints, scores.values, strict=True)
            if not np.isnan(values).all()
        }
        return rows | {"value": _looked_up(means, rows["checkpoint"])}

    def item_scores(self, key: str, group: Group, at: float | None = None) -> ItemScores | None:
        """A run's scores for a group's items, or their time courses `at` a checkpoint.

        None if its probe keeps none.
        """
        if group == GUESSING:
            return self._chance_scores(key, at)
        stored = self.saved.items(key, self.probe)
        scores = scores_of(stored, self.hypothesis.measure, *group, at)
        if scores is None:
            return None
        values = scores.values
        if self.quantity.count:  # so that the measure is the items' mean, as any other is
            values = values * np.isfinite(values).sum(axis=1, keepdims=True)
        if self.apart:
            of_part = scores_of(stored, self.hypothesis.measure, PART, self.parts[0], at)
            if of_part is not None:
                values = np.where(np.isnan(of_part.values), np.nan, values)
        return replace(scores, values=values)

    @property
    def _guessed(self) -> Group:
        return next(group for group in self.groups if group != GUESSING)

    def _chance_scores(self, key: str, at: float | None) -> ItemScores | None:
        scores = self.item_scores(key, self._guessed, at)
        if scores is None:
            return None
        chance = self._chance(key, scores.checkpoints if at is None else np.array([at]))
        return replace(scores, values=np.where(np.isnan(scores.values), np.nan, chance[:, None]))

    def _chance(self, key: str, checkpoints: np.ndarray) -> np.ndarray:
        """It is a fixed number, or a measure that the probe gives overall or for each group."""
        chance = self.quantity.chance
        if not isinstance(chance, str):
            return np.full(len(checkpoints), chance, float)
        rows = where(self.saved.measures(key, chance, True), probe=self.probe, measure=chance)
        group = self._guessed
        if self.apart and group == OVERALL:
            group = Group(PART, self.parts[0])
        levels: dict[float, float] = {}
        for given in (_of_group(rows, OVERALL), _of_group(rows, group)):
            levels.update(zip(given["checkpoint"], given["value"], strict=True))
        return _looked_up(levels, checkpoints)


def _of_group(rows: Rows, group: Group) -> Rows:
    return where(rows, group_by=group.by, group=group.name)


def _looked_up(values: dict, checkpoints: np.ndarray) -> np.ndarray:
    return np.array([values.get(checkpoint, np.nan) for checkpoint in checkpoints])


def select(saved: Saved, comparison: Comparison) -> list[Selection]:
    """One selection, or one for the test-only speakers and one for the others."""
    hypothesis = comparison.hypothesis
    names = [condition.group for condition in comparison.conditions]
    rows = {
        run["key"]: saved.measures(run["key"], hypothesis.measure.strip(), any(names))
        for run in comparison.every_run
    }
    probe, measure = _probe_and_measure(saved, rows, hypothesis)
    rows = {key: where(own, probe=probe, measure=measure) for key, own in rows.items()}
    units = _distinct(rows, "unit")
    if len(units) > 1:
        raise Untestable(f"The runs count their checkpoints in different units: {listing(units)}.")
    quantity = saved.results.record.quantity(probe, measure)
    hypothesis = hypothesis.model_copy(update={"measure": measure})
    hypothesis.check_against(quantity)
    named = _groups(rows, hypothesis, quantity, list(dict.fromkeys(filter(None, names))))
    groups = [named[name] if name else OVERALL for name in names]
    comparison = replace(comparison, hypothesis=hypothesis)
    return _by_part(Selection(saved, comparison, probe, quantity, units[0], rows, groups))


def _distinct(rows: dict[str, Rows], column: str) -> list[str]:
    return sorted({label for own in rows.values() for label in own[column].tolist()})


def _probe_and_measure(
    saved: Saved, rows: dict[str, Rows], hypothesis: Hypothesis
) -> tuple[str, str]:
    """As the results spell them."""
    if hypothesis.probe is not None:
        probe = match(hypothesis.probe, _distinct(rows, "probe"), "probe")
        rows = {key: where(own, probe=probe) for key, own in rows.items()}
    measure = match(hypothesis.measure, _distinct(rows, "measure"), "measure")
    probes = _distinct({key: where(own, measure=measure) for key, own in rows.items()}, "probe")
    designed = saved.results.record.scenario.probes
    for_choosing = {dev_twin(designed, name) for name in probes}
    probes = [name for name in probes if name not in for_choosing] or probes
    if len(probes) > 1:
        raise Untestable(
            f"Several probes give '{measure}': {listing(probes)}. Name one as 'probe'."
        )
    return probes[0], measure


def _groups(
    rows: dict[str, Rows], hypothesis: Hypothesis, quantity: Quantity, names: list[str]
) -> dict[str, Group]:
    """The group that each name stands for. One of two may be chance."""
    known = {
        Group(*pair)
        for own in rows.values()
        for pair in set(zip(own["group_by"].tolist(), own["group"].tolist(), strict=True))
    }
    chance = next((name for name in names if level_key(name) == CHANCE), None)
    if chance is None or len(names) == 1:
        return _groups_of_items(known, hypothesis.group_by, names)
    if any(level_key(group.name) == CHANCE for group in known):
        if quantity.chance is not None and not hypothesis.group_by:
            raise Untestable(
                f"'{CHANCE}' is the level of guessing, and also a group of these results. For the "
                "group, name its 'group_by'. For guessing, rename the group."
            )
        return _groups_of_items(known, hypothesis.group_by, names)
    if quantity.chance is None:
        raise Untestable(f"{hypothesis.measure} has no chance level. Compare two groups of items.")
    others = [name for name in names if name != chance]
    return _groups_of_items(known, hypothesis.group_by, others) | {chance: GUESSING}


def _groups_of_items(known: set[Group], group_by: str | None, names: list[str]) -> dict[str, Group]:
    """The overall mean is one group among the others, so that a user's label `all` is told from
    it as any two groups of one name are."""
    if not names:
        return {}
    if group_by is not None:
        group_by = match(group_by, sorted({group.by for group in known}), "group_by")
        known = {group for group in known if group.by == group_by}
        has_its_own_all = any(level_key(group.name) == "all" for group in known)
        if len(names) > 1 and not has_its_own_all:
            known.add(OVERALL)
    choices = {name: _called(name, known) for name in names}
    # Two names that one grouping has both of are taken from it.
    shared = set.intersection(*({group.by for group in groups} for groups in choices.values()))
    found = {}
    for name, groups in choices.items():
        groups = [group for group in groups if group.by in shared] or groups
        if len(groups) > 1:
            groupings = listing(group.by for group in groups)
            raise Untestable(f"'{name}' is a group by {groupings}. Name one as 'group_by'.")
        found[name] = groups[0]
    if len(set(found.values())) < len(names):
        raise Untestable(f"{listing(names)} name the same group. Compare two different groups.")
    return found


def _called(name: str, known: set[Group]) -> list[Group]:
    """The group of this name in each grouping that has one."""
    key = level_key(match(name, sorted({group.name for group in known}), "group"))
    spellings: dict[str, list[str]] = {}
    for group in sorted(known):
        if level_key(group.name) == key:
            spellings.setdefault(group.by, []).append(group.name)
    return [Group(by, match(name, names, "group")) for by, names in spellings.items()]


def _by_part(whole: Selection) -> list[Selection]:
    """A gain on voices that the learner may have heard says little of a new voice."""
    if not any(PART in own["group_by"] for own in whole.rows.values()):
        return [whole]
    of_each_condition = [
        {part for run in condition.every_run for part in _parts(whole, run["key"], group)}
        for condition, group in zip(whole.comparison.conditions, whole.groups, strict=True)
    ]
    present = tuple(part for part in _PARTS if part in set.union(*of_each_condition))
    is_pooled = level_key(whole.hypothesis.group_by or "") == "all"
    # Two groups that differ in their speakers' parts, as heard and unheard do, are the contrast.
    has_two_groups = len(set(whole.groups)) > 1
    is_the_contrast = has_two_groups and any(len(parts) < 2 for parts in of_each_condition)
    if len(present) < 2 or is_pooled or is_the_contrast:
        return [replace(whole, parts=present)]
    return [whole.only(part) for part in present]


def _parts(whole: Selection, key: str, group: Group) -> list[str]:
    """The parts that a group's speakers are in, in one run."""
    stored = where(whole.rows[key], group_by=PART)["group"]
    if not len(stored):
        return [TRAINABLE]
    if group == OVERALL or (group == GUESSING and OVERALL in whole.groups):
        return stored.tolist()
    found = []
    for part in _PARTS:
        scores = whole.only(part).item_scores(key, group)
        if scores and not np.isnan(scores.values).all():
            found.append(part)
    return found

"""Which rows of the saved results a hypothesis names: its probe, measure, groups and speakers."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.folders.results import Results
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.results.runfile import ItemScores, scores_of
from firstwords.simulation.scenario.choosing import dev_twin
from firstwords.simulation.scenario.hypothesis import (
    CHANCE,
    Hypothesis,
    Untestable,
    level_key,
    match,
)
from firstwords.simulation.statistics.conditions import Comparison

Rows = dict[str, np.ndarray]
Group = tuple[str, str]  # A grouping and one of its levels.

OVERALL: Group = ("all", "all")
GUESSING: Group = (CHANCE, CHANCE)  # on the items of the group that it is compared with
PART, TEST_ONLY, DEV_ONLY, TRAINABLE = "speaker_part", "test-only", "dev-only", "trainable"
_KEPT = 100  # runs whose item scores stay in memory, for the next hypothesis


class Saved:
    """The results, with the rows of each measure read once for a family of hypotheses."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.measures, self._latest = cache(self._read), lru_cache(1)(self._open)
        self.items = lru_cache(_KEPT)(lambda key, x: results.file(key).arrays(f"items/{x}/"))

    def _open(self, key: str) -> tuple[Rows, np.ndarray]:
        """A run's rows, and the first of each probe's measure."""
        table = self.results.file(key).arrays("measures/")
        probe, measure = table["probe"], table["measure"]
        changes = (probe[1:] != probe[:-1]) | (measure[1:] != measure[:-1])
        starts = np.flatnonzero(np.append(len(probe), changes))[::-1]
        kinds = zip(probe[starts].tolist(), measure[starts].tolist(), strict=True)
        return table, np.array(list(dict(zip(kinds, starts, strict=True)).values()), int)

    def _read(self, key: str, measure: str, grouped: bool) -> Rows:
        """The measure's rows, and one of every other kind, from which to suggest a near match."""
        table, firsts = self._latest(key)
        spellings = [x for x in table["measure"][firsts] if x.lower() == measure.lower()]
        keep = np.isin(table["measure"], spellings)
        keep &= grouped or (table["group_by"] == "all") | (table["group_by"] == PART)
        keep[firsts] = True
        return {name: column[keep] for name, column in table.items()}


@dataclass(frozen=True)
class Selection:
    """The test items behind one row of `hypotheses.csv`."""

    saved: Saved
    hypothesis: Hypothesis  # With its measure as the results spell it.
    comparison: Comparison
    probe: str
    quantity: Quantity
    unit: str
    tables: dict[str, Rows]  # The measure's rows in each run.
    groups: list[Group]  # One for each condition.
    parts: tuple[str, ...] = ()  # Those that its speakers are of, if any speaker is test-only.
    apart: bool = False  # The groups hold speakers of both parts, and this keeps only one.

    @property
    def results(self) -> Results:
        return self.saved.results

    @property
    def _guessed(self) -> Group:
        return next(x for x in self.groups if x != GUESSING)

    def _chance(self, key: str, checkpoints: np.ndarray) -> np.ndarray:
        if not isinstance(measure := self.quantity.chance, str):
            return np.full(len(checkpoints), measure, float)
        table = _rows(self.saved.measures(key, measure, True), probe=self.probe, measure=measure)
        group = (PART, self.parts[0]) if self.apart and self._guessed == OVERALL else self._guessed
        given = {
            point: value
            for rows in (_within(table, OVERALL), _within(table, group))
            for point, value in zip(rows["checkpoint"], rows["value"], strict=True)
        }
        return np.array([given.get(x, np.nan) for x in checkpoints])

    def series(self, key: str, group: Group) -> Rows:
        """A run's rows for a group, by checkpoint."""
        if group == GUESSING:
            rows = self.series(key, self._guessed)
            return rows | {"value": self._chance(key, rows["checkpoint"])}
        table = self.tables[key]
        rows = _within(table, group)
        if not self.apart:
            return rows
        if PART not in table["group_by"]:
            return rows if self.parts == (TRAINABLE,) else _take(rows, slice(0))
        if group == OVERALL:
            return _within(table, (PART, self.parts[0]))
        scores = self.item_scores(key, group)
        assert scores is not None  # A group is divided only by its items.
        means = {
            point: np.nanmean(values)
            for point, values in zip(scores.checkpoints, scores.values, strict=True)
            if not np.isnan(values).all()
        }
        return rows | {"value": np.array([means.get(x, np.nan) for x in rows["checkpoint"]])}

    def item_scores(self, key: str, group: Group, at: float | None = None) -> ItemScores | None:
        """A run's scores for a group's items, or their time courses `at` a checkpoint. None if its
        probe keeps none."""
        if group == GUESSING:
            if scores := self.item_scores(key, self._guessed, at):
                chance = self._chance(key, scores.checkpoints if at is None else np.array([at]))
                return replace(scores, values=0 * scores.values + chance[:, None])
            return None
        stored, measure = self.saved.items(key, self.probe), self.hypothesis.measure
        scores = scores_of(stored, measure, *group, at)
        if scores and self.quantity.count:
            counted = np.isfinite(scores.values).sum(axis=1, keepdims=True)
            scores = replace(scores, values=scores.values * counted)
        if scores and self.apart and (part := scores_of(stored, measure, PART, self.parts[0], at)):
            return replace(scores, values=np.where(np.isnan(part.values), np.nan, scores.values))
        return scores


def select(saved: Saved, hypothesis: Hypothesis, comparison: Comparison) -> list[Selection]:
    """One selection, or one for the test-only speakers and one for the others."""
    names = [condition.group for condition in comparison.conditions]
    keys = [key for condition in comparison.conditions for key in condition.keys]
    tables = {key: saved.measures(key, hypothesis.measure.strip(), any(names)) for key in keys}
    probe, measure, tables = _measured(saved, tables, hypothesis)
    units = _distinct(tables, "unit")
    if len(units) > 1:
        raise Untestable(f"The runs count their checkpoints in different units: {listing(units)}.")
    quantity, named = (
        saved.results.record.quantity(probe, measure),
        [*dict.fromkeys(filter(None, names))],
    )
    labels = set(map(level_key, _distinct(tables, "group")))
    guessing = [x for x in named if level_key(x) == CHANCE and CHANCE not in labels and named[1:]]
    could_be_guessing = quantity.chance is not None and named[1:] and not hypothesis.group_by
    if could_be_guessing and CHANCE in labels and CHANCE in map(level_key, named):
        raise Untestable(
            f"'{CHANCE}' is the level of guessing, and also a group of these results. For the "
            "group, name its 'group_by'. For guessing, rename the group."
        )
    if guessing and quantity.chance is None:
        raise Untestable(f"{measure} has no chance level. Compare two groups of items.")
    groups = _groups(tables, hypothesis.group_by, [x for x in named if x not in guessing[:1]])
    groups |= dict.fromkeys(guessing[:1], GUESSING)
    whole = Selection(
        saved,
        hypothesis.model_copy(update={"measure": measure}),
        comparison,
        probe,
        quantity,
        units[0],
        tables,
        [groups[name] if name else OVERALL for name in names],
    )
    whole.hypothesis.check_against(whole.quantity)
    if not any(PART in table["group_by"] for table in tables.values()):
        return [whole]
    parts = [
        {part for key in condition.keys for part in _parts(whole, key, group)}
        for condition, group in zip(comparison.conditions, whole.groups, strict=True)
    ]
    present = tuple(
        part for part in (TEST_ONLY, DEV_ONLY, TRAINABLE) if any(part in x for x in parts)
    )
    pooled = level_key(hypothesis.group_by or "") == "all"
    # Two groups that differ in their speakers' parts, as heard and unheard do, are the contrast.
    opposed = len(groups) > 1 and any(len(x) < 2 for x in parts)
    if len(present) < 2 or pooled or opposed:
        return [replace(whole, parts=present)]
    return [replace(whole, parts=(part,), apart=True) for part in present]


def _parts(whole: Selection, key: str, group: Group) -> list[str]:
    """The parts to which a group's speakers belong in one run."""
    stored = _rows(whole.tables[key], group_by=PART)["group"]
    if not len(stored):
        return [TRAINABLE]
    if OVERALL in (group, *(whole.groups if group == GUESSING else ())):
        return stored.tolist()
    found = []
    for part in (TEST_ONLY, DEV_ONLY, TRAINABLE):
        scores = replace(whole, parts=(part,), apart=True).item_scores(key, group)
        if scores and not np.isnan(scores.values).all():
            found.append(part)
    return found


def _take(table: Rows, keep: np.ndarray | slice) -> Rows:
    return {name: column[keep] for name, column in table.items()}


def _rows(table: Rows, **labels: str) -> Rows:
    keep = reduce(np.logical_and, (table[name] == label for name, label in labels.items()))
    return table if keep.all() else _take(table, keep)


def _within(table: Rows, group: Group) -> Rows:
    return _rows(table, group_by=group[0], group=group[1])


def _distinct(tables: dict[str, Rows], column: str) -> list[str]:
    return sorted({label for table in tables.values() for label in table[column].tolist()})


def _measured(
    saved: Saved, tables: dict[str, Rows], hypothesis: Hypothesis
) -> tuple[str, str, dict[str, Rows]]:
    """The probe and the measure as the results spell them, and their rows in each run."""
    if hypothesis.probe is not None:
        probe = match(hypothesis.probe, _distinct(tables, "probe"), "probe")
        tables = {key: _rows(table, probe=probe) for key, table in tables.items()}
    measure = match(hypothesis.measure, _distinct(tables, "measure"), "measure")
    tables = {key: _rows(table, measure=measure) for key, table in tables.items()}
    probes = _distinct(tables, "probe")
    designed = saved.results.record.scenario.probes
    twins = {dev_twin(designed, name) for name in probes}  # those are for choosing
    if not twins.isdisjoint(probes):
        probes = [name for name in probes if name not in twins] or probes
        tables = {key: _rows(table, probe=probes[0]) for key, table in tables.items()}
    if len(probes) > 1:
        raise Untestable(
            f"Several probes give '{measure}': {listing(probes)}. Name one as 'probe'."
        )
    return probes[0], measure, tables


def _groups(tables: dict[str, Rows], group_by: str | None, names: list[str]) -> dict[str, Group]:
    """The group that each name stands for. The overall mean is one group among the others, so
    that a user's label `all` is told from it as any two groups of one name are."""
    if not names:
        return {}
    known: set[Group] = {
        pair
        for table in tables.values()
        for pair in zip(table["group_by"].tolist(), table["group"].tolist(), strict=True)
    }
    if group_by is not None:
        group_by = match(group_by, sorted({by for by, _ in known}), "group_by")
        within = {pair for pair in known if pair[0] == group_by}
        own_all = any(level_key(label) == "all" for _, label in within)
        known = within if own_all or len(names) == 1 else within | {OVERALL}
    choices = {name: _called(name, known) for name in names}
    # Two names that one grouping has both of are taken from it.
    shared = set.intersection(*({by for by, _ in pairs} for pairs in choices.values()))
    found = {}
    for name, pairs in choices.items():
        pairs = [pair for pair in pairs if pair[0] in shared] or pairs
        if len(pairs) > 1:
            kinds = listing(by for by, _ in pairs)
            raise Untestable(f"'{name}' is a group by {kinds}. Name one as 'group_by'.")
        found[name] = pairs[0]
    if len(set(found.values())) < len(names):
        raise Untestable(f"{listing(names)} name the same group. Compare two different groups.")
    return found


def _called(name: str, known: set[Group]) -> list[Group]:
    """The group of this name in each grouping that has one."""
    key = level_key(match(name, sorted({label for _, label in known}), "group"))
    alike = sorted(pair for pair in known if level_key(pair[1]) == key)
    return [
        (by, match(name, [label for of, label in alike if of == by], "group"))
        for by in dict.fromkeys(by for by, _ in alike)
    ]

"""`where` and `by`, for any probe whose options are `ItemOptions`.

`where` narrows the rows that a probe's `Situation` offers it. A group of `by` is what `where`
would give for that one value, so each group gets a probe of its own.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from firstwords.agents.memory import Load, Memory
from firstwords.encoders.basics.errors import InputError, blaming, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.simulation.probes.probe import ItemOptions, Measure, Moment, Probe, Situation

MOST_GROUPS = 100  # of one column, where each has a probe of its own
_TAKEN = ("all", "speaker_part", "keyword", "keywords", "word", "word_class", "list", "category")


def make_probe(cls: type[Probe], options: Any, situation: Situation) -> Probe:
    if not isinstance(cls.measures, Mapping):
        raise InputError(f"{cls.__name__}.measures must give each name a Quantity, in a dict.")
    if not isinstance(options, ItemOptions) or not cls.reads_corpus_columns:
        return cls.from_options(options, situation)
    for column, values in options.where.items():
        with blaming("where"):
            situation = situation.meeting(column, values)
    probe = cls.from_options(options, situation)
    for column, values in options.where.items():
        wording = "In {probe:q}, only the items with {column:q} equal to {values:or} were scored."
        probe.notes.append(note(wording, "test", column=column, values=values))
    if options.by and not cls.groups_its_items:
        with blaming("by"):
            return GroupedProbe.around(probe)
    return probe


class GroupedProbe(Probe):
    """A probe of all the items, with one more of its kind for each group."""

    @classmethod
    def around(cls, whole: Probe) -> "GroupedProbe":
        grouped = cls.from_options(whole.options, whole.situation)
        grouped._divide(whole)
        return grouped

    def _divide(self, whole: Probe) -> None:
        self.whole = whole
        self.notes = whole.notes
        self.needs = whole.needs
        self.in_place = whole.in_place
        self.measures = whole.measures  # type: ignore[misc]
        self.shows = whole.shows  # type: ignore[misc]
        columns = dict.fromkeys(map(fold, self.options.by))
        self._groups = {column: self._groups_by(column) for column in columns}
        self._all = [whole, *(probe for own in self._groups.values() for probe in own.values())]

    def _groups_by(self, column: str) -> dict[str, Probe]:
        corpus = self.situation.corpus
        if column in _TAKEN:
            raise InputError(
                f"the results have a grouping of their own called '{column}'. Remove it from by "
                f"or, if it is a column of {corpus.source}, rename that."
            )
        present = self.situation.values_of(column)
        if len(present) > MOST_GROUPS:
            raise InputError(
                f"{column} has {len(present):,} values; the limit for this probe is {MOST_GROUPS}."
            )
        groups = {}
        refusals = {}
        for level in present:
            situation = replace(self.situation.meeting(column, [level]), pictured=False)
            try:
                groups[level] = self.whole.from_options(self.options, situation)
                groups[level].part_of = self.whole
            except InputError as refusal:  # the whole was accepted, so this has too few items
                refusals[level] = refusal
        if not groups:
            name, reason = refusals.popitem()
            raise InputError(f"no {column} can be scored by itself. With '{name}', {reason}")
        if refusals:
            wording = (
                "In {probe:q}, these values of {column:q} had too few items to score: {names}."
            )
            self.notes.append(
                note(
                    wording,
                    "test",
                    column=column,
                    names=listing(name or "none" for name in refusals),
                )
            )
        return groups

    @property
    def moments(self) -> list[Moment]:  # type: ignore[override]
        return self.whole.moments

    @property
    def keeps_to_one_memory(self) -> bool:
        return self.whole.keeps_to_one_memory

    def objection(self, memory: Any) -> str | None:
        return self.whole.objection(memory)

    def depends_on(self) -> Any:
        return [probe.depends_on() for probe in self._all]

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return sum(probe.bytes_needed(memory, load) for probe in self._all)

    def start(self, memory: Any) -> None:
        for probe in self._all:
            probe.start(memory)

    def retime(self) -> None:
        self.whole.retime()

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        yield from self.whole.look(memory, moment)
        for column, groups in self._groups.items():
            for level, probe in groups.items():
                probe.moments = self.moments
                for measure in probe.look(memory, moment):
                    if measure.group_by == "all":
                        yield measure._replace(group_by=column, group=level)

    def arrays(self) -> Mapping[str, Any]:
        return self.whole.arrays()

    def tables(self) -> Mapping[str, Any]:
        return self.whole.tables()

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        """A word may be in several groups, with another score in each. So each column has its own
        scores, as groups x checkpoints x items, which are NaN outside the group."""
        arrays = dict(self.whole.item_arrays())
        if not arrays:
            return arrays
        place = {item: number for number, item in enumerate(_distinct(arrays["names"]))}
        measures = [name.removeprefix("scores/") for name in arrays if name.startswith("scores/")]
        for column, groups in self._groups.items():
            arrays[f"levels/{column}"] = np.array(list(groups))
            kept = [probe.item_arrays() for probe in groups.values()]
            for measure in measures:
                shape = len(groups), *arrays[f"scores/{measure}"].shape
                scores = np.full(shape, np.nan, np.float32)
                for group_scores, own in zip(scores, kept, strict=True):
                    if f"scores/{measure}" in own:
                        items = [place[item] for item in _distinct(own["names"])]
                        group_scores[:, items] = own[f"scores/{measure}"]
                arrays[f"scores_by/{column}/{measure}"] = scores
        return arrays


def _distinct(names: np.ndarray) -> Iterator[tuple[str, int]]:
    """Each name with how often it has come, since a word may be on two lists."""
    seen: Counter[str] = Counter()
    for name in names.tolist():
        seen[name] += 1
        yield name, seen[name]

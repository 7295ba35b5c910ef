"""Paragraphs that are true at every point of a sweep, as Markdown. What differs goes in a table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from firstwords.encoders.basics.describing import Facts, Sentences, Told, advice
from firstwords.encoders.basics.notes import Note, across, as_note, note, series, written
from firstwords.simulation.methods.works import Work, library
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.scenario.hypothesis import level_key
from firstwords.simulation.statistics.conditions import Labels, deciding
from firstwords.simulation.statistics.remarks import at_levels

# Pandoc's marks too (@, $, ^), and what would become a link.
_MARKS = re.compile(
    r"[\\`*{}\[\]<>|~$@#^]|&(?! )|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE
)
_MOST_ROWS = 40
_EDIT = (
    "This part is for you, and not for the paper. firstwords wrote the text above from the record "
    "of what was run, so copy it before you edit it. Say how you chose the settings, and add any "
    "analysis that you made afterwards. references.bib has the references."
)
_OWN = advice("Describe what your own code does. The text gives only its name and options.")


def escaped(text: str) -> str:
    """Users' text stays text."""
    return _MARKS.sub(r"\\\g<0>", " ".join(text.split()))


def account(
    family: str, options: Mapping[str, Any], facts: Facts, subject: str, *skip: str
) -> list[Note]:
    """A component in its own words, in which the first "It" becomes the `subject`. The options to
    `skip` are the caller's to tell."""
    kind = built_in(family, options["kind"])
    told = Told(options, kind.Options if kind else None)
    told.skip(*skip)
    own: list[Note | str] = ["It was our own code ({kind}, with the digest {source_digest}).", _OWN]
    said = told.tell(kind.describe(told, facts), kind.all_terms()) if kind else told.tell(own)
    first, *rest = said
    if first.wording.startswith("It "):
        first = replace(first, wording=as_note(subject).wording + first.wording[2:])
    return [first, *rest]


class Paper:
    """`labels` has the levels of the swept settings at each point."""

    def __init__(self, labels: Labels = ({},)) -> None:
        self._labels, self._blocks, self._tables = labels, ["# Methods"], 0
        self._cited: dict[str, Work] = {}
        self._advice = {_EDIT: None}
        self._heading = ""

    @property
    def works(self) -> list[Work]:
        return sorted(self._cited.values(), key=lambda work: work.formatted().casefold())

    def section(self, heading: str) -> None:
        self._heading = f"## {heading}"

    def say(self, sentences: Sentences) -> None:
        """A paragraph about the whole study."""
        self.paragraph([list(map(as_note, sentences))] * len(self._labels))

    def paragraph(self, by_point: Iterable[Iterable[Note]]) -> None:
        """From each point's sentences. Points that differ in more than values get one each."""
        forms: dict[tuple[str, ...], dict[int, list[Note]]] = {}
        for point, notes in enumerate(map(list, by_point)):
            self._advice |= dict.fromkeys(x.wording for x in notes if x.what == "advice")
            if said := [x for x in notes if x.what != "advice"]:
                forms.setdefault(tuple(x.wording for x in said), {})[point] = said
        for points in forms.values():
            everywhere = len(points) == len(self._labels)
            self._write("" if everywhere else f"{at_levels(self._labels, [*points])}: ", points)

    def _write(self, start: str, points: Mapping[int, Sequence[Note]]) -> None:
        labels, texts = [self._labels[i] for i in points], []
        columns: dict[tuple[str, tuple], list[str]] = {}
        for same in zip(*points.values(), strict=True):
            sources = []
            for name in same[0].fields:
                cells = tuple(written(x.values[name]) for x in same)
                if len(set(cells)) > 1:
                    settings = deciding(labels, cells)
                    cases = {tuple(x.get(k, "") for k in settings) for x in labels}
                    levels = [level_key(x.get(settings[0], "")) for x in labels]
                    own = [level_key(x.replace(",", "")) for x in cells] == levels
                    if own or len(cases) > _MOST_ROWS:
                        sources.append(f"This varied with {written(settings, 'q')}.")
                        sources += [] if own else ["The study's run.json has each value."]
                    else:
                        columns[name, cells] = settings
            texts += [across(same, listed=4).worded(self._cite), *dict.fromkeys(sources)]
        texts += [f"Table {self._tables + 1} has each value."] if columns else []
        self._blocks += [*filter(None, [self._heading]), escaped(start + " ".join(texts))]
        self._heading = ""
        if columns:
            self._table(labels, columns)

    def _table(self, labels: Labels, columns: Mapping[tuple[str, tuple], list[str]]) -> None:
        self._tables += 1
        settings = list(dict.fromkeys(name for names in columns.values() for name in names))
        rows = [
            [*settings, *(name for name, _ in columns)],
            ["---"] * (len(settings) + len(columns)),
        ]
        for i, levels in enumerate(labels):
            rows.append([*(levels.get(x, "") for x in settings), *(x[i] for _, x in columns)])
        lines = dict.fromkeys(f"| {' | '.join(map(escaped, row))} |" for row in rows)
        caption = f"Table {self._tables}. What differed with {written(settings, 'q')}."
        self._blocks += [escaped(caption), "\n".join(lines)]

    def _cite(self, key: str, in_text: bool) -> str:
        return self._cited.setdefault(key, library()[key]).cited(in_text)

    def software(self, versions: Mapping[str, str], unused: Iterable[str]) -> None:
        """`unused` names libraries that were installed and had no part in the study."""
        own = {"python", "firstwords", "firstwords source", *unused}
        used = [
            f"{k} {x}" + (" {@terhoeven2025}" if k == "mesa" else "")
            for k, x in versions.items()
            if k not in own
        ]
        source = ", whose source had the digest {source}" if "firstwords source" in versions else ""
        wording = f"Simulations were run with firstwords {{version}} {{@firstwords}}{source}. "
        wording += f"It ran under Python {{python}} with {series(used)}."
        values = {"version": versions["firstwords"], "source": versions.get("firstwords source")}
        self.section("Software")
        self.say([note(wording, **values, python=versions["python"])])

    def markdown(self) -> str:
        blocks = [*self._blocks, "# References", *(x.formatted(escaped) for x in self.works)]
        blocks += ["# Before you submit", "\n".join(f"- {escaped(x)}" for x in self._advice)]
        return "\n\n".join(blocks) + "\n"


def left_out(counts: Mapping[str, int]) -> list[Note]:
    what = "; ".join(f"{as_note(why).wording} ({{count{i}}})" for i, why in enumerate(counts, 1))
    values = {f"count{i}": x for i, x in enumerate(counts.values(), 1)}
    return [note(f"In reading the whole source, we left out: {what}.", **values)] if what else []


def published(study: Mapping[str, Any], wording: str) -> list[Note]:
    """`wording` has {title} where the study is named."""
    if study.get("cite") in library():
        return [note(wording.replace("{title}", f"{{@{study['cite']}:t}}"), **study)]
    return [note(wording, **study), advice("Cite the source of the published figures you gave.")]

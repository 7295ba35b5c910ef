"""A scorecard: which effects each learner shows, over the amount heard, beside people's by age."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import GREY, count_axis, evenly, ink, legend
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.likeness import conditions_with
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, time_label, uncapitalised
from firstwords.simulation.scenario.published import Effect, Pooled, Study
from firstwords.simulation.statistics import scorecard
from firstwords.simulation.statistics.scorecard import (
    NARROW,
    NO_TEST,
    NOT_SHOWN,
    REVERSED,
    SHOWN,
    Mark,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_AMOUNTS = 4  # columns of the table for each learner; the figure has them all
_SAYS = {
    SHOWN: "It showed",
    REVERSED: "It showed the reverse of",
    NARROW: "A difference was not shown to hold beyond these very stimuli for",
    NOT_SHOWN: "No difference was found for",
    NO_TEST: "Its replicates were too few, or too alike, to test",
}
_KEY = (
    "Yes: the effect is significant over the replicates and over the test items, once all the "
    "tests of the scorecard are allowed for. A star says that it is not shown for other lists of "
    "familiarisation. Unsure: a difference is significant over the replicates alone. No: not even "
    "that, which does not show that there is none. The number is d. Nothing distracts a model, so "
    "its d can be many times any g of {who}: compare signs and orders, and not sizes."
)


def _cards(view: View) -> list[tuple[Study, list[Mark], dict[str, str]]]:
    if "scorecards" not in view.results.memo:
        studies = map(Study.model_validate, view.record.scenario.published)
        view.results.memo["scorecards"] = [(x, *_marks(view, x)) for x in studies if x.effects]
    return view.results.memo["scorecards"]


def sections(view: View) -> list[Section]:
    return [_section(view, *card) for card in _cards(view)]


def gist(view: View) -> list[str]:
    said = []
    for study, marks, _ in (card for card in _cards(view) if card[1]):
        last = _rows(view, marks).sort_values("x", kind="stable").groupby(["who", "effect"]).tail(1)
        each = [
            f"{who} showed {(x == SHOWN).sum()} of {(x != NO_TEST).sum()}"
            for who, x in last.sort_index().groupby("who", sort=False)["outcome"]
        ]
        said.append(
            f"of the effects studied in {study.who} that could be tested, {series(each, most=3)} "
            + uncapitalised(_when(last, "At the end"))
        )
    return said


def _marks(view: View, study: Study) -> tuple[list[Mark], dict[str, str]]:
    probes = {x["name"]: x for x in view.record.scenario.probes}
    effects = {x.effect: x for x in study.effects if x.probe in probes}
    conditions = dict(zip(view.runs["key"], view.runs["condition"], strict=True))

    @cache
    def suited(name: str) -> set[str]:
        return conditions_with(view, study.when | effects[name].when, probes[effects[name].probe])

    def suits(effect: Effect, run: RunRow) -> bool:
        return conditions[run["key"]] in suited(effect.effect)

    return scorecard.marks(view.results, list(effects.values()), suits)


def _section(view: View, study: Study, marks: list[Mark], untested: dict[str, str]) -> Section:
    title = f"Scorecard beside {study.title}"
    absent = list(_absent(view, study, marks, untested))
    if not marks:
        return Section(title, [] if study.if_matched else [Remark(x) for x in absent])
    rows = _rows(view, marks)
    key = _KEY.format(who=study.who)
    picture = Picture(
        "scorecard",
        f"Left: each learner's d over {view.record.scenario.replicates} replicates, on a scale "
        f"that is logarithmic beyond 1. Right: the pooled g of {study.who}. Both have 95% "
        "intervals, which are not adjusted for the other tests. Above 0 is the effect.",
        _Scorecard(pd.concat([rows, _pooled(study)], ignore_index=True), study.who, view.colours),
    )
    links = pd.DataFrame([(x.effect, x.link) for x in study.effects], columns=["effect", "link"])
    parts: list[Element] = [
        picture,
        Grid("What stands for each effect in a learner.", links),
        Remark(study.note),
    ]
    said = [
        Remark(x, "" if i else title) for i, x in enumerate([*_sentences(study, rows), *absent])
    ]
    return Section(title, parts, [*said, Grid(key, _table(study, rows))])


def _rows(view: View, marks: list[Mark]) -> pd.DataFrame:
    runs = view.runs.set_index("key")
    return pd.DataFrame(
        {
            "effect": x.effect.effect,
            "who": runs.at[x.run["key"], "condition"],
            "colour": runs.at[x.run["key"], "colour"],
            "unit": x.unit,
            "x": x.heard,
            **dict(zip(("size", "low", "high"), x.size, strict=True)),
            "difference": x.finding.estimate,
            "p_adjusted": x.finding.levels[0].difference.adjusted,
            "item_p_adjusted": x.finding.levels[1].difference.adjusted,
            "outcome": x.outcome,
            "narrow": x.only_for_these_lists,
        }
        for x in marks
    )


def _pooled(study: Study) -> pd.DataFrame:
    return pd.DataFrame(
        {"effect": effect.effect, "who": study.who, "x": x.months, "size": x.g}
        | {"low": x.low, "high": x.high, "unit": "months", "outcome": "published"}
        for effect in study.effects
        for x in effect.by_age or filter(None, [effect.overall])
    )


def _named(effects: Iterable[str]) -> str:
    return "; ".join(map(uncapitalised, effects))


def _sentences(study: Study, rows: pd.DataFrame) -> Iterator[str]:
    for who, own in rows.groupby("who", sort=False):
        visits = own.sort_values("x", kind="stable").groupby("effect")
        first, last = visits.head(1).sort_index(), visits.tail(1).sort_index()
        said = [f"{_when(last, 'At the end')}, {who} {_tally(last)}."]
        for outcome, verb in _SAYS.items() if set(last["outcome"]) != {SHOWN} else ():
            if len(effects := last["effect"][last["outcome"] == outcome]):
                said.append(f"{verb}: {_named(effects)}.")
        if len(own) > len(last):
            said.append(f"{_when(first, 'At the first visit')}, it {_tally(first)}.")
        yield " ".join(said)
    pooled = {x.effect: x.overall for x in study.effects if x.overall}
    if open_ := [name for name, x in pooled.items() if x.low <= 0 <= x.high]:
        yield f"For {study.who}, the 95% interval of the pooled g includes 0 for: {_named(open_)}."


def _tally(rows: pd.DataFrame) -> str:
    shown, tested = (rows["outcome"] == SHOWN).sum(), (rows["outcome"] != NO_TEST).sum()
    if not tested:
        return "could be tested for no effect"
    return f"showed {shown} of the {written(tested, '#effect')} that could be tested"


def _absent(view: View, study: Study, marks: list[Mark], untested: dict[str, str]) -> Iterator[str]:
    probes, marked = (
        {x["name"] for x in view.record.scenario.probes},
        {x.effect.effect for x in marks},
    )
    lacking = [x for x in study.effects if x.effect not in marked | untested.keys()]
    if unasked := [f"{x.effect} ({x.probe})" for x in lacking if x.probe not in probes]:
        yield f"The scenario has no probe of the name given for: {_named(unasked)}."
    if unlike := [x.effect for x in lacking if x.probe in probes]:
        yield f"No run repeats the conditions of: {_named(unlike)}."
    yield from (f"{effect} was not tested. {why}" for effect, why in untested.items())


def _when(rows: pd.DataFrame, otherwise: str) -> str:
    (unit, heard), *others = set(zip(rows["unit"], rows["x"].round(2), strict=True))
    when = f"{'At' if unit == 'months' else 'After'} {checkpoint_text(heard)} {unit}"
    return otherwise if others else when


def _g(pooled: Pooled | None) -> str:
    return f"{pooled.g:.2f} [{pooled.low:.2f}, {pooled.high:.2f}]" if pooled else ""


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    names = [x.effect for x in study.effects]
    columns = [("effect", names), (f"{study.who}, g", [_g(x.overall) for x in study.effects])]
    for (who, unit), own in rows.groupby(["who", "unit"], sort=False):
        amounts = np.unique(own["x"])
        for x in amounts[evenly(len(amounts), _MOST_AMOUNTS)]:
            cells = {y["effect"]: _cell(y) for y in own[own["x"] == x].to_dict("records")}
            heading = f"{who}, {checkpoint_text(round(x, 2))} {unit}"
            columns.append((heading, [cells.get(name, "") for name in names]))
    return pd.DataFrame(zip(*(x for _, x in columns), strict=True), columns=[x for x, _ in columns])


def _cell(row: dict[str, Any]) -> str:
    size = f"\u00a0{row['size']:.1f}".replace("-0.0", "0.0") if np.isfinite(row["size"]) else ""
    return row["outcome"] + ("*" if row["narrow"] else "") + size


@dataclass
class _Scorecard:
    rows: pd.DataFrame
    who: str
    colours: dict[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns=["colour", "narrow"])

    def __call__(self, figure: "Figure") -> None:
        effects = dict(iter(self.rows.groupby("effect", sort=False)))
        across = min(2, len(effects))
        down = -(-len(effects) // across)
        figure.set_size_inches(4.9 * across + 0.4, 1.7 * down + 0.6)
        cells = figure.subplots(down, 2 * across, squeeze=False).reshape(-1, 2)
        handles: dict[str, Any] = {}
        by_unit: dict[str, Any] = {}
        for i, (name, rows) in enumerate(effects.items()):
            left, right = cells[i]
            for axes, first in zip(cells[i], cells[0], strict=True):
                axes.sharey(first)
                axes.axhline(0, color=GREY, lw=0.9, dashes=(1, 2))
            theirs = rows["outcome"] == "published"
            unit = next(iter(rows["unit"][~theirs]), "")
            left.sharex(by_unit.setdefault(unit, left))
            right.sharex(cells[0, 1])
            for j, (who, line) in enumerate(rows[~theirs].groupby("who", sort=False)):
                colour = self.colours[line["colour"].iloc[0]]
                left.vlines(line["x"], line["low"], line["high"], color=colour, lw=1)
                handles[str(who)] = left.plot(
                    line["x"], line["size"], f"{'os^Dv'[j % 5]}-", color=colour, ms=3.5
                )[0]
            people = rows[theirs]
            right.vlines(people["x"], people["low"], people["high"], color=ink(), lw=1)
            dots = right.plot(people["x"], people["size"], "o", color=ink(), ms=3.5)[0]
            left.set_title(textwrap.fill(str(name), 60), loc="left")
            left.set_yscale("symlog", linthresh=1, linscale=0.6)
            left.yaxis.set_major_formatter("{x:g}")
            left.set_ylabel("d")
            right.set_ylabel("g")
            count_axis(left.xaxis)
            left.set_xlabel(time_label(unit) if unit else "Not tested")
            right.set_xlabel("Age (months)")
        for axes in cells[len(effects) :].ravel():
            axes.remove()
        legend(figure, handles, {self.who: dots})

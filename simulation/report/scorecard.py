"""A scorecard: which effects each learner shows, over the amount heard, beside people's by age."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import GREY, count_axis, ink, legend
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.likeness import conditions_with
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, time_label, uncapitalised
from firstwords.simulation.scenario.published import Effect, Pooled, Study
from firstwords.simulation.statistics import scorecard
from firstwords.simulation.statistics.scorecard import NO_TEST, NOT_SHOWN, REVERSED, SHOWN, Mark

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_AMOUNTS = 4  # columns of the table for each learner; the figure has them all
_SAYS = {
    SHOWN: "It showed",
    REVERSED: "It showed the reverse of",
    NOT_SHOWN: "It was not found to show",
    NO_TEST: "Its replicates were too few, or too alike, to test",
}
_KEY = (
    "Yes: the effect is significant over the replicates, once all the tests of the scorecard are "
    "allowed for. No: it is not, which does not show that there is none. The number is d. A star "
    "marks a result that is not shown to hold for other test items. Nothing distracts a model, so "
    "its d can be many times any g of {who}: compare signs and orders, and not sizes."
)


def sections(view: View) -> list[Section]:
    if "scorecards" not in view.results.memo:
        studies = map(Study.model_validate, view.record.scenario.published)
        view.results.memo["scorecards"] = [(x, _marks(view, x)) for x in studies if x.effects]
    return [_section(view, *pair) for pair in view.results.memo["scorecards"]]


def _marks(view: View, study: Study) -> list[Mark]:
    probes = {x["name"]: x for x in view.record.scenario.probes}
    effects = {x.effect: x for x in study.effects if x.probe in probes}
    conditions = dict(zip(view.runs["key"], view.runs["condition"], strict=True))

    @cache
    def suited(name: str) -> set[str]:
        return conditions_with(view, study.when | effects[name].when, probes[effects[name].probe])

    def suits(effect: Effect, run: RunRow) -> bool:
        return conditions[run["key"]] in suited(effect.effect)

    return scorecard.marks(view.results, list(effects.values()), suits)


def _section(view: View, study: Study, marks: list[Mark]) -> Section:
    title = f"Scorecard beside {study.title}"
    if not marks:
        none = [] if study.if_matched else [Remark("No run repeats any of these experiments.")]
        return Section(title, none)
    rows = _rows(view, marks)
    unit = marks[0].finding.selection.unit  # type: ignore[union-attr]
    key = _KEY.format(who=study.who)
    picture = Picture(
        "scorecard",
        f"Left: each learner's d over {view.record.scenario.replicates} replicates, on a scale "
        f"that is logarithmic beyond 1. Right: the pooled g of {study.who}. Both have 95% "
        "intervals, which are not adjusted for the other tests. Above 0 is the effect.",
        _Scorecard(
            pd.concat([rows, _pooled(study)], ignore_index=True), unit, study.who, view.colours
        ),
    )
    links = pd.DataFrame([(x.effect, x.link) for x in study.effects], columns=["effect", "link"])
    parts: list[Element] = [
        picture,
        Grid("What stands for each effect in a learner.", links),
        Remark(study.note),
    ]
    said = [Remark(x, "" if i else title) for i, x in enumerate(_sentences(study, rows, unit))]
    return Section(title, parts, [*said, Grid(key, _table(study, rows, unit))])


def _rows(view: View, marks: list[Mark]) -> pd.DataFrame:
    runs = view.runs.set_index("key")
    return pd.DataFrame(
        {
            "effect": x.effect.effect,
            "who": runs.at[x.run["key"], "condition"],
            "colour": runs.at[x.run["key"], "colour"],
            "x": x.heard,
            **dict(zip(("size", "low", "high"), x.size, strict=True)),
            "difference": x.finding.estimate,
            "p_adjusted": x.finding.levels[0].difference.adjusted,
            "item_p_adjusted": x.finding.levels[1].difference.adjusted,
            "outcome": x.outcome,
            "narrow": x.outcome in (SHOWN, REVERSED) and not x.holds_over_items,
        }
        for x in marks
    )


def _pooled(study: Study) -> pd.DataFrame:
    return pd.DataFrame(
        {"effect": effect.effect, "who": study.who, "x": x.months, "size": x.g}
        | {"low": x.low, "high": x.high, "outcome": "published"}
        for effect in study.effects
        for x in effect.by_age or filter(None, [effect.overall])
    )


def _sentences(study: Study, rows: pd.DataFrame, unit: str) -> Iterator[str]:
    def named(effects: Any) -> str:
        return "; ".join(map(uncapitalised, effects))

    for who, own in rows.groupby("who", sort=False):
        last = own.sort_values("x", kind="stable").groupby("effect").tail(1).sort_index()
        when = _when(last["x"].max(), unit)
        when = when if last["x"].nunique() == 1 else "At the end"
        shown = last["effect"][last["outcome"] == SHOWN]
        count = "all" if len(shown) == len(last) else f"{len(shown)} of"
        said = [f"{when}, {who} showed {count} the {written(len(last), '#effect')} tested."]
        for outcome, verb in _SAYS.items() if len(shown) < len(last) else ():
            if len(effects := last["effect"][last["outcome"] == outcome]):
                said.append(f"{verb}: {named(effects)}.")
        first = own[own["x"] == own["x"].min()]
        if len(first) == len(last) < len(own):
            early = (first["outcome"] == SHOWN).sum()
            said.append(f"{_when(first['x'].min(), unit)}, it showed {early}.")
        if len(narrow := last["effect"][last["narrow"]]):
            said.append(f"These are not shown to hold for other test items: {named(narrow)}.")
        yield " ".join(said)
    if untested := [x.effect for x in study.effects if x.effect not in set(rows["effect"])]:
        yield f"No run repeats the conditions of: {named(untested)}."
    if open_ := [x.effect for x in study.effects if x.overall and x.overall.low <= 0]:
        yield f"For {study.who}, the 95% interval of the pooled g reaches 0 for: {named(open_)}."


def _when(heard: float, unit: str) -> str:
    return f"{'At' if unit == 'months' else 'After'} {checkpoint_text(round(heard, 2))} {unit}"


def _g(pooled: Pooled | None) -> str:
    return f"{pooled.g:.2f} [{pooled.low:.2f}, {pooled.high:.2f}]" if pooled else ""


def _table(study: Study, rows: pd.DataFrame, unit: str) -> pd.DataFrame:
    names = [x.effect for x in study.effects]
    columns = [("effect", names), (f"{study.who}, g", [_g(x.overall) for x in study.effects])]
    for who, own in rows.groupby("who", sort=False):
        amounts = np.unique(own["x"])
        for x in amounts[
            np.unique(np.linspace(0, len(amounts) - 1, _MOST_AMOUNTS).round()).astype(int)
        ]:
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
    unit: str
    who: str
    colours: dict[str, str]

    def plotted(self) -> pd.DataFrame:
        theirs = self.rows["outcome"] == "published"
        rows = self.rows.drop(columns=["colour", "narrow"])
        rows.insert(2, "unit", np.where(theirs, "months", self.unit))
        return rows

    def __call__(self, figure: "Figure") -> None:
        effects = dict(iter(self.rows.groupby("effect", sort=False)))
        across = min(2, len(effects))
        down = -(-len(effects) // across)
        figure.set_size_inches(4.9 * across + 0.4, 1.55 * down + 0.6)
        cells = figure.subplots(down, 2 * across, squeeze=False).reshape(-1, 2)
        handles: dict[str, Any] = {}
        for i, (name, rows) in enumerate(effects.items()):
            left, right = cells[i]
            for axes, first in zip(cells[i], cells[0], strict=True):
                axes.sharex(first)
                axes.sharey(first)
                axes.axhline(0, color=GREY, lw=0.9, dashes=(1, 2))
            theirs = rows["outcome"] == "published"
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
            if i >= len(effects) - across:
                left.set_xlabel(time_label(self.unit))
                right.set_xlabel("Age (months)")
        for axes in cells[len(effects) :].ravel():
            axes.remove()
        legend(figure, handles, {self.who: dots})

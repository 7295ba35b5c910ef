"""A scorecard: which effects each learner shows, over the amount heard, beside people's by age."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import evenly
from firstwords.simulation.report.elements import (
    Element,
    Grid,
    Picture,
    Remark,
    Section,
    under_heading,
)
from firstwords.simulation.report.published.likeness import conditions_with
from firstwords.simulation.report.scorecard_chart import PUBLISHED, ScorecardChart
from firstwords.simulation.report.synthetic import stamp_of, with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, uncapitalised
from firstwords.simulation.scenario.published import Effect, Pooled, Study
from firstwords.simulation.statistics.numbers import interval, number
from firstwords.simulation.summaries import scorecard
from firstwords.simulation.summaries.scorecard import (
    NARROW,
    NO_TEST,
    NOT_SHOWN,
    REVERSED,
    SHOWN,
    Mark,
)

_MOST_AMOUNTS = 4  # columns of the table for each learner; the figure has them all
_SAYS = {
    SHOWN: "It showed",
    REVERSED: "It showed the reverse of",
    NARROW: "A difference was not shown to hold beyond these very stimuli for",
    NOT_SHOWN: "No difference was found for",
    NO_TEST: "The replicates or the test items were too few to test",
}
_KEY = (
    "Yes: the effect is significant over the replicates and over the test items, once all the "
    "tests of the scorecard are allowed for. A star says that it is not shown for other lists of "
    "familiarisation. Unsure: a difference is significant over the replicates alone. No: not even "
    "that, which does not show that there is none. The number is d. Nothing distracts a model, so "
    "its d can be many times any g of {who}: compare signs and orders, and not sizes."
)


@dataclass
class _Card:
    """`rows` has one for each effect, condition (`who`) and amount heard that was tested."""

    study: Study
    rows: pd.DataFrame
    untested: dict[str, str]  # why, for each effect that has no row

    @property
    def probes(self) -> list[str]:
        tested = set(self.rows["effect"])
        return [effect.probe for effect in self.study.effects if effect.effect in tested]


def _cards(view: View) -> list[_Card]:
    if "scorecards" not in view.results.memo:
        studies = map(Study.model_validate, view.record.scenario.published)
        view.results.memo["scorecards"] = [_card(view, study) for study in studies if study.effects]
    return view.results.memo["scorecards"]


def _card(view: View, study: Study) -> _Card:
    probes = {options["name"] for options in view.record.scenario.probes}
    effects = [effect for effect in study.effects if effect.probe in probes]
    suited = {}
    for effect in effects:
        suited[effect.effect] = conditions_with(view, study.when | effect.when, effect.probe)
    runs = view.runs.set_index("key")[["condition", "colour"]].to_dict("index")

    def suits(effect: Effect, run: RunRow) -> bool:
        return runs[run["key"]]["condition"] in suited[effect.effect]

    marks, untested = scorecard.marks(view.results, effects, suits)
    rows = [_row(mark, **runs[mark.run["key"]]) for mark in marks]
    return _Card(study, pd.DataFrame(rows or {"effect": []}), untested)


def _row(mark: Mark, condition: str, colour: str) -> dict[str, Any]:
    finding = mark.finding
    size, low, high = finding.tested.effect
    return {
        "effect": mark.effect.effect,
        "who": condition,
        "colour": colour,
        "unit": mark.unit,
        "heard": mark.heard,
        "size": size,
        "low": low,
        "high": high,
        "difference": finding.estimate,
        "p_adjusted": finding.basis.difference.adjusted,
        "replicate_p_adjusted": finding.tested.replicates.difference.adjusted,
        "outcome": mark.outcome,
        "narrow": mark.only_for_these_lists,
    }


def _first_visits(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.loc[rows.groupby(["who", "effect"])["heard"].idxmin()].sort_index()


def _last_visits(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.loc[rows.groupby(["who", "effect"])["heard"].idxmax()].sort_index()


def _when(rows: pd.DataFrame, otherwise: str) -> str:
    """The start of a sentence, which gives the amount heard if all the rows have the same."""
    (unit, heard), *others = set(zip(rows["unit"], rows["heard"].round(2), strict=True))
    if others:
        return otherwise
    return f"{'At' if unit == 'months' else 'After'} {checkpoint_text(heard)} {unit}"


def _counts(rows: pd.DataFrame) -> tuple[int, int]:
    """Of the effects shown, and of those tested."""
    return (rows["outcome"] == SHOWN).sum(), (rows["outcome"] != NO_TEST).sum()


def openings(view: View) -> Iterator[list[str]]:
    for card in _cards(view):
        if card.rows.empty:
            continue
        last = _last_visits(card.rows)
        who = card.study.who
        tallies = []
        for condition, rows in last.groupby("who", sort=False):
            shown, tested = _counts(rows)
            if tested:
                tallies.append(f"{condition} showed {shown} of {tested}")
        if tallies:
            when = uncapitalised(_when(last, "At the end"))
            answer = f"Of the testable effects studied in {who}, {series(tallies, most=3)} {when}."
        else:
            answer = f"None of the effects studied in {who} could be tested."
        yield with_its_data([answer], view.record, card.probes)


def sections(view: View) -> list[Section]:
    return [_section(view, card) for card in _cards(view)]


def _section(view: View, card: _Card) -> Section:
    study = card.study
    title = f"Scorecard beside {study.title}"
    absent = list(_why_absent(view, card))
    if card.rows.empty:
        return Section(title, [Remark(why) for why in absent])
    ours_and_theirs = pd.concat([card.rows, _published_rows(study)], ignore_index=True)
    replicates = written(view.record.scenario.replicates, "#replicate")
    picture = Picture(
        "scorecard",
        f"Left: each learner's d over {replicates}, on a scale that is logarithmic beyond 1. "
        f"Right: the pooled g of {study.who}. Both have 95% intervals, which are not adjusted for "
        "the other tests. Above 0 is the effect.",
        ScorecardChart(ours_and_theirs, study.who, view.colours),
        stamp=stamp_of(view.record, card.probes),
    )
    links = [(effect.effect, effect.link) for effect in study.effects]
    parts: list[Element] = [
        picture,
        Grid(
            "What stands for each effect in a learner.",
            pd.DataFrame(links, columns=["effect", "link"]),
        ),
        Remark(study.note),
    ]
    paragraphs = under_heading(title, [*_conclusions(view, card), *absent])
    return Section(title, parts, [*paragraphs, Grid(_KEY.format(who=study.who), _table(card))])


def _published_rows(study: Study) -> pd.DataFrame:
    rows = []
    for effect in study.effects:
        labels = {"effect": effect.effect, "who": study.who, "unit": "months", "outcome": PUBLISHED}
        for pooled in effect.by_age or filter(None, [effect.overall]):
            figures = {
                "heard": pooled.months,
                "size": pooled.g,
                "low": pooled.low,
                "high": pooled.high,
            }
            rows.append(labels | figures)
    return pd.DataFrame(rows)


def _named(effects: Iterable[str]) -> str:
    return "; ".join(effects)


def _conclusions(view: View, card: _Card) -> Iterator[str]:
    """Paragraphs."""
    for condition, rows in card.rows.groupby("who", sort=False):
        last = _last_visits(rows)
        sentences = [f"{_when(last, 'At the end')}, {condition} {_tally(last)}."]
        if set(last["outcome"]) != {SHOWN}:
            for outcome, start in _SAYS.items():
                effects = last["effect"][last["outcome"] == outcome]
                if len(effects):
                    sentences.append(f"{start}: {_named(effects)}.")
        if len(rows) > len(last):
            first = _first_visits(rows)
            sentences.append(f"{_when(first, 'At the first visit')}, it {_tally(first)}.")
        yield " ".join(with_its_data(sentences, view.record, card.probes))

    doubtful = []
    for effect in card.study.effects:
        if effect.overall and effect.overall.low <= 0 <= effect.overall.high:
            doubtful.append(effect.effect)
    if doubtful:
        yield (
            f"For {card.study.who}, the 95% interval of the pooled g includes 0 for: "
            f"{_named(doubtful)}."
        )


def _tally(rows: pd.DataFrame) -> str:
    shown, tested = _counts(rows)
    if not tested:
        return "could be tested for no effect"
    return f"showed {shown} of the {written(tested, '#effect')} that could be tested"


def _why_absent(view: View, card: _Card) -> Iterator[str]:
    probes = {options["name"] for options in view.record.scenario.probes}
    accounted_for = {*card.rows["effect"], *card.untested}
    unasked = []
    unlike = []
    for effect in card.study.effects:
        if effect.effect in accounted_for:
            continue
        if effect.probe in probes:
            unlike.append(effect.effect)
        else:
            unasked.append(f"{effect.effect} ({effect.probe})")
    if unasked:
        yield f"The scenario has no probe of the name given for: {_named(unasked)}."
    if unlike:
        yield f"No run repeats the conditions of: {_named(unlike)}."
    for name, why in card.untested.items():
        yield f"{name} was not tested. {why}"


def _table(card: _Card) -> pd.DataFrame:
    effects = card.study.effects
    headings = ["effect", f"{card.study.who}, g"]
    columns = [[effect.effect for effect in effects], [_g(effect.overall) for effect in effects]]
    for (condition, unit), rows in card.rows.groupby(["who", "unit"], sort=False):
        amounts = np.unique(rows["heard"])
        for heard in amounts[evenly(len(amounts), _MOST_AMOUNTS)]:
            visit = rows[rows["heard"] == heard].to_dict("records")
            cells = {row["effect"]: _cell(row) for row in visit}
            headings.append(f"{condition}, {checkpoint_text(round(heard, 2))} {unit}")
            columns.append([cells.get(effect.effect, "") for effect in effects])
    return pd.DataFrame(zip(*columns, strict=True), columns=headings)


def _g(pooled: Pooled | None) -> str:
    return interval(pooled.g, pooled.low, pooled.high, 2) if pooled else ""


def _cell(row: dict[Any, Any]) -> str:
    outcome = f"{row['outcome']}*" if row["narrow"] else row["outcome"]
    size = number(row["size"], 1)
    return f"{outcome}\N{NO-BREAK SPACE}{size}" if size else outcome

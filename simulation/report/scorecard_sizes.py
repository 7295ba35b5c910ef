"""The part of a scorecard that puts simulated and real infants' effect sizes on one axis."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.report.elements import Grid, Picture
from firstwords.simulation.report.scorecard_chart import SCALE, ByAgeChart, SizesChart
from firstwords.simulation.report.scorecard_signs import g_text
from firstwords.simulation.scenario.published import Study
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries.effect_sizes import ABOVE, BELOW, INSIDE, Size

_MISSES = {ABOVE: "Too large", BELOW: "Too small"}
_MEANING = (
    "g is a difference over the standard deviation between {who}. A learner's is that of many "
    "simulated infants, at the real ones' age and usual number of trials. An effect that set a "
    "scale is no prediction, and is not counted."
)
_INTERVALS = "Bars are 95% intervals, which for a learner are over the study's replicates."


@dataclass
class Sizes:
    """`rows` has one for each effect and condition (`who`), and `by_age` one for each age too."""

    study: Study
    rows: pd.DataFrame
    by_age: pd.DataFrame

    @classmethod
    def of(cls, study: Study, sizes: list[Size], runs: Mapping[Any, Mapping]) -> "Sizes":
        rows = pd.DataFrame([_row(size, runs[size.run["key"]]) for size in sizes])
        is_overall = pd.Series([size.is_overall for size in sizes])
        return cls(study, rows[is_overall], rows[~is_overall])

    @property
    def _predictions(self) -> pd.DataFrame:
        return self.rows[self.rows["outcome"].isin([INSIDE, *_MISSES])]

    def answer(self) -> str:
        who = self.study.who
        tallies = [
            f"{(rows['outcome'] == INSIDE).sum()} of {len(rows)} for {condition}"
            for condition, rows in self._predictions.groupby("who", sort=False)
        ]
        if not tallies:
            return f"No predicted effect has a figure of {who} to be compared with."
        return (
            f"The predicted effects that lie inside the 95% intervals of real {who} are "
            f"{series(tallies, most=3)}."
        )

    def conclusions(self) -> Iterator[list[str]]:
        """The sentences of each paragraph."""
        for condition, rows in self._predictions.groupby("who", sort=False):
            inside = (rows["outcome"] == INSIDE).sum()
            sentences = [
                f"Of {written(len(rows), '#predicted effect')}, {condition} has {inside} inside "
                f"the intervals of real {self.study.who}."
            ]
            for outcome, start in _MISSES.items():
                effects = rows["effect"][rows["outcome"] == outcome]
                if len(effects):
                    sentences.append(f"{start}: {'; '.join(effects)}.")
            yield sentences

    def table(self) -> Grid:
        published = {effect.effect: g_text(effect.overall) for effect in self.study.effects}
        table: dict[str, dict[str, str]] = {}
        for row in self.rows.to_dict("records"):
            labels = {
                "effect": row["effect"],
                "age (months)": f"{row['months']:g}",
                "trials": f"{row['trials']:,}",
                f"{self.study.who}, g": published[row["effect"]],
            }
            own = table.setdefault(row["effect"], labels)
            own[f"{row['who']}, g"] = f"{number(round(row['g'], 2), 2)} {row['outcome']}"
        caption = _MEANING.format(who=self.study.who)
        return Grid(caption, pd.DataFrame(table.values()).fillna(""))

    def pictures(self, colours: Mapping[str, str]) -> Iterator[Picture]:
        who = self.study.who
        caption = _MEANING.format(who=who)
        yield Picture("scorecard", caption, SizesChart(self.rows, who, colours), basis=_INTERVALS)
        if len(self.by_age):
            caption = "Effect sizes at each age, from the learner's visit that was nearest to it."
            chart = ByAgeChart(self.by_age, who, colours)
            yield Picture("scorecard-by-age", caption, chart, basis=_INTERVALS)


def _row(size: Size, run: Mapping) -> dict[str, Any]:
    published = size.pooled.model_dump(include={"g", "low", "high"}) if size.pooled else {}
    return {
        "effect": size.effect.effect,
        "who": run["condition"],
        "colour": run["colour"],
        "months": size.months,
        "trials": size.trials,
        "g": size.g,
        "low": size.low,
        "high": size.high,
        "outcome": SCALE if size.effect.sets_a_scale else size.outcome,
        **{f"published_{name}": published.get(name, float("nan")) for name in ("g", "low", "high")},
    }

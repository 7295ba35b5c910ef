"""The part of a scorecard that says whether a learner's own preference goes people's way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.report.charts import evenly
from firstwords.simulation.report.elements import Grid, Picture
from firstwords.simulation.report.scorecard_chart import SignsChart
from firstwords.simulation.results.quantity import checkpoint_text, uncapitalised
from firstwords.simulation.scenario.published import Pooled, Study
from firstwords.simulation.statistics.numbers import interval
from firstwords.simulation.summaries.scorecard import (
    NARROW,
    NO_TEST,
    NOT_SHOWN,
    REVERSED,
    SHOWN,
    Mark,
)

_MOST_AMOUNTS = 4  # columns of the table for each learner; the figure's CSV has them all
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
    "that, which does not show that there is none. For sizes, give the probes `months`."
)


def g_text(pooled: Pooled | None) -> str:
    return interval(pooled.g, pooled.low, pooled.high, 2) if pooled else ""


@dataclass
class Signs:
    """`rows` has one for each effect, condition (`who`) and amount heard that was tested."""

    study: Study
    rows: pd.DataFrame

    @classmethod
    def of(cls, study: Study, marks: list[Mark], runs: Mapping[Any, Mapping]) -> "Signs":
        return cls(study, pd.DataFrame([_row(mark, runs[mark.run["key"]]) for mark in marks]))

    def answer(self) -> str:
        last = _last_visits(self.rows)
        who = self.study.who
        tallies = []
        for condition, rows in last.groupby("who", sort=False):
            shown, tested = _counts(rows)
            if tested:
                tallies.append(f"{condition} showed {shown} of {tested}")
        if not tallies:
            return f"None of the effects studied in {who} could be tested."
        when = uncapitalised(_when(last, "At the end"))
        return f"Of the testable effects studied in {who}, {series(tallies, most=3)} {when}."

    def conclusions(self) -> Iterator[list[str]]:
        """The sentences of each paragraph."""
        for condition, rows in self.rows.groupby("who", sort=False):
            last = _last_visits(rows)
            sentences = [f"{_when(last, 'At the end')}, {condition} {_tally(last)}."]
            if set(last["outcome"]) != {SHOWN}:
                for outcome, start in _SAYS.items():
                    effects = last["effect"][last["outcome"] == outcome]
                    if len(effects):
                        sentences.append(f"{start}: {'; '.join(effects)}.")
            if len(rows) > len(last):
                first = _first_visits(rows)
                sentences.append(f"{_when(first, 'At the first visit')}, it {_tally(first)}.")
            yield sentences

    def table(self) -> Grid:
        outcomes = self._outcomes()
        published = {effect.effect: g_text(effect.overall) for effect in self.study.effects}
        outcomes.insert(0, f"{self.study.who}, g", outcomes.index.map(published))
        return Grid(_KEY, outcomes.reset_index(names="effect"))

    def pictures(self, colours: Mapping[str, str]) -> Iterator[Picture]:
        yield Picture("scorecard", _KEY, SignsChart(self.rows, self._outcomes()))

    def _outcomes(self) -> pd.DataFrame:
        """Effects x visits."""
        columns = {}
        for (condition, unit), rows in self.rows.groupby(["who", "unit"], sort=False):
            amounts = np.unique(rows["heard"])
            for heard in amounts[evenly(len(amounts), _MOST_AMOUNTS)]:
                visit = rows[rows["heard"] == heard].set_index("effect")
                cells = visit["outcome"] + np.where(visit["narrow"], "*", "")
                columns[f"{condition}, {checkpoint_text(round(heard, 2))} {unit}"] = cells
        return pd.DataFrame(columns, index=self.rows["effect"].unique()).fillna("")


def _row(mark: Mark, run: Mapping) -> dict[str, Any]:
    finding = mark.finding
    return {
        "effect": mark.effect.effect,
        "who": run["condition"],
        "unit": mark.unit,
        "heard": mark.heard,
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


def _tally(rows: pd.DataFrame) -> str:
    shown, tested = _counts(rows)
    if not tested:
        return "could be tested for no effect"
    return f"showed {shown} of the {written(tested, '#effect')} that could be tested"

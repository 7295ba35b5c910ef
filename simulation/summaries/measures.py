"""Measures as means over replicates. Every table and curve of a measure comes from here."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import decimals_for, interval, number

# Ends that lie further apart than this share of their mean are not one point of a curve.
_RAGGED = 0.1


def within_range(means: pd.DataFrame, quantity: Quantity) -> pd.DataFrame:
    """With their intervals cut to the values that are possible."""
    return means.assign(
        low=means["low"].clip(quantity.low, quantity.high),
        high=means["high"].clip(quantity.low, quantity.high),
    )


def mean_text(mean: float, quantity: Quantity) -> str:
    return number(mean, decimals_for(mean, of_things=quantity.is_number_of_things))


def with_intervals(rows: pd.DataFrame, by: list[str], quantity: Quantity) -> pd.DataFrame:
    """The mean over replicates, with a 95% interval within the declared range, and as `text`.

    An infinite value is a time that was never reached. A level that has one has no mean.
    """
    never = np.isinf(rows["value"])
    means = summarise(rows.assign(value=rows["value"].mask(never)), by)
    missed = np.zeros(len(means), int)
    if never.any():
        levels = [rows[name] for name in by]
        missed = never.groupby(levels, sort=False, dropna=False, observed=True).sum().to_numpy()
        means.loc[missed > 0, ["mean", "low", "high"]] = np.nan
    means = within_range(means, quantity)

    replicates = rows["replicate"].nunique()
    texts = []
    figures = means[["mean", "low", "high"]].to_numpy(float).tolist()
    for (mean, low, high), reached, unreached in zip(figures, means["n"], missed, strict=True):
        decimals = decimals_for(mean or high, of_things=quantity.is_number_of_things)
        text = interval(mean, low, high, decimals)
        if unreached:
            texts.append(f"not reached in {unreached} of {reached + unreached}")
        elif 0 < reached < replicates:
            texts.append(f"{text} (n = {reached})")
        else:
            texts.append(text)
    return means.assign(text=texts)


class Measures:
    """The measures of some runs, by probe and measure.

    `frame` has the columns of measures.csv, and its columns `conditions` tell conditions apart.
    `declared` has each probe's quantities.

    A *summary* has a row for each condition, group and checkpoint, with `mean`, `low`, `high`, `n`
    and `text`. It is empty if there is no such measure.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        conditions: Sequence[str],
        declared: Mapping[str, Mapping[str, Quantity]],
        replicates: int,
    ) -> None:
        self.conditions = list(conditions)
        self.declared = declared
        self.replicates = replicates
        frame = _with_common_ends(frame, self.conditions)
        self._ragged = frame["ragged"].any() and not frame["final"].all()
        self._rows = dict(iter(frame.groupby(["probe", "measure"], sort=False)))
        self._summaries: dict[tuple, pd.DataFrame] = {}

    @property
    def names(self) -> list[tuple[str, str]]:
        """Each probe and measure that has a value."""
        return list(self._rows)

    @property
    def over_replicates(self) -> str:
        """What a caption says of these means."""
        if self.replicates == 1:
            return "One replicate."
        said = f"Means of {self.replicates} replicates, with 95% intervals where they differ."
        if self._ragged:
            said += " A point on a curve has only those that got so far."
        return said

    @property
    def pooled(self) -> str:
        """What a caption says if it takes every replicate's cases together."""
        if self.replicates == 1:
            return "One replicate."
        return f"All {self.replicates:,} replicates are pooled."

    def of_one_replicate(self, replicate: int) -> str:
        """What a caption says if it shows only this one."""
        if self.replicates == 1:
            return "One replicate."
        return f"Only replicate {replicate:,} of {self.replicates:,} is shown."

    def of_probe(self, probe: str) -> list[str]:
        return [measure for name, measure in self._rows if name == probe]

    def quantity(self, probe: str, measure: str) -> Quantity:
        """Of an undeclared measure, nothing is assumed."""
        return self.declared.get(probe, {}).get(measure) or Quantity(measure)

    def rows(self, probe: str, measure: str) -> pd.DataFrame:
        """Each replicate's values."""
        return self._rows.get((probe, measure), pd.DataFrame())

    def overall_rows(self, probe: str, measure: str) -> pd.DataFrame:
        """Each replicate's values over all items, with test-only speakers apart from the others.

        `group` then says which they are.
        """
        rows = self.rows(probe, measure)
        if rows.empty:
            return rows
        by_part = rows["group_by"] == "speaker_part"
        pooled = rows["group_by"] == "all"
        if not by_part.any():
            return rows[pooled]
        runs = [rows[name] for name in (*self.conditions, "replicate")]
        # A run with no test-only speakers has only trainable ones.
        pooled &= ~by_part.groupby(runs).transform("any")
        return rows.assign(group=rows["group"].mask(pooled, "trainable"))[by_part | pooled]

    def overall(self, probe: str, measure: str) -> pd.DataFrame:
        """The summary of `overall_rows`."""
        key = probe, measure
        if key not in self._summaries:
            rows = self.overall_rows(probe, measure)
            self._summaries[key] = self.summarised(rows, self.quantity(probe, measure))
        return self._summaries[key].copy()

    def summary(
        self, probe: str, measure: str, group_by: str = "all", *, final: bool = False
    ) -> pd.DataFrame:
        """For each group of one grouping; with `final`, at the end alone."""
        key = probe, measure, group_by, final
        if key not in self._summaries:
            rows = self.rows(probe, measure)
            if len(rows):
                wanted = rows["group_by"] == group_by
                rows = rows[wanted & rows["final"]] if final else rows[wanted]
            self._summaries[key] = self.summarised(rows, self.quantity(probe, measure))
        return self._summaries[key].copy()

    def summarised(self, rows: pd.DataFrame, quantity: Quantity) -> pd.DataFrame:
        """The summary of any rows that are laid out as those of a measure."""
        if rows.empty:
            return pd.DataFrame()
        by = [*self.conditions, "group", "unit", "checkpoint", "final"]
        if "ragged" in rows:
            by.append("ragged")
        means = with_intervals(rows, by, quantity)
        # A point on the way that few replicates have would be a mean of odd cases.
        return means[means["final"] | (2 * means["n"] > self.replicates)]

    def chance(self, probe: str, measure: str, summary: pd.DataFrame) -> np.ndarray:
        """For each row of a summary that has a `group_by` column; NaN if none is known.

        The first of the `conditions` must name a condition by itself.
        """
        chance = self.quantity(probe, measure).chance
        if not isinstance(chance, str):
            return np.full(len(summary), np.nan if chance is None else chance)
        measured = self.rows(probe, chance)
        if measured.empty:
            return np.full(len(summary), np.nan)
        by = [self.conditions[0], "group_by", "group"]
        levels = measured.groupby(by)["value"].mean().to_dict()
        found = []
        for condition, group_by, group in summary[by].itertuples(index=False):
            of_all_items = levels.get((condition, "all", "all"), np.nan)
            found.append(levels.get((condition, group_by, group), of_all_items))
        return np.array(found)


def _with_common_ends(frame: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """Replicates can end a few tokens apart, and their ends are still one point of a curve.

    So the `checkpoint` of an end becomes the mean of the ends, and `own_checkpoint` keeps what it
    was. Where replicates drew their lengths, that mean lies on no curve, and is marked `ragged`.
    """
    final = frame[frame["final"]]
    ends = final.groupby([*conditions, "probe"])["checkpoint"]
    earliest = ends.transform("min")
    latest = ends.transform("max")
    mean = ends.transform("mean")
    ragged = latest - earliest > _RAGGED * mean

    common = mean.where(final["unit"] == "months", mean.round())
    # A mean of equal ages can be a rounding error away from them.
    common = common.where(latest > earliest, earliest)
    checkpoints = common.reindex(frame.index).fillna(frame["checkpoint"])
    if not (checkpoints % 1).any():
        checkpoints = checkpoints.astype(int)
    return frame.assign(
        checkpoint=checkpoints,
        own_checkpoint=frame["checkpoint"],
        ragged=ragged.reindex(frame.index, fill_value=False),
    )

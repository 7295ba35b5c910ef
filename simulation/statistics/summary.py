"""The final figures of each condition, for the terminal and the top of the report."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import Results
from firstwords.simulation.results.quantity import Quantity, uncapitalised
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.replicates import ROUNDING


def interval(mean: float, low: float, high: float) -> str:
    if not np.isfinite(mean):
        return ""
    digits = ",.0f" if abs(mean) >= 100 else ".1f" if abs(mean) >= 10 else ".3f"
    if 0 < abs(mean) < 0.01:
        digits = f".{min(8, 1 - int(np.floor(np.log10(abs(mean)))))}f"
    spread = np.isfinite(low) and high - low > 2 * ROUNDING * abs(mean)
    return f"{mean:{digits}} [{low:{digits}}, {high:{digits}}]" if spread else f"{mean:{digits}}"


def over_replicates(count: int) -> str:
    if count == 1:
        return "One replicate."
    return f"Means of {count} replicates, with 95% intervals where they differ."


def with_intervals(rows: pd.DataFrame, by: list[str], quantity: Quantity) -> pd.DataFrame:
    """The mean over replicates as `text`, with a 95% interval within the declared range."""
    never = np.isinf(rows["value"])
    found = summarise(rows.assign(value=rows["value"].mask(never)), by)
    nevers = never.groupby([rows[x] for x in by], sort=False, observed=True).sum().to_numpy()
    found.loc[nevers > 0, ["mean", "low", "high"]] = np.nan
    found[["low", "high"]] = found[["low", "high"]].clip(quantity.low, quantity.high)
    replicates = rows["replicate"].nunique()
    found["text"] = [
        f"not reached in {missed} of {n + missed}"
        if missed
        else interval(*numbers) + (f" (n = {n})" if 0 < n < replicates else "")
        for numbers, n, missed in zip(
            found[["mean", "low", "high"]].to_numpy(float), found["n"], nevers, strict=True
        )
    ]
    return found


def learner_names(results: Results, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with a mark on each learner that is not incremental."""
    runs = results.runs.drop_duplicates(results.factors)[[*results.factors, "incremental"]]
    marked = ~rows.merge(runs, "left", on=results.factors)["incremental"].to_numpy(bool)
    names = rows["learner"].astype(str)
    return rows.assign(learner=names.where(~marked, names + " (non-incremental)"))


def overall(rows: pd.DataFrame, run: list[str]) -> pd.DataFrame:
    """One measure's overall rows, with test-only speakers kept apart from the others.

    `group` then says which they are. The columns `run` tell runs apart.
    """
    parted = rows["group_by"] == "speaker_part"
    pooled = rows["group_by"] == "all"
    if not parted.any():
        return rows[pooled]
    # A run with no test-only speakers has only trainable ones.
    pooled &= ~parted.groupby([rows[name] for name in run]).transform("any")
    return rows.assign(group=rows["group"].mask(pooled, "trainable"))[parted | pooled]


def headlines(results: Results) -> dict[str, pd.DataFrame]:
    """A table for each headline measure of each probe; if there is none, one of every measure."""
    if "headlines" not in results.memo:
        results.memo["headlines"] = _headlines(results)
    return results.memo["headlines"]


def _headlines(results: Results) -> dict[str, pd.DataFrame]:
    final = learner_names(
        results, pd.concat(results.measures_by_run(final=True), ignore_index=True)
    )
    measures = dict(iter(final.groupby(["probe", "measure"], sort=False)))
    quantities = {key: results.record.quantity(*key) for key in measures}
    by = [*results.factors, "group"]

    def rows_of(probe: str, measure: str, group_by: str) -> pd.DataFrame:
        rows = measures.get((probe, measure), final[:0])
        if group_by == "all":
            return overall(rows, [*results.factors, "replicate"])
        return rows[rows["group_by"] == group_by]

    tables = {}
    for (probe, measure), quantity in quantities.items():
        if not quantity.headline or (rows := rows_of(probe, measure, quantity.headline)).empty:
            continue
        found = with_intervals(rows, by, quantity)
        # The title has the whole label, and a long one would crowd the table.
        heading = uncapitalised(quantity.label) if len(quantity.label) < 20 else "mean"
        columns = [(heading, found["text"])]
        if quantity.interval:
            ends = (rows_of(probe, x, quantity.headline) for x in quantity.interval)
            found = _over_words(found, ends, by, results.record.children)
            columns = [
                (f"{heading} [95% interval]", found["text"]),
                ("over", found["over"]),
            ]
        if isinstance(quantity.chance, int | float):
            columns.append(("chance", f"{quantity.chance:.3f}"))
        for other in (quantity.chance, *quantity.baselines):
            if (probe, other) in measures:
                means = rows_of(probe, str(other), quantity.headline).groupby(by)["value"].mean()
                levels = means.reindex(pd.MultiIndex.from_frame(found[by]))
                name = "chance" if other == quantity.chance else quantities[probe, other].label
                texts = [
                    f"{x:.4f}" if quantity.interval and np.isfinite(x) else interval(x, x, x)
                    for x in levels
                ]
                # A baseline that equals chance throughout says nothing more.
                if not any(x == "chance" and list(same) == texts for x, same in columns):
                    columns.append((uncapitalised(name), texts))
        rivals = sum(x.label == quantity.label and bool(x.headline) for x in quantities.values())
        title = uncapitalised(quantity.label) + (f" ({probe})" if rivals > 1 else "")
        tables[title] = _table(found[by], quantity.headline, columns)
    if tables:
        return tables
    every = [
        with_intervals(rows, [*by, "probe", "measure"], quantity)
        for key, quantity in quantities.items()
        if len(rows := rows_of(key[0], key[1], "all"))
    ]
    if not every:
        return {}
    found = pd.concat(every, ignore_index=True)
    return {"measures": _table(found[[*by, "probe", "measure"]], "all", [("value", found["text"])])}


def _over_words(
    found: pd.DataFrame, ends: Iterable[pd.DataFrame], by: list[str], child: str
) -> pd.DataFrame:
    """Each condition with the probe's own interval, and then the mean of any several children."""
    conditions = pd.MultiIndex.from_frame(found[by])
    low, high = (x.groupby(by)["value"].mean().reindex(conditions).to_numpy() for x in ends)
    found = found.assign(low=low, high=high, over="words")
    if child in by:
        means = summarise(found.rename(columns={"mean": "value"}), [x for x in by if x != child])
        means = means[means["n"] > 1]
        means = means.assign(**{child: "mean of " + means["n"].astype(str)}, over="children")
        found = pd.concat([found, means], ignore_index=True)
    return found.assign(text=[signed(*x) for x in found[["mean", "low", "high"]].to_numpy(float)])


def signed(mean: float, low: float, high: float) -> str:
    """A small difference with its interval."""
    return f"{mean:+.4f} [{low:+.4f}, {high:+.4f}]"


def _table(labels: pd.DataFrame, group_by: str, columns: list[tuple[str, Any]]) -> pd.DataFrame:
    """Users name factors and measures, so two columns may have one name."""
    if group_by == "all" and (labels["group"] == "all").all():
        table = labels.drop(columns="group")
    else:
        table = labels.rename(columns={"group": "speakers" if group_by == "all" else group_by})
    for name, values in columns:
        table.insert(table.shape[1], name, values, allow_duplicates=True)
    return table

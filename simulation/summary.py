"""The final figures of each condition, for the terminal and the top of the report."""

import numpy as np
import pandas as pd

from firstwords.simulation.results import Results
from firstwords.simulation.statistics.intervals import summarise

# For each headline measure: how its items are grouped, and the measures to stand beside it.
_HEADLINES = {
    "accuracy": ("all", ["chance", "frequency_baseline"]),
    "ap": ("list", ["chance_ap"]),
    "ap_published": ("list", ["chance_ap_published"]),
}


def interval(mean: float, low: float, high: float) -> str:
    if not np.isfinite(mean):
        return ""
    digits = ",.0f" if abs(mean) >= 100 else ".1f" if abs(mean) >= 10 else ".3f"
    if 0 < abs(mean) < 0.01:
        digits = f".{min(8, 1 - int(np.floor(np.log10(abs(mean)))))}f"
    spread = np.isfinite(low) and high - low > 1e-9 * abs(mean)
    return f"{mean:{digits}} [{low:{digits}}, {high:{digits}}]" if spread else f"{mean:{digits}}"


def over_replicates(count: int) -> str:
    if count == 1:
        return "One replicate."
    return f"Means of {count} replicates, with 95% intervals where they differ."


def with_intervals(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The mean over replicates as `text`, with a 95% interval kept within the possible values."""
    never = np.isinf(rows["value"])
    found = summarise(rows.assign(value=rows["value"].mask(never)), by)
    nevers = never.groupby([rows[x] for x in by], sort=False, observed=True).sum().to_numpy()
    found.loc[nevers > 0, ["mean", "low", "high"]] = np.nan
    if rows["value"].min() >= 0:
        found[["low", "high"]] = found[["low", "high"]].clip(
            0, 1 if rows["value"].max() <= 1 else None
        )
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


def headlines(results: Results) -> dict[str, pd.DataFrame]:
    """A table for each headline measure of each probe; if there is none, one of every measure."""
    final = pd.concat(frame[frame["final"]] for frame in results.measures_by_run())
    final = learner_names(results, final)
    tables = {}
    for (probe, measure), rows in final.groupby(["probe", "measure"], sort=False):
        group_by, beside = _HEADLINES.get(measure, (None, []))
        if not (rows["group_by"] == group_by).any():
            continue
        by = [*results.factors, *(["group"] if group_by != "all" else [])]
        own = final[(final["probe"] == probe) & (final["group_by"] == group_by)]
        table = with_intervals(own[own["measure"] == measure], by)
        table = table[[*by, "text"]].rename(columns={"text": measure})
        for other in beside:
            means = own[own["measure"] == other].groupby(by, sort=False)["value"].mean()
            table[other] = [f"{x:.3f}" for x in means] if len(means) else ""
        tables[measure if probe in (measure, "categories") else f"{measure} ({probe})"] = table
    overall = final[final["group_by"] == "all"]
    if not tables and len(overall):
        by = [*results.factors, "probe", "measure"]
        tables["measures"] = with_intervals(overall, by)[[*by, "text"]].rename(
            columns={"text": "value"}
        )
    return tables


def corpus_line(record: dict) -> str:
    """What was heard, in a phrase. Synthetic data are always called so."""
    names = [
        x["source"].replace("\\", "/").rstrip("/").rpartition("/")[2]
        + (" (synthetic)" if x["synthetic"] and "synthetic" not in x["source"].lower() else "")
        for x in record["corpora"].values()
    ]
    return ", ".join(dict.fromkeys(names))


def hypothesis_levels(row: dict) -> pd.DataFrame:
    """One row of hypotheses.csv as a line for each thing that it could generalise over."""
    lines = []
    for prefix, count, over in (
        ("", "replicates", "replicates"),
        ("item_", "items", "items"),
        ("speaker_", "speakers", row["speaker_unit"]),
    ):
        if np.isfinite(row[count]):
            p, adjusted = row[f"{prefix}p"], row[f"{prefix}p_adjusted"]
            line = {
                "over": f"{over}: {row[count]:.0f}",
                "estimate [95% interval]": interval(
                    row["estimate"], row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
                ),
                "p": _p(p),
                "p (Holm)": _p(adjusted),
            }
            if np.isfinite(row["margin"]):
                line["equivalence p (Holm)"] = _p(row[f"{prefix}equivalence_p_adjusted"])
            effect = (
                row[x] if not prefix else np.nan
                for x in ("effect_size", "effect_low", "effect_high")
            )
            lines.append(line | {"effect size": interval(*effect)})
    return pd.DataFrame(lines)


def _p(p: float) -> str:
    return "" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"

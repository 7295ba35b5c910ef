"""A fit in sentences and small tables, for the terminal and the report alike."""

import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import written
from firstwords.simulation.folders.fits import BASELINE, Fit
from firstwords.simulation.statistics.remarks import provenance

_FEW = 10  # conditions, below which an interval over them is rough


def figure(value: float) -> str:
    """Three significant digits, unless it is whole."""
    if pd.isna(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 99.95 or not value % 1 else f"{value:#.3g}"


def cross_validated(fit: Fit) -> bool:
    return bool(fit.record.scenario.folds)


def data_line(fit: Fit) -> str:
    rows = fit.predictions[fit.predictions["learner"] == BASELINE]
    n, conditions = len(rows), rows["condition"].nunique()
    folds = f", in {fit.record.scenario.folds} folds" if cross_validated(fit) else ""
    return f"{written(n, '#share')} correct from {written(conditions, '#condition')}{folds}"


def ranked(fit: Fit) -> pd.DataFrame:
    rows = fit.ranking

    def with_interval(*columns: str) -> list[str]:
        return ["{} [{}, {}]".format(*map(figure, x)) for x in rows[list(columns)].to_numpy()]

    table = {"learner": rows["learner"], "parameters": rows["parameters"].map(str)}
    if cross_validated(fit):
        table["cross-validated error [95% CI]"] = with_interval("cv_sse", "cv_low", "cv_high")
        behind = with_interval("behind", "behind_low", "behind_high")
        table["behind the best [95% CI]"] = ["", *behind[1:]]
    return pd.DataFrame(table | {"fitted error": rows["sse"].map(figure)})


def verdict(fit: Fit) -> list[str]:
    rows, floor = fit.ranking, fit.noise_floor
    best, others = rows.iloc[0], rows.iloc[1:]
    if not cross_validated(fit):
        said = [
            "Nothing was held out, so these errors lean low, the more so for a learner with more "
            "parameters. They do not show which learner predicts best."
        ]
    elif best["learner"] == BASELINE:
        said = ["No learner predicts held-out conditions better than the mean of the others does."]
    else:
        mean = rows.set_index("learner")["cv_sse"][BASELINE]
        said = [
            f"{best['learner']} has the least error on held-out conditions: "
            f"{figure(best['cv_sse'])}, against {figure(mean)} for the mean alone."
        ]
        close = others["learner"][~(others["behind_low"] > 0)]
        said.append(
            f"These conditions do not establish its lead over: {listing(close)}."
            if len(close)
            else "Over these conditions, the 95% interval of its lead over each other excludes 0."
        )
        if chosen := provenance("learners", best["learner"], fit.record.scenario.learners):
            said += map(str, chosen)
            said.append(
                "Cross-validation does not cover that choice, so on those data, or on data like "
                "them, its lead leans high."
            )
    conditions = fit.predictions["condition"].nunique()
    if cross_validated(fit) and conditions < _FEW:
        said.append(f"With only {conditions} conditions, the intervals are rough.")
    if floor is None:
        said.append(
            "The noise floor is unknown: it needs the number of participants, two or more, behind "
            "every share."
        )
    else:
        said.append(f"Sampling noise alone would give a perfect model an error of {figure(floor)}.")
    return said


def flags(fit: Fit) -> list[str]:
    said = []
    for row in fit.ranking.to_dict("records"):
        name = row["learner"]
        own = fit.parameters[fit.parameters["learner"] == name]
        ends = [
            f"{x['parameter']} ends at its {x['at_bound']} bound of {x[x['at_bound']]:g}"
            for x in own.to_dict("records")
            if x["at_bound"]
        ]
        if ends:
            said.append(f"For {name}, {listing(ends)}.")
        if len(vague := own["parameter"][own["undetermined"]]):
            said.append(f"For {name}, the data do not determine {listing(vague)}.")
        if row["failures"]:
            said.append(
                f"{name} failed at {row['failures']:,} of {row['evaluations']:,} settings, which "
                f"count as the worst fit. The first was {row['first_failure'].rstrip('.')}."
            )
    return said


def values(fit: Fit) -> pd.DataFrame:
    rows = fit.parameters
    bounds = [f"{low:g} to {high:g}" for low, high in rows[["lower", "upper"]].to_numpy()]
    table = rows[["learner", "parameter"]].assign(value=rows["value"].map(figure))
    if cross_validated(fit):
        folds = rows[["fold_min", "fold_max"]].to_numpy()
        table["over the folds"] = [f"{figure(low)} to {figure(high)}" for low, high in folds]
    marks = [
        ", ".join(
            ([f"at its {bound} bound"] if bound else []) + (["undetermined"] if vague else [])
        )
        for bound, vague in zip(rows["at_bound"], rows["undetermined"], strict=True)
    ]
    return table.assign(bounds=bounds, flags=marks)


def participants(fit: Fit) -> pd.DataFrame:
    """For each learner, its error over all participants, and for how many it is the nearest."""
    errors = fit.participants.pivot_table("sse", "participant", "learner", sort=False)
    nearest = errors.le(errors.min(axis=1) + 1e-9, axis=0)
    table = {
        "fitted error": errors.sum().map(figure),
        "participants fitted best": nearest.div(nearest.sum(axis=1), axis=0).sum().map(figure),
    }
    return pd.DataFrame(table).loc[errors.sum().sort_values().index].reset_index()

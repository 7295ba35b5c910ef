"""A fit in sentences and small tables, for the terminal and the report alike."""

import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.folders.fits import STRONG_EVIDENCE, Fit
from firstwords.simulation.folders.losses import LEAST_LIKELY, LIKELIHOOD
from firstwords.simulation.results.quantity import sentence
from firstwords.simulation.statistics.remarks import provenance

_FEW = 10  # conditions or participants, below which an interval over them is rough
_NOISY = 0.01  # of a loss


def figure(value: float) -> str:
    """Three significant digits, unless it is whole."""
    if pd.isna(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 99.95 or not value % 1 else f"{value:#.3g}"


def cross_validated(fit: Fit) -> bool:
    return bool(fit.record.scenario.folds)


def amount(rows: pd.DataFrame, of_answers: bool) -> str:
    """What people did, from a row for each observation."""
    conditions = written(rows["condition"].nunique(), "#condition")
    if not of_answers:
        return f"{written(len(rows), '#share')} correct from {conditions}"
    people = written(rows["participant"].nunique(), "#participant")
    return f"{written(len(rows), '#answer')} by {people} in {conditions}"


def data_line(fit: Fit) -> str:
    folds = f", in {fit.record.scenario.folds} folds" if cross_validated(fit) else ""
    return amount(fit.observed, fit.loss == LIKELIHOOD) + folds


def ranked(fit: Fit) -> pd.DataFrame:
    rows, column = fit.ranking, fit.loss.column
    table = {"learner": rows["learner"], "parameters": rows["parameters"].map(str)}
    if cross_validated(fit):
        table["cross-validated [95% CI]"] = _intervals(rows, f"cv_{column}", "cv_low", "cv_high")
        behind = _intervals(rows, "behind", "behind_low", "behind_high")
        table["behind the first [95% CI]"] = ["", *behind[1:]]
    return pd.DataFrame(table | {"fitted": rows[column].map(figure)})


def _intervals(rows: pd.DataFrame, *columns: str) -> list[str]:
    cells = ([*map(figure, x)] for x in rows[list(columns)].to_numpy(float))
    return [f"{x} [{low}, {high}]" if low else x for x, low, high in cells]


def conclusion(fit: Fit) -> str:
    """As a clause."""
    if cross_validated(fit):
        return _winner(fit)[0]
    return "nothing was held out, so this fit does not show which learner predicts best"


def verdict(fit: Fit) -> list[str]:
    return [sentence(conclusion(fit)), *grounds(fit)]


def grounds(fit: Fit) -> list[str]:
    """What is to be said after the conclusion."""
    loss, unit = fit.loss, fit.record.unit
    if cross_validated(fit):
        said = _winner(fit)[1]
        if (n := fit.observed[unit].nunique()) < _FEW:
            said.append(f"With only {n} {unit}s, the intervals are rough.")
    else:
        said = [f"Each {loss.name} leans low, the more so for a learner with more parameters."]
    if fit.noise_floor is not None:
        floor = figure(fit.noise_floor)
        said.append(f"Sampling noise alone would give a perfect model an error of {floor}.")
    elif loss != LIKELIHOOD:
        said.append(
            "The noise floor is unknown: it needs the number of participants, two or more, behind "
            "every share."
        )
    return said


def _winner(fit: Fit) -> tuple[str, list[str]]:
    rows, loss, units = fit.ranking.set_index("learner"), fit.loss, f"{fit.record.unit}s"
    first, held_out = rows.index[0], rows[f"cv_{loss.column}"]
    if first == loss.baseline:
        return f"no learner predicts held-out {units} better than {loss.baseline_is} does", []
    figures = f"{figure(held_out[first])}, against {figure(held_out[loss.baseline])}"
    # A lead that our own simulations could have made is none.
    noise = {name: x.noise or 0 for name, x in fit.record.simulations.items()}
    doubt = rows.index.map(lambda name: noise.get(name, 0) + noise.get(first, 0))
    close = list(rows.index[~((rows["behind_low"] > 0) & (rows["behind"] > doubt))])[1:]
    if close:
        rivals = [loss.baseline_is if x == loss.baseline else x for x in close]
        tie = f"there is no winner: these {units} do not tell {first} from {series(rivals, 'or')}"
        return tie, [
            f"On held-out {units}, the least {loss.name} is {figures} for {loss.baseline_is}."
        ]
    won = f"the least {loss.name} on held-out {units} is that of {first}: {figures}"
    said = [f"Over these {units}, the 95% interval of its lead over each other excludes 0."]
    if chosen := provenance("learners", first, fit.record.scenario.learners):
        said += map(str, chosen)
        said.append(
            "Cross-validation does not cover that choice, so on those data, or on data like "
            "them, its lead leans high."
        )
    return f"{won} for {loss.baseline_is}", said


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
        loss = row[f"cv_{fit.loss.column}" if cross_validated(fit) else fit.loss.column]
        if (drawn := fit.record.simulations.get(name)) and (drawn.noise or 0) > _NOISY * loss:
            said.append(
                f"For {name}, simulation noise may move the {fit.loss.name} by "
                f"{figure(drawn.noise or 0)}. More `replicates` would lessen that."
            )
        predicted = fit.predictions["predicted"][fit.predictions["learner"] == name]
        if fit.loss == LIKELIHOOD and (ruled_out := int((predicted < 1.001 * LEAST_LIKELY).sum())):
            said.append(
                f"{name} all but rules out {written(ruled_out, '#answer')}, counted as having a "
                f"chance of {LEAST_LIKELY}. If people slip, let `choice.lapse` be free."
            )
        if row["failures"]:
            said.append(
                f"{name} failed at {row['failures']:,} of {row['evaluations']:,} settings, which "
                f"count as the worst fit. The first was {row['first_failure'].rstrip('.')}."
            )
    return said


def values(fit: Fit) -> pd.DataFrame:
    rows = fit.parameters
    bounds = [f"{low:g} to {high:g}" for low, high in rows[["lower", "upper"]].to_numpy()]
    table = rows[["learner", "parameter"]].assign(
        **{"value [95% CI]": _intervals(rows, "value", "ci_low", "ci_high")}
    )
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
    """For each learner, its loss over all participants, and how many it fits clearly best."""
    rows = fit.participants.drop_duplicates(["learner", "participant"]).groupby("learner")
    totals = rows[fit.loss.column].sum().sort_values()
    table = {f"fitted {fit.loss.name}": totals.map(figure)}
    if _compared(fit):
        table["participants fitted clearly best"] = rows["best"].sum().astype(int)
    return pd.DataFrame(table).loc[totals.index].reset_index()


def _compared(fit: Fit) -> bool:
    return len(fit.record.scenario.learners) > 1 and fit.participants["best"].notna().all()


def clearly_best(fit: Fit) -> str:
    """The rule by which a participant goes to a learner, if it was applied."""
    if not _compared(fit):
        return ""
    rule = (
        f"their answers were at least {STRONG_EVIDENCE} times as likely under it as under each "
        "other learner"
        if fit.loss == LIKELIHOOD
        else "the 95% t interval over words of its lead over each other learner excluded 0"
    )
    return (
        f"A learner fitted a participant clearly best if {rule}, after the penalty of AIC for any "
        "further parameters."
    )


def undecided(fit: Fit) -> str:
    if not _compared(fit):
        return ""
    decided = fit.participants.groupby("participant")["best"].any()
    people = written(len(decided), "#participant")
    return f"For {(~decided).sum():,} of {people}, the data do not tell the learners apart."

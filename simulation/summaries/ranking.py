"""A fit in sentences and small tables, for the terminal and the report alike."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.folders.fits import STRONG_EVIDENCE, Fit
from firstwords.simulation.folders.labels import parameter_name
from firstwords.simulation.folders.losses import LEAST_LIKELY, LIKELIHOOD
from firstwords.simulation.statistics.numbers import decimals_for, interval, number
from firstwords.simulation.summaries.provenance import provenance

_FEW = 10  # conditions or participants, below which an interval over them is rough
_NOISY = 0.01  # of a loss


def _loss_decimals(fit: Fit) -> int:
    """One number of them for all a fit's losses. Squared errors can differ by a thousandth."""
    least = fit.ranking[fit.loss.column].min()
    return 4 if least < 1 else decimals_for(least)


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
    if fit.record.is_of_looks:
        return f"{len(fit.observed):,} summaries of looks{folds}"
    return amount(fit.observed, fit.loss == LIKELIHOOD) + folds


# Which learner won


def conclusion(fit: Fit) -> str:
    if not cross_validated(fit):
        return "Nothing was held out, so this fit does not show which learner predicts best."
    first = fit.ranking["learner"].iloc[0]
    units = f"{fit.record.unit}s"
    if first == fit.loss.baseline:
        return f"No learner predicts held-out {units} better than {fit.loss.baseline_is} does."
    if rivals := _rivals(fit):
        return f"There is no winner: these {units} do not tell {first} from {series(rivals, 'or')}."
    return f"The learner that best predicts held-out {units} is {first}."


def verdict(fit: Fit) -> list[str]:
    return [conclusion(fit), *grounds(fit)]


def grounds(fit: Fit) -> Iterator[str]:
    """What is to be said after the conclusion."""
    if cross_validated(fit):
        yield from _lead(fit)
        count = fit.observed[fit.record.unit].nunique()
        if count < _FEW:
            yield f"With only {count} {fit.record.unit}s, the intervals are rough."
    else:
        yield f"Each {fit.loss.name} leans low, the more so for a learner with more parameters."
    if fit.noise_floor is not None:
        floor = number(fit.noise_floor)
        yield f"Sampling noise alone would give a perfect model an error of {floor}."
    elif fit.loss != LIKELIHOOD:
        yield (
            "The noise floor is unknown: it needs the number of participants, two or more, behind "
            "every share."
        )


def _simulation_noise(fit: Fit, learner: str) -> float:
    simulations = fit.record.simulations.get(learner)
    return (simulations.noise or 0) if simulations else 0


def _rivals(fit: Fit) -> list[str]:
    """Those that are not clearly behind the first."""
    first, *others = fit.ranking.to_dict("records")
    rivals = []
    for other in others:
        name = other["learner"]
        # A lead that our own simulations could have made is none.
        noise = _simulation_noise(fit, name) + _simulation_noise(fit, first["learner"])
        if not (other["behind_low"] > 0 and other["behind"] > noise):
            rivals.append(fit.loss.baseline_is if name == fit.loss.baseline else name)
    return rivals


def _lead(fit: Fit) -> Iterator[str]:
    loss = fit.loss
    units = f"{fit.record.unit}s"
    held_out = fit.ranking.set_index("learner")[f"cv_{loss.column}"]
    first = held_out.index[0]
    if first == loss.baseline:
        return
    least = number(held_out[first], _loss_decimals(fit))
    baseline = number(held_out[loss.baseline], _loss_decimals(fit))
    yield (
        f"On held-out {units}, the least {loss.name} is {least}, against {baseline} for "
        f"{loss.baseline_is}."
    )
    if _rivals(fit):
        return
    yield f"Over these {units}, the 95% interval of the lead of {first} over each other excludes 0."
    if chosen := provenance("learners", first, fit.record.scenario.learners[first]):
        yield from map(str, chosen)
        yield (
            "Cross-validation does not cover that choice, so on those data, or on data like "
            "them, its lead leans high."
        )


def ranked(fit: Fit) -> pd.DataFrame:
    rows = fit.ranking
    loss = fit.loss.column
    decimals = _loss_decimals(fit)
    table = rows[["learner"]].assign(parameters=rows["parameters"].map(str))
    if cross_validated(fit):
        held_out = _intervals(rows[[f"cv_{loss}", "cv_low", "cv_high"]], decimals)
        behind = _intervals(rows[["behind", "behind_low", "behind_high"]], decimals)
        table["cross-validated [95% CI]"] = held_out
        table["behind the first [95% CI]"] = ["", *behind[1:]]
    table["fitted"] = [number(fitted, decimals) for fitted in rows[loss]]
    return table


def _intervals(rows: pd.DataFrame, decimals: int | None = None) -> list[str]:
    """From three columns: a value and its two limits."""
    return [interval(value, low, high, decimals) for value, low, high in rows.to_numpy(float)]


# The fitted values


def values(fit: Fit) -> pd.DataFrame:
    rows = fit.parameters
    table = rows[["learner"]].assign(parameter=_parameter_names(fit, rows))
    table["value [95% CI]"] = _intervals(rows[["value", "ci_low", "ci_high"]])
    if cross_validated(fit):
        folds = rows[["fold_min", "fold_max"]].to_numpy()
        table["over the folds"] = [f"{number(low)} to {number(high)}" for low, high in folds]
    bounds = rows[["lower", "upper"]].to_numpy()
    table["bounds"] = [f"{written(low)} to {written(high)}" for low, high in bounds]
    table["flags"] = [_marks(parameter) for parameter in rows.to_dict("records")]
    return table


def _parameter_names(fit: Fit, rows: pd.DataFrame) -> list[str]:
    pairs = rows[["learner", "parameter"]].to_numpy()
    return [parameter_name(fit.record, learner, key) for learner, key in pairs]


def _marks(parameter: dict[Any, Any]) -> str:
    marks = []
    if parameter["at_bound"]:
        marks.append(f"at its {parameter['at_bound']} bound")
    if parameter["undetermined"]:
        marks.append("undetermined")
    return ", ".join(marks)


def flags(fit: Fit) -> list[str]:
    """Why any learner's fit is to be doubted."""
    said: list[str] = []
    for row in fit.ranking.to_dict("records"):
        said += _flags_of_parameters(fit, row["learner"])
        said += _flags_of_loss(fit, row)
    return said


def _flags_of_parameters(fit: Fit, learner: str) -> Iterator[str]:
    parameters = fit.parameters[fit.parameters["learner"] == learner]
    parameters = parameters.assign(parameter=_parameter_names(fit, parameters))
    at_bounds = []
    for parameter in parameters.to_dict("records"):
        if side := parameter["at_bound"]:
            bound = written(parameter[side])
            at_bounds.append(f"{parameter['parameter']} ends at its {side} bound of {bound}")
    if at_bounds:
        yield f"For {learner}, {listing(at_bounds)}."
    undetermined = parameters["parameter"][parameters["undetermined"]]
    if len(undetermined):
        yield f"For {learner}, the data do not determine {series(list(undetermined), 'or')}."


def _flags_of_loss(fit: Fit, row: dict[Any, Any]) -> Iterator[str]:
    learner = row["learner"]
    loss = row[f"cv_{fit.loss.column}" if cross_validated(fit) else fit.loss.column]
    noise = _simulation_noise(fit, learner)
    if noise > _NOISY * loss:
        yield (
            f"For {learner}, simulation noise may move the {fit.loss.name} by {number(noise)}. "
            "More `replicates` would lessen that."
        )
    predicted = fit.predictions["predicted"][fit.predictions["learner"] == learner]
    ruled_out = int((predicted < 1.001 * LEAST_LIKELY).sum())
    if fit.loss == LIKELIHOOD and ruled_out:
        yield (
            f"{learner} all but rules out {written(ruled_out, '#answer')}, counted as having a "
            f"chance of {LEAST_LIKELY}. If people slip, let `choice.lapse` be free."
        )
    if row["failures"]:
        yield (
            f"{learner} failed at {row['failures']:,} of {row['evaluations']:,} settings, which "
            f"count as the worst fit. The first was {row['first_failure'].rstrip('.')}."
        )


# Each participant


def participants(fit: Fit) -> pd.DataFrame:
    """For each learner, its loss over all participants, and how many it fits clearly best."""
    by_learner = fit.participants.drop_duplicates(["learner", "participant"]).groupby("learner")
    totals = by_learner[fit.loss.column].sum().sort_values()
    table = {f"fitted {fit.loss.name}": totals.map(number)}
    if _compared(fit):
        table["participants fitted clearly best"] = by_learner["best"].sum().astype(int)
    return pd.DataFrame(table).loc[totals.index].reset_index()


def _compared(fit: Fit) -> bool:
    return len(fit.record.scenario.learners) > 1 and fit.participants["best"].notna().all()


def clearly_best(fit: Fit) -> str:
    """The rule by which a participant goes to a learner, if it was applied."""
    if not _compared(fit):
        return ""
    if fit.loss == LIKELIHOOD:
        rule = (
            f"their answers were at least {STRONG_EVIDENCE} times as likely under it as under "
            "each other learner"
        )
    else:
        rule = "the 95% t interval over words of its lead over each other learner excluded 0"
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

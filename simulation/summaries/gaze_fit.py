"""A fit of the gaze in sentences and a table, for the terminal and the report alike."""

import pandas as pd

from firstwords.agents.infants.gaze import Gaze
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.record import GAZE
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries import ranking

REUSE = "A `looking` probe takes these values with `fitted:` and this folder's path."


def conclusion(fit: Fit) -> str:
    first, second = fit.ranking.to_dict("records")
    if not second["behind_low"] > 0:
        return "The fitted gaze is not shown to predict held-out children better than the defaults."
    if first["learner"] == GAZE:
        return "The fitted gaze predicts held-out children better than the defaults do."
    return "The defaults predict held-out children better than the fitted gaze does."


def grounds(fit: Fit) -> str:
    errors = fit.ranking.set_index("learner")["cv_sse"]
    return (
        f"Over {fit.record.scenario.folds} folds, its weighted squared error is "
        f"{number(errors[GAZE])}, against {number(errors[fit.baseline])} for the defaults."
    )


def values(fit: Fit) -> pd.DataFrame:
    table = ranking.values(fit).drop(columns="learner")
    defaults = [number(getattr(Gaze(), name)) for name in fit.parameters["parameter"]]
    table.insert(2, "default", defaults)
    return table

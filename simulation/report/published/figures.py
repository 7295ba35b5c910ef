"""Our means beside published ones on the same scale. The `rows` are those of `matched`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.elements import Grid, Picture
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.results.quantity import uncapitalised
from firstwords.simulation.scenario.published import Study
from firstwords.simulation.statistics.numbers import number

_MOST_CASES = 3  # for which one learner's figures are given in a sentence


def opening(study: Study, rows: pd.DataFrame) -> list[str]:
    if _is_contest(rows):
        return _nearest(study, rows)
    return list(_side_by_side(study, rows))[:1]


def conclusions(study: Study, rows: pd.DataFrame) -> list[str]:
    """Paragraphs."""
    if _is_contest(rows):
        return [" ".join([*_nearest(study, rows), *_runners_up(rows)])]
    paragraphs = list(_side_by_side(study, rows))
    distances = [f"{number(rmse, 3)} for {model}" for model, rmse in _errors(rows)["rmse"].items()]
    paragraphs.append(
        f"Over all the cases, the root mean square distance from {study.who} is "
        f"{series(distances, most=12)}."
    )
    return paragraphs


def _one_standard(rows: pd.DataFrame) -> bool:
    """Whether all learners stand beside the same figures, as they do beside people's."""
    every_pair = len(rows) == rows["case"].nunique() * rows["model"].nunique()
    each_once = not rows.duplicated(["case", "model"]).any()
    return every_pair and each_once and rows.groupby("case")["theirs"].nunique().max() == 1


def _is_contest(rows: pd.DataFrame) -> bool:
    return rows["model"].nunique() > 1 and _one_standard(rows)


def _errors(rows: pd.DataFrame) -> pd.DataFrame:
    """Each learner's distance from the figures, the nearest first."""
    gaps = rows["mean"] - rows["theirs"]
    models = rows["model"]
    errors = {
        "cases": gaps.groupby(models, sort=False).size(),
        "rmse": np.sqrt((gaps**2).groupby(models, sort=False).mean()),
        "above": gaps.groupby(models, sort=False).mean(),
    }
    return pd.DataFrame(errors).sort_values("rmse", kind="stable")


def _by_distance(rows: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each distance with its learners. Those that it does not tell apart, as printed, share it."""
    models: dict[str, list[str]] = {}
    for model, rmse in _errors(rows)["rmse"].items():
        models.setdefault(number(rmse, 3), []).append(str(model))
    return list(models.items())


def _nearest(study: Study, rows: pd.DataFrame) -> list[str]:
    (distance, nearest), *others = _by_distance(rows)
    if not others:
        return [
            f"All the learners are at a root mean square distance of {distance} from {study.who}."
        ]
    ours, theirs = rows[rows["model"].isin(nearest)][["mean", "theirs"]].mean()
    verb = "is" if len(nearest) == 1 else "are"
    return [
        f"The nearest to {study.who} {verb} {series(nearest)}, at a root mean square distance of "
        f"{distance}.",
        f"The mean is {number(ours)}, against {number(theirs)} for {study.who}.",
    ]


def _runners_up(rows: pd.DataFrame) -> Iterator[str]:
    for distance, models in _by_distance(rows)[1:2]:
        verb = "is" if len(models) == 1 else "are"
        yield f"Next {verb} {series(models)}, at {distance}; the gap is not tested."


def _side_by_side(study: Study, rows: pd.DataFrame) -> Iterator[str]:
    """For each learner, the cases of the first grouping: at the end, if there are such."""
    if rows["final"].any():
        rows = rows[rows["final"]]
    rows = rows[rows["group_by"] == rows["group_by"].iloc[0]]
    for model, of_model in rows.groupby("model", sort=False):
        cases = []
        for row in of_model.head(_MOST_CASES).to_dict("records"):
            theirs = f"{study.who}: {number(row['theirs'])}"
            cases.append(f"{number(row['mean']) or 'no figure'} for {row['case']} ({theirs})")
        yield f"Our {model} reached {series(cases)}."


def picture(study: Study, probe: ProbeView, rows: pd.DataFrame) -> Picture:
    caption = f"{probe.quantity(study.measure).label} (probe {probe.name}) beside {study.who}."
    return probe.picture_of_means(study.who, caption, _dots(study, probe, rows))


def tables(study: Study, probe: ProbeView, rows: pd.DataFrame) -> Iterator[Grid]:
    label = probe.quantity(study.measure).label
    errors = _errors(rows)
    theirs = rows["theirs"].map(number)
    if _one_standard(rows):
        published = theirs.groupby(rows["case"], sort=False).first().rename(study.who)
        ours = rows.pivot(index="model", columns="case", values="text").loc[errors.index]
        table = pd.concat([published.to_frame().T, ours])[published.index].rename_axis("who")
        caption = f"{label}, the nearest learner first. {probe.over_replicates}"
        yield Grid(caption, table.reset_index(allow_duplicates=True))
    else:
        table = rows[["model", "case", "text"]].assign(theirs=theirs)
        caption = f"{label}. {probe.over_replicates}"
        yield Grid(caption, table.set_axis(["learner", "case", "ours", study.who], axis=1))
    distances = {
        "learner": errors.index,
        "cases": errors["cases"],
        "root mean square distance": [number(rmse, 3) for rmse in errors["rmse"]],
        f"mean above {study.who}": [number(gap, 3, signed=True) for gap in errors["above"]],
    }
    caption = f"The distance from {study.who}, in {uncapitalised(label)} (probe {probe.name})."
    yield Grid(caption, pd.DataFrame(distances))


def _dots(study: Study, probe: ProbeView, rows: pd.DataFrame) -> Dots:
    share_a_panel = _one_standard(rows) and rows["model"].nunique() <= rows["colour"].nunique()
    shown = rows.assign(group=rows["case"], panel="" if share_a_panel else rows["model"])
    chance = probe.view.chance(probe.name, study.measure, rows)
    marks = {
        "chance": shown.assign(mean=chance).dropna(subset="mean"),
        study.who: shown.assign(mean=rows["theirs"]),
    }
    return Dots(shown, probe.quantity(study.measure).label, probe.colours, marks)

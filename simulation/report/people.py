"""Learners beside people, where a scenario repeats a study's design."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.errors import listing
from firstwords.simulation.report.charts import GREY, Dots, legend, panels
from firstwords.simulation.report.parts import Grid, Part, Picture, Remark, Section
from firstwords.simulation.report.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Yu and Smith (2007): adults' accuracy among four, by (pairs a trial, words, repetitions). Both
# experiments ran (4, 18, 6), so its figure is their mean over the 38 and 28 adults.
ADULTS = {
    (2, 18, 6): 0.88,
    (3, 18, 6): 0.76,
    (4, 18, 6): (38 * 0.53 + 28 * 0.526) / 66,
    (4, 9, 8): 0.568,
    (4, 9, 12): 0.609,
}
# Houston and Jusczyk (2000), as MetaLab codes it: Cohen's d for familiar over new words.
INFANTS: dict[str, dict[str, tuple[float, ...]]] = {
    "7.5 months": {"new, same sex": (0.36, 0.42), "new, other sex": (0.0,)},
    "10.5 months": {"new, other sex": (0.40,)},
}
_TALKERS = ["same talker", "new, same sex", "new, other sex"]


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes("forced-choice"):
        if probe["alternatives"] == 4:
            yield Section(
                f"Beside Yu and Smith's adults: the {probe['rule']} rule",
                list(_adults(view, probe["name"])),
            )
    for probe in view.probes("forced-choice", "accuracy"):
        yield Section(
            "Beside infants (Houston and Jusczyk, 2000)", list(_infants(view, probe["name"]))
        )


def _design(view: View, run: dict[str, Any]) -> tuple[int, ...] | None:
    scenario = view.point(run)["scenario"]
    corpus, visual = scenario["corpus"], scenario["visual"]
    if (
        corpus["kind"] != "trials"
        or corpus["path"]
        or any(visual[x] for x in ("missing", "wrong", "distractors"))
    ):
        return None
    per_trial, words, repetitions = design = (
        corpus["per_trial"],
        corpus["words"],
        corpus["repetitions"],
    )
    return (
        design
        if design in ADULTS and run["utterances"] * per_trial == words * repetitions
        else None
    )


def _adults(view: View, probe: str) -> Iterator[Part]:
    designs = {run["condition"]: design for run in view.pictured if (design := _design(view, run))}
    rows = view.summary(probe, "accuracy", final=True)
    rows = rows[rows["condition"].isin(designs)].copy()
    if rows.empty:
        return
    # A swept setting that only picks the design is not part of a learner's name.
    runs = pd.DataFrame(view.pictured).set_index("condition").loc[rows["condition"]]
    runs["design"] = [designs[condition] for condition in runs.index]
    own = [x for x in view.results.factors[1:] if runs.groupby("design")[x].nunique().max() > 1]
    rows["model"] = [
        ", ".join([run["learner"], *(f"{x} {run[x]}" for x in own if run[x])])
        for run in runs.to_dict("records")
    ]
    rows["group"] = ["{0} x {0}, {1} words, {2} times each".format(*x) for x in runs["design"]]
    rows["adults"] = [ADULTS[design] for design in runs["design"]]
    rows["panel"] = rows["model"] if own else ""
    marks = {"chance": rows.assign(mean=0.25), "adults": rows.assign(mean=rows["adults"])}
    yield Picture(
        f"{probe}-adults",
        "Accuracy among four alternatives, on synthetic trials of each design. "
        f"{view.over_replicates}",
        Dots(rows, "Accuracy", view.colours, marks),
    )
    errors = (rows["mean"] - rows["adults"]).groupby(rows["model"], sort=False)
    fit = {
        "designs": errors.size(),
        "error of fit (RMSE)": errors.apply(lambda x: f"{np.sqrt((x**2).mean()):.3f}"),
        "mean above adults": errors.mean().map("{:+.3f}".format),
    }
    yield Grid(
        "The aim is to match people: a smaller error is better.",
        pd.DataFrame(fit).rename_axis("learner").reset_index(),
    )
    changed = [
        f"{name}.{key}"
        for point in view.record["points"]
        for name, keys in point["learners_off_default"].items()
        for key in keys
    ]
    yield Remark(
        f"These settings are not at their defaults: {listing(dict.fromkeys(changed))}. If they "
        "were chosen with the adults' figures in view, they are fitted, and the error leans low."
        if changed
        else "No setting was fitted to these figures: every learner has its defaults."
    )


def _infants(view: View, probe: str) -> Iterator[Part]:
    rows = view.summary(probe, "accuracy", "talker", final=True)
    if rows.empty:
        return
    # Only a learner that heard one sex meets both kinds of new talker.
    rows = rows[rows["group"].isin(_TALKERS)]
    rows = rows[rows.groupby("condition")["group"].transform("size") == len(_TALKERS)]
    if rows.empty:
        return
    chance = view.summary(probe, "chance", final=True)["mean"].round(3).unique()
    yield Picture(
        f"{probe}-infants",
        f"Recognition by talker. Learners: {view.over_replicates} Infants: effect sizes as MetaLab "
        "codes them, which include none for the same talker. The scales differ; compare the "
        "patterns.",
        partial(_draw_infants, rows, view.colours, chance),
    )
    yield Grid(
        "Final accuracy.", view.table({name: rows[rows["group"] == name] for name in _TALKERS})
    )
    yield Remark(
        "The link is an assumption: an infant listens longer to a word that it recognises, so "
        "preference rises with the learner's accuracy above chance. It predicts the order of the "
        "conditions, and no preference at chance. It does not predict the size of an effect, and "
        "the learners, unlike the infants, saw a referent with each word."
    )


def _draw_infants(
    rows: pd.DataFrame, colours: dict[str, str], chance: np.ndarray, figure: "Figure"
) -> None:
    learners, infants = panels(figure, ["Learners", "Infants"], (4.2, 3), sharex=True)
    handles = {}
    for i, (condition, line) in enumerate(rows.groupby("condition", sort=False)):
        line = line.set_index("group").loc[_TALKERS]
        x, colour = np.arange(3) + 0.05 * i - 0.05, colours[line["colour"].iloc[0]]
        learners.vlines(x, line["low"], line["high"], color=colour)
        handles[str(condition)] = learners.plot(x, line["mean"], "o-", color=colour, ms=4)[0]
    for level in chance:
        handles["chance"] = learners.axhline(level, color=GREY, lw=0.9, dashes=(1, 2))
    learners.set(ylabel="Accuracy", ylim=(max(0, chance.min() - 0.1), 1.02))
    for (age, effects), marker in zip(INFANTS.items(), "os", strict=True):
        points = [(_TALKERS.index(talker), d) for talker, found in effects.items() for d in found]
        handles[age] = infants.plot(
            *np.transpose(points), marker, color="black", mfc="none" if marker == "s" else None
        )[0]
    infants.axhline(0, color=GREY, lw=0.9, dashes=(1, 2))
    infants.set(ylabel="Preference for familiar words (d)", ylim=(-0.1, 0.52), xlim=(-0.4, 2.4))
    infants.set_xticks(range(3), _TALKERS)
    legend(figure, handles)

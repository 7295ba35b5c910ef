"""What a learner explains of the ages at which children acquire words."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from firstwords.simulation.report.charts import MARKERS, MOST_PANELS, Entries, legend, panels
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.elements import Drawn, Element, Grid, Picture, Remark
from firstwords.simulation.report.gains import final_means, with_own_interval
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WORD_CLASSES = ("nouns", "verbs", "adjectives", "function words", "other")
_MEASURES = ["words_scored", "r2_frequency", "r2", "r2_gain", "r2_gain_low", "r2_gain_high"]
_R2 = (
    "R² is the share of the variance in age, within word classes, that is explained for words "
    "left out of the fit."
)
_INTERVALS = "Intervals are 95%, over words."


def parts(probe: ProbeView) -> Iterator[Element]:
    if probe.rows("r2").empty:
        yield Remark("Too few words of this corpus have an age in the norms, so nothing is scored.")
        return
    overall = final_means(probe, _MEASURES)
    by_class = final_means(probe, _MEASURES, "word_class")
    rows = pd.concat([overall, by_class], ignore_index=True)
    places = {name: place for place, name in enumerate(["all", *_WORD_CLASSES])}
    rows = rows.sort_values("group", key=lambda groups: groups.map(places), kind="stable")

    table = {
        "word class": rows["group"],
        "condition": rows["condition"],
        "words": rows["words_scored"].round().astype(int),
        "R² of frequency": rows["r2_frequency"].map(number),
        "with the learner": rows["r2"].map(number),
        "gain": with_own_interval(rows, "r2_gain"),
    }
    yield Grid(f"At the end. {_R2} {_INTERVALS}", pd.DataFrame(table))
    gains = rows.assign(mean=rows["r2_gain"], low=rows["r2_gain_low"], high=rows["r2_gain_high"])
    yield Picture(
        f"{probe.name}-gain",
        f"What a learner explains beyond frequency. {_R2}",
        Dots(gains, "Gain in R² over frequency", probe.colours, chance=0, chance_name="no gain"),
        basis=_INTERVALS,
        topics=[probe.topic("r2_gain")],
    )
    if not probe.only_at_the_end("r2"):
        caption = "R² as the input grows."
        yield probe.picture_of_means("curves", caption, probe.curves("r2"))
    yield _predicted_ages(probe)


def _predicted_ages(probe: ProbeView) -> Picture:
    frames = []
    for run, arrays in probe.pictured_arrays(MOST_PANELS):
        if len(arrays["item"]):
            columns = ("item", "token", "word_class", "age", "predicted")
            words = {column: arrays[column] for column in columns}
            frames.append(pd.DataFrame({"condition": run["condition"], **words}))
    return probe.picture_of_one(
        "ages",
        "Each word's age as predicted from its class, its frequency and the learner's knowledge, "
        "against its age in the norms. The word was left out of the fit.",
        Drawn(partial(_draw_ages, probe.view.palette), pd.concat(frames)),
    )


def _draw_ages(palette: Sequence[str], words: pd.DataFrame, figure: "Figure") -> None:
    conditions = dict(iter(words.groupby("condition", sort=False)))
    grid = panels(figure, list(conditions), across=2, sharex=True, sharey=True)
    classes: Entries = {}
    styles: Entries = {}
    for axes, rows in zip(grid, conditions.values(), strict=True):
        # From the end of the palette: word classes are not conditions.
        for name, marker, colour in zip(_WORD_CLASSES, MARKERS, palette[4:], strict=False):
            dots = rows[rows["word_class"] == name]
            if len(dots):
                style: Any = {"s": 9, "marker": marker, "color": colour, "alpha": 0.7, "lw": 0}
                classes[name] = axes.scatter(dots["age"], dots["predicted"], **style)
        ends = [rows["predicted"].min(), rows["predicted"].max()]
        (styles["same age"],) = axes.plot(ends, ends, color=GREY, lw=0.9, ls=":")
        axes.set(xlabel="Age in the norms (months)", ylabel="Predicted age (months)")
    legend(figure, classes, styles)

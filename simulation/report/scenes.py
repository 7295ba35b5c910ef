"""Lexicons against a gold one, and trust in social cues."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.report.charts import MOST_PANELS, Curves, legend, panel_titles, panels
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ("lexicon", "cue-trust")
_MOST_LISTED = 40  # pairs in a cell


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes("lexicon"):
        which = "" if probe["name"] == "lexicon" else f" ({probe['name']})"
        yield Section(f"The lexicon{which}", list(_lexicon(view, probe)))
    for probe in view.probes("cue-trust"):
        yield Section("Trust in social cues", list(_trust(view, probe["name"])))


def _lexicon(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name, threshold = probe["name"], probe["threshold"]
    rule = "the best pairs of a word and an object, as many as there have been objects in view"
    rule = rule if threshold is None else f"the pairs that score at least {threshold:g}"
    captions = {
        "f": f"F against the gold lexicon. A learner's lexicon is {rule}.",
        "best_f": "Best F takes the threshold that suits the gold lexicon best, so it flatters.",
    }
    for measure, caption in captions.items():
        drawn = view.course(name, measure)
        drawn = replace(drawn, baselines={}) if isinstance(drawn, Curves) else drawn
        yield Picture(f"{name}-{measure}", f"{caption} {view.over_replicates}", drawn)
    insides, curves, entries = view.insides(name, None), [], []
    for run, x in insides:
        measures = view.results.file(run["key"]).measures().query("final and probe == @name")
        own = measures.set_index("measure")["value"]
        labels = {key: run[key] for key in ("panel", "colour", "condition")}
        points = {"recall": x["curve_recall"], "precision": x["curve_precision"]}
        curves.append(pd.DataFrame({**labels, "line": "curve", **points}))
        mark = {key: [own[key]] for key in points}
        curves.append(pd.DataFrame({**labels, "line": "lexicon", **mark}))
        entries.append({"condition": run["condition"], **_listed(x, own["lexicon_size"])})
    yield Picture(
        f"{name}-precision-recall",
        f"Precision against recall at the end of {view.replicate}, as the threshold falls to "
        "the last gold pair that has a score. A dot marks the lexicon that F is measured on.",
        PrecisionRecall(pd.concat(curves, ignore_index=True), view.colours),
    )
    yield Grid(
        f"The lexicon at the end of {view.replicate}, as word = object, from the best pair down. A "
        "pair with * ties with others for the last places, and counts in part. lexicon.csv has "
        "every run's, with the scores. Pairs that would give an utterance away are not listed.",
        pd.DataFrame(view.first(entries, 2 * MOST_PANELS)),
    )


def _listed(x: Mapping[str, np.ndarray], size: float) -> dict[str, str]:
    believed, gold = x["in_lexicon"], x["in_gold"]
    entries = zip(
        x["word"], x["object"], np.where((believed > 0) & (believed < 1), "*", ""), strict=True
    )
    pairs = np.array([f"{word}\xa0=\xa0{name}{mark}" for word, name, mark in entries])
    chosen = {
        "right": (believed > 0) & gold,
        "wrong": (believed > 0) & ~gold,
        "missed": believed == 0,
    }
    cells = {name: listing(pairs[which], _MOST_LISTED) for name, which in chosen.items()}
    if unlisted := round(size - believed.sum()):
        return {name: cell or "none listed" for name, cell in cells.items()} | {
            "not listed": f"{unlisted:,} of {size:,.0f}"
        }
    return {name: cell or "none" for name, cell in cells.items()} | {"not listed": "none"}


@dataclass
class PrecisionRecall:
    rows: pd.DataFrame
    colours: Mapping[str, str]

    @property
    def cut(self) -> bool:
        return len(panel_titles(self.rows, None)) > MOST_PANELS

    def plotted(self) -> pd.DataFrame:
        return self.rows[self.rows["panel"].isin([*panel_titles(self.rows), ""])].drop(
            columns="colour"
        )

    def __call__(self, figure: "Figure") -> None:
        titles, handles = panel_titles(self.rows), {}
        size = (5, 3.6) if len(titles) == 1 else (3.4, 2.9)
        for axes, title in zip(panels(figure, titles, size, sharey=True), titles, strict=True):
            shown = self.rows[self.rows["panel"].isin([title, ""])]
            for name, own in shown.groupby("colour", sort=False):
                curve, mark = (own[own["line"] == x] for x in ("curve", "lexicon"))
                colour = self.colours[str(name)]
                (handles[str(name)],) = axes.plot(
                    curve["recall"],
                    curve["precision"],
                    color=colour,
                    lw=1.1,
                )
                axes.plot(
                    mark["recall"],
                    mark["precision"],
                    "o",
                    color=colour,
                    mec="white",
                    ms=8,
                    clip_on=False,
                )
            axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02), ylim=(0, 1.03))
        legend(figure, handles)


def _trust(view: View, probe: str) -> Iterator[Element]:
    if (rows := view.summary(probe, "trust", "cue")).empty:
        yield Remark(
            "No trust was measured. That takes a learner with no fixed weights, which sees a cue "
            "pick among several objects that it knows words for."
        )
        return
    caption = (
        "How far a learner trusts each social cue. It is the learner's own estimate, and does not "
        f"say what the cue adds to its lexicon. {view.over_replicates}"
    )
    if rows["final"].all():
        yield Picture(f"{probe}-final", caption, view.dots(probe, "trust", "cue"))
        return
    # From the far end of the palette, since cues are no conditions.
    colours = dict(zip(rows["group"].unique(), cycle(view.palette[::-1]), strict=False))
    rows = rows.assign(panel=rows["condition"], condition=rows["group"], colour=rows["group"])
    drawn = Curves({"": rows}, view.quantity(probe, "trust"), colours)
    yield Picture(f"{probe}-curves", caption, drawn)

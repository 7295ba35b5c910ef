"""How well word vectors sort words into categories: the ISA paper's tables and figure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import MARKERS, MOST_PANELS, Entries, legend, panels
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.elements import Element, Grid, Picture
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.table_charts import name_points
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_MAPS = 4
_MOST_WORDS = 300  # on a map
_FEWEST_WORDS = 4
_END = "end"


def parts(probe: ProbeView) -> Iterator[Element]:
    yield from _each_list(probe)
    label = probe.quantity("ap_published").label
    yield Grid(f"{label}, for each list. {probe.over_replicates}", table_by(probe, "list"))
    caption = f"{label}, for each category at the end."
    yield probe.picture_of_means(
        "by-category",
        caption,
        probe.dots("ap_published", "category"),
    )
    yield Grid(f"{caption} {probe.over_replicates}", table_by(probe, "category"))
    yield from _relabelled(probe)
    yield from _word_maps(probe)


def _each_list(probe: ProbeView) -> Iterator[Picture]:
    chances = probe.summary("chance_ap", "list")
    for words, scores in probe.summary("ap", "list").groupby("group", sort=False):
        chance = chances[chances["group"] == words]
        quantity = probe.quantity("ap")
        quantity = replace(quantity, label=f"{quantity.label} ({words})")
        chart: Dots | Curves
        if scores["final"].all():
            scores = scores.assign(group=scores["condition"], panel="")
            chance = chance.assign(group=chance["condition"], panel="")
            chart = Dots(scores, quantity.label, probe.colours, {"chance": chance})
        else:
            chart = Curves({"": scores}, quantity, probe.colours, {"chance": chance})
        caption = f"Average precision of the {words}."
        yield probe.picture_of_means(str(words), caption, chart, "ap")


def table_by(probe: ProbeView, group_by: str) -> pd.DataFrame:
    """A column for each condition, and then chance. Categories are given at the end alone."""
    final = group_by == "category"
    scores = _with_when(probe.summary("ap_published", group_by, final=final))
    chances = _with_when(probe.summary("chance_ap_published", group_by, final=final))
    chance = chances.groupby(["group", "when"], sort=False)["mean"].agg(_span)
    groups = list(chances["group"].unique())
    order = sorted(chance.index, key=lambda row: (groups.index(row[0]), row[1] == _END))
    chance = chance.loc[order].rename("chance")

    columns = []
    for condition, rows in probe.first(scores.groupby("condition", sort=False), MOST_PANELS):
        texts = rows.set_index(["group", "when"])["text"]
        columns.append(texts.reindex(chance.index).rename(condition))
    table = pd.concat([*columns, chance], axis=1).fillna("")
    table = table.rename_axis([group_by, probe.options["unit"]])
    if final:
        table = table.droplevel(1)
    return table.reset_index(allow_duplicates=True)


def _with_when(summary: pd.DataFrame) -> pd.DataFrame:
    """Conditions can end at different points, and their ends still share a row."""
    checkpoints = summary["checkpoint"].map(checkpoint_text)
    return summary.assign(when=checkpoints.mask(summary["final"], _END))


def _span(chances: pd.Series) -> str:
    """Conditions have different chance levels if they drop different words."""
    lowest = number(chances.min(), 3)
    highest = number(chances.max(), 3)
    return lowest if lowest == highest else f"{lowest} to {highest}"


def _relabelled(probe: ProbeView) -> Iterator[Picture]:
    scores = probe.summary("relabelled_ap_published", "relabelled_as")
    if scores.empty:
        return
    chance = probe.summary("chance_relabelled_ap_published", "relabelled_as")
    moved = probe.options["relabel"] or "people"
    yield probe.picture_of_means(
        "relabelled",
        f"The ISA paper's Figure 1: the {moved} words scored as members of each class in turn. "
        f"Chance rises with the size of the class.",
        Dots(
            scores,
            f"{probe.quantity('ap_published').label} ({moved})",
            probe.colours,
            {"chance": chance},
        ),
    )


def _repeats_earlier_maps(probe: ProbeView) -> bool:
    """Two probes that differ only in the words that they score would draw the same maps."""
    probes = probe.view.record.scenario.probes
    for earlier in probes[: probes.index(probe.options)]:
        if all(earlier.get(key) == probe.options[key] for key in ("kind", "lists", "learners")):
            return True
    return False


def _word_maps(probe: ProbeView) -> Iterator[Picture]:
    if _repeats_earlier_maps(probe):
        return
    for run, arrays in probe.pictured_arrays(_MOST_MAPS):
        cosines = arrays["0/cosines"]  # of the first list
        heard = np.flatnonzero(np.diag(cosines) > 0)[:_MOST_WORDS]
        if len(heard) < _FEWEST_WORDS:
            continue
        chart = _WordMap(
            run["condition"],
            arrays["0/words"][heard],
            arrays["0/categories"][heard],
            cosines[np.ix_(heard, heard)],
            probe.view.palette,
        )
        yield probe.picture_of_one(
            f"map-{probe.view.file_label(run)}",
            f"The {arrays['lists'][0]} of {run['condition']} at the end, by "
            "t-SNE of their cosines. Neighbours are kept close; long distances mean little. A "
            "word with no room for its name is named in the CSV.",
            chart,
        )


@dataclass
class _WordMap:
    title: str
    words: np.ndarray
    categories: np.ndarray
    cosines: np.ndarray
    palette: Sequence[str]

    @cached_property
    def _places(self) -> np.ndarray:
        from sklearn.manifold import TSNE

        layout = TSNE(
            metric="precomputed",
            init="random",
            perplexity=min(15, (len(self.words) - 1) / 3),
            method="exact",
            max_iter=600,
            random_state=0,
        )
        distances = np.sqrt((2 - 2 * self.cosines.astype(float)).clip(0))
        return layout.fit_transform(distances)

    def plotted(self) -> pd.DataFrame:
        words = pd.DataFrame({"word": self.words, "category": self.categories})
        words[["x", "y"]] = self._places
        return words

    def __call__(self, figure: "Figure") -> None:
        (axes,) = panels(figure, [self.title], (8, 6))
        axes.set(xticks=[], yticks=[], xlabel="t-SNE 1", ylabel="t-SNE 2")
        axes.margins(0.08)
        categories: Entries = {}
        for index, (name, words) in enumerate(self.plotted().groupby("category", sort=False)):
            colour = self.palette[index % len(self.palette)]
            marker = MARKERS[index % len(MARKERS)]
            categories[str(name)] = axes.scatter(
                words["x"], words["y"], s=22, color=colour, marker=marker
            )
        legend(figure, categories)

    def annotate(self, figure: "Figure") -> None:
        without_tags = [word.rpartition("|")[2] for word in self.words]
        name_points(figure.axes[0], self._places, without_tags)

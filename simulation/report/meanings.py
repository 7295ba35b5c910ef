"""Word meanings: the ISA paper's tables and figure, neighbours, maps and drift."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    GREY,
    MOST_PANELS,
    Curves,
    Dots,
    Map,
    Maps,
    ink,
    legend,
    panels,
)
from firstwords.simulation.report.elements import Drawn, Element, Grid, Picture, Section
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, time_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ("categories", "neighbours", "word-drift", "vectors")
_MOST_MAPS = 4


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes("categories"):
        which = "" if probe["name"] == "categories" else f" ({probe['name']})"
        yield Section(f"Word meanings{which}", list(_categories(view, probe)))
    for probe in view.probes("neighbours"):
        yield Section("Nearest neighbours", list(_neighbours(view, probe)))
    for probe in view.probes("word-drift"):
        yield Section("Drift of word vectors", list(_drift(view, probe)))
    for probe in view.probes("vectors"):
        table = view.table({"words": view.summary(probe["name"], "vectors", final=True)})
        caption = "The words whose vectors were kept. The command firstwords vectors exports them."
        yield Section("Word vectors", [Grid(caption, table)] if len(table) else [])


def _categories(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    scores, chance = (view.summary(name, x, "list") for x in ("ap", "chance_ap"))
    for words, rows in scores.groupby("group", sort=False):
        level, caption = (
            chance[chance["group"] == words],
            f"Average precision of the {words}. {view.over_replicates}",
        )
        quantity = view.quantity(name, "ap")
        quantity = replace(quantity, label=f"{quantity.label} ({words})")
        drawn: Dots | Curves
        if rows["final"].all():
            rows = rows.assign(group=rows["condition"], panel="")
            drawn = Dots(
                rows,
                quantity.label,
                view.colours,
                {"chance": level.assign(group=level["condition"], panel="")},
            )
        else:
            drawn = Curves({"": rows}, quantity, view.colours, {"chance": level})
        yield Picture(f"{name}-{words}", caption, drawn)

    label = view.quantity(name, "ap_published").label
    yield Grid(f"{label}, for each list. {view.over_replicates}", _table(view, probe, "list"))
    caption = f"{label}, for each category at the end."
    yield Picture(
        f"{name}-by-category",
        f"{caption} {view.over_replicates}",
        view.dots(name, "ap_published", "category"),
    )
    yield Grid(caption, _table(view, probe, "category"))

    relabelled = view.summary(name, "relabelled_ap_published", "relabelled_as")
    if len(relabelled):
        marks = {"chance": view.summary(name, "chance_relabelled_ap_published", "relabelled_as")}
        moved = probe["relabel"] or "people"
        yield Picture(
            f"{name}-relabelled",
            f"The ISA paper's Figure 1: the {moved} words scored as members of each class in turn. "
            f"Chance rises with the size of the class. {view.over_replicates}",
            Dots(relabelled, f"Average precision ({moved})", view.colours, marks),
        )
    # Two probes that differ only in the words they score would draw the same maps.
    first = next(x for x in view.probes("categories") if x["lists"] == probe["lists"])
    for run, arrays in view.insides(name, _MOST_MAPS) if first is probe else ():
        words, categories, cosines = (arrays[f"0/{x}"] for x in ("words", "categories", "cosines"))
        if len(heard := np.flatnonzero(np.diag(cosines) > 0)[:300]) < 4:
            continue
        yield Picture(
            f"{name}-map-{run['condition']}",
            f"The {arrays['lists'][0]} of {run['condition']} at the end of {view.replicate}, by "
            "t-SNE of their cosines. Neighbours are kept close; long distances mean little. A "
            "word with no room for its name is named in the CSV.",
            _Space(words[heard], categories[heard], cosines[np.ix_(heard, heard)], view.palette),
        )


def _table(view: View, probe: dict[str, Any], group_by: str) -> pd.DataFrame:
    """A column for each condition, and then chance."""
    final = group_by == "category"
    ours, chance = (
        view.summary(probe["name"], measure, group_by, final=final).assign(
            at=lambda rows: rows["checkpoint"].astype(object).mask(rows["final"], "end").map(_count)
        )
        for measure in ("ap_published", "chance_ap_published")
    )
    levels = chance.groupby(["group", "at"], sort=False)["mean"].agg(_span)
    order = {name: i for i, name in enumerate(chance["group"].unique())}
    levels = levels.loc[sorted(levels.index, key=lambda x: (order[x[0]], x[1] == "end"))]
    columns = [
        rows.set_index(["group", "at"])["text"].reindex(levels.index).rename(condition)
        for condition, rows in view.first(ours.groupby("condition", sort=False), MOST_PANELS)
    ]
    table = pd.concat([*columns, levels.rename("chance")], axis=1).fillna("")
    table = table.rename_axis([group_by, probe["unit"]])
    return (table.droplevel(1) if final else table).reset_index(allow_duplicates=True)


def _span(values: pd.Series) -> str:
    """Conditions have different chance levels if they drop different words."""
    return " to ".join(dict.fromkeys(f"{x:.3f}" for x in (values.min(), values.max())))


def _count(checkpoint: float | str) -> str:
    return checkpoint if isinstance(checkpoint, str) else checkpoint_text(checkpoint)


@dataclass
class _Space:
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
        return layout.fit_transform(np.sqrt((2 - 2 * self.cosines.astype(float)).clip(0)))

    def plotted(self) -> pd.DataFrame:
        x, y = self._places.T
        return pd.DataFrame({"word": self.words, "category": self.categories, "x": x, "y": y})

    def __call__(self, figure: "Figure") -> None:
        (axes,) = panels(figure, [""], (8, 6))
        axes.set(xticks=[], yticks=[], xlabel="t-SNE 1", ylabel="t-SNE 2")
        axes.margins(0.08)
        kinds = self.plotted().groupby("category", sort=False)
        handles = {
            str(name): axes.scatter(own["x"], own["y"], s=22, color=colour, marker=marker)
            for (name, own), colour, marker in zip(
                kinds, cycle(self.palette), cycle("os^Dv"), strict=False
            )
        }
        legend(figure, handles)

    def annotate(self, figure: "Figure") -> None:
        import textalloc

        (axes,), (x, y) = figure.axes, self._places.T.astype(float)
        textalloc.allocate(
            axes,
            x,
            y,
            [word.rpartition("|")[2] for word in self.words],
            x_scatter=x,
            y_scatter=y,
            textsize=0.75 * float(axes.xaxis.label.get_fontsize()),
            textcolor=ink(),
            linecolor=GREY,
            linewidth=0.3,
            margin=0.004,
            min_distance=0.006,
            max_distance=0.12,
            draw_all=False,
        )
        for label in axes.texts:
            label.set_in_layout(False)


def _neighbours(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    insides = view.insides(probe["name"])
    nearest = [
        (run["condition"], word, neighbour, cosine)
        for run, arrays in insides
        for i, word in enumerate(arrays["words"][: MOST_PANELS // len(insides)])
        for neighbour, cosine in zip(
            arrays["neighbours"][-1, i, :10], arrays["cosines"][-1, i], strict=False
        )
        if neighbour
    ]
    if nearest:
        rows = pd.DataFrame(nearest, columns=["condition", "word", "neighbour", "cosine"])
        colours = {run["condition"]: view.colours[run["colour"]] for run, _ in insides}
        yield Picture(
            f"{probe['name']}-final",
            f"The nearest neighbours of the first words followed, at the end of {view.replicate}.",
            Drawn(partial(_draw_neighbours, colours), rows),
        )
    for run, arrays in insides:
        shown = np.unique(np.linspace(0, len(arrays["checkpoints"]) - 1, 5).round().astype(int))
        columns = {
            f"{checkpoint_text(arrays['checkpoints'][i])} {probe['unit']}": [
                ", ".join(filter(None, found)) or "(not yet heard)"
                for found in arrays["neighbours"][i]
            ]
            for i in shown
        }
        caption = (
            f"{run['condition']}, {view.replicate}: the nearest of the {probe['among']:,} "
            "commonest words so far."
        )
        yield Grid(caption, pd.DataFrame({"word": arrays["words"], **columns}))


def _draw_neighbours(colours: dict[str, str], rows: pd.DataFrame, figure: "Figure") -> None:
    lists = [own for _, own in rows.groupby(["condition", "word"], sort=False)]
    titles = [f"{x['word'].iloc[0]}: {x['condition'].iloc[0]}" for x in lists]
    size, across = (2.7, 0.8 + 0.17 * max(map(len, lists))), max(2, min(4, rows["word"].nunique()))
    for axes, own in zip(panels(figure, titles, size, across, sharex=True), lists, strict=True):
        axes.barh(range(len(own)), own["cosine"], color=colours[own["condition"].iloc[0]])
        axes.set_yticks(range(len(own)), own["neighbour"])
        axes.invert_yaxis()
        axes.tick_params(labelbottom=True)
        axes.locator_params("x", nbins=4)
        axes.set_xlabel("Cosine")


def _drift(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    maps = [
        Map(f"{word}: {run['condition']}", distances, arrays["checkpoints"], arrays["checkpoints"])
        for run, arrays in view.insides(probe["name"])
        for word, distances in zip(arrays["words"][:3], arrays["maps"], strict=False)
    ]
    if maps:
        heard = time_label(probe["unit"])
        across = max(2, min(3, len(probe["words"])))
        caption = (
            f"How far a word's vector at one time is from itself at another, in {view.replicate}."
        )
        yield Picture(
            f"{probe['name']}-maps",
            caption,
            Maps(
                view.first(maps, MOST_PANELS),
                (heard, heard, "Distance (1 − cosine)"),
                (3.8, 3),
                across,
                power=0.4,
            ),
        )
    if len(view.summary(probe["name"], "word_step")):
        caption = f"How far the words move from one checkpoint to the next. {view.over_replicates}"
        yield Picture(f"{probe['name']}-steps", caption, view.curves(probe["name"], "word_step"))

"""Inside a memory of columns: the ACORNS paper's Figures 2 to 4, and its regression."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import GREY, Map, Maps, ink, legend, panels, positions
from firstwords.simulation.report.elements import Drawn, Element, Grid, Picture, Section, Slider
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, time_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Arrays = dict[str, np.ndarray]
_MOST_FRAMES = 50  # of a slider
_KEYWORD, _OTHER = "#5544AA", "#BBBBBB"
_PREDICTORS = {
    "keywords": "keywords",
    "words": "frequent words and word pairs",
    "speaker": "speaker",
    "sex": "sex",
}


def sections(view: View) -> Iterator[Section]:
    for kind, (title, parts) in _SECTIONS.items():
        for probe in view.probes(kind):
            yield Section(title, list(parts(view, probe)))


def _numbers(view: View, probe: str, caption: str, columns: dict[str, str]) -> Grid:
    table = view.table(
        {name: view.summary(probe, measure, final=True) for name, measure in columns.items()}
    )
    return Grid(f"{caption} {view.over_replicates}", table)


def _concepts(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name, unit = probe["name"], probe["unit"]
    yield _numbers(
        view,
        name,
        "A keyword column holds at least 20% of some keyword's concept mass. A keyword is "
        "one-to-one if it has exactly one, which no other keyword shares. A used column holds "
        "at least 0.1% of all mass.",
        {
            "keyword columns": "keyword_columns",
            "used columns": "used_columns",
            "one-to-one keywords": "one_to_one",
            "share in the top column": "top_share",
            f"emerged at ({unit})": "emerged_at",
            "presentations by then": "presentations_to_emerge",
        },
    )
    insides = [(run, arrays) for run, arrays in view.insides(name) if len(arrays["features"])]
    if not insides:
        return
    yield Picture(
        f"{name}-final",
        f"The ACORNS paper's Figure 2: the conceptual memory Wc at the end of {view.replicate}, "
        "over each column's share of all that was learned. Keyword columns are dark.",
        _Concepts({run["condition"]: x | {"Wc": x["Wc"][-1]} for run, x in insides}),
    )
    most = max(x["Wc"].max() for _, x in insides[:4]) or 1
    for run, arrays in view.first(insides, 4):
        frames = np.unique(np.linspace(0, len(arrays["Wc"]) - 1, _MOST_FRAMES).round().astype(int))
        course = arrays["Wc"][frames, :60]
        data = {
            "labels": arrays["features"][:60].tolist(),
            "times": [f"{checkpoint_text(x)} {unit}" for x in arrays["checkpoints"][frames]],
            "frames": (99 * course / most).round().astype(int).tolist(),
        }
        yield Slider(f"Wc over time: {run['condition']}, {view.replicate}. Darker is more.", data)
    rows = []
    for run, arrays in insides:
        measures = view.results.file(run["key"]).measures()
        emerged = measures[
            (measures["probe"] == name)
            & (measures["measure"] == "emerged_at")
            & (measures["group_by"] == "keyword")
        ]
        for keyword, time in zip(emerged["group"], emerged["value"], strict=True):
            shares = arrays["shares"][arrays["keywords"].tolist().index(keyword)]
            when = f"from {time:,.0f}" if np.isfinite(time) else "never settled"
            rows.append(
                (keyword, run["condition"], f"{shares.argmax() + 1} ({shares.max():.0%}), {when}")
            )
    table = pd.DataFrame(rows, columns=["keyword", "condition", "text"])
    table = table.pivot(index="keyword", columns="condition", values="text")[
        table["condition"].unique()
    ]
    caption = (
        f"Each keyword's top column in {view.replicate}, its share of the concept, and since when "
        "it has been the keyword's own."
    )
    yield Grid(caption, table.fillna("").reset_index(allow_duplicates=True))


def _kinds(owners: np.ndarray) -> np.ndarray:
    return np.where(owners >= 0, "keyword", "other")


@dataclass
class _Concepts:
    conditions: dict[str, Arrays]

    def plotted(self) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(
                {
                    "condition": condition,
                    "column": np.arange(1, len(weights) + 1),
                    "kind": _kinds(x["owners"]),
                    "use_percent": 100 * x["usage"][-1],
                    "feature": feature,
                    "weight": weights,
                }
            )
            for condition, x in self.conditions.items()
            for feature, weights in zip(x["features"], x["Wc"], strict=True)
        )

    def __call__(self, figure: "Figure") -> None:
        every = self.conditions.values()
        across, tallest = min(2, len(every)), max(len(x["features"]) for x in every)
        down, height = -(-len(every) // across), min(7, 0.3 + 0.15 * tallest)
        figure.set_size_inches(max(7, 5.4 * across), down * (height + 1.7) + 0.2)
        grid = figure.subplots(2 * down, across, squeeze=False, height_ratios=[height, 0.6] * down)
        tops, bottoms = grid[0::2].ravel(), grid[1::2].ravel()
        for axes in (*tops[len(every) :], *bottoms[len(every) :]):
            axes.set_axis_off()
        most, used = max(x["Wc"].max() for x in every), max(x["usage"][-1].max() for x in every)
        for top, bottom, (title, x) in zip(tops, bottoms, self.conditions.items(), strict=False):
            columns = np.arange(1, x["Wc"].shape[1] + 1)
            edges = np.append(0, columns) + 0.5, positions(top.yaxis, x["features"], height)
            image = top.pcolorfast(*edges, x["Wc"], vmin=0, vmax=most or 1)
            top.invert_yaxis()
            top.set(title=title, xticks=[])
            colours = np.where(x["owners"] >= 0, _KEYWORD, _OTHER)
            bottom.bar(columns, 100 * x["usage"][-1], color=colours)
            bottom.set(xlabel="Column", ylabel="Use (%)", xlim=top.get_xlim())
            bottom.set_ylim(0, 105 * used or 1)
        figure.colorbar(image, ax=grid, label="Weight in Wc", aspect=30, shrink=0.8)


def _clusters(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    yield _numbers(
        view,
        name,
        "At the end, with one cluster more than there are keywords. A keyword is isolated if its "
        "columns are exactly one cluster; the clusters are the keyword columns if all keywords "
        "are.",
        {
            "silhouette": "silhouette",
            "best silhouette at any number": "best_silhouette",
            "keywords isolated": "keywords_isolated",
            "replicates whose clusters are the keyword columns": "clusters_match",
        },
    )
    insides = view.insides(name)
    maps = [
        Map(
            run["condition"],
            x["silhouettes"].T,
            x["checkpoints"],
            np.arange(1, len(x["owners"]) + 1),
            view.order(run)["onsets"][: 20 if probe["unit"] == "utterances" else 0],
        )
        for run, x in insides
    ]
    limits = (min(0, *(x.values.min() for x in maps)), max(0.1, *(x.values.max() for x in maps)))
    yield Picture(
        f"{name}-silhouettes",
        "The ACORNS paper's Figure 3: the mean silhouette over time and number of clusters, in "
        f"{view.replicate}.",
        Maps(
            maps,
            (time_label(probe["unit"]), "Number of clusters", "Silhouette"),
            (4.2, 2.8),
            2,
            limits,
        ),
    )
    if not view.summary(name, "silhouette")["final"].all():
        caption = (
            f"The silhouette, with one cluster more than there are keywords. {view.over_replicates}"
        )
        yield Picture(f"{name}-curves", caption, view.curves(name, "silhouette"))
    yield Picture(
        f"{name}-dendrograms",
        f"The acoustic columns at the end of {view.replicate}. The dotted line cuts keywords + 1 "
        "clusters. Keyword columns are named. A column that is hardly used is still its random "
        "start, and clusters as noise.",
        _Dendrograms({run["condition"]: x for run, x in view.first(insides, 4)}),
    )


@dataclass
class _Dendrograms:
    conditions: dict[str, Arrays]

    def plotted(self) -> pd.DataFrame:
        """The leaves from left to right, each with the height at which it joins the next."""
        from scipy.cluster.hierarchy import cophenet, leaves_list
        from scipy.spatial.distance import squareform

        frames = []
        for condition, x in self.conditions.items():
            leaves, joins = leaves_list(x["tree"]), squareform(cophenet(x["tree"]))
            columns = {
                "condition": condition,
                "column": leaves + 1,
                "keyword": np.append(x["keywords"], "")[x["owners"][leaves]],
                "use_percent": 100 * x["usage"][leaves],
                "joins_next_at": np.append(joins[leaves[:-1], leaves[1:]], np.nan),
            }
            frames.append(pd.DataFrame(columns))
        return pd.concat(frames)

    def __call__(self, figure: "Figure") -> None:
        from scipy.cluster.hierarchy import dendrogram

        every = self.conditions.values()
        widest = max(len(x["owners"]) for x in every)
        figure.set_size_inches(min(24, max(9, 1 + 0.11 * widest)), 3 * len(every))
        grid = figure.subplots(2 * len(every), height_ratios=[3, 1] * len(every)).reshape(-1, 2)
        highest, used = max(x["tree"][-1, 2] for x in every), max(x["usage"].max() for x in every)
        for (top, bottom), (title, x) in zip(grid, self.conditions.items(), strict=True):
            tree, keywords = x["tree"], x["keywords"]
            drawn = dendrogram(tree, ax=top, no_labels=True, link_color_func=lambda _: ink())
            top.collections[0].set_linewidth(0.8)
            cut = tree[-len(keywords) - 1 : len(tree) - len(keywords) + 1, 2].mean()
            top.axhline(cut, color=GREY, ls=":")
            top.set(title=title, ylabel="Divergence (symmetric KL)", ylim=(0, 1.05 * highest or 1))
            leaves = drawn["leaves"]
            owners, places = x["owners"][leaves], 5 + 10 * np.arange(len(leaves))
            owned = owners >= 0
            bottom.bar(places, 100 * x["usage"][leaves], 8, color=np.where(owned, _KEYWORD, _OTHER))
            names = keywords[owners[owned]]
            bottom.set_xticks(places[owned], names, rotation=90, fontsize="x-small")
            bottom.set(xlim=top.get_xlim(), ylabel="Use (%)", ylim=(0, 105 * used or 1))


def _drift(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    paired = (
        f"the onsets of {probe['onsets_of']}, in every schedule"
        if probe["onsets_of"]
        else "the schedule's own onsets"
    )
    yield _numbers(
        view,
        name,
        "A step is the divergence (symmetric KL) between a keyword column before and after one "
        "utterance. Steps shrink with "
        f"time, so compare them only at equal positions: here, the {probe['after_onset']} "
        f"utterances after {paired}.",
        {
            "step on its own keyword": "own_step",
            "step on others": "other_step",
            "own step after an onset": "onset_step",
            "share of steps that lead away from earlier states": "moving_away",
        },
    )
    maps = [
        Map(
            f"{run['condition']}: column {column + 1}, {keyword or 'no keyword'}",
            distances,
            x["times"],
            x["times"],
            view.order(run)["onsets"][:20],
        )
        for run, x in view.insides(name)
        for column, keyword, distances in zip(
            x["columns"], x["column_keywords"], x["maps"], strict=True
        )
    ]
    if maps:
        yield Picture(
            f"{name}-maps",
            "The ACORNS paper's Figure 4: a column's acoustic part against itself at another "
            f"time, in {view.replicate}. A keyword column is shown, and the most used other "
            "column. Dashed lines are onsets.",
            Maps(
                view.first(maps, 8),
                ("Utterances heard", "Utterances heard", "Divergence (symmetric KL)"),
                (4.2, 3.2),
                2,
                power=0.4,
            ),
        )


def _regression(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    columns = {"R²": "r2", "cross-validated": "r2_cv", "R², own keyword alone": "r2_own_keyword"}
    columns |= {f"{x} alone, cross-validated": f"r2_cv_{x}" for x in _PREDICTORS}
    used = [text for x, text in _PREDICTORS.items() if f"r2_cv_{x}" in view.measures_of(name)]
    yield _by_column_kind(
        view,
        name,
        f"Activations on the utterances heard, regressed on {', '.join(used)}: "
        "the mean over active columns, which have over 0.01% of all activation. A cross-validated "
        "R² below 0 is worse than the mean.",
        columns,
    )
    if insides := {run["condition"]: arrays for run, arrays in view.insides(name)}:
        caption = f"The R² of each active column in {view.replicate}, in descending order."
        rows = pd.concat(
            pd.DataFrame({"condition": condition, "kind": _kinds(x["owners"])})
            .assign(r2=x["r2"], r2_cv=x["r2_cv"])
            .sort_values("r2", ascending=False)
            .assign(rank=np.arange(1, len(x["r2"]) + 1))
            for condition, x in insides.items()
        )
        yield Picture(f"{name}-columns", caption, Drawn(_draw_regression, rows))


def _by_column_kind(view: View, probe: str, caption: str, columns: dict[str, str]) -> Grid:
    found = {name: view.summary(probe, x, "column_kind", final=True) for name, x in columns.items()}
    labelled = {
        name: x.assign(condition=x["condition"] + ": " + x["group"])
        for name, x in found.items()
        if len(x)
    }
    return Grid(f"{caption} {view.over_replicates}", view.table(labelled))


def _draw_regression(rows: pd.DataFrame, figure: "Figure") -> None:
    conditions = dict(iter(rows.groupby("condition", sort=False)))
    grid = panels(figure, list(conditions), (4.2, 2.3), 2, sharey=True)
    for axes, own in zip(grid, conditions.values(), strict=True):
        places, keyword = own["rank"], own["kind"] == "keyword"
        handles = {
            "keyword column": axes.bar(places, own["r2"] * keyword, color=_KEYWORD),
            "other column": axes.bar(places, own["r2"] * ~keyword, color=_OTHER),
            "cross-validated": axes.plot(places, own["r2_cv"], ".", color="#D55E00", ms=4)[0],
        }
        axes.set(xlabel="Column, by rank", ylabel="Variance explained (R²)")
    legend(figure, handles)


def _specificity(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    caption = (
        "Given the keyword, how much a column's activation on held-out speech tells of the "
        "speaker: 0 is as much as with speakers shuffled, 1 is that each column serves one speaker."
    )
    kinds = view.summary(probe["name"], "speaker_specificity", "column_kind", final=True)
    columns = {"all columns": view.summary(probe["name"], "speaker_specificity", final=True)}
    if len(kinds):
        dots = view.dots(probe["name"], "speaker_specificity", "column_kind")
        yield Picture(f"{probe['name']}-by-kind", f"{caption} {view.over_replicates}", dots)
        columns |= dict(iter(kinds.groupby("group")))
    yield Grid("Speaker specificity at the end.", view.table(columns))


_SECTIONS = {
    "concepts": ("The conceptual memory", _concepts),
    "clusters": ("Clusters of acoustic columns", _clusters),
    "drift": ("Drift of the columns", _drift),
    "regression": ("What activates a column", _regression),
    "specificity": ("Speaker-specific columns", _specificity),
}
KINDS = tuple(_SECTIONS)

"""A learner beside the child: her next words, her vocabulary, and the norms of other children."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.report.charts import GREY, MOST_PANELS, Curves, Dots, ink, legend, panels
from firstwords.simulation.report.elements import Drawn, Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.statistics.children import from_other_children
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.summaries.headlines import gain_texts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ("production", "norms")
_AUCS = {"auc_frequency": "frequency", "auc_surface": "surface cues", "auc": "with the learner"}
_WORD_CLASSES = ("nouns", "verbs", "adjectives", "function words", "other")
_TASKS = {
    "production": ("gain", "{} next words", "simple cues such as frequency do", "AUC"),
    "norms": ("r2_gain", "the ages in the norms", "frequency does", "R²"),
}


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes(*KINDS):
        name, kind = probe["name"], probe["kind"]
        which = "" if name == kind else f" ({name})"
        if kind == "norms":
            yield Section(f"Norms of age of acquisition{which}", list(_norms(view, name)))
        else:
            yield Section(f"The child's next words{which}", list(_next_words(view, probe)))
            yield Section(f"The child's vocabulary{which}", list(_vocabulary(view, probe)))


def gist(view: View) -> list[str]:
    """Whether each learner gains on simple cues: over the children if there are several."""
    said = []
    for probe in view.probes(*KINDS):
        measure, task, cues, gain = _TASKS[probe["kind"]]
        if view.rows(probe["name"], measure).empty:
            continue
        rows = _final(view, probe["name"], [measure, f"{measure}_low"])
        rows = rows.rename(columns={measure: "gain", f"{measure}_low": "low"})
        rows, whose = rows.assign(group=rows["condition"]), "the child's"
        if (others := _apart_from_child(view, rows)) is not None:
            means = summarise(rows.assign(value=rows["gain"], group=others), ["group"])
            if means["n"].min() > 1:
                rows, whose = means.rename(columns={"mean": "gain"}), "the children's"
        names = rows["group"].replace("", view.runs["learner"].iloc[0])
        task, shown = f"{task.format(whose)} better than {cues}", rows["low"] > 0
        gains = series(list(rows["gain"].map("{:+.3f} for ".format) + names), most=4)
        if shown.any():
            who = series(list(names[shown]), most=4)
            claim = (
                f"the learners {who} predict" if shown.sum() > 1 else f"the learner {who} predicts"
            )
            rest = f", which is not shown for {series(list(names[~shown]), 'or', 4)}"
            claim = f"{claim} {task}{'' if shown.all() else rest}"
        else:
            who = {1: "the learner is not", 2: "neither learner is"}.get(len(rows), "no learner is")
            claim = f"{who} shown to predict {task}"
        said.append(f"{claim} (gain in {gain}: {gains})")
    return said


def _apart_from_child(view: View, rows: pd.DataFrame) -> list[str] | None:
    """Each row's condition without its child, if there are several children."""
    runs = view.runs.drop_duplicates("condition").set_index("condition").loc[rows["condition"]]
    if (child := view.record.children) not in runs or runs[child].nunique() == 1:
        return None
    others = [x for x in view.results.factors if x != child and runs[x].nunique() > 1]
    return [", ".join(filter(None, x)) for x in runs[others].to_numpy()]


def _final(view: View, probe: str, measures: list[str], group_by: str = "all") -> pd.DataFrame:
    """The means over replicates, with a row for each condition and group."""
    labels = ["condition", "colour", "panel", "group"]
    columns = {
        name: view.summary(probe, name, group_by, final=True).set_index(labels)["mean"]
        for name in measures
    }
    return pd.DataFrame(columns).reset_index()


def _interval(rows: pd.DataFrame, name: str) -> list[str]:
    return gain_texts(rows, (name, f"{name}_low", f"{name}_high"))


def _next_words(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    ahead = probe["ahead"] or probe["every"] or 2
    yield Remark(
        "At each age we take the words that the child has heard and not yet said, and predict "
        f"which of them the child says in the next {ahead:g} months. The AUC is the chance that "
        "a word said is ranked above one not said. The gain is what the learner's knowledge of "
        "each word adds to surface cues, such as frequency, recency and length."
    )
    # The last checkpoint holds the mean over ages, which is no point of a curve.
    by_age = {x: view.overall(name, x).query("not final") for x in _AUCS}
    baselines = {_AUCS[x]: by_age[x] for x in ("auc_frequency", "auc_surface")}
    baselines["chance"] = by_age["auc"].assign(mean=0.5, low=np.nan, high=np.nan)
    yield Picture(
        f"{name}-auc",
        "AUC at each age, with weights from the child's earlier ages. Coloured lines add a "
        f"learner to the surface cues. {view.over_replicates}",
        Curves({"": by_age["auc"]}, Quantity("AUC for the next words"), view.colours, baselines),
    )
    measures = [x for x in view.measures_of(name) if "auc" in x or "gain" in x]
    yield from _gains(
        view, f"{name}-gain", "the child's earlier ages", _final(view, name, measures)
    )
    if len(rows := from_other_children(view.results, name)):
        runs = view.results.runs.join(view.runs[["condition", "colour", "panel"]])
        rows = runs.merge(rows, on=[*view.results.factors, "replicate"])
        rows = rows.groupby(["condition", "colour", "panel"], sort=False)[measures].mean()
        yield from _gains(view, f"{name}-gain-others", "the other children", rows.reset_index())


def _gains(view: View, name: str, source: str, rows: pd.DataFrame) -> Iterator[Element]:
    rows = rows.assign(group=rows["condition"], over="words")
    if (others := _apart_from_child(view, rows)) is not None:
        rows = pd.concat([rows, _over_children(rows.assign(rest=others))], ignore_index=True)
    what = f"Means over ages, with weights from {source}. Intervals are 95%."
    table = {
        "condition": rows["group"],
        **{label: rows[x].map("{:.3f}".format) for x, label in _AUCS.items()},
        "gain": _interval(rows, "gain"),
        "gain of random vectors": _interval(rows, "random_gain"),
        "interval over": rows["over"],
    }
    yield Grid(f"AUCs and gains. {what}", pd.DataFrame(table))
    dots = rows.assign(mean=rows["gain"], low=rows["gain_low"], high=rows["gain_high"], panel="")
    marks = {"random vectors": dots.assign(mean=dots["random_gain"])}
    colours = view.colours | {"all children": GREY}
    yield Picture(
        name,
        f"The gain over surface cues. {what} They are over words for one child, and over children "
        "for a mean of children.",
        Dots(dots, "Gain in AUC over surface cues", colours, marks, 0, chance_name="no gain"),
    )


def _over_children(rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.groupby("rest", sort=False)
    means = groups[list(_AUCS)].mean()
    for gain in ("gain", "random_gain"):
        found = summarise(rows.assign(value=rows[gain]), ["rest"]).set_index("rest")
        means[[gain, f"{gain}_low", f"{gain}_high"]] = found[["mean", "low", "high"]]
    label = means.index + ", mean of " + groups.size().astype(str) + " children"
    colour = groups["colour"].first().where(groups["colour"].nunique() == 1, "all children")
    means = means.assign(group=label.str.removeprefix(", "), colour=colour, over="children")
    return means[groups.size() > 1]


def _vocabulary(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name, criterion = probe["name"], f"{probe['criterion']:g}"
    baselines = {
        "heard": view.overall(name, "heard_vocabulary"),
        "said by the child": view.overall(name, "child_vocabulary"),
    }
    yield Picture(
        f"{name}-vocabulary",
        "Words heard, words said by the child, and (in colour) words of which a learner's "
        f"knowledge is {criterion} or more. Recordings catch only a part of a child's vocabulary, "
        "and a learner's count depends on the criterion, so compare shapes and not heights. "
        f"{view.over_replicates}",
        replace(
            view.curves(name, "learner_vocabulary"),
            quantity=Quantity("Vocabulary (words)", 0),
            baselines=baselines,
        ),
    )
    frames, lines, colours = [], [], {}
    for run, arrays in view.insides(name, None):
        columns = ("words", "times_heard", "child_age", "learner_age")
        words = pd.DataFrame({x.removesuffix("s"): arrays[x] for x in columns})
        # Of a word said by the first look, the recordings cannot tell when it came.
        words = words[words["child_age"].between(arrays["checkpoints"][0], np.inf, "neither")]
        frames.append(words.assign(condition=run["condition"]))
        colours[run["condition"]] = view.colours[run["colour"]]
        # Ranked first, since a correlation would leave the infinite ages out.
        rho = words.drop(columns="word").rank().corr()["child_age"]
        lines.append(
            (run["condition"], len(words), _rho(rho["learner_age"]), _rho(-rho["times_heard"]))
        )
    words = pd.concat(view.first(frames, MOST_PANELS), ignore_index=True).drop(
        columns="times_heard"
    )
    yield Picture(
        f"{name}-ages",
        "Each word's age as a learner predicts it (the first look from which its knowledge stays "
        f"at {criterion} or more) against the age at which the child is first recorded to say it, "
        f"in {view.replicate}. Words said by the first look, or never, are left out.",
        Drawn(partial(_draw_ages, colours), words),
    )
    yield Grid(
        "Rank correlations with the child's ages, for those words. A frequent word is both known "
        "and recorded sooner, so rarity in the whole input is the figure to beat.",
        pd.DataFrame(lines, columns=["condition", "words", "learner's age", "rarity"]),
    )


def _rho(value: float) -> str:
    return "" if np.isnan(value) else f"{value:.2f}"


def _draw_ages(colours: dict[str, str], words: pd.DataFrame, figure: "Figure") -> None:
    groups = dict(list(words.groupby("condition", sort=False))[:MOST_PANELS])
    keys = {}
    ages = words[["child_age", "learner_age"]].to_numpy()
    low, high = ages.min(), ages[np.isfinite(ages)].max()
    never = high + 0.15 * max(high - low, 1)
    for axes, own in zip(panels(figure, list(groups), across=2), groups.values(), strict=True):
        x, y = own["child_age"], own["learner_age"].clip(upper=never)
        axes.scatter(x, y, s=9, color=colours[own["condition"].iloc[0]], alpha=0.2, lw=0)
        means = x.groupby(y).mean()
        keys["child's mean age"] = axes.plot(means, means.index, "o", color=ink(), ms=3)[0]
        keys["same age"] = axes.plot([low, high], [low, high], color=GREY, lw=0.9, ls=":")[0]
        axes.locator_params(integer=True)
        axes.set_ylim(low - (never - high) / 2, never + (never - high) / 2)
        ticks = [tick for tick in axes.get_yticks() if low <= tick <= high]
        axes.set_yticks([*ticks, never], [*(f"{tick:g}" for tick in ticks), "never"])
        axes.set(xlabel="Child first says it (months)", ylabel="Learner knows it (months)")
    legend(figure, keys)


def _norms(view: View, name: str) -> Iterator[Element]:
    if not len(view.rows(name, "r2")):
        yield Remark("Too few words of this corpus have an age in the norms, so nothing is scored.")
        return
    measures = ["words_scored", "r2_frequency", "r2", "r2_gain", "r2_gain_low", "r2_gain_high"]
    rows = pd.concat([_final(view, name, measures, x) for x in ("all", "word_class")])
    order = {x: i for i, x in enumerate(["all", *_WORD_CLASSES])}
    rows = rows.sort_values("group", key=lambda x: x.map(order), kind="stable")
    what = (
        "R² is the share of the variance in age, within word classes, that is explained for words "
        "left out of the fit. Intervals are 95%, over words."
    )
    table = {
        "word class": rows["group"].tolist(),
        "condition": rows["condition"].tolist(),
        "words": rows["words_scored"].round().astype(int).tolist(),
        "R² of frequency": rows["r2_frequency"].map("{:.3f}".format).tolist(),
        "with the learner": rows["r2"].map("{:.3f}".format).tolist(),
        "gain": _interval(rows, "r2_gain"),
    }
    yield Grid(f"At the end. {what}", pd.DataFrame(table))
    dots = rows.assign(mean=rows["r2_gain"], low=rows["r2_gain_low"], high=rows["r2_gain_high"])
    yield Picture(
        f"{name}-gain",
        f"What a learner explains beyond frequency. {what}",
        Dots(dots, "Gain in R² over frequency", view.colours, chance=0, chance_name="no gain"),
    )
    if not (curves := view.curves(name, "r2")).lines[""]["final"].all():
        caption = f"R² as the input grows. {view.over_replicates}"
        yield Picture(f"{name}-curves", caption, curves)
    columns = ["item", "token", "word_class", "age", "predicted"]
    words = pd.concat(
        pd.DataFrame({"condition": run["condition"], **{x: arrays[x] for x in columns}})
        for run, arrays in view.insides(name, MOST_PANELS)
        if len(arrays["item"])
    )
    yield Picture(
        f"{name}-ages",
        "Each word's age as predicted from its class, its frequency and the learner's knowledge, "
        f"against its age in the norms, in {view.replicate}. The word was left out of the fit.",
        Drawn(partial(_draw_norms, view.palette), words),
    )


def _draw_norms(palette: Sequence[str], words: pd.DataFrame, figure: "Figure") -> None:
    groups = dict(list(words.groupby("condition", sort=False))[:MOST_PANELS])
    grid = panels(figure, list(groups), across=2, sharex=True, sharey=True)
    handles, keys = {}, {}
    for axes, own in zip(grid, groups.values(), strict=True):
        # From the end of the palette: word classes are not conditions.
        for name, marker, colour in zip(_WORD_CLASSES, "os^Dv", palette[4:], strict=False):
            if len(dots := own[own["word_class"] == name]):
                style: Any = {"s": 9, "marker": marker, "color": colour, "alpha": 0.7, "lw": 0}
                handles[name] = axes.scatter(dots["age"], dots["predicted"], **style)
        ends = [own["predicted"].min(), own["predicted"].max()]
        keys["same age"] = axes.plot(ends, ends, color=GREY, lw=0.9, ls=":")[0]
        axes.set(xlabel="Age in the norms (months)", ylabel="Predicted age (months)")
    legend(figure, handles, keys)

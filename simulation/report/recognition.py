"""Keyword recognition: learning curves, groups of items, confusions and times to acquisition."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.simulation.probes.recognition.accuracy import TALKERS
from firstwords.simulation.probes.recognition.word_tests import SCORES
from firstwords.simulation.report.charts import MOST_NAMED, Dots, Map, Maps
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.pictures import answers_as_pictures
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text

KINDS = ("accuracy", "forced-choice", "keyword-columns", "acquisition")
_SPEAKERS = {
    "heard": "heard speakers",
    "unheard": "unheard speakers",
    "codebooks only": "heard by the codebooks only",
}
_GROUPINGS = {
    "familiarity": "whether the speaker was heard",
    "speaker_part": "whether the speaker was kept out of training",
    "talker": "how the talker differs from those heard",
    "target": "whether the keyword was a target",
}
_RANKED = "There are too many to name, so they are ranked; the CSV names them. "
_POOLED = "Speakers who are kept out of training count here with the others. "


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes("accuracy", "forced-choice"):
        which = "" if probe["name"] == "accuracy" else f" ({probe['name']})"
        yield Section(f"Keyword recognition{which}", list(_accuracy(view, probe)))
    for probe in view.probes("keyword-columns"):
        yield Section("Keyword columns alone", list(_keyword_columns(view, probe["name"])))
    for probe in view.probes("acquisition"):
        yield Section("Time to acquisition", list(_acquisition(view, probe)))


def _accuracy(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name, items = probe["name"], f"held-out {probe['split']} items"
    curves, own = view.curves(name, "accuracy"), [fold(column) for column in probe["by"]]
    overall = curves.lines[""]
    if not overall["final"].all():
        caption = f"Accuracy on {items}, with learning off. {view.over_replicates}"
        yield Picture(f"{name}-curves", caption, curves)
        familiarity = view.summary(name, "accuracy", "familiarity")
        if "familiarity" not in own and familiarity["group"].nunique() > 1:
            each = dict(iter(familiarity.groupby("group")))
            lines = {label: each[x] for x, label in _SPEAKERS.items() if x in each}
            caption = (
                "Accuracy on speakers whom the learner has heard by then, and on those it has "
                "not. A gap between schedules can be one of coverage, not of order. "
                f"{view.over_replicates}"
            )
            baselines = {"chance": view.summary(name, "chance")}
            drawn = replace(curves, lines=lines, baselines=baselines)
            yield Picture(f"{name}-heard-unheard", caption, drawn)
        if "target" not in own and len(rows := view.summary(name, "accuracy", "target")):
            caption = f"Accuracy on the target words, and on the others. {view.over_replicates}"
            lines = {x: rows[rows["group"] == x] for x in ("targets", "others")}
            drawn = replace(curves, lines=lines, baselines={"chance": view.summary(name, "chance")})
            yield Picture(f"{name}-targets", caption, drawn)
    else:
        caption = f"Final accuracy on {items}. {view.over_replicates}"
        yield Picture(f"{name}-final", caption, view.dots(name, "accuracy"))
    # Generated trials differ in their words from one design and replicate to the next.
    corpus = view.record.scenario.corpus
    designs = corpus["kind"] == "trials" and not corpus["path"]
    usual = (
        [] if designs else ["familiarity", "speaker_part", "talker", "target", "speaker", "keyword"]
    )
    for group_by in dict.fromkeys([*usual, *own]):
        groups = set(view.summary(name, "accuracy", group_by, final=True).get("group", ()))
        # Without new talkers of a known sex, `talker` only repeats `familiarity`.
        telling = len(groups) > 1 and (group_by != "talker" or groups & set(TALKERS[1:3]))
        if groups and (telling or group_by in own):
            ranked = _RANKED if len(groups) > MOST_NAMED else ""
            pooled = _POOLED if "part" in overall and group_by != "speaker_part" else ""
            yield Picture(
                f"{name}-by-{group_by}",
                f"Final accuracy by {_GROUPINGS.get(group_by, group_by)}. "
                f"{ranked}{pooled}{view.over_replicates}",
                replace(view.dots(name, "accuracy", group_by), label="Final accuracy"),
            )
    if probe["kind"] == "accuracy":
        yield from _confusions(view, name)
        yield from answers_as_pictures(view, name)


def _confusions(view: View, probe: str) -> Iterator[Element]:
    maps: list[Map] = []
    kept = view.runs["condition"].isin([run["condition"] for run, _ in view.insides(probe)])
    for condition, runs in view.runs[kept].groupby("condition", sort=False):
        stored = [view.results.file(key).arrays(f"arrays/{probe}/") for key in runs["key"]]
        if all(stored):
            # Redrawn corpora need not all have every keyword.
            each = [pd.DataFrame(x["confusion"], x["keywords"], x["keywords"]) for x in stored]
            names = list(dict.fromkeys(name for table in each for name in table.index))
            counts = np.sum(
                [x.reindex(index=names, columns=names, fill_value=0) for x in each], axis=0
            )
            said = counts.sum(axis=1, keepdims=True)
            maps.append(Map(str(condition), counts / np.where(said, said, np.nan), names, names))
    if not maps:
        return
    if len(maps) == view.runs["condition"].nunique() and not any(
        np.nansum(x.values) - np.nansum(x.values.diagonal()) for x in maps
    ):
        yield Remark("At the end, no keyword was taken for another.")
        return
    side = min(8, 2.4 + 0.09 * len(names))
    caption = (
        "Confusions at the end, over all replicates and speakers. With several keywords in an "
        "utterance, each miss is shared among its wrong guesses."
    )
    drawn = Maps(
        maps, ("Guessed", "Said", "Share of the row"), (side, side), 3 if side < 4 else 2, (0, 1)
    )
    yield Picture(f"{probe}-confusions", caption, drawn)


def _keyword_columns(view: View, probe: str) -> Iterator[Element]:
    lines = {"keyword columns only": view.overall(probe, "keyword_column_accuracy")}
    split = next(x["split"] for x in view.probes("keyword-columns") if x["name"] == probe)
    for full in [x for x in view.probes("accuracy") if x["split"] == split][:1]:
        rows, alone = view.overall(full["name"], "accuracy"), lines["keyword columns only"]
        if rows["unit"].iloc[0] == alone["unit"].iloc[0]:
            lines = {"all columns": rows[rows["condition"].isin(alone["condition"])]} | lines
    caption = (
        "The ACORNS paper's Figure 1: accuracy when only keyword columns may reconstruct the "
        f"sound. {view.over_replicates}"
    )
    curves = view.curves(probe, "keyword_column_accuracy")
    drawn = replace(curves, lines=lines, quantity=replace(curves.quantity, label="Accuracy"))
    once = lines["keyword columns only"]["final"].all()
    yield Picture(
        f"{probe}-curves", caption, view.dots(probe, "keyword_column_accuracy") if once else drawn
    )
    yield Grid("Final accuracy.", view.table({name: x[x["final"]] for name, x in lines.items()}))


def _acquisition(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    times = view.overall(name, "restricted_time")
    unit = times["unit"].iloc[0]
    kept = next((arrays for _, arrays in view.insides(name, None)), probe)
    columns = {
        "share of words acquired": view.overall(name, "acquired"),
        f"restricted mean time ({unit})": times,
        "age at the end" if unit == "months" else "length of the run": times.assign(
            text=times["checkpoint"].map(checkpoint_text)
        ),
    }
    yield Grid(
        f"A word is acquired at the first checkpoint from which {SCORES[str(kept['of'])]} stays at "
        f"{kept['criterion']:g} or more. In the restricted mean, a word that is never acquired "
        "counts as taking the whole run. "
        f"{view.over_replicates}",
        view.table(columns),
    )
    if np.ptp(times["checkpoint"]) > 0.01 * times["checkpoint"].max():
        yield Remark("The runs differ in length, so their restricted times cannot be compared.")
    shares = view.summary(name, "acquired", "keyword")
    if shares.empty or shares["group"].nunique() > MOST_NAMED:
        caption = f"The share of words acquired by the end. {view.over_replicates}"
        yield Picture(f"{name}-share", caption, view.dots(name, "acquired"))
        return
    if shares["mean"].any():
        yield Picture(
            f"{name}-by-keyword",
            "Time to acquisition of each keyword, in the replicates that acquired it. A keyword "
            f"that none acquired has no dot. {_POOLED if 'part' in times else ''}"
            "Means with 95% intervals.",
            Dots(
                acquisition_times(view, name),
                f"Time to acquisition ({unit})",
                view.colours,
                partial="never acquired in some replicates",
            ),
        )
    if (never := shares[shares["mean"] < 1]).size:
        lost = (never["group"] + never["mean"].map(lambda x: f" ({1 - x:.0%})")).groupby(
            never["condition"], sort=False
        )
        yield Grid(
            "Keywords that are never acquired, with the share of replicates.",
            lost.agg(", ".join).reset_index(name="never acquired"),
        )


def acquisition_times(view: View, probe: str) -> pd.DataFrame:
    """Each keyword's time where it was acquired. It is `partial` if in some replicate it wasn't."""
    rows = view.rows(probe, "acquired_at").query("group_by == 'keyword'")
    never = np.isinf(rows["value"])
    times = view.summarised(
        rows.assign(value=rows["value"].mask(never)), view.quantity(probe, "acquired_at")
    )
    missed = never.groupby([rows["condition"], rows["group"]]).any().rename("partial")
    times = times.join(missed, on=["condition", "group"])
    return times.assign(partial=times["partial"] & times["mean"].notna())

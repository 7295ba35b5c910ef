"""Keyword recognition: learning curves, groups of items, confusions and times to acquisition."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import Curves, Dots, Map, Maps
from firstwords.simulation.report.parts import Grid, Part, Picture, Remark, Section
from firstwords.simulation.report.view import MOST_PICTURED, View

KINDS = ("accuracy", "forced-choice", "keyword-columns", "acquisition")
_MOST_GROUPS = 60


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes("accuracy", "forced-choice"):
        which = "" if probe["name"] == "accuracy" else f" ({probe['name']})"
        yield Section(f"Keyword recognition{which}", list(_accuracy(view, probe)))
    for probe in view.probes("keyword-columns"):
        yield Section("Keyword columns alone", list(_keyword_columns(view, probe["name"])))
    for probe in view.probes("acquisition"):
        yield Section("Time to acquisition", list(_acquisition(view, probe)))


def _curves(
    view: View, probe: str, lines: dict[str, pd.DataFrame], baselines: bool = True
) -> Curves:
    known = {"chance": "chance", "commonest keyword": "frequency_baseline"}
    shown = {
        name: view.summary(probe, x) for name, x in known.items() if baselines or x == "chance"
    }
    onsets = view.onsets(shown["chance"]["unit"].iloc[0])
    return Curves(lines, "Accuracy", view.colours, shown, onsets)


def _accuracy(view: View, probe: dict[str, Any]) -> Iterator[Part]:
    name, items = probe["name"], f"held-out {probe['split']} items"
    overall = view.summary(name, "accuracy")
    if not overall["final"].all():
        caption = f"Accuracy on {items}, with learning off. {view.over_replicates}"
        yield Picture(f"{name}-curves", caption, _curves(view, name, {"": overall}))
        familiarity = view.summary(name, "accuracy", "familiarity")
        lines = {f"{x} speakers": rows for x, rows in familiarity.groupby("group")}
        if len(lines) > 1:
            caption = (
                "Accuracy on speakers whom the learner has heard by then, and on those it has "
                "not. A gap between schedules can be one of coverage, not of order. "
                f"{view.over_replicates}"
            )
            yield Picture(f"{name}-heard-unheard", caption, _curves(view, name, lines, False))
    chance = view.summary(name, "chance", final=True)["mean"]
    # Generated trials differ in their words from one design and replicate to the next.
    designs = view.record["scenario"]["corpus"]["kind"] == "trials"
    groupings = ["familiarity", "speaker_part", "speaker", "keyword", *probe["by"]]
    for group_by in [] if designs else dict.fromkeys(x.lower() for x in groupings):
        rows = view.summary(name, "accuracy", group_by, final=True)
        if len(rows) and 1 < rows["group"].nunique() <= _MOST_GROUPS:
            dots = Dots(
                rows,
                "Final accuracy",
                view.colours,
                chance=chance.mean() if np.ptp(chance) < 0.005 else None,
            )
            caption = f"Final accuracy by {group_by.replace('_', ' ')}. {view.over_replicates}"
            yield Picture(f"{name}-by-{group_by}", caption, dots)
    if probe["kind"] == "accuracy":
        yield _confusions(view, name)


def _confusions(view: View, probe: str) -> Picture:
    maps: list[Map] = []
    for condition, runs in view.runs.groupby("condition", sort=False):
        stored = [view.results.file(key).arrays(f"arrays/{probe}/") for key in runs["key"]]
        if stored[0] and len(maps) < MOST_PICTURED:
            # Redrawn corpora need not all have every keyword.
            each = [pd.DataFrame(x["confusion"], x["keywords"], x["keywords"]) for x in stored]
            names = list(dict.fromkeys(name for table in each for name in table.index))
            counts = np.sum(
                [x.reindex(index=names, columns=names, fill_value=0) for x in each], axis=0
            )
            said = counts.sum(axis=1, keepdims=True)
            maps.append(Map(str(condition), counts / np.where(said, said, np.nan), names, names))
    side = min(8, 2.4 + 0.09 * len(names))
    caption = (
        "Confusions at the end, over all replicates. With several keywords in an utterance, each "
        "miss is shared among its wrong guesses."
    )
    drawn = Maps(
        maps, ("Guessed", "Said", "Share of the row"), (side, side), 3 if side < 4 else 2, (0, 1)
    )
    return Picture(f"{probe}-confusions", caption, drawn)


def _keyword_columns(view: View, probe: str) -> Iterator[Part]:
    lines = {"keyword columns only": view.summary(probe, "keyword_column_accuracy")}
    split = next(x["split"] for x in view.probes("keyword-columns") if x["name"] == probe)
    for full in [x for x in view.probes("accuracy") if x["split"] == split][:1]:
        rows, alone = view.summary(full["name"], "accuracy"), lines["keyword columns only"]
        if rows["unit"].iloc[0] == alone["unit"].iloc[0]:
            lines = {"all columns": rows[rows["condition"].isin(alone["condition"])]} | lines
    caption = (
        "The ACORNS paper's Figure 1: accuracy when only keyword columns may reconstruct the "
        f"sound. {view.over_replicates}"
    )
    yield Picture(f"{probe}-curves", caption, _curves(view, probe, lines, False))
    yield Grid("Final accuracy.", view.table({name: x[x["final"]] for name, x in lines.items()}))


def _acquisition(view: View, probe: dict[str, Any]) -> Iterator[Part]:
    name = probe["name"]
    times = view.summary(name, "restricted_time")
    unit = times["unit"].iloc[0]
    columns = {
        "share of words acquired": view.summary(name, "acquired"),
        f"restricted mean time ({unit})": times,
        "length of the run": times.assign(text=times["checkpoint"].map("{:,}".format)),
    }
    yield Grid(
        "A word is acquired at the first checkpoint from which its score stays at "
        f"{probe['criterion']:g} or more. In the restricted mean, a word that is never acquired "
        "counts as taking the whole run; in measures.csv its acquired_at is inf. "
        f"{view.over_replicates}",
        view.table(columns),
    )
    if np.ptp(times["checkpoint"]) > 0.01 * times["checkpoint"].max():
        yield Remark("The runs differ in length, so their restricted times cannot be compared.")
        return
    rows = view.summary(name, "restricted_time", "keyword")
    if len(rows) > 0 and rows["group"].nunique() <= _MOST_GROUPS:
        dots = Dots(rows, f"Restricted mean time ({unit})", view.colours)
        yield Picture(
            f"{name}-by-keyword",
            f"Time to acquisition of each keyword. {view.over_replicates}",
            dots,
        )
        shares = view.summary(name, "acquired", "keyword")
        if (never := shares[shares["mean"] < 1]).size:
            lost = (never["group"] + never["mean"].map(lambda x: f" ({1 - x:.0%})")).groupby(
                never["condition"], sort=False
            )
            yield Grid(
                "Keywords that are never acquired, with the share of replicates.",
                lost.agg(", ".join).reset_index(name="never acquired"),
            )

"""Where the words are: peaks against chance, activation over the sound, and stretches to play."""

import base64
import io
import textwrap
import wave
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    Entries,
    legend,
)
from firstwords.simulation.report.colours import LIGHT_GREY, in_turn
from firstwords.simulation.report.elements import (
    Element,
    Grid,
    Playable,
    Playlist,
    Remark,
)
from firstwords.simulation.report.probe_view import MOST_PICTURED, ProbeView, side_by_side
from firstwords.simulation.report.view import Arrays
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SAME = 0.3  # seconds within which two stretches share most of their sound


def parts(probe: ProbeView) -> Iterator[Element]:
    yield from _peaks(probe)
    conditions = _conditions_shown(probe)
    if not conditions:
        return
    first = next(iter(conditions.values()))
    if not any(name.startswith("sound") or name.endswith("/sound") for name in first):
        yield Remark(
            "Reports get shared, so this one holds no sound, spectrogram or text of your "
            "recordings. To see and hear them, run again with "
            f"`--set probes.{probe.name}.audio=true`."
        )
    examples = sum(name.endswith("/activations") for name in first)
    for index in range(examples):
        yield from _example(probe, index, conditions)
    played: dict[str, list[float]] = {}
    for condition, arrays in conditions.items():
        yield from _stretches(probe, condition, arrays, played)


def _peaks(probe: ProbeView) -> Iterator[Element]:
    if probe.overall("located").empty:
        yield Remark("The corpus does not say where its keywords are, so the peaks are not scored.")
        return
    caption = (
        "How often a keyword's activation peaks inside the word. Chance is the share of the "
        "utterance that the word takes up."
    )
    yield probe.picture_of_means("peaks", caption, probe.course("located"), "located")
    columns = {
        "peaks inside the word": probe.overall("located", final=True),
        "chance": probe.overall("chance", final=True),
    }
    yield Grid(f"The share at the end. {probe.over_replicates}", side_by_side(columns))
    dots = probe.dots("located", "keyword")
    if dots.rows["group"].nunique() > 1:
        yield probe.picture_of_means("by-keyword", "The share for each keyword, at the end.", dots)


def _conditions_shown(probe: ProbeView) -> dict[str, Arrays]:
    """Each learner and setting under its first schedule: more would only make the page heavy."""
    factors = [name for name in probe.view.results.factors if name != "schedule"]
    shown: dict[tuple, tuple[str, Arrays]] = {}
    for run in probe.view.pictured:
        levels = tuple(run[name] for name in factors)
        if levels not in shown:
            arrays = probe.arrays(run)
            if "keywords" in arrays:
                shown[levels] = run["condition"], arrays
    return dict(probe.first(shown.values(), MOST_PICTURED))


def _named(item: object, text: object) -> str:
    return f"{item} (“{text}”)" if str(text) else str(item)


def _under(prefix: str, arrays: Arrays) -> Arrays:
    names = [name for name in arrays if name.startswith(prefix)]
    return {name.removeprefix(prefix): arrays[name] for name in names}


def _example(probe: ProbeView, index: int, conditions: dict[str, Arrays]) -> Iterator[Element]:
    prefix = f"example{index}/"
    first_condition = next(iter(conditions.values()))
    first = _under(prefix, first_condition)
    examples = {}
    for condition, arrays in conditions.items():
        example = _under(prefix, arrays)
        # A sweep over corpora or splits draws other utterances, which cannot share a time axis.
        if "item" in example and example["item"] == first["item"]:
            examples[condition] = example | {"keywords": arrays["keywords"]}

    band = ", and a band marks where the word is said" if len(first["spans"]) else ""
    caption = (
        f"Activation through {_named(first['item'], first.get('text', ''))}, drawn at random from "
        f"the {probe.options['split']} items, at the end. A dot marks each "
        f"peak{band}. Each learner has its own units."
    )
    chart = _Activations(examples, probe.view.palette)
    yield probe.picture_of_one(f"example-{index + 1}", caption, chart)
    if "sound" in first:
        wav = _wav(first["sound"], int(first_condition["rate"]))
        yield Playlist("", {"": [Playable(str(first["item"]), wav)]})


@dataclass
class _Activations:
    """One utterance, with a panel for each condition."""

    examples: dict[str, Arrays]
    palette: Sequence[str]

    def plotted(self) -> pd.DataFrame:
        frames = []
        for condition, example in self.examples.items():
            for keyword, line in zip(example["keywords"], example["activations"], strict=True):
                labels = {"condition": condition, "keyword": keyword}
                points = {"seconds": example["times"], "activation": line}
                frames.append(pd.DataFrame(labels | points))
        return pd.concat(frames)

    def __call__(self, figure: "Figure") -> None:
        first = next(iter(self.examples.values()))
        rows = len(self.examples) + ("spectrogram" in first)
        figure.set_size_inches(8, 0.7 + 1.35 * rows)
        grid = list(figure.subplots(rows, sharex=True, squeeze=False).ravel())
        colours = in_turn(first["said"].tolist(), self.palette)
        if "spectrogram" in first:
            _draw_spectrogram(grid.pop(0), first, colours)
        for axes, (condition, example) in zip(grid, self.examples.items(), strict=True):
            keywords = _draw_activations(axes, example, colours)
            axes.set_title(textwrap.shorten(condition, 100), loc="left")
        grid[-1].set_xlabel("Time in the utterance (s)")
        grid[-1].set_xlim(first["times"][0] - 0.01, first["times"][-1] + 0.01)
        legend(figure, keywords)


def _draw_spectrogram(axes: "Axes", example: Arrays, colours: dict[str, str]) -> None:
    start, end = example["sound_span"]
    extent = (start, end, 0, 8)
    axes.imshow(example["spectrogram"], "Greys", origin="lower", aspect="auto", extent=extent)
    axes.set_ylabel("Frequency (kHz)")
    for keyword, span in zip(example["span_keywords"], example["spans"], strict=True):
        axes.axvspan(*span, fill=False, edgecolor=colours[keyword], lw=1.2)


def _draw_activations(axes: "Axes", example: Arrays, colours: dict[str, str]) -> Entries:
    """`colours` are those of the keywords that were said."""
    times = example["times"]
    lines = dict(zip(example["keywords"].tolist(), example["activations"], strict=True))
    entries = {}
    for keyword, colour in colours.items():
        if keyword in lines:
            line = lines[keyword]
            (entries[keyword],) = axes.plot(times, line, color=colour, zorder=3)
            if np.ptp(line):
                axes.plot(times[line.argmax()], line.max(), "o", color=colour, ms=5, zorder=4)
    others = [line for keyword, line in lines.items() if keyword not in colours]
    if others:
        drawn = axes.plot(times, np.transpose(others), color=LIGHT_GREY, lw=0.7)
        entries["keywords not said"] = drawn[0]
    for keyword, span in zip(example["span_keywords"], example["spans"], strict=True):
        axes.axvspan(*span, color=colours.get(keyword), alpha=0.12, lw=0)
    axes.set_ylabel("Activation")
    return entries


def _stretches(
    probe: ProbeView, condition: str, arrays: Arrays, played: dict[str, list[float]]
) -> Iterator[Playlist]:
    """`played` has the middles of each item's stretches that can be played already."""
    found = pd.DataFrame(_under("stretches/", arrays))
    for of_columns, stretches in found.groupby(found["column"] > 0):
        rows: dict[str, list[Playable]] = {}
        for index, stretch in stretches.iterrows():
            name = stretch["keyword"]
            if of_columns:
                name += f", column {stretch['column']}"
            samples = arrays.get(f"sound{index}")
            wav = "" if samples is None else _wav(samples, int(arrays["rate"]))
            rows.setdefault(name, []).append(_sound(stretch, wav, played))
        which = "keyword column" if of_columns else "keyword"
        caption = (
            f"{condition}: the held-out stretches that best match each {which}, best first. "
            f"Times are in the file. {probe.one_replicate}"
        )
        if not of_columns and len(rows) < len(arrays["keywords"]):
            caption += f" Only {len(rows)} of the {len(arrays['keywords'])} keywords are shown."
        yield Playlist(caption, rows)


def _sound(stretch: pd.Series, wav: str, played: dict[str, list[float]]) -> Playable:
    text = _named(stretch["item"], stretch.get("text", ""))
    text += f", {number(stretch['start'], 2)} to {number(stretch['end'], 2)} s"
    said = stretch["said"].split("|")
    if stretch["keyword"] not in said:
        text += f" (it has {', '.join(said)} instead)"
    middle = (stretch["start"] + stretch["end"]) / 2
    middles = played.setdefault(stretch["item"], [])
    if wav and any(abs(middle - earlier) < _SAME for earlier in middles):
        return Playable(f"{text}; played above")
    middles.append(middle)
    return Playable(text, wav)


def _wav(samples: np.ndarray, rate: int) -> str:
    """In base 64."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(rate)
        file.writeframes(samples.tobytes())
    return base64.b64encode(content.getvalue()).decode()

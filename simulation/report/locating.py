"""Where the words are: peaks against chance, activation over the sound, and stretches to play."""

import base64
import io
import textwrap
import wave
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import legend
from firstwords.simulation.report.elements import (
    Element,
    Grid,
    Picture,
    Player,
    Players,
    Remark,
    Section,
)
from firstwords.simulation.report.view import MOST_PICTURED, View

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KINDS = ("locate",)
Arrays = dict[str, np.ndarray]
_SAME = 0.3  # seconds within which two stretches share most of their sound


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes(*KINDS):
        which = "" if probe["name"] == "locate" else f" ({probe['name']})"
        yield Section(f"Where the words are{which}", list(_locate(view, probe)))


def _locate(view: View, probe: dict[str, Any]) -> Iterator[Element]:
    name = probe["name"]
    if len(located := view.overall(name, "located")):
        caption = (
            "How often a keyword's activation peaks inside the word. Chance is the share of the "
            f"utterance that the word takes up. {view.over_replicates}"
        )
        yield Picture(f"{name}-peaks", caption, view.course(name, "located"))
        columns = {"peaks inside the word": located, "chance": view.overall(name, "chance")}
        yield Grid("At the end.", view.table({key: x[x["final"]] for key, x in columns.items()}))
        if len((dots := view.dots(name, "located", "keyword")).rows["group"].unique()) > 1:
            yield Picture(f"{name}-by-keyword", "The same for each keyword, at the end.", dots)
    else:
        yield Remark("The corpus does not say where its keywords are, so the peaks are not scored.")
    if not (shown := _shown(view, name)):
        return
    first = next(iter(shown.values()))
    if not any(key.startswith("sound") or key.endswith("/sound") for key in first):
        yield Remark(
            "Reports get shared, so this one holds no sound, spectrogram or text of your "
            f"recordings. To see and hear them, run again with --set probes.{name}.audio=true."
        )
    for number in range(sum(key.endswith("/activations") for key in first)):
        yield from _example(view, probe, number, shown)
    played: dict[str, list[float]] = {}
    for condition, arrays in shown.items():
        yield from _stretches(view, condition, arrays, played)


def _shown(view: View, probe: str) -> dict[str, Arrays]:
    """Each learner and setting under its first schedule: more would only make the page heavy."""
    shown: dict[tuple, tuple[str, Arrays]] = {}
    for run in view.pictured:
        same = tuple(run[factor] for factor in view.results.factors if factor != "schedule")
        if same not in shown:
            arrays = view.results.file(run["key"]).arrays(f"arrays/{probe}/")
            if "keywords" in arrays:
                shown[same] = run["condition"], arrays
    return dict(view.first(shown.values(), MOST_PICTURED))


def _named(item: object, text: object) -> str:
    return f"{item} (“{text}”)" if str(text) else str(item)


def _part(arrays: Arrays, prefix: str) -> Arrays:
    return {key.removeprefix(prefix): x for key, x in arrays.items() if key.startswith(prefix)}


def _example(
    view: View, probe: dict[str, Any], number: int, shown: dict[str, Arrays]
) -> Iterator[Element]:
    parts = {
        condition: _part(arrays, f"example{number}/") | {"keywords": arrays["keywords"]}
        for condition, arrays in shown.items()
    }
    first = next(iter(parts.values()))
    # A sweep over corpora or splits draws other utterances, which cannot share a time axis.
    parts = {k: x for k, x in parts.items() if "item" in x and x["item"] == first["item"]}
    name = _named(first["item"], first.get("text", ""))
    caption = (
        f"Activation through {name}, drawn at random from the {probe['split']} items "
        f"({view.replicate}, at the end). A dot marks each peak"
        + (", and a band marks where the word is said. " if len(first["spans"]) else ". ")
        + "Each learner has its own units."
    )
    yield Picture(f"{probe['name']}-example-{number + 1}", caption, _Example(parts, view.palette))
    if "sound" in first:
        rate = int(next(iter(shown.values()))["rate"])
        yield Players("", {"": [Player(str(first["item"]), _wav(first["sound"], rate))]})


@dataclass
class _Example:
    parts: dict[str, Arrays]
    palette: Sequence[str]

    def plotted(self) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame({"condition": k, "keyword": word, "seconds": x["times"], "activation": y})
            for k, x in self.parts.items()
            for word, y in zip(x["keywords"], x["activations"], strict=True)
        )

    def __call__(self, figure: "Figure") -> None:
        first = next(iter(self.parts.values()))
        rows = len(self.parts) + ("spectrogram" in first)
        figure.set_size_inches(8, 0.7 + 1.35 * rows)
        grid = list(figure.subplots(rows, sharex=True, squeeze=False).ravel())
        colours = dict(zip(first["said"].tolist(), cycle(self.palette), strict=False))
        if "spectrogram" in first:
            axes, extent = grid.pop(0), (*first["sound_span"], 0, 8)
            axes.imshow(first["spectrogram"], "Greys", origin="lower", aspect="auto", extent=extent)
            axes.set_ylabel("Frequency (kHz)")
            for word, span in zip(first["span_keywords"], first["spans"], strict=True):
                axes.axvspan(*span, fill=False, edgecolor=colours[word], lw=1.2)
        for axes, (condition, arrays) in zip(grid, self.parts.items(), strict=True):
            handles = _draw_lines(axes, arrays, colours)
            axes.set_title(textwrap.shorten(condition, 100), loc="left")
        grid[-1].set_xlabel("Time in the utterance (s)")
        grid[-1].set_xlim(first["times"][0] - 0.01, first["times"][-1] + 0.01)
        legend(figure, handles)


def _draw_lines(axes: "Axes", arrays: Arrays, colours: dict[str, str]) -> dict[str, Any]:
    times, handles = arrays["times"], {}
    lines = dict(zip(arrays["keywords"].tolist(), arrays["activations"], strict=True))
    for word, colour in colours.items():
        line = lines.pop(word, None)
        if line is not None:
            handles[word] = axes.plot(times, line, color=colour, zorder=3)[0]
            if np.ptp(line):
                axes.plot(times[line.argmax()], line.max(), "o", color=colour, ms=5, zorder=4)
    if lines:
        others = np.transpose(list(lines.values()))
        handles["keywords not said"] = axes.plot(times, others, color="#bbbbbb", lw=0.7)[0]
    for word, span in zip(arrays["span_keywords"], arrays["spans"], strict=True):
        axes.axvspan(*span, color=colours.get(word), alpha=0.12, lw=0)
    axes.set_ylabel("Activation")
    return handles


def _stretches(
    view: View, condition: str, arrays: Arrays, played: dict[str, list[float]]
) -> Iterator[Players]:
    """`played` has the middles of each item's stretches that have a player already."""
    found = pd.DataFrame(_part(arrays, "stretches/"))
    for of_columns, stretches in found.groupby(found["column"] > 0):
        rows: dict[str, list[Player]] = {}
        for i, x in stretches.iterrows():
            said = x["said"].split("|")
            other = "" if x["keyword"] in said else f" (it has {', '.join(said)} instead)"
            sound, middle = arrays.get(f"sound{i}"), (x["start"] + x["end"]) / 2
            earlier = played.setdefault(x["item"], [])
            if sound is not None and any(abs(middle - y) < _SAME for y in earlier):
                sound, other = None, f"{other}; played above"
            else:
                earlier.append(middle)
            name = _named(x["item"], x.get("text", ""))
            rows.setdefault(
                x["keyword"] + (f", column {x['column']}" if of_columns else ""), []
            ).append(
                Player(
                    f"{name}, {x['start']:.2f} to {x['end']:.2f} s{other}",
                    "" if sound is None else _wav(sound, int(arrays["rate"])),
                )
            )
        which = "keyword column" if of_columns else "keyword"
        cut = len(arrays["keywords"]) > len(rows) and not of_columns
        yield Players(
            f"{condition}: the held-out stretches that best match each {which}, best first "
            f"({view.replicate}). Times are in the file."
            + (
                f" Only {len(rows)} of the {len(arrays['keywords'])} keywords are shown."
                if cut
                else ""
            ),
            rows,
        )


def _wav(samples: np.ndarray, rate: int) -> str:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(rate)
        file.writeframes(samples.tobytes())
    return base64.b64encode(content.getvalue()).decode()

"""What a learner expects to see for each word, and its confusions, as pictures."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.elements import Element, Picture, Remark
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import Arrays

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_ACROSS = 10
# In widths of an image:
_LABELS = 2.2  # the room for the names of rows
_COLUMN = 1.1
_ROW = 1.4


class Strip(NamedTuple):
    """A row of images, each with its title."""

    name: str
    titles: Sequence[str]
    images: np.ndarray


def parts(probe: ProbeView) -> Iterator[Element]:
    stored = {run["condition"]: arrays for run, arrays in probe.pictured_arrays()}
    if any("pictures_withheld" in arrays for arrays in stored.values()):
        yield Remark(
            "Reports get shared, so your pictures are left out of this one. To see what each "
            "learner expects and confuses, run again with `--set visual.thumbnails=true`."
        )
    conditions = {name: arrays for name, arrays in stored.items() if "expected" in arrays}
    if conditions:
        yield _expected(probe, conditions)
        yield from _mistakes(probe, conditions)


def _expected(probe: ProbeView, conditions: dict[str, Arrays]) -> Picture:
    first = next(iter(conditions.values()))
    strips = []
    for start in range(0, len(first["expected_words"]), _ACROSS):
        row = slice(start, start + _ACROSS)
        words = first["expected_words"][row].tolist()
        strips.append(Strip("a held-out picture", words, first["examples"][row]))
        for name, arrays in conditions.items():
            words = arrays["expected_words"][row].tolist()
            strips.append(Strip(name, words, arrays["expected"][row]))
    caption = (
        "What each learner expects to see when it hears a word, at the end. "
        "Its mean answer to that word's held-out utterances weights the prototypes, and each "
        "prototype is drawn as a blend of the training pictures. A cell is blank if nothing has a "
        "positive score."
    )
    if len(first["keywords"]) > 2 * _ACROSS:
        caption += " Only the first words are shown."
    return probe.picture_of_one("expected", caption, ContactSheet(strips))


def _mistakes(probe: ProbeView, conditions: dict[str, Arrays]) -> Iterator[Picture]:
    strips = []
    for name, arrays in conditions.items():
        if not len(arrays["mistaken"]):
            continue
        named, picked = arrays["mistaken_words"].T.tolist()
        counted = zip(picked, arrays["mistaken_times"], strict=True)
        titles = [f"{word} ({times}×)" for word, times in counted]
        strips.append(Strip(f"{name}: named", named, arrays["mistaken"][:, 0]))
        strips.append(Strip("picked", titles, arrays["mistaken"][:, 1]))
    if strips:
        yield probe.picture_of_one(
            "mistakes",
            "The commonest confusions at the end, each with its count and "
            "its first case: the picture that was named, over the one that was picked. A tie is "
            "not counted.",
            ContactSheet(strips),
        )


@dataclass
class ContactSheet:
    strips: list[Strip]

    def plotted(self) -> pd.DataFrame:
        """Only the layout: `Results.arrays` has the pixels."""
        cells = []
        for row, strip in enumerate(self.strips, 1):
            for column, title in enumerate(strip.titles, 1):
                cells.append((row, strip.name, column, title))
        return pd.DataFrame(cells, columns=["row", "label", "column", "word"])

    def __call__(self, figure: "Figure") -> None:
        across = max(len(strip.titles) for strip in self.strips)
        down = len(self.strips)
        figure.set_size_inches(max(1.5 + 0.72 * across, 4), 0.4 + 0.9 * down)
        # One pair of axes, since laying out a hundred takes seconds.
        axes = figure.subplots()
        for row, strip in enumerate(self.strips):
            for column, (title, image) in enumerate(zip(strip.titles, strip.images, strict=True)):
                _draw_cell(axes, title, image, left=_COLUMN * column, top=_ROW * row)
            name = textwrap.fill(strip.name, 18, max_lines=5, placeholder="…")
            axes.text(-0.15, _ROW * row + 0.5, name, ha="right", va="center")
        axes.set(xlim=(-_LABELS, _COLUMN * across), ylim=(_ROW * down - 0.3, -0.4))
        axes.set_axis_off()


def _draw_cell(axes: "Axes", title: str, image: np.ndarray, left: float, top: float) -> None:
    right = left + 1
    bottom = top + 1
    if np.isfinite(image).all():
        shades = np.clip(image / 255, 0, 1)
        axes.imshow(shades, extent=(left, right, bottom, top), interpolation="bilinear")
    axes.fill(
        [left, right, right, left], [top, top, bottom, bottom], fill=False, color=GREY, lw=0.4
    )
    words = textwrap.fill(title, 12, max_lines=2, placeholder="…")
    axes.text(left + 0.5, top - 0.04, words, ha="center", va="bottom", fontsize="x-small")

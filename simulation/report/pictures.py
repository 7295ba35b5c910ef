"""What a learner expects to see for each word, and its confusions, as pictures."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import GREY
from firstwords.simulation.report.elements import Element, Picture, Remark
from firstwords.simulation.report.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ACROSS = 10
_LABELS = 2.2  # the room for the names of rows, in widths of an image
Strip = tuple[str, list[tuple[str, np.ndarray]]]  # a row's name, and each image with its title


def answers_as_pictures(view: View, probe: str) -> Iterator[Element]:
    stored = view.insides(probe)
    if any("pictures_withheld" in arrays for _, arrays in stored):
        yield Remark(
            "Reports get shared, so your pictures are left out of this one. To see what each "
            "learner expects and confuses, run again with --set visual.thumbnails=true."
        )
    insides = [(run["condition"], arrays) for run, arrays in stored if "expected" in arrays]
    if not insides:
        return
    strips: list[Strip] = []
    first = insides[0][1]
    for start in range(0, len(first["expected_words"]), _ACROSS):
        for name, words, images in [
            ("a held-out picture", first["expected_words"], first["examples"]),
            *((name, x["expected_words"], x["expected"]) for name, x in insides),
        ]:
            strips.append((name, list(zip(words, images, strict=True))[start : start + _ACROSS]))
    some = " Only the first words are shown." if len(first["keywords"]) > 2 * _ACROSS else ""
    yield Picture(
        f"{probe}-expected",
        f"What each learner expects to see when it hears a word, at the end of {view.replicate}. "
        "Its mean answer to that word's held-out utterances weights the prototypes, and each "
        "prototype is drawn as a blend of the training pictures. A cell is blank if nothing has a "
        f"positive score.{some}",
        Sheet(strips),
    )
    strips = []
    for name, x in ((name, x) for name, x in insides if len(x["mistaken"])):
        (said, taken), times = x["mistaken_words"].T, x["mistaken_times"]
        titles = [f"{word} ({n}×)" for word, n in zip(taken, times, strict=True)]
        strips.append((f"{name}: named", list(zip(said, x["mistaken"][:, 0], strict=True))))
        strips.append(("picked", list(zip(titles, x["mistaken"][:, 1], strict=True))))
    if strips:
        yield Picture(
            f"{probe}-mistakes",
            f"The commonest confusions at the end of {view.replicate}, each with its count and its "
            "first case: the picture that was named, over the one that was picked. A tie is not "
            "counted.",
            Sheet(strips),
        )


@dataclass
class Sheet:
    strips: list[Strip]

    def plotted(self) -> pd.DataFrame:
        """Only the layout: `Results.arrays` has the pixels."""
        cells = [
            (row, name, column, title)
            for row, (name, images) in enumerate(self.strips, 1)
            for column, (title, _) in enumerate(images, 1)
        ]
        return pd.DataFrame(cells, columns=["row", "label", "column", "word"])

    def __call__(self, figure: "Figure") -> None:
        across, step = max(len(images) for _, images in self.strips), 1.4
        figure.set_size_inches(max(1.5 + 0.72 * across, 4), 0.4 + 0.9 * len(self.strips))
        # One pair of axes, since laying out a hundred takes seconds.
        axes = figure.subplots()
        for row, (name, images) in enumerate(self.strips):
            for column, (title, image) in enumerate(images):
                left, top = 1.1 * column, step * row
                if np.isfinite(image).all():
                    box = left, left + 1, top + 1, top
                    axes.imshow(np.clip(image / 255, 0, 1), extent=box, interpolation="bilinear")
                axes.fill(
                    left + np.array([0, 1, 1, 0]),
                    top + np.array([0, 0, 1, 1]),
                    fill=False,
                    color=GREY,
                    lw=0.4,
                )
                words = textwrap.fill(str(title), 12, max_lines=2, placeholder="…")
                axes.text(
                    left + 0.5, top - 0.04, words, ha="center", va="bottom", fontsize="x-small"
                )
            label = textwrap.fill(name, 18, max_lines=5, placeholder="…")
            axes.text(-0.15, step * row + 0.5, label, ha="right", va="center")
        axes.set(xlim=(-_LABELS, 1.1 * across), ylim=(step * len(self.strips) - 0.3, -0.4))
        axes.set_axis_off()

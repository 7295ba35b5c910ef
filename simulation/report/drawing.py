"""Pictures as figures: in our style for the report's files, and in the user's for Python."""

import base64
import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pandas as pd

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.progress import track
from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.report.charts import GREY
from firstwords.simulation.report.elements import Picture, Section
from firstwords.simulation.report.fonts import Lettering, advice, give_fonts
from firstwords.simulation.report.view import COLOURS
from firstwords.simulation.workers.pools import Failure, Here, Task

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS = 9  # the size of type for which the charts are laid out
_PLAIN_TEXT: Any = {"text.parse_math": False}  # a keyword may hold a dollar sign
_STYLE: Any = {
    "font.size": _POINTS,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    **_PLAIN_TEXT,
}
_DPI = 150


def pictures_of(sections: Iterable[Section]) -> dict[str, Picture]:
    """Give each picture a name of its own that suits a file, and return them by those names."""
    named: dict[str, Picture] = {}
    for picture in (x for section in sections for x in section.parts if isinstance(x, Picture)):
        name = re.sub(r"[^a-z0-9]+", "-", picture.name.lower()).strip("-")[:80] or "figure"
        while name in named:
            name += f"-{len(named)}"
        picture.name, named[name] = name, picture
    return named


def in_current_style(
    sections: Callable[[Sequence[str]], Iterable[Section]], name: str, stamp: str
) -> "Figure":
    """One picture as a pyplot figure. `sections` makes them all, given the conditions' colours."""
    import matplotlib as mpl
    from matplotlib import pyplot

    own = mpl.rcParams["axes.prop_cycle"]
    chosen = [] if own == mpl.rcParamsDefault["axes.prop_cycle"] else own.by_key().get("color", [])
    pictures = pictures_of(sections([*map(mpl.colors.to_hex, chosen), *COLOURS]))
    if name not in pictures:
        raise InputError(f"There is no figure '{name}'. {suggest(name, pictures)}")
    with mpl.rc_context(_PLAIN_TEXT):
        _fill(figure := pyplot.figure(layout="constrained"), pictures[name], stamp)
    return figure


def _fill(figure: "Figure", picture: Picture, stamp: str) -> Lettering:
    from matplotlib import rcParams
    from matplotlib.font_manager import FontProperties

    picture.draw(figure)
    if stamp:
        # A figure travels without its report, so it must say this itself.
        words = textwrap.shorten(f"Data: {stamp}", int(15 * figure.get_figwidth()))
        figure.supxlabel(words, x=0.995, ha="right", fontsize="small", color=GREY)
    # Larger type needs a larger figure, or its labels would collide.
    kinds: Any = ("font.size", "axes.labelsize", "xtick.labelsize", "legend.fontsize")
    points = max(FontProperties(size=rcParams[x]).get_size_in_points() for x in kinds)
    figure.set_size_inches(*figure.get_size_inches() * points / _POINTS)
    # Labels among the data can be placed only once the figure has its size.
    if annotate := getattr(picture.draw, "annotate", None):
        annotate(figure)
    return give_fonts(figure)


def draw_all(
    pictures: list[Picture], ledger: Ledger, stamp: str, workers: Here, folder: str = "figures/"
) -> set[str]:
    """Write each picture as PNG, PDF and CSV, and give the files written."""
    written = set()
    for i, outcome in track(
        workers.do([Task(_draw, x, stamp) for x in pictures]), "Drawing", len(pictures)
    ):
        picture = pictures[i]
        if isinstance(outcome, Failure):
            picture.caption += f" This figure could not be drawn: {outcome.summary}."
            warnings.warn(
                f"The figure {picture.name} could not be drawn: {outcome.cause}", stacklevel=2
            )
            continue
        files, picture.png, plotted, missing = outcome
        picture.caption += f" {advice(missing)}" if missing else ""
        for kind, content in files.items():
            ledger.write(f"{folder}{picture.name}.{kind}", content)
        ledger.write_table(f"{folder}{picture.name}.csv", [plotted])
        written |= {f"{folder}{picture.name}.{kind}" for kind in (*files, "csv")}
    return written


def _lay_out(figure: "Figure") -> None:
    """Once for all: with an engine, each saving draws the figure twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


@contextmanager
def _without_shaping_tables() -> Iterator[None]:
    """A PDF's glyphs are already placed. Cutting down the font's rules for placing them took a
    quarter of a figure's time, and matplotlib has no setting to leave them out."""
    from fontTools.subset import Options

    usual = getattr(Options, "_drop_tables_default", [])
    Options._drop_tables_default = [*usual, "GDEF", "GPOS", "GSUB", "MATH", "kern"]
    try:
        yield
    finally:
        Options._drop_tables_default = usual


def _draw(picture: Picture, stamp: str) -> tuple[dict[str, bytes], str, pd.DataFrame, set[str]]:
    """The picture as PNG and PDF, a smaller copy for the page, its numbers, and what it lacks."""
    import matplotlib.style
    from matplotlib.figure import Figure
    from PIL import Image

    png, pdf, small = io.BytesIO(), io.BytesIO(), io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        lettering = _fill(figure := Figure(layout="constrained", dpi=_DPI), picture, stamp)
        _lay_out(figure)
        figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
        with _without_shaping_tables(), matplotlib.rc_context({"pdf.fonttype": lettering.pdf_type}):
            figure.savefig(pdf, format="pdf", dpi=300, metadata={"CreationDate": None})
    with Image.open(png) as image:
        image.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        ).save(small, "PNG")
    files = {"png": png.getvalue(), "pdf": pdf.getvalue()}
    return files, base64.b64encode(small.getvalue()).decode(), picture.plotted, lettering.missing

"""Pictures as figures: in our style for the report's files, and in the user's for Python."""

import base64
import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.progress import track
from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.report.colours import COLOURS, GREY
from firstwords.simulation.report.elements import Picture, Section
from firstwords.simulation.report.fonts import Lettering, advice, give_fonts
from firstwords.simulation.workers.tasks import Failure, Here, Task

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
_FOOT_LINE = 0.13  # inches


class _Drawing(NamedTuple):
    files: dict[str, bytes]  # by suffix
    for_page: str  # a smaller PNG, in base 64
    plotted: pd.DataFrame
    missing: set[str]  # characters that no font has


def pictures_of(sections: Iterable[Section]) -> dict[str, Picture]:
    """Give each picture a name of its own that suits a file, and return them by those names."""
    named: dict[str, Picture] = {}
    for section in sections:
        for picture in section.pictures:
            name = re.sub(r"[^a-z0-9]+", "-", picture.name.lower()).strip("-")[:80] or "figure"
            while name in named:
                name += f"-{len(named)}"
            picture.name = name
            named[name] = picture
    return named


def in_current_style(
    sections: Callable[[Sequence[str]], Iterable[Section]], name: str, stamp: str
) -> "Figure":
    """One picture as a pyplot figure. `sections` makes them all, given the conditions' colours."""
    import matplotlib
    from matplotlib import pyplot

    cycle = matplotlib.rcParams["axes.prop_cycle"]
    palette = []
    if cycle != matplotlib.rcParamsDefault["axes.prop_cycle"]:
        palette = [matplotlib.colors.to_hex(colour) for colour in cycle.by_key().get("color", [])]
    pictures = pictures_of(sections([*palette, *COLOURS]))
    if name not in pictures:
        raise InputError(f"There is no figure '{name}'. {suggest(name, pictures)}")
    with matplotlib.rc_context(_PLAIN_TEXT):
        figure = pyplot.figure(layout="constrained")
        _fill(figure, pictures[name], stamp)
    return figure


def draw_all(
    pictures: list[Picture], ledger: Ledger, stamp: str, workers: Here, folder: str = "figures/"
) -> set[str]:
    """Write each picture as PNG, PDF and CSV, and give the files written.

    `stamp` is for those that have none of their own.
    """
    written = set()
    tasks = [Task(_draw, picture, stamp) for picture in pictures]
    for index, drawing in track(workers.do(tasks), "Drawing", len(pictures)):
        picture = pictures[index]
        if isinstance(drawing, Failure):
            picture.caption += f" This figure could not be drawn: {drawing.summary}."
            warnings.warn(
                f"The figure {picture.name} could not be drawn: {drawing.cause}", stacklevel=2
            )
            continue
        picture.png = drawing.for_page
        if drawing.missing:
            picture.caption += f" {advice(drawing.missing)}"
        stem = f"{folder}{picture.name}"
        for suffix, content in drawing.files.items():
            ledger.write(f"{stem}.{suffix}", content)
            written.add(f"{stem}.{suffix}")
        ledger.write_table(f"{stem}.csv", [drawing.plotted])
        written.add(f"{stem}.csv")
    return written


def as_png(picture: Picture) -> str:
    """In our style, and in base 64."""
    with _our_style():
        figure, _ = _laid_out(picture, stamp="")
        return base64.b64encode(_png(figure)).decode()


def _draw(picture: Picture, stamp: str) -> _Drawing:
    import matplotlib

    pdf = io.BytesIO()
    with _our_style():
        figure, lettering = _laid_out(picture, stamp)
        png = _png(figure)
        with _without_shaping_tables(), matplotlib.rc_context({"pdf.fonttype": lettering.pdf_type}):
            figure.savefig(pdf, format="pdf", dpi=300, metadata={"CreationDate": None})
    files = {"png": png, "pdf": pdf.getvalue()}
    return _Drawing(files, _for_page(png), picture.draw.plotted(), lettering.missing)


@contextmanager
def _our_style() -> Iterator[None]:
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The caption says which font is lacking.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _laid_out(picture: Picture, stamp: str) -> tuple["Figure", Lettering]:
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained", dpi=_DPI)
    lettering = _fill(figure, picture, stamp)
    _lay_out(figure)
    return figure, lettering


def _lay_out(figure: "Figure") -> None:
    """Once for all: with an engine, each saving draws the figure twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)


def _fill(figure: "Figure", picture: Picture, stamp: str) -> Lettering:
    from matplotlib import rcParams
    from matplotlib.font_manager import FontProperties

    picture.draw(figure)
    _write_foot(figure, picture, stamp if picture.stamp is None else picture.stamp)
    # Larger type needs a larger figure, or its labels would collide.
    sizes: Any = ("font.size", "axes.labelsize", "xtick.labelsize", "legend.fontsize")
    points = max(FontProperties(size=rcParams[size]).get_size_in_points() for size in sizes)
    figure.set_size_inches(*figure.get_size_inches() * points / _POINTS)
    # Labels among the data can be placed only once the figure has its size.
    if annotate := getattr(picture.draw, "annotate", None):
        annotate(figure)
    return give_fonts(figure)


def _write_foot(figure: "Figure", picture: Picture, stamp: str) -> None:
    said = [picture.note, picture.basis, f"Data: {stamp}" if stamp else ""]
    lines = textwrap.wrap(" ".join(filter(None, said)), int(15 * figure.get_figwidth()))
    if lines:
        figure.supxlabel("\n".join(lines), x=0.005, ha="left", fontsize="small", color=GREY)
        figure.set_figheight(figure.get_figheight() + _FOOT_LINE * (len(lines) - 1))


def _png(figure: "Figure") -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="png", pil_kwargs={"compress_level": 3})
    return content.getvalue()


def _for_page(png: bytes) -> str:
    """With 256 colours, to keep the page small."""
    from PIL import Image

    content = io.BytesIO()
    with Image.open(io.BytesIO(png)) as image:
        opaque = image.convert("RGB")
    small = opaque.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(content, "PNG")
    return base64.b64encode(content.getvalue()).decode()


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

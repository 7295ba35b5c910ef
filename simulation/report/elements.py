"""What a report is made of. The template tells the elements apart by their `kind`."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Chart(Protocol):
    """It may be drawn in another process, so it holds its own data.

    It may also have `truncated`, which says that it has no room for some conditions, and
    `annotate(figure)`, which is called once the figure has its size.
    """

    def __call__(self, figure: "Figure") -> None: ...

    def plotted(self) -> pd.DataFrame:
        """Just the numbers that it draws."""


@dataclass
class Drawn:
    """A chart that is a function of one frame."""

    draw: Callable[[pd.DataFrame, "Figure"], None]
    rows: pd.DataFrame

    def __call__(self, figure: "Figure") -> None:
        self.draw(self.rows, figure)

    def plotted(self) -> pd.DataFrame:
        return self.rows


# What an answer is about. The page links it to the first figure or table that has this topic.
Topic = tuple[Hashable, ...]


@dataclass
class Picture:
    """A figure travels without its page, so its foot has its `note`, `basis` and `stamp`.

    The `note` is what the page around it makes plain, such as the answer that it shows. The `basis`
    says which replicates it shows, and also ends the caption. `stamp` names its data if they are
    synthetic. With None, it gets that of the whole study.
    """

    kind: ClassVar[str] = "picture"
    name: str
    caption: str
    draw: Chart
    stamp: str | None = None
    png: str = ""  # in base 64, once drawn
    _: KW_ONLY
    note: str = ""
    basis: str = ""
    topics: Sequence[Topic] = ()


@dataclass
class Grid:
    """A table."""

    kind: ClassVar[str] = "grid"
    caption: str
    frame: pd.DataFrame
    topics: Sequence[Topic] = ()


@dataclass
class Slider:
    """A matrix that the reader moves through time. The page's script draws its `data`."""

    kind: ClassVar[str] = "slider"
    caption: str
    data: dict[str, Any]


@dataclass
class Remark:
    kind: ClassVar[str] = "remark"
    text: str
    heading: str = ""
    small_print: str = ""
    topic: Topic = ()


@dataclass
class Playable:
    text: str
    wav: str = ""  # in base 64; without it, only the text is shown


@dataclass
class Playlist:
    """Named rows of sounds to play."""

    kind: ClassVar[str] = "playlist"
    caption: str
    rows: dict[str, list[Playable]]


Element = Picture | Grid | Slider | Remark | Playlist


@dataclass
class Section:
    """Its `answers` stand at the top of the report.

    It is `truncated` if it leaves conditions out, and the page then says so. A `stamp` goes to
    each of its pictures.
    """

    title: str
    parts: Sequence[Element] = field(default_factory=list)
    answers: Sequence[Remark | Grid] = field(default_factory=list)
    truncated: bool = False
    stamp: str | None = None

    def __post_init__(self) -> None:
        self.parts = [part for part in self.parts if not _is_empty(part)]
        for picture in self.pictures:
            if picture.stamp is None:
                picture.stamp = self.stamp
            if getattr(picture.draw, "truncated", False):
                self.truncated = True

    @property
    def pictures(self) -> list[Picture]:
        return [part for part in self.parts if isinstance(part, Picture)]


def _is_empty(part: Element) -> bool:
    return isinstance(part, Grid) and part.frame.empty


def about(topic: Topic, texts: Iterable[str]) -> list[Remark]:
    return [Remark(text, topic=topic) for text in texts]


def under_heading(heading: str, remarks: list[Remark]) -> list[Remark]:
    if remarks:
        remarks[0].heading = heading
    return remarks

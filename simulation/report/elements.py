"""What a report is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Chart(Protocol):
    """It may be drawn in another process, so it holds its own data."""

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


@dataclass
class Picture:
    kind: ClassVar[str] = "picture"
    name: str
    caption: str
    draw: Chart
    png: str = ""  # in base 64, once drawn

    @property
    def plotted(self) -> pd.DataFrame:
        return self.draw.plotted()


@dataclass
class Grid:
    kind: ClassVar[str] = "grid"
    caption: str
    frame: pd.DataFrame


@dataclass
class Slider:
    kind: ClassVar[str] = "slider"
    caption: str
    data: dict[str, Any]


@dataclass
class Remark:
    kind: ClassVar[str] = "remark"
    text: str
    heading: str = ""
    small_print: str = ""
    figure: Picture | None = None  # that shows it


@dataclass
class Player:
    text: str
    wav: str = ""  # in base 64; without it, only the text is shown


@dataclass
class Players:
    kind: ClassVar[str] = "players"
    caption: str
    rows: dict[str, list[Player]]


Element = Picture | Grid | Slider | Remark | Players


@dataclass
class Section:
    """Its `answers` stand at the top of the report."""

    title: str
    parts: Sequence[Element] = field(default_factory=list)
    answers: Sequence[Remark | Grid] = field(default_factory=list)

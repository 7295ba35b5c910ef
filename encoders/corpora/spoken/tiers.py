"""What a Praat TextGrid or an ELAN file holds."""

from dataclasses import dataclass
from typing import NamedTuple

SUFFIXES = (".textgrid", ".eaf")


class Interval(NamedTuple):
    """Seconds on the annotation's clock. If not `exact`, the label is somewhere within them."""

    start: float
    end: float
    label: str
    exact: bool = True


@dataclass(frozen=True, eq=False)
class Tier:
    name: str
    intervals: list[Interval]  # in order of time, without blank ones
    participant: str = ""
    untimed: int = 0  # further labels, which the file gives no time


class Link(NamedTuple):
    """A recording that an ELAN file names."""

    name: str
    paths: tuple[str, ...]  # where it was, from the annotation's folder
    origin: float  # the second of the recording at which the annotation's clock starts
    video: bool


@dataclass(frozen=True)
class Annotation:
    tiers: list[Tier]  # of intervals; several may have one name
    start: float
    end: float
    links: tuple[Link, ...] = ()
    latin: bool = False  # it was not Unicode, so letters beyond ASCII may be wrong

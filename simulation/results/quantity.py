"""What a probe declares about each of its measures, for the summary and the report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from firstwords.encoders.basics.wording import prose


@dataclass(frozen=True)
class Quantity:
    """What a probe declares of one measure, which figures call by its `label`.

    `low` and `high` bound the possible values; None where there is no bound.

    `chance` is a number, or the name of the probe's measure that gives it. `baselines` names other
    measures to stand beside it. `headline` is the grouping by which the summary shows it, if at
    all: `all` for the overall figure. `interval` names the two measures that bound its 95%
    interval over words, if the probe gives one. If it `sums_up`, its final value is a mean over the
    earlier looks, and no point of their curve. If it is `capped`, it cannot pass its run's length.
    A verdict gives it as a `percent`, or not. `groups` has a verdict's words for a group, by its
    grouping, as in `{"familiarity": "{} speakers"}`. If replicates stand for `subjects`, a verdict
    calls them so, and gives d. With no `has_effect_size`, d would mislead, and is left out. If it
    is `on_own_scale`, learners cannot be compared by it. If it is `timed`, each test also has a
    time course. If it is a `count`, it is the sum of its items' scores, and not their mean. `seek`
    is the end of it that is better. `unit` names the things that it counts, as in `words`: a
    verdict then says so, and its means get fewer decimals.
    """

    label: str
    low: float | None = None
    high: float | None = None
    chance: int | float | str | None = None
    baselines: tuple[str, ...] = ()
    headline: str | None = None
    interval: tuple[str, ...] = ()
    sums_up: bool = False
    capped: bool = False
    percent: bool = False
    groups: Mapping[str, str] = field(default_factory=dict)
    subjects: str = ""
    on_own_scale: bool = False
    timed: bool = False
    count: bool = False
    has_effect_size: bool = True
    seek: Literal["highest", "lowest"] = "highest"
    unit: str = ""

    @property
    def is_number_of_things(self) -> bool:
        return self.count or bool(self.unit)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """If it has both."""
        return None if self.low is None or self.high is None else (self.low, self.high)


def checkpoint_text(checkpoint: float) -> str:
    """A count in full, or an age to two decimals. Only a whole number is shown as one."""
    return f"{checkpoint:,.2f}" if checkpoint % 1 else f"{checkpoint:,.0f}"


def uncapitalised(label: str) -> str:
    """A label as it stands within a sentence: `accuracy`, but `AUC`."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def sentence(clause: str) -> str:
    """The clause must start with a word of ours, since a user's name keeps its spelling."""
    return f"{clause[0].upper()}{clause[1:]}."


def time_label(unit: str) -> str:
    named = {"months": "Child's age (months)", "seconds": prose("Time from the word's start (s)")}
    return named.get(unit, f"{unit.capitalize()} heard")

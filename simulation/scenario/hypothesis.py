"""What a hypothesis says, as a scenario file or `firstwords compare` gives it."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from firstwords.encoders.basics.ages import months
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.paths import has_outer_folders
from firstwords.encoders.basics.settings import Settings, Several
from firstwords.simulation.results.quantity import Quantity

ALPHA = 0.05
CHANCE = "chance"  # as a group, unless the results have one of that name


def level_key(level: str) -> str:
    """The form in which two levels are compared: numbers by value, labels whatever their case."""
    try:
        return repr(float(level))
    except ValueError:
        return fold(level)


class Untestable(InputError):
    """The results lack what a hypothesis asks for. A file that cannot be read is not this."""


def match(name: str, known: Iterable[str], what: str) -> str:
    """The known label that a user's spelling stands for."""
    known = list(known)
    if name in known:
        return name
    alike = [label for label in known if level_key(label) == level_key(name)]
    # A level that is a path is called by its last parts.
    tails = [label for label in known if name.replace("\\", "/").endswith(f"/{label}")]
    alike = alike or (sorted(tails, key=len)[-1:] if has_outer_folders(name) else [])
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise Untestable(f"The {what} '{name}' could be any of {listing(alike)}. Spell it as one.")
    endings = [label for label in known if fold(label).endswith(f".{fold(name)}")]
    hint = f"Did you mean '{endings[0]}'?" if len(endings) == 1 else suggest(name, known)
    raise Untestable(f"There is no {what} '{name}'. {hint}")


class Hypothesis(Settings):
    """A question about one measure. It has one of `compare`, `trend` and `best`."""

    name: str | None = None
    """What the report calls it. By default, the measure and the contrast."""
    measure: str = "accuracy"
    """The measure to compare, as `measures.csv` names it."""
    probe: str | None = None
    """The probe to take it from. Needed only where several probes give the measure."""
    group_by: str | None = None
    """What divides the test items into groups, such as `speaker` or `familiarity`. Needed only
    where the group's name does not tell. `all` pools test-only speakers with the others."""
    group: str | None = None
    """The group of test items, such as `unheard` or `nouns`. By default, all the items."""
    compare: dict[str, Several[str]] = {}
    """One factor with two levels, as in `{schedule: [mixed, blocked]}`, or two factors for their
    interaction. A factor is `learner`, `schedule`, a swept setting or `group`. One of two groups
    may be `chance`. The estimate is first minus second."""
    trend: str | None = None
    """A swept or varied number. The estimate is the slope of the measure for each unit of it."""
    best: Several[str] = []
    """A factor, or several, among whose levels to choose. The estimate is the winner's lead."""
    against: dict[str, str] = {}
    """With `best`: the condition over which the lead is taken. By default, the runner-up."""
    seek: Literal["highest", "lowest"] | None = None
    """With `best`: which is better. By default `lowest` for a time, and otherwise `highest`."""
    over: Literal["point", "area", "time", "curve", "timecourse"] = "point"
    """`point` compares one checkpoint; `area`, the mean height of the learning curve; `time`, the
    input needed to reach `criterion`; `curve`, every checkpoint, to say where the two differ;
    `timecourse`, every moment of the looks at one checkpoint."""
    at: int | float | Literal["end"] = "end"
    """The checkpoint, which in months may be `27.5` or `2;06`. For `area`, `time` and `curve`, the
    last checkpoint that counts."""
    criterion: float | None = None
    """For `over: time`, the value to reach. A run that never does counts as taking until `at`."""
    margin: Annotated[float, Field(gt=0)] | None = None
    """The smallest difference that would matter, in the estimate's units. Adds an equivalence
    test, without which no verdict says that two conditions are alike."""
    where: dict[str, str] = {}
    """Levels at which to hold other factors, as in `{learner: nmf}`. A factor that varies and is
    named nowhere gives one row for each of its levels."""
    pool: Several[str] = []
    """Factors to average over, such as `corpus.child`."""
    paired: bool = True
    """Pair the conditions within each replicate. `false` gives Welch's test."""

    @field_validator("at", mode="before")
    @classmethod
    def _checkpoint(cls, at: object) -> float | str:
        if (text := fold(str(at))) == "end":
            return text
        # No comma, since 5,000 could be five or five thousand.
        if not re.fullmatch(r"\d+(;\d*)?(\.\d+)?", text):
            raise ValueError(f"give a checkpoint as a number, an age or 'end', not '{at}'")
        point = months(text)
        return point if point % 1 else int(point)

    @field_validator("compare")
    @classmethod
    def _two_levels(cls, compare: dict[str, list[str]]) -> dict[str, list[str]]:
        if len(compare) > 2:
            raise ValueError(f"name one factor, or two for their interaction, not {len(compare)}")
        for factor, levels in compare.items():
            if len(levels) != 2 or levels[0] == levels[1]:
                raise ValueError(f"'{factor}' needs two different levels, not [{listing(levels)}]")
        return compare

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        asked = [key for key in ("compare", "trend", "best") if getattr(self, key)]
        if len(asked) != 1:
            but = f", not {' and '.join(asked)}" if asked else ""
            raise ValueError(f"give one of 'compare', 'trend' and 'best'{but}")
        if not self.best and (self.against or self.seek):
            raise ValueError(f"'{'against' if self.against else 'seek'}' goes with 'best'")
        if stray := [x for x in self.against if fold(x) not in map(fold, self.best)]:
            raise ValueError(f"'against' names {stray[0]}, which is not in 'best'")
        if not self.compare and (self.is_of_curves or not self.paired):
            key = f"over: {self.over}" if self.paired else "paired: false"
            raise ValueError(f"'{key}' goes with 'compare', not '{asked[0]}'")
        if not self.compare and "group" in map(fold, self.factors):
            raise ValueError(f"'{asked[0]}' takes conditions, not groups of test items")
        return self

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.over == "time" and self.criterion is None:
            raise ValueError("'over: time' needs a 'criterion', the value to reach")
        if self.over != "time" and self.criterion is not None:
            raise ValueError(f"'criterion' goes with 'over: time', not 'over: {self.over}'")
        named = [fold(factor) for factor in [*self.factors, *self.where, *self.pool]]
        for factor in named:
            if named.count(factor) > 1:
                raise ValueError(f"name '{factor}' only once in '{self.kind}', 'where' and 'pool'")
        if "group" in named[len(self.factors) :]:
            raise ValueError("choose a group with 'group', not with 'where' or 'pool'")
        if "group" in named and fold(self.group or "all") != "all":
            raise ValueError("give 'group' or compare two groups, not both")
        if fold(self.group_by or "all") != "all" and "group" not in named and not self.group:
            raise ValueError(f"'group_by: {self.group_by}' needs a 'group', or two to compare")
        if fold(self.group_by or "") == "all" and (
            "group" in named or fold(self.group or "all") != "all"
        ):
            raise ValueError("'group_by: all' takes all the items, so it goes with no group")
        return self

    @property
    def kind(self) -> str:
        return "trend" if self.trend else "best" if self.best else "compare"

    @property
    def factors(self) -> list[str]:
        """Those that it asks about."""
        return [self.trend] if self.trend else [*self.best, *self.compare]

    @property
    def at_one_checkpoint(self) -> bool:
        return self.over in ("point", "timecourse")

    @property
    def is_of_curves(self) -> bool:
        """Whether it asks where two curves differ."""
        return self.over in ("curve", "timecourse")

    @property
    def gist(self) -> dict[str, Any]:
        """What it asks, whatever it is called."""
        return self.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)

    def check_against(self, quantity: Quantity) -> None:
        """Refuse what the measure cannot have, such as a percentage for a criterion or margin."""
        if self.over == "timecourse" and not quantity.timed:
            raise Untestable(f"{self.measure} has no time course. Only `looking` has.")
        low, high = quantity.low, quantity.high
        if low is None or high is None:
            return
        wide = self.over != "time" and not self.trend and (self.margin or 0) >= high - low
        if wide or (self.criterion or low) > high:
            key, limit = ("margin", self.margin) if wide else ("criterion", self.criterion)
            raise Untestable(
                f"{self.measure} runs from {low:g} to {high:g}, so '{key}' cannot be {limit:g}. "
                f"For a percentage, write {(limit or 0) / 100:g}."
            )

"""What every kind of hypothesis has: its options, and the steps that a kind fills in."""

import re
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from firstwords.encoders.basics.ages import months
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.settings import Settings, Several
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.statistics.labels import Untestable

if TYPE_CHECKING:
    from firstwords.simulation.statistics.conditions import Condition, FactorNames, Runs
    from firstwords.simulation.statistics.finding import Finding
    from firstwords.simulation.statistics.selection import Selection


class Hypothesis(Settings):
    """A question about one measure. Each kind is a subclass, and has these options too.

    Some comparisons have no test at a level, or none at all:

    - With one replicate, there are tests over items and beyond only if the learners are
      deterministic.
    - Replicates in which a deterministic learner heard the same input count once. If all are
      copies, or if up to five all give one estimate, the verdict rests on the items.
    - A trend over draws with no scatter about its line has its estimate alone.
    - A side with one item, word or speaker has no test at that level. If that side is a keyword,
      the verdict rests on the replicates.
    - A time is not tested if no run reaches the `criterion`, if all start at it, or against chance.
    - Nothing is tested if the measure, group or checkpoint is absent, if a time is "never" in some
      run, or if `restricted_time` is asked of runs of different lengths.
    """

    name: str | None = None
    """What the report calls it. By default, the measure and the question."""
    measure: str = "accuracy"
    """The measure to compare, as `measures.csv` names it."""
    probe: str | None = None
    """The probe to take it from. Needed only where several probes give the measure."""
    group_by: str | None = None
    """What divides the test items into groups, such as `speaker` or `familiarity`. Needed only
    where the group's name does not tell. `all` pools test-only speakers with the others."""
    group: str | None = None
    """The group of test items, such as `unheard` or `nouns`. By default, all the items."""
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

    # The keys that make a hypothesis this kind.
    asks: ClassVar[tuple[str, ...]] = ()
    # Whether it is a plain difference of means. Only that can be of whole curves, of groups of
    # items, or of unpaired runs.
    is_a_plain_contrast: ClassVar[bool] = False
    # Whether its estimate is in the measure's own units, as a slope is not.
    is_in_measures_units: ClassVar[bool] = True
    # Whether it needs a twin of its probe that scores the `dev` items.
    needs_dev_items: ClassVar[bool] = False

    def __new__(cls, /, **keys: Any) -> "Hypothesis":  # type: ignore[misc]
        """`Hypothesis(trend=...)` makes one of the kind that has those keys."""
        if cls is Hypothesis and keys:
            from firstwords.simulation.statistics.registry import kind_with  # it imports the kinds

            try:
                cls = kind_with(keys)
            except ValueError as fault:
                raise InputError(f"Hypothesis: {fault}.") from None
        return super().__new__(cls)

    # A kind fills in what follows, in the order in which it is called.

    @property
    def factors(self) -> list[str]:
        """The factors that it asks about."""
        raise NotImplementedError

    @property
    def question(self) -> str:
        """As hypotheses.csv has it, with the keys of the scenario."""
        return self.asking(str)

    def asking(self, name_of: "FactorNames") -> str:
        """What it asks, in a few words."""
        raise NotImplementedError

    def spelt_for(self, runs: "Runs") -> Self:
        """With its factors and levels as the runs spell them. Refuses any that they lack."""
        raise NotImplementedError

    @property
    def required(self) -> list[dict[str, str]]:
        """The combinations of levels that must each have runs. By default, any runs will do."""
        return [{}]

    def applies_to(self, runs: "Runs") -> bool:
        """A learner that lacks the setting in question would only be set against itself."""
        return all(factor == "group" or runs.levels(factor) for factor in self.factors)

    def conditions(self, pooled: "list[Runs]") -> "list[Condition]":
        """The conditions of one comparison, from its runs at each pooled level."""
        raise NotImplementedError

    def find(self, selection: "Selection") -> "Finding":
        """Estimate and test."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        return self.name or f"{self.measure}: {self.question}"

    @property
    def groups(self) -> list[str]:
        """The groups of test items that it names."""
        return [self.group] if self.group else []

    @property
    def at_one_checkpoint(self) -> bool:
        return self.over in ("point", "timecourse")

    @property
    def is_of_curves(self) -> bool:
        """Whether it asks where two curves differ."""
        return self.over in ("curve", "timecourse")

    @property
    def content(self) -> dict[str, Any]:
        """What it asks, whatever it is called."""
        return self.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)

    def check_against(self, quantity: Quantity) -> None:
        """Refuse what the measure cannot have, such as a percentage for a criterion or margin."""
        if self.over == "timecourse" and not quantity.timed:
            raise Untestable(f"{self.measure} has no time course. Only `looking` has.")
        if quantity.low is None or quantity.high is None:
            return
        if self.criterion is not None and self.criterion < quantity.low:
            raise Untestable(
                f"{self.measure} runs from {quantity.low:g} to {quantity.high:g}, so 'criterion' "
                f"cannot be {self.criterion:g}."
            )
        too_large = {}
        if self.criterion is not None and self.criterion > quantity.high:
            too_large["criterion"] = self.criterion
        is_on_its_scale = self.is_in_measures_units and self.over != "time"
        if is_on_its_scale and self.margin and self.margin >= quantity.high - quantity.low:
            too_large["margin"] = self.margin
        for key, value in too_large.items():
            raise Untestable(
                f"{self.measure} runs from {quantity.low:g} to {quantity.high:g}, so '{key}' "
                f"cannot be {value:g}. For a percentage, write {value / 100:g}."
            )

    @field_validator("at", mode="before")
    @classmethod
    def _checkpoint(cls, at: object) -> float | str:
        text = fold(str(at))
        if text == "end":
            return text
        # No comma, since 5,000 could be five or five thousand.
        if not re.fullmatch(r"\d+(;\d*)?(\.\d+)?", text):
            raise ValueError(f"give a checkpoint as a number, an age or 'end', not '{at}'")
        point = months(text)
        return point if point % 1 else int(point)

    @model_validator(mode="after")
    def _time_has_a_criterion(self) -> Self:
        if self.over == "time" and self.criterion is None:
            raise ValueError("'over: time' needs a 'criterion', the value to reach")
        if self.over != "time" and self.criterion is not None:
            raise ValueError(f"'criterion' goes with 'over: time', not 'over: {self.over}'")
        return self

    @model_validator(mode="after")
    def _options_suit_the_kind(self) -> Self:
        if self.is_a_plain_contrast:
            return self
        kind = self.asks[0]
        if self.is_of_curves:
            raise ValueError(f"'over: {self.over}' goes with 'compare' alone, not '{kind}'")
        if not self.paired:
            raise ValueError(f"'paired: false' goes with 'compare' alone, not '{kind}'")
        if "group" in map(fold, self.factors):
            raise ValueError(f"groups of test items go with 'compare' alone, not '{kind}'")
        return self

    @model_validator(mode="after")
    def _names_each_factor_once(self) -> Self:
        others = [fold(factor) for factor in [*self.where, *self.pool]]
        named = [*map(fold, self.factors), *others]
        for factor in named:
            if named.count(factor) > 1:
                keys = ", ".join(f"'{key}'" for key in (*self.asks, "where"))
                raise ValueError(f"name '{factor}' only once in {keys} and 'pool'")
        if "group" in others:
            raise ValueError("choose a group with 'group', not with 'where' or 'pool'")
        return self

    @model_validator(mode="after")
    def _groups_agree(self) -> Self:
        compares_groups = "group" in map(fold, self.factors)
        has_group = fold(self.group or "all") != "all"
        group_by = fold(self.group_by or "")
        if compares_groups and has_group:
            raise ValueError("give 'group' or compare two groups, not both")
        if group_by == "all" and (compares_groups or has_group):
            raise ValueError("'group_by: all' takes all the items, so it goes with no group")
        if group_by not in ("", "all") and not (compares_groups or self.group):
            raise ValueError(f"'group_by: {self.group_by}' needs a 'group', or two to compare")
        return self

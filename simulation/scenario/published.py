"""Published figures, of people or of models, as data that a scenario names."""

from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.settings import Count, Settings, Several, beside_scenario
from firstwords.simulation.scenario.parsing import parsed
from firstwords.simulation.statistics.kinds.contrast import Contrast


class Figure(Settings):
    label: str
    """What the report calls this case."""
    value: float
    participants: Count | None = None
    """How many people it is the mean of."""
    who: str | None = None
    """Whose figure it is, if not the study's `who`."""
    group_by: str = "all"
    group: str = "all"
    at: float | None = None
    """The checkpoint; by default, the end."""
    when: dict[str, Any] = {}
    """What must also be true of a run, as in the study's `when`."""


class Readout(Settings):
    """One number from each run of a schedule."""

    probe: str
    """The kind of probe. The scenario's first of that kind is read."""
    measure: str
    schedule: str
    group_by: str = "all"
    group: Several[str] = ["all"]
    """Several groups are averaged, each counting once."""
    through: Annotated[float, Field(gt=0, le=1)] = 1
    """How far through the run: the nearest checkpoint, if it is within a tenth of the run."""


class Claim(Settings):
    claim: str
    figure: str
    """What the report calls the number that decides it."""
    of: Readout
    minus: Readout | None = None
    """Taken from it, within each replicate."""
    divided_by: Readout | None = None
    above: float | None = None
    """The claim holds if the number is above this, and below `below`."""
    below: float | None = None

    @property
    def readings(self) -> list[Readout]:
        return list(filter(None, [self.of, self.minus, self.divided_by]))

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.above is None and self.below is None:
            raise ValueError("a claim needs 'above' or 'below', to say when it holds")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError(f"no number is above {self.above:g} and below {self.below:g}")
        return self


class Pooled(Settings):
    """The mean effect size of some experiments. Above 0, people show the effect."""

    g: float
    low: float
    high: float
    months: float
    """The median age."""
    groups: Count
    """How many groups of people it is over."""


class Effect(Settings):
    """A row of a scorecard: what people do, and the contrast that stands for it in a learner."""

    effect: str
    """What the report calls it."""
    link: str
    """Why that contrast stands for it."""
    probe: str
    """The name of the probe."""
    measure: str
    compare: tuple[str, str]
    """Two groups. A learner shows the effect if the first is higher."""
    paired: bool = True
    """`false` if each infant has only one of the two."""
    trials: Count | None = None
    """The usual number of test trials in the two groups together. By default, the probe's."""
    sets_a_scale: bool = False
    """Whether the model of behaviour was set to give this effect, which is then no prediction."""
    overall: Pooled | None = None
    by_age: list[Pooled] = []
    when: dict[str, Any] = {}
    """What must also be true of a run, as in the study's `when`."""

    @model_validator(mode="after")
    def _is_a_contrast(self) -> Self:
        if self.compare[0] == self.compare[1]:
            raise ValueError("'compare' needs two different groups")
        return self

    def hypothesis(self, at: float | str = "end") -> Contrast:
        keys = self.model_dump(include={"probe", "measure", "paired"})
        return Contrast.model_validate(keys | {"compare": {"group": self.compare}, "at": at})


class Study(Settings):
    """A study's figures, claims or effects, and the runs that can stand beside them."""

    title: str
    cite: str = ""
    """For a bundled study, the key of its reference."""
    who: str = "published"
    """Whose figures they are: `adults`, `the paper`."""
    measure: str = "accuracy"
    """Our measure that they stand beside."""
    scale: str | None = None
    """What the figures measure, if not that. Then only the patterns are compared."""
    note: str = ""
    """The source, and what a reader must know."""
    when: dict[str, Any] = {}
    """Dotted keys with the value, or the `{from, to}`, that a run must have."""
    figures: list[Figure] = []
    claims: list[Claim] = []
    effects: list[Effect] = []

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.figures or self.claims or self.effects):
            raise ValueError("a study needs 'figures', 'claims' or 'effects'")
        return self


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((scenarios.FOLDER / "published").glob("*.yaml"))}


def read_study(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise ValueError(f"{path} cannot be read: {' '.join(str(error).split())}") from None


def _named(name: Any, info: ValidationInfo) -> Any:
    if not isinstance(name, str | Path):
        return name
    bundled = bundled_studies()
    path = bundled.get(str(name)) or beside_scenario(name, info)
    if not path.is_file():
        hint = suggest(str(name), bundled).rstrip(".")
        raise ValueError(f"'{name}' is neither a file nor a bundled study. {hint}")
    if str(name) in bundled:
        return read_study(path)
    try:
        parsed(path, {})  # which refuses a file that is too large, or whose aliases make it so
    except InputError as error:
        raise ValueError(str(error).rstrip(".")) from None
    study = read_study(path)
    (info.context or {}).get("excerpts", {})[path] = study
    return study


# Read with the scenario, so that a results folder holds the figures themselves.
NamedStudy = Annotated[Study, BeforeValidator(_named)]

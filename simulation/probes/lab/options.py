"""The options that the procedures of the lab share."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from firstwords.agents.infants.experiments import MOST_TRIALS
from firstwords.encoders.basics.describing import Label, Study
from firstwords.encoders.basics.settings import Count, Several, UserPath
from firstwords.simulation.probes.probe import ItemOptions
from firstwords.simulation.schedules.schedule import Months


def with_infants(study: Study) -> bool:
    return bool(study.months)


def without_infants(study: Study) -> bool:
    return not study.months


class VisitOptions(ItemOptions):
    # The youngest and oldest of the real children from whom the procedure's behaviour was set.
    calibrated: ClassVar[tuple[float, float]]
    # The options that mean nothing without `months`.
    of_infants: ClassVar[tuple[str, ...]] = ("trials", "least_trials", "dropout")

    by: Several[str] = []
    """Further columns of the table of trials by which to group the tests."""
    where: dict[str, Several[str]] = {}
    """Give only the tests with these values in these columns of the table of trials."""
    stimuli: Annotated[UserPath, Label("the stimuli")]
    """The table of trials, with `phase`, `condition` and what is heard."""
    snr: Annotated[
        float | None,
        Field(ge=-40, le=100),
        Label("the signal-to-noise ratio of the test stimuli", unit="dB"),
    ] = None
    """Add noise to the test stimuli, this many dB below the speech."""
    noise: Annotated[
        UserPath | None,
        Label("the noise", {None: "white"}, when=lambda study: study.snr is not None),
    ] = None
    """A recording to take that noise from. By default it is white."""
    new_objects: Annotated[Several[str], Label("the objects declared to be new")] = []
    """Objects that are new on purpose, though they are spelt nearly as known ones."""
    other_talk: Annotated[
        int,
        Field(ge=0, le=100_000),
        Label("the delay after familiarisation", unit="utterances of other talk", optional=True),
    ] = 0
    """A delay after the last familiarisation, filled with this many utterances from home."""
    months: Annotated[Several[Months], Label("the age", unit="months")] = []
    """Make each replicate an infant of this age, and measure its behaviour. A list has an age for
    each visit. Without it, the measure is the learner's own preference."""
    trials: Annotated[
        Annotated[int, Field(ge=1, le=MOST_TRIALS)] | None,
        Label("the number of test trials", unit="as set", when=with_infants),
    ] = None
    """How many test trials an infant is given. By default, each of its tests once."""
    least_trials: Annotated[
        Count | None,
        Label(
            "the usable trials needed in each condition",
            {None: "2, or 1 if it had only one"},
            when=with_infants,
        ),
    ] = None
    """An infant is left out unless it has this many usable trials in each of its conditions. By
    default 2, or 1 where it is given only one."""
    dropout: Annotated[
        float, Field(ge=0, le=1), Label("the chance of dropping out", form="%", when=with_infants)
    ] = 0.14
    """An infant's chance of giving no data at a visit, as through fussing."""

    @field_validator("months")
    @classmethod
    def _is_calibrated(cls, months: list[float]) -> list[float]:
        youngest, oldest = cls.calibrated
        for age in months:
            if not youngest <= age <= oldest:
                raise ValueError(
                    f"{age:g} is outside the calibrated range. This procedure's behaviour was set "
                    f"from children of {youngest:g} to {oldest:g} months"
                )
        return months

    @model_validator(mode="after")
    def _noise_has_a_level(self) -> Self:
        if self.noise and self.snr is None:
            raise ValueError("`noise` needs `snr`, to say how far below the speech it is")
        return self

"""How long an infant attends to a trial, in the head-turn procedure and the switch task."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from firstwords.encoders.basics.describing import Described, Label
from firstwords.encoders.basics.settings import Settings

BLOCK = 3  # trials, whose mean is held to the criterion of habituation
Deviation = Annotated[float, Field(ge=0, le=2)]


class Seconds(Settings, Described):
    """A simulated infant's time on a trial is lognormal, and the learner's evidence shifts it."""

    about: ClassVar[str] = (
        "An infant's log time on a trial was a constant, plus a multiple of the learner's "
        "evidence, plus normal deviations for the infant and for the trial. Age had no effect."
    )
    follows_its_owner: ClassVar[bool] = True

    mean: Annotated[float, Field(gt=0, le=120), Label("the mean time on a trial", unit="s")]
    """The mean seconds on a test trial."""
    between: Annotated[Deviation, Label("the spread of infants' log times")]
    """How infants differ, as a standard deviation of log seconds."""
    within: Annotated[Deviation, Label("the spread of trials' log times")]
    """How one infant's trials differ, likewise."""
    scale: Annotated[float, Field(ge=0, le=5), Label("the effect of evidence on log time")]
    """What one unit of the learner's evidence adds to the log seconds."""
    decline: Annotated[
        float, Field(ge=0, le=1), Label("the fall in log time with each trial of habituation")
    ] = 0.04
    """What each trial of habituation takes from the log seconds. The default is an assumption."""

    def times(
        self, evidence: np.ndarray, traits: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Infants x trials, as `evidence` is. Traits are standard normal."""
        deviations = self.between * traits[:, None] + self.within * rng.normal(size=evidence.shape)
        median = self.mean * np.exp(-(self.between**2 + self.within**2) / 2)
        return median * np.exp(deviations + self.scale * evidence)

    def trials_to_habituate(self, criterion: float, most: int, rng: np.random.Generator) -> int:
        """Until a block that follows the first has under this share of the first one's time."""
        times = np.exp(self.within * rng.normal(size=most) - self.decline * np.arange(most))
        for end in range(2 * BLOCK, most):
            if times[end - BLOCK : end].sum() < criterion * times[:BLOCK].sum():
                return end
        return most


# `benchmarks/metalab.py --seconds` works out the defaults below.


class ListeningSeconds(Seconds):
    """The times of the head-turn procedure."""

    mean: Annotated[float, Field(gt=0, le=120)] = 7.5
    """The mean seconds on a test trial."""
    between: Deviation = 0.28
    """How infants differ, as a standard deviation of log seconds."""
    within: Deviation = 0.51
    """How one infant's trials differ, likewise."""
    scale: Annotated[float, Field(ge=0, le=5)] = 0.07
    """What one standard score of familiarity adds to the log seconds."""


class SwitchSeconds(Seconds):
    """The times of the switch task."""

    mean: Annotated[float, Field(gt=0, le=120)] = 7.2
    """The mean seconds on a test trial."""
    between: Deviation = 0.33
    """How infants differ, as a standard deviation of log seconds."""
    within: Deviation = 0.33
    """How one infant's trials differ, likewise."""
    scale: Annotated[float, Field(ge=0, le=5)] = 0.19
    """What a surprise of 1, against none, adds to the log seconds."""

"""Where an infant looks: at one picture at a time, with shifts at random moments.

*Evidence* is a learner's share of its support for each picture, as tests x moments x pictures. The
target comes first, and a test with fewer pictures than another has NaN for the rest.
"""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.special import expit, logit

from firstwords.agents.infants.looks import AWAY, DISTRACTOR, STEP, TARGET, TIMES
from firstwords.encoders.basics.describing import Described, Label
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.basics.settings import Settings

AGES = (9, 60)  # months, of the children to whom the defaults were fitted
USUAL_AGE = 18
USUAL_TRIAL = 12
WORD_SECONDS = 0.3
Growth = Annotated[float, Field(ge=-3, le=3)]


class Gaze(Settings, Described):
    """How a simulated infant's eyes move. The defaults were fitted to Peekbank's children.

    A value at 18 months is multiplied by (months / 18) to the power of its growth.
    """

    about: ClassVar[str] = (
        "An infant looked at one picture at a time, and shifted at random moments. After a delay, "
        "a lead in the learner's evidence raised the log rate of shifts towards a picture, and "
        "lowered that of shifts away from it. The rate, the delay and the effect of evidence were "
        "powers of age. Infants differed in that effect and in their chance of losing a trial, and "
        "looked away at random."
    )
    follows_its_owner: ClassVar[bool] = True

    rate: Annotated[
        float, Field(gt=0, le=10), Label("the rate of shifts", unit="a second, at 18 months")
    ] = 0.65
    """How often a second an infant shifts between pictures, with no evidence."""
    rate_growth: Annotated[Growth, Label("the growth of that rate")] = 0.38
    """The power of age by which `rate` changes."""
    pull: Annotated[
        float, Field(ge=0, le=10), Label("the pull of evidence", unit="at 18 months")
    ] = 0.8
    """What certainty adds to the log rate of shifts towards a picture."""
    hold: Annotated[
        float, Field(ge=0, le=10), Label("the hold of evidence", unit="at 18 months")
    ] = 0.24
    """What certainty takes from the log rate of shifts away from it."""
    gain_growth: Annotated[Growth, Label("the growth of pull and hold")] = 0.74
    """The power of age by which `pull` and `hold` change."""
    delay: Annotated[
        float, Field(ge=0, le=1.5), Label("the delay of the eyes", unit="s, at 18 months")
    ] = 0.46
    """The seconds from hearing something until it can move the eyes."""
    delay_growth: Annotated[Growth, Label("the growth of that delay")] = -0.26
    """The power of age by which `delay` changes."""
    fading: Annotated[float, Field(ge=0, le=10), Label("the fading", unit="a second")] = 0.51
    """The rate at which pull and hold decay, once the word has begun to act."""
    spread: Annotated[
        float, Field(ge=0, le=2), Label("the spread of infants' log pull and hold")
    ] = 0.42
    """How infants of one age differ: the standard deviation of their log pull and hold."""
    lost: Annotated[float, Field(gt=0, lt=1), Label("the chance of losing the 12th trial")] = 0.15
    """The median infant's chance of not attending at all to its 12th trial."""
    tiring: Annotated[float, Field(ge=-3, le=3), Label("the tiring")] = 0.26
    """What a doubling of the trial's number adds to the log odds of that."""
    restlessness: Annotated[
        float, Field(ge=0, le=5), Label("the spread of infants' log odds of a loss")
    ] = 1.0
    """How infants differ in those log odds, as a standard deviation."""
    away: Annotated[float, Field(ge=0, lt=1), Label("the share of time spent looking away")] = 0.08
    """The share of any other trial in which an infant looks at no picture."""
    away_seconds: Annotated[
        float, Field(ge=STEP, le=10), Label("the mean length of a look away", unit="s")
    ] = 0.11
    """How long such a gap lasts, on average."""

    def rate_at(self, months: float) -> float:
        return self.rate * (months / USUAL_AGE) ** self.rate_growth

    def drive(self, evidence: np.ndarray, months: float) -> np.ndarray:
        """What evidence adds to the median infant's log rate, as tests x moments x from x to."""
        age = months / USUAL_AGE
        heard_until = TIMES - self.delay * age**self.delay_growth
        acting = _at_times(evidence, heard_until)
        lead = acting[..., None, :] - acting[..., :, None]
        gain = age**self.gain_growth * np.exp(-self.fading * heard_until.clip(0))
        return gain[:, None, None] * lead * np.where(lead > 0, self.pull, self.hold)

    def keenness(self, traits: np.ndarray) -> np.ndarray:
        """By how much each infant's drive is multiplied. Traits are standard normal."""
        return np.exp(self.spread * traits)

    def chance_of_loss(self, traits: np.ndarray, trials: np.ndarray) -> np.ndarray:
        """Infants x trials. `trials` are counted from 1."""
        of_trials = logit(self.lost) + self.tiring * np.log2(trials / USUAL_TRIAL)
        return expit(self.restlessness * traits[:, None] + of_trials)

    def looks(
        self,
        evidence: np.ndarray,
        shown: np.ndarray,
        months: float,
        traits: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Infants x trials x moments.

        `shown` has the test on each infant's trials, and `traits` has two for each infant.
        """
        pictures = pictures_in(evidence)
        drive = self.drive(evidence, months)
        keenness = self.keenness(traits[:, 0])
        looks = _shifting(drive, pictures, shown, keenness, self.rate_at(months), rng)
        _look_away(looks.reshape(-1, len(TIMES)), self.away, STEP / self.away_seconds, rng)
        chances = self.chance_of_loss(traits[:, 1], np.arange(shown.shape[1]) + 1)
        looks[rng.random(shown.shape) < chances] = AWAY
        return looks


def knowing(pictures: int = 2) -> np.ndarray:
    """One test's evidence, from a learner that grows certain as it hears the word."""
    heard = (TIMES / WORD_SECONDS).clip(0, 1)[:, None]
    return (1 - heard) / pictures + heard * np.eye(pictures)[0]


def certain(evidence: np.ndarray) -> np.ndarray:
    """What such a learner would give on the same tests."""
    known = np.full_like(evidence, np.nan)
    for test, pictures in zip(known, pictures_in(evidence), strict=True):
        test[:, :pictures] = knowing(pictures)
    return known


def pictures_in(evidence: np.ndarray) -> np.ndarray:
    """How many each test has."""
    return np.isfinite(evidence[:, 0]).sum(axis=1)


def _at_times(evidence: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Between two moments it is interpolated, and before the first it is the first's."""
    place = np.interp(times, TIMES, np.arange(len(TIMES)))
    before = place.astype(int)
    after = np.minimum(before + 1, len(TIMES) - 1)
    part = (place - before)[:, None]
    return (1 - part) * evidence[:, before] + part * evidence[:, after]


@jit()
def _shifting(
    drive: np.ndarray,
    pictures: np.ndarray,
    shown: np.ndarray,
    keenness: np.ndarray,
    rate: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each shift comes when the summed rate has used up an exponential waiting time."""
    infants, trials = shown.shape
    looks = np.empty((infants, trials, drive.shape[1]), np.int8)
    urges = np.empty(drive.shape[2])
    for infant in range(infants):
        for trial in range(trials):
            test = shown[infant, trial]
            count = pictures[test]
            here = int(rng.random() * count)
            wait = rng.standard_exponential()
            for moment in range(drive.shape[1]):
                total = 0.0
                for there in range(count):
                    if there != here:
                        total += np.exp(keenness[infant] * drive[test, moment, here, there])
                    urges[there] = total
                wait -= STEP * rate * total / (count - 1)
                if wait < 0:
                    here = int(np.searchsorted(urges[:count], rng.random() * total, side="right"))
                    wait = rng.standard_exponential()
                looks[infant, trial, moment] = TARGET if here == 0 else DISTRACTOR
    return looks


@jit()
def _look_away(looks: np.ndarray, share: float, returning: float, rng: np.random.Generator) -> None:
    """`returning` is the chance that a gap ends at each moment."""
    leaving = returning * share / (1 - share)
    for trial in looks:
        is_away = rng.random() < share
        for moment in range(len(trial)):
            if is_away:
                trial[moment] = AWAY
            is_away ^= rng.random() < (returning if is_away else leaving)

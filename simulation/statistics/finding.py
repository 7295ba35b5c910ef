"""What came of one comparison. Its row of hypotheses.csv and its verdict are made from this."""

from dataclasses import dataclass, field
from math import nan
from typing import Literal

from firstwords.simulation.scenario.hypothesis import ALPHA, Hypothesis
from firstwords.simulation.statistics.conditions import Comparison
from firstwords.simulation.statistics.curves import CurveTest
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.replicates import TTest
from firstwords.simulation.statistics.selection import Selection
from firstwords.simulation.statistics.uncertainty import Error


@dataclass
class Inference:
    """A test, with the interval that goes with it. NaN where there is none."""

    low: float = nan
    high: float = nan
    p: float = nan
    adjusted: float = nan
    widened: bool = False  # as a mean is near the end of its scale
    cut: bool = False  # at the largest difference that the scale allows


@dataclass
class Level:
    """What can be said over one population: replicates, test items, or speakers and the like."""

    population: str = ""
    count: float = nan
    difference: Inference = field(default_factory=Inference)
    equivalence: Inference = field(default_factory=Inference)
    lasting: Error | None = None  # the part of its error that more replicates would leave
    choices: int = 1  # how many leads its test allows for, if its members helped to choose one


@dataclass
class Candidate:
    """One of the conditions among which the best was chosen."""

    label: str
    key: str  # of one of its runs
    choosing: float  # its mean when the choice was made
    measured: dict[int, float]  # and afterwards, in each replicate
    lead: float = nan  # of the chosen one over it
    p: float = nan  # of that lead, adjusted over the rivals


@dataclass
class Choice:
    candidates: list[Candidate]  # the best first, as they stood when the choice was made
    chosen: Candidate
    reference: Candidate
    seek: str
    on_dev: bool
    replicates: tuple[int, int]  # how many were used to choose, and how many others to measure
    told_over: list[str] = field(default_factory=list)  # the populations of the rivals' tests

    @property
    def others(self) -> list[Candidate]:
        return [x for x in self.candidates if x is not self.chosen and x is not self.reference]

    @property
    def rivals(self) -> list[Candidate]:
        """The others that it cannot be told from."""
        return [x for x in self.others if not x.p < ALPHA]


@dataclass
class Finding:
    """Without `observed`, it could not be tested, and `untested` says why."""

    hypothesis: Hypothesis
    exploratory: bool
    comparison: Comparison | None = None
    selection: Selection | None = None
    observed: Observations | None = None
    untested: str = ""
    means: tuple[float, float] = (nan, nan)
    estimate: float = nan
    t_test: TTest | None = None
    curve: CurveTest | None = None
    choice: Choice | None = None
    levels: tuple[Level, Level, Level] = field(default_factory=lambda: (Level(), Level(), Level()))
    never: tuple[float, float] = (nan, nan)  # runs on each side that never reached the criterion
    # Why the replicates cannot give a significant result, if they cannot.
    obstacle: Literal["", "copies", "one replicate", "no variation", "no scatter", "too few"] = ""
    cautions: list[str] = field(default_factory=list)  # what a reader of the verdict must not miss
    notes: list[str] = field(default_factory=list)

    @property
    def method(self) -> str:
        paired = self.observed and self.observed.paired
        if self.curve:
            return "sign-flip max t" if paired else "permutation max t"
        if self.t_test and self.comparison and self.comparison.trend:
            return "robust t of a slope" if self.comparison.is_drawn else "t of slopes"
        return ("paired t" if paired else "Welch t") if self.t_test else ""

    @property
    def sides(self) -> list[list[str]]:
        """For each compared factor, what to call its two levels."""
        return self.comparison.levels if self.comparison else [*self.hypothesis.compare.values()]

    @property
    def contrast(self) -> str:
        if not self.sides:
            return self.question
        pairs = [" - ".join(pair) for pair in self.sides]
        return pairs[0] if len(pairs) == 1 else " x ".join(f"({pair})" for pair in pairs)

    @property
    def question(self) -> str:
        """What was asked, which for the best does not depend on who won."""
        asked = self.hypothesis
        if asked.compare:
            return self.contrast
        return f"trend over {asked.trend}" if asked.trend else f"best {' x '.join(asked.best)}"

    @property
    def name(self) -> str:
        return self.hypothesis.name or f"{self.hypothesis.measure}: {self.question}"

    @property
    def given(self) -> dict[str, str]:
        """The levels of the other factors."""
        return self.comparison.given if self.comparison else self.hypothesis.where

"""The setting with the least squared error on some observations, and how well they determine it.

A search is given only the observations that it may use, and starts from points that depend on the
bounds and the seed alone. So nothing held out can reach it, not even through a default value.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.stats import qmc

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.paths import without_folders
from firstwords.simulation.fitting.observations import Observation
from firstwords.simulation.fitting.prediction import Predictor
from firstwords.simulation.fitting.scenario import Candidate
from firstwords.simulation.folders.fits import MORE_REPLICATES, WORST
from firstwords.simulation.scenario.plugins import explain

_SURVEY = 16  # settings for each parameter, rounded up to a power of two
_FINE, _COARSE = 1e-4, 0.04  # steps for a slope, where the error is smooth and where it is not
_LEAST_NOISE = 0.01  # no share is taken to be known better than this


@dataclass(frozen=True, eq=False)
class Search:
    """Fit on the observations numbered `used`, and predict those numbered `predicted`."""

    candidate: Candidate
    used: list[int]
    predicted: list[int]
    seed: int
    replicates: int
    starts: int
    fold: int = 0  # the one that is left out, if any
    participant: str = ""  # whose answers alone are fitted, if anyone's

    def __str__(self) -> str:
        fold = f", fold {self.fold}" if self.fold else ""
        who = f", participant {self.participant}" if self.participant else ""
        return f"learner {self.candidate.name}{fold}{who}"


class _Errors:
    """Prediction minus people at a point of the unit cube. A failure is as bad as can be."""

    def __init__(self, search: Search, observations: Sequence[Observation], times: int = 1) -> None:
        self._candidate = candidate = search.candidate
        self._predict = Predictor(
            candidate.memory.cls, observations, search.seed, times * search.replicates
        )
        self.human = np.array([x.human for x in observations])
        self.evaluations = 0
        self.failures: list[str] = []
        self._last: tuple[bytes, np.ndarray] = b"none", self.human

    def predictions(self, places: np.ndarray) -> np.ndarray:
        """NaN where the learner fails."""
        if places.tobytes() != self._last[0]:
            self.evaluations += 1
            try:
                with np.errstate(all="ignore"):  # what comes of it is checked
                    predicted = self._predict(*self._candidate.at(places))
            except Exception as error:
                free = zip(self._candidate.parameters, places, strict=True)
                setting = listing(f"{x.label} {x.at(place):.3g}" for x, place in free)
                cause = " ".join(explain(error).split())
                self.failures.append(f"{setting}: {cause}" if setting else cause)
                predicted = np.full(len(self.human), np.nan)
            self._last = places.tobytes(), predicted
        return self._last[1]

    def __call__(self, places: np.ndarray) -> np.ndarray:
        errors = self.predictions(places) - self.human
        return np.where(np.isnan(errors), WORST, errors)

    def sse(self, places: np.ndarray) -> float:
        return float(np.square(self(places)).sum())

    def slopes(self, places: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """Observations x parameters. A step goes inwards at a bound, and away from a failure."""
        here, slopes = self.predictions(places), np.zeros((len(self.human), len(places)))
        for i, step in enumerate(np.diag(steps)):
            for sign in (1, -1):
                if 0 <= places[i] + sign * steps[i] <= 1:
                    slope = (self.predictions(places + sign * step) - here) / (sign * steps[i])
                    if np.isfinite(slope).all():
                        slopes[:, i] = slope
                        break
        return slopes


def perform(search: Search, observations: Sequence[Observation]) -> bytes:
    """The file of a finished search."""
    errors = _Errors(search, [observations[i] for i in search.used])
    places, spread = _best(search, errors) if search.candidate.parameters else (np.zeros(0),) * 2
    final = _Errors(search, [observations[i] for i in search.predicted], MORE_REPLICATES)
    predicted = final.predictions(places)
    failures = errors.failures + final.failures
    outcome = {
        "places": places.tolist(),
        "spread": spread.tolist(),
        "predicted": [None if math.isnan(x) else x for x in predicted.tolist()],
        "evaluations": errors.evaluations + 1,
        "failures": len(failures),
        "failure": without_folders(failures[0]) if failures else "",
    }
    return json.dumps(outcome).encode()


def _best(search: Search, errors: _Errors) -> tuple[np.ndarray, np.ndarray]:
    """The best point, and the standard error of each of its places."""
    parameters, smooth = search.candidate.parameters, search.candidate.memory.cls.deterministic
    size = len(parameters)
    steps = np.array(
        [
            max(1 / (x.high - x.low + 1), _COARSE) if x.whole
            else _FINE if smooth or x.of_choice else _COARSE
            for x in parameters
        ]
    )  # fmt: skip
    sobol = qmc.Sobol(size, rng=rng_for(search.seed, "survey"))
    survey = sorted(sobol.random_base2(math.ceil(math.log2(_SURVEY * size))), key=errors.sse)
    ends = [
        optimize.least_squares(
            errors, start, lambda x: errors.slopes(x, steps), (0, 1),
            ftol=1e-4, xtol=1e-3, max_nfev=40,
        )
        for start in survey[: search.starts]
    ]  # fmt: skip
    end = min(ends, key=lambda x: x.cost)
    best, slopes = end.x, end.jac
    if (flat := ~slopes.any(axis=0)).any() or (steps > _FINE).any():
        # Slopes mislead where the error moves in steps, so go on without them.
        steps[flat] = np.maximum(steps[flat], _COARSE)
        reach = np.maximum(steps, 2 * _COARSE) * np.where(best > 0.5, -1, 1)
        simplex = np.vstack([best, best + np.diag(reach)])
        options = {"initial_simplex": simplex, "maxfev": 25 * size, "xatol": 5e-3, "fatol": 1e-4}
        best = optimize.minimize(
            errors.sse, best, method="Nelder-Mead", bounds=[(0, 1)] * size, options=options
        ).x
        slopes = errors.slopes(best, steps)
    # Least squares only ever nears a bound.
    edge = np.where(np.minimum(best, 1 - best) < _FINE, best.round(), best)
    best = edge if errors.sse(edge) < errors.sse(best) + _FINE else best
    variance = max(errors.sse(best) / max(len(errors.human) - size, 1), _LEAST_NOISE**2)
    _, strengths, directions = np.linalg.svd(np.vstack([slopes, 1e-6 * np.eye(size)]), False)
    return best, np.sqrt(variance * np.square(directions.T / strengths).sum(axis=1))

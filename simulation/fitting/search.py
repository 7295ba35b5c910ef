"""The setting with the least loss on some observations, and how well they determine it.

A search is given only the observations that it may use, and starts from points that depend on the
bounds and the seed alone. So nothing held out can reach it, not even through a default value.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.stats import qmc

from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.paths import without_folders
from firstwords.simulation.fitting.misfit import Misfit
from firstwords.simulation.fitting.observations import Observation
from firstwords.simulation.fitting.scenario import Candidate
from firstwords.simulation.folders.losses import Loss

_SURVEY = 16  # settings for each parameter, rounded up to a power of two
_FINE, _COARSE = 1e-4, 0.04  # steps for a slope, where the error is smooth and where it is not
_SLOPE_DRAWS = 4  # times those of the search
_LEAST_NOISE = 0.01  # no share is taken to be known better than this


@dataclass(frozen=True, eq=False)
class Search:
    """Fit on the observations numbered `used`, and predict those numbered `predicted`."""

    candidate: Candidate
    used: list[int]
    predicted: list[int]
    loss: Loss
    seed: int
    replicates: int
    starts: int
    fold: int = 0  # the one that is left out, if any
    participant: str = ""  # whose answers alone are fitted, if anyone's

    def __str__(self) -> str:
        fold = f", fold {self.fold}" if self.fold else ""
        who = f", participant {self.participant}" if self.participant else ""
        return f"learner {self.candidate.name}{fold}{who}"


def perform(search: Search, observations: Sequence[Sequence[Observation]]) -> bytes:
    """The file of a finished search, from the observations that it uses and that it predicts."""
    (used, predicted), how = observations, (search.loss, search.seed, search.replicates)
    misfit = Misfit(search.candidate, used, *how)
    places, spread = _best(search, misfit) if search.candidate.parameters else (np.zeros(0),) * 2
    final = Misfit(search.candidate, predicted, *how, final=True)
    part = len(predicted) / (len(used) + len(predicted)) if search.fold else 1
    values, simulated, noise = final.settled(places, part)
    failures = misfit.failures + final.failures
    outcome = {
        "places": places.tolist(),
        "spread": spread.tolist(),
        "predicted": [None if math.isnan(x) else x for x in values.tolist()],
        "simulated": simulated,
        "noise": noise,
        "evaluations": misfit.evaluations + 1,
        "failures": len(failures),
        "failure": without_folders(failures[0]) if failures else "",
    }
    return json.dumps(outcome).encode()


def _best(search: Search, misfit: Misfit) -> tuple[np.ndarray, np.ndarray]:
    """The best point, and the standard error of each of its places."""
    parameters, size = search.candidate.parameters, len(search.candidate.parameters)
    # A choice rule acts smoothly on scores, but not on which particles survive.
    rough = [misfit.stochastic and (misfit.of_answers or not x.of_choice) for x in parameters]
    steps = np.array(
        [
            max(1 / (x.high - x.low + 1), _COARSE) if x.whole else _COARSE if jumps else _FINE
            for x, jumps in zip(parameters, rough, strict=True)
        ]
    )

    def residuals(places: np.ndarray) -> np.ndarray:
        failed = np.isnan(misfit.predictions(places, misfit.draws)[0])
        return np.where(failed, np.nan, misfit.residuals(places))

    sobol = qmc.Sobol(size, rng=rng_for(search.seed, "survey"))
    survey = sorted(sobol.random_base2(math.ceil(math.log2(_SURVEY * size))), key=misfit.total)
    ends = [
        optimize.least_squares(
            misfit.residuals, start, lambda x: _slopes(residuals, x, steps), (0, 1),
            ftol=min(1e-4, 0.05 / len(misfit.human)), xtol=1e-3, max_nfev=40,
        )
        for start in survey[: search.starts]
    ]  # fmt: skip
    end = min(ends, key=lambda x: misfit.total(x.x) if misfit.stochastic else x.cost)
    best, flat = end.x, ~end.jac.any(axis=0)
    if flat.any() or (steps > _FINE).any() or misfit.stochastic or misfit.of_answers:
        # Slopes mislead where the loss moves in steps or has noise, so go on without them.
        steps[flat] = np.maximum(steps[flat], _COARSE)
        reach = np.maximum(steps, 2 * _COARSE) * np.where(best > 0.5, -1, 1)
        simplex = np.vstack([best, best + np.diag(reach)])
        options = {"initial_simplex": simplex, "maxfev": 25 * size, "xatol": 5e-3, "fatol": 1e-4}
        best = optimize.minimize(
            misfit.total, best, method="Nelder-Mead", bounds=[(0, 1)] * size, options=options
        ).x
    # Least squares only ever nears a bound.
    edge = np.where(np.minimum(best, 1 - best) < _FINE, best.round(), best)
    best = edge if misfit.total(edge) < misfit.total(best) + _FINE else best
    return best, _errors(misfit, best, steps)


def _errors(misfit: Misfit, best: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """From the Fisher information. Noise would pass for information, so it is from two draws."""
    many = _SLOPE_DRAWS * len(misfit.draws) if misfit.stochastic else 0

    def slopes(draws: range) -> np.ndarray:
        return _slopes(lambda x: misfit.linear(x, draws).mean(axis=0), best, steps)

    one = slopes(range(many) or misfit.draws)
    other = slopes(range(many, 2 * many)) if many else one
    strengths, directions = np.linalg.eigh((one.T @ other + other.T @ one) / 2)
    left = max(len(misfit.human) - len(best), 1)
    variance = max(np.square(misfit.residuals(best)).sum() / left, _LEAST_NOISE**2)
    scale = 1 if misfit.of_answers else variance
    return np.sqrt(scale * (np.square(directions) / strengths.clip(1e-12)).sum(axis=1))


def _slopes(
    values: Callable[[np.ndarray], np.ndarray], places: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """Observations x parameters. A step goes inwards at a bound, and away from a failure."""
    here = values(places)
    slopes = np.zeros((len(here), len(places)))
    for i, step in enumerate(np.diag(steps)):
        for sign in (1, -1):
            if 0 <= places[i] + sign * steps[i] <= 1:
                slope = (values(places + sign * step) - here) / (sign * steps[i])
                if np.isfinite(slope).all():
                    slopes[:, i] = slope
                    break
    return slopes

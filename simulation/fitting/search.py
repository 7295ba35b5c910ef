"""The setting with the least loss on some observations, and how well they determine it.

A search is given only the observations that it may use, and starts from points that depend on the
bounds and the seed alone. So nothing held out can reach it, not even through a default value.
"""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from scipy import optimize
from scipy.stats import qmc

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.fitting.gaze import GazeCandidate
from firstwords.simulation.fitting.misfit import Misfit
from firstwords.simulation.fitting.observations import Observation
from firstwords.simulation.fitting.scenario import Candidate
from firstwords.simulation.folders.losses import Loss
from firstwords.simulation.folders.writing import Remarked

_SURVEY = 16  # settings for each parameter, rounded up to a power of two
_FINE, _COARSE = 1e-4, 0.04  # steps for a slope, where the error is smooth and where it is not
_SLOPE_DRAWS = 4  # times those of the search
_LEAST_NOISE = 0.01  # no share is taken to be known better than this


@dataclass(frozen=True, eq=False)
class Search:
    """Fit on the observations numbered `used`, and predict those numbered `predicted`."""

    candidate: Candidate | GazeCandidate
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


def perform(search: Search, observations: Sequence[Sequence[Observation]]) -> bytes | Remarked:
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
        "failure": failures[0].summary if failures else "",
    }
    content = json.dumps(outcome).encode()
    return Remarked(content, failures[0].cause) if failures else content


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
    return _refined(misfit, best, steps)


def _refined(misfit: Misfit, best: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Standard errors from the Fisher information, and for a stochastic learner a Newton step.

    Noise would pass for information, so each product is of two sets of draws.
    """
    many = _SLOPE_DRAWS * len(misfit.draws) if misfit.stochastic else 0
    sets = [range(many), range(many, 2 * many)] if many else [misfit.draws]
    slopes, pulls = [], []
    for draws in sets:
        linear = partial(misfit.mean, draws=draws)
        pulls.append(
            np.ones(len(misfit.human)) if misfit.of_answers else misfit.human - linear(best)
        )
        slopes.append(_slopes(linear, best, steps, both_ways=True))
    information = (slopes[0].T @ slopes[-1] + slopes[-1].T @ slopes[0]) / 2
    strengths, directions = np.linalg.eigh(information)
    left = max(len(misfit.human) - len(best), 1)
    variance = max(np.square(misfit.residuals(best)).sum() / left, _LEAST_NOISE**2)
    scale = 1 if misfit.of_answers else variance
    errors = np.sqrt(scale * (np.square(directions) / strengths.clip(1e-12)).sum(axis=1))
    # The search ended among the bumps of its own few draws. Where the loss has a clear minimum,
    # these many more know better.
    whole = np.array([x.whole for x in misfit.candidate.parameters])
    clear = np.flatnonzero(~whole & (errors < 3 * _COARSE) & (np.minimum(best, 1 - best) > steps))
    if many and len(clear):
        gradient = (slopes[0].T @ pulls[1] + slopes[1].T @ pulls[0])[clear] / 2
        moved = best.copy()
        moved[clear] += np.linalg.lstsq(information[np.ix_(clear, clear)], gradient)[0]
        moved, draws = moved.clip(0, 1), range(2 * many)
        # In a curved valley the step can lead far uphill. Less than `scale` may be noise.
        if misfit.total(moved, draws) < misfit.total(best, draws) + scale:
            best = moved
    return best, errors


def _slopes(
    values: Callable[[np.ndarray], np.ndarray],
    places: np.ndarray,
    steps: np.ndarray,
    both_ways: bool = False,
) -> np.ndarray:
    """Observations x parameters. A step goes inwards at a bound, and away from a failure."""
    here = values(places)
    slopes = np.zeros((len(here), len(places)))
    for i, step in enumerate(np.diag(steps)):
        signs = (sign for sign in (1, -1) if 0 <= places[i] + sign * steps[i] <= 1)
        each = ((values(places + sign * step) - here) / (sign * steps[i]) for sign in signs)
        if found := list(islice((x for x in each if np.isfinite(x).all()), 1 + both_ways)):
            slopes[:, i] = np.mean(found, axis=0)
    return slopes

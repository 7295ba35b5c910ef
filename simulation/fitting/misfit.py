"""How far a learner is from people at a point of the search, apart from simulation noise."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.fitting.gaze import Expected, GazeCandidate
from firstwords.simulation.fitting.particles import Filter
from firstwords.simulation.fitting.prediction import Predictor
from firstwords.simulation.fitting.scenario import Candidate
from firstwords.simulation.folders.losses import LEAST_LIKELY, LIKELIHOOD, PARTICLES, Loss
from firstwords.simulation.workers.tasks import Failure

_TOLERANCE = 0.0075  # of the loss, for the bias and three standard errors from simulation
_LARGER_CROWD = 4  # times as many particles, once the search is over
# Replicates with which an answer that is ruled out is as unlikely as under any other learner.
_LEAST_FINAL = round(0.5 / LEAST_LIKELY / PARTICLES)
# Draws after which the noise is looked at.
_OF_SHARES, _OF_ANSWERS = (20, 40, 80, 160, 320, 640, 1280, 2560), (5, 10, 20, 40)


class Misfit:
    """A point is a place from 0 to 1 for each parameter. A failure is as bad as can be."""

    def __init__(
        self,
        candidate: Candidate | GazeCandidate,
        observations: Sequence[Any],
        loss: Loss,
        seed: int,
        replicates: int,
        final: bool = False,
    ) -> None:
        self.candidate = candidate
        self.loss = loss
        self.stochastic = candidate.is_stochastic
        self.of_answers = loss == LIKELIHOOD
        self._predict: Any
        if isinstance(candidate, GazeCandidate):
            self._predict = Expected(observations)
        elif self.stochastic and self.of_answers:
            size = max(_LARGER_CROWD * replicates, _LEAST_FINAL) if final else replicates
            self._predict = Filter(candidate.memory.cls, observations, seed, size)
        else:
            self._predict = Predictor(candidate.memory.cls, observations, seed, replicates)
        # Two draws of shares show their own noise. A filter corrects for its noise itself.
        self.draws = range(2 if self.stochastic and not self.of_answers else 1)
        self.human = np.array([x.human for x in observations])
        self.evaluations = 0
        self.failures: list[Failure] = []
        self._last: tuple[tuple, np.ndarray] = (), self.human

    def predictions(self, places: np.ndarray, draws: range) -> np.ndarray:
        """Draws x observations, NaN where the learner fails."""
        if (places.tobytes(), draws) != self._last[0]:
            self.evaluations += 1
            try:
                with np.errstate(all="ignore"):  # what comes of it is checked
                    setting = self.candidate.at(places)
                    predicted = np.array([self._predict(*setting, draw) for draw in draws])
            except Exception as error:
                free = zip(self.candidate.parameters, places, strict=True)
                values = listing(f"{x.label} {x.at(place):.3g}" for x, place in free)
                setting_was = f"{values}: " if values else ""
                failure = Failure.of(error)
                self.failures.append(
                    Failure(setting_was + failure.cause, summary=setting_was + failure.summary)
                )
                predicted = np.full((len(draws), len(self.human)), np.nan)
            self._last = (places.tobytes(), draws), predicted
        return self._last[1]

    def residuals(self, places: np.ndarray) -> np.ndarray:
        return self.loss.residuals(self.predictions(places, self.draws).mean(axis=0), self.human)

    def total(self, places: np.ndarray, draws: range | None = None) -> float:
        """The noise of one half of the draws is unrelated to the other's, so it does not count."""
        predicted = self.predictions(places, draws or self.draws)
        if self.of_answers or not self.stochastic:
            return float(self.loss.of(predicted, self.human).sum(axis=1).mean())
        one, other = (
            self.loss.residuals(x.mean(axis=0), self.human) for x in np.split(predicted, 2)
        )
        return float(one @ other)

    def linear(self, places: np.ndarray, draws: range) -> np.ndarray:
        """Each draw's predictions on the scale on which they are averaged: the log, for answers."""
        predicted = self.predictions(places, draws)
        return np.log(predicted.clip(LEAST_LIKELY)) if self.of_answers else predicted

    def mean(self, places: np.ndarray, draws: range) -> np.ndarray:
        return self.linear(places, draws).mean(axis=0)

    def settled(self, places: np.ndarray, part: float = 1) -> tuple[np.ndarray, int, float]:
        """Predictions from as many new draws as their loss needs, with the number of simulated
        people, and the most that noise is likely to move it. It is this `part` of a larger sum."""
        if not self.stochastic:
            return self.predictions(places, self.draws)[0], 0, 0.0
        linear = np.zeros((0, len(self.human)))
        counts = _OF_ANSWERS if self.of_answers else _OF_SHARES
        for count in counts:
            more = range(len(self.draws) + len(linear), len(self.draws) + count)
            linear = np.vstack([linear, self.linear(places, more)])
            mean = linear.mean(axis=0)
            predicted = np.exp(mean) if self.of_answers else mean
            if self.of_answers:
                bias, totals = 0.0, linear.sum(axis=1)
            else:
                bias, totals = (
                    linear.var(axis=0, ddof=1).sum() / count,
                    2 * linear @ (mean - self.human),
                )
            error = totals.std(ddof=1) / np.sqrt(count)
            allowed = _TOLERANCE * self.loss.of(predicted, self.human).sum()
            # A few means that are fitted almost exactly would need millions.
            hopeless = error * np.sqrt(part * count / counts[-1]) > allowed / 2
            if not bias + 3 * error * np.sqrt(part) > allowed or (hopeless and count >= counts[2]):
                break
        noise = float(np.nan_to_num(bias + 2 * error))
        return predicted, count * self._predict.people, noise

"""The chance of each of a person's answers, given their earlier ones, by a particle filter.

A stochastic learner's guesses are hidden, and the answers are evidence of them. A crowd of copies
(particles) learns the person's trials, and each answer weighs a copy by the chance that it gives.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from firstwords.agents.memories.pairs import SEEDS
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.basics.names import rng_for, seed_for
from firstwords.simulation.fitting.observations import Observation
from firstwords.simulation.fitting.players import Options, finite, players_of
from firstwords.simulation.folders.losses import PARTICLES
from firstwords.simulation.probes.recognition.choice import chances

_ENOUGH_SHARE, _ENOUGH = 0.25, 100  # effective particles, by either measure


class Filter:
    """Each `draw` is another crowd, and is the same at any setting."""

    def __init__(
        self, kind: Any, observations: Sequence[Observation], seed: int, replicates: int
    ) -> None:
        places = defaultdict(list)
        for i, x in enumerate(observations):
            places[x.condition, x.participant].append(i)
        self._places = list(places.values())
        asked = [[q for i in own for q in observations[i].questions] for own in self._places]
        self._players = players_of(kind, [(own[0].training, own) for own in asked])
        self._asked, self.people = asked, PARTICLES * replicates
        self._seeds = [seed_for(seed, *names) for names in places]

    def __call__(self, options: Options, choice: dict[str, float], draw: int = 0) -> np.ndarray:
        found, n = np.empty(sum(map(len, self._places))), self.people
        rule = float(choice["exponent"]), float(choice["lapse"])
        for session, questions in enumerate(self._asked):
            seed, words = self._seeds[session] + draw * n, dict[tuple, int]()
            numbers = [words.setdefault(x.words, len(words)) for x in questions]
            evidence, parents = np.ones((len(words), n)), np.arange(n)
            crowd = self._players.crowd(options, session, (seed + parents) % SEEDS, parents)
            offsets = rng_for(seed).random(len(questions))
            for i, (question, scores) in enumerate(zip(questions, crowd, strict=False)):
                learns_on = i + 1 < len(questions) and questions[i + 1].after > question.after
                found[self._places[session][i]] = _weigh(
                    finite(scores), *rule, evidence, numbers[i], parents,
                    question.on_trial, learns_on, offsets[i],
                )  # fmt: skip
        return found


@jit(error_model="numpy")
def _weigh(
    scores: np.ndarray,
    exponent: float,
    lapse: float,
    evidence: np.ndarray,
    word: int,
    parents: np.ndarray,
    on_trial: bool,
    learns_on: bool,
    offset: float,
) -> float:
    """The chance of the first alternative. Then it joins the `evidence`, or decides the `parents`.

    `evidence` has, for each word, the particles' weights from answers since it was last resampled.
    """
    n, k = scores.shape
    own = chances(scores.ravel(), np.arange(n + 1) * k, np.full(n, k), exponent, lapse)
    weights, enough = np.ones(n), min(_ENOUGH_SHARE * n, _ENOUGH)
    for row in evidence:
        for i in range(n):
            weights[i] *= row[i]
    # No particle has guessed as the person did for every word of a long test, and resampling would
    # leave one that is wrong about the rest. Then only the answers to this word are the evidence.
    if _effective(weights) < enough:
        weights = evidence[word].copy()
    weights /= weights.sum()
    chance, effective = (weights * own).sum(), _effective(weights)
    # The log of a noisy mean is too low, by half its squared coefficient of variation. An answer
    # that no particle gives counts as half a particle's.
    spread = (weights * (own - chance) ** 2).sum() / chance if chance else effective / n
    parents[:] = np.arange(n)
    if chance:
        evidence[word] *= own / (evidence[word] * own).mean()
        if on_trial or (learns_on and _effective(evidence[word]) < enough):
            _resample(evidence[word], offset, parents)
            evidence[word] = 1
            for row in evidence:
                for i in range(n):
                    row[i] = row[parents[i]]
                if not row.any():
                    row[:] = 1
    return min(chance + spread / (2 * effective), 1.0)


@jit(error_model="numpy")
def _effective(weights: np.ndarray) -> float:
    return weights.sum() ** 2 / (weights**2).sum() if weights.any() else 0.0


@jit()
def _resample(weights: np.ndarray, offset: float, parents: np.ndarray) -> None:
    """Systematically, for weights whose mean is 1. A particle that survives stays in its place."""
    reached = np.floor(np.cumsum(weights) + offset).astype(np.int64)
    reached[-1] = len(weights)
    children = np.diff(np.concatenate((np.zeros(1, np.int64), np.minimum(reached, len(weights)))))
    parents[children == 0] = np.repeat(np.arange(len(weights)), np.maximum(children - 1, 0))

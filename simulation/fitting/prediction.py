"""What a learner predicts for some observations, each by itself."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from firstwords.agents.memories.pairs import SEEDS
from firstwords.encoders.basics.names import seed_for
from firstwords.simulation.fitting.observations import Observation, Question, Training
from firstwords.simulation.fitting.players import Options, finite, players_of
from firstwords.simulation.probes.recognition.choice import chances

_MOST_ORDERS = 8  # among which a condition's replicates are divided


class Predictor:
    """Each `draw` of a stochastic learner is other people: half of its `replicates` in a
    condition, or more where there are many orders of trials. A draw is the same at any setting."""

    def __init__(
        self, kind: Any, observations: Sequence[Observation], seed: int, replicates: int
    ) -> None:
        asked: dict[Training, list[Question]] = defaultdict(list)
        questions = dict.fromkeys(q for x in observations for q in x.questions)
        for question in sorted(questions, key=lambda q: (q.after, q.words)):
            asked[question.training].append(question)
        orders = Counter(x.condition for x in asked)
        people = 1 if kind.deterministic else replicates / 2
        copies = [math.ceil(people / min(orders[x.condition], _MOST_ORDERS)) for x in asked]
        self.people = min(n * orders[x.condition] for n, x in zip(copies, asked, strict=True))
        self._players = players_of(kind, list(asked.items()))
        self._session = np.repeat(np.arange(len(asked)), copies)
        self._seeds = np.concatenate(
            [seed_for(seed, x.key) + np.arange(n) for n, x in zip(copies, asked, strict=True)]
        )
        self._stride = math.ceil(people)

        in_order = [q for own in asked.values() for q in own]
        number = {q: i for i, q in enumerate(in_order)}
        own_numbers = [np.array([number[q] for q in own]) for own in asked.values()]
        self._question = np.concatenate([own_numbers[session] for session in self._session])
        sizes = np.array([len(q.alternatives) for q in in_order])
        self._offsets = np.append(0, np.cumsum(sizes[self._question]))
        self._offered = np.array([q.offered or len(q.alternatives) for q in in_order])[
            self._question
        ]
        played = np.bincount(self._question)
        rows, columns, weights = zip(
            *(
                (i, number[q], weight / played[number[q]])
                for i, x in enumerate(observations)
                for q, weight in x.questions.items()
            ),
            strict=True,
        )
        self._means = sparse.csr_array((weights, (rows, columns)))
        self._latest: dict[int, tuple[Options, int, np.ndarray]] = {}

    def __call__(self, options: Options, choice: dict[str, float], draw: int = 0) -> np.ndarray:
        # A change of the choice rule alone needs no learning.
        if self._latest.get(draw % 2, ())[:2] != (options, draw):
            who = np.column_stack([self._session, (self._seeds + draw * self._stride) % SEEDS])
            self._latest[draw % 2] = options, draw, finite(self._players.scores(options, who))
        exponent, lapse = float(choice["exponent"]), float(choice["lapse"])
        right = chances(self._latest[draw % 2][2], self._offsets, self._offered, exponent, lapse)
        return self._means @ np.bincount(self._question, right)

"""How many utterances of each kind to take, so that the values of some columns get their shares.

A *cell* is one value of each of those columns, such as the mother's Spanish. With one column, its
values take turns at the pace of their shares, which is Webster's method of apportionment. With
several, an integer program meets each column's shares, with cells as near as they can be to what
they would hold if the columns were independent.
"""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.corpus import Corpus

Weights = dict[str, dict[int, float]]  # of each column's levels, by their numbers

_TOLERANCE = 1e-6  # utterances


def cells_of(corpus: Corpus, columns: list[str]) -> np.ndarray:
    """A number for each row, shared by the rows that agree in all these columns."""
    cells = np.zeros(len(corpus), int)
    for column in columns:
        codes, levels = corpus.factor(column)
        cells = np.unique(cells * len(levels) + codes, return_inverse=True)[1]
    return cells


class Shares:
    """Takes rows from a queue, each cell's from the front.

    `refill` lengthens a cell's queue, if utterances may be said again. If the shares are `strict`,
    no value misses its due by a whole utterance. Webster's method alone now and then does, among
    four values or more.
    """

    def __init__(
        self,
        corpus: Corpus,
        queue: np.ndarray,
        weights: Weights,
        refill: Callable[[np.ndarray], np.ndarray],
        strict: bool,
    ) -> None:
        self._corpus = corpus
        self._weights = weights
        self._strict = strict or len(weights) > 1
        self._values = [(column, level) for column in weights for level in weights[column]]
        self._shares = np.concatenate([_as_shares(own) for own in weights.values()])
        self._available = self._counts(queue)
        if self._strict and not self._available.all():
            absent = listing(map(self._name, np.flatnonzero(self._available == 0).tolist()))
            raise InputError(
                f"the shares cannot be met: no training utterance with {absent} meets the other "
                "conditions, or all are said by now."
            )
        self._queue = queue
        self._refill = refill

    def longest(self) -> np.ndarray:
        """As many rows as there are in these shares."""
        if len(self._weights) == 1 and self._will_do(self._in_turn):
            return self._in_turn
        return self._solved(self._most())

    def take(self, length: int) -> np.ndarray:
        if len(self._weights) == 1 and self._will_do(self._in_turn[:length]):
            return self._in_turn[:length]
        return self._solved(length)

    def scarcest(self) -> str:
        """The value that has least for its share, with how much that is."""
        value = int(np.argmin(self._available / self._shares))
        return f"{self._name(value)} has {self._available[value]:,}"

    def _name(self, value: int) -> str:
        column, level = self._values[value]
        return f"{column} '{self._corpus.factor(column)[1][level]}'"

    def _have(self, rows: np.ndarray) -> list[np.ndarray]:
        """For each value, which of these rows have it."""
        codes = {column: self._corpus.factor(column)[0][rows] for column in self._weights}
        return [codes[column] == level for column, level in self._values]

    def _counts(self, rows: np.ndarray) -> np.ndarray:
        return np.array([np.count_nonzero(have) for have in self._have(rows)])

    def _will_do(self, rows: np.ndarray) -> bool:
        if not self._strict:
            return True
        misses = np.abs(self._counts(rows) - self._shares * len(rows))
        return bool(misses.max() < 1 - _TOLERANCE)

    @cached_property
    def _in_turn(self) -> np.ndarray:
        """Each value of the one column at the pace of its share, until one runs out."""
        (weights,) = self._weights.values()
        queues = [self._refill(self._queue[have]) for have in self._have(self._queue)]
        due = []
        runs_out = np.inf
        for queue, weight in zip(queues, weights.values(), strict=True):
            due.append((np.arange(len(queue)) + 0.5) / weight)
            runs_out = min(runs_out, (len(queue) + 0.5) / weight)
        times = np.concatenate(due)
        order = np.argsort(times, kind="stable")
        return np.concatenate(queues)[order[times[order] < runs_out]]

    @cached_property
    def _cells(self) -> list[np.ndarray]:
        """The queue of each cell that has any rows."""
        cells = cells_of(self._corpus, list(self._weights))[self._queue]
        return [self._refill(self._queue[cells == cell]) for cell in np.unique(cells)]

    @cached_property
    def _margins(self) -> np.ndarray:
        """Values x cells: 1 where the cell has the value."""
        return np.array(self._have(np.array([cell[0] for cell in self._cells])), float)

    def _most(self) -> int:
        """The greatest length at which the cells hold enough."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        sizes = np.array([len(cell) for cell in self._cells])
        excess = self._margins - self._shares[:, None]
        solution = milp(
            -np.ones(len(sizes)),
            constraints=LinearConstraint(excess, 0, 0),
            bounds=Bounds(0, sizes),
        )
        most = int(_TOLERANCE - solution.fun) if solution.success else 0
        if not most:
            raise self._contradiction()
        return most

    def _solved(self, length: int) -> np.ndarray:
        from scipy import sparse
        from scipy.optimize import Bounds, LinearConstraint, milp

        # The unknowns are each cell's count, and then each cell's distance from its ideal.
        sizes = np.array([len(cell) for cell in self._cells])
        zeros = np.zeros(len(sizes))
        ones = np.ones(len(sizes))
        ideal = length * np.where(self._margins, self._shares[:, None], 1).prod(axis=0)
        due = length * self._shares
        each = sparse.identity(len(sizes))
        solution = milp(
            np.append(zeros, ones),
            integrality=np.append(ones, zeros),
            bounds=Bounds(0, np.append(sizes, np.inf * ones)),
            constraints=[
                LinearConstraint(np.append(ones, zeros), length, length),
                LinearConstraint(
                    np.hstack([self._margins, 0 * self._margins]),
                    np.floor(due + _TOLERANCE),
                    np.ceil(due - _TOLERANCE),
                ),
                LinearConstraint(sparse.hstack([each, -each]), ub=ideal),
                LinearConstraint(sparse.hstack([each, each]), lb=ideal),
            ],
            # Any draw in these shares will do. A limit in seconds would depend on the machine.
            options={"mip_rel_gap": 0.05, "node_limit": 1000},
        )
        if solution.x is None:
            raise self._contradiction()
        counts = solution.x[: len(sizes)].round().astype(int)
        return np.concatenate(
            [cell[:count] for cell, count in zip(self._cells, counts, strict=True)]
        )

    def _contradiction(self) -> InputError:
        return InputError(
            f"the shares of {listing(self._weights)} cannot be met together, since the training "
            "utterances lack the combinations that it would take. Change or remove one."
        )


def _as_shares(weights: Mapping[int, float]) -> np.ndarray:
    return np.array(list(weights.values())) / sum(weights.values())

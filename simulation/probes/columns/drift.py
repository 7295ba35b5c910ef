"""How each acoustic column differs from itself at another time (ACORNS, Figure 4)."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy import sparse

from firstwords.agents.memory import Columns, Load
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.settings import Count
from firstwords.simulation.probes.columns.concepts import ColumnProbe
from firstwords.simulation.probes.columns.kernels import Sparse, dense_product
from firstwords.simulation.probes.columns.tracking import Tracker, symmetric_kl, tracker_bytes
from firstwords.simulation.probes.probe import (
    MOST_CHECKPOINTS,
    Measure,
    Moment,
    ProbeOptions,
    Situation,
)
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity


class Course:
    """The rows of K that changed at each of a series of times, from which any map follows."""

    def __init__(self, K: np.ndarray) -> None:
        self.times = [0]
        self._values = [K.copy()]
        self._rows = [np.zeros(0, int)]
        self._earlier = [np.zeros(0, int)]  # where in the values each row stood before
        self._latest = np.arange(len(K))
        self._stored = len(K)

    def add(self, time: int, rows: np.ndarray, values: np.ndarray) -> None:
        self.times.append(time)
        self._values.append(values)
        self._rows.append(rows)
        self._earlier.append(self._latest[rows])
        self._latest[rows] = self._stored + np.arange(len(rows))
        self._stored += len(rows)

    def map(self, column: int) -> np.ndarray:
        """d(a, b) for all times, from G[a, b] = sum_i p_a,i log(K_b,i / K_0,i)."""
        values = np.concatenate([block[:, column] for block in self._values])
        start, after = np.split(values, [len(self._latest)])
        before = values[np.concatenate(self._earlier)]
        layout = np.concatenate(self._rows), np.cumsum([0, *map(len, self._rows)])
        shape = len(self.times), len(start)
        added = sparse.csr_array((after - before, *layout), shape)
        logged = sparse.csr_array((np.log(after / before), *layout), shape)
        product = dense_product(_parts(added), _parts(logged.T.tocsr()), len(self.times))
        cross = (product.cumsum(axis=0) + logged @ start).cumsum(axis=1)
        return symmetric_kl(cross / (start.sum() + added.sum(axis=1).cumsum())[:, None])


def _parts(matrix: sparse.csr_array) -> Sparse:
    return matrix.data, matrix.indices, matrix.indptr


def moving_away(distances: np.ndarray) -> float:
    """The share of a column's steps that take it further from where it was at an earlier time."""
    steps = np.triu(np.diff(distances, axis=1), 1)
    moves = np.abs(steps) > 1e-6 * distances.max()
    return (steps[moves] > 0).mean() if moves.any() else np.nan


class Drift(ColumnProbe):
    """Equation 2 between a column and its earlier self: maps, and the size of single steps."""

    about = (
        "It followed {@gubian2010:t}, and measured a column's drift as the symmetric "
        "Kullback–Leibler divergence between its states at two times, on maps and for single "
        "utterances."
    )

    needs_history = True
    usual_looks = "after every utterance"
    measures = {
        "own_step": Quantity("Step on the column's own keyword", 0),
        "other_step": Quantity("Step on other keywords", 0),
        "onset_step": Quantity("Step of a keyword column after an onset", 0),
        "moving_away": Quantity("Share of steps that lead away", 0, 1),
    }
    title = "Drift of the columns"
    shows = (Bespoke("drift"),)

    class Options(ProbeOptions):
        onsets_of: Annotated[
            str | None,
            Label(
                "the schedule whose blocks or stages gave the onsets",
                {None: "the run's own"},
                when=lambda study: study.has_onsets,
            ),
        ] = None
        """The schedule at whose block or stage onsets `onset_step` is taken; or else its own."""
        after_onset: Annotated[
            Count,
            Label(
                "the number of steps counted after each onset", when=lambda study: study.has_onsets
            ),
        ] = 10
        """How many utterances after each onset count."""
        map_points: Annotated[
            int, Field(ge=2, le=2000), Label("the greatest number of times on a side of a map")
        ] = 500
        """The most times on a side of a map. A longer run is mapped at wider intervals."""

        @property
        def other_schedules(self) -> list[str]:
            return [self.onsets_of] if self.onsets_of else []

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        if options.every not in (None, 1) or options.at or options.unit != "utterances":
            raise InputError(
                "it looks after every utterance; `map_points` sets the size of its maps."
            )
        if len(situation.stream) > MOST_CHECKPOINTS:
            raise InputError(
                f"it looks after every utterance, and so at no more than {MOST_CHECKPOINTS:,}. "
                "Shorten the schedule."
            )
        paired = situation.stream
        if name := options.onsets_of:
            if name not in situation.schedules:
                raise InputError(
                    f"onsets_of: no schedule '{name}'. {suggest(name, situation.schedules)}"
                )
            paired = situation.schedules[name]()
            if not len(paired.onsets):
                raise InputError(f"onsets_of: the schedule '{name}' has no blocks or stages.")
        elif not len(paired.onsets) and not any(
            len(x().onsets) for x in situation.schedules.values()
        ):
            options.refuse("after_onset", "no schedule has blocks or stages")
        self._onsets = paired.onsets
        self._stride = -(-len(situation.stream) // options.map_points)
        self._steps: list[np.ndarray] = []
        self._changed: list[np.ndarray] = []
        self._arrays: dict[str, Any] = {}

    def usual_interval(self, total: int) -> int:
        return 1

    def depends_on(self) -> Any:
        return self._onsets.tolist()

    def objection(self, memory: Any) -> str | None:
        lacks = super().objection(memory)
        return lacks and f"{lacks} (the word-drift probe follows word vectors)"

    def start(self, memory: Columns) -> None:
        self._tracker = Tracker.for_probe(self, memory)
        self._course = Course(self._tracker.K)

    def look(self, memory: Columns, moment: Moment) -> Iterator[Measure]:
        rows, before, after, totals = self._tracker.catch_up(memory, moment)
        # Rows that did not change drop out of equation 2, whatever happened to the column's sum.
        step = (after / self._tracker.totals - before / totals) * np.log(after / before)
        self._steps.append(step.sum(axis=0).clip(0))
        self._changed.append(rows)
        if moment.final or moment.utterances % self._stride == 0:
            rows, self._changed = np.unique(np.concatenate(self._changed)), []
            self._course.add(moment.utterances, rows, self._tracker.K[rows])
        if moment.final:
            yield from self._conclude(memory, moment)

    def _conclude(self, memory: Columns, moment: Moment) -> Iterator[Measure]:
        stream, owners = self.situation.stream, self.owners(memory, moment)
        columns = np.flatnonzero(owners >= 0)
        if not len(columns):
            return
        said = [stream.corpus.keywords[row] for row in stream.rows]
        own = np.array([[self.keywords[owners[j]] in words for j in columns] for words in said])
        steps = np.array(self._steps)[:, columns]
        after_onset = np.zeros(len(stream), bool)
        for onset in self._onsets:
            after_onset[onset : onset + self.options.after_onset] = True
        chosen = {"own_step": own, "other_step": ~own, "onset_step": own & after_onset[:, None]}
        yield from (Measure(name, steps[x].mean()) for name, x in chosen.items() if x.any())
        mass = memory.column_mass()
        # The maps cost most, so only the ten most used keyword columns get one.
        maps = {
            j: self._course.map(j) for j in sorted(columns.tolist(), key=lambda j: -mass[j])[:10]
        }
        yield Measure("moving_away", float(np.mean([moving_away(x) for x in maps.values()])))

        if self.situation.pictured:
            first = min(maps, key=lambda j: owners[j])
            shown = {first: self.keywords[owners[first]]}
            if (owners < 0).any():
                shown[int(np.where(owners < 0, mass, -1).argmax())] = ""
            self._arrays = {
                "steps": np.array(self._steps, np.float32),
                "times": self._course.times,
                "columns": list(shown),
                "column_keywords": list(shown.values()),
                "maps": np.array([self._course.map(j) for j in shown], np.float32),
            }

    def arrays(self) -> Mapping[str, Any]:
        return self._arrays

    def bytes_needed(self, memory: Any, load: Load) -> int:
        changes = min(load.entries, load.features * self.options.map_points)
        columns = len(memory.column_mass())
        kept = 8 * changes * (columns + 10) + len(self.moments) * (24 * columns + 400)
        maps = 120 * min(self.options.map_points, len(self.moments)) ** 2
        return tracker_bytes(memory, load) + self.owners_bytes(memory) + kept + maps

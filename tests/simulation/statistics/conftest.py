from itertools import count

import numpy as np
import pytest

from firstwords.encoders.basics.names import digest
from firstwords.encoders.corpora.reader import Reader
from firstwords.simulation.folders.record import Design, RunFacts, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.probes.recognition.accuracy import ACCURACY
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.results.runfile import pack
from firstwords.simulation.scenario.components import sampled
from firstwords.simulation.statistics.families import asked_afterwards, family, flattened
from firstwords.simulation.statistics.registry import hypothesis_of
from firstwords.simulation.statistics.table import table

TWO = {"compare": {"schedule": ["mixed", "blocked"]}}


class Invented:
    """A results folder of invented scores, written one condition at a time."""

    def __init__(self, folder):
        (folder / "runs").mkdir(parents=True)
        self.folder = folder
        self.runs = []
        self.settings = []
        self.probes = set()
        self.quantity = ACCURACY
        self.draws = {}  # each drawn setting's value in each replicate

    def add(self, scores, schedule="mixed", learner="nmf", settings=None, first=1, **options):
        """`scores` is replicates, or replicates x checkpoints, or that x items."""
        settings = settings or {}
        self.settings = list(dict.fromkeys([*self.settings, *settings]))
        for replicate, values in enumerate(np.asarray(scores, float), first):
            labels = {"learner": learner, "schedule": schedule, "replicate": replicate, **settings}
            self._write(labels, np.atleast_1d(values), **options)
        return self

    def _write(
        self,
        labels,
        values,
        points=None,
        names=None,
        words=None,
        speakers=None,
        groups=None,
        rows=None,
        probes=("accuracy",),
        deterministic=False,
        stream=None,
        in_list=None,
    ):
        self.probes.update(probes)
        points = np.array(points or range(10, 10 * len(values) + 1, 10))
        rows = np.array(range(points[-1]) if rows is None else rows)
        scores = values.reshape(len(points), -1)
        members = {("all", "all"): np.ones(scores.shape, bool)}
        items = {
            "checkpoints": points,
            "names": np.array(names or [f"item{i}" for i in range(scores.shape[1])]),
            "words": np.array(words or [""] * scores.shape[1]),
            "speakers": np.array(speakers or [""] * scores.shape[1]),
            "scores/accuracy": scores,
        }
        if in_list:
            items["list"] = np.array([in_list])
        for group_by, of in (groups or {}).items():
            levels, codes = np.unique(of, return_inverse=True)
            items |= {f"levels/{group_by}": levels, f"groups/{group_by}": codes}
            for level in levels:
                members[group_by, level] = np.broadcast_to(np.array(of) == level, scores.shape)
        measures = [
            (at, "utterances", at == points[-1], at, 5 * at, probe, "accuracy", *group, value)
            for probe in probes
            for group, member in members.items()
            for at, row, within in zip(points, scores, member, strict=True)
            if within.any()
            for value in [row[within].mean()]
        ]
        arrays = {"order/rows": rows}
        if values.ndim == 2:
            for probe in probes:
                arrays |= {f"items/{probe}/{name}": array for name, array in items.items()}
        key = digest(labels)
        (self.folder / "runs" / f"{key}.npz").write_bytes(pack(measures, arrays))
        stream = stream(labels["replicate"]) if stream else digest(rows)
        facts = {"corpus": "c", "incremental": True, "deterministic": deterministic}
        self.runs.append({"key": key, **labels, **facts, "stream": stream})

    @property
    def results(self):
        runs = []
        for run in self.runs:
            drawn = {name: values[run["replicate"] - 1] for name, values in self.draws.items()}
            facts = {"utterances": 0, "tokens": 0, "seed": 0, "drawn_values": drawn}
            runs.append(RunFacts(**dict.fromkeys(self.settings, "") | run, **facts))
        design = Design.model_construct(
            seed=1,
            replicates=0,
            corpus={},
            learners={},
            schedules={},
            probes=[],
            vary=dict.fromkeys(self.draws, {}),
        )
        record = RunRecord.model_construct(
            status="finished",
            scenario=design,
            settings=self.settings,
            points=[],
            corpora={},
            samples=sampled(Reader, self.settings, {}),
            measures=dict.fromkeys(self.probes, {"accuracy": self.quantity}),
            runs=runs,
        )
        return Results(self.folder, record)

    def answers(self, *hypotheses, **options):
        """Of one family. A hypothesis compares `mixed` with `blocked`, unless it says otherwise."""
        asked = [hypothesis_of(TWO | each) for each in hypotheses]
        return flattened(family(self.results, asked, **options))

    def finding(self, **asked):
        (finding,) = self.answers(asked)
        return finding

    def rows(self, **asked):
        return table(self.answers(asked))

    def row(self, **asked):
        rows = self.rows(**asked)
        assert len(rows) == 1
        return rows.iloc[0]

    def compare(self, **asked):
        """As the command does, for which a hypothesis that cannot be tested is an error."""
        return table(asked_afterwards(self.results, hypothesis_of(TWO | asked)))


@pytest.fixture
def study(tmp_path):
    """Start a study; given scores, with them as the schedules `mixed` and `blocked`."""
    numbers = count()

    def start(mixed=None, blocked=None, bounded=True, **options):
        made = Invented(tmp_path / str(next(numbers)))
        made.quantity = ACCURACY if bounded else Quantity("Gain")
        if mixed is not None:
            made.add(mixed, "mixed", **options).add(blocked, "blocked", **options)
        return made

    return start


@pytest.fixture
def rng():
    return np.random.default_rng(0)

"""The design of a study: its factors, its replicates, and what these drew."""

from collections.abc import Iterator

import pandas as pd

from firstwords.encoders.basics.describing import Sentences
from firstwords.encoders.basics.notes import Note, note, series
from firstwords.simulation.folders.record import Options, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods.paper import Table
from firstwords.simulation.statistics.cautions import growth

_MOST_LEVELS = 12  # to list, of a factor that the corpus gave, such as its children
_DISTRIBUTIONS = {
    "uniform": "uniform, from {uniform:to}",
    "log_uniform": "uniform on a log scale, from {log_uniform:to}",
    "normal": "normal, with a mean of {mean} and a standard deviation of {deviation}, cut off at "
    "{within}",
    "one_of": "the values {one_of}, with equal chances",
}


def design(results: Results) -> Iterator[Sentences | Table]:
    record = results.record
    yield _factors(record)
    if record.scenario.vary:
        yield [
            "Each replicate drew some settings for itself. The draws were independent of each "
            "other, and the conditions of a replicate shared them. Below, such a setting is given "
            "as its possible range, and a count of what was presented as the range that occurred."
        ]
        yield _draws(results)


def _factors(record: RunRecord) -> Sentences:
    scenario = record.scenario
    yield note(
        "We simulated {learners:#learner} under {schedules:#input schedule}.",
        learners=len({run.learner for run in record.runs}),
        schedules=len({run.schedule for run in record.runs}),
    )
    for name in record.settings:
        levels = dict.fromkeys(point.labels.get(name) for point in record.points)
        most = None if name in scenario.sweep else _MOST_LEVELS
        listed = series([f"“{level}”" for level in levels if level], most=most)
        yield note("The factor {name:q} had the levels {levels}.", name=name, levels=listed)
    yield note(
        "Each condition had {replicates:#replicate}, which made {runs:#run} in all. All randomness "
        "followed from the seed {seed}.",
        replicates=scenario.replicates,
        runs=len(record.runs),
        seed=str(scenario.seed),
    )
    yield from growth(record)
    if scenario.replicates > 1:
        yield "Each replicate had its own seeds for whatever was random in the input and learners."
    if scenario.redraw:
        yield "Each replicate drew afresh whatever was random in the corpus, split and encoding."
    elif scenario.replicates > 1 and _share_a_corpus(record):
        yield "The replicates of a condition shared one corpus and split."
    if scenario.pictured > 1:
        yield note("Figures of single runs show replicate {number}.", number=scenario.pictured)


def _share_a_corpus(record: RunRecord) -> bool:
    return all(len({run.corpus for run in runs}) == 1 for runs in record.runs_by_point())


def _draws(results: Results) -> Table:
    rows = []
    for name, draw in results.record.scenario.vary.items():
        labels = [results.label_of(key) for key in draw.get("sets") or [name]]
        keys = f" ({series(draw['sets'])})" if draw.get("sets") else ""
        rows.append([name, series(labels) + keys, distribution(draw)])
    frame = pd.DataFrame(rows, columns=["Name", "Setting", "Distribution"])
    return Table("What each replicate drew.", frame)


def distribution(draw: Options) -> Note:
    """Of an entry of `vary`, in words."""
    name = next(name for name in _DISTRIBUTIONS if draw.get(name))
    mean, deviation = draw.get("normal") or (None, None)
    return note(_DISTRIBUTIONS[name], **draw, mean=mean, deviation=deviation)

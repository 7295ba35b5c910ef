"""A run that is under way as results, from which the report's own code can make its figures."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from firstwords.simulation.folders.results import Results
from firstwords.simulation.folders.unsaved import UnsavedResults
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.probes.probe import Moment, Probe
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.results.runfile import pack

_MOMENT = len(Moment._fields)  # a row of measures starts with so many cells, and then its probe


def latest_look(watch: Watch, name: str) -> Moment | None:
    taken = watch.looks[name]
    return watch.probes[name].moments[taken - 1] if taken else None


def measures_of(watch: Watch, name: str) -> list[tuple]:
    return [row for row in watch.measures if row[_MOMENT] == name]


def measures_until(watch: Watch, heard: int) -> list[tuple]:
    """Those of every probe, since a figure may set another probe's measure beside its own."""
    return [row for row in watch.measures if Moment(*row[:_MOMENT]).utterances <= heard]


def ending_at(look: Moment, measures: list[tuple]) -> list[tuple]:
    """With this look as the final one. Any other probe's look at the same point is final too."""
    ended = []
    for row in measures:
        moment = Moment(*row[:_MOMENT])
        if (moment.checkpoint, moment.unit) == (look.checkpoint, look.unit):
            moment = moment._replace(final=True)
        ended.append((*moment, *row[_MOMENT:]))
    return ended


def arrays_of(playback: Playback, name: str, look: Moment) -> dict[str, np.ndarray]:
    """What a run's file would hold for this probe's figures, if this look were its last."""
    watch = playback.watch
    arrays = watch.order_arrays()
    onsets = arrays["order/onsets"]
    arrays["order/onsets"] = onsets[onsets <= look.utterances]
    arrays |= watch.table_arrays(name)
    # Only bespoke figures read the rest, and a user's probe expects to be asked for it at the end.
    if playback.is_built_in(name):
        with _without_coming_looks(watch.probes[name], watch.looks[name]):
            arrays |= watch.probe_arrays(name)
    return arrays


@contextmanager
def _without_coming_looks(probe: Probe, taken: int) -> Iterator[None]:
    """A probe labels its arrays with all its moments, and has values only for those so far."""
    coming = probe.moments[taken:]
    del probe.moments[taken:]
    try:
        yield
    finally:
        probe.moments.extend(coming)


def as_results(playback: Playback, measures: list[tuple], arrays: dict[str, np.ndarray]) -> Results:
    record = playback.record
    (run,) = record.runs
    return UnsavedResults(None, record, {run.key: pack(measures, arrays)}, corpora={})

"""The probes of a run that is being watched, as the report's displays need them."""

from collections.abc import Iterator, Mapping

import pandas as pd

from firstwords.encoders.basics.errors import blaming
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.report.colours import COLOURS
from firstwords.simulation.report.curves import Onsets
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import CONDITION
from firstwords.simulation.results.displays import as_arrays, checked_tables
from firstwords.simulation.summaries.measures import Measures


def _labels(playback: Playback) -> RunRow:
    learner = playback.run.learner
    return {
        "condition": learner,
        "colour": learner,
        "panel": "",
        "replicate": playback.run.replicate,
    }


def measures_so_far(playback: Playback) -> Measures:
    """On one clock, that of the utterances heard, whatever each probe counts."""
    frame = playback.simulation.measures.astype({"final": bool, "utterances": int, "value": float})
    frame = frame.assign(checkpoint=frame["utterances"], unit="utterances", **_labels(playback))
    declared = {name: probe.measures for name, probe in playback.run.point.probes.items()}
    return Measures(frame, CONDITION, declared, replicates=1)


class LiveProbe(ProbeView):
    def __init__(self, playback: Playback, name: str, measures: Measures) -> None:
        self._run = _labels(playback)
        super().__init__(name, measures, {self._run["colour"]: COLOURS[0]}, self._run["replicate"])
        probe = playback.watch.probes[name]
        with blaming(f"probes.{name}"):
            self._tables = checked_tables(probe.tables(), probe.shows)

    @property
    def onsets(self) -> Mapping[str, Onsets]:
        return {}

    def tables(self, name: str, *, every_replicate: bool) -> Iterator[tuple[RunRow, pd.DataFrame]]:
        # As it would be read back from a folder.
        table = pd.DataFrame(as_arrays(self._tables[name]))
        if len(table):
            yield self._run, table

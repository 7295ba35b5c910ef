"""A results folder, read back."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.simulation.folders.record import RunRecord, run_table
from firstwords.simulation.folders.stored import Stored, finished_record
from firstwords.simulation.results.runfile import RunFile
from firstwords.simulation.results.spreadsheet import read_csv
from firstwords.simulation.scenario.hypothesis import match

RunRow = dict[str, Any]  # a row of `Results.runs`
_ENTRY = ("word", "object", "score", "in_lexicon", "in_gold")  # of a lexicon


class Results(Stored[RunRecord]):
    """Everything that a scenario's runs saved."""

    @property
    def settings(self) -> list[str]:
        """The swept settings, each a column of text. It is "" where a setting does not apply."""
        return list(self.record.settings)

    @property
    def varied(self) -> list[str]:
        """The settings that each replicate drew, each a column of numbers."""
        return list(self.record.scenario.vary)

    @property
    def factors(self) -> list[str]:
        return ["learner", "schedule", *self.settings]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row per finished run: `key`, the factors, `replicate`, `corpus` and what is known
        of the learner (`incremental`, `deterministic`)."""
        runs = run_table([run.model_dump(by_alias=True) for run in self.record.runs], self.varied)
        if self.record.status == "finished":
            return runs
        return runs[[self.file(key).is_whole() for key in runs["key"]]].reset_index(drop=True)

    def file(self, key: str) -> RunFile:
        return RunFile(self.folder / self.record.task_file(key))

    def labelled(self, run: RunRow, frame: pd.DataFrame, ours: bool = True) -> pd.DataFrame:
        """The frame with the run's factors, replicate and draws as its first columns."""
        labels = {name: run[name] for name in [*self.factors, "replicate", *self.varied]}
        if clash := labels.keys() & set(frame.columns):
            # A column of ours keeps its name. One of the user's corpus gives way.
            if ours:
                labels = {f"sweep_{k}" if k in clash else k: x for k, x in labels.items()}
            else:
                frame = frame.rename(columns={name: f"corpus_{name}" for name in clash})
        return pd.concat([pd.DataFrame(labels, frame.index), frame], axis=1)

    def measures_by_run(self) -> Iterator[pd.DataFrame]:
        for run in self.runs.to_dict("records"):
            yield self.labelled(run, self.file(run["key"]).measures())

    @cached_property
    def measures(self) -> pd.DataFrame:
        """The rows of `measures.csv`."""
        return pd.concat(self.measures_by_run(), ignore_index=True)

    def final_responses(self) -> Iterator[pd.DataFrame]:
        """The rows of `responses.csv`, a run at a time."""
        for run in self.runs.to_dict("records"):
            yield self.labelled(run, self.file(run["key"]).final_responses())

    def timecourse_by_run(self) -> Iterator[pd.DataFrame]:
        timed = [(k, x) for k, own in self.record.measures.items() for x in own if own[x].timed]
        for run in self.runs.to_dict("records") if timed else ():
            for probe, measure in timed:
                if len(frame := self.file(run["key"]).time_courses(probe, measure)):
                    frame.insert(0, "probe", probe)
                    yield self.labelled(run, frame)

    @cached_property
    def timecourse(self) -> pd.DataFrame:
        """The rows of `timecourse.csv`; none if no probe follows looks through time."""
        return pd.concat(list(self.timecourse_by_run()) or [pd.DataFrame()], ignore_index=True)

    def lexicon_by_run(self) -> Iterator[pd.DataFrame]:
        probes = [x["name"] for x in self.record.scenario.probes if x["kind"] == "lexicon"]
        for run in self.runs.to_dict("records") if probes else ():
            for probe in probes:
                if stored := self.file(run["key"]).arrays(f"arrays/{probe}/"):
                    entries = {name: stored[name] for name in _ENTRY}
                    yield self.labelled(run, pd.DataFrame({"probe": probe, **entries}))

    @cached_property
    def lexicon(self) -> pd.DataFrame:
        """The rows of `lexicon.csv`; none without a `lexicon` probe."""
        return pd.concat(list(self.lexicon_by_run()) or [pd.DataFrame()], ignore_index=True)

    @property
    def hypotheses(self) -> pd.DataFrame:
        """The rows of `hypotheses.csv`; none if the scenario declared no hypotheses."""
        tested = self.record.scenario.hypotheses and self.record.status == "finished"
        return self._table("hypotheses") if tested else pd.DataFrame()

    def select(self, **labels: object) -> pd.DataFrame:
        """The runs with these labels, as in `select(learner="nmf", replicate=1)`."""
        runs = self.runs
        for name, label in labels.items():
            if name not in runs:
                raise InputError(f"No factor '{name}'. {suggest(name, self.factors)}")
            levels = runs[name].astype(str)
            runs = runs[levels == match(str(label), levels.unique(), name)]
        return runs

    def arrays(self, probe: str, **labels: object) -> dict[str, np.ndarray]:
        """A probe's arrays from the one run that has these labels."""
        runs = self.select(**labels)
        if len(runs) != 1:
            varying = [name for name in [*self.factors, "replicate"] if runs[name].nunique() > 1]
            raise InputError(f"{len(runs)} runs match. Name the {listing(varying)} too.")
        return self.file(runs["key"].iloc[0]).arrays(f"arrays/{probe}/")

    def responses(
        self, probe: str = "accuracy", measure: str = "accuracy", **labels: object
    ) -> pd.DataFrame:
        """A row per run, checkpoint and test item."""
        frames = []
        for run in self.select(**labels).to_dict("records"):
            frame = self.file(run["key"]).responses(probe, measure)
            if frame is not None:
                frames.append(self.labelled(run, frame, ours=False))
        if not frames:
            raise InputError(f"{self.folder}: probe '{probe}' kept no '{measure}' for its items.")
        return pd.concat(frames, ignore_index=True)

    def utterances(self, corpus: str) -> pd.DataFrame:
        """The utterances of the corpus that a run names, as text: ids, labels and split."""
        path = self.folder / "corpora" / f"{corpus}.csv.gz"
        return read_csv(path, rows=sum(self.record.corpora[corpus].parts.values()))

    def order(self, **labels: object) -> pd.DataFrame:
        """A row per run and utterance presented, in order, with the corpus's columns."""
        frames, utterances = [], cache(self.utterances)
        for run in self.select(**labels).to_dict("records"):
            rows = self.file(run["key"]).arrays("order/")["rows"]
            heard = utterances(run["corpus"]).iloc[rows].reset_index(drop=True)
            heard = heard.rename(columns={"position": "corpus_position"})
            heard.insert(0, "position", np.arange(1, len(rows) + 1))
            frames.append(self.labelled(run, heard, ours=False))
        return pd.concat(frames, ignore_index=True)

    def turns(self, **labels: object) -> pd.DataFrame:
        """The rows of `turns.csv`: who spoke, what was said, attended to and answered."""
        if not (frames := list(self.turns_by_run(**labels))):
            raise InputError(
                f"{self.folder}: these runs took no turns, since they name no caregiver and no "
                "attention. `order` gives what they heard."
            )
        return pd.concat(frames, ignore_index=True)

    def turns_by_run(self, **labels: object) -> Iterator[pd.DataFrame]:
        utterances = cache(self.utterances)
        for run in self.select(**labels).to_dict("records"):
            if turns := self.file(run["key"]).arrays("turns/"):
                rows = self.file(run["key"]).arrays("order/")["rows"]
                heard = utterances(run["corpus"]).iloc[rows]
                columns = {"turn": np.arange(1, len(rows) + 1), "caregiver": turns.pop("caregiver")}
                columns |= {
                    "speaker": heard["speaker"].to_numpy(),
                    "utterance": heard["id"].to_numpy(),
                }
                yield self.labelled(run, pd.DataFrame(columns | turns))


def load_results(folder: str | Path, *, partial: bool = False) -> Results:
    """Open a results folder. An unfinished one opens only with `partial=True`."""
    return Results(Path(folder), finished_record(folder, RunRecord, partial))

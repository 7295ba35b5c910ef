"""A results folder, read back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.display import frame_html
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.folders.asking import hypothesis_keys, validated
from firstwords.simulation.folders.labels import factor_name, plain_name
from firstwords.simulation.folders.looks import looks_table
from firstwords.simulation.folders.record import RunRecord, run_table
from firstwords.simulation.folders.stored import Stored, finished_record
from firstwords.simulation.migration.run_files import MigratedRunFile
from firstwords.simulation.results.runfile import RESPONSE_COLUMNS, Columns, RunFile
from firstwords.simulation.results.spreadsheet import read_csv
from firstwords.simulation.statistics.conditions import RunRow
from firstwords.simulation.statistics.families import asked_afterwards
from firstwords.simulation.statistics.labels import match
from firstwords.simulation.statistics.planning import (
    Effects,
    power_table,
    powers,
    rows_of,
    with_curves,
)
from firstwords.simulation.statistics.table import table

_ENTRY = ("word", "object", "score", "in_lexicon", "in_gold")  # of a lexicon
_FILES_KEPT = 2000  # some 20 KB each
_ROWS_AT_ONCE = 20_000


class Results(Stored[RunRecord]):
    """Everything that a scenario's runs gave. `scenario.run` and `load_results` make one.

    `measures` has every number that the probes gave, and `hypotheses` the declared tests. `compare`
    tests another, `power` sizes a study, and `figure` draws any figure of the report.

    Examples
    --------
    >>> results = fw.Scenario(
    ...     corpus=fw.Trials(words=12, per_trial=4, repetitions=3),
    ...     learners={"tally": fw.Tally(), "guesser": fw.ProposeButVerify()},
    ...     schedules={"mixed": fw.Schedule()},
    ...     probes=[fw.Accuracy()],
    ... ).run(jobs=1, progress=False)
    >>> tested = results.compare(learner=["tally", "guesser"])
    >>> bool((tested["estimate"] > 0).all())
    True
    """

    def compare(self, hypothesis: Any = None, /, **keys: Any) -> pd.DataFrame:
        """Test a hypothesis. The rows have the columns of `hypotheses.csv`, and are exploratory.

        Parameters
        ----------
        hypothesis
            A `Hypothesis`, or a dict of what `keys` takes. A dict can hold a dotted name.
        **keys
            A factor with the two levels to compare: `schedule=["mixed", "blocked"]` or
            `group=["heard", "unheard"]`. Two such factors give their interaction. A factor with one
            level is held there: `learner="nmf"`. A swept setting may go by the end of its name:
            `columns=[20, 40]`, `trend="columns"`. Any other keyword is a key of a hypothesis, such
            as `measure`, `at`, `margin` or `best`.
        """
        given = hypothesis.given() if isinstance(hypothesis, Settings) else dict(hypothesis or {})
        asked = hypothesis_keys(given | keys, [*self.factors, *self.varied])
        return table(asked_afterwards(self, validated(asked)))

    def power(self, effect: Effects = None, trials: int | Sequence[int] = ()) -> pd.DataFrame:
        """The rows of `power.csv`: the power of each declared hypothesis with more replicates.

        Parameters
        ----------
        effect
            The smallest difference worth finding, or one for each hypothesis by its name.
            For simulated infants, it is by default the one that the model predicts.
        trials
            For those, the test trials that each is given: one number, or several.
        """
        planned = powers(self, effect, np.atleast_1d(trials).tolist())
        return power_table([rows_of(each) for each in with_curves(planned)])

    def _overview(self) -> str:
        design = self.record.scenario
        return prose(
            f"{len(self.runs):,} runs of {listing(design.learners)} "
            f"on {listing(design.schedules)}, with {design.replicates:,} replicates"
        )

    def _is_synthetic(self) -> bool:
        return any(corpus.synthetic for corpus in self.record.corpora.values())

    def _tables_html(self) -> list[str]:
        """The headline measures at the end, and what the hypotheses found."""
        if not len(self.runs):
            return []
        final = pd.concat(self.measures_by_run(final=True)).query("group_by == 'all'")
        pairs = zip(final["probe"], final["measure"], strict=True)
        headlines = [self.record.quantity(*pair).headline == "all" for pair in pairs]
        shown = final[headlines] if any(headlines) else final
        means = shown.groupby(["probe", "measure", *self.factors], sort=False)["value"]
        means = means.agg(["mean", "std", "count"]).reset_index()
        means = means.rename(
            columns={"mean": prose("mean at the end"), "std": "SD", "count": "runs"}
        )
        verdicts = self.hypotheses.filter(["verdict"]).drop_duplicates().dropna()
        return [frame_html(means), frame_html(verdicts)]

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

    def label_of(self, key: str) -> str:
        """What a paper would call a setting.

        Parameters
        ----------
        key
            A dotted key of the scenario. `schedules.home.utterances` gives "the number of
            utterances". Anything else, such as a sweep's own name, is given back as it is.
        """
        return plain_name(self.record, key)

    def name_of(self, factor: str) -> str:
        """What the report calls a factor in a heading, on an axis or before its value.

        Parameters
        ----------
        factor
            A swept or drawn setting. `schedules.home.utterances` gives "number of utterances".
        """
        names = self.memo.setdefault("factor names", {})
        if factor not in names:
            names[factor] = factor_name(self.record, factor)
        return names[factor]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row per finished run: `key`, the factors, `replicate`, `corpus` and what is known
        of the learner (`incremental`, `deterministic`)."""
        runs = run_table([run.model_dump(by_alias=True) for run in self.record.runs], self.varied)
        if self.record.status == "finished":
            return runs
        return runs[[self.file(key).is_whole() for key in runs["key"]]].reset_index(drop=True)

    def file(self, key: str) -> RunFile:
        path, kept = (
            f"{self.folder}/{self.record.task_file(key)}",
            self.memo.setdefault("files", {}),
        )
        file = kept.get(path) or MigratedRunFile(Path(path))
        return kept.setdefault(path, file) if len(kept) < _FILES_KEPT else file

    def stacked(
        self,
        parts_of: Callable[[RunRow], Iterable[Any]],
        runs: pd.DataFrame | None = None,
        labels: list[str] | None = None,
        ours: bool = True,
    ) -> Iterator[pd.DataFrame]:
        """The runs' parts, each a set of columns, after the `labels` that name their runs.

        A frame holds many runs, since making one costs more than a short run does.
        """
        runs = self.runs if runs is None else runs
        names = runs[labels or [*self.factors, "replicate", *self.varied]]
        waiting: list[tuple[int, Columns]] = []
        rows, form = 0, None
        for i, run in enumerate(runs.to_dict("records")):
            for part in parts_of(run):
                columns = {name: np.asarray(x) for name, x in part.items()}
                own = [(name, x.dtype.kind) for name, x in columns.items()]
                if waiting and (rows >= _ROWS_AT_ONCE or own != form):
                    yield _labelled(names, waiting, ours)
                    waiting, rows = [], 0
                waiting.append((i, columns))
                rows, form = rows + _length(columns), own
        if waiting:
            yield _labelled(names, waiting, ours)

    def measures_by_run(
        self, runs: pd.DataFrame | None = None, labels: list[str] | None = None, final: bool = False
    ) -> Iterator[pd.DataFrame]:
        def parts_of(run: RunRow) -> Iterator[Columns]:
            rows = self.file(run["key"]).arrays("measures/")
            yield {name: x[rows["final"]] for name, x in rows.items()} if final else rows

        return self.stacked(parts_of, runs, labels)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """The rows of `measures.csv`."""
        return pd.concat(self.measures_by_run(), ignore_index=True)

    def final_responses(self) -> Iterator[pd.DataFrame]:
        """The rows of `responses.csv`. It has its header even if no probe has items."""
        yield from self.stacked(lambda run: [dict.fromkeys(RESPONSE_COLUMNS, ())], self.runs[:1])
        yield from self.stacked(lambda run: self.file(run["key"]).final_responses())

    def timecourse_by_run(self) -> Iterator[pd.DataFrame]:
        timed = [(k, x) for k, own in self.record.measures.items() for x in own if own[x].timed]
        return self.stacked(
            lambda run: (x for pair in timed for x in self.file(run["key"]).time_courses(*pair))
        )

    @cached_property
    def timecourse(self) -> pd.DataFrame:
        """The rows of `timecourse.csv`; none if no probe follows looks through time."""
        return pd.concat(list(self.timecourse_by_run()) or [pd.DataFrame()], ignore_index=True)

    @cached_property
    def looks(self) -> pd.DataFrame:
        """The rows of `looks.csv`; none unless a `looking` probe has `months`."""
        return looks_table(self)

    def lexicon_by_run(self) -> Iterator[pd.DataFrame]:
        probes = [x["name"] for x in self.record.scenario.probes if x["kind"] == "lexicon"]

        def parts_of(run: RunRow) -> Iterator[Columns]:
            for probe in probes:
                if stored := self.file(run["key"]).arrays(f"arrays/{probe}/"):
                    entries = {name: stored[name] for name in _ENTRY}
                    yield {"probe": np.full(_length(entries), probe), **entries}

        return self.stacked(parts_of)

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

    def table(self, probe: str, name: str, **labels: object) -> pd.DataFrame:
        """One of the `tables` of a probe of your own, with the rows of all runs.

        Parameters
        ----------
        probe : str
            The probe's name.
        name : str
            The table's.
        **labels
            Only the runs with these labels, as in `select`.
        """

        def parts_of(run: RunRow) -> Iterator[Columns]:
            if columns := self.file(run["key"]).arrays(f"tables/{probe}/{name}/"):
                yield columns

        frames = list(self.stacked(parts_of, self.select(**labels)))
        if not frames:
            raise InputError(f"{self.folder}: probe '{probe}' kept no table '{name}'.")
        return pd.concat(frames, ignore_index=True)

    def responses(
        self, probe: str = "accuracy", measure: str = "accuracy", **labels: object
    ) -> pd.DataFrame:
        """A row per run, checkpoint and test item."""

        def parts_of(run: RunRow) -> list[Columns]:
            return [x for x in [self.file(run["key"]).responses(probe, measure)] if x]

        if not (frames := list(self.stacked(parts_of, self.select(**labels), ours=False))):
            raise InputError(f"{self.label}: probe '{probe}' kept no '{measure}' for its items.")
        return pd.concat(frames, ignore_index=True)

    def utterances(self, corpus: str) -> pd.DataFrame:
        """The utterances of the corpus that a run names, as text: ids, labels and split."""
        path = self.folder / "corpora" / f"{corpus}.csv.gz"
        return read_csv(path, rows=sum(self.record.corpora[corpus].parts.values()))

    def order(self, **labels: object) -> pd.DataFrame:
        """A row per run and utterance presented, in order, with the corpus's columns."""
        utterances = cache(self.utterances)

        def parts_of(run: RunRow) -> Iterator[pd.DataFrame]:
            rows = self.file(run["key"]).arrays("order/")["rows"]
            heard = utterances(run["corpus"]).iloc[rows]
            heard = heard.rename(columns={"position": "corpus_position"})
            heard.insert(0, "position", np.arange(1, len(rows) + 1))
            yield heard

        frames = self.stacked(parts_of, self.select(**labels), ours=False)
        return pd.concat(frames, ignore_index=True)

    def turns(self, **labels: object) -> pd.DataFrame:
        """The rows of `turns.csv`: who spoke, what was said, attended to and answered."""
        if not (frames := list(self.turns_by_run(**labels))):
            raise InputError(
                f"{self.label}: these runs took no turns, since they name no caregiver and no "
                "attention. `order` gives what they heard."
            )
        return pd.concat(frames, ignore_index=True)

    def turns_by_run(self, **labels: object) -> Iterator[pd.DataFrame]:
        utterances = cache(self.utterances)

        def parts_of(run: RunRow) -> Iterator[Columns]:
            if turns := self.file(run["key"]).arrays("turns/"):
                rows = self.file(run["key"]).arrays("order/")["rows"]
                heard = utterances(run["corpus"])
                yield {
                    "turn": np.arange(1, len(rows) + 1),
                    "caregiver": turns.pop("caregiver"),
                    "speaker": np.asarray(heard["speaker"])[rows],
                    "utterance": np.asarray(heard["id"])[rows],
                    **turns,
                }

        return self.stacked(parts_of, self.select(**labels))


def _length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _labelled(names: pd.DataFrame, parts: list[tuple[int, Columns]], ours: bool) -> pd.DataFrame:
    """Each part comes with its row in `names`."""
    places, stacks = zip(*parts, strict=True)
    frame = pd.DataFrame({name: np.concatenate([x[name] for x in stacks]) for name in stacks[0]})
    names = names.iloc[np.repeat(places, list(map(_length, stacks)))].reset_index(drop=True)
    # A column of ours keeps its name. One of the user's corpus gives way.
    clash = names.columns.intersection(frame.columns)
    if ours:
        names = names.rename(columns={name: f"sweep_{name}" for name in clash})
    else:
        frame = frame.rename(columns={name: f"corpus_{name}" for name in clash})
    return pd.concat([names, frame], axis=1)


def load_results(folder: str | Path, *, partial: bool = False) -> Results:
    """Open a results folder. No class of the study's own is needed, and none of its code is run.

    Parameters
    ----------
    folder
        One that `firstwords run` or `scenario.run` wrote, with this release or an earlier one.
    partial
        Whether to open an unfinished one, with the runs that it has.
    """
    return Results(Path(folder), finished_record(folder, RunRecord, partial))


def compare(results: Results | str | Path, **keys: Any) -> pd.DataFrame:
    """As `Results.compare`, for results or for their folder.

    Parameters
    ----------
    results
        The results, or the path of their folder.
    **keys
        The keys of a hypothesis.
    """
    return _opened(results).compare(**keys)


def power(
    results: Results | str | Path, effect: Effects = None, trials: int | Sequence[int] = ()
) -> pd.DataFrame:
    """As `Results.power`, for a pilot's results or for their folder.

    Parameters
    ----------
    results
        The results, or the path of their folder.
    effect, trials
        As there.
    """
    return _opened(results).power(effect, trials)


def _opened(results: Results | str | Path) -> Results:
    return results if isinstance(results, Results) else load_results(results)

"""A study, made of objects or loaded from a file, and checked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from firstwords.encoders.basics.display import (
    card_html,
    table_html,
    value_text,
    with_parameters,
)
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.scenario.grid import grid_of
from firstwords.simulation.scenario.loading import is_for_fitting, read_scenario
from firstwords.simulation.scenario.point import Point, Spec
from firstwords.simulation.scenario.portable import FITTED

if TYPE_CHECKING:
    from firstwords.simulation.folders.results import Results
    from firstwords.simulation.model.simulation import Simulation

_RUNNER = "firstwords.simulation.running.runner"  # it builds on this module, and loads on first use


class Origin(NamedTuple):
    """All from which a scenario is made."""

    source: str | Path | Mapping[str, Any]
    corpus: Any
    overrides: Mapping[str, Any]
    trust_plugins: bool


class Scenario:
    """A study: who learns from what, in which order, and how that is measured.

    Its keywords are the keys of a scenario file, and get the same checks. Where a file has a `kind`
    with its options, give the object, as in `fw.NMF(columns=20)`. `corpus` may also be a path, or a
    data frame with the columns of a manifest, units or trials file. `name` heads the report.

    The objects are never changed: each run makes its own, with the same options and the run's
    seed. A memory that has already learned is where every run starts. Objects count as they are
    when the scenario is run.

    Such a memory's options cannot be swept. Its random generators get the run's seed, but it keeps
    its own `seed`, on which what it has learned may rest. Probes know only what it hears in the
    run, so a speaker whom it heard before counts as `unheard`.

    A data frame gives the results that its file would. A cell may hold a list, and a named index
    counts as a column. Recordings are sought from the working folder. An error names a row by its
    index.

    Examples
    --------
    >>> scenario = fw.Scenario(
    ...     corpus=fw.Trials(words=6, per_trial=2),
    ...     learners={"tally": fw.Tally()},
    ...     schedules={"mixed": fw.Schedule()},
    ...     probes=[fw.Accuracy(every=6)],
    ...     replicates=3,
    ... )
    >>> scenario.learners["tally"]
    Tally()
    >>> len(scenario.run(jobs=1, progress=False).runs)
    3
    """

    def __init__(
        self,
        *,
        corpus: Any = None,
        learners: Mapping[str, Any] | None = None,
        schedules: Mapping[str, Any] | None = None,
        probes: Sequence[Any] | None = None,
        name: str = "scenario",
        **keys: Any,
    ) -> None:
        main = {"corpus": corpus, "learners": learners, "schedules": schedules, "probes": probes}
        given = {key: _apart(value) for key, value in (main | keys).items() if value is not None}
        self._load(Origin(given, None, {}, False), name)
        self._given = given

    def _load(self, origin: Origin, name: str | None = None) -> None:
        found, self.document, notes = read_scenario(*origin)
        if is_for_fitting(self.document):
            raise InputError(
                f"{self.document.name} fits learners to people, so its command is `firstwords "
                f"fit`. That writes {FITTED}, a scenario that runs the fitted learners."
            )
        grid = grid_of(self.document, origin.overrides)
        self.name = name or found
        self.spec = grid.spec
        self.points = grid.points
        self.swept = grid.swept
        self.varying = grid.varying
        self.notes = tuple(dict.fromkeys([*notes, *grid.notes]))
        self._origin = origin
        self._given = {}

    @classmethod
    def _of(cls, origin: Origin, name: str | None = None) -> "Scenario":
        scenario = cls.__new__(cls)
        scenario._load(origin, name)
        return scenario

    def changing(self, changes: Mapping[str, Any] | None = None, /, **keys: Any) -> "Scenario":
        """A new scenario with other values, as `--set` gives them.

        Parameters
        ----------
        changes
            Values by their dotted keys: `{"learners.nmf.columns": 40}`.
        **keys
            Values of top-level keys: `replicates=30`.
        """
        changed = {**(changes or {}), **keys}
        kept = {key: value for key, value in self._origin.overrides.items() if key not in changed}
        return self._of(self._origin._replace(overrides=kept | changed), self.name)

    def up_to_date(self) -> "Scenario":
        """With its objects as they are now. A frame may have been edited, or a global redefined."""
        return self.changing() if self.document.is_live else self

    def run(
        self,
        folder: str | Path | None = None,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        overwrite: bool = False,
        report: bool = True,
        progress: bool = True,
    ) -> "Results":
        """Do every run that the folder lacks, and give the results.

        Parameters
        ----------
        folder
            Where the results, the report and the Methods go. Without one, nothing is saved, and
            the results are held in memory.
        jobs
            How many processes to use. By default, as many as cores and memory allow.
        scheduler
            The address of a Dask scheduler, whose workers then do the runs.
        overwrite
            Replace results in the folder that this scenario would not give.
        report
            Whether to draw the folder's report and figures.
        progress
            Whether to show progress bars.
        """
        how = {"jobs": jobs, "scheduler": scheduler, "progress": progress}
        if folder is None:
            return resolve_name(f"{_RUNNER}:run_unsaved")(self, **how)
        run = resolve_name(f"{_RUNNER}:run")
        return run(self, folder, overwrite=overwrite, report=report, **how)

    def simulate(
        self,
        schedule: str | None = None,
        replicate: int = 1,
        settings: Mapping[str, Any] | None = None,
        *,
        by_turn: bool = False,
        caregivers: Any = None,
    ) -> "Simulation":
        """One schedule and replicate with all the learners, as a model to step through.

        Parameters
        ----------
        schedule
            Its name. By default, the first.
        replicate
            Its number, from 1.
        settings
            A level of each swept setting: `{"learners.isa.km": 20}`.
        by_turn
            Make each step one turn, even where nobody reacts.
        caregivers
            A `Caregiver`, or several, to speak in place of the schedule.
        """
        simulate = resolve_name(f"{_RUNNER}:simulate")
        return simulate(self, schedule, replicate, settings, by_turn=by_turn, caregivers=caregivers)

    @property
    def corpus(self) -> Any:
        """As it was given, or else as a reader."""
        return self._given["corpus"] if self._given else self.points[0].corpus.make()

    @property
    def learners(self) -> Mapping[str, Any]:
        """By name. Those of a file are as they stand at the first point of its sweep."""
        point = self.points[0]
        made = self._given.get("learners") or {
            name: _learner(point, name) for name in point.learners
        }
        return MappingProxyType(made)

    @property
    def schedules(self) -> Mapping[str, Any]:
        """By name."""
        return MappingProxyType(self._given.get("schedules") or self.spec.schedules)

    @property
    def probes(self) -> tuple[Any, ...]:
        """In their order."""
        listed = self.points[0].probes.values()
        return tuple(self._given.get("probes") or [probe.make(None) for probe in listed])

    def __getattr__(self, key: str) -> Any:
        """Its other keys, such as `replicates` and `hypotheses`."""
        if key not in Spec.model_fields:
            raise AttributeError(f"A Scenario has no attribute '{key}'.")
        return getattr(self.spec, key)

    def __setattr__(self, key: str, value: Any) -> None:
        if key in Spec.model_fields:
            raise AttributeError(f"A scenario stays as it was checked. Use changing({key}=...).")
        super().__setattr__(key, value)

    def _keywords(self) -> dict[str, Any]:
        main = {
            "corpus": self.corpus,
            "learners": dict(self.learners),
            "schedules": dict(self.schedules),
            "probes": list(self.probes),
        }
        return main | {key: value for key, value in self.spec.given().items() if key not in main}

    def __repr__(self) -> str:
        lines = [f"    {key}={value_text(value)}," for key, value in self._keywords().items()]
        return "\n".join(["Scenario(", *lines, ")"])

    def _repr_html_(self) -> str:
        rows = []
        for key, value in self._keywords().items():
            if key in ("learners", "schedules", "sweep", "vary"):
                rows += [[key, name, value_text(entry)] for name, entry in value.items()]
            elif key in ("probes", "hypotheses"):
                rows += [[key, "", value_text(entry)] for entry in value]
            elif key != "description":
                rows.append([key, "", value_text(value)])
        table = table_html(["Key", "Name", "Value"], rows)
        return card_html(f"Scenario {self.name}", self.spec.description, table)


Scenario.__doc__ = with_parameters(Scenario.__doc__ or "", Spec.model_fields)


def _apart(value: Any) -> Any:
    """So that a later change to the caller's list or dict is no change to the scenario."""
    return value.copy() if type(value) in (list, dict) else value


def _learner(point: Point, name: str) -> Any:
    memory = point.learners[name].make()
    extras = point.extras[name].given()
    return {"kind": memory, **extras} if extras else memory


def load_scenario(
    source: str | Path | Mapping[str, Any],
    *,
    corpus: Any = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
) -> Scenario:
    """Make a `Scenario` from YAML.

    Parameters
    ----------
    source
        A bundled scenario's name, a file, a dict of the same form, or a results folder.
    corpus
        Another corpus to run on, as with `--corpus`: a path, a reader or a data frame.
    overrides
        Other values by their dotted keys, as with `--set`. They may be objects.
    trust_plugins
        Whether code that came with a results folder may be run.

    Examples
    --------
    >>> scenario = fw.load_scenario("acorns", overrides={"learners": {"mine": fw.Delta(rate=0.5)}})
    >>> scenario.learners["mine"]
    Delta(rate=0.5)
    """
    return Scenario._of(Origin(source, corpus, dict(overrides or {}), trust_plugins))

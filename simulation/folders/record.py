"""What a folder says of its study: run.json for runs, and fit.json for a fit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, field_serializer, field_validator

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import Note, as_note, as_stored, from_stored, merged
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.results.displays import Display, SavedDisplay
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.scenario.components import built_in

Key = Annotated[str, Field(pattern=r"^\w+$")]
Options = dict[str, Any]  # a component's `kind`, and all its options


class Noted(BaseModel):
    """A note, with the numbers of the points whose runs it is about. None is all of them."""

    note: Note
    points: list[int] | None = None
    shown: Note | None = Field(None, exclude=True)  # on the screen, if it says more there

    @field_validator("note")
    @classmethod
    def _read(cls, note: Note) -> Note:
        return replace(note, values=from_stored(note.values))

    @field_serializer("note")
    def _stored(self, note: Note) -> Note:
        return replace(note, values=as_stored(note.values))

    def for_sharing(self, anonymous: Callable[[Any], Any]) -> "Noted":
        """`anonymous` takes the paths out of data."""
        saved = Noted(note=self.note.as_saved(), points=self.points)
        saved = Noted(**anonymous(saved.model_dump()))
        saved.shown = self.note if self.note != self.note.as_saved() else None
        return saved


def noted(by_point: Sequence[Iterable[Note | str]]) -> list[Noted]:
    """Each note once, from the notes of each point."""
    found: dict[str, tuple[Note, list[int]]] = {}
    for point, notes in enumerate(by_point):
        for note in merged(map(as_note, notes)):
            found.setdefault(repr(note), (note, []))[1].append(point)
    return [
        Noted(note=note, points=points if len(points) < len(by_point) else None)
        for note, points in found.values()
    ]


class OwnKind(BaseModel):
    """What a user's class says of itself, kept so that a report needs none of its code."""

    about: str = ""
    labels: dict[str, str] = {}  # of all its options; one with no label has its name
    units: dict[str, str] = {}

    def label(self, option: str) -> Label:
        return Label(self.labels.get(option, option), unit=self.units.get(option, ""))


class Record(BaseModel):
    """What every folder records. Each of its tasks has a file, named by the task's key."""

    FILE: ClassVar[str]
    FORMAT: ClassVar[int]
    COMMAND: ClassVar[str]
    TASKS: ClassVar[str]  # what they are called, and their folder
    SUFFIX: ClassVar[str]

    format: int
    status: Literal["running", "failed", "finished"] = "running"
    name: str
    notes: list[Noted] = []
    own_kinds: dict[str, OwnKind] = {}  # by the `kind` that the scenario gives
    versions: dict[str, str]
    failures: list[str] = []
    files: dict[str, str] = {}  # the digest of each that an option names, by its name
    # Tables that the tasks' files alone do not give, as columns. The CSV files are copies.
    tables: dict[str, dict[str, list[Any]]] = {}

    def task_file(self, key: str) -> str:
        return f"{self.TASKS}/{key}{self.SUFFIX}"

    def task_files(self) -> set[str]:
        raise NotImplementedError

    def sources(self) -> set[str]:
        """The files from which all others are made."""
        return self.task_files()

    def inputs(self) -> set[str]:
        """The digests of the data that it was given."""
        raise NotImplementedError

    def settings_tree(self) -> dict[str, Any]:
        """All that decides its results, by the keys of a scenario."""
        raise NotImplementedError

    def follow(self, earlier: Self, replacing: bool) -> None:
        """Take over what must be remembered of results that have already been seen."""

    def differences(self, earlier: Self) -> str:
        keys = list(_changed(earlier.settings_tree(), self.settings_tree(), ""))
        keys += [] if earlier.inputs() & self.inputs() else [prose("the corpus")]
        keys += self.changed_files(earlier)
        keys += _changed(earlier.versions, self.versions, "versions")
        return listing(keys) or prose("a file that it reads")

    def changed_files(self, earlier: "Record") -> list[str]:
        return [name for name, now in self.files.items() if earlier.files.get(name, now) != now]

    def as_shown(self) -> Self:
        """With the notes as the one who ran the study may see them."""
        notes = [Noted(note=each.shown or each.note, points=each.points) for each in self.notes]
        return self.model_copy(update={"notes": notes})

    def keep(self, name: str, table: pd.DataFrame) -> None:
        self.tables[name] = columns_of(table)

    def table(self, name: str) -> pd.DataFrame:
        columns = self.tables[name].items()
        return pd.DataFrame({k: [float("nan") if x is None else x for x in y] for k, y in columns})


def columns_of(table: pd.DataFrame) -> dict[str, list[Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("list")


def _changed(a: Any, b: Any, key: str) -> Iterator[str]:
    if isinstance(a, dict) and isinstance(b, dict):
        for name in dict.fromkeys([*a, *b]):
            yield from _changed(a.get(name), b.get(name), f"{key}.{name}".lstrip("."))
    elif a != b:
        yield key


class Design(BaseModel):
    """A scenario with every default filled in. What replicates draw is a stored `Range`."""

    description: str = ""
    seed: int
    replicates: int
    redraw: bool = False
    pictured: int = 1
    corpus: Options
    encoder: Options = {}
    visual: Options = {}
    learners: dict[str, Options]
    schedules: dict[str, Options]
    probes: list[Options]
    sweep: dict[str, Any] = {}
    vary: dict[str, Options] = {}
    hypotheses: list[Options] = []
    published: list[Options] = []


class PointRecord(BaseModel):
    labels: dict[str, str]
    scenario: Design
    hears_frames: list[str] = []  # the learners that do
    # For each probe, the learners that answer it by a choice rule of their own, with that rule.
    own_rules: dict[str, dict[str, Options]] = {}


class Census(BaseModel):
    """A corpus and its split, in counts. `firstwords corpus --json` has the further ones too."""

    model_config = ConfigDict(extra="allow")

    source: str
    medium: str
    synthetic: bool
    digest: str
    utterances: int
    tokens: int | None = None
    types: int | None = None
    token_kind: str | None = None
    phonemes: int | None = None
    seconds: float | None = None
    units: int | None = None
    transcripts: int | None = None
    age_months: list[float] | None = None
    speakers: dict[str, Any] = {}
    children: dict[str, Any] = {}
    languages: dict[str, Any] = {}
    keywords: dict[str, int] = {}
    cues: list[str] = []
    columns: list[str] = []
    left_out: dict[str, int] = {}
    parts: dict[str, int]

    @property
    def name(self) -> str:
        """Synthetic data are always called so."""
        unsaid = self.synthetic and "synthetic" not in self.source.lower()
        return f"{self.source} (synthetic)" if unsaid else self.source


class RunFacts(BaseModel):
    """One run. It also has its level of each swept setting, or "" where that does not apply."""

    model_config = ConfigDict(extra="allow")

    key: Key
    learner: str
    schedule: str
    replicate: int
    corpus: str
    stream: str
    utterances: int
    distinct_utterances: int | None = None
    tokens: int
    incremental: bool
    deterministic: bool
    seed: int
    yoked_to: str = ""
    is_copy: bool = Field(False, alias="copy")
    in_place: str = ""  # the probes that asked a trials file's tests where they stand, split by |
    drawn_values: dict[str, int | float] = {}  # the varied settings that apply to it

    @property
    def levels(self) -> dict[str, str]:
        return {name: level for name, level in (self.model_extra or {}).items() if level}


def run_table(runs: Sequence[Mapping[str, Any]], varied: Iterable[str]) -> pd.DataFrame:
    """Each varied setting is a column, which is NaN where it does not apply."""
    drawn = pd.DataFrame([run["drawn_values"] for run in runs], columns=list(varied), dtype=float)
    return pd.DataFrame(runs).drop(columns="drawn_values").join(drawn)


class DeclaredSection(BaseModel):
    """What a user's probe shows in the report."""

    title: str = ""
    shows: list[SavedDisplay] = []


class RunRecord(Record):
    FILE, FORMAT, COMMAND, TASKS, SUFFIX = "run.json", 3, "run", "runs", ".npz"

    scenario: Design  # at the first point
    settings: list[str]
    samples: dict[str, str] = {}  # settings whose levels are a sample, and of what
    points: list[PointRecord]
    measures: dict[str, dict[str, Quantity]]  # what each probe declared
    sections: dict[str, DeclaredSection] = {}  # of users' probes
    declared: list[Options]  # the hypotheses that were there before any result
    earlier_sizes: list[int] = []  # fewer replicates, with which it had been finished
    corpora: dict[Key, Census]
    runs: Annotated[list[RunFacts], Field(min_length=1)]

    def task_files(self) -> set[str]:
        return {self.task_file(run.key) for run in self.runs}

    def sources(self) -> set[str]:
        return self.task_files() | {f"corpora/{key}.csv.gz" for key in self.corpora}

    def inputs(self) -> set[str]:
        return {x.digest for x in self.corpora.values()}

    def settings_tree(self) -> dict[str, Any]:
        tree = self.scenario.model_dump(exclude={"hypotheses", "description"})
        return tree | {"probes": {x["name"]: x for x in self.scenario.probes}}

    def follow(self, earlier: Self, replacing: bool) -> None:
        if not replacing:  # a hypothesis that is added once there are results is no prediction
            self.declared = earlier.declared
        ours, theirs = ({(x.corpus, x.stream, x.seed) for x in y.runs} for y in (self, earlier))
        if ours & theirs:
            last = [earlier.scenario.replicates] if earlier.status == "finished" else []
            sizes = {*self.earlier_sizes, *earlier.earlier_sizes, *last}
            self.earlier_sizes = sorted(x for x in sizes if x < self.scenario.replicates)

    def quantity(self, probe: str, measure: str) -> Quantity:
        """Of an undeclared measure, nothing is assumed."""
        return self.measures.get(probe, {}).get(measure) or Quantity(measure)

    def section(self, probe: str) -> tuple[str, Sequence[Display]]:
        """A probe's `title` and `shows`. A user's class is never imported, so they were saved."""
        kind = next(options["kind"] for options in self.scenario.probes if options["name"] == probe)
        declared = built_in("probes", kind) or self.sections.get(probe, DeclaredSection())
        return declared.title, declared.shows

    @property
    def has_synthetic_stimuli(self) -> bool:
        return bool(self.probes_with_synthetic_stimuli)

    @property
    def probes_with_synthetic_stimuli(self) -> list[str]:
        tests = [each.note.values for each in self.notes if each.note.what == "test"]
        return list(dict.fromkeys(test["probe"] for test in tests if test.get("synthetic")))

    @property
    def has_synthetic_corpus(self) -> bool:
        return any(census.synthetic for census in self.corpora.values())

    def is_synthetic(self, probe: str) -> bool:
        """Whether this probe's measures rest on synthetic data: a corpus, or its own stimuli."""
        return self.has_synthetic_corpus or probe in self.probes_with_synthetic_stimuli

    @property
    def children(self) -> str:
        """The setting that tells children apart, or ""."""
        return next((name for name, noun in self.samples.items() if noun == "children"), "")

    def runs_by_point(self) -> list[list[RunFacts]]:
        """A run belongs to every level of a setting that does not apply to it."""
        runs = defaultdict(list)
        for run in self.runs:
            runs[frozenset(run.levels.items())].append(run)
        applying = dict.fromkeys(frozenset(dict(levels)) for levels in runs)
        return [
            [run for names in applying for run in runs.get(_among(point.labels, names), ())]
            for point in self.points
        ]


def _among(labels: Mapping[str, str], names: Iterable[str]) -> frozenset:
    return frozenset((name, labels.get(name)) for name in names)


GAZE = "gaze"  # stands as the one learner of a fit to children's looks


class FitDesign(BaseModel):
    description: str
    seed: int
    corpus: Options
    learners: dict[str, Options]  # a free option has no real value here
    choice: dict[str, float] = {}
    free: dict[str, dict[str, tuple[float, float]]]  # each learner's parameters, with their bounds
    alternatives: int | None = None
    folds: int
    each_participant: bool = False
    replicates: int = 1
    starts: int
    published: list[Options] = []


class Effort(BaseModel):
    """Of all a learner's searches together."""

    evaluations: int = 0
    failures: int = 0
    first_failure: str = ""

    @classmethod
    def of(cls, outcomes: Sequence[Mapping[str, Any]]) -> Self:
        return cls(
            evaluations=sum(x["evaluations"] for x in outcomes),
            failures=sum(x["failures"] for x in outcomes),
            first_failure=next((x["failure"] for x in outcomes if x["failure"]), ""),
        )


class Simulations(BaseModel):
    """Behind a stochastic learner's predictions for the group."""

    fewest: int  # people in a condition, or particles for a person
    noise: float | None  # the most that it is likely to move the loss, if that was measured


class FitRecord(Record):
    FILE, FORMAT, COMMAND, TASKS, SUFFIX = "fit.json", 3, "fit", "searches", ".json"

    source: str
    synthetic: bool
    left_out: dict[str, int]
    loss: Literal["sse", "nll"]
    unit: Literal["condition", "participant"]  # what folds hold out, and intervals are over
    noise_floor: float | None
    stochastic: list[str]
    scenario: FitDesign
    digest: str  # of the people's trials and results; "" if it is unknown
    searches: list[Key]
    effort: dict[str, Effort] = {}
    simulations: dict[str, Simulations] = {}  # of the stochastic learners

    @property
    def is_of_looks(self) -> bool:
        return self.scenario.corpus["kind"] == "looks"

    def task_files(self) -> set[str]:
        return set(map(self.task_file, self.searches))

    def inputs(self) -> set[str]:
        return {self.digest} - {""}

    def settings_tree(self) -> dict[str, Any]:
        return self.scenario.model_dump(exclude={"description"})


KINDS = RunRecord, FitRecord

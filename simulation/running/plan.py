"""Every run that a scenario asks for, checked against the corpus before any learning."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from firstwords.agents.ears.word_finder import segmenter_of
from firstwords.encoders.basics.errors import InputError, blaming, listing, suggest
from firstwords.encoders.basics.excerpts import Excerpts, collecting
from firstwords.encoders.basics.names import digest, seed_for
from firstwords.encoders.basics.notes import Note, as_note, without_notes
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.release import versions
from firstwords.encoders.corpora.selection import children
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.folders.record import Noted, noted, run_table
from firstwords.simulation.folders.watching import Watched
from firstwords.simulation.model.run import Run
from firstwords.simulation.running import caveats, objections, sizing
from firstwords.simulation.running.applying import draws_of, levels_at
from firstwords.simulation.running.discretion import discreet_notes
from firstwords.simulation.scenario.choosing import with_dev_probes
from firstwords.simulation.scenario.grid import refuse_above_limits
from firstwords.simulation.scenario.plugins import running_users_code
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.scenario.scenario import Scenario
from firstwords.simulation.scenario.varying import drawing
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.preparing import Datasets
from firstwords.simulation.schedules.store import DatasetHandle
from firstwords.simulation.schedules.stream import Stream, build_stream
from firstwords.simulation.statistics.labels import match


@dataclass(eq=False)
class Planned:
    """A run with what planning found out about it. It has its `key` once `Plan.encode` has run."""

    run: Run
    point: Point  # of the sweep, before its replicate drew anything
    handle: DatasetHandle
    facts: dict[str, Any]  # its row in run.json
    noise: list[float]
    probes: dict[str, Any]  # what decides each probe's results
    memory_bytes: int
    disk_bytes: int
    notes: list[Note | str]
    key: str = ""

    @property
    def dataset(self) -> Dataset:
        return self.handle.get()


@dataclass
class Plan:
    scenario: Scenario
    settings: list[str]
    watched: Watched
    tables: Excerpts = field(default_factory=dict)  # what a folder may keep of those it read
    runs: list[Planned] = field(default_factory=list)
    # What the runs at each point bring with them, by the repr of each note.
    notes: dict[Point, dict[str, Note | str]] = field(default_factory=dict)
    looks: objections.Looks = field(default_factory=dict)
    extremes: dict[Point, list[Point]] = field(default_factory=dict)  # of what `vary` may draw

    def note(self, point: Point, notes: Iterable[Note | str]) -> None:
        self.notes.setdefault(point, {}).update({repr(x): x for x in notes})

    def noted(self) -> list[Noted]:
        study = [*self.scenario.notes, *caveats.of_sweep(self.scenario)]
        return noted([[*study, *own.values()] for own in self.notes.values()])

    def datasets(self) -> Iterator[Dataset]:
        """One for each corpus and split, one at a time."""
        return (x.dataset for x in {x.facts["corpus"]: x for x in self.runs}.values())

    @property
    def factors(self) -> list[str]:
        return ["learner", "schedule", *self.settings]

    @property
    def shown_columns(self) -> set[str]:
        return {name for point in self.notes for name in point.shown_columns}

    def encode(self) -> "Plan":
        """Encode the corpora, which can take long, and name each run by what it will hear."""
        for planned in self.runs:
            with running_users_code():
                planned.dataset.encode(planned.noise)
            objections.check_codebooks(planned.run, planned.dataset)
            planned.key = _key(planned, self.watched)
            self.note(planned.point, planned.dataset.encodings[None].notes)
        return self


def _key(planned: Planned, watched: Watched) -> str:
    """Names a run's file. It changes with all that could change its results."""
    run, point, spec = planned.run, planned.run.point, planned.run.point.spec
    learner, speaking = point.learners[run.learner], (run.partner or run).schedule
    policies, dataset = point.policies[speaking], planned.dataset
    played = filter(None, (dataset.stimuli_of(point.probes[name]) for name in planned.probes))
    return digest(
        versions(),
        (spec.seed, run.replicate, run.replicate == spec.pictured),
        (dataset.heard_key(learner.cls), planned.facts["stream"]),
        [dataset.played_key(x, learner.cls) for x in played],
        run.code.digest,
        _learner_identity(run, watched),
        (run.schedule, speaking, spec.schedules[speaking].model_dump()),
        [watched.identity(policy) for policy in policies.values()],
        (watched.contents(point.corpus), watched.contents(point.encoder)),
        planned.probes,
    )


def make_plan(scenario: Scenario, local: bool = True, shown_live: bool = False) -> Plan:
    """If the runs are `local`, one that this machine cannot hold is refused.

    If they are only `shown_live`, nothing of them is saved, so they may show the user's pictures.
    """
    datasets = Datasets(shown_live)
    known: dict[tuple, Planned] = {}
    with running_users_code():
        plan, points = _begin(scenario, datasets)
        with collecting(plan.tables):
            # What is wrong at the last point shows before many replicates of the first are planned.
            planners = []
            for point in track(points, "Checking"):
                planners.append(_PointPlanner(plan, point, datasets))
                planners[-1].add(1, known, local)
            for planner in planners:
                for replicate in track(range(2, scenario.spec.replicates + 1), "Planning"):
                    planner.add(replicate, known, local)
    plan.runs = sorted(known.values(), key=lambda planned: planned.run.replicate)
    first, runs = plan.runs[0], run_table([x.facts for x in plan.runs], scenario.spec.vary)
    objections.check_hypotheses(
        first.run.point,
        runs.assign(key=""),
        plan.factors,
        plan.looks,
        first.dataset,
        scenario.document,
    )
    return plan


class _PointPlanner:
    """Plans the replicates of one point of the sweep."""

    def __init__(self, plan: Plan, written: Point, datasets: Datasets) -> None:
        self._plan = plan
        self._written = written
        self._datasets = datasets
        self._files = _Files(datasets)
        self._point, self._sized = _ready(written, datasets)
        plan.extremes[self._point] = _extremes(plan.scenario, written, datasets)

    def add(self, replicate: int, known: dict[tuple, Planned], local: bool) -> None:
        """`known` has the runs so far, since a run belongs to every level that does not apply."""
        plan = self._plan
        scenario = plan.scenario
        point = self._point
        own, sized = point, self._sized
        if scenario.spec.vary:
            drawn = scenario.varying.of_replicate(self._written, replicate)
            own, sized = _ready(drawn, self._datasets)
        with drawing(scenario.document, own.drawn):
            handle = self._datasets.handle(own, replicate)
            dataset = handle.get()
            streams = _streams(scenario, own, dataset, replicate)
            read = self._files.of(own, dataset)
            plan.note(point, [*sized, *discreet_notes(dataset), *read[0].notes])
            for run in _runs(plan, own, list(streams), replicate, read):
                label = run.learner, run.schedule, replicate, *run.settings.values()
                if label not in known:
                    stream = streams[run.schedule]
                    known[label] = _plan_run(plan, run, point, handle, stream, local)
                plan.note(point, known[label].notes)
        plan.note(point, caveats.of_streams(own, streams))


def _ready(point: Point, datasets: Datasets) -> tuple[Point, list[Note | str]]:
    """With what depends on the corpus filled in, and notes on that."""
    dataset, notes = datasets.get(point, 1), list[Note | str]()
    return with_dev_probes(sizing.suited(point, dataset, notes), dataset), notes


def _streams(
    scenario: Scenario, point: Point, dataset: Dataset, replicate: int
) -> dict[str, Stream]:
    streams = {}
    for name, schedule in point.spec.schedules.items():
        with blaming(scenario.document.place(("schedules", *(schedule.other_schedules or [name])))):
            streams[name] = build_stream(point, dataset, name, replicate)
    return streams


def _extremes(scenario: Scenario, point: Point, datasets: Datasets) -> list[Point]:
    """Whether a range suits the corpus must not depend on the luck of the draws."""
    found: list[Point] = []
    for extreme in scenario.varying.extremes(point):
        with drawing(scenario.document, extreme.drawn):
            found.append(_ready(extreme, datasets)[0])
            _streams(scenario, found[-1], datasets.get(extreme, 1), 1)
    return found


def plan_one(
    scenario: Scenario, schedule: str, replicate: int, settings: Mapping[str, Any]
) -> list[Planned]:
    """Each learner's run in one schedule and replicate, at these levels of the swept settings."""
    if schedule not in scenario.spec.schedules:
        hint = suggest(schedule, scenario.spec.schedules)
        raise InputError(f"There is no schedule '{schedule}'. {hint}")
    if replicate not in range(1, scenario.spec.replicates + 1):
        raise InputError(
            f"There is no replicate {replicate!r}: they run from 1 to {scenario.spec.replicates}."
        )
    datasets = Datasets()
    with running_users_code():
        plan, points = _begin(scenario, datasets)
        for name, level in settings.items():
            if name not in plan.settings:
                raise InputError(f"Nothing is swept as '{name}'. {suggest(name, plan.settings)}")
            level = match(str(level), dict.fromkeys(x.labels.get(name, "") for x in points), name)
            points = [x for x in points if x.labels.get(name) == level]
        applied = [
            levels_at(scenario, plan.settings, x, learner, schedule)
            for x in points
            for learner in x.learners
        ]
        if varying := [x for x in plan.settings if len({y[x] for y in applied} - {""}) > 1]:
            raise InputError(f"Choose a level of {listing(varying)} with settings={{...}}.")
        point = _ready(scenario.varying.of_replicate(points[0], replicate), datasets)[0]
        handle = datasets.handle(point, replicate)
        stream = build_stream(point, dataset := handle.get(), schedule, replicate)
        runs = _runs(plan, point, [schedule], replicate, _Files(datasets).of(point, dataset))
        planned = [_plan_run(plan, run, points[0], handle, stream, local=True) for run in runs]
        dataset.encode(stream.noise_levels)
    return planned


def _begin(scenario: Scenario, datasets: Datasets) -> tuple[Plan, list[Point]]:
    for point in scenario.points:
        objections.check_checkpoints(point)
    points = [each for point in scenario.points for each in _each_child(point, datasets)]
    refuse_above_limits(scenario.name, scenario.spec, len(points))
    settings = list(dict.fromkeys(name for point in points for name in point.labels))
    return Plan(scenario, settings, Watched(scenario.document)), points


def _each_child(point: Point, datasets: Datasets) -> Iterator[Point]:
    if getattr(point.corpus.options, "child", None) != "each":
        yield point
        return
    names = children(datasets.read(point.corpus, point.spec.seed), point.corpus.options.where)
    if not names:
        raise InputError(
            "corpus.child is `each`, but the corpus names no children, and so has no child speech."
        )
    yield from (point.of_part(child=name) for name in names)


def _runs(
    plan: Plan,
    point: Point,
    schedules: list[str],
    replicate: int,
    files: tuple[VisualCode, dict[str, Any]],
) -> Iterator[Run]:
    code, materials = files
    if code.gallery:
        code = replace(code, seed=seed_for(point.spec.seed, replicate))
    for learner in point.learners:
        for schedule in schedules:
            settings = levels_at(plan.scenario, plan.settings, point, learner, schedule)
            drawn = draws_of(plan.scenario, point, learner, schedule)
            yield Run(point, learner, schedule, replicate, settings, code, materials, drawn)


class _Files:
    """What the visual code and the probes read from disk. Replicates share it where they can."""

    def __init__(self, datasets: Datasets) -> None:
        self._datasets = datasets
        self._read: dict[str, tuple[VisualCode, dict[str, Any]]] = {}
        self._distinct: dict[str, Any] = {}

    def of(self, point: Point, dataset: Dataset) -> tuple[VisualCode, dict[str, Any]]:
        probes = [x.values for x in point.probes.values()]
        visual = point.spec.visual.model_dump(exclude={"missing", "wrong", "distractors"})
        if (key := digest(dataset.key, dataset.seed, visual, probes)) not in self._read:
            materials = {}
            for name, probe in point.probes.items():
                with blaming(f"probes.{name}"):
                    materials[name] = probe.cls.prepare(probe.options, dataset.corpus)
            code = self._datasets.visual_code(point, dataset)
            alike = digest(code.digest, code.notes, materials)
            self._read[key] = self._distinct.setdefault(alike, (code, materials))
        return self._read[key]


def _addressee(run: Run, watched: Watched) -> tuple:
    """All that decides how the caregivers react, besides their script."""
    point, name = run.point, (run.partner or run).schedule
    learner = _learner_identity(run, watched)
    return run.replicate, learner, point.spec.schedules[name].model_dump(), run.code.digest


def _learner_identity(run: Run, watched: Watched) -> tuple:
    point = run.point
    memory = watched.identity(point.learners[run.learner])
    segmenter = point.segmenters.get(run.learner)
    finder = [watched.identity(segmenter)] if segmenter else []
    return run.learner, memory, point.extras[run.learner].heeding, *finder


def _about(probe: str, schedule: str, said: Note | str) -> Note:
    """A note that Methods look for is told with its own probe. A probe cannot name its schedule."""
    note = as_note(said)
    own = {"schedule": schedule} if "schedule" in note.fields else {}
    return replace(note, values={**own, **note.values, "probe": probe}) if note.what else note


def _plan_run(
    plan: Plan, run: Run, point: Point, handle: DatasetHandle, stream: Stream, local: bool
) -> Planned:
    probes = run.probes(dataset := handle.get(), stream)
    with blaming(f"learners.{run.learner}"):
        memory = run.memory()
        objections.check_learner(run, memory, probes, dataset.corpus)
    notes: list[Note | str] = []
    for name, probe in probes.items():
        with blaming(f"probes.{name}"):
            points = {moment.checkpoint for moment in probe.moments}
        notes += [_about(name, run.schedule, x) for x in probe.notes]
        for measure in probe.measures or [""]:
            plan.looks.setdefault(measure, set()).update(points)
    needed = sizing.memory_bytes(run, dataset, stream, memory, probes)
    if local:
        objections.check_size(run, needed)

    gazes = run.point.extras[run.learner].chooses and any(len(x) > 1 for x in stream.scenes)
    parts = memory, segmenter_of(memory) or memory
    alike = all(part.deterministic for part in parts) and not gazes  # whatever its seed
    notes += caveats.of_learner(run, memory, stream, gazes)
    addressee = () if stream.scripted else _addressee(run, plan.watched)
    facts = {
        "learner": run.learner,
        "schedule": run.schedule,
        **run.settings,
        "replicate": run.replicate,
        "corpus": dataset.key,
        "stream": stream.digest if stream.scripted else digest(stream.digest, *addressee),
        "utterances": len(stream),
        "distinct_utterances": len(np.unique(stream.rows)),
        "tokens": int(stream.tokens[-1]),
        "incremental": bool(memory.incremental),
        "deterministic": alike and stream.scripted and not (run.code.varies or run.drawn),
        "seed": run.seed,
        "yoked_to": run.partner.schedule if run.partner else "",
        "copy": bool(run.partner) and alike,
        "in_place": "|".join(name for name, probe in probes.items() if probe.in_place),
        "drawn_values": run.drawn,
    }
    deciding = {
        name: (
            plan.watched.identity(run.point.probes_of(run.learner)[name].changing(learners=[])),
            digest(without_notes(run.materials[name]), x.depends_on()),
        )
        for name, x in probes.items()
    }
    turns = (100 if run.by_turn else 3) * len(stream)
    disk = 20_000 + turns + sum(2000 * len(probe.moments) for probe in probes.values())
    return Planned(run, point, handle, facts, stream.noise_levels, deciding, needed, disk, notes)

"""A scenario, validated, with each point of its sweep."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.paths import paths_in, short_names, shortened
from firstwords.encoders.basics.settings import Count, Settings, Several, Typed, UserPath
from firstwords.encoders.basics.tables import read_text
from firstwords.encoders.corpora.recognise import recognise
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.probes.recognition.choice import Choice
from firstwords.simulation.scenario.components import Component, class_of, component
from firstwords.simulation.scenario.document import Document, typed
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.scenario.learner import Extras, fitted_learners, learner_of
from firstwords.simulation.scenario.portable import FITTED, opened, reopened, with_corpus_found
from firstwords.simulation.scenario.published import NamedStudy
from firstwords.simulation.scenario.sweep import levels_of
from firstwords.simulation.scenario.validation import validate
from firstwords.simulation.schedules.schedule import Schedule

MOST_RUNS = 100_000
_MOST_POINTS = 5000
_OF_FITS = {"choice", "folds", "starts", "alternatives", "each_participant"}

Keyed = dict[str, Any]


class Spec(Settings):
    """The top-level keys of a scenario file."""

    description: str = ""
    """A sentence for the top of the report."""
    seed: Annotated[int, Field(ge=0)] = 1
    """Everything random follows from it."""
    replicates: Annotated[int, Field(ge=1, le=MOST_RUNS)] = 10
    """How often each condition is run, with another order and another initial memory."""
    redraw: bool = False
    """Let each replicate also draw its own split, codebooks and generated corpus."""
    pictured: Count = 1
    """The replicate whose insides the report shows."""
    corpus: Keyed
    """A corpus `kind` with its options. The kind can be left out if there is a `path`."""
    encoder: Keyed = {}
    """An encoder `kind` with its options: by default `hac` for speech and `tokens` for text."""
    visual: VisualOptions = VisualOptions()
    """What is in view."""
    learners: Annotated[dict[str, Keyed], Field(min_length=1)]
    """For each learner's name, a memory `kind` with its options."""
    schedules: Annotated[dict[str, Schedule], Field(min_length=1)]
    """The input schedules, by name. Every learner hears each."""
    probes: Annotated[list[Keyed], Field(min_length=1)]
    """Probes, each a `kind` with its options."""
    sweep: dict[str, Annotated[list[Any] | dict[str, Keyed], Field(min_length=1)]] = {}
    """A grid: each dotted key with its values, or a name with named sets of changes."""
    hypotheses: list[Hypothesis] = []
    """Contrasts to test when the runs are done."""
    published: Several[NamedStudy] = []
    """Published figures to show beside the results: a bundled study's name, or a file."""


class _Source(Settings):
    path: UserPath


@dataclass(frozen=True, eq=False)
class Point:
    """The scenario at one point of its sweep. `labels` names the level of each swept setting."""

    labels: dict[str, str]
    spec: Spec
    corpus: Component
    encoder: Component
    learners: dict[str, Component]
    extras: dict[str, Extras]  # of each learner
    policies: dict[str, dict[str, Component]]  # of each schedule's caregivers
    probes: dict[str, Component]

    def reacts(self, schedule: str) -> bool:
        """Whether what the schedule says can depend on a learner."""
        name = self.spec.schedules[schedule].yoked_to or schedule
        roles = self.spec.schedules[name].roles
        return any(
            x.cls.reacts and roles[who].responsiveness for who, x in self.policies[name].items()
        )

    @property
    def shown_columns(self) -> set[str]:
        """The corpus's columns that the scenario saves, or by whose levels it blocks or scores."""
        named = {x.by for x in self.spec.schedules.values() if x.by and fold(x.by) != "text"}
        named |= {
            name for x in self.probes.values() if not x.source for name in x.values.get("by", ())
        }
        return named | set(self.corpus.options.save_columns)

    def probes_of(self, learner: str) -> dict[str, Component]:
        """Those that look at this learner. A test by proportion takes the learner's own rule."""
        own = {k: x for k, x in self.probes.items() if learner in (x.options.learners or [learner])}
        if choice := self.extras[learner].choice:
            rule = {"rule": "proportional", **choice.model_dump()}
            for name, probe in own.items():
                if isinstance(probe.options, Choice) and probe.values.get("rule") != "best":
                    own[name] = probe.changing(**rule | probe.values)
        return own

    def described(self) -> dict[str, Any]:
        """Every setting, with the defaults filled in."""
        spec = self.spec.model_dump(mode="json")
        for name, schedule in spec["schedules"].items():
            for who, policy in self.policies[name].items():
                if role := schedule["caregivers"].get(who, schedule["caregiver"]):
                    role.update(policy.described())
        return spec | {
            "corpus": self.corpus.described(),
            "encoder": self.encoder.described(),
            "learners": {
                name: x.described() | self.extras[name].model_dump(mode="json", exclude_none=True)
                for name, x in self.learners.items()
            },
            "probes": [x.described() | {"name": name} for name, x in self.probes.items()],
        }


@dataclass(frozen=True, eq=False)
class Scenario:
    name: str
    spec: Spec
    points: list[Point]
    swept: dict[str, list[str]]  # the dotted keys that each swept setting changes
    document: Document
    notes: tuple[str, ...] = ()


def load_scenario(
    source: str | Path | Mapping[str, Any],
    *,
    corpus: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
) -> Scenario:
    """Read a bundled scenario by name, a file, a dict of the same form, or a results folder.

    `corpus` and `overrides` do what `--corpus` and `--set` do: `overrides={"replicates": 3}`.
    Code that came with a results folder is run only with `trust_plugins`.
    """
    name, document, notes = read_scenario(source, corpus, overrides, trust_plugins)
    if is_for_fitting(document):
        raise InputError(
            f"{document.name} fits learners to people, so its command is `firstwords fit`. That "
            f"writes {FITTED}, a scenario that runs the fitted learners."
        )
    if hypotheses := document.tree.get("hypotheses"):  # they name levels, which have no folders
        short = short_names(paths_in(document.tree.get("sweep")))
        document.tree["hypotheses"] = shortened(hypotheses, short)
    spec = validate(Spec, document.tree, document)
    if spec.pictured > spec.replicates:
        raise InputError(f"{document.place(('pictured',))}: pictured is above replicates.")
    if "path" in spec.corpus:  # a folder must find it again, even if a sweep always replaces it
        validate(_Source, {"path": spec.corpus["path"]}, document, ("corpus",))
    levels = levels_of(spec.sweep, document, typed(overrides or {}))
    refuse_above_limits(document.name, spec, math.prod(map(len, levels.values())))
    points = []
    for chosen in itertools.product(*(setting.items() for setting in levels.values())):
        edits = {key: value for _, edit in chosen for key, value in edit.items()}
        labels = dict(zip(levels, (label for label, _ in chosen), strict=True))
        points += _apart(_point(document.changing(edits, "sweep"), labels), notes)
    swept = {name: sorted({k for edit in x.values() for k in edit}) for name, x in levels.items()}
    _check_swept_probes(points, document)
    return Scenario(name, spec, points, swept, document, tuple(dict.fromkeys(notes)))


def read_scenario(
    source: str | Path | Mapping[str, Any],
    corpus: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
) -> tuple[str, Document, list[str]]:
    """A scenario's name, its keys as changed from outside, and notes on those changes."""
    if isinstance(source, Mapping):
        name, document = "scenario", Document("the scenario", Path.cwd(), typed(source))
    elif str(source) not in scenarios.bundled() and Path(source).is_dir():
        name, document = reopened(Path(source))
    else:
        path = scenario_file(source)
        name, document = path.stem, opened(path)[1]
        if path.name == FITTED and path.with_name("fit.json").exists():
            fitted_learners(document)
        if path.parent == scenarios.FOLDER:
            document.name = f"scenario {name}"
    changes, document.trusted = typed(overrides or {}), trust_plugins
    notes: list[str] = []
    if document.repeats:
        document = with_corpus_found(document, corpus)
    elif corpus is not None:
        document = _with_corpus(document, Path(corpus).expanduser(), changes, notes)
    return name, document.changing(changes, "--set"), notes


def is_for_fitting(document: Document) -> bool:
    tree, learners = document.tree, document.tree.get("learners")
    written = learners.values() if isinstance(learners, dict) else ()
    free = _OF_FITS & set(tree) or any(isinstance(x, dict) and "free" in x for x in written)
    return bool(free or document.repeats) and "schedules" not in tree


def _check_swept_probes(points: list[Point], document: Document) -> None:
    def fixed(point: Point) -> list[tuple]:
        probes = point.probes.values()
        return [(x.kind, x.options.model_dump(exclude=set(x.cls.sweepable))) for x in probes]

    if any(fixed(point) != fixed(points[0]) for point in points[1:]):
        free = [f"{key} of {x.kind}" for x in points[0].probes.values() for key in x.cls.sweepable]
        raise InputError(
            f"{document.place(('sweep',))}: of the probes, a sweep can change only "
            f"{listing(free) or 'the options of a forced choice'}. List a probe for each level."
        )


def _apart(point: Point, notes: list[str]) -> list[Point]:
    """A point for each part of the corpus that its reader says needs a learner of its own."""
    source = point.corpus
    parts = source.cls(source.options).apart()
    for key in dict.fromkeys(key for part in parts for key in part):
        notes.append(
            f"Each {key} of the corpus is run apart. Choose one with corpus.{key}=NAME, or give "
            f"one learner them all with corpus.{key}=pooled."
        )
    return [
        replace(
            point,
            labels=point.labels | {f"corpus.{key}": level for key, level in part.items()},
            corpus=source.changing(**part),
        )
        for part in parts
    ] or [point]


def scenario_file(source: str | Path) -> Path:
    bundled = scenarios.bundled()
    if Path(source).is_file():
        return Path(source)
    if str(source) in bundled:
        return bundled[str(source)]
    nearby = [path.name for path in Path().glob("*.y*ml")]
    hint = suggest(str(source), [*bundled, *nearby])
    raise InputError(f"'{source}' is neither a file nor a bundled scenario. {hint}")


def copy_scenario(source: str | Path, path: Path) -> None:
    """Write a new scenario file, with any bundled table that it reads."""
    text = read_text(scenario_file(source))
    tables = [x for x in (scenarios.FOLDER / "tables").iterdir() if f"tables/{x.name}" in text]
    if path.exists():
        raise InputError(f"{path} exists. Choose another name.")
    path.write_text(text, "utf-8")
    for table in tables:
        if not (copy := path.parent / "tables" / table.name).exists():
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(table.read_bytes())


def corpus_at(path: Path, overrides: Mapping[str, Any]) -> Component:
    """The corpus at a path, outside any scenario. Keys may leave out `corpus.`."""
    changes = {f"corpus.{key.removeprefix('corpus.')}": x for key, x in typed(overrides).items()}
    document = _with_corpus(Document(str(path), Path.cwd(), {}), path, changes, [])
    document = document.changing(changes, "--set")
    return component(document.tree["corpus"], document, ("corpus",))


def _with_corpus(document: Document, path: Path, changes: Keyed, notes: list[str]) -> Document:
    """Swap the corpus, and keep those of its settings that the new kind has too."""
    written = document.tree.get("corpus")
    old = written if isinstance(written, dict) else {}
    kind = changes.get("corpus.kind") or (old["kind"] if ":" in str(old.get("kind")) else None)
    if kind is None:
        kind, path = recognise(
            path, str(changes.get("corpus.encoding") or old.get("encoding", "utf-8"))
        )
    new = old | {"kind": kind, "path": Typed(path)}
    if old.get("kind", kind) != kind:
        before, after = (class_of(x, document, ("corpus",))[0].Options for x in (old["kind"], kind))
        # `tokens` and `keywords` mean different things unless both kinds inherit them.
        shared = [x for x in before.__mro__ if issubclass(x, Settings) and issubclass(after, x)]
        theirs = before.model_fields.keys() - {key for x in shared for key in x.model_fields}
        if dropped := [key for key in old if key in theirs - {"path", "encoding"}]:
            keys = listing(f"corpus.{key}" for key in dropped)
            notes.append(f"The corpus is of kind {kind}, so these settings do not apply: {keys}.")
        new = {key: value for key, value in new.items() if key not in dropped}
    return replace(document, tree=document.tree | {"corpus": new})


def refuse_above_limits(name: str, spec: Spec, points: int) -> None:
    runs = points * spec.replicates * len(spec.learners) * len(spec.schedules)
    if points > _MOST_POINTS or runs > MOST_RUNS:
        raise InputError(
            f"{name} asks for {runs:,} runs at {points:,} points (levels of a sweep, or parts of "
            f"the corpus that are run apart). The limits are {MOST_RUNS:,} and {_MOST_POINTS:,}: "
            "lower replicates, split the sweep, or choose some parts with corpus.where."
        )


def corpus_of(keys: Keyed, document: Document) -> Component:
    written = dict(keys)
    if "kind" not in written and "path" in written:
        path = validate(_Source, {"path": written["path"]}, document, ("corpus",)).path
        written["kind"], written["path"] = recognise(path, written.get("encoding", "utf-8"))
    return component(written, document, ("corpus",))


def _point(document: Document, labels: dict[str, str]) -> Point:
    spec = validate(Spec, document.tree, document)
    corpus = corpus_of(spec.corpus, document)
    usual = corpus.options.default_encoder
    same_kind = spec.encoder.get("kind", usual["kind"]) == usual["kind"]
    encoder = component((usual if same_kind else {}) | spec.encoder, document, ("encoder",))
    learners, extras = {}, {}
    for name, written in spec.learners.items():
        values, extras[name] = learner_of(name, written, document)
        learners[name] = component(values, document, ("learners", name))
    policies = {name: _policies(name, x, document) for name, x in spec.schedules.items()}
    probes: dict[str, Component] = {}
    for i, values in enumerate(spec.probes):
        probe, place = component(values, document, ("probes", i)), document.place(("probes", i))
        name = probe.options.name or probe.kind.rpartition(":")[2]
        if name in probes:
            raise InputError(f"{place}: two probes are called '{name}'. Give one a `name`.")
        for learner in set(probe.options.learners) - set(learners):
            raise InputError(
                f"{place}: there is no learner '{learner}'. {suggest(learner, learners)}"
            )
        probes[name] = probe
    point = Point(labels, spec, corpus, encoder, learners, extras, policies, probes)
    for name in spec.schedules:
        _check_schedule(point, name, document)
    return point


def _policies(name: str, schedule: Schedule, document: Document) -> dict[str, Component]:
    return {
        who: component(
            {"kind": role.kind, **(role.model_extra or {})},
            document,
            ("schedules", name, *(["caregivers", who] if schedule.caregivers else ["caregiver"])),
        )
        for who, role in schedule.roles.items()
    }


def _check_schedule(point: Point, name: str, document: Document) -> None:
    schedule, place = point.spec.schedules[name], document.place(("schedules", name))
    choosing = [x for x, other in point.spec.schedules.items() if not other.other_schedules]
    for key in ("same_as", "yoked_to"):
        if (other := getattr(schedule, key)) and other not in choosing:
            raise InputError(
                f"{document.place(('schedules', name, key))}: {key} must name a schedule "
                f"that chooses its own utterances. {suggest(other, choosing)}"
            )
    if schedule.same_as and point.reacts(schedule.same_as):
        raise InputError(
            f"{place}: what {schedule.same_as} says depends on the learner, so same_as cannot "
            "reorder it. Its control is yoked_to."
        )
    if any(x.tokens for x in schedule.inputs) and point.reacts(name):
        raise InputError(
            f"{place}: a caregiver that reacts counts turns. Give utterances in place of tokens."
        )

"""A scenario's keys, and its components at one point of its sweep."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.settings import Count, Settings, Several
from firstwords.encoders.corpora.recognise import CorpusPath, recognise
from firstwords.encoders.corpora.split import DEFAULT_SHARE
from firstwords.encoders.corpus import columns_in
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.probes.recognition.choice import Choice
from firstwords.simulation.results.runfile import MOST_RUNS
from firstwords.simulation.scenario.components import Component, component
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.learner import (
    Extras,
    learner_of,
    probe_with_fitted,
    segmenter_for,
)
from firstwords.simulation.scenario.published import NamedStudy
from firstwords.simulation.scenario.validation import validate
from firstwords.simulation.scenario.vary import Draw
from firstwords.simulation.schedules.schedule import Schedule
from firstwords.simulation.statistics.registry import AnyHypothesis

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
    vary: dict[str, Draw] = {}
    """Numbers that each replicate draws for itself, by their dotted keys."""
    hypotheses: list[AnyHypothesis] = []
    """What to test when the runs are done."""
    published: Several[NamedStudy] = []
    """Published figures to show beside the results: a bundled study's name, or a file."""

    @property
    def matched(self) -> list[str]:
        """The schedules that are matched in tokens."""
        return [name for name, schedule in self.schedules.items() if schedule.match_tokens]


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
    edits: Keyed = field(default_factory=dict)  # what its levels change, by dotted keys
    drawn: dict[str, float] = field(default_factory=dict)  # if it is one replicate's
    segmenters: dict[str, Component] = field(default_factory=dict)  # of those with `words_from`

    def of_part(self, **part: str) -> "Point":
        """For one part of the corpus, such as a child."""
        keyed = {f"corpus.{key}": level for key, level in part.items()}
        corpus = self.corpus.changing(**part)
        return replace(self, labels=self.labels | keyed, edits=self.edits | keyed, corpus=corpus)

    def reacts(self, schedule: str) -> bool:
        """Whether what the schedule says can depend on a learner."""
        name = self.spec.schedules[schedule].yoked_to or schedule
        roles = self.spec.schedules[name].roles
        policies = self.policies[name].items()
        return any(policy.cls.reacts and roles[who].responsiveness for who, policy in policies)

    @property
    def shown_columns(self) -> set[str]:
        """The corpus's columns that the scenario saves, or by whose levels it blocks or scores."""
        blocked_by = [schedule.by for schedule in self.spec.schedules.values()]
        named = {column for column in blocked_by if column and fold(column) != "text"}
        for probe in self.probes.values():
            if probe.cls.reads_corpus_columns and not probe.source:
                named.update(probe.values.get("by", ()))
        combined = {column for name in named for column in columns_in(name)} - {"text"}
        return named | combined | set(self.corpus.options.save_columns)

    def probes_of(self, learner: str) -> dict[str, Component]:
        """Those that look at this learner. A test by proportion takes the learner's own rule."""
        own = {
            name: probe
            for name, probe in self.probes.items()
            if not probe.options.learners or learner in probe.options.learners
        }
        if choice := self.extras[learner].choice:
            rule = {"rule": "proportional", **choice.model_dump()}
            for name, probe in own.items():
                if isinstance(probe.options, Choice) and probe.values.get("rule") != "best":
                    own[name] = probe.changing(**rule | probe.values)
        return own

    def described(self) -> dict[str, Any]:
        """Every setting, with the defaults filled in."""
        spec = self.spec.model_dump(mode="json", fallback=str)
        for name, schedule in spec["schedules"].items():
            for who, policy in self.policies[name].items():
                if role := schedule["caregivers"].get(who, schedule["caregiver"]):
                    role.update(policy.described())
        spec["corpus"] = self.corpus.described()
        spec["encoder"] = self.encoder.described()
        for name, memory in self.learners.items():
            extras = self.extras[name].model_dump(mode="json", exclude_none=True)
            if name in self.segmenters:
                extras["words_from"] = self.segmenters[name].described()
            spec["learners"][name] = memory.described() | extras
        spec["probes"] = [probe.described() | {"name": name} for name, probe in self.probes.items()]
        return spec


def corpus_of(keys: Keyed, document: Document) -> Component:
    written = dict(keys)
    if "kind" not in written and "path" in written:
        path = validate(CorpusPath, {"path": written["path"]}, document, ("corpus",)).path
        written["kind"], written["path"] = recognise(path, written.get("encoding", "utf-8"))
    corpus = component(written, document, ("corpus",))
    if isinstance(corpus.values.get("path"), FrameSource) and not corpus.cls.reads_frames:
        raise InputError(
            f"{document.name}: corpus.path: a corpus of kind {corpus.kind} is read from files. A "
            "data frame can stand for a manifest, units or trials file."
        )
    return corpus


def point_of(document: Document, labels: dict[str, str]) -> Point:
    spec = _sampling_filled_in(validate(Spec, document.tree, document))
    corpus = corpus_of(spec.corpus, document)
    usual = corpus.options.default_encoder
    same_kind = spec.encoder.get("kind", usual["kind"]) == usual["kind"]
    encoder = component((usual if same_kind else {}) | spec.encoder, document, ("encoder",))
    learners = {}
    extras = {}
    for name, written in spec.learners.items():
        values, extras[name] = learner_of(name, written, document)
        learners[name] = component(values, document, ("learners", name))
    policies = {name: _policies(name, spec.schedules[name], document) for name in spec.schedules}
    probes = _probes(spec, document)
    corpus = _with_usual_split(corpus, probes)
    segmenters = {
        name: segmenter_for(name, own.words_from, learners, document)
        for name, own in extras.items()
        if own.words_from
    }
    point = Point(
        labels, spec, corpus, encoder, learners, extras, policies, probes, segmenters=segmenters
    )
    for name in spec.schedules:
        _check_schedule(point, name, document)
    return point


def _with_usual_split(corpus: Component, probes: dict[str, Component]) -> Component:
    split = corpus.options.split
    is_wanted = any(each.cls.holds_out_the_end for each in (corpus, *probes.values()))
    if not is_wanted or split.asked or split.test_speakers or split.rotate:
        return corpus
    return corpus.changing(split=split.given() | {"last": DEFAULT_SHARE})


def _sampling_filled_in(spec: Spec) -> Spec:
    """The start of a corpus would give each child the same input, and each kind of input its own
    ages."""
    schedules = dict(spec.schedules)
    for name, schedule in spec.schedules.items():
        needs_a_sample = spec.vary or schedule.match_tokens
        if needs_a_sample and not (schedule.take or schedule.other_schedules):
            schedules[name] = schedule.model_copy(update={"take": "random"})
    return spec.model_copy(update={"schedules": schedules})


def _policies(name: str, schedule: Schedule, document: Document) -> dict[str, Component]:
    policies = {}
    for who, role in schedule.roles.items():
        keys = ("caregivers", who) if schedule.caregivers else ("caregiver",)
        written = {"kind": role.kind, **(role.model_extra or {})}
        policies[who] = component(written, document, ("schedules", name, *keys))
    return policies


def _probes(spec: Spec, document: Document) -> dict[str, Component]:
    probes = {}
    for number, written in enumerate(spec.probes):
        keys = ("probes", number)
        probe = component(written, document, keys)
        if folder := "fitted_to" in probe.cls.Options.model_fields and probe.options.fitted:
            probe = component(probe_with_fitted(written, folder, document, keys), document, keys)
        place = document.place(("probes", number))
        name = probe.options.name or probe.kind.rpartition(":")[2]
        if name in probes:
            raise InputError(f"{place}: two probes are called '{name}'. Give one a `name`.")
        for learner in probe.options.learners:
            if learner not in spec.learners:
                hint = suggest(learner, spec.learners)
                raise InputError(f"{place}: there is no learner '{learner}'. {hint}")
        probes[name] = probe
    return probes


def _check_schedule(point: Point, name: str, document: Document) -> None:
    schedules = point.spec.schedules
    schedule = schedules[name]
    place = document.place(("schedules", name))
    choosing = [other for other in schedules if not schedules[other].other_schedules]
    for key in ("same_as", "yoked_to"):
        other = getattr(schedule, key)
        if other and other not in choosing:
            raise InputError(
                f"{document.place(('schedules', name, key))}: {key} must name a schedule "
                f"that chooses its own utterances. {suggest(other, choosing)}"
            )
    if schedule.same_as and point.reacts(schedule.same_as):
        raise InputError(
            f"{place}: what {schedule.same_as} says depends on the learner, so same_as cannot "
            "reorder it. Its control is yoked_to."
        )
    if point.spec.matched == [name]:
        raise InputError(f"{place}: match_tokens needs another schedule that has it too.")
    counts_tokens = schedule.match_tokens or any(part.tokens for part in schedule.inputs)
    if counts_tokens and point.reacts(name):
        raise InputError(
            f"{place}: a caregiver that reacts counts turns. Give utterances in place of tokens."
        )


def check_probes_alike(points: list[Point], place: str, what: str) -> None:
    """The points must agree on every option of a probe that is not `sweepable`."""

    def fixed(point: Point) -> list[tuple]:
        return [
            (probe.kind, probe.measures, probe.options.model_dump(exclude=set(probe.cls.sweepable)))
            for probe in point.probes.values()
        ]

    if any(fixed(point) != fixed(points[0]) for point in points[1:]):
        probes = points[0].probes.values()
        free = [f"{key} of {probe.kind}" for probe in probes for key in probe.cls.sweepable]
        raise InputError(
            f"{place}: of the probes, {what} can change only "
            f"{listing(free) or 'the options of a forced choice'}. List a probe for each level."
        )

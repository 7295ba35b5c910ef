"""A scenario for `fit`: the people's data, the learners, and which of their options are free."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import AfterValidator, Field, ValidationError

from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.errors import InputError, blaming, suggest
from firstwords.encoders.basics.faults import Keys
from firstwords.encoders.basics.parameters import OwnType
from firstwords.encoders.basics.settings import Settings, Several
from firstwords.encoders.corpora.trials import Trials
from firstwords.simulation.folders.losses import LOSSES
from firstwords.simulation.probes.recognition.choice import Alternatives, Choice
from firstwords.simulation.scenario.components import TRAINED, Component, class_of, component
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.learner import Extras, learner_of
from firstwords.simulation.scenario.point import corpus_of
from firstwords.simulation.scenario.published import NamedStudy
from firstwords.simulation.scenario.validation import validate

_WIDE = 20  # bounds that are this many times apart are searched on a log scale


def _in_order(bounds: list[float]) -> list[float]:
    if len(bounds) != 2:
        raise ValueError("give two bounds, as in [0.1, 2]")
    if bounds[0] >= bounds[1]:
        raise ValueError(
            f"the lower bound comes first, but {bounds[0]:g} is not below {bounds[1]:g}"
        )
    return bounds


class Free(Settings):
    """A key of every learner, and of `choice`."""

    free: dict[str, Annotated[list[float], AfterValidator(_in_order)]] = {}
    """The options to fit, each with its bounds: `{rate: [0.01, 2]}`."""


class FitSpec(Settings):
    """The top-level keys of a scenario for `firstwords fit`."""

    description: str = ""
    """A sentence for the top of the report."""
    seed: Annotated[int, Field(ge=0)] = 1
    """Everything random follows from it."""
    corpus: dict[str, Any] = {"kind": "trials"}
    """A trials file with people's results, by its `path`."""
    published: Several[NamedStudy] = []
    """Without a file: studies whose means are fitted, on trials drawn from their designs."""
    learners: Annotated[dict[str, dict[str, Any]], Field(min_length=1)]
    """For each learner's name, a memory `kind` with its options and those that are `free`."""
    choice: dict[str, Any] = {}
    """The choice rule's options, and those that are `free`. Each learner fits its own values."""
    alternatives: Alternatives | None = None
    """How many objects a test without named foils offered, drawn at random. By default, all."""
    folds: Annotated[int, Field(ge=0)] = 5
    """Conditions are dealt into this many folds, in their order. With `chosen`, participants are.
    0 is no cross-validation."""
    each_participant: bool = False
    """Also fit each participant's own answers."""
    replicates: Annotated[int, Field(ge=1, le=10_000)] = 60
    """How many people a stochastic learner plays in each condition while it is searched, or a
    quarter of its particles. Its predictions then use as many more as they need."""
    starts: Annotated[int, Field(ge=1, le=100)] = 3
    """From how many of the best settings of a first survey the search goes on."""


@dataclass(frozen=True)
class Parameter:
    """A free option. The search sees it as a place from 0 to 1."""

    name: str
    low: float
    high: float
    whole: bool = False
    of_choice: bool = False

    @property
    def label(self) -> str:
        return f"choice.{self.name}" if self.of_choice else self.name

    def at(self, place: float) -> float:
        if self.whole:
            return int(min(self.low + place * (self.high - self.low + 1), self.high))
        if self.low > 0 and self.high >= _WIDE * self.low:
            value = self.low * (self.high / self.low) ** place
        else:
            value = self.low + place * (self.high - self.low)
        return float(min(max(value, self.low), self.high))


@dataclass(frozen=True, eq=False)
class Candidate:
    """A learner with the choice rule. The choice rule's parameters come first."""

    name: str
    memory: Component
    choice: dict[str, float]
    parameters: tuple[Parameter, ...]
    extras: Extras = Extras()

    @property
    def is_stochastic(self) -> bool:
        return not self.memory.cls.deterministic

    def at(self, places: Iterable[float]) -> tuple[dict[str, Any], dict[str, float]]:
        """The memory's options and the choice rule's, at a point of the search."""
        options, choice = dict(self.memory.values), dict(self.choice)
        for parameter, place in zip(self.parameters, places, strict=True):
            (choice if parameter.of_choice else options)[parameter.name] = parameter.at(place)
        return options, choice


@dataclass(frozen=True, eq=False)
class FitScenario:
    name: str
    spec: FitSpec
    document: Document
    corpus: Component
    candidates: list[Candidate]


def fit_scenario(name: str, document: Document) -> FitScenario:
    if "schedules" in document.tree or "probes" in document.tree:
        raise InputError(
            f"{document.name} has schedules or probes, so its command is `firstwords run`. For a "
            "scenario to fit, start from: firstwords new NAME --from cross-situational"
        )
    spec = validate(FitSpec, document.tree, document)
    trials = corpus_of(spec.corpus, document)
    if not issubclass(trials.cls, Trials):
        raise InputError(
            f"{document.place(('corpus',))}: fit needs a trials file, with the columns words, "
            f"keywords, split and human, but this corpus is of kind {trials.kind}."
        )
    for key in ("split", "shuffle_keywords", "words", "per_trial", "repetitions"):
        if key in trials.values:
            place = document.place(("corpus", key))
            raise InputError(f"{place}: corpus.{key} does not apply to a fit. Remove it.")
    fixed, bounds = divided(spec.choice, document, ("choice",))
    choice = validate(Choice, fixed, document, ("choice",)).model_dump(exclude_unset=True)
    shared = parameters_of(Choice, fixed, bounds, document, ("choice",))
    candidates = [_candidate(x, spec.learners[x], choice, shared, document) for x in spec.learners]
    return FitScenario(name, spec, document, trials, candidates)


def _candidate(
    name: str, written: dict, choice: dict, shared: list[Parameter], document: Document
) -> Candidate:
    keys = "learners", name
    if any(name == loss.baseline for loss in LOSSES.values()):
        raise InputError(
            f"{document.place(keys)}: '{name}' is the baseline's name. Choose another."
        )
    own, bounds = divided(written, document, keys)
    earlier, extras = learner_of(name, own, document)
    if extras.attention or extras.cues is not None or (extras.choice and "choice" in own):
        raise InputError(
            f"{document.place(keys)}: in a fit, a learner has no `attention`, `cues` or `choice` "
            "of its own. Remove that key."
        )
    if extras.words_from:
        raise InputError(f"{document.place(keys)}: trials have words already. Remove words_from.")
    fixed = {k: x for k, x in earlier.items() if k in own or k not in bounds}
    # A free option may have no default, so it is given a value that the search then replaces.
    kind = class_of(fixed["kind"], document, keys)[0]
    options = {key: x for key, x in fixed.items() if key not in ("kind", TRAINED)}
    parameters = parameters_of(kind.Options, options, bounds, document, keys)
    memory = component(fixed | {x.name: x.at(0.5) for x in parameters}, document, keys)
    with blaming(f"{document.place(keys)}: learners.{name}"):
        if not issubclass(kind, KeywordScores):
            raise InputError(f"{memory.kind} has no keyword_scores, so it cannot be tested.")
        if memory.trained:
            raise InputError("its memory has already learned, and a fit starts each person afresh.")
        if kind.hears_frames:
            raise InputError(f"{memory.kind} hears recordings, and trials have only words.")
    choice = (extras.choice or Choice()).model_dump() | choice  # an earlier fit's, if it has one
    return Candidate(name, memory, choice, (*shared, *parameters), extras)


def divided(written: dict, document: Document, keys: Keys) -> tuple[dict, dict[str, list[float]]]:
    fixed = dict(written)
    return fixed, validate(Free, {"free": fixed.pop("free", None) or {}}, document, keys).free


def parameters_of(
    model: type[Settings],
    fixed: dict,
    bounds: dict[str, list[float]],
    document: Document,
    keys: Keys,
) -> list[Parameter]:
    numeric = {name: types for name in model.model_fields if (types := _numbers_in(model, name))}
    parameters = []
    for name, (low, high) in bounds.items():
        dotted = ".".join(map(str, (*keys, "free", name)))
        with blaming(f"{document.place((*keys, 'free', name))}: {dotted}"):
            if name not in numeric:
                raise InputError(f"there is no such numeric option. {suggest(name, numeric)}")
            if name in fixed:
                raise InputError(
                    f"it is also given a value. Remove that, or fix it with --set {dotted}=null."
                )
            whole = float not in numeric[name]
            if whole and (low % 1 or high % 1):
                raise InputError("the option is a whole number, so its bounds must be too.")
            for bound in (low, high):
                _refuse_invalid(model, name, bound)
        parameters.append(Parameter(name, low, high, whole, model is Choice))
    return parameters


def _refuse_invalid(model: type[Settings], name: str, bound: float) -> None:
    """Only the option's own limits count: a setting that breaks a joint rule is a bad fit."""
    try:
        model.model_validate({name: bound if bound % 1 else int(bound)})
    except ValidationError as error:
        for fault in (x for x in error.errors() if x["loc"][:1] == (name,)):
            must = fault["msg"].replace("Input should", "it must")
            raise InputError(f"the option cannot be {bound:g}: {must}.") from None


def _numbers_in(model: type[Settings], name: str) -> set[type]:
    """The kinds of number that an option takes."""
    option = model.model_fields[name]
    own = [part.wanted for part in option.metadata if isinstance(part, OwnType)]
    return _numeric(own[0] if own else option.annotation)


def _numeric(annotation: Any) -> set[type]:
    if get_origin(annotation) is Annotated:
        return _numeric(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return {x for inner in get_args(annotation) for x in _numeric(inner)}
    return {x for x in (int, float) if annotation is x}

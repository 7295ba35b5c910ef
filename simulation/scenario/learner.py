"""The keys that every learner has besides its memory's, and those that it takes from a fit."""

from pathlib import Path
from typing import Any

from firstwords.agents.attention import AttentionOptions
from firstwords.encoders.basics.errors import InputError, blaming, suggest
from firstwords.encoders.basics.faults import Keys, dotted
from firstwords.encoders.basics.settings import Settings, UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.migration.files import with_copied_inputs
from firstwords.simulation.migration.fitted import migrate_fitted
from firstwords.simulation.probes.recognition.choice import Choice
from firstwords.simulation.scenario.components import Component, class_of, component
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.portable import FITTED, PLUGINS
from firstwords.simulation.scenario.reopening import (
    in_their_places,
    opened,
    refuse_lost_files,
)
from firstwords.simulation.scenario.validation import validate


class FittedTo(Settings):
    data: str
    values: dict[str, float] = {}


class Extras(AttentionOptions):
    """Keys of every learner, beside those of its memory."""

    words_from: str | dict[str, Any] | None = None
    """With phonemes, it hears the words that a segmenter of its own finds. Name another learner,
    whose options that takes, or give a kind: `puddle`, or `{kind: segmenter, word_cost: 1}`."""
    choice: Choice | None = None
    """Its own `exponent` and `lapse`, with which it answers a `forced-choice` probe."""
    fitted: UserPath | None = None
    """A folder that `fit` wrote. The learner takes the options and `choice` of its namesake there,
    or else of the one of its `kind`. Keys written beside this take their place."""
    fitted_to: FittedTo | None = None
    """What `fit` writes here: the `data`, and the `values` that were fitted to them."""
    tuned: str | None = None
    """If you chose its settings by looking at results, say how: `to match the paper's Figure 3`.
    The report and the Methods then say so."""


def learner_of(name: str, written: dict[str, Any], document: Document) -> tuple[dict, Extras]:
    """The memory's kind and options as written, and the other keys."""
    keys = ("learners", name)
    values = {"kind": name} | _with_fitted(name, written, document)
    kind, _ = class_of(values["kind"], document, keys)
    extras = {}
    for key in Extras.model_fields:
        if key in values and key not in kind.Options.model_fields:
            extras[key] = values.pop(key)
    return values, validate(Extras, extras, document, keys)


def segmenter_for(
    name: str, written: str | dict[str, Any], learners: dict[str, Component], document: Document
) -> Component:
    """What a learner's `words_from` stands for."""
    if isinstance(written, str) and written in learners:
        return learners[written]
    values = {"kind": written} if isinstance(written, str) else {"kind": "segmenter"} | written
    return component(values, document, ("learners", name, "words_from"))


def _with_fitted(name: str, written: dict[str, Any], document: Document) -> dict[str, Any]:
    own = dict(written)
    if not own.get("fitted"):
        return own
    keys = ("learners", name)
    folder = validate(Extras, {"fitted": own.pop("fitted")}, document, keys).fitted
    assert folder is not None
    file = folder if folder.is_file() else folder / FITTED
    with blaming(f"{document.place((*keys, 'fitted'))}: learners.{name}.fitted"):
        _, fit = opened(file)
        learners = in_their_places(fitted_learners(fit), document)
        namesake = _namesake(name, own.get("kind"), learners, folder)
    fitted = with_copied_inputs(learners[namesake], file.parent)
    document.paths["fitted", str(written["fitted"])] = file
    document.shipped.append(file.with_name(PLUGINS))
    document.excerpts.setdefault(file, {"learners": {}})["learners"][namesake] = fitted

    taken = {key: value for key, value in fitted.items() if key not in own}
    for source in (fit, document):
        refuse_lost_files(taken, source, keys)
    if isinstance(own.get("choice"), dict):
        own["choice"] = fitted.get("choice", {}) | own["choice"]
    return fitted | own


def _namesake(name: str, kind: str | None, learners: dict[str, dict], folder: Path) -> str:
    """The fitted learner of this name, or else the only one of this kind."""
    alike = [other for other, options in learners.items() if kind in (None, options.get("kind"))]
    if name in alike:
        return name
    if kind and len(alike) == 1:
        return alike[0]
    of_kind = prose(f" of kind {kind}") if kind else ""
    raise InputError(f"{folder} has no learner '{name}'{of_kind}. {suggest(name, learners)}")


def fitted_learners(document: Document) -> dict[str, dict[str, Any]]:
    """Those of a file that `fit` wrote. The document is brought up to today's form."""
    learners = document.tree.get("learners")
    if not (isinstance(learners, dict) and all(isinstance(own, dict) for own in learners.values())):
        raise InputError(f"{document.name} holds no fitted learners.")
    migrate_fitted(document.tree, document.folder)
    return learners


def probe_with_fitted(
    written: dict[str, Any], folder: Path, document: Document, keys: Keys
) -> dict[str, Any]:
    """A probe's options, with those of the fit that it names. Its own come first."""
    file = folder if folder.is_file() else folder / FITTED
    with blaming(f"{document.place((*keys, 'fitted'))}: {dotted(keys)}.fitted"):
        probes = opened(file)[1].tree.get("probes")
        fitted = probes[0] if isinstance(probes, list) and probes else None
        if not (isinstance(fitted, dict) and isinstance(fitted.get("gaze"), dict)):
            raise InputError(f"{folder} holds no fit to children's looks.")
    document.paths["fitted", str(written["fitted"])] = file
    document.excerpts[file] = {"probes": [fitted]}
    own = {key: value for key, value in written.items() if key != "fitted"}
    return fitted | own | {"gaze": fitted["gaze"] | own.get("gaze", {})}

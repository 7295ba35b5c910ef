"""The accounts of the learners."""

from collections.abc import Iterator

from firstwords.agents.attention import AttentionOptions
from firstwords.agents.memory import CueTrust, Familiarity
from firstwords.encoders.basics.describing import Described, Label
from firstwords.simulation.folders.record import Options, Record
from firstwords.simulation.methods.accounts import Account
from firstwords.simulation.methods.point import AtPoint
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.summaries.provenance import provenance

# The keys of every learner, with their types. An old record does not say whether a key of such a
# name was an option of the user's own memory.
_EXTRAS = {
    "attention": str,
    "cues": list | dict,
    "words_from": dict,
    "choice": dict,
    "fitted_to": dict,
    "tuned": str,
}
_CUES = Label("the social cues heeded", {None: "none"})
_WEIGHTS = Label("the fixed weights of the cues")


def learners(point: AtPoint) -> Iterator[Account]:
    for name, options in point.design.learners.items():
        extras = extras_of(point.record, options)
        heeded, weights = _cues(point, options["kind"], extras.get("cues"))
        circumstances = point.circumstances(
            asked_familiarity=_is_asked_familiarity(point, name),
            weighs_cues=bool(heeded and not weights),
        )
        account = Account(name)
        account.describe_component(point.record, "learners", options, circumstances, extras)
        attention = {"attention": extras.get("attention")}
        account.describe(Described, AttentionOptions, attention, circumstances)

        if weights:
            account.add(_WEIGHTS, weights)
            account.say(
                "Each object in view had the weight 1, plus a fixed weight for each cue that "
                "picked it out, relative to the greatest in its scene."
            )
        elif point.census.cues:
            is_ours = built_in("learners", options["kind"])
            account.add(_CUES if is_ours else Label("the social cues given"), heeded or None)
        if point.noted("sized", learner=name):
            account.say("Some of its settings were defaults sized from the training utterances.")
        account.sentences += provenance("learners", name, options)
        if segmenter := extras.get("words_from"):
            account.say("It heard the words that a segmenter of its own found, as both learned.")
        yield account
        if segmenter:
            yield _segmenter(point, name, segmenter)


def _segmenter(point: AtPoint, learner: str, options: Options) -> Account:
    account = Account(f"{learner}'s segmenter")
    account.describe_component(point.record, "learners", options, point.circumstances())
    account.sentences += provenance("learners", account.name, options)
    return account


def extras_of(record: Record, options: Options) -> Options:
    """The keys of a learner that are not its memory's."""
    own = record.own_kinds.get(options["kind"])
    return {
        name: options[name]
        for name, usual_type in _EXTRAS.items()
        if isinstance(options.get(name), usual_type) and not (own and name in own.labels)
    }


def _cues(point: AtPoint, kind: str, given: list | dict | None) -> tuple[list[str], Options]:
    """The cues that reached the memory, and any fixed weights with which they did."""
    if not point.census.cues:
        return [], {}
    if isinstance(given, dict):
        return list(given), given
    memory = built_in("learners", kind)
    if memory is None or issubclass(memory, CueTrust):
        return point.census.cues if given is None else given, {}
    return given or [], dict.fromkeys(given or (), 1)


def _is_asked_familiarity(point: AtPoint, learner: str) -> bool:
    for options in point.design.probes:
        probe = built_in("probes", options["kind"])
        if probe and Familiarity in probe.needs and learner in (options["learners"] or [learner]):
            return True
    return False

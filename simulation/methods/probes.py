"""The accounts of the probes, and of the published figures that their measures were set beside."""

from collections.abc import Iterator

from firstwords.encoders.basics.describing import Label, Sentences
from firstwords.encoders.basics.notes import Note, note, series, written
from firstwords.simulation.folders.record import Options, RunRecord
from firstwords.simulation.methods.accounts import Account
from firstwords.simulation.methods.point import AtPoint
from firstwords.simulation.methods.sources import published
from firstwords.simulation.probes.probe import Probe, ProbeOptions
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.summaries.provenance import provenance

_SCHEDULING = ("name", "every", "at", "unit", "stages", "learners")  # told in words of their own
# The values of a lab probe's note on its trials.
_TRIALS = {
    "familiarising": Label("the familiarisation trials in a list"),
    "tests": Label("the tests in a list"),
}
_SCORECARD = note(
    "Each effect was a contrast between two conditions, or with chance, which we tested at each "
    "checkpoint. It counted as shown only if it held over both replicates and test items, by a "
    "two-sided t test with the error term of the quasi-F ratio {@clark1973}. The p values of all "
    "these tests were adjusted as one family by the method of {@holm1979:t}."
)


_SIZES = note(
    "For each effect, we drew several thousand simulated infants from the learners' evidence, at "
    "the real infants' median age and with the usual number of trials. The size was the mean "
    "difference over the standard deviation of infants' scores in a condition. Its sign was that "
    "of the learner's evidence, whichever way the preference ran."
)


def probes(point: AtPoint) -> Iterator[Account]:
    """A probe has a further column for each learner that answered it by a rule of its own."""
    for options in point.design.probes:
        name = options["name"]
        rules = point.own_rules.get(name, {})
        if not rules:
            yield _probe(point, options)
            continue
        learners = options["learners"] or point.design.learners
        if others := [learner for learner in learners if learner not in rules]:
            yield _probe(point, options | {"learners": others})
        for learner, rule in rules.items():
            yield _probe(point, options | rule | {"learners": [learner]}, f"{name}, for {learner}")


def _probe(point: AtPoint, options: Options, column: str = "") -> Account:
    name = options["name"]
    account = Account(name, column=column)
    circumstances = point.circumstances(notes=point.noted(probe=name))
    kind = built_in("probes", options["kind"])
    if kind:
        account.describe_component(point.record, "probes", options, circumstances, _SCHEDULING)
    else:
        common = {key: options[key] for key in ProbeOptions.model_fields if key in options}
        account.describe_component(point.record, "probes", options, circumstances, common)
        account.describe(Probe, ProbeOptions, common, circumstances, _SCHEDULING)

    for trials in point.noted("trials", probe=name):
        for key, label in _TRIALS.items():
            account.add(label, trials.values[key])
        account.add(Label("the number of lists"), max(trials.values["lists"], 1))

    in_place = point.noted("in place", probe=name)
    if len(in_place) < len(point.design.schedules):
        wording = "Testing with {probe:q} was done {times}."
        account.say(wording, probe=name, times=_checkpoints(kind or Probe, options))
    if options["learners"]:
        account.add(Label("the learners"), options["learners"])

    account.sentences += in_place
    account.sentences += point.noted("test", probe=name)
    if kind and "norms" in options:  # an old record's notes name no probe
        account.sentences += point.noted("norms", probe=name)
    account.sentences += provenance("probes", name, options)
    return account


def _checkpoints(kind: type[Probe], options: Options) -> str:
    unit = options["unit"]
    counted = "#" + unit.removesuffix("s")
    times = []
    if options["every"]:
        times.append(f"every {written(options['every'], counted).removeprefix('1 ')}")
    if options["at"]:
        times.append(f"at {written(options['at'])} {unit} (as far as the input reached)")
    if not times and kind.usual_looks:
        by_age = f"every {written(kind.usual_months, '#month')}"
        times.append(by_age if unit == "months" else kind.usual_looks)
    if options["stages"]:
        times.append("after each stage")
    return series([*times, "at the end of the input"])


def comparisons(record: RunRecord) -> Iterator[Sentences]:
    """A paragraph for each published study."""
    said: list[Note | str] = []
    for study in record.scenario.published:
        if study["figures"] or study["claims"]:
            said += published(
                study, "Any runs that matched their conditions were set beside {title}."
            )
        if study["claims"]:
            said.append(note("The ranges that judged its claims were not the paper's."))
        if study.get("effects"):
            said += published(study, "Learners were scored on effects from {title}.")
            said += filter(None, [study["note"]])
            said += _of_a_scorecard(record, study["effects"])
        yield said
        said = []


def _of_a_scorecard(record: RunRecord, effects: list[Options]) -> Iterator[Note]:
    measured = [effect for effect in effects if effect["probe"] in record.measures]
    of_infants = {bool(record.quantity(x["probe"], x["measure"]).subjects) for x in measured}
    if True in of_infants:
        yield _SIZES
    if False in of_infants:
        yield _SCORECARD

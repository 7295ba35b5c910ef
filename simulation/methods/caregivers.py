"""The accounts of the caregivers who took turns with a learner."""

from collections.abc import Iterator

from firstwords.agents.caregivers.policy import Scripted
from firstwords.encoders.basics.describing import Circumstances, Described, Label
from firstwords.encoders.basics.notes import Note, Range, as_note, from_stored, note
from firstwords.simulation.folders.record import Options, RunRecord
from firstwords.simulation.methods.accounts import Account
from firstwords.simulation.methods.paper import ADVICE
from firstwords.simulation.schedules.schedule import Role

TURNS = (
    "Where there was a caregiver, each turn began with the caregiver showing what the next "
    "utterance was about. The learner attended to the scene, and the caregiver spoke. A learner "
    "that could name keywords answered from the utterance alone before it learned. The caregiver "
    "saw only where the learner looked and what it answered. Any reaction took the place of the "
    "planned utterance, so the number of turns did not change."
)


def roles_of(schedule: Options) -> dict[str, Options]:
    """The caregivers that it names."""
    if schedule.get("caregiver"):
        return {"caregiver": schedule["caregiver"]}
    return schedule.get("caregivers", {})


def could_react(role: Options) -> bool:
    return role["kind"] != "scripted" and bool(role["responsiveness"])


def caregivers(record: RunRecord, schedules: dict[str, Options]) -> Iterator[Account]:
    for schedule, options in schedules.items():
        roles = roles_of(options)
        for who, role in roles.items():
            account = Account(schedule if who == "caregiver" else f"{schedule} ({who})")
            if could_react(role):
                account.describe_component(
                    record, "caregivers", role, Circumstances(), Role.model_fields
                )
            else:
                account.kind = "scripted"
                account.say(Scripted.about)
            part = {"responsiveness": role["responsiveness"], "voice": role["voice"]}
            account.describe(Described, Role, part, Circumstances(), ["share"])
            if len(roles) > 1:
                _add_share(account, role["share"], [each["share"] for each in roles.values()])
            yield account


def _add_share(account: Account, own: float, weights: list[float]) -> None:
    if any(isinstance(weight, Range) for weight in weights):
        account.add(Label("the weight in sharing out the turns"), own)
    else:
        account.add(Label("the share of the turns", form="%"), round(own / sum(weights), 4))


def what_caregivers_did(record: RunRecord) -> Iterator[Note]:
    """In brief, for the report, and at the first point of any sweep."""
    schedules = from_stored(record.points[0].scenario.schedules)
    if not any(map(roles_of, schedules.values())):
        return
    for account in caregivers(record, schedules):
        first, *rest = [each for each in account.sentences if each.what != ADVICE]
        yield as_note(f"In “{account.name}”, the caregiver{str(first).removeprefix('It')}")
        yield from rest
        for setting in account.settings:
            if not setting.usual:
                yield as_note(f"{setting.heading}: {setting}.")
    yoked = [name for name, options in schedules.items() if options.get("yoked_to")]
    for name, options in schedules.items():
        if name not in yoked and not roles_of(options):
            yield note("In {name:q}, the caregiver kept to the script.", name=name)
    if yoked:
        wording = "In {names:q}, the learner only overheard what was said to another."
        yield note(wording, names=yoked)

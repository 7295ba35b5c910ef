"""The accounts of the schedules and their stages."""

from collections.abc import Iterator
from typing import Any

from firstwords.encoders.basics.describing import Described, Label
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, Range, note, span
from firstwords.simulation.folders.record import Options, RunFacts
from firstwords.simulation.methods import said
from firstwords.simulation.methods.accounts import Account, defaults_of
from firstwords.simulation.methods.caregivers import could_react, roles_of
from firstwords.simulation.methods.point import AtPoint
from firstwords.simulation.schedules.schedule import Schedule, Stage

_TOLD_APART = ("stages", "caregiver", "caregivers", "match_tokens")
_YOKED = (
    "In {schedule:q}, the learner was a yoked control. It overheard what was said to the learner "
    "of the same kind and replicate in the schedule that it was yoked to, with the same things in "
    "view. Any randomness in its learning or gaze was its own, and it had no influence on the "
    "caregiver."
)
_SCRIPT = (
    "In {schedule:q}, the order and any weights of speakers were those of a script, which the "
    "caregiver could leave. So what was said need not have had the even spread of a random script."
)
_MATCHED = (
    "The length of {schedule:q} was matched in tokens: each said as many as the smallest had, up "
    "to the end of an utterance."
)


def schedules(point: AtPoint) -> Iterator[Account]:
    for name, recorded in point.design.schedules.items():
        options = defaults_of(Schedule) | recorded
        runs = [run for run in point.runs if run.schedule == name]
        account = Account(name)
        _add_amounts(account, point, runs, options)
        if options["yoked_to"]:
            account.add(Label("the schedule that it was yoked to"), options["yoked_to"])
            account.say(_YOKED, schedule=name)
            yield account
            continue

        settings = _as_run(point, name, options, runs)
        account.describe(Described, Schedule, settings, point.circumstances(), _TOLD_APART)
        if _add_reactions(account, point, runs, options):
            account.say(_SCRIPT, schedule=name)
        else:
            account.sentences += _spread(point, name, options)
        if options["match_tokens"]:
            account.say(_MATCHED, schedule=name)
        if settings["take"] == "random" and point.circumstances().has_transcripts:
            wording = "In {schedule:q}, the utterances of a variation set were drawn together."
            account.say(wording, schedule=name)
        if options["spacing"]:
            account.sentences += point.noted("spacing", schedule=name)
            wording = "In {schedule:q}, the other utterances had no target among their keywords."
            account.say(wording, schedule=name)
        yield account


def _add_amounts(account: Account, point: AtPoint, runs: list[RunFacts], options: Options) -> None:
    account.add(Label("the utterances presented"), span(run.utterances for run in runs))
    if point.census.medium == "text":
        account.add(Label("the tokens presented"), span(run.tokens for run in runs))
    if any(run.distinct_utterances is None for run in runs):  # an old record
        return
    if options["repeat"] or any(run.distinct_utterances != run.utterances for run in runs):
        account.add(Label("the distinct utterances"), span(run.distinct_utterances for run in runs))


def _add_reactions(
    account: Account, point: AtPoint, runs: list[RunFacts], options: Options
) -> bool:
    """Gives whether what was said may differ from the script."""
    if not any(map(could_react, roles_of(options).values())):
        return False
    if not said.is_known(point):
        return True
    shares = said.shares_off_script(point, runs)
    rounded = span(float(f"{share:.2g}") for share in shares)
    account.add(Label("the turns on which the caregiver left the script", form="%"), rounded)
    if not point.circumstances().has_meanings:  # those are saved as numbers, afresh in each turn
        label = Label("the keywords said", unit=f"of {len(point.census.keywords):,}")
        account.add(label, span(said.numbers_of_keywords(point, runs)))
    return any(shares)


def _spread(point: AtPoint, name: str, options: Options) -> Iterator[Note]:
    orders = [_order(point, part) for part in options["stages"] or [options]]
    spread = []
    if len(point.census.speakers) > 1:
        spread.append("speaker")
    if point.census.keywords:
        spread.append("keyword")
    if spread and "mixed" in orders:
        wording = "In {schedule:q}, a random order had each {spread} spread evenly"
        if options["stages"]:
            wording += " over its stage"
        if options["spacing"]:
            wording += ", but for the targets"
        yield note(wording + ".", schedule=name, spread=spread)


def _as_run(point: AtPoint, name: str, options: Options, runs: list[RunFacts]) -> Options:
    """With the defaults that applied, and without the settings that did not."""
    settings = options | _input_as_run(point, options)
    if options["order"] in ("blocked", "skewed"):
        usual = "speaker" if options["order"] == "blocked" else "keyword"
        settings["by"] = options["by"] or usual
        if options["blocks"] == "counterbalanced":
            settings["blocks"] = _counterbalancing(point, name, options["order"])
    several = point.circumstances().has_transcripts and point.census.transcripts != 1
    settings["unit"] = fold(options["unit"] or ("transcript" if several else "utterance"))

    # The table already has the number that was presented.
    presented = span(run.utterances for run in runs)
    is_drawn = isinstance(options["utterances"], Range) and not options["shorten"]
    if is_drawn or options["utterances"] == presented:
        settings |= {"utterances": None, "shorten": False}

    usual = "first" if point.circumstances().has_transcripts else "random"
    settings["take"] = (options["take"] or usual) if _had_to_choose(point, options, runs) else None
    return settings


def _input_as_run(point: AtPoint, part: Options) -> dict[str, Any]:
    """Of a schedule or a stage."""
    settings: dict[str, Any] = {"order": _order(point, part)}
    if part.get("ages"):
        settings["ages"] = [
            age if isinstance(age, Range) else round(age, 2) for age in part["ages"]
        ]
    if part.get("min_length") or part.get("max_length"):
        settings["length_in"] = part["length_in"] or "words"
    return settings


def _order(point: AtPoint, part: Options) -> str:
    usual = "corpus" if point.circumstances().has_transcripts else "mixed"
    return part.get("order") or usual


def _counterbalancing(point: AtPoint, name: str, order: str) -> str:
    if point.design.replicates == 1:
        return "fixed"
    if order == "skewed":
        return "rotated over replicates"
    if point.noted("counterbalancing", schedule=name):
        return "only partly counterbalanced over replicates"
    return "counterbalanced over replicates"


def _had_to_choose(point: AtPoint, options: Options, runs: list[RunFacts]) -> bool:
    """Whether it had a length, and did not say the whole training part."""
    parts = [options, *options["stages"]]
    has_length = any(part.get("utterances") or part.get("tokens") for part in parts)
    if options["same_as"] or not (has_length or options["match_tokens"] or options["spacing"]):
        return False
    corpora = point.record.corpora
    said_all = all(
        run.utterances == run.distinct_utterances == corpora[run.corpus].parts["train"]
        for run in runs
    )
    return bool(options["stages"]) or not said_all


def stages(point: AtPoint, schedule: str) -> Iterator[Account]:
    options = point.design.schedules.get(schedule, {})
    for number, stage in enumerate(options.get("stages", ()), 1):
        account = Account(f"{number}, {stage['name']}" if stage["name"] else str(number))
        settings = stage | _input_as_run(point, stage)
        if not (stage["utterances"] or stage["tokens"]):
            settings["utterances"] = "all that fitted it"
        account.describe(Described, Stage, settings, point.circumstances(), ["name"])
        yield account


def overlap(point: AtPoint) -> Account:
    """Whether the schedules differed in what they said, or only in how."""
    account = Account()
    groups = said.with_the_same_utterances(point) if said.is_known(point) else []
    for names in groups:
        if len(names) > 1:
            wording = "In every replicate, {schedules:q} presented the same utterances."
            account.say(wording, schedules=names)
    if len(groups) > 1:
        account.say("Not all the schedules presented the same utterances.")
    return account

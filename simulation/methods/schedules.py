"""The Methods of schedules, their stages and their caregivers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.notes import Drawn, Note, note, span, with_drawn
from firstwords.simulation.folders.record import Design, Options, RunFacts, RunRecord
from firstwords.simulation.methods.paper import account
from firstwords.simulation.schedules.account import (
    describe_input,
    describe_order,
    describe_spacing,
)
from firstwords.simulation.schedules.schedule import Role, Schedule, Stage


def what_caregivers_did(record: RunRecord) -> Iterator[Note]:
    """In brief, and at the first point of any sweep."""
    design = Design.model_construct(**with_drawn(dict(record.points[0].scenario)))
    told = {name: Told(x, Schedule) for name, x in design.schedules.items()}
    if not any(map(_roles, told.values())):
        return
    for name, own in told.items():
        for who in (roles := _roles(own)):
            said = Schedules(design, [], Facts()).caregiver(roles, who, name)
            yield from (x for x in said if x.what != "advice")
        if not (roles or own.yoked_to):
            yield note("In {name:q}, the caregiver kept to the script.", name=name)
    if yoked := [name for name, x in told.items() if x.yoked_to]:
        wording = "In {names:q}, the learner only overheard what was said to another."
        yield note(wording, names=yoked)


def _roles(schedule: Told) -> dict[str, Options]:
    lone = {"caregiver": schedule.caregiver} if schedule.caregiver else {}
    return schedule.caregivers or lone


@dataclass
class Schedules:
    """At one point of the sweep."""

    design: Design
    runs: list[RunFacts]
    facts: Facts

    def paragraphs(self) -> dict[object, Iterable[Note]]:
        """Each schedule, each of its stages and each of its caregivers has a paragraph."""
        found: dict[object, Iterable[Note]] = {}
        for name, options in self.design.schedules.items():
            told = Told(options, Schedule)
            found[name] = told.tell(self._schedule(told, name))
            for i, stage in enumerate(told.stages, 1):
                found[name, i] = self._stage(Told(stage, Stage), name, i)
            for who in (roles := _roles(told)):
                found[name, who] = self.caregiver(roles, who, name)
        return found

    def _schedule(self, o: Told, name: str) -> Sentences:
        if o.yoked_to:
            wording = (
                "The schedule {name:q} was a yoked control. Its learner overheard what was said to "
                "the learner of the same kind and replicate in {other:q}, with the same things in "
                "view. Any randomness in its learning or gaze was its own, and it had no influence "
                "on the caregiver."
            )
            yield note(wording, name=name, other=o.yoked_to)
            return
        runs = [run for run in self.runs if run.schedule == name]
        counts = {k: span(getattr(x, k) for x in runs) for k in ("utterances", "tokens")}
        counts["distinct"] = span(x.distinct_utterances for x in runs)
        wording = "The schedule {name:q} presented {utterances:#utterance}"
        wording += " ({tokens:#token})" if self.facts.medium == "text" else ""
        repeats = any((x.distinct_utterances or x.utterances) < x.utterances for x in runs)
        if repeats or (o.repeat and counts["distinct"]):
            wording += ", of which {distinct} were distinct"
        yield note(f"{wording}.", name=name, **counts)
        if o.utterances not in (None, counts["utterances"]) and (o.shorten or not self.design.vary):
            yield "It was set to {utterances} utterances, and shortened where there were fewer."
        if o.tokens:
            yield "It was set to {tokens} tokens."
        o.skip("shorten")
        if o.match_tokens:
            yield note(
                "It was matched in tokens with {others:q}: each said as many as the smallest had, "
                "up to the end of an utterance.",
                others=[
                    k for k, x in self.design.schedules.items() if x["match_tokens"] and k != name
                ],
            )
        limited = (x.get("utterances") or x.get("tokens") for x in o.stages)
        cut = any(limited) or o.utterances or o.tokens or o.match_tokens or o.spacing
        transcripts = self.facts.transcripts
        how = "each replicate drew its own"
        if (o.take or ("first" if transcripts else "random")) == "first":
            how = "the first in the corpus were taken"
        elif transcripts:
            how += " at random, keeping together those of one variation set"
        if cut and not o.same_as:
            yield f"Where there were more utterances than it needed, {how}."
        if o.same_as:
            yield "They were the very utterances and scenes of {same_as:q}."
        if o.stages:
            yield note("It had {stages:#stage}.", stages=len(o.stages))
        if o.spacing:
            yield from describe_spacing(Told(o.spacing), self.facts, name)
        yield from describe_order(o, self.facts, name)
        yield from describe_input(o)

    def _stage(self, o: Told, schedule: str, number: int) -> Iterator[Note]:
        length = "{utterances:#utterance}" if o.utterances else "all the utterances that fitted it"
        length = "{tokens:#token}" if o.tokens else length
        wording = "Stage {n} of {schedule:q}" + (", {name:q}," if o.name else "") + " was set to "
        title = note(
            f"{wording}{length}.",
            n=number,
            schedule=schedule,
            name=o.name,
            utterances=o.utterances,
            tokens=o.tokens,
        )
        order = describe_order(o, self.facts, schedule)
        yield from o.tell([title, *order, *describe_input(o)])

    def caregiver(self, roles: dict[str, Options], who: str, schedule: str) -> Iterator[Note]:
        role, called = Told(roles[who], Role), "" if who == "caregiver" else f" “{who}”"
        subject = f"In “{schedule}”, the caregiver{called}"
        yield from account("caregivers", roles[who], self.facts, subject, *Role.model_fields)
        said: list[Note | str] = ["It spoke in the voice of {voice}."] if role.voice else []
        if role.responsiveness < 1:
            said.append("It could react on {responsiveness:%} of its turns.")
        if any(isinstance(x["share"], Drawn) for x in roles.values()):
            said.append("Its weight in sharing out the turns was {share}.")
        elif len(roles) > 1:
            share = round(role.share / sum(x["share"] for x in roles.values()), 4)
            said.append(note("It had {share:%} of the turns.", share=share))
        yield from role.filled(said)

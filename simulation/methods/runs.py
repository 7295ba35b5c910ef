"""The Methods of a folder that `run` wrote."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from firstwords.agents.attention import AttentionOptions
from firstwords.agents.memory import CueTrust
from firstwords.encoders.basics.describing import Facts, Sentences, Told, advice
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, as_note, note, series, span, with_drawn
from firstwords.encoders.corpora.meanings import describe_scenes
from firstwords.encoders.corpora.split import Split
from firstwords.encoders.corpora.transcribed.variation_sets import describe_sets
from firstwords.encoders.corpus import SENTENCE_TYPE, VARIATION_SET
from firstwords.encoders.visual import VisualOptions, describe_visual
from firstwords.simulation.folders.record import Design, Options, RunFacts, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods.analysis import analysis
from firstwords.simulation.methods.paper import Paper, account, left_out, published
from firstwords.simulation.methods.schedules import Schedules
from firstwords.simulation.probes.probe import Probe, ProbeOptions
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.scenario.learner import Extras
from firstwords.simulation.scenario.vary import Draw
from firstwords.simulation.schedules.account import (
    describe_where,
)
from firstwords.simulation.statistics.contrast import declared_findings
from firstwords.simulation.statistics.inference import growth_of
from firstwords.simulation.statistics.remarks import provenance, variety

_ATTENTION = {
    "follow": "Of the things in view, it took in only what the caregiver showed.",
    "random": "Of the things in view, it took in one, chosen at random.",
    "least-known": "Of the things in view, it took in the one it had least often named rightly.",
}
_MASKS = {"test": "hidden in test utterances", "always": "always hidden", "never": "never hidden"}
_TURNS = (
    "Where there was a caregiver, each turn began with the caregiver showing what the next "
    "utterance was about. The learner attended to the scene, the caregiver spoke, and the learner "
    "answered from the utterance alone before it learned. The caregiver saw only where the learner "
    "looked and what it answered. Any reaction took the place of the planned utterance, so the "
    "number of turns did not change."
)
_SCORECARD = note(
    "Each effect was a contrast between two conditions, or with chance, which we tested "
    "at each checkpoint with a two-sided t test over replicates. It counted as shown only if "
    "it also held over test items, by a cluster-robust test. The p values of all these tests were "
    "adjusted as one family by the method of {@holm1979:t}."
)


def of_runs(results: Results) -> Paper:
    record, paper = results.record, Paper([x.labels for x in results.record.points])
    points = [_Point(record, *pair) for pair in enumerate(record.runs_by_point())]

    def each(paragraphs: Callable[["_Point"], dict[object, Iterable[Note]]]) -> None:
        found = [paragraphs(point) for point in points]
        for key in dict.fromkeys(key for own in found for key in own):
            paper.paragraph(own.get(key, ()) for own in found)

    paper.section("Design")
    paper.say(_design(record))
    for heading, parts in {
        "Corpus": (_Point.corpus, _Point.size, _Point.split),
        "Encoding": (_Point.encoder, _Point.visual),
    }.items():
        paper.section(heading)
        for part in parts:
            paper.paragraph(map(part, points))
    paper.section("Learners")
    each(lambda x: {name: x.learner(name) for name in x.design.learners})
    paper.section("Input schedules")
    each(_Point.schedules)
    schedules = [x for point in points for x in point.design.schedules.values()]
    turns = any(x.get("caregiver") or x.get("caregivers") for x in schedules)
    paper.say([_TURNS] if turns else [])
    paper.say(variety(record))
    paper.section("Measures")
    each(_Point.probes)
    for study in (x for x in record.scenario.published if not x.get("if_matched")):
        wording = "Any runs that matched their conditions were set beside {title}."
        ranges = ["The ranges that judged the claims were not the paper's."]
        if study["figures"] or study["claims"]:
            paper.say([*published(study, wording), *(ranges if study["claims"] else [])])
        if study.get("effects"):
            wording = "Learners were scored on effects from {title}."
            paper.say(
                [
                    *published(study, wording),
                    *map(as_note, filter(None, [study["note"]])),
                    _SCORECARD,
                ]
            )
    paper.section("Statistical analysis")
    for paragraph in analysis(declared_findings(results)):
        paper.say(paragraph)
    spoken = any(x.medium == "audio" for x in record.corpora.values())
    paper.software(record.versions, () if spoken else ("librosa",))
    return paper


def _design(record: RunRecord) -> Sentences:
    design = record.scenario
    learners, schedules = ({getattr(x, k) for x in record.runs} for k in ("learner", "schedule"))
    wording = "We simulated {a:#learner} under {b:#input schedule}."
    yield note(wording, a=len(learners), b=len(schedules))
    for name in record.settings:
        levels = dict.fromkeys(point.labels.get(name) for point in record.points)
        listed = series([f"“{x}”" for x in levels if x], most=None if name in design.sweep else 12)
        yield note("The factor {name:q} had the levels {levels}.", name=name, levels=listed)
    yield note(
        "Each condition had {replicates:#replicate}, which made {runs:#run} in all. All randomness "
        "followed from the seed {seed}.",
        replicates=design.replicates, runs=len(record.runs), seed=str(design.seed),
    )  # fmt: skip
    yield from growth_of(record)
    if design.replicates > 1:
        yield "Each replicate had its own seeds for whatever was random in the input and learners."
    for name, draw in design.vary.items():
        yield from Draw.model_validate(draw).describe(name)
    if design.vary:
        yield (
            "The draws were independent of each other, and the conditions of a replicate shared "
            "them. Below, such a setting is given as its possible range, and a count of what was "
            "presented as the range that occurred."
        )
    if design.redraw:
        yield "Each replicate drew afresh whatever was random in the corpus, split and encoding."
    elif design.replicates > 1 and all(
        len({y.corpus for y in x}) == 1 for x in record.runs_by_point()
    ):
        yield "The replicates of a condition shared one corpus and split."
    if design.pictured > 1:
        yield note("Figures of single runs show replicate {n}.", n=design.pictured)


def _cues(kind: Any, given: Any, every: list[str]) -> Iterator[Note]:
    """`kind` is None for a user's own memory."""
    trusts = kind is not None and issubclass(kind, CueTrust)
    heeded = every if given is None and (trusts or not kind) else given
    if not heeded:
        yield note("It did not heed the cues.")
    elif isinstance(heeded, list) and not kind:
        yield note("It was given the cues {cues:q}.", cues=heeded)
    elif weights := AttentionOptions(cues=heeded).cue_weights(trusts):
        wording = (
            "Each object in view had the weight 1, plus a fixed weight for each cue that picked it "
            "out {weights}, relative to the greatest in its scene."
        )
        yield note(wording, weights=weights)
    else:
        yield note(f"It heeded the cues {{cues:q}}. {kind.about_cues}", cues=heeded)


class _Point:
    """What was run at one point of the sweep."""

    def __init__(self, record: RunRecord, number: int, runs: list[RunFacts]) -> None:
        self.point, self.runs = record.points[number], runs
        self.design = Design.model_construct(**with_drawn(dict(self.point.scenario)))
        self.corpora = [record.corpora[x] for x in dict.fromkeys(run.corpus for run in runs)]
        self.census = self.corpora[0]
        self.notes = [x.note for x in record.notes if x.points is None or number in x.points]

    @cached_property
    def facts(self) -> Facts:
        census, frames = self.census, self.point.hears_frames
        learners = self.design.learners.items()
        kinds = {k: built_in("learners", x["kind"]) for k, x in learners if k not in frames}
        probes = [built_in("probes", x["kind"]) for x in self.design.probes]
        counting = (True, "in view") if census.keywords else (True,)
        return Facts(
            census.medium,
            bool(census.keywords),
            census.token_kind == "lemmas",
            getattr(built_in("corpus", self.design.corpus["kind"]), "has_word_lists", False),
            census.columns,
            self.design.replicates,
            frames,
            list(kinds),
            [name for name, kind in kinds.items() if not kind or kind.counts_pairs in counting],
            self.notes,
            (census.transcripts or 0) if census.medium == "text" else 0,
            [x.__name__ for kind in probes if kind for x in kind.needs],
            "mask" in self.design.corpus and bool(self.design.corpus.get("meanings")),
        )

    def corpus(self) -> Iterator[Note]:
        options = self.design.corpus
        told, text = Told(options), "mask" in options
        own = ["split", "shuffle_keywords", "where", "save_columns", "keywords"]
        own += (
            ["child", "mask", "meanings", "neighbours", "annotations", "skip_unmatched"]
            if text
            else []
        )
        if not built_in("corpus", options["kind"]):
            own.remove("keywords")
        yield from account("corpus", options, self.facts, "The corpus's reader", *own)
        said = list(describe_where(told))
        if text and told.child == "pooled":
            said.append("The transcripts of all children were pooled, in order of age.")
        elif text and told.child:
            said.append("The input was that of the child {child:q}.")
        if self.facts.meanings:
            said += describe_scenes(told)
        elif text and told.keywords:
            said.append("When one of the words {keywords:q} was said, its referent was in view.")
            said.append(f"The keyword itself was {_MASKS[told.mask]}.")
        elif len(self.census.keywords) > 12 and "keywords" in own and options.get("keywords"):
            said.append("The keywords asked for were {keywords}.")
        if text and options.get("annotations"):
            said.append(
                "Further columns came from a table that coded the utterances ({annotations})."
            )
            said.append(advice("Say who coded the utterances, and how."))
        yield from told.filled(said)
        yield from self._columns()

    def _columns(self) -> Iterator[Note]:
        """Those of ours that the study uses."""
        design, used = self.design, set(map(fold, self.design.corpus.get("where", ())))
        for options in design.schedules.values():
            used |= {fold(options.get(key) or "") for key in ("by", "unit")}
            used |= {fold(x) for part in (options, *options["stages"]) for x in part["where"]}
            used |= {VARIATION_SET} if options.get("take") == "random" else set()
        used |= {
            fold(x) for probe in design.probes for x in probe.get("by") or () if isinstance(x, str)
        }
        if self.facts.transcripts and SENTENCE_TYPE in used:
            yield note("An utterance's sentence type was that of its terminator, as transcribed.")
        if self.facts.transcripts and VARIATION_SET in used:
            yield from map(note, describe_sets(self.facts))

    def size(self) -> Iterator[Note]:
        census = self.census
        counts = {
            k: span(getattr(x, k) for x in self.corpora)
            for k in ("utterances", "tokens", "types", "units")
        }
        wording = "The synthetic data had" if census.synthetic else "The data had"
        wording += " {utterances:#utterance}"
        if census.medium == "text":
            wording += " ({tokens:#token} of {types:#type})"
        else:
            wording += " ({minutes} minutes)" if census.seconds else " ({units:#unit})"
        counts |= {"minutes": span(round((x.seconds or 0) / 60, 1) for x in self.corpora)}
        counts |= {"months": span(y for x in self.corpora for y in x.age_months or [0])}
        counts |= {"transcripts": span(x.transcripts or 0 for x in self.corpora)}
        for name in ("speakers", "children", "keywords"):
            counts[name] = span(len(getattr(x, name)) for x in self.corpora)
        for name, word in (("speakers", "from"), ("transcripts", "in"), ("children", "of")):
            wording += f" {word} {{{name}}} {name}" if counts[name] not in (0, 1) else ""
        wording += ", at a child's age of {months} months." if census.age_months else "."
        yield note(wording, **counts)
        if names := list(census.keywords):
            alike = all(list(x.keywords) == names for x in self.corpora)
            which = " ({names})" if alike and len(names) <= 12 and census.medium != "text" else ""
            yield note(
                f"They had {{keywords:#keyword}}{which}.", keywords=counts["keywords"], names=names
            )
        if census.cues:
            wording = "They recorded which objects in view were picked out by the cues {cues:q}."
            yield from (note(wording, cues=census.cues), *self.facts.noted("cues"))
        yield from left_out(census.left_out)

    def split(self) -> Iterator[Note]:
        split, facts = Split.model_construct(**self.design.corpus["split"]), self.facts
        parts = {k: span(x.parts[k] for x in self.corpora) for k in self.census.parts}
        own = "split" in facts.columns and bool(
            parts["test"] or parts["dev"] or facts.medium != "text"
        )
        yield from split.describe(own, facts.medium == "text")
        if parts["test"] or parts["dev"]:
            dev = ", {dev} development" if parts["dev"] else ""
            yield note(f"There were {{train}} training{dev} and {{test}} test utterances.", **parts)
        else:
            yield note("No utterances were held out.")
        yield from facts.noted("shared")
        if self.design.corpus["shuffle_keywords"]:
            yield note(
                "As a control, training keywords were dealt out at random in each replicate."
            )

    def encoder(self) -> Iterator[Note]:
        yield from account("encoder", self.design.encoder, self.facts, "The encoder")

    def visual(self) -> Iterator[Note]:
        told = Told(self.design.visual, VisualOptions)
        yield from told.tell(describe_visual(told, self.facts) if self.facts.keywords else ())

    def learner(self, name: str) -> Iterator[Note]:
        options = self.design.learners[name]
        extras = [x for x in Extras.model_fields if x in options]
        if not built_in("learners", options["kind"]):  # its own option may have one of those names
            ours: dict[str, Any] = {
                "fitted_to": dict,
                "choice": dict,
                "tuned": str,
                "cues": (list, dict),
            }
            extras = [
                x
                for x in extras
                if isinstance(options[x], ours.get(x, ())) or str(options[x]) in _ATTENTION
            ]
        yield from account("learners", options, self.facts, f"The learner “{name}”", *extras)
        if "attention" in extras:
            yield note(_ATTENTION[options["attention"]])
        if self.census.cues:
            given = options["cues"] if "cues" in extras else None
            yield from _cues(built_in("learners", options["kind"]), given, self.census.cues)
        if self.facts.noted("sized", learner=name):
            yield note("Some of these values were defaults sized from the training utterances.")
        yield from provenance("learners", name, self.design.learners)

    def schedules(self) -> dict[object, Iterable[Note]]:
        return Schedules(self.design, self.runs, self.facts).paragraphs()

    def probes(self) -> dict[object, Iterable[Note]]:
        """A probe has a further paragraph for each learner that answers it by a rule of its own."""
        found: dict[object, Iterable[Note]] = {}
        for options in self.design.probes:
            name, everyone = options["name"], options["learners"] or self.design.learners
            own = with_drawn(self.point.own_rules.get(name, {}))
            if others := [x for x in everyone if x not in own]:
                found[name] = self._probe(options | ({"learners": others} if own else {}))
            for learner, rule in own.items():
                found[name, learner] = self._probe(options | rule | {"learners": [learner]})
        return found

    def _probe(self, options: Options) -> Iterator[Note]:
        name, kind = options["name"], built_in("probes", options["kind"]) or Probe
        yield from account(
            "probes", options, self.facts, f"The probe “{name}”", *ProbeOptions.model_fields
        )
        told, sessions = Told(options), self.facts.noted("in place", probe=name)
        if len(sessions) < len(self.design.schedules):
            yield from told.filled(kind.describe_looks(told))
        elif told.learners:
            yield from told.filled(["This was done for {learners:q}."])
        yield from sessions
        yield from self.facts.noted("test", probe=name)
        yield from provenance("probes", name, {name: options})

"""The accounts of a corpus and its split, and of how it was encoded."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.notes import Note, note, span, written
from firstwords.encoders.corpora.joining.sources import of_the_whole
from firstwords.encoders.corpora.reader import TEXT_ONLY, CorpusOptions, Reader, TextOptions
from firstwords.encoders.corpora.split import Split
from firstwords.encoders.corpora.transcribed.variation_sets import ABOUT_SETS
from firstwords.encoders.corpus import SENTENCE_TYPE, VARIATION_SET, columns_in
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.folders.record import Census, Design, Options
from firstwords.simulation.methods.accounts import Account, sentences_of
from firstwords.simulation.methods.paper import advice
from firstwords.simulation.methods.point import AtPoint, sources_of
from firstwords.simulation.scenario.components import built_in

_MOST_NAMED = 12  # keywords
_CLARITY = ("missing", "wrong", "distractors")  # keys of `visual` that a schedule may set too


def corpus(point: AtPoint) -> Account:
    account = Account()
    options = point.design.corpus
    circumstances = point.circumstances()
    if built_in("corpus", options["kind"]):
        account.describe_component(
            point.record, "corpus", options, circumstances, _told_apart(options)
        )
    else:  # the options that every corpus has are applied by our code
        common = TextOptions if "mask" in options else CorpusOptions
        ours = {name: options[name] for name in common.model_fields if name in options}
        account.describe_component(point.record, "corpus", options, circumstances, ours)
        account.describe(Reader, common, ours, circumstances, ["split"])
    account.sentences += point.noted(
        "tiers", "joining", "homographs", "translations", "voice", "vowels"
    )
    account.sentences += _our_columns(point)
    return account


def _told_apart(options: Options) -> set[str]:
    """The options that another account tells of, or that a join of speech lacks."""
    sources = sources_of(options).values()
    are_speech = any("child" not in source for source in sources)
    return {"split", *(["sources"] if sources else []), *(TEXT_ONLY if are_speech else [])}


def sources(point: AtPoint) -> Iterator[Account]:
    """Of a joined corpus."""
    for name, options in sources_of(point.design.corpus).items():
        account = Account(name)
        of_all = of_the_whole(built_in("corpus", options["kind"]).Options)
        own = {key: value for key, value in options.items() if key != "labels"}
        circumstances = point.circumstances(has_meanings=False)
        account.describe_component(point.record, "corpus", own, circumstances, of_all)
        if options["labels"]:
            account.add(Label("the labels"), options["labels"])
        yield account


def size_and_split(point: AtPoint) -> Account:
    account = Account(sentences=list(_size(point)))
    account.describe(Split, Split, point.design.corpus["split"], point.circumstances())
    account.sentences.append(_parts(point))
    account.sentences += point.noted("shared")
    return account


def _our_columns(point: AtPoint) -> Iterator[Note]:
    """Those that we add to transcripts, if the study used them."""
    circumstances = point.circumstances()
    if not circumstances.has_transcripts:
        return
    used = _columns_used(point.design)
    if SENTENCE_TYPE in used:
        yield note("An utterance's sentence type was that of its terminator, as transcribed.")
    if VARIATION_SET in used:
        yield from sentences_of(ABOUT_SETS, circumstances)


def _columns_used(design: Design) -> set[str]:
    used = list(design.corpus.get("where", ()))
    for schedule in design.schedules.values():
        used += [schedule.get("by"), schedule.get("unit")]
        for part in (schedule, *schedule["stages"]):
            used += [*part["where"], *part.get("shares", ())]
        if schedule.get("take") == "random":
            used.append(VARIATION_SET)
    for probe in design.probes:
        for key in ("by", "where"):
            if isinstance(probe.get(key), list | dict):  # a user's own may mean something else
                used += probe[key]
    return {column for name in used if isinstance(name, str) for column in columns_in(name)}


def _size(point: AtPoint) -> Iterator[Note]:
    census = point.census
    corpora = point.corpora
    counts = {
        "utterances": span(each.utterances for each in corpora),
        "tokens": span(each.tokens for each in corpora),
        "types": span(each.types for each in corpora),
        "units": span(each.units for each in corpora),
        "minutes": span(round((each.seconds or 0) / 60, 1) for each in corpora),
        "speakers": span(len(each.speakers) for each in corpora),
        "transcripts": span(each.transcripts or 0 for each in corpora),
        "children": span(len(each.children) for each in corpora),
        "months": span(age for each in corpora for age in each.age_months or [0]),
    }
    wording = "The synthetic data had" if census.synthetic else "The data had"
    wording += " {utterances:#utterance}"
    if census.medium == "text":
        wording += " ({tokens:#token} of {types:#type})"
    elif census.seconds:
        wording += " ({minutes} minutes)"
    else:
        wording += " ({units:#unit})"
    for name, phrase in (
        ("speakers", " from {speakers} speakers"),
        ("transcripts", " in {transcripts} transcripts"),
        ("children", " of {children} children"),
    ):
        if counts[name] not in (0, 1):
            wording += phrase
    if census.age_months:
        wording += ", at a child's age of {months} months"
    yield note(wording + ".", **counts)

    if names := list(census.keywords):
        wording = "They had {keywords:#keyword}"
        alike = all(list(each.keywords) == names for each in corpora)
        if alike and len(names) <= _MOST_NAMED and census.medium != "text":
            wording += " ({names})"
        keywords = span(len(each.keywords) for each in corpora)
        yield note(wording + ".", keywords=keywords, names=names)
    if census.cues:
        wording = "They recorded which objects in view were picked out by the cues {cues:q}."
        yield note(wording, cues=census.cues)
        yield from point.noted("cues")
    if len(census.languages) > 1:
        languages = [
            f"{name or 'not stated'} ({written(_utterances_in(name, corpora), '')})"
            for name in census.languages
        ]
        wording = (
            "By language, the utterances were: {languages:|see the record}. No learner was told "
            "the language."
        )
        yield note(wording, languages=languages)
    yield from left_out(census.left_out)


def _utterances_in(language: str, corpora: Sequence[Census]) -> Any:
    return span(each.languages.get(language, {}).get("utterances", 0) for each in corpora)


def left_out(counts: Mapping[str, int]) -> Iterator[Note]:
    if counts:
        what = "; ".join(f"{why} ({count:,})" for why, count in counts.items())
        yield note("In reading the whole source, we left out: {what:|see the table}.", what=what)


def _parts(point: AtPoint) -> Note:
    parts = {name: span(each.parts[name] for each in point.corpora) for name in point.census.parts}
    if parts["dev"]:
        wording = "There were {train} training, {dev} development and {test} test utterances."
        return note(wording, **parts)
    if parts["test"]:
        return note("There were {train} training and {test} test utterances.", **parts)
    return note("No utterances were held out.")


def encoder(point: AtPoint) -> Account:
    account = Account()
    options = point.design.encoder
    account.describe_component(point.record, "encoder", options, point.circumstances())
    account.sentences += point.noted("layer")
    is_ours = built_in("encoder", options["kind"])
    if is_ours and point.count_pairs:
        account.say("These features were used by {learners:q}.", learners=point.count_pairs)
    if point.hear_frames:
        account.say("The frames themselves were the input of {who:q}.", who=point.hear_frames)

    learners = point.design.learners
    own = [name for name in point.hear_codes if not built_in("learners", learners[name]["kind"])]
    if is_ours and own and options.get("lags"):
        wording = (
            "Say what {own:q} read of an utterance. Its `features` hold pairs at lags of {lags}, "
            "but firstwords cannot tell whether your code used them."
        )
        account.sentences.append(advice(wording, own=own, lags=options["lags"]))
    return account


def visual(point: AtPoint) -> Account:
    account = Account()
    if not point.census.keywords:
        return account
    options = point.design.visual
    parts = [
        schedule | {key: value for key, value in stage.items() if value is not None}
        for schedule in point.design.schedules.values()
        if not (schedule.get("yoked_to") or schedule.get("same_as"))
        for stage in schedule["stages"] or [{}]
    ]
    replaced = [key for key in _CLARITY if all(_sets(part, key) for part in parts)]
    account.describe(VisualOptions, VisualOptions, options, point.circumstances(), replaced)

    # The notes on pictures say what there was, and so follow the opening sentence.
    notes = point.noted("pictures", "things", "own split", "none held out", "picture code")
    account.sentences[1:1] = notes
    kept = [key for key in _CLARITY if options.get(key) and key not in replaced]
    if any(_sets(part, key) for part in parts for key in kept):
        account.say("A schedule's own settings for what was in view took the place of these.")
    return account


def _sets(schedule: Options, key: str) -> bool:
    return schedule.get(key) is not None

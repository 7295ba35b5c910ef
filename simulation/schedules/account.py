"""A schedule or one of its stages, as a Methods section tells it."""

from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.corpus import VARIATION_SET
from firstwords.encoders.visual import describe_clarity

_UNITS = {
    "utterance": "utterances",
    "transcript": "whole transcripts",
    VARIATION_SET: "whole variation sets and of the other utterances",
}


def describe_order(o: Told, facts: Facts, name: str) -> Sentences:
    if o.order in ("reversed", "shuffled"):
        unit = fold(o.unit or ("transcript" if facts.transcripts > 1 else "utterance"))
        whole = _UNITS.get(unit, "whole runs of utterances with the same {unit:q}")
        yield f"The order of {whole} was {{order}}."
    elif o.order == "blocked":
        size = ", which changed every {size:#utterance}" if o.block_size else ""
        yield note(f"They came in blocks by {{by}}{size}.", by=o.by or "speaker", size=o.block_size)
        yield from _describe_blocks(o, "blocks", facts, name)
    elif o.order == "skewed":
        wording = (
            "They came at random, with the share of each {by} by Zipf's law (exponent {skew})."
        )
        yield note(wording, by=o.by or "keyword", skew=o.skew)
        yield from _describe_blocks(o, "ranks", facts, name)
    elif o.order == "corpus" or (o.order is None and facts.transcripts):
        yield "They came in the order of the corpus."
    elif o.order in ("mixed", None):
        evenly = ", with speakers and keywords spread evenly" if facts.keywords else ""
        yield f"They came in random order{evenly}."
    elif o.order != "developmental":
        unit = ", in {length_in}," if o.length_in else ""
        yield f"The {o.order.removesuffix('-first')}{unit} came first."


def _describe_blocks(o: Told, what: str, facts: Facts, name: str) -> Sentences:
    if o.blocks == "random":
        yield f"The {what} were in random order."
    elif o.blocks != "counterbalanced":
        yield f"The {what} were in the order {{blocks}}."
    elif facts.replicates == 1:
        yield f"The {what} were in one fixed order."
    elif what == "ranks":
        yield "The ranks rotated over replicates."
    else:
        partly = "only partly " if facts.noted("counterbalancing", schedule=name) else ""
        yield f"Their order was {partly}counterbalanced over replicates."


def describe_input(o: Told) -> Sentences:
    if o.ages:
        first, last = (round(age, 2) for age in o.ages)
        yield note("It covered the ages from {first} up to {last} months.", first=first, last=last)
    if isinstance(o.speakers, dict) and o.speakers:
        yield "The speakers and their shares were {speakers}."
    elif o.speakers:
        yield "It was spoken by {speakers}."
    if isinstance(o.talkers, list):
        yield "It was spoken by speakers with shares of {talkers}, in rotation over replicates."
    elif o.talkers:
        yield "It was spoken by {talkers:#speaker}, in rotation over replicates."
    if o.keywords:
        yield "It kept to the keywords {keywords}."
    if o.vocabulary:
        yield "It kept to {vocabulary} of the keywords, drawn for each replicate."
    yield from describe_where(o)
    for end, length in (("least", o.min_length), ("most", o.max_length)):
        if length:
            wording = f"It kept to utterances of at {end} {{length}} {{unit}}."
            yield note(wording, length=length, unit=o.length_in or "words")
    if o.repeat:
        yield "It could repeat utterances once they ran out."
    if o.snr is not None:
        yield "White noise was added {snr} dB below the speech."
    if o.noisy is not None:
        yield "The noise was added to {noisy:%} of the utterances, drawn at random."
    yield from describe_clarity(o)


def describe_spacing(o: Told, facts: Facts, name: str) -> Sentences:
    drawn = "There were {choose:#target keyword}, drawn for each replicate."
    yield from o.filled(
        [
            drawn if o.choose else "The target keywords were {targets:q}.",
            "Each came in {times:#utterance}, with {gap:#other utterance} between each two.",
            "The last {delay:#utterance} had no target.",
        ]
    )
    yield from facts.noted("spacing", schedule=name)
    yield "The other utterances had no target among their keywords."


def describe_where(o: Told) -> Sentences:
    for column, values in o.where.items():
        wording = "Only utterances with {column:q} equal to {values:or} were kept."
        yield note(wording, column=column, values=values)

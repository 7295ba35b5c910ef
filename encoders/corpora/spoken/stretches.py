"""Labelled stretches of a corpus's recordings: its keywords, or the intervals of a tier."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpora.spoken.annotated import read_annotation
from firstwords.encoders.corpora.spoken.tiers import Annotation, Tier
from firstwords.encoders.corpora.words import NON_SPEECH
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.speech.decoding import SLACK

_PAUSES = {"sil", "sp", "spn", "nsn", "pau", "epi", "h#", "_", "#", "xxx"}
_STRESSED = re.compile(r"([A-Z]{2})[012]")  # an ARPAbet vowel
_BESIDE_A_NAME = " -_@:."


class Stretch(NamedTuple):
    row: int
    label: str
    start: float  # in seconds of the clip
    end: float


def keyword_stretches(corpus: Corpus) -> Iterator[Stretch]:
    """If the corpus gives no times, each utterance that has just one keyword."""
    is_timed = any(clip.spans for clip in corpus.clips)
    for row, (clip, keywords) in enumerate(zip(corpus.clips, corpus.keywords, strict=True)):
        first = clip.start or 0.0
        for keyword, start, end in clip.spans:
            yield Stretch(row, keyword, start - first, end - first)
        if not is_timed and len(keywords) == 1:
            yield Stretch(row, keywords[0], 0.0, clip.seconds)


def tier_stretches(corpus: Corpus, name: str) -> Iterator[Stretch]:
    """Those of each utterance's own speaker, without pauses and noises."""
    read = cache(read_annotation)
    for row, (clip, speaker) in enumerate(zip(corpus.clips, corpus.table["speaker"], strict=True)):
        path, origin = _annotation_of(clip, corpus)
        first = (clip.start or 0.0) - origin
        for start, end, label, exact in _tier(read(path), name, speaker, path).intervals:
            is_inside = start >= first - SLACK and end <= first + clip.seconds + SLACK
            is_speech = fold(label) not in _PAUSES and not NON_SPEECH.fullmatch(label)
            if exact and is_inside and is_speech:
                vowel = _STRESSED.fullmatch(label)
                yield Stretch(row, vowel[1] if vowel else label, start - first, end - first)


def _annotation_of(clip: Clip, corpus: Corpus) -> tuple[Path, float]:
    """The file, and the second of the recording at which its clock starts."""
    if corpus.annotations:
        return corpus.annotations[clip.path.resolve()]
    for suffix in (".TextGrid", ".textgrid"):
        if (path := clip.path.with_suffix(suffix)).is_file():
            return path, 0.0
    raise InputError(
        f"tier: {clip.path} has no TextGrid of the same name beside it. Add one for each "
        "recording, or remove tier to test the keywords."
    )


def _tier(annotation: Annotation, name: str, speaker: str, path: Path) -> Tier:
    """As `Ann - phones`, or else as `phones`."""
    named = [tier for tier in annotation.tiers if fold(tier.name) == fold(name)]
    own = [tier for tier in annotation.tiers if _is_of(tier, fold(name), fold(speaker))]
    found = own or named
    if len(found) != 1:
        raise InputError(
            f"tier: {path} has {len(found) or 'no'} tiers called '{name}', and needs one for each "
            f"speaker. It has: {listing(tier.name for tier in annotation.tiers)}."
        )
    return found[0]


def _is_of(tier: Tier, name: str, speaker: str) -> bool:
    called = fold(tier.name)
    if called == name:
        return fold(tier.participant) == speaker
    rests = called.removeprefix(name), called.removesuffix(name)
    return any(rest != called and rest.strip(_BESIDE_A_NAME) == speaker for rest in rests)

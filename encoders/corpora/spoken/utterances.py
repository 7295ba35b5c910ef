"""One speaker's utterances in one annotation, as rows of a manifest."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from firstwords.encoders.corpora.spoken.mentions import Keywords, is_unknown_speech
from firstwords.encoders.corpora.spoken.tiers import Annotation, Interval
from firstwords.encoders.corpora.spoken.voices import Voice

PAUSE = 0.3  # seconds
# One utterance may hold a hesitation, but it is no longer than this, and has no pause as long.
_LONGEST, _LONGEST_PAUSE = 30.0, 2.0
WHOLE_FILE = Interval(-float("inf"), float("inf"), "")


def at_pauses(voice: Voice, words: list[Interval], pause: float) -> list[Interval]:
    """The stretches of speech that lie at least `pause` seconds apart."""
    unknown = [x for x in voice.words.intervals if is_unknown_speech(x.label)]
    stretches: list[Interval] = []
    for start, end, *_ in sorted(words + unknown):
        if stretches and round(start - stretches[-1].end, 6) < pause:
            stretches[-1] = stretches[-1]._replace(end=max(end, stretches[-1].end))
        else:
            stretches.append(Interval(start, end, ""))
    return stretches


def as_one(annotation: Annotation, voice: Voice, words: list[Interval]) -> Interval | None:
    """All that a lone speaker's annotation covers, if that can be one utterance."""
    short = annotation.end - annotation.start <= _LONGEST
    offset = any(link.origin for link in annotation.links)
    if offset or not short or len(at_pauses(voice, words, _LONGEST_PAUSE)) > 1:
        return None
    return Interval(annotation.start, annotation.end, "") if annotation.start > 0 else WHOLE_FILE


def divided(
    words: list[Interval], utterances: list[Interval], origin: float, left_out: Counter[str]
) -> Iterator[tuple[Interval, list[Interval]]]:
    """Each utterance that the recording has, with the words whose middles it holds."""
    middles = [(word.start + word.end) / 2 for word in words]
    for utterance in utterances:
        first, last = (bisect_left(middles, x) for x in utterance[:2])
        heard = max(first, bisect_left(middles, -origin))
        left_out["words before the start of the recording"] += min(heard, last) - first
        if heard < last:
            yield utterance, words[heard:last]
        elif first == last:
            left_out["utterances with no word in the word tier"] += 1
        else:
            left_out["utterances before the start of the recording"] += 1


def outside(words: list[Interval], utterances: list[Interval]) -> int:
    """How many words no utterance holds."""
    middles = [(word.start + word.end) / 2 for word in words]
    held = (range(*(bisect_left(middles, x) for x in each[:2])) for each in utterances)
    return len(words) - len(set().union(*held))


def row_of(
    utterance: Interval, words: list[Interval], keywords: Keywords, origin: float
) -> dict[str, str]:
    """Its times are on the recording's clock."""
    start, end = max(utterance.start + origin, 0.0), utterance.end + origin
    found = list(keywords.among(words))
    spans = [_cells(max(x.start + origin, start), min(x.end + origin, end), x.exact) for x in found]
    return dict(zip(("start", "end"), _cells(start, end, utterance != WHOLE_FILE), strict=True)) | {
        "text": " ".join(word.label for word in words),
        "keywords": "|".join(x.label for x in found),
        "word_start": "|".join(first for first, _ in spans),
        "word_end": "|".join(last for _, last in spans),
    }


def _cells(start: float, end: float, known: bool) -> tuple[str, str]:
    first, last = f"{start:.6f}", f"{end:.6f}"
    return (first, last) if known and first != last else ("", "")

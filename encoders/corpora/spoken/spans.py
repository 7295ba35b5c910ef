"""Where in its file each keyword of a manifest is said."""

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table, is_missing, number
from firstwords.encoders.corpora.manifest import SPAN_COLUMNS, keywords_in
from firstwords.encoders.corpus import Clip, Span
from firstwords.encoders.speech.decoding import SLACK


def spans_of(
    rows: Table, keywords: list[tuple[str, ...]], places: list[str]
) -> list[tuple[Span, ...]]:
    given = [name for name in SPAN_COLUMNS if name in rows.columns]
    if not given:
        return [()] * len(places)
    if len(given) == 1:
        raise InputError(f"{rows.path}: word_start and word_end go together. It has {given[0]}.")
    spans, faults = [], []
    cells = (rows.columns[name] for name in SPAN_COLUMNS)
    listed = keywords_in(rows)  # with any that are said twice
    for place, spelt, words, *row in zip(places, keywords, listed, *cells, strict=True):
        try:
            spans.append(_row(spelt, words, *row))
        except ValueError as fault:
            faults.append(f"{place}: {fault}")
    refuse(
        f"{rows.path}: word_start and word_end are seconds, one for each keyword, split by |.",
        faults,
    )
    return spans


def _row(spelt: tuple[str, ...], listed: list[str], *cells: str) -> tuple[Span, ...]:
    spelling = {fold(word): word for word in spelt}
    words = [spelling[fold(word)] for word in listed]
    starts, ends = (
        [None if is_missing(x.strip()) else number(x.strip()) for x in cell.split("|")]
        for cell in cells
    )
    if all(x is None for x in starts + ends):
        return ()
    if len(words) == 1:  # it may be said several times
        words *= len(starts)
    if not len(words) == len(starts) == len(ends):
        raise ValueError(f"keywords: {len(words)}, starts: {len(starts)}, ends: {len(ends)}")
    spans = []
    for word, start, end in zip(words, starts, ends, strict=True):
        if start is not None and end is not None and start >= -SLACK and max(start, 0) < end:
            spans.append(Span(word, max(start, 0.0), end))
        elif (start, end) != (None, None):
            raise ValueError(f"{word} needs both times, with 0 <= word_start < word_end")
    # A keyword that is also said at an unknown time has no span that could be scored.
    unplaced = {word for word, start in zip(words, starts, strict=True) if start is None}
    return tuple(span for span in spans if span.keyword not in unplaced)


def refuse_spans_outside(rows: Table, clips: dict[int, Clip], places: list[str]) -> None:
    faults = []
    for row, clip in clips.items():
        first, last = clip.start or 0.0, (clip.start or 0.0) + clip.seconds
        faults += [
            f"{places[row]}: {word} is at {start:g} to {end:g}, and the utterance at {first:g} to "
            f"{last:.3f}"
            for word, start, end in clip.spans
            if start < first - SLACK or end > last + SLACK
        ]
    refuse(
        f"{rows.path}: keywords lie outside their utterances. word_start and word_end are seconds "
        "from the start of the file, not of the segment.",
        faults,
    )

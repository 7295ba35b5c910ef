"""When the word of each test begins."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table, is_missing, number
from firstwords.encoders.speech.decoding import SLACK
from firstwords.encoders.stimuli.trials import Trial

PUNCTUATION = '.,;:!?…"“”'
_LONE_WORD = 1.0  # seconds. A sound that is shorter has no room for a carrier phrase.


class Onset(NamedTuple):
    word: str  # as written
    time: float | None  # None for a word that runs on from the one before
    stands_out: bool = False  # as the word that the stimulus was made for


class Timing(NamedTuple):
    first: float  # where the stimulus starts in its file
    seconds: float
    words: list[Onset]  # none in a recording, or in units

    @property
    def text(self) -> list[str]:
        return [_bare(onset.word) for onset in self.words]


def paced(words: list[str], pace: float, new: Collection[str]) -> Timing:
    """A last word stands out if it is the only one that is `new` to the corpus."""
    onsets = [Onset(word, place * pace) for place, word in enumerate(words)]
    if [word for word in words if word in new] == words[-1:]:
        onsets[-1] = onsets[-1]._replace(stands_out=True)
    return Timing(0, len(words) * pace, onsets)


def word_starts(
    rows: Table, trials: list[Trial], timings: list[Timing], things: Collection[str], needed: bool
) -> list[float]:
    """In seconds of each stimulus. Unless they are `needed`, those that are given are checked.

    `things` are the names of all the objects that a word may name.
    """
    cells = rows.columns.get("word_start", [""] * len(trials))
    tests = {row: timing for row, timing in enumerate(timings) if trials[row].test}
    given = {row: cells[row] for row in tests if not is_missing(cells[row])}
    places = {
        row: _place_of(given[row], timing) if row in given else _evident(trials[row], timing)
        for row, timing in tests.items()
    }
    carriers = {_carrier(tests[row], place) for row, place in places.items() if place is not None}

    starts = [0.0] * len(trials)
    faults = []
    for row, timing in tests.items():
        try:
            if row in given:
                starts[row] = _as_given(given[row], timing)
            elif needed and not timing.words:
                _require_lone_word(timing, others_have_one=bool(given))
            elif needed and (place := places[row]) is not None:
                starts[row] = _time_of(place, timing)
            elif needed:
                starts[row] = _time_of(_by_elimination(timing, carriers, things), timing)
        except ValueError as fault:
            faults.append(f"line {trials[row].line}: {fault}")
    refuse(
        f"{rows.path}: each test needs a word_start within its stimulus. Give seconds from the "
        "start of the file (0 for a word alone) or, for what is written, the word itself.",
        faults,
    )
    return starts


def word_meant(word_start: str, trial: Trial, timing: Timing) -> str:
    """The word that a `word_start` names or that is evident, if the stimulus is written."""
    place = _place_of(word_start, timing)
    if place is None:
        place = _evident(trial, timing)
    return "" if place is None else timing.text[place]


def _as_given(cell: str, timing: Timing) -> float:
    try:
        start = number(cell) - timing.first
    except ValueError:
        if (place := _place_of(cell, timing)) is None:
            raise ValueError(f"'{cell}' is no number, and no word of the stimulus") from None
        return _time_of(place, timing)
    if not -SLACK <= start < timing.seconds:
        last = timing.first + timing.seconds
        raise ValueError(f"it is {cell}, and the stimulus runs from {timing.first:g} to {last:.2f}")
    return max(start, 0.0)


def _require_lone_word(timing: Timing, others_have_one: bool) -> None:
    """Only then can a recording, or a string of units, be taken to start with its word."""
    if others_have_one:
        raise ValueError("it has none, though other rows have")
    if timing.seconds >= _LONE_WORD:
        raise ValueError(f"it has none, and its word may be anywhere in {timing.seconds:.1f} s")


def _evident(trial: Trial, timing: Timing) -> int | None:
    """The place of the target's name, of a foil's, of a lone word, of the one that stands out,
    or of the target's name with an ending, as in `doggie`."""
    for names in (trial.keywords, trial.foils):
        if named := _places_of(names, timing):
            return min(named)
    if len(timing.words) == 1:
        return 0
    standing_out = [place for place, onset in enumerate(timing.words) if onset.stands_out]
    stems = tuple(fold(name) for name in trial.keywords if len(name) >= 3)
    inflected = [place for place, word in enumerate(timing.text) if word.startswith(stems)]
    places = standing_out or inflected
    return places[0] if len(places) == 1 else None


def _by_elimination(timing: Timing, carriers: set[tuple], things: Collection[str]) -> int:
    """The place that another test's carrier phrase leaves open, or else of the only name."""
    open_places = [
        place for place in range(len(timing.words)) if _carrier(timing, place) in carriers
    ]
    places = open_places or _places_of(things, timing)
    if len(places) != 1:
        raise ValueError("it has none, and names no picture, so we cannot tell which word is meant")
    return places[0]


def _carrier(timing: Timing, place: int) -> tuple:
    text = timing.text
    return tuple(text[:place]), tuple(text[place + 1 :])


def _places_of(names: Collection[str], timing: Timing) -> list[int]:
    places = {_place_of(name, timing) for name in names}
    return [place for place in places if place is not None]


def _place_of(name: str, timing: Timing) -> int | None:
    """Where a name first comes. `teddy bear`, `teddy_bear` and `teddybear` are one name."""
    wanted = _joined(map(_bare, name.split()))
    text = timing.text
    for place in range(len(text)):
        said = ""
        for word in text[place:]:
            said += _joined([word])
            if not (said and wanted.startswith(said)):
                break
            if said == wanted:
                return place
    return None


def _time_of(place: int, timing: Timing) -> float:
    time = timing.words[place].time
    if time is None:
        raise ValueError("its word runs on from the one before, so its start must be in seconds")
    return time


def _joined(words: Iterable[str]) -> str:
    return re.sub(r"[_+-]", "", "".join(words))


def _bare(word: str) -> str:
    return fold(word.strip(PUNCTUATION + "/[]"))

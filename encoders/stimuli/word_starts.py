"""When the word of each test begins."""

from collections import Counter
from typing import NamedTuple

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.tables import Table, is_missing, number
from firstwords.encoders.speech.decoding import SLACK
from firstwords.encoders.stimuli.trials import Trial

PUNCTUATION = '.,;:!?…"“”'
Onsets = list[tuple[str, float | None]]  # each word as written, and when it starts if that is known


class Timing(NamedTuple):
    first: float  # where the stimulus starts in its file
    seconds: float
    words: Onsets


def paced(symbols: list[str], pace: float, are_words: bool) -> Timing:
    words: Onsets = [(x, i * pace) for i, x in enumerate(symbols) if are_words]
    return Timing(0, len(symbols) * pace, words)


def word_starts(
    rows: Table, trials: list[Trial], timings: list[Timing], needed: bool
) -> tuple[list[float], list[Note]]:
    """In seconds of each stimulus. Unless they are `needed`, those that are given are checked."""
    cells = ["" if is_missing(x) else x for x in rows.columns.get("word_start", [""] * len(trials))]
    starts, faults, guesses = [0.0] * len(trials), [], Counter[str]()
    for row, (trial, cell, timing) in enumerate(zip(trials, cells, timings, strict=False)):
        if not trial.test or not (cell or needed):
            continue
        try:
            if cell:
                starts[row] = _given(cell, timing)
            elif timing.words:
                starts[row], guess = _of_keyword(trial, timing.words)
                guesses[guess] += 1
            elif any(cells):
                raise ValueError("it has none, though other rows have")
            else:
                guesses["start with the sound"] += 1
        except ValueError as fault:
            faults.append(f"line {trial.line}: {fault}")
    refuse(
        f"{rows.path}: word_start must lie within its stimulus. Give seconds from the start of the "
        "file or, for what is written, the word itself.",
        faults,
    )
    wording = "{{file}} gives no word_start for {{tests:#test row}}, so the word was taken to {}."
    return starts, [
        note(wording.format(guess), "test", file=rows.path.name, tests=count)
        for guess, count in guesses.items()
        if guess
    ]


def _given(cell: str, timing: Timing) -> float:
    try:
        start = number(cell) - timing.first
    except ValueError:
        if not (found := [time for word, time in timing.words if _bare(word) == _bare(cell)]):
            raise ValueError(f"'{cell}' is no number, and no word of the stimulus") from None
        return _known(found[0])
    if not -SLACK <= start < timing.seconds:
        last = timing.first + timing.seconds
        raise ValueError(f"it is {cell}, and the stimulus runs from {timing.first:g} to {last:.2f}")
    return max(start, 0.0)


def _of_keyword(trial: Trial, words: Onsets) -> tuple[float, str]:
    """The start of the target's name, or else of the last word, and what was guessed."""
    names = set(map(fold, trial.keywords))
    if named := [time for word, time in words if _bare(word) in names]:
        return _known(named[0]), ""
    return _known(words[-1][1]), "be the last one" if words[1:] else ""


def _known(time: float | None) -> float:
    if time is None:
        raise ValueError("its word runs on from the one before, so its start must be in seconds")
    return time


def _bare(word: str) -> str:
    return fold(word.strip(PUNCTUATION + "/[]"))

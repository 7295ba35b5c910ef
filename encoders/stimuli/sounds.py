"""What each row of a table of stimuli sounds like."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from firstwords.encoders import audio
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, as_note, note
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.manifest import given
from firstwords.encoders.corpora.spoken.folders import locator
from firstwords.encoders.corpora.spoken.segments import clip_name, clips_of, refuse_other_durations
from firstwords.encoders.corpora.spoken.units import units_in
from firstwords.encoders.corpora.wordlists import find_words, is_phonetic
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.stimuli.saying import said
from firstwords.encoders.stimuli.trials import Trial
from firstwords.encoders.stimuli.word_starts import PUNCTUATION, Onsets, Timing, paced, word_starts
from firstwords.encoders.symbols import Symbols

_CUTTING = "start", "end", "duration", "channel"
COLUMNS = {
    "audio": ("file", "say", *_CUTTING, "voice", "rate", "pitch"),
    "units": ("units",),
    "text": ("words",),
}


class Sounds(NamedTuple):
    corpus: Corpus  # a row for each of the table's
    word_starts: list[float]
    notes: list[Note]


def sounds_of(rows: Table, corpus: Corpus, trials: list[Trial], pace: float | None) -> Sounds:
    needed = COLUMNS[corpus.medium][:2]
    if not any(x in rows.columns for x in needed):
        raise InputError(
            f"{rows.path}: {corpus.source} is {corpus.medium}, so the stimuli need a column "
            f"called {' or '.join(needed)}. The table has: {listing(rows.columns)}."
        )
    table = pd.DataFrame({"id": [f"line {x}" for x in rows.lines], "speaker": ""})
    sounds = Corpus(str(rows.path), corpus.medium, table, [()] * len(table))
    if corpus.medium == "audio":
        sounds, onsets = _audio(rows, sounds)
        pairs = zip(sounds.clips, onsets, strict=True)
        timings = [Timing(x.start or 0.0, x.seconds, words) for x, words in pairs]
    else:
        written = units_in(rows) if corpus.medium == "units" else _words(rows, corpus)
        sounds = _with_symbols(sounds, written, corpus)
        timings = [paced(x, pace, corpus.medium == "text") for x in written] if pace else []
    for column in ("id", "speaker"):
        own = zip(given(rows, column), table[column], strict=True)
        table[column] = [x or otherwise for x, otherwise in own]
    starts, notes = word_starts(rows, trials, timings, needed=pace is not None)
    return Sounds(sounds, starts, [*map(as_note, sounds.notes), *notes])


def _audio(rows: Table, sounds: Corpus) -> tuple[Corpus, list[Onsets]]:
    files, texts = given(rows, "file"), given(rows, "say")
    refuse(
        f"{rows.path}: each row needs a `file` to play or something to `say`, and not both.",
        [f"line {n}" for n, *x in zip(rows.lines, files, texts, strict=True) if all(x) == any(x)],
    )
    refuse(
        f"{rows.path}: cells would have no effect. A recording is played as it is, and what is "
        "synthesised is played whole.",
        [
            f"line {line}: {column}"
            for columns, kind in ((("rate", "pitch"), files), (_CUTTING, texts))
            for column in columns
            for line, cell, own in zip(rows.lines, given(rows, column), kind, strict=True)
            if cell and own
        ],
    )
    places = [
        f"line {n} ({x})" if x else f"line {n}" for n, x in zip(rows.lines, files, strict=True)
    ]
    clips = clips_of(rows, list(map(locator(rows.path.parent), files)), places)
    onsets: list[Onsets] = [[] for _ in clips]
    table, voices = sounds.table, given(rows, "voice")
    table["speaker"] = voices
    for row, (name, clip) in enumerate(zip(files, clips, strict=True)):
        if name:
            table.loc[row, "id"] = clip_name(name, clip)
    for row, speech in said(rows, texts, voices).items():
        clips[row], onsets[row], table.loc[row, "speaker"] = Clip(speech.file), *speech[1:]
    opened = audio.inspect(clips, places, rows.path)
    refuse_other_durations(rows, dict(enumerate(opened)), places)
    return replace(sounds, clips=opened, synthetic=any(texts)), onsets


def _words(rows: Table, corpus: Corpus) -> list[list[str]]:
    named = names_in(rows, "words", ",; " if corpus.tagged else "|,; ")
    words = [[x for word in own if (x := word.strip(PUNCTUATION))] for own in named]
    refuse(
        f"{rows.path}: rows have no words.",
        [f"line {line}" for line, own in zip(rows.lines, words, strict=True) if not own],
    )
    return words


def _with_symbols(sounds: Corpus, written: list[list[str]], corpus: Corpus) -> Corpus:
    """A word is heard as the corpus's token for it, such as `n|dog` for `Dog`."""
    distinct, known = dict.fromkeys(x for own in written for x in own), corpus.symbols.vocabulary
    if corpus.medium == "text":
        plain = str if is_phonetic(corpus) else fold
        heard = {word: x or plain(word) for word, x in find_words(distinct, corpus).items()}
    else:
        heard = {x: x for x in distinct}
    sounds = replace(sounds, symbols=Symbols.of([heard[x] for x in own] for own in written))
    new = sorted(set(heard.values()).difference(known))
    wording = "In {file}, these are not in the corpus, and so are new to the learners: {new}."
    wording += " The corpus has lemmas, so write `dog` for `dogs`." if corpus.tagged else ""
    return (
        sounds.noting(note(wording, file=Path(sounds.source).name, new=listing(new)))
        if new
        else sounds
    )

"""What each row of a table of stimuli sounds like."""

from dataclasses import replace
from functools import cache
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
from firstwords.encoders.corpora.wordlists import find_words, is_phonetic, languages_of
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.stimuli import phonemes
from firstwords.encoders.stimuli.saying import said
from firstwords.encoders.stimuli.tested_words import words_tested
from firstwords.encoders.stimuli.trials import Trial
from firstwords.encoders.stimuli.word_starts import PUNCTUATION, Onset, Timing, paced, word_starts
from firstwords.encoders.symbols import Symbols

_CUTTING = "start", "end", "duration", "channel"
_COLUMNS = {
    "audio": ("file", "say", *_CUTTING, "voice", "rate", "pitch"),
    "units": ("units",),
    "text": ("words",),
    "phonemes": ("words", "phonemes"),
}


def columns_for(corpus: Corpus) -> tuple[str, ...]:
    """Those that say what a row sounds like. It needs one of the first two."""
    return _COLUMNS["phonemes" if corpus.phonemes else corpus.medium]


class Sounds(NamedTuple):
    corpus: Corpus  # a row for each of the table's
    word_starts: list[float]
    words: list[str]  # that each row tests
    as_written: list[str]  # what the table asks for
    notes: list[Note]


def sounds_of(rows: Table, corpus: Corpus, trials: list[Trial], pace: float | None) -> Sounds:
    needed = columns_for(corpus)[:2]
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
    elif corpus.medium == "units":
        units = units_in(rows)
        sounds, _ = _with_symbols(sounds, units, corpus, rows)
        timings = [Timing(0, len(own) * pace, []) for own in units] if pace else []
    elif corpus.phonemes:
        sounds, timings = _phonemes(rows, sounds, corpus, pace)
    else:
        words = _words(rows, corpus)
        sounds, new = _with_symbols(sounds, words, corpus, rows)
        if corpus.tagged:
            _refuse_inflected(rows, words, new, corpus)
        timings = [paced(own, pace or 1, new) for own in words]
    for column in ("id", "speaker"):
        own = zip(given(rows, column), table[column], strict=True)
        table[column] = [x or otherwise for x, otherwise in own]
    things = {*corpus.keyword_names, *(name for trial in trials for name in trial.in_view)}
    timed = timings if pace or corpus.medium == "audio" else []
    starts = word_starts(rows, trials, timed, things, needed=pace is not None)
    tested = words_tested(rows, trials, timings or [Timing(0, 0, [])] * len(trials))
    cells = zip(*(given(rows, column) for column in needed), strict=True)
    as_written = list(map("".join, cells))
    return Sounds(sounds, starts, tested, as_written, list(map(as_note, sounds.notes)))


def _audio(rows: Table, sounds: Corpus) -> tuple[Corpus, list[list[Onset]]]:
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
    onsets: list[list[Onset]] = [[] for _ in clips]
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


def _phonemes(
    rows: Table, sounds: Corpus, corpus: Corpus, pace: float | None
) -> tuple[Corpus, list[Timing]]:
    """Any `words` beside the `phonemes` only name their words, for `word_start`."""
    written = _words(rows, corpus) if "words" in rows.columns else []
    if "phonemes" in rows.columns:
        said = phonemes.as_given(rows)
    else:
        said = phonemes.as_pronounced(rows, written, corpus)
    sounds = phonemes.with_phonemes(sounds, said, rows, corpus)
    known = set(corpus.symbols.vocabulary)
    timings = []
    for row, line in enumerate(rows.lines):
        forms = sounds.symbols[row]
        names = written[row] if written else list(forms)
        if len(names) != len(forms):
            raise InputError(
                f"{rows.path}, line {line}: it has {len(names)} words, and phonemes for "
                f"{len(forms)}. End each word's phonemes with ;eword, or remove the column words."
            )
        new = [name for name, form in zip(names, forms, strict=True) if form not in known]
        timings.append(paced(names, pace or 1, new))
    return sounds, timings


def _words(rows: Table, corpus: Corpus) -> list[list[str]]:
    named = names_in(rows, "words", ",; " if corpus.tagged else "|,; ")
    words = [[x for word in own if (x := word.strip(PUNCTUATION))] for own in named]
    refuse(
        f"{rows.path}: rows have no words.",
        [f"line {line}" for line, own in zip(rows.lines, words, strict=True) if not own],
    )
    return words


def _refuse_inflected(rows: Table, words: list[list[str]], new: list[str], corpus: Corpus) -> None:
    """Learners of lemmas have never heard `dogs`, however well they know `dog`."""
    stems = {word: _stems(word) for word in new if "|" not in word}
    tokens = find_words([stem for own in stems.values() for stem in own], corpus)
    faults = [
        f"line {line}: '{word}'. Did you mean '{stem}'?"
        for line, own in zip(rows.lines, words, strict=True)
        for word in own
        if (stem := next(filter(tokens.get, stems.get(word, ())), None))
    ]
    refuse(
        f"{rows.path}: the corpus has lemmas, and these would be new words. Write the lemma or, "
        "for a word that is new on purpose, give it a part of speech, as in n|dogs.",
        faults,
    )


def _stems(word: str) -> list[str]:
    """The word less an ending of up to three letters, with at least three left."""
    return [word[:-ending] for ending in (1, 2, 3) if len(word) - ending >= 3]


def _with_symbols(
    sounds: Corpus, written: list[list[str]], corpus: Corpus, rows: Table
) -> tuple[Corpus, list[str]]:
    """A word is heard as the corpus's token for it, such as `n|dog` for `Dog`. Also gives those
    that the corpus lacks, as they are written."""
    distinct = dict.fromkeys(symbol for own in written for symbol in own)

    @cache
    def heard_in(language: str) -> dict[str, str]:
        if corpus.medium != "text":
            return {unit: unit for unit in distinct}
        plain = str if is_phonetic(corpus) else fold
        tokens = find_words(distinct, corpus, preferred=language)
        return {word: token or plain(word) for word, token in tokens.items()}

    said = zip(written, map(heard_in, languages_of(rows, corpus)), strict=True)
    sounds = replace(sounds, symbols=Symbols.of([heard[x] for x in own] for own, heard in said))
    heard = heard_in("")
    known = set(corpus.symbols.vocabulary)
    new = [symbol for symbol in distinct if heard[symbol] not in known]
    if new:
        wording = "In {file}, these are not in the corpus, and so are new to the learners: {new}."
        wording += " The corpus has lemmas, so write `go` for `went`." if corpus.tagged else ""
        names = listing(sorted({heard[symbol] for symbol in new}))
        sounds = sounds.noting(note(wording, file=Path(sounds.source).name, new=names))
    return sounds, new

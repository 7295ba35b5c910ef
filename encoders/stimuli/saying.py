"""The rows of a table of stimuli that are to be synthesised."""

from pathlib import Path
from typing import Any, NamedTuple

from firstwords.encoders.basics.errors import listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.manifest import numbers
from firstwords.encoders.corpora.spoken.phonemes import Word, words_to_say
from firstwords.encoders.corpora.spoken.synthesis import VOICES, Spoken, is_voice, synthesise
from firstwords.encoders.stimuli.word_starts import Onsets

_MANNER = {"rate": (160, 80, 450), "pitch": (50, 0, 99)}  # the default, least and most


class Said(NamedTuple):
    file: Path
    onsets: Onsets
    voice: str


def said(rows: Table, texts: list[str], voices: list[str]) -> dict[int, Said]:
    """By row. Rows that ask for the same get the very same sound."""
    if not any(texts):
        return {}
    manners = {name: numbers(rows, name) for name in _MANNER}
    sentences: dict[tuple, dict[str, Any]] = {}
    asked, faults = {}, []
    for row in filter(texts.__getitem__, range(len(texts))):
        name = fold(voices[row]) if fold(voices[row]) in VOICES else voices[row] or "f1"
        try:
            voice = _voice(name)
            words = words_to_say(texts[row], english=fold(voice).startswith("en"))
            sentence: dict[str, Any] = {"text": " ".join(x.spoken for x in words), "voice": voice}
            sentence |= {key: _manner(key, values[row]) for key, values in manners.items()}
        except ValueError as fault:
            faults.append(f"line {rows.lines[row]}: {fault}")
            continue
        file = {"file": f"{len(sentences)}.wav", "number": len(sentences)}
        asked[row] = sentences.setdefault(tuple(sentence.values()), sentence | file), words, name
    heading = f"{rows.path}: rows cannot be synthesised."
    refuse(heading, faults)
    folder, spoken = synthesise(list(sentences.values()), seed=0, apart=True)
    outcomes = {row: spoken[sentence["number"]] for row, (sentence, _, _) in asked.items()}
    refuse(
        heading, [f"line {rows.lines[row]}: {x.fault}" for row, x in outcomes.items() if x.fault]
    )
    return {
        row: Said(folder / sentence["file"], _onsets(words, outcomes[row]), name)
        for row, (sentence, words, name) in asked.items()
    }


def _voice(name: str) -> str:
    if name not in VOICES and not is_voice(name):
        raise ValueError(
            f"there is no voice '{name}'. Give one of {listing(VOICES)}, or one of espeak-ng's, "
            "such as de or nl+f2"
        )
    return VOICES.get(name, name)


def _manner(key: str, value: float | None) -> int:
    usual, least, most = _MANNER[key]
    if value is not None and not least <= value <= most:
        raise ValueError(f"{key} must be from {least} to {most}, not {value:g}")
    return usual if value is None else round(value)


def _onsets(words: list[Word], spoken: Spoken) -> Onsets:
    """espeak-ng says some pairs, such as "is here", as one word. The second has no time."""
    onsets, first = [], 0
    for word in words:
        within = (x for place, x in spoken.words if first <= place < first + len(word.spoken))
        onsets.append((word.written, min(within, default=None)))
        first += len(word.spoken) + 1
    return onsets

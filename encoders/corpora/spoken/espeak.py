"""All calls to espeak-ng. Run as a program, with its task as JSON on stdin.

espeak-ng keeps state between sentences, so only a fresh process repeats exactly. It can also crash.
"""

import ctypes
import json
import multiprocessing
import re
import sys
import unicodedata
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import espeakng_loader
import numpy as np
import soundfile
from numpy.random import default_rng  # now, or each sentence that is spoken apart would import it

_SYNCHRONOUS, _RATE, _PITCH, _UTF8, _PHONEMES = 2, 1, 3, 1, 0x100
_LAST_EVENT, _WORD, _PHONE = 0, 1, 7
_EVENTS_FOR_PHONES_IN_IPA = 3
_USUAL_LEVEL = 0.075  # the root mean square of a sentence
_PHONEMES_IN_TEXT = re.compile(r"\[\[(.*?)]]")
_LATIN_NONSENSE = "tokamila"
_IPA_WITH_SEPARATOR = 2 | ord("_") << 8
_NO_PHONEME = re.compile(r"\([a-z-]+\)|[ˈˌ-]")  # a change of language, stress and liaison
_PUNCTUATION = re.compile(r"[^\w' -]")
_LONGEST_WORD = 100  # characters


class _Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("identifier", ctypes.c_uint),
        ("character", ctypes.c_int),  # from 1
        ("length", ctypes.c_int),
        ("milliseconds", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("id", ctypes.c_char * 8),
    )


_Sink = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(_Event)
)


def _phonemes(espeak: Any, text: str) -> bytes:
    start = ctypes.c_char_p(text.encode())
    return espeak.espeak_TextToPhonemes(ctypes.byref(start), _UTF8, 0)


def _unknown_phoneme(espeak: Any, text: str) -> str:
    """espeak-ng drops the rest of a word at a symbol that the voice lacks, and says nothing."""

    def is_whole(word: str) -> bool:
        return _phonemes(espeak, f"[[{word}|s]]") != _phonemes(espeak, f"[[{word}]]")

    for word in _PHONEMES_IN_TEXT.findall(text):
        if not is_whole(word):
            known = max(i for i in range(len(word)) if not i or is_whole(word[:i]))
            return f"its voice has no phoneme '{word[known]}', in {word}"
    return ""


def _unreadable_word(espeak: Any, text: str, english: bool) -> str:
    """For a script that a voice lacks, espeak-ng names the letters in English, as in "Chinese
    letter", or changes language. It marks a change as (en)."""

    def changes_language(word: str) -> bool:
        return b"(" in _phonemes(espeak, word)

    def is_unreadable(word: str) -> bool:
        scripts = {unicodedata.name(each, "").partition(" ")[0] for each in word if each.isalpha()}
        if scripts - {"LATIN", "MODIFIER"}:
            return english or changes_language(word)
        if english or not scripts:
            return False
        # A voice that reads Latin letters changes language for a loan word, as people do.
        return changes_language(word) and changes_language(_LATIN_NONSENSE)

    for word in _PHONEMES_IN_TEXT.sub(" ", text).split():
        if is_unreadable(word):
            return f"its voice cannot read '{word}'. Use the voice's own alphabet, or phonemes"
    return ""


def _phonemes_of(espeak: Any, word: str, english: bool) -> list[str]:
    """It has none if the voice cannot read it."""
    if len(word) > _LONGEST_WORD or _unreadable_word(espeak, word, english):
        return []
    if len(word) == 1:  # alone, `a` would be read as the letter's name
        return _ipa(espeak, f"{word} 2", first_word=True)
    phonemes = _ipa(espeak, word)
    # It spells out what it cannot pronounce, as `mm` and `shh`.
    if len(phonemes) > len(word) and word.isalpha():
        letters = [phoneme for letter in word for phoneme in _ipa(espeak, letter)]
        return [] if phonemes == letters else phonemes
    return phonemes


def _ipa(espeak: Any, text: str, first_word: bool = False) -> list[str]:
    rest = ctypes.c_char_p(text.encode())
    words: list[str] = []
    while rest.value is not None:  # a clause at a time
        clause = espeak.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _IPA_WITH_SEPARATOR)
        words += (clause or b"").decode(errors="ignore").split()
    said = "_".join(words[:1] if first_word else words)
    return list(filter(None, _NO_PHONEME.sub("", said).split("_")))


def pronounce(voice: str, english: bool, words: list[str]) -> None:
    espeak, _ = _started()
    espeak.espeak_SetVoiceByName(voice.encode())
    json.dump([_phonemes_of(espeak, word, english) for word in words], sys.stdout)


def _started() -> tuple[Any, int]:
    """The library, and its sampling rate."""
    espeak = ctypes.CDLL(espeakng_loader.get_library_path())
    # espeak-ng ignores a data path of over 160 characters, so the caller starts us in that folder.
    rate = espeak.espeak_Initialize(_SYNCHRONOUS, 0, b".", _EVENTS_FOR_PHONES_IN_IPA)
    espeak.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return espeak, rate


class Job(NamedTuple):
    sentences: list[dict[str, Any]]
    folder: str
    snr: float
    seed: int
    longest: float  # seconds, at which a sentence is given up


def speak(job: Job, level: float | None = None) -> None:
    """The noise is `snr` below each sentence's own level, unless a `level` is given."""
    folder = Path(job.folder)
    espeak, rate = _started()
    espeak.espeak_ng_SetRandSeed(ctypes.c_long(job.seed % 2**31))
    pieces: list[np.ndarray] = []
    words: list[tuple[int, float]] = []  # where each starts, in the text and in the sound
    phones: list[tuple[str, float]] = []  # each with its start. A pause has no name.
    spoken = []

    def is_too_long() -> bool:
        return sum(map(len, pieces)) > job.longest * rate

    def collect(wave: Any, length: int, events: Any) -> int:
        for event in takewhile(lambda x: x.type != _LAST_EVENT, events):
            if event.type == _WORD:
                words.append((event.character - 1, event.milliseconds / 1000))
            elif event.type == _PHONE:
                name = _NO_PHONEME.sub("", event.id.decode(errors="ignore"))
                phones.append((name, event.milliseconds / 1000))
        if length > 0:
            pieces.append(np.ctypeslib.as_array(wave, (length,)) / 2**15)
        return int(is_too_long())  # 1 stops espeak-ng

    sink = _Sink(collect)
    espeak.espeak_SetSynthCallback(sink)
    rng = default_rng(job.seed)
    for sentence in job.sentences:
        if espeak.espeak_SetVoiceByName(sentence["voice"].encode()):
            sys.exit(f"espeak-ng has no voice {sentence['voice']}")
        espeak.espeak_SetParameter(_RATE, sentence["rate"], 0)
        espeak.espeak_SetParameter(_PITCH, sentence["pitch"], 0)
        text = sentence["text"].encode()
        pieces.clear()
        words.clear()
        phones.clear()
        espeak.espeak_Synth(
            text, ctypes.c_size_t(len(text) + 1), 0, 1, 0, _UTF8 | _PHONEMES, None, None
        )
        wave = 0.7 * np.concatenate(pieces or [np.zeros(1)])
        loud = np.flatnonzero(np.abs(wave) > 0.01 * np.abs(wave).max())
        fault = (
            (f"it lasts over the limit of {job.longest:.0f} s" if is_too_long() else "")
            or _unknown_phoneme(espeak, sentence["text"])
            or _unreadable_word(espeak, sentence["text"], sentence["english"])
            or ("" if len(loud) else "it is silent")
        )
        spoken.append((list(words), loud.max(initial=0) / rate, fault))
        wave += rng.normal(0, (level or wave.std()) * 10 ** (-job.snr / 20), len(wave))
        soundfile.write(folder / sentence["file"], wave.clip(-1, 1), rate, "PCM_16")
        tiers = {"words": _named(words, sentence["text"]), "phones": phones}
        grid = (folder / sentence["file"]).with_suffix(".TextGrid")
        grid.write_text(_textgrid(tiers, loud.max(initial=0) / rate), "utf-8")
    (folder / "spoken.json").write_text(json.dumps(spoken))


def _named(words: list[tuple[int, float]], text: str) -> list[tuple[str, float]]:
    """espeak-ng says some pairs of words as one, and those keep one name."""
    stops = [place for place, _ in words[1:]] + [len(text)]
    names = (text[place:stop] for (place, _), stop in zip(words, stops, strict=False))
    starts = (start for _, start in words)
    return list(zip((_PUNCTUATION.sub("", x).strip().lower() for x in names), starts, strict=True))


def _textgrid(tiers: dict[str, list[tuple[str, float]]], end: float) -> str:
    """In Praat's short form. Each label lasts from its start until the next."""
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        f"0 {end} <exists> {len(tiers)}",
    ]
    for name, marks in tiers.items():
        labels = {0.0: ""} | {start: label for label, start in marks if start < end}
        lines.append(f'"IntervalTier" "{name}" 0 {end} {len(labels)}')
        for start, stop in pairwise([*sorted(labels), end]):
            lines.append(f'{start} {stop} "{labels[start]}"')
    return "\n".join(lines) + "\n"


def speak_apart(job: Job) -> None:
    """Each from one state and in one noise, so that two differ only from where their texts do."""
    spoken: list[Any] = []
    record = Path(job.folder) / "spoken.json"
    for sentence in job.sentences:
        alone = job._replace(sentences=[sentence])
        child = multiprocessing.Process(target=speak, args=(alone, _USUAL_LEVEL))
        child.start()
        child.join()
        failed: list[Any] = [([], 0, "espeak-ng stopped at it")]
        spoken += failed if child.exitcode else json.loads(record.read_text())
    record.write_text(json.dumps(spoken))


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    task = asked.pop("task")
    if task == "pronounce":
        pronounce(**asked)
    else:
        way = speak_apart if task == "speak apart" else speak
        way(Job(**asked))

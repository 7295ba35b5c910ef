"""Speak a list of sentences with espeak-ng. Run as a program, with the list as JSON on stdin.

espeak-ng keeps state between sentences, so only a fresh process repeats exactly.
"""

import ctypes
import json
import multiprocessing
import re
import sys
import unicodedata
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import espeakng_loader
import numpy as np
import soundfile

_SYNCHRONOUS, _RATE, _PITCH, _UTF8, _PHONEMES = 2, 1, 3, 1, 0x100
_LAST_EVENT, _WORD = 0, 1
_USUAL_LEVEL = 0.075  # the root mean square of a sentence
_PHONEMES_IN_TEXT = re.compile(r"\[\[(.*?)]]")
_LATIN_NONSENSE = "tokamila"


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


class Job(NamedTuple):
    sentences: list[dict[str, Any]]
    folder: str
    snr: float
    seed: int
    longest: float  # seconds, at which a sentence is given up


def speak(job: Job, level: float | None = None) -> None:
    """The noise is `snr` below each sentence's own level, unless a `level` is given."""
    folder = Path(job.folder)
    espeak = ctypes.CDLL(espeakng_loader.get_library_path())
    # espeak-ng ignores a data path of over 160 characters, so the caller starts us in that folder.
    rate = espeak.espeak_Initialize(_SYNCHRONOUS, 0, b".", 0)
    espeak.espeak_TextToPhonemes.restype = ctypes.c_char_p
    espeak.espeak_ng_SetRandSeed(ctypes.c_long(job.seed % 2**31))
    pieces: list[np.ndarray] = []
    words: list[tuple[int, float]] = []  # where each starts, in the text and in the sound
    spoken = []

    def is_too_long() -> bool:
        return sum(map(len, pieces)) > job.longest * rate

    def collect(wave: Any, length: int, events: Any) -> int:
        for event in takewhile(lambda x: x.type != _LAST_EVENT, events):
            if event.type == _WORD:
                words.append((event.character - 1, event.milliseconds / 1000))
        if length > 0:
            pieces.append(np.ctypeslib.as_array(wave, (length,)) / 2**15)
        return int(is_too_long())  # 1 stops espeak-ng

    sink = _Sink(collect)
    espeak.espeak_SetSynthCallback(sink)
    rng = np.random.default_rng(job.seed)
    for sentence in job.sentences:
        if espeak.espeak_SetVoiceByName(sentence["voice"].encode()):
            sys.exit(f"espeak-ng has no voice {sentence['voice']}")
        espeak.espeak_SetParameter(_RATE, sentence["rate"], 0)
        espeak.espeak_SetParameter(_PITCH, sentence["pitch"], 0)
        text = sentence["text"].encode()
        pieces.clear()
        words.clear()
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
    (folder / "spoken.json").write_text(json.dumps(spoken))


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
    way = speak_apart if asked.pop("apart") else speak
    way(Job(**asked))

"""Speak a list of sentences with espeak-ng. Run as a program, with the list as JSON on stdin.

espeak-ng keeps state between sentences, so only a fresh process repeats exactly.
"""

import ctypes
import json
import multiprocessing
import re
import sys
from itertools import takewhile
from pathlib import Path
from typing import Any

import espeakng_loader
import numpy as np
import soundfile

_SYNCHRONOUS, _RATE, _PITCH, _UTF8, _PHONEMES = 2, 1, 3, 1, 0x100
_LAST_EVENT, _WORD = 0, 1
_USUAL_LEVEL = 0.075  # the root mean square of a sentence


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


def _unknown_phoneme(espeak: Any, text: str) -> str:
    """espeak-ng drops the rest of a word at a symbol that the voice lacks, and says nothing."""

    def read(phonemes: str) -> bytes:
        start = ctypes.c_char_p(f"[[{phonemes}]]".encode())
        return espeak.espeak_TextToPhonemes(ctypes.byref(start), _UTF8, 0)

    def is_whole(word: str) -> bool:
        return read(f"{word}|s") != read(word)

    for word in re.findall(r"\[\[(.*?)]]", text):
        if not is_whole(word):
            known = max(i for i in range(len(word)) if not i or is_whole(word[:i]))
            return f"its voice has no phoneme '{word[known]}', in {word}"
    return ""


def speak(
    sentences: list[dict[str, Any]], folder: Path, snr: float, seed: int, level: float | None = None
) -> None:
    """The noise is `snr` below each sentence's own level, unless a `level` is given."""
    espeak = ctypes.CDLL(espeakng_loader.get_library_path())
    # espeak-ng ignores a data path of over 160 characters, so the caller starts us in that folder.
    rate = espeak.espeak_Initialize(_SYNCHRONOUS, 0, b".", 0)
    espeak.espeak_TextToPhonemes.restype = ctypes.c_char_p
    espeak.espeak_ng_SetRandSeed(ctypes.c_long(seed % 2**31))
    pieces: list[np.ndarray] = []
    words: list[tuple[int, float]] = []  # where each starts, in the text and in the sound
    spoken = []

    def collect(wave: Any, length: int, events: Any) -> int:
        for event in takewhile(lambda x: x.type != _LAST_EVENT, events):
            if event.type == _WORD:
                words.append((event.character - 1, event.milliseconds / 1000))
        if length > 0:
            pieces.append(np.ctypeslib.as_array(wave, (length,)) / 2**15)
        return 0

    sink = _Sink(collect)
    espeak.espeak_SetSynthCallback(sink)
    rng = np.random.default_rng(seed)
    for sentence in sentences:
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
        fault = _unknown_phoneme(espeak, sentence["text"]) or ("" if len(loud) else "it is silent")
        spoken.append((list(words), loud.max(initial=0) / rate, fault))
        wave += rng.normal(0, (level or wave.std()) * 10 ** (-snr / 20), len(wave))
        soundfile.write(folder / sentence["file"], wave.clip(-1, 1), rate, "PCM_16")
    (folder / "spoken.json").write_text(json.dumps(spoken))


def speak_apart(sentences: list[dict[str, Any]], folder: Path, snr: float, seed: int) -> None:
    """Each from one state and in one noise, so that two differ only from where their texts do."""
    spoken, record = list[Any](), folder / "spoken.json"
    for sentence in sentences:
        job = [sentence], folder, snr, seed, _USUAL_LEVEL
        (child := multiprocessing.Process(target=speak, args=job)).start()
        child.join()
        failed: list[Any] = [([], 0, "espeak-ng stopped at it")]
        spoken += failed if child.exitcode else json.loads(record.read_text())
    record.write_text(json.dumps(spoken))


if __name__ == "__main__":
    job = json.load(sys.stdin)
    way = speak_apart if job["apart"] else speak
    way(job["sentences"], Path(job["folder"]), job["snr"], job["seed"])

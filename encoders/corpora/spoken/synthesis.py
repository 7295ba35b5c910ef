"""Sentences as files of synthetic speech, made once and kept in the cache."""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import espeakng_loader
from filelock import FileLock

from firstwords.encoders import audio
from firstwords.encoders.basics.cache import cache_file, checksum
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest, seed_for
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken import espeak
from firstwords.encoders.corpora.spoken.espeak_voices import is_english

VOICES = {
    "f1": "en+f2",
    "m1": "en+m3",
    "f2": "en-us+f4",
    "m2": "en-us+m1",
    "f3": "en-us+f1",
    "m3": "en+m7",
    "f4": "en+f5",
    "m4": "en-us+m2",
}
_VERSION = 5  # raise it when the same sentences give other files
_SNR = 30.0


class Spoken(NamedTuple):
    """If there is a `fault`, the sentence was not spoken."""

    words: list[tuple[int, float]]  # where each starts, in the text and in the sound
    end: float  # of the sound
    fault: str


def synthesise(
    sentences: list[dict[str, Any]], seed: int, *, apart: bool = False
) -> tuple[Path, list[Spoken]]:
    """Each sentence has a `text`, `voice`, `rate`, `pitch`, and its `file` in the folder.

    If they are spoken `apart`, none depends on those before it.
    """
    name = digest(_VERSION, sentences, _SNR, seed, apart, version("espeakng-loader"))
    folder = cache_file("speech", name).resolve()
    with FileLock(folder.with_suffix(".lock")):
        if not _is_whole(folder):
            for _ in track([folder], "Synthesising speech"):
                _speak(sentences, folder, seed, apart)
    return folder, [Spoken(*x) for x in json.loads((folder / "spoken.json").read_text())]


def _speak(sentences: list[dict[str, Any]], folder: Path, seed: int, apart: bool) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "complete").unlink(missing_ok=True)
    sentences = [each | {"english": is_english(each["voice"])} for each in sentences]
    job = espeak.Job(sentences, str(folder), _SNR, seed_for(seed), audio.LONGEST)
    task = job._asdict() | {"task": "speak apart" if apart else "speak"}
    run_espeak(task, prose(f"Speech could not be synthesised into {folder}"))
    (folder / "complete").write_bytes(_seal(folder))


def run_espeak(task: dict[str, Any], failure: str) -> str:
    """What `espeak.py` prints."""
    spoken = subprocess.run(
        [sys.executable, "-P", espeak.__file__],
        input=json.dumps(task),
        cwd=espeakng_loader.get_data_path(),
        capture_output=True,
        text=True,
    )
    if spoken.returncode:
        cause = spoken.stderr.strip().rpartition("\n")[2] or prose("espeak-ng stopped")
        raise InputError(f"{failure}: {cause}")
    return spoken.stdout


def _seal(folder: Path) -> bytes:
    return digest({path.name: checksum(path) for path in folder.glob("*.*")}).encode()


def _is_whole(folder: Path) -> bool:
    """Whether the speech is there just as it was made."""
    seal = folder / "complete"
    return seal.is_file() and seal.read_bytes() == _seal(folder)

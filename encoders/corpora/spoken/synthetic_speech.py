"""Synthetic child-directed sentences, after the protocol of the ACORNS paper."""

import json
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Self

import espeakng_loader
from filelock import FileLock
from pydantic import Field, model_validator

from firstwords.encoders.basics.cache import cache_file, checksum
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest, fold, rng_for, seed_for
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.settings import Count, Several
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.manifest import SPAN_COLUMNS
from firstwords.encoders.corpora.reader import AudioOptions, CorpusOptions, Reader
from firstwords.encoders.corpora.spoken import espeak
from firstwords.encoders.corpora.spoken.recordings import recorded
from firstwords.encoders.corpus import Corpus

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
KEYWORDS = ["ball", "bath", "book", "bottle", "car", "daddy", "mummy", "nappy", "shoe", "telephone"]
CARRIERS = (
    "Look at the {}.",
    "Where is the {}?",
    "Here is a {} for you.",
    "Do you see the {}?",
    "What a nice {}!",
    "The {} is over there.",
    "Can you find the {} now?",
    "I like this {}.",
    "That is a big {}.",
    "Show me the {} please.",
    "The {} is here again.",
    "Is that your {}?",
)
_VERSION = 2  # raise it when the same sentences give other files
_SNR = 30.0
_MOST_SENTENCES = 50_000  # about 3 GB of audio


class SyntheticSpeech(Reader):
    """Keywords in carrier sentences, spoken by espeak-ng on first use."""

    about = (
        "The corpus was synthetic speech, made with the espeak-ng synthesiser. Each of "
        "{speakers:#voice} said each keyword in carrier sentences, {train} for training and "
        "{test} for testing, at 130 to 190 words a minute and a random pitch, in white noise at a "
        "signal-to-noise ratio of 30 dB."
    )
    seeded = True

    class Options(CorpusOptions):
        speakers: Annotated[int, Field(ge=1, le=len(VOICES))] = 4
        """How many of the voices f1, m1, f2, m2, f3, m3, f4 and m4 speak."""
        keywords: Annotated[
            Several[Annotated[str, Field(pattern=r"^\w[\w '-]{0,39}$")]], Field(min_length=1)
        ] = KEYWORDS
        """The English words to learn."""
        train: Count = 12
        """Training sentences for each speaker and keyword."""
        test: Annotated[int, Field(ge=0)] = 3
        """Held-out sentences for each speaker and keyword."""

        @model_validator(mode="after")
        def _can_be_spoken(self) -> Self:
            if len({fold(word) for word in self.keywords}) < len(self.keywords):
                raise ValueError("a keyword is listed twice")
            if self.speakers * len(self.keywords) * (self.train + self.test) > _MOST_SENTENCES:
                raise ValueError(f"that is over the limit of {_MOST_SENTENCES:,} sentences")
            return self

    def read(self) -> Corpus:
        sentences = self._script()
        name = digest(_VERSION, sentences, _SNR, self.seed, version("espeakng-loader"))
        folder = cache_file("speech", name).resolve()
        with FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                for _ in track([folder], "Synthesising speech"):
                    self._speak(sentences, folder)
        shown = ("file", "keywords", "speaker", "sex", "split", "text", "carrier")
        columns = {name: [sentence[name] for sentence in sentences] for name in shown}
        spans = json.loads((folder / "spans.json").read_text())
        for edge, column in enumerate(SPAN_COLUMNS):
            columns[column] = [f"{span[edge]:.3f}" if span else "" for span in spans]
        rows = Table(folder, columns, list(range(1, len(sentences) + 1)))
        corpus = recorded(rows, folder, columns["file"], AudioOptions())
        return replace(corpus, source="synthetic speech", synthetic=True)

    def _script(self) -> list[dict[str, Any]]:
        sentences: list[dict[str, Any]] = []
        for speaker in list(VOICES)[: self.options.speakers]:
            for keyword in self.options.keywords:
                for part, takes in (("train", self.options.train), ("test", self.options.test)):
                    rng = rng_for(self.seed, speaker, keyword, part)
                    carriers = rng.permutation(len(CARRIERS))
                    for take in range(takes):
                        carrier = CARRIERS[carriers[take % len(CARRIERS)]]
                        sentence = {
                            "file": f"{len(sentences) + 1:05d}.wav",
                            "keywords": keyword,
                            "speaker": speaker,
                            "sex": "female" if speaker.startswith("f") else "male",
                            "split": part,
                            "text": carrier.format(keyword),
                            "carrier": carrier.format("_"),
                            "voice": VOICES[speaker],
                            "rate": int(rng.integers(130, 191)),
                            "pitch": int(rng.integers(35, 66)),
                        }
                        sentences.append(sentence)
        return sentences

    def _speak(self, sentences: list[dict[str, Any]], folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        (folder / "complete").unlink(missing_ok=True)
        job = {
            "sentences": sentences,
            "folder": str(folder),
            "snr": _SNR,
            "seed": seed_for(self.seed),
        }
        spoken = subprocess.run(
            [sys.executable, "-P", espeak.__file__],
            input=json.dumps(job),
            cwd=espeakng_loader.get_data_path(),
            capture_output=True,
            text=True,
        )
        if spoken.returncode:
            cause = spoken.stderr.strip().rpartition("\n")[2]
            raise InputError(f"Speech could not be synthesised into {folder}: {cause}")
        (folder / "complete").write_bytes(_seal(folder))


def _seal(folder: Path) -> bytes:
    return digest({path.name: checksum(path) for path in folder.glob("*.*")}).encode()


def _is_whole(folder: Path) -> bool:
    """Whether the speech is there just as it was made."""
    seal = folder / "complete"
    return seal.is_file() and seal.read_bytes() == _seal(folder)

"""A corpus made ready for runs: chosen, split and encoded, once and in the parent process."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.agents.ears.hearing import as_heard
from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.names import digest, fold, seed_for
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.corpora.leakage import among
from firstwords.encoders.corpora.sharing import shareable
from firstwords.encoders.corpora.split import PARTS, TRAIN
from firstwords.encoders.corpus import LANGUAGE, SENTENCE_TYPE, Corpus
from firstwords.encoders.encoder import Encoder, Encoding
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import FrontEnd, Preprocessing, Speech
from firstwords.encoders.speech.hac import Hac
from firstwords.encoders.speech.mfcc import Mfcc
from firstwords.encoders.speech.waveform import Waveform
from firstwords.encoders.stimuli.trials import Phase, Stimuli
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import encoded

if TYPE_CHECKING:
    from firstwords.agents.memory import Memory
    from firstwords.simulation.scenario.components import Component

_WHEN_IT_LOOKS = {"every", "at", "unit", "stages"}
_FOR_PROBES: dict[str, type[FrontEnd]] = {"sound": Waveform, "mfccs": Mfcc}


@dataclass(eq=False)
class Dataset:
    """`encodings` holds one for each level of noise, under None for none, once `encode` has run.

    Only what is `wanted` is made: "codes" and "frames" for learners, and "sound" and "mfccs" for
    probes.
    """

    corpus: Corpus
    parts: np.ndarray
    encoder: "Component"
    seed: int
    notes: list[Note | str]
    encodings: dict[float | None, Encoding] = field(default_factory=dict)
    wanted: set[str] = field(default_factory=set)
    held_out: dict[str, Frames] = field(default_factory=dict)  # those rows, as probes want them
    stimuli: dict[str, Stimuli] = field(default_factory=dict)  # what probes play: `stimuli_of`
    played: dict[Phase, Encoding] = field(default_factory=dict)

    def rows(self, part: str) -> np.ndarray:
        return np.flatnonzero(self.parts == PARTS.index(part))

    def utterance_table(self, shown: Collection[str] = ()) -> pd.DataFrame:
        """Each utterance's labels, keywords, part and length. `shown` is as for `shareable`."""
        telling = self.corpus.has_meanings and "keywords" not in map(fold, shown)
        return shareable(self.corpus, shown).assign(
            keywords="" if telling else ["|".join(words) for words in self.corpus.keywords],
            split=np.array(PARTS)[self.parts],
            tokens=self.corpus.tokens,
        )

    @property
    def _encoder(self) -> Encoder:
        return self.encoder.make(seed_for(self.seed, "encoder"))

    @property
    def front_end(self) -> FrontEnd:
        return self._encoder.front_end

    def stimuli_of(self, probe: "Component") -> Stimuli | None:
        return self.stimuli.get(stimuli_key(probe))

    def encode_new(self, stimuli: Corpus, snr: float | None = None) -> Encoding:
        """Utterances from outside the corpus, as its learners would hear them."""
        if stimuli.medium != self.corpus.medium:
            raise InputError(
                f"{stimuli.source} is {stimuli.medium}, and the learners hear {self.corpus.medium}."
            )
        if "codes" not in self.wanted:
            return self._with_frames(self._silence(stimuli), stimuli, snr)
        codes = self._encoder.encode_new(_audible(stimuli), self.encodings[None].fitted, snr)
        return self._with_frames(_as_phonemes(codes, stimuli), stimuli, snr)

    def _with_frames(self, codes: Encoding, corpus: Corpus, snr: float | None) -> Encoding:
        wanted = "frames" in self.wanted and not codes.frames
        return replace(codes, frames=self._encoder.frames(corpus, snr)) if wanted else codes

    def _silence(self, corpus: Corpus) -> Encoding:
        nothing = Symbols.of([()] * len(corpus))
        return Encoding(nothing, notes=self.front_end.notes(), fitted_on=np.zeros(0, int))

    def encode(self, noise: Iterable[float | None]) -> None:
        for snr in [None, *noise]:
            if snr not in self.encodings:
                self.encodings[snr] = self._with_frames(self._codes(snr), self.corpus, snr)
        for form, front_end in _FOR_PROBES.items():
            if form in self.wanted and form not in self.held_out:
                clips = [self.corpus.clips[row] for row in np.flatnonzero(self.parts != TRAIN)]
                self.held_out[form] = Frames(clips, front_end(), Preprocessing())
        for stimuli in self.stimuli.values():
            for phase in stimuli.phases:
                if phase not in self.played:
                    self.played[phase] = self._played(stimuli, phase)

    def _played(self, stimuli: Stimuli, phase: Phase) -> Encoding:
        trials = [trial for trial in stimuli.trials if trial.test == (phase is stimuli.test)]
        if other := self.encodings[None].other_audio:
            heard = among(phase.sounds, replace(phase.sounds, clips=other))
            refuse(
                f"{stimuli.path}: the encoder learned from these stimuli. Take them out of "
                "encoder.fit_on.audio.",
                [f"line {trial.line}" for trial in trials if heard[trial.sound]],
            )
        encoding = self.encode_new(phase.sounds, phase.snr)
        if "codes" in self.wanted:
            audible = encoding.has_features
            refuse(
                f"{stimuli.path}: stimuli are too short to hold a pair of codes. Lengthen them, "
                "or add a shorter lag to encoder.lags.",
                [f"line {trial.line}" for trial in trials if not audible[trial.sound]],
            )
        return encoding

    def admit(self, probe: "Component", stimuli: Stimuli) -> None:
        """A test on what was learned from would measure the memory of that very recording."""
        training = self.corpus.take(self.rows("train"))
        early = among(stimuli.familiarisation.sounds, training)
        tested = among(stimuli.test.sounds, training)
        refuse(
            f"{stimuli.path}: test stimuli are training utterances of {self.corpus.source}, so the "
            "test would not be fair. Use other recordings, or take these out of the corpus.",
            [f"line {test.line}" for test in stimuli.tests if tested[test.sound]],
        )
        if early.any():
            wording = "{file} familiarises with {count:#training utterance} of the corpus."
            self.notes.append(note(wording, file=stimuli.path.name, count=int(early.sum())))
        self.stimuli[stimuli_key(probe)] = stimuli

    def _codes(self, snr: float | None) -> Encoding:
        if "codes" not in self.wanted:
            return self._silence(self.corpus)
        encoding = self._encoder.encode(_audible(self.corpus), self.rows("train"), snr)
        if not isinstance(encoding, Encoding) or len(encoding.symbols) != len(self.corpus):
            raise InputError(f"{self.encoder.kind} must give an Encoding of every utterance.")
        return _as_phonemes(encoding, self.corpus)

    def check_audible(self, memory: "Memory") -> None:
        """Refuse a memory from elsewhere, if it would hear nothing of what was encoded."""
        if (form := form_heard(type(memory))) not in self.wanted:
            raise InputError(
                f"A {type(memory).__name__} memory hears {form}, and no learner of this scenario "
                "does. Add a learner of its kind to the scenario."
            )
        as_heard(memory, encoded(self.encodings[None], 0, {}))  # its codebooks may refuse

    def samples(self, row: int) -> np.ndarray:
        """The sound of a held-out row, at 16 kHz, for a probe that `needs_sound`."""
        return self._held_out("sound", row).frames.ravel()

    def mfccs(self, row: int) -> Speech:
        """Of a held-out row, whatever the encoder, for a probe that `needs_frames`."""
        return self._held_out("mfccs", row)

    def _held_out(self, form: str, row: int) -> Speech:
        assert self.parts[row] != TRAIN
        return self.held_out[form][int(np.count_nonzero(self.parts[:row] != TRAIN))]

    @property
    def has_codebooks(self) -> bool:
        """Whether its learners of codes do."""
        return bool(self.corpus.clips) and issubclass(self.encoder.cls, Hac)

    @property
    def state(self) -> tuple:
        """Changes with all that is added to it once it is made."""
        added = self.notes, self.encodings, self.wanted, self.stimuli, self.played, vars(self)
        return *map(len, added), len(self.held_out)

    @property
    def files(self) -> list[Frames]:
        """What lies in the cache, and does not travel with a pickle of this."""
        encodings = *self.encodings.values(), *self.played.values()
        files = [*self.held_out.values(), *(encoding.frames for encoding in encodings)]
        return [file for file in files if file]

    @cached_property
    def size(self) -> tuple[int, int]:
        return self._encoder.size(self.corpus)

    @cached_property
    def training_size(self) -> tuple[int, int, int, int, int]:
        """In utterances, entries of features, possible features, words and keywords."""
        corpus = self.corpus
        rows = self.rows("train")
        per_token, features = self.size
        return (
            len(rows),
            per_token * int(corpus.tokens[rows].sum()),
            features,
            len(np.unique(corpus.symbols.take(rows).ids)) if corpus.medium == "text" else 0,
            len({word for row in rows.tolist() for word in corpus.keywords[row]}),
        )

    @cached_property
    def key(self) -> str:
        """Names the utterances and their split."""
        corpus = self.corpus
        ours = [corpus.factor(name) for name in (SENTENCE_TYPE, LANGUAGE) if name in corpus.table]
        words = [dict(own) for own in (corpus.word_languages, corpus.concepts) if own]
        return digest(corpus.digest, self.parts, *chain(*ours), *words)

    def heard_key(self, memory: type["Memory"]) -> str:
        """Names what this kind of memory hears of them, whoever else is listening."""
        clean = self.encodings[None]
        if clean.frames and (memory.hears_frames or clean.is_uncoded):
            frames = clean.frames.name, clean.frames.weights
            coding = [] if memory.hears_frames else [repr(clean.coding)]
            return digest(self.key, *frames, self.encoder.source, self.seed, *coding)
        return self._codes_key

    def played_key(self, stimuli: Stimuli, memory: type["Memory"]) -> list[str]:
        """The same for stimuli."""
        keys = []
        for phase in stimuli.phases:
            played = self.played[phase]
            if played.frames and (memory.hears_frames or played.is_uncoded):
                keys.append(played.frames.name)
            else:
                keys.append(digest(played.symbols.keys[played.symbols.ids], played.symbols.offsets))
        return keys

    @cached_property
    def _codes_key(self) -> str:
        clean = self.encodings[None]
        form = clean.lags, clean.singles, clean.streams, clean.words, self.encoder.source
        symbols = clean.symbols
        return digest(self.key, form, symbols.vocabulary, symbols.ids, symbols.offsets, self.seed)


def _audible(corpus: Corpus) -> Corpus:
    """No encoder gets the boundaries between the words of phonemes."""
    if not corpus.phonemes:
        return corpus
    return replace(corpus, symbols=corpus.phonemes.symbols, phonemes=None)


def _as_phonemes(encoding: Encoding, corpus: Corpus) -> Encoding:
    if not corpus.phonemes:
        return encoding
    return replace(encoding, words=False, vowels=corpus.phonemes.vowels)


def stimuli_key(probe: "Component") -> str:
    """What a probe plays does not depend on when it looks, which `watch` may change."""
    values = {key: value for key, value in probe.values.items() if key not in _WHEN_IT_LOOKS}
    return digest(probe.kind, values)


def form_heard(memory: type["Memory"]) -> str:
    return "frames" if memory.hears_frames else "codes"

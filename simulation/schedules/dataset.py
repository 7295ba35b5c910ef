"""A corpus made ready for runs: chosen, split and encoded, once and in the parent process."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, blaming, listing, refuse
from firstwords.encoders.basics.excerpts import collecting
from firstwords.encoders.basics.names import digest, fold, seed_for
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.corpora.leakage import among, refuse_shared_recordings, what_is_shared
from firstwords.encoders.corpora.reader import AudioOptions, CorpusOptions, TextOptions
from firstwords.encoders.corpora.selection import coded, mask_keywords, select
from firstwords.encoders.corpora.sharing import shareable
from firstwords.encoders.corpora.split import PARTS, TRAIN, divide, only_tested
from firstwords.encoders.corpus import PICTURE, SENTENCE_TYPE, Corpus
from firstwords.encoders.encoder import Encoder, Encoding
from firstwords.encoders.pictures.features import Album, read_album
from firstwords.encoders.pictures.gallery import Gallery
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.sources import find_pictures
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import FrontEnd, Preprocessing
from firstwords.encoders.speech.waveform import Waveform
from firstwords.encoders.stimuli.trials import Phase, Stimuli
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.schedules.shelf import MOST_HELD, Shelf, Shelved

if TYPE_CHECKING:
    from firstwords.agents.memory import Memory
    from firstwords.simulation.scenario.components import Component
    from firstwords.simulation.scenario.point import Point

_WHEN_IT_LOOKS = {"every", "at", "unit", "stages"}
_OF_A_GALLERY = {"held_out", "prototypes", "thumbnails"}  # options that leave an album as it is


@dataclass(eq=False)
class Dataset:
    """`encodings` holds one for each level of noise, under None for none, once `encode` has run.

    Only what is `wanted` is made: "codes" and "frames" for learners, and "sound" for probes.
    """

    corpus: Corpus
    parts: np.ndarray
    encoder: "Component"
    seed: int
    notes: list[Note | str]
    encodings: dict[float | None, Encoding] = field(default_factory=dict)
    wanted: set[str] = field(default_factory=set)
    sound: Frames | None = None  # of the held-out rows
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
        return self.stimuli.get(_asking(probe))

    def encode_new(self, stimuli: Corpus, snr: float | None = None) -> Encoding:
        """Utterances from outside the corpus, as its learners would hear them."""
        if stimuli.medium != self.corpus.medium:
            raise InputError(
                f"{stimuli.source} is {stimuli.medium}, and the learners hear {self.corpus.medium}."
            )
        if "codes" not in self.wanted:
            return self._with_frames(self._silence(stimuli), stimuli, snr)
        codes = self._encoder.encode_new(stimuli, self.encodings[None].fitted, snr)
        return self._with_frames(codes, stimuli, snr)

    def _with_frames(self, codes: Encoding, corpus: Corpus, snr: float | None) -> Encoding:
        wanted = "frames" in self.wanted
        return replace(codes, frames=self._encoder.frames(corpus, snr)) if wanted else codes

    def _silence(self, corpus: Corpus) -> Encoding:
        none, notes = Symbols.of([()] * len(corpus)), self.front_end.notes()
        return Encoding(none, notes=notes, fitted_on=np.zeros(0, int))

    def encode(self, noise: Iterable[float | None]) -> None:
        for snr in [None, *noise]:
            if snr not in self.encodings:
                self.encodings[snr] = self._with_frames(self._codes(snr), self.corpus, snr)
        if "sound" in self.wanted and not self.sound:
            held_out = [self.corpus.clips[row] for row in np.flatnonzero(self.parts != TRAIN)]
            self.sound = Frames(held_out, Waveform(), Preprocessing())
        for stimuli in self.stimuli.values():
            for phase in (x for x in stimuli.phases if x not in self.played):
                self.played[phase] = self._played(stimuli, phase)

    def _played(self, stimuli: Stimuli, phase: Phase) -> Encoding:
        trials = [x for x in stimuli.trials if x.test == (phase is stimuli.test)]
        if other := self.encodings[None].other_audio:
            heard = among(phase.sounds, replace(phase.sounds, clips=other))
            refuse(
                f"{stimuli.path}: the encoder learned from these stimuli. Take them out of "
                "encoder.fit_on.audio.",
                [f"line {x.line}" for x in trials if heard[x.sound]],
            )
        encoding = self.encode_new(phase.sounds, phase.snr)
        if "codes" in self.wanted:
            features = np.diff(encoding.sparse_counts[2])
            refuse(
                f"{stimuli.path}: stimuli are too short to hold a pair of codes. Lengthen them, "
                "or add a shorter lag to encoder.lags.",
                [f"line {x.line}" for x in trials if not features[x.sound]],
            )
        return encoding

    def admit(self, probe: "Component", stimuli: Stimuli) -> None:
        """A test on what was learned from would measure the memory of that very recording."""
        training = self.corpus.take(self.rows("train"))
        early, tested = (among(x.sounds, training) for x in (stimuli.familiarisation, stimuli.test))
        refuse(
            f"{stimuli.path}: test stimuli are training utterances of {self.corpus.source}, so the "
            "test would not be fair. Use other recordings, or take these out of the corpus.",
            [f"line {x.line}" for x in stimuli.tests if tested[x.sound]],
        )
        if early.any():
            wording = "{file} familiarises with {count:#training utterance} of the corpus."
            self.notes.append(note(wording, file=stimuli.path.name, count=int(early.sum())))
        self.stimuli[_asking(probe)] = stimuli

    def _codes(self, snr: float | None) -> Encoding:
        if "codes" not in self.wanted:
            return self._silence(self.corpus)
        encoding = self._encoder.encode(self.corpus, self.rows("train"), snr)
        if not isinstance(encoding, Encoding) or len(encoding.symbols) != len(self.corpus):
            raise InputError(f"{self.encoder.kind} must give an Encoding of every utterance.")
        return encoding

    def check_audible(self, memory: "Memory") -> None:
        """Refuse a memory from elsewhere, if it would hear nothing of what was encoded."""
        if (form := _hears(type(memory))) not in self.wanted:
            raise InputError(
                f"A {type(memory).__name__} memory hears {form}, and no learner of this scenario "
                "does. Add a learner of its kind to the scenario."
            )

    def samples(self, row: int) -> np.ndarray:
        """The sound of a held-out row, at 16 kHz, for a probe that `needs_sound`."""
        assert self.sound and self.parts[row] != TRAIN
        return self.sound[int(np.count_nonzero(self.parts[:row] != TRAIN))].frames.ravel()

    @property
    def state(self) -> tuple:
        """Changes with all that is added to it once it is made."""
        added = self.notes, self.encodings, self.wanted, self.stimuli, self.played, vars(self)
        return *map(len, added), bool(self.sound)

    @property
    def files(self) -> list[Frames]:
        """What lies in the cache, and does not travel with a pickle of this."""
        encodings = *self.encodings.values(), *self.played.values()
        return [x for x in (self.sound, *(y.frames for y in encodings)) if x]

    @cached_property
    def size(self) -> tuple[int, int]:
        return self._encoder.size(self.corpus)

    @cached_property
    def training_size(self) -> tuple[int, int, int, int, int]:
        """In utterances, entries of features, possible features, words and keywords."""
        corpus, rows, (per_token, features) = self.corpus, self.rows("train"), self.size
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
        typed = [self.corpus.factor(SENTENCE_TYPE)[0]] if SENTENCE_TYPE in self.corpus.table else []
        return digest(self.corpus.digest, self.parts, *typed)

    def heard_key(self, memory: type["Memory"]) -> str:
        """Names what this kind of memory hears of them, whoever else is listening."""
        frames = self.encodings[None].frames
        if memory.hears_frames and frames:
            return digest(self.key, frames.name, frames.weights, self.encoder.source, self.seed)
        return self._codes_key

    def played_key(self, stimuli: Stimuli, memory: type["Memory"]) -> list[str]:
        """The same for stimuli."""
        return [
            x.frames.name if memory.hears_frames and x.frames else digest(x.keys, x.symbols.offsets)
            for x in map(self.played.__getitem__, stimuli.phases)
        ]

    @cached_property
    def _codes_key(self) -> str:
        clean = self.encodings[None]
        form = clean.lags, clean.singles, clean.streams, clean.words, self.encoder.source
        symbols = clean.symbols
        return digest(self.key, form, symbols.vocabulary, symbols.ids, symbols.offsets, self.seed)


class Datasets:
    """Makes each corpus and each dataset once, however many runs share it."""

    def __init__(self) -> None:
        self._read: dict[str, Corpus] = {}
        self._kept: dict = {}
        self._selected: dict[str, Corpus] = {}
        self._generated: list[str] = []  # keys of those two, which can be made again
        self._datasets = Shelf()
        self._shelved: dict[str, Shelved] = {}
        self._stimuli: dict[str, Stimuli | None] = {}
        self._albums: dict[str, Album] = {}
        self._galleries: dict[tuple, Gallery] = {}

    def read(self, source: "Component", seed: int) -> Corpus:
        later = TextOptions if isinstance(source.options, TextOptions) else CorpusOptions
        settings = {k: v for k, v in source.described().items() if k not in later.model_fields}
        if isinstance(source.options, AudioOptions):
            settings["where"] = source.options.where  # it decides which recordings are opened
        elif isinstance(source.options, TextOptions):
            settings["coded"] = source.options.annotations, source.options.skip_unmatched
        key = digest(settings, seed if source.cls.seeded else None)
        if key not in self._read:
            reader = source.make(seed)
            reader.kept = self._kept
            # A folder keeps nothing of a corpus, though it may share a file with a gold lexicon.
            with collecting(None):
                self._read[key] = coded(reader.read(), source.options)
            self._keep(key, source, self._read[key])
        return self._read[key]

    def _keep(self, key: str, source: "Component", corpus: Corpus) -> None:
        if not source.cls.seeded or getattr(source.options, "path", None):
            self._datasets.share(
                corpus, corpus.table, corpus.keywords, corpus.symbols, corpus.clips
            )
            return
        self._generated.append(key)
        if len(self._generated) > 2 * MOST_HELD:
            oldest = self._generated.pop(0)
            del (self._read if oldest in self._read else self._selected)[oldest]

    def get(self, point: "Point", replicate: int) -> Dataset:
        return self.shelved(point, replicate).get()

    def shelved(self, point: "Point", replicate: int) -> Shelved:
        spec, source = point.spec, point.corpus
        seed = seed_for(spec.seed, replicate) if spec.redraw else spec.seed
        chosen = digest(source.described(), seed if source.cls.seeded else None)
        if chosen not in self._selected:
            self._selected[chosen] = select(self.read(source, seed), source.options)
            self._keep(chosen, source, self._selected[chosen])
        corpus = self._selected[chosen]
        with blaming("corpus.split"):
            unheard = only_tested(corpus, source.options.split, replicate)
        if (album := self._album(point, corpus)) and (shared := album.shared_by):
            corpus = replace(corpus, same_picture=shared)
        key = digest(chosen, seed, unheard, point.encoder.described(), corpus.same_picture)
        if key not in self._datasets:
            self._datasets[key] = _prepare(corpus, point, seed, replicate)
        dataset = self._datasets[key]
        dataset.wanted |= {_hears(learner.cls) for learner in point.learners.values()}
        if any(x.cls.needs_sound(x.options, corpus) for x in point.probes.values()):
            dataset.wanted.add("sound")
        # Only in text does the reading of stimuli depend on more than the corpus's keywords.
        reading = corpus.medium, corpus.keyword_names, chosen if corpus.medium == "text" else ""
        for name, probe in point.probes.items():
            with blaming(f"probes.{name}"):
                if (asked := digest(_asking(probe), reading)) not in self._stimuli:
                    self._stimuli[asked] = probe.cls.stimuli_for(probe.options, corpus)
                if (stimuli := self._stimuli[asked]) and not dataset.stimuli_of(probe):
                    dataset.admit(probe, stimuli)
        return self._shelved.setdefault(key, Shelved(self._datasets, key))

    def _album(self, point: "Point", corpus: Corpus) -> Album | None:
        if (options := point.spec.visual).code != "pictures":
            return None
        listed = corpus.digest if PICTURE in corpus.table else corpus.keyword_names
        read = options.model_dump(include=set(PictureOptions.model_fields) - _OF_A_GALLERY)
        table = getattr(point.corpus.options, "path", None) or Path()
        if (key := digest(listed, read, table)) not in self._albums:
            folder = table if table.is_dir() else table.parent
            self._albums[key] = read_album(find_pictures(options, corpus, folder), options)
        return self._albums[key]

    def visual_code(self, point: "Point", dataset: Dataset) -> VisualCode:
        options, corpus, gallery = point.spec.visual, dataset.corpus, None
        if album := self._album(point, corpus):
            chosen = digest(options.model_dump(include=_OF_A_GALLERY))
            key = album, dataset.key, dataset.seed, chosen
            if key not in self._galleries:
                self._galleries[key] = Gallery.of(
                    album, corpus, dataset.parts, options, dataset.seed
                )
            gallery = self._galleries[key]
        code = VisualCode.of(options, corpus.keyword_names, gallery)
        if PICTURE in corpus.table and not gallery:
            wording = (
                "The corpus's pictures are not shown. That takes `visual: {{code: pictures}}`."
            )
            return replace(code, notes=(*code.notes, note(wording)))
        return code


def _asking(probe: "Component") -> str:
    """What a probe plays does not depend on when it looks, which `watch` may change."""
    values = {key: value for key, value in probe.values.items() if key not in _WHEN_IT_LOOKS}
    return digest(probe.kind, values)


def _hears(memory: type["Memory"]) -> str:
    return "frames" if memory.hears_frames else "codes"


def _prepare(corpus: Corpus, point: "Point", seed: int, replicate: int) -> Dataset:
    if corpus.medium not in point.encoder.cls.media:
        raise InputError(
            f"encoder.kind: {point.encoder.kind} hears {listing(point.encoder.cls.media)}, but "
            f"{corpus.source} is {corpus.medium}. Use a scenario for {corpus.medium}; "
            "`firstwords list` shows them."
        )
    with blaming("corpus.split"):
        parts, how = divide(corpus, point.corpus.options.split, seed, replicate)
    refuse_shared_recordings(corpus, parts)
    corpus = mask_keywords(corpus, point.corpus.options, parts)
    notes: list[Note | str] = [
        *corpus.notes,
        *([how] if (parts != TRAIN).any() else []),
        *what_is_shared(corpus, parts),
    ]
    if point.corpus.options.shuffle_keywords:
        notes.append("This is a control: the training keywords were dealt out at random.")
    return Dataset(corpus, parts, point.encoder, seed, notes)

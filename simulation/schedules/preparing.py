"""From a scenario's corpus to its datasets: each is read, chosen and split only once."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from firstwords.encoders.basics.errors import InputError, blaming, listing
from firstwords.encoders.basics.excerpts import collecting
from firstwords.encoders.basics.names import digest, seed_for
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.corpora.leakage import refuse_shared_recordings, what_is_shared
from firstwords.encoders.corpora.reader import AudioOptions, CorpusOptions, TextOptions
from firstwords.encoders.corpora.selection import coded, mask_keywords, select
from firstwords.encoders.corpora.split import TRAIN, divide, only_tested
from firstwords.encoders.corpus import PICTURE, Corpus
from firstwords.encoders.pictures.features import Album, read_album
from firstwords.encoders.pictures.gallery import Gallery
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.sources import find_pictures
from firstwords.encoders.stimuli.trials import Stimuli
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.schedules.dataset import Dataset, form_heard, stimuli_key
from firstwords.simulation.schedules.store import MOST_HELD, DatasetHandle, DatasetStore

if TYPE_CHECKING:
    from firstwords.simulation.scenario.components import Component
    from firstwords.simulation.scenario.point import Point

_OF_A_GALLERY = {"held_out", "prototypes", "thumbnails"}  # options that leave an album as it is


class Datasets:
    """Makes each corpus and each dataset once, however many runs share it."""

    def __init__(self, shown_live: bool = False) -> None:
        self._shown_live = shown_live
        self._read: dict[str, Corpus] = {}
        self._kept: dict = {}
        self._selected: dict[str, Corpus] = {}
        self._generated: list[str] = []  # keys of those two, which can be made again
        self._store = DatasetStore()
        self._handles: dict[str, DatasetHandle] = {}
        self._stimuli: dict[str, Stimuli | None] = {}
        self._albums: dict[str, Album] = {}
        self._galleries: dict[tuple, Gallery] = {}

    def read(self, source: "Component", seed: int) -> Corpus:
        later = TextOptions if isinstance(source.options, TextOptions) else CorpusOptions
        given = source.described()
        settings = {name: given[name] for name in given if name not in later.model_fields}
        if isinstance(source.options, AudioOptions):
            settings["where"] = source.options.where  # it decides which recordings are opened
        elif isinstance(source.options, TextOptions):
            settings["coded"] = source.options.annotations, source.options.skip_unmatched
            settings["as said"] = bool(source.options.phonemise)  # which rules out lemmas
        key = digest(settings, seed if _is_seeded(source) else None)
        if key not in self._read:
            reader = source.make(seed)
            reader.kept = self._kept
            # A folder keeps nothing of a corpus, though it may share a file with a gold lexicon.
            with collecting(None):
                self._read[key] = coded(reader.read(), source.options)
            self._keep(key, source, self._read[key])
        return self._read[key]

    def _keep(self, key: str, source: "Component", corpus: Corpus) -> None:
        if not _is_seeded(source) or getattr(source.options, "path", None):
            self._store.share(corpus, corpus.table, corpus.keywords, corpus.symbols, corpus.clips)
            return
        self._generated.append(key)
        if len(self._generated) > 2 * MOST_HELD:
            oldest = self._generated.pop(0)
            held = self._read if oldest in self._read else self._selected
            del held[oldest]

    def get(self, point: "Point", replicate: int) -> Dataset:
        return self.handle(point, replicate).get()

    def handle(self, point: "Point", replicate: int) -> DatasetHandle:
        """To the replicate's dataset, which is told what this point's runs will need of it."""
        seed = seed_for(point.spec.seed, replicate) if point.spec.redraw else point.spec.seed
        chosen, corpus = self._select(point.corpus, seed)
        with blaming("corpus.split"):
            unheard = only_tested(corpus, point.corpus.options.split, replicate)
        album = self._album(point, corpus)
        if album and album.shared_by:
            corpus = replace(corpus, same_picture=album.shared_by)

        key = digest(chosen, seed, unheard, point.encoder.described(), corpus.same_picture)
        if key not in self._store:
            self._store[key] = _prepare(corpus, point, seed, replicate)
        dataset = self._store[key]
        dataset.wanted |= {form_heard(learner.cls) for learner in point.learners.values()}
        for name, probe in point.probes.items():
            if probe.cls.needs_sound(probe.options, corpus):
                dataset.wanted.add("sound")
            if probe.cls.needs_frames and corpus.clips:
                dataset.wanted |= {"frames", "mfccs"}
            with blaming(f"probes.{name}"):
                stimuli = self._stimuli_for(probe, corpus, chosen)
                if stimuli and not dataset.stimuli_of(probe):
                    dataset.admit(probe, stimuli)
        return self._handles.setdefault(key, DatasetHandle(self._store, key))

    def _select(self, source: "Component", seed: int) -> tuple[str, Corpus]:
        """The utterances that the corpus's options choose, with their key."""
        key = digest(source.described(), seed if _is_seeded(source) else None)
        if key not in self._selected:
            self._selected[key] = select(self.read(source, seed), source.options)
            self._keep(key, source, self._selected[key])
        return key, self._selected[key]

    def _stimuli_for(self, probe: "Component", corpus: Corpus, chosen: str) -> Stimuli | None:
        # Only in text does the reading of stimuli depend on more than the corpus's keywords.
        reading = corpus.medium, corpus.keyword_names, chosen if corpus.medium == "text" else ""
        key = digest(stimuli_key(probe), reading)
        if key not in self._stimuli:
            self._stimuli[key] = probe.cls.stimuli_for(probe.options, corpus)
        return self._stimuli[key]

    def _album(self, point: "Point", corpus: Corpus) -> Album | None:
        options = point.spec.visual
        if options.code != "pictures":
            return None
        listed = corpus.digest if PICTURE in corpus.table else corpus.keyword_names
        read = options.model_dump(include=set(PictureOptions.model_fields) - _OF_A_GALLERY)
        table = getattr(point.corpus.options, "path", None) or Path()
        key = digest(listed, read, table)
        if key not in self._albums:
            folder = table if table.is_dir() else table.parent
            self._albums[key] = read_album(find_pictures(options, corpus, folder), options)
        return self._albums[key]

    def visual_code(self, point: "Point", dataset: Dataset) -> VisualCode:
        options = point.spec.visual
        corpus = dataset.corpus
        gallery = None
        if album := self._album(point, corpus):
            chosen = digest(options.model_dump(include=_OF_A_GALLERY))
            key = album, dataset.key, dataset.seed, chosen
            if key not in self._galleries:
                self._galleries[key] = Gallery.of(
                    album, corpus, dataset.parts, options, dataset.seed, self._shown_live
                )
            gallery = self._galleries[key]
        code = VisualCode.of(options, corpus.keyword_names, gallery)
        if PICTURE in corpus.table and not gallery:
            wording = (
                "The corpus's pictures are not shown. That takes `visual: {{code: pictures}}`."
            )
            return replace(code, notes=(*code.notes, note(wording)))
        return code


def _is_seeded(source: "Component") -> bool:
    return bool(source.cls.depends_on_the_seed(source.options))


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

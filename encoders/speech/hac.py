"""Histograms of acoustic co-occurrences (Van hamme, 2008), as in the ACORNS paper."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.encoders import audio
from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.describing import Detail, Label, Study, on_audio
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import Settings, Several, UserPath
from firstwords.encoders.corpora.spoken.folders import audio_files
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.encoder import Encoder, Encoding, Lags, Timing
from firstwords.encoders.speech import codebooks
from firstwords.encoders.speech.coding import Coding
from firstwords.encoders.speech.frames import Frames, frames_key
from firstwords.encoders.speech.front_end import FrontEnd, Preprocessing
from firstwords.encoders.speech.front_ends import AnyFrontEnd
from firstwords.encoders.speech.mfcc import Mfcc
from firstwords.encoders.symbols import Symbols

_VERSION = 2  # raise it when the same frames give other codes


def _quantised(study: Study) -> bool:
    return on_audio(study) and study.codes_heard


def _grown(study: Study) -> bool:
    return _quantised(study) and study.codebooks_from == "heard"


def _fitted(study: Study) -> bool:
    return _quantised(study) and study.codebooks_from == "corpus"


class FitOn(Settings):
    """The audio on which codebooks are fitted beforehand, if not all the training utterances."""

    speakers: Annotated[Several[str], Label("the speakers on whom the codebooks were fitted")] = []
    """Fit the codebooks on these speakers' training audio only."""
    audio: Annotated[UserPath | None, Label("the audio on which the codebooks were fitted")] = None
    """Fit them on a separate folder of audio instead."""


class Hac(Encoder):
    """Frames, three codebooks, and counts of code pairs. A `units` corpus already has its codes."""

    details = (
        Detail(
            "Learners received each utterance as its units.", when=lambda study: not on_audio(study)
        ),
        Detail(
            "Frames were quantised with k-means codebooks, which took in turn the cepstra, the "
            "deltas and the delta-deltas, as far as there were codebooks.",
            when=lambda study: _quantised(study) and study.front_end["kind"] == "mfcc",
        ),
        Detail(
            "Frames were quantised with k-means codebooks, each of which took an equal part of a "
            "frame.",
            when=lambda study: _quantised(study) and study.front_end["kind"] != "mfcc",
        ),
        Detail(
            "Each learner grew its own codebooks, without labels, from the speech that it had "
            "heard so far. Until a codebook was full, each utterance added a code for every ten "
            "frames, at the frames that most lessened its squared error. Each code then moved to "
            "the running mean of its frames {@macqueen1967}.",
            when=_grown,
        ),
        Detail(
            "These were fitted before learning, without labels, on at most about 100,000 frames "
            "of the training audio.",
            when=lambda study: _fitted(study) and not study.fit_on["audio"],
        ),
        Detail(
            "These were fitted before learning, without labels, on at most about 100,000 frames "
            "of separate audio.",
            when=lambda study: _fitted(study) and study.fit_on["audio"],
        ),
        Detail(
            "An utterance's features were its counts of pairs of codes some frames apart, a "
            "histogram of acoustic co-occurrences {@vanhamme2008}.",
            when=lambda study: study.pairs_counted and on_audio(study),
        ),
        Detail(
            "An utterance's features were its counts of pairs of codes some units apart, a "
            "histogram of acoustic co-occurrences {@vanhamme2008}.",
            when=lambda study: study.pairs_counted and not on_audio(study),
        ),
    )

    media = ("audio", "units")

    class Options(Settings):
        front_end: Annotated[AnyFrontEnd, Label("the front end", when=on_audio)] = Mfcc()
        """What makes the frames, for every learner: `mfcc`, `npy` or `pretrained`."""
        codebooks: Annotated[
            list[Annotated[int, Field(ge=2, le=2048)]],
            Field(min_length=1, max_length=3),
            Label("the sizes of the codebooks", when=_quantised),
        ] = [150, 150, 100]
        """The number of codes for the cepstra, their deltas and their delta-deltas. With another
        front end, each codebook takes an equal part of the frame."""
        lags: Annotated[
            Lags,
            Field(min_length=1),
            Label("the lags of the pairs", when=lambda study: study.pairs_counted),
        ] = [2, 5]
        """The distances at which pairs of codes count, in frames (10 ms for MFCCs) or units."""
        trim: Annotated[bool, Label("silence trimmed from both ends", when=on_audio)] = True
        """Drop the silence before and after each utterance."""
        subtract_mean: Annotated[
            bool, Label("each utterance's mean frame subtracted", when=on_audio, optional=True)
        ] = False
        """Subtract each utterance's mean frame, which removes some speaker information."""
        codebooks_from: Annotated[
            Literal["heard", "corpus"],
            Label(
                "what the codebooks learned from",
                {"heard": "what the learner had heard", "corpus": "audio given beforehand"},
                when=_quantised,
            ),
        ] = "heard"
        """`heard`: each learner grows its own, from what it has heard so far. `corpus`: they are
        fitted beforehand on all the training audio, as in the ACORNS paper."""
        fit_on: Annotated[FitOn, Label("what the codebooks were fitted on", when=_fitted)] = FitOn()
        """Fit them beforehand on other audio than that. This implies `codebooks_from: corpus`."""

        @model_validator(mode="after")
        def _fitting_is_beforehand(self) -> Self:
            if self.fit_on != FitOn():
                if "codebooks_from" in self.model_fields_set and self.codebooks_from == "heard":
                    raise ValueError("fit_on fits the codebooks beforehand. Remove codebooks_from")
                vars(self)["codebooks_from"] = "corpus"
            return self

    def size(self, corpus: Corpus) -> tuple[int, int]:
        sizes = self.options.codebooks if corpus.clips else [len(corpus.symbols.vocabulary)]
        lags = len(self.options.lags)
        return lags * len(sizes), lags * sum(size**2 for size in sizes)

    def encode(self, corpus: Corpus, training: np.ndarray, snr: float | None = None) -> Encoding:
        other: tuple[Clip, ...] = ()
        if corpus.medium == "units":
            for key in ("front_end", "codebooks", "trim", "subtract_mean", "fit_on"):
                if getattr(self.options, key) != self.Options.model_fields[key].default:
                    raise InputError(
                        f"encoder.{key} does not apply, since {corpus.source} came as codes. "
                        "Remove it."
                    )
            books, fitted_on = None, np.zeros(0, int)
            heard = note("The corpus came as codes, so no codebook was fitted here.")
        elif self.options.codebooks_from == "heard":
            books, fitted_on = None, np.zeros(0, int)
            heard = note("Each learner's codebooks grew from what it had heard so far, unlabelled.")
        else:
            clips, fitted_on, heard = self._audio_to_fit(corpus, training)
            books = self._codebooks(clips, fitted_on)
            if self.options.fit_on.audio:  # which may hold some of the corpus's own recordings
                other = clips
                same = {x.content for x in clips} | {x.path.resolve() for x in clips}
                fitted_on = np.flatnonzero(
                    [x.content in same or x.path.resolve() in same for x in corpus.clips]
                )
        encoding = self.encode_new(corpus, books, snr)
        notes = *self.front_end.notes(), heard, *self._without_pairs(corpus, encoding)
        return replace(encoding, notes=notes, fitted_on=fitted_on, other_audio=other)

    def _without_pairs(self, corpus: Corpus, encoding: Encoding) -> list[Note]:
        """Any corpus has a few utterances such as "oh". If most are, the lags do not suit it."""
        lag = min(self.options.lags)
        short = np.count_nonzero(~encoding.has_features)
        if short > len(corpus) / 2:
            raise InputError(
                f"{corpus.source}: {short:,} of {len(corpus):,} utterances are too short to hold "
                f"a pair of codes at lag {lag}. Add a shorter lag to encoder.lags."
            )
        wording = (
            "No pair of codes at lag {lag} fits in {short:#utterance}, in which a learner that "
            "counts pairs hears nothing."
        )
        return [note(wording, lag=lag, short=int(short))] if short else []

    def encode_new(
        self, stimuli: Corpus, fitted: list[np.ndarray] | None, snr: float | None = None
    ) -> Encoding:
        lags = tuple(self.options.lags)
        if not stimuli.clips:
            return Encoding(stimuli.symbols, lags, singles=False)
        frames = None
        if fitted:
            coding = self._coding([book.shape[1] for book in fitted], fitted)
            symbols, timing = self._codes(stimuli, coding, snr)
        else:
            frames = self.frames(stimuli, snr)
            streams = self.front_end.streams(frames.width, len(self.options.codebooks))
            coding = self._coding([stream.stop - stream.start for stream in streams], [])
            symbols = Symbols.of([()] * len(stimuli))
            timing = Timing(frames.step, frames.onsets)
        return Encoding(
            symbols,
            lags,
            singles=False,
            streams=len(coding.sizes),
            timing=timing,
            frames=frames,
            fitted=fitted,
            coding=coding,
        )

    def _coding(self, widths: list[int], fitted: list[np.ndarray]) -> Coding:
        options = self.options
        front_end = self.front_end.meaning() + (" subtract_mean" if options.subtract_mean else "")
        sizes = tuple(options.codebooks)
        return Coding(front_end, tuple(widths), sizes, tuple(options.lags), tuple(fitted))

    @property
    def front_end(self) -> FrontEnd:
        return self.options.front_end

    def preprocessing(self, snr: float | None = None, noise: Clip | None = None) -> Preprocessing:
        return replace(
            super().preprocessing(snr, noise),
            trim=self.options.trim,
            subtract_mean=self.options.subtract_mean,
        )

    def _audio_to_fit(
        self, corpus: Corpus, training: np.ndarray
    ) -> tuple[tuple[Clip, ...], np.ndarray, Note]:
        if folder := self.options.fit_on.audio:
            if self.options.fit_on.speakers:
                raise InputError("encoder.fit_on: give speakers or audio, not both.")
            names = audio_files(folder)
            if not names:
                raise InputError(
                    f"encoder.fit_on.audio: {folder} is not a folder with audio in it."
                )
            clips = audio.inspect([Clip(folder / name) for name in names], names, folder)
            held = [corpus.clips[row] for row in np.setdiff1d(np.arange(len(corpus)), training)]
            tested = {clip.content for clip in held} | {clip.path.resolve() for clip in held}
            refuse(
                f"encoder.fit_on.audio: {folder} holds test recordings.",
                [str(x.path) for x in clips if x.content in tested or x.path.resolve() in tested],
            )
            heard = note("The codebooks heard the audio in {folder}.", folder=folder.name)
            return clips, np.arange(len(clips)), heard
        speaker, names = corpus.factor("speaker")
        if wanted := self.options.fit_on.speakers:
            for name in wanted:
                if corpus.level("speaker", name) not in speaker[training]:
                    raise InputError(f"encoder.fit_on.speakers: '{name}' has no training audio.")
            training = training[corpus.matching({"speaker": wanted})[training]]
        heard = note(
            "The codebooks heard all {count} training utterances"
            + (" of {who:|the speakers that each split trains on}" if len(names) > 1 else "")
            + ", unlabelled.",
            count=len(training),
            who=listing(names[i] for i in np.unique(speaker[training])),
        )
        return corpus.clips, training, heard

    def _codebooks(self, clips: tuple[Clip, ...], rows: np.ndarray) -> list[np.ndarray]:
        sizes, front_end, clean = self.options.codebooks, self.front_end, self.preprocessing()

        def write(draft: Path) -> None:
            heard = Frames(clips, front_end, clean)
            streams = front_end.streams(heard.width, len(sizes))
            np.savez(draft, *codebooks.fit(heard, rows, streams, sizes, self.seed))

        name = digest(_VERSION, frames_key([clips[i] for i in rows], front_end, clean), sizes)
        with np.load(cached("codebooks", f"{name}-{self.seed}.npz", write)) as stored:
            return list(stored.values())

    def _codes(self, corpus: Corpus, coding: Coding, snr: float | None) -> tuple[Symbols, Timing]:
        books = coding.fitted

        def write(draft: Path) -> None:
            frames = self.frames(corpus, snr)
            streams = self.front_end.streams(frames.width, len(books))
            np.savez(
                draft,
                codes=codebooks.quantise(frames, streams, books).ravel(),
                offsets=frames.offsets * len(books),
                step=frames.step,
                onsets=frames.onsets,
            )

        heard = frames_key(corpus.clips, self.front_end, self.preprocessing(snr, corpus.noise))
        with np.load(cached("codes", f"{digest(_VERSION, heard, *books)}.npz", write)) as stored:
            symbols = Symbols(coding.names, stored["codes"], stored["offsets"])
            return symbols, Timing(float(stored["step"]), stored["onsets"])

"""Recordings listed in a manifest, or named after a pattern."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import field_validator

from firstwords.encoders import audio
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, blaming, listing, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.manifest import SPAN_COLUMNS, labels_of, only_labels, read_manifest
from firstwords.encoders.corpora.reader import AudioOptions, FileOptions, Reader
from firstwords.encoders.corpora.spoken.folders import locator, unlisted
from firstwords.encoders.corpora.spoken.patterns import USUAL_PATTERN, field_names, name_table
from firstwords.encoders.corpora.spoken.segments import clip_name, clips_of, refuse_other_durations
from firstwords.encoders.corpora.spoken.spans import refuse_spans_outside, spans_of
from firstwords.encoders.corpus import Clip, Corpus

_USED = ("file", "units", "start", "end", *SPAN_COLUMNS)


class Recordings(Reader):
    """A table with `file` and any `keywords`, or a folder of audio files named by their labels.

    A manifest may have `duration`, the seconds from `start`, in place of `end`. Otherwise it must
    match the audio, to 0.1 s. Only a file's last segment may have no end, and an `end` may pass the
    end of the file by 0.1 s. Segments are cut to the sample. A recording that is listed again with
    other keywords is refused. Audio files in the manifest's folder that it does not list are
    counted as left out.

    Channel numbers count from 0 if the column has a 0, and otherwise from 1. A column of nothing
    but 1s could mean either, and is refused unless the files are mono.

    In a folder, the pattern's extension stands for any audio extension. An audio file that does not
    fit is an error, and other files are counted as left out, apart from hidden ones. A name must
    fit in exactly one way, so a field holds the mark that parts it from its neighbour only if it
    has a `+`. Fields that touch part where digits begin or end: `{keyword}{take}.wav` reads
    `ball12.wav`. A subfolder may be the true label, as in `yes/0a1b_nohash_0.wav`, so the default
    pattern is refused if there are subfolders whose names are not also in the file names.

    An utterance that is too long is refused unread if the table or its header shows that, and
    otherwise once 5 minutes have been decoded. A file with no length in its header cannot be known
    to be truncated. A file other than WAV is decoded from its start, once in each run, and its
    segments wait in a temporary file, at 4 bytes a sample.

    Times are on the file's own clock, as a player shows it. Of several sound tracks, the default
    one is heard. In MP4, M4A and MOV files, 0 is the start of the edit list. In others it is the
    first picture or sound.

    - Where the audio starts late or drops out, the gap is silence. A segment that lies wholly in it
      is refused. AVI records when its audio starts, but no gaps.
    - Audio that starts before 0, or overlaps earlier audio, is not heard.
    - Audio whose timestamps are rounded, or stray briefly, is heard unbroken. A lasting difference
      of over 15 ms is made up.
    - Where the clock starts again, as in joined files, Ogg and MPEG streams play on. Others are
      refused.
    """

    about = "The corpus was recorded speech."
    reads_frames = True

    class Options(FileOptions, AudioOptions):
        pattern: Annotated[str, Label("the pattern of the file names", optional=True)] = (
            USUAL_PATTERN
        )
        """For a folder: how its files are named. Each `{field}` becomes a column. With `+`, as in
        `{keyword+}`, it may hold the mark that parts it from the next."""

        @field_validator("pattern")
        @classmethod
        def _names_the_keyword(cls, pattern: str) -> str:
            fields = field_names(pattern)
            if "keyword" not in fields or len(set(fields)) < len(fields):
                raise ValueError("the pattern needs {keyword}, and no field twice")
            return pattern

    def read(self) -> Corpus:
        path = self.options.path
        if path.is_dir():
            rows = name_table(path, self.options.pattern)
            note = prose(f"Labels come from file names, read as {self.options.pattern}.")
            return recorded(rows, path, rows.columns["file"], self.options).noting(note)
        if self.options.pattern != USUAL_PATTERN:
            raise InputError(
                f"corpus.pattern is for a folder with no manifest, but {path} gives the labels. "
                "Remove the pattern, or give the folder and set corpus.kind=recordings."
            )
        rows = read_manifest(path, "file", self.options.encoding)
        places = [
            f"{place_of(n)} ({x})" for n, x in zip(rows.lines, rows.columns["file"], strict=True)
        ]
        left_out = {
            "audio files that the manifest does not list": unlisted(
                path.parent, set(map(locator(path.parent), filter(None, rows.columns["file"])))
            ),
            "column of units, as the audio is used": int("units" in rows.columns),
        }
        rows.left_out.update({what: n for what, n in left_out.items() if n})
        labels = only_labels(rows, [*_USED, "duration", "channel"])
        return recorded(rows, path.parent, places, self.options).noting(*labels)


def recorded(
    rows: Table,
    folder: Path,
    places: list[str],
    options: AudioOptions,
    ids: list[str] | None = None,
) -> Corpus:
    """The corpus that a table of files under `folder` describes. Files are the default `ids`."""
    files = [name.replace("\\", "/") for name in rows.columns["file"]]
    clips = clips_of(rows, list(map(locator(folder), files)), places)
    listed = ids is None  # in annotations, two speakers may share a stretch
    ids = ids or list(map(clip_name, files, clips))
    table, keywords, notes = labels_of(rows, ids, _USED)
    spans = spans_of(rows, keywords, places)
    clips = [replace(clip, spans=own) for clip, own in zip(clips, spans, strict=True)]
    first: dict[Clip, int] = {}
    refuse(
        f"{rows.path}: recordings are listed again with other keywords. List each once, with its "
        "keywords split by |, or cut it with start and end.",
        [
            places[i]
            for i, clip in enumerate(clips)
            if keywords[first.setdefault(clip, i)] != keywords[i] and files[i] and listed
        ],
    )
    corpus = Corpus(
        str(rows.path),
        "audio",
        table,
        keywords,
        clips=tuple(clips),
        left_out=rows.left_out,
        notes=tuple(notes),
    )
    return _checked(corpus, rows, places, options)


def _checked(corpus: Corpus, rows: Table, places: list[str], options: AudioOptions) -> Corpus:
    """Open the recordings, but for those that `where` is going to leave out."""
    with blaming("corpus.where"):
        wanted = np.flatnonzero(corpus.matching(options.where)).tolist()
    if not options.skip_unusable:  # the table shows these, so no file need be opened
        refuse(
            f"{corpus.source}: segments last over the limit of {audio.LONGEST:.0f} s for one "
            "utterance. Cut them shorter, or leave them out with --set corpus.skip_unusable=true.",
            [places[row] for row in wanted if audio.is_cut_too_long(corpus.clips[row])],
        )
    found = dict(zip(wanted, audio.examine([corpus.clips[row] for row in wanted]), strict=True))
    sound = {row: x for row, x in found.items() if isinstance(x, Clip)}
    faults = {row: f"{places[row]}: {x}" for row, x in found.items() if isinstance(x, str)}
    if not (options.skip_unusable and sound):
        advice = prose(" Mend them, or leave them out with --set corpus.skip_unusable=true.")
        refuse(
            f"{corpus.source}: {len(faults)} of {len(found)} recordings cannot be used."
            + (advice if sound else ""),
            list(faults.values()),
            most=100,
        )
    refuse_other_durations(rows, sound, places)
    refuse_spans_outside(rows, sound, places)
    corpus = replace(corpus, clips=tuple(sound.get(i, x) for i, x in enumerate(corpus.clips)))
    if not faults:
        return corpus
    named = listing(f"{corpus.ids[row]}: {found[row]}" for row in faults)
    return replace(
        corpus.take(np.setdiff1d(np.arange(len(corpus)), list(faults))),
        left_out=corpus.left_out | {"recordings that cannot be used": len(faults)},
    ).noting(f"Recordings that cannot be used: {named}.")

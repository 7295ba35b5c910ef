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
    """A table with `file` and any `keywords`, or a folder of audio files named by their labels."""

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

"""Recordings with Praat TextGrids or ELAN files, as forced aligners and annotators write them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from firstwords.encoders import audio
from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import Several, UserPath
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.reader import AudioOptions, Reader
from firstwords.encoders.corpora.spoken.folders import (
    companions,
    fields_in_names,
    files_under,
    unlisted,
)
from firstwords.encoders.corpora.spoken.recordings import recorded
from firstwords.encoders.corpora.spoken.tiers import (
    SUFFIXES,
    Annotation,
    Interval,
    read_annotation,
)
from firstwords.encoders.corpus import Corpus

# The names that the Montreal Forced Aligner, WebMAUS and ELAN's users give, tried in this order.
_USUAL = {
    key: [form.format(x) for x in names for form in ("{}", "{{speaker}} - {}", "{}@{{speaker}}")]
    for key, names in {
        "word_tier": ("words", "word", "ORT-MAU"),
        "utterance_tier": ("utterances", "utterance", "sentences", "sentence"),
    }.items()
}
_WORD = re.compile(r"[^\s.,;:!?¿¡…\"“”„«»()。，、！？]+")


class Voice(NamedTuple):
    """One speaker's tiers in one file. With no tier of utterances, the file is one utterance."""

    speaker: str
    word_tier: str
    utterance_tier: str | None


class Annotated(Reader):
    """Recordings with a Praat TextGrid or an ELAN file each, of the same name."""

    about = "The corpus was recorded speech with time-aligned annotations ({path})."

    class Options(AudioOptions):
        path: UserPath
        """The folder of annotations, or one of them. `--corpus` sets it."""
        keywords: Several[str] = []
        """The words or phrases to learn. They are looked for in the word tier."""
        word_tier: str | None = None
        """The tier of words; `{speaker}` stands for any speaker's name. By default, `words`."""
        utterance_tier: str | None = None
        """The tier of utterances. By default `utterances`, or else each file is one utterance."""
        audio: UserPath | None = None
        """The folder of the recordings, if they do not lie beside their annotations."""
        names: str | None = None
        """How the annotations are named, such as `{speaker}/{session}`. Fields become columns."""

    def read(self) -> Corpus:
        path = self.options.path
        folder = path if path.is_dir() else path.parent
        names = files_under(folder) if path.is_dir() else [path.name] * path.is_file()
        names = [name for name in names if Path(name).suffix.lower() in SUFFIXES]
        if not names:
            raise InputError(f"{path}: there is no .TextGrid or .eaf file.")
        annotations = {name: read_annotation(folder / name) for name in names}
        voices = {name: self._voices(folder / name, x) for name, x in annotations.items()}
        notes = self._check_keywords(annotations, voices)
        recordings = self._recordings(folder, annotations)
        fields = fields_in_names(folder, names, self.options.names or "{recording}", "corpus.names")
        rows, places, left_out = [], [], Counter[str]()
        for i, (name, annotation) in enumerate(annotations.items()):
            labels = {field: cells[i] for field, cells in fields.items()}
            labels |= {"file": str(recordings[name]), "recording": name.rpartition(".")[0]}
            for voice in voices[name]:
                for row in self._utterances(annotation, voice, left_out):
                    at = f" at {float(row['start']):g} s" if row["start"] else ""
                    speaker = voice.speaker or labels.get("speaker", "")
                    rows.append(labels | row | {"speaker": speaker, "id": labels["recording"] + at})
                    places.append(name + at)
        if not rows:
            raise InputError(f"{path}: the tiers of utterances have no labelled interval.")
        columns = {key: [row[key] for row in rows] for key in rows[0]}
        if not any(columns["speaker"]):
            del columns["speaker"]
            notes.append("No tier names a speaker. If files or folders do, set corpus.names.")
        refuse(
            f"{path}: some tiers name their speaker, and these do not. Give them a participant.",
            sorted({x["recording"] for x in rows if "speaker" in columns and not x["speaker"]}),
        )
        if path.is_dir():
            others = unlisted(self.options.audio or folder, set(recordings.values()))
            left_out["audio files with no annotation"] = others
        ids = columns.pop("id")
        table = Table(path, columns, list(range(1, len(rows) + 1)), dict(+left_out))
        corpus = recorded(table, folder, places, self.options, ids)
        return replace(corpus, notes=(_tiers_used(voices), *notes, *corpus.notes))

    def _tiers(self, key: str, path: Path, annotation: Annotation) -> dict[str, str]:
        """The tiers that an option means, each with the speaker in its name."""
        given = getattr(self.options, key)
        for pattern in [given] if given else _USUAL[key]:
            form = "(.+)".join(map(re.escape, fold(pattern).split("{speaker}")))
            matches = {x: re.fullmatch(form, x, re.IGNORECASE) for x in annotation.tiers}
            if found := {name: "".join(x.groups()) for name, x in matches.items() if x}:
                return found
        if given or key == "word_tier":
            raise InputError(
                f"{path} has no tier '{given or 'words'}'. Its tiers of intervals are: "
                f"{listing(map(repr, annotation.tiers), 60) or 'none'}. Set corpus.{key} to one of "
                "them. To go by the names of the audio files, set corpus.kind=recordings."
            )
        return {}

    def _voices(self, path: Path, annotation: Annotation) -> list[Voice]:
        words = self._tiers("word_tier", path, annotation)
        utterances = self._tiers("utterance_tier", path, annotation)
        if not utterances and len(words) > 1:
            raise InputError(
                f"{path} has several speakers, so it cannot be one utterance. Set "
                f"corpus.utterance_tier. Its tiers are: {listing(map(repr, annotation.tiers), 60)}."
            )
        voices, named = [], annotation.participants
        for tier in list(utterances) or [None]:  # type: ignore[list-item]
            speaker = utterances.get(tier, "")
            own = [x for x, who in words.items() if not (who and speaker) or who == speaker]
            if len(own) != 1:
                raise InputError(
                    f"{path}: the tier '{tier}' needs one tier of words, and has {len(own)}. Put "
                    "{speaker} in both corpus.word_tier and corpus.utterance_tier, or name one "
                    f"speaker's tiers. There are: {listing(map(repr, annotation.tiers), 60)}."
                )
            speaker = named.get(tier) or named.get(own[0]) or speaker or words[own[0]]
            voices.append(Voice(speaker, own[0], tier))
        return voices

    def _check_keywords(
        self, annotations: dict[str, Annotation], voices: dict[str, list[Voice]]
    ) -> list[str]:
        tiers = [
            _words(annotations[name].tiers[x.word_tier]) for name in voices for x in voices[name]
        ]
        said = {word for tier in tiers for word, _ in _found(self.options.keywords, tier)}
        if not said:
            counts = Counter(word.label for tier in tiers for word in tier)
            raise InputError(
                f"{self.options.path}: corpus.keywords must list words of the word tier, as in "
                "--set 'corpus.keywords=[ball, teddy bear]'. Its commonest are: "
                f"{listing((word for word, _ in counts.most_common()), 40)}. To go by the names of "
                "the audio files, set corpus.kind=recordings."
            )
        never = [word for word in self.options.keywords if word not in said]
        return [f"Keywords that no word tier has: {listing(never)}."] if never else []

    def _recordings(self, folder: Path, annotations: dict[str, Annotation]) -> dict[str, Path]:
        paths = {name: folder / name for name in annotations}
        linked = {k: x.with_name(annotations[k].media or x.name) for k, x in paths.items()}
        found, faults = {}, []
        own, named = (
            companions(list(x.values()), self.options.audio, audio.SUFFIXES)
            for x in (paths, linked)
        )
        for name in annotations:
            files = named[linked[name]] or own[paths[name]]
            # A lab often keeps the video, or an MP3, beside the WAV file.
            files = sorted(files, key=lambda x: audio.SUFFIXES.index(x.suffix.lower()))
            if len({file.parent for file in files}) == 1:
                found[name] = files[0]
            else:
                faults.append(f"{name}: {'several folders have one' if files else 'there is none'}")
        refuse(
            f"{self.options.path}: each annotation needs one recording of its name, beside it or "
            "in the folder that corpus.audio names.",
            faults,
        )
        first: dict[Path, str] = {}
        refuse(
            f"{self.options.path}: recordings are annotated twice. Keep one file for each.",
            [
                f"{first[x]} and {name}"
                for name, x in found.items()
                if first.setdefault(x, name) != name
            ],
        )
        return found

    def _utterances(
        self, annotation: Annotation, voice: Voice, left_out: Counter[str]
    ) -> Iterator[dict[str, str]]:
        """Rows as a manifest has them. A word belongs to the utterance that holds its middle."""
        words = _words(annotation.tiers[voice.word_tier])
        middles = [(word.start + word.end) / 2 for word in words]
        whole = [Interval(0, float("inf"), "")]
        unheard = set(range(len(words)))
        for start, end, *_ in annotation.tiers.get(voice.utterance_tier or "", whole):
            inside = range(bisect_left(middles, start), bisect_left(middles, end))
            unheard -= set(inside)
            if not inside:
                left_out["utterances with no word in the word tier"] += 1
                continue
            said = [words[i] for i in inside]
            found = list(_found(self.options.keywords, said))
            yield {
                "start": f"{start:.6f}" if voice.utterance_tier else "",
                "end": f"{end:.6f}" if voice.utterance_tier else "",
                "text": " ".join(word.label for word in said),
                "keywords": "|".join(word for word, _ in found),
                "word_start": "|".join(
                    (f"{max(x.start, start):.6f}" if x.exact else "") for _, x in found
                ),
                "word_end": "|".join(
                    (f"{min(x.end, end):.6f}" if x.exact else "") for _, x in found
                ),
            }
        left_out["words outside every utterance"] += len(unheard)

    @classmethod
    def describe(cls, o: Told, facts: Facts) -> Sentences:
        yield from super().describe(o, facts)
        yield from facts.noted("tiers")


def _words(tier: list[Interval]) -> list[Interval]:
    """Single words, without case or punctuation. Several may share an interval."""
    words = [x._replace(label=label) for x in tier for label in _split(x.label)]
    return sorted(words, key=lambda word: word.start + word.end)


def _split(label: str) -> list[str]:
    return _WORD.findall(fold(label).replace("’", "'"))


def _found(keywords: list[str], words: list[Interval]) -> Iterator[tuple[str, Interval]]:
    """Each keyword where it is said. Where "iced coffee" is one, its "coffee" is not another."""
    phrases = {tuple(_split(keyword)): keyword for keyword in keywords if _split(keyword)}
    sizes, i = sorted({len(phrase) for phrase in phrases}, reverse=True), 0
    while i < len(words):
        runs = (words[i : i + size] for size in sizes)
        run = next((x for x in runs if tuple(word.label for word in x) in phrases), [])
        if run:
            start, end = run[0].start, run[-1].end
            neighbours = words[max(i - 1, 0) : i] + words[i + len(run) : i + len(run) + 1]
            alone = not any((x.start, x.end) in ((y.start, y.end) for y in run) for x in neighbours)
            exact = alone and run[0].exact and run[-1].exact
            yield phrases[tuple(word.label for word in run)], Interval(start, end, "", exact)
        i += len(run) or 1


def _tiers_used(voices: dict[str, list[Voice]]) -> Note:
    used = [voice for each in voices.values() for voice in each]
    cuts = (repr(x.utterance_tier) if x.utterance_tier else "whole files" for x in used)
    return note(
        "Words came from the tier {words}, and utterances from {utterances}.",
        "tiers",
        words=listing(dict.fromkeys(repr(x.word_tier) for x in used)),
        utterances=listing(dict.fromkeys(cuts)),
    )

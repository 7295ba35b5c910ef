"""Recordings with Praat TextGrids or ELAN files, as forced aligners and annotators write them."""

import typing
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import Several, UserPath
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.reader import AudioOptions, Reader
from firstwords.encoders.corpora.spoken import utterances
from firstwords.encoders.corpora.spoken.elan import read_elan
from firstwords.encoders.corpora.spoken.folders import files_under, unlisted
from firstwords.encoders.corpora.spoken.media import Media, Source
from firstwords.encoders.corpora.spoken.mentions import Keywords
from firstwords.encoders.corpora.spoken.patterns import fields_in_names
from firstwords.encoders.corpora.spoken.recordings import recorded
from firstwords.encoders.corpora.spoken.textgrid import read_textgrid
from firstwords.encoders.corpora.spoken.tiers import SUFFIXES, Annotation, Interval, Tier
from firstwords.encoders.corpora.spoken.voices import (
    SPEAKER,
    Voice,
    passed_over,
    spoken_by,
    voices_in,
)
from firstwords.encoders.corpora.transcribed.roles import Roles
from firstwords.encoders.corpora.words import NON_SPEECH_LABELS
from firstwords.encoders.corpus import Corpus

_UNNAMED = "unnamed"


class Annotated(Reader):
    """Recordings with a Praat TextGrid or an ELAN file each, of the same name.

    TextGrids may be long, short, chronological or binary, and in UTF-8, UTF-16 or Latin-1. Point
    tiers are not read. Of an ELAN file, only the header, times and tiers are read.

    Words come from a tier called `words` or `ORT-MAU`, and utterances from one called `utterances`
    or `sentences`, or else both from tiers that are named for their speakers. `{speaker} - words`
    and `words@{speaker}` are tried too. Tiers of one name pair up in order, and a speaker with no
    tier of words has those of their utterances.

    The speaker is the code that names the tier, or its participant in ELAN, or the one in its name,
    or the one in `names`. If only some files name theirs, the rest count as one speaker, `unnamed`.
    `roles` goes by that speaker, but a speaker's own tier that `word_tier` names outright is always
    heard.

    - CHAT's marks are understood: `baw [: ball]` and `<ball> [=! sings]` are `ball`. Retraced words
      count, since the recording has them.
    - Labels such as `sil`, `sp`, `spn`, `pau`, `<p:>`, `<unk>`, `{NS}` and `[noise]` are no words.
      One without brackets is a word if it is part of a keyword.
    - In French, Italian, Catalan and English, `l'eau` has the keyword `eau`, and `dog's` has `dog`,
      each with the span of the whole word. `teddy_bear` is `teddy bear`, whose `bear` is not
      another keyword.
    - A word belongs to the utterance that holds its middle.
    - A word with no times of its own gives a keyword but no span. That is so if it shares an
      interval with other words, or is a symbolic or unaligned subdivision in ELAN.
    - Words outside every utterance, utterances with no word, annotations with no known time on one
      side, and speech before the start of the recording are counted as left out.

    Each annotation goes with the recording that an ELAN file links to, or else with the one of its
    name. Of several linked files, sound is preferred to video, and `media` chooses among the rest.
    Times are the recording's, so ELAN's offset for that very file is added. A TextGrid that is
    exactly as long as its recording but does not start at 0 is refused, since the two may have been
    cut together.
    """

    about = "The corpus was recorded speech with time-aligned annotations."

    class Options(AudioOptions):
        path: typing.Annotated[UserPath, Label("the source")]
        """The folder of annotations, or one of them. `--corpus` sets it."""
        keywords: typing.Annotated[Several[str], Label("the keywords asked for")] = []
        """The words or phrases to learn. They are looked for in the word tier."""
        word_tier: typing.Annotated[str | None, Label("the tier of words")] = None
        """The tier of words; `{speaker}` stands for any speaker's name. By default `words`, or
        else the tiers that are named for their speakers, as ACLEW's are."""
        utterance_tier: typing.Annotated[str | None, Label("the tier of utterances")] = None
        """The tier of utterances. By default `utterances`, or else speech is split at pauses."""
        pause: typing.Annotated[
            float | None,
            Label(
                "the pause that ended an utterance",
                unit="s",
                when=lambda study: any("pause" in each.values for each in study.notes),
            ),
        ] = Field(default=None, gt=0)
        """With no tier of utterances, the seconds of pause that end one. By default 0.3, but a
        file of one speaker stays whole if it lasts up to 30 s and has no pause of 2 s."""
        roles: typing.Annotated[
            Several[str], Label("the roles whose speech was heard", optional=True)
        ] = Field(default=["adults"], min_length=1)
        """Whose tiers are heard: `adults`, `all`, or roles, as in `[adults, Child]`. A speaker is
        an adult unless a code or name such as `CHI` or `FC1` says otherwise."""
        audio: typing.Annotated[UserPath | None, Label("the folder of the recordings")] = None
        """The folder of the recordings, if they do not lie beside their annotations."""
        media: typing.Annotated[
            str | dict[str, str] | None, Label("the linked recordings that were heard")
        ] = None
        """Where an ELAN file links to several recordings, the one to hear: `"*_mic.wav"`,
        `"{speaker}.wav"` or `{Ann: left.wav, Bob: right.wav}`."""
        names: typing.Annotated[str | None, Label("the pattern of the file names")] = None
        """How the annotations are named, such as `{speaker}/{session}`. Fields become columns."""

    options: Options

    def read(self) -> Corpus:
        path = self.options.path
        self.folder = path if path.is_dir() else path.parent
        self.keywords = Keywords(self.options.keywords)
        self.left_out: Counter[str] = Counter()
        self.notes: list[Note] = []
        self.cuts: Counter[str] = Counter()  # how many tiers' speech was divided in each way
        names = files_under(path) if path.is_dir() else [path.name] * path.is_file()
        names = [name for name in names if Path(name).suffix.lower() in SUFFIXES]
        if not names:
            raise InputError(f"{path}: there is no .TextGrid or .eaf file.")
        self.annotations = {name: read_annotation(self.folder / name) for name in names}
        tiers = self.options.word_tier, self.options.utterance_tier
        fields = fields_in_names(
            self.folder, names, self.options.names or "{recording}", "corpus.names"
        )
        self.named_speakers = dict(
            zip(names, fields.get("speaker", [""] * len(names)), strict=True)
        )
        self.voices = {
            name: [
                spoken_by(voice, self.named_speakers[name])
                for voice in voices_in(self.folder / name, annotation.tiers, *tiers)
            ]
            for name, annotation in self.annotations.items()
        }
        self._note_doubts()
        heard = self._heard()
        self._count_untimed(heard)
        self.words = {x.words: self._words(x.words) for each in heard.values() for x in each}
        self._check_keywords()
        media = Media({self.folder / k: x for k, x in self.annotations.items()}, self.options.audio)
        sources = self._sources(media, heard)
        rows, places = [], []
        for i, name in enumerate(names):
            labels = {field: cells[i] for field, cells in fields.items()}
            labels["recording"] = name.rpartition(".")[0]
            for row in self._rows(name, heard[name], sources[name]):
                at = f" at {float(row['start']):g} s" if row["start"] else ""
                speaker = row["speaker"] or labels.get("speaker", "")
                rows.append(labels | row | {"speaker": speaker, "id": labels["recording"] + at})
                places.append(name + at)
        if not rows:
            why = listing(f"{n:,} {what}" for what, n in self.left_out.items() if n)
            raise InputError(f"{path}: no utterance has a word. Left out: {why or 'nothing'}.")
        columns = {key: [row[key] for row in rows] for key in rows[0]}
        self._name_speakers(columns)
        if path.is_dir():
            others = unlisted(self.options.audio or path, media.annotated())
            self.left_out["audio files with no annotation"] = others
        ids = columns.pop("id")
        table = Table(path, columns, list(range(1, len(rows) + 1)), dict(+self.left_out))
        corpus = recorded(table, self.folder, places, self.options, ids)
        annotations = {
            source.path.resolve(): (self.folder / name, source.origin)
            for name, own in sources.items()
            for source in own.values()
        }
        notes = *self._account(heard), *self.notes, *corpus.notes
        return replace(corpus, notes=notes, annotations=annotations)

    def _note(self, wording: str, what: str = "", **values: object) -> None:
        if (said := note(wording, what, **values)) not in self.notes:
            self.notes.append(said)

    def _note_doubts(self) -> None:
        if latin := [name for name, x in self.annotations.items() if x.latin]:
            self._note("These are not Unicode, and are read as Latin-1: {x}.", x=listing(latin, 3))
        each = (passed_over(x.tiers, self.voices[name]) for name, x in self.annotations.items())
        if others := sorted(set().union(*each)):
            self._note(
                "These tiers are not read: {x}. If one is a speaker's, give it a code such as FA2 "
                "for a name, or see corpus.word_tier.",
                x=listing(others),
            )

    def _heard(self) -> dict[str, list[Voice]]:
        """The voices in the chosen roles. A tier that is asked for by name is always heard."""
        named = self.options.word_tier and SPEAKER not in self.options.word_tier
        roles = Roles(self.options.roles)
        heard: dict[str, list[Voice]] = {name: [] for name in self.voices}
        unheard = set()
        for name, voices in self.voices.items():
            for voice in voices:
                if roles.admits(voice.role):
                    heard[name].append(voice)
                elif named and len(voices) == 1 and voice.speaker:
                    heard[name].append(voice)
                    wording = "The speech of {x}, whose role is {role}, was part of the input."
                    self._note(wording, "tiers", x=voice.speaker, role=voice.role)
                elif voice.words.intervals:
                    unheard.add(voice.speaker or self.named_speakers[name])
                    cuts = self._utterances(name, voice, self._words(voice.words, False))[1]
                    roles.count(voice.role, len(cuts))
        self.left_out.update(roles.left_out())
        if unheard:
            self._note("The speech of {x} was left out.", "tiers", x=sorted(unheard))
            for voice in (x for each in heard.values() for x in each):
                roles.count(voice.role)
            roles.check(self.options.path)
        return heard

    def _count_untimed(self, heard: dict[str, list[Voice]]) -> None:
        voices = [voice for each in heard.values() for voice in each]
        tiers = {voice.words for voice in voices} | {voice.utterances for voice in voices}
        self.left_out["annotations with no time"] = sum(tier.untimed for tier in tiers if tier)

    def _words(self, tier: Tier, count: bool = True) -> list[Interval]:
        each = [self.keywords.words(interval) for interval in tier.intervals]
        self.left_out[NON_SPEECH_LABELS] += each.count([]) if count else 0
        return sorted((x for words in each for x in words), key=lambda x: x.start + x.end)

    def _check_keywords(self) -> None:
        said = {x.label for words in self.words.values() for x in self.keywords.among(words)}
        if not said:
            counts = Counter(word.label for words in self.words.values() for word in words)
            raise InputError(
                f"{self.options.path}: corpus.keywords must list words of the word tier, as in "
                "--set 'corpus.keywords=[ball, teddy bear]'. Its commonest are: "
                f"{listing((word for word, _ in counts.most_common()), 40) or 'none'}. To go by "
                "the names of the audio files, set corpus.kind=recordings."
            )
        if never := [word for word in self.options.keywords if word not in said]:
            self._note("Keywords that no word tier has: {x}.", x=listing(never))
        if labels := sorted(self.keywords.like_labels):
            self._note("Aligners label pauses {x:q}, but here that is read as a word.", x=labels)

    def _sources(self, media: Media, heard: dict[str, list[Voice]]) -> dict[str, dict[str, Source]]:
        """For each annotation, each speaker's recording."""
        found, faults = {}, []
        for name, voices in heard.items():
            speakers = [x.speaker for x in voices if x.words.intervals]
            try:
                found[name] = media.sources(self.folder / name, speakers, self.options.media)
            except InputError as fault:
                faults.append(f"{name}: {fault}.")
        refuse(
            f"{self.options.path}: each annotation needs its recording, beside it or in the folder "
            "that corpus.audio names.",
            faults,
        )
        first: dict[Path, str] = {}
        refuse(
            f"{self.options.path}: recordings are annotated twice. Keep one file for each.",
            [
                f"{first[x.resolve()]} and {name}"
                for name, each in found.items()
                for x in {source.path for source in each.values()}
                if first.setdefault(x.resolve(), name) != name
            ],
        )
        if chosen := [
            f"{listing(dict.fromkeys(x.path.name for x in each.values()))} for {name}"
            for name, each in found.items()
            if len(self.annotations[name].links) > 1 and each
        ]:
            self._note("Of several linked recordings, these are heard: {x}.", x=listing(chosen, 3))
        return found

    def _utterances(
        self, name: str, voice: Voice, words: list[Interval]
    ) -> tuple[str, list[Interval]]:
        """How the voice's speech is divided, and into what."""
        if voice.utterances:
            # Utterances that were never aligned share one stretch, which is heard once.
            stretches = {(each.start, each.end): each for each in voice.utterances.intervals}
            return "tier", list(stretches.values())
        alone = sum(bool(x.words.intervals) for x in self.voices[name]) == 1
        alone &= not passed_over(self.annotations[name].tiers, self.voices[name])
        whole = alone and utterances.as_one(self.annotations[name], voice, words)
        if whole and not self.options.pause:
            return "whole", [whole]
        return "pauses", utterances.at_pauses(voice, words, self.options.pause or utterances.PAUSE)

    def _rows(
        self, name: str, voices: list[Voice], sources: dict[str, Source]
    ) -> Iterator[dict[str, str]]:
        held: dict[Tier, list[Interval]] = defaultdict(list)  # speakers may share a word tier
        for voice in voices:
            words = self.words[voice.words]
            how, cuts = self._utterances(name, voice, words)
            self.cuts[how] += bool(words)
            held[voice.words] += cuts
            file, origin = sources.get(voice.speaker) or Source(Path())
            for cut, said in utterances.divided(words, cuts, origin, self.left_out):
                row = utterances.row_of(cut, said, self.keywords, origin)
                yield {"file": str(file)} | row | {"speaker": voice.speaker}
        for tier, cuts in held.items():
            outside = utterances.outside(self.words[tier], cuts)
            self.left_out["words outside every utterance"] += outside

    def _name_speakers(self, columns: dict[str, list[str]]) -> None:
        if not any(columns["speaker"]):
            del columns["speaker"]
            self._note("No tier names a speaker. If files or folders do, set corpus.names.")
        elif not all(columns["speaker"]):
            # The Montreal Forced Aligner names the speakers only of a file that has several.
            pairs = zip(columns["recording"], columns["speaker"], strict=True)
            self._note(
                "No tier names the speaker in {files}, so all such speech counts as one further "
                "speaker's, {name:q}. If files or folders name the speaker, set corpus.names.",
                files=listing(dict.fromkeys(file for file, who in pairs if not who), 3),
                name=_UNNAMED,
            )
            columns["speaker"] = [x or _UNNAMED for x in columns["speaker"]]

    def _account(self, heard: dict[str, list[Voice]]) -> Iterator[Note]:
        """Where words and utterances came from, for the Methods."""
        used = [x for each in heard.values() for x in each if self.words[x.words]]
        cuts = [repr(x.utterances.name) for x in used if x.utterances]
        ways = {"whole": prose("whole files"), "pauses": prose("splitting at pauses")}
        cuts += [said for how, said in ways.items() if self.cuts[how]]
        yield note(
            "Words came from the tier {words}, and utterances from {utterances}.",
            "tiers",
            words=listing(dict.fromkeys(repr(x.words.name) for x in used)),
            utterances=listing(dict.fromkeys(cuts)),
        )
        if self.cuts["pauses"]:
            yield note(
                "With no tier of utterances, a speaker's pause of {pause} s or more ended one"
                + (", except in {n:#short file} of one speaker." if self.cuts["whole"] else "."),
                "tiers",
                pause=self.options.pause or utterances.PAUSE,
                n=self.cuts["whole"],
            )


def read_annotation(path: Path) -> Annotation:
    try:
        if not path.stat().st_size:
            raise InputError(f"{path} is empty.")
        return read_elan(path) if path.suffix.lower() == ".eaf" else read_textgrid(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None

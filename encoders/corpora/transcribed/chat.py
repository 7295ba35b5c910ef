"""CHILDES transcripts in CHAT format."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from pathlib import PurePosixPath
from typing import Annotated, Any

import numpy as np

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.settings import Several
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import settled
from firstwords.encoders.corpora.transcribed.chat_file import Transcript, parse_chat
from firstwords.encoders.corpora.transcribed.child_speech import turns, with_child_speech
from firstwords.encoders.corpora.transcribed.children import OTHER_CHILDREN, ChildFrom, identify
from firstwords.encoders.corpora.transcribed.files import TextFile
from firstwords.encoders.corpora.transcribed.homophones import keep_needed_glosses, with_characters
from firstwords.encoders.corpora.transcribed.language_marks import (
    ChatLanguages,
    Spoken,
    in_languages,
)
from firstwords.encoders.corpora.transcribed.main_tier import count_marks, is_excluded, spoken_words
from firstwords.encoders.corpora.transcribed.mor import as_in_mor, read_tiers
from firstwords.encoders.corpora.transcribed.parsed import parse_once
from firstwords.encoders.corpora.transcribed.roles import Roles
from firstwords.encoders.corpora.transcribed.sentence_types import by_terminator
from firstwords.encoders.corpora.transcribed.transcripts import (
    TranscriptOptions,
    TranscriptReader,
    choose_lemmas,
    text_corpus,
)
from firstwords.encoders.corpus import LANGUAGE, SENTENCE_TYPE, Corpus
from firstwords.encoders.symbols import Symbols

Session = tuple[Transcript, str]  # with its child
_OWN_COLUMNS = ("place", "transcript", "child", "age", "main", "mor", "spoken")


class Chat(TranscriptReader):
    """CHILDES transcripts: a folder, a zip or one `.cha` file.

    Parts of speech are mapped to one coarse set. Each of ours stands here before MOR's tags, and
    those of Universal Dependencies follow a semicolon.

    - n: n, n:pt; noun
    - propn: n:prop; propn
    - v: v, part (a participle), n:gerund, and cop for look, seem and the like; verb
    - adj: adj; adj
    - adv: adv, post; adv
    - num: det:num; num
    - aux: aux, mod, cop; aux
    - pron: pro, det:poss; pron
    - det: det, qn; det
    - prep: prep, prepart; adp
    - conj: conj, coord, comp; cconj, sconj
    - part: neg, inf, poss, and Chinese particles and classifiers (sfp, asp, cl); part
    - intj: co, on; intj
    - x: letters, babble, family words, and unknown tags, which are reported; x, sym

    %mor is read as it stands, even where it does not line up with the main tier. Utterances marked
    `[+ exc]` are left out, and other postcodes change nothing.

    - Diminutives go, as inflections do. Prefixes are joined, as compounds are: `grand#n|ma` is
      `n|grandma`.
    - Derived words are spelt out by the rules of English: `n|jump&dv-AGT` is `n|jumper`.
    - `=` starts a gloss in MOR (`n|perro=dog`), and joins a compound in Universal Dependencies
      (`noun|maja=uks`). Each transcript's tags show which it uses. With a clitic, a gloss is the
      host word's.
    - A special form (`woof@o`, `wug@n`) has one part of speech in both tag sets.
    - Omitted words (`0aux|is`), punctuation and words given as `xxx` go.
    - Of several readings (`n|fly^v|fly`), the first is taken, and that is reported.
    - A lemma with tone numbers and no gloss is told from others by its Chinese characters, if the
      words line up. A use with no gloss is a token of its own if its lemma has several.

    Among surface words, those marked `@x` or `@fp` and the numbers on overlap marks are dropped and
    counted. Marks of length, pitch and voice go, as in `do:g`.

    A bare `@s` is the other of a file's first two languages. `@s:eng+spa` is `mixed`, and
    `@s:eng&spa` is no switch. An utterance's language that is not in `@Languages` is an error. A
    word's is allowed, as in CHAT, and a note names it.

    A Relative, Visitor or Family_Friend counts as a Child if the headers give an age under 18 that
    is not the target child's. Transcripts go in order of age, and then of file name. An age of
    `0;00.00` is unknown, and a range counts as its start. An exact copy of one of a child's files
    is read once.

    A name in `@Participants` is one child in any folder, whatever a mistyped or missing birth date
    says. If its transcripts disagree on corpus or sex, or its folders on the birth date, the user
    must choose. For unnamed children:

    - A folder is one child if its transcripts are mostly named for the age (`Ann/020315.cha`) or
      the folder (`Ann/ann07.cha`), or share a birth date. If some of them name one child, it is
      that one.
    - Each file is a child if they differ in sex or birth date, if one is named for an age that is
      not its child's, or if they have `@Types: cross`.
    - If both or neither of those hold, the run stops and asks for `child_from`.
    - Folders that are all named for the ages in them (`Ann/24/`, `Ann/30/`) count as the folder
      above.

    A target with another speaker code, such as `SIB`, is another child. A transcript with several
    target children goes to `CHI`, or else to the first listed. Naming one of the others in `child`
    selects it too, at that child's age. The column `other_children` lists them.
    """

    about = "The corpus was transcripts in the CHAT format {@macwhinney2000}."

    class Options(TranscriptOptions):
        folders: Annotated[Several[str], Label("the sub-corpora that were read as well")] = []
        """Sub-corpora to read as well, by folder name, or `all`. A folder that lies among
        transcripts, such as `Lara-Diary`, is otherwise left out."""
        child_from: Annotated[ChildFrom, Label("what told children apart", optional=True)] = "auto"
        """What tells children apart: `auto` (the headers, then the layout), `name` (as `auto`, but
        namesakes are one child), `folder` or `file`."""

    options: Options

    def read(self) -> Corpus:
        return parse_once(self.options, ".cha", self._parse)

    def _parse(self, files: list[TextFile]) -> Corpus:
        self.left_out: Counter[str] = Counter()
        self.notes: list[str] = []
        path = self.options.path
        files = self._without_sub_corpora(files)
        transcripts = [parse_chat(file, self.options.encoding) for file in files]
        lone = not path.is_dir() and files[0].place == str(path)
        root = path if path.is_dir() else path.parent if lone else path.with_suffix("")
        children = identify(
            transcripts, PurePosixPath(root.as_posix()), self.options.child_from, self.notes
        )

        distinct: dict[tuple[str, bytes], Session] = {}
        for file, transcript, child in zip(files, transcripts, children, strict=True):
            distinct.setdefault((child, file.content), (transcript, child))
        self.left_out["files that are exact copies of another"] = len(files) - len(distinct)
        sessions = sorted(distinct.values(), key=lambda x: np.nan_to_num(x[0].age, nan=math.inf))
        self._note_faults([transcript for transcript, _ in sessions])
        self._note_folders(sessions)

        languages = ChatLanguages()
        spoken = [languages.of(transcript) for transcript, _ in sessions]
        self.notes += languages.notes()
        return settled(self._corpus(sessions, spoken))

    def _corpus(self, sessions: Sequence[Session], spoken: Sequence[list[Spoken]]) -> Corpus:
        """With its words still marked by their languages."""
        columns = self._utterances(sessions, spoken)
        columns[SENTENCE_TYPE] = list(map(by_terminator, columns["main"]))
        columns[LANGUAGE] = [each.label for each in columns["spoken"]]
        symbols, tagged, kept = self._tokens(columns.pop("main"), columns["mor"])
        columns = {name: list(compress(values, kept)) for name, values in columns.items()}
        for optional in ("sex", OTHER_CHILDREN):
            if not any(columns[optional]):
                del columns[optional]
        own = _own_utterances(sessions, spoken)
        if tagged:
            said = read_tiers(own["mor"], Counter(), [])
            symbols, said = keep_needed_glosses(symbols, said, self.notes)
        else:
            said = Symbols.of(map(spoken_words, own["main"]))
        mor = columns.pop("mor")
        symbols = in_languages(symbols, columns.pop("spoken"), mor if tagged else ())
        said = in_languages(said, own["spoken"], own["mor"] if tagged else ())
        heard = turns(dict(columns), symbols, own=False)
        del columns["place"]
        path = self.options.path
        corpus = text_corpus(
            path, columns, symbols, tagged=tagged, left_out=self.left_out, notes=self.notes
        )
        if not own["main"]:
            return corpus
        if not tagged:
            return with_child_speech(corpus, heard, turns(own, said, own=True))
        tiers = zip(own["main"], own["mor"], strict=True)
        untagged = sum("|" not in mor and bool(spoken_words(main)) for main, mor in tiers)
        return with_child_speech(corpus, heard, turns(own, said, own=True), untagged)

    def _without_sub_corpora(self, files: list[TextFile]) -> list[TextFile]:
        """Leave out the folders that lie among transcripts, unless they are asked for."""
        occupied = {file.name.parent for file in files}
        nested = {x for x in occupied if not occupied.isdisjoint(x.parents)}
        names = {x: {fold(str(x)), *map(fold, x.parts), "all"} for x in occupied}
        asked = {fold(name).replace("\\", "/").strip("/") for name in self.options.folders}
        for name in sorted(asked.difference(*names.values())):
            hint = suggest(name, sorted(map(str, nested)))
            raise InputError(f"corpus.folders: {self.options.path} has no folder '{name}'. {hint}")
        # Naming `Lara` does not ask for `Lara/Lara-Diary`.
        skipped = {
            folder
            for folder in nested
            if not asked
            & names[folder].difference(*(names[x] - {"all"} for x in occupied & {*folder.parents}))
        }
        for file in files:
            if file.name.parent in skipped:
                self.left_out[f"transcripts in the sub-corpus {file.name.parent}"] += 1
        if skipped:
            self.notes.append(
                "A folder that lies among transcripts may be a different source, and is left "
                f"out: {listing(sorted(skipped))}. To read one as well, name it in corpus.folders."
            )
        return [file for file in files if file.name.parent not in skipped]

    def _note_faults(self, transcripts: Sequence[Transcript]) -> None:
        if ageless := [t.name for t in transcripts if math.isnan(t.age)]:
            self.notes.append(
                f"{len(ageless):,} of {len(transcripts):,} transcripts give no readable age for "
                f"the child, and come last, in order of file name: {listing(ageless, 3)}."
            )
        if roleless := [
            f"{code} in {t.name}"
            for t in transcripts
            for code in dict.fromkeys(t.speakers)
            if not t.participant(code).role
        ]:
            self.notes.append(f"No header gives a role to these speakers: {listing(roleless, 3)}.")
        if cut := [t.name for t in transcripts if t.cut_short]:
            self.notes.append(f"These have no @End and may be cut short: {listing(cut, 3)}.")
        if stray := [f"{t.name}:{line}" for t in transcripts for line in t.stray_lines]:
            self.left_out["lines that are not CHAT"] = len(stray)
            self.notes.append(f"These lines are not CHAT and are left out: {listing(stray, 3)}.")

    def _note_folders(self, sessions: Sequence[Session]) -> None:
        folders = defaultdict(set)
        for transcript, child in sessions:
            folders[child].add(_folder(transcript))
        spread = [
            f"{x} ({listing(sorted(folders[x]), 4)})" for x in folders if x and len(folders[x]) > 1
        ]
        if spread:
            self.notes.append(
                f"Transcripts from several folders are read as one child's: {listing(spread, 3)}. "
                "To choose among them, give corpus.where a folder."
            )

    def _utterances(
        self, sessions: Sequence[Session], spoken: Sequence[list[Spoken]]
    ) -> dict[str, list[Any]]:
        """The utterances of the chosen speakers, as columns."""
        roles = Roles(self.options.roles)
        columns: dict[str, list[Any]] = defaultdict(list)
        for session, (transcript, child) in enumerate(sessions):
            heard = {}
            for code, utterances in Counter(transcript.speakers).items():
                person = transcript.participant(code)
                roles.count(person.role, utterances)
                if roles.admits(person.role):
                    heard[code] = person
            chosen = [code in heard for code in transcript.speakers]
            for row, tier in enumerate(transcript.main):
                if chosen[row] and is_excluded(tier):
                    chosen[row] = False
                    self.left_out["utterances marked [+ exc]"] += 1
            others = {x.own_name: x.age for x in transcript.targets[1:] if x.own_name}
            people = [heard[code] for code in compress(transcript.speakers, chosen)]
            name = str(transcript.name)
            columns["id"] += [f"{name}:{line}" for line in compress(transcript.lines, chosen)]
            columns["place"] += [_place(session, x) for x in compress(transcript.lines, chosen)]
            columns["speaker"] += [person.code for person in people]
            columns["role"] += [person.role for person in people]
            columns["sex"] += [person.sex for person in people]
            columns["child"] += [child] * len(people)
            columns["age"] += [transcript.age] * len(people)
            columns["transcript"] += [name] * len(people)
            columns["folder"] += [_folder(transcript)] * len(people)
            columns[OTHER_CHILDREN] += [json.dumps(others) if others else ""] * len(people)
            columns["main"] += compress(transcript.main, chosen)
            columns["mor"] += compress(_mor_tiers(transcript), chosen)
            columns["spoken"] += compress(spoken[session], chosen)
            self.left_out["transcripts with no speech by the chosen speakers"] += not people
        roles.check(self.options.path)
        self.left_out.update(roles.left_out())
        return columns

    def _tokens(self, main: list[str], mor: list[str]) -> tuple[Symbols, bool, list[bool]]:
        """The tokens, whether they are lemmas, and which of the utterances they are of."""
        self.left_out.update(count_marks(main))
        tagged = np.array(["|" in tier for tier in mor], bool)
        untagged = [row for row in np.flatnonzero(~tagged) if spoken_words(main[row])]
        kept = [True] * len(main)
        if not choose_lemmas(
            self.options, tagged.sum(), len(untagged), prose("a %mor tier"), self.notes
        ):
            return Symbols.of(map(spoken_words, main)), False, kept
        for row in untagged:
            kept[row] = False
        self.left_out["utterances with no %mor tier"] = len(untagged)
        return read_tiers(list(compress(mor, kept)), self.left_out, self.notes), True, kept


def _own_utterances(
    sessions: Sequence[Session], spoken: Sequence[list[Spoken]]
) -> dict[str, list[Any]]:
    """The utterances of each transcript's child, and of any further target child with a name."""
    columns: dict[str, list[Any]] = defaultdict(list)
    for session, (transcript, child) in enumerate(sessions):
        targets = {x.code: (x.own_name, x.age) for x in transcript.targets[1:] if x.own_name}
        targets[transcript.child.code] = child, transcript.age
        name = str(transcript.name)
        tiers = transcript.main, _mor_tiers(transcript), spoken[session]
        for line, code, main, *rest in zip(
            transcript.lines, transcript.speakers, *tiers, strict=True
        ):
            target = targets.get(transcript.participant(code).code)
            if target and not is_excluded(main):
                values = (_place(session, line), name, *target, main, *rest)
                for column, value in zip(_OWN_COLUMNS, values, strict=True):
                    columns[column].append(value)
    return columns


def _mor_tiers(transcript: Transcript) -> list[str]:
    return with_characters(as_in_mor(transcript.mor, transcript.main), transcript.main)


def _place(session: int, line: int) -> int:
    return session << 32 | line


def _folder(transcript: Transcript) -> str:
    return str(transcript.name.parent)

"""Treebanks in CoNLL-U format, such as UD_English-CHILDES."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from firstwords.encoders.basics.ages import recorded_age
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import tidy
from firstwords.encoders.basics.tables import is_missing, number
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.tags import OTHER, PUNCTUATION, coarse, spelling, token_of
from firstwords.encoders.corpora.transcribed.child_speech import turns, with_child_speech
from firstwords.encoders.corpora.transcribed.children import told_apart
from firstwords.encoders.corpora.transcribed.files import TextFile
from firstwords.encoders.corpora.transcribed.homophones import (
    characters_of,
    is_romanised,
    keep_needed_glosses,
)
from firstwords.encoders.corpora.transcribed.mor import NO_WORD_GIVEN, UNINTELLIGIBLE
from firstwords.encoders.corpora.transcribed.parsed import parse_once
from firstwords.encoders.corpora.transcribed.roles import Roles, is_target, role_key
from firstwords.encoders.corpora.transcribed.sentence_types import by_name
from firstwords.encoders.corpora.transcribed.transcripts import (
    TranscriptOptions,
    TranscriptReader,
    choose_lemmas,
    text_corpus,
    unknown_tags_note,
)
from firstwords.encoders.corpus import SENTENCE_TYPE, Corpus
from firstwords.encoders.symbols import Symbols

_COLUMNS = 10
_ID = re.compile(r"[0-9]{1,6}([-.][0-9]{1,6})?")
_FIRST_WORD = re.compile(r"1(-[0-9]+)?\s")
_LEMMA_ID = re.compile(r"\bLId=([^|]+)")
_GLOSS = re.compile(r"\bGloss=([^|]+)")
_ORIGINAL = "original_sent_id"  # UD_English-CHILDES shuffles sent_id


class Word(NamedTuple):
    tag: str
    lemma: str
    gloss: str  # what tells it from other words with this lemma, or ""


@dataclass(eq=False)
class Sentence:
    file: PurePosixPath
    line: int
    document: int = 0  # how many `# newdoc` lines the file has had
    about: dict[str, str] = field(default_factory=dict)
    forms: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    not_given: int = 0  # words such as `xxx`
    fault: int = 0  # the first line that is not CoNLL-U

    @property
    def role(self) -> str:
        return role_key(self.about.get("speaker_role", "")).title()

    @property
    def tagged(self) -> bool:
        """Whether it has words with a tag and a lemma. Treebanks leave a few lemmas out."""
        return any(word.tag != "_" and word.lemma != "_" for word in self.words)

    def of_child(self, fact: str) -> str:
        # Files exported from CHILDES give the child's age and sex as the speaker's.
        exported = self.about.get(f"speaker_{fact}", "") if "corpus_name" in self.about else ""
        return self.about.get(f"child_{fact}", exported)

    @property
    def age(self) -> float:
        return recorded_age(self.of_child("age"))

    def numbered(self, key: str) -> float:
        """The number in a comment, or infinity, which sorts last."""
        try:
            return number(self.about.get(key, ""))
        except ValueError:
            return math.inf


class Conllu(TranscriptReader):
    """A treebank in CoNLL-U format: a `.conllu` file, or a folder or zip of them.

    Lemmas come from `UPOS` and `LEMMA`. Words that share both are told apart by `LId` in the last
    column. `Gloss` follows inflection, so it counts only for a lemma with tone numbers.

    These comments are used: `speaker_role`, `speaker`, `child_name`, `child_age` (months, or
    `2;03.15`), `child_gender`, `corpus_name`, `original_sent_id`, `sent_id`, `type` and `newdoc`.
    Beside a `corpus_name`, `speaker_age` and `speaker_gender` are taken as the child's, as exports
    from CHILDES have them.

    A file or a `newdoc` starts a transcript. Sentences with ages and no `newdoc` are regrouped:
    those of one child at one age form a transcript, in order of `original_sent_id` (across files)
    or else of `sent_id`, which UD_English-CHILDES shuffles.
    """

    about = "The corpus was a treebank in CoNLL-U format."

    class Options(TranscriptOptions):
        pass

    options: Options

    def read(self) -> Corpus:
        return parse_once(self.options, ".conllu", self._parse)

    def _parse(self, files: list[TextFile]) -> Corpus:
        self.left_out: Counter[str] = Counter()
        self.notes: list[str] = []
        sentences = [x for file in files for x in _sentences(file, self.options.encoding)]
        if faults := [f"{x.file}:{x.fault}" for x in sentences if x.fault]:
            self.left_out["sentences with a line that is not CoNLL-U"] = len(faults)
            self.notes.append(f"These lines are not CoNLL-U: {listing(faults, 3)}.")
        sentences = [x for x in sentences if not x.fault]
        own = [x for x in sentences if is_target(x.role, x.about.get("speaker", ""))]
        spoken, sentences = sentences, self._by_role(sentences)

        tagged = sum(x.tagged for x in sentences)
        untagged = sum(bool(x.forms) and not x.tagged for x in sentences)
        lemmas = choose_lemmas(self.options, tagged, untagged, prose("tagged lemmas"), self.notes)
        if lemmas:
            self.left_out["utterances with no tagged lemmas"] = untagged
            sentences = [x for x in sentences if x.tagged or not x.forms]

        self.left_out[NO_WORD_GIVEN] = sum(x.not_given for x in sentences)
        rows = self._in_order(sentences)
        sentences = [sentence for sentence, _, _ in rows]
        columns = {
            "id": [f"{x.file}:{x.line}" for x in sentences],
            "speaker": [x.about.get("speaker") or x.role or "unknown" for x in sentences],
            "role": [x.role for x in sentences],
            "child": [child for _, child, _ in rows],
            "age": [x.age for x in sentences],
            "transcript": [transcript for _, _, transcript in rows],
            SENTENCE_TYPE: [by_name(x.about.get("type", "")) for x in sentences],
        }
        self.tokens = self._spell(sentences, own) if lemmas else None
        symbols = self._symbols(sentences)
        corpus = text_corpus(
            self.options.path,
            columns,
            symbols,
            tagged=lemmas,
            left_out=self.left_out,
            notes=self.notes,
        )
        return self._with_child(corpus, spoken, sentences, own) if own else corpus

    def _with_child(
        self, corpus: Corpus, spoken: list[Sentence], heard: list[Sentence], own: list[Sentence]
    ) -> Corpus:
        # The corpus has its own copy of the notes and counts, so what is added here is dropped.
        rows = self._in_order(spoken)
        sides = []
        for side in (heard, own):
            chosen = set(side)
            places = [i for i, row in enumerate(rows) if row[0] in chosen]
            said = [rows[i][0] for i in places]
            columns = {
                "place": places,
                "child": [rows[i][1] for i in places],
                "transcript": [rows[i][2] for i in places],
                "age": [x.age for x in said],
            }
            sides.append(turns(columns, self._symbols(said), own=side is own))
        untagged = sum(bool(x.forms) and not x.tagged for x in own) if corpus.tagged else 0
        return with_child_speech(corpus, sides[0], sides[1], untagged)

    def _by_role(self, sentences: list[Sentence]) -> list[Sentence]:
        if self.options.roles == ["adults"] and not any(x.role for x in sentences):
            self.notes.append("No sentence has a speaker_role, so all are taken as adult speech.")
            return sentences
        roles = Roles(self.options.roles)
        for sentence in sentences:
            roles.count(sentence.role)
        roles.check(self.options.path)
        self.left_out.update(roles.left_out())
        return [x for x in sentences if roles.admits(x.role)]

    def _in_order(self, sentences: Sequence[Sentence]) -> list[tuple[Sentence, str, str]]:
        """Each sentence with its child and its transcript, in order of age."""
        sessions = defaultdict(list)
        for x, child in zip(sentences, self._children(sentences), strict=True):
            age = math.inf if math.isnan(x.age) else x.age
            # A treebank deals one session's sentences out to its train, dev and test files.
            dealt = age < math.inf and not x.document and _ORIGINAL in x.about
            sessions[age, None if dealt else x.file, x.document, child].append(x)
        rows = []
        parts = Counter(members[0].file for members in sessions.values())
        met: Counter[PurePosixPath] = Counter()
        for session in sorted(sessions, key=lambda session: session[0]):
            (age, _, document, child), members = session, sessions[session]
            file = members[0].file
            met[file] += 1
            transcript = f"{file}#{met[file]}" if parts[file] > 1 else str(file)
            regrouped = age < math.inf and not document
            if regrouped and all(x.numbered("sent_id") < math.inf for x in members):
                members.sort(key=lambda x: x.numbered("sent_id"))
            members.sort(key=lambda x: x.numbered(_ORIGINAL))
            rows += [(x, child, transcript) for x in members]

        if any(age < math.inf and not document for age, _, document, _ in sessions):
            self.notes.append(
                "No transcripts are marked (# newdoc), so the sentences of one child at one age "
                "count as a transcript, in order of original_sent_id, or else sent_id. They may "
                "be a sample, in which neighbours were not said one after the other."
            )
        if ageless := sum(math.isnan(x.age) for x in sentences):
            self.notes.append(
                f"{ageless:,} of {len(sentences):,} sentences give no readable age for the child, "
                "and come last, in the order of the files."
            )
        return rows

    def _children(self, sentences: Sequence[Sentence]) -> list[str]:
        """A child's name, or else the file's if the sentence says anything of a child."""
        names = [
            x.about.get("child_name")
            or (str(x.file.with_suffix("")) if x.of_child("age") or x.of_child("gender") else "")
            for x in sentences
        ]
        clues = {
            "corpus": [x.about.get("corpus_name", "") for x in sentences],
            "sex": [x.of_child("gender").lower() for x in sentences],
        }
        if any(names) and not all("child_name" in x.about for x in sentences):
            self.notes.append(
                "The sentences do not name their child (child_name). Children are told apart by "
                "file, corpus and sex alone, so one of them may be several children."
            )
        return told_apart(names, clues)

    def _spell(self, heard: Sequence[Sentence], own: Sequence[Sentence]) -> dict[Word, str]:
        """The token of each word that has one. Only the input's faults are counted."""
        times_heard = Counter(word for sentence in heard for word in sentence.words)
        said = [word for sentence in own for word in sentence.words]
        tokens = {}
        unknown: Counter[str] = Counter()
        for word in dict.fromkeys([*times_heard, *said]):
            pos = coarse(word.tag)
            lemma = word.lemma.replace("=", "")  # here it joins the parts of a word
            if "_" in (word.tag, lemma) or not spelling(lemma):
                self.left_out["words with no lemma or no tag"] += times_heard[word]
                continue
            if pos is None:
                unknown[word.tag] += times_heard[word]
            tokens[word] = token_of(pos or OTHER, lemma, word.gloss)
        self.notes += unknown_tags_note(+unknown)
        glossed = Symbols.of([list(tokens.values())])
        spelt, _ = keep_needed_glosses(glossed, Symbols.of([]), self.notes)
        return dict(zip(tokens, spelt[0], strict=True))

    def _symbols(self, sentences: Sequence[Sentence]) -> Symbols:
        tokens = self.tokens
        if tokens is None:
            return Symbols.of(sentence.forms for sentence in sentences)
        return Symbols.of(
            [tokens[word] for word in sentence.words if word in tokens] for sentence in sentences
        )


def _sentences(file: TextFile, encoding: str) -> list[Sentence]:
    sentences = []
    document = 0
    for block in _blocks(file.text(encoding)):
        sentence = Sentence(file.name, block[0][0])
        rows = []
        for line, text in block:
            if text.startswith("#"):
                key, _, value = (tidy(part) for part in text[1:].partition("="))
                document += key.startswith("newdoc")
                if value != "_" and not is_missing(value):
                    sentence.about[key] = value
                continue
            # An editor may have turned the tabs into spaces.
            cells = [cell.strip() for cell in text.split("\t" if "\t" in text else None)]
            if len(cells) == _COLUMNS and _ID.fullmatch(cells[0]):
                rows.append(cells)
            else:
                sentence.fault = sentence.fault or line
        sentence.document = document
        _add_words(sentence, rows)
        if rows or sentence.fault:
            sentences.append(sentence)
    if sentences and all(sentence.fault for sentence in sentences):
        raise InputError(
            f"{file.place}, line {sentences[0].fault}: this is not CoNLL-U, in which a word's "
            f"line has a number and {_COLUMNS - 1} more columns, split by tabs."
        )
    return sentences


def _blocks(text: str) -> Iterator[list[tuple[int, str]]]:
    """The numbered lines of each sentence. Editors add and drop blank lines, so none counts."""
    block: list[tuple[int, str]] = []
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        after_words = bool(block) and not block[-1][1].startswith("#")
        if after_words and (content.startswith("#") or _restarts(content, block[-1][1])):
            yield block
            block = []
        if content:
            block.append((line, content))
    if block:
        yield block


def _restarts(row: str, before: str) -> bool:
    """Whether a row starts a sentence. `1-2` and `0.1` come before word 1 of their own."""
    return bool(_FIRST_WORD.match(row)) and not before.startswith(("1-", "0."))


def _add_words(sentence: Sentence, rows: Sequence[Sequence[str]]) -> None:
    contraction_ends = 0
    for index, form, lemma, tag, *_, misc in rows:
        if "." in index:  # a word that was not said
            continue
        first, _, last = index.partition("-")
        sentence.not_given += form.lower() in UNINTELLIGIBLE
        is_word = coarse(tag) != PUNCTUATION and form.lower() not in UNINTELLIGIBLE
        if is_word and int(first) > contraction_ends and any(map(str.isalnum, form)):
            sentence.forms.append(spelling(form).replace("|", ""))
        if last:  # `don't`, whose parts follow
            contraction_ends = int(last)
        elif is_word:
            sentence.words.append(Word(tag or "_", lemma or "_", _gloss(form, lemma, misc)))


def _gloss(form: str, lemma: str, misc: str) -> str:
    if found := _LEMMA_ID.search(misc):
        return found[1]
    if not is_romanised(lemma):  # a `Gloss` then translates the inflected form
        return ""
    translation = _GLOSS.search(misc)
    return characters_of(lemma, form) or (translation[1] if translation else "")

"""Plain text, one utterance a line."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import Annotated, Literal

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.reader import FileOptions, Reader, TextOptions
from firstwords.encoders.corpora.transcribed.files import TextFile
from firstwords.encoders.corpora.transcribed.homophones import keep_needed_glosses
from firstwords.encoders.corpora.transcribed.mor import (
    NO_WORD_GIVEN,
    UNINTELLIGIBLE,
    as_in_mor,
    read_tiers,
)
from firstwords.encoders.corpora.transcribed.parsed import parse_once
from firstwords.encoders.corpora.transcribed.sentence_types import by_terminator
from firstwords.encoders.corpora.transcribed.transcripts import SURFACE, anonymous, text_corpus
from firstwords.encoders.corpora.words import CODE, NON_SPEECH, NON_SPEECH_LABELS, words_in
from firstwords.encoders.corpus import SENTENCE_TYPE, Corpus
from firstwords.encoders.symbols import Symbols

# Other formats would pass for text, and their markup for words.
_OTHER_FORMATS = {
    re.compile(r"@(UTF8|Begin|Participants)\b|\*[A-Z0-9]+:\s"): (
        prose("this is a CHAT transcript, not plain text. Set corpus.kind to chat.")
    ),
    re.compile(r".*;eword"): prose("these are phonemes, not text. Set corpus.kind to phonemes."),
    re.compile(r"\d+(\t[^\t]*){9}$"): prose(
        "this is CoNLL-U, not plain text. Set corpus.kind to conllu."
    ),
}
_LABEL = re.compile(f"{NON_SPEECH.pattern}|{CODE.pattern}")
_SPEAKER = re.compile(r"\w+:\s")
_CHAT_SPEAKER = re.compile(r"[A-Z]{3}:\s")
# What phonetic alphabets have and ordinary spelling seldom does: `sIp`, `DIs`, `k{t`, `;eword`.
_PHONETIC = re.compile(r"[a-z][A-Z]|^[A-Z]{2}[a-z]|[{}@\\^~]|[a-zA-Z][:&][a-zA-Z]|^;[a-z]")
# Thai, Lao, Myanmar, Khmer, kana and Chinese characters, which are written without spaces.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
_LONGEST_WORDS = 3  # characters, on average, in Chinese; a sentence has more
_TAGGED = re.compile(r"\w\|[\w+]")


class Text(Reader):
    """Plain text, one utterance a line: a file, or a folder or zip of `.txt` files."""

    about = "The corpus was plain text with one utterance a line."
    details = (
        Detail(
            "Words were split at spaces and kept as written.",
            when=lambda study: study.split_at == "spaces",
        ),
        Detail(
            "Tokens were lemmas with their parts of speech.", when=lambda study: study.has_lemmas
        ),
        Detail(
            "Words were split at spaces and punctuation, and put in lower case.",
            when=lambda study: study.split_at != "spaces" and not study.has_lemmas,
        ),
    )

    class Options(FileOptions, TextOptions):
        split_at: Annotated[
            Literal["auto", "punctuation", "spaces"], Label("where words were split", optional=True)
        ] = "auto"
        """`punctuation` splits words at spaces and punctuation, and puts them in lower case.
        `spaces` keeps them as written, for phonetic text. `auto` is `punctuation`, but stops at
        text that looks phonetic, or has no spaces between words."""

    options: Options

    def read(self) -> Corpus:
        return parse_once(self.options, ".txt", self._parse)

    def _parse(self, files: list[TextFile]) -> Corpus:
        utterances = [
            (str(file.name), number, line)
            for file in files
            for number, line in _lines(file, self.options).items()
        ]
        lines = [line for _, _, line in utterances]
        ids = [f"{name}:{number}" for name, number, _ in utterances]
        left_out: Counter[str] = Counter()
        notes = [
            "Plain text has no roles or ages. Every line is heard, from these files in turn: "
            f"{listing((file.name for file in files), 5)}."
        ]
        as_written = self.options.split_at == "spaces"
        tagged = not as_written and _mostly_tagged(lines)
        if as_written:
            notes.append("Tokens are whatever stands between spaces, as corpus.split_at asks.")
            symbols = Symbols.of(unicodedata.normalize("NFC", line).split() for line in lines)
        elif tagged:
            notes.append("The words are written as pos|lemma, and are read as a %mor tier is.")
            symbols = read_tiers(as_in_mor(lines), left_out, notes)
            symbols, _ = keep_needed_glosses(symbols, Symbols.of([]), notes)
        else:
            for name, number, line in utterances:
                if _TAGGED.search(line):
                    raise InputError(
                        f"{self.options.path}: {name}, line {number} has a word written as "
                        "pos|lemma, but most lines have none. Tag every word or no word."
                    )
            notes.append(f"{SURFACE}.")
            spoken = [_LABEL.subn(" ", line) for line in lines]
            words = [words_in(line) for line, _ in spoken]
            left_out[NON_SPEECH_LABELS] = sum(labels for _, labels in spoken)
            left_out[NO_WORD_GIVEN] = sum(x in UNINTELLIGIBLE for line in words for x in line)
            symbols = Symbols.of([x for x in line if x not in UNINTELLIGIBLE] for line in words)
        columns = anonymous(ids, [name for name, _, _ in utterances])
        columns[SENTENCE_TYPE] = ["" if as_written else by_terminator(line) for line in lines]
        return text_corpus(
            self.options.path, columns, symbols, tagged=tagged, left_out=left_out, notes=notes
        )


def _mostly_tagged(lines: Collection[str]) -> bool:
    return 2 * sum(bool(_TAGGED.search(line)) for line in lines) > len(lines)


def _refuse_phonetic(file: TextFile, lines: dict[int, str]) -> None:
    items = [(number, x) for number, line in islice(lines.items(), 1000) for x in line.split()]
    odd = [number for number, item in items if _PHONETIC.search(item)]
    if len(odd) > max(2, len(items) / 10) and not _mostly_tagged(lines.values()):
        raise InputError(
            f"{file.place}, line {odd[0]}: this looks like phonetic text, whose capitals and "
            "symbols would be lost. To keep whatever stands between spaces as a word, use "
            "--set corpus.split_at=spaces. If it is ordinary text, use "
            "--set corpus.split_at=punctuation."
        )


def _refuse_unspaced(file: TextFile, lines: dict[int, str]) -> None:
    sample = list(islice(lines.values(), 1000))
    runs = [run for line in sample for run in _UNSPACED.findall(line)]
    letters = sum(map(len, runs))
    unbroken = sum(len(line.split()) == 1 for line in sample)
    mostly_unspaced = letters > sum(map(len, sample)) / 2 and unbroken > 0.9 * len(sample)
    if mostly_unspaced and letters > _LONGEST_WORDS * len(runs):
        raise InputError(
            f"{file.place}: the text has no spaces between its words, so each sentence would be "
            "learned as one word. Segment it first. If its lines are single words, use "
            "--set corpus.split_at=punctuation."
        )


def _lines(file: TextFile, options: Text.Options) -> dict[int, str]:
    """The lines that are not blank, by number."""
    numbered = enumerate(map(str.strip, file.text(options.encoding).split("\n")), 1)
    lines = {number: line for number, line in numbered if line}
    for number, line in islice(lines.items(), 30):
        for pattern, cause in _OTHER_FORMATS.items():
            if pattern.match(line):
                raise InputError(f"{file.place}, line {number}: {cause}")
    if options.split_at == "auto":
        _refuse_phonetic(file, lines)
        _refuse_unspaced(file, lines)
    # In phonetic text, a colon marks a long vowel.
    label = _CHAT_SPEAKER if options.split_at == "spaces" else _SPEAKER
    labelled = [number for number, line in lines.items() if label.match(line)]
    if len(labelled) > max(1, len(lines) / 2):
        raise InputError(
            f"{file.place}, line {labelled[0]}: most lines begin with a speaker's label, which "
            "would be learned as a word. Remove the labels, and the lines that a child says."
        )
    return lines

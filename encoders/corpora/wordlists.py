"""Lists of test words, and how the words that a user names are found in a corpus."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, partial
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.tables import Table, is_missing, one_spelling, read_table
from firstwords.encoders.corpora.languages import language_named
from firstwords.encoders.corpora.tags import (
    PARTS_OF_SPEECH,
    coarse,
    lemma,
    spelling,
    token_of,
    unnumbered,
    without_gloss,
)
from firstwords.encoders.corpus import LANGUAGE, Corpus

_ONE_LANGUAGE = 0.8  # of the words of a list
_CONTENT = ("n", "v", "adj", "adv")
# Taggers drop these from `teddy_bear` and `o'clock`. The apostrophe of `we'll` is no such mark.
_JOINS = re.compile(r"[-_]|'(?!(?:s|d|m|t|ll|re|ve)$)")


def read_word_list(
    path: Path, encoding: str = "utf-8", notes: list[Note] | None = None
) -> dict[str, str]:
    """The category of each word, from a table with `lemma` (or `word`), `pos` and `category`.

    A word is `pos|lemma`, or as it is written where the table gives no part of speech. What
    there is to say of the table is added to `notes`.
    """
    table = read_table(path, ["category"], encoding)
    words = table.columns.get("lemma") or table.columns.get("word")
    if words is None:
        raise InputError(
            f"{path}: the header lacks the column 'lemma' (or 'word'). "
            f"It has: {listing(table.columns)}."
        )
    tags = table.columns.get("pos", [""] * len(words))
    for name, cells in table.columns.items():
        unused = "pos" not in table.columns and name not in ("lemma", "word", "category")
        if unused and 2 * sum(coarse(cell) in _CONTENT for cell in cells) > len(cells):
            raise InputError(
                f"{path}: the column '{name}' holds parts of speech, which are read only from a "
                "column called 'pos'. Rename it, or remove it."
            )
    spelt = one_spelling(table.columns["category"])
    categories = [spelt[category] for category in table.columns["category"]]

    listed: dict[str, str] = {}
    as_written: dict[str, str] = {}
    earlier: dict[str, list[tuple[str, int]]] = {}
    faults = _near_twins(categories, table.lines)
    for line, written, tag, category in zip(table.lines, words, tags, categories, strict=True):
        if "|" in written:
            tag, written = written.split("|", 1)
        pos = "" if is_missing(tag) else coarse(tag.strip())
        if is_missing(written, words=True) or not spelling(written):
            faults.append(f"line {line}: there is no word.")
        elif is_missing(category):
            faults.append(f"line {line}: '{written}' has no category.")
        elif pos is None:
            faults.append(
                f"line {line}: '{tag}' is not a part of speech. "
                f"Use one of: {listing(PARTS_OF_SPEECH, 20)}."
            )
        else:
            word = token_of(pos, written) if pos else spelling(written)
            same_lemma = earlier.setdefault(lemma(word), [])
            # A bare `dog` can stand for `n|dog`, so the two would be scored as one word twice.
            for other, place in same_lemma:
                if other == word and listed[other] != category:
                    faults.append(
                        f"line {line}: '{written}' is in '{category}', "
                        f"but line {place} has it in '{listed[other]}'."
                    )
                elif other != word and lemma(word) in (word, other):
                    faults.append(
                        f"line {line}: '{written}' is also on line {place}. "
                        "Give both a part of speech, or remove one."
                    )
            if word not in listed:
                listed[word] = category
                as_written[word] = word if pos else written
                same_lemma.append((word, line))
    refuse(f"{path}: the word list cannot be used.", faults)
    if notes is not None:
        used = "lemma" if "lemma" in table.columns else "word", "pos", "category"
        notes += [*table.notes, *table.unused(used)]
    return {as_written[word]: category for word, category in listed.items()}


def _near_twins(categories: list[str], lines: list[int]) -> list[str]:
    """`body parts` beside `body_parts` would split one class in two, and change its score."""
    first: dict[str, str] = {}
    faults = []
    for line, category in zip(lines, categories, strict=True):
        letters = re.sub(r"\b[-.,; ]+|_", "", unicodedata.normalize("NFKC", category).casefold())
        if first.setdefault(letters, category) != category:
            faults.append(
                f"line {line}: the category '{category}' is also spelt '{first[letters]}'."
            )
    return faults


def is_phonetic(corpus: Corpus) -> bool:
    """Whether case tells its words apart, as `sIp` from `SIp`."""
    symbols = corpus.symbols
    heard = (symbols.vocabulary[i] for i in np.flatnonzero(symbols.frequencies))
    return not corpus.tagged and any(token != token.lower() for token in heard)


def _names_of(token: str) -> list[str]:
    """With and without its part of speech, and with and without any gloss or number."""
    plain = unnumbered(token)
    bare = token.split("|", 1)[-1]
    return [token, bare, plain, without_gloss(plain), unnumbered(bare), lemma(token)]


def find_words(
    words: Iterable[str], corpus: Corpus, *, preferred: str = "", only: str = ""
) -> dict[str, str | None]:
    """The corpus's token for each word (`dog`, `Dog`, `n|dog`, `noun|dog`), or None.

    A bare word finds its most frequent token. In an untagged corpus a tag is ignored, so two
    words can find the same token. Failing its own spelling, `teddy bear` finds `teddybear`.
    In transcripts that were turned into phonemes, a written word finds its phonemes.

    `pan@spa` is looked for `only` in that language. Any other word that two languages have is
    taken in the `preferred` one, or else in that of most of the other words.
    """
    named = {word: word_and_language(word, corpus) for word in words}
    spelt = [plain for plain, _ in named.values()]
    among = cache(partial(_find, spelt, corpus))
    if len(corpus.languages) > 1 and not (preferred or only):
        preferred = max(corpus.languages, key=lambda each: sum(map(bool, among(each).values())))

    def find(plain: str, language: str) -> str | None:
        if language or only:
            return among(language or only)[plain]
        return among(preferred)[plain] or among("")[plain]

    return {word: find(*parts) for word, parts in named.items()}


def find_listed(words: Collection[str], corpus: Corpus) -> dict[str, str | None]:
    """The same for a list of test words. If nearly all are in one language, the list is taken to
    be, and the few that only another language has are look-alikes."""
    found = find_words(words, corpus)
    unmarked = (token for word, token in found.items() if token and "@" not in word)
    languages = Counter(filter(None, map(corpus.word_languages.get, unmarked)))
    for language, count in languages.items():
        if languages.total() > count >= _ONE_LANGUAGE * languages.total():
            return find_words(words, corpus, only=language)
    return found


def word_and_language(word: str, corpus: Corpus) -> tuple[str, str]:
    """`pan` and `spa`, from `pan@spa`, if the corpus has that language."""
    spelt, mark, label = word.rpartition("@")
    language = language_named(label, corpus.languages) if mark and spelt else None
    return (spelt, language) if language else (word, "")


def languages_of(table: Table, corpus: Corpus) -> list[str]:
    """For each row, the corpus's language that its cell in the column `language` names, or ""."""
    cells = table.columns.get(LANGUAGE, [""] * len(table.lines))
    known = [*corpus.languages, *(corpus.factor(LANGUAGE)[1] if LANGUAGE in corpus.table else ())]
    named = {cell: language_named(cell, known) or "" for cell in set(cells) if cell}
    return [named.get(cell, "") for cell in cells]


def _find(words: list[str], corpus: Corpus, language: str) -> dict[str, str | None]:
    """Among all the corpus's words, or those that are not known to be of another language."""

    def counts(token: str) -> bool:
        return not language or corpus.word_languages.get(token, language) == language

    if corpus.phonemes and (spoken := corpus.phonemes.spoken):
        written = [token for token, form in spoken.items() if counts(form)]
        found = _by_spelling(words, written, corpus.phonemes.of_lemmas)
        return {word: token and spoken[token] for word, token in found.items()}
    heard = list(filter(counts, corpus.symbols.ranked))
    if corpus.phonemes or is_phonetic(corpus):
        exact = {name: token for token in reversed(heard) for name in (token, unnumbered(token))}
        return {word: exact.get(word) or exact.get(lemma(word)) for word in words}
    return _by_spelling(words, heard, corpus.tagged)


def _by_spelling(words: Iterable[str], heard: Iterable[str], tagged: bool) -> dict[str, str | None]:
    tokens: dict[str, str] = {}
    joined: dict[str, str] = {}
    for token in heard:
        for key in map(spelling, dict.fromkeys(_names_of(token))):
            tokens.setdefault(key, token)
            joined.setdefault(_JOINS.sub("", key), token)

    def find(word: str) -> str | None:
        if "|" not in word or not tagged:
            key = spelling(without_gloss(word).split("|", 1)[-1])
        elif pos := coarse(word.split("|")[0].strip()):
            key = token_of(pos, word.partition("|")[2])
        else:
            return None
        return tokens.get(key) or joined.get(_JOINS.sub("", key))

    return {word: find(word) for word in words}

"""A user's table of which words, in different languages, mean the same."""

from dataclasses import replace
from pathlib import Path

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.tables import Table, headers, read_table
from firstwords.encoders.corpora.languages import language_named
from firstwords.encoders.corpora.meanings import meaning_of
from firstwords.encoders.corpora.wordlists import find_words
from firstwords.encoders.corpus import Corpus

_FOUND = (
    "{file} lists {listed:#concept}. The corpus had a word for {found} of them, and words in "
    "more than one language for {both}. Any other word counted as a concept of its own."
)


def with_translations(corpus: Corpus, path: Path) -> Corpus:
    """The table has a column for each language, and a row for each concept."""
    table, languages = _table(path, corpus)
    rows: list[list[str]] = [[] for _ in table.lines]
    # A concept is called by its word in the commonest language, whichever column that is.
    rank = list(corpus.languages).index
    for column, language in sorted(languages.items(), key=lambda named: rank(named[1])):
        cells = names_in(table, column, ",;", corpus.symbols.vocabulary)
        tokens = find_words({word for cell in cells for word in cell}, corpus, only=language)
        for row, cell in zip(rows, cells, strict=True):
            row += filter(None, map(tokens.get, cell))

    concepts: dict[str, str] = {}
    first_line: dict[str, int] = {}
    faults = []
    for line, row in zip(table.lines, rows, strict=True):
        for token in row:
            concepts.setdefault(token, meaning_of(row[0]))
            if first_line.setdefault(token, line) != line:
                faults.append(f"line {line}: '{token}' is also on line {first_line[token]}.")
    refuse(
        f"{path}: a word can stand for only one concept. Put all its translations in one row, "
        "with commas between them.",
        faults,
    )
    both = sum(len({corpus.word_languages.get(token) for token in row}) > 1 for row in rows)
    if not both:
        raise InputError(
            f"{path}: no row has words of two languages that are both in {corpus.source}. Are "
            "the columns the right way round?"
        )
    counts = {"listed": len(rows), "found": sum(map(bool, rows)), "both": both}
    found = note(_FOUND, "translations", file=path.name, **counts)
    return replace(corpus, concepts=concepts).noting(found, *table.notes, *table.unused(languages))


def _table(path: Path, corpus: Corpus) -> tuple[Table, dict[str, str]]:
    """With the language of each column that is named after one of the corpus's."""
    lines = headers(path)
    for names in lines:
        columns = [name for name in sorted(names) if language_named(name, corpus.languages)]
        if len(columns) > 1:
            table = read_table(path, columns)
            named = {name: language_named(name, corpus.languages) for name in table.columns}
            return table, {name: language for name, language in named.items() if language}
    raise InputError(
        f"{path}: it needs a column for each of two or more languages of {corpus.source}, which "
        f"has {listing(corpus.languages) or 'no stated language'}. Its header has: "
        f"{listing(sorted(lines[0])) if lines else 'nothing'}."
    )

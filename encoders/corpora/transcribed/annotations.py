"""A user's own coding of utterances, as further columns of the corpus.

A row names an utterance by `transcript` and `line`, or by an `id` such as `Eve/010600a.cha:14`. A
transcript's folder and suffix can be left out, where that leaves no doubt.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.tables import (
    Table,
    headers,
    is_missing,
    number,
    one_spelling,
    read_table,
)
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import with_language_column
from firstwords.encoders.corpus import CUE, LANGUAGE, RESERVED, UTTERANCE_ID, Corpus

_KEYS = (["id"], [UTTERANCE_ID], ["transcript", "line"], ["transcript"])


def annotated(corpus: Corpus, path: Path, skip_unmatched: bool) -> Corpus:
    names = headers(path)
    if not (key := next((x for x in _KEYS if any(set(x) <= y for y in names)), None)):
        raise InputError(
            f"{path}: found no column that says which utterance a row is about. Give it `id`, as "
            f"in {corpus.ids[0]}, or `transcript` and `line`."
        )
    table = read_table(path, key)
    pairs, unmatched = _matches(corpus, table, key)
    if unmatched and not (pairs and skip_unmatched):
        example = corpus.table["transcript"].iloc[0] if key == _KEYS[-1] else corpus.ids[0]
        skip = prose(" If they are left out, as the child's are, set corpus.skip_unmatched=true.")
        refuse(
            f"{path}: {len(unmatched):,} of {len(table.lines):,} rows match no utterance that is "
            f"heard in {corpus.source}, such as {example}.{skip if pairs else ''}",
            [f"line {table.lines[i]}" for i in unmatched],
            most=5,
        )
    columns: dict[str, list[str]] = {}
    for name, cells in table.columns.items():
        if name in RESERVED or name.startswith(CUE):
            raise InputError(f"{path}: '{name}' has a meaning of its own. Rename or delete it.")
        if name not in (*key, "transcript", "line"):
            # A user's coding of the language may well be finer than the transcriber's.
            checked = name in corpus.table and name != LANGUAGE
            values = _column(corpus, table, name, cells, pairs, checked)
            columns |= {} if checked else {name: values}
    if not columns:
        raise InputError(f"{path}: it has no column that {corpus.source} lacks.")
    covered = len({row for _, row in pairs})
    wording = "{file} codes {covered} of the {size} utterances that were read, by {columns:q}."
    said = note(wording, file=path.name, covered=covered, size=len(corpus), columns=[*columns])
    places = [f"column {table.header.index(name) + 1}" for name in columns]
    said = said.saved_with(columns=places)
    left_out = table.left_out | (
        {"rows that match no utterance": len(unmatched)} if unmatched else {}
    )
    if LANGUAGE in columns:
        corpus = with_language_column(corpus, columns.pop(LANGUAGE))
    return replace(
        corpus,
        table=corpus.table.assign(**columns),
        left_out=corpus.left_out | {f"{what}, in {path.name}": n for what, n in left_out.items()},
    ).noting(said, *table.notes)


def _spellings(name: str) -> Iterator[str]:
    """A transcript may be named without its folders, and without its suffix."""
    parts = fold(name).split("/")
    for tail in ("/".join(parts[i:]) for i in range(len(parts))):
        yield from {tail, tail.removesuffix(Path(tail).suffix)}


def _matches(
    corpus: Corpus, table: Table, key: list[str]
) -> tuple[list[tuple[int, int]], list[int]]:
    """Pairs of a row of the table and one of the corpus, and the table's rows that have none."""
    whole = key == _KEYS[-1]
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, name in enumerate(corpus.table["transcript" if whole else "id"]):
        rows[_parted(name, whole)].append(row)
    for row, name in enumerate(() if whole else corpus.table.get(UTTERANCE_ID, ())):
        rows[name, ""].append(row)
    files: dict[str, list[str]] = defaultdict(list)
    for file in dict.fromkeys(file for file, _ in rows):
        for spelling in _spellings(file):
            files[spelling].append(file)
    pairs, unmatched = [], []
    for i, (*cells, last) in enumerate(zip(*(table.columns[x] for x in key), strict=True)):
        cells.append(last if whole else _whole_number(last))
        if "line" in key and not cells[-1].isdecimal():
            raise InputError(f"{table.path}, line {table.lines[i]}: 'line' is not a whole number.")
        written, line = _parted(":".join(cells).replace("\\", "/"), whole)
        meant = files.get(fold(written), [])
        meant = [x for x in meant if fold(x) == fold(written)] or meant
        if len(meant) > 1:
            raise InputError(
                f"{table.path}, line {table.lines[i]}: the transcript could be any of "
                f"{listing(meant, 4)}. Give its folder too."
            )
        found = rows.get((meant[0], line), []) if meant and written else []
        pairs += [(i, row) for row in found]
        unmatched += [] if found else [i]
    return pairs, unmatched


def _whole_number(cell: str) -> str:
    """pandas writes 12.0, and R 1e+05."""
    with suppress(ValueError):
        return cell if number(cell) % 1 else f"{number(cell):.0f}"
    return cell


def _parted(name: str, whole: bool) -> tuple[str, str]:
    file, _, line = name.rpartition(":")
    return (file, line) if file and not whole else (name, "")


def _column(
    corpus: Corpus,
    table: Table,
    name: str,
    cells: list[str],
    pairs: list[tuple[int, int]],
    own: bool,
) -> list[str]:
    """One of the corpus's `own`, such as `speaker`, only checks that the rows line up."""
    cells = ["" if is_missing(cell, words=True) else cell for cell in cells]
    spelt = one_spelling(cells)
    values = np.array(corpus.table[name] if own else [""] * len(corpus), object)
    for i, row in pairs:
        if cells[i] and (own or values[row]) and fold(values[row]) != fold(cells[i]):
            # The cells are not quoted, since they may hold a sentence.
            cause = (
                prose(
                    f"differs from that of {corpus.source}. If it is your own coding, rename the "
                    "column"
                )
                if own
                else prose("differs from that in an earlier row for the same utterance")
            )
            raise InputError(f"{table.path}, line {table.lines[i]}: '{name}' {cause}.")
        values[row] = spelt[cells[i]] or values[row]
    return values.tolist()

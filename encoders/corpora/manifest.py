"""The columns that manifests of recordings and of units share."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.encoders.basics.ages import months
from firstwords.encoders.basics.errors import listing, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.tables import (
    NO_VALUE_OR_WORD,
    Table,
    headers,
    is_missing,
    number,
    one_spelling,
    read_table,
)
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.sharing import holds_labels
from firstwords.encoders.corpora.split import PARTS
from firstwords.encoders.corpora.telling_names import could_be_sentences
from firstwords.encoders.corpus import LANGUAGE, PICTURE

ONE_SPEAKER = note("There is no speaker column, so all utterances count as one speaker's.")
_MERGED = prose("In a further column, spellings of one label were merged.")
SPAN_COLUMNS = ("word_start", "word_end")
_OURS = ("keyword", "tokens")  # columns that results have for every corpus
_NAMING = (
    *("id", "speaker", "sex", "text", "child", "transcript", "condition", "participant"),
    LANGUAGE,
)
_OF_A_ROW = ("speaker", "sex", "child", "condition", "participant", "split")
_SEXES = {"f": "female", "woman": "female", "m": "male", "man": "male"}
_KEYWORDS = r"(key[ _.-]?word|word|label|target|object|referent|tag|class|category|item)s?"
_SPEAKER = re.compile(r"(speaker|talker|spkr?)(s|[ _.-]?(id|name))?")
_START = re.compile(r"(start|begin|onset|tmin|xmin).*|.*[ _.](start|begin|onset)")
_END = re.compile(r"(end|stop|offset|tmax|xmax).*|.*[ _.](end|stop|offset)")
_DURATION = re.compile(r"(dur|duration|length)([ _.(].*)?")
_CHANNEL = re.compile(r"(ch|chan|channel)([ _.]?(id|no|number))?")


def read_manifest(path: Path, column: str, encoding: str) -> Table:
    """A table that has this column. If it has no `keywords`, it is given empty ones."""
    key = "corpus.encoding"
    if any({column, "keywords"} <= names for names in headers(path, encoding, key)):
        return read_table(path, [column, "keywords"], encoding, key)
    table = read_table(path, [column], encoding, key)
    refuse_near_misses(table, [column], {"keywords": _KEYWORDS})
    unlabelled = note("There is no keywords column, so nothing is in view with any utterance.")
    return replace(
        table,
        columns=table.columns | {"keywords": [""] * len(table.lines)},
        notes=(*table.notes, unlabelled),
    )


def numbers(table: Table, column: str, read: Callable[[str], float] = number) -> list[float | None]:
    """A column of numbers, None where it is missing."""
    values: list[float | None] = []
    faults = []
    for line, cell in zip(
        table.lines, table.columns.get(column, [""] * len(table.lines)), strict=True
    ):
        try:
            values.append(None if is_missing(cell) else read(cell))
        except ValueError as fault:
            faults.append(f"{place_of(line)}: {fault}")
    refuse(f"{table.path}: the column '{column}' must hold numbers.", faults)
    return values


def given(table: Table, column: str) -> list[str]:
    """A column of labels, with "" where there is none."""
    cells = table.columns.get(column, [""] * len(table.lines))
    return ["" if is_missing(x, words=True) else x for x in cells]


def keywords_in(table: Table) -> list[list[str]]:
    """A manifest's keywords are real words, which German `null` and British `nan` are."""
    return names_in(table, "keywords", known=NO_VALUE_OR_WORD)


def labels_of(
    table: Table, ids: list[str], used: Sequence[str], named: list[list[str]] | None = None
) -> tuple[pd.DataFrame, list[tuple[str, ...]], list[Note | str]]:
    """A manifest's corpus table, its keywords, and notes on what was made of it.

    Every column becomes a label, but for those that the reader has `used`. It may also have read
    the keywords `named` in each row.
    """
    refuse(
        f"{table.path}: results have columns of their own by these names. Rename yours.",
        [f"'{name}'" for name in _OURS if name in table.columns],
    )
    refuse_near_misses(table, used)
    notes: list[Note | str] = [*table.notes]
    named = named or keywords_in(table)
    spelling = _respell([word for words in named for word in words], "keywords", notes)
    keywords = [tuple(dict.fromkeys(spelling[word] for word in words)) for words in named]
    refuse(
        f"{table.path}: keywords hold a comma or semicolon. Put | between keywords, or spell a "
        "single one without the mark.",
        [
            f"{place_of(line)}: '{word}'"
            for line, words in zip(table.lines, named, strict=True)
            for word in words
            if re.search("[,;]", word)
        ],
    )
    written = (x for cell in table.columns["keywords"] for x in set(map(tidy, cell.split("|"))))
    if gaps := Counter(x for x in written if x and is_missing(x) and x not in spelling):
        wording = "In keywords, {cells:q} is read as none, on {rows:#row}."
        notes.append(note(wording, cells=list(gaps), rows=gaps.total()))
    if doubtful := sorted(NO_VALUE_OR_WORD.intersection(spelling) - {"na"}):
        wording = "{cells:q} is read as a keyword. If it stands for none, empty those cells."
        notes.append(note(wording, cells=doubtful))
    table = _without_missing(table)
    columns: dict[str, object] = {**_ids(table, ids, keywords, notes)}
    for name, cells in {"speaker": ["speaker"] * len(ids), **table.columns}.items():
        if name == "age":
            columns[name] = np.array(numbers(table, name, months), float)
        elif name == "split":
            columns[name] = _parts(table)
        elif name not in (*used, "keywords", "id"):
            spelling = _respell(cells, name, notes)
            columns[name] = [spelling[cell] for cell in cells]
    if "speaker" not in table.columns:
        notes.append(ONE_SPEAKER)
    else:
        blank = [
            line for line, x in zip(table.lines, table.columns["speaker"], strict=True) if not x
        ]
        refuse(
            f"{table.path}: rows lack a speaker. One who is called NA needs a longer name.",
            [place_of(line) for line in blank],
        )
    return pd.DataFrame(columns), keywords, notes


def _ids(
    table: Table, usual: list[str], keywords: list[tuple[str, ...]], notes: list[Note | str]
) -> dict[str, list[str]]:
    """What results call each row. That is the user's id, or else the `usual` one, unless those
    could be sentences. Then they are the `given_id`, which a folder keeps only if it is asked."""
    written = table.columns.get("id", [""] * len(usual))
    given_ids = [own or otherwise for own, otherwise in zip(written, usual, strict=True)]
    columns = [table.columns[name] for name in _OF_A_ROW if name in table.columns]
    labels = [[*words, *cells] for words, *cells in zip(keywords, *columns, strict=True)]
    has_sentences = any(len(cell.split()) > 2 for cell in written)
    if not (has_sentences or could_be_sentences(given_ids, labels)):
        return {"id": unique(given_ids)}
    notes.append("The ids could be sentences, so results call each utterance by its place.")
    if could_be_sentences(usual, labels):
        usual = [f"row {number}" for number in range(1, len(usual) + 1)]
    return {"id": unique(usual), "given_id": given_ids}


def only_labels(table: Table, used: Collection[str]) -> list[Note]:
    """A note that names the columns of a user's manifest which have no meaning of their own."""
    wording = (
        "These columns of {file} are only labels, which nothing uses unless the scenario names "
        "them: {columns:q}."
    )
    return table.unused({*used, *_NAMING, "keywords", "split", "age", PICTURE}, wording)


def _without_missing(table: Table) -> Table:
    labels = {name: given(table, name) for name in _NAMING if name in table.columns}
    return replace(table, columns=table.columns | labels)


def refuse_near_misses(
    table: Table, used: Sequence[str], look_alikes: Mapping[str, str] | None = None
) -> None:
    """`look_alikes` has a pattern of other names for each further column."""
    misses = [*_near_misses(table, used)] + [
        (name, meant)
        for meant, form in (look_alikes or {}).items()
        for name in table.columns
        if name != meant and re.fullmatch(form, name) and not any(table.columns.get(meant, ()))
    ]
    refuse(
        f"{table.path}: columns look as if they were meant for something, and would be ignored. "
        "Rename them to that, or to something else if they are only labels.",
        [f"'{name}': did you mean '{meant}'?" for name, meant in dict(misses).items()],
    )


def _near_misses(table: Table, used: Sequence[str]) -> Iterator[tuple[str, str]]:
    columns = table.columns
    for name, cells in columns.items():
        if _SPEAKER.fullmatch(name) and "speaker" not in columns:
            yield name, "speaker"
        values = {fold(x) for x in set(cells)} - {""}
        if (
            "split" not in columns
            and {"train", "test"} <= {x.removesuffix("ing") for x in values}
            and len(values) <= len(PARTS)
        ):
            yield name, "split"
        if "file" in used and _CHANNEL.fullmatch(name) and "channel" not in columns:
            yield name, "channel"
    if "file" not in used:
        return
    start, end, duration = (
        sorted(filter(form.fullmatch, [x for x in columns if x not in SPAN_COLUMNS]), key=len)
        for form in (_START, _END, _DURATION)
    )
    if duration and not start and "offset" in end:  # as speech toolkits call the start
        start, end = ["offset"], []
    if start and (end or duration):
        word = "word_" if "word" in start[0] else ""
        if "start" not in columns:
            yield start[0], f"{word}start"
        if "end" not in columns and "duration" not in columns:
            yield (end[0], f"{word}end") if end else (duration[0], "duration")


def _respell(labels: list[str], column: str, notes: list[Note | str]) -> dict[str, str]:
    synonyms = _SEXES if column == "sex" else {}
    spelling = one_spelling(labels, lambda label: synonyms.get(fold(label), fold(label)))
    merged = [f"{old} as {new}" for old, new in spelling.items() if old != new]
    if merged and column != "text":
        which = f": {listing(merged)}" if holds_labels(column, spelling) else ""
        said = prose(f"In {column}, spellings of one label were merged{which}.")
        if column in (*_NAMING, "keywords"):
            notes.append(said)
        else:  # a results folder may not hold this column
            notes.append(note("{said}", said=said).saved_with(said=_MERGED))
    return spelling


def _parts(table: Table) -> list[str]:
    parts = [fold(cell) for cell in table.columns["split"]]
    refuse(
        f"{table.path}: split must be train, test or dev.",
        [
            f"{place_of(line)}: '{part}'"
            for line, part in zip(table.lines, parts, strict=True)
            if part not in PARTS
        ],
    )
    return parts


def unique(ids: list[str]) -> list[str]:
    """Statistics count test items by name, so no two rows may share one."""
    uses: dict[str, int] = {}
    names = []
    for name in ids:
        uses[name] = uses.get(name, 0) + 1
        names.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return names

"""Tables of norms as Wordbank, wordbankr and researchers write them, brought into one form."""

import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.tables import (
    Table,
    headers,
    is_missing,
    number,
    one_spelling,
    read_table,
)
from firstwords.encoders.basics.wording import prose

# The names that a column goes by. The first that a table has is used.
_WORD = ("word", "item_definition", "definition")
_CATEGORY = ("category", "lexical_class", "lexical_category")
_ID = ("item_id", "num_item_id")
_CHILDREN = ("children", "n_children")
_SHARE = ("production", "prop_produces", "prop")
# Rows are kept if these columns have one of these values.
_SAYING = ("produces", "produce", "production")
_KINDS = ("item_kind", "type")
_SETS = ("language", "form")
_HOMONYMS = 0.2  # the share of items that may be listed twice, as two senses of a word are
_KEY = prose("the probe's encoding")


class NormTable(NamedTuple):
    """`rows` have `item`, `category`, `id` and `age`. Unless that is the age of acquisition, they
    also have the `share` who say the word at it, and the `children` if the table gives them."""

    rows: pd.DataFrame
    in_months: bool  # for certain, as all of Wordbank's ages are
    names_measure: bool  # whether the table says that it is of saying words
    remarks: list[Note]  # such as what of the file was not used
    language: str = ""  # if the table says


def read_norm_table(path: Path, encoding: str) -> NormTable:
    lines = headers(path, encoding, _KEY)
    word = next((x for names in lines for x in _WORD if x in names), _WORD[0])
    table = read_table(path, [word], encoding, _KEY)
    cells = _Cells(table)
    cells.keep_words_said()
    items = cells.items(word)
    rows = items.join(cells.ages()).sort_index(kind="stable")
    refuse(f"{path}: the norms cannot be used.", cells.faults)
    _refuse_repeats(path, rows, cells)
    left_out = [
        note("Left out of {file}: {what} ({count}).", file=path.name, count=count, what=what)
        for what, count in (table.left_out | cells.left_out).items()
    ]
    return NormTable(
        rows,
        word != "word",
        not cells.used.isdisjoint({"measure", "produce", "production", "prop_produces"}),
        [*table.notes, *left_out, *table.unused(cells.used, lines=cells.frame.index)],
        cells.labels("language").iloc[0] if "language" in cells.frame else "",
    )


class _Cells:
    """A table's cells by line. It knows which columns were used, and what was wrong in them."""

    def __init__(self, table: Table) -> None:
        self.path, self.frame = table.path, pd.DataFrame(table.columns, table.lines)
        self.used: set[str] = set()
        self.faults: list[str] = []
        self.left_out: dict[str, int] = {}

    def first(self, names: tuple[str, ...]) -> str:
        return next((name for name in names if name in self.frame), "")

    def labels(self, name: str, words: bool = False) -> pd.Series:
        """In one spelling each, and "" where a value or the column is missing."""
        self.used.add(name)
        cells = self.frame[name] if name else pd.Series("", self.frame.index)
        spelt = one_spelling(cells)
        return cells.map(lambda cell: "" if is_missing(cell, words) else spelt[cell])

    def numbers(
        self, name: str, what: str, most: float = math.inf, whole: bool = False
    ) -> pd.Series:
        self.used.add(name)
        values = []
        for line, cell in self.frame[name].items():
            try:
                value = math.nan if is_missing(cell) else number(cell)
            except ValueError:
                value = -1
            if value < 0 or value > most or (whole and value % 1 > 0):
                self.faults.append(f"line {line}: {name} is '{cell}', which is not {what}.")
                value = math.nan
            values.append(value)
        return pd.Series(values, self.frame.index)

    def keep_words_said(self) -> None:
        """Leave the rows that are about saying words, which must be of one language and form."""
        for name in _KINDS:
            if name in self.frame and "word" in set(self.frame[name].map(fold)):
                self._keep(name, ("word",), prose("rows of items that are not words"))
        if "measure" in self.frame:
            self._keep("measure", _SAYING, prose("rows of a measure other than production"))
        for name in _SETS:
            if name in self.frame and len(sets := self.labels(name).unique()) > 1:
                raise InputError(
                    f"{self.path}: the column '{name}' has several values "
                    f"({listing(x or 'none' for x in sets)}), whose norms cannot be mixed. "
                    "Keep the rows of one, or rename the column if it means something else."
                )

    def _keep(self, name: str, wanted: tuple[str, ...], others: str) -> None:
        labels = self.labels(name)
        kept = labels.map(fold).isin(wanted)
        if not kept.any():
            raise InputError(
                f"{self.path}: the norms must be of saying words, but no row's {name} is "
                f"'{wanted[0]}'. It has: {listing(x or 'none' for x in labels.unique())}."
            )
        self.frame = self.frame[kept]
        self.left_out |= {} if kept.all() else {others: int((~kept).sum())}

    def items(self, word: str) -> pd.DataFrame:
        items = self.labels(word, words=True)
        self.faults += [f"line {line}: there is no word." for line in items.index[items == ""]]
        categories = self.labels(self.first(_CATEGORY)).map(fold).str.replace(" ", "_")
        # A category may be written on only one of a word's rows.
        given = categories.where(categories != "").groupby(items)
        only = given.transform("first").where(given.transform("nunique") == 1)
        ids = self.labels(self.first(_ID))
        return pd.DataFrame({"item": items, "category": only.fillna(categories), "id": ids})

    def ages(self) -> pd.DataFrame:
        """A row for each line, or for each line and column of an age."""
        children, share = self.first(_CHILDREN), self.first(_SHARE)
        counted = bool(children) and "produce" in self.frame
        if "age" in self.frame and (counted or (share and "aoa" not in self.frame)):
            rows = pd.DataFrame({"age": self.numbers("age", prose("an age"))})
            if children:
                rows["children"] = self._count(children)
            if not counted:
                return rows.assign(share=self._share(share))
            produce = self._count("produce")
            over = rows.index[produce > rows["children"]]
            self.faults += [f"line {line}: produce is more than {children}." for line in over]
            return rows.assign(share=produce / rows["children"])
        if "aoa" in self.frame:
            return pd.DataFrame({"age": self.numbers("aoa", prose("an age"))})
        ages = {}
        for name in self.frame:
            with suppress(ValueError):
                ages[name] = number(name.removeprefix("x"))  # R puts an X before a number
        if twice := [name for name in ages if name.endswith(".1") and name[:-2] in ages]:
            raise InputError(
                f"{self.path}: '{twice[0]}' is how R and pandas name a second column "
                f"'{twice[0][:-2]}'. Keep the columns of one measure, form and group of children."
            )
        if len(ages) > 1:
            return pd.concat(
                pd.DataFrame({"age": age, "share": self._share(name)}) for name, age in ages.items()
            )
        raise InputError(
            f"{self.path}: norms need the columns age, children and produce; or age and production "
            "(the share of children who say the word); or a column of such shares for each age; "
            f"or aoa (the age of acquisition). It has: {listing(self.frame)}. If one of those is "
            "what is needed, rename it."
        )

    def _count(self, name: str) -> pd.Series:
        return self.numbers(name, prose("a count of children"), whole=True)

    def _share(self, name: str) -> pd.Series:
        return self.numbers(name, prose("a share from 0 to 1"), most=1)


def _refuse_repeats(path: Path, rows: pd.DataFrame, cells: _Cells) -> None:
    """Many items listed twice are two sets of norms, whatever column tells them apart."""
    keys = ["item", "category", *(["age"] if "share" in rows else [])]
    distinct = rows.drop_duplicates(list(rows.columns.drop("id")))
    twice = distinct[distinct.duplicated(keys, keep=False)]
    if twice["item"].nunique() <= _HOMONYMS * rows["item"].nunique():
        return
    lines = next(iter(twice.groupby(keys, dropna=False, sort=False)))[1].index
    apart = [x for x in cells.frame if x not in cells.used and cells.frame[x][lines].nunique() > 1]
    # Counts of further children, with nothing to set them apart, add up.
    if apart or "produce" not in cells.used:
        raise InputError(
            f"{path}: {twice['item'].nunique()} of the words are listed more than once, as "
            f"'{twice['item'].iloc[0]}' is on lines {listing(lines, 3)}"
            + (f", which differ in {listing(apart)}" if apart else "")
            + ". Keep the rows of one measure, form and group of children."
        )

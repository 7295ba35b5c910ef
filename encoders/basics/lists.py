"""Cells that hold several names, as people, R, Python and JavaScript write them."""

import ast
import json
import re
from collections.abc import Collection
from contextlib import suppress

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.basics.tables import Table, is_missing

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_ITEM = rf"""{_QUOTED}|[^\s,'"()\[\]{{}}]+"""
_ENCLOSED = re.compile(r"(?:c|list)?\((.*)\)|\[(.*)\]|\{(.*)\}")
_NONE = re.compile(r"(character|numeric|integer|logical)\(0\)|set\(\)")
# What only a program writes. `[noise]` and `(ball)` may be names.
_PRINTED = re.compile(r"""^(c|list|array)\(|^[\[({]+\s*(["']|np\.)""")
_PLAINLY_A_LIST = re.compile(r".*,.*|[\d\s]*")


def names_in(
    table: Table, column: str, between: str = "|", known: Collection[str] = ()
) -> list[list[str]]:
    """The names in each cell of a column, split at these characters or as a program lists them."""
    return [list(filter(None, items)) for items in items_in(table, column, between, known)]


def items_in(table: Table, column: str, between: str, known: Collection[str]) -> list[list[str]]:
    """The same, with "" in the place of each missing value.

    Such a spelling is a name if it is `known`, in its row's `file` or `text`, quoted in a list, or
    written once as `NA|`. In a sentence, `null` and `nan` are words.
    """
    cells, marks = table.columns[column], re.compile(rf" ?[{re.escape(between)}] ?")
    from_r = any(cell.startswith("c(") for cell in cells)
    read: dict[str, list[str]] = {}
    named, faults = {"na", *known}, []
    for line, cell in zip(table.lines, cells, strict=True):
        if cell not in read:
            try:
                listed = _printed(cell, from_r)
            except (ValueError, SyntaxError):
                faults.append(place_of(line))
                continue
            text = cell if listed is None else "|".join(listed)
            read[cell] = items = list(map(tidy, marks.split(text)))
            if listed is not None or items[1:] == [""]:
                named.update(items)
            elif " " in between and " " in cell:
                named.update(x for x in items if not is_missing(x, words=True))
    refuse(
        f"{table.path}: the column '{column}' has lists that are nested or cut short. Write each "
        "cell as names with | between them.",
        faults,
    )
    for clues in filter(None, map(table.columns.get, ("file", "text"))):
        hinted = {
            x for own, clue in zip(cells, clues, strict=True) for x in read[own] if _occurs(x, clue)
        }
        if table.excerpt and hinted - named:
            table.excerpt.stands_alone = False
        named |= hinted
    distinct = {x for items in read.values() for x in items}
    missing = {x for x in distinct - named if is_missing(x)}
    doubtful = set() if known else {x for x in missing if not is_missing(x, words=True)}
    refuse(
        f"{table.path}: in the column '{column}', these could be names or missing values. Remove "
        "them if they are missing. For a name, write it once by itself with | after it.",
        [
            f"{place_of(n)}: {x}"
            for n, own in zip(table.lines, cells, strict=True)
            for x in doubtful.intersection(read[own])
        ],
    )
    spelling = dict.fromkeys(missing, "")
    # In a column with gaps, pandas writes the object 2 as 2.0.
    if any(map(is_missing, read)) and all(
        re.fullmatch(r"\d+\.0", x) for x in read if not is_missing(x)
    ):
        spelling |= {x: x.removesuffix(".0") for x in distinct - missing - named}
    read = {cell: [spelling.get(x, x) for x in items] for cell, items in read.items()}
    return [read[cell] for cell in cells]


def _occurs(cell: str, clue: str) -> bool:
    return bool(cell) and is_missing(cell) and fold(cell) in re.split(r"[\W\d_]+", fold(clue))


def _printed(cell: str, from_r: bool) -> list[str] | None:
    """The items, if a program printed this cell from a list."""
    if _NONE.fullmatch(cell):
        return []
    if "[object Object]" in cell:  # JavaScript lost what it held
        raise ValueError(cell)
    if from_r and (run := re.fullmatch(r"(\d{1,4}):(\d{1,4})", cell)):  # R's c(1, 2, 3)
        return [str(x) for x in range(min(map(int, run.groups())), max(map(int, run.groups())) + 1)]
    enclosed = _ENCLOSED.fullmatch(re.sub(rf"np\.\w+\(({_ITEM})\)", r"\1", cell))
    inside = "".join(enclosed.groups("")) if enclosed else ""
    if not (_PRINTED.search(cell) or (enclosed and _PLAINLY_A_LIST.fullmatch(inside))):
        return None
    if enclosed and "," in inside and not re.search(r"""['"()\[\]{}:=]""", inside):
        return ["" if is_missing(x) else x for x in map(tidy, inside.split(","))]
    items = re.findall(_ITEM, inside)
    if not enclosed or re.sub(_ITEM, "", inside).strip(", ") or {":", "="} & {x[0] for x in items}:
        raise ValueError(cell)
    return [_unquoted(x) if x[0] in "\"'" else "" if is_missing(x) else x for x in items]


def _unquoted(item: str) -> str:
    with suppress(ValueError):
        return json.loads(item)
    return ast.literal_eval(item)

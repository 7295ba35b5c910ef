"""Cells that hold several names, as people, R, Python and JavaScript write them."""

import ast
import json
import re
from collections.abc import Collection
from contextlib import suppress

from firstwords.encoders.basics.errors import refuse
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
    """The names in each cell of a column, split at these characters or as a program lists them.

    A missing value has none, unless its spelling is a name: one of the `known`, or beside other
    names, as in `null|eins`, or in its own row's `file` or `text`.
    """
    cells, marks = table.columns[column], re.compile(f"[{re.escape(between)}]")
    from_r = any(cell.startswith("c(") for cell in cells)
    read: dict[str, list[str]] = {}
    faults = []
    for line, cell in zip(table.lines, cells, strict=True):
        try:
            if cell not in read:
                items = _printed(cell, from_r)
                parts = marks.split("|".join([cell] if items is None else items))
                read[cell] = list(filter(None, map(tidy, parts)))
        except (ValueError, SyntaxError):
            faults.append(f"line {line}")
    refuse(
        f"{table.path}: the column '{column}' has lists that are nested or cut short. Write each "
        "cell as names with | between them.",
        faults,
    )
    named = {x for cell, names in read.items() for x in names if x != cell}
    for clues in filter(None, map(table.columns.get, ("file", "text"))):
        named |= {x for x, clue in zip(cells, clues, strict=True) if _occurs(x, clue)}
    missing = {x for x in read if is_missing(x) and x != "na" and x not in named and x not in known}
    # German `null` and British `nan` are words too.
    doubtful = set() if known else {x for x in missing if not is_missing(x, words=True)}
    refuse(
        f"{table.path}: in the column '{column}', these could be names or missing values. Empty "
        "the cells if they are missing. If one is a name, put | after it in any one cell.",
        [f"line {n}: {x}" for n, x in zip(table.lines, cells, strict=True) if x in doubtful],
    )
    return [[] if cell in missing else read[cell] for cell in cells]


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
        return [x for x in map(tidy, inside.split(",")) if not is_missing(x)]
    items = re.findall(_ITEM, inside)
    if not enclosed or re.sub(_ITEM, "", inside).strip(", ") or {":", "="} & {x[0] for x in items}:
        raise ValueError(cell)
    return [_unquoted(x) if x[0] in "\"'" else x for x in items if not is_missing(x)]


def _unquoted(item: str) -> str:
    with suppress(ValueError):
        return json.loads(item)
    return ast.literal_eval(item)

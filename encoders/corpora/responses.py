"""The columns of a trials file that say how people were tested, and how they did."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.lists import items_in, names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import written
from firstwords.encoders.basics.tables import Table, is_missing, number
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.manifest import numbers

Results = Literal["auto", "human", "chosen"]

SHARES = ("human", "human_mean")
_NUMBERS = (*SHARES, "participants")
BETWEEN = "|,;"  # objects
_FOIL = re.compile(r"foils?[ _.]?\d+")
_LOOK_ALIKES = {
    "foils": r"(foil|distract[oe]r|lure|alternative|option|choices)s?([ _.]?(\d+|[a-d]))?",
    "participant": r"(id[ _.-]?)?(sub|subj|subject|ppt|pid|participant|person|child|infant|worker"
    r"|prolific)([ _.-]?(p?id|no|nr|number|code))?|run[ _.-]?id|id",
    "condition": r"conditions|cond|condition[ _.-]?(id|name)",
}


class Trial(NamedTuple):
    line: int
    split: str
    words: list[str]
    objects: tuple[str, ...]


def with_foils_joined(rows: Table) -> Table:
    """Columns `foil1`, `foil2` and so on say the same as one that lists them."""
    numbered = list(filter(_FOIL.fullmatch, rows.columns))
    if not numbered:
        return rows
    objects = {x for names in names_in(rows, "keywords", BETWEEN) for x in names}
    parts = [x for x in rows.columns if x in numbered or x == "foils"]
    each = zip(*(names_in(rows, x, BETWEEN, objects) for x in parts), strict=True)
    foils = ["".join(f"{x}|" for names in row for x in names) for row in each]
    kept = {name: cells for name, cells in rows.columns.items() if name not in parts}
    return replace(rows, columns=kept | {"foils": foils})


def response_columns(
    rows: Table, trials: list[Trial], results: Results
) -> tuple[dict[str, list[str]], list[str]]:
    """Those columns that count, checked and in one spelling, and notes on them."""
    columns: dict[str, list[str]] = {}
    notes = []
    shares = [name for name in SHARES if name in rows.columns]
    answers = _answers(rows, trials, results)
    refuse(
        f"{rows.path}: columns look as if they were meant for something, and would be ignored. "
        "Rename them to that (or to foil1, foil2 and so on), or to something else if they are "
        "only labels.",
        [
            f"'{name}': did you mean '{meant}'?"
            for meant, form in (_LOOK_ALIKES.items() if shares or answers else ())
            for name in rows.columns
            if re.fullmatch(form, name)
            and meant not in rows.columns
            # An id that differs on every row is the row's own.
            and (name != "id" or len(set(rows.columns[name])) < len(trials))
        ],
    )
    for name in filter(rows.columns.__contains__, _NUMBERS if shares and not answers else ()):
        values = numbers(rows, name, _share if name in SHARES else number)
        refuse(
            f"{rows.path}: the column '{name}' cannot be used.", list(_faults(name, trials, values))
        )
        columns[name] = ["" if x is None else repr(x) for x in values]
    spelling = {fold(name): name for trial in trials for name in trial.objects}
    shown, foils = set(spelling.values()), [list[str]() for _ in trials]
    if "foils" in rows.columns:
        foils = _foils(rows, trials, spelling)
        columns["foils"] = ["|".join(names) for names in foils]
        if new := dict.fromkeys(x for names in foils for x in names if x not in shown):
            notes.append(f"These objects occur only as foils, and so are new: {listing(new)}.")
    if answers and "participant" not in rows.columns:
        notes.append("There is no participant column, so a condition's answers are one person's.")
    if answers:
        columns["chosen"] = _chosen(rows, trials, foils, spelling)
    if shares and "chosen" in rows.columns and any(rows.columns[shares[0]]):
        used, other = ("chosen", "human") if answers else (shares[0], "chosen")
        notes.append(
            f"People's results come from the column {used}, and not from "
            f"{shares[0] if answers else other}. To change that, set corpus.results to {other}."
        )
    return columns, notes


def _answers(rows: Table, trials: list[Trial], results: Results) -> bool:
    """Whether people's results are the objects that they chose."""
    shares = any(not is_missing(x) for name in SHARES for x in rows.columns.get(name, ()))
    if not {"auto": True, "human": shares, "chosen": "chosen" in rows.columns}[results]:
        raise InputError(
            f"corpus.results is `{results}`, but {rows.path} has no results in such a column."
        )
    if results != "auto" or "chosen" not in rows.columns:
        return results == "chosen"
    cells = zip(trials, rows.columns["chosen"], strict=True)
    in_training = any(trial.split == "train" and not is_missing(x) for trial, x in cells)
    return in_training or not shares


def _share(cell: str) -> float:
    if cell.endswith("%"):
        return number(cell[:-1].strip()) / 100
    return float(fold(cell) == "true") if fold(cell) in ("true", "false") else number(cell)


def _faults(name: str, trials: list[Trial], values: list[float | None]) -> Iterator[str]:
    for (line, split, *_), x in zip(trials, values, strict=True):
        if x is None:
            continue
        if name not in SHARES:
            if x < 1 or x % 1:
                yield prose(f"{place_of(line)}: {x:g} is not a number of people")
        elif not 0 <= x <= 1:
            yield prose(f"{place_of(line)}: {x:g} is not a share from 0 to 1")
        elif split != "test":
            yield prose(
                f"{place_of(line)}: it is a {split} row. Say what was picked in a column `chosen`"
            )


def _foils(rows: Table, trials: list[Trial], spelling: dict[str, str]) -> list[list[str]]:
    known, foils, faults = set(spelling), [], []
    given = names_in(rows, "foils", BETWEEN, set(spelling.values()))
    for (line, split, _, targets), own in zip(trials, given, strict=True):
        names = [spelling.setdefault(fold(x), x) for x in own]
        foils.append(names)
        if names and split == "train":
            faults.append(
                f"{place_of(line)}: a train row has no foils; its objects are its keywords"
            )
        elif names and len(targets) != 1:
            faults.append(f"{place_of(line)}: a row with foils needs one keyword, the right answer")
        elif set(names) & set(targets):
            faults.append(f"{place_of(line)}: the foil '{targets[0]}' is the target")
        elif len(set(names)) < len(names):
            faults.append(f"{place_of(line)}: a foil is named twice in '{'|'.join(own)}'")
        elif any(fold(x) not in known and known.issuperset(fold(x).split()) for x in names):
            faults.append(
                f"{place_of(line)}: put | between the foils '{'|'.join(own)}', not spaces"
            )
    refuse(f"{rows.path}: the column 'foils' cannot be used.", faults)
    return foils


def _chosen(
    rows: Table, trials: list[Trial], foils: list[list[str]], spelling: dict[str, str]
) -> list[str]:
    cells, faults = [], []
    given = items_in(rows, "chosen", BETWEEN, set(spelling.values()))
    for (line, split, words, objects), others, own in zip(trials, foils, given, strict=True):
        names = [spelling.get(fold(x), x) for x in own] if any(own) else []
        if len(names) > len(words) and not names[-1]:  # as in `null|`
            names.pop()
        offered = [*objects, *others] if others or split == "train" else None
        cells.append("|".join(names))
        for name in filter(None, names):
            if not (name in offered if offered else fold(name) in spelling):
                among = listing(offered or spelling.values())
                faults.append(f"{place_of(line)}: '{name}' is not among the objects ({among})")
        if names and (not words or len(names) not in (1, len(words))):
            sizes = written(len(words), "#word"), written(len(names), "#answer")
            faults.append(f"{place_of(line)}: it has {' and '.join(sizes)}")
    refuse(
        f"{rows.path}: the column 'chosen' must name the object that was picked, or one for each "
        "word in turn. If it holds something else, such as a button's number, rename it.",
        faults,
    )
    return cells

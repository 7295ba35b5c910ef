"""The lists of a table of stimuli: which infants hear which rows."""

import re
from pathlib import Path

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table, one_spelling
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.manifest import given
from firstwords.encoders.corpora.responses import BETWEEN
from firstwords.encoders.stimuli.trials import Trial

# What labs call the column that says who hears a row.
_HEADERS = re.compile(
    r"counterbal.*|between.*|(.*[ _.-])?"
    r"(list|group|order|version|cohort|arm|subject|participant|infant|child|baby)s?"
    r"([ _.-]?(id|no|nr|number|name))?"
)
# And those that divide the rows which one infant hears.
_WITHIN = re.compile(r"(.*[ _.-])?(block|trial|round|rep|item|word|token|pair).*")
_EVERY_LIST = re.compile(r"(all|both|any|each|every)(one|body|lists?|[ _-].*)?|shared|common|\*")
_JOINTS = re.compile(r"\s*(?:\band\b|\bor\b|\bto\b|[+&/ -])\s*")


def lists_in(rows: Table) -> list[tuple[str, ...]]:
    """The lists of each row. A row with none is in all."""
    if "list" not in rows.columns:
        return [()] * len(rows.lines)
    named = names_in(rows, "list", BETWEEN)
    spelling = one_spelling(name for names in named for name in names)
    return [tuple(spelling[name] for name in names) for names in named]


def refuse_unnamed_lists(rows: Table, trials: list[Trial], unread: list[str]) -> None:
    """Without a `list` column, every infant would hear what was meant for several."""
    if "list" in rows.columns:
        return
    refuse(
        f"{rows.path}: a column seems to say which infants hear a row. If so, call it `list`. If "
        "every infant hears every row, add an empty column called `list`.",
        [f"'{name}'" for name in unread if _divides_infants(name, given(rows, name), trials)],
    )


def _divides_infants(header: str, cells: list[str], trials: list[Trial]) -> bool:
    """By its name; or each of its values has a familiarisation and a test of its own; or it marks
    only the familiarisation, with codes such as A and B."""
    labels = [fold(cell) for cell in cells]
    familiarised = {label for label, trial in zip(labels, trials, strict=True) if not trial.test}
    tested = {label for label, trial in zip(labels, trials, strict=True) if trial.test}
    if _HEADERS.fullmatch(header):
        written = list(filter(None, labels))
        numbers_the_rows = header == "order" and len(set(written)) == len(labels)
        return len(set(written)) > 1 and not numbers_the_rows
    familiarised.discard("")
    tested.discard("")
    if _WITHIN.fullmatch(header) or len(familiarised) < 2:
        return False
    are_codes = all(len(label) <= 2 for label in familiarised)
    return familiarised == tested or (are_codes and not tested)


def check_lists(path: Path, trials: list[Trial], names: list[str]) -> None:
    first_lines = {name: trial.line for trial in reversed(trials) for name in trial.lists}
    refuse(
        f"{path}: these would be lists of their own, and seem to stand for several. Leave the "
        "cell empty for a row that all infants hear, and write A|B for a row in two lists.",
        [f"line {first_lines[name]}: '{name}'" for name in names if _means_several(name, names)],
    )

    untested = []
    followed_by_a_test = set()
    for name in names or [""]:
        own = [trial for trial in trials if not trial.lists or name in trial.lists]
        last_test = max((trial.line for trial in own if trial.test), default=0)
        if not last_test and name:
            untested.append(prose(f"line {first_lines[name]} begins the list '{name}'"))
        elif not last_test:
            untested.append(prose(f"line {own[0].line} on"))
        followed_by_a_test |= {trial.line for trial in own if trial.line <= last_test}
    refuse(f"{path}: {'a list has' if names else 'there is'} no test row.", untested)
    refuse(
        f"{path}: rows are heard in order, and no test follows these. Move them up.",
        [f"line {trial.line}" for trial in trials if trial.line not in followed_by_a_test],
    )


def _means_several(name: str, names: list[str]) -> bool:
    """Such as `all`, or `A+B` or `AB` beside the lists A and B."""
    others = {fold(other) for other in names if other != name}
    if others and _EVERY_LIST.fullmatch(fold(name)):
        return True
    parts = list(fold(name)) if name.isalpha() else _JOINTS.split(fold(name))
    return len(set(parts)) > 1 and others.issuperset(parts)

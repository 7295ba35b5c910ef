"""A probe's `by` and `where`, which in the lab name columns of the table of stimuli."""

from collections.abc import Mapping, Sequence

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table, one_spelling
from firstwords.encoders.corpora.manifest import given
from firstwords.encoders.stimuli.trials import Trial


def chosen_trials(
    rows: Table, trials: list[Trial], by: Sequence[str], where: Mapping[str, Sequence[str]]
) -> list[Trial]:
    """All of the familiarisation, and the tests that meet `where`, each with its labels."""
    if "all" in map(fold, by):
        raise InputError(f"by: `all` is every test. Rename that column of {rows.path}.")
    kept = [True] * len(trials)
    for column, wanted in where.items():
        cells = _cells(rows, column)
        tested = {fold(cell): cell for cell, trial in zip(cells, trials, strict=True) if trial.test}
        for value in wanted:
            if fold(value) not in tested:
                hint = suggest(value, tested.values())
                raise InputError(f"where: {rows.path} has no test with {column} '{value}'. {hint}")
        for row, cell in enumerate(cells):
            kept[row] &= fold(cell) in map(fold, wanted)

    columns = [_cells(rows, column) for column in by]
    chosen = []
    for row, trial in enumerate(trials):
        if not trial.test:
            chosen.append(trial)
        elif kept[row]:
            chosen.append(trial._replace(labels=tuple(cells[row] for cells in columns)))
    return chosen


def _cells(rows: Table, column: str) -> list[str]:
    if fold(column) not in rows.columns:
        raise InputError(
            f"{rows.path} has no column '{column}'. In the lab, by and where name columns of the "
            f"stimuli. {suggest(column, rows.columns)}"
        )
    cells = given(rows, fold(column))
    spelling = one_spelling(cells)
    return [spelling[cell] for cell in cells]

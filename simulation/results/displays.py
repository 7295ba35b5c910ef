"""The figures and tables that a probe declares, in its `shows`.

They are data and not code. So they are saved with the results, which can then be drawn where the
probe's class is absent, and nothing that learns needs matplotlib. `report/displays.py` draws them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any, Literal, get_args

import numpy as np
import pandas as pd
from pydantic import Field

from firstwords.encoders.basics.errors import InputError, listing, suggest


@dataclass(frozen=True)
class MeasurePlot:
    """A measure's mean over replicates, with its 95% interval and its chance level.

    It is a curve for each condition or, if the probe looked only once, a dot.

    Parameters
    ----------
    measure : str
        The name under which the probe's `look` gives it.
    by : str
        A `group_by` of the measure. Each of its groups then gets a dot, for the end of the run.
    caption : str
        What stands under the figure. By default, the measure's label.
    name : str
        The figure is called `PROBE-NAME`. By default, this is the measure's name.
    """

    measure: str
    _: KW_ONLY
    by: str = "all"
    caption: str = ""
    name: str = ""
    kind: Literal["measure plot"] = field(default="measure plot", repr=False)


@dataclass(frozen=True)
class MeasureTable:
    """The final means of some measures, with 95% intervals, in a row for each condition.

    Parameters
    ----------
    measures : list of str, or dict
        Their names. A dict gives each name a heading, in place of the measure's label.
    caption : str
        What stands over the table.
    """

    measures: list[str] | dict[str, str]
    _: KW_ONLY
    caption: str = "At the end."
    kind: Literal["measure table"] = field(default="measure table", repr=False)


@dataclass(frozen=True)
class OfTable:
    """What shows one of the probe's own `tables`."""

    table: str
    _: KW_ONLY
    caption: str = ""
    name: str = ""

    @property
    def numbers(self) -> list[str]:
        """The columns that it needs to be numbers."""
        return []

    @property
    def labels(self) -> list[str]:
        """The other columns that it needs."""
        return []


@dataclass(frozen=True)
class LinePlot(OfTable):
    """A line for each condition: the mean of `y` at each `x`, with a 95% band over replicates.

    Parameters
    ----------
    table : str
        One of the probe's `tables`.
    x, y : str
        Columns of numbers, whose names label the axes. A run's rows with one `x` are averaged.
    caption, name : str
        What stands under the figure, which is called `PROBE-NAME`. By default, `PROBE-TABLE`.
    """

    x: str
    y: str
    kind: Literal["line plot"] = field(default="line plot", repr=False, kw_only=True)

    @property
    def numbers(self) -> list[str]:
        return [self.x, self.y]


@dataclass(frozen=True)
class ScatterPlot(OfTable):
    """A dot for each row of the pictured replicate, in a panel for each condition.

    Parameters
    ----------
    table : str
        One of the probe's `tables`.
    x, y : str
        Columns of numbers, whose names label the axes.
    caption, name : str
        What stands under the figure, which is called `PROBE-NAME`. By default, `PROBE-TABLE`.
    """

    x: str
    y: str
    kind: Literal["scatter plot"] = field(default="scatter plot", repr=False, kw_only=True)

    @property
    def numbers(self) -> list[str]:
        return [self.x, self.y]


@dataclass(frozen=True)
class HeatMap(OfTable):
    """A shaded cell for each row of the pictured replicate, in a panel for each condition.

    A side of more than 121 numbers is thinned evenly.

    Parameters
    ----------
    table : str
        One of the probe's `tables`.
    x, y : str
        The columns that say where a cell is. Rows for one cell are averaged.
    value : str
        The column of numbers that shades it.
    caption, name : str
        What stands under the figure, which is called `PROBE-NAME`. By default, `PROBE-TABLE`.
    """

    x: str
    y: str
    value: str
    kind: Literal["heat map"] = field(default="heat map", repr=False, kw_only=True)

    @property
    def numbers(self) -> list[str]:
        return [self.value]

    @property
    def labels(self) -> list[str]:
        return [self.x, self.y]


@dataclass(frozen=True)
class NetworkPlot(OfTable):
    """A link for each row of the pictured replicate, in a panel for each condition.

    It draws the 150 nodes that have the most links.

    Parameters
    ----------
    table : str
        One of the probe's `tables`.
    source, target : str
        The columns that name the two ends of a link.
    caption, name : str
        What stands under the figure, which is called `PROBE-NAME`. By default, `PROBE-TABLE`.
    """

    source: str
    target: str
    kind: Literal["network plot"] = field(default="network plot", repr=False, kw_only=True)

    @property
    def labels(self) -> list[str]:
        return [self.source, self.target]


@dataclass(frozen=True)
class Listing(OfTable):
    """The rows of the pictured replicate, as a table for each condition.

    It shows the first 400 rows.

    Parameters
    ----------
    table : str
        One of the probe's `tables`.
    caption : str
        What stands over the table.
    """

    kind: Literal["listing"] = field(default="listing", repr=False, kw_only=True)


@dataclass(frozen=True)
class GainQuestion:
    """A question with which the report can open: does the learner add to a baseline?

    The `measure` declares its `interval`. `target` is what is predicted, and `pooled_target` is
    the same for several children. `statistic` is what the gain is in.
    """

    measure: str
    _: KW_ONLY
    baseline: str
    target: str
    pooled_target: str
    statistic: str
    kind: Literal["gain"] = field(default="gain", repr=False)


@dataclass(frozen=True)
class Bespoke:
    """What the function `parts` of this module in `report/probes/` gives.

    It names code, so it is never saved, and only a built-in probe can show it.
    """

    module: str


_Savable = (
    MeasurePlot
    | MeasureTable
    | LinePlot
    | ScatterPlot
    | HeatMap
    | NetworkPlot
    | Listing
    | GainQuestion
)
SavedDisplay = Annotated[_Savable, Field(discriminator="kind")]
Display = _Savable | Bespoke


def savable(shows: Any) -> list[SavedDisplay]:
    """A probe's `shows` as a folder holds them.

    A user's subclass of a built-in probe inherits bespoke ones, which it need not fit. It gets
    none, and so has every measure shown.
    """
    if not isinstance(shows, Sequence) or not all(isinstance(each, Display) for each in shows):
        kinds = listing(kind.__name__ for kind in get_args(_Savable) if kind is not GainQuestion)
        raise InputError(f"its `shows` must be a list of these: {kinds}.")
    return [] if any(isinstance(each, Bespoke) for each in shows) else list(shows)


def checked_tables(tables: Mapping[str, Any], shows: Sequence[Display]) -> dict[str, pd.DataFrame]:
    """A probe's tables as data frames, if they have all that it shows."""
    if not isinstance(tables, Mapping):
        raise InputError("its `tables` must give a dict, with a name for each table.")
    frames = {str(name): _as_frame(str(name), table) for name, table in tables.items()}
    for display in shows:
        if not isinstance(display, OfTable):
            continue
        if display.table not in frames:
            raise InputError(
                f"it shows the table '{display.table}', which its `tables` does not give. "
                f"{suggest(display.table, frames)}"
            )
        _check_columns(frames[display.table], display)
    return frames


def _as_frame(name: str, table: Any) -> pd.DataFrame:
    try:
        frame = pd.DataFrame(table).rename(columns=str)
    except (TypeError, ValueError):
        raise InputError(
            f"its table '{name}' is no table. Give a data frame, or a dict of equal columns."
        ) from None
    if "/" in name or frame.columns.has_duplicates:
        raise InputError(f"its table '{name}' has a / in its name, or two columns of one name.")
    return frame


def _check_columns(frame: pd.DataFrame, display: OfTable) -> None:
    if frame.empty:
        return
    for column in [*display.numbers, *display.labels]:
        if column not in frame:
            raise InputError(
                f"its table '{display.table}' has no column '{column}'. "
                f"{suggest(column, frame.columns)}"
            )
    for column in display.numbers:
        if not pd.api.types.is_numeric_dtype(frame[column]):
            raise InputError(
                f"the column '{column}' of its table '{display.table}' is not numbers."
            )


def as_arrays(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Columns that can be saved without pickle: numbers, or else text."""
    arrays = {}
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            cells = column.astype(object).where(column.notna(), "")
            arrays[str(name)] = np.array([str(cell) for cell in cells], str)
        elif column.hasnans:
            arrays[str(name)] = column.to_numpy(float, na_value=np.nan)
        else:
            arrays[str(name)] = np.array(column.tolist())
    return arrays

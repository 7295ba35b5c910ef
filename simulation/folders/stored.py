"""What a folder offers once it is opened, whatever its kind."""

from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pandas as pd

from firstwords.encoders.basics.display import card_html
from firstwords.encoders.basics.errors import Damaged, InputError
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.folders.reading import read_record
from firstwords.simulation.folders.record import Record

if TYPE_CHECKING:
    from matplotlib.figure import Figure

R = TypeVar("R", bound=Record)
_REPORT = "firstwords.simulation.report.page"  # it builds on this module, and loads on first use


@dataclass(frozen=True, repr=False)
class Stored(Generic[R]):
    folder: Path
    record: R
    # What later steps work out from the record, so that they need do so only once.
    memo: dict[str, Any] = field(default_factory=dict, compare=False, kw_only=True)

    @property
    def label(self) -> str:
        """What a message calls it."""
        return str(self.folder or prose(f"The study '{self.record.name}'"))

    def __repr__(self) -> str:
        return f"<{self._title()}: {self._overview()}>"

    def _repr_html_(self) -> str:
        synthetic = prose(" The data are synthetic.") if self._is_synthetic() else ""
        return card_html(self._title(), f"{self._overview()}.{synthetic}", *self._tables_html())

    def _title(self) -> str:
        where = f"in {self.folder.resolve().name}" if self.folder else prose("not saved")
        return prose(f"Results of {self.record.name}, {where}")

    def _overview(self) -> str:
        raise NotImplementedError

    def _is_synthetic(self) -> bool:
        raise NotImplementedError

    def _tables_html(self) -> list[str]:
        raise NotImplementedError

    def figures(self) -> list[str]:
        """The names of the report's figures, whether or not it has been drawn."""
        return resolve_name(f"{_REPORT}:figure_names")(self)

    def figure(self, name: str) -> "Figure":
        """One of them as a new pyplot figure, in matplotlib's current style.

        It takes its fonts, grid, colour map and colours from the style. If the style sets no
        colours, ours are kept, which survive colour blindness. It grows with the size of the type,
        so that labels stay clear of each other.

        Controls are dashed, or hollow squares: a yoked schedule in a paler form of its partner's
        colour, the one script among caregivers who react in grey, and a `same_as` schedule. With
        five or more curves, each has its own marker. Heat maps in one figure share one colour
        scale. More than 60 groups are ranked and not named. A hypothesis with over six comparisons
        goes on in `hypothesis-NAME-2`. Up to four visits to the lab are drawn, and with more,
        `PROBE-development` has them all. A schedule has no figure if nothing changes over the run,
        unless it stands beside one that differs.

        A label in another script, such as Chinese, is drawn in any installed font that has it. If
        none has, the caption names a font to install. A font that is not TrueType, as most Chinese
        ones are not, makes the PDF's fonts Type 3.
        """
        return resolve_name(f"{_REPORT}:figure")(self, name)

    def _table(self, name: str) -> pd.DataFrame:
        if name not in self.record.tables:
            raise Damaged.file(self.folder / f"{name}.csv", "an older folder has no other copy")
        return self.record.table(name)


def finished_record(folder: str | Path, kind: type[R], partial: bool = False) -> R:
    record = read_record(Path(folder), kind)
    if record.status != "finished" and not partial:
        raise InputError(
            f"{folder}: the {kind.COMMAND} is not finished ({record.status}). Repeat the "
            f"{kind.COMMAND} command to finish it."
        )
    return record

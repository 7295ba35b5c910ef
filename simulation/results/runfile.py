"""One finished run as one `.npz` file of plain arrays.

- `measures/COLUMN` and `turns/COLUMN`: the run's rows of measures.csv and turns.csv.
- `order/rows`: the utterances as presented, as row numbers (from 0) of the table in `corpora/`.
  Beside it are `in_view`, `snr`, `onsets` and `stages`.
- `items/PROBE/...`: `checkpoints`; the items' `names`, `speakers` and `words` (the word that each
  tests, or empty); `scores/MEASURE`, as checkpoints x items; and each grouping's `levels/` and
  `groups/`. Where a word can be in several groups of `by`, `scores_by/COLUMN/MEASURE` (groups x
  checkpoints x items) stands for `groups/`.
- `arrays/PROBE/...`: confusions, W_c, silhouettes, drift maps and the like. Large ones are kept
  only for the replicate that the scenario's `pictured` names.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import Damaged

MEASURE_COLUMNS = {
    "checkpoint": int,
    "unit": str,
    "final": bool,
    "utterances": int,
    "tokens": int,
    "probe": str,
    "measure": str,
    "group_by": str,
    "group": str,
    "value": float,
}
MOST_RUNS = 100_000  # in one study
RESPONSE_COLUMNS = "probe", "measure", "item", "speaker", "group", "value"
# The first of these that a probe has names its items' group.
_MAIN_GROUPS = "keyword", "category", "condition"
# zipfile raises RuntimeError if a damaged flag makes a member look encrypted or oddly packed.
_UNREADABLE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_SMALL = 4096  # bytes of a member, up to which fetching it costs more than keeping it

Columns = dict[str, np.ndarray]


def pack(measures: list[tuple], arrays: dict[str, np.ndarray]) -> bytes:
    """The bytes of a run file. Each measure is a tuple in the order of MEASURE_COLUMNS."""
    columns: dict[str, np.ndarray] = {
        f"measures/{name}": np.array([row[i] for row in measures], kind)
        for i, (name, kind) in enumerate(MEASURE_COLUMNS.items())
    }
    # An age in months need not be whole.
    if any(row[0] % 1 for row in measures):
        columns["measures/checkpoint"] = np.array([row[0] for row in measures], float)
    content = io.BytesIO()
    # As numpy.savez_compressed, which has no way to ask for the fastest compression.
    with zipfile.ZipFile(content, "w") as archive:
        for name, array in (columns | arrays).items():
            np.lib.format.write_array(member := io.BytesIO(), array, allow_pickle=False)
            how = zipfile.ZIP_DEFLATED if array.nbytes > 256 else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), how, 1)
    return content.getvalue()


@lru_cache(maxsize=1024)
def _layout(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype]:
    """Parsing a header is most of what numpy.load does with a small array."""
    np.lib.format.read_magic(file := io.BytesIO(header))
    return np.lib.format.read_array_header_1_0(file)


def _unpacked(member: bytes) -> np.ndarray:
    start = 10 + int.from_bytes(member[8:10], "little")
    shape, by_column, kind = _layout(member[:start])
    flat = np.frombuffer(member, kind, offset=start).copy()
    return flat.reshape(shape, order="F" if by_column else "C")


@dataclass(frozen=True)
class ItemScores:
    """One measure for each test item, of which the measure itself is the mean.

    `values` is checkpoints x items, NaN where an item is outside the group at that checkpoint.
    An item's name repeats if it has several keywords. `speakers` is "" for words.
    `words` has the word that each item tests, and "" where that is unknown or withheld.
    """

    checkpoints: np.ndarray
    items: np.ndarray
    speakers: np.ndarray
    values: np.ndarray
    words: np.ndarray


def scores_of(
    stored: dict[str, np.ndarray], measure: str, group_by: str, group: str, at: float | None = None
) -> ItemScores | None:
    """From a probe's item arrays. With `at`, the time course at that checkpoint, in which times
    take the place of checkpoints."""
    if (values := stored.get(f"{'scores' if at is None else 'courses'}/{measure}")) is None:
        return None
    points = stored["checkpoints"]
    if at is not None:
        points, values = stored["times"], values[points.tolist().index(at)]
    if (each := stored.get(f"scores_by/{group_by}/{measure}")) is not None:
        levels = stored[f"levels/{group_by}"].tolist()
        values = each[levels.index(group)] if group in levels else np.full_like(values, np.nan)
    elif group_by != "all":
        if f"groups/{group_by}" not in stored:
            return None
        member = stored[f"levels/{group_by}"][stored[f"groups/{group_by}"]] == group
        values = np.where(member, values, np.nan)
    return ItemScores(
        points, stored["names"], stored["speakers"], values.astype(float), stored["words"]
    )


class RunFile:
    """It keeps its small members, since tables, tests and figures each ask for them."""

    def __init__(self, path: Path | io.BytesIO) -> None:
        self.path = path
        self._members: dict[str, bytes | None] = {}

    def arrays(self, *prefixes: str) -> dict[str, np.ndarray]:
        """The arrays whose names start with one of the prefixes, named by the rest."""
        try:
            self._members = self._members or self._small_members()
            wanted = {x: y for x, y in self._members.items() if x.startswith(prefixes)}
            if large := [name for name, member in wanted.items() if member is None]:
                with zipfile.ZipFile(self.path) as archive:
                    wanted |= {name: archive.read(f"{name}.npy") for name in large}
            return {
                name.removeprefix(prefix): _unpacked(member or b"")
                for prefix in prefixes
                for name, member in wanted.items()
                if name.startswith(prefix)
            }
        except _UNREADABLE as error:
            raise Damaged.file(self.path, getattr(error, "strerror", None) or error) from None

    def _small_members(self) -> dict[str, bytes | None]:
        """Opening a member checks the list of them, and reading it to its end checks its CRC."""
        members = {}
        with zipfile.ZipFile(self.path) as archive:
            for entry in archive.infolist():
                with archive.open(entry) as member:
                    content = member.read() if entry.file_size <= _SMALL else None
                members[entry.filename.removesuffix(".npy")] = content
        if lacking := {f"measures/{name}" for name in MEASURE_COLUMNS} - set(members):
            raise ValueError(f"it lacks {min(lacking)}")
        return members

    def is_whole(self) -> bool:
        try:
            self.arrays("")
        except Damaged:
            return False
        return True

    def measures(self) -> pd.DataFrame:
        return pd.DataFrame(self.arrays("measures/"))

    def time_courses(self, probe: str, measure: str) -> Iterator[Columns]:
        """Each condition's mean at each checkpoint and time, if the probe keeps those."""
        stored = self.arrays(f"items/{probe}/")
        courses = stored.get(f"courses/{measure}", ())
        for checkpoint, course in zip(stored.get("checkpoints", ()), courses, strict=False):
            for level in np.unique(codes := stored["groups/condition"]):
                labels = {"probe": probe, "checkpoint": checkpoint}
                labels["condition"] = stored["levels/condition"][level]
                own = course[:, (codes == level) & ~np.isnan(course[0])]
                if not own.size:  # all these trials were lost
                    continue
                means = own.mean(axis=1, dtype=float).round(6)
                columns = {name: np.full(len(means), x) for name, x in labels.items()}
                yield columns | {"time": stored["times"], "value": means}

    def responses(self, probe: str, measure: str) -> Columns | None:
        """A row for each item at each checkpoint, with the groups of each item."""
        stored = self.arrays(f"items/{probe}/")
        if f"scores/{measure}" not in stored:
            return None
        values = stored[f"scores/{measure}"]
        columns = {"checkpoint": stored["checkpoints"][:, None], "item": stored["names"]}
        for name, codes in stored.items():
            if name.startswith("groups/"):
                group_by = name.removeprefix("groups/")
                taken = group_by in ("checkpoint", "item", "value")
                columns[f"corpus_{group_by}" if taken else group_by] = stored[f"levels/{group_by}"][
                    codes
                ]
        columns["value"] = values
        return {name: np.broadcast_to(x, values.shape).ravel() for name, x in columns.items()}

    def final_responses(self) -> Iterator[Columns]:
        """Each item's score at the end, without the items that were only asked earlier."""
        stored = self.arrays("items/")
        for name, scores in stored.items():
            probe, _, measure = name.partition("/scores/")
            if measure:
                group = np.full(scores.shape[1], "")
                if by := next((x for x in _MAIN_GROUPS if f"{probe}/groups/{x}" in stored), ""):
                    group = stored[f"{probe}/levels/{by}"][stored[f"{probe}/groups/{by}"]]
                parts = (
                    np.full(len(group), probe),
                    np.full(len(group), measure),
                    stored[f"{probe}/names"],
                    stored[f"{probe}/speakers"],
                    group,
                    scores[-1].astype(np.float32),
                )
                asked = ~np.isnan(scores[-1]) | np.isnan(scores).all(axis=0)
                yield {x: part[asked] for x, part in zip(RESPONSE_COLUMNS, parts, strict=True)}

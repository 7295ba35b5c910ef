"""One finished run as one `.npz` file of plain arrays. docs/results.md gives the layout."""

import io
import zipfile
import zlib
from dataclasses import dataclass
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
# The first of these that a probe has names its items' group.
_MAIN_GROUPS = "keyword", "category", "condition"
# zipfile raises RuntimeError if a damaged flag makes a member look encrypted or oddly packed.
_UNREADABLE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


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
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in (columns | arrays).items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    return content.getvalue()


@dataclass(frozen=True)
class ItemScores:
    """One measure for each test item, of which the measure itself is the mean.

    `values` is checkpoints x items, NaN where an item is outside the group at that checkpoint.
    An item's name repeats if it has several keywords. `speakers` is "" for words.
    """

    checkpoints: np.ndarray
    items: np.ndarray
    speakers: np.ndarray
    values: np.ndarray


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
    if group_by != "all":
        if f"groups/{group_by}" not in stored:
            return None
        member = stored[f"levels/{group_by}"][stored[f"groups/{group_by}"]] == group
        values = np.where(member, values, np.nan)
    return ItemScores(points, stored["names"], stored["speakers"], values.astype(float))


@dataclass(frozen=True)
class RunFile:
    path: Path

    def arrays(self, *prefixes: str) -> dict[str, np.ndarray]:
        """The arrays whose names start with one of the prefixes, named by the rest."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                members = [x.removesuffix(".npy") for x in archive.namelist()]
                if lacking := {f"measures/{name}" for name in MEASURE_COLUMNS} - set(members):
                    raise ValueError(f"it lacks {min(lacking)}")
                for member in archive.infolist():
                    archive.open(member).close()  # checks the list of members against them
                # Reading a member to its end checks its CRC, which numpy.load may not do.
                return {
                    name.removeprefix(prefix): np.load(io.BytesIO(archive.read(f"{name}.npy")))
                    for prefix in prefixes
                    for name in members
                    if name.startswith(prefix)
                }
        except _UNREADABLE as error:
            raise Damaged.file(self.path, getattr(error, "strerror", None) or error) from None

    def is_whole(self) -> bool:
        try:
            self.arrays("")
        except Damaged:
            return False
        return True

    def measures(self) -> pd.DataFrame:
        return pd.DataFrame(self.arrays("measures/"))

    def time_courses(self, probe: str, measure: str) -> pd.DataFrame:
        """Each condition's mean at each checkpoint and time. Empty if the probe keeps none."""
        stored, frames = self.arrays(f"items/{probe}/"), []
        courses = stored.get(f"courses/{measure}", ())
        for checkpoint, course in zip(stored.get("checkpoints", ()), courses, strict=False):
            for level in np.unique(codes := stored["groups/condition"]):
                labels = {"checkpoint": checkpoint, "condition": stored["levels/condition"][level]}
                means = course[:, codes == level].mean(axis=1, dtype=float).round(6)
                frames.append(pd.DataFrame({**labels, "time": stored["times"], "value": means}))
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def responses(self, probe: str, measure: str) -> pd.DataFrame | None:
        """The item scores as a long frame, with the groups of each item."""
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
        return pd.DataFrame(
            {k: np.broadcast_to(v, values.shape).ravel() for k, v in columns.items()}
        )

    def final_responses(self) -> pd.DataFrame:
        """Each item's score at the end, without the items that were only asked earlier."""
        stored = self.arrays("items/")
        columns: dict[str, list] = {
            x: [] for x in ("probe", "measure", "item", "speaker", "group", "value")
        }
        for name, scores in stored.items():
            probe, _, measure = name.partition("/scores/")
            if measure:
                by = next((x for x in _MAIN_GROUPS if f"{probe}/groups/{x}" in stored), "")
                levels = stored.get(f"{probe}/levels/{by}")
                group = "" if levels is None else levels[stored[f"{probe}/groups/{by}"]]
                parts = (
                    probe,
                    measure,
                    stored[f"{probe}/names"],
                    stored[f"{probe}/speakers"],
                    group,
                    scores[-1],
                )
                earlier = np.isnan(scores[-1]) & ~np.isnan(scores).all(axis=0)
                for column, part in zip(columns.values(), parts, strict=True):
                    column += np.broadcast_to(part, scores[-1].shape)[~earlier].tolist()
        return pd.DataFrame(columns).astype({"value": np.float32})

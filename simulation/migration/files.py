"""Where earlier releases kept a folder's files."""

from pathlib import Path
from typing import Any


def old_ledger(folder: Path) -> Path:
    """Release 0.2.0 hid it, so that a copy of the folder often lacked it."""
    return folder / ".written"


def old_places(folder: Path) -> Path:
    """It hid the list of the files that stayed behind, too."""
    return folder / ".places.json"


def old_place(token: str) -> Path:
    """That list had each file's path, where it now has a token."""
    return Path(token)


def with_copied_inputs(learner: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Release 0.3.0 copied the files of a fitted plug-in into the fit's folder."""
    copied = {}
    for key, value in learner.items():
        if str(value).startswith("inputs/") and (folder / value).is_file():
            copied[key] = str(folder / value)
    return learner | copied

"""Up to release 0.3.0, codebooks were always fitted beforehand, and no key said so."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def migrate_encoder(encoder: Json) -> None:
    """As a record has it."""
    if _was_fitted_beforehand(encoder):
        encoder["codebooks_from"] = "corpus"


def migrate_saved_scenario(tree: Json, folder: Path) -> None:
    """So that a stored study is repeated as it was run. `folder` has its record."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder / "run.json").read_bytes())
        if _was_fitted_beforehand(record["scenario"]["encoder"]):
            tree["encoder"] = {"codebooks_from": "corpus"} | (tree.get("encoder") or {})


def _was_fitted_beforehand(encoder: Json) -> bool:
    """A user's subclass of `hac` has its options too."""
    return {"codebooks", "fit_on"} <= encoder.keys() and "codebooks_from" not in encoder

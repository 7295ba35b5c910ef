"""The `fitted.yaml` of a fit in format 1 or 2."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from firstwords.agents.migration import with_former_options
from firstwords.encoders.basics.paths import without_folders

Json = dict[str, Any]

_CHOICE = ("exponent", "lapse")
_REVISED = ("propose-but-verify",)  # since format 2


def migrate_fitted(tree: Json, folder: Path) -> None:
    """Change the file's content to today's form. `folder` has the fit's record."""
    record: Json = {}
    with suppress(OSError, ValueError):
        record = json.loads((folder / "fit.json").read_bytes())
    _move_choices_to_learners(tree, record)
    if record.get("format") not in (1, 2):
        return
    for name, learner in tree["learners"].items():
        tree["learners"][name] = with_former_options(learner.get("kind", name), learner)
        if learner.get("kind") in _REVISED and "fitted_to" in learner:
            learner["fitted_to"]["data"] += ", with an earlier version of the model"


def _move_choices_to_learners(tree: Json, record: Json) -> None:
    """In format 1, each choice rule has a probe of its own."""
    learners = tree["learners"]
    for probe in tree.get("probes") or ():
        choice = {key: probe[key] for key in _CHOICE if key in probe}
        for name in set(probe.get("learners") or ()) & set(learners):
            fitted_to = _fitted_to(record, name, learners[name], choice)
            learners[name] = {"choice": dict(choice), "fitted_to": fitted_to} | learners[name]
            tree["description"] = without_folders(tree.get("description", ""))


def _fitted_to(record: Json, name: str, learner: Json, choice: Json) -> Json:
    """Only the record says which options were free, and it may have been lost."""
    try:
        scenario = record["scenario"]
        values = {key: learner[key] for key in scenario["learners"][name].get("free") or ()}
        values |= {f"choice.{key}": choice[key] for key in scenario["choice"].get("free") or ()}
        return {"data": without_folders(record["source"]), "values": values}
    except LookupError:
        return {"data": "people"}

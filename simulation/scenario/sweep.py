"""The levels of a sweep: what each is called, and what it changes. No key has two owners."""

from collections.abc import Iterable
from typing import Any

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.paths import paths_in, short_names, shortened
from firstwords.simulation.results.runfile import MEASURE_COLUMNS
from firstwords.simulation.scenario.document import Document

Changes = dict[str, Any]  # values by their dotted keys

_SWEEPABLE = ("corpus", "encoder", "visual", "learners", "schedules", "probes")
# Columns that the results and the report put beside the swept settings.
_TAKEN = {
    *("learner", "schedule", "replicate", "key", "corpus", "stream", "seed", "yoked_to", "copy"),
    *("incremental", "deterministic", "condition", "colour", "panel", "learner_name", "position"),
    *("item", "speaker", "speaker_part", "keyword", "familiarity", "talker", "list", "category"),
    *("mean", "low", "high", "n", "text", "accuracy", "chance", "ap", "ap_published"),
    *("distinct_utterances", "in_place", "drawn_values", *MEASURE_COLUMNS),
}


def named_levels(name: str, values: list | dict[str, Changes]) -> dict[str, Changes]:
    """A value names its own level, but a path does so without the folders that lead to it."""
    if isinstance(values, dict):
        return values
    labels = shortened(values, short_names(paths_in(values)))
    # A level is set as a whole, so `null` has to mean the default here too.
    changes = ({name: None if value == "null" else value} for value in values)
    return dict(zip(map(_label, labels), changes, strict=True))


def _label(value: Any) -> str:
    """As a file would spell it."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_label(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_label, value))}]"
    return str(value)


def levels_of(sweep: dict, document: Document) -> dict[str, dict[str, Changes]]:
    """For each swept setting, the changes that each of its levels makes."""
    levels = {}
    for name, values in sweep.items():
        levels[name] = named_levels(name, values)
        if len(levels[name]) < len(values):
            place = document.place(("sweep", name))
            raise InputError(f"{place}: sweep '{name}' lists a value twice.")
    return levels


def check_keys(
    keys: dict[str, dict[str, list[str]]], document: Document, outside: Iterable[str]
) -> None:
    """`keys` has the dotted keys that each entry of `sweep` and of `vary` sets, and `outside` has
    those that `--set` does."""
    owners = dict.fromkeys(outside, "--set")
    taken = set(_TAKEN)
    for section, entries in keys.items():
        for name, own in entries.items():
            place = f"{document.place((section, name))}: {section} '{name}'"
            for key in own:
                _check_key(key, owners, place, f"{section}.{name}")
            if name in taken:
                raise InputError(f"{place} is the name of a column of the results. Choose another.")
            owners |= dict.fromkeys(own, f"{section} '{name}'")
            taken.add(name)


def _check_key(key: str, owners: dict[str, str], place: str, entry: str) -> None:
    if key.split(".")[0] not in _SWEEPABLE:
        raise InputError(f"{place}: '{key}' must start with one of {listing(_SWEEPABLE)}.")
    for other, owner in owners.items():
        replaces_it = f"{other}.".startswith(f"{key}.")
        # It may change a part of what --set gave, since it comes later.
        changes_a_part = key.startswith(f"{other}.") and owner != "--set"
        if replaces_it or changes_a_part:
            raise InputError(
                f"{place} sets {key}, and {owner} sets {other}. Change one, or remove that entry "
                f"with --set {entry}=null."
            )

"""From a user's spelling of a factor, a level or a probe to the one that the results have."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.paths import has_outer_folders

CHANCE = "chance"  # as a group, unless the results have one of that name


class Untestable(InputError):
    """The results lack what a hypothesis asks for. A file that cannot be read is not this."""


def level_key(level: str) -> str:
    """The form in which two levels are compared: numbers by value, labels whatever their case."""
    try:
        return repr(float(level))
    except ValueError:
        return fold(level)


def match(name: str, known: Iterable[str], what: str) -> str:
    """The known label that a user's spelling stands for."""
    known = list(known)
    if name in known:
        return name
    alike = [label for label in known if level_key(label) == level_key(name)]
    if not alike and has_outer_folders(name):
        # A level that is a path is called by its last parts.
        tails = [label for label in known if name.replace("\\", "/").endswith(f"/{label}")]
        alike = sorted(tails, key=len)[-1:]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise Untestable(f"The {what} '{name}' could be any of {listing(alike)}. Spell it as one.")
    endings = [label for label in known if fold(label).endswith(f".{fold(name)}")]
    hint = f"Did you mean '{endings[0]}'?" if len(endings) == 1 else suggest(name, known)
    raise Untestable(f"There is no {what} '{name}'. {hint}")


def dev_twin(probes: Sequence[Mapping[str, Any]], name: str) -> str:
    """The name of a probe that differs from this one only in scoring `dev`, or else ""."""
    own = next((probe for probe in probes if probe["name"] == name), {})
    for other in probes:
        if other["name"] != name and other == {**own, "name": other["name"], "split": "dev"}:
            return other["name"]
    return ""

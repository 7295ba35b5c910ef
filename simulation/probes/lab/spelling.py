"""Names of objects that may be slips of the pen, which would pass for new objects."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.pictures.sources import IMAGES
from firstwords.encoders.stimuli.trials import Stimuli

_SUFFIXES = (*IMAGES, ".mp4", ".mov")  # of the files that a lab shows
_NUMBERING = re.compile(r"[ _-]?\d+|[ _-]\w$|(?<=[a-z])[A-Z]$")


def refuse_misspelt(stimuli: Stimuli, at_home: Collection[str], meant: Collection[str]) -> None:
    """`meant` has the folded names that the user has listed somewhere as objects of their own."""
    refuse(
        f"{stimuli.path}: objects are new, and spelt nearly as others. Correct them or, if they "
        "are new on purpose, list them in the probe's `new_objects`.",
        list(_near_misses(stimuli, at_home, meant)),
    )


def _near_misses(
    stimuli: Stimuli, at_home: Collection[str], meant: Collection[str]
) -> Iterator[str]:
    taught = {name for trial in stimuli.trials if not trial.test for name in trial.in_view}
    tested = {name for trial in stimuli.tests for name in trial.in_view}
    for name in stimuli.objects:
        if name in at_home or fold(name) in meant:
            continue
        others = set(at_home)
        # Two objects that are both taught and tested are a pair on purpose, as `bin` and `din`.
        if name not in taught:
            others |= taught
        if name not in tested:
            others |= tested & taught
        if other := _made_of(name, others) or _spelt_nearly_as(name, others):
            line = next(trial.line for trial in stimuli.trials if name in trial.in_view)
            yield prose(f"line {line}: '{name}'. Did you mean '{other}'?")


def _made_of(name: str, others: Collection[str]) -> str | None:
    """A picture's file, as `cup.jpg` or `cup_2`; or several objects, as `cup and dog`."""
    spellings = {fold(other): other for other in others}
    bare = fold(name)
    if bare.endswith(_SUFFIXES):
        bare = bare.rpartition(".")[0]
    if bare in spellings:
        return spellings[bare]
    parts = [part for part in re.split(r"[\W\d_]+", bare) if part not in ("", "and")]
    if parts and all(part in spellings for part in parts):
        return "|".join(spellings[part] for part in parts)
    return None


def _spelt_nearly_as(name: str, others: Collection[str]) -> str | None:
    """Within about one letter in four, or one in three. `toy 1` and `toy 2` are only numbered,
    as are `toyA` and `toyB`."""
    spellings = {
        fold(other): other for other in sorted(others) if _letters(other) != _letters(name)
    }
    near = get_close_matches(fold(name), spellings, n=1, cutoff=0.75)
    if not near and len(name) == 3:
        as_short = [spelling for spelling in spellings if len(spelling) == 3]
        near = get_close_matches(fold(name), as_short, n=1, cutoff=0.66)
    return spellings[near[0]] if near else None


def _letters(name: str) -> str:
    return fold(_NUMBERING.sub("", name))

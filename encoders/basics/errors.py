"""The one error that users see, and the phrases that its messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from firstwords.encoders.basics.wording import prose


class InputError(ValueError):
    """A file or setting cannot be used. The message names it, the place and the cause."""


class Damaged(InputError):
    """A file of a results folder is missing or cannot be read."""

    @classmethod
    def file(cls, path: object, cause: object) -> "Damaged":
        return cls(
            prose(
                f"{path} is missing or damaged ({' '.join(str(cause).split()):.120}). Repeat the "
                "command that made the folder, to make it again."
            )
        )


def listing(names: Iterable[object], most: int = 12) -> str:
    """`a, b, c and 4 more`."""
    shown = [str(name) for name in names]
    rest = prose(f" and {len(shown) - most} more") if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the near match, or else all the choices."""
    choices = list(known)
    near = get_close_matches(name.lower(), choices, n=1)
    if near:
        return prose(f"Did you mean '{near[0]}'?")
    return (
        prose(f"The choices are: {listing(choices, 25)}.") if choices else prose("There are none.")
    )


def refuse(heading: str, faults: list[str], most: int = 30) -> None:
    """Raise one error that lists every fault, if there are any."""
    if faults:
        rest = [prose(f"and {len(faults) - most} more")] if len(faults) > most else []
        raise InputError("\n  ".join([heading, *faults[:most], *rest]))


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Start any InputError from the block with the key or file that led to it."""
    try:
        yield
    except InputError as error:
        named = str(error).startswith(place)
        raise InputError(str(error) if named else f"{place}: {error}") from None

"""Arguments of the commands that have more than one part."""

import re

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.tables import number


def pairs(texts: list[str], flag: str) -> dict[str, str]:
    """Read `FACTOR=VALUE` arguments."""
    found = {}
    for text in texts:
        factor, equals, value = text.partition("=")
        if not equals or factor.strip() in found:
            raise InputError(f"{flag} {text}: write FACTOR=..., and each factor once.")
        found[factor.strip()] = value.strip()
    return found


def sizes(texts: list[str]) -> dict[str, float]:
    """Read `--effect` arguments. One with no name is under ""."""
    found = {}
    for text in texts:
        name, _, size = map(str.strip, text.rpartition("="))
        if name in found:
            raise InputError(f"--effect {text}: give each hypothesis one effect, as NAME=SIZE.")
        try:
            found[name] = number(size)
        except ValueError:
            raise InputError(f"--effect {text}: give a number, as in 0.03 for 3 points.") from None
    return found


def counts(texts: list[str], flag: str) -> list[int]:
    """Read arguments such as `12,24`."""
    parts = [part.strip() for text in texts for part in text.split(",")]
    for part in parts:
        if not part.isdecimal():
            raise InputError(f"{flag} {part}: give a whole number, or several as in 12,24.")
    return list(map(int, parts))


def levels(text: str) -> list[str]:
    """Split `A,B`. A level with a comma is in brackets or quotes: `[2, 5]`, `"a, b"`."""
    found = re.findall(r"""\s*(?:"([^"]*)"|(\[[^]]*]|[^,]+))""", text)
    return [(quoted or plain).strip() for quoted, plain in found]

"""Our messages are written for a terminal. In a page, what is to be typed is set as code."""

import re
from collections.abc import Iterator

_SECTIONS = "corpus|encoder|visual|learners|schedules|probes"
# A backtick within a word is a letter of it, as in some spellings of Hawaiian.
_TO_TYPE = re.compile(
    r"(?<![^\s(])(?:"
    r"`(?P<quoted>[^`\s][^`]*)`(?!\w)"
    rf"|(?P<key>(?:--set )?(?:{_SECTIONS})(?:\.[\w-]+)+(?:=[\w-]+)?)"
    r")"
)


def text_and_code(message: str) -> Iterator[tuple[str, str]]:
    """Each stretch of plain text, with the code that follows it. The last has none."""
    done = 0
    for found in _TO_TYPE.finditer(message):
        yield message[done : found.start()], found["quoted"] or found["key"]
        done = found.end()
    yield message[done:], ""

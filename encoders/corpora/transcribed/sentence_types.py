"""Whether an utterance is a question, from its terminator or from childes-db's name for that."""

import re

from firstwords.encoders.basics.names import fold

# Codes, media bullets and pauses hold the same marks, and may follow a terminator.
_TRAILING = re.compile(r"\[[^\[\]]*\]|\x15[^\x15]*\x15?|•[\d_]+•|\([\d:.]+\)")
_TERMINATOR = re.compile(r"(\+[/.!\"=]*)?([.?!…]+)[\s\"'”’»)]*$")
_PLAIN = str.maketrans("。？！؟", ".?!?")
_NAMED = {
    "": "",
    "missing ca terminator": "",
    "declarative": "declarative",
    "imperative": "imperative_emphatic",
    "imperative_emphatic": "imperative_emphatic",
}


def by_terminator(line: str) -> str:
    """Of a CHAT main tier or a line of text. "" if it has no terminator."""
    ending = _TRAILING.sub("", line).rstrip()[-12:].translate(_PLAIN)
    if not (found := _TERMINATOR.search(ending)):
        return ""
    special, marks = found.groups()
    if "?" in marks:
        return "question"
    if special or "…" in marks or ".." in marks:  # trailing off, an interruption, a quotation
        return "other"
    return "imperative_emphatic" if "!" in marks else "declarative"


def by_name(name: str) -> str:
    """Of childes-db's `type`, such as `trail off question`."""
    return "question" if "question" in fold(name) else _NAMED.get(fold(name), "other")

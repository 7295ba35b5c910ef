"""A report's captions speak of a finished study in a folder. These fit them to one live run."""

import re
from dataclasses import replace

from firstwords.simulation.report.elements import Element, Remark

# Not "at the end of a word".
_THE_END = re.compile(r"\b(?P<at>[Aa]t|[Bb]y) the end\b(?! of\b)")
_FINAL = re.compile(r"(?:^|(?<=\. ))Final\b")
_CLAUSE_ON_A_FILE = re.compile(r"(?:; |(?<=\.) )[^.;]*(?:\bCSV|\w\.csv)\b[^.]*(?P<stop>\.?)")


def reworded(part: Element, when: str | None) -> Element:
    """`when` names the latest look, as in "120 utterances". It is None once that is the last."""
    if isinstance(part, Remark):
        return replace(part, text=_reworded(part.text, when))
    return replace(part, caption=_reworded(part.caption, when))


def _reworded(text: str, when: str | None) -> str:
    text = _CLAUSE_ON_A_FILE.sub(_full_stop_if_needed, text)
    if when:
        text = _THE_END.sub(rf"\g<at> {when}", text)
        text = _FINAL.sub("Latest", text)
    return text


def _full_stop_if_needed(clause: re.Match[str]) -> str:
    return clause["stop"] if clause[0].startswith(";") else ""

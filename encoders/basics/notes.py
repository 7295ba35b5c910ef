"""What is said of a study, kept as data: a wording and its values. Words are made from it last."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

import numpy as np

_WHEN_SAVED = "<when saved"


@dataclass(frozen=True)
class Note:
    """`what` names a note that other code looks for. In a wording, as in `str.format`:

    {x:q}         quotes each value      {x:#keyword}    3 keywords; or {x:#child/children}
    {x:or}        "a" or "b"             {x:%}           a share as a percentage
    {@lee1999}    (Lee & Seung, 1999)    {@lee1999:t}    Lee and Seung (1999)
    {x:|phrase}   the phrase, where x differs between replicates
    """

    wording: str
    values: Mapping[str, Any] = field(default_factory=dict)
    what: str = ""

    def __str__(self) -> str:
        return self.worded()

    def saved_with(self, **values: Any) -> "Note":
        """The note for the screen. A folder, which may be shared, gets it with these values."""
        return Note(self.wording, {**self.values, _WHEN_SAVED: values}, self.what)

    def as_saved(self) -> "Note":
        values = dict(self.values)
        in_their_place = values.pop(_WHEN_SAVED, {})
        return Note(self.wording, values | in_their_place, self.what)

    def worded(self, cite: Callable[[str, bool], str] | None = None) -> str:
        return "".join(
            text
            + (cite(name[1:], spec == "t") if cite and name[:1] == "@" else self._said(name, spec))
            for text, name, spec in self._parts()
        )

    @property
    def fields(self) -> dict[str, str]:
        """The name of each value that the wording takes, with its form."""
        return {name: spec for _, name, spec in self._parts() if name and name[0] != "@"}

    def _parts(self) -> list[tuple[str, str, str]]:
        return [(x[0], x[1] or "", x[2] or "") for x in Formatter().parse(self.wording)]

    def _said(self, name: str, spec: str) -> str:
        return written(self.values[name], spec) if name else ""


def note(wording: str, what: str = "", /, **values: Any) -> Note:
    return Note(wording, values, what)


def as_note(remark: Note | str) -> Note:
    """Plain text is a note with no values: a remark that nothing needs to look into."""
    if isinstance(remark, Note):
        return remark
    return Note(remark.replace("{", "{{").replace("}", "}}"))


def span(values: Iterable[Any], listed: int = 0) -> Any:
    """One value for these: itself, each of them, or for over `listed` numbers their range."""
    values = (x.ends if isinstance(x, Drawn) else x for x in values)
    distinct = list({repr(x): x for x in values}.values())
    if len(distinct) == 1:
        return distinct[0]
    ends = [end for x in distinct for end in (x.values() if _is_range(x) else [x])]
    if all(map(_is_number, ends)) and (len(ends) > listed or any(map(_is_range, distinct))):
        return {"<from": min(ends), "<to": max(ends)}
    return {"<either": sorted(distinct) if all(map(_is_number, distinct)) else distinct}


class Drawn(float):
    """A number that differed between replicates. It is written as its range, and otherwise acts
    as one from within that, so that a description needs no second form for it."""

    ends: Mapping[str, float]

    def __new__(cls, ends: Mapping[str, float]) -> "Drawn":
        drawn = super().__new__(cls, ends["<from"] + (ends["<to"] - ends["<from"]) / math.pi)
        drawn.ends = ends
        return drawn

    def __round__(self, digits: Any = None) -> Any:
        return self


def with_drawn(tree: Any) -> Any:
    """Options as they were recorded, with each range as a `Drawn`."""
    if isinstance(tree, dict):
        return Drawn(tree) if _is_range(tree) else {k: with_drawn(x) for k, x in tree.items()}
    return list(map(with_drawn, tree)) if isinstance(tree, list) else tree


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def _is_range(value: Any) -> bool:
    return isinstance(value, Mapping) and "<from" in value


def merged(notes: Iterable[Note]) -> list[Note]:
    """Notes that differ only in numbers, as those of two replicates may, become one with ranges."""
    alike: dict[str, list[Note]] = {}
    for each in notes:
        free = [x for x, spec in each.fields.items() if spec.startswith("|")]
        fixed = {k: x for k, x in each.values.items() if not (_is_number(x) or k in free)}
        alike.setdefault(repr((each.wording, fixed)), []).append(each)
    return [across(same) for same in alike.values()]


def across(same: Sequence[Note], listed: int = 0) -> Note:
    """One note for several of one wording."""
    values = {name: span((x.values[name] for x in same), listed) for name in same[0].values}
    return Note(same[0].wording, values, same[0].what)


def written(value: Any, spec: str = "") -> str:
    value = value.ends if isinstance(value, Drawn) else value
    if spec.startswith("#"):
        noun, _, plural = spec[1:].partition("/")
        return f"{written(value)} {noun if value == 1 else plural or noun + 's'}"
    if _is_range(value):
        return " to ".join(dict.fromkeys(written(x, spec) for x in value.values()))
    if isinstance(value, Mapping) and "<either" in value:
        if spec.startswith("|"):
            return spec[1:]
        return series([written(x, spec) for x in value["<either"]], "or", most=4)
    if isinstance(value, Mapping):
        pairs = (f"{key} = {written(x)}" for key, x in value.items())
        return f"({'; '.join(pairs) or 'none'})"
    if isinstance(value, list | tuple):
        return series([written(x, spec) for x in value], "or" if spec == "or" else "and")
    if _is_number(value):
        number = 100 * value if spec == "%" else value
        digits = np.format_float_positional(number, 10, fractional=False, trim="-")
        text = f"{float(digits):,.0f}" if "." not in digits else digits
        return f"{text}%" if spec == "%" else text
    text = str(value).lower() if value is None or isinstance(value, bool) else str(value)
    return f"“{text}”" if spec in ("q", "or") or value == "" else text


def series(words: Sequence[str], joint: str = "and", most: int | None = None) -> str:
    """`a, b and c`"""
    if most and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    *others, last = words or ["none"]
    comma = "," if any(f" {joint} " in x for x in words) else ""
    return f"{', '.join(others)}{comma} {joint} {last}" if others else last

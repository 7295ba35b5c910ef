"""What is said of a study, kept as data: a wording and its values. Words are made from it last."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

import numpy as np

_WHEN_SAVED = "<when saved"

Cite = Callable[[str, bool], str]  # from a work's key, and whether it is part of the sentence


@dataclass(frozen=True)
class Range:
    """A number that differed between runs."""

    low: float
    high: float


@dataclass(frozen=True)
class Either:
    """The few values that something had in different runs."""

    values: Sequence[Any]


@dataclass(frozen=True)
class Note:
    """`what` names a note that other code looks for. In a wording, as in `str.format`:

    {x:q}         quotes each value      {x:#keyword}    3 keywords; or {x:#child/children}
    {x:or}        "a" or "b"             {x:%}           a share as a percentage
    {@lee1999}    (Lee & Seung, 1999)    {@lee1999:t}    Lee and Seung (1999)
    {x:to}        a pair as "1 to 2"     {x:|phrase}     the phrase, where x differs between runs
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

    def worded(self, cite: Cite | None = None) -> str:
        pieces = []
        for text, name, form, _ in Formatter().parse(self.wording):
            pieces.append(text)
            if name and name.startswith("@") and cite:
                pieces.append(cite(name[1:], form == "t"))
            elif name:
                pieces.append(written(self.values[name], form or ""))
        return "".join(pieces)

    @property
    def fields(self) -> dict[str, str]:
        """The name of each value that the wording takes, with its form."""
        parts = Formatter().parse(self.wording)
        return {name: form or "" for _, name, form, _ in parts if name and name[0] != "@"}


def note(wording: str, what: str = "", /, **values: Any) -> Note:
    return Note(wording, values, what)


def as_note(remark: Note | str) -> Note:
    """Plain text is a note with no values: a remark that nothing needs to look into."""
    if isinstance(remark, Note):
        return remark
    return Note(remark.replace("{", "{{").replace("}", "}}"))


def without_notes(data: Any) -> Any:
    """What of these data could decide a result."""
    if isinstance(data, Mapping):
        return {key: without_notes(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [without_notes(item) for item in data if not isinstance(item, Note)]
    return data


def span(values: Iterable[Any], listed: int = 0) -> Any:
    """One value for these: itself, `Either` of them, or for over `listed` numbers their `Range`."""
    distinct = list({repr(value): value for value in values}.values())
    if len(distinct) == 1:
        return distinct[0]
    ranges = [value for value in distinct if isinstance(value, Range)]
    numbers = [value for value in distinct if _is_number(value)]
    if len(ranges) + len(numbers) < len(distinct):
        return Either(distinct)
    if not ranges and len(numbers) <= listed:
        return Either(sorted(numbers))
    for each in ranges:
        numbers += [each.low, each.high]
    return Range(min(numbers), max(numbers))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def as_stored(data: Any) -> Any:
    """The data with each `Range` and `Either` as a record's JSON has it."""
    if isinstance(data, Range):
        return {"<from": data.low, "<to": data.high}
    if isinstance(data, Either):
        return {"<either": as_stored(data.values)}
    if isinstance(data, Mapping):
        return {key: as_stored(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [as_stored(item) for item in data]
    return data


def from_stored(data: Any) -> Any:
    if isinstance(data, list):
        return [from_stored(item) for item in data]
    if not isinstance(data, Mapping):
        return data
    if "<from" in data:
        return Range(data["<from"], data["<to"])
    if "<either" in data:
        return Either(from_stored(data["<either"]))
    return {key: from_stored(value) for key, value in data.items()}


def merged(notes: Iterable[Note]) -> list[Note]:
    """Notes that differ only in numbers, as those of two replicates may, become one with ranges."""
    alike: dict[str, list[Note]] = {}
    for each in notes:
        free = [name for name, form in each.fields.items() if form.startswith("|")]
        fixed = {
            name: value
            for name, value in each.values.items()
            if not _is_number(value) and name not in free
        }
        alike.setdefault(repr((each.wording, fixed)), []).append(each)
    return [across(same) for same in alike.values()]


def across(same: Sequence[Note], listed: int = 0) -> Note:
    """One note for several of one wording."""
    first = same[0]
    values = {name: span((each.values[name] for each in same), listed) for name in first.values}
    return Note(first.wording, values, first.what)


def written(value: Any, form: str = "") -> str:
    """A setting or a count, in full. `Note` lists the forms.

    >>> written(Range(0.1, 0.25), "%"), written(1200, "#word"), written(["a", "b"], "or")
    ('10% to 25%', '1,200 words', '“a” or “b”')
    """
    if form.startswith("#"):
        noun, _, plural = form[1:].partition("/")
        return f"{written(value)} {noun if value == 1 else plural or noun + 's'}"
    if isinstance(value, Range):
        ends = [written(value.low, form), written(value.high, form)]
        return " to ".join(dict.fromkeys(ends))
    if isinstance(value, Either):
        if form.startswith("|"):
            return form[1:]
        return series([written(each, form) for each in value.values], "or", most=4)
    if isinstance(value, Mapping):
        pairs = [f"{key} = {written(each, form)}" for key, each in value.items()]
        return f"({'; '.join(pairs) or 'none'})"
    if isinstance(value, list | tuple):
        joint = form if form in ("or", "to") else "and"
        return series([written(each, form) for each in value], joint)
    if _is_number(value):
        return f"{_in_full(100 * value)}%" if form == "%" else _in_full(value)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"“{value}”" if form in ("q", "or") or value == "" else str(value)


def _in_full(number: float) -> str:
    digits = np.format_float_positional(number, 10, fractional=False, trim="-")
    return digits if "." in digits else f"{float(digits):,.0f}"


def series(items: Sequence[str], joint: str = "and", most: int | None = None) -> str:
    """`a, b and c`"""
    if most and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most} more"]
    *others, last = items or ["none"]
    if not others:
        return last
    comma = "," if any(f" {joint} " in item for item in items) else ""
    return f"{', '.join(others)}{comma} {joint} {last}"

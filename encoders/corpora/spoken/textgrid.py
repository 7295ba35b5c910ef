"""TextGrids in every form that Praat saves: long, short, chronological and binary.

The text forms are one sequence of numbers, "strings" and <flags>, and all else is comment: see
"TextGrid file formats" in Praat's manual. No library under our licence reads them all.
"""

import codecs
import io
import math
import re
import struct
from pathlib import Path
from typing import Any

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import tidy
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken.tiers import Annotation, Interval, Tier

_BINARY, _CHRONOLOGICAL = b"ooBinaryFile", "Praat chronological TextGrid text file"
_CUT_SHORT = prose(
    "it ends before all the tiers and intervals that it states, so it may be cut short"
)
_PIECE = re.compile(
    r'(?P<string>"[^"]*(?:""[^"]*)*"(?!\S))|(?P<quote>")|(?P<flag><\w+>)'
    r'|(?P<number>(?:[-+]|\.?\d)[^\s!]*)|!.*|[^\s"=]+'
)
# Praat shows the trigraph \e' as é.
_ACCENTS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", '"': "\u0308"}
_ACCENTS |= {",": "\u0327", "<": "\u030c", ";": "\u0328"}
_LETTERS = {"ao": "å", "Ao": "Å", "o/": "ø", "O/": "Ø", "ae": "æ", "Ae": "Æ", "ss": "ß", "l/": "ł"}
_TRIGRAPH = re.compile(rf"\\(?:([A-Za-z])([{''.join(_ACCENTS)}])|({'|'.join(_LETTERS)}))")


class _Text:
    def __init__(self, content: bytes) -> None:
        # As Praat does: UTF-16 if it is marked, or else UTF-8, or else Latin-1.
        marked = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            text, self.latin = content.decode("utf-16" if marked else "utf-8-sig"), False
        except UnicodeError:
            text, self.latin = content.decode("cp1252", "replace"), True
        self._text = re.sub("\r\n?", "\n", text.replace("\0", ""))
        self._values = [x for x in _PIECE.finditer(self._text) if x.lastgroup][::-1]
        self._at = 0

    @property
    def place(self) -> str:
        line = self._text.count("\n", 0, self._at) + 1
        return f"line {line}"

    @property
    def more(self) -> bool:
        return bool(self._values)

    def _next(self, kind: str) -> str:
        if not self._values:
            raise ValueError(_CUT_SHORT)
        value = self._values.pop()
        self._at = value.start()
        if value.lastgroup == "quote":
            raise ValueError('a label is not closed, or a quotation mark in it is not doubled ("")')
        if value.lastgroup != kind:
            raise ValueError(f"a {value.lastgroup} stands where a {kind} belongs")
        return value[0]

    def string(self) -> str:
        return self._next("string")[1:-1].replace('""', '"')

    kind = string

    def time(self) -> float:
        return float(self._next("number").replace(",", "."))

    def count(self) -> int:
        return int(self._next("number"))

    def exists(self) -> bool:
        return self._next("flag") == "<exists>"


class _Binary:
    latin = False

    def __init__(self, content: bytes) -> None:
        self._file, self._size = io.BytesIO(content), len(content)
        self._file.seek(len(_BINARY))

    @property
    def place(self) -> str:
        return f"byte {self._file.tell()}"

    @property
    def more(self) -> bool:
        return self._file.tell() < self._size

    def _next(self, form: str) -> Any:
        try:
            return struct.unpack(f">{form}", self._file.read(struct.calcsize(f">{form}")))[0]
        except struct.error:
            raise ValueError(_CUT_SHORT) from None

    def string(self) -> str:
        if (length := self._next("H")) != 0xFFFF:
            return self._next(f"{length}s").decode("latin-1")
        # UTF-16 follows, with its length in characters, of which some take two units.
        decoder, length, text = codecs.getincrementaldecoder("utf-16-be")(), self._next("H"), ""
        while len(text) < length:
            text += decoder.decode(self._next("2s"))
        return text

    def kind(self) -> str:
        return self._next(f"{self._next('B')}s").decode("latin-1")

    def time(self) -> float:
        return self._next("d")

    def count(self) -> int:
        return self._next("i")

    def exists(self) -> bool:
        return self._next("?")


def read_textgrid(path: Path) -> Annotation:
    content = path.read_bytes()
    values = _Binary(content) if content.startswith(_BINARY) else _Text(content)
    try:
        return _grid(values)
    except ValueError as fault:
        raise InputError(
            f"{path}, {values.place}: this cannot be read as a TextGrid: {fault}. Mend it there, "
            "or export it again from the program that made it."
        ) from None


def _grid(values: _Text | _Binary) -> Annotation:
    form = values.kind() if values.more else ""
    if form.startswith("ooTextFile"):
        form = values.kind()
    if form not in ("TextGrid", _CHRONOLOGICAL):
        raise ValueError("its header does not say that it is one")
    start, end = _stretch(values)
    tiers: list[tuple[str, Tier]] = []
    for _ in range(values.count() if form == _CHRONOLOGICAL or values.exists() else 0):
        tiers.append((values.kind(), Tier(_label(values), [])))
        _stretch(values)
        for _ in range(0 if form == _CHRONOLOGICAL else values.count()):
            _add(values, *tiers[-1])
    while values.more:
        if form != _CHRONOLOGICAL:
            raise ValueError("it goes on after all the tiers and intervals that it states")
        if not 1 <= (number := values.count()) <= len(tiers):
            raise ValueError(f"there is no tier {number}")
        _add(values, *tiers[number - 1])
    usable = [Tier(x.name, sorted(x.intervals)) for kind, x in tiers if kind == "IntervalTier"]
    return Annotation(usable, start, end, latin=values.latin)


def _add(values: _Text | _Binary, kind: str, tier: Tier) -> None:
    start, end = _stretch(values) if kind == "IntervalTier" else [values.time()] * 2
    if label := _label(values):
        tier.intervals.append(Interval(start, end, label))


def _stretch(values: _Text | _Binary) -> tuple[float, float]:
    start, end = values.time(), values.time()
    if not -math.inf < start <= end < math.inf:
        raise ValueError(f"an interval runs from {start:g} to {end:g} s")
    return start, end


def _label(values: _Text | _Binary) -> str:
    return tidy(
        _TRIGRAPH.sub(lambda x: _LETTERS[x[3]] if x[3] else x[1] + _ACCENTS[x[2]], values.string())
    )

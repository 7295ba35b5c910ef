"""Headings, paragraphs and tables as Markdown, with the works that they cite."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from firstwords.encoders.basics.describing import Sentences
from firstwords.encoders.basics.notes import Note, as_note, note, written
from firstwords.simulation.methods.works import Work, library

# Pandoc's marks too (@, $, ^), and what would become a link.
_MARKS = re.compile(
    r"[\\`*{}\[\]<>|~$@#^]|&(?! )|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", re.IGNORECASE
)
_EDIT = (
    "This part is for you, and not for the paper. firstwords wrote the text above from the record "
    "of what was run, so copy it before you edit it. Say how you chose the settings, and add any "
    "analysis that you made afterwards. references.bib has the references."
)
ADVICE = "advice"


def escaped(text: str) -> str:
    """Users' text stays text."""
    return _MARKS.sub(r"\\\g<0>", " ".join(text.split()))


def advice(wording: str, **values: object) -> Note:
    """What the author must still do. Wherever it is said, it goes under "Before you submit"."""
    return note(wording, ADVICE, **values)


@dataclass(frozen=True, eq=False)
class Table:
    """The frame's index is not printed. A cell is text, a value, or a `Note`, which may cite."""

    caption: str
    frame: pd.DataFrame


class Paper:
    def __init__(self) -> None:
        self._blocks = ["# Methods"]
        self._heading = ""  # it waits for something to stand under it
        self._tables = 0
        self._cited: dict[str, Work] = {}
        self._advice = [_EDIT]

    @property
    def works(self) -> list[Work]:
        return sorted(self._cited.values(), key=lambda work: work.formatted().casefold())

    def section(self, heading: str) -> None:
        self._heading = f"## {heading}"

    def say(self, part: Sentences | Table) -> None:
        """Add a paragraph or a table. Plain text is taken as it is, and a `Note` may cite."""
        if isinstance(part, Table):
            self._table(part)
            return
        sentences = []
        for sentence in map(as_note, part):
            text = self.worded(sentence)
            if sentence.what != ADVICE:
                sentences.append(text)
            elif text not in self._advice:
                self._advice.append(text)
        if sentences:
            self._add(escaped(" ".join(sentences)))

    def worded(self, sentence: Note) -> str:
        """Any work that it cites joins the references."""
        return sentence.worded(self._cite)

    def markdown(self) -> str:
        references = [work.formatted(escaped) for work in self.works]
        to_do = "\n".join(f"- {escaped(text)}" for text in self._advice)
        blocks = [*self._blocks, "# References", *references, "# Before you submit", to_do]
        return "\n\n".join(blocks) + "\n"

    def _add(self, block: str) -> None:
        if self._heading:
            self._blocks.append(self._heading)
            self._heading = ""
        self._blocks.append(block)

    def _table(self, table: Table) -> None:
        if table.frame.empty:
            return
        self._tables += 1
        lines = [self._row(table.frame.columns), "|" + "---|" * len(table.frame.columns)]
        lines += [self._row(cells) for cells in table.frame.itertuples(index=False, name=None)]
        self._add(escaped(f"Table {self._tables}. {table.caption}"))
        self._add("\n".join(lines))

    def _row(self, cells: Iterable[object]) -> str:
        return f"| {' | '.join(escaped(self._cell(cell)) for cell in cells)} |"

    def _cell(self, cell: object) -> str:
        if isinstance(cell, Note):
            return self.worded(cell)
        if isinstance(cell, str):
            return cell
        return "" if pd.isna(cell) is True else written(cell)  # type: ignore[call-overload]

    def _cite(self, key: str, in_text: bool) -> str:
        self._cited[key] = library()[key]
        return self._cited[key].cited(in_text)

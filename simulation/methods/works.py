"""A work of references.bib, as the text and a list of references in APA style give it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import bibtexparser


@dataclass(frozen=True)
class Work:
    bibtex: str
    fields: dict[str, str]

    def __getitem__(self, name: str) -> str:
        """A field as plain text, or "" if it has none."""
        return re.sub(r"[{}\\]", "", self.fields.get(name, "")).replace("--", "–")

    def cited(self, in_text: bool) -> str:
        """`Holm (1979)`, or else `(Holm, 1979)`."""
        families = [name.partition(",")[0] for name in self["author"].split(" and ")]
        if len(families) > 2:
            names = f"{families[0]} et al."
        else:
            names = (" and " if in_text else " & ").join(families)
        return f"{names} ({self['year']})" if in_text else f"({names}, {self['year']})"

    def formatted(self, escape: Callable[[str], str] = str) -> str:
        title = self["title"]
        if self["edition"]:
            title += f" ({self['edition']} ed.)"
        source = self._book() if self["booktitle"] else self._journal()
        parts = [
            f"{self._authors()} ({self['year']})",
            title,
            source,
            self["publisher"],
            self["note"],
        ]
        text = escape(" ".join(f"{part}." for part in parts if part))
        return f"{text} https://doi.org/{self['doi']}" if self["doi"] else text

    def _authors(self) -> str:
        *others, last = self["author"].split(" and ")
        if last == "others":  # as BibTeX has it
            return ", ".join([*others, "et al."])
        return ", ".join([*others, f"& {last}"]) if others else last

    def _book(self) -> str:
        text = "In "
        if self["editor"]:
            editors = [
                " ".join(reversed(name.split(", "))) for name in self["editor"].split(" and ")
            ]
            text += f"{' & '.join(editors)} (Eds.), "
        text += self["booktitle"]
        if pages := self["pages"]:
            text += f" (pp. {pages})" if "–" in pages else f" (p. {pages})"
        return text

    def _journal(self) -> str:
        volume = self["volume"]
        if self["number"]:
            volume += f"({self['number']})"
        return ", ".join(part for part in (self["journal"], volume, self["pages"]) if part)


@cache
def library() -> dict[str, Work]:
    text = Path(__file__).with_name("references.bib").read_text("utf-8")
    return {
        entry.key: Work(entry.raw or "", {field.key: field.value for field in entry.fields})
        for entry in bibtexparser.parse_string(text).entries
    }

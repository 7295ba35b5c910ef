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
        return re.sub(r"[{}\\]", "", self.fields.get(name, "")).replace("--", "–")

    def cited(self, in_text: bool) -> str:
        """`Holm (1979)`, or else `(Holm, 1979)`."""
        families = [name.partition(",")[0] for name in self["author"].split(" and ")]
        both = (" and " if in_text else " & ").join(families)
        names = both if len(families) < 3 else f"{families[0]} et al."
        return f"{names} ({self['year']})" if in_text else f"({names}, {self['year']})"

    def formatted(self, escape: Callable[[str], str] = str) -> str:
        *most, last = self["author"].split(" and ")
        editors = " & ".join(" ".join(x.split(", ")[::-1]) for x in self["editor"].split(" and "))
        if self["booktitle"]:
            source = f"In {editors} (Eds.), " if editors else "In "
            pages = f" ({'pp' if '–' in self['pages'] else 'p'}. {self['pages']})"
            source += self["booktitle"] + (pages if self["pages"] else "")
        else:
            volume = self["volume"] + (f"({self['number']})" if self["number"] else "")
            source = ", ".join(filter(None, [self["journal"], volume, self["pages"]]))
        authors = f"{', '.join([*most, f'& {last}']) if most else last} ({self['year']})"
        title = self["title"] + (f" ({self['edition']} ed.)" if self["edition"] else "")
        parts = filter(None, [authors, title, source, self["publisher"], self["note"]])
        link = f" https://doi.org/{self['doi']}" if self["doi"] else ""
        return escape(" ".join(f"{part}." for part in parts)) + link


@cache
def library() -> dict[str, Work]:
    text = Path(__file__).with_name("references.bib").read_text("utf-8")
    return {
        entry.key: Work(entry.raw or "", {field.key: field.value for field in entry.fields})
        for entry in bibtexparser.parse_string(text).entries
    }

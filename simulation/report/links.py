"""The numbers of a page's figures, and the links from its answers to them."""

from collections.abc import Iterable
from typing import NamedTuple

from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section, Topic

_MOST_LINKS = 3  # after one answer


class Link(NamedTuple):
    anchor: str
    text: str


class Links:
    """Every figure has a number, and so has a table that an answer rests on.

    The pictures must have their final names, which are their anchors.
    """

    def __init__(self, sections: Iterable[Section]) -> None:
        self._to_part: dict[int, Link] = {}
        self._to_topic: dict[Topic, list[Link]] = {}
        parts = [part for section in sections for part in section.parts]
        pictures = [part for part in parts if isinstance(part, Picture)]
        tables = [part for part in parts if isinstance(part, Grid) and part.topics]
        for number, picture in enumerate(pictures, 1):
            self._add(picture, Link(picture.name, f"Figure {number}"))
        for number, table in enumerate(tables, 1):
            # No picture's name has an underscore.
            self._add(table, Link(f"table_{number}", f"Table {number}"))

    def _add(self, part: Picture | Grid, link: Link) -> None:
        self._to_part[id(part)] = link
        for topic in part.topics:
            self._to_topic.setdefault(topic, []).append(link)

    def to(self, part: Element) -> Link | None:
        return self._to_part.get(id(part))

    def after(self, answer: Remark) -> list[Link]:
        return self._to_topic.get(answer.topic, [])[:_MOST_LINKS]

"""ELAN's annotation files.

Only the header, the times and the tiers are looked at, so no other part can make a file unreadable.
"""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import tidy
from firstwords.encoders.corpora.spoken.tiers import Annotation, Interval, Link, Tier

_SCHEME = re.compile(r"^file:(//)?(/(?=[A-Za-z]:))?")


def read_elan(path: Path) -> Annotation:
    try:
        document = ElementTree.parse(path).getroot()
        if document.tag != "ANNOTATION_DOCUMENT":
            raise ValueError("it is no ANNOTATION_DOCUMENT")
        times = _Times(document)
        tiers = [_tier(tier, times) for tier in document.iterfind("TIER")]
        links = _links(document)
    except KeyError as error:
        raise _unreadable(path, f"it lacks {error}") from None
    except RecursionError:
        raise _unreadable(path, "its annotations refer to each other in a circle") from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise _unreadable(path, str(error)) from None
    # The format allows frames of video, but ELAN takes every time for milliseconds.
    for header in document.iterfind("HEADER"):
        if (unit := header.get("TIME_UNITS") or "milliseconds") != "milliseconds":
            raise InputError(
                f"{path}: the header gives its times in {unit}, but ELAN reads milliseconds. If "
                'they are right in ELAN, write TIME_UNITS="milliseconds" there, with a text editor.'
            )
    end = max((interval.end for tier in tiers for interval in tier.intervals), default=0.0)
    return Annotation(tiers, 0.0, end, links)


def _unreadable(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path} cannot be read as an ELAN file ({cause:.150}). Open it in ELAN and save it "
        "again. If ELAN cannot open it either, use a backup."
    )


def _links(document: Element) -> tuple[Link, ...]:
    descriptors = [media.attrib for media in document.iterfind("HEADER/MEDIA_DESCRIPTOR")]
    if not descriptors:  # early versions name their one recording in the header itself
        headers = document.iterfind("HEADER")
        descriptors = [{"MEDIA_URL": header.get("MEDIA_FILE", "")} for header in headers]
    return tuple(link for link in dict.fromkeys(map(_link, descriptors)) if link.name)


def _link(descriptor: dict[str, str]) -> Link:
    urls = filter(None, map(descriptor.get, ("RELATIVE_MEDIA_URL", "MEDIA_URL")))
    paths = tuple(_SCHEME.sub("", unquote(url).replace("\\", "/")) for url in urls)
    return Link(
        "".join(paths[:1]).rpartition("/")[2],
        tuple(path for path in paths if "//" not in path),  # no other machine is asked for it
        float(descriptor.get("TIME_ORIGIN") or 0) / 1000,
        "video" in descriptor.get("MIME_TYPE", ""),
    )


def _tier(tier: Element, times: "_Times") -> Tier:
    intervals = []
    untimed = 0
    for annotation in _in_order(tier.findall("ANNOTATION/*")):
        label = tidy(annotation.findtext("ANNOTATION_VALUE", ""))
        if not label:
            continue
        interval = times.of(annotation.attrib["ANNOTATION_ID"])
        if interval is None:
            untimed += 1
        else:
            intervals.append(interval._replace(label=label))
    intervals.sort(key=lambda interval: interval.start)
    return Tier(tidy(tier.attrib["TIER_ID"]), intervals, tidy(tier.get("PARTICIPANT", "")), untimed)


def _in_order(annotations: list[Element]) -> list[Element]:
    """As in the file, except that each follows the one which it names as previous."""
    previous = {each.get("ANNOTATION_ID"): each.get("PREVIOUS_ANNOTATION") for each in annotations}

    def predecessors(annotation: Element) -> int:
        met = set()
        name = annotation.get("PREVIOUS_ANNOTATION")
        while name and name not in met:
            met.add(name)
            name = previous.get(name)
        return len(met)

    return sorted(annotations, key=predecessors)


class _Times:
    """When each annotation of a document is, or the nearest times that are known."""

    def __init__(self, document: Element) -> None:
        self._seconds: dict[str, float | None] = {}
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT"):
            value = slot.get("TIME_VALUE")
            self._seconds[slot.attrib["TIME_SLOT_ID"]] = int(value) / 1000 if value else None
        self._aligned: dict[str, Interval | None] = {}
        self._parents: dict[str, str] = {}
        self._parts: set[str] = set()  # annotations that fill only some of their parent's time
        dividing = {
            kind.get("LINGUISTIC_TYPE_ID")
            for kind in document.iterfind("LINGUISTIC_TYPE[@CONSTRAINTS='Symbolic_Subdivision']")
        }
        for tier in document.iterfind("TIER"):
            self._add_aligned(tier)
            self._add_referring(tier, tier.get("LINGUISTIC_TYPE_REF") in dividing)

    def of(self, name: str) -> Interval | None:
        if name not in self._parents:
            return self._aligned[name]
        interval = self.of(self._parents[name])
        if interval and name in self._parts:
            return interval._replace(exact=False)
        return interval

    def _add_aligned(self, tier: Element) -> None:
        slots = {}
        for annotation in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION"):
            given = annotation.attrib
            slots[given["ANNOTATION_ID"]] = given["TIME_SLOT_REF1"], given["TIME_SLOT_REF2"]
        # A subdivision that was never aligned shares its slots with its neighbours.
        later = dict(slots.values())
        earlier = {last: first for first, last in slots.values()}
        for name, (first, last) in slots.items():
            start = self._nearest(first, earlier)
            end = self._nearest(last, later)
            exact = None not in (self._seconds[first], self._seconds[last])
            if start is None or end is None:
                self._aligned[name] = None
            else:
                self._aligned[name] = Interval(start, end, "", exact)

    def _nearest(self, slot: str, onward: dict[str, str]) -> float | None:
        met = set()
        while self._seconds[slot] is None and slot in onward and slot not in met:
            met.add(slot)
            slot = onward[slot]
        return self._seconds[slot]

    def _add_referring(self, tier: Element, divides: bool) -> None:
        parents = {
            annotation.attrib["ANNOTATION_ID"]: annotation.attrib["ANNOTATION_REF"]
            for annotation in tier.iterfind("ANNOTATION/REF_ANNOTATION")
        }
        self._parents |= parents
        # A tier need not state its type, but annotations that share a parent divide it.
        children = Counter(parents.values())
        self._parts |= {name for name, parent in parents.items() if divides or children[parent] > 1}

"""ELAN's annotation files."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import tidy
from firstwords.encoders.corpora.spoken.tiers import Annotation, Interval, Link, Tier

_SCHEME = re.compile(r"^file:(//)?(/(?=[A-Za-z]:))?")


def read_elan(path: Path) -> Annotation:
    from pympi.Elan import Eaf

    try:
        eaf = Eaf(str(path), suppress_version_warning=True)
        tiers = [_tier(eaf, name) for name in eaf.tiers]
        links = tuple(x for x in dict.fromkeys(map(_link, eaf.media_descriptors)) if x.name)
    except OSError:
        raise
    except Exception as error:  # pympi has no one kind of error for a malformed file
        cause = " ".join(str(error.__context__ or error).split())
        raise InputError(
            f"{path} cannot be read as an ELAN file ({cause:.150}). Open it in ELAN and save it "
            "again. If ELAN cannot open it either, use a backup."
        ) from None
    # The format allows frames of video, but ELAN takes every time for milliseconds.
    if (unit := eaf.header.get("TIME_UNITS") or "milliseconds") != "milliseconds":
        raise InputError(
            f"{path}: the header gives its times in {unit}, but ELAN reads milliseconds. If they "
            'are right in ELAN, write TIME_UNITS="milliseconds" there, with a text editor.'
        )
    end = max((x.end for tier in tiers for x in tier.intervals), default=0.0)
    return Annotation(tiers, 0.0, end, links)


def _link(descriptor: dict[str, str]) -> Link:
    urls = filter(None, map(descriptor.get, ("RELATIVE_MEDIA_URL", "MEDIA_URL")))
    paths = tuple(_SCHEME.sub("", unquote(url).replace("\\", "/")) for url in urls)
    return Link(
        "".join(paths[:1]).rpartition("/")[2],
        tuple(x for x in paths if "//" not in x),  # no other machine is asked for it
        float(descriptor.get("TIME_ORIGIN") or 0) / 1000,
        "video" in descriptor.get("MIME_TYPE", ""),
    )


def _tier(eaf: Any, name: str) -> Tier:
    aligned, referring, attributes, _ = eaf.tiers[name]
    labels = {key: x[2] for key, x in aligned.items()} | {k: x[1] for k, x in referring.items()}
    intervals = []
    for key, label in labels.items():
        if tidy(label):
            start, end, exact = _times(eaf, key)
            intervals.append(Interval(start / 1000, end / 1000, tidy(label), exact))
    intervals.sort(key=lambda interval: interval.start)
    return Tier(tidy(name), intervals, tidy(attributes.get("PARTICIPANT", "")))


def _times(eaf: Any, key: str) -> tuple[int, int, bool]:
    """An annotation's milliseconds, or the nearest that are known, and whether they are its own."""
    aligned, referring, attributes, _ = eaf.tiers[eaf.annotations[key]]
    if key in referring:
        start, end, exact = _times(eaf, referring[key][0])
        kind = eaf.linguistic_types.get(attributes.get("LINGUISTIC_TYPE_REF"), {})
        return start, end, exact and kind.get("CONSTRAINTS") != "Symbolic_Subdivision"
    slots = list(aligned[key][:2])
    exact = all(eaf.timeslots[slot] is not None for slot in slots)
    # A subdivision that was never aligned shares its slots with its neighbours.
    for side in () if exact else (0, 1):
        onward = {x[1 - side]: x[side] for x in aligned.values()}
        while eaf.timeslots[slots[side]] is None:
            slots[side] = onward.pop(slots[side])
    return eaf.timeslots[slots[0]], eaf.timeslots[slots[1]], exact

"""The software and the published figures that a study rests on."""

from collections.abc import Collection, Mapping
from typing import Any

from firstwords.encoders.basics.notes import Note, as_note, note, series
from firstwords.simulation.methods.paper import advice
from firstwords.simulation.methods.works import library

_NOT_LIBRARIES = ("python", "firstwords", "firstwords source")


def published(study: Mapping[str, Any], wording: str) -> list[Note]:
    """`wording` has {title} where the study is named."""
    if study.get("cite") in library():
        return [note(wording.replace("{title}", f"{{@{study['cite']}:t}}"))]
    return [
        note(wording, title=study["title"]),
        advice("Cite the source of the published figures you gave."),
    ]


def software(versions: Mapping[str, str], unused: Collection[str]) -> list[Note]:
    """`unused` names libraries that were installed and had no part in the study."""
    libraries = []
    for name, version in versions.items():
        if name not in _NOT_LIBRARIES and name not in unused:
            citation = " {@terhoeven2025}" if name == "mesa" else ""
            libraries.append(as_note(f"{name} {version}").wording + citation)
    wording = "Simulations were run with firstwords {version} {@firstwords}"
    if source := versions.get("firstwords source"):
        wording += ", whose source had the digest {source}"
    return [
        note(wording + ".", version=versions["firstwords"], source=source),
        note(
            f"It ran under Python {{python}} with {series(libraries)}.", python=versions["python"]
        ),
    ]

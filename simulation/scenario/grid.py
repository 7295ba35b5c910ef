"""The checks of a whole scenario, which give each point of its sweep."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.paths import paths_in, short_names, shortened
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.point import (
    MOST_RUNS,
    CorpusPath,
    Point,
    Spec,
    check_probes_alike,
    point_of,
)
from firstwords.simulation.scenario.sweep import Changes, check_keys, levels_of
from firstwords.simulation.scenario.validation import validate
from firstwords.simulation.scenario.vary import plain
from firstwords.simulation.scenario.varying import Varying, at_ends, drawing

_MOST_POINTS = 5000


@dataclass(frozen=True, eq=False)
class SweepGrid:
    spec: Spec
    points: list[Point]
    swept: dict[str, list[str]]  # the dotted keys that each swept or varied setting changes
    varying: Varying
    notes: list[str]


def grid_of(document: Document, overridden: Iterable[str]) -> SweepGrid:
    """`overridden` are the dotted keys that were set from outside the document."""
    spec = _spec_of(document)
    levels = levels_of(spec.sweep, document)
    swept = {name: _keys_changed(setting) for name, setting in levels.items()}
    varied = {name: draw.sets or [name] for name, draw in spec.vary.items()}
    check_keys({"sweep": swept, "vary": varied}, document, overridden)
    combinations = math.prod(map(len, levels.values()))
    refuse_above_limits(document.name, spec, combinations)

    one_corpus = not any(key.startswith("corpus") for keys in swept.values() for key in keys)
    points: list[Point] = []
    notes: list[str] = []
    for labels in itertools.product(*levels.values()):
        point = _point_at(dict(zip(levels, labels, strict=True)), levels, spec, document)
        parts = _apart(point, notes)
        points += parts
        at_least = combinations * len(parts) if one_corpus else len(points)
        refuse_above_limits(document.name, spec, at_least)
    check_probes_alike(points, document.place(("sweep",)), "a sweep")
    return SweepGrid(spec, points, swept | varied, Varying.checked(document, points[0]), notes)


def _spec_of(document: Document) -> Spec:
    if hypotheses := document.tree.get("hypotheses"):  # they name levels, which have no folders
        short = short_names(paths_in(document.tree.get("sweep")))
        document.tree["hypotheses"] = shortened(hypotheses, short)
    spec = validate(Spec, document.tree, document)
    if spec.pictured > spec.replicates:
        raise InputError(f"{document.place(('pictured',))}: pictured is above replicates.")
    if "path" in spec.corpus:  # a folder must find it again, even if a sweep always replaces it
        validate(CorpusPath, {"path": spec.corpus["path"]}, document, ("corpus",))
    return spec


def _keys_changed(setting: dict[str, Changes]) -> list[str]:
    return sorted({key for changes in setting.values() for key in changes})


def _point_at(
    labels: dict[str, str], levels: dict[str, dict[str, Changes]], spec: Spec, document: Document
) -> Point:
    """With each varied setting at its lower end, until a replicate draws it."""
    edits: Changes = {}
    for name, label in labels.items():
        edits |= levels[name][label]
    lowest = {name: plain(draw.ends[0]) for name, draw in spec.vary.items()}
    with drawing(document, lowest):
        point = point_of(at_ends(document.changing(edits, "sweep"), spec.vary), labels)
    return replace(point, edits=edits)


def _apart(point: Point, notes: list[str]) -> list[Point]:
    """A point for each part of the corpus that its reader says needs a learner of its own."""
    parts = point.corpus.make().apart()
    for key in dict.fromkeys(key for part in parts for key in part):
        notes.append(
            f"Each {key} of the corpus is run apart. Choose one with corpus.{key}=NAME, or give "
            f"one learner them all with corpus.{key}=pooled."
        )
    return [point.of_part(**part) for part in parts] or [point]


def refuse_above_limits(name: str, spec: Spec, points: int) -> None:
    runs = points * spec.replicates * len(spec.learners) * len(spec.schedules)
    if points > _MOST_POINTS or runs > MOST_RUNS:
        raise InputError(
            f"{name} asks for {runs:,} runs at {points:,} points (levels of a sweep, or parts of "
            f"the corpus that are run apart). The limits are {MOST_RUNS:,} and {_MOST_POINTS:,}: "
            "lower replicates, split the sweep, or choose some parts with corpus.where."
        )

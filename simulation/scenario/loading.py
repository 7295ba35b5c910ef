"""A scenario, validated, with each point of its sweep."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.paths import paths_in, short_names, shortened
from firstwords.encoders.basics.settings import Settings, Typed
from firstwords.encoders.basics.tables import read_text
from firstwords.encoders.corpora.recognise import recognise
from firstwords.simulation.scenario.components import Component, class_of, component
from firstwords.simulation.scenario.document import Document, typed
from firstwords.simulation.scenario.learner import fitted_learners
from firstwords.simulation.scenario.point import (
    MOST_RUNS,
    Keyed,
    Point,
    Source,
    Spec,
    check_probes_alike,
    point_of,
)
from firstwords.simulation.scenario.portable import (
    FITTED,
    opened,
    refuse_lost_files,
    reopened,
    with_corpus_found,
)
from firstwords.simulation.scenario.sweep import check_keys, levels_of
from firstwords.simulation.scenario.validation import validate
from firstwords.simulation.scenario.vary import plain
from firstwords.simulation.scenario.varying import Varying, at_ends, drawing

_MOST_POINTS = 5000
_OF_FITS = {"choice", "folds", "starts", "alternatives", "each_participant"}


@dataclass(frozen=True, eq=False)
class Scenario:
    name: str
    spec: Spec
    points: list[Point]
    swept: dict[str, list[str]]  # the dotted keys that each swept or varied setting changes
    document: Document
    varying: Varying
    notes: tuple[str, ...] = ()


def load_scenario(
    source: str | Path | Mapping[str, Any],
    *,
    corpus: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
) -> Scenario:
    """Read a bundled scenario by name, a file, a dict of the same form, or a results folder.

    `corpus` and `overrides` do what `--corpus` and `--set` do: `overrides={"replicates": 3}`.
    Code that came with a results folder is run only with `trust_plugins`.
    """
    name, document, notes = read_scenario(source, corpus, overrides, trust_plugins)
    if is_for_fitting(document):
        raise InputError(
            f"{document.name} fits learners to people, so its command is `firstwords fit`. That "
            f"writes {FITTED}, a scenario that runs the fitted learners."
        )
    if hypotheses := document.tree.get("hypotheses"):  # they name levels, which have no folders
        short = short_names(paths_in(document.tree.get("sweep")))
        document.tree["hypotheses"] = shortened(hypotheses, short)
    spec = validate(Spec, document.tree, document)
    if spec.pictured > spec.replicates:
        raise InputError(f"{document.place(('pictured',))}: pictured is above replicates.")
    if "path" in spec.corpus:  # a folder must find it again, even if a sweep always replaces it
        validate(Source, {"path": spec.corpus["path"]}, document, ("corpus",))
    levels = levels_of(spec.sweep, document)
    swept = {name: sorted({k for edit in x.values() for k in edit}) for name, x in levels.items()}
    varied = {name: draw.sets or [name] for name, draw in spec.vary.items()}
    check_keys({"sweep": swept, "vary": varied}, document, typed(overrides or {}))
    combinations = math.prod(map(len, levels.values()))
    refuse_above_limits(document.name, spec, combinations)
    one_corpus = not any(key.startswith("corpus") for keys in swept.values() for key in keys)
    points = []
    for chosen in itertools.product(*(setting.items() for setting in levels.values())):
        edits = {key: value for _, edit in chosen for key, value in edit.items()}
        labels = dict(zip(levels, (label for label, _ in chosen), strict=True))
        with drawing(document, {name: plain(x.ends[0]) for name, x in spec.vary.items()}):
            point = point_of(at_ends(document.changing(edits, "sweep"), spec.vary), labels)
        parts = _apart(replace(point, edits=edits), notes)
        points += parts
        at_least = combinations * len(parts) if one_corpus else len(points)
        refuse_above_limits(document.name, spec, at_least)
    check_probes_alike(points, document.place(("sweep",)), "a sweep")
    varying = Varying.checked(document, points[0])
    return Scenario(
        name, spec, points, swept | varied, document, varying, tuple(dict.fromkeys(notes))
    )


def read_scenario(
    source: str | Path | Mapping[str, Any],
    corpus: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
) -> tuple[str, Document, list[str]]:
    """A scenario's name, its keys as changed from outside, and notes on those changes."""
    if isinstance(source, Mapping):
        name, document = "scenario", Document("the scenario", Path.cwd(), typed(source))
    elif str(source) not in scenarios.bundled() and Path(source).is_dir():
        name, document = reopened(Path(source))
    else:
        path = scenario_file(source)
        name, document = path.stem, opened(path)[1]
        if path.name == FITTED and path.with_name("fit.json").exists():
            fitted_learners(document)
        if path.parent == scenarios.FOLDER:
            document.name = f"scenario {name}"
    changes, document.trusted = typed(overrides or {}), trust_plugins
    notes: list[str] = []
    if document.repeats:
        document = with_corpus_found(document, corpus)
    elif corpus is not None:
        document = _with_corpus(document, Path(corpus).expanduser(), changes, notes)
    document = document.changing(changes, "--set")
    refuse_lost_files(document.tree, document)
    return name, document, notes


def is_for_fitting(document: Document) -> bool:
    tree, learners = document.tree, document.tree.get("learners")
    written = learners.values() if isinstance(learners, dict) else ()
    free = _OF_FITS & set(tree) or any(isinstance(x, dict) and "free" in x for x in written)
    return bool(free or document.repeats) and "schedules" not in tree


def _apart(point: Point, notes: list[str]) -> list[Point]:
    """A point for each part of the corpus that its reader says needs a learner of its own."""
    source = point.corpus
    parts = source.cls(source.options).apart()
    for key in dict.fromkeys(key for part in parts for key in part):
        notes.append(
            f"Each {key} of the corpus is run apart. Choose one with corpus.{key}=NAME, or give "
            f"one learner them all with corpus.{key}=pooled."
        )
    return [point.of_part(**part) for part in parts] or [point]


def scenario_file(source: str | Path) -> Path:
    bundled = scenarios.bundled()
    if Path(source).is_file():
        return Path(source)
    if str(source) in bundled:
        return bundled[str(source)]
    nearby = [path.name for path in Path().glob("*.y*ml")]
    hint = suggest(str(source), [*bundled, *nearby])
    raise InputError(f"'{source}' is neither a file nor a bundled scenario. {hint}")


def copy_scenario(source: str | Path, path: Path) -> None:
    """Write a new scenario file, with any bundled table that it reads."""
    text = read_text(scenario_file(source))
    tables = [x for x in (scenarios.FOLDER / "tables").iterdir() if f"tables/{x.name}" in text]
    if path.exists():
        raise InputError(f"{path} exists. Choose another name.")
    path.write_text(text, "utf-8")
    for table in tables:
        if not (copy := path.parent / "tables" / table.name).exists():
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(table.read_bytes())


def corpus_at(path: Path, overrides: Mapping[str, Any]) -> Component:
    """The corpus at a path, outside any scenario. Keys may leave out `corpus.`."""
    changes = {f"corpus.{key.removeprefix('corpus.')}": x for key, x in typed(overrides).items()}
    document = _with_corpus(Document(str(path), Path.cwd(), {}), path, changes, [])
    document = document.changing(changes, "--set")
    return component(document.tree["corpus"], document, ("corpus",))


def _with_corpus(document: Document, path: Path, changes: Keyed, notes: list[str]) -> Document:
    """Swap the corpus, and keep those of its settings that the new kind has too."""
    written = document.tree.get("corpus")
    old = written if isinstance(written, dict) else {}
    kind = changes.get("corpus.kind") or (old["kind"] if ":" in str(old.get("kind")) else None)
    if kind is None:
        kind, path = recognise(
            path, str(changes.get("corpus.encoding") or old.get("encoding", "utf-8"))
        )
    new = old | {"kind": kind, "path": Typed(path)}
    if old.get("kind", kind) != kind:
        before, after = (class_of(x, document, ("corpus",))[0].Options for x in (old["kind"], kind))
        # `tokens` and `keywords` mean different things unless both kinds inherit them.
        shared = [x for x in before.__mro__ if issubclass(x, Settings) and issubclass(after, x)]
        theirs = before.model_fields.keys() - {key for x in shared for key in x.model_fields}
        if dropped := [key for key in old if key in theirs - {"path", "encoding"}]:
            keys = listing(f"corpus.{key}" for key in dropped)
            notes.append(f"The corpus is of kind {kind}, so these settings do not apply: {keys}.")
        new = {key: value for key, value in new.items() if key not in dropped}
    return replace(document, tree=document.tree | {"corpus": new})


def refuse_above_limits(name: str, spec: Spec, points: int) -> None:
    runs = points * spec.replicates * len(spec.learners) * len(spec.schedules)
    if points > _MOST_POINTS or runs > MOST_RUNS:
        raise InputError(
            f"{name} asks for {runs:,} runs at {points:,} points (levels of a sweep, or parts of "
            f"the corpus that are run apart). The limits are {MOST_RUNS:,} and {_MOST_POINTS:,}: "
            "lower replicates, split the sweep, or choose some parts with corpus.where."
        )

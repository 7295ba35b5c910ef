"""From a name, a file, a folder or Python's objects to a scenario's keys, not yet checked."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.settings import Settings, Typed
from firstwords.encoders.basics.tables import read_text
from firstwords.encoders.corpora.recognise import recognise
from firstwords.simulation.scenario.components import Component, class_of, component
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.learner import fitted_learners
from firstwords.simulation.scenario.objects import as_written
from firstwords.simulation.scenario.point import Keyed
from firstwords.simulation.scenario.portable import FITTED
from firstwords.simulation.scenario.reopening import (
    opened,
    refuse_lost_files,
    refuse_lost_objects,
    reopened,
    with_corpus_found,
)

_OF_FITS = {"choice", "folds", "starts", "alternatives", "each_participant", "gaze"}


def read_scenario(
    source: str | Path | Mapping[str, Any],
    corpus: Any = None,
    overrides: Mapping[str, Any] | None = None,
    trust_plugins: bool = False,
) -> tuple[str, Document, list[str]]:
    """A scenario's name, its keys as changed from outside, and notes on those changes."""
    name, document = _document_of(source)
    document.trusted = trust_plugins
    changes = as_written(overrides or {}, document)
    notes: list[str] = []
    other = as_written({"corpus": corpus}, document)["corpus"]
    if other is not None and "kind" in other:  # a reader, with all its options
        document = document.changing({"corpus": other}, "--corpus")
    elif document.repeats:
        document = with_corpus_found(document, other and other["path"])
    elif other is not None:
        document = _with_corpus(document, other["path"], changes, notes)
    document = document.changing(changes, "--set")
    refuse_lost_files(document.tree, document)
    refuse_lost_objects(document)
    return name, document, notes


def _document_of(source: str | Path | Mapping[str, Any]) -> tuple[str, Document]:
    if isinstance(source, Mapping):
        document = Document("the scenario", Path.cwd(), {})
        document.tree = as_written(source, document)
        return "scenario", document
    if str(source) not in scenarios.bundled() and Path(source).is_dir():
        return reopened(Path(source))
    path = scenario_file(source)
    _, document = opened(path)
    if path.name == FITTED and path.with_name("fit.json").exists():
        fitted_learners(document)
    if path.parent == scenarios.FOLDER:
        document.name = f"scenario {path.stem}"
    return path.stem, document


def is_for_fitting(document: Document) -> bool:
    tree = document.tree
    if "schedules" in tree:
        return False
    learners = tree.get("learners")
    written = learners.values() if isinstance(learners, dict) else ()
    has_free_options = any(isinstance(learner, dict) and "free" in learner for learner in written)
    return bool(has_free_options or _OF_FITS & set(tree) or document.repeats)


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
    if path.exists():
        raise InputError(f"{path} exists. Choose another name.")
    path.write_text(text, "utf-8")
    for table in (scenarios.FOLDER / "tables").iterdir():
        copy = path.parent / "tables" / table.name
        if f"tables/{table.name}" in text and not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(table.read_bytes())


def corpus_at(path: Path, overrides: Mapping[str, Any]) -> Component:
    """The corpus at a path, outside any scenario. Keys may leave out `corpus.`."""
    document = Document(str(path), Path.cwd(), {})
    keyed = {f"corpus.{key.removeprefix('corpus.')}": value for key, value in overrides.items()}
    changes = as_written(keyed, document)
    document = _with_corpus(document, path, changes, []).changing(changes, "--set")
    return component(document.tree["corpus"], document, ("corpus",))


def _with_corpus(
    document: Document, source: str | Path | FrameSource, changes: Keyed, notes: list[str]
) -> Document:
    """Swap the corpus, and keep those of its settings that the new kind has too."""
    written = document.tree.get("corpus")
    old = written if isinstance(written, dict) else {}
    path: Any = source if isinstance(source, FrameSource) else Path(source).expanduser()
    users_own = old["kind"] if ":" in str(old.get("kind")) else None
    kind = changes.get("corpus.kind") or users_own
    if kind is None:
        encoding = changes.get("corpus.encoding") or old.get("encoding", "utf-8")
        kind, path = recognise(path, str(encoding))
    new = old | {"kind": kind, "path": Typed(path) if isinstance(path, Path) else path}
    if old.get("kind", kind) != kind and (dropped := _not_shared(old, kind, document)):
        keys = listing(f"corpus.{key}" for key in dropped)
        notes.append(f"The corpus is of kind {kind}, so these settings do not apply: {keys}.")
        new = {key: value for key, value in new.items() if key not in dropped}
    return replace(document, tree=document.tree | {"corpus": new})


def _not_shared(old: Keyed, kind: str, document: Document) -> list[str]:
    """`tokens` and `keywords` mean different things unless both kinds inherit them."""
    before = class_of(old["kind"], document, ("corpus",))[0].Options
    after = class_of(kind, document, ("corpus",))[0].Options
    shared = {"path", "encoding"}
    for base in before.__mro__:
        if issubclass(base, Settings) and issubclass(after, base):
            shared.update(base.model_fields)
    return [key for key in old if key in before.model_fields and key not in shared]

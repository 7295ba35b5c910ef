"""A corpus, encoder, memory or probe as a scenario names it: a kind with its options."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from firstwords import encoders
from firstwords.agents import caregivers, memories
from firstwords.encoders import corpora
from firstwords.encoders.basics.errors import InputError, blaming, suggest
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.paths import existing
from firstwords.encoders.basics.settings import Typed
from firstwords.simulation import probes
from firstwords.simulation.scenario.document import Document, Keys
from firstwords.simulation.scenario.plugins import load_class, sources_of
from firstwords.simulation.scenario.validation import validate

FAMILIES = {
    "corpus": (corpora.KINDS, "firstwords.encoders.corpora.reader:Reader"),
    "encoder": (encoders.KINDS, "firstwords.encoders.encoder:Encoder"),
    "learners": (memories.KINDS, "firstwords.agents.memory:Memory"),
    "caregivers": (caregivers.KINDS, "firstwords.agents.caregivers.policy:Policy"),
    "probes": (probes.KINDS, "firstwords.simulation.probes.probe:Probe"),
}


@dataclass(frozen=True, eq=False)
class Component:
    family: str
    kind: str
    values: dict[str, Any]
    folders: tuple[str, ...] = ()  # where a user's class may be
    source: str = ""  # the digest of a user's class

    def __reduce__(self) -> tuple:
        # A worker imports the class itself, once it knows where to look.
        return Component, (self.family, self.kind, self.values, self.folders, self.source)

    @cached_property
    def cls(self) -> Any:
        found, source = _find(self.family, self.kind, self.folders)
        if source != self.source:
            raise InputError(f"The source of {self.kind} differs from when the run began.")
        return found

    @cached_property
    def options(self) -> Any:
        return self.cls.Options.model_validate(self.values)

    def changing(self, **values: Any) -> "Component":
        return replace(self, values=self.values | values)

    def described(self) -> dict[str, Any]:
        source = {"source_digest": self.source} if self.source else {}
        return {"kind": self.kind, **self.options.model_dump(mode="json"), **source}

    @cached_property
    def identity(self) -> str:
        """Changes with the options and the source. The files that it reads count apart."""
        return digest(self.kind, self.source, _without_paths(self.options.model_dump()))

    @cached_property
    def own_options(self) -> set[str]:
        """The options that a user's class adds to ours. Only it knows what they mean."""
        return _own_options(self.cls.Options) if self.source else set()


def _own_options(options: Any) -> set[str]:
    ours = (base for base in options.__mro__ if base.__module__.startswith("firstwords."))
    inherited = {name for base in ours for name in base.model_fields}
    return set(options.model_fields) - inherited


def _without_paths(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _without_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_paths(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return "a path" if isinstance(value, Path) else value


def built_in(family: str, kind: str) -> Any:
    """Our class of this kind. None for a user's, whose code a folder never gets to run."""
    home = FAMILIES[family][0].get(kind)
    return resolve_name(home) if home else None


def sampled(reader: Any, settings: list[str], swept: dict[str, list[str]]) -> dict[str, str]:
    """The settings whose levels the reader declares to be a sample, and of what."""
    return {
        name: noun
        for option, noun in reversed(reader.samples.items())
        for name in settings
        if f"corpus.{option}" in (swept.get(name) or [name])
    }


def _find(family: str, kind: str, folders: tuple[str, ...]) -> tuple[Any, str]:
    kinds, base = FAMILIES[family]
    if found := built_in(family, kind):
        return found, ""
    if ":" not in kind:
        raise InputError(f"there is no kind '{kind}'. {suggest(kind, kinds)}")
    found, source = load_class(kind, folders)
    if not issubclass(found, resolve_name(base)):
        raise InputError(f"{kind} must be a subclass of {base.replace(':', '.')}.")
    if unwritten := sorted(getattr(found, "__abstractmethods__", ())):
        raise InputError(f"{kind} lacks the method {unwritten[0]}.")
    return found, source


def _family(keys: Keys) -> str:
    return "caregivers" if keys[0] == "schedules" else str(keys[0])


def class_of(kind: object, document: Document, keys: Keys) -> tuple[Any, str]:
    with blaming(f"{document.place((*keys, 'kind'))}: {'.'.join(map(str, keys))}.kind"):
        if not isinstance(kind, str):
            raise InputError(f"give a kind. {suggest('', FAMILIES[_family(keys)][0])}")
        found, source = _find(_family(keys), kind, _folders(kind, document))
        if source:
            document.plugins.update(sources_of(found))
        return found, source


def component(written: dict[str, Any], document: Document, keys: Keys) -> Component:
    """Validate the component that is written at these keys."""
    values = dict(written)
    kind = values.pop("kind", None)
    found, source = class_of(kind, document, keys)
    options = validate(found.Options, values, document, keys)
    given = options.model_dump(exclude_unset=True)
    for name in given.keys() & _own_options(found.Options) if source else ():
        given[name] = _located(given[name], values.get(name), name, document)
    for name, path in given.items():
        if isinstance(path, Path):
            document.paths.setdefault((name, str(values.get(name))), path)
    return Component(_family(keys), str(kind), given, _folders(str(kind), document), source)


def _located(value: Any, written: Any, name: str, document: Document) -> Any:
    """A plug-in's option with each `Path` in it made whole. The document learns what it names."""
    if isinstance(value, dict):
        parts = written if isinstance(written, dict) else {}
        return {
            key: _located(item, parts.get(str(key)), str(key), document)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple | set | frozenset):
        in_step = isinstance(value, list | tuple) and isinstance(written, list | tuple)
        items = written if in_step and len(written) == len(value) else [written] * len(value)
        pairs = zip(value, items, strict=True)
        return [_located(item, given, name, document) for item, given in pairs]
    option = name, str(written if isinstance(written, str | Path) else value)
    if isinstance(value, Path):
        near = document.folder / value.expanduser()
        is_near = near.exists() and not isinstance(written, Typed)
        value = document.paths[option] = (near if is_near else value.expanduser()).resolve()
    elif isinstance(value, str) and (path := _plainly_named(value)):
        document.paths[option] = path.resolve()
    document.read_by_plugins.add(option)
    return value


def _plainly_named(text: str) -> Path | None:
    """A bare word may be a label, even if a folder has that name."""
    return existing(text) if Path(text).suffix or Path(text).parts[1:] else None


def _folders(kind: str, document: Document) -> tuple[str, ...]:
    """Where to look for a user's class. Code that came with results is the last resort."""
    own = () if document.repeats else (str(document.folder), str(Path.cwd()))
    module = kind.partition(":")[0].partition(".")[0]
    shipped = [str(x) for x in document.shipped if PathFinder.find_spec(module, [str(x)])]
    at_hand = module in sys.modules or PathFinder.find_spec(module, [*own, *sys.path])
    if ":" not in kind or (own and (at_hand or not shipped)):
        return own
    if not document.trusted:
        raise InputError(
            f"{kind} is code that came with these results. Read it, in "
            f"{(shipped or document.shipped)[0]}, and add --trust-plugins if you want it run."
        )
    return tuple(shipped)

"""A corpus, encoder, memory, policy or probe as a scenario names it: a kind with its options."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from firstwords import encoders
from firstwords.agents import caregivers, memories
from firstwords.encoders import corpora
from firstwords.encoders.basics.errors import InputError, blaming, suggest
from firstwords.encoders.basics.faults import Keys, dotted
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.parcels import Parcel
from firstwords.encoders.basics.paths import existing
from firstwords.encoders.basics.settings import Typed
from firstwords.simulation import probes
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.plugins import load_class, sources_of
from firstwords.simulation.scenario.validation import validate

# The kinds of each family, and the base of its classes.
FAMILIES = {
    "corpus": (corpora.KINDS, "firstwords.encoders.corpora.reader:Reader"),
    "encoder": (encoders.KINDS, "firstwords.encoders.encoder:Encoder"),
    "learners": (memories.KINDS, "firstwords.agents.memory:Memory"),
    "caregivers": (caregivers.KINDS, "firstwords.agents.caregivers.policy:Policy"),
    "probes": (probes.KINDS, "firstwords.simulation.probes.probe:Probe"),
}
TRAINED = "trained"  # the key under which a learner has a memory that has already learned


@dataclass(frozen=True, eq=False)
class Component:
    family: str
    kind: str
    values: dict[str, Any]  # the options that were given
    folders: tuple[str, ...] = ()  # where a user's class may be
    source: str = ""  # the digest of a user's class
    given_class: Parcel | None = None  # if it came from Python, and not by its name
    trained: Parcel | None = None  # the memory from which each run starts

    def __reduce__(self) -> tuple:
        # A worker imports the class itself, once it knows where to look.
        return Component, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def cls(self) -> Any:
        if self.given_class:
            return self.given_class.content
        found, source = _find(self.family, self.kind, self.folders)
        if source != self.source:
            raise InputError(f"The source of {self.kind} differs from when the run began.")
        return found

    @cached_property
    def options(self) -> Any:
        return self.cls.Options.model_validate(self.values)

    @property
    def measures(self) -> Mapping[str, Any]:
        """What a probe declares."""
        return self.cls.measures_with(self.options)

    def make(self, seed: Any = 0) -> Any:
        """A new object of this kind. A probe takes its situation in place of a seed."""
        if not self.trained:
            return self.cls.from_options(self.options, seed)
        memory = self.trained.content.fork(seed)
        # What it has learned may rest on its seed, as the random vectors of a word space do.
        memory.seed = self.trained.content.seed
        return memory

    def changing(self, **values: Any) -> "Component":
        return replace(self, values=self.values | values)

    def described(self) -> dict[str, Any]:
        """The kind and every option, for a record."""
        described = {"kind": self.kind, **self.options.model_dump(mode="json")}
        if self.source:
            described["source_digest"] = self.source
        if self.trained:
            described["trained_digest"] = self.trained.digest
        return described

    @cached_property
    def identity(self) -> str:
        """Changes with the options, the source and the start. Files that it reads count apart."""
        options = _without_paths(self.options.model_dump())
        start = [self.trained.digest] if self.trained else []
        return digest(self.kind, self.source, options, *start)

    @cached_property
    def own_options(self) -> set[str]:
        """The options that a user's class adds to ours. Only it knows what they mean."""
        return _own_options(self.cls) if self.source else set()


def _own_options(kind: Any) -> set[str]:
    bases = kind.declared_options().__mro__
    ours = (base for base in bases if base.__module__.startswith("firstwords."))
    inherited = {name for base in ours for name in base.model_fields}
    return set(kind.Options.model_fields) - inherited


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


def kind_name(kind: type) -> str | None:
    """What the reference calls this class, if it is one of ours."""
    path = f"{kind.__module__}:{kind.__qualname__}"
    names = {home: name for kinds, _ in FAMILIES.values() for name, home in kinds.items()}
    return names.get(path)


def sampled(reader: Any, settings: list[str], swept: dict[str, list[str]]) -> dict[str, str]:
    """The settings whose levels the reader declares to be a sample, and of what."""
    return {
        name: noun
        for option, noun in reversed(reader.samples.items())
        for name in settings
        if f"corpus.{option}" in (swept.get(name) or [name])
    }


def _find(family: str, kind: str, folders: tuple[str, ...]) -> tuple[Any, str]:
    """The class, and the digest of its source if it is a user's."""
    if found := built_in(family, kind):
        return found, ""
    if ":" not in kind:
        raise InputError(f"there is no kind '{kind}'. {suggest(kind, FAMILIES[family][0])}")
    found, source = load_class(kind, folders)
    _check_class(family, kind, found)
    return found, source


def _check_class(family: str, kind: str, found: type) -> None:
    base = FAMILIES[family][1]
    if not issubclass(found, resolve_name(base)):
        raise InputError(f"{kind} must be a subclass of {base.replace(':', '.')}.")
    if unwritten := sorted(getattr(found, "__abstractmethods__", ())):
        raise InputError(f"{kind} lacks the method {unwritten[0]}.")


def _family(keys: Keys) -> str:
    return "caregivers" if keys[0] == "schedules" else str(keys[0])


def class_of(kind: object, document: Document, keys: Keys) -> tuple[Any, str]:
    """As `_find`, for the kind that is written at these keys. The document learns its files."""
    family = _family(keys)
    with blaming(f"{document.place((*keys, 'kind'))}: {dotted(keys)}.kind"):
        if not isinstance(kind, str):
            raise InputError(f"give a kind. {suggest('', FAMILIES[family][0])}")
        if given := document.classes.get(kind):
            _check_class(family, kind, given.content)
            # A script or a notebook is not kept with the results, since it may hold the corpus.
            if not kind.startswith("__main__:"):
                document.plugins.update(sources_of(given.content))
            return given.content, given.digest
        found, source = _find(family, kind, _folders(kind, document))
        if source:
            document.plugins.update(sources_of(found))
        return found, source


def component(written: dict[str, Any], document: Document, keys: Keys) -> Component:
    """Validate the component that is written at these keys."""
    values = dict(written)
    kind = values.pop("kind", None)
    found, source = class_of(kind, document, keys)
    trained = None
    if isinstance(values.get(TRAINED), Parcel) and TRAINED not in found.Options.model_fields:
        trained = values.pop(TRAINED)
    options = validate(found.Options, values, document, keys)
    if trained:
        _refuse_other_options(trained.content, options, f"{document.name}: {dotted(keys)}")
    given = options.model_dump(exclude_unset=True)
    if source:
        for name in given.keys() & _own_options(found):
            given[name] = _located(given[name], values.get(name), name, document)
    for name, path in given.items():
        if isinstance(path, Path):
            document.paths.setdefault((name, str(values.get(name))), path)
    kind = str(kind)
    given_class = document.classes.get(kind)
    folders = () if given_class else _folders(kind, document)
    return Component(_family(keys), kind, given, folders, source, given_class, trained)


def _refuse_other_options(memory: Any, options: Any, place: str) -> None:
    for name, value in options.given().items():
        if not isinstance(value, Parcel) and value != getattr(memory.options, name, None):
            raise InputError(
                f"{place}: this memory has already learned, so its option {name} cannot be "
                "changed, swept or varied. Train a memory for each value."
            )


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
        located = [_located(item, given, name, document) for item, given in pairs]
        return tuple(located) if isinstance(value, tuple) else located
    option = name, str(written if isinstance(written, str | Path) else value)
    if isinstance(value, Path):
        near = document.folder / value.expanduser()
        is_near = near.exists() and not isinstance(written, Typed)
        value = (near if is_near else value.expanduser()).resolve()
        document.paths[option] = value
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
    if ":" not in kind or kind.startswith("__main__:"):
        return own
    module = kind.partition(":")[0].partition(".")[0]
    shipped = [str(folder) for folder in document.shipped]
    shipped = [folder for folder in shipped if PathFinder.find_spec(module, [folder])]
    at_hand = module in sys.modules or PathFinder.find_spec(module, [*own, *sys.path])
    if own and (at_hand or not shipped):
        return own
    if not document.trusted:
        raise InputError(
            f"{kind} is code that came with these results. Read it, in "
            f"{(shipped or document.shipped)[0]}, and add --trust-plugins if you want it run."
        )
    return tuple(shipped)

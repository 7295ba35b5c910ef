"""A point as one replicate has it, once it has drawn its numbers."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.scenario.components import Component
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.point import Point, check_probes_alike, point_of
from firstwords.simulation.scenario.vary import Draw, plain


def at_ends(document: Document, vary: Mapping[str, Draw], /, **values: Any) -> Document:
    """With these values, and every other varied setting at its lower end."""
    for name, draw in vary.items():
        value = values.get(name, plain(draw.ends[0]))
        line = document.place(("vary", name)).removeprefix(document.name).lstrip(", ")
        by = f"{line}, vary" if line else "vary"
        document = document.changing(dict.fromkeys(draw.sets or [name], value), by)
    return document


@contextmanager
def drawing(document: Document, values: Mapping[str, Any]) -> Iterator[None]:
    """An error may come of values that the scenario nowhere spells out."""
    try:
        yield
    except InputError as error:
        if not values:
            raise
        drawn = listing(f"{name} at {value}" for name, value in values.items())
        place = document.place(("vary",))
        raise InputError(
            f"{error} That is with {drawn}, which `vary` may draw ({place})."
        ) from None


@dataclass(frozen=True)
class Varying:
    document: Document
    whole: frozenset[str] = frozenset()  # the settings that take only whole numbers

    @classmethod
    def checked(cls, document: Document, point: Point) -> Self:
        """Each setting must be a number, and allow its whole range, whatever is drawn."""
        varying = cls(document)
        whole = set()
        for name, draw in point.spec.vary.items():
            place = f"{document.place(('vary', name))}: vary '{name}'"
            if varying._allows(point, name, "text"):
                raise InputError(
                    f"{place}: that setting is no number. To try several, use `sweep`."
                )
            tried = [varying.at(point, {name: plain(value)}) for value in draw.one_of or draw.ends]
            check_probes_alike(tried, place, "vary")
            low, high = draw.ends
            fraction = low + (high - low) / math.pi  # which no range makes a whole number
            if not varying._allows(point, name, fraction):
                whole.add(name)
        return cls(document, frozenset(whole))

    def _allows(self, point: Point, name: str, value: Any) -> bool:
        with suppress(InputError):
            return bool(self.at(point, {name: value}))
        return False

    def at(self, point: Point, values: dict[str, Any]) -> Point:
        edits = point.edits | {"corpus.kind": point.corpus.kind}  # to tell it again is slow
        if "path" in point.corpus.values:
            edits["corpus.path"] = point.corpus.values["path"]
        document = at_ends(self.document.changing(edits, "sweep"), point.spec.vary, **values)
        with drawing(self.document, values):
            new = point_of(document, point.labels)
        # A thousand children share all that they do not draw.
        own = {key: value for key, value in new.spec if value != getattr(point.spec, key)}
        parts = ("corpus", "encoder", "learners", "extras", "policies", "probes")
        shared = {key: _shared(getattr(point, key), getattr(new, key)) for key in parts}
        return replace(point, spec=point.spec.model_copy(update=own), drawn=values, **shared)

    def of_replicate(self, point: Point, replicate: int) -> Point:
        """A draw depends on the seed, the replicate and the setting's name alone."""
        spec = point.spec
        values = {
            name: draw.at(rng_for(spec.seed, replicate, "vary", name).random(), name in self.whole)
            for name, draw in spec.vary.items()
        }
        return self.at(point, values) if values else point

    def extremes(self, point: Point) -> Iterator[Point]:
        """With all at their lower ends, each by itself at its upper end, and all at those."""
        vary = point.spec.vary
        if not vary:
            return
        lowest = {name: plain(draw.ends[0]) for name, draw in vary.items()}
        highest = {name: plain(draw.ends[1]) for name, draw in vary.items()}
        yield self.at(point, lowest)
        for name in vary:
            yield self.at(point, lowest | {name: highest[name]})
        yield self.at(point, highest)


def _shared(old: Any, new: Any) -> Any:
    """The new value, made of the old one's objects wherever they are equal."""
    if isinstance(new, dict):
        parts = {key: _shared(old[key], part) for key, part in new.items()}
        return old if all(part is old[key] for key, part in parts.items()) else parts
    same = old.values == new.values if isinstance(new, Component) else old == new
    return old if same else new

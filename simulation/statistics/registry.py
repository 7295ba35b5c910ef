"""From a hypothesis's keys to the class of its kind."""

from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from firstwords.encoders.basics.errors import suggest
from firstwords.encoders.basics.notes import series
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.kinds import KINDS


@cache
def kinds() -> list[type[Hypothesis]]:
    return [resolve_name(home) for home in KINDS.values()]


def keys() -> dict[str, type[Hypothesis]]:
    """Every key that a hypothesis may have, with the first kind that has it."""
    found: dict[str, type[Hypothesis]] = {}
    for kind in kinds():
        for key in kind.model_fields:
            found.setdefault(key, kind)
    return found


def hypothesis_of(options: Any) -> Hypothesis:
    """The hypothesis of the kind that has these keys. An empty key counts as none."""
    if isinstance(options, Hypothesis):
        return options
    if not isinstance(options, Mapping):
        raise ValueError("must have keys, as in {compare: {schedule: [mixed, blocked]}}")
    known = keys()
    given = {
        key: value
        for key, value in options.items()
        if key in Hypothesis.model_fields or value not in (None, "", [], {})
    }
    for key in given.keys() - known.keys():
        raise ValueError(f"'{key}' is an unknown key. {suggest(str(key), known).rstrip('.')}")
    kind = kind_with(given)
    for key in given.keys() - kind.model_fields.keys():
        raise ValueError(f"'{key}' goes with '{known[key].asks[0]}'")
    return kind.model_validate(given)


def kind_with(given: Mapping[str, Any]) -> type[Hypothesis]:
    asked = {key for kind in kinds() for key in kind.asks if key in given}
    for kind in kinds():
        if asked == set(kind.asks):
            return kind
    choices = [" with ".join(f"'{key}'" for key in kind.asks) for kind in kinds()]
    but = f", not {series(sorted(asked))}" if asked else ""
    raise ValueError(f"give one of {series(choices)}{but}")


# For a field that takes a hypothesis of any kind, or its keys.
AnyHypothesis = Annotated[SerializeAsAny[Hypothesis], BeforeValidator(hypothesis_of)]

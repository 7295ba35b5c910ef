"""YAML as a scenario is read from it.

Every value is read as text and typed by its option, so `no` and `007` can be keywords.
"""

from pathlib import Path
from typing import Any

import yaml

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.faults import Keys
from firstwords.encoders.basics.names import tidy
from firstwords.encoders.basics.tables import read_text
from firstwords.encoders.basics.wording import prose

NULLS = ("", "~", "null", "Null", "NULL")
_MOST_BYTES = 10**6
_MOST_VALUES = 200_000  # aliases can make a small file huge
_DEEPEST = 30


def parsed(path: Path, lines: dict[Keys, int]) -> Any:
    """A YAML file that is within the limits. `lines` is filled with the line of each key."""
    return parsed_text(read_text(path, most_bytes=_MOST_BYTES), str(path), lines)


def parsed_text(text: str, name: str, lines: dict[Keys, int]) -> Any:
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        raise InputError(_not_valid(name, error)) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{name}: not valid YAML: {' '.join(str(error).split())}") from None
    return _Builder(name, lines).build(root, ()) if root else None


def _not_valid(name: str, error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark or error.context_mark
    line = mark.line + 1 if mark else 1
    problem = str(error.problem)
    if "'\\t'" in problem:
        problem = prose("indent with spaces, not tabs")
    if error.context_mark:
        problem += f" ({error.context}, line {error.context_mark.line + 1})"
    return prose(
        f"{name}, line {line}: not valid YAML: {problem}. "
        "A value that starts with { or holds ': ' needs quotes."
    )


class _Builder:
    """Makes dicts, lists and text of YAML's nodes."""

    def __init__(self, name: str, lines: dict[Keys, int]) -> None:
        self._name = name
        self._lines = lines
        self._built = 0

    def build(self, node: yaml.Node, keys: Keys) -> Any:
        self._lines.setdefault(keys, node.start_mark.line + 1)
        self._built += 1
        if self._built > _MOST_VALUES or len(keys) > _DEEPEST:
            raise InputError(
                f"{self._name}: over {_MOST_VALUES:,} values, or an alias that holds itself."
            )
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*keys, place)) for place, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        return node.value

    def _mapping(self, node: yaml.MappingNode, keys: Keys) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for key_node, item in node.value:
            line = key_node.start_mark.line + 1
            place = f"{self._name}, line {line}"
            if not isinstance(key_node, yaml.ScalarNode):
                raise InputError(f"{place}: put quotes round a value with braces.")
            key = tidy(key_node.value)
            if key in own:
                first = self._lines[(*keys, key)]
                raise InputError(f"{place}: '{key}' is repeated; see line {first}.")
            self._lines[(*keys, key)] = line
            if not _is_null(item):
                own[key] = self.build(item, (*keys, key))
            elif keys in (("learners",), ("schedules",)):
                own[key] = {}  # a name alone asks for all the defaults
            else:
                own[key] = None
        merged = own.pop("<<") if isinstance(own.get("<<"), dict) else {}
        return merged | own


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in NULLS

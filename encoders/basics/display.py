"""How an object shows itself: as the call that would make it, in its docstring, and in Jupyter."""

import inspect
import re
import textwrap
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any

from pydantic.fields import FieldInfo

from firstwords.encoders.basics.paths import without_folders
from firstwords.encoders.basics.wording import prose

_LONGEST = 200  # characters of one value
_MOST_ROWS = 30


def call_text(name: str, arguments: Mapping[str, Any]) -> str:
    """`NMF(columns=20)`."""
    listed = ", ".join(f"{key}={value_text(value)}" for key, value in arguments.items())
    return f"{name}({listed})"


def value_text(value: Any) -> str:
    """As it would be typed. A table or a long list is only named, since it may be a corpus."""
    if isinstance(value, Path):
        return repr(str(value))
    if hasattr(value, "columns") and hasattr(value, "index"):
        return f"<data frame of {len(value):,} rows>"
    if inspect.isroutine(value) or inspect.isclass(value):
        return value.__name__
    text = repr(value)
    if isinstance(value, list | tuple | set | dict) and len(text) > 10 * _LONGEST:
        return f"<{type(value).__name__} of {len(value):,}>"
    return text


def with_parameters(docstring: str, fields: Mapping[str, FieldInfo]) -> str:
    """The docstring with a section on these options, which comes before any examples."""
    text, heading, examples = inspect.cleandoc(docstring).partition("\n\nExamples\n")
    if not fields:
        return text + heading + examples
    lines = [text, "", "Parameters", "----------"]
    for name, field in fields.items():
        lines.append(name if field.is_required() else f"{name} : default {field.default!r}")
        meaning = " ".join((field.description or "").split())
        lines.append(textwrap.indent(textwrap.fill(meaning, 88), "    "))
    return "\n".join(lines) + heading + examples


def options_html(title: str, kind: type, options: Any) -> str:
    """What the class is, and every option with its value and its meaning."""
    summary = " ".join((kind.__doc__ or "").split("\n\n")[0].split())
    rows = []
    for name, field in type(options).model_fields.items():
        value = value_text(getattr(options, name))
        rows.append([name, textwrap.shorten(value, _LONGEST), field.description or ""])
    return card_html(title, summary, table_html(["Option", "Value", "Meaning"], rows))


def card_html(title: str, summary: str, *tables: str) -> str:
    """The classes keep a notebook from reading users' dollar signs as mathematics."""
    heading = f"<p><strong>{_text(title)}</strong><br>{_text(summary)}</p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{"".join(tables)}</div>'


def table_html(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Nothing at all if there are no rows."""
    body = "".join(_row("td", row) for row in rows)
    return f"<table>{_row('th', header)}{body}</table>" if body else ""


def frame_html(frame: Any) -> str:
    """The start of a data frame, with its numbers to three decimals."""
    start = frame.head(_MOST_ROWS).round(3).astype(object)
    rows = start.to_numpy(na_value="").tolist()
    if len(frame) > _MOST_ROWS:
        rows.append([prose(f"and {len(frame) - _MOST_ROWS:,} more rows")])
    return table_html(frame.columns, rows)


def _row(tag: str, cells: Iterable[Any]) -> str:
    shown = (f'<{tag} style="text-align: left">{_text(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(shown)}</tr>"


def _text(value: Any) -> str:
    """A notebook is shared with its output, so it gets no folders."""
    pieces = re.split(r"""(['"])""", str(value))
    return escape("".join(map(without_folders, pieces)))

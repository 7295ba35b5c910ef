"""The reference page, made from the same typed options that validate a scenario."""

import inspect
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pkgutil import resolve_name
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from firstwords.agents.infants.gaze import Gaze
from firstwords.agents.infants.seconds import ListeningSeconds, SwitchSeconds
from firstwords.encoders.corpora.reader import CorpusOptions, TextOptions
from firstwords.encoders.corpora.split import Split
from firstwords.encoders.speech import front_ends
from firstwords.encoders.speech.hac import FitOn
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.probes.lab.options import VisitOptions
from firstwords.simulation.probes.probe import ProbeOptions
from firstwords.simulation.scenario.components import FAMILIES
from firstwords.simulation.scenario.learner import Extras
from firstwords.simulation.scenario.point import Spec
from firstwords.simulation.scenario.vary import Draw
from firstwords.simulation.schedules.schedule import Input, Role, Schedule, Spacing, Stage
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.registry import kinds

_INTRODUCTION = """\
# Reference

Every key of a scenario file. [Design a study](scenarios.md) shows how they go together.
`make reference` writes this page from the code, so do not edit it.

Each kind is also a Python class, whose name follows its description. Its help has any finer points:
type `help(fw.Chat)` in Python, or `python -m pydoc firstwords.Chat` in a terminal.
"""
_OF_VISITS = "Further keys of `head-turn`, `looking` and `switch`."
_GUARD = 1000  # a limit of this or more only stops a slip, and the message that does so names it
_MEASURES = {"Measures": "measures", "With `months`": "measures_of_infants"}


def page() -> str:
    return "\n".join(_blocks())


def _blocks() -> Iterator[str]:
    yield _INTRODUCTION
    yield from _section("## Top level", Spec)
    yield from _section("## corpus", CorpusOptions, "Keys of every kind.")
    yield from _section("### corpus.split", Split, _summary(Split))
    yield from _section(
        "### Kinds of text", TextOptions, "Further keys of every kind of text.", CorpusOptions
    )
    yield from _kinds("corpus", CorpusOptions, TextOptions)
    yield "## encoder\n"
    yield from _kinds("encoder")
    yield from _section("### encoder.fit_on", FitOn)
    for name, kind in front_ends.KINDS.items():
        yield f"### encoder.front_end: {name}\n\n{_summary_of_kind(kind)}\n"
        yield from _table(row for key, row in _rows(kind).items() if key != "kind")
    yield from _section("## visual", VisualOptions)
    yield from _section("## learners", Extras, _summary(Extras))
    yield from _kinds("learners")
    yield from _section("## schedules", Schedule, "", Input)
    yield from _section("### What is said", Input, _summary(Input))
    yield from _section("### stages", Stage, "Further keys of a stage.", Input)
    yield from _section("### spacing", Spacing, _summary(Spacing))
    yield from _section("## caregivers", Role, _summary(Role))
    yield from _kinds("caregivers")
    yield from _section("## probes", ProbeOptions, _summary(ProbeOptions))
    yield from _kinds("probes", ProbeOptions, VisitOptions)
    yield from _section("### Visits to the lab", VisitOptions, _OF_VISITS, ProbeOptions)
    yield from _section("### gaze", Gaze, _summary(Gaze, paragraphs=2))
    yield from _section("### seconds, in head-turn", ListeningSeconds)
    yield from _section("### seconds, in switch", SwitchSeconds)
    yield from _section("## vary", Draw, _summary(Draw))
    yield from _section("## hypotheses", Hypothesis, _summary(Hypothesis))
    for hypothesis in kinds():
        heading = f"### {' with '.join(hypothesis.asks)}"
        yield from _section(heading, hypothesis, _summary_of_kind(hypothesis), Hypothesis)


def _summary(kind: type, paragraphs: int = 1) -> str:
    opening = (inspect.getdoc(kind) or "").split("\n\n")[:paragraphs]
    return " ".join(" ".join(opening).split())


def _summary_of_kind(kind: type) -> str:
    return f"{_summary(kind)} (`fw.{kind.__name__}`)"


def _kinds(family: str, *shared: type[BaseModel]) -> Iterator[str]:
    """The keys of those that are `shared` have sections of their own.

    Any other key that several kinds have alike is described under the first of them.
    """
    described_under: dict[str, str] = {}
    for name, home in FAMILIES[family][0].items():
        kind = resolve_name(home)
        yield f"### kind: {name}\n\n{_summary_of_kind(kind)}\n"
        for start, declared in _MEASURES.items():
            if measures := getattr(kind, declared, ()):
                yield f"{start}: {_as_code(measures)}.\n"

        rows = _rows(kind.Options, *shared)
        keys_under = defaultdict(list)
        for key, row in rows.items():
            keys_under[described_under.setdefault(row, name)].append(key)
        own = keys_under.pop(name, [])
        if keys_under:
            pointers = (
                f"{_as_code(keys)} as for [`{other}`](#kind-{other})"
                for other, keys in keys_under.items()
            )
            yield f"It has {'; '.join(pointers)}.\n"
        yield from _table(rows[key] for key in own)


def _section(
    heading: str, model: type[BaseModel], text: str = "", *shared: type[BaseModel]
) -> Iterator[str]:
    yield f"{heading}\n" + (f"\n{text}\n" if text else "")
    yield from _table(_rows(model, *shared).values())


def _rows(model: type[BaseModel], *shared: type[BaseModel]) -> dict[str, str]:
    """A row for each key, but for those that it takes unchanged from what is `shared`."""
    bases = [base for base in shared if issubclass(model, base)]
    above = {name: field.description for base in bases for name, field in base.model_fields.items()}
    return {
        name: f"| `{name}` | {_default(field)} | {_meaning(field)} |"
        for name, field in model.model_fields.items()
        if above.get(name) != field.description
    }


def _table(rows: Iterable[str]) -> Iterator[str]:
    if body := "\n".join(rows):
        yield f"| Key | Default | Meaning |\n|---|---|---|\n{body}\n"


def _as_code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default in (None, [], {}, "") or isinstance(field.default, BaseModel):
        return ""
    return "`" + json.dumps(field.default).replace('"', "") + "`"


def _choices(annotation: Any) -> Iterator[str]:
    for inner in get_args(annotation):
        yield from [f"`{inner}`"] if get_origin(annotation) is Literal else _choices(inner)


def _only_choices(annotation: Any) -> bool:
    """Whether it takes no number, path or other text besides its named values."""
    if get_origin(annotation) is Literal or annotation is NoneType:
        return True
    inner = get_args(annotation)
    if get_origin(annotation) is Annotated:
        inner = inner[:1]
    return bool(inner) and all(_only_choices(part) for part in inner)


def _meaning(field: FieldInfo) -> str:
    text = " ".join((field.description or "").split())
    choices = list(_choices(field.annotation))
    if not all(choice in text for choice in choices):
        start = "Choices" if _only_choices(field.annotation) else "Named values"
        text += f" {start}: {', '.join(choices)}."
    limits = [part.le for part in field.metadata if getattr(part, "le", 1) != 1]
    if limits and limits[0] < _GUARD:
        text += f" At most {limits[0]:g}."
    return text.replace("|", "\\|")


if __name__ == "__main__":
    print(page(), end="")

"""The reference page, made from the same typed options that validate a scenario."""

import inspect
import json
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any, Literal, get_args, get_origin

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

Every key of a scenario file. [Scenarios](scenarios.md) shows how they go together.
`make reference` writes this page from the code, so do not edit it.
"""
_OF_VISITS = "Further keys of `head-turn`, `looking` and `switch`."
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
        yield from _section(f"### encoder.front_end: {name}", kind, _summary(kind))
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
    yield from _section("### gaze", Gaze, " ".join((inspect.getdoc(Gaze) or "").split()))
    yield from _section("### seconds, in head-turn", ListeningSeconds)
    yield from _section("### seconds, in switch", SwitchSeconds)
    yield from _section("## vary", Draw, _summary(Draw))
    yield from _section("## hypotheses", Hypothesis, _summary(Hypothesis))
    for hypothesis in kinds():
        heading = f"### {' with '.join(hypothesis.asks)}"
        yield from _section(heading, hypothesis, _summary(hypothesis), Hypothesis)


def _summary(kind: type) -> str:
    return " ".join((inspect.getdoc(kind) or "").split("\n\n")[0].split())


def _kinds(family: str, *shared: type[BaseModel]) -> Iterator[str]:
    """The keys of those that are `shared` have sections of their own."""
    for name, home in FAMILIES[family][0].items():
        kind = resolve_name(home)
        text = _summary(kind)
        for start, declared in _MEASURES.items():
            if measures := ", ".join(f"`{measure}`" for measure in getattr(kind, declared, ())):
                text += f"\n\n{start}: {measures}."
        yield from _section(f"### kind: {name}", kind.Options, text, *shared)


def _section(
    heading: str, model: type[BaseModel], text: str = "", *shared: type[BaseModel]
) -> Iterator[str]:
    yield f"{heading}\n" + (f"\n{text}\n" if text else "")
    bases = [base for base in shared if issubclass(model, base)]
    above = {name: field.description for base in bases for name, field in base.model_fields.items()}
    rows = [
        f"| `{name}` | {_default(field)} | {_meaning(field)} |"
        for name, field in model.model_fields.items()
        if above.get(name) != field.description
    ]
    if rows:
        yield "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows, ""])


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default in (None, [], {}, "") or isinstance(field.default, BaseModel):
        return ""
    return "`" + json.dumps(field.default).replace('"', "") + "`"


def _choices(annotation: Any) -> Iterator[str]:
    for inner in get_args(annotation):
        yield from [f"`{inner}`"] if get_origin(annotation) is Literal else _choices(inner)


def _meaning(field: FieldInfo) -> str:
    text = " ".join((field.description or "").split())
    choices = list(_choices(field.annotation))
    if not all(choice in text for choice in choices):
        text += f" Choices: {', '.join(choices)}."
    limits = [part.le for part in field.metadata if getattr(part, "le", 1) != 1]
    if limits:
        text += f" At most {limits[0]:,.10g}."
    return text.replace("|", "\\|")


if __name__ == "__main__":
    print(page(), end="")

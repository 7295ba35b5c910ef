"""The probes by which a `best` hypothesis chooses: each a probe's twin, on the `dev` items."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from firstwords.encoders.basics.names import fold
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset


def dev_twin(probes: Sequence[Mapping[str, Any]], name: str) -> str:
    """The name of a probe that differs from this one only in scoring `dev`, or else ""."""
    own = next((x for x in probes if x["name"] == name), {})
    twins = (x for x in probes if {**own, "name": x["name"], "split": "dev"} == x)
    return next((x["name"] for x in twins if x["name"] != name), "")


def with_dev_probes(point: Point, dataset: Dataset) -> Point:
    """The point with every twin that its hypotheses need and lack."""
    probes = dict(point.probes)
    for hypothesis in (x for x in point.spec.hypotheses if x.best):
        for name, probe in point.probes.items():
            named = fold(hypothesis.probe or name) == fold(name)
            if not (named and fold(hypothesis.measure) in probe.cls.measures):
                continue
            described = [x.described() | {"name": key} for key, x in probes.items()]
            if probe.options.has_dev_items(dataset) and not dev_twin(described, name):
                twin = f"{name}-dev"
                while twin in probes:
                    twin += "-dev"
                probes[twin] = probe.changing(name=twin, split="dev")
    return replace(point, probes=probes) if len(probes) > len(point.probes) else point

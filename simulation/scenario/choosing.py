"""The probes by which a `best` hypothesis chooses: each a probe's twin, on the `dev` items."""

from dataclasses import replace

from firstwords.encoders.basics.names import fold
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.statistics.labels import dev_twin


def with_dev_probes(point: Point, dataset: Dataset) -> Point:
    """The point with every twin that its hypotheses need and lack."""
    probes = dict(point.probes)
    hypotheses = [each for each in point.spec.hypotheses if each.needs_dev_items]
    for hypothesis in hypotheses:
        for name, probe in point.probes.items():
            is_named = fold(hypothesis.probe or name) == fold(name)
            if not (is_named and fold(hypothesis.measure) in probe.measures):
                continue
            described = [each.described() | {"name": key} for key, each in probes.items()]
            if probe.options.has_dev_items(dataset) and not dev_twin(described, name):
                twin = f"{name}-dev"
                while twin in probes:
                    twin += "-dev"
                probes[twin] = probe.changing(name=twin, split="dev")
    return replace(point, probes=probes) if len(probes) > len(point.probes) else point

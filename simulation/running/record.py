"""The record of a plan, as run.json holds it."""

from collections import defaultdict
from typing import Any

import numpy as np

from firstwords.encoders.basics.errors import blaming
from firstwords.encoders.basics.notes import as_note, as_stored, note, span
from firstwords.encoders.basics.release import versions
from firstwords.encoders.corpora.rarity import keyword_aliases
from firstwords.encoders.corpora.sharing import saved_columns
from firstwords.encoders.corpora.split import PARTS
from firstwords.simulation.folders.labels import own_kinds
from firstwords.simulation.folders.record import DeclaredSection, Noted, RunRecord, noted
from firstwords.simulation.folders.results import Results
from firstwords.simulation.results.displays import savable
from firstwords.simulation.running.caveats import of_idle_settings
from firstwords.simulation.running.census import census
from firstwords.simulation.running.plan import Plan
from firstwords.simulation.scenario.components import Component, built_in, sampled
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.schedules.dataset import Dataset


def record_of(plan: Plan, study: Portable) -> RunRecord:
    """Of a plan that has been encoded."""
    scenario, points = plan.scenario, list(plan.notes)
    runs = [{"key": planned.key, **planned.facts} for planned in plan.runs]
    idle = [Noted(note=as_note(x)) for x in of_idle_settings(runs, plan.settings)]
    components = [component for point in points for component in _components(point)]
    written = {
        "own_kinds": own_kinds(components),
        "scenario": _described(plan, points[0]),
        "points": [_point(plan, point) for point in points],
        "corpora": {each.key: _census(each, plan.shown_columns) for each in plan.datasets()},
    }
    # Levels, and the hypotheses that name them, are short already.
    written = study.shortened(written)
    return RunRecord(
        format=RunRecord.FORMAT,
        name=scenario.name,
        settings=plan.settings,
        samples=sampled(points[0].corpus.cls, plan.settings, scenario.swept),
        measures={name: x.measures for name, x in points[0].probes.items()},
        sections=_sections(points[0]),
        declared=[hypothesis.content for hypothesis in scenario.spec.hypotheses],
        versions=versions(),
        notes=[each.for_sharing(study.shortened) for each in (*plan.noted(), *idle)],
        files=plan.watched.by_name(),
        runs=runs,  # type: ignore[arg-type]
        **written,
    )


def _components(point: Point) -> list[Component]:
    policies = [policy for own in point.policies.values() for policy in own.values()]
    return [
        point.corpus,
        point.encoder,
        *point.learners.values(),
        *point.segmenters.values(),
        *policies,
        *point.probes.values(),
    ]


def _sections(point: Point) -> dict[str, DeclaredSection]:
    sections = {}
    for name, probe in point.probes.items():
        if not built_in("probes", probe.kind):
            with blaming(f"probes.{name}"):
                sections[name] = DeclaredSection(
                    title=probe.cls.title, shows=savable(probe.cls.shows)
                )
    return sections


def _census(dataset: Dataset, shown: set[str]) -> dict[str, Any]:
    corpus = dataset.corpus
    found = census(corpus)
    aliases = keyword_aliases(corpus)
    return found | {
        "keywords": {aliases.get(name, name): count for name, count in found["keywords"].items()},
        "columns": saved_columns(corpus, shown),
        "notes": [str(as_note(each).as_saved()) for each in corpus.notes],
        "digest": corpus.digest,
        "seed": dataset.seed,
        "parts": {part: len(dataset.rows(part)) for part in PARTS},
    }


def _described(plan: Plan, point: Point) -> dict[str, Any]:
    """Whatever depends on a draw has its range, and no one value."""
    return _spanned([x.described() for x in plan.extremes[point] or [point]])


def _spanned(trees: list[Any]) -> Any:
    first = trees[0]
    if all(x == first for x in trees):
        return first
    if isinstance(first, dict):
        return {key: _spanned([x.get(key) for x in trees]) for key in first}
    if isinstance(first, list):
        return [_spanned(list(same)) for same in zip(*trees, strict=True)]
    return as_stored(span(trees))


def _point(plan: Plan, point: Point) -> dict[str, Any]:
    rules: dict[str, dict] = defaultdict(dict)
    for learner in point.learners:
        for name, probe in point.probes_of(learner).items():
            if probe is not point.probes[name]:
                each = (x.probes_of(learner)[name].options for x in plan.extremes[point] or [point])
                rule = {"rule", "exponent", "lapse"}
                rules[name][learner] = _spanned([x.model_dump(include=rule) for x in each])
    return {
        "labels": point.labels,
        "scenario": _described(plan, point) | {"sweep": {}, "hypotheses": [], "published": []},
        "hears_frames": [name for name, x in point.learners.items() if x.cls.hears_frames],
        "own_rules": rules,
    }


def record_reactions(plan: Plan, results: Results) -> None:
    """Planning could not know what a caregiver would say in place of the script."""
    record, reacted = results.record, {}
    for planned, run in zip(plan.runs, record.runs, strict=True):
        if planned.run.point.reacts(run.schedule):
            stored = results.file(run.key).arrays("order/", "turns/")
            run.tokens = int(planned.dataset.corpus.tokens[stored["rows"]].sum())
            run.distinct_utterances = len(np.unique(stored["rows"]))
            if not run.yoked_to:
                reacted[run.key] = stored["reacted"].mean()
    by_point = []
    for runs in record.runs_by_point():
        shares = defaultdict(list)
        for run in (x for x in runs if x.key in reacted):
            shares[run.schedule].append(reacted[run.key])
        wording = "In {schedule}, the caregiver left the script on {share:%} of the turns."
        means = {name: round(float(np.mean(x)), 2) for name, x in shares.items()}
        by_point.append([note(wording, schedule=name, share=x) for name, x in means.items()])
    record.notes += noted(by_point)

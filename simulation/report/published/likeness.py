"""Which of our conditions repeat those of a published study."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import View
from firstwords.simulation.scenario.published import Study


def conditions_with(view: View, when: Mapping[str, Any], probe: str) -> set[str]:
    """`when` has the value that each of some dotted keys must have."""
    conditions = set()
    for run in view.pictured:
        facts = dict(_by_dotted_key(_facts(view, run, probe)))
        if facts.get("probe.where") and "probe.where" not in when:
            continue  # it scores only some of the items
        if all(key in facts and _meets(facts[key], wanted) for key, wanted in when.items()):
            conditions.add(run["condition"])
    return conditions


def _facts(view: View, run: RunRow, probe: str) -> dict[str, Any]:
    point = view.point(run)
    scenario = point.scenario
    census = view.record.corpora[run["corpus"]]
    learner = run["learner_name"]
    options = next(options for options in scenario.probes if options["name"] == probe)
    return scenario.model_dump(include={"corpus", "encoder", "visual"}) | {
        "learner": scenario.learners[learner],
        "schedule": scenario.schedules[run["schedule"]],
        "probe": options | point.own_rules.get(probe, {}).get(learner, {}),
        "census": census.model_dump(),
        "run": run | {"whole_corpus": run["utterances"] == census.utterances},
    }


def _by_dotted_key(tree: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Every branch and leaf."""
    yield key, tree
    if isinstance(tree, Mapping):
        for name, branch in tree.items():
            yield from _by_dotted_key(branch, f"{key}.{name}".lstrip("."))


def _meets(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict) and wanted.keys() == {"from", "to"}:
        return isinstance(value, int | float) and wanted["from"] <= value <= wanted["to"]
    if isinstance(wanted, list) and isinstance(value, dict):  # names with their counts
        return [fold(name) for name in value] == [fold(str(name)) for name in wanted]
    return value == wanted


def matched(study: Study, probe: ProbeView) -> pd.DataFrame:
    """A row of our summary for each condition and each published figure that it can stand beside.

    `case` is the figure's label, `theirs` its value, and `who` whose it is. `model` is what of
    ours stands beside them.
    """
    found = []
    for figure in study.figures:
        alike = conditions_with(probe.view, study.when | figure.when, probe.name)
        if not alike:
            continue
        rows = probe.summary(study.measure, figure.group_by)
        if rows.empty:
            continue
        then = rows["final"] if figure.at is None else rows["checkpoint"] == figure.at
        rows = rows[then & (rows["group"] == figure.group) & rows["condition"].isin(alike)]
        who = figure.who or study.who
        rows = rows.assign(
            case=figure.label, theirs=figure.value, who=who, group_by=figure.group_by
        )
        found.append(rows)
    if not found:
        return pd.DataFrame()
    rows = pd.concat(found, ignore_index=True)
    if study.scale:  # a pattern needs every one of its cases
        cases = len({figure.label for figure in study.figures})
        rows = rows[rows.groupby("condition")["case"].transform("nunique") == cases]
    return rows.assign(model=_models(probe.view, rows))


def _models(view: View, rows: pd.DataFrame) -> pd.Series:
    """Each row's learner, with any other factor that varies within a case.

    A swept setting that only picks the case is not part of a learner's name.
    """
    runs = pd.DataFrame(view.pictured).set_index("condition")
    varying = []
    for factor in view.results.factors:
        levels = rows["condition"].map(runs[factor])
        if factor != "learner" and levels.groupby(rows["case"]).nunique().max() > 1:
            varying.append(factor)
    models = {run["condition"]: view.label(run, ["learner", *varying]) for run in view.pictured}
    return rows["condition"].map(models)

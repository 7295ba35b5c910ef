"""Which of our conditions repeat those of a published study."""

from collections.abc import Iterator, Mapping
from typing import Any

from firstwords.encoders.basics.names import fold
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.view import View


def conditions_with(view: View, when: dict[str, Any], probe: dict[str, Any]) -> set[str]:
    facts = {run["condition"]: _facts(view, run, probe) for run in view.pictured}
    return {name for name, run in facts.items() if all(_has(run, *x) for x in when.items())}


def _flat(tree: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Every branch and leaf, by its dotted key."""
    yield key, tree
    for name, branch in tree.items() if isinstance(tree, Mapping) else ():
        yield from _flat(branch, f"{key}.{name}".lstrip("."))


def _facts(view: View, run: RunRow, probe: dict[str, Any]) -> dict[str, Any]:
    scenario, census = view.point(run).scenario, view.record.corpora[run["corpus"]]
    facts = scenario.model_dump(include={"corpus", "encoder", "visual"}) | {
        "learner": scenario.learners[run["learner_name"]],
        "schedule": scenario.schedules[run["schedule"]],
        "probe": next(x for x in scenario.probes if x["name"] == probe["name"])
        | view.point(run).own_rules.get(probe["name"], {}).get(run["learner_name"], {}),
        "census": census.model_dump(),
        "run": run | {"whole_corpus": run["utterances"] == census.utterances},
    }
    return dict(_flat(facts))


def _has(facts: dict[str, Any], key: str, wanted: Any) -> bool:
    if key not in facts:
        return False
    value = facts[key]
    if isinstance(wanted, dict) and wanted.keys() == {"from", "to"}:
        return isinstance(value, int | float) and wanted["from"] <= value <= wanted["to"]
    if isinstance(wanted, list) and isinstance(value, dict):  # names with their counts
        return [fold(name) for name in value] == [fold(str(name)) for name in wanted]
    return value == wanted

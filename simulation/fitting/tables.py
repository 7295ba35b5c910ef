"""From finished searches to the tables of a fit, and to a scenario with the fitted values."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from firstwords.simulation.fitting.observations import DESIGN
from firstwords.simulation.fitting.plan import FitPlan
from firstwords.simulation.fitting.scenario import Candidate
from firstwords.simulation.fitting.search import Search
from firstwords.simulation.folders.fits import BASELINE, squared_errors
from firstwords.simulation.scenario.learner import FittedTo
from firstwords.simulation.scenario.portable import Portable

_NEAR = 0.01  # of its range, within which a parameter is at a bound
_VAGUE = 0.5  # of its range: a 95% interval that is wider leaves a parameter undetermined
_FACTS = ["condition", "block", "word", "object", "participants", "human"]
_VALUES = ["learner", "participant", "parameter", "value", "lower", "upper"]
_VALUES += ["fold_min", "fold_max", "at_bound", "undetermined"]

Found = Mapping[Search, dict[str, Any]]  # each search's outcome


def tables_of(plan: FitPlan, found: Found) -> dict[str, pd.DataFrame]:
    rows = [row for search in found if not search.fold for row in _values(search, found)]
    values = pd.DataFrame(rows, columns=_VALUES)
    own = values["participant"] != ""
    tables = {
        "predictions": pd.concat(_predictions(plan, found), ignore_index=True),
        "parameters": values[~own].drop(columns="participant"),
    }
    if searches := [x for x in found if x.participant]:
        errors = pd.DataFrame([_participant(plan, x, found) for x in searches])
        values = values[own].drop(columns=["fold_min", "fold_max"])
        tables["participants"] = errors.merge(values, "left")
    return tables


def noise_floor(plan: FitPlan) -> float | None:
    """The squared error that the true probabilities would have, from binomial sampling alone."""
    human, n = np.array([(x.human, x.answers) for x in plan.people.observations]).T
    return float((human * (1 - human) / (n - 1)).sum()) if (n > 1).all() else None


def _of_group(found: Found, candidate: Candidate) -> list[Search]:
    """Its main search, and then its folds."""
    return [x for x in found if x.candidate is candidate and not x.participant]


def _predictions(plan: FitPlan, found: Found) -> Iterator[pd.DataFrame]:
    rows = pd.DataFrame([[getattr(x, k) for k in _FACTS] for x in plan.people.observations])
    rows = rows.set_axis(_FACTS, axis=1).astype({"participants": "Int64"})
    rows.insert(1, "fold", rows["condition"].map(plan.folds).astype("Int64"))
    columns = ["learner", *rows, "predicted", "cv_predicted"]
    for candidate in plan.scenario.candidates:
        main, *folds = _of_group(found, candidate)
        held_out = np.full(len(rows), np.nan)
        for search in folds:
            held_out[search.predicted] = np.array(found[search]["predicted"], float)
        fitted = np.array(found[main]["predicted"], float)
        yield rows.assign(learner=candidate.name, predicted=fitted, cv_predicted=held_out)[columns]
    others = {x: rows["human"][rows["fold"] != x].mean() for x in set(plan.folds.values())}
    held_out = np.array([others.get(plan.folds.get(x, 0), np.nan) for x in rows["condition"]])
    mean = rows["human"].mean()
    yield rows.assign(learner=BASELINE, predicted=mean, cv_predicted=held_out)[columns]


def _values(search: Search, found: Found) -> Iterator[tuple]:
    candidate, outcome = search.candidate, found[search]
    folds = [] if search.participant else _of_group(found, candidate)[1:]
    for i, parameter in enumerate(candidate.parameters if has_values(outcome) else ()):
        place, error = outcome["places"][i], outcome["spread"][i]
        others = [found[x]["places"][i] for x in folds]
        if others:
            # The jackknife over folds, which unlike the slopes allows for whole conditions.
            error = max(error, np.std(others) * np.sqrt(len(others) - 1))
        value, near = parameter.at(place), 0 if parameter.whole else _NEAR
        low, high = value <= parameter.at(near), value >= parameter.at(1 - near)
        yield (
            *(candidate.name, search.participant, parameter.label, value),
            *(parameter.low, parameter.high),
            *((parameter.at(min(others)), parameter.at(max(others))) if others else [np.nan] * 2),
            "lower" if low else "upper" if high else "",
            bool(2 * 1.96 * error > _VAGUE),
        )


def has_values(outcome: dict[str, Any]) -> bool:
    """False if the learner failed even at the best setting."""
    return None not in outcome["predicted"]


def _participant(plan: FitPlan, search: Search, found: Found) -> dict[str, Any]:
    human = [plan.observations[i].human for i in search.used]
    return {
        "learner": search.candidate.name,
        "participant": search.participant,
        "answers": len(human),
        "sse": squared_errors(found[search]["predicted"], human).sum(),
    }


def fitted_scenario(plan: FitPlan, found: Found, study: Portable) -> dict[str, Any]:
    """A scenario for `run`, with each learner and its choice rule as fitted on all conditions."""
    scenario, source = plan.scenario, study.shortened(plan.people.source)
    spec, corpus = scenario.spec, scenario.corpus
    tree: dict[str, Any] = {
        "description": f"The learners of {scenario.name}, as fitted to {source}.",
        "corpus": {"kind": corpus.kind, **study.tree.get("corpus", {})},
        "learners": {},
        "schedules": {"trials": {"order": "corpus"}},
        "probes": [{"kind": "forced-choice", "alternatives": spec.alternatives or "all"}],
    }
    if not corpus.options.path:
        designs = {x.label: each.when | x.when for each in spec.published for x in each.figures}
        keys = {key: key.replace("probe.", "probes.0.") for key in DESIGN}
        sweep = {label: {keys[x]: when[x] for x in keys} for label, when in designs.items()}
        tree |= {"redraw": True, "sweep": {"design": sweep}}
    for candidate in scenario.candidates:
        if has_values(outcome := found[_of_group(found, candidate)[0]]):
            options, choice = candidate.at(outcome["places"])
            fitted = zip(candidate.parameters, outcome["places"], strict=True)
            own = {"kind": candidate.memory.kind, **study.kept(options), "choice": choice}
            own |= candidate.extras.model_dump(include={"tuned", "fitted_to"}, exclude_none=True)
            if values := {x.label: x.at(place) for x, place in fitted}:
                earlier = candidate.extras.fitted_to or FittedTo(data=source)
                data = " and ".join(dict.fromkeys([earlier.data, source]))
                own["fitted_to"] = {"data": data, "values": earlier.values | values}
            tree["learners"][candidate.name] = own
    return tree

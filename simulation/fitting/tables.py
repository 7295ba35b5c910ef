"""From finished searches to the tables of a fit, and to a scenario with the fitted values."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.fitting.observations import Observation
from firstwords.simulation.fitting.people import DESIGN
from firstwords.simulation.fitting.plan import FitPlan
from firstwords.simulation.fitting.search import Search
from firstwords.simulation.folders.fits import STRONG_EVIDENCE, total_with_interval
from firstwords.simulation.folders.losses import LIKELIHOOD
from firstwords.simulation.folders.record import Simulations
from firstwords.simulation.scenario.learner import FittedTo
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.statistics.intervals import half_width

_NEAR = 0.01  # of its range, within which a parameter is at a bound
_VAGUE = 0.5  # of its range: a 95% interval that is wider leaves a parameter undetermined
_VALUES = ["learner", "participant", "parameter", "value", "ci_low", "ci_high", "lower", "upper"]
_VALUES += ["fold_min", "fold_max", "at_bound", "undetermined"]

Found = Mapping[Search, dict[str, Any]]  # each search's outcome


def values_table(found: Found) -> pd.DataFrame:
    """The fitted values of the group, and of any participants."""
    rows = [row for search in found if not search.fold for row in _values(search, found)]
    return pd.DataFrame(rows, columns=_VALUES)


def tables_of(plan: FitPlan, found: Found) -> dict[str, pd.DataFrame]:
    values = values_table(found)
    own = values["participant"] != ""
    tables = {
        "predictions": pd.concat(_predictions(plan, found), ignore_index=True),
        "parameters": values[~own].drop(columns="participant"),
    }
    if searches := [x for x in found if x.participant]:
        values = values[own].drop(columns=["fold_min", "fold_max"])
        tables["participants"] = _participants(plan, searches, found).merge(values, "left")
    return tables


def noise_floor(plan: FitPlan) -> float | None:
    """The squared error that the true probabilities would have, from binomial sampling alone."""
    human, n = np.array([(x.human, x.answers) for x in plan.people.observations]).T
    return float((human * (1 - human) / (n - 1)).sum()) if (n > 1).all() else None


def simulations_of(found: Found, candidate: object) -> Simulations:
    main, *folds = (found[x] for x in _of_group(found, candidate))
    noise = math.hypot(*(x["noise"] for x in folds or [main]))
    return Simulations(fewest=min(x["simulated"] for x in (main, *folds)), noise=noise)


def _of_group(found: Found, candidate: object) -> list[Search]:
    """Its main search, and then its folds."""
    return [x for x in found if x.candidate is candidate and not x.participant]


def _predictions(plan: FitPlan, found: Found) -> Iterator[pd.DataFrame]:
    observations, loss = plan.people.observations, plan.people.loss
    rows = pd.DataFrame(map(_answer if loss == LIKELIHOOD else _share, observations))
    if "words" not in map(fold, plan.scenario.corpus.options.save_columns):
        rows["word"] = _without_sentences(rows["word"])
    rows.insert(1, "fold", pd.array([plan.folds.get(x.unit) for x in observations], "Int64"))
    columns = ["learner", *rows, "predicted", "cv_predicted"]
    if loss == LIKELIHOOD:
        fitted = 1 / rows["alternatives"].to_numpy()
        usual = fitted, fitted if plan.folds else np.nan
    else:
        rows = rows.astype({"participants": "Int64"})
        others = {x: rows["human"][rows["fold"] != x].mean() for x in set(plan.folds.values())}
        held_out = np.array([others.get(plan.folds.get(x, 0), np.nan) for x in rows["condition"]])
        usual = rows["human"].mean(), held_out
    for candidate in plan.scenario.candidates:
        main, *folds = _of_group(found, candidate)
        held_out = np.full(len(rows), np.nan)
        for search in folds:
            held_out[search.predicted] = np.array(found[search]["predicted"], float)
        fitted = np.array(found[main]["predicted"], float)
        yield rows.assign(learner=candidate.name, predicted=fitted, cv_predicted=held_out)[columns]
    yield rows.assign(learner=loss.baseline, predicted=usual[0], cv_predicted=usual[1])[columns]


def _without_sentences(asked: Iterable[str]) -> list[str]:
    """A trial of several words is an utterance, so it gets a number."""
    numbers: dict[str, str] = {}
    return [
        numbers.setdefault(words, f"#{len(numbers) + 1}") if " " in words else words
        for words in asked
    ]


def _share(x: Observation) -> dict[str, Any]:
    facts = "condition", "block", "word", "object", "participants", "human"
    return {name: getattr(x, name) for name in facts}


def _answer(x: Observation) -> dict[str, Any]:
    (question,) = x.questions
    return {
        "condition": x.condition,
        "participant": x.participant,
        "trial": question.after,
        "split": "train" if question.on_trial else "test",
        "word": x.word,
        "chosen": x.object,
        "alternatives": len(question.alternatives),
    }


def _values(search: Search, found: Found) -> Iterator[tuple]:
    candidate, outcome = search.candidate, found[search]
    folds = [] if search.participant else _of_group(found, candidate)[1:]
    left = max(len(search.used) - len(candidate.parameters), 1)
    for i, parameter in enumerate(candidate.parameters if has_values(outcome) else ()):
        place, others = outcome["places"][i], [found[x]["places"][i] for x in folds]
        reach = _reach(outcome["spread"][i], left, others)
        value, near = parameter.at(place), 0 if parameter.whole else _NEAR
        low, high = value <= parameter.at(near), value >= parameter.at(1 - near)
        yield (
            *(candidate.name, search.participant, parameter.label, value),
            *(parameter.at(max(place - reach, 0)), parameter.at(min(place + reach, 1))),
            *(parameter.low, parameter.high),
            *((parameter.at(min(others)), parameter.at(max(others))) if others else [np.nan] * 2),
            "lower" if low else "upper" if high else "",
            bool(2 * reach > _VAGUE),
        )


def _reach(error: float, freedom: int, folds: list[float]) -> float:
    """Half a 95% interval. Slopes trust the model. The jackknife over folds does not, and any
    further variance that it finds comes with its few degrees of freedom (Satterthwaite)."""
    variance = error**2
    more = max(float(np.var(folds)) * (len(folds) - 1) - variance, 0) if folds else 0
    doubt = variance**2 / freedom + (more**2 / (len(folds) - 1) if more else 0)
    return half_width(math.sqrt(variance + more), df=(variance + more) ** 2 / doubt)


def has_values(outcome: dict[str, Any]) -> bool:
    """False if the learner failed even at the best setting."""
    return None not in outcome["predicted"]


def _participants(plan: FitPlan, searches: list[Search], found: Found) -> pd.DataFrame:
    loss, terms = plan.people.loss, defaultdict[str, dict[Search, np.ndarray]](dict)
    for x in searches:
        human = [each.human for each in plan.among(x.used)]
        terms[x.participant][x] = loss.of(found[x]["predicted"], human)
    best = {_told_apart(plan, own) for own in terms.values()}
    return pd.DataFrame(
        {
            "learner": x.candidate.name,
            "participant": x.participant,
            "answers": len(x.used),
            loss.column: terms[x.participant][x].sum(),
            "best": x in best,
        }
        for x in searches
    )


def _told_apart(plan: FitPlan, terms: dict[Search, np.ndarray]) -> Search | None:
    """The one of a participant's searches whose lead over every other is beyond doubt, if any.

    Nothing is held out, so the leader pays for any further parameters that it has, as in AIC.
    """
    leader, *rivals = sorted(terms, key=lambda x: terms[x].sum())
    words = pd.factorize(pd.Series([x.word for x in plan.among(leader.used)]))[0]
    for rival in rivals:
        further = max(len(leader.candidate.parameters) - len(rival.candidate.parameters), 0)
        leads = np.bincount(words, terms[rival] - terms[leader])
        if plan.people.loss == LIKELIHOOD:
            clear = leads.sum() - further > math.log(STRONG_EVIDENCE)
        else:
            clear = total_with_interval(leads)[1] > 2 * further * terms[leader].mean()
        if not clear:
            return None
    return leader if rivals else None


def fitted_scenario(plan: FitPlan, found: Found, study: Portable) -> dict[str, Any]:
    """A scenario for `run`, with each learner and its choice rule as fitted on all conditions."""
    scenario, source = plan.scenario, study.shortened(plan.people.source)
    spec, corpus = scenario.spec, scenario.corpus
    tree: dict[str, Any] = {
        "description": prose(f"The learners of {scenario.name}, as fitted to {source}."),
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

"""Every search that a fit needs: each learner on all conditions, without each fold, and on each
participant."""

from dataclasses import asdict, dataclass

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import written
from firstwords.encoders.basics.release import versions
from firstwords.simulation.fitting.observations import Observation, People, fingerprint, people_of
from firstwords.simulation.fitting.scenario import FitScenario
from firstwords.simulation.fitting.search import Search


@dataclass(frozen=True)
class FitPlan:
    """`observations` has the group's, and then the participants' own."""

    scenario: FitScenario
    people: People
    observations: list[Observation]
    folds: dict[str, int]  # of each condition, from 1
    searches: dict[str, Search]  # by their keys


def plan_fit(scenario: FitScenario) -> FitPlan:
    spec, people = scenario.spec, people_of(scenario)
    conditions, place = people.conditions, scenario.document.place
    if spec.folds == 1:
        raise InputError(f"{place(('folds',))}: folds must be 2 or more, or 0 for none.")
    if len(conditions) < spec.folds:
        fewer = f"folds={len(conditions)}, or " if len(conditions) > 1 else ""
        raise InputError(
            f"{place(('folds',))}: folds is {spec.folds}, but {people.source} has results for only "
            f"{written(len(conditions), '#condition')} ({listing(conditions)}), "
            f"and a fold holds out whole conditions. Use --set {fewer}folds=0 for no "
            "cross-validation."
        )
    if spec.each_participant and not people.each:
        raise InputError(
            f"{place(('each_participant',))}: each_participant needs test rows that name a "
            f"`participant`, and {people.source} has none."
        )
    folds = {name: i % spec.folds + 1 for i, name in enumerate(conditions) if spec.folds}
    observations, group = list(people.observations), range(len(people.observations))
    cuts = [(0, "", list(group), list(group))]
    for fold in range(1, spec.folds + 1):
        out = [folds[x.condition] == fold for x in people.observations]
        cuts.append((fold, "", [i for i in group if not out[i]], [i for i in group if out[i]]))
    for who, own in people.each.items() if spec.each_participant else ():
        rows = list(range(len(observations), len(observations) + len(own)))
        observations += own
        cuts.append((0, who, rows, rows))

    data = [[fingerprint([observations[i] for i in rows]) for rows in cut[2:]] for cut in cuts]
    effort, searches = (spec.seed, spec.replicates, spec.starts), {}
    for x in scenario.candidates:
        learner = x.name, x.memory.identity, x.choice, [asdict(each) for each in x.parameters]
        for (fold, who, used, predicted), given in zip(cuts, data, strict=True):
            key = digest(versions(), learner, effort, given, who, fold)
            searches[key] = Search(x, used, predicted, *effort, fold, who)
    return FitPlan(scenario, people, observations, folds, searches)

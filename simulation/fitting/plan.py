"""Every search that a fit needs: each learner on all conditions, without each fold, and on each
participant."""

from dataclasses import asdict, dataclass

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import written
from firstwords.encoders.basics.release import versions
from firstwords.simulation.fitting.observations import Observation, People, fingerprint
from firstwords.simulation.fitting.people import people_of
from firstwords.simulation.fitting.scenario import FitScenario
from firstwords.simulation.fitting.search import Search
from firstwords.simulation.folders.watching import Watched

MOST_SEARCHES = 100_000


@dataclass(frozen=True)
class FitPlan:
    """`observations` has the group's, and then the participants' own."""

    scenario: FitScenario
    people: People
    observations: list[Observation]
    folds: dict[str, int]  # of each condition or participant, from 1
    searches: dict[str, Search]  # by their keys
    files: dict[str, str]  # the digest of each that a learner's option names

    @property
    def source(self) -> str:
        return self.people.source

    def among(self, numbers: list[int]) -> list[Observation]:
        return [self.observations[i] for i in numbers]


def plan_fit(scenario: FitScenario) -> FitPlan:
    spec, people = scenario.spec, people_of(scenario)
    units = list(dict.fromkeys(x.unit for x in people.observations))
    place, unit = scenario.document.place, people.unit
    if spec.folds == 1:
        raise InputError(f"{place(('folds',))}: folds must be 2 or more, or 0 for none.")
    if len(units) < spec.folds:
        fewer = f"folds={len(units)}, or " if len(units) > 1 else ""
        raise InputError(
            f"{place(('folds',))}: folds is {spec.folds}, but {people.source} has results for only "
            f"{written(len(units), f'#{unit}')} ({listing(units)}), and a fold holds out whole "
            f"{unit}s. Use --set {fewer}folds=0 for no cross-validation."
        )
    if spec.each_participant and not people.each:
        raise InputError(
            f"{place(('each_participant',))}: each_participant needs results that name a "
            f"`participant`, and {people.source} has none."
        )
    people_apart = len(people.each) if spec.each_participant else 0
    if (count := len(spec.learners) * (1 + spec.folds + people_apart)) > MOST_SEARCHES:
        raise InputError(
            f"{scenario.document.name} asks for {count:,} searches, and the limit is "
            f"{MOST_SEARCHES:,}. Fit fewer learners, folds or participants at a time."
        )
    folds = {name: i % spec.folds + 1 for i, name in enumerate(units) if spec.folds}
    observations, group = list(people.observations), range(len(people.observations))
    cuts = [(0, "", list(group), list(group))]
    for fold in range(1, spec.folds + 1):
        out = [folds[x.unit] == fold for x in people.observations]
        cuts.append((fold, "", [i for i in group if not out[i]], [i for i in group if out[i]]))
    for who, own in people.each.items() if spec.each_participant else ():
        rows = list(range(len(observations), len(observations) + len(own)))
        observations += own
        cuts.append((0, who, rows, rows))

    data = [[fingerprint([observations[i] for i in rows]) for rows in cut[2:]] for cut in cuts]
    trainings = dict.fromkeys(asked.training for each in observations for asked in each.questions)
    cues = digest([training.cued for training in trainings if training.cued])
    effort, searches = (spec.seed, spec.replicates, spec.starts), {}
    software = versions()
    watched = Watched(scenario.document)
    for x in scenario.candidates:
        parameters = [asdict(each) for each in x.parameters]
        learner = x.name, watched.identity(x.memory), x.choice, parameters
        for (fold, who, used, predicted), given in zip(cuts, data, strict=True):
            key = digest(software, learner, effort, people.loss.column, given, cues, who, fold)
            searches[key] = Search(x, used, predicted, people.loss, *effort, fold, who)
    return FitPlan(scenario, people, observations, folds, searches, watched.by_name())

"""The people of a scenario: those of its trials file, or else the means of published studies."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from firstwords.encoders.basics.errors import InputError, blaming, listing, refuse
from firstwords.encoders.basics.names import digest, rng_for, seed_for
from firstwords.encoders.basics.notes import note, span
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.selection import select
from firstwords.encoders.corpora.trials import POOLED, Trials
from firstwords.simulation.fitting.listed import in_file, offer, rows_of
from firstwords.simulation.fitting.observations import (
    Names,
    Observation,
    People,
    Question,
    Training,
)
from firstwords.simulation.fitting.scenario import FitScenario
from firstwords.simulation.scenario.published import Study

DESIGN = ("corpus.words", "corpus.per_trial", "corpus.repetitions", "probe.alternatives")
_ORDERS = 20  # drawn for a published design, whose participants' own trials are unknown
_DRAWS = 2  # of foils for each test item in each of those orders

_DRAWN = prose(
    "The participants' own trials are unknown, so the learners heard synthetic ones: {orders} "
    "random orders of each design, with random foils."
)


def people_of(scenario: FitScenario) -> People:
    people = _people(scenario)
    sizes = (q.offered or len(q.alternatives) for x in people.observations for q in x.questions)
    people.notes.append(
        note("A choice was among {offered} alternatives.", "data", offered=span(sizes))
    )
    return people


def _people(scenario: FitScenario) -> People:
    spec = scenario.spec
    if scenario.corpus.options.path:
        reader = scenario.corpus.make()
        if POOLED in (reader.options.condition, reader.options.participant):
            raise InputError(
                f"{scenario.document.place(('corpus',))}: a fit gives each condition and "
                "participant a learner of its own, so `pooled` does not apply."
            )
        return in_file(select(reader.listed(), reader.options), spec.alternatives)
    if not spec.published:
        raise InputError(f"{scenario.document.name} has no people's data. Give --corpus PATH.")
    return People(
        f"synthetic trials, with the means of {listing(x.title for x in spec.published)}",
        [x for study in spec.published for x in _published(study, spec.seed)],
        notes=[note(_DRAWN, "data", orders=_ORDERS)],
        synthetic=True,
    )


def _dealt(objects: Names, offered: int, *seed: object) -> list[Names]:
    """Foils for a synthetic participant, in rounds, so that each is offered about equally often."""
    if not offered:
        return [objects]
    rng, k, offers = rng_for(*seed, "foils"), offered - 1, list[Names]()
    while len(offers) < _DRAWS:
        dealt = rng.permutation(len(objects) - 1)[: (len(objects) - 1) // k * k].reshape(-1, k)
        offers += [(objects[0], *(objects[i + 1] for i in sorted(x))) for x in dealt]
    return offers[:_DRAWS]


def _weights(questions: list[Question]) -> dict[Question, float]:
    return {x: count / len(questions) for x, count in Counter(questions).items()}


def _published(study: Study, seed: int) -> Iterator[Observation]:
    if not study.figures:
        raise InputError(f"published: '{study.title}' has only claims, and no figures to fit.")
    refuse(
        f"published: a figure of '{study.title}' can be fitted only if it is a mean accuracy from "
        f"0 to 1 at the end, with {listing(DESIGN)} under `when`. These are not:",
        [
            x.label
            for x in study.figures
            if not all(isinstance((study.when | x.when).get(key), int) for key in DESIGN)
            or (study.measure, study.scale, x.group, x.at) != ("accuracy", None, "all", None)
            or not 0 <= x.value <= 1
        ],
    )
    for figure in study.figures:
        *sizes, k = ((study.when | figure.when)[key] for key in DESIGN)
        questions = []
        with blaming(f"published: {figure.label}"):
            design = Trials.Options(words=sizes[0], per_trial=sizes[1], repetitions=sizes[2])
            for order in range(_ORDERS):
                (rows,) = rows_of(
                    Trials(design, seed_for(seed, figure.label, order)).read()
                ).values()
                trials = tuple((x.words, x.objects) for x in rows if x.train)
                training = Training(figure.label, trials, digest(trials))
                tests = [x for x in rows if not x.train]
                objects = [x.objects[0] for x in tests]
                questions += [
                    Question(training, len(trials), x.words, dealt)
                    for x in tests
                    for dealt in _dealt(*offer(x, objects, k), seed, training.key, x.words)
                ]
        n = figure.participants or np.nan
        yield Observation(
            figure.label, 1, "", "", figure.value, n, n * design.words, _weights(questions)
        )

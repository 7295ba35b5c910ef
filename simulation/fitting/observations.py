"""What people did: each figure to be predicted, with the training and the questions behind it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from firstwords.encoders.basics.errors import InputError, blaming, listing, refuse
from firstwords.encoders.basics.names import digest, natural, rng_for, seed_for
from firstwords.encoders.basics.notes import Note, note, span
from firstwords.encoders.corpora.manifest import ONE_SPEAKER
from firstwords.encoders.corpora.responses import RESULTS
from firstwords.encoders.corpora.selection import select
from firstwords.encoders.corpora.trials import POOLED, Trials
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.fitting.scenario import FitScenario
from firstwords.simulation.scenario.published import Study

DESIGN = ("corpus.words", "corpus.per_trial", "corpus.repetitions", "probe.alternatives")
_ORDERS = 20  # drawn for a published design, whose participants' own trials are unknown
_DRAWS = 2  # of foils for each test item in each of those orders

_OWN_TRIALS = note(
    "Participants had training trials of their own, and each was predicted from those.", "data"
)
_DRAWN = (
    "The participants' own trials are unknown, so the learners heard synthetic ones: {orders} "
    "random orders of each design, with random foils."
)

Names = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Training:
    """One order of trials, each with its words and objects."""

    condition: str
    trials: tuple[tuple[Names, Names], ...]
    key: str  # from which its simulated participants get their seeds


class Question(NamedTuple):
    training: Training
    after: int  # trials
    words: Names
    alternatives: Names  # the right one first
    offered: int = 0  # how many of them, if the foils were drawn from these


@dataclass(frozen=True)
class Observation:
    """A share correct. Its prediction is the weighted mean over its `questions`."""

    condition: str
    block: int
    word: str  # "" for the mean of a block, as is `object`
    object: str
    human: float
    participants: float  # NaN if unknown
    answers: float  # how many single choices it is the mean of
    questions: dict[Question, float]
    participant: str = ""


@dataclass
class People:
    source: str
    observations: list[Observation]
    each: dict[str, list[Observation]] = field(default_factory=dict)  # by participant
    notes: list[Note | str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    synthetic: bool = False  # whether the trials were drawn by us

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(x.condition for x in self.observations))


def fingerprint(observations: Sequence[Observation]) -> str:
    return digest(
        [
            (
                x.condition,
                x.human,
                x.answers,
                [
                    (q.training.key, *q[1 : 5 if q.offered else 4], w)
                    for q, w in x.questions.items()
                ],
            )
            for x in observations
        ]
    )


def people_of(scenario: FitScenario) -> People:
    people = _people(scenario)
    sizes = (q.offered or len(q.alternatives) for x in people.observations for q in x.questions)
    people.notes.append(note("A test had {offered} alternatives.", "data", offered=span(sizes)))
    return people


def _people(scenario: FitScenario) -> People:
    spec = scenario.spec
    if scenario.corpus.options.path:
        reader = scenario.corpus.cls(scenario.corpus.options)
        if POOLED in (reader.options.condition, reader.options.participant):
            raise InputError(
                f"{scenario.document.place(('corpus',))}: a fit gives each condition and "
                "participant a learner of its own, so `pooled` does not apply."
            )
        return _listed(select(reader.listed(), reader.options), spec.alternatives)
    if not spec.published:
        raise InputError(f"{scenario.document.name} has no people's data. Give --corpus PATH.")
    return People(
        f"synthetic trials, with the means of {listing(x.title for x in spec.published)}",
        [x for study in spec.published for x in _published(study, spec.seed)],
        notes=[note(_DRAWN, "data", orders=_ORDERS)],
        synthetic=True,
    )


class _Row(NamedTuple):
    words: Names
    objects: Names
    foils: Names
    train: bool
    participant: str
    human: float
    human_mean: float
    participants: float


def _rows(corpus: Corpus) -> dict[str, list[_Row]]:
    """The rows of each condition."""
    conditions = defaultdict(list)
    cells: Any
    for i, cells in enumerate(corpus.table.to_dict("records")):
        numbers = (float(cells.get(x) or "nan") for x in (*RESULTS, "participants"))
        foils = tuple(filter(None, cells.get("foils", "").split("|")))
        train, who = cells["split"] == "train", cells.get("participant", "")
        row = _Row(corpus.symbols[i], corpus.keywords[i], foils, train, who, *numbers)
        conditions[cells.get("condition") or "all"].append(row)
    return conditions


def _listed(corpus: Corpus, alternatives: int | None) -> People:
    if not any(name in corpus.table for name in RESULTS):
        raise InputError(
            f"{corpus.source} has no results of people. Add the column `human`, with the share "
            "correct on each test row, or `human_mean`, with the mean of a condition."
        )
    notes = [x for x in corpus.notes if x is not ONE_SPEAKER]
    people = People(corpus.source, [], notes=notes, left_out=dict(corpus.left_out))
    for condition, rows in _rows(corpus).items():
        trainings: dict[tuple, Training] = {}
        answers = defaultdict(list)
        shared = not any(x.train and x.participant for x in rows)
        for who in list(dict.fromkeys(x.participant for x in rows if x.participant)) or [""]:
            place = f"{corpus.source}, condition {condition}" + (
                f", participant {who}" if who else ""
            )
            own = [x for x in rows if x.participant in ("", who)]
            trials = tuple((x.words, x.objects) for x in own if x.train)
            training = trainings.setdefault(
                trials, Training(condition, trials, digest(condition, trials))
            )
            with blaming(place):
                found = list(_session(training, own, rows if shared else own, who, alternatives))
            if unscored := sum(not x.train for x in own) - sum(n for _, n in found):
                why = "test rows with no result"
                people.left_out[why] = people.left_out.get(why, 0) + unscored
            for x, _ in found:
                if who:
                    people.each.setdefault(who, []).append(x)
                    answers[x.block, x.word, x.object].append(x)
                else:
                    people.observations.append(x)
        people.observations += [_over_people(same) for same in answers.values()]
        if len(trainings) > 1 and _OWN_TRIALS not in notes:
            notes.append(_OWN_TRIALS)
    new = {
        word: None
        for x in people.observations
        for q in x.questions
        for word in q.words
        if not any(word in said for said, _ in q.training.trials)
    }
    if new:
        notes.append(f"These words are tested where they were never heard: {listing(new)}.")
    if not people.observations:
        raise InputError(f"{corpus.source}: no test row has a result.")
    return people


def _session(
    training: Training, rows: list[_Row], known: list[_Row], who: str, alternatives: int | None
) -> Iterator[tuple[Observation, int]]:
    """Each observation of one sitting, with the number of rows that it stands for.

    Foils that are not named come from the objects of the `known` rows, as they do in a run.
    """
    objects = sorted({x for row in known for x in row.objects + row.foils}, key=natural)
    blocks: dict[int, list[_Row]] = defaultdict(list)
    for after, row in zip(np.cumsum([x.train for x in rows]).tolist(), rows, strict=True):
        if not row.train:
            blocks[after].append(row)
    if not blocks:
        raise InputError("it has train rows and no test row. Correct its name, or remove its rows.")
    if list(blocks) == [0]:
        raise InputError(
            "no train row comes before its test rows. Rows must be in the order in which people "
            "met them."
        )
    for block, (after, tests) in enumerate(blocks.items(), 1):
        means = {x.human_mean for x in tests if not np.isnan(x.human_mean)}
        scored = [x for x in tests if not np.isnan(x.human)]
        if len(means) > 1 or (means and scored):
            raise InputError(
                f"test block {block} must have either one `human_mean` or a `human` on its rows, "
                f"but has the means {listing(sorted(means))} and {len(scored)} rows with `human`."
            )
        items = []
        for row in tests if means else scored:
            word = " ".join(row.words)
            if len(row.objects) != 1:
                raise InputError(
                    f"the test of '{word}' needs one keyword, the right answer. Other objects to "
                    "choose from go in the column `foils`."
                )
            if who and not row.participant:
                raise InputError(f"the test of '{word}' has a result and names no participant.")
            questions = {
                Question(training, after, row.words, *_offer(row, objects, alternatives)): 1.0
            }
            n = 1 if who else row.participants
            items.append(
                Observation(
                    training.condition, block, word, row.objects[0], row.human, n, n, questions, who
                )
            )
        if means:
            n = max((x.participants for x in items if not np.isnan(x.participants)), default=np.nan)
            whole = _merged([x.questions for x in items])
            yield (
                Observation(
                    training.condition, block, "", "", means.pop(), n, n * len(items), whole, who
                ),
                len(items),
            )
        else:
            yield from ((x, 1) for x in items)


def _offer(row: _Row, objects: list[str], alternatives: int | None) -> tuple[Names, int]:
    """The objects that a test may have offered, the right one first, and how many unless all."""
    others = row.foils or tuple(x for x in objects if x not in row.objects)
    if not others or (not row.foils and (alternatives or 0) > len(objects)):
        raise InputError(
            f"a test needs {alternatives or 2} alternatives, but there are only the objects "
            f"{listing(objects)}."
        )
    drawn = not row.foils and alternatives not in (None, len(objects))
    return row.objects + others, alternatives if alternatives and drawn else 0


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


def _merged(parts: list[dict[Question, float]]) -> dict[Question, float]:
    merged: dict[Question, float] = defaultdict(float)
    for part in parts:
        for question, weight in part.items():
            merged[question] += weight / len(parts)
    return dict(merged)


def _over_people(same: list[Observation]) -> Observation:
    return replace(
        same[0],
        human=float(np.mean([x.human for x in same])),
        participants=len({x.participant for x in same}),
        answers=sum(x.answers for x in same),
        questions=_merged([x.questions for x in same]),
        participant="",
    )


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
            try:
                design = Trials.Options(words=sizes[0], per_trial=sizes[1], repetitions=sizes[2])
            except ValidationError as error:
                raise InputError(f"{error.errors()[0]['msg']}.") from None
            for order in range(_ORDERS):
                (rows,) = _rows(Trials(design, seed_for(seed, figure.label, order)).read()).values()
                trials = tuple((x.words, x.objects) for x in rows if x.train)
                training = Training(figure.label, trials, digest(trials))
                tests = [x for x in rows if not x.train]
                objects = [x.objects[0] for x in tests]
                questions += [
                    Question(training, len(trials), x.words, offer)
                    for x in tests
                    for offer in _dealt(*_offer(x, objects, k), seed, training.key, x.words)
                ]
        n = figure.participants or np.nan
        yield Observation(
            figure.label, 1, "", "", figure.value, n, n * design.words, _weights(questions)
        )

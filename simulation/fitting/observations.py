"""What people did: each figure to be predicted, with the training and the questions behind it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from firstwords.encoders.basics.errors import InputError, blaming, listing, refuse
from firstwords.encoders.basics.names import digest, natural, rng_for, seed_for
from firstwords.encoders.basics.notes import Note, note, span
from firstwords.encoders.corpora.manifest import ONE_SPEAKER
from firstwords.encoders.corpora.responses import SHARES
from firstwords.encoders.corpora.selection import select
from firstwords.encoders.corpora.trials import POOLED, Trials
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.fitting.scenario import FitScenario
from firstwords.simulation.folders.losses import LIKELIHOOD, SQUARED_ERROR, Loss
from firstwords.simulation.scenario.published import Study

DESIGN = ("corpus.words", "corpus.per_trial", "corpus.repetitions", "probe.alternatives")
_ORDERS = 20  # drawn for a published design, whose participants' own trials are unknown
_LISTS = ("foils", "chosen")
_DRAWS = 2  # of foils for each test item in each of those orders

_OWN_TRIALS = note(
    "Participants had training trials of their own, and each was predicted from those.", "data"
)
_DRAWN = (
    "The participants' own trials are unknown, so the learners heard synthetic ones: {orders} "
    "random orders of each design, with random foils."
)
_UNORDERED = (
    "no train row comes before its test rows. Rows must be in the order in which people met them."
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
    alternatives: Names  # first the right one, or else the one that was chosen
    offered: int = 0  # how many of them, if the foils were drawn from these
    on_trial: bool = False  # whether it was answered on the last of those trials


@dataclass(frozen=True)
class Observation:
    """A share correct, whose prediction is the weighted mean over its `questions`.

    Or else one answer: its `object` was chosen, and its `block` is the number of trials so far.
    """

    condition: str
    block: int
    word: str  # "" for the mean of a block, as is `object`
    object: str
    human: float
    participants: float  # NaN if unknown
    answers: float  # how many single choices it is the mean of
    questions: dict[Question, float]
    participant: str = ""

    @property
    def unit(self) -> str:
        """What a fold holds out whole."""
        return self.participant or self.condition


@dataclass
class People:
    source: str
    observations: list[Observation]
    each: dict[str, list[Observation]] = field(default_factory=dict)  # by participant
    notes: list[Note | str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    synthetic: bool = False  # whether the trials were drawn by us
    loss: Loss = SQUARED_ERROR

    @property
    def unit(self) -> str:
        return "participant" if any(x.participant for x in self.observations) else "condition"


def fingerprint(observations: Sequence[Observation]) -> str:
    return digest(
        [
            (
                (x.condition, x.participant) if x.participant else x.condition,
                x.human,
                x.answers,
                [
                    (q.training.key, *q[1 : 6 if q.on_trial else 5 if q.offered else 4], w)
                    for q, w in x.questions.items()
                ],
            )
            for x in observations
        ]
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
    chosen: Names
    human: float
    human_mean: float
    participants: float


def _has_shares(corpus: Corpus) -> bool:
    return any(name in corpus.table for name in SHARES)


def _rows(corpus: Corpus) -> dict[str, list[_Row]]:
    """The rows of each condition."""
    conditions, shares = defaultdict(list), _has_shares(corpus)
    cells: Any
    for i, cells in enumerate(corpus.table.to_dict("records")):
        numbers = (float(shares and cells.get(x) or "nan") for x in (*SHARES, "participants"))
        foils, chosen = (tuple(cells[x].split("|")) if cells.get(x) else () for x in _LISTS)
        train, who = cells["split"] == "train", cells.get("participant", "")
        row = _Row(corpus.symbols[i], corpus.keywords[i], foils, train, who, chosen, *numbers)
        conditions[cells.get("condition") or "all"].append(row)
    return conditions


def _listed(corpus: Corpus, alternatives: int | None) -> People:
    shares = _has_shares(corpus)
    if not shares and "chosen" not in corpus.table:
        raise InputError(
            f"{corpus.source} has no results of people. Add the column `human`, with the share "
            "correct on each test row, or `human_mean`, with the mean of a condition, or `chosen`, "
            "with the object that was picked."
        )
    notes = [x for x in corpus.notes if x is not ONE_SPEAKER]
    loss, left_out = SQUARED_ERROR if shares else LIKELIHOOD, Counter(corpus.left_out)
    people, new = People(corpus.source, [], notes=notes, loss=loss), dict[str, None]()
    for condition, rows in _rows(corpus).items():
        trainings: dict[tuple, Training] = {}
        pooled = defaultdict(list)
        # Foils that are not named come from the objects of everyone who has the same trials.
        shared = [] if any(x.train and x.participant for x in rows) else _objects(rows)
        for who, own in _sessions(rows).items():
            trials = tuple((x.words, x.objects) for x in own if x.train)
            if trials not in trainings:
                trainings[trials] = Training(condition, trials, digest(condition, trials))
            place = f"{corpus.source}, condition {condition}"
            with blaming(f"{place}, participant {who}" if who else place):
                session = trainings[trials], own, shared or _objects(own), who, alternatives
                found = list(_shares(*session) if shares else _answers(*session))
            left_out["test rows with no result"] += sum(not x.train for x in own)
            heard = {word for said, _ in trials for word in said}
            for x, tests in found:
                left_out["test rows with no result"] -= tests
                new |= {w: None for q in x.questions for w in q.words if w not in heard}
                if who:
                    people.each.setdefault(who, []).append(x)
                if who and shares:
                    pooled[x.block, x.word, x.object].append(x)
                else:
                    people.observations.append(x)
        people.observations += [_over_people(same) for same in pooled.values()]
        if len(trainings) > 1 and _OWN_TRIALS not in notes:
            notes.append(_OWN_TRIALS)
    if new:
        notes.append(f"These words are tested where they were never heard: {listing(new)}.")
    if not people.observations:
        raise InputError(f"{corpus.source}: no {'test row' if shares else 'row'} has a result.")
    return replace(people, left_out=dict(+left_out))


def _sessions(rows: list[_Row]) -> dict[str, list[_Row]]:
    """Each participant's rows, with those that are everybody's."""
    places = defaultdict(list)
    for i, row in enumerate(rows):
        places[row.participant].append(i)
    common = places.pop("", [])
    return {who: [rows[i] for i in sorted(common + own)] for who, own in places.items()} or {
        "": rows
    }


def _objects(rows: list[_Row]) -> list[str]:
    return sorted({x for row in rows for x in row.objects + row.foils}, key=natural)


def _answers(
    training: Training, rows: list[_Row], objects: list[str], who: str, alternatives: int | None
) -> Iterator[tuple[Observation, int]]:
    """Each answer of one sitting, with the number of test rows that it accounts for."""
    counted = zip(accumulate(int(x.train) for x in rows), rows, strict=True)
    answered = [(after, row) for after, row in counted if row.chosen]
    if answered and not answered[-1][0]:
        raise InputError(_UNORDERED)
    for after, row in answered:
        offered, drawn = (row.objects, 0) if row.train else _offer(row, objects, alternatives)
        if who and not row.participant:
            raise InputError(
                f"the trial of '{' '.join(row.words)}' has an answer and no participant."
            )
        if drawn or not set(row.chosen) <= {"", *offered}:
            raise InputError(
                f"the likelihood of the answer to '{' '.join(row.words)}' depends on the objects "
                "that were offered. Name them in the column `foils`."
            )
        asked = [(word,) for word in row.words] if len(row.chosen) > 1 else [row.words]
        given = (x for x in zip(asked, row.chosen, strict=True) if x[1])
        for i, (words, chosen) in enumerate(given):
            others = (x for x in offered if x != chosen)
            question = Question(training, after, words, (chosen, *others), on_trial=row.train)
            facts = training.condition, after, " ".join(words), chosen
            yield Observation(*facts, 1, 1, 1, {question: 1.0}, who), not (row.train or i)


def _shares(
    training: Training, rows: list[_Row], objects: list[str], who: str, alternatives: int | None
) -> Iterator[tuple[Observation, int]]:
    """Each share of one sitting, with the number of test rows that it stands for."""
    blocks: dict[int, list[_Row]] = defaultdict(list)
    for after, row in zip(np.cumsum([x.train for x in rows]).tolist(), rows, strict=True):
        if not row.train:
            blocks[after].append(row)
    if not blocks:
        raise InputError("it has train rows and no test row. Correct its name, or remove its rows.")
    if list(blocks) == [0]:
        raise InputError(_UNORDERED)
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

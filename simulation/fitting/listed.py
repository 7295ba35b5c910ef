"""The observations of a trials file, from each participant's session."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from firstwords.encoders.basics.errors import InputError, blaming, listing
from firstwords.encoders.basics.names import digest, natural
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.manifest import ONE_SPEAKER
from firstwords.encoders.corpora.responses import SHARES
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.fitting.observations import (
    Cued,
    Names,
    Observation,
    People,
    Question,
    Training,
)
from firstwords.simulation.folders.losses import LIKELIHOOD, SQUARED_ERROR

_LISTS = ("foils", "chosen")
_OWN_TRIALS = note(
    "Participants had training trials of their own, and each was predicted from those.", "data"
)
_UNORDERED = prose(
    "no train row comes before its test rows. Rows must be in the order in which people met them."
)


class _Row(NamedTuple):
    words: Names
    objects: Names
    foils: Names
    train: bool
    participant: str
    cued: Cued
    chosen: Names
    human: float
    human_mean: float
    participants: float


def _has_shares(corpus: Corpus) -> bool:
    return any(name in corpus.table for name in SHARES)


def rows_of(corpus: Corpus) -> dict[str, list[_Row]]:
    """The rows of each condition."""
    conditions, shares = defaultdict(list), _has_shares(corpus)
    cells: Any
    for i, cells in enumerate(corpus.table.to_dict("records")):
        numbers = (float(shares and cells.get(x) or "nan") for x in (*SHARES, "participants"))
        foils, chosen = (tuple(cells[x].split("|")) if cells.get(x) else () for x in _LISTS)
        train, who = cells["split"] == "train", cells.get("participant", "")
        picks = corpus.cued[i] if corpus.cues else {}
        cued = tuple((cue, tuple(objects)) for cue, objects in picks.items())
        row = _Row(corpus.symbols[i], corpus.keywords[i], foils, train, who, cued, chosen, *numbers)
        conditions[cells.get("condition") or "all"].append(row)
    return conditions


def in_file(corpus: Corpus, alternatives: int | None) -> People:
    shares = _has_shares(corpus)
    if not shares and "chosen" not in corpus.table:
        raise InputError(
            f"{corpus.source} has no results of people. Add the column `human`, with the share "
            "correct on each test row, or `human_mean`, with the mean of a condition, or `chosen`, "
            "with the object that was picked."
        )
    notes = [x for x in corpus.notes if x is not ONE_SPEAKER]
    if corpus.cues:
        notes.append("Only learners that learn which cues to trust heed the social cues.")
    loss, left_out = SQUARED_ERROR if shares else LIKELIHOOD, Counter(corpus.left_out)
    people, new = People(corpus.source, [], notes=notes, loss=loss), dict[str, None]()
    for condition, rows in rows_of(corpus).items():
        trainings: dict[tuple, Training] = {}
        pooled = defaultdict(list)
        # Foils that are not named come from the objects of everyone who has the same trials.
        shared = [] if any(x.train and x.participant for x in rows) else _objects(rows)
        for who, own in _sessions(rows).items():
            trials = tuple((x.words, x.objects) for x in own if x.train)
            cued = tuple(row.cued for row in own if row.train and corpus.cues)
            if (trials, cued) not in trainings:
                key = digest(condition, trials)
                trainings[trials, cued] = Training(condition, trials, key, cued)
            place = f"{corpus.source}, condition {condition}"
            with blaming(f"{place}, participant {who}" if who else place):
                session = trainings[trials, cued], own, shared or _objects(own), who, alternatives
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
        notes.append(_never_heard(new, people))
    if not people.observations:
        raise InputError(f"{corpus.source}: no {'test row' if shares else 'row'} has a result.")
    return replace(people, left_out=dict(+left_out))


def _never_heard(words: Collection[str], people: People) -> Note:
    """The new words of a test's sentence would spell it out, so a folder gets only lone ones."""
    alone = {each.word for each in people.observations}
    saved = [word for word in words if word in alone]
    if len(saved) < len(words):
        saved.append(f"{len(words) - len(saved)} in sentences")
    wording = "These words are tested where they were never heard: {which}."
    return note(wording, which=listing(words)).saved_with(which=listing(saved))


def _sessions(rows: list[_Row]) -> dict[str, list[_Row]]:
    """Each participant's rows, with those that are everybody's."""
    places = defaultdict(list)
    for i, row in enumerate(rows):
        places[row.participant].append(i)
    common = places.pop("", [])
    sessions = {who: [rows[i] for i in sorted(common + own)] for who, own in places.items()}
    return sessions or {"": rows}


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
        offered, drawn = (row.objects, 0) if row.train else offer(row, objects, alternatives)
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
                Question(training, after, row.words, *offer(row, objects, alternatives)): 1.0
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


def offer(row: _Row, objects: list[str], alternatives: int | None) -> tuple[Names, int]:
    """The objects that a test may have offered, the right one first, and how many unless all."""
    others = row.foils or tuple(x for x in objects if x not in row.objects)
    if not others or (not row.foils and (alternatives or 0) > len(objects)):
        raise InputError(
            f"a test needs {alternatives or 2} alternatives, but there are only the objects "
            f"{listing(objects)}."
        )
    drawn = not row.foils and alternatives not in (None, len(objects))
    return row.objects + others, alternatives if alternatives and drawn else 0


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

"""Whose turn each utterance is, and what else that caregiver may say then."""

from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from firstwords.agents.caregivers.repertoire import Repertoire, Sayable
from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.schedules.sampling import Sampler
from firstwords.simulation.schedules.shares import cells_of
from firstwords.simulation.schedules.stream import Stream

if TYPE_CHECKING:
    from firstwords.simulation.scenario.point import Point
    from firstwords.simulation.schedules.dataset import Dataset


def whose_turns(point: "Point", name: str, stream: Stream, replicate: int) -> np.ndarray:
    """For each turn, the number of its caregiver: by voice, or else spread evenly by share."""
    roles = list(point.spec.schedules[name].roles.values())
    if roles[0].voice:
        owner = np.zeros(len(stream.corpus), int)
        for number, role in enumerate(roles):
            owner[stream.corpus.matching({"speaker": role.voice})] = number
        return owner[stream.rows]
    rng = rng_for(point.spec.seed, replicate, "turns")
    turns = len(stream)
    due = [(np.arange(turns) + rng.random(turns)) / role.share for role in roles]
    return np.argsort(np.concatenate(due))[:turns] // turns


def repertoire(
    point: "Point", dataset: "Dataset", name: str, stream: Stream, replicate: int
) -> Repertoire:
    """A reaction keeps to the limits of its stage and to its caregiver's voice. It also keeps to
    the planned utterance's block, and to its value of each column that has `shares`."""
    schedule = point.spec.schedules[name]
    corpus = dataset.corpus
    seed = point.spec.seed
    sampler = Sampler(corpus, dataset.rows("train"), point.corpus.options.split, seed, replicate)
    inputs = schedule.inputs
    roles = list(schedule.roles.values())
    speaker = corpus.factor("speaker")[0]

    stages = np.zeros(len(stream), int)
    if schedule.stages:
        stages = np.searchsorted(stream.stage_ends, np.arange(len(stream)), "right")
    blocks = [stream.blocked_by] if stream.blocked_by else []
    cells = [cells_of(corpus, [*blocks, *part.shares]) for part in inputs]
    planned = [stream.keywords[row] for row in stream.rows.tolist()]
    words_in_order = dict.fromkeys(chain.from_iterable(planned))
    has_keywords = np.array(list(map(bool, planned)))

    @cache
    def sayable(stage: int, cell: int, role: int) -> Sayable:
        part = inputs[stage]
        allowed = sampler.allowed(part) & (cells[stage] == cell)
        if part.talkers:
            allowed &= np.isin(speaker, speaker[stream.rows[stages == stage]])
        if voice := roles[role].voice:
            allowed &= corpus.matching({"speaker": voice})
        rows = sampler.training[allowed[sampler.training]]
        about: dict[str, list[int]] = {word: [] for word in words_in_order}
        for row in rows.tolist():
            for word in stream.keywords[row]:
                about.setdefault(word, []).append(row)
        return Sayable(
            rows,
            about={word: np.array(own) for word, own in about.items() if own},
            with_keywords=np.flatnonzero(has_keywords & (stages == stage)),
            repeat=part.repeat,
            place=f"schedules.{name}" + (f".stages.{stage}" if schedule.stages else ""),
        )

    whose = whose_turns(point, name, stream, replicate)
    turns = zip(stages.tolist(), stream.rows.tolist(), whose.tolist(), strict=True)
    return Repertoire(
        stream.rows,
        stream.scenes,
        [sayable(stage, int(cells[stage][row]), role) for stage, row, role in turns],
        stream.keywords,
        speaker,
        rng_for(seed, replicate, "reactions"),
    )

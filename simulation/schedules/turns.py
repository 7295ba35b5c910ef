"""Whose turn each utterance is, and what else that caregiver may say then."""

from typing import TYPE_CHECKING

import numpy as np

from firstwords.agents.caregivers.repertoire import Repertoire, Sayable
from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.schedules.sampling import Sampler
from firstwords.simulation.schedules.stream import Stream

if TYPE_CHECKING:
    from firstwords.simulation.scenario.point import Point
    from firstwords.simulation.schedules.dataset import Dataset


def whose_turns(point: "Point", name: str, stream: Stream, replicate: int) -> np.ndarray:
    """For each turn, the number of its caregiver: by voice, or else spread evenly by share."""
    roles = list(point.spec.schedules[name].roles.values())
    if roles[0].voice:
        owner = np.zeros(len(stream.corpus), int)
        for i, role in enumerate(roles):
            owner[stream.corpus.matching({"speaker": role.voice})] = i
        return owner[stream.rows]
    rng = rng_for(point.spec.seed, replicate, "turns")
    due = np.array([(np.arange(len(stream)) + rng.random(len(stream))) / x.share for x in roles])
    return np.argsort(due.ravel())[: len(stream)] // len(stream)


def repertoire(
    point: "Point", dataset: "Dataset", name: str, stream: Stream, replicate: int
) -> Repertoire:
    """A reaction keeps to the limits of its stage, to its block and to its caregiver's voice."""
    schedule, corpus, seed = point.spec.schedules[name], dataset.corpus, point.spec.seed
    sampler = Sampler(corpus, dataset.rows("train"), point.corpus.options.split, seed, replicate)
    roles, speaker = list(schedule.roles.values()), corpus.factor("speaker")[0]
    stages = np.searchsorted(stream.stage_ends, np.arange(len(stream)), "right")
    stages *= bool(schedule.stages)
    block = corpus.factor(stream.blocked_by)[0] if stream.blocked_by else np.zeros(len(corpus), int)
    order = dict.fromkeys(word for row in stream.rows.tolist() for word in stream.keywords[row])
    named = np.array([bool(stream.keywords[row]) for row in stream.rows.tolist()])

    def sayable(stage: int, level: int, role: int) -> Sayable:
        asked = schedule.inputs[stage]
        allowed = sampler.allowed(asked) & (block == level)
        if asked.talkers:
            allowed &= np.isin(speaker, speaker[stream.rows[stages == stage]])
        if voice := roles[role].voice:
            allowed &= corpus.matching({"speaker": voice})
        rows = sampler.training[allowed[sampler.training]]
        about: dict[str, list[int]] = {word: [] for word in order}
        for row in rows.tolist():
            for word in stream.keywords[row]:
                about.setdefault(word, []).append(row)
        place = f"schedules.{name}" + (f".stages.{stage}" if schedule.stages else "")
        found = {word: np.array(x) for word, x in about.items() if x}
        return Sayable(rows, found, np.flatnonzero(named & (stages == stage)), asked.repeat, place)

    whose = whose_turns(point, name, stream, replicate)
    cases = list(zip(stages.tolist(), block[stream.rows].tolist(), whose.tolist(), strict=True))
    sayable_at = {case: sayable(*case) for case in set(cases)}
    return Repertoire(
        stream.rows,
        stream.scenes,
        [sayable_at[case] for case in cases],
        stream.keywords,
        speaker,
        rng_for(seed, replicate, "reactions"),
    )

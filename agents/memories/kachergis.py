"""The familiarity and uncertainty model of Kachergis, Yu and Shiffrin (2012)."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import (
    OBJECTS,
    OLD_OBJECTS,
    OLD_WORDS,
    WORDS,
    Pairs,
    Table,
    compiled,
    kernel,
)
from firstwords.agents.memory import Forgetful
from firstwords.encoders.basics.describing import Detail, Label

_START = 0.01


class KachergisParameters(NamedTuple):
    forgetting: float
    rate: float  # chi
    uncertainty: float  # lambda


@kernel
def _note(table: Table, w: int, o: int) -> None:
    """Keep each row's and column's sum of M ln M, so that an entropy takes no pass over it."""
    strength = table.strength[w, o]
    term = strength * np.log(strength) if strength > 0 else 0.0
    table.word_note[w] += term - table.pair_note[w, o]
    table.object_note[o] += term - table.pair_note[w, o]
    table.pair_note[w, o] = term


@compiled
def _note_all(table: Table) -> None:
    for note in (table.pair_note.ravel(), table.word_note, table.object_note):
        note.fill(0)
    for w in range(table.counts[WORDS]):
        for o in range(table.counts[OBJECTS]):
            _note(table, w, o)


@kernel
def _entropy(total: float, note: float) -> float:
    return (np.log(total) - note / total) / np.log(2) if total > 0 else 0.0


@compiled
def learn(
    table: Table,
    p: KachergisParameters,
    words: np.ndarray,
    objects: np.ndarray,
    salience: np.ndarray,
) -> None:
    counts = table.counts
    first = 0 if counts[OBJECTS] > counts[OLD_OBJECTS] else counts[OLD_WORDS]
    for w in range(first, counts[WORDS]):
        for o in range(counts[OLD_OBJECTS] if w < counts[OLD_WORDS] else 0, counts[OBJECTS]):
            pairs.add(table, w, o, _START)
            _note(table, w, o)

    # M(w,o) exp(lambda (H(w) + H(o))), whose exponential is a word's part times an object's.
    pull = np.empty(len(words) + len(objects))
    for i, w in enumerate(words):
        pull[i] = np.exp(p.uncertainty * _entropy(table.word_total[w], table.word_note[w]))
    total = 0.0
    for j, o in enumerate(objects):
        entropy = _entropy(table.object_total[o], table.object_note[o])
        pull[len(words) + j] = salience[j] * np.exp(p.uncertainty * entropy)
        for i, w in enumerate(words):
            total += table.strength[w, o] * pull[i] * pull[len(words) + j]

    before = table.scale[0] * (1 - p.forgetting)
    if pairs.forget(table, p.forgetting):
        total *= before
        _note_all(table)
    if total > 0:
        for j, o in enumerate(objects):
            for i, w in enumerate(words):
                claim = table.strength[w, o] * pull[i] * pull[len(words) + j]
                pairs.add(table, w, o, p.rate * claim / total)
                _note(table, w, o)


@compiled
def _scored(
    table: Table, p: KachergisParameters, words: np.ndarray, objects: np.ndarray
) -> np.ndarray:
    return pairs.scored(pairs.share, table, p, words, objects)


@compiled
def _run_sessions(p: KachergisParameters, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, pairs.share, p, sessions, who)


class Kachergis(Pairs):
    """All of M decays by alpha = 1 - forgetting. Then chi is shared among the pairs present, in
    proportion to M(w,o) exp(lambda (H(w) + H(o))), where H is the entropy of a row or column in
    bits. A new word or object starts at 0.01 with every object or word met so far."""

    about = (
        "It followed the associative model of {@kachergis2012:t}. On each trial, a fixed amount "
        "of strength was shared among the pairs of word and object present, favouring familiar "
        "pairs."
    )
    details = (
        Detail(
            "Uncertain words and objects were favoured too.", when=lambda study: study.uncertainty
        ),
    )

    class Options(Forgetful):
        rate: Annotated[float, Field(gt=0), Label("the strength shared out", unit="χ")] = 0.2
        """chi: the strength that a trial shares out."""
        uncertainty: Annotated[
            float, Field(ge=0, le=15), Label("the weight of uncertainty", unit="λ")
        ] = 1
        """lambda: how much uncertain words and objects draw attention from familiar pairs."""

    options: Options
    deterministic = True
    Parameters = KachergisParameters
    kernels = learn, _scored, _run_sessions

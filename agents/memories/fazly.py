"""The probabilistic model of Fazly, Alishahi and Stevenson (2010)."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import Pairs, Table, allocation_free, compiled, kernel
from firstwords.agents.memory import Forgetful
from firstwords.encoders.basics.describing import Label


class FazlyParameters(NamedTuple):
    forgetting: float
    smoothing: float  # lambda
    meanings: float  # beta
    alignment_smoothing: float  # epsilon
    utterance_length: float  # alpha
    dummy_word: float  # 1 or 0


@kernel
def _smoothed(table: Table, p: FazlyParameters, evidence: float, total: float) -> float:
    """p(o|w), from the pair's evidence and all the word's."""
    scale = table.scale[0]
    return (scale * evidence + p.smoothing) / (scale * total + p.meanings * p.smoothing)


@kernel
def _meaning(table: Table, p: FazlyParameters, w: int, o: int) -> float:
    return _smoothed(table, p, table.strength[w, o], table.word_total[w])


@compiled
def learn(
    table: Table, p: FazlyParameters, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    # The dummy word's evidence is in the objects' notes, and its total in the first word's.
    of_dummy = table.object_note
    dummy_total = table.word_note[:1]
    kept = table.scale[0] * (1 - p.forgetting)
    if pairs.forget(table, p.forgetting):
        of_dummy *= kept
        dummy_total *= kept
    # Every alignment uses the meanings as they were before the trial.
    meaning = np.empty((len(objects), len(words) + 1))
    for j, o in enumerate(objects):
        for i, w in enumerate(words):
            meaning[j, i] = _meaning(table, p, w, o)
        meaning[j, -1] = p.dummy_word * _smoothed(table, p, of_dummy[o], dummy_total[0])
    for j, o in enumerate(objects):
        unit = salience[j] / (meaning[j].sum() + p.utterance_length * p.alignment_smoothing)
        for i, w in enumerate(words):
            pairs.add(table, w, o, unit * (meaning[j, i] + p.alignment_smoothing))
        if p.dummy_word:
            gain = unit * (meaning[j, -1] + p.alignment_smoothing) / table.scale[0]
            of_dummy[o] += gain
            dummy_total[0] += gain


@allocation_free
def score(table: Table, p: FazlyParameters, words: np.ndarray, o: int) -> float:
    total = 0.0
    for w in words:
        total += _meaning(table, p, w, o)
    return total


@compiled
def _scored(table: Table, p: FazlyParameters, words: np.ndarray, objects: np.ndarray) -> np.ndarray:
    return pairs.scored(score, table, p, words, objects)


@compiled
def _run_sessions(p: FazlyParameters, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, score, p, sessions, who)


class Fazly(Pairs):
    """Each object in view gives each word (p(o|w) + epsilon) / (the sum of p(o|.) + alpha epsilon).
    These add up in A, and p(o|w) = (A(w,o) + lambda) / (the sum of A(w,.) + beta lambda)."""

    about = (
        "It followed the probabilistic model of {@fazly2010:t}. Each object in view was shared "
        "among the words heard according to its probability given the word, and these alignments "
        "accumulated as evidence."
    )

    class Options(Forgetful):
        smoothing: Annotated[
            float, Field(ge=1e-12), Label("the smoothing of meanings", unit="λ")
        ] = 1e-5
        """lambda: the evidence that every pair starts with."""
        meanings: Annotated[
            float, Field(ge=1), Label("the expected number of meanings", unit="β")
        ] = 8500
        """beta: how many meanings the learner expects there to be."""
        alignment_smoothing: Annotated[
            float, Field(ge=0), Label("the smoothing of alignments", unit="ε")
        ] = 0.01
        """epsilon: what is added to each word's claim on an object."""
        utterance_length: Annotated[
            float,
            Field(ge=0),
            Label(
                "the expected number of words to align with",
                unit="α",
                when=lambda study: study.alignment_smoothing,
            ),
        ] = 20
        """alpha: for how many words that addition leaves room."""
        dummy_word: Annotated[bool, Label("a dummy word added to each utterance")] = True
        """Add a word to every utterance, which takes the objects that no real word explains."""

    options: Options
    deterministic = True
    scores_are_probabilities = True
    Parameters = FazlyParameters
    kernels = learn, _scored, _run_sessions

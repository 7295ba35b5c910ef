"""Our own model of adults: words and objects compete for each other, in study and at test."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import (
    OBJECTS,
    TRIAL,
    Pairs,
    Table,
    allocation_free,
    compiled,
    kernel,
)
from firstwords.agents.memory import Forgetful
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.settings import Share


class CompetitionParameters(NamedTuple):
    forgetting: float
    rate: float
    interference: float
    recency: float
    persistence: float


@kernel
def _claim(table: Table, own: float, of_word: float, o: int) -> float:
    """(M(w,o) + 1) / (all the strength in w's row and o's column + 1)."""
    everything = of_word + table.object_total[o] - own
    return (table.scale[0] * own + 1) / (table.scale[0] * everything + 1)


@compiled
def learn(
    table: Table,
    p: CompetitionParameters,
    words: np.ndarray,
    objects: np.ndarray,
    salience: np.ndarray,
) -> None:
    pairs.forget(table, p.forgetting)
    if len(objects):
        # 1. A pair draws attention by its claim, and more if it was just together.
        attention = np.empty((len(words), len(objects)))
        for i, w in enumerate(words):
            for j, o in enumerate(objects):
                claim = _claim(table, table.strength[w, o], table.word_total[w], o)
                attention[i, j] = salience[j] * claim
                last = table.pair_note[w, o]  # the trial on which they were last together
                if last > 0:
                    between = int(table.counts[TRIAL] - last) - 1
                    attention[i, j] *= 1 + p.recency * p.persistence**between
                table.pair_note[w, o] = table.counts[TRIAL]
            # 2. Each word has one unit of attention to share out.
            total = attention[i].sum()
            for j in range(len(objects)):
                attention[i, j] /= total
        # 3. No object takes more than one unit, and each gains less the more there are.
        step = p.rate / salience.sum()
        for j, o in enumerate(objects):
            taken = max(attention[:, j].sum(), 1.0)
            for i, w in enumerate(words):
                pairs.add(table, w, o, step * attention[i, j] / taken)
        # 4. A word loses some of its hold on the objects that are absent.
        for w in words:
            for o in range(table.counts[OBJECTS]):
                if table.pair_note[w, o] != table.counts[TRIAL]:
                    pairs.add(table, w, o, -p.interference * table.scale[0] * table.strength[w, o])


@allocation_free
def score(table: Table, p: CompetitionParameters, words: np.ndarray, o: int) -> float:
    """The words of a test act as one."""
    own = of_words = 0.0
    for w in words:
        own += table.strength[w, o]
        of_words += table.word_total[w]
    return _claim(table, own, of_words, o)


@compiled
def _scored(
    table: Table, p: CompetitionParameters, words: np.ndarray, objects: np.ndarray
) -> np.ndarray:
    return pairs.scored(score, table, p, words, objects)


@compiled
def _run_sessions(
    p: CompetitionParameters, sessions: pairs.Sessions, who: np.ndarray
) -> np.ndarray:
    return pairs.run_sessions(learn, score, p, sessions, who)


class Competition(Pairs):
    """A pair's claim is its share of all the strength that its word and its object have. Each
    word shares its attention among the objects by their claims, favouring those that it has just
    been with, and loses strength with absent objects. At test the claims are the scores.

    M(w,o) is the strength of a pair, at first 0. Its claim is (M(w,o) + 1) / (the sum of w's row
    and o's column + 1), with the pair itself counted once. On each trial:

    - A pair draws attention by its claim, times 1 + recency x persistence^n if it was last together
      with n trials between.
    - Each word shares one unit of attention among the objects in view.
    - If an object gets more than one unit, its shares are scaled down to one. Each pair then gains
      its share, times `rate` over the number of objects.
    - Each word heard loses the share `interference` of its strength with every object that is not
      in view.

    It is told nothing of the design, and keeps only M and when each pair was last together.
    """

    about = (
        "It was the competition model of firstwords. A pair's claim was its share of all the "
        "strength that its word and its object had. Each word shared its attention among the "
        "objects in view by their claims."
    )
    details = (
        Detail(
            "A word favoured the objects that it had just occurred with.",
            when=lambda study: study.recency,
        ),
        Detail("A word lost strength with absent objects.", when=lambda study: study.interference),
    )
    tuned = (
        "were chosen, as was its form, among 71 variants, by their fit to the adults of Kachergis, "
        "Yu and Shiffrin (35 conditions in XSLmodels)"
    )

    class Options(Forgetful):
        rate: Annotated[
            float, Field(gt=0), Label("the strength gained from a trial", unit="with one object")
        ] = 1.6
        """The strength that a word gains from a trial with one object."""
        interference: Annotated[
            Share, Label("the share of strength lost with an absent object")
        ] = 0.34
        """The share of its strength that a pair loses when the word comes without the object."""
        recency: Annotated[
            float,
            Field(ge=0),
            Label(
                "the extra attention to a pair from the last trial",
                unit="in multiples of its claim",
            ),
        ] = 100
        """The further attention, in multiples of its claim, for a pair from the last trial."""
        persistence: Annotated[
            Share,
            Label(
                "the share of the extra attention that outlasted each trial",
                when=lambda study: study.recency,
            ),
        ] = 0.07
        """The share of that advantage that outlasts each further trial."""

    options: Options
    deterministic = True
    Parameters = CompetitionParameters
    kernels = learn, _scored, _run_sessions

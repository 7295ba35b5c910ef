"""Do columns serve one speaker, or all?"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import entr

from firstwords.agents.memory import Columns, Load
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.probes.columns.concepts import KINDS_OF_COLUMN, ColumnProbe
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.accuracy import HeldOut, held_out_rows
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_SHUFFLES = 50


def _uncertainty(H: np.ndarray, speaker: np.ndarray, keyword: np.ndarray) -> float:
    """The entropy of the speaker, given the keyword and the column of a unit of activation."""
    joint = np.zeros((keyword.max() + 1, speaker.max() + 1, H.shape[1]))
    np.add.at(joint, (keyword, speaker), H / H.sum())
    return entr(joint).sum() - entr(joint.sum(axis=1)).sum()


def specificity(
    H: np.ndarray, speaker: np.ndarray, keyword: np.ndarray, rng: np.random.Generator
) -> float:
    """1 - that entropy over its mean with speakers shuffled within keywords.

    0 if columns say nothing of the speaker; 1 if, for a keyword, each column serves one speaker.
    """
    H = H / H.sum(axis=1, keepdims=True).clip(1e-300)
    by_keyword = np.argsort(keyword, kind="stable")
    chance = []
    for _ in range(_SHUFFLES):
        shuffled = speaker.copy()
        shuffled[by_keyword] = speaker[np.lexsort((rng.random(len(H)), keyword))]
        chance.append(_uncertainty(H, shuffled, keyword))
    return (
        1 - _uncertainty(H, speaker, keyword) / np.mean(chance)
        if np.mean(chance) > 1e-9
        else np.nan
    )


class Specificity(ColumnProbe):
    """How well a column's activation on held-out speech tells the speaker, from 0 to 1."""

    about = (
        "It computed speaker specificity from the columns' activations on held-out utterances. "
        "That was one minus the ratio of two entropies of the speaker given the keyword and the "
        "column: the real one, and that with speakers shuffled within keywords."
    )
    measures = {
        "speaker_specificity": Quantity(
            "Speaker specificity", high=1, chance=0, groups=KINDS_OF_COLUMN
        )
    }
    title = "Speaker-specific columns"
    shows = (Bespoke("specificity"),)
    Options = HeldOut

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._rows = held_out_rows(situation, options.split)
        self._speaker = situation.corpus.factor("speaker")[0][self._rows]
        if len(set(self._speaker)) < 2:
            raise InputError(
                "it compares speakers, and the held-out utterances have only one. Label the "
                "speakers, or remove this probe."
            )
        # Shuffling speakers who each say a keyword once changes nothing, which would read as 0.
        self._testable = np.bincount(situation.corpus.cells[self._rows]).max() > 1
        if not self._testable:
            self.notes.append(
                "Speaker specificity is not measured: it takes two held-out utterances of one "
                "keyword by one speaker."
            )

    def bytes_needed(self, memory: Any, load: Load) -> int:
        columns, speakers = len(memory.column_mass()), self._speaker.max() + 1
        joint = 16 * len(self.keywords) * int(speakers) * columns
        return joint + len(self._rows) * (32 * columns + 700) + 2000 * len(self.moments)

    def look(self, memory: Columns, moment: Moment) -> Iterator[Measure]:
        if not self._testable:
            return
        H = np.array([memory.activations(x) for x in self.situation.utterances(self._rows)])
        keyword, owners = (
            self.situation.corpus.main_keywords[self._rows],
            self.owners(memory, moment),
        )
        chosen = {"all": owners > -2, "keyword columns": owners >= 0, "other columns": owners < 0}
        for group, columns in chosen.items():
            if H[:, columns].any():
                rng = np.random.default_rng(self.situation.seed)
                value = specificity(H[:, columns], self._speaker, keyword, rng)
                yield Measure(
                    "speaker_specificity", value, "all" if group == "all" else "column_kind", group
                )

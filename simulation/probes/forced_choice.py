"""The test given to people: pick the referent from a few alternatives."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy.special import comb

from firstwords.encoders.errors import InputError
from firstwords.simulation.probes.accuracy import Accuracy
from firstwords.simulation.probes.probe import Situation


def chance_of_winning(below: np.ndarray, tied: np.ndarray, foils: np.ndarray, k: int) -> np.ndarray:
    """The mean over all draws of k - 1 foils, of which `below` score less and `tied` the same."""
    wins = sum(comb(tied, t) * comb(below, k - 1 - t) / (t + 1) for t in range(k))
    return wins / comb(foils, k - 1)


class ForcedChoice(Accuracy):
    """How often the keyword beats k - 1 foils, averaged exactly over every choice of foils."""

    class Options(Accuracy.Options):
        alternatives: Annotated[int, Field(ge=2, le=50)] = 4
        """k: the keyword and its foils."""

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        most = (~self.truth).sum(axis=1).min() + 1
        if options.alternatives > most:
            raise InputError(
                f"alternatives is {options.alternatives}, but the keywords allow {most}."
            )

    def credit(self, scores: np.ndarray) -> np.ndarray:
        utterance = np.nonzero(self.truth)[0]
        target, rivals, foil = (
            scores[self.truth][:, None],
            scores[utterance],
            ~self.truth[utterance],
        )
        below, tied = (
            ((rivals < target) & foil).sum(axis=1),
            ((rivals == target) & foil).sum(axis=1),
        )
        return chance_of_winning(below, tied, foil.sum(axis=1), self.options.alternatives)

    def arrays(self) -> Mapping[str, Any]:
        return {}

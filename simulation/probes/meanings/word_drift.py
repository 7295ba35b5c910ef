"""How far a word's vector moves between any two moments."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from firstwords.agents.memory import Load, Memory
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.probes.meanings.neighbours import ChosenWords, WordProbe
from firstwords.simulation.probes.meanings.precision import unit_rows
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_MOST_MOMENTS = 2000


class WordDrift(WordProbe):
    """1 - cosine between a word's vector at two moments. By default it looks 50 times."""

    about = (
        "It gave the drift of chosen words, as one minus the cosine between a word's vectors at "
        "two checkpoints."
    )
    needs_history = True
    usual_looks = "at up to about 50 evenly spaced checkpoints"
    measures = {"word_step": Quantity("Step of the word vector (1 - cosine)", 0, 2)}
    title = "Drift of word vectors"
    shows = (Bespoke("word_drift"),)
    Options = ChosenWords

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._course: list[np.ndarray] = []
        if len(self.moments) > _MOST_MOMENTS:
            raise InputError(
                f"its maps are limited to {_MOST_MOMENTS:,} checkpoints. Ask for fewer."
            )

    def usual_interval(self, total: int) -> int:
        return max(1, total // 50)

    def objection(self, memory: Any) -> str | None:
        if memory.refits_axes:
            return "refits its axes each time, so its vectors at two moments cannot be compared"
        return super().objection(memory)

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        if not self.tokens:
            return
        self._course.append(unit_rows(memory.word_vectors(self.tokens)))
        # What is left over at the end is no step of the series, unless it is nearly as long.
        gaps = np.diff([x.checkpoint for x in self.moments[-3:]])
        leftover = moment.final and len(gaps) == 2 and gaps[1] < 0.9 * gaps[0]
        if len(self._course) > 1 and not leftover:
            steps = _distances(self._course[-2:])[:, 0, 1]
            moved = {word: step for word, step in zip(self.tokens, steps, strict=True) if step >= 0}
            if moved:
                yield Measure("word_step", float(np.mean(list(moved.values()))))
            yield from (Measure("word_step", step, "word", word) for word, step in moved.items())
        if not self.situation.pictured:
            del self._course[:-1]

    def arrays(self) -> Mapping[str, Any]:
        if not (self.situation.pictured and self.tokens):
            return {}
        return {
            "checkpoints": [moment.checkpoint for moment in self.moments],
            "words": self.tokens,
            "maps": _distances(self._course).astype(np.float32),
        }

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return (
            16 * len(self.tokens) * len(self.moments) * (len(self.moments) + 2 * load.words + 2400)
        )


def _distances(course: list[np.ndarray]) -> np.ndarray:
    """Words x moments x moments, NaN before a word is heard. Vectors may lengthen over time."""
    width = max(vectors.shape[1] for vectors in course)
    path = np.stack([np.pad(x, [(0, 0), (0, width - x.shape[1])]) for x in course], axis=1)
    heard = np.count_nonzero(path, axis=2) > 0
    distances = (1 - path @ path.transpose(0, 2, 1)).clip(0)
    return np.where(heard[:, :, None] & heard[:, None, :], distances, np.nan)

"""How frames are to become codes, as a learner's own codebooks need to know it."""

from dataclasses import dataclass, field
from typing import Any, NoReturn, Self

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.speech.mfcc import STREAMS


@dataclass(frozen=True)
class Coding:
    """Codebook `i` has `sizes[i]` codes for the next `widths[i]` numbers of a frame.

    If codebooks were `fitted` beforehand, utterances come with their codes.
    """

    front_end: str  # all that decides what the numbers of a frame mean
    widths: tuple[int, ...]
    sizes: tuple[int, ...]
    lags: tuple[int, ...]
    fitted: tuple[np.ndarray, ...] = field(default=(), compare=False, repr=False)

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    @property
    def names(self) -> list[str]:
        """Of the codes, numbered on from one codebook to the next."""
        books = zip(STREAMS, self.sizes, strict=False)
        return [f"{stream}:{code}" for stream, size in books for code in range(size)]


class _Uncoded:
    """Stands for the symbols and features of speech that no learner has heard yet.

    An empty array would pass for silence.
    """

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise InputError(
            "This utterance has no codes yet, since each learner has codebooks of its own. Take "
            "fw.as_heard(memory, utterance), or set encoder.codebooks_from to corpus."
        )

    __len__ = __iter__ = __getitem__ = __array__ = _refuse

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # as copying and pickling ask
            raise AttributeError(name)
        self._refuse()


UNCODED: Any = _Uncoded()

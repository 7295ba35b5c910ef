"""Ids and names of files that could spell out what is said, as `look_at_the_ball.wav` does."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PureWindowsPath

from firstwords.encoders.basics.names import fold

_FEWEST = 3  # words that make a sentence
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def could_be_sentences(names: Sequence[str], labels: Sequence[Iterable[str]]) -> bool:
    """Whether any name has three words besides its row's `labels` and those in every name."""
    words = [_words(PureWindowsPath(name).stem) for name in names]
    in_all = set.intersection(*words) if len(words) > 1 else set()
    return any(
        len(own - in_all - _words(" ".join(row_labels))) >= _FEWEST
        for own, row_labels in zip(words, labels, strict=True)
        if len(own) >= _FEWEST
    )


def _words(text: str) -> set[str]:
    """A lone letter, or a part with a digit in it, is a code."""
    parts = _BETWEEN_WORDS.split(text)
    return {fold(part) for part in parts if part.isalpha() and len(part) > 1}

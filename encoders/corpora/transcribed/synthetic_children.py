"""Generated transcripts of children in whose speech a known effect is planted.

Each invented word belongs to a class, and each class has frames of its own: a word before and a
word after. A word's consistency, from 0 to 1, is how often it comes in its own class's frames and
not in those of any class. It is drawn apart from frequency, length and place in the utterance, so
only a learner that attends to contexts can see it. In each session the child starts to say a word
that she has heard, with log odds of

    _START + log(times heard before) + effect * (consistency, in standard deviations)
"""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import expit

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.corpora.reader import Reader, TextOptions
from firstwords.encoders.corpora.transcribed.child_speech import table_of
from firstwords.encoders.corpora.transcribed.synthetic_text import invented_words
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols

_AGES = np.arange(18.0, 37.0)  # a session each month
_WORDS, _CLASSES, _FRAMES = 600, 12, 2
_PARTS_OF_SPEECH = ("n", "n", "v", "adj")  # of the classes, in turn
_START = -5.5


class SyntheticChildren(Reader):
    """Synthetic transcripts of children who say consistently used words sooner."""

    about = (
        "The corpus was synthetic: generated transcripts of monthly sessions, with invented "
        "words. A synthetic child's log odds of starting to say a word rose with its log "
        "frequency."
    )
    details = (
        Detail(
            "They also rose with the consistency of its contexts.", when=lambda study: study.effect
        ),
    )

    class Options(TextOptions):
        children: Annotated[int, Field(ge=1, le=100), Label("the number of children")] = 4
        """How many children there are, each with input of her own from 18 to 36 months."""
        utterances: Annotated[
            int, Field(ge=100, le=5000), Label("the number of utterances in each session")
        ] = 2000
        """How many utterances a child hears in each monthly session."""
        effect: Annotated[
            float,
            Field(ge=0, le=10),
            Label("the effect of consistency", unit="log odds for each standard deviation"),
        ] = 1.5
        """What a standard deviation of consistency adds to the log odds of saying a word. At 0
        only frequency counts."""

    options: Options
    seeded = True

    def read(self) -> Corpus:
        tags = [_PARTS_OF_SPEECH[i % _CLASSES % len(_PARTS_OF_SPEECH)] for i in range(_WORDS)]
        tags += ["det"] * _CLASSES * _FRAMES + ["part"] * _CLASSES * _FRAMES
        vocabulary = [f"{pos}|{x}" for pos, x in zip(tags, invented_words(len(tags)), strict=True)]
        sessions, utterances, said = [], [], []
        for child in (f"S{n + 1}" for n in range(self.options.children)):
            for age, (heard, words) in zip(_AGES, self._sessions(child), strict=True):
                transcript = f"{child}/{age:g}"
                sessions.append((child, age, transcript))
                utterances.append(heard)
                said += [(child, transcript, age, vocabulary[i], 1, np.inf) for i in words]
        table = pd.DataFrame(sessions, columns=["child", "age", "transcript"]).sort_values(
            "age", kind="stable"
        )
        grid = np.concatenate([utterances[i] for i in table.index])
        table = table.loc[table.index.repeat(self.options.utterances)].reset_index(drop=True)
        table.insert(0, "id", table["transcript"] + ":" + _numbers(table))
        table = table.assign(speaker="MOT", role="Mother")
        return Corpus(
            "synthetic children",
            "text",
            table.astype(dict.fromkeys(["child", "transcript", "speaker", "role"], "category")),
            [()] * len(table),
            Symbols(vocabulary, grid.ravel().astype(np.int32), 3 * np.arange(len(grid) + 1)),
            tagged=True,
            synthetic=True,
            notes=(
                "The children are synthetic: they say a word sooner if it is frequent"
                + (", and if it keeps to its frames." if self.options.effect else "."),
            ),
            child_speech=table_of(said) if said else None,
        )

    def _sessions(self, child: str) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each session, the utterances heard and the words that the child says."""
        rng, size = rng_for(self.seed, "synthetic-children", child), self.options.utterances
        weights = 1 / (10 + rng.permutation(_WORDS))
        consistency = rng.random(_WORDS)
        pull = _START + self.options.effect * (consistency - 0.5) * 12**0.5
        heard, says = np.zeros(_WORDS), np.zeros(_WORDS, bool)
        sessions = []
        for _ in _AGES:
            says |= (heard > 0) & (rng.random(_WORDS) < expit(pull + np.log(heard.clip(1))))
            words = rng.choice(_WORDS, size, p=weights / weights.sum())
            at_home = rng.random(size) < consistency[words]
            classes = np.where(at_home, words % _CLASSES, rng.integers(_CLASSES, size=size))
            before, after = _WORDS + _FRAMES * classes + rng.integers(_FRAMES, size=(2, size))
            grid = np.column_stack([before, words, after + _CLASSES * _FRAMES])
            sessions.append((grid, np.flatnonzero(says)))
            heard += np.bincount(words, minlength=_WORDS)
        return sessions


def _numbers(table: pd.DataFrame) -> pd.Series:
    return (table.groupby("transcript").cumcount() + 1).astype(str)

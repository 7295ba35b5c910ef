"""Transitional probabilities (Saffran, Aslin and Newport, 1996), as wordseg cuts by them."""

from collections import Counter
from itertools import pairwise
from typing import Annotated, Any, Literal

from firstwords.agents.memories.segmenters.segmenting import Segmenting
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.utterance import Utterance

_PAUSE = " "  # stands at both ends of an utterance


class Transitions(Segmenting):
    """Cuts where one phoneme predicts the next poorly."""

    about = (
        "It counted pairs of neighbouring phonemes, with the pause between utterances as one more "
        "phoneme, and cut where their transitional probability was low {@saffran1996}, by the "
        "rules of wordseg {@bernard2020}."
    )
    details = (
        Detail(
            "An utterance's familiarity was the mean transitional probability within it.",
            when=lambda study: study.asked_familiarity,
        ),
    )

    class Options(Settings):
        direction: Annotated[
            Literal["forward", "backward"], Label("the direction of the probabilities")
        ] = "forward"
        """The probability of a phoneme given the one before it, or given the one after."""
        threshold: Annotated[
            Literal["relative", "absolute"],
            Label(
                "where it cut",
                {"relative": "at each dip", "absolute": "at or below the mean of all pairs"},
            ),
        ] = "relative"
        """Cut where the probability is below both its neighbours, or where it is no more than the
        mean of all the pairs heard."""

    options: Options

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.phonemes: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()

    def learn(self, utterance: Utterance) -> None:
        if utterance.phonemes:
            self.phonemes.update((_PAUSE, *utterance.phonemes))
            self.pairs.update(pairwise((_PAUSE, *utterance.phonemes, _PAUSE)))

    def probabilities(self, phonemes: tuple[str, ...]) -> list[float]:
        """Before each phoneme, and after the last."""
        given = 0 if self.options.direction == "forward" else 1
        pairs = pairwise((_PAUSE, *phonemes, _PAUSE))
        return [self.pairs[pair] / (self.phonemes[pair[given]] or 1) for pair in pairs]

    def word_boundaries(self, utterance: Utterance) -> list[int]:
        before = self.probabilities(utterance.phonemes)
        places = range(1, len(utterance.phonemes))
        if self.options.threshold == "relative":
            return [i for i in places if before[i - 1] > before[i] < before[i + 1]]
        # The probabilities of each phoneme's pairs add up to 1.
        mean = len(self.phonemes) / (len(self.pairs) or 1)
        return [i for i in places if before[i] <= mean]

    def familiarity(self, utterance: Utterance) -> float:
        within = self.probabilities(utterance.phonemes)[1:-1]
        return sum(within) / (len(within) or 1)

"""Finding the words in held-out utterances of unbroken phonemes, with learning off."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from firstwords.agents.ears.word_finder import boundaries_found, segmenter_of
from firstwords.agents.memory import Load
from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.rarity import FEW
from firstwords.encoders.phonemes import Phonemes
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.items import ItemProbe
from firstwords.simulation.probes.probe import Measure, Moment, Situation, SplitOptions
from firstwords.simulation.probes.sounds import cuts as scoring
from firstwords.simulation.results.displays import Listing, MeasurePlot, MeasureTable
from firstwords.simulation.results.quantity import Quantity

UNITS = ("token", "boundary", "type")
BASELINES = {
    "utterances": prose("Each utterance as a word"),
    "syllables": prose("Each syllable as a word"),
    "random": prose("Random cuts"),
}
_STRETCHES = 100  # of neighbouring utterances, which are the items
_MOST_LISTED = 15
_PRIVATE = prose(f"In real speech, none is listed from under {FEW} different utterances.")


def _measures() -> dict[str, Quantity]:
    measures = {}
    for unit in UNITS:
        name = unit.capitalize()
        measures[f"{unit}_f"] = Quantity(
            f"{name} F",
            0,
            1,
            chance=f"{unit}_f_random",
            baselines=(f"{unit}_f_utterances", f"{unit}_f_syllables"),
            headline="all" if unit == "token" else None,
        )
        for score in ("precision", "recall"):
            measures[f"{unit}_{score}"] = Quantity(f"{name} {score}", 0, 1)
        for baseline, label in BASELINES.items():
            measures[f"{unit}_f_{baseline}"] = Quantity(label, 0, 1)
    return measures


class Segmentation(ItemProbe):
    """Precision, recall and F of the words that a segmenter finds, as wordseg scores them."""

    about = (
        "It asked for the words of held-out utterances, with learning off, and scored them as "
        "wordseg does {@bernard2020}. A token was right if both its ends were. Boundaries were "
        "scored without the edges of utterances. Types were the distinct words of those "
        "utterances."
    )
    details = (
        Detail(
            "The baselines took each utterance as a word, took each syllable of the true words "
            "as a word, or made the true number of cuts at random places."
        ),
        Detail(
            f"The test items were up to {_STRETCHES} stretches of neighbouring utterances. Each "
            "had its share of the overall score, by linearising that ratio."
        ),
    )
    measures = _measures()
    title = "Word segmentation"
    shows = (
        MeasurePlot(
            "token_f",
            caption="Token F on held-out utterances: a word counts only if both its ends are "
            "right. Chance is the true number of cuts, made at random.",
        ),
        MeasurePlot("boundary_f", caption="Boundary F, without the edges of utterances."),
        *(
            MeasureTable(
                {
                    f"{unit}_precision": "precision",
                    f"{unit}_recall": "recall",
                    f"{unit}_f": "F",
                    f"{unit}_f_utterances": "F of whole utterances",
                    f"{unit}_f_syllables": "F of syllables",
                    f"{unit}_f_random": "F of random cuts",
                },
                caption=f"{unit.capitalize()} scores at the end, beside three baselines.",
            )
            for unit in UNITS
        ),
        Listing("commonest words", caption=f"The words found most often at the end. {_PRIVATE}"),
        Listing("commonest errors", caption=f"The commonest errors at the end. {_PRIVATE}"),
    )
    holds_out_the_end = True

    Options = SplitOptions

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        corpus = situation.corpus
        if not corpus.phonemes:
            how = prose(" Name its language, as in --set corpus.phonemise=en-gb.")
            raise InputError(
                f"it needs phonemes, and {corpus.source} is {corpus.medium}."
                + (how if corpus.medium == "text" else "")
            )
        held_out = situation.dataset.rows(options.split)
        if not len(held_out):
            key = "dev" if options.split == "dev" else "last"
            raise InputError(
                f"there is no {options.split} utterance. Set corpus.split.{key}, say to 0.2."
            )
        self.rows = situation.chosen(held_out)
        if not (corpus.tokens[self.rows] > 1).any():
            raise InputError(f"no {options.split} utterance that is asked for has several words.")

        count = min(_STRETCHES, len(held_out))
        stretch = np.searchsorted(held_out, self.rows) * count // len(held_out)
        numbers, self._stretch = np.unique(stretch, return_inverse=True)
        self.names = [f"stretch {number + 1}" for number in numbers]
        self.speakers = [""] * len(numbers)
        self.groups = {}
        self._cuts: np.ndarray | None = None

    def objection(self, memory: Any) -> str | None:
        return None if segmenter_of(memory) else "finds no words, and has no words_from"

    @cached_property
    def _phonemes(self) -> Phonemes:
        assert self.situation.corpus.phonemes
        return self.situation.corpus.phonemes.take(self.rows)

    @cached_property
    def _questions(self) -> list[Utterance]:
        return self.situation.utterances(self.rows)

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        segmenter = segmenter_of(memory)
        firsts = self._phonemes.symbols.offsets[:-1].tolist()
        cuts = scoring.utterance_cuts(self._phonemes)
        places = []
        for first, question in zip(firsts, self._questions, strict=True):
            places += [first + place for place in boundaries_found(segmenter, question)]
        cuts[places] = True
        self._cuts = cuts

        of_items = {}
        for unit, tally in scoring.tallies(self._phonemes, cuts).items():
            for score, (above, below) in tally.ratios().items():
                if unit == "type":
                    yield Measure(f"type_{score}", float(above / below))
                else:
                    of_items[f"{unit}_{score}"] = self._shares(above, below)
        yield from self.record(of_items)
        yield from self._baselines

    def _shares(self, above: np.ndarray, below: np.ndarray) -> np.ndarray:
        """A score for each stretch, whose mean is the overall ratio and whose spread is its own."""
        if not below.any():  # the precision of no boundaries
            return np.full(len(self.names), np.nan)
        above = np.bincount(self._stretch, above)
        below = np.bincount(self._stretch, below)
        ratio = above.sum() / below.sum()
        return ratio + (above - ratio * below) / below.mean()

    @cached_property
    def _baselines(self) -> list[Measure]:
        phonemes = self._phonemes
        ways = {
            "utterances": scoring.utterance_cuts(phonemes),
            "syllables": scoring.syllable_cuts(phonemes),
            "random": scoring.random_cuts(phonemes, rng_for(0, "random cuts")),
        }
        measures = []
        for baseline, cuts in ways.items():
            for unit, tally in scoring.tallies(phonemes, cuts).items():
                above, below = tally.ratios()["f"]
                measures.append(Measure(f"{unit}_f_{baseline}", above.sum() / below.sum()))
        return measures

    def tables(self) -> Mapping[str, Any]:
        words, errors = [], []
        if self._cuts is not None and self.situation.pictured:
            discreet = not self.situation.corpus.synthetic
            words = scoring.commonest_words(self._phonemes, self._cuts, discreet)
            errors = scoring.commonest_errors(self._phonemes, self._cuts, discreet)
        true_words = set(self.situation.corpus.symbols.vocabulary)
        lexicon = pd.DataFrame(
            [(word, times, "yes" if word in true_words else "no") for word, times in words],
            columns=["word", "times", "a true word"],
        )
        mistakes = pd.DataFrame(
            [(" ".join(c.true), " ".join(c.found), c.error, times) for c, times in errors],
            columns=["said", "found", "error", "times"],
        )
        return {
            "lexicon": lexicon,
            "commonest words": lexicon.head(_MOST_LISTED),
            "commonest errors": mistakes.head(_MOST_LISTED),
        }

    def working_bytes(self, load: Load) -> int:
        return 1000 * len(self.rows) + 400 * int(self.situation.corpus.tokens[self.rows].sum())

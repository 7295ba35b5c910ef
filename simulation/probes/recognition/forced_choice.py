"""The test given to people: pick the referent from a few alternatives."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from typing import Annotated, Any, Literal

import numpy as np
from scipy.special import comb

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.probes.probe import Moment, Situation
from firstwords.simulation.probes.recognition.accuracy import ACCURACY, BASELINES, Accuracy, HeldOut
from firstwords.simulation.probes.recognition.choice import Alternatives, Choice, chances
from firstwords.simulation.results.displays import Bespoke


def chance_of_winning(below: np.ndarray, tied: np.ndarray, foils: np.ndarray, k: int) -> np.ndarray:
    """The mean over all draws of k - 1 foils, of which `below` score less and `tied` the same."""
    wins = sum(comb(tied, t) * comb(below, k - 1 - t) / (t + 1) for t in range(k))
    return wins / comb(foils, k - 1)


class ForcedChoice(Accuracy):
    """How often the keyword is picked over its foils: those that the corpus names in a `foils`
    column, or else k - 1 others, averaged over every choice of them."""

    about = "It was a forced choice on held-out utterances, with nothing in view."
    details = (
        Detail(
            "A test that named its foils offered those, whatever the number of alternatives.",
            when=lambda study: "foils" in study.corpus_columns,
        ),
        Detail(
            "Where no foils were named, accuracy was averaged over every possible set of them.",
            when=lambda study: study.alternatives != "all",
        ),
        Detail(
            "The learner chose the alternative with the highest score.",
            when=lambda study: study.rule == "best",
        ),
        Detail(
            "The learner chose in proportion to the positive scores, raised to an exponent.",
            when=lambda study: study.rule == "proportional",
        ),
    )
    measures = {"accuracy": replace(ACCURACY, label=prose("Forced-choice accuracy")), **BASELINES}
    title = "Keyword recognition by forced choice"
    shows = (Bespoke("accuracy"),)
    sweepable = ("alternatives", "rule", "exponent", "lapse")
    keeps_confusions = False

    class Options(Choice, HeldOut):
        alternatives: Annotated[
            Alternatives | Literal["all"],
            Label("the number of alternatives", {"all": "all the objects"}),
        ] = 4
        """k: the keyword and its foils, where none are named. `all` is every object."""
        rule: Annotated[
            Literal["best", "proportional"],
            Label(
                "the rule for choosing", {"proportional": "proportional", "best": "highest score"}
            ),
        ] = "best"
        """Pick the best score, or pick in proportion to the scores above 0 (Luce's rule). Unless
        this is given as `best`, a learner's own `choice` fills in what the probe leaves out."""

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        if options.rule == "best":
            options.refuse("exponent", "the rule is `best`")
        corpus = situation.corpus
        cells = corpus.table["foils"].iloc[self.rows] if "foils" in corpus.table else ()
        foils = {i: cell.split("|") for i, cell in enumerate(cells) if cell}
        self._offered = situation.referents.with_new(x for names in foils.values() for x in names)
        place = {name: i for i, name in enumerate(self._offered.vectors)}
        self._foils = {i: [place[x] for x in names] for i, names in foils.items()}
        most = len(place) - self.guesses.max() + 1
        drawn = options.alternatives != "all" and len(foils) < len(self.rows)
        if drawn and options.alternatives > most:
            raise InputError(
                f"alternatives is {options.alternatives}, but the keywords allow {most}."
            )

    def item_scores(self, memory: Any, moment: Moment) -> np.ndarray:
        return self._choices(map(partial(self._offered.ask, memory), self.questions, self.rows))

    def _with_fixed_scores(self, scores: np.ndarray) -> np.ndarray:
        scores = np.append(scores, np.zeros(len(self._offered.vectors) - len(scores)))
        return self._choices(repeat(scores, len(self.rows)))

    def _choices(self, answers: Iterator[np.ndarray]) -> np.ndarray:
        """The score of each item, from each utterance's scores for all the objects."""
        credits, first = [], 0
        for _, truth in self._batches():
            scores = np.array(list(islice(answers, len(truth))))
            truth = np.hstack([truth, np.zeros_like(scores[:, truth.shape[1] :], bool)])
            foil, named = ~truth, np.zeros(len(truth), bool)
            for i in range(len(truth)) if self._foils else ():
                if own := self._foils.get(first + i):
                    foil[i], named[i] = np.isin(np.arange(foil.shape[1]), own), True
            utterance = np.nonzero(truth)[0]
            k = foil.sum(axis=1) + 1
            if self.options.alternatives != "all":
                k[~named] = self.options.alternatives
            credits.append(
                self._picked(scores[truth], scores[utterance], foil[utterance], k[utterance])
            )
            first += len(truth)
        return np.concatenate(credits)

    def _picked(
        self, target: np.ndarray, rivals: np.ndarray, foil: np.ndarray, k: np.ndarray
    ) -> np.ndarray:
        right, foils, lapse = np.empty(len(target)), foil.sum(axis=1), float(self.options.lapse)
        if self.options.rule == "proportional":
            offered = np.column_stack([np.ones(len(target), bool), foil])
            scores, offsets = np.column_stack([target, rivals])[offered], np.cumsum([0, *foils + 1])
            return chances(scores, offsets, k, float(self.options.exponent), lapse)
        below = ((rivals < target[:, None]) & foil).sum(axis=1)
        tied = ((rivals == target[:, None]) & foil).sum(axis=1)
        for size in np.unique(k):
            same = k == size
            right[same] = chance_of_winning(below[same], tied[same], foils[same], size)
        return (1 - lapse) * right + lapse / k

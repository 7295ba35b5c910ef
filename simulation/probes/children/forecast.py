"""Which words will a child say next? Weights for the cues, AUCs, and an interval on their gain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

# The fewest words said, and not said, from which an AUC or a weight is taken.
FEWEST = 5


@dataclass(frozen=True, eq=False)
class Question:
    """The words that a child has heard and not yet said at one age, and which she says next.

    `cues` is words x surface cues, with log frequency first. `control` is `knowledge` as random
    vectors would have it.
    """

    age: float
    words: np.ndarray
    cues: np.ndarray
    knowledge: np.ndarray
    control: np.ndarray
    said: np.ndarray

    @property
    def answerable(self) -> bool:
        return min(self.said.sum(), (~self.said).sum()) >= FEWEST

    def predictors(self, added: str | None) -> np.ndarray:
        """In standard deviations among these words, so that ages and children can be pooled."""
        columns = np.column_stack([self.cues, *([getattr(self, added)] if added else [])])
        spread = columns.std(axis=0)
        return (columns - columns.mean(axis=0)) / np.where(spread > 1e-9, spread, np.inf)


_PER_WORD = ("words", "cues", "knowledge", "control", "said")


def stacked(questions: Sequence[Question]) -> dict[str, np.ndarray]:
    """Questions as they are saved: arrays with a row for each age and word."""
    ages = np.concatenate([np.full(len(x.words), x.age, float) for x in questions])
    columns = {name: np.concatenate([getattr(x, name) for x in questions]) for name in _PER_WORD}
    return {"age": ages, **columns}


def unstacked(arrays: Mapping[str, np.ndarray]) -> list[Question]:
    return [
        Question(age, *(arrays[name][arrays["age"] == age] for name in _PER_WORD))
        for age in np.unique(arrays["age"]).tolist()
    ]


Scores = dict[str, np.ndarray]  # for each way to predict, a score for each word
Weights = dict[str, np.ndarray]  # for each way to predict, a weight for each cue
_ADDED = {"auc_surface": None, "auc": "knowledge", "auc_random": "control"}


def weights(known: Sequence[Question]) -> Weights:
    """Logistic regressions on questions whose answers are known, with an intercept for each."""
    (found,) = weights_from_each(known, [np.ones(len(known), bool)])
    return found


def weights_from_each(known: Sequence[Question], subsets: Sequence[np.ndarray]) -> list[Weights]:
    """The weights from each subset, which is a mask of the questions."""
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    said = np.concatenate([x.said for x in known])
    which = np.repeat(np.arange(len(known)), [len(x.said) for x in known])
    intercepts = sparse.eye_array(len(known), format="csr")[which]
    found: list[Weights] = [{} for _ in subsets]
    for name, added in _ADDED.items():
        cues = np.concatenate([x.predictors(added) for x in known])
        design = sparse.hstack([sparse.csr_array(cues), intercepts], format="csr")
        # A fit has one optimum, so starting from the last changes only the number of steps.
        model = LogisticRegression(solver="newton-cholesky", tol=1e-8, warm_start=True)
        for subset, of_subset in zip(subsets, found, strict=True):
            rows = subset[which]
            model.fit(design[rows], said[rows])
            of_subset[name] = model.coef_[0, : cues.shape[1]].copy()
    return found


def predict(question: Question, fitted: Weights) -> Scores:
    # Rounded, so that a tie is not broken by the order of a sum.
    scores = {x: (question.predictors(added) @ fitted[x]).round(10) for x, added in _ADDED.items()}
    return {"auc_frequency": question.cues[:, 0], **scores}


def auc(scores: np.ndarray, said: np.ndarray) -> tuple[float, np.ndarray]:
    """The chance that a word said outscores one not said, and each word's pull on that figure."""
    placed = np.empty(len(said))
    for side in (said, ~said):
        others = np.sort(scores[~side])
        below, up_to = others.searchsorted(scores[side]), others.searchsorted(scores[side], "right")
        placed[side] = (below + up_to) / (2 * len(others))
    area = placed[said].mean()
    return float(area), np.where(
        said, (placed - area) / said.sum(), (1 - placed - area) / (~said).sum()
    )


class Gain(NamedTuple):
    mean: float
    low: float
    high: float


def gain(answers: Sequence[tuple[Question, Scores]], of: str = "auc") -> Gain:
    """The mean over ages of an AUC minus that of surface cues, with a 95% interval over words.

    The variance is DeLong's, but a word that is asked about at several ages counts once.
    """
    gains, pulls = [], []
    for question, scores in answers:
        (full, pull), (base, base_pull) = (
            auc(scores[x], question.said) for x in (of, "auc_surface")
        )
        gains.append(full - base)
        pulls.append((pull - base_pull) / len(answers))
    _, word = np.unique(np.concatenate([x.words for x, _ in answers]), return_inverse=True)
    # Nearly all the variance is in the rarer outcome, so its words are the degrees of freedom.
    said = np.concatenate([x.said for x, _ in answers])
    n = min(len(np.unique(word[side])) for side in (said, ~said))
    variance = np.sum(np.bincount(word, np.concatenate(pulls)) ** 2) * n / (n - 1)
    half, mean = float(stdtrit(n - 1, 0.975) * variance**0.5), float(np.mean(gains))
    return Gain(mean, mean - half, mean + half)


def scored(answers: Sequence[tuple[Question, Scores]]) -> dict[str, float]:
    """Each AUC as a mean over these ages, and the gains with their intervals."""
    found = {
        name: float(np.mean([auc(scores[name], x.said)[0] for x, scores in answers]))
        for name in ("auc", "auc_frequency", "auc_surface", "auc_random")
    }
    # Weights from elsewhere cost a little even for a useless cue, and an interval that takes them
    # as given would often lie wholly below 0. So it also covers weights fitted in hindsight.
    fitted = weights([x for x, _ in answers])
    hindsight = [(x, predict(x, fitted)) for x, _ in answers]
    for name, of in (("gain", "auc"), ("random_gain", "auc_random")):
        mean, low, high = gain(answers, of)
        found |= {
            name: mean,
            f"{name}_low": low,
            f"{name}_high": max(high, gain(hindsight, of).high),
        }
    return found

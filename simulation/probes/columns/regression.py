"""What explains a column's activation? (ACORNS, section III-E)"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from firstwords.agents.memory import Columns, Load
from firstwords.encoders.basics.describing import Detail, Label, Study, on_text
from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.columns.concepts import KINDS_OF_COLUMN, ColumnProbe
from firstwords.simulation.probes.probe import Measure, Moment, ProbeOptions, Situation
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_MOST_UTTERANCES = 5000
_MOST_FRAGMENTS = 200
_ACTIVE = 1e-4  # a column with less of all the activation has nothing to explain


def _predict(X: np.ndarray, Y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Least squares of least norm, whose predictions collinear predictors do not disturb."""
    centre, mean = X.mean(axis=0), Y.mean(axis=0)
    return mean + (at - centre) @ np.linalg.lstsq(X - centre, Y - mean, rcond=1e-9)[0]


def explained(X: np.ndarray, Y: np.ndarray, folds: np.ndarray | None = None) -> np.ndarray:
    """R² for each column of Y; with `folds`, of predictions for the fold left out."""
    if folds is None:
        predicted = _predict(X, Y, X)
    else:
        predicted = np.empty_like(Y)
        for out in (folds == k for k in np.unique(folds)):
            predicted[out] = _predict(X[~out], Y[~out], X[out])
    return 1 - ((Y - predicted) ** 2).sum(axis=0) / (len(Y) * Y.var(axis=0))


def _dummies(present: Sequence[set[str]], names: Sequence[str]) -> np.ndarray:
    place = {name: i for i, name in enumerate(names)}
    dummies = np.zeros((len(present), len(names)), bool)
    for row, labels in zip(dummies, present, strict=True):
        row[[place[label] for label in labels if label in place]] = True
    return dummies


def predictors(corpus: Corpus, rows: np.ndarray, frequent: float) -> dict[str, np.ndarray]:
    """A matrix of dummies for each family of predictors that the corpus has."""
    families = {
        "keywords": _dummies([set(corpus.keywords[row]) for row in rows], corpus.keyword_names)
    }
    sentences: list[Sequence[str]] = []
    if corpus.medium == "text":
        sentences = [corpus.symbols[row] for row in rows]
    elif "text" in corpus.table:
        sentences = [re.findall(r"[\w']+", fold(text)) for text in corpus.table["text"].iloc[rows]]
    fragments = [
        {*words, *map(" ".join, zip(words, words[1:], strict=False))} for words in sentences
    ]
    keywords = set(map(fold, corpus.keyword_names))
    counts = Counter(x for found in fragments for x in found - keywords)
    common = sorted(
        (x for x in counts if counts[x] >= frequent * len(rows)), key=lambda x: (-counts[x], x)
    )
    if common:
        families["words"] = _dummies(fragments, common[:_MOST_FRAGMENTS])
    for column in ("speaker", "sex"):
        # What does not vary explains nothing, and is no finding about speakers.
        if column in corpus.table and np.ptp(codes := corpus.factor(column)[0][rows]):
            families[column] = codes[:, None] == np.unique(codes)
    return families


def _has_words(study: Study) -> bool:
    return on_text(study) or "text" in study.corpus_columns


class Regression(ColumnProbe):
    """Regress activations on keywords, frequent words and word pairs, speaker and sex.

    The fit is by least squares of least norm, so collinear predictors do no harm. Speaker and sex
    are predictors only if they vary. Columns with under 0.01% of all activation are left out.
    """

    about = (
        "It followed {@gubian2010:t}, and regressed each column's activation in the utterances "
        "heard (at most 5,000) on their keywords, and on speaker and sex where these varied. The "
        "fit was by least squares, and was also cross-validated."
    )
    details = (Detail("Frequent words and word pairs were predictors too.", when=_has_words),)

    needs_history = True
    measures = {
        "r2": Quantity("R²", 0, 1),
        "r2_cv": Quantity("Cross-validated R²", high=1),
        "r2_own_keyword": Quantity("R², own keyword alone", 0, 1),
        **{
            f"r2_cv_{family}": Quantity(f"Cross-validated R², {family} alone", high=1)
            for family in ("keywords", "words", "speaker", "sex")
        },
    }
    title = "What activates a column"
    shows = (Bespoke("regression"),)
    measures = {name: replace(x, groups=KINDS_OF_COLUMN) for name, x in measures.items()}

    class Options(ProbeOptions):
        frequent: Annotated[
            float,
            Field(gt=0, le=1),
            Label(
                "the least share of the utterances with a frequent word or pair",
                form="%",
                when=_has_words,
            ),
        ] = 0.05
        """The share of utterances in which a word or word pair must occur to be a predictor."""
        folds: Annotated[int, Field(ge=2, le=100), Label("the number of folds")] = 10
        """The folds of the cross-validation."""

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        if situation.corpus.medium != "text" and "text" not in situation.corpus.table:
            options.refuse("frequent", f"{situation.corpus.source} has no text column")
        self._arrays: dict[str, Any] = {}

    def bytes_needed(self, memory: Any, load: Load) -> int:
        rows, columns = min(_MOST_UTTERANCES, load.utterances), len(memory.column_mass())
        # Least squares holds the centred predictors up to three times.
        fitting = rows * (24 * (len(self.keywords) + _MOST_FRAGMENTS) + 40 * columns + 700)
        return self.owners_bytes(memory) + fitting + len(self.moments) * 1000 * (columns + 10)

    def look(self, memory: Columns, moment: Moment) -> Iterator[Measure]:
        """On the utterances heard so far, as in the paper."""
        rng = np.random.default_rng(self.situation.seed)
        rows = rng.permutation(np.unique(self.situation.stream.rows[: moment.utterances]))
        rows = rows[:_MOST_UTTERANCES]
        if len(rows) < 2 * self.options.folds:
            return
        H = np.array([memory.activations(x) for x in self.situation.utterances(rows)])
        columns = np.flatnonzero((H.sum(axis=0) > _ACTIVE * H.sum()) & (np.ptp(H, axis=0) > 0))
        H, owners = H[:, columns], self.owners(memory, moment)[columns]
        families = predictors(self.situation.corpus, rows, self.options.frequent)
        X, folds = np.hstack(list(families.values())), np.arange(len(rows)) % self.options.folds
        found = {"r2": explained(X, H), "r2_cv": explained(X, H, folds)}
        found |= {f"r2_cv_{name}": explained(x, H, folds) for name, x in families.items()}
        own = [
            explained(families["keywords"][:, [k]], H[:, [i]])[0] if k >= 0 else np.nan
            for i, k in enumerate(owners)
        ]
        found["r2_own_keyword"] = np.array(own)
        self._arrays = found | {"columns": columns, "owners": owners, "keywords": self.keywords}
        kinds = {"keyword columns": owners >= 0, "other columns": owners < 0}
        for name, values in found.items():
            known = ~np.isnan(values)
            if known.any():
                yield Measure(name, values[known].mean())
            for kind, member in kinds.items():
                if (known & member).any():
                    yield Measure(name, values[member].mean(), "column_kind", kind)
            if name in ("r2", "r2_cv"):
                yield from (
                    Measure(name, x, "column", str(j + 1))
                    for j, x in zip(columns, values, strict=True)
                )

    def arrays(self) -> Mapping[str, Any]:
        return self._arrays

"""What a run found, without the names that would give an utterance or a path away."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

import numpy as np

from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.paths import existing, is_absolute, short_names
from firstwords.encoders.corpora.rarity import FEW, keyword_aliases, word_aliases
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.schedules.dataset import Dataset

Arrays = dict[str, np.ndarray]
_LABELS = ("items/", "arrays/")  # the arrays that probes fill
_OF_KEYWORDS = ("/keywords", "/levels/keyword", "/features")


def discreet(measures: list[tuple], arrays: Arrays, corpus: Corpus) -> tuple[list[tuple], Arrays]:
    """Only names change. A measure ends with its grouping, its group and its value."""
    texts = {
        name: array
        for name, array in arrays.items()
        if array.dtype.kind == "U" and name.startswith(_LABELS)
    }
    labels = {str(measure[-2]) for measure in measures}
    for array in texts.values():
        labels.update(array.ravel().tolist())
    paths = short_names(label for label in labels if _is_path(label))
    keywords = keyword_aliases(corpus)

    renamed = {}
    for name, array in texts.items():
        if name.endswith(_OF_KEYWORDS):
            array = _renamed(array, keywords)
        elif name.endswith("/neighbours") and corpus.medium == "text":
            array = _renamed(array, _seldom_heard(corpus))
        renamed[name] = _renamed(array, paths)
    if keywords or paths:
        measures = [
            (*rest, by, (keywords if by in ("keyword", "word") else paths).get(group, group), value)
            for *rest, by, group, value in measures
        ]
    return measures, arrays | renamed


def discreet_notes(dataset: Dataset) -> Iterator[Note | str]:
    """A list of keywords could be the meanings of one utterance."""
    for remark in dataset.notes:
        if dataset.corpus.has_meanings and isinstance(remark, Note) and remark.what == "shared":
            remark = remark.saved_with(which="withheld") if "which" in remark.values else remark
        yield remark


def _seldom_heard(corpus: Corpus) -> dict[str, str]:
    """Words that were only ever said together are each other's nearest neighbours."""
    times = dict(zip(corpus.symbols.vocabulary, corpus.symbols.frequencies.tolist(), strict=True))
    return {word: alias for word, alias in word_aliases(corpus).items() if times[word] < FEW}


def _is_path(label: str) -> bool:
    """A condition may be called /ba/_same, and hypotheses need its name."""
    if label[:1] not in "/\\" and label[1:2] != ":":
        return False
    return is_absolute(label) and bool(PureWindowsPath(label).suffix or existing(label))


def _renamed(array: np.ndarray, names: dict[str, str]) -> np.ndarray:
    if not names:
        return array
    labels = [names.get(label, label) for label in array.ravel().tolist()]
    return np.array(labels, str).reshape(array.shape)

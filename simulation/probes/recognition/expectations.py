"""A learner's answers as pictures: what it expects to see, and what it takes for what."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from firstwords.encoders.pictures.gallery import LineUps
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.probe import Situation

_MOST_WORDS, _MOST_CONFUSIONS = 20, 10


def as_pictures(
    memory: Any, situation: Situation, rows: np.ndarray, questions: Sequence[Utterance]
) -> dict[str, np.ndarray]:
    """Arrays for the report. There are none unless the learner saw images that may be shown."""
    offers = situation.referents.line_up
    if not isinstance(offers, LineUps):
        return {}
    gallery = offers.gallery
    if gallery.looks is None:
        return {"pictures_withheld": np.array(True)} if gallery.withheld else {}
    expected: dict[str, list[list[float]]] = defaultdict(list)
    confused: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for row, question in zip(rows.tolist(), questions, strict=True):
        said, answer = situation.corpus.keywords[row], memory.keyword_scores(question)
        scores, offered = situation.referents.ask(memory, question, row), offers.pictures(row)
        foils = np.where(np.isin(gallery.keywords, said), -np.inf, scores)
        for word in said:
            expected[word].append([answer.get(name, 0.0) for name in gallery.features])
            right, picked = gallery.keywords.index(word), int(foils.argmax())
            if (scores > scores[right]).sum() >= len(said):
                confused[word, gallery.keywords[picked]].append((offered[right], offered[picked]))
    words = [word for word in gallery.keywords if word in expected][:_MOST_WORDS]
    weights = np.array([np.mean(expected[word], axis=0).clip(0) for word in words])
    totals = weights.sum(axis=1)[:, None, None, None]
    blends = np.tensordot(weights, gallery.looks, 1) / np.where(totals > 0, totals, np.nan)
    examples = [offers.pictures(int(rows[0]))[gallery.keywords.index(word)] for word in words]
    commonest = sorted(confused, key=lambda pair: -len(confused[pair]))[:_MOST_CONFUSIONS]
    return {
        "expected_words": np.array(words),
        "expected": blends.astype(np.float32),  # NaN where it expects nothing
        "examples": np.array([gallery.thumbnails[i] for i in examples]),
        "mistaken_words": np.array(commonest, str),
        "mistaken_times": np.array([len(confused[pair]) for pair in commonest], int),
        "mistaken": np.array([[gallery.thumbnails[i] for i in confused[x][0]] for x in commonest]),
    }

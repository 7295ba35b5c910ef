"""What a memory holds just now: its concept matrix, its associations or its nearest words.

Which of these is shown depends on what the memory offers, and not on the scenario's probes.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from firstwords.agents.memory import Columns, KeywordScores, WordVectors
from firstwords.encoders.basics.names import natural
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.probes.columns.concepts import concept_shares
from firstwords.simulation.probes.meanings.neighbours import nearest_now
from firstwords.simulation.probes.probe import Moment, Situation
from firstwords.simulation.probes.recognition.accuracy import Confusions, confusions_now

_MOST_ROWS = 24
_MOST_COLUMNS = 28
_MOST_WORDS = 10


@dataclass(frozen=True)
class Matrix:
    title: str
    caption: str
    rows: list[str]
    columns: list[str]
    shades: np.ndarray  # from 0 to 1


@dataclass(frozen=True)
class Nearest:
    words: dict[str, list[str]]
    among: int


def matrix_of(playback: Playback) -> Matrix | None:
    scenes = playback.watch.record.scenes[: playback.simulation.heard]
    times_in_view = Counter(chain.from_iterable(scenes))
    commonest = {keyword for keyword, _ in times_in_view.most_common(_MOST_ROWS)}
    keywords = [keyword for keyword in playback.corpus.keyword_names if keyword in commonest]
    matrix = _matrix(playback, keywords) if keywords else None
    if matrix and len(times_in_view) > len(keywords):
        caption = (
            f"{matrix.caption} Only the {len(keywords)} keywords most often in view are shown, of "
            f"{len(times_in_view):,}."
        )
        return replace(matrix, caption=caption)
    return matrix


def _matrix(playback: Playback, keywords: list[str]) -> Matrix | None:
    memory = playback.watch.memory
    if isinstance(memory, Columns):
        return _concepts(playback, memory, keywords)
    if not isinstance(memory, KeywordScores):
        return None
    if playback.planned.dataset.encodings[None].words:
        return _of_words(playback, memory, keywords)
    confusions = playback.since_last_look(_confusions)
    return _of_test_items(playback, confusions, keywords) if confusions else None


def nearest_words(playback: Playback) -> Nearest | None:
    """Of the words that the scenario's probes follow, or else those of the latest utterance."""
    memory = playback.watch.memory
    heard = playback.simulation.heard
    if not (heard and playback.corpus.has_transcripts and isinstance(memory, WordVectors)):
        return None
    run = playback.planned.run
    followed = []
    for name, probe in run.point.probes.items():
        followed += probe.cls.words_followed(run.materials[name])
    latest = playback.corpus.symbols[playback.watch.record.rows[heard - 1]]
    words = list(dict.fromkeys(followed or latest))[:_MOST_WORDS]
    if not words:
        return None
    options = [probe.options for probe in run.point.probes.values()]
    return Nearest(*nearest_now(memory, words, _situation(playback), _now(playback), options))


def _concepts(playback: Playback, memory: Columns, keywords: list[str]) -> Matrix:
    shares = concept_shares(memory, _situation(playback), _now(playback))
    shares = shares[_places(playback, keywords)]
    kept = np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:_MOST_COLUMNS])
    caption = "Each cell is the share of a keyword's concept that one column of the memory holds."
    if len(kept) < shares.shape[1]:
        caption += f" These are the {len(kept)} columns that hold most, of {shares.shape[1]:,}."
    columns = [str(column + 1) for column in kept]
    return Matrix("Concept matrix", caption, keywords, columns, shares[:, kept])


def _of_words(playback: Playback, memory: KeywordScores, keywords: list[str]) -> Matrix:
    corpus = playback.corpus
    said = corpus.symbols.take(playback.watch.record.rows[: playback.simulation.heard])
    commonest = np.argsort(-said.frequencies, kind="stable")[:_MOST_ROWS]
    words = [said.vocabulary[index] for index in commonest if said.frequencies[index]]
    words.sort(key=natural)
    scores = np.zeros((len(words), len(corpus.keyword_names)))
    for row, word in enumerate(words):
        answer = memory.keyword_scores(Utterance.from_words([word]))
        scores[row] = playback.run.code.referents.read(answer)
    scores -= scores.min(axis=1, keepdims=True)
    shades = scores / scores.max(axis=1, keepdims=True).clip(1e-300)
    caption = (
        "Each row shows what one of the commonest words, heard alone, calls up, from its weakest "
        "keyword to its strongest."
    )
    return Matrix("Associations", caption, words, keywords, shades[:, _places(playback, keywords)])


def _confusions(playback: Playback) -> Confusions | None:
    watch = playback.watch
    if not watch.measures:
        return None
    return confusions_now(watch.memory, _situation(playback), _now(playback), watch.probes.values())


def _of_test_items(playback: Playback, confusions: Confusions, keywords: list[str]) -> Matrix:
    """A memory that stores what it hears would know any utterance that it has just heard."""
    counts = confusions.counts[_places(playback, keywords)]
    has_items = counts.sum(axis=1) > 0
    tested = [keyword for keyword, has in zip(keywords, has_items, strict=True) if has]
    shares = counts[has_items] / counts[has_items].sum(axis=1, keepdims=True)
    caption = (
        f"Each row is a keyword's held-out {confusions.split} items, shared out by what the "
        f"learner took them for after {confusions.heard:,} utterances."
    )
    return Matrix("Associations", caption, tested, keywords, shares[:, _places(playback, keywords)])


def _places(playback: Playback, keywords: list[str]) -> list[int]:
    return [playback.corpus.keyword_names.index(keyword) for keyword in keywords]


def _situation(playback: Playback) -> Situation:
    return Situation(
        playback.planned.dataset,
        playback.watch.record,
        playback.run.code.referents,
        materials=None,
        seed=0,
        pictured=True,
        schedules={},
    )


def _now(playback: Playback) -> Moment:
    heard = playback.simulation.heard
    return Moment(heard, "utterances", False, heard, int(playback.watch.record.tokens[heard]))

"""What a memory holds just now: its concept matrix, its associations or its nearest words."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from firstwords.agents.memory import Columns, KeywordScores, WordVectors
from firstwords.encoders.basics.names import natural
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.probes.columns.concepts import concept_shares
from firstwords.simulation.probes.meanings.neighbours import Neighbours, WordProbe
from firstwords.simulation.probes.probe import Moment, Situation

_MOST_ROWS, _MOST_COLUMNS, _MOST_WORDS = 24, 28, 10


@dataclass(frozen=True)
class Matrix:
    title: str
    caption: str
    rows: list[str]
    columns: list[str]
    shades: np.ndarray  # from 0 to 1


def matrix_of(playback: Playback) -> Matrix | None:
    memory, heard = playback.watch.memory, playback.simulation.heard
    shown = Counter(word for scene in playback.watch.record.scenes[:heard] for word in scene)
    if not shown:
        return None
    common = {word for word, _ in shown.most_common(_MOST_ROWS)}
    keywords = [word for word in playback.corpus.keyword_names if word in common]
    if isinstance(memory, Columns):
        matrix = _concepts(playback, memory, keywords)
    elif isinstance(memory, KeywordScores):
        matrix = _associations(playback, memory, keywords)
    else:
        return None
    if len(shown) > len(keywords):
        cut = f" Only the {len(keywords)} keywords most often in view are shown, of {len(shown):,}."
        return replace(matrix, caption=matrix.caption + cut)
    return matrix


def nearest_words(playback: Playback) -> dict[str, list[str]]:
    """Of the words that the scenario's probes follow, or else those of the latest utterance."""
    memory, heard, run = playback.watch.memory, playback.simulation.heard, playback.planned.run
    if not (heard and playback.corpus.has_transcripts and isinstance(memory, WordVectors)):
        return {}
    followed = [
        token
        for name, probe in run.point.probes.items()
        if issubclass(probe.cls, WordProbe)
        for token in filter(None, run.materials[name].values())
    ]
    latest = playback.corpus.symbols[playback.watch.record.rows[heard - 1]]
    words = list(dict.fromkeys(followed or latest))[:_MOST_WORDS]
    if not words:
        return {}
    situation = replace(_situation(playback), materials={word: word for word in words})
    probe = Neighbours(Neighbours.Options(words=words), situation)
    list(probe.look(memory, _now(playback)))
    found = probe.arrays()["neighbours"][0].tolist()
    return {word: list(filter(None, near)) for word, near in zip(words, found, strict=True)}


def _concepts(playback: Playback, memory: Columns, keywords: list[str]) -> Matrix:
    shares = concept_shares(memory, _situation(playback), _now(playback))
    shares = shares[_places(playback, keywords)]
    kept = np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:_MOST_COLUMNS])
    caption = "Each cell is the share of a keyword's concept that one column of the memory holds."
    if len(kept) < shares.shape[1]:
        caption += f" These are the {len(kept)} columns that hold most, of {shares.shape[1]:,}."
    return Matrix("Concept matrix", caption, keywords, [str(x + 1) for x in kept], shares[:, kept])


def _associations(playback: Playback, memory: KeywordScores, keywords: list[str]) -> Matrix:
    corpus, record = playback.corpus, playback.watch.record
    said = record.rows[: playback.simulation.heard].tolist()
    if playback.planned.dataset.encodings[None].words:
        counts = Counter(word for row in said for word in corpus.symbols[row])
        rows = sorted((word for word, _ in counts.most_common(_MOST_ROWS)), key=natural)
        questions = [Utterance.from_words([word]) for word in rows]
        what = "one of the commonest words, heard alone,"
    else:
        latest = {word: row for row in said for word in record.keywords[row]}
        rows = [word for word in keywords if word in latest]
        questions = _situation(playback).utterances(np.array([latest[x] for x in rows], int))
        what = "the latest utterance about a keyword"
    scores = np.array(
        [playback.run.code.referents.read(memory.keyword_scores(x)) for x in questions]
    )
    scores = scores.reshape(len(rows), len(corpus.keyword_names))
    scores -= scores.min(axis=1, keepdims=True)
    shades = scores / scores.max(axis=1, keepdims=True).clip(1e-300)
    caption = f"Each row shows what {what} calls up, from its weakest keyword to its strongest."
    return Matrix("Associations", caption, rows, keywords, shades[:, _places(playback, keywords)])


def _places(playback: Playback, keywords: list[str]) -> list[int]:
    return [playback.corpus.keyword_names.index(word) for word in keywords]


def _situation(playback: Playback) -> Situation:
    dataset, record = playback.planned.dataset, playback.watch.record
    return Situation(
        dataset, record, playback.run.code.referents, None, 0, pictured=True, schedules={}
    )


def _now(playback: Playback) -> Moment:
    heard = playback.simulation.heard
    return Moment(heard, "utterances", False, heard, int(playback.watch.record.tokens[heard]))

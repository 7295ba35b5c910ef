"""What a memory holds just now: its concept matrix, its associations or its nearest words."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from firstwords.agents.memory import Columns, KeywordScores, WordVectors
from firstwords.encoders.basics.names import natural
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.probes.columns.concepts import concept_shares
from firstwords.simulation.probes.meanings.neighbours import Neighbours, WordProbe
from firstwords.simulation.probes.probe import Moment, Situation
from firstwords.simulation.probes.recognition.accuracy import Accuracy

_MOST_ROWS, _MOST_COLUMNS, _MOST_WORDS = 24, 28, 10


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
    memory, heard = playback.watch.memory, playback.simulation.heard
    shown = Counter(chain.from_iterable(playback.watch.record.scenes[:heard]))
    if not shown:
        return None
    common = {word for word, _ in shown.most_common(_MOST_ROWS)}
    keywords = [word for word in playback.corpus.keyword_names if word in common]
    if isinstance(memory, Columns):
        matrix = _concepts(playback, memory, keywords)
    elif not isinstance(memory, KeywordScores):
        return None
    elif playback.planned.dataset.encodings[None].words:
        matrix = _of_words(playback, memory, keywords)
    elif tested := playback.since_last_look(_tested):
        matrix = _of_test_items(playback, tested, keywords)
    else:
        return None
    if len(shown) > len(keywords):
        cut = f" Only the {len(keywords)} keywords most often in view are shown, of {len(shown):,}."
        return replace(matrix, caption=matrix.caption + cut)
    return matrix


def nearest_words(playback: Playback) -> Nearest | None:
    """Of the words that the scenario's probes follow, or else those of the latest utterance."""
    memory, heard, run = playback.watch.memory, playback.simulation.heard, playback.planned.run
    if not (heard and playback.corpus.has_transcripts and isinstance(memory, WordVectors)):
        return None
    probes = {k: x for k, x in run.point.probes.items() if issubclass(x.cls, WordProbe)}
    followed = [token for name in probes for token in filter(None, run.materials[name].values())]
    latest = playback.corpus.symbols[playback.watch.record.rows[heard - 1]]
    words = list(dict.fromkeys(followed or latest))[:_MOST_WORDS]
    if not words:
        return None
    own = (x.options for x in probes.values() if issubclass(x.cls, Neighbours))
    options = next(own, Neighbours.Options(words=words))
    probe = Neighbours(options, replace(_situation(playback), materials={x: x for x in words}))
    list(probe.look(memory, _now(playback)))
    found = (list(filter(None, x)) for x in probe.arrays()["neighbours"][0].tolist())
    return Nearest(dict(zip(words, found, strict=True)), options.among)


def _concepts(playback: Playback, memory: Columns, keywords: list[str]) -> Matrix:
    shares = concept_shares(memory, _situation(playback), _now(playback))
    shares = shares[_places(playback, keywords)]
    kept = np.sort(np.argsort(-shares.max(axis=0), kind="stable")[:_MOST_COLUMNS])
    caption = "Each cell is the share of a keyword's concept that one column of the memory holds."
    if len(kept) < shares.shape[1]:
        caption += f" These are the {len(kept)} columns that hold most, of {shares.shape[1]:,}."
    return Matrix("Concept matrix", caption, keywords, [str(x + 1) for x in kept], shares[:, kept])


def _of_words(playback: Playback, memory: KeywordScores, keywords: list[str]) -> Matrix:
    corpus = playback.corpus
    said = corpus.symbols.take(playback.watch.record.rows[: playback.simulation.heard])
    common = np.argsort(-said.frequencies, kind="stable")[:_MOST_ROWS]
    rows = sorted((said.vocabulary[i] for i in common if said.frequencies[i]), key=natural)
    answers = (memory.keyword_scores(Utterance.from_words([word])) for word in rows)
    scores = np.array(list(map(playback.run.code.referents.read, answers)))
    scores = scores.reshape(len(rows), len(corpus.keyword_names))
    scores -= scores.min(axis=1, keepdims=True)
    shades = scores / scores.max(axis=1, keepdims=True).clip(1e-300)
    caption = (
        "Each row shows what one of the commonest words, heard alone, calls up, from its weakest "
        "keyword to its strongest."
    )
    return Matrix("Associations", caption, rows, keywords, shades[:, _places(playback, keywords)])


def _tested(playback: Playback) -> Accuracy | None:
    """The latest look at the test items: the scenario's own, if it has one."""
    dataset, watch = playback.planned.dataset, playback.watch
    own = (x for x in watch.probes.values() if isinstance(x, Accuracy) and x.keeps_confusions)
    probe = next(own, None)
    if not probe and watch.measures and dataset.corpus.main_keywords[dataset.rows("test")].any():
        probe = Accuracy(Accuracy.Options(), _situation(playback))
        probe.item_scores(watch.memory, _now(playback)._replace(final=True))
    return probe if probe and probe.arrays() else None


def _of_test_items(playback: Playback, probe: Accuracy, keywords: list[str]) -> Matrix:
    """A memory that stores what it hears would know any utterance that it has just heard."""
    counts = probe.arrays()["confusion"]
    rows = [
        x for x, i in zip(keywords, _places(playback, keywords), strict=True) if counts[i].any()
    ]
    counts = counts[_places(playback, rows)]
    shades = (counts / counts.sum(axis=1, keepdims=True))[:, _places(playback, keywords)]
    caption = (
        f"Each row is a keyword's held-out {probe.options.split} items, shared out by what the "
        f"learner took them for after {probe.confused_at:,} utterances."
    )
    return Matrix("Associations", caption, rows, keywords, shades)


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

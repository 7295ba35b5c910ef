"""The order in which a schedule says its utterances. Orders are permutations of positions."""

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpora.split import rank_within
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.schedules.lengths import lengths, usual_unit
from firstwords.simulation.schedules.schedule import BY_LENGTH, Schedule, Stage


def counterbalanced(levels: list[int], turn: int) -> list[int]:
    """A row of a Williams square: in n turns each level takes each place, and in n turns (2n if
    n is odd) each follows each other equally often."""
    n = len(levels)
    sign = -1 if n % 2 and turn // n % 2 else 1
    steps = [(k + 1) // 2 if k % 2 else -(k // 2) for k in range(n)]
    return [levels[(turn + sign * step) % n] for step in steps]


def level_order(
    corpus: Corpus,
    column: str,
    rows: np.ndarray,
    rule: str | list[str],
    replicate: int,
    rng: np.random.Generator,
) -> list[int]:
    codes, names = corpus.factor(column)
    present = np.unique(codes[rows]).tolist()
    if len(present) < 2:
        raise InputError(
            f"all its utterances have the same {column}. Set its `by` to another column, such as "
            f"{'speaker' if column == 'keyword' else 'keyword'}."
        )
    if rule == "counterbalanced":
        return counterbalanced(present, replicate - 1)
    if rule == "random":
        return rng.permutation(present).tolist()
    given = [corpus.level(column, name) for name in rule]
    if sorted(given) != present:
        raise InputError(
            f"blocks must name each of these once: {listing(names[i] for i in present)}."
        )
    return given


def mixed(corpus: Corpus, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each pair of speaker and keyword is spread evenly from start to end, at random. Where the
    pairs are equally frequent, this is a series of rounds with each pair once."""
    cell = corpus.strata[rows]
    rank = rank_within(cell, _repetitions(rows) + rng.random(len(rows)))
    return np.argsort((rank + rng.random(len(rows))) / np.bincount(cell)[cell])


def by_length(
    corpus: Corpus, rows: np.ndarray, asked: Schedule | Stage, rng: np.random.Generator
) -> np.ndarray:
    """Shortest or longest first. Utterances of one length are mixed."""
    limited = asked.min_length or asked.max_length
    length = lengths(corpus, asked.length_in or ("words" if limited else usual_unit(corpus)))[rows]
    if not length.all():
        raise InputError(
            f"{(length == 0).sum():,} of its utterances have no text. Fill it in, or set length_in "
            f"to {usual_unit(corpus)}."
        )
    order = mixed(corpus, rows, rng)
    sign = 1 if asked.order == "shortest-first" else -1
    return order[np.argsort(sign * length[order], kind="stable")]


def arrange(
    corpus: Corpus,
    rows: np.ndarray,
    schedule: Schedule,
    replicate: int,
    cast: list[int],
    rng: np.random.Generator,
) -> np.ndarray:
    """Order rows that are given in the order of the corpus. `cast` is the speakers' order."""
    if schedule.order in ("mixed", "skewed"):
        return mixed(corpus, rows, rng)
    if schedule.order in BY_LENGTH:
        return by_length(corpus, rows, schedule, rng)
    if schedule.order == "blocked":
        column = schedule.by or "speaker"
        levels = level_order(corpus, column, rows, schedule.blocks, replicate, rng)
        if cast and fold(column) == "speaker" and schedule.blocks == "counterbalanced":
            # Where the speakers themselves rotate, a second rotation would undo the balance.
            levels.sort(key=cast.index)
        return _blocked(corpus, rows, schedule, levels, rng)
    return _in_pieces(corpus, rows, schedule, rng)


def arrange_stage(
    corpus: Corpus, rows: np.ndarray, stage: Stage, rng: np.random.Generator
) -> np.ndarray:
    """The same for the rows of one stage."""
    if stage.order == "corpus" or (stage.order is None and corpus.has_transcripts):
        return np.argsort(_repetitions(rows), kind="stable")
    if stage.order in BY_LENGTH:
        return by_length(corpus, rows, stage, rng)
    return mixed(corpus, rows, rng)


def _repetitions(rows: np.ndarray) -> np.ndarray:
    """How often each row has come before. All are said before any is said again."""
    return rank_within(rows, np.arange(len(rows)))


def _in_pieces(
    corpus: Corpus, rows: np.ndarray, schedule: Schedule, rng: np.random.Generator
) -> np.ndarray:
    """In the corpus's order, reversed or shuffled, with each `unit` kept whole."""
    piece = np.arange(len(rows))
    unit = fold(schedule.unit or ("transcript" if corpus.has_transcripts else "utterance"))
    if unit != "utterance":
        whole = corpus.factor(unit)[0] if unit == "transcript" else corpus.pieces(unit)
        piece = np.concatenate([[0], np.cumsum(np.diff(whole[rows]) != 0)])
    if not piece[-1] and schedule.order != "corpus":
        if schedule.unit:
            raise InputError(f"one {schedule.unit} cannot be {schedule.order}.")
        piece = np.arange(len(rows))
    if schedule.order == "shuffled":
        piece = rng.permutation(piece[-1] + 1)[piece]
    elif schedule.order == "reversed":
        piece = -piece
    return np.lexsort((piece, _repetitions(rows)))


def _blocked(
    corpus: Corpus,
    rows: np.ndarray,
    schedule: Schedule,
    levels: list[int],
    rng: np.random.Generator,
) -> np.ndarray:
    codes, names = corpus.factor(schedule.by or "speaker")
    place = np.zeros(len(names), int)
    place[levels] = np.arange(len(levels))
    order = mixed(corpus, rows, rng)
    block = place[codes[rows[order]]]
    visit = rank_within(block, np.arange(len(rows))) // (schedule.block_size or len(rows))
    return order[np.lexsort((block, visit))]

"""Which utterances a schedule says. The draws never depend on the schedule's name or order, so
schedules that ask for the same thing get the same utterances."""

import math
from dataclasses import dataclass, field

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.corpora.split import Split, only_tested, rank_within, rotation_cycle
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.schedules.lengths import lengths
from firstwords.simulation.schedules.ordering import counterbalanced, level_order
from firstwords.simulation.schedules.schedule import MOST_UTTERANCES, Input, Schedule


@dataclass
class Sampler:
    """Draws the stages of one schedule in turn, from the training rows."""

    corpus: Corpus
    training: np.ndarray
    split: Split
    seed: int
    replicate: int
    take: str | None = None  # as a schedule's
    notes: list[Note | str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tokens: list[int] = []  # of each stage so far: as asked for, if that is in tokens
        self._said = np.zeros(len(self.corpus), int)

    def pool(self, part: Input, among: np.ndarray | bool = True) -> np.ndarray:
        return self.training[(self.allowed(part) & among)[self.training]]

    def draw(self, part: Input, among: np.ndarray | bool = True) -> np.ndarray:
        """The rows of this stage, in the order of the corpus."""
        pool = self.pool(part, among)
        if not part.repeat:
            pool = pool[self._said[pool] == 0]
        if not len(pool):
            raise InputError(
                "no training utterance meets these conditions, or all are said by now."
            )
        mean_length = max(self.corpus.tokens[pool].mean(), 1e-9)
        asked = part.utterances or int((part.tokens or 0) / mean_length)
        self._refuse_above_limit(asked if part.repeat else 0)
        queue = self._queue(pool)
        column, shares = self._shares(part, pool)
        if shares:
            codes = self.corpus.factor(column)[0]
            queues = [queue[codes[queue] == level] for level in shares]
            queue = _interleave([self._refill(x, part) for x in queues], list(shares.values()))
        else:
            queue = self._refill(queue, part)
        rows = self._cut(queue, part, shared=bool(shares))
        self._refuse_above_limit(len(rows))
        self._said += (counts := np.bincount(rows, minlength=len(self._said)))
        said = int(self.corpus.tokens[rows].sum())
        self.tokens.append(min(part.tokens or said, said))
        return np.repeat(np.arange(len(counts)), counts)

    def _refuse_above_limit(self, more: int) -> None:
        if (length := int(self._said.sum()) + more) > MOST_UTTERANCES:
            raise InputError(
                f"that makes about {length:,} utterances in all; the limit is {MOST_UTTERANCES:,}."
            )

    def _note_unknown(self, unknown: np.ndarray, column: str, key: str) -> None:
        if count := int(unknown[self.training].sum()):
            wording = "Left out by {key}: {count} utterances with no {column}."
            self.notes.append(note(wording, key=key, count=count, column=column))

    def allowed(self, part: Input) -> np.ndarray:
        corpus = self.corpus
        keywords = part.keywords
        if part.vocabulary:
            taught = {word for row in self.training for word in corpus.keywords[row]}
            names = [word for word in corpus.keyword_names if word in taught]
            if part.vocabulary > len(names):
                raise InputError(f"vocabulary is {part.vocabulary}, of {len(names)} keywords.")
            order = rng_for(self.seed, self.replicate, "vocabulary").permutation(len(names))
            keywords = [names[i] for i in order[: part.vocabulary]]
        allowed = corpus.matching(part.where)
        if keywords:
            # Text is mostly utterances without keywords, which no vocabulary rules out.
            bare = (corpus.main_keywords == 0) & (corpus.medium == "text")
            allowed &= corpus.matching({"keyword": keywords}) | bare
        if part.speakers:
            speaker = corpus.factor("speaker")[0]
            for name in part.speakers:
                if corpus.level("speaker", name) not in speaker[self.training]:
                    raise InputError(f"speaker '{name}' has no training utterances.")
            allowed &= corpus.matching({"speaker": list(part.speakers)})
        if part.ages:
            if "age" not in corpus.table:
                raise InputError(f"ages needs an age column, which {corpus.source} lacks.")
            age = corpus.table["age"]
            allowed &= (within := age.between(*part.ages, inclusive="left").to_numpy())
            self._note_unknown(age.isna().to_numpy(), "age", "ages")
            if not within.any():
                raise InputError(
                    f"ages are in months, and those of {corpus.source} run from {age.min():.1f} to "
                    f"{age.max():.1f}."
                )
        if part.min_length or part.max_length:
            length = lengths(corpus, part.length_in or "words")
            self._note_unknown(length == 0, "text", "length")
            allowed &= (length > 0) & (length >= (part.min_length or 0))
            allowed &= length <= (part.max_length or np.inf)
        return allowed

    def _queue(self, pool: np.ndarray) -> np.ndarray:
        """The pool in the order in which it is taken: the least said first; then transcripts from
        their start, or by whole variation sets at random; and anything else in rounds
        over the cells of speaker and keyword."""
        corpus = self.corpus
        if self.take == "first" or (corpus.has_transcripts and not self.take):
            return pool[np.argsort(self._said[pool], kind="stable")]
        rng = rng_for(self.seed, self.replicate, "sample")
        if corpus.has_transcripts:
            sets = np.arange(len(corpus)) if corpus.sets is None else corpus.sets
            return pool[np.lexsort((rng.random(sets.max() + 1)[sets[pool]], self._said[pool]))]
        draws = rng.random(len(corpus))[pool]
        speaker, speakers = corpus.factor("speaker")
        width = len(corpus.keyword_names) + 1
        # Diagonals keep a part of a round even over speakers and over keywords.
        shift = rng.permutation(len(speakers)) * max(1, width // len(speakers))
        keyword = rng.permutation(width)[corpus.main_keywords[pool]]
        kinds, keyword = np.unique(keyword, return_inverse=True)
        diagonal = (keyword + shift[speaker[pool]]) % len(kinds)
        rounds = rank_within(corpus.cells[pool], draws + self._said[pool])
        return pool[np.lexsort((draws, diagonal, rounds, self._said[pool]))]

    def _shares(self, part: Input, pool: np.ndarray) -> tuple[str, dict[int, float]]:
        corpus = self.corpus
        if isinstance(part, Schedule) and part.order == "skewed":
            column = part.by or "keyword"
            rng = rng_for(self.seed, self.replicate, "ranks")
            levels = level_order(corpus, column, pool, part.blocks, self.replicate, rng)
            return column, {level: rank**-part.skew for rank, level in enumerate(levels, 1)}
        if isinstance(part.speakers, dict):
            return "speaker", {corpus.level("speaker", x): w for x, w in part.speakers.items()}
        if not part.talkers:
            return "speaker", {}
        cast = self.cast(part)
        wanted = part.talkers if isinstance(part.talkers, int) else len(part.talkers)
        if wanted > len(cast):
            names = listing(corpus.factor("speaker")[1][level] for level in cast)
            raise InputError(f"talkers asks for {wanted}, but only these may speak: {names}.")
        weights = [1.0] * wanted if isinstance(part.talkers, int) else part.talkers
        return "speaker", dict(zip(cast, weights, strict=False))

    def cast(self, part: Input) -> list[int]:
        """The speakers who may speak, in this replicate's order of roles."""
        speaker, names = self.corpus.factor("speaker")
        allowed = self.corpus.matching(part.where) & self.corpus.matching(
            {"speaker": list(part.speakers)} if part.speakers else {}
        )
        cast, turn = (
            np.unique(speaker[self.training[allowed[self.training]]]).tolist(),
            self.replicate - 1,
        )
        if self.split.rotate:
            # Each test-only speaker meets each first talker in turn.
            tested = only_tested(self.corpus, self.split, self.replicate)[-1]
            cast.sort(key=lambda level: (level - tested) % len(names))
            turn //= rotation_cycle(self.corpus, self.split)
        return counterbalanced(cast, turn)

    def _refill(self, queue: np.ndarray, part: Input) -> np.ndarray:
        if not part.repeat or not len(queue):
            return queue
        held = len(queue) if part.utterances else self.corpus.tokens[queue].sum()
        rounds = math.ceil((part.utterances or part.tokens or 1) / held)
        return np.tile(queue, rounds)

    def _cut(self, queue: np.ndarray, part: Input, shared: bool) -> np.ndarray:
        unit, wanted = ("tokens", part.tokens) if part.tokens else ("utterances", part.utterances)
        said = np.cumsum(self.corpus.tokens[queue]) if part.tokens else np.arange(1, len(queue) + 1)
        held = int(said[-1]) if len(queue) else 0
        if held and not wanted:
            return queue
        if wanted and held >= wanted:
            return queue[: np.searchsorted(said, wanted) + 1]
        there = f"{unit} are there to say{' in these shares' if shared else ''}"
        if not (held and getattr(part, "shorten", False)):
            asked = f"{unit} is {wanted:,}, but " if wanted else ""
            raise InputError(f"{asked}only {held:,} {there}. Lower {unit}, or set repeat: true.")
        wording = f"Schedules were shortened from {{wanted}}: only {{held}} {there}."
        self.notes.append(note(wording, wanted=wanted, held=held))
        return queue


def _interleave(queues: list[np.ndarray], shares: list[float]) -> np.ndarray:
    """Take from each queue at the pace of its share, until one runs out."""
    due = [(np.arange(len(x) + 1) + 0.5) / share for x, share in zip(queues, shares, strict=True)]
    times = np.concatenate([x[:-1] for x in due])
    order = np.argsort(times, kind="stable")
    return np.concatenate(queues)[order[times[order] < min(x[-1] for x in due)]]

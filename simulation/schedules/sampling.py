"""Which utterances a schedule says. The draws never depend on the schedule's name or order, so
schedules that ask for the same thing get the same utterances."""

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from firstwords.encoders.basics.errors import InputError, blaming, listing
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import MIXED
from firstwords.encoders.corpora.split import Split, only_tested, rank_within, rotation_cycle
from firstwords.encoders.corpus import LANGUAGE, Corpus
from firstwords.simulation.schedules.lengths import lengths
from firstwords.simulation.schedules.ordering import counterbalanced, level_order
from firstwords.simulation.schedules.schedule import MOST_UTTERANCES, Input, Schedule
from firstwords.simulation.schedules.shares import Shares, Weights, cells_of

_SHARES_SET_THE_LENGTH = prose(
    "A schedule or stage with shares and no length says as much as those shares allow, so other "
    "shares give another amount of input. To compare shares, give it `utterances`."
)
_MIXED_LEFT_OUT = prose(
    "Shares of the languages left out the training utterances that mix them ({count}), since "
    "`mixed` had no share."
)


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

        queue = self._queue(pool, list(part.shares))
        self._note_mixed(part)
        if weights := self._weights(part, pool):
            rows = self._in_shares(queue, weights, part)
        else:
            rows = self._cut(self._refill(queue, part), part)
        self._refuse_above_limit(len(rows))

        counts = np.bincount(rows, minlength=len(self._said))
        self._said += counts
        tokens = self._tokens_in(rows)
        self.tokens.append(min(part.tokens or tokens, tokens))
        return np.repeat(np.arange(len(counts)), counts)

    def _tokens_in(self, rows: np.ndarray) -> int:
        return int(self.corpus.tokens[rows].sum())

    def _refuse_above_limit(self, more: int) -> None:
        length = int(self._said.sum()) + more
        if length > MOST_UTTERANCES:
            raise InputError(
                f"that makes about {length:,} utterances in all; the limit is {MOST_UTTERANCES:,}."
            )

    def allowed(self, part: Input) -> np.ndarray:
        """Which rows of the corpus meet all of a stage's conditions."""
        for name in part.speakers:
            speaker = self.corpus.level("speaker", name)
            if speaker not in self.corpus.factor("speaker")[0][self.training]:
                raise InputError(f"speaker '{name}' has no training utterances.")
        allowed = self._with_named_values(part)
        if part.keywords or part.vocabulary:
            allowed &= self._within_vocabulary(part)
        if part.ages:
            allowed &= self._within_ages(*part.ages)
        if part.min_length or part.max_length:
            allowed &= self._within_lengths(part)
        return allowed

    def _with_named_values(self, part: Input) -> np.ndarray:
        allowed = self.corpus.matching(part.where)
        if part.speakers:
            allowed &= self.corpus.matching({"speaker": list(part.speakers)})
        for column, weights in self._given_weights(part).items():
            allowed &= np.isin(self.corpus.factor(column)[0], list(weights))
        return allowed

    def _within_vocabulary(self, part: Input) -> np.ndarray:
        corpus = self.corpus
        keywords = part.keywords
        if part.vocabulary:
            taught = {word for row in self.training for word in corpus.keywords[row]}
            names = [word for word in corpus.keyword_names if word in taught]
            if part.vocabulary > len(names):
                raise InputError(f"vocabulary is {part.vocabulary}, of {len(names)} keywords.")
            order = rng_for(self.seed, self.replicate, "vocabulary").permutation(len(names))
            keywords = [names[place] for place in order[: part.vocabulary]]
        # Text is mostly utterances without keywords, which no vocabulary rules out.
        bare = (corpus.main_keywords == 0) & (corpus.medium == "text")
        return corpus.matching({"keyword": keywords}) | bare

    def _within_ages(self, first: float, last: float) -> np.ndarray:
        source = self.corpus.source
        if "age" not in self.corpus.table:
            raise InputError(f"ages needs an age column, which {source} lacks.")
        age = self.corpus.table["age"]
        within = age.between(first, last, inclusive="left").to_numpy()
        self._note_unknown(age.isna().to_numpy(), "age", "ages")
        if not within.any():
            raise InputError(
                f"ages are in months, and those of {source} run from {age.min():.1f} to "
                f"{age.max():.1f}."
            )
        return within

    def _within_lengths(self, part: Input) -> np.ndarray:
        length = lengths(self.corpus, part.length_in or "words")
        self._note_unknown(length == 0, "text", "length")
        long_enough = (length > 0) & (length >= (part.min_length or 0))
        return long_enough & (length <= (part.max_length or np.inf))

    def _note_unknown(self, unknown: np.ndarray, column: str, key: str) -> None:
        if count := int(unknown[self.training].sum()):
            wording = "Left out by {key}: {count} utterances with no {column}."
            self.notes.append(note(wording, key=key, count=count, column=column))

    def _note_mixed(self, part: Input) -> None:
        for column, shares in part.shares.items():
            if fold(column) == LANGUAGE and MIXED not in map(fold, shares):
                codes, levels = self.corpus.factor(column)
                is_mixed = np.array([fold(level) == MIXED for level in levels])[codes]
                if count := int(is_mixed[self.training].sum()):
                    self.notes.append(note(_MIXED_LEFT_OUT, count=count))

    def _queue(self, pool: np.ndarray, shared: list[str]) -> np.ndarray:
        """The pool in the order in which it is taken: the least said first; then transcripts from
        their start, or by whole variation sets at random; and anything else in rounds
        over the cells of speaker and keyword, within each value of the `shared` columns."""
        corpus = self.corpus
        times_said = self._said[pool]
        if self.take == "first" or (corpus.has_transcripts and not self.take):
            return pool[np.argsort(times_said, kind="stable")]
        rng = rng_for(self.seed, self.replicate, "sample")
        if corpus.has_transcripts:
            sets = np.arange(len(corpus)) if corpus.sets is None else corpus.sets
            return pool[np.lexsort((rng.random(sets.max() + 1)[sets[pool]], times_said))]
        draws = rng.random(len(corpus))[pool]
        speaker, speakers = corpus.factor("speaker")
        width = len(corpus.keyword_names) + 1
        # Diagonals keep a part of a round even over speakers and over keywords.
        shift = rng.permutation(len(speakers)) * max(1, width // len(speakers))
        keyword = rng.permutation(width)[corpus.main_keywords[pool]]
        kinds, keyword = np.unique(keyword, return_inverse=True)
        diagonal = (keyword + shift[speaker[pool]]) % len(kinds)
        cells = cells_of(corpus, shared) * (corpus.strata.max() + 1) + corpus.strata
        rounds = rank_within(cells[pool], draws + times_said)
        return pool[np.lexsort((draws, diagonal, rounds, times_said))]

    def _weights(self, part: Input, pool: np.ndarray) -> Weights:
        """All that sets shares: `shares`, `speakers`, `talkers` and a skew."""
        weights = self._given_weights(part)
        if isinstance(part.speakers, dict) and part.speakers:
            weights["speaker"] = self._by_level("speaker", part.speakers)
        if part.talkers:
            weights["speaker"] = self._talkers(part)
        if isinstance(part, Schedule) and part.order == "skewed":
            column = part.by or "keyword"
            rng = rng_for(self.seed, self.replicate, "ranks")
            levels = level_order(self.corpus, column, pool, part.blocks, self.replicate, rng)
            weights[column] = {level: rank**-part.skew for rank, level in enumerate(levels, 1)}
        return weights

    def _given_weights(self, part: Input) -> Weights:
        with blaming("shares"):
            return {column: self._by_level(column, own) for column, own in part.weights.items()}

    def _by_level(self, column: str, weights: dict[str, float]) -> dict[int, float]:
        levels = {self.corpus.level(column, name): weight for name, weight in weights.items()}
        return {level: weight for level, weight in levels.items() if weight}

    def _talkers(self, part: Input) -> dict[int, float]:
        cast = self.cast(part)
        wanted = len(part.talkers) if isinstance(part.talkers, list) else part.talkers or 0
        if wanted > len(cast):
            names = listing(self.corpus.factor("speaker")[1][level] for level in cast)
            raise InputError(f"talkers asks for {wanted}, but only these may speak: {names}.")
        weights = part.talkers if isinstance(part.talkers, list) else [1.0] * wanted
        return dict(zip(cast, weights, strict=False))

    def cast(self, part: Input) -> list[int]:
        """The speakers who may speak, in this replicate's order of roles."""
        speaker, names = self.corpus.factor("speaker")
        rows = self.training[self._with_named_values(part)[self.training]]
        cast = np.unique(speaker[rows]).tolist()
        turn = self.replicate - 1
        if self.split.rotate:
            # Each test-only speaker meets each first talker in turn.
            tested = only_tested(self.corpus, self.split, self.replicate)[-1]
            cast.sort(key=lambda level: (level - tested) % len(names))
            turn //= rotation_cycle(self.corpus, self.split)
        return counterbalanced(cast, turn)

    def _refill(self, queue: np.ndarray, part: Input) -> np.ndarray:
        if not part.repeat or not len(queue):
            return queue
        held = len(queue) if part.utterances else self._tokens_in(queue)
        rounds = math.ceil((part.utterances or part.tokens or 1) / held)
        return np.tile(queue, rounds)

    def _in_shares(self, queue: np.ndarray, weights: Weights, part: Input) -> np.ndarray:
        refill = partial(self._refill, part=part)
        shares = Shares(self.corpus, queue, weights, refill, strict=bool(part.shares))
        longest = shares.longest()
        if part.shares and not (part.utterances or part.tokens):
            self.notes.append(_SHARES_SET_THE_LENGTH)
        if not self._has_enough(longest, part, shares):
            return longest
        if part.utterances:
            return shares.take(part.utterances)

        def tokens_at(length: int) -> int:
            return self._tokens_in(shares.take(length))

        return shares.take(bisect_left(range(len(longest)), part.tokens or 0, lo=1, key=tokens_at))

    def _cut(self, queue: np.ndarray, part: Input) -> np.ndarray:
        if not self._has_enough(queue, part):
            return queue
        if part.utterances:
            return queue[: part.utterances]
        return queue[: np.cumsum(self.corpus.tokens[queue]).searchsorted(part.tokens or 0) + 1]

    def _has_enough(self, rows: np.ndarray, part: Input, shares: Shares | None = None) -> bool:
        """Whether the rows reach a length that the stage has. If not, it says them all, or is
        refused."""
        unit = "tokens" if part.tokens else "utterances"
        wanted = part.tokens or part.utterances
        held = self._tokens_in(rows) if part.tokens else len(rows)
        if held and held >= (wanted or 0):
            return bool(wanted)
        there = prose(f"{unit} are there to say{' in these shares' if shares else ''}")
        if not (held and getattr(part, "shorten", False)):
            asked = prose(f"{unit} is {wanted:,}, but ") if wanted else ""
            scarcest = prose(f" Of the utterances, {shares.scarcest()}.") if shares else ""
            raise InputError(
                f"{asked}only {held:,} {there}.{scarcest} Lower {unit}, or set repeat: true."
            )
        wording = f"Schedules were shortened from {{wanted}}: only {{held}} {there}."
        self.notes.append(note(wording, wanted=wanted, held=held))
        return False

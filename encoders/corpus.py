"""A corpus as every reader delivers it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.names import digest, fold, natural
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.paths import paths_in, short_names
from firstwords.encoders.phonemes import Phonemes
from firstwords.encoders.symbols import Symbols

# For each list (nouns, verbs), the category of each word. A word is `pos|lemma` or a bare lemma.
WordLists = dict[str, dict[str, str]]
PICTURE = "picture"  # the column that names an utterance's own picture
CUE = "cue_"  # starts the name of a column that lists the objects which a social cue picks out
SENTENCE_TYPE, VARIATION_SET = "sentence_type", "variation_set"
UTTERANCE_ID = "utterance_id"  # in childes-db
LANGUAGE = "language"
SOURCE = "source"  # in a joined corpus
RESERVED = ("split", "keyword", "keywords", "tokens", "age", PICTURE)  # no user's own coding
BOTH = "+"  # joins columns, as in `speaker+language`, and their values, as in `mother+spa`


def columns_in(name: str) -> list[str]:
    return [fold(column) for column in name.split(BOTH)]


class Span(NamedTuple):
    """Where a keyword is said, in seconds of the file."""

    keyword: str
    start: float
    end: float


@dataclass(frozen=True)
class Clip:
    """A stretch of an audio file, in seconds. `content` is a digest of its samples."""

    path: Path
    start: float | None = None
    end: float | None = None
    seconds: float = 0.0
    content: str = ""
    channel: int | None = None  # from 0; None is the mean of all
    spans: tuple[Span, ...] = field(default=(), compare=False)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Utterances in the corpus's own order, as a `Reader` gives them.

    Parameters
    ----------
    source
        What messages and the report call it.
    medium
        Whether it is `audio`, `units` or `text`.
    table
        A row per utterance with `id` and `speaker`, and any further columns. All hold text, ""
        where unknown, except `age`: the child's age in months, NaN where unknown. `transcript`,
        `child`, `sex`, `language`, `text` and `split` have their plain meanings.
    keywords
        What each utterance is about.
    symbols, clips
        Each utterance's units or words; or else its recording.
    tagged
        Whether tokens are `pos|lemma`, and not surface words.
    synthetic
        Whether a program made it up.
    word_lists
        Categories of words that a generator knows.
    left_out, notes
        Counts of what the reader dropped, by what it was; and anything else to tell the user.
    child_speech
        The target child's own words, which no learner hears: see `transcribed/child_speech.py`.
    places
        For a trials file, where each row stands in it. A question stands wherever it was asked.
    noise
        What is added when noise is asked for, if not white noise.
    cues
        The names of the social cues. Each has a column.
    distractors
        What else is in view with each row, if anything.
    lexicon
        Each token with the keyword that it names, if known.
    has_meanings
        Whether the keywords are the meanings of an utterance's own words, and so give it away.
    same_picture
        Pairs of rows that a drawn split keeps together.
    sets
        A number for each row, which those of a variation set share.
    annotations
        For each recording, its TextGrid or ELAN file, and the second at which that one's clock
        starts. Without them, a probe looks beside the recording.
    phonemes
        If learners are to hear those. `symbols` then has the true words, which only probes get.
    word_languages
        The language of each token whose language is known.
    joined
        Whether it is several corpora as one. The column `source` then tells them apart.
    concepts
        For each token that has a translation, a name that they share.
    """

    source: str
    medium: Literal["audio", "units", "text"]
    table: pd.DataFrame
    keywords: list[tuple[str, ...]]
    symbols: Symbols = field(default_factory=lambda: Symbols.of([]))
    clips: tuple[Clip, ...] = ()
    tagged: bool = False
    synthetic: bool = False
    word_lists: WordLists = field(default_factory=dict)
    left_out: dict[str, int] = field(default_factory=dict)
    notes: tuple[Note | str, ...] = ()
    child_speech: pd.DataFrame | None = None
    places: tuple[tuple[int, ...], ...] = ()
    noise: Clip | None = None
    cues: tuple[str, ...] = ()
    distractors: Sequence[tuple[str, ...]] = ()
    lexicon: tuple[tuple[str, str], ...] = ()
    has_meanings: bool = False
    same_picture: tuple[tuple[int, int], ...] = ()
    sets: np.ndarray | None = None
    annotations: Mapping[Path, tuple[Path, float]] = field(default_factory=dict)
    phonemes: Phonemes | None = None
    word_languages: Mapping[str, str] = field(default_factory=dict)
    joined: bool = False
    concepts: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    def take(self, rows: np.ndarray) -> "Corpus":
        return replace(
            self,
            table=self.table.iloc[rows].reset_index(drop=True),
            keywords=[self.keywords[row] for row in rows.tolist()],
            symbols=self.symbols if self.clips else self.symbols.take(rows),
            clips=tuple(self.clips[row] for row in rows) if self.clips else (),
            places=tuple(self.places[row] for row in rows) if self.places else (),
            distractors=[self.distractors[row] for row in rows] if self.distractors else (),
            same_picture=(),
            sets=None if self.sets is None else self.sets[rows],
            phonemes=self.phonemes and self.phonemes.take(rows),
        )

    def openings(self, rows: np.ndarray, lengths: np.ndarray) -> "Corpus":
        """These rows of text or units, each with only so many of its first symbols."""
        taken = self.take(rows)
        symbols = taken.symbols
        kept = np.arange(len(symbols.ids)) < np.repeat(symbols.offsets[:-1] + lengths, taken.tokens)
        phonemes = taken.phonemes and taken.phonemes.keeping(kept)
        return replace(taken, symbols=symbols.keeping(kept), phonemes=phonemes)

    def noting(self, *notes: Note | str) -> "Corpus":
        return replace(self, notes=self.notes + notes)

    @cached_property
    def ids(self) -> np.ndarray:
        """What results call each utterance: its id, which is often its file, with no folders."""
        given = self.table["id"].tolist()
        short = short_names(paths_in(given))
        return np.array([short.get(name, name) for name in given], str)

    @cached_property
    def keyword_names(self) -> list[str]:
        return sorted({word for words in set(self.keywords) for word in words}, key=natural)

    @cached_property
    def cued(self) -> list[dict[str, list[str]]]:
        """For each row, the objects that each cue picks out. Empty if there are no cues."""
        columns = [self.table[CUE + name].tolist() for name in self.cues]
        return [
            {
                name: cell.split("|") if cell else []
                for name, cell in zip(self.cues, row, strict=True)
            }
            for row in zip(*columns, strict=True)
        ]

    @property
    def has_transcripts(self) -> bool:
        """Whether this is running text, whose own order and boundaries mean something."""
        return self.medium == "text" and "transcript" in self.table

    @cached_property
    def languages(self) -> dict[str, int]:
        """How many running words are known to be of each language. The commonest is first."""
        counts: Counter[str] = Counter()
        for word, count in zip(self.symbols.vocabulary, self.symbols.frequencies, strict=True):
            if count and word in self.word_languages:
                counts[self.word_languages[word]] += int(count)
        return dict(counts.most_common())

    @cached_property
    def types_by_language(self) -> Counter[str]:
        return Counter(self.word_languages.get(word, "") for word in self.symbols.ranked)

    @cached_property
    def main_keywords(self) -> np.ndarray:
        """The number, from 1, of each utterance's rarest keyword; 0 where it has none."""
        frequency = Counter(word for words in self.keywords for word in words)
        place = {word: i for i, word in enumerate(self.keyword_names, 1)}
        rarest = {
            words: min(((frequency[word], place[word]) for word in words), default=(0, 0))[1]
            for words in set(self.keywords)
        }
        return np.array([rarest[words] for words in self.keywords], int)

    @cached_property
    def cells(self) -> np.ndarray:
        """A number for each pair of speaker and keyword, over which samples are balanced."""
        return self.factor("speaker")[0] * (len(self.keyword_names) + 1) + self.main_keywords

    @cached_property
    def strata(self) -> np.ndarray:
        """The `cells`, parted by language if the corpus is one of separate utterances."""
        if self.has_transcripts or LANGUAGE not in self.table:
            return self.cells
        language, levels = self.factor(LANGUAGE)
        return self.cells * len(levels) + language

    @cached_property
    def tokens(self) -> np.ndarray:
        """The length of each utterance: in words, in units, or in 10 ms frames of audio."""
        if self.clips:
            return np.array([round(100 * clip.seconds) for clip in self.clips])
        return self.symbols.lengths

    @cached_property
    def _factors(self) -> dict[str, tuple[np.ndarray, list[str]]]:
        return {}

    def factor(self, column: str) -> tuple[np.ndarray, list[str]]:
        """A column as a level number per utterance, and the levels in natural order.

        `keyword` counts as a column: an utterance's keywords, joined by `|`. So does
        `speaker+language`, or any other such combination.
        """
        name = fold(column)
        if name not in self._factors:
            if name in ("keyword", "keywords"):
                values = pd.Series(["|".join(sorted(words, key=fold)) for words in self.keywords])
            elif name in self.table:
                values = self.table[name]
            elif len(columns := columns_in(name)) > 1:
                each = [np.array(own, object)[codes] for codes, own in map(self.factor, columns)]
                values = pd.Series(list(map(BOTH.join, zip(*each, strict=True))))
            else:
                known = suggest(name, ["keyword", *self.table.columns])
                raise InputError(f"{self.source} has no column '{column}'. {known}")
            codes, found = pd.factorize(values, use_na_sentinel=False)
            labels = [f"{level:g}" if isinstance(level, float) else str(level) for level in found]
            levels = sorted(set(labels), key=lambda label: (natural(label), label))
            place = {level: i for i, level in enumerate(levels)}
            self._factors[name] = np.array([place[label] for label in labels], int)[codes], levels
        return self._factors[name]

    def pieces(self, column: str) -> np.ndarray:
        """A number for each row, which neighbours share if they have one value in this column."""
        codes, levels = self.factor(column)
        if fold(column) == VARIATION_SET and self.sets is not None:
            return self.sets
        blank = np.array([not level for level in levels])[codes]
        return np.cumsum(blank | (np.diff(codes, prepend=-1) != 0))

    def level(self, column: str, label: str) -> int:
        """The number of the level that a user means by `label`."""
        levels = self.factor(column)[1]
        folded = [fold(level) for level in levels]
        if fold(label) not in folded:
            raise InputError(f"{self.source} has no {column} '{label}'. {suggest(label, levels)}")
        return folded.index(fold(label))

    def matching(self, where: dict[str, list[str]]) -> np.ndarray:
        """Which utterances have one of the listed values in every named column."""
        keep = np.ones(len(self), bool)
        for column, labels in where.items():
            if fold(column) in ("keyword", "keywords"):
                wanted = {self.keyword(label) for label in labels}
                keep &= [bool(words) and wanted.issuperset(words) for words in self.keywords]
            else:
                keep &= np.isin(self.factor(column)[0], [self.level(column, x) for x in labels])
        return keep

    def keyword(self, label: str) -> str:
        """The keyword that a user means by `label`, as the corpus spells it."""
        for name in self.keyword_names:
            if fold(name) == fold(label):
                return name
        hint = suggest(label, self.keyword_names)
        raise InputError(f"{self.source} has no keyword '{label}'. {hint}")

    @cached_property
    def digest(self) -> str:
        """Tells that a stored study's corpus is the same, so columns that readers of transcripts
        work out do not count. `Dataset.key` has all that a run could use."""
        ours = (SENTENCE_TYPE, VARIATION_SET, UTTERANCE_ID, LANGUAGE)
        table = self.table.drop(
            columns=[x for x in self.table.select_dtypes("category") if x in ours]
        )
        return digest(
            list(table.columns),
            pd.util.hash_pandas_object(table, index=False).to_numpy(),
            self.keywords if self.keyword_names else None,
            self.symbols.vocabulary,
            self.symbols.ids,
            self.symbols.offsets,
            [clip.content for clip in self.clips],
            self.word_lists,
            None if self.child_speech is None else self.child_speech.to_dict("list"),
            *([self.phonemes.digest] if self.phonemes else []),
        )

"""Generated caregiver speech, as tagged text, whose word categories are known.

An utterance is about one noun. Its verb, preposition and adjective usually suit the noun's
category, and otherwise are drawn at random. Each word also has partners of its own, so that the
words of a category are alike without being interchangeable.
"""

from collections.abc import Sequence
from itertools import count, islice, product
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.settings import Share
from firstwords.encoders.corpora.reader import Reader, TextOptions
from firstwords.encoders.corpus import LANGUAGE, Corpus
from firstwords.encoders.symbols import Symbols

NOUNS = {
    "animals": "dog cat duck horse cow pig bird sheep lion monkey frog rabbit",
    "people": "baby girl boy man lady grandma doctor sister friend teacher",
    "body_parts": "hand head foot nose mouth finger eye leg knee tummy",
    "clothing": "shoe sock hat coat bib shirt boot dress",
    "food_drink": "apple milk cake toast biscuit egg banana juice bread carrot",
    "furniture": "bed table chair door bath window sofa shelf",
    "household": "cup bottle box plate spoon knife fork bowl",
    "toys": "ball book doll jigsaw balloon block crayon drum",
}
VERBS = {
    "care": "feed stroke cuddle tickle kiss chase",
    "communication": "tell ask call answer thank greet",
    "cleaning": "wash wipe dry rub clean brush",
    "dressing": "wear button zip fold fasten tie",
    "eating": "eat drink taste bite chew swallow",
    "posture": "sit lie climb stand jump lean",
    "transfer": "give take bring put pass fetch",
    "force": "throw push pull kick roll drop",
}
# For each noun category: the verb categories, adjectives and prepositions that suit it.
# People and animals share the verbs of care and half of their adjectives.
SUITS = {
    "animals": ("care", "hungry sleepy furry wild", "with at"),
    "people": ("care communication", "hungry sleepy kind clever", "with to"),
    "body_parts": ("cleaning", "sore sticky cold dirty", "on off"),
    "clothing": ("dressing cleaning", "warm tight new dirty", "off under"),
    "food_drink": ("eating", "tasty hot sweet sticky", "of for"),
    "furniture": ("posture", "high hard soft wooden", "on under"),
    "household": ("transfer cleaning", "empty full hot plastic", "in from"),
    "toys": ("force transfer", "new broken noisy plastic", "for at"),
}
OPENERS = "oh look now well yes no come_on right"
SUBJECTS = "you we i she he they"
AUXILIARIES = "can do will shall must should"
DETERMINERS = "the a that this some another"
# One manner of doing it for each verb category, in order.
MANNERS = "gently nicely properly neatly slowly still back away"
SPEAKERS = {
    "MOT": ("Mother", "female"),
    "FAT": ("Father", "male"),
    "GRM": ("Grandmother", "female"),
}
SPEAKER_SHARES = (0.6, 0.3, 0.1)
FIRST_AGE, LAST_AGE = 18.0, 36.0

_HABIT = 0.15  # how often a noun has its favourite determiner, and a verb its favourite subject
_SILENT = -1
_SHORTEST_MEAN = 5  # tokens in an utterance; the true mean is above 6


class SyntheticText(Reader):
    """Synthetic caregiver text with known noun and verb categories, generated on first use.

    It has 74 nouns in 8 categories and 48 verbs in 8. People and animals share some contexts, and
    invented words give the vocabulary a long tail.
    """

    about = (
        "The corpus was synthetic caregiver text, generated with built-in categories of nouns and "
        "verbs."
    )
    has_word_lists = True

    class Options(TextOptions):
        tokens: Annotated[
            int, Field(ge=100, le=20_000_000), Label("the number of tokens", unit="as set")
        ] = 100_000
        """The length of the corpus, at least 100. The last utterance is finished."""
        types: Annotated[
            int, Field(ge=300, le=500_000), Label("the number of word types", unit="as set")
        ] = 1_000
        """The size of the vocabulary, at least 300. Invented words fill it up, and all
        of those occur if there are at least 20 tokens for each."""
        transcripts: Annotated[
            int, Field(ge=1, le=10_000), Label("the number of transcripts", unit="as set")
        ] = 20
        """The number of transcripts, from 18 to 36 months of age."""
        noise: Annotated[
            Share, Label("the probability that a word was chosen with no regard to its neighbours")
        ] = 0.6
        """How often a word is chosen with no regard to its neighbours. At 1 the categories
        cannot be learned."""
        fragments: Annotated[
            Share, Label("the share of utterances cut to one to three words", optional=True)
        ] = 0
        """How many utterances are cut to one to three neighbouring words. Much real speech to
        children is that short, and segmenters depend on it."""

    options: Options
    seeded = True

    def read(self) -> Corpus:
        rng = rng_for(self.seed, "synthetic-text")
        symbols = _Speech(self.options, rng).utterances()
        size = len(symbols)
        sessions = min(self.options.transcripts, size)
        session = np.arange(size) * sessions // size
        speaker = rng.choice(len(SPEAKERS), size, p=SPEAKER_SHARES)
        roles, sexes = zip(*SPEAKERS.values(), strict=True)
        table = {
            "id": [f"u{number}" for number in range(1, size + 1)],
            "speaker": pd.Categorical(list(SPEAKERS))[speaker],
            "role": pd.Categorical(roles)[speaker],
            "sex": pd.Categorical(sexes)[speaker],
            "child": pd.Categorical(["synthetic"]).repeat(size),
            "age": np.linspace(FIRST_AGE, LAST_AGE, sessions)[session],
            "transcript": pd.Categorical([f"session{n + 1}" for n in range(sessions)])[session],
            # Its made-up words are read as English spelling.
            LANGUAGE: pd.Categorical(["eng"]).repeat(size),
        }
        return Corpus(
            "synthetic text",
            "text",
            pd.DataFrame(table),
            [()] * size,
            symbols,
            tagged=True,
            synthetic=True,
            word_languages=dict.fromkeys(symbols.vocabulary, "eng"),
            word_lists={"nouns": _word_list("n", NOUNS), "verbs": _word_list("v", VERBS)},
            notes=("The text is synthetic: its categories are built in, and it is not English.",),
        )


def _word_list(pos: str, categories: dict[str, str]) -> dict[str, str]:
    return {f"{pos}|{word}": name for name, words in categories.items() for word in words.split()}


class _Speech:
    """Fills one slot of all the utterances at a time."""

    def __init__(self, options: SyntheticText.Options, rng: np.random.Generator) -> None:
        self.options = options
        self.rng = rng
        shortest_mean = _SHORTEST_MEAN * (1 - options.fragments) + options.fragments
        self.size = int(options.tokens // shortest_mean) + 50
        self.numbers: dict[str, int] = {}

    def utterances(self) -> Symbols:
        suited_verbs, adjectives, prepositions = zip(*(SUITS[x] for x in NOUNS), strict=True)
        topic = self.rng.integers(len(NOUNS), size=self.size)
        noun = self.choose("n", list(NOUNS.values()), topic)
        action = np.empty(self.size, int)
        for number, names in enumerate(suited_verbs):
            choices = [list(VERBS).index(name) for name in names.split()]
            action[topic == number] = self.rng.choice(choices, (topic == number).sum())
        action = self.blurred(action, len(VERBS))
        verb = self.choose("v", list(VERBS.values()), action)

        def suiting(pos: str, words: Sequence[str], category: np.ndarray) -> np.ndarray:
            return self.choose(pos, words, self.blurred(category, len(words)))

        slots = [
            self.sometimes(0.4, self.any_of("intj", OPENERS)),
            self.sometimes(0.5, self.any_of("aux", AUXILIARIES)),
            self.sometimes(0.7, self.favoured(self.any_of("pron", SUBJECTS), verb)),
            verb,
            self.sometimes(0.3, suiting("adv", MANNERS.split(), action)),
            self.sometimes(0.4, suiting("prep", prepositions, topic)),
            self.sometimes(0.9, self.favoured(self.any_of("det", DETERMINERS), noun)),
            self.sometimes(0.4, suiting("adj", adjectives, topic)),
            noun,
        ]
        # The long tail of the vocabulary: one invented word ends each utterance.
        first_invented = len(self.numbers)
        invented = [f"x|{x}" for x in invented_words(self.options.types - first_invented)]
        tail = self.rng.choice(len(invented), self.size, p=_zipf(len(invented)))
        grid = np.column_stack([*slots, first_invented + tail])
        if self.options.fragments:
            grid = self.fragmented(grid)
        ends = np.cumsum((grid != _SILENT).sum(axis=1))
        grid = grid[: np.searchsorted(ends, self.options.tokens) + 1]
        with_a_tail = np.flatnonzero(grid[:, -1] != _SILENT)
        if len(invented) <= len(with_a_tail) // 2:
            places = self.rng.choice(with_a_tail, len(invented), replace=False)
            grid[places, -1] = first_invented + np.arange(len(invented))
        ids = grid[grid != _SILENT].astype(np.int32)
        return Symbols([*self.numbers, *invented], ids, np.append(0, ends[: len(grid)]))

    def fragmented(self, grid: np.ndarray) -> np.ndarray:
        place = np.cumsum(grid != _SILENT, axis=1)
        first = self.rng.integers(1, place[:, -1:] + 1)
        length = self.rng.integers(1, 4, (self.size, 1))
        is_whole = self.rng.random((self.size, 1)) >= self.options.fragments
        return np.where(is_whole | ((first <= place) & (place < first + length)), grid, _SILENT)

    def choose(self, pos: str, categories: Sequence[str], category: np.ndarray) -> np.ndarray:
        """For each utterance, a word of its category. Words listed earlier are more frequent."""
        chosen = np.empty(self.size, np.int32)
        for number, words in enumerate(categories):
            ids = [self.numbers.setdefault(f"{pos}|{x}", len(self.numbers)) for x in words.split()]
            here = category == number
            chosen[here] = self.rng.choice(ids, here.sum(), p=_zipf(len(ids)))
        return chosen

    def any_of(self, pos: str, words: str) -> np.ndarray:
        return self.choose(pos, [words], np.zeros(self.size, int))

    def blurred(self, category: np.ndarray, categories: int) -> np.ndarray:
        at_random = self.rng.random(self.size) < self.options.noise
        return np.where(at_random, self.rng.integers(categories, size=self.size), category)

    def favoured(self, words: np.ndarray, head: np.ndarray) -> np.ndarray:
        """Give each head word a favourite among `words`, whatever its category."""
        favourite = self.rng.choice(words, head.max() + 1)
        return np.where(self.rng.random(self.size) < _HABIT, favourite[head], words)

    def sometimes(self, chance: float, words: np.ndarray) -> np.ndarray:
        return np.where(self.rng.random(self.size) < chance, words, _SILENT)


def _zipf(size: int) -> np.ndarray:
    weights = 1 / np.arange(1, size + 1)
    return weights / weights.sum()


def invented_words(number: int) -> list[str]:
    syllables = [consonant + vowel for consonant in "bdfgklmnpstvz" for vowel in "aeiou"]
    words = (parts for length in count(2) for parts in product(syllables, repeat=length))
    return ["".join(parts) for parts in islice(words, number)]

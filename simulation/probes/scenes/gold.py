"""A gold lexicon: which word names which object, by a user's table or by the corpus itself."""

from collections.abc import Iterator
from functools import cached_property
from itertools import compress, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.tables import read_table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.meanings import meaning_of
from firstwords.encoders.corpora.rarity import presence, word_aliases, wordings, words_in
from firstwords.encoders.corpora.responses import BETWEEN
from firstwords.encoders.corpora.wordlists import find_words
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Utterance, encoded
from firstwords.simulation.probes.probe import Situation
from firstwords.simulation.probes.recognition.accuracy import require_keywords


class Gold(NamedTuple):
    pairs: list[tuple[str, str]]  # as the corpus spells them, where it has them
    notes: list[Note]
    from_speech: bool = False  # whether it lists the words that were said, one by one


def read_gold(path: Path | None, corpus: Corpus) -> Gold:
    if corpus.medium != "text":
        raise InputError(f"it asks about single words, and {corpus.source} is {corpus.medium}.")
    require_keywords(corpus)
    if not path:
        if not corpus.lexicon:
            raise InputError(
                f"{corpus.source} does not say which words name which objects. Set `gold` to a "
                "table with the columns word and object."
            )
        return Gold(list(corpus.lexicon), [], corpus.has_meanings)
    table = read_table(path, ["word", "object"])
    between = ",;" if corpus.tagged else BETWEEN  # with parts of speech, a bar is part of a name
    said = names_in(table, "word", between, corpus.symbols.vocabulary)
    named = names_in(table, "object", between, corpus.keyword_names)
    words = [word for own in said for word in own]
    refuse(
        f"{path}: each row needs a word and the object that it names.",
        [
            f"line {line}"
            for line, own, objects in zip(table.lines, said, named, strict=True)
            if not (own and objects)
        ],
    )
    tokens = find_words([*words, *(x for objects in named for x in objects)], corpus)
    keywords = {fold(name): name for name in corpus.keyword_names}

    def keyword(name: str) -> str:
        return keywords.get(fold(name)) or keywords.get(meaning_of(tokens[name] or ""), fold(name))

    rows = (pair for both in zip(said, named, strict=True) for pair in product(*both))
    pairs = dict.fromkeys((tokens[w] or fold(w), keyword(x)) for w, x in rows)
    if not any(tokens[word] for word in words) or keywords.keys().isdisjoint(
        fold(x) for _, x in pairs
    ):
        raise InputError(
            f"{path}: none of its words is in {corpus.source}, or none of its objects. The objects "
            f"there are {listing(corpus.keyword_names)}. Are the two columns the right way round?"
        )
    return Gold(list(pairs), [*table.notes, *table.unused(["word", "object"])])


class WordQuestions:
    """The words of a corpus as questions, and how the gold pairs lie among them and the objects."""

    def __init__(self, situation: Situation) -> None:
        self.situation, corpus = situation, situation.corpus
        self.words, self.objects = corpus.symbols.vocabulary, corpus.keyword_names
        pairs = situation.materials.pairs
        chosen = situation.chosen_words(word for word, _ in pairs)
        self.pairs: list[tuple[str, str]] = list(compress(pairs, chosen))
        if not self.pairs:
            raise InputError("the utterances that are asked for say no gold word.")
        words, objects = ({x: i for i, x in enumerate(y)} for y in (self.words, self.objects))
        # -1 where the corpus lacks one.
        self.gold_words = np.array([words.get(word, -1) for word, _ in self.pairs])
        self.gold_objects = np.array([objects.get(name, -1) for _, name in self.pairs])
        self._questions: dict[int, Utterance] = {}

    def counts(self, heard: int | None = None) -> np.ndarray:
        """How often each word was in the first so many utterances, or in all that are planned."""
        situation = self.situation
        rows = (
            situation.stream.rows[:heard] if situation.watched else situation.dataset.rows("train")
        )
        return np.bincount(situation.corpus.symbols.take(rows).ids, minlength=len(self.words))

    def meetings(self) -> sparse.csr_array:
        """Words x objects: in how many differently worded utterances the two were together."""
        stream = self.situation.stream
        said = self.situation.corpus.symbols.take(stream.rows)
        wording = wordings(said)
        place = {name: i for i, name in enumerate(self.objects)}
        seen = np.array([place[name] for scene in stream.scenes for name in scene], int)
        seen_with = np.repeat(wording, [len(scene) for scene in stream.scenes])
        in_view = presence(seen_with, seen, (len(said), len(self.objects)))
        return (words_in(said, wording).T @ in_view).tocsr()

    @cached_property
    def aliases(self) -> dict[str, str]:
        """For the rare words of a gold lexicon that is the corpus's own vocabulary."""
        return word_aliases(self.situation.corpus) if self.situation.materials.from_speech else {}

    @cached_property
    def _alone(self) -> Encoding:
        return Encoding(Symbols.of([word] for word in self.words), words=True)

    def ask(self, memory: Any, word: int) -> np.ndarray:
        """The score of each object for this word, heard alone."""
        if word not in self._questions:
            self._questions[word] = encoded(self._alone, word, {})
        return self.situation.referents.ask(memory, self._questions[word])

    def lacking(self, outcome: str) -> Iterator[Note]:
        """Notes on what of the gold lexicon the schedule never has."""
        yield from self.situation.materials.notes
        words = np.append(self.counts() > 0, False)[self.gold_words]
        objects = np.append(self.situation.shown_by(len(self.situation.stream)), False)[
            self.gold_objects
        ]
        for side, met, what in (
            (0, words, prose("{count:#word} never heard")),
            (1, objects, prose("{count:#object} never in view")),
        ):
            lacking = [pair for pair, is_met in zip(self.pairs, met, strict=True) if not is_met]
            if names := dict.fromkeys(pair[side] for pair in lacking):
                # These could be the words of the one utterance that was not said.
                told = dict.fromkeys(pair[side] for pair in lacking if pair[0] not in self.aliases)
                which = listing([*told, "rare ones"] if len(told) < len(names) else told)
                wording = f"The gold lexicon has {what} in {{schedule:q}}: {{which:|it varies}}."
                yield note(f"{wording} {outcome}", "test", count=len(names), which=which)


ABOUT_GOLD = (
    Detail(
        "The gold lexicon was the one that the scenes had been made from.",
        when=lambda study: not study.gold,
    ),
    Detail("Say who made the gold lexicon, and how.", when=lambda study: study.gold, advice=True),
)

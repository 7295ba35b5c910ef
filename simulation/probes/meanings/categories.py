"""Do words of one semantic category lie together? (Baroni, Lenci and Onnis, section 4)"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np

from firstwords import scenarios
from firstwords.agents.memory import Load, WordVectors
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.names import fold, key_of
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.wordlists import find_listed, read_word_list
from firstwords.encoders.corpus import Corpus, WordLists
from firstwords.simulation.probes.items import ItemProbe, grouping, how_words_count, means
from firstwords.simulation.probes.meanings.precision import average_precision, cosines
from firstwords.simulation.probes.probe import ItemOptions, Measure, Moment, Situation
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.schedules.dataset import Dataset

_MOST_WORDS = 3000  # in one list


ABOUT_LISTS = (
    Detail("Cite the source of your word lists.", when=lambda study: study.lists, advice=True),
    Detail(
        "The word lists came with the corpus.",
        when=lambda study: not study.lists and study.has_word_lists,
    ),
    Detail(
        "The word lists were those of firstwords: 100 English nouns in 9 categories adapted from "
        "the MacArthur-Bates CDI as Wordbank lists it {@frank2017}, and 71 verbs in 11 classes "
        "that a language model assigned.",
        when=lambda study: not (study.lists or study.has_word_lists),
    ),
    Detail(
        "Only a fixed half of each category was scored.",
        when=lambda study: study.split in ("dev", "test"),
    ),
)


def require_text(corpus: Corpus) -> None:
    if corpus.medium != "text":
        raise InputError(f"it looks at words, but {corpus.source} is {corpus.medium}.")


class Categories(ItemProbe):
    """Average Precision of each listed word's neighbours among the other words of its list.

    A listed word with no `pos` stands for its most frequent token, and among surface words `pos` is
    ignored. If a word is not found as written, spaces, hyphens and inner apostrophes are ignored,
    so `o'clock` finds `oclock`. Case counts only in a corpus that keeps it. Parts of speech under
    another heading than `pos`, a word in two categories, and a category that is spelt in two ways
    are errors.
    """

    about = (
        "It gave the average precision with which a word's nearest neighbours by cosine, among "
        "the other words of its list, belonged to its own category, after {@baroni2007:t}. "
        "Precisions were averaged over the other words of the category or, as in that paper's "
        "formula, divided by the size of the whole category."
    )
    details = ABOUT_LISTS

    needs = (WordVectors,)
    measures = {
        "ap": Quantity("Average precision", 0, 1, "chance_ap", headline="list"),
        "ap_published": Quantity(
            "Average precision by the ISA paper's formula",
            0,
            1,
            "chance_ap_published",
            headline="list",
        ),
        **{
            f"relabelled_{ap}": Quantity("Average precision", 0, 1, f"chance_relabelled_{ap}")
            for ap in ("ap", "ap_published")
        },
        **{
            f"chance_{relabelled}{ap}": Quantity("Chance", 0, 1)
            for relabelled in ("", "relabelled_")
            for ap in ("ap", "ap_published")
        },
        "words_heard": Quantity("Share of listed words heard", 0, 1),
    }
    title = "Word meanings"
    shows = (Bespoke("categories"),)
    measures = {k: replace(x, groups={"list": "{}", "category": "{}"}) for k, x in measures.items()}

    class Options(ItemOptions):
        lists: Annotated[dict[str, UserPath], Label("the word lists")] = {}
        """Word lists by name. By default, the generator's or else our English nouns and verbs."""
        encoding: Annotated[str, Label("the text encoding of the lists", optional=True)] = "utf-8"
        """The encoding of those files."""
        missing: Annotated[
            Literal["chance", "drop"],
            Label(
                "the words that the corpus lacked",
                {"chance": "scored chance", "drop": "were taken off the lists"},
            ),
        ] = "chance"
        """Whether words that the corpus lacks score chance, or are taken off the lists."""
        relabel: Annotated[
            str | None, Label("the category that was also scored as each other in turn")
        ] = None
        """A category to score as each other one in turn; by default `people`, if there is one."""
        split: Annotated[
            Literal["all", "dev", "test"],
            Label(
                "the words scored",
                {"all": "all", "dev": "the development half", "test": "the test half"},
            ),
        ] = "all"
        """Score all words, or only a fixed half of each category. Choose settings on `dev`."""

        def has_dev_items(self, dataset: Dataset) -> bool:
            return self.split == "test"

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> dict[str, Any]:
        require_text(corpus)
        if not options.lists:
            options.refuse("encoding", "the probe has no `lists` of its own")
        if options.split != "all":
            options.refuse("relabel", "only half of the words are scored")
        if options.where:
            options.refuse("relabel", "only some of the words are scored")
        ours = {
            name: scenarios.FOLDER / "word-lists" / f"{name}.csv" for name in ("nouns", "verbs")
        }
        lists, notes = corpus.word_lists, list[Note]()
        if options.lists or not lists:
            lists = {
                k: read_word_list(path, options.encoding, notes)
                for k, path in (options.lists or ours).items()
            }
        tokens: dict[str, str | None] = {}
        for name, words in lists.items():
            for word, token in find_listed(words, corpus).items():
                if tokens.setdefault(word, token) != token:
                    raise InputError(
                        f"'{word}' is on the list {name}, and on one in another language. Add "
                        f"the language to each, as in {word}@{next(iter(corpus.languages))}."
                    )
        return {"lists": lists, "tokens": tokens, "notes": notes}

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.notes += situation.materials["notes"]
        self.tokens: dict[str, str | None] = situation.materials["tokens"]
        self.lists: WordLists = {
            name: self._usable(name, words) for name, words in situation.materials["lists"].items()
        }
        self.names = [word for words in self.lists.values() for word in words]
        self.speakers = [""] * len(self.names)
        self.words = self.names
        uses = Counter(x for words in self.lists.values() for x in set(words.values()))
        categories = [
            f"{name}: {category}"
            if uses[category] > 1 or category in (*self.lists, "all")
            else category
            for name, words in self.lists.items()
            for category in words.values()
        ]
        self.groups = {
            "list": grouping([name for name, words in self.lists.items() for _ in words]),
            "category": grouping(categories),
        }
        if options.relabel and fold(options.relabel) not in map(fold, uses):
            raise InputError(
                f"relabel: no category '{options.relabel}'. {suggest(options.relabel, uses)}"
            )
        if options.relabel and not any(
            [fold(x) for x in words.values()].count(fold(options.relabel)) > 1
            for words in self.lists.values()
        ):
            options.refuse("relabel", "that category has only one word")
        self._chosen = situation.chosen_words(self.tokens[word] for word in self.names)
        if situation.kept is not None and np.isnan(self._by_chance()["ap"]).all():
            raise InputError("the utterances that are asked for say no word that is scored.")
        self.notes += how_words_count(options, situation.corpus)
        self._similarities: dict[str, np.ndarray] = {}
        if len(situation.stream) != len(situation.corpus):
            said = situation.corpus.symbols.take(situation.stream.rows)
            heard = {said.vocabulary[i] for i in np.flatnonzero(said.frequencies)}
            if unheard := {self.tokens[word] for word in self.names} - heard - {None}:
                wording = (
                    "In some runs, {count} listed words that are in {source} are never said, and "
                    "score chance."
                )
                self.notes.append(note(wording, count=len(unheard), source=situation.corpus.source))

    def _usable(self, name: str, words: dict[str, str]) -> dict[str, str]:
        if len(words) > _MOST_WORDS:
            raise InputError(
                f"the list '{name}' has {len(words):,} words; the limit is {_MOST_WORDS:,}."
            )
        owners: dict[str, str] = {}
        for word in words:
            if (token := self.tokens[word]) and owners.setdefault(token, word) != word:
                raise InputError(
                    f"in the list '{name}', {owners[token]} and {word} are both {token}."
                )
        if absent := [word for word in words if not self.tokens[word]]:
            fate = (
                prose("score chance") if self.options.missing == "chance" else prose("are dropped")
            )
            self.notes.append(
                f"{len(absent)} of the {len(words)} {name} are not in "
                f"{self.situation.corpus.source}, and {fate}: {listing(absent, 40)}."
            )
        if max(Counter(words[word] for word in owners.values()).values(), default=0) < 2:
            raise InputError(
                f"{self.situation.corpus.source} holds {len(owners)} of the {len(words)} {name}, "
                "and no two of one category. Give the probe lists for this corpus, as in `lists: "
                "{nouns: my-nouns.csv}`."
            )
        if self.options.missing == "drop":
            words = {word: category for word, category in words.items() if self.tokens[word]}
        if alone := [x for x, size in Counter(words.values()).items() if size == 1]:
            self.notes.append(f"Categories of one word serve only as foils: {listing(alone)}.")
        if len(set(words.values())) < 2:
            raise InputError(f"the list '{name}' needs at least two categories.")
        return words

    @cached_property
    def _scored(self) -> np.ndarray:
        """1 for the words that count and NaN for the others, which remain as neighbours."""
        if self.options.split == "all":
            return np.where(self._chosen, 1, np.nan)
        # From the lists as given, so that a word is in the same half on every corpus.
        in_dev = []
        for name, words in self.situation.materials["lists"].items():
            ranked = sorted(words, key=lambda word: (fold(words[word]), key_of(word)))
            dev = set(ranked[1::2])
            in_dev += [word in dev for word in self.lists[name]]
        in_split = np.array(in_dev) == (self.options.split == "dev")
        return np.where(in_split & self._chosen, 1, np.nan)

    def _by_chance(self) -> dict[str, np.ndarray]:
        sizes = {name: len(words) for name, words in self.lists.items()}
        return self.precisions({name: np.zeros((size, size)) for name, size in sizes.items()})

    @cached_property
    def _chance(self) -> list[Measure]:
        measures: list[Measure] = []
        for name, values in self._by_chance().items():
            measures += means(f"chance_{name}", values, self.groups)
        return measures

    def similarities(self, memory: Any) -> dict[str, np.ndarray]:
        return {
            name: cosines(memory.word_vectors([self.tokens[word] or word for word in words]))
            for name, words in self.lists.items()
        }

    def precisions(self, similarities: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        found = [
            average_precision(similarities[name], grouping(list(words.values()))[0])
            for name, words in self.lists.items()
        ]
        return {name: self._scored * np.concatenate([x[name] for x in found]) for name in found[0]}

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        self._similarities = self.similarities(memory)
        yield from self.record(self.precisions(self._similarities))
        yield from self._chance
        heard = np.concatenate([np.diag(x) > 0 for x in self._similarities.values()])
        heard = np.where(self._chosen, heard, np.nan)
        yield from means("words_heard", heard, {"list": self.groups["list"]})
        if moment.final and self.options.split == "all" and self.situation.kept is None:
            yield from self._relabel()

    def _relabel(self) -> Iterator[Measure]:
        """The paper's Figure 1. Chance rises with the size of the category joined."""
        moved = fold(self.options.relabel or "people")
        for name, words in self.lists.items():
            member = np.array([fold(category) == moved for category in words.values()])
            if member.sum() < 2:
                continue
            codes, categories = grouping(list(words.values()))
            for code, category in enumerate(categories):
                for prefix, similarity in (
                    ("", self._similarities[name]),
                    ("chance_", 0 * self._similarities[name]),
                ):
                    scores = average_precision(similarity, np.where(member, code, codes))
                    for ap, values in scores.items():
                        yield Measure(
                            f"{prefix}relabelled_{ap}",
                            values[member].mean(),
                            "relabelled_as",
                            category,
                        )
            return

    def working_bytes(self, load: Load) -> int:
        sizes = [len(words) for words in self.lists.values()]
        return 16 * sum(n**2 for n in sizes) + 100 * max(sizes) ** 2

    def arrays(self) -> Mapping[str, Any]:
        if not self.situation.pictured:
            return {}
        arrays: dict[str, Any] = {"lists": list(self.lists)}
        for i, (name, words) in enumerate(self.lists.items()):
            arrays[f"{i}/words"], arrays[f"{i}/categories"] = list(words), list(words.values())
            arrays[f"{i}/cosines"] = self._similarities[name].astype(np.float32)
        return arrays

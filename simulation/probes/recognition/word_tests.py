"""A score for each word, and the criterion at which a word counts as known."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.describing import Detail, Label, Study, is_noted, only_when
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import Count, UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.items import WORDS_OF_A_GROUP, how_words_count
from firstwords.simulation.probes.meanings.categories import (
    ABOUT_LISTS,
    Categories,
    require_text,
)
from firstwords.simulation.probes.meanings.knowledge import (
    KNOWLEDGE,
    KNOWN,
    Yardstick,
    beyond_judging,
    working_bytes,
)
from firstwords.simulation.probes.meanings.usage import Usage, frequent_words
from firstwords.simulation.probes.probe import (
    BYTES_A_MEASURE,
    ItemOptions,
    Moment,
    Probe,
    Situation,
)
from firstwords.simulation.probes.recognition.accuracy import HeldOut
from firstwords.simulation.probes.recognition.keyword_tests import Recognition
from firstwords.simulation.probes.scenes.gold import ABOUT_GOLD, read_gold
from firstwords.simulation.probes.scenes.meaning import MEANING, Meaning
from firstwords.simulation.schedules.dataset import Dataset

_CRITERIA = {"keywords": 0.75, "words": KNOWN, "categories": 0.75, "meanings": 0.7}
_BY_MEANING = prose(
    "No utterance is held out, so words are tested by the probability of their meaning."
)
_STRAY = prose(
    "In {probe:q}, words were not scored ({count}) if their language had too few others to "
    "compare them with."
)
_OFTEN_SAID = prose(
    "In {probe:q}, a word counted for a value of a column if the utterances with that value said "
    "it often enough. It could count for several, and had the same score in each."
)
_IN_A_GROUP = {
    "keywords": prose(
        "In {probe:q}, a value of a column was scored only on its held-out utterances."
    ),
    "words": _OFTEN_SAID,
    "meanings": _OFTEN_SAID,
    "categories": WORDS_OF_A_GROUP,
}
SCORES = {
    "keywords": prose("its accuracy"),
    "words": prose("its knowledge"),
    "categories": prose("its average precision"),
    "meanings": prose("the probability of its meaning"),
}


def _scored(options: Any, keywords: object, meanings: bool) -> str:
    if not options.of and (options.gold or (meanings and not options.split)):
        return "meanings"
    if options.of or keywords:
        return options.of or "keywords"
    return "categories" if options.lists or options.split else "words"


class Word(NamedTuple):
    """One that is tested. Words that mean the same have one `concept`."""

    spelt: str
    language: str
    concept: str
    shows_language: bool = False  # a keyword is spelt alike in each

    def name(self, aliases: Mapping[str, str]) -> str:
        name = aliases.get(self.spelt, self.spelt)
        return f"{name} ({self.language})" if self.shows_language else name


class _Knowledge:
    """The test of every word that is heard often enough."""

    needs = (WordVectors,)

    def __init__(self, situation: Situation, min_count: int, counts: np.ndarray) -> None:
        self.situation = situation
        stray = beyond_judging(situation.corpus)
        self.names = frequent_words(situation.stream, min_count, counts * ~stray)
        self.notes: list[Note | str] = []
        if count := int(np.count_nonzero(counts[stray] >= min_count)):
            self.notes.append(note(_STRAY, "test", count=count))
        self.groups: dict[str, Any] = {}

    def scores(self, memory: Any, moment: Moment) -> np.ndarray:
        usage = Usage(self.situation.corpus, self.situation.stream.rows[: moment.utterances])
        return Yardstick(usage).knowledge(memory.word_vectors, self.names)

    def working_bytes(self, load: Load) -> int:
        return working_bytes(load.words) + 60 * load.entries


class WordOptions(ItemOptions):
    split: Annotated[
        Literal["dev", "test"] | None,
        Label("the items scored", {"test": "test", "dev": "development"}),
    ] = None
    """The items to score. By default, the test utterances or all the listed words."""
    of: Annotated[
        Literal["keywords", "words", "categories", "meanings"] | None,
        Label("the score of a word", SCORES),
    ] = None
    """Keywords by their accuracy, words by their knowledge, listed words by their `ap`, or
    words by the probability of their meaning. By default meanings, with `gold` or
    `corpus.meanings`, or if nothing is held out; or else keywords, if there are any;
    or else words, unless `lists` or `split` is given."""
    criterion: Annotated[float | None, Field(gt=0, le=1), Label("the criterion")] = None
    """The score at which a word counts as learned: by default 0.3 for words, 0.7 for
    meanings, and otherwise 0.75."""
    min_count: Annotated[
        Count,
        Label(
            "the least frequency of a word that was scored",
            when=lambda study: study.of in ("words", "meanings"),
        ),
    ] = 10
    """With words or meanings, score those that come at least this often: for `acquisition` in the
    whole run, and for `vocabulary` in the training part of the corpus."""
    lists: Annotated[dict[str, UserPath], Label("the word lists")] = {}
    """Word lists, as for the `categories` probe."""
    gold: Annotated[UserPath | None, Label("the gold lexicon")] = None
    """With `of: meanings`, each word's object, as for the `lexicon` probe."""

    def has_dev_items(self, dataset: Dataset) -> bool:
        if _scored(self, dataset.corpus.keyword_names, dataset.corpus.has_meanings) != "keywords":
            return self.split == "test"
        return HeldOut(split=self.split or "test").has_dev_items(dataset)


class CriterionProbe(Probe):
    """`_counted` gives the rows in which a word must come `min_count` times to be scored."""

    details = (
        Detail(KNOWLEDGE, when=lambda study: study.of == "words"),
        *only_when(lambda study: study.of == "meanings", ABOUT_GOLD),
        Detail(
            "The words that were scored were those of the gold lexicon.",
            when=lambda study: study.of == "meanings",
        ),
        Detail(MEANING, when=lambda study: study.of == "meanings"),
        *only_when(lambda study: study.of == "categories", ABOUT_LISTS),
    )

    Options = WordOptions
    needs_history = True
    usual_looks = "at up to about 50 evenly spaced checkpoints"

    def _counted(self) -> np.ndarray:
        return self.situation.stream.rows

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> Any:
        if (scored := _scored(options, corpus.keyword_names, corpus.has_meanings)) == "meanings":
            for key in ("split", "lists"):
                options.refuse(key, "it scores the meaning of every gold word")
            return read_gold(options.gold, corpus)
        options.refuse("gold", f"it scores {scored} unless it has `of: meanings`")
        if scored == "words":
            require_text(corpus)
            options.refuse("split", "it scores every word")
        else:
            options.refuse("min_count", f"it scores {scored} unless it has `of: words`")
        if scored == "categories":
            return Categories.prepare(Categories.Options(lists=options.lists), corpus)
        options.refuse("lists", f"it scores {scored} unless it has `of: categories`")
        return read_gold(None, corpus) if corpus.lexicon and not options.of else None

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._test: Recognition | Categories | _Knowledge | Meaning
        self._of = _scored(options, situation.corpus.keyword_names, situation.corpus.has_meanings)
        untested = not (options.of or options.split or len(situation.dataset.rows("test")))
        if by_meaning := self._of == "keywords" and untested and situation.materials:
            self._of = "meanings"
        self.criterion = options.criterion or _CRITERIA[self._of]
        if self._of in ("words", "meanings"):
            self._test = (_Knowledge if self._of == "words" else Meaning)(
                situation, options.min_count, situation.word_counts(self._counted())
            )
        elif self._of == "categories":
            self._test = Categories(Categories.Options(split=options.split or "all"), situation)
            self._test.notes.append(
                "A time to acquisition by `ap` follows the size of the word's category. For an age "
                "of acquisition, use `of: words`."
            )
        else:
            self._test = Recognition(HeldOut(split=options.split or "test"), situation)
        self._group_by = "keyword" if self._of == "keywords" else "word"
        self._about = self._words_tested()
        self._words = [word.name({}) for word in self._about]
        self.needs, self.notes = self._test.needs, self._test.notes
        self.asks_words = self._of != "keywords"
        self.notes += [note(_BY_MEANING, "by meaning")] if by_meaning else []
        if self._of != "keywords":
            self.notes += how_words_count(options, situation.corpus, _IN_A_GROUP[self._of])
        elif options.by or options.where:
            self.notes.append(note(_IN_A_GROUP[self._of], "test"))
        part, names = self._test.groups.get("speaker_part", (np.zeros(0, int), []))
        self._parts = {names[i]: part == i for i in np.unique(part)}

    def _words_tested(self) -> list[Word]:
        test, corpus = self._test, self.situation.corpus
        if isinstance(test, Recognition):
            return [Word(word, language, word, bool(language)) for word, language in test.pairs]
        tokens = test.tokens if isinstance(test, Categories) else {}
        concepts = test.concepts if isinstance(test, Meaning) else corpus.concepts
        words = []
        for name in test.names:
            token = tokens.get(name) or name
            words.append(
                Word(name, corpus.word_languages.get(token, ""), concepts.get(token, name))
            )
        return words

    @property
    def _testable(self) -> np.ndarray:
        """Whether each word has test items."""
        if isinstance(self._test, Recognition):
            return np.isin(np.arange(len(self._words)), self._test.word_of_item)
        if isinstance(self._test, Categories):
            return self.situation.chosen_words(map(self._test.tokens.get, self._words))
        return np.ones(len(self._words), bool)

    def usual_interval(self, total: int) -> int:
        return max(1, total // 48)

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        each_word = 18 * len(self.moments) * (1 + len(self._parts)) + 2 * BYTES_A_MEASURE
        return self._test.working_bytes(load) + len(self._words) * each_word

    def _scores(self, memory: Any, moment: Moment) -> np.ndarray:
        """Each word's score, NaN if it is not tested: on all items, then on each speaker part."""
        test = self._test
        if isinstance(test, _Knowledge | Meaning):
            # A word has the same score in each of its groups.
            if isinstance(whole := self.part_of, CriterionProbe):
                return np.array([[whole._latest[word] for word in self._words]])
            scores = test.scores(memory, moment)
            self._latest: dict[str, float] = dict(zip(self._words, scores.tolist(), strict=True))
            return scores[None]
        if isinstance(test, Categories):
            return test.precisions(test.similarities(memory))["ap"][None]
        keyword, scores = test.word_of_item, test.item_scores(memory, moment)
        found = []
        for chosen in [np.ones(len(keyword), bool), *self._parts.values()]:
            items = np.bincount(keyword, chosen, len(self._words))
            totals = np.bincount(keyword, chosen * scores, len(self._words))
            found.append(totals / np.where(items, items, np.nan))
        return np.array(found)

    @classmethod
    def as_run(cls, study: Study) -> dict[str, Any]:
        scored = _scored(study, study.has_keywords, study.has_meanings)
        if is_noted(study, "by meaning"):
            scored = "meanings"
        return {
            "of": scored,
            "criterion": study.criterion or _CRITERIA[scored],
            "split": study.split or ("test" if scored == "keywords" else None),
        }

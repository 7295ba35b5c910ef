"""When is each word learned?"""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.settings import Count, UserPath
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.meanings.categories import (
    Categories,
    describe_lists,
    require_text,
)
from firstwords.simulation.probes.meanings.knowledge import (
    KNOWLEDGE,
    KNOWN,
    Yardstick,
    working_bytes,
)
from firstwords.simulation.probes.meanings.usage import Usage, frequent_words
from firstwords.simulation.probes.probe import (
    BYTES_A_MEASURE,
    Measure,
    Moment,
    Probe,
    ProbeOptions,
    Situation,
)
from firstwords.simulation.probes.recognition.accuracy import Accuracy
from firstwords.simulation.probes.scenes.gold import describe_gold, read_gold
from firstwords.simulation.probes.scenes.meaning import MEANING, Meaning
from firstwords.simulation.results.quantity import Quantity

_CRITERIA = {"keywords": 0.75, "words": KNOWN, "categories": 0.75, "meanings": 0.7}
SCORES = {
    "keywords": "its accuracy",
    "words": "its knowledge",
    "categories": "its average precision",
    "meanings": "the probability of its meaning",
}


def settled_at(holds: np.ndarray, checkpoints: np.ndarray) -> np.ndarray:
    """For each column, the first checkpoint from which it holds to the end; infinity for never."""
    since = np.logical_and.accumulate(holds[::-1]).sum(axis=0)
    return np.append(checkpoints, np.inf)[len(checkpoints) - since]


def _scored(options: Any, keywords: object, meanings: bool) -> str:
    if not options.of and (options.gold or (meanings and not options.split)):
        return "meanings"
    if options.of or keywords:
        return options.of or "keywords"
    return "categories" if options.lists or options.split else "words"


class _Recognition(Accuracy):
    keeps_confusions = keeps_sessions = False


class _Knowledge:
    """The test of every word that is heard often enough."""

    needs = (WordVectors,)

    def __init__(self, situation: Situation, min_count: int) -> None:
        self.situation = situation
        self.names = frequent_words(situation.stream, min_count)
        self.notes: list[Note | str] = []
        self.groups: dict[str, Any] = {}

    def scores(self, memory: Any, moment: Moment) -> np.ndarray:
        usage = Usage(self.situation.corpus, self.situation.stream.rows[: moment.utterances])
        return Yardstick(usage).knowledge(memory.word_vectors, self.names)

    def working_bytes(self, load: Load) -> int:
        return working_bytes(load.words) + 60 * load.entries


class Acquisition(Probe):
    """The first checkpoint from which a word's score stays at the criterion; `inf` for never.

    It must stay there, since an early learner that answers `ball` to everything scores 1 on it.
    """

    needs_history = True
    usual_looks = "at up to about 50 evenly spaced checkpoints"
    measures = {
        "acquired": Quantity("Share of words acquired", 0, 1),
        "acquired_at": Quantity("Time to acquisition", 0),
        "restricted_time": Quantity("Restricted mean time to acquisition", 0, capped=True),
    }

    class Options(ProbeOptions):
        split: Literal["dev", "test"] | None = None
        """The items to score. By default, the test utterances or all the listed words."""
        of: Literal["keywords", "words", "categories", "meanings"] | None = None
        """Keywords by their accuracy, words by their knowledge, listed words by their `ap`, or
        words by the probability of their meaning. By default meanings, with `gold` or
        `corpus.meanings`; or else keywords, if there are any; or else words, unless `lists`
        or `split` is given."""
        criterion: Annotated[float, Field(gt=0, le=1)] | None = None
        """The score at which a word counts as learned: by default 0.3 for words, 0.7 for
        meanings, and otherwise 0.75."""
        min_count: Count = 10
        """With words or meanings, score those heard at least this often in the whole run."""
        lists: dict[str, UserPath] = {}
        """Word lists, as for the `categories` probe."""
        gold: UserPath | None = None
        """With `of: meanings`, each word's object, as for the `lexicon` probe."""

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
        return None

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._test: Accuracy | Categories | _Knowledge | Meaning
        self._of = _scored(options, situation.corpus.keyword_names, situation.corpus.has_meanings)
        self.criterion = options.criterion or _CRITERIA[self._of]
        if self._of in ("words", "meanings"):
            self._test = (_Knowledge if self._of == "words" else Meaning)(
                situation, options.min_count
            )
            self._group_by, self._words = "word", self._test.names
        elif self._of == "categories":
            self._test = Categories(Categories.Options(split=options.split or "all"), situation)
            self._test.notes.append(
                "A time to acquisition by `ap` follows the size of the word's category. For an age "
                "of acquisition, use `of: words`."
            )
            self._group_by, self._words = "word", self._test.names
        else:
            self._test = _Recognition(Accuracy.Options(split=options.split or "test"), situation)
            self._group_by, self._words = "keyword", self._test.keywords
        self.needs, self.notes = self._test.needs, self._test.notes
        part, names = self._test.groups.get("speaker_part", (np.zeros(0, int), []))
        self._parts = {names[i]: part == i for i in np.unique(part)}
        self._course: list[np.ndarray] = []

    def usual_interval(self, total: int) -> int:
        return max(1, total // 48)

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        each_word = 18 * len(self.moments) * (1 + len(self._parts)) + 2 * BYTES_A_MEASURE
        return self._test.working_bytes(load) + len(self._words) * each_word

    def _scores(self, memory: Any, moment: Moment) -> np.ndarray:
        """Each word's score, NaN if it is not tested: on all items, then on each speaker part."""
        test = self._test
        if isinstance(test, _Knowledge | Meaning):
            return test.scores(memory, moment)[None]
        if isinstance(test, Categories):
            return test.precisions(test.similarities(memory))["ap"][None]
        keyword, scores = test.groups["keyword"][0], test.item_scores(memory, moment)
        found = []
        for chosen in [np.ones(len(keyword), bool), *self._parts.values()]:
            items = np.bincount(keyword, chosen, len(self._words))
            totals = np.bincount(keyword, chosen * scores, len(self._words))
            found.append(totals / np.where(items, items, np.nan))
        return np.array(found)

    def arrays(self) -> Mapping[str, Any]:
        kept: dict[str, Any] = {"of": self._of, "criterion": self.criterion}
        if self._of == "words" and self.situation.pictured:
            kept["checkpoints"] = [x.checkpoint for x in self.moments]
            kept |= {"words": self._words, "knowledge": np.array(self._course, np.float32)[:, 0]}
        return kept

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        self._course.append(self._scores(memory, moment))
        if not moment.final:
            return
        checkpoints = np.array([x.checkpoint for x in self.moments])
        groups = [("all", "all"), *(("speaker_part", part) for part in self._parts)]
        for group, course in zip(groups, np.swapaxes(self._course, 0, 1), strict=True):
            tested = ~np.isnan(course[-1])
            times = settled_at(course >= self.criterion - 1e-9, checkpoints)[tested]
            found = {
                "acquired": np.isfinite(times).astype(float),
                "acquired_at": times,
                "restricted_time": times.clip(max=moment.checkpoint),
            }
            for name, values in found.items():
                yield Measure(name, values.mean(), *group)
                if group == groups[0]:
                    words = zip(compress(self._words, tested), values, strict=True)
                    yield from (Measure(name, x, self._group_by, word) for word, x in words)

    @classmethod
    def describe(cls, o: Told, facts: Facts) -> Sentences:
        scored = _scored(o, facts.keywords, facts.meanings)
        yield note(
            "It counted a word as acquired at the first checkpoint from which {score} stayed at or "
            "above {criterion}.",
            score=SCORES[scored],
            criterion=o.criterion or _CRITERIA[scored],
        )
        if scored == "words":
            yield from ("Words that were heard at least {min_count:#time} were scored.", KNOWLEDGE)
        elif scored == "meanings":
            yield from describe_gold(o)
            yield from (
                "Gold words that were heard at least {min_count:#time} were scored.",
                MEANING,
            )
        elif scored == "categories":
            yield from describe_lists(o, facts)
        else:
            yield note("Accuracy was scored on the {split} utterances.", split=o.split or "test")

"""Keyword recognition on held-out utterances, with learning off."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from firstwords.agents.memory import KeywordScores, Load
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.asked import once
from firstwords.simulation.probes.items import Grouping, ItemProbe, groups_of_rows, means
from firstwords.simulation.probes.probe import (
    Measure,
    Moment,
    ProbeOptions,
    Situation,
    SplitOptions,
)
from firstwords.simulation.probes.recognition.expectations import as_pictures
from firstwords.simulation.probes.recognition.sessions import tests_of
from firstwords.simulation.results.displays import Bespoke, Display
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.schedules.dataset import Dataset

FAMILIARITY = ["heard", "unheard", "codebooks only"]
TALKERS = [
    "same talker",
    "new, same sex",
    "new, other sex",
    "new, sex unknown",
    "known to the codebooks",
]
ACCURACY = Quantity(
    "Accuracy", 0, 1, "chance", ("frequency_baseline",), "all",
    percent=True, groups={"familiarity": "{} speakers", "target": "the {}"},
)  # fmt: skip
BASELINES = {
    "chance": Quantity("Chance", 0, 1),
    "frequency_baseline": Quantity("Commonest keyword", 0, 1),
}
_MOST_CONFUSED = 500  # keywords, beyond which a table of confusions is too large to keep or read
_AT_ONCE = 100_000  # scores
_MOST_SHARED = 1_000_000  # scores that are kept, in case another probe asks the same
_NEVER_IN_VIEW = prose(
    "Some or all runs test {keywords:#keyword} that they never have in view. Such a keyword gets "
    "the learner's own score for a new object, if it has one, and otherwise 0 (or the lowest "
    "score, where 0 would put it first or break a tie of all). So familiar objects usually beat "
    "it, and it can fall below chance."
)
_ASKED_IN_PLACE = prose(
    "In {schedule}, each test of the trials file is scored where it stands among the trials, and "
    "at no other time. The final figure is that of the last block of tests."
)
_ASKED_TOGETHER = prose(
    "Tests stand between the trials of this file, but {schedule} has an order of its own, or the "
    "probe has times of its own. So there, every question is asked at each checkpoint."
)


class HeldOut(SplitOptions):
    def has_dev_items(self, dataset: Dataset) -> bool:
        return self.split == "test" and bool(
            dataset.corpus.main_keywords[dataset.rows("dev")].any()
        )


def require_keywords(corpus: Corpus) -> None:
    if not corpus.keyword_names:
        text = prose("list some in corpus.keywords, or make scenes with corpus.meanings=all")
        how = (
            text if corpus.medium == "text" and not corpus.places else prose("fill in that column")
        )
        raise InputError(f"{corpus.source} has no keywords: {how}.")


def held_out_rows(situation: Situation, split: str) -> np.ndarray:
    """The held-out utterances that have a keyword."""
    corpus, rows = situation.corpus, situation.dataset.rows(split)
    require_keywords(corpus)
    rows = rows[corpus.main_keywords[rows] > 0]
    if not len(rows):
        key = "corpus.split.dev" if split == "dev" else "corpus.split.share"
        own = prose("Add rows with `test` in a split column, or set") if corpus.places else "Set"
        raise InputError(f"there is no {split} utterance with a keyword. {own} {key}, say to 0.2.")
    rows = situation.chosen(rows)
    if not len(rows):
        raise InputError(f"no {split} utterance with a keyword has the values that are asked for.")
    return rows


def top_guesses(scores: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """The chance that each keyword is among an utterance's top guesses; ties fall at random."""
    last = np.take_along_axis(np.sort(scores, axis=1), -guesses[:, None], axis=1)
    above, tied = scores > last, scores == last
    return above + tied * ((guesses - above.sum(axis=1)) / tied.sum(axis=1))[:, None]


class Accuracy(ItemProbe):
    """The share of keywords found, with as many guesses as the utterance has keywords."""

    about = (
        "It gave the share of keywords that a learner identified in held-out utterances, with "
        "nothing in view and as many guesses as the utterance had keywords. Tied guesses shared "
        "the credit."
    )
    needs: tuple[type, ...] = (KeywordScores,)
    measures = {"accuracy": ACCURACY, **BASELINES}
    title = "Keyword recognition"
    shows: ClassVar[Sequence[Display]] = (
        Bespoke("accuracy"),
        Bespoke("confusions"),
        Bespoke("pictures"),
    )
    group_columns = dict.fromkeys(TALKERS, "sex")
    keeps_confusions = True
    keeps_sessions = True  # whether a trials file's tests may be asked where they stand

    groups_its_items = True

    Options: ClassVar[type[ProbeOptions]] = HeldOut

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        corpus = situation.corpus
        self.rows = held_out_rows(situation, options.split)
        self._after: np.ndarray | None = None
        if corpus.places and self.keeps_sessions:
            self._follow_sessions()
        self.keywords = corpus.keyword_names
        self._place = {word: i for i, word in enumerate(self.keywords)}
        # An item is one keyword of one utterance.
        said = [sorted({self._place[word] for word in corpus.keywords[row]}) for row in self.rows]
        self.guesses = np.array([len(words) for words in said])
        self._utterance = np.repeat(np.arange(len(said)), self.guesses)
        self._keyword = keyword = np.concatenate(said)
        self._item_rows = self.rows[self._utterance]
        self.names = corpus.ids[self._item_rows].tolist()
        self.speakers = np.asarray(corpus.table["speaker"])[self._item_rows].tolist()
        self.groups = {"keyword": (keyword, self.keywords)}
        self.groups |= groups_of_rows(situation, self._item_rows, options.by, options.split)
        if (targets := situation.stream.targets) and "target" not in self.groups:
            others = np.array([word not in targets for word in self.keywords])
            self.groups["target"] = others[keyword].astype(int), ["targets", "others"]
        self.groups = dict(sorted(self.groups.items()))
        self._shown = np.zeros(len(self.keywords))
        self._heard = 0
        self._confusion: np.ndarray | None = None
        self._pictures: dict[str, np.ndarray] = {}
        if self.keeps_confusions and len(self.keywords) > _MOST_CONFUSED:
            self.notes.append(f"Confusions are kept for at most {_MOST_CONFUSED} keywords.")
        if never := np.isinf(situation.first_shown[np.unique(keyword)]).sum():
            self.notes.append(note(_NEVER_IN_VIEW, "test", keywords=int(never)))
        if silent := len(situation.rows(options.split)) - len(set(self.rows)):
            wording = "{count} held-out utterances have no keyword, and are not scored."
            self.notes.append(note(wording, count=silent))

    def _follow_sessions(self) -> None:
        """Ask each question where it stands, unless the scenario has times or orders of its own."""
        options, situation = self.options, self.situation
        trials = np.flatnonzero(situation.corpus.table["split"] == "train")
        tests = tests_of(situation.corpus, trials, self.rows)
        between = bool((tests.after < len(trials)).any())
        if not tests.after.any() or not (between or len(tests.rows) > len(self.rows)):
            return
        timed = options.every or options.at or options.stages or options.unit != "utterances"
        in_order = situation.stream.scripted and np.array_equal(situation.stream.rows, trials)
        if timed or not (in_order and situation.watched):
            self.notes += [note(_ASKED_TOGETHER, "test")] if between else []
            return
        self.rows, self._after = tests
        self.in_place = True
        blocks = np.unique(tests.after).tolist()
        self.keeps_confusions &= len(blocks) == 1
        self.moments = [Moment(x, options.unit, x == blocks[-1], x, 0) for x in blocks]
        self.notes += [note(_ASKED_IN_PLACE, "in place")] if between else []

    def depends_on(self) -> Any:
        return None if self._after is None else (self.rows.tolist(), self._after.tolist())

    @cached_property
    def questions(self) -> list[Utterance]:
        return self.situation.utterances(self.rows)

    def asker(self, memory: Any, moment: Moment) -> Callable[[Utterance, int], np.ndarray]:
        """What gives the learner's score for each keyword, from a question and its row."""
        referents = self.situation.referents
        ask = partial(referents.ask, memory)
        if len(self.rows) * len(self.keywords) > _MOST_SHARED:
            return ask
        return lambda question, row: once((referents, row), partial(ask, question, row))

    def credit(self, scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """The score of each item, from two arrays of utterances x keywords."""
        return top_guesses(scores, truth.sum(axis=1))[truth]

    def _keeps_answers(self, moment: Moment) -> bool:
        """Whether a figure will show what was taken for what at this look."""
        return self.keeps_confusions and (moment.final or self.situation.shown_live)

    def item_scores(self, memory: Any, moment: Moment) -> np.ndarray:
        ask, credits = self.asker(memory, moment), []
        if self._keeps_answers(moment) and len(self.keywords) <= _MOST_CONFUSED:
            self._confusion = np.zeros((len(self.keywords),) * 2)
        for batch, truth in self._batches():
            scores = np.array(list(map(ask, self.questions[batch], self.rows[batch])))
            credits.append(self.credit(scores, truth))
            if self._confusion is not None:
                self._confusion += _confusions(top_guesses(scores, truth.sum(axis=1)), truth)
        return np.concatenate(credits)

    def _batches(self) -> Iterator[tuple[slice, np.ndarray]]:
        """A few utterances at a time, with which keywords each has."""
        size = max(1, _AT_ONCE // len(self.keywords))
        for first in range(0, len(self.rows), size):
            items = slice(*np.searchsorted(self._utterance, [first, first + size]))
            truth = np.zeros((min(size, len(self.rows) - first), len(self.keywords)), bool)
            truth[self._utterance[items] - first, self._keyword[items]] = True
            yield slice(first, first + size), truth

    def _with_fixed_scores(self, scores: np.ndarray) -> np.ndarray:
        """The item scores of a learner that gives these scores whatever it hears."""
        return np.concatenate(
            [self.credit(np.broadcast_to(scores, x.shape), x) for _, x in self._batches()]
        )

    @cached_property
    def _chance(self) -> np.ndarray:
        return self._with_fixed_scores(np.zeros(len(self.keywords)))

    @cached_property
    def _unequal_in_chance(self) -> dict[str, Grouping]:
        """The groupings of `by` that the overall chance does not hold for."""
        asked = set(map(fold, self.options.by))
        groups = {column: own for column, own in self.groups.items() if column in asked}
        return groups if np.ptp(self._chance) > 1e-9 else {}

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        # A column that the user asks for by one of our names takes its place.
        ours = self._familiarity(moment) if self.situation.watched else {}
        changing = {k: x for k, x in ours.items() if k not in self.groups}
        measure = next(iter(self.measures))
        due = True if self._after is None else self._after[self._utterance] == moment.utterances
        asked = np.where(due, 1, np.nan)
        yield from self.record({measure: asked * self.item_scores(memory, moment)}, changing)
        if self._keeps_answers(moment) and self.situation.pictured:
            self._pictures = as_pictures(memory, self.situation, self.rows, self.questions)
        for scene in self.situation.stream.scenes[self._heard : moment.utterances]:
            for word in scene:
                self._shown[self._place[word]] += 1
        self._heard = moment.utterances
        parts = {name: x for name, x in self.groups.items() if name == "speaker_part"}
        yield from means("chance", asked * self._chance, parts | self._unequal_in_chance)
        if self.situation.watched:
            yield from means(
                "frequency_baseline", asked * self._with_fixed_scores(self._shown), parts
            )

    def _shares(self, column: str, rows: np.ndarray) -> np.ndarray:
        """Whether each item has the level of this column that any of the rows has."""
        codes, levels = self.situation.corpus.factor(column)
        return np.bincount(codes[rows], minlength=len(levels))[codes[self._item_rows]] > 0

    def _familiarity(self, moment: Moment) -> dict[str, Grouping]:
        """A speaker is new only if neither the learner nor its codebooks have heard them."""
        corpus, said = self.situation.corpus, self.situation.stream.rows[: moment.utterances]
        heard, coded = (self._shares("speaker", x) for x in (said, self.situation.encoder_rows))
        groups = {"familiarity": (np.select([heard, coded], [0, 2], 1), FAMILIARITY)}
        if "sex" in corpus.table:
            sex, levels = corpus.factor("sex")
            unknown = np.array([fold(level) in ("", "na") for level in levels])
            tested = sex[self._item_rows]
            cases = [heard, coded, unknown[tested], self._shares("sex", said)]
            other = 3 if unknown[sex[said]].any() else 2
            groups["talker"] = np.select(cases, [0, 4, 3, 1], other), TALKERS
        return groups

    def arrays(self) -> Mapping[str, Any]:
        if self._confusion is None:
            return {}
        confusion = self._confusion.astype(np.float32)
        return {"keywords": self.keywords, "confusion": confusion, **self._pictures}

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        arrays = dict(super().item_arrays())
        if self.situation.corpus.has_meanings:  # an utterance's keywords would give it away
            del arrays["groups/keyword"], arrays["levels/keyword"]
            arrays["words"] = np.full(len(self.names), "")
        return arrays

    def working_bytes(self, load: Load) -> int:
        keywords = len(self.keywords)
        confusions = 32 * keywords**2 if keywords <= _MOST_CONFUSED else 0
        batch = 35 * min(_AT_ONCE, len(self.rows) * keywords)
        shared = 8 * min(_MOST_SHARED, len(self.rows) * keywords)
        return shared + 700 * len(self.names) + 200 * keywords + batch + confusions


def _confusions(guessed: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Said x guessed. Each miss is shared among the utterance's wrong guesses."""
    missed, wrong = truth * (1 - guessed), ~truth * guessed
    shares = wrong / wrong.sum(axis=1, keepdims=True).clip(1e-12)
    return missed.T @ shares + np.diag((truth * guessed).sum(axis=0))

"""What every probe offers, what it is given, and when it looks."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from firstwords.agents.attention import Attention
from firstwords.agents.ears.word_finder import segmenter_of
from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.ages import months
from firstwords.encoders.basics.configurable import Configurable
from firstwords.encoders.basics.describing import Described, Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.settings import Settings, Several
from firstwords.encoders.corpus import LANGUAGE, Corpus
from firstwords.encoders.referents import Referents
from firstwords.encoders.stimuli.trials import Stimuli
from firstwords.encoders.utterance import Utterance, encoded
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.probes.clock import clock_of
from firstwords.simulation.results.displays import Display
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.stream import Stream

MOST_CHECKPOINTS = 50_000
BYTES_A_MEASURE = 500  # as a row in the run, and again while it is saved


class Moment(NamedTuple):
    """When a probe looks.

    Parameters
    ----------
    checkpoint, unit
        The point that was asked for, and what it counts. It is whole, unless it is in months.
    final
        Whether this is the last look.
    utterances, tokens
        What has been heard by then.
    """

    checkpoint: float
    unit: str
    final: bool
    utterances: int
    tokens: int


class Measure(NamedTuple):
    """One number that a probe gives at one look.

    Parameters
    ----------
    name, value
        What `measures.csv` calls it, and the number.
    group_by, group
        Which of the items it is about, as in `speaker` and `mother`.
    """

    name: str
    value: float
    group_by: str = "all"
    group: str = "all"


@dataclass(frozen=True, eq=False)
class Situation:
    """All that a probe may know and a learner may not."""

    dataset: Dataset
    stream: Stream
    referents: Referents
    materials: Any  # from `Probe.prepare`
    seed: int
    pictured: bool  # whether the report shows this replicate's insides
    schedules: Mapping[str, Callable[[], Stream]]  # the paired streams
    watched: bool = True  # False for a learner whose input is unknown, such as a saved one
    hears_codes: bool = True  # False for a learner of frames, to which no codebook matters
    replicate: int = 1
    replicates: int = 1
    subject_seed: int = 0  # unlike `seed`, it is the same for all probes, and another in each run
    code: VisualCode = field(default_factory=lambda: VisualCode({}))
    stimuli: Stimuli | None = None  # from `Probe.stimuli_for`
    attention: Attention | None = None  # the learner's own, which a probe must leave as it is
    kept: np.ndarray | None = None  # whether each row of the corpus meets `where`, if that is set
    # A word has a language of its own, which need not be that of its utterance.
    languages: frozenset[str] | None = None  # the only ones chosen, if `where` names any
    kept_in_any_language: np.ndarray | None = None
    shown_live: bool = False  # whether `arrays` are asked for after each look

    @property
    def corpus(self) -> Corpus:
        return self.dataset.corpus

    def keeping(self, kept: np.ndarray) -> "Situation":
        """With only those of its rows for which this is true."""
        in_any_language = _both(self.kept_in_any_language, kept)
        return replace(self, kept=_both(self.kept, kept), kept_in_any_language=in_any_language)

    def meeting(self, column: str, labels: Sequence[str]) -> "Situation":
        """With only the items that have one of these values."""
        corpus = self.corpus
        if not chooses_words(column, corpus):
            return self.keeping(corpus.matching({column: list(labels)}))
        of_words = {fold(language): language for language in corpus.languages}
        codes, levels = corpus.factor(column)
        languages = frozenset(
            of_words.get(fold(label)) or levels[corpus.level(column, label)] for label in labels
        )
        kept = np.array([level in languages for level in levels])[codes]
        if self.languages is not None:
            languages &= self.languages
        return replace(self, kept=_both(self.kept, kept), languages=languages)

    def values_of(self, column: str) -> list[str]:
        """Those that its chosen items have."""
        codes, levels = self.corpus.factor(column)
        present = [levels[code] for code in np.unique(codes[self.chosen(np.arange(len(codes)))])]
        of_words = self.corpus.languages if chooses_words(column, self.corpus) else ()
        wanted = (each for each in of_words if self.languages is None or each in self.languages)
        return list(dict.fromkeys([*present, *wanted]))

    def word_counts(self, rows: np.ndarray) -> np.ndarray:
        """How often each word of the vocabulary is said in these rows, if it is chosen there."""
        corpus = self.corpus
        counts = corpus.symbols.take(self.chosen(rows)).frequencies
        if self.languages is None:
            return counts
        if self.kept_in_any_language is not None:
            rows = rows[self.kept_in_any_language[rows]]
        own = np.array([corpus.word_languages.get(word, "") for word in corpus.symbols.vocabulary])
        in_language = corpus.symbols.take(rows).frequencies * np.isin(own, list(self.languages))
        return np.where(own == "", counts, in_language)

    def chosen(self, rows: np.ndarray) -> np.ndarray:
        """Those of these rows that meet the probe's `where`, and are in its group."""
        return rows if self.kept is None else rows[self.kept[rows]]

    def rows(self, part: str) -> np.ndarray:
        """The chosen rows of `train`, `dev` or `test`."""
        return self.chosen(self.dataset.rows(part))

    def chosen_words(self, words: Iterable[str | None]) -> np.ndarray:
        """Whether each word is said in a chosen training utterance. With no choice, all count."""
        if self.kept is None:
            return np.ones(len(list(words)), bool)
        counts = self.word_counts(self.dataset.rows("train"))
        said = {self.corpus.symbols.vocabulary[word] for word in np.flatnonzero(counts)}
        return np.array([word in said for word in words], bool)

    @property
    def first_shown(self) -> np.ndarray:
        return self.stream.first_shown

    def shown_by(self, heard: float) -> np.ndarray:
        """Whether each keyword has been in view by then. If the input is unknown, all have."""
        return (self.first_shown <= heard) | (not self.watched)

    @property
    def encoder_rows(self) -> np.ndarray:
        """The rows that the encoder learned from: for audio, all it could, unless it says less."""
        if not self.hears_codes:
            return np.zeros(0, int)
        rows = self.dataset.encodings[None].fitted_on
        if rows is not None:
            return rows
        return self.dataset.rows("train") if self.corpus.medium == "audio" else np.zeros(0, int)

    def utterances(self, rows: np.ndarray) -> list[Utterance]:
        """These rows of the corpus, without noise and with nothing in view."""
        return [encoded(self.dataset.encodings[None], row, {}) for row in rows.tolist()]


def chooses_words(column: str, corpus: Corpus) -> bool:
    """Whether words have values of their own in this column."""
    return fold(column) == LANGUAGE and bool(corpus.word_languages)


def _both(kept: np.ndarray | None, also: np.ndarray) -> np.ndarray:
    return also if kept is None else kept & also


def _point(point: Any) -> Any:
    if isinstance(point, str) and len(point) == 3 and point.isdecimal() and point.startswith("0"):
        raise ValueError("write 5000, not 5,000, which is a list of two numbers")
    return months(point) if isinstance(point, str) and ";" in point else point


def _plain(point: float) -> float:
    """A whole number as an int, so that counts stay counts."""
    return int(point) if point % 1 == 0 else point


Checkpoint = Annotated[
    float, BeforeValidator(_point), AfterValidator(_plain), PlainSerializer(_plain)
]


class ProbeOptions(Settings):
    """Options of every probe. Each also looks at the end."""

    name: Annotated[Annotated[str, Field(pattern=r"^\w[\w .-]*$")] | None, Label("the name")] = None
    """What the results call it; by default, its kind."""
    every: Annotated[
        Annotated[Checkpoint, Field(gt=0)] | None, Label("the interval between checkpoints")
    ] = None
    """Look at every multiple of this."""
    at: Annotated[
        Several[Annotated[Checkpoint, Field(ge=0)]], Label("the further checkpoints")
    ] = []
    """Look at these points too, as far as the schedule reaches."""
    unit: Annotated[
        Literal["utterances", "tokens", "months"], Label("the unit of the checkpoints")
    ] = "utterances"
    """What `every` and `at` count. `months` is the child's age, which may be written `2;06`."""
    stages: Annotated[bool, Label("a checkpoint after each stage")] = False
    """Look at the end of each stage too."""
    learners: Annotated[Several[str], Label("the learners")] = []
    """The learners to look at; by default, all."""

    @model_validator(mode="before")
    @classmethod
    def _ages_are_in_months(cls, values: Any) -> Any:
        given = values if isinstance(values, dict) else {}
        unit = given.get("unit", cls.model_fields["unit"].default)
        if unit != "months" and ";" in f"{given.get('at')}{given.get('every')}":
            raise ValueError("an age such as 2;06 needs `unit: months`")
        return values

    @model_validator(mode="before")
    @classmethod
    def _columns_need_items(cls, values: Any) -> Any:
        for key in ("by", "where"):
            if isinstance(values, dict) and key in values and key not in cls.model_fields:
                raise ValueError(
                    f"{key} does not apply, since this probe has no test items that a column "
                    "could pick out. Remove it or, in a probe of your own, subclass ItemOptions"
                )
        return values

    @model_validator(mode="after")
    def _counts_are_whole(self) -> Self:
        if self.unit != "months" and any(x % 1 for x in (self.every or 0, *self.at)):
            raise ValueError(f"`every` and `at` must be whole numbers of {self.unit}")
        return self

    @property
    def other_schedules(self) -> list[str]:
        """The schedules that it consults besides its own."""
        return []

    def has_dev_items(self, dataset: Dataset) -> bool:
        """Whether `split: dev` would score items that are none of those that it scores now."""
        return False

    def refuse(self, key: str, because: str) -> None:
        """Stop at an option that was set and can have no effect."""
        if getattr(self, key) != type(self).model_fields[key].default:
            raise InputError(f"{key} does not apply, since {because}. Remove it.")


class ItemOptions(ProbeOptions):
    """Options of every probe that has test items.

    A probe of one's own subclasses these, and takes its items from `situation.rows("test")`.

    Each group of `by` gets a probe of its own, whose overall measures are the group's. For our
    probes, the items with a value are:

    - `accuracy`, `forced-choice`, `keyword-columns`, `locate` and `specificity`: the held-out
      utterances that have it.
    - `vocabulary` and `acquisition` of keywords: each keyword, judged on those utterances alone, as
      are its false alarms.
    - Those two, of words or meanings: the words that come `min_count` times in utterances that have
      it.
    - `categories`, and those two with `lists`: the listed words that a training utterance with it
      says. All of a list's words remain as neighbours.
    - `lexicon`: such words, with the objects in view in those utterances. Their pairs are ranked
      afresh.
    - `norms`: such words. The regressions are fitted afresh, in word classes that keep 15 words.
    - `head-turn`, `looking` and `switch`: the tests that have it, in a column of the table of
      stimuli. The familiarisation is as it was.

    A group's words are scored on all its speakers, whether or not they are kept out of training.
    """

    by: Annotated[Several[str], Label("the further groupings of the items")] = []
    """Columns of the corpus by which to group the items. An utterance is in the group of its
    value, and a word in each group whose utterances say it. By `language`, a word is in that of
    its own."""
    where: Annotated[dict[str, Several[str]], Label("the only items scored", form="or")] = {}
    """Score only the items with these values in these columns."""


class SplitOptions(ItemOptions):
    """Options of every probe whose items are held-out utterances."""

    split: Annotated[
        Literal["test", "dev"],
        Label("the utterances scored", {"test": "test", "dev": "development"}),
    ] = "test"
    """The items to score. Choose settings on `dev`, and report `test`."""

    def has_dev_items(self, dataset: Dataset) -> bool:
        return self.split == "test" and len(dataset.rows("dev")) > 0


class Probe(Configurable, Described):
    """One probe watches one learner through one run.

    It is also made before the run, when nothing is encoded yet, so that `__init__` can refuse
    what does not fit. `needs` are the protocols that the memory must meet.

    `shows` lists its figures and tables, in order. Without it, each measure gets a figure, and a
    column of one table. `tables` must give every table that is shown, even an empty one.

    Examples
    --------
    >>> class Known(fw.Probe):
    ...     needs = (fw.KeywordScores,)
    ...
    ...     def look(self, memory, moment):
    ...         yield fw.Measure("known", len(memory.keyword_scores(fw.Utterance.from_words("a"))))
    >>> said = [fw.Utterance.from_words(f"a {thing}", [thing]) for thing in ("ball", "dog")]
    >>> model = fw.Simulation(fw.Caregiver(said), fw.Learner(fw.Tally()), Known(every=1))
    >>> model.advance()
    >>> model.measures["value"].tolist()
    [1, 2]
    """

    Options: ClassVar[type[ProbeOptions]] = ProbeOptions
    needs: tuple[type, ...] = ()
    # Whether it must watch the learning or know what was heard.
    needs_history: ClassVar[bool] = False
    # Whether it asks about single words, even if it needs no `WordVectors`.
    asks_words: bool = False
    # Whether it reads the frames of audio, and `situation.dataset.mfccs`.
    needs_frames: ClassVar[bool] = False
    # Whether the last fifth of the corpus is held out for it, unless the scenario has its own rule.
    holds_out_the_end: ClassVar[bool] = False
    # Its measures by name, if known. Then a hypothesis is checked before any learning.
    measures: ClassVar[Mapping[str, Quantity]] = {}

    # The heading of its section in the report; by default, its name.
    title: ClassVar[str] = ""
    # Its figures and tables, for the report and the live view. By default, every measure is shown.
    shows: ClassVar[Sequence[Display]] = ()

    # Whether, in this run, it asks the corpus's tests where they stand among the trials.
    in_place = False

    # Options that a sweep may change, since no report takes them to be the same throughout.
    sweepable: ClassVar[tuple[str, ...]] = ()

    # When it looks besides the end, in words, if it has a `usual_interval`.
    usual_looks: ClassVar[str] = ""
    # In months, this takes the place of any `usual_interval`.
    usual_months: ClassVar[int] = 1

    # Whether `by` and `where` name columns of the corpus, and not of a table of the probe's own.
    reads_corpus_columns: ClassVar[bool] = True
    # Whether it gives the groups of `by` itself. If not, each group gets a probe of its own.
    groups_its_items: ClassVar[bool] = False

    # If it is for one group, the probe of all the items. That has always looked first.
    part_of: "Probe | None" = None

    # The column of the corpus that each of its groups needs, if any.
    group_columns: ClassVar[Mapping[str, str]] = {}

    _GIVEN = ("situation", None)

    def _set_up(self, situation: Situation) -> None:
        self.situation = situation
        self.notes: list[Note | str] = []

    @classmethod
    def measures_with(cls, options: Any) -> Mapping[str, Quantity]:
        """Its `measures`, if an option changes them."""
        return cls.measures

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> Any:
        """Read any files, once and in the parent process. Return what JSON could hold."""
        return None

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus) -> Stimuli | None:
        """What it plays, read once and in the parent process. `dataset.played` will have it."""
        return None

    @classmethod
    def needs_sound(cls, options: Any, corpus: Corpus) -> bool:
        """Whether it reads the audio of held-out rows, through `situation.dataset.samples`."""
        return False

    def objection(self, memory: Any) -> str | None:
        """Why it cannot look at this memory, if it cannot."""
        lacking = [need.__name__ for need in self.needs if not isinstance(memory, need)]
        if lacking:
            return f"does not offer {' or '.join(lacking)}"
        asks_words = self.asks_words or WordVectors in self.needs
        if asks_words and self.situation.corpus.phonemes and not segmenter_of(memory):
            return "hears phonemes and no words (give it `words_from: segmenter`)"
        return None

    def start(self, memory: Any) -> None:
        """Meet the memory before it hears anything."""
        return

    @property
    def keeps_to_one_memory(self) -> bool:
        """Whether its looks build on what it found at the `start`."""
        return type(self).start is not Probe.start

    @abstractmethod
    def look(self, memory: Any, moment: Moment) -> Iterable[Measure]: ...

    def arrays(self) -> Mapping[str, Any]:
        """What to save beside the measures, at the end."""
        return {}

    def tables(self) -> Mapping[str, Any]:
        """Tables for its `shows`, by name: each a data frame, or what would make one.

        They are saved at the end of the run. The live view asks for them after each look.
        """
        return {}

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        return {}

    def depends_on(self) -> Any:
        """Whatever else decides its results, so that they are never resumed stale."""
        return None

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return 2000 * len(self.moments)

    def usual_interval(self, total: int) -> int | None:
        """The interval to take when the scenario asks for no checkpoints."""
        return None

    def retime(self) -> None:
        """The caregiver left the script, which moves any look that is counted in tokens."""
        if self.options.unit == "tokens":
            del self.moments

    @cached_property
    def moments(self) -> list[Moment]:
        options, stream = self.options, self.situation.stream
        clock = clock_of(stream, options.unit)
        self.notes += [note for note in clock.notes if note not in self.notes]
        total = clock.marks[-1]
        paired = self.situation.schedules.values()
        if options.stages and not stream.stage_ends and not any(x().stage_ends for x in paired):
            options.refuse("stages", "no schedule has stages")
        if options.unit == "months":
            usual = self.usual_interval(len(stream)) and self.usual_months
        else:
            # It is found once, so that looks already taken stay where they were.
            usual = vars(self).setdefault("_usual_interval", self.usual_interval(int(total)))
        every = options.every or (None if options.at else usual)
        first, stop = (math.ceil(x / every) if every else 0 for x in (clock.start, total))
        refuse_too_many_checkpoints(stop - first)
        # Rounded, since three times 0.1 is not quite 0.3.
        regular = (round(i * every, 9) for i in range(max(first, 1), stop)) if every else ()
        asked = {*regular, *options.at, *(clock.marks if options.stages else ())}
        places = {point: clock.heard_by(point) for point in asked if point < total}
        refuse_too_many_checkpoints(len(places) + 1)
        # A control says another schedule's utterances in another order, so it has no such ends.
        if options.stages and stream.stages:
            places |= dict(zip(clock.marks, clock.ends, strict=True))
        places[total] = clock.ends[-1]
        return [
            Moment(point, options.unit, point == total, place, int(stream.tokens[place]))
            for place, point in sorted((place, point) for point, place in places.items())
        ]


def refuse_too_many_checkpoints(count: int) -> None:
    if count > MOST_CHECKPOINTS:
        raise InputError(
            f"it would look at {count:,} checkpoints; the limit is {MOST_CHECKPOINTS:,}. Raise "
            "every, or ask for fewer points or stages."
        )

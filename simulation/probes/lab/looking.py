"""Looking while listening: which picture does the learner look at, moment by moment?"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.agents.memory import KeywordScores, Load
from firstwords.encoders.basics.describing import Detail, Label, Study, on_audio
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.stimuli.openings import with_openings
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.items import means
from firstwords.simulation.probes.lab import new_objects
from firstwords.simulation.probes.lab.support import Experience, shares, support_of
from firstwords.simulation.probes.lab.visit import IN_CONDITION, INFANTS, Block, Visit, VisitOptions
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.choice import Choice, chances
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

TIMES = np.arange(-10, 31) / 20  # seconds from the word's start
_PACE = {"units": 0.01, "text": 0.3}
_NAMINGS = 10  # utterances from which an object's usual lead is taken
_LOOKS_AHEAD = prose(
    "In {probe:q}, the features were computed from whole recordings. If whatever made them looks "
    "ahead, so do the looks."
)
Time = Annotated[float, Field(ge=TIMES[0], le=TIMES[-1])]


class Looking(Visit):
    """The share of looks at the target, from the sound that has been heard at each moment."""

    about = (
        "It simulated looking while listening. Every 0.05 s, from 0.5 s before the word began to "
        "1.5 s after, the learner scored the pictures from the sound so far, less a delay for "
        "moving the eyes."
    )
    details = (
        Detail(
            "Looks were shared in proportion to the positive scores, raised to an exponent.",
            when=lambda study: study.rule == "proportional",
        ),
        Detail(
            "Looks went to the picture with the highest score.",
            when=lambda study: study.rule == "best",
        ),
        Detail(new_objects.ABOUT),
    )
    tuned = (
        "include a rule for new objects that was chosen among six, on spoken digits, synthetic "
        "speech and synthetic text"
    )
    needs = (KeywordScores,)
    sweepable = ("snr", "rule", "exponent", "lapse")
    measures = {
        "looking": Quantity(
            "Looking at the target", 0, 1, "chance", headline="condition",
            percent=True, groups=IN_CONDITION, subjects=INFANTS, timed=True,
        ),
        "chance": Quantity("Chance", 0, 1),
    }  # fmt: skip
    title = "Looking while listening"
    shows = (Bespoke("lab"),)

    class Options(Choice, VisitOptions):
        delay: Annotated[
            float, Field(ge=0, le=1), Label("the delay for moving the eyes", unit="s")
        ] = 0.2
        """The seconds from hearing to looking."""
        window: Annotated[
            tuple[Time, Time],
            Label(
                "the window over which looking was averaged",
                unit="s from the word's start",
                form="to",
            ),
        ] = (0.35, 1.5)
        """`looking` is the mean between these seconds from the word's start."""
        rule: Annotated[
            Literal["proportional", "best"],
            Label("the rule for looks", {"proportional": "proportional", "best": "highest score"}),
        ] = "proportional"
        """Look in proportion to the scores above 0, or always at the best. Unless this is `best`,
        a learner's own `choice` fills in what the probe leaves out."""
        pace: Annotated[
            float | None,
            Field(ge=0.001, le=2),
            Label(
                "the time that each word or unit was taken to last",
                unit="s",
                when=lambda study: not on_audio(study),
            ),
        ] = None
        """For units and text, the seconds that each lasts: by default 0.01 and 0.3."""

        @model_validator(mode="after")
        def _window_holds_a_moment(self) -> Self:
            if not _within(self.window).any():
                raise ValueError("`window` must run forwards, and hold a multiple of 0.05 s")
            return self

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        if corpus.medium == "audio":
            options.refuse("pace", "recordings have their own")
        if options.rule == "best":
            options.refuse("exponent", "the rule is `best`")
        pace = options.pace or _PACE.get(corpus.medium, 1)
        stimuli = super().stimuli_for(options, corpus, pace)
        lacking = [x for x in stimuli.tests if len(x.keywords) != 1 or not x.foils]
        cls.require(
            stimuli, prose("one target in `keywords`, and the other pictures in `foils`"), lacking
        )
        return with_openings(stimuli, (TIMES - options.delay).tolist(), pace)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._courses: list[np.ndarray] = []
        self._in_corpus = cache(self._naming_in_corpus)
        if situation.corpus.clips and not situation.dataset.front_end.hears_samples:
            self.notes.append(note(_LOOKS_AHEAD, "test"))

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        lapse = float(self.options.lapse)
        courses = []
        for block in self.visit(memory, moment):
            hear = cache(partial(self._hear, block.memory, block.tests[0]))
            experience = self._experience(block)
            for test in block.tests:
                course = self._course(test, hear)
                looks = new_objects.looks_among(test.in_view, course, experience, self._choose)
                courses.append((1 - lapse) * looks[:, 0] + lapse / len(test.in_view))
        self._courses.append(np.transpose(courses))
        yield from self.record({"looking": self._courses[-1][_within(self.options.window)].mean(0)})
        chance = np.array([1 / (1 + len(x.foils)) for x in self.tests])
        yield from means("chance", chance, self.groups)

    def shown(self, test: Trial) -> tuple[str, ...]:
        return test.in_view

    def _hear(self, memory: Any, test: Trial, row: int) -> np.ndarray:
        """All things' support. `row` is one of the test phase's sounds, or -1 for silence."""
        answer = memory.keyword_scores(self.sound(test, row)) if row >= 0 else {}
        return support_of(answer, self.code.referents)

    def _course(self, test: Trial, hear: Callable[[int], np.ndarray]) -> new_objects.Course:
        support = np.array([hear(row) for row in test.openings])
        seconds_heard = (TIMES - self.options.delay).round(9).clip(0)
        before_the_word = support[np.count_nonzero(seconds_heard == 0) - 1]
        rise = (support - before_the_word).clip(0) * (seconds_heard > 0)[:, None]
        return new_objects.Course(support, rise, self._word_heard(test, seconds_heard))

    def _word_heard(self, test: Trial, seconds_heard: np.ndarray) -> np.ndarray:
        """The share of a word's usual length that has been heard since the word's start."""
        sounds = self.stimuli.test.sounds
        if sounds.medium == "text":  # a word is heard whole as soon as it starts
            return (seconds_heard > 0).astype(float)
        if sounds.clips:
            length = sounds.clips[test.sound].seconds
        else:
            length = len(sounds.symbols[test.sound]) * (self.options.pace or _PACE["units"])
        after_the_start = seconds_heard.clip(max=length - test.word_start)
        return (after_the_start / new_objects.WORD_SECONDS).clip(0, 1)

    def _choose(self, support: np.ndarray) -> np.ndarray:
        """The looks at each picture, from the support of each (rows x pictures), with no lapse."""
        if self.options.rule == "best":
            return shares(support == support.max(axis=1, keepdims=True))
        rows, pictures = support.shape
        rotations = np.add.outer(range(pictures), range(pictures)) % pictures  # each comes first
        offsets = pictures * np.arange(rows * pictures + 1)
        offered = np.full(rows * pictures, pictures)
        exponent = float(self.options.exponent)
        looks = chances(support[:, rotations].ravel(), offsets, offered, exponent, 0.0)
        return looks.reshape(rows, pictures)

    def _experience(self, block: Block) -> Experience:
        """A thing's namings are the last in the lab, or else some of the corpus's."""
        in_the_lab = defaultdict(list)
        for trial in self.familiarised(block.tests[0]):
            for thing in trial.keywords:
                in_the_lab[thing].append(trial)

        def namings(thing: str) -> list[Utterance]:
            if thing in in_the_lab:
                return [self.sound(trial) for trial in in_the_lab[thing][-_NAMINGS:]]
            return self._in_corpus(thing)

        things = list(dict.fromkeys([*self._naming_rows, *in_the_lab]))
        rng_for(self.situation.seed, "stand-ins").shuffle(things)  # to break ties
        named = {thing: block.in_view[thing] for thing in things}
        seen = self.features_of(block.in_view)
        tests = [self.sound(test) for test in block.tests]
        return Experience(block.memory, self.code.referents, seen, tests, namings, named)

    @cached_property
    def _naming_rows(self) -> dict[str, list[int]]:
        """The training rows that name each keyword."""
        rows = defaultdict(list)
        for row in self.situation.dataset.rows("train").tolist():
            for thing in self.situation.corpus.keywords[row]:
                rows[thing].append(row)
        return rows

    def _naming_in_corpus(self, thing: str) -> list[Utterance]:
        rows = rng_for(self.situation.seed, thing).permutation(self._naming_rows[thing])
        return self.situation.utterances(rows[:_NAMINGS])

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        courses = np.array(self._courses, np.float32)
        return {**super().item_arrays(), "times": TIMES, "courses/looking": courses}

    def working_bytes(self, load: Load) -> int:
        return 16 * len(self.moments) * len(self.tests) * len(TIMES)

    @classmethod
    def as_run(cls, study: Study) -> dict[str, Any]:
        return {"pace": study.pace or _PACE.get(study.medium)}


def _within(window: tuple[float, float]) -> np.ndarray:
    return (window[0] - 1e-9 <= TIMES) & (window[1] + 1e-9 >= TIMES)

"""Looking while listening: which picture does the learner look at, moment by moment?"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.agents.infants import looks
from firstwords.agents.infants.experiments import LookingExperiment
from firstwords.agents.infants.gaze import AGES, WORD_SECONDS, Gaze, knowing
from firstwords.agents.memory import KeywordScores, Load
from firstwords.encoders.basics.describing import Detail, Label, Study, on_audio
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.settings import UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import LANGUAGE, Corpus
from firstwords.encoders.stimuli.openings import with_openings
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.items import means
from firstwords.simulation.probes.lab import new_objects
from firstwords.simulation.probes.lab.infant import Outcome, refuse_if_none_survives
from firstwords.simulation.probes.lab.options import VisitOptions, with_infants, without_infants
from firstwords.simulation.probes.lab.support import Experience, shares, support_of
from firstwords.simulation.probes.lab.visit import OF_INFANTS, OF_LEARNERS, Block, Visit
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.choice import Choice, chances
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

TIMES = looks.TIMES[looks.TIMES <= 1.5]  # of a learner's own preference, which has settled by then
_PACE = {"units": 0.01, "text": 0.3}
_NAMINGS = 10  # utterances from which an object's usual lead is taken
_LOOKS_AHEAD = prose(
    "In {probe:q}, the features were computed from whole recordings. If whatever made them looks "
    "ahead, so do the looks."
)
Time = Annotated[float, Field(ge=TIMES[0], le=looks.TIMES[-1])]
_LOOKING: Any = {"chance": "chance", "headline": "condition", "percent": True, "timed": True}


class Looking(Visit):
    """The share of looks at the target, from the sound that has been heard at each moment. With
    `months`, an infant looks at one picture at a time.

    Each opening of a test is encoded afresh, so nothing later can affect it. With `snr`, each has
    noise of its own, scaled to the speech so far. Scores that are all negative are taken for
    logarithms.

    With `say` or `words`, a test needs no `word_start` if one of these fits. The first is taken:

    - The target's name, or else a foil's.
    - A word alone, or the only word in phonemes, or a last word that is the only one new to the
      corpus.
    - The target's name with an ending, as in `doggie`.
    - The word that another test's carrier phrase leaves open, or else the only name of any object.

    An object that was never seen has no score. A familiar thing that is not shown stands in for it,
    and the mean is taken over three such things: those that were in view most nearly as often as
    the familiar pictures. For one new and one familiar picture:

    - The stand-in's usual share of the looks is its mean over utterances that name it and that name
      the familiar picture. Each has up to ten, from the familiarisation or else from the corpus's
      training part. Those are in the test's `language`, or else in the schedule's commonest.
    - Its lead is its share by the rise in the scores since the word began, less that usual share.
      If the word sets the two pictures apart less than the familiar name usually does, the lead
      shrinks in proportion.
    - When the familiar picture is named, the stand-in usually falls k below its usual share.
    - The new object gets 0.5 + lead + (lead + k), kept within k of 0.5. The term in brackets is the
      exclusion: how far the familiar picture falls short of what its name would give it. It comes
      in over the word's first 0.3 s, and at once for text.

    With more pictures, the exclusion is multiplied by the number of familiar ones over the number
    of new ones. If every familiar thing is shown, the new object gains as far as the word fails to
    set those apart. A learner that has seen only one thing has no name to tell from another, so it
    stays at chance.

    With a table of features or pictures, an object is as familiar as its features. If half of its
    squared length is in features that the learner has seen, it counts half as familiar and half as
    new. One that was never named goes by the name of the thing that it looks most like.
    """

    about = (
        "It simulated looking while listening. Every 0.05 s, from 0.5 s before the word began, the "
        "learner scored the pictures from the sound so far."
    )
    details = (
        Detail(
            "Its preference was in proportion to the positive scores, raised to an exponent.",
            when=lambda study: study.rule == "proportional",
        ),
        Detail(
            "Its preference went to the picture with the highest score.",
            when=lambda study: study.rule == "best",
        ),
        Detail(new_objects.ABOUT),
        Detail(
            "The settings of the gaze had been fitted to eight studies in Peekbank "
            "{@zettersten2023}, with every word taken as known.",
            when=lambda study: study.months and study.gaze == Gaze().model_dump(),
        ),
        Detail(
            "Say how you chose the settings of the gaze.",
            when=lambda study: study.gaze != Gaze().model_dump() and not study.fitted_to,
            advice=True,
        ),
    )
    tuned = (
        "include a rule for new objects that was chosen among six, on spoken digits, synthetic "
        "speech and synthetic text"
    )
    needs = (KeywordScores,)
    sweepable = (*Visit.sweepable, "rule", "exponent", "lapse")
    measures = {
        "looking": Quantity("Looking at the target", 0, 1, **_LOOKING, **OF_LEARNERS),
        "chance": Quantity("Chance", 0, 1),
    }
    measures_of_infants = {
        "looking": Quantity("Looking at the target", 0, 1, **_LOOKING, **OF_INFANTS),
        "reaction_time": Quantity("Reaction time (s)", 0, seek="lowest", **OF_INFANTS),
        "evidence": Quantity("The learner's preference", 0, 1, "chance", **OF_LEARNERS),
        "usable_trials": Quantity("Usable trials", 0, has_effect_size=False),
        "chance": Quantity("Chance", 0, 1),
    }
    title = "Looking while listening"
    shows = (Bespoke("lab"),)

    class Options(Choice, VisitOptions):
        calibrated = AGES
        of_infants = (*VisitOptions.of_infants, "least_looking", "gaze")

        delay: Annotated[
            float,
            Field(ge=0, le=1),
            Label("the delay for moving the eyes", unit="s", when=without_infants),
        ] = 0.2
        """The seconds from hearing to looking. With `months`, it comes from the age."""
        window: Annotated[
            tuple[Time, Time],
            Label(
                "the window over which looking was averaged",
                unit="s from the word's start",
                form="to",
            ),
        ] = looks.WINDOW
        """`looking` is the mean between these seconds from the word's start. A trial ends at 1.5
        or, with `months`, at 2."""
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
        least_looking: Annotated[
            float,
            Field(gt=0, le=1),
            Label("the least share of the window at a picture", form="%", when=with_infants),
        ] = looks.LEAST_LOOKING
        """A trial is lost unless the infant looks at a picture for this share of the window."""
        gaze: Annotated[Gaze, Label("the gaze", when=with_infants)] = Gaze()
        """How infants' eyes move."""
        fitted: Annotated[UserPath | None, Label("the folder of the fit")] = None
        """The folder of a fit to your own pilot, from which `gaze` takes its values."""
        fitted_to: Annotated[str | None, Label("the looks to which the gaze was fitted")] = None
        """What they were fitted to. `fitted` sets it."""

        @property
        def times(self) -> np.ndarray:
            return looks.TIMES if self.months else TIMES

        @property
        def heard_until(self) -> np.ndarray:
            """At each of those. An infant's gaze has a delay of its own."""
            return self.times if self.months else self.times - self.delay

        @model_validator(mode="after")
        def _window_holds_a_moment(self) -> Self:
            if self.window[1] > self.times[-1]:
                raise ValueError(f"without `months`, `window` must end by {self.times[-1]:g} s")
            if not looks.within(self.window).any():
                raise ValueError("`window` must run forwards, and hold a multiple of 0.05 s")
            return self

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        if corpus.medium == "audio":
            options.refuse("pace", "recordings have their own")
        if options.rule == "best":
            options.refuse("exponent", "the rule is `best`")
        if options.months:
            options.refuse("delay", "an infant's comes from its age and from gaze.delay")
        pace = options.pace or _PACE.get(corpus.medium, 1)
        stimuli = super().stimuli_for(options, corpus, pace)
        lacking = [x for x in stimuli.tests if len(x.keywords) != 1 or not x.foils]
        cls.require(
            stimuli, prose("one target in `keywords`, and the other pictures in `foils`"), lacking
        )
        if options.months:
            tests = max(sum(trial.test for trial in own) for own in stimuli.each_list)
            design = options.model_dump(include={"least_trials", "dropout"})
            experiment = _experiment(options, trials=options.trials or tests, **design)
            refuse_if_none_survives(experiment, knowing(), options.months[0])
        return with_openings(stimuli, options.heard_until.tolist(), pace)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._courses: list[np.ndarray] = []
        self._chance = np.array([1 / len(test.in_view) for test in self.tests])
        self._in_corpus = cache(self._naming_in_corpus)
        # Infants share the evidence of one state, so it cannot rest on a replicate's seed.
        self._seed = 0 if options.months else situation.seed
        if situation.corpus.clips and not situation.dataset.front_end.hears_samples:
            self.notes.append(note(_LOOKS_AHEAD, "test"))

    def preferences(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        at_target = self._shares(memory, moment, self.trials)[:, :, 0].T
        self._courses.append(at_target)
        in_window = at_target[looks.within(self.options.window, TIMES)]
        yield from self.record({"looking": in_window.mean(axis=0)})
        yield from means("chance", self._chance, self.groups)

    def experiment(self, **design: Any) -> LookingExperiment:
        return _experiment(self.options, **design)

    def evidence(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        evidence = self._shares(memory, moment, trials)
        if self.stimuli.test.sounds.medium != "text":
            return evidence
        # A learner of text has a word whole as soon as it starts, and a child hears it unfold.
        moments = max(round((self.options.pace or WORD_SECONDS) / looks.STEP), 1)
        padded = np.pad(evidence, [(0, 0), (moments - 1, 0), (0, 0)], mode="edge")
        return np.lib.stride_tricks.sliding_window_view(padded, moments, axis=1).mean(axis=-1)

    def behaviour(self, outcome: Outcome, trials: list[Trial]) -> Iterator[Measure]:
        assert outcome.looks is not None
        at_target = looks.without_gaps(outcome.looks) == looks.TARGET
        self._courses.append(outcome.for_each_test(at_target).T)
        scores = {
            "looking": outcome.for_each_test(outcome.scores),
            "reaction_time": outcome.for_each_test(looks.reaction_times(outcome.looks)),
            "evidence": outcome.evidence[:, looks.within(self.options.window), 0].mean(axis=1),
        }
        yield from self.record(scores)
        # Tests may differ in their number of pictures, so chance is that of those which count.
        is_lost = np.isnan(scores["looking"])
        counted = self._chance if is_lost.all() else np.where(is_lost, np.nan, self._chance)
        yield from means("chance", counted, self.groups)
        yield Measure("usable_trials", np.nan if outcome.dropped_out else outcome.usable)

    def _shares(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        """The learner's preference, as tests x moments x pictures. The target comes first."""
        lapse = float(self.options.lapse)
        most = max(len(test.in_view) for test in self.tests)
        found = []
        for block in self.visit(memory, moment, trials):
            hear = cache(partial(self._hear, block.memory, block.tests[0]))
            experience_in = cache(partial(self._experience, block))
            for test in block.tests:
                experience = experience_in(test.language or self._home_language)
                course = self._course(test, hear)
                own = new_objects.looks_among(test.in_view, course, experience, self._choose)
                padded = np.full((len(own), most), np.nan)
                padded[:, : len(test.in_view)] = (1 - lapse) * own + lapse / len(test.in_view)
                found.append(padded)
        return np.array(found)

    def shown(self, test: Trial) -> tuple[str, ...]:
        return test.in_view

    def _hear(self, memory: Any, test: Trial, row: int) -> np.ndarray:
        """All things' support. `row` is one of the test phase's sounds, or -1 for silence."""
        answer = memory.keyword_scores(self.sound(test, row)) if row >= 0 else {}
        return support_of(answer, self.code.referents)

    def _course(self, test: Trial, hear: Callable[[int], np.ndarray]) -> new_objects.Course:
        support = np.array([hear(row) for row in test.openings])
        seconds_heard = self.options.heard_until.round(9).clip(0)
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
        return (after_the_start / WORD_SECONDS).clip(0, 1)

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

    def _experience(self, block: Block, language: str) -> Experience:
        """A thing's namings are the last in the lab, or else some of the corpus's in this
        language. A name in another might be one that the learner never heard."""
        in_the_lab = defaultdict(list)
        for trial in self.familiarised(block.tests[0]):
            for thing in trial.keywords:
                in_the_lab[thing].append(trial)

        def namings(thing: str) -> list[Utterance]:
            if thing in in_the_lab:
                return [self.sound(trial) for trial in in_the_lab[thing][-_NAMINGS:]]
            return self._in_corpus(thing, language)

        things = list(dict.fromkeys([*self._naming_rows, *in_the_lab]))
        rng_for(self._seed, "stand-ins").shuffle(things)  # to break ties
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

    @cached_property
    def _home_language(self) -> str:
        """The one that its schedule has most of."""
        corpus = self.situation.corpus
        if LANGUAGE not in corpus.table or not self.situation.watched:
            return ""
        codes, levels = corpus.factor(LANGUAGE)
        return levels[np.bincount(codes[self.situation.stream.rows], minlength=1).argmax()]

    def _naming_in_corpus(self, thing: str, language: str) -> list[Utterance]:
        rows = rng_for(self._seed, thing).permutation(self._naming_rows[thing])
        if language:
            in_language = np.asarray(self.situation.corpus.table[LANGUAGE])[rows] == language
            rows = rows[in_language] if in_language.any() else rows
        return self.situation.utterances(rows[:_NAMINGS])

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        courses = np.array(self._courses, np.float32)
        return {**super().item_arrays(), "times": self.options.times, "courses/looking": courses}

    def working_bytes(self, load: Load) -> int:
        return 16 * len(self.moments) * len(self.tests) * len(looks.TIMES)

    @classmethod
    def as_run(cls, study: Study) -> dict[str, Any]:
        return {"pace": study.pace or _PACE.get(study.medium)}


def _experiment(options: Any, **design: Any) -> LookingExperiment:
    coding = {"window": options.window, "least_looking": options.least_looking}
    return LookingExperiment(gaze=options.gaze, **coding, **design)

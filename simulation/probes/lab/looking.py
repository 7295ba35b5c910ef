"""Looking while listening: which picture does the learner look at, moment by moment?"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.agents.memory import KeywordScores, Load
from firstwords.encoders.basics.describing import Facts, Sentences, Told
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import note
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.stimuli.openings import with_openings
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.items import means
from firstwords.simulation.probes.lab.support import NEW_OBJECT, Pictures, support_of
from firstwords.simulation.probes.lab.visit import IN_CONDITION, INFANTS, Visit, VisitOptions
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.choice import Choice, chances
from firstwords.simulation.results.quantity import Quantity

TIMES = np.arange(-10, 31) / 20  # seconds from the word's start
_PACE = {"units": 0.01, "text": 0.3}
_NAMING = 10  # utterances from which an object's usual share is taken
_LOOKS_AHEAD = (
    "In {probe:q}, the features were computed from whole recordings. If whatever made them looks "
    "ahead, so do the looks."
)
Time = Annotated[float, Field(ge=TIMES[0], le=TIMES[-1])]


class Looking(Visit):
    """The share of looks at the target, from the sound that has been heard at each moment."""

    about = (
        "It simulated looking while listening. Every 0.05 s, from 0.5 s before the word began to "
        "1.5 s after, the learner scored the pictures from the sound so far, less a delay of "
        "{delay} s for moving the eyes."
    )
    tuned = "include a rule for new objects that was chosen among two, on spoken digits"
    needs = (KeywordScores,)
    sweepable = ("snr", "rule", "exponent", "lapse")
    measures = {
        "looking": Quantity(
            "Looking at the target", 0, 1, "chance", headline="condition",
            percent=True, groups=IN_CONDITION, subjects=INFANTS, timed=True,
        ),
        "chance": Quantity("Chance", 0, 1),
    }  # fmt: skip

    class Options(Choice, VisitOptions):
        delay: Annotated[float, Field(ge=0, le=1)] = 0.2
        """The seconds from hearing to looking."""
        window: tuple[Time, Time] = (0.35, 1.5)
        """`looking` is the mean between these seconds from the word's start."""
        rule: Literal["proportional", "best"] = "proportional"
        """Look in proportion to the scores above 0, or always at the best. Unless this is `best`,
        a learner's own `choice` fills in what the probe leaves out."""
        pace: Annotated[float, Field(ge=0.001, le=2)] | None = None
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
        cls.require(stimuli, "one target in `keywords`, and the other pictures in `foils`", lacking)
        return with_openings(stimuli, (TIMES - options.delay).tolist(), pace)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.things = list(self.code.referents.vectors)
        self._courses: list[np.ndarray] = []
        self._in_corpus = cache(self._naming_in_corpus)
        if situation.corpus.clips and not situation.dataset.front_end.hears_samples:
            self.notes.append(note(_LOOKS_AHEAD, "test"))

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        courses = []
        for tests, visitor in self.visit(memory):
            naming = partial(self._naming, tests[0].line)
            pictures = Pictures(visitor, self.code.referents, naming)
            hear = cache(partial(self._hear, visitor, tests[0]))
            courses += [self._looks(self._through(x, pictures, hear)) for x in tests]
        self._courses.append(np.transpose(courses))
        yield from self.record({"looking": self._courses[-1][_within(self.options.window)].mean(0)})
        chance = np.array([1 / (1 + len(x.foils)) for x in self.tests])
        yield from means("chance", chance, self.groups)

    def shown(self, test: Trial) -> tuple[str, ...]:
        return *test.keywords, *test.foils

    def _hear(self, memory: Any, test: Trial, row: int) -> np.ndarray:
        if row < 0:
            return np.zeros(len(self.things))
        return support_of(memory, self.code.referents, self.sound(test, row))

    def _through(
        self, test: Trial, pictures: Pictures, hear: Callable[[int], np.ndarray]
    ) -> np.ndarray:
        """The support of each picture at each moment."""
        shown = [self.things.index(name) for name in self.shown(test)]
        heard = list(map(hear, test.openings))
        last = np.count_nonzero(self.options.delay >= TIMES) - 1  # before any of the word is heard
        return np.array(
            [
                pictures.support(shown, x, heard[last] if i > last else None)
                for i, x in enumerate(heard)
            ]
        )

    def _looks(self, support: np.ndarray) -> np.ndarray:
        """From moments x pictures, of which the target is the first."""
        (moments, shown), lapse = support.shape, float(self.options.lapse)
        if self.options.rule == "best":
            best = support == support.max(axis=1, keepdims=True)
            return (1 - lapse) * best[:, 0] / best.sum(axis=1) + lapse / shown
        offsets, offered = shown * np.arange(moments + 1), np.full(moments, shown)
        return chances(support.ravel(), offsets, offered, float(self.options.exponent), lapse)

    def _naming(self, line: int, thing: int) -> list[Utterance]:
        """The last that named it in the lab before this line, or else some of the corpus's."""
        name = self.things[thing]
        heard = [x for x in self.trials if not x.test and x.line < line and name in x.keywords]
        return [self.sound(x) for x in heard[-_NAMING:]] or self._in_corpus(name)

    def _naming_in_corpus(self, name: str) -> list[Utterance]:
        situation = self.situation
        if name not in situation.corpus.keyword_names:
            return []
        training, keywords = situation.dataset.rows("train").tolist(), situation.corpus.keywords
        rows = np.array([row for row in training if name in keywords[row]], int)
        return situation.utterances(rng_for(situation.seed, name).permutation(rows)[:_NAMING])

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        courses = np.array(self._courses, np.float32)
        return {**super().item_arrays(), "times": TIMES, "courses/looking": courses}

    def working_bytes(self, load: Load) -> int:
        return 16 * len(self.moments) * len(self.tests) * len(TIMES)

    @classmethod
    def describe(cls, o: Told, facts: Facts) -> Sentences:
        yield from super().describe(o, facts)
        if facts.medium != "audio":
            wording = (
                f"Each {'word' if facts.medium == 'text' else 'unit'} was taken to last {{x}} s."
            )
            yield note(wording, x=o.pace or _PACE[facts.medium])
        if o.rule == "best":
            yield "Looks went to the picture with the highest score."
        else:
            yield "Looks were shared in proportion to the positive scores, to the power {exponent}."
        if o.lapse:
            yield "A share of {lapse} of the looks were at random."
        yield NEW_OBJECT
        first, last = o.window
        yield note("Looking was the mean from {first} to {last} s.", first=first, last=last)


def _within(window: tuple[float, float]) -> np.ndarray:
    return (window[0] - 1e-9 <= TIMES) & (window[1] + 1e-9 >= TIMES)

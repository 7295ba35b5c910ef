"""A visit to the lab: a copy of the learner hears the familiarisation, and is tested."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import Any, ClassVar, NamedTuple

import numpy as np

from firstwords.agents.attention import Attention, AttentionOptions
from firstwords.agents.infants.experiments import Experiment
from firstwords.agents.learner import things_named
from firstwords.agents.memory import KeywordScores, Load, Memory
from firstwords.encoders import audio
from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.notes import Note, note, span
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.stimuli.table import read_stimuli
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.encoders.utterance import Utterance, encoded
from firstwords.encoders.visual import Sight
from firstwords.simulation.probes.items import ItemProbe, grouping
from firstwords.simulation.probes.lab import sharing
from firstwords.simulation.probes.lab.infant import Infant, Outcome, refuse_too_few_trials
from firstwords.simulation.probes.lab.options import VisitOptions, with_infants, without_infants
from firstwords.simulation.probes.lab.spelling import refuse_misspelt
from firstwords.simulation.probes.probe import Measure, Moment, ProbeOptions, Situation
from firstwords.simulation.results.quantity import Quantity

_IN_CONDITION = {"condition": prose("the condition '{}'")}
# What to declare of a measure that is the learner's own, and of one that is an infant's behaviour.
OF_LEARNERS: Any = {"groups": _IN_CONDITION, "has_effect_size": False}
OF_INFANTS: Any = {"groups": _IN_CONDITION, "subjects": prose("simulated infants")}


class Block(NamedTuple):
    """Tests that follow each other, with no familiarisation between them."""

    tests: list[Trial]
    memory: Any
    in_view: Counter[str]  # how often each thing has been, at home and in the lab


class Lesson(NamedTuple):
    """What the visitor learns from, in the familiarisation or in a delay."""

    sound: Utterance
    trial: Trial
    row: int = -1  # of the corpus, if it is from there


class Visit(ItemProbe):
    """What the procedures share. Each test is an item.

    A procedure gives the learner's own `preferences`. With `months`, it gives its `evidence` in
    their place, and its `experiment` turns that into an infant's behaviour.
    """

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "Replicates took any lists of stimuli in turn. A copy of the learner heard any "
            "familiarisation, and attended to and saw what was shown with it as it did at home. "
            "Nothing was learned from a test, and the learner itself went on unchanged."
        ),
        Detail(
            "The other talk was drawn at random from the learner's input at home, without the "
            "utterances that had a familiarised object in view.",
            when=lambda study: study.other_talk,
        ),
        Detail(
            "The measure was the learner's own preference, with none of an infant's noise.",
            when=without_infants,
        ),
        Detail(
            "Each run was one simulated infant, who took its tests in a random order with the "
            "conditions spread evenly. Its score was the mean over its usable tests. The pairing "
            "of an age with an amount of input was our assumption.",
            when=with_infants,
        ),
        Detail(
            "The chance of dropping out was the mean rate of fussing in {@slaughter2007:t}.",
            when=lambda study: study.months and study.dropout == 0.14,
        ),
    )

    Options: ClassVar[type[ProbeOptions]] = VisitOptions
    sweepable: ClassVar[tuple[str, ...]] = ("snr", "other_talk", "months", "trials")
    reads_corpus_columns = False
    groups_its_items = True
    # With `months`, these take the place of `measures`. The first is the behaviour.
    measures_of_infants: ClassVar[Mapping[str, Quantity]]

    @classmethod
    def measures_with(cls, options: Any) -> Mapping[str, Quantity]:
        return cls.measures_of_infants if options.months else cls.measures

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        if corpus.medium != "audio":
            options.refuse("snr", f"{corpus.source} is {corpus.medium}")
        stimuli = read_stimuli(options.stimuli, corpus, pace, options.by, options.where)
        if not len(stimuli.familiarisation.sounds):
            options.refuse("other_talk", f"{stimuli.path.name} has no familiarisation")
        sounds = stimuli.test.sounds
        if path := options.noise:
            sounds = replace(sounds, noise=audio.inspect([Clip(path)], [path.name], path)[0])
        return replace(stimuli, test=replace(stimuli.test, sounds=sounds, snr=options.snr))

    @staticmethod
    def require(stimuli: Stimuli, what: str, lacking: list[Trial]) -> None:
        refuse(f"{stimuli.path}: each test row needs {what}.", [f"line {x.line}" for x in lacking])

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        if not situation.stimuli:
            raise InputError("its stimuli have not been read.")
        self.measures = self.measures_with(options)  # type: ignore[misc]
        self.stimuli = stimuli = situation.stimuli
        self.trials = stimuli.heard_by(situation.replicate)
        self.tests = [x for x in self.trials if x.test]
        self.code = situation.code.including(stimuli.objects)
        self.names = [stimuli.test.sounds.table["id"][x.sound] for x in self.tests]
        self.speakers = [x.speaker for x in self.tests]
        self.words = [test.word for test in self.tests]
        conditions = stimuli.conditions  # in one order for all lists
        codes, _ = grouping([*conditions, *(x.condition for x in self.tests)])
        self.groups = {"condition": (codes[len(conditions) :], conditions)}
        for number, column in enumerate(options.by):
            labels = [test.labels[number] for test in self.tests]
            self.groups.setdefault(fold(column), grouping(labels))
        meant = {*map(fold, options.new_objects), *self.code.listed}
        refuse_misspelt(stimuli, situation.corpus.keyword_names, meant)
        self.notes += [*self._account(), *stimuli.notes]
        self.infant = self._infant()
        self._talk = self._turns_of_other_talk() if options.other_talk else []

    def _infant(self) -> Infant | None:
        options = self.options
        if not options.months:
            for key in options.of_infants:
                options.refuse(key, "without `months` a replicate is no infant")
            return None
        if len(options.months) not in (1, len(self.moments)):
            checkpoints = listing(f"{moment.checkpoint:g}" for moment in self.moments)
            raise InputError(
                f"months has {len(options.months)} ages, and the visits are at {checkpoints} "
                f"{options.unit}. Give one age for each, or one for all."
            )
        refuse_too_few_trials(self.stimuli, options.trials, options.least_trials)
        experiment = self.experiment(
            trials=options.trials or len(self.tests),
            least_trials=options.least_trials,
            dropout=options.dropout,
            ages=options.calibrated,
        )
        conditions, _ = self.groups["condition"]
        return Infant(experiment, conditions, self.situation.subject_seed, self.situation.seed)

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        if not self.infant:
            yield from self.preferences(memory, moment)
            return
        ages = self.options.months
        visits = len(self.infant.outcomes)
        months = ages[-1] if moment.final else ages[min(visits, len(ages) - 1)]
        trials = self.trials_for(self.infant)
        outcome = self.infant.take_test(self._evidence_once(memory, moment, trials), months)
        yield from self.behaviour(outcome, trials)

    @abstractmethod
    def preferences(self, memory: Any, moment: Moment) -> Iterator[Measure]: ...

    @abstractmethod
    def experiment(self, **design: Any) -> Experiment: ...

    @abstractmethod
    def evidence(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        """With a row for each test."""

    @abstractmethod
    def behaviour(self, outcome: Outcome, trials: list[Trial]) -> Iterator[Measure]: ...

    def trials_for(self, infant: Infant) -> list[Trial]:
        """Those of its list that it sits through at the coming visit."""
        return self.trials

    def _evidence_once(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        situation = self.situation
        attention = situation.attention and situation.attention.options.attention
        if attention or self.code.varies or self._talk or not situation.watched:
            return self.evidence(memory, moment, trials)  # the visit has luck of its own
        heard = situation.dataset.key, situation.stream.digest, moment.utterances
        asked = type(self), repr(self.options), self.stimuli.digest, self.code.digest
        lines = tuple(trial.line for trial in trials)
        ask = partial(self.evidence, memory, moment, trials)
        return sharing.shared(memory, (heard, asked, lines), ask)

    def _account(self) -> Iterator[Note]:
        stimuli, replicates = self.stimuli, self.situation.replicates
        lists = stimuli.each_list
        tests = [sum(x.test for x in own) for own in lists]
        counts = {
            "familiarising": span(len(own) - n for own, n in zip(lists, tests, strict=True)),
            "tests": span(tests),
            "lists": len(stimuli.lists),
        }
        wording = "In {probe:q}, a list had "
        wording += "{familiarising:#familiarisation trial} and " if counts["familiarising"] else ""
        wording += "{tests:#test trial}" + (". There were {lists} lists." if lists[1:] else ".")
        yield note(wording, "trials", **counts)
        if stimuli.synthetic:
            wording = "In {probe:q}, "
            wording += "the" if stimuli.synthetic == len(stimuli.trials) else "some of the"
            wording += " stimuli were synthetic speech, made with espeak-ng."
            yield note(wording, "test", synthetic=True)
        if replicates % len(lists):
            wording = (
                "The lists of {probe:q} were not used equally often, which takes a multiple of "
                "{lists} replicates."
            )
            yield note(wording, "test", lists=len(lists))
        gallery = self.code.gallery
        if gallery and (bare := [x for x in stimuli.objects if x not in gallery.keywords]):
            wording = "In {probe:q}, these objects had a symbol each, and no pictures: {bare}."
            yield note(wording, "test", bare=listing(bare))
        shown = {name for x in stimuli.trials if not x.test for name in x.in_view}
        known = {*self.situation.corpus.keyword_names, *shown}
        tested = dict.fromkeys(name for x in stimuli.tests for name in self.shown(x))
        if new := [name for name in tested if name not in known]:
            wording = "In {probe:q}, these objects had never been seen before the test: {new}."
            yield note(wording, "test", new=listing(new))

    def shown(self, test: Trial) -> tuple[str, ...]:
        """What is in view at a test."""
        return ()

    def objection(self, memory: Any) -> str | None:
        if memory.reads_ahead and len(self.stimuli.familiarisation.sounds):
            return "needs its whole input beforehand, and can hear no familiarisation"
        return super().objection(memory)

    def visit(self, memory: Any, moment: Moment, trials: list[Trial]) -> Iterator[Block]:
        """Each block of tests, with the learner as it is by then. Nothing is learned from a test,
        so the learner itself will do until there is something to learn."""
        seed = self.situation.seed
        in_view = self._in_view_at_home(moment)
        sight = Sight(self.code, rng_for(seed, "lab"), self.features_of(in_view))
        gaze = rng_for(seed, "gaze")
        own = self.situation.attention
        attention = own.copy(gaze) if own else Attention(AttentionOptions(), gaze)
        visitor = memory
        to_come = sum(not trial.test for trial in trials)
        for test, block in groupby(trials, lambda trial: trial.test):
            if test:
                yield Block(list(block), visitor, in_view.copy())
                continue
            if visitor is memory:
                if KeywordScores in self.needs:
                    # Work that a memory puts off until it is asked would fall to each copy anew.
                    memory.keyword_scores(self.sound(self.tests[0]))
                visitor = memory.visitor()
            lessons = [Lesson(self.sound(trial), trial) for trial in block]
            to_come -= len(lessons)
            if not to_come:
                lessons += self._other_talk()
            for sound, trial, row in lessons:
                attended = attention.pick(trial.in_view, trial.keywords)
                if attention.options.needs_answers:
                    count = len(trial.keywords)
                    named = things_named(visitor, sound, count, self.code.referents, gaze)
                    attention.notice(attended, named)
                visual, _ = sight.of(attended, trial.speaker or None, row, {})
                visitor.learn(replace(sound, visual=visual))
                in_view.update(attended)

    def _turns_of_other_talk(self) -> list[int]:
        """The turns of the learner's schedule that show nothing that the lab teaches."""
        taught = {thing for trial in self.trials if not trial.test for thing in trial.keywords}
        stream = self.situation.stream
        turns = [turn for turn, scene in enumerate(stream.scenes) if taught.isdisjoint(scene)]
        if not turns:
            raise InputError(
                "other_talk needs utterances about other things, and every one of this schedule "
                "has an object of the familiarisation in view."
            )
        return turns

    def _other_talk(self) -> list[Lesson]:
        """A longer delay starts as a shorter one does."""
        if not self._talk:
            return []
        stream = self.situation.stream
        turns = rng_for(self.situation.seed, "other talk").permutation(self._talk)
        turns = np.resize(turns, self.options.other_talk)
        rows = stream.rows[turns]
        speakers = self.situation.corpus.table["speaker"].to_numpy()
        lessons = []
        for turn, row, sound in zip(turns, rows, self.situation.utterances(rows), strict=True):
            scene = stream.scenes[turn]
            named = tuple(thing for thing in scene if thing in stream.keywords[row])
            others = tuple(thing for thing in scene if thing not in named)
            trial = Trial(0, False, "", (), named, others, speakers[row])
            lessons.append(Lesson(sound, trial, row))
        return lessons

    def _in_view_at_home(self, moment: Moment) -> Counter[str]:
        """A learner whose input is unknown is taken to have had the whole schedule."""
        scenes = self.situation.stream.scenes
        past = scenes[: moment.utterances] if self.situation.watched else scenes
        return Counter(chain.from_iterable(past))

    def features_of(self, things: Iterable[str]) -> list[str]:
        vectors = [self.code.vectors[thing] for thing in things]
        return [feature for vector in vectors for feature, value in vector.items() if value]

    def familiarised(self, before: Trial) -> list[Trial]:
        return [trial for trial in self.trials if not trial.test and trial.line < before.line]

    def sound(self, trial: Trial, row: int | None = None) -> Utterance:
        """The trial's sound, or another `row` of its phase."""
        phase = self.stimuli.test if trial.test else self.stimuli.familiarisation
        encoding = self.situation.dataset.played[phase]
        return encoded(encoding, trial.sound if row is None else row, {})

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        """Learners with one familiarisation are nearly copies, so tests must know who had which."""
        taught = {tuple(x for x in own if not x.test) for own in self.stimuli.each_list}
        own = {"list": np.array([self.stimuli.list_of(self.situation.replicate)])}
        return {**super().item_arrays(), **(own if len(taught) > 1 else {})}

    def arrays(self) -> Mapping[str, Any]:
        return self.infant.arrays() if self.infant else {}

    def depends_on(self) -> Any:
        infant = [self.situation.subject_seed] if self.infant else []
        return self.stimuli.digest, self.code.vectors, *infant

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return super().bytes_needed(memory, load) + memory.bytes_needed(load)

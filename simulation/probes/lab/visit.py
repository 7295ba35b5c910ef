"""A visit to the lab: a copy of the learner hears the familiarisation, and is tested."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.agents.attention import Attention, AttentionOptions
from firstwords.agents.learner import things_named
from firstwords.agents.memory import KeywordScores, Load, Memory
from firstwords.encoders import audio
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.notes import Note, note, span
from firstwords.encoders.basics.settings import Several, UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.stimuli.table import read_stimuli
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.encoders.utterance import Utterance, Visual, encoded
from firstwords.encoders.visual import Sight
from firstwords.simulation.probes.items import ItemProbe, grouping
from firstwords.simulation.probes.lab.spelling import refuse_misspelt
from firstwords.simulation.probes.probe import ItemOptions, Moment, ProbeOptions, Situation

INFANTS = prose("simulated infants")
IN_CONDITION = {"condition": prose("the condition '{}'")}


class VisitOptions(ItemOptions):
    by: Several[str] = []
    """Further columns of the table of trials by which to group the tests."""
    where: dict[str, Several[str]] = {}
    """Give only the tests with these values in these columns of the table of trials."""
    stimuli: Annotated[UserPath, Label("the stimuli")]
    """The table of trials, with `phase`, `condition` and what is heard."""
    snr: Annotated[
        float | None,
        Field(ge=-40, le=100),
        Label("the signal-to-noise ratio of the test stimuli", unit="dB"),
    ] = None
    """Add noise to the test stimuli, this many dB below the speech."""
    noise: Annotated[
        UserPath | None,
        Label("the noise", {None: "white"}, when=lambda study: study.snr is not None),
    ] = None
    """A recording to take that noise from. By default it is white."""
    new_objects: Annotated[Several[str], Label("the objects declared to be new")] = []
    """Objects that are new on purpose, though they are spelt nearly as known ones."""

    @model_validator(mode="after")
    def _noise_has_a_level(self) -> Self:
        if self.noise and self.snr is None:
            raise ValueError("`noise` needs `snr`, to say how far below the speech it is")
        return self


class Block(NamedTuple):
    """Tests that follow each other, with no familiarisation between them."""

    tests: list[Trial]
    memory: Any
    in_view: Counter[str]  # how often each thing has been, at home and in the lab


class Visit(ItemProbe):
    """What the procedures share. Each replicate is an infant, and each test trial an item."""

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "Each replicate stood for an infant, and infants took any lists of stimuli in turn. A "
            "copy of the learner heard any familiarisation, and attended to and saw what was "
            "shown with it as it did at home. Nothing was learned from a test, and the learner "
            "itself went on unchanged."
        ),
    )

    Options: ClassVar[type[ProbeOptions]] = VisitOptions
    sweepable: ClassVar[tuple[str, ...]] = ("snr",)
    reads_corpus_columns = False
    groups_its_items = True

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        if corpus.medium != "audio":
            options.refuse("snr", f"{corpus.source} is {corpus.medium}")
        stimuli = read_stimuli(options.stimuli, corpus, pace, options.by, options.where)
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
        self.stimuli = stimuli = situation.stimuli
        self.trials = stimuli.heard_by(situation.replicate)
        self.tests = [x for x in self.trials if x.test]
        self.code = situation.code.including(stimuli.objects)
        self.names = [stimuli.test.sounds.table["id"][x.sound] for x in self.tests]
        self.speakers = [x.speaker for x in self.tests]
        self.words = [test.word for test in self.tests]
        conditions = stimuli.conditions  # in one order for all infants
        codes, _ = grouping([*conditions, *(x.condition for x in self.tests)])
        self.groups = {"condition": (codes[len(conditions) :], conditions)}
        for number, column in enumerate(options.by):
            labels = [test.labels[number] for test in self.tests]
            self.groups.setdefault(fold(column), grouping(labels))
        meant = {*map(fold, options.new_objects), *self.code.listed}
        refuse_misspelt(stimuli, situation.corpus.keyword_names, meant)
        self.notes += [*self._account(), *stimuli.notes]

    def _account(self) -> Iterator[Note]:
        stimuli, replicates = self.stimuli, self.situation.replicates
        lists = stimuli.each_list
        tests = [sum(x.test for x in own) for own in lists]
        counts = {
            "familiarising": span(len(own) - n for own, n in zip(lists, tests, strict=True)),
            "tests": span(tests),
            "lists": len(stimuli.lists),
        }
        wording = "In {probe:q}, an infant had "
        wording += "{familiarising:#familiarisation trial} and " if counts["familiarising"] else ""
        wording += "{tests:#test trial}" + (", from one of {lists} lists." if lists[1:] else ".")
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

    def visit(self, memory: Any, moment: Moment) -> Iterator[Block]:
        """Each block of tests, with the learner as it is by then. Nothing is learned from a test,
        so the learner itself will do until there is something to learn."""
        seed = self.situation.seed
        in_view = self._in_view_at_home(moment)
        sight = Sight(self.code, rng_for(seed, "lab"), self.features_of(in_view))
        gaze = rng_for(seed, "gaze")
        own = self.situation.attention
        attention = own.copy(gaze) if own else Attention(AttentionOptions(), gaze)
        visitor = memory
        for test, trials in groupby(self.trials, lambda trial: trial.test):
            if test:
                yield Block(list(trials), visitor, in_view.copy())
                continue
            if visitor is memory:
                if KeywordScores in self.needs:
                    # Work that a memory puts off until it is asked would fall to each copy anew.
                    memory.keyword_scores(self.sound(self.tests[0]))
                visitor = memory.visitor()
            for trial in trials:
                attended = attention.pick(trial.in_view, trial.keywords)
                if attention.options.needs_answers:
                    sound = self.sound(trial)
                    count = len(trial.keywords)
                    named = things_named(visitor, sound, count, self.code.referents, gaze)
                    attention.notice(attended, named)
                visual, _ = sight.of(attended, trial.speaker or None, -1, {})
                visitor.learn(self.sound(trial, visual=visual))
                in_view.update(attended)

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

    def sound(
        self, trial: Trial, row: int | None = None, visual: Visual | None = None
    ) -> Utterance:
        """The trial's sound, or another `row` of its phase."""
        phase = self.stimuli.test if trial.test else self.stimuli.familiarisation
        encoding = self.situation.dataset.played[phase]
        return encoded(encoding, trial.sound if row is None else row, visual or {})

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        """Infants with one familiarisation are nearly copies, so tests must know who had which."""
        taught = {tuple(x for x in own if not x.test) for own in self.stimuli.each_list}
        own = {"list": np.array([self.stimuli.list_of(self.situation.replicate)])}
        return {**super().item_arrays(), **(own if len(taught) > 1 else {})}

    def depends_on(self) -> Any:
        return self.stimuli.digest, self.code.vectors

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        return super().bytes_needed(memory, load) + memory.bytes_needed(load)

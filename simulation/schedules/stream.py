"""One replicate of one schedule: what is said, in order, and what is in view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.encoders.basics.names import digest, fold, rng_for
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.utterance import Cues, Passage, Visual
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.schedules.clarity import Scene, noise_of, scenes_of
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.ordering import arrange, arrange_stage
from firstwords.simulation.schedules.sampling import Sampler
from firstwords.simulation.schedules.schedule import Input, Stage
from firstwords.simulation.schedules.spacing import Spaced, draw_spaced

if TYPE_CHECKING:
    from firstwords.simulation.scenario.point import Point


@dataclass(eq=False)
class Stream:
    """A schedule as it is planned. A run keeps a copy, and revises it to what really happens."""

    corpus: Corpus
    keywords: list[Scene]  # of each row of the corpus, as the caregiver takes them to be
    rows: np.ndarray
    scenes: list[Scene]  # the keywords in view
    snr: np.ndarray  # NaN where there is no noise
    token_marks: tuple[int, ...]  # at the end of each stage or of all, as the schedule asked
    cast: list[int]  # the order of the speakers, if they rotate over replicates
    stage_ends: tuple[int, ...] = ()
    stages: tuple[str, ...] = ()  # their names, unless they are another schedule's
    blocked_by: str = ""
    notes: tuple[Note | str, ...] = ()
    scripted: bool = True  # whether the plan is sure to be kept
    cued: Sequence[Mapping[str, Sequence[str]]] = ()  # of each row, as `keywords` is
    spaced: Spaced | None = None
    thinned: bool = False  # whether it is a random sample, whose neighbours need not have been so

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def tokens(self) -> np.ndarray:
        """How many tokens have been heard after 0, 1, 2... utterances."""
        return np.concatenate([[0], np.cumsum(self.corpus.tokens[self.rows])])

    @cached_property
    def onsets(self) -> np.ndarray:
        """How many utterances have been heard when each later block or stage starts."""
        if self.blocked_by:
            return np.flatnonzero(np.diff(self.corpus.factor(self.blocked_by)[0][self.rows])) + 1
        return np.array(self.stage_ends[:-1] if self.stages else (), int)

    @cached_property
    def ends_transcript(self) -> np.ndarray:
        """Where what comes next is not what came next in the transcript, as far as it is said."""
        ends = np.ones(len(self), bool)
        if "transcript" in self.corpus.table:
            place = self.rows if self.thinned else np.unique(self.rows, return_inverse=True)[1]
            transcript = self.corpus.factor("transcript")[0][self.rows]
            ends[:-1] = (np.diff(place) != 1) | (np.diff(transcript) != 0)
        return ends

    @cached_property
    def first_shown(self) -> np.ndarray:
        """After how many utterances each keyword has been in view; infinity for never."""
        first: dict[str, int] = {}
        for heard, scene in enumerate(self.scenes, 1):
            for keyword in scene:
                first.setdefault(keyword, heard)
        return np.array([first.get(keyword, np.inf) for keyword in self.corpus.keyword_names])

    def copy(self) -> "Stream":
        record = replace(self, rows=self.rows.copy(), scenes=list(self.scenes))
        record.onsets = self.onsets  # a reaction starts no new block
        return record

    def revise(self, turn: int, row: int, scene: Scene) -> bool:
        """Put what happened at a turn in place of the plan. True if that changed anything."""
        if (row, scene) == (self.rows[turn], self.scenes[turn]):
            return False
        self.tokens[turn + 1 :] += self.corpus.tokens[row] - self.corpus.tokens[self.rows[turn]]
        self.rows[turn] = row
        self.scenes[turn] = scene
        self.token_marks = tuple(self.tokens[list(self.stage_ends or [len(self)])].tolist())
        for outdated in ("first_shown", "ends_transcript", "digest"):
            vars(self).pop(outdated, None)
        return True

    @property
    def targets(self) -> tuple[str, ...]:
        return self.spaced.targets if self.spaced else ()

    @property
    def noise_levels(self) -> list[float]:
        return np.unique(self.snr[~np.isnan(self.snr)]).tolist()

    @cached_property
    def digest(self) -> str:
        scenes = self.scenes if self.corpus.keyword_names else None
        more = filter(None, [self.cued, self.targets, self.thinned])
        return digest(self.rows, self.snr, scenes, self.stage_ends, *more)

    @property
    def in_view(self) -> np.ndarray | None:
        """The scenes as text, unless there are none or they would give the utterances away."""
        if not self.corpus.keyword_names or self.corpus.has_meanings:
            return None
        return np.array(["|".join(scene) for scene in self.scenes])

    def reordered(self, order: np.ndarray) -> "Stream":
        scenes = [self.scenes[turn] for turn in order.tolist()] if any(self.scenes) else self.scenes
        return replace(self, rows=self.rows[order], scenes=scenes, snr=self.snr[order])

    def script(self, dataset: Dataset, code: VisualCode, rng: np.random.Generator) -> Passage:
        """The stream as the Caregiver says it."""
        levels = self.noise_levels
        noise = np.where(np.isnan(self.snr), 0, np.searchsorted(levels, self.snr) + 1)
        visuals: list[Visual] = [{}] * len(self)
        cues: list[Cues] = [{}] * len(self)
        view = code.viewer(self.corpus, rng, self.cued)
        for turn in compress(range(len(self)), self.scenes):
            visuals[turn], cues[turn] = view(self.scenes[turn], self.rows[turn])
        encodings = [dataset.encodings[snr] for snr in [None, *levels]]
        return Passage(
            encodings, self.rows, noise, visuals, self.ends_transcript, cues if self.cued else ()
        )


def build_stream(point: "Point", dataset: Dataset, name: str, replicate: int) -> Stream:
    """Choose a schedule's utterances, and put them in its order."""
    name = point.spec.schedules[name].yoked_to or name
    schedule = point.spec.schedules[name]
    stream = _choose(point, dataset, schedule.same_as or name, replicate)
    rng = rng_for(point.spec.seed, replicate, "order", name)
    with blaming(f"schedules.{name}"):
        if schedule.stages:
            return _in_stages(stream, schedule.stages, rng)
        if schedule.same_as:
            stream = stream.reordered(np.argsort(stream.rows, kind="stable"))
        elif stream.spaced:
            # Not by its name, so that two conditions differ in their spacing alone.
            rng = rng_for(point.spec.seed, replicate, "other talk")
            others = stream.rows[stream.spaced.others]
            order = arrange(stream.corpus, others, schedule, replicate, stream.cast, rng)
            return stream.reordered(stream.spaced.among(order))
        order = arrange(stream.corpus, stream.rows, schedule, replicate, stream.cast, rng)
    blocked_by = fold(schedule.by or "speaker") if schedule.order == "blocked" else ""
    return replace(stream.reordered(order), blocked_by=blocked_by)


def _in_stages(stream: Stream, stages: list[Stage], rng: np.random.Generator) -> Stream:
    spans = np.split(np.arange(len(stream)), stream.stage_ends[:-1])
    orders = []
    names = []
    for number, (stage, span) in enumerate(zip(stages, spans, strict=True), 1):
        orders.append(span[arrange_stage(stream.corpus, stream.rows[span], stage, rng)])
        names.append(stage.name or f"stage {number}")
    return replace(stream.reordered(np.concatenate(orders)), stages=tuple(names))


def _choose(point: "Point", dataset: Dataset, name: str, replicate: int) -> Stream:
    """The schedule's utterances and scenes, stage by stage in the order of the corpus."""
    schedule = point.spec.schedules[name]
    corpus = dataset.corpus
    seed = point.spec.seed
    sampler = _sampler(point, dataset, name, replicate)
    parts = _parts(point, dataset, name, replicate)

    # All stages are drawn first, so that too long a schedule is refused at once.
    drawn = []
    spaced = None
    for place, part in parts.items():
        with blaming(place):
            if part.snr is not None and corpus.medium != "audio":
                raise InputError(
                    f"snr adds noise to audio, but {corpus.source} is {corpus.medium}."
                )
            if schedule.spacing:
                rows, spaced = draw_spaced(sampler, part, schedule.spacing, name)
            else:
                rows = sampler.draw(part)
            drawn.append(rows)

    labels = _labels(point, dataset, replicate)
    targets = spaced.targets if spaced else ()
    snr = []
    scenes = []
    for number, (place, part) in enumerate(parts.items()):
        rows = drawn[number]
        snr.append(noise_of(len(rows), part, rng_for(seed, replicate, "noisy", number)))
        true = list(map(labels.scenes.__getitem__, rows.tolist()))
        rng = rng_for(seed, replicate, "scenes", number)
        with blaming(place):
            scenes += scenes_of(true, corpus, part, point.spec.visual, rng, targets)

    return Stream(
        corpus,
        keywords=labels.keywords,
        rows=np.concatenate(drawn),
        scenes=scenes,
        snr=np.concatenate(snr),
        token_marks=tuple(accumulate(sampler.tokens))[-len(parts) :],
        cast=sampler.cast(schedule) if schedule.talkers or sampler.split.rotate else [],
        stage_ends=tuple(accumulate(map(len, drawn))) if schedule.stages else (),
        notes=tuple(sampler.notes),
        scripted=not point.reacts(name),
        cued=labels.cued,
        spaced=spaced,
        thinned=corpus.has_transcripts and schedule.take == "random",
    )


def _parts(point: "Point", dataset: Dataset, name: str, replicate: int) -> dict[str, Input]:
    """The schedule's stages, or else itself, by their dotted keys."""
    schedule = point.spec.schedules[name]
    if schedule.stages:
        stages = enumerate(schedule.inputs)
        return {f"schedules.{name}.stages.{number}": stage for number, stage in stages}
    (part,) = schedule.inputs
    if schedule.match_tokens:
        part = part.model_copy(update={"tokens": _fewest_tokens(point, dataset, replicate)})
    return {f"schedules.{name}": part}


class _Labels(NamedTuple):
    """Of each row of the corpus, as the caregiver takes them to be."""

    keywords: list[Scene]
    scenes: list[Scene]  # those, with whatever else the corpus has in view
    cued: Sequence[Mapping[str, Sequence[str]]]


def _labels(point: "Point", dataset: Dataset, replicate: int) -> _Labels:
    corpus = dataset.corpus
    keywords = corpus.keywords
    distractors = corpus.distractors
    cued = corpus.cued
    if point.corpus.options.shuffle_keywords:
        training = dataset.rows("train")
        dealt = np.arange(len(corpus))
        dealt[training] = rng_for(point.spec.seed, replicate, "control").permutation(training)
        keywords = [keywords[row] for row in dealt]
        distractors = [distractors[row] for row in dealt.tolist()] if distractors else ()
        cued = [cued[row] for row in dealt] if cued else []
    if not distractors:
        return _Labels(keywords, keywords, cued)
    # Sorted, so that their order does not tell a learner which is which.
    pairs = zip(keywords, distractors, strict=True)
    return _Labels(keywords, [tuple(sorted(named + others)) for named, others in pairs], cued)


def _sampler(point: "Point", dataset: Dataset, name: str, replicate: int) -> Sampler:
    split = point.corpus.options.split
    take = point.spec.schedules[name].take
    return Sampler(dataset.corpus, dataset.rows("train"), split, point.spec.seed, replicate, take)


def _fewest_tokens(point: "Point", dataset: Dataset, replicate: int) -> int:
    """What the smallest of the matched schedules has to say."""
    sizes = []
    for name in point.spec.matched:
        (part,) = point.spec.schedules[name].inputs
        with blaming(f"schedules.{name}"):
            rows = _sampler(point, dataset, name, replicate).draw(part)
        sizes.append(int(dataset.corpus.tokens[rows].sum()))
    return min(sizes)

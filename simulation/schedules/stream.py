"""One replicate of one schedule: what is said, in order, and what is in view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.encoders.basics.names import digest, fold, rng_for
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.corpora.split import rank_within
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.utterance import Cues, Passage, Visual
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.ordering import arrange, by_length, mixed
from firstwords.simulation.schedules.sampling import Sampler
from firstwords.simulation.schedules.schedule import BY_LENGTH, Input
from firstwords.simulation.schedules.spacing import Spaced, draw_spaced

if TYPE_CHECKING:
    from firstwords.simulation.scenario.point import Point

Scene = tuple[str, ...]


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
        self.rows[turn], self.scenes[turn] = row, scene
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
        scenes = [self.scenes[i] for i in order.tolist()] if any(self.scenes) else self.scenes
        return replace(self, rows=self.rows[order], scenes=scenes, snr=self.snr[order])

    def script(self, dataset: Dataset, code: VisualCode, rng: np.random.Generator) -> Passage:
        """The stream as the Caregiver says it."""
        levels = self.noise_levels
        noise = np.where(np.isnan(self.snr), 0, np.searchsorted(levels, self.snr) + 1)
        visuals: list[Visual] = [{}] * len(self)
        cues: list[Cues] = [{}] * len(self)
        view = code.viewer(self.corpus, rng, self.cued)
        for i in compress(range(len(self)), self.scenes):
            visuals[i], cues[i] = view(self.scenes[i], self.rows[i])
        encodings = [dataset.encodings[snr] for snr in [None, *levels]]
        return Passage(
            encodings, self.rows, noise, visuals, self.ends_transcript, cues if self.cued else ()
        )


def build_stream(point: "Point", dataset: Dataset, name: str, replicate: int) -> Stream:
    name = point.spec.schedules[name].yoked_to or name
    schedule, corpus = point.spec.schedules[name], dataset.corpus
    rng = rng_for(point.spec.seed, replicate, "order", name)
    stream = _choose(point, dataset, schedule.same_as or name, replicate)
    if stream.spaced and not schedule.same_as:
        # Not by its name, so that two conditions differ in their spacing alone.
        rng, others = rng_for(point.spec.seed, replicate, "other talk"), stream.spaced.others
        with blaming(f"schedules.{name}"):
            order = arrange(corpus, stream.rows[others], schedule, replicate, stream.cast, rng)
        return stream.reordered(stream.spaced.among(order))
    if not schedule.stages:
        if schedule.same_as:
            stream = stream.reordered(np.argsort(stream.rows, kind="stable"))
        with blaming(f"schedules.{name}"):
            order = arrange(corpus, stream.rows, schedule, replicate, stream.cast, rng)
        blocked_by = fold(schedule.by or "speaker") if schedule.order == "blocked" else ""
        return replace(stream.reordered(order), blocked_by=blocked_by)
    orders = []
    for stage, span in zip(
        schedule.stages, np.split(np.arange(len(stream)), stream.stage_ends), strict=False
    ):
        rows = stream.rows[span]
        if stage.order == "corpus" or (stage.order is None and corpus.has_transcripts):
            orders.append(span[np.argsort(rank_within(rows, span), kind="stable")])
        elif stage.order in BY_LENGTH:
            with blaming(f"schedules.{name}"):
                orders.append(span[by_length(corpus, rows, stage, rng)])
        else:
            orders.append(span[mixed(corpus, rows, rng)])
    stages = tuple(stage.name or f"stage {i}" for i, stage in enumerate(schedule.stages, 1))
    return replace(stream.reordered(np.concatenate(orders)), stages=stages)


def _choose(point: "Point", dataset: Dataset, name: str, replicate: int) -> Stream:
    """The schedule's utterances and scenes, stage by stage in the order of the corpus."""
    schedule, corpus, seed = point.spec.schedules[name], dataset.corpus, point.spec.seed
    training = dataset.rows("train")
    sampler = _sampler(point, dataset, name, replicate)
    keywords, others, cued = corpus.keywords, corpus.distractors, corpus.cued
    if point.corpus.options.shuffle_keywords:
        dealt = np.arange(len(corpus))
        dealt[training] = rng_for(seed, replicate, "control").permutation(training)
        keywords = [keywords[row] for row in dealt]
        others = [others[row] for row in dealt.tolist()] if others else ()
        cued = [cued[row] for row in dealt] if cued else []
    true = keywords
    if others:  # sorted, so that their order does not tell a learner which is which
        true = [tuple(sorted(a + b)) for a, b in zip(keywords, others, strict=True)]
    places = [f"schedules.{name}.stages.{i}" for i in range(len(schedule.stages))]
    parts = list(zip(places or [f"schedules.{name}"], schedule.inputs, strict=True))
    drawn, snr, scenes, spaced = [], [], [], None
    if schedule.match_tokens:
        fewest = _fewest_tokens(point, dataset, replicate)
        parts = [(place, part.model_copy(update={"tokens": fewest})) for place, part in parts]
    for place, part in parts:  # all stages first, so that too long a schedule is refused at once
        with blaming(place):
            if part.snr is not None and corpus.medium != "audio":
                raise InputError(
                    f"snr adds noise to audio, but {corpus.source} is {corpus.medium}."
                )
            if schedule.spacing:
                rows, spaced = draw_spaced(sampler, part, schedule.spacing, name)
            drawn.append(rows if spaced else sampler.draw(part))
    for i, (place, part) in enumerate(parts):
        with blaming(place):
            snr.append(_noise(len(drawn[i]), part, rng_for(seed, replicate, "noisy", i)))
            own = list(map(true.__getitem__, drawn[i].tolist()))
            rng = rng_for(seed, replicate, "scenes", i)
            scenes += _in_view(own, corpus, part, point, rng, spaced.targets if spaced else ())
    ends = tuple(np.cumsum([len(rows) for rows in drawn]).tolist()) if schedule.stages else ()
    rows = np.concatenate(drawn)
    marks = tuple(np.cumsum(sampler.tokens).tolist())[-len(parts) :]
    cast = sampler.cast(schedule) if schedule.talkers or sampler.split.rotate else []
    return Stream(
        corpus,
        keywords,
        rows,
        scenes,
        np.concatenate(snr),
        marks,
        cast,
        ends,
        notes=tuple(sampler.notes),
        scripted=not point.reacts(name),
        cued=cued,
        spaced=spaced,
        thinned=corpus.has_transcripts and schedule.take == "random",
    )


def _sampler(point: "Point", dataset: Dataset, name: str, replicate: int) -> Sampler:
    split, take = point.corpus.options.split, point.spec.schedules[name].take
    return Sampler(dataset.corpus, dataset.rows("train"), split, point.spec.seed, replicate, take)


def _fewest_tokens(point: "Point", dataset: Dataset, replicate: int) -> int:
    """What the smallest of the matched schedules has to say."""
    sizes = []
    for name in point.spec.matched:
        with blaming(f"schedules.{name}"):
            rows = _sampler(point, dataset, name, replicate).draw(
                point.spec.schedules[name].inputs[0]
            )
        sizes.append(int(dataset.corpus.tokens[rows].sum()))
    return min(sizes)


def _noise(length: int, part: Input, rng: np.random.Generator) -> np.ndarray:
    """An utterance that is noisy at one share is noisy at every higher one."""
    if part.snr is None or part.noisy is None:
        return np.full(length, np.nan if part.snr is None else part.snr)
    return np.where(rng.permutation(length) < round(part.noisy * length), part.snr, np.nan)


def _in_view(
    true: list[Scene],
    corpus: Corpus,
    part: Input,
    point: "Point",
    rng: np.random.Generator,
    targets: tuple[str, ...],
) -> list[Scene]:
    """Targets are never shown by mistake, which would spoil their spacing."""
    missing, wrong, distractors = (
        getattr(point.spec.visual if getattr(part, key) is None else part, key)
        for key in ("missing", "wrong", "distractors")
    )
    if not (missing or wrong or distractors):
        return true
    said = {word for words in set(true) for word in words}
    available = [word for word in corpus.keyword_names if word in said and word not in targets]
    if missing + wrong > 1:
        raise InputError("missing and wrong together are more than all the utterances.")
    if len(available) <= max(distractors, wrong > 0):
        raise InputError(
            f"its {len(available)} keywords are too few for distractors or wrong ones."
        )
    scenes = list(true)
    for i in [i for i, words in enumerate(true) if words]:
        # Both draws are always made, so that settings differ in nothing else.
        luck, order = rng.random(), rng.permutation(len(available))
        enough = order[: 2 * len(true[i]) + distractors].tolist()
        others = [available[k] for k in enough if available[k] not in true[i]]
        if luck < missing:
            scenes[i] = ()
        elif luck < missing + wrong:
            scenes[i] = tuple(sorted(others[: len(true[i]) + distractors], key=fold))
        else:
            scenes[i] = tuple(sorted([*true[i], *others[:distractors]], key=fold))
    return scenes

"""Target words at even gaps among other talk, and then a delay."""

from dataclasses import dataclass

import numpy as np

from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import note, written
from firstwords.simulation.schedules.sampling import Sampler
from firstwords.simulation.schedules.schedule import Input, Spacing


@dataclass(frozen=True)
class Spaced:
    """Of rows that have the targets' utterances first, target by target, and then the others."""

    targets: tuple[str, ...]
    places: np.ndarray  # where each of the first is to be said

    @property
    def others(self) -> slice:
        return slice(len(self.places), None)

    def among(self, others: np.ndarray) -> np.ndarray:
        """The order of all the rows, given that of the others."""
        order = np.full(len(self.places) + len(others), -1)
        order[self.places] = np.arange(len(self.places))
        order[order < 0] = len(self.places) + others
        return order


def before_the_end(targets: int, spacing: Spacing) -> np.ndarray:
    """Targets x times: how many utterances follow each one.

    A target's last utterance is where it would be if all were massed, so that a wider gap does not
    also shorten its delay. If that puts two in one place, the target's whole series comes earlier.
    """
    steps = (spacing.gap + 1) * np.arange(spacing.times)[::-1]
    taken: set[int] = set()
    found = []
    for target in range(targets):
        series = spacing.delay + target * spacing.times + steps
        while not taken.isdisjoint(series.tolist()):
            series += 1
        found.append(series)
        taken.update(series.tolist())
    return np.array(found)


def draw_spaced(
    sampler: Sampler, part: Input, spacing: Spacing, schedule: str
) -> tuple[np.ndarray, Spaced]:
    """Neither the gap nor the delay has any say in which utterances are drawn."""
    rng = rng_for(sampler.seed, sampler.replicate, "targets")
    with blaming("spacing"):
        targets = _targets(sampler, part, spacing, rng)
    following = before_the_end(len(targets), spacing)
    if part.utterances:
        _refuse_too_short(part.utterances, following, spacing)
    wanted = set(targets)
    held = [wanted.intersection(words) for words in sampler.corpus.keywords]
    drawn = []
    for target in targets:
        own = np.array([words == {target} for words in held])
        there = len(sampler.pool(part, own))
        if there < (1 if part.repeat else spacing.times):
            raise InputError(
                f"spacing: times is {spacing.times}, but '{target}' is in {there} of the training "
                "utterances that fit and have no other target. Lower times, or set repeat: true."
            )
        asked = part.model_copy(update={"utterances": spacing.times, "shorten": False})
        with blaming(f"spacing, for the target '{target}'"):
            drawn.append(rng.permutation(sampler.draw(asked, own)))
    rest = part.utterances and part.utterances - following.size
    with blaming("spacing, for the talk that has no target"):
        asked = part.model_copy(update={"utterances": rest})
        drawn.append(sampler.draw(asked, np.array([not words for words in held])))
    rows = np.concatenate(drawn)
    _refuse_too_short(len(rows), following, spacing)
    wording = (
        "In {schedule:q}, a target's last utterance was followed by {others_after_last} others."
    )
    for others in following[:, -1].tolist():
        sampler.notes.append(note(wording, "spacing", schedule=schedule, others_after_last=others))
    return rows, Spaced(tuple(targets), len(rows) - 1 - following.ravel())


def _targets(
    sampler: Sampler, part: Input, spacing: Spacing, rng: np.random.Generator
) -> list[str]:
    """In this replicate's order."""
    corpus = sampler.corpus
    if not corpus.keyword_names:
        raise InputError(f"targets are keywords, and {corpus.source} has none.")
    if spacing.choose:
        said = [word for row in sampler.pool(part).tolist() for word in corpus.keywords[row]]
        words, uses = np.unique(said, return_counts=True)
        names = words[uses >= (1 if part.repeat else spacing.times)].tolist()
        if spacing.choose > len(names):
            raise InputError(
                f"choose is {spacing.choose}, but only {len(names)} keywords are in "
                f"{spacing.times} training utterances or more."
            )
    else:
        names = sorted(map(corpus.keyword, spacing.targets))
    return [names[i] for i in rng.permutation(len(names))[: spacing.choose]]


def _refuse_too_short(length: int, following: np.ndarray, spacing: Spacing) -> None:
    needed = max(following.max(), following.size) + 1
    if length < needed:
        raise InputError(
            f"spacing cannot fit. With {written(len(following), '#target')}, times "
            f"{spacing.times}, gap {spacing.gap} and delay {spacing.delay}, it takes {needed:,} "
            f"utterances, and the schedule has {length:,}. Lower one of those, or raise utterances."
        )

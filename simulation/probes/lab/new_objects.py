"""Looks among pictures of which some are new to the learner, and so have no score.

Familiar things that are not shown stand in for the new ones. The rule treats every picture's scores
alike, so a learner whose scores say nothing of what is named looks at a new object at chance. That
is exact over shufflings of its labels, if the stand-ins are as frequent as the familiar pictures.
"""

import math
from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from firstwords.encoders.basics.wording import prose
from firstwords.simulation.probes.lab.support import Experience, shares

STAND_INS = 3
_ROUNDING = 1e-6  # a gap between shares that is too small to mean anything
ABOUT = prose(
    "An object whose features the learner had never seen had no score. Up to three familiar "
    "objects that were not shown stood in for it in turn: those that had been in view most nearly "
    "as often as the familiar pictures. Each was scored by its rise since the word began. "
    "The new object gained what the familiar pictures fell short of their usual lead when they "
    "were named, and looks strayed from chance by no more than that lead. If no object was left to "
    "stand in, it gained as far as the word failed to set the familiar pictures apart. This "
    "exclusion was the probe's rule, and the learner supplied its knowledge of the familiar names."
)
Choose = Callable[[np.ndarray], np.ndarray]  # from support to looks, along the last axis


class Course(NamedTuple):
    """A trial, moment by moment."""

    support: np.ndarray  # moments x all things
    rise: np.ndarray  # the same, since the word began
    word_heard: np.ndarray  # the share of the word that has been heard


def looks_among(
    shown: Sequence[str], course: Course, experience: Experience, choose: Choose
) -> np.ndarray:
    """Moments x pictures. One that is partly familiar counts as familiar in that proportion."""
    familiarity = np.array([experience.familiarity(thing) for thing in shown])
    looks = np.zeros((len(course.support), len(shown)))
    for low, high in pairwise(sorted({0.0, *familiarity, 1.0})):
        is_familiar = familiarity >= high
        familiar = [thing for thing, is_so in zip(shown, is_familiar, strict=True) if is_so]
        at_new = _at_new_objects(shown, familiar, course, experience, choose)[:, None]
        if familiar:
            among_familiar = choose(experience.of(familiar, course.support))
            looks[:, is_familiar] += (high - low) * (1 - at_new) * among_familiar
        if new := len(shown) - len(familiar):
            looks[:, ~is_familiar] += (high - low) * at_new / new
    return looks


def _at_new_objects(
    shown: Sequence[str],
    familiar: list[str],
    course: Course,
    experience: Experience,
    choose: Choose,
) -> np.ndarray:
    """The share of looks that the new objects get together, at each moment."""
    new = len(shown) - len(familiar)
    chance = np.full(len(course.support), new / len(shown))
    if not (familiar and new):
        return chance
    stand_ins = _stand_ins(familiar, experience)
    if not stand_ins:
        return _without_stand_ins(familiar, chance, course, experience, choose)
    at_new = []
    for first in range(len(stand_ins)):
        standing = [stand_ins[(first + step) % len(stand_ins)] for step in range(new)]
        looks = _with_exclusion(familiar, standing, course, experience, choose)
        at_new.append(looks[:, len(familiar) :].sum(axis=1))
    return np.mean(at_new, axis=0)


def _stand_ins(familiar: list[str], experience: Experience) -> list[str]:
    """Those that were seen most nearly as often, since frequent things score higher anyway."""

    def frequency(thing: str) -> float:
        return math.log1p(experience.named.get(thing, 0))

    shown = [experience.taken_for(thing) or thing for thing in familiar]
    usual = np.mean([frequency(thing) for thing in shown])
    others = [thing for thing in experience.named if thing not in shown]
    others.sort(key=lambda thing: abs(frequency(thing) - usual))
    known = (thing for thing in others if experience.familiarity(thing) == 1)
    return list(islice(known, STAND_INS))


class _Comparison(NamedTuple):
    """How some pictures fare in a trial, and when each is named."""

    looks: np.ndarray  # moments x pictures, by the rise in their support
    strength: np.ndarray  # at each moment: how far the word sets them apart, as a share of a name's
    when_named: np.ndarray | None  # the named picture x the looks at each; None if one has no name


def _compare(
    pictures: list[str], familiar: int, course: Course, experience: Experience, choose: Choose
) -> _Comparison:
    """The first so many of the pictures are the `familiar` ones that are shown."""
    rise = experience.of(pictures, shares(course.rise))
    found = [experience.when_named(thing) for thing in pictures]
    namings = [experience.of(pictures, shares(support)) for support in found if support is not None]
    if len(namings) < len(pictures):
        return _Comparison(choose(rise), np.ones(len(rise)), None)
    gap_when_named = np.ptp(np.vstack(namings[:familiar]), axis=1).mean()
    strength = (np.ptp(rise, axis=1) / max(gap_when_named, _ROUNDING)).clip(max=1)
    when_named = np.array([choose(support).mean(axis=0) for support in namings])
    return _Comparison(choose(rise), strength, when_named)


def _with_exclusion(
    familiar: list[str],
    stand_ins: list[str],
    course: Course,
    experience: Experience,
    choose: Choose,
) -> np.ndarray:
    """Moments x pictures, with the familiar ones first."""
    pictures = familiar + stand_ins
    looks, strength, when_named = _compare(pictures, len(familiar), course, experience, choose)
    if when_named is None:
        return looks  # nothing excludes a thing that has no name
    chance = 1 / len(pictures)
    usual = when_named.mean(axis=0)
    lead_when_named = when_named[: len(familiar)].mean(axis=0) - usual
    lead = strength[:, None] * (looks - usual)

    # The stand-ins share what all the familiar pictures fall short.
    exclusion = (lead - lead_when_named) * len(familiar) / len(stand_ins)
    looks = shares((chance + lead + course.word_heard[:, None] * exclusion).clip(0))

    # Looks stray no further from chance than a name makes them, which bounds any bias.
    furthest = np.abs(when_named[: len(familiar)] - usual).max()
    straying = np.abs(looks - chance).max(axis=1, keepdims=True)
    return chance + (looks - chance) * (furthest / np.maximum(straying, _ROUNDING)).clip(max=1)


def _without_stand_ins(
    familiar: list[str], chance: np.ndarray, course: Course, experience: Experience, choose: Choose
) -> np.ndarray:
    """Every familiar thing is shown. The new objects get the looks if the word sets none of those
    apart, as far as their names do."""
    if len(familiar) < 2:
        return chance
    _, strength, when_named = _compare(familiar, len(familiar), course, experience, choose)
    if when_named is None:
        return chance
    guessing = 1 / len(familiar)
    knowledge = (when_named.diagonal().mean() - guessing) / (1 - guessing)
    unnamed = (1 - strength) * (chance + (1 - chance) * course.word_heard)
    return (chance + knowledge * (unnamed - chance)).clip(0, 1)

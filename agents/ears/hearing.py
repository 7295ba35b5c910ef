"""How an utterance reaches a memory: through the memory's ear, if it has one.

`Memory` wraps the methods that take an utterance. So whoever asks or teaches a memory, be it a
probe, a caregiver or a user's program, cannot hand it codes that another learner made.
"""

import inspect
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np

from firstwords.agents.ears.codebooks import Codebooks
from firstwords.agents.ears.ear import Ear
from firstwords.encoders.speech.coding import Coding
from firstwords.encoders.utterance import Passage, Utterance

if TYPE_CHECKING:
    from firstwords.agents.memory import Memory

_NO_SYMBOLS = np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.float32)


def ear_of(memory: "Memory") -> Ear | None:
    return memory._ear


def give_ear(memory: "Memory", ear: Ear | None) -> None:
    vars(memory)["_ear"] = ear


def ear_for(memory: "Memory", coding: Coding | None) -> Ear | None:
    """The one with which it would learn. At its first speech, that is new codebooks."""
    if coding and not (memory._ear or memory.hears_frames):
        return Codebooks(coding)
    return memory._ear


def as_heard(memory: "Memory", utterance: Utterance) -> Utterance:
    """The utterance with the codes, or the words, that this memory now hears in it.

    Nothing is learned. A memory's usual methods do this by themselves, so it is needed only to
    read an utterance's `symbols` or `features`, or to call a method of your own.

    Parameters
    ----------
    memory
        It may have codebooks or a segmenter of its own.
    utterance
        As a caregiver says it, or as a probe gets it.

    Examples
    --------
    >>> child = fw.Learner(fw.Tally(), words_from=fw.Puddle())
    >>> for said in ("l u k", "k i t i"):
    ...     child.memory.learn(fw.Utterance.from_phonemes(said, vowels="i u"))
    >>> fw.as_heard(child.memory, fw.Utterance.from_phonemes("l u k k i t i", vowels="i u")).words
    ('luk', 'kiti')
    """
    if memory._ear:
        return memory._ear.hear(utterance)
    if utterance.coding and not utterance.coding.fitted:  # and there are no codebooks to give any
        return utterance.heard_as(*_NO_SYMBOLS)
    return utterance


def _as_learned(memory: "Memory", utterance: Utterance) -> Utterance:
    if utterance.coding:
        give_ear(memory, ear_for(memory, utterance.coding))
    return memory._ear.learn(utterance) if memory._ear else as_heard(memory, utterance)


def _passage_as_learned(memory: "Memory", passage: Passage) -> Passage:
    coding = passage.encodings[0].coding
    if coding and memory.hears_frames:
        return replace(passage, encodings=[replace(x, coding=None) for x in passage.encodings])
    give_ear(memory, ear_for(memory, coding))
    return memory._ear.learn_passage(passage) if memory._ear else passage


def _passage_as_foreseen(memory: "Memory", passage: Passage) -> Passage:
    """As it will be heard. The memory's own ear is yet to hear it."""
    ear = memory._ear
    give_ear(memory, deepcopy(ear))
    try:
        return _passage_as_learned(memory, passage)
    finally:
        give_ear(memory, ear)


_HEARING: dict[str, Callable] = {
    "learn": _as_learned,
    "learn_passage": _passage_as_learned,
    "preview": _passage_as_foreseen,
    "keyword_scores": as_heard,
    "keyword_activations": as_heard,
    "selection": as_heard,
    "familiarity": as_heard,
    "activations": as_heard,
    "sound_vectors": as_heard,
}
_COPYING = ("copy", "visitor", "fork")


def route_through_the_ear(kind: type, base: type) -> None:
    """Wrap each method that this kind of memory has written itself, or has from a mixin."""
    for name in (*_HEARING, *_COPYING):
        method = inspect.getattr_static(kind, name, None)
        is_new = method is not vars(base).get(name) and not hasattr(method, "has_ear")
        if inspect.isfunction(method) and is_new:
            wrapped = _hearing(method, _HEARING[name]) if name in _HEARING else _copying(method)
            wrapped.has_ear = True
            setattr(kind, name, wrapped)


def _hearing(method: Callable, hear: Callable) -> Any:
    @wraps(method)
    def through_the_ear(memory: "Memory", utterance: Any, *more: Any, **keywords: Any) -> Any:
        return method(memory, hear(memory, utterance), *more, **keywords)

    return through_the_ear


def _copying(method: Callable) -> Any:
    """A class's own way of copying knows nothing of the ear."""

    @wraps(method)
    def with_its_own_ear(memory: "Memory", *arguments: Any, **keywords: Any) -> Any:
        twin = method(memory, *arguments, **keywords)
        if memory._ear and (twin._ear is None or twin._ear is memory._ear):
            give_ear(twin, deepcopy(memory._ear))
        return twin

    return with_its_own_ear

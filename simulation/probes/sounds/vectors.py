"""What a learner makes of a stretch of sound, as vectors that ABX can compare."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from firstwords.agents.ears.codebooks import Codebooks
from firstwords.agents.memory import Columns, SoundVectors
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.speech.front_end import Speech
from firstwords.encoders.utterance import Utterance

Span = tuple[float, float]  # in seconds of the clip


def steps_within(span: Span, onset: float, step: float, count: int) -> slice:
    """The frames that are centred in the span, and at least one."""
    first, stop = (int(np.ceil(round((time - onset) / step, 6))) for time in span)
    first = min(max(first, 0), count - 1)
    return slice(first, max(stop, first + 1))


def frames_within(speech: Speech, span: Span) -> np.ndarray:
    return speech.frames[steps_within(span, speech.onset, speech.step, len(speech.frames))]


def standardised(tokens: Sequence[np.ndarray], like: Sequence[np.ndarray]) -> list[np.ndarray]:
    """By the frames of `like`. Otherwise the cosine would tell of little but loudness."""
    width = tokens[0].shape[1]
    frames = np.concatenate(like)[:, :width]
    mean = frames.mean(axis=0)
    spread = frames.std(axis=0)
    return [(token - mean) / np.where(spread, spread, 1) for token in tokens]


def as_codes(codebooks: Codebooks, frames: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Each frame as the centres of its codes. With no codes yet, all sounds are alike."""
    if not codebooks.used.any():
        return [np.ones((1, 1))] * len(frames)
    codes = [codebooks.codes(own) for own in frames]
    widths = list(enumerate(codebooks.coding.widths))
    centres = [np.hstack([codebooks.centres[own[:, i], :n] for i, n in widths]) for own in codes]
    return standardised(centres, frames)


def in_memory(memory: Any, stretches: Sequence[Utterance], features: list[str]) -> list[np.ndarray]:
    """Its own `sound_vectors`, or else one vector: of its columns, or of its keywords."""
    if isinstance(memory, SoundVectors):
        return [_checked(memory.sound_vectors(stretch), memory) for stretch in stretches]
    if isinstance(memory, Columns):
        return [np.atleast_2d(memory.activations(stretch)) for stretch in stretches]
    answers = map(memory.keyword_scores, stretches)
    scores = np.array([[answer.get(name, 0.0) for name in features] for answer in answers])
    # Only the differences between its scores mean something.
    return list((scores - scores.mean(axis=1, keepdims=True))[:, None])


def _checked(vectors: Any, memory: Any) -> np.ndarray:
    vectors = np.atleast_2d(np.asarray(vectors, float))
    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise InputError(
            f"{type(memory).__name__}.sound_vectors must give finite numbers: one vector, or a "
            "row for each step of the sound."
        )
    return vectors


def with_frames(utterance: Utterance, speech: Speech, frames: np.ndarray) -> Utterance:
    return replace(utterance, read=lambda: speech._replace(frames=frames))

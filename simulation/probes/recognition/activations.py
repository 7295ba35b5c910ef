"""How strongly each moment of an utterance calls up each keyword."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from firstwords.agents.ears.hearing import as_heard
from firstwords.agents.memory import KeywordActivations
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import Utterance, encoded, stretch

_HOP = 0.04  # seconds between windows


class Course(NamedTuple):
    times: np.ndarray  # of the frames, in seconds of the clip
    keywords: np.ndarray  # keywords x frames
    columns: np.ndarray  # the columns asked for x frames


def course(
    memory: Any,
    encoding: Encoding,
    row: int,
    referents: Referents,
    window: float,
    columns: np.ndarray,
) -> Course:
    """The memory's own account if it has one, and otherwise its answers to a sliding window."""
    whole = as_heard(memory, encoded(encoding, row, {}))
    if memory.hears_frames:
        speech = whole.speech
        count, step, onset = len(speech.frames), speech.step, speech.onset
    elif encoding.timing:
        count = encoding.steps[row]
        step, onset = encoding.timing.step, encoding.timing.onsets[row]
    else:
        raise InputError("The locate probe needs times, and the encoder's Encoding has no timing.")
    frames = np.arange(count)
    if isinstance(memory, KeywordActivations):
        found = memory.keyword_activations(whole)
        table = np.array([*found.values()]).reshape(len(found), count).T.tolist()
        scores = [referents.read(dict(zip(found, values, strict=True)), row) for values in table]
        return Course(onset + step * frames, np.array(scores).T, np.zeros((0, count)))

    def heard(first: int, last: int) -> Utterance:
        if not memory.hears_frames:
            return stretch(encoding, whole.symbols, first, last)
        part = speech._replace(frames=speech.frames[max(first, 0) : last])
        return replace(Utterance.from_frames(part.frames), read=lambda: part)

    reach = max(1, round(window / step / 2))
    centres = np.union1d(frames[:: max(1, round(_HOP / step))], frames[-1:])
    windows = [heard(centre - reach, centre + reach + 1) for centre in centres.tolist()]

    def between(values: list[np.ndarray]) -> np.ndarray:
        lines = [np.interp(frames, centres, x) for x in np.transpose(values)]
        return np.reshape(lines, (-1, count))

    keywords = between([referents.read(memory.keyword_scores(x), row) for x in windows])
    own = between([memory.activations(x)[columns] for x in windows] if len(columns) else [])
    return Course(onset + step * frames, keywords, own)

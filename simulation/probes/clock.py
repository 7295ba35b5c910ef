"""A schedule's time, in the unit that a probe counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.schedules.stream import Stream


@dataclass(frozen=True)
class Clock:
    heard_by: Callable[[float], int]  # how many utterances have been heard at a checkpoint
    marks: Sequence[float]  # the time at the end of each stage, or of all
    ends: Sequence[int]  # the utterances heard by each mark
    start: float = 0
    notes: Sequence[str] = ()


def clock_of(stream: Stream, unit: str) -> Clock:
    ends = stream.stage_ends or (len(stream),)
    if unit == "utterances":
        return Clock(int, ends, ends)
    if unit == "tokens":
        # A stage that is asked for in tokens ends a little later, yet must pair on what was asked.
        return Clock(lambda x: int(stream.tokens.searchsorted(x)), stream.token_marks, ends)
    ages = ages_heard(stream)
    ends = tuple(min(end, len(ages)) for end in ends)
    undated = prose(
        f"{stream.corpus.source} ends with {len(stream) - len(ages):,} utterances of unknown "
    )
    return Clock(
        lambda age: int(ages.searchsorted(age, "right")),
        [float(ages[end - 1]) for end in ends],
        ends,
        float(ages[0]),
        (
            [undated + prose("age. A probe in months takes its last look before them.")]
            if len(ages) < len(stream)
            else []
        ),
    )


def require_ages(corpus: Corpus) -> None:
    if "age" not in corpus.table or corpus.table["age"].isna().all():
        raise InputError(f"it looks at the child's ages, but {corpus.source} gives no ages.")


def ages_heard(stream: Stream) -> np.ndarray:
    """The child's age at each utterance, up to the last whose age is known."""
    require_ages(stream.corpus)
    if not stream.scripted:
        raise InputError("it counts in months, which a caregiver who reacts does not keep to.")
    ages = stream.corpus.table["age"].to_numpy(float)[stream.rows]
    ages = ages[: np.count_nonzero(~np.isnan(ages))]
    if not len(ages) or np.isnan(ages).any() or (np.diff(ages) < 0).any():
        raise InputError(
            "it counts in months, but a schedule does not follow the child's age. Use "
            "`order: corpus`, on a corpus that is in order of age."
        )
    return ages

"""Looks as labs code them, and what is worked out from them, for real and simulated children alike.

An array of looks has the moments of a trial along its last axis.
"""

import numpy as np

STEP = 0.05  # seconds
TIMES = np.arange(-10, 41) / 20  # from the word's start
ONSET = 10  # the place of 0 among them
WINDOW = (0.35, 1.5)
LEAST_LOOKING = 0.5  # of the window, for a trial to count
SHIFTS_WITHIN = (0.3, 1.8)  # a shift outside these is taken to owe nothing to the word

DISTRACTOR = 0
TARGET = 1
AWAY = 2
AOI = ("distractor", "target", "missing")  # Peekbank's names for those


def within(window: tuple[float, float], times: np.ndarray = TIMES) -> np.ndarray:
    return (window[0] - 1e-9 <= times) & (times <= window[1] + 1e-9)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """NaN where the whole is 0."""
    return part / np.where(whole > 0, whole, np.nan)


def share_at_target(looks: np.ndarray, axis: int | tuple[int, ...] = -1) -> np.ndarray:
    """Of the looks at any picture."""
    return ratio((looks == TARGET).sum(axis=axis), (looks != AWAY).sum(axis=axis))


def trial_scores(
    looks: np.ndarray, window: tuple[float, float] = WINDOW, least_looking: float = LEAST_LOOKING
) -> np.ndarray:
    """Each trial's share of looks at the target. It is NaN if the trial is lost."""
    in_window = looks[..., within(window)]
    is_usable = (in_window != AWAY).mean(axis=-1) >= least_looking
    return np.where(is_usable, share_at_target(in_window), np.nan)


def shifted(looks: np.ndarray, start: int) -> np.ndarray:
    """Of the trials that began at `start`, the share that have left it for a picture, by moment.

    These are the onset-contingent curves of Fernald and colleagues (2008).
    """
    at_target = share_at_target(looks[looks[:, ONSET] == start], axis=0)
    return at_target if start == DISTRACTOR else 1 - at_target


def reaction_times(looks: np.ndarray) -> np.ndarray:
    """The seconds until the first look at the target, on trials that began at a distractor."""
    at_target = looks[..., ONSET:] == TARGET
    times = TIMES[ONSET:][at_target.argmax(axis=-1)]
    counts = (looks[..., ONSET] == DISTRACTOR) & within(SHIFTS_WITHIN, times)
    return np.where(counts, times, np.nan)


def without_gaps(looks: np.ndarray) -> np.ndarray:
    """A look away counts as the last look at a picture or, at the start, as the first."""
    is_seen = looks != AWAY
    latest = np.maximum.accumulate(np.where(is_seen, np.arange(looks.shape[-1]), -1), axis=-1)
    first = is_seen.argmax(axis=-1, keepdims=True)
    return np.take_along_axis(looks, np.maximum(latest, first), axis=-1)

"""Real children's sessions on our grid of moments, and the summaries to which a gaze is fitted."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords.agents.infants import looks as coding
from firstwords.agents.infants.gaze import AGES
from firstwords.agents.infants.looks import AWAY, ONSET, STEP, TIMES, WINDOW, ratio
from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.corpora.looks import LookRows

AGE_BANDS = (12, 15, 18, 21, 24, 30, 36, 48)  # months; each is the upper end of one
FEWEST_SESSIONS = 5
_CODES = {"target": coding.TARGET, "distractor": coding.DISTRACTOR, "other": AWAY, "missing": AWAY}


class Quarter(NamedTuple):
    """A quarter of a second of one curve, whose mean is a summary."""

    curve: str
    start: float

    @property
    def end(self) -> float:
        return self.start + 0.25

    @property
    def name(self) -> str:
        return f"{self.curve}, {self.start:g} to {self.end:g} s"

    @property
    def moments(self) -> np.ndarray:
        return coding.within((self.start + STEP, self.end))


_AT_TARGET = [Quarter("at the target", quarter / 4) for quarter in range(8)]
_AS_AT_ONSET = [Quarter("where it began", quarter / 4) for quarter in range(6)]
QUARTERS = {quarter.name: quarter for quarter in [*_AT_TARGET, *_AS_AT_ONSET]}
AT_TARGET = {quarter.name: quarter.moments for quarter in _AT_TARGET}
AS_AT_ONSET = {quarter.name: quarter.moments for quarter in _AS_AT_ONSET}
# A variance's weight makes an error in its standard deviation count about as three in a share.
WEIGHTS = dict.fromkeys(QUARTERS, 1) | {
    "variance of trials": 4,
    "variance of children": 14,
    "trials lost": 1,
    "rise in trials lost": 1,
    "variance of trials lost": 4,
    "time away": 1,
    "gaps that end": 1,
}


@dataclass(frozen=True, eq=False)
class Session:
    study: str
    age: float
    looks: np.ndarray  # trials x moments, in the order of presentation

    @cached_property
    def usable(self) -> np.ndarray:
        """The looks of the trials that are not lost."""
        return self.looks[~np.isnan(coding.trial_scores(self.looks))]

    @cached_property
    def scores(self) -> np.ndarray:
        return coding.trial_scores(self.usable)


def sessions_of(read: LookRows) -> list[Session]:
    """Each moment takes the nearest sample within half a step. With none, it counts as missing."""
    _refuse_uncalibrated_ages(read)
    _refuse_short_trials(read)
    rows = read.rows
    place = rows["t_norm"] / 1000 / STEP + ONSET
    rows = rows.assign(moment=place.round().astype(int), off=(place - place.round()).abs())
    trials = rows.sort_values("order", kind="stable").groupby(
        ["study", "session", "trial"], sort=False
    )
    rows["number"] = trials.ngroup()
    samples = rows[rows["moment"].between(0, len(TIMES) - 1)].sort_values("off", kind="stable")
    samples = samples.drop_duplicates(["number", "moment"])
    _refuse_sparse_samples(read, samples)
    looks = np.full((trials.ngroups, len(TIMES)), AWAY, np.int8)
    looks[samples["number"], samples["moment"]] = samples["aoi"].map(_CODES)
    firsts = rows.drop_duplicates("number").sort_values("number")
    return [
        Session(str(study), own["age"].iloc[0], looks[own["number"]])
        for (study, _), own in firsts.groupby(["study", "session"])
    ]


def _refuse_uncalibrated_ages(read: LookRows) -> None:
    youngest, oldest = AGES
    outside = read.rows[~read.rows["age"].between(youngest, oldest)].drop_duplicates("age")
    refuse(
        f"{read.table.path}: ages are outside the calibrated range of {youngest} to {oldest} "
        "months. If they are in days or years, give them in months. If not, leave them out.",
        [
            f"{place_of(read.table.lines[line])}: {age:g}"
            for line, age in zip(outside["line"], outside["age"], strict=True)
        ],
    )


def _refuse_short_trials(read: LookRows) -> None:
    for study, times in read.rows.groupby("study")["t_norm"]:
        if times.min() > 500 * STEP or times.max() < 1000 * WINDOW[1]:
            whose = f" of {study}" if study else ""
            raise InputError(
                f"{read.table.path}: t_norm{whose} runs from {times.min():g} to {times.max():g}. "
                f"It must run at least from 0, the word's start, to {1000 * WINDOW[1]:g} ms, "
                "with no comma or point between the thousands."
            )


def _refuse_sparse_samples(read: LookRows, samples: pd.DataFrame) -> None:
    """Moments between them would pass for looks away."""
    needed = set(np.flatnonzero(coding.within(WINDOW)))
    for _, moments in samples.groupby("study")["moment"]:
        if not needed <= set(moments):
            raise InputError(
                f"{read.table.path}: samples lie more than {1000 * STEP:g} ms apart. Give the "
                "looks before they were put into bins."
            )


def studies_of(sessions: list[Session]) -> list[list[Session]]:
    """Each study's sessions, in order of age."""
    in_order = sorted(sessions, key=lambda session: (session.study, session.age))
    return [list(own) for _, own in groupby(in_order, lambda session: session.study)]


def bands_of(sessions: list[Session]) -> list[list[Session]]:
    """Each study's sessions by age. A band with too few joins the next, or else the last."""
    bands: list[list[Session]] = []
    for own in studies_of(sessions):
        places = np.searchsorted(AGE_BANDS, [session.age for session in own])
        found: list[list[Session]] = [[]]
        for place in np.unique(places):
            if len(found[-1]) >= FEWEST_SESSIONS:
                found.append([])
            found[-1] += [own[number] for number in np.flatnonzero(places == place)]
        if len(found) > 1 and len(found[-1]) < FEWEST_SESSIONS:
            rest = found.pop()
            found[-1] += rest
        bands += found
    return bands


def of_gaze(band: list[Session]) -> pd.DataFrame:
    """A row for each session, whose mean over any of them is unbiased. NaN where it has none."""
    rows = pd.DataFrame(map(_gaze, band))
    rows = rows.reindex(columns=[*QUARTERS, "variance of trials", "mean", "noise"])
    rows["variance of children"] = _squared_deviations(rows.pop("mean")) - rows.pop("noise")
    return rows


def of_attention(study: list[Session]) -> pd.DataFrame:
    """The same for what is lost. That depends more on the lab than on the age."""
    rows = pd.DataFrame(map(_attention, study))
    names = ["trials lost", "rise in trials lost", "time away", "gaps that end", "noise"]
    rows = rows.reindex(columns=names)
    rows["variance of trials lost"] = _squared_deviations(rows["trials lost"]) - rows.pop("noise")
    return rows


def _squared_deviations(values: pd.Series) -> pd.Series:
    count = values.count()
    return (values - values.mean()) ** 2 * (count / (count - 1) if count > 1 else np.nan)


def _attention(session: Session) -> dict[str, float]:
    is_lost = np.isnan(coding.trial_scores(session.looks))
    if len(is_lost) < 2:
        return {}
    half = len(is_lost) // 2
    is_away = session.usable[:, coding.within((0, WINDOW[1]))] == AWAY
    ending = is_away[:, :-1] & ~is_away[:, 1:]
    return {
        "trials lost": is_lost.mean(),
        "rise in trials lost": is_lost[half:].mean() - is_lost[:half].mean(),
        "time away": float(ratio(is_away.sum(), np.array(is_away.size))),
        "gaps that end": float(ratio(ending.sum(), is_away[:, :-1].sum())),
        "noise": is_lost.var(ddof=1) / len(is_lost),
    }


def _gaze(session: Session) -> dict[str, float]:
    scores = session.scores
    if len(scores) < 2:
        return {}
    looks = session.usable
    found = {
        "mean": scores.mean(),
        "variance of trials": scores.var(ddof=1),
        "noise": scores.var(ddof=1) / len(scores),
    }
    for name, moments in AT_TARGET.items():
        found[name] = float(coding.share_at_target(looks[:, moments], axis=(0, 1)))
    began = looks[looks[:, ONSET] != AWAY]
    for name, moments in AS_AT_ONSET.items():
        later = began[:, moments]
        found[name] = float(ratio((later == began[:, [ONSET]]).sum(), (later != AWAY).sum()))
    return found

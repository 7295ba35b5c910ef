"""From a learner's scores for some alternatives to the chance that it picks the right one."""

from typing import Annotated

import numpy as np
from pydantic import Field

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.basics.settings import Settings, Share

_TIMES = np.exp(np.arange(-30, 4, 0.25))  # even in log t, where the integrand is smooth
_WEIGHTS = 0.25 * _TIMES * np.exp(-_TIMES)
Alternatives = Annotated[int, Field(ge=2, le=50)]


class Choice(Settings):
    """The choice rule: p = (1 - lapse) s^exponent / (the sum of s^exponent) + lapse / k, among k
    alternatives with scores s. A score below 0 counts as 0, and if all are 0 it is a guess."""

    exponent: Annotated[
        float,
        Field(gt=0, le=100),
        Label("the exponent", when=lambda study: study.rule == "proportional"),
    ] = 1
    """The power to which scores are raised before a proportional choice. 1 is Luce's rule."""
    lapse: Annotated[
        Share, Label("the lapse rate", unit="share of blind guesses", optional=True)
    ] = 0
    """The share of choices that are blind guesses."""


@jit()
def chances(
    scores: np.ndarray, offsets: np.ndarray, offered: np.ndarray, exponent: float, lapse: float
) -> np.ndarray:
    """For each question, p as in `Choice`. Its scores start at its offset, with the target's.

    Where fewer are `offered` than it has, p is the mean over every draw of the foils.
    """
    right = np.empty(len(offered))
    for q, k in enumerate(offered):
        own = scores[offsets[q] : offsets[q + 1]]
        if k < len(own):
            picked = _over_draws((np.maximum(own, 0) / max(own.max(), 1e-300)) ** exponent, k)
        else:
            best, total, last, weight = own.max(), 0.0, 0.0, 0.0
            for score in own[::-1]:
                if score != last:  # powers are slow, and many scores are alike
                    last, weight = score, (score / best) ** exponent if score > 0 else 0.0
                total += weight
            picked = weight / total if total else 1 / k
        right[q] = (1 - lapse) * picked + lapse / k
    return right


@jit()
def _over_draws(weights: np.ndarray, k: int) -> float:
    """The mean of own / (own + the drawn foils) over all draws of k - 1 foils.

    As 1 / x is the integral of exp(-x t), the mean over draws is the integral of an elementary
    symmetric polynomial, and no draw need be listed.
    """
    own, foils, drawn = weights[0], np.sort(weights[1:]), np.arange(k - 1)
    if own <= 0:  # it is picked only when all are 0
        return np.prod(np.maximum((foils == 0).sum() - drawn, 0) / (len(foils) - drawn)) / k
    polynomial, decay, last = np.zeros((k, len(_TIMES))), np.ones(len(_TIMES)), 0.0
    polynomial[0] = 1
    for foil in foils:
        if foil != last:
            last, decay = foil, np.exp(-_TIMES * foil / max(own, 1e-12 * foil))
        for degree in range(k - 1, 0, -1):
            for t in range(len(_TIMES)):
                polynomial[degree, t] += decay[t] * polynomial[degree - 1, t]
    return (_WEIGHTS * polynomial[-1]).sum() * np.prod((drawn + 1) / (len(foils) - drawn))

"""The loops of `kalman.py`, over a matrix of utterances x features that is stored by feature.

Feature f occurs in the utterances `who[starts[f]:starts[f + 1]]`, in ascending order.
"""

import numpy as np

from firstwords.encoders.basics.kernels import jit


@jit()
def by_feature(
    features: np.ndarray, values: np.ndarray, lengths: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`who` and the values in its order, from the utterances' entries one after another."""
    who, ordered, free = np.empty(len(values), np.uint32), np.empty(len(values)), starts.copy()
    entry = 0
    for utterance, length in enumerate(lengths):
        for feature in features[entry : entry + length]:
            who[free[feature]], ordered[free[feature]] = utterance, values[entry]
            free[feature] += 1
            entry += 1
    return who, ordered


@jit()
def information(who: np.ndarray, starts: np.ndarray, Y: np.ndarray, prior: float) -> np.ndarray:
    """The KL divergence of what is in view with each feature from what is in view overall.

    The former is smoothed with `prior` keywords' worth of the latter. All that a feature never met
    then has one ratio to its overall rate, and needs no logarithm of its own.
    """
    usual = Y.sum(axis=0) + 1e-300
    usual *= prior / usual.sum()
    seen, met = np.zeros(len(usual)), np.zeros(len(usual) + 1, np.uint32)
    divergence = np.empty(len(starts) - 1)
    for feature in range(len(divergence)):
        for i in range(starts[feature], starts[feature + 1]):
            for k in range(len(seen)):
                seen[k] += Y[who[i], k]
        total, gain, count = prior, 0.0, 0
        for k in range(len(seen)):  # without a branch, which the processor could not guess
            met[count] = k
            count += seen[k] > 0
        for k in met[:count]:
            gain += (seen[k] + usual[k]) * np.log(1 + seen[k] / usual[k])
            total, seen[k] = total + seen[k], 0
        divergence[feature] = gain / total + np.log(prior / total)
    return divergence


@jit()
def weigh(
    who: np.ndarray, starts: np.ndarray, x: np.ndarray, salience: np.ndarray, kept: np.ndarray
) -> None:
    """Weight `x` by feature, and give each utterance the squared length `kept`."""
    squares = np.zeros(len(kept))
    for feature, weight in enumerate(salience):
        for i in range(starts[feature], starts[feature + 1]):
            x[i] *= weight
            squares[who[i]] += x[i] ** 2
    scales = np.sqrt(kept / squares)  # an utterance with no features has no entry to scale
    for i in range(len(x)):
        x[i] *= scales[who[i]]


@jit()
def lower_gram(who: np.ndarray, starts: np.ndarray, x: np.ndarray, size: int) -> np.ndarray:
    """X X', on and below its diagonal."""
    gram = np.zeros((size, size))
    for feature in range(len(starts) - 1):
        for i in range(starts[feature], starts[feature + 1]):
            row, own = gram[who[i]], x[i]
            for j in range(starts[feature], i + np.uint64(1)):
                row[who[j]] += own * x[j]
    return gram


@jit()
def weights(
    features: np.ndarray,
    who: np.ndarray,
    starts: np.ndarray,
    x: np.ndarray,
    dual: np.ndarray,
    W: np.ndarray,
    known: np.ndarray,
) -> np.ndarray:
    """These rows of W = X' dual. Those that are not yet `known` are filled in."""
    for feature in features:
        if not known[feature]:
            known[feature], W[feature] = True, 0
            for i in range(starts[feature], starts[feature + 1]):
                for k in range(dual.shape[1]):
                    W[feature, k] += x[i] * dual[who[i], k]
    return W[features]

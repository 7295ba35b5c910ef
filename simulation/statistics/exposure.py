"""Whether the compared runs had heard the same input, so that only its order can explain a gap."""

from functools import cache

import numpy as np

from firstwords.simulation.statistics.observations import Cell, Observations
from firstwords.simulation.statistics.selection import OVERALL

# A checkpoint in tokens waits for the utterance to end, so equal input is only nearly equal.
TOKEN_SLACK = 0.01


def unequal_input(observed: Observations) -> list[str]:
    """Each way in which the input differed, the gravest first."""
    first, *others = observed.cells
    pairs = [
        pair
        for cell in others
        for replicate, curves in cell.curves.items()
        if replicate in first.curves
        for pair in zip(first.curves[replicate], curves, strict=True)
    ]
    found = {}
    # At one age, conditions can have heard very different amounts.
    unit = "tokens" if observed.selection.unit == "months" else observed.selection.unit
    slack = TOKEN_SLACK if unit == "tokens" else 0
    amounts = [[getattr(curve, unit)[-1] for curve in cell.every] for cell in observed.cells]
    means = [float(np.mean(amount)) for amount in amounts]
    if max(means) - min(means) > slack * max(means):
        heard = (
            f"{c.condition.label} {x:,.0f}" for c, x in zip(observed.cells, means, strict=True)
        )
        tokens = [np.mean([curve.tokens[-1] for curve in cell.every]) for cell in observed.cells]
        how = "had heard different amounts"
        if np.ptp(tokens) <= TOKEN_SLACK * max(tokens):
            how = "had heard as many tokens, in different numbers of utterances"
        found[how] = f" (mean {unit}: {'; '.join(heard)})"
    if any(a.run["corpus"] != b.run["corpus"] for a, b in pairs):
        found["drew on different corpora or splits"] = ""

    rows = cache(lambda key: observed.selection.results.file(key).arrays("order/")["rows"])
    by_then, variety = [], []
    for a, b in pairs:
        if a.run["corpus"] == b.run["corpus"] and a.run["stream"] != b.run["stream"]:
            these, those = rows(a.run["key"]), rows(b.run["key"])
            counts = zip(a.utterances, b.utterances, strict=True)
            by_then.append([_shared(these[:i], those[:j]) for i, j in counts])
            last = these[: a.utterances[-1]], those[: b.utterances[-1]]
            variety.append([(len(np.unique(x)), len(x)) for x in last])
    repeats = ""
    if variety and not found and unit == "utterances":
        (one, length), (other, _) = np.mean(variety, axis=0)
        if min(one, other) < 0.99 * min(max(one, other), length):
            repeats = f", and had heard {one:,.0f} and {other:,.0f} distinct ones on average"
    if by_then and (unequal := (np.array(by_then) < 1).any(axis=0)).any():
        if unequal.size == 1:
            when = " by then" if len(observed.checkpoints) else ""
            found[f"had not heard the same utterances{when}"] = _in_common(by_then) + repeats
        else:
            where = f"{unequal.sum()} of the {unequal.size} checkpoints"
            found[f"had not heard the same utterances at {where}"] = repeats
    return [f"The conditions {how}{detail}" for how, detail in found.items()]


def scored_differently(observed: Observations) -> bool:
    """Whether one group, such as the targets, has other members in another condition."""
    first, *others = observed.cells

    def members(cell: Cell, replicate: int) -> set[str]:
        curve = cell.curves[replicate][0]
        scores = observed.selection.item_scores(curve.run["key"], cell.group)
        if scores is None or curve.at is not None:
            return set()
        last = scores.values[np.abs(scores.checkpoints - curve.checkpoints[-1]).argmin()]
        return set(scores.items[~np.isnan(last)].tolist())

    return first.group != OVERALL and any(
        members(first, replicate) != members(cell, replicate)
        for cell in others
        if cell.group == first.group
        for replicate in cell.curves.keys() & first.curves.keys()
    )


def _shared(these: np.ndarray, those: np.ndarray) -> float:
    """The share of the longer list that the other holds too, counting repeats."""
    if not len(these) or not len(those):
        return float(len(these) == len(those))
    size = max(these.max(), those.max()) + 1
    common = np.minimum(np.bincount(these, minlength=size), np.bincount(those, minlength=size))
    return common.sum() / max(len(these), len(those))


def _in_common(shares: list) -> str:
    return f" ({min(float(np.mean(shares)), 0.99):.0%} in common)"

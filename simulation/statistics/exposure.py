"""Whether the compared runs had heard the same input, so that only its order can explain a gap."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from firstwords.simulation.statistics import phrases
from firstwords.simulation.statistics.fairness import SAME_LENGTH
from firstwords.simulation.statistics.observations import Curve, Observations
from firstwords.simulation.statistics.selection import OVERALL

Pair = tuple[Curve, Curve]


def unequal_input(observed: Observations) -> Iterator[str]:
    """Each way in which the input differed, the gravest first."""
    pairs = _pairs(observed)
    amounts = _unequal_amounts(observed)
    if amounts:
        yield amounts
    has_one_corpus = all(one.run["corpus"] == other.run["corpus"] for one, other in pairs)
    if not has_one_corpus:
        yield "The conditions drew on different corpora or splits."
    reordered = [
        (one, other)
        for one, other in pairs
        if one.run["corpus"] == other.run["corpus"] and one.run["stream"] != other.run["stream"]
    ]
    if reordered:
        has_equal_lengths = has_one_corpus and not amounts
        yield from _unequal_utterances(observed, reordered, has_equal_lengths)


def _pairs(observed: Observations) -> list[Pair]:
    """Each run of the first condition, with its like in each of the others."""
    first, *others = observed.cells
    return [
        pair
        for cell in others
        for replicate, curves in cell.by_replicate.items()
        if replicate in first.by_replicate
        for pair in zip(first.by_replicate[replicate], curves, strict=True)
    ]


def _unequal_amounts(observed: Observations) -> str:
    cells = observed.cells
    tokens = [np.mean([curve.tokens[-1] for curve in cell.curves]) for cell in cells]
    has_equal_tokens = np.ptp(tokens) <= SAME_LENGTH * max(tokens)
    # At one age, conditions can have heard very different amounts.
    if observed.selection.unit == "utterances":
        unit = "utterances"
        amounts = [np.mean([curve.utterances[-1] for curve in cell.curves]) for cell in cells]
        is_equal = np.ptp(amounts) == 0
    else:
        unit = "tokens"
        amounts = tokens
        is_equal = has_equal_tokens
    if is_equal:
        return ""
    each = "; ".join(
        f"{phrases.cell_name(cell, observed)} {amount:,.0f}"
        for cell, amount in zip(cells, amounts, strict=True)
    )
    if has_equal_tokens:
        return (
            "The conditions had heard as many tokens, in different numbers of utterances "
            f"(mean {unit}: {each})."
        )
    return f"The conditions had heard different amounts (mean {unit}: {each})."


def _unequal_utterances(
    observed: Observations, pairs: list[Pair], has_equal_lengths: bool
) -> Iterator[str]:
    @cache
    def order(key: str) -> np.ndarray:
        return observed.selection.results.file(key).arrays("order/")["rows"]

    def heard(curve: Curve, checkpoint: int) -> np.ndarray:
        return order(curve.run["key"])[: curve.utterances[checkpoint]]

    checkpoints = range(len(pairs[0][0].utterances))
    shared = np.array(
        [
            [
                _shared(heard(one, checkpoint), heard(other, checkpoint))
                for checkpoint in checkpoints
            ]
            for one, other in pairs
        ]
    )
    is_unequal = (shared < 1).any(axis=0)
    if not is_unequal.any():
        return
    if len(checkpoints) > 1:
        yield (
            f"The conditions had not heard the same utterances at {is_unequal.sum()} of the "
            f"{len(checkpoints)} checkpoints."
        )
    else:
        when = " by then" if len(observed.checkpoints) else ""
        in_common = min(shared.mean(), 0.99)  # never rounded up to all
        yield f"The conditions had not heard the same utterances{when} ({in_common:.0%} in common)."

    if has_equal_lengths and observed.selection.unit == "utterances":
        distinct = [[len(np.unique(heard(curve, -1))) for curve in pair] for pair in pairs]
        one, other = np.mean(distinct, axis=0)
        if abs(one - other) > SAME_LENGTH * max(one, other):
            yield (
                f"The conditions had heard {one:,.0f} and {other:,.0f} distinct utterances, on "
                "average."
            )


def _shared(these: np.ndarray, those: np.ndarray) -> float:
    """The share of the longer list that the other holds too, counting repeats."""
    if not len(these) or not len(those):
        return float(len(these) == len(those))
    size = max(these.max(), those.max()) + 1
    common = np.minimum(np.bincount(these, minlength=size), np.bincount(those, minlength=size))
    return common.sum() / max(len(these), len(those))


def has_unlike_items(observed: Observations) -> bool:
    """Whether one group, such as the targets, has other members in another condition."""
    groups = {cell.group for cell in observed.cells}
    if len(groups) > 1 or OVERALL in groups or not observed.items:
        return False
    seen: dict[tuple[int, int], set[str]] = {}
    for curve, scores, pooled_level in zip(
        observed.curves, observed.items, observed.pooled_level_of_run, strict=True
    ):
        members = set(scores.items[~np.isnan(scores.values[-1])].tolist())
        if seen.setdefault((curve.run["replicate"], pooled_level), members) != members:
            return True
    return False

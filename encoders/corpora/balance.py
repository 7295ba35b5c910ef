"""Drawing a share of the utterances so that every keyword and every speaker gives its share."""

from collections import defaultdict

import numpy as np

from firstwords.encoders.corpus import LANGUAGE, Corpus

# What it costs to miss a margin by one utterance, where they cannot all be met.
_PRIORITY = {"keyword": 4, "speaker": 2, LANGUAGE: 2, "all": 1}

Margin = tuple[str, object]


def draw_evenly(
    corpus: Corpus, rows: np.ndarray, copies: np.ndarray, share: float, rng: np.random.Generator
) -> np.ndarray:
    """Some of `rows`. Those with one number in `copies` go together, and count as one.

    This is controlled rounding. Utterances with the same speaker and keywords form a stratum,
    which gives its share rounded up or down. The roundings are chosen so that the total of each
    keyword, of each speaker and of all is also its share rounded up or down. Languages count as
    speakers do, except in transcripts.
    """
    speaker = corpus.factor("speaker")[0]
    labels: dict[int, set[Margin]] = defaultdict(lambda: {("all", 0)})
    for row, copy, who in zip(rows, copies[rows].tolist(), speaker[rows].tolist(), strict=True):
        labels[copy].update([("speaker", who)], (("keyword", x) for x in corpus.keywords[row]))
    has_languages = LANGUAGE in corpus.table and len(corpus.factor(LANGUAGE)[1]) > 1
    if has_languages and not corpus.has_transcripts:
        language = corpus.factor(LANGUAGE)[0]
        for row in rows:
            labels[int(copies[row])].add((LANGUAGE, int(language[row])))
    members = defaultdict(list)
    for copy in rng.permutation(list(labels)).tolist():
        members[tuple(sorted(labels[copy]))].append(copy)
    if not members:
        return rows
    counts = _round(list(members), np.array([len(x) for x in members.values()]), share, rng)
    drawn = [
        x for group, count in zip(members.values(), counts, strict=True) for x in group[:count]
    ]
    return rows[np.isin(copies[rows], drawn)]


def _round(
    strata: list[tuple[Margin, ...]], sizes: np.ndarray, share: float, rng: np.random.Generator
) -> np.ndarray:
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    margins: dict[Margin, int] = {}
    cells = [(margins.setdefault(x, len(margins)), i) for i, xs in enumerate(strata) for x in xs]
    within = sparse.csr_matrix((np.ones(len(cells)), tuple(np.transpose(cells))))
    totals = within @ sizes
    due, margin_due = (np.round(x * share, 9) for x in (sizes, totals))
    least = np.minimum(np.floor(due), sizes - 1)
    given = within @ least
    fewest = np.maximum(np.floor(margin_due), [kind == "all" for kind, _ in margins])
    # Every keyword keeps an utterance to be learned from, whatever that does to the balance.
    most = totals - [kind == "keyword" for kind, _ in margins]

    # Left to itself, a stratum would round up with a chance equal to its fraction.
    fraction = (due - least).clip(1e-9, 1 - 1e-9)
    costs = rng.logistic(size=len(sizes)) - np.log(fraction / (1 - fraction))
    costs[due == least] = 0
    priorities = np.array([_PRIORITY[kind] for kind, _ in margins])
    misses = priorities * (np.abs(costs).sum() + 1)
    slack = sparse.identity(len(margins))
    constraints = [
        LinearConstraint(
            sparse.hstack([within, slack, -slack]),
            np.minimum(fewest, most) - given,
            np.ceil(margin_due) - given,
        ),
        LinearConstraint(sparse.hstack([within, 0 * slack, 0 * slack]), ub=most - given),
    ]

    def solve(low: np.ndarray, high: np.ndarray, whole: bool) -> tuple[np.ndarray, float]:
        """Which strata round up, and the cost of the margins missed."""
        free = (0, 2 * len(margins))
        solved = milp(
            np.concatenate([costs, misses, misses]),
            integrality=np.pad(np.full(len(sizes), int(whole)), free),
            bounds=Bounds(np.pad(low, free), np.pad(high, free, constant_values=np.inf)),
            constraints=constraints,
            # Any balanced draw will do. A limit in seconds would make it depend on the machine.
            options={"mip_rel_gap": 0.05, "node_limit": 200},
        ).x.round(6)
        return solved[: len(sizes)], solved[len(sizes) :] @ np.tile(priorities, 2)

    # With one keyword an utterance, the answer in fractions is already whole. With several, few
    # strata are undecided, and those that were nearest to going the other way can make room.
    can_rise = (due > least).astype(float)
    up, unavoidable = solve(0 * can_rise, can_rise, whole=False)
    if (up % 1).any():
        settled = up % 1 == 0
        settled[np.argsort(np.where(can_rise, np.abs(costs), np.inf))[: 2 * len(margins)]] = False
        up, missed = solve(up * settled, np.where(settled, up, can_rise), whole=True)
        if missed > unavoidable + 0.5 and settled.any():
            up = solve(0 * can_rise, can_rise, whole=True)[0]
    return np.asarray(least + up.round(), int)

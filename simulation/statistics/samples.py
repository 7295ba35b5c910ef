"""What a study has only a sample of: replicates, items, words, and speakers or children.

Each is a level at which a result may hold. Its members are what the jackknife leaves out.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from firstwords.simulation.results.runfile import ItemScores
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.selection import OVERALL

REPLICATES = "replicates"
ITEMS = "items"
WORDS = "words"
SPEAKERS = "speakers"
LISTS = "lists"  # of a lab, where they differ in their familiarisation


@dataclass(frozen=True)
class Sample:
    """Each array but `members` has a row for each part that a member has in a run."""

    name: str
    members: np.ndarray  # their labels
    member: np.ndarray  # its place among them
    run: np.ndarray  # its place in `Observations.curves`
    is_whole: np.ndarray  # whether the member has all of the run, as a child has
    share: np.ndarray  # of the run's items
    without: np.ndarray  # the run's curve without the member's items, unless it has them all

    @property
    def holds_items(self) -> bool:
        """Whether each member has items of its own, so that its variance includes theirs."""
        return self.name in (WORDS, SPEAKERS)


def samples_of(observed: Observations) -> list[Sample]:
    """From the narrowest level to the widest."""
    items = observed.items
    samples = [replicates_of(observed)]
    if items:
        samples.append(_of_items(ITEMS, observed, _item_names(observed)))
    if items and all((own.words != "").all() for own in items):
        samples.append(_of_items(WORDS, observed, [own.words for own in items]))
    widest = _pooled_sample(observed) or _lists(observed) or _speakers(observed)
    return [*samples, widest] if widest else samples


def replicates_of(observed: Observations) -> Sample:
    numbers = np.array([curve.run["replicate"] for curve in observed.curves])
    if not observed.paired:  # each side has its own
        numbers = np.where(observed.side_of_run == 0, numbers, -numbers)
    return _of_runs(REPLICATES, observed, numbers)


def _item_names(observed: Observations) -> list[np.ndarray]:
    """Where each replicate generates its own corpus, one name stands for another item in each."""
    corpora = observed.selection.results.record.corpora
    generated: dict[int, str] = {}
    for curve in observed.cells[0].curves:
        census = corpora.get(curve.run["corpus"])
        if census and census.synthetic:
            generated[curve.run["replicate"]] = census.digest
    if len(set(generated.values())) < 2:
        return [scores.items for scores in observed.items]
    names = []
    for curve, scores in zip(observed.curves, observed.items, strict=True):
        are_words = (scores.items == scores.words).all()
        corpus = "" if are_words else generated.get(curve.run["replicate"], "")
        names.append(np.strings.add(scores.items, corpus))
    return names


def _pooled_sample(observed: Observations) -> Sample | None:
    """Children or corpora, if the hypothesis averages over them."""
    for factor, levels in observed.comparison.pooled.items():
        if name := observed.selection.results.record.samples.get(factor):
            return _of_runs(name, observed, np.array(levels)[observed.pooled_level_of_run])
    return None


def _lists(observed: Observations) -> Sample | None:
    selection = observed.selection
    lists = []
    for curve in observed.curves:
        stored = selection.saved.items(curve.run["key"], selection.probe)
        if "list" not in stored:
            return None
        lists.append(stored["list"].item())
    return _of_runs(LISTS, observed, np.array(lists))


def _speakers(observed: Observations) -> Sample | None:
    if not observed.items or any((own.speakers == "").any() for own in observed.items):
        return None
    sample = _of_items(SPEAKERS, observed, [own.speakers for own in observed.items])
    if len(sample.members) > 1 or observed.selection.parts:
        return sample
    # A corpus with no speaker labels gives all its utterances the same one.
    every = observed.selection.item_scores(observed.curves[0].run["key"], OVERALL)
    return sample if every and len(set(every.speakers.tolist())) > 1 else None


def _of_runs(name: str, observed: Observations, labels: np.ndarray) -> Sample:
    """From each run's label."""
    member, members = pd.factorize(labels)
    count = len(labels)
    is_whole = np.ones(count, bool)
    return Sample(
        name, members, member, np.arange(count), is_whole, np.ones(count), observed.values
    )


def _of_items(name: str, observed: Observations, labels: list[np.ndarray]) -> Sample:
    """From the label of each item of each run."""
    codes, members = pd.factorize(np.concatenate(labels))
    starts = np.cumsum([len(own) for own in labels])[:-1]
    parts = [
        _left_out(scores, own, curve)
        for scores, own, curve in zip(
            observed.items, np.split(codes, starts), observed.values, strict=True
        )
    ]
    member, share, without = (np.concatenate(column) for column in zip(*parts, strict=True))
    sizes = np.array([len(present) for present, _, _ in parts])
    run = np.repeat(np.arange(len(parts)), sizes)
    return Sample(name, members, member, run, sizes[run] == 1, share, without)


def _left_out(
    scores: ItemScores, codes: np.ndarray, curve: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The members that one run has, the share of each, and the run's curve without each."""
    order = np.argsort(codes, kind="stable")
    present, firsts = np.unique(codes[order], return_index=True)
    values = scores.values.T[order]
    is_scored = ~np.isnan(values)
    # From here on, arrays are members x checkpoints.
    totals = np.add.reduceat(np.where(is_scored, values, 0), firsts)
    counts = np.add.reduceat(is_scored.astype(float), firsts)
    mean = totals.sum(axis=0) / counts.sum(axis=0)
    others = counts.sum(axis=0) - counts
    change = (counts * mean - totals) / np.maximum(others, 1)
    share = (counts / counts.sum(axis=0)).mean(axis=1)
    return present, share, curve + change

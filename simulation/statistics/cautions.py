"""What a reader of a verdict must not miss. Each caution is one fixed sentence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import Note, note, written
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics import numbers, phrases
from firstwords.simulation.statistics.curves import smallest_p
from firstwords.simulation.statistics.exposure import has_unlike_items, unequal_input
from firstwords.simulation.statistics.finding import Finding, Outcome
from firstwords.simulation.statistics.inference import SIGN_TEST, T_TEST
from firstwords.simulation.statistics.numbers import ALPHA
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.samples import REPLICATES

if TYPE_CHECKING:
    from firstwords.simulation.folders.record import RunRecord


def cautions(finding: Finding) -> list[str]:
    observed = finding.observed
    said = [
        *_of_the_outcome(finding),
        *finding.cautions(),
        *unequal_input(observed),
        *_of_what_was_left_out(observed),
        *_of_times(observed),
        *_of_the_tests(finding),
        *map(str, growth(observed.selection.results.record)),
    ]
    for factor, levels in finding.comparison.pooled.items():
        listed = listing(filter(None, dict.fromkeys(levels)))
        said.append(f"The levels of {finding.name_of(factor)} are {listed}.")
    return list(dict.fromkeys(said))


def growth(record: "RunRecord") -> list[Note]:
    """If replicates were added once there were results."""
    if not record.earlier_sizes:
        return []
    wording = (
        "The study was first finished with {sizes}, and grew to {replicates} once those results "
        "could be seen. The p values and intervals do not allow for that."
    )
    noun = "replicate" if record.earlier_sizes == [1] else "replicates"
    sizes = f"{written(record.earlier_sizes)} {noun}"
    return [note(wording, sizes=sizes, replicates=record.scenario.replicates)]


def _of_the_outcome(finding: Finding) -> Iterator[str]:
    if finding.outcome is Outcome.OPEN and not finding.hypothesis.margin:
        yield (
            f"That no {finding.estimate_name} is established does not show that there is none. To "
            "test that, give the hypothesis a margin."
        )
    smallest = _smallest_p(finding)
    count = finding.tested.replicates.count
    if smallest >= ALPHA:
        yield (
            f"{count} replicates are too few for this test to be significant: its smallest "
            f"possible p is {numbers.p_value(smallest)}."
        )
    elif smallest * finding.family >= ALPHA and not finding.basis.difference.holds:
        yield (
            f"{count} replicates are few for a family of {finding.family} tests: the smallest "
            f"possible p is {numbers.p_value(smallest)} before adjustment."
        )


def _smallest_p(finding: Finding) -> float:
    """A test by signs or by permutation has only so many outcomes."""
    level = finding.tested.replicates
    if level.difference.method in ("", T_TEST):
        return 0
    if level.difference.method == SIGN_TEST:
        return 2 * 0.5**level.count if finding.estimate else 0
    if finding.observed.paired:
        return float(smallest_p(level.count))
    first, second = (len(cell.by_replicate) for cell in finding.observed.cells[:2])
    return float(smallest_p(first, second))


def _of_what_was_left_out(observed: Observations) -> Iterator[str]:
    if observed.lacking and observed.selection.quantity.subjects:
        yield (
            f"The test leaves out {written(observed.lacking, '#replicate')} in which an infant "
            "dropped out, or had too few usable trials."
        )
    elif observed.lacking:
        yield f"The test leaves out {written(observed.lacking, '#replicate')} with no value there."
    if observed.copies and len(observed.cells[0].by_replicate) > 1:
        yield (
            f"The test leaves out {written(observed.copies, '#replicate')} in which a "
            "deterministic learner heard the same input again."
        )
    if observed.is_cut_short:
        yield (
            f"Nothing after {checkpoint_text(observed.checkpoints[-1])} {observed.unit} counts, "
            "since that is the last checkpoint that all the runs have."
        )
    if observed.unshared_checkpoints:
        yield (
            f"Only the {len(observed.checkpoints)} checkpoints at which every run has a value are "
            f"used, {phrases.span(observed)}."
        )
    if has_unlike_items(observed):
        yield "The conditions have different test items in that group."


def never_reached(observed: Observations) -> list[int]:
    """How many runs of each side never reached the criterion."""
    is_late = ~observed.reached(observed.values).any(axis=1)
    return np.bincount(observed.side_of_run, is_late).astype(int).tolist()


def _of_times(observed: Observations) -> Iterator[str]:
    if observed.hypothesis.over != "time":
        return
    reached = observed.reached(observed.values)
    cap = f"{checkpoint_text(observed.checkpoints[-1])} {observed.unit}"
    for place, cell in enumerate(observed.cells):
        late = int((~reached[observed.cell_of_run == place].any(axis=1)).sum())
        name = phrases.cell_name(cell, observed)
        whose = f" of {name}" if name else ""
        if late:
            yield (
                f"In {late} of the {len(cell.curves)} runs{whose}, the criterion was not reached "
                f"by {cap}. Such a run counts as taking that long."
            )
    if observed.rarefied:
        yield (
            "The runs or groups have different numbers of test items. So the time of a larger "
            "one is its mean over random subsets of the smaller one's size."
        )
    if early := int(reached[:, 0].sum()):
        yield f"In {early} of the runs, the criterion was already met at the first checkpoint."


def _of_the_tests(finding: Finding) -> Iterator[str]:
    observed = finding.observed
    replicates = finding.tested.replicates
    if finding.outcome is not Outcome.NO_TEST:
        for level in finding.levels:
            if level.obstacle:
                yield f"There is no test over {level.name}, since {level.obstacle}."
    if len(observed.sides_of_copies) == 1 and replicates.count > 1:
        (side,) = observed.sides_of_copies
        copied = listing(
            phrases.cell_name(each, observed)
            for each in observed.cells
            if each.condition.side == side
        )
        yield (
            f"The replicates of {copied} are copies (deterministic learning, same input), so only "
            "the other side's variation is tested."
        )
    sizes = sorted({len(cell.by_replicate) for cell in observed.cells})
    if len(sizes) > 1:
        yield f"One side has {written(sizes[0], '#replicate')}, and the other has {sizes[-1]:,}."
    is_by_t = finding.basis.name == REPLICATES and replicates.difference.method == T_TEST
    if is_by_t and replicates.difference.holds and smallest_p(replicates.count) >= ALPHA:
        yield (
            f"With {replicates.count} replicates, p rests on the differences being normal: they "
            "are too few for a sign test to be significant."
        )
    tests = [test for level in finding.levels for test in (level.difference, level.equivalence)]
    if any(test.is_widened for test in tests):
        yield "A mean is near the end of its scale, so intervals are widened."
    if any(test.is_cut for test in tests):
        yield "Intervals stop at the largest estimate that the measure allows."

"""Comparisons that would mislead, and so are refused."""

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics.labels import Untestable
from firstwords.simulation.statistics.saved import Rows
from firstwords.simulation.statistics.selection import GUESSING, Selection

# A checkpoint in tokens waits for the utterance to end, so equal lengths are only nearly equal.
SAME_LENGTH = 0.01


def refuse_unfair_runs(selection: Selection) -> None:
    _refuse_unfair_yoking(selection)
    _refuse_unlike_tests(selection)
    _refuse_unlike_scales(selection)


def _refuse_unfair_yoking(selection: Selection) -> None:
    """A yoked run hears what was said in the same replicate, so only the pairs are independent."""
    hypothesis = selection.hypothesis
    runs = selection.comparison.every_run
    present = {(run["learner"], run["schedule"]) for run in runs}
    yoked = [run for run in runs if (run["learner"], run["yoked_to"]) in present]
    copies = [run for run in yoked if run["copy"]]
    has_two_sides = len({condition.side for condition in selection.comparison.conditions}) == 2
    is_empty = copies and has_two_sides and not selection.quantity.subjects
    if is_empty and "schedule" in hypothesis.factors:
        raise Untestable(
            f"The contrast is empty. Yoked, {copies[0]['learner']} is a copy of its partner: it "
            "uses no seed, and looks at the same things. Use a learner with a seed, or give it "
            "`attention: random` and `distractors`."
        )
    if yoked and not hypothesis.paired:
        raise Untestable("Yoked partners hear the same input, so their test must be paired.")


def _refuse_unlike_tests(selection: Selection) -> None:
    asks_in_place = {
        selection.probe in run["in_place"].split("|"): condition.label
        for condition in selection.comparison.conditions
        for run in condition.every_run
    }
    if len(asks_in_place) > 1:
        raise Untestable(
            f"{asks_in_place[True]} takes the trials file's tests where they stand, and "
            f"{asks_in_place[False]} takes them all together, so their scores are of different "
            "tests. To test both alike, give the probe `every` or `at`."
        )


def _refuse_unlike_scales(selection: Selection) -> None:
    if not selection.quantity.on_own_scale:
        return
    learners = selection.results.record.scenario.learners
    runs = selection.comparison.every_run
    kinds = dict.fromkeys(learners.get(run["learner"], {}).get("kind") for run in runs)
    if len(kinds) > 1:
        raise Untestable(
            f"Each kind of learner has its own scale of {selection.hypothesis.measure}, so those "
            f"of {listing(kinds)} cannot be compared or averaged. Compare two groups for each, "
            "and read their effect sizes."
        )


def refuse_censored(selection: Selection, series: list[Rows]) -> None:
    """Leaving out the runs that never got there, or capping them unequally, would bias a time."""
    measure = selection.hypothesis.measure
    never = sum(bool(np.isinf(rows["value"]).any()) for rows in series)
    if never:
        declared = selection.results.record.measures.get(selection.probe, {})
        limited = [name for name, quantity in declared.items() if quantity.capped or quantity.high]
        raise Untestable(
            f"{measure} is 'never' in {never} of the runs, so it has no mean. Compare a "
            f"measure that has an upper limit{': ' if limited else ''}{listing(limited)}."
        )
    ends = [end for rows in series for end in rows["checkpoint"][rows["final"]]]
    if selection.quantity.capped and np.ptp(ends) > SAME_LENGTH * max(ends):
        raise Untestable(
            f"{measure} is capped at each run's length, and these run from "
            f"{checkpoint_text(min(ends))} to {checkpoint_text(max(ends))}. Give them one length, "
            "or use 'over: time' on the score itself."
        )


def refuse_empty_times(selection: Selection, reached: np.ndarray) -> None:
    """Times that all stand at one end of the curve would be found alike, and say nothing.

    `reached` is runs x checkpoints.
    """
    if GUESSING in selection.groups:
        raise Untestable("Chance takes no time to reach a criterion. Use 'over: point' or 'area'.")
    if not reached.any():
        raise Untestable("No run reached the criterion, so there are no times. Give a lower one.")
    if reached[:, 0].all():
        raise Untestable(
            "Every run had met the criterion by the first checkpoint. Give a higher one, or the "
            "probe earlier checkpoints."
        )

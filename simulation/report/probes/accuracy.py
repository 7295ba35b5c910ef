"""Keyword recognition: learning curves, and accuracy by groups of items."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.simulation.probes.recognition.accuracy import TALKERS
from firstwords.simulation.report.charts import MOST_NAMED
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.elements import Element, Picture
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.results.quantity import uncapitalised

_SPEAKERS = {
    "heard": "heard speakers",
    "unheard": "unheard speakers",
    "codebooks only": "heard by the codebooks only",
}
_GROUPINGS = {
    "familiarity": "whether the speaker was heard",
    "speaker_part": "whether the speaker was kept out of training",
    "talker": "how the talker differs from those heard",
    "target": "whether the keyword was a target",
    "speaker": "speaker",
    "keyword": "keyword",
}
POOLED = "Speakers who are kept out of training count here with the others."


def parts(probe: ProbeView) -> Iterator[Element]:
    label = probe.quantity("accuracy").label
    items = f"held-out {probe.options['split']} items"
    if probe.only_at_the_end("accuracy"):
        caption = f"{label} on {items}, at the end."
        yield probe.picture_of_means("final", caption, probe.dots("accuracy"), "accuracy")
    else:
        caption = f"{label} on {items}, with learning off."
        yield probe.picture_of_means("curves", caption, probe.curves("accuracy"), "accuracy")
        yield from _heard_and_unheard(probe)
        yield from _targets_and_others(probe)
    for group_by in _groupings(probe):
        yield _by_group(probe, group_by)


def _users_columns(probe: ProbeView) -> list[str]:
    """One of these takes the place of a grouping of ours that has its name."""
    return [fold(column) for column in probe.options["by"]]


def _curves_of_groups(probe: ProbeView, lines: dict[str, pd.DataFrame]) -> Curves:
    baselines = {"chance": probe.summary("chance")}
    return replace(probe.curves("accuracy"), lines=lines, baselines=baselines)


def _heard_and_unheard(probe: ProbeView) -> Iterator[Picture]:
    summary = probe.summary("accuracy", "familiarity")
    if "familiarity" in _users_columns(probe) or summary["group"].nunique() < 2:
        return
    groups = dict(iter(summary.groupby("group")))
    lines = {label: groups[group] for group, label in _SPEAKERS.items() if group in groups}
    caption = (
        "Accuracy on speakers whom the learner has heard by then, and on those it has not. A gap "
        "between schedules can be one of coverage, not of order."
    )
    yield probe.picture_of_means("heard-unheard", caption, _curves_of_groups(probe, lines))


def _targets_and_others(probe: ProbeView) -> Iterator[Picture]:
    summary = probe.summary("accuracy", "target")
    if "target" in _users_columns(probe) or summary.empty:
        return
    lines = {group: summary[summary["group"] == group] for group in ("targets", "others")}
    caption = "Accuracy on the target words, and on the others."
    yield probe.picture_of_means("targets", caption, _curves_of_groups(probe, lines))


def _groupings(probe: ProbeView) -> Iterator[str]:
    """Those that the user asked for, and those of ours that tell something."""
    asked = _users_columns(probe)
    corpus = probe.view.record.scenario.corpus
    # Generated trials differ in their words from one design and replicate to the next.
    generated = corpus["kind"] == "trials" and not corpus["path"]
    ours = [] if generated else list(_GROUPINGS)
    for group_by in dict.fromkeys([*ours, *asked]):
        summary = probe.summary("accuracy", group_by, final=True)
        if summary.empty:
            continue
        groups = set(summary["group"])
        # Without new talkers of a known sex, `talker` only repeats `familiarity`.
        repeats = group_by == "talker" and not groups & set(TALKERS[1:3])
        if group_by in asked or (len(groups) > 1 and not repeats):
            yield group_by


def _by_group(probe: ProbeView, group_by: str) -> Picture:
    label = f"Final {uncapitalised(probe.quantity('accuracy').label)}"
    dots = replace(probe.dots("accuracy", group_by), label=label)
    meaning = group_by if group_by in _users_columns(probe) else _GROUPINGS[group_by]
    caption = [f"{label} by {meaning}."]
    if dots.rows["group"].nunique() > MOST_NAMED:
        caption.append("There are too many to name, so they are ranked; the CSV names them.")
    if "part" in probe.overall("accuracy") and group_by != "speaker_part":
        caption.append(POOLED)
    return probe.picture_of_means(f"by-{group_by}", " ".join(caption), dots)

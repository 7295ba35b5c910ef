"""A learner's trust in each social cue."""

from collections.abc import Iterator

from firstwords.simulation.report.colours import in_turn
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.elements import Element, Remark
from firstwords.simulation.report.probe_view import ProbeView


def parts(probe: ProbeView) -> Iterator[Element]:
    rows = probe.summary("trust", "cue")
    if rows.empty:
        yield Remark(
            "No trust was measured. That takes a learner with no fixed weights, which sees a cue "
            "pick among several objects that it knows words for."
        )
        return
    caption = (
        "How far a learner trusts each social cue. It is the learner's own estimate, and does not "
        "say what the cue adds to its lexicon."
    )
    if rows["final"].all():
        yield probe.picture_of_means("final", caption, probe.dots("trust", "cue"), "trust")
        return
    # From the far end of the palette, since cues are no conditions.
    colours = in_turn(rows["group"].unique(), probe.view.palette[::-1])
    rows = rows.assign(panel=rows["condition"], condition=rows["group"], colour=rows["group"])
    curves = Curves({"": rows}, probe.quantity("trust"), colours)
    yield probe.picture_of_means("curves", caption, curves, "trust")

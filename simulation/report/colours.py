"""One colour for each condition, throughout a report."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

from firstwords.simulation.scenario.components import built_in

GREY = "#666666"
LIGHT_GREY = "#bbbbbb"
# Okabe and Ito's colours, which survive colour blindness, and then more of Paul Tol's.
COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#332288",
    "#999933",
    "#882255",
    "#44AA99",
    "#000000",
)


class Colours(dict[str, str]):
    """Each condition's colour. The `controls` are drawn dashed, or as hollow squares."""

    def __init__(self, colours: Any = (), controls: Collection[str] = ()) -> None:
        super().__init__(colours)
        self.controls = controls


def is_control(colours: Mapping[str, str], name: str) -> bool:
    return isinstance(colours, Colours) and name in colours.controls


def in_turn(names: Iterable[str], palette: Sequence[str]) -> dict[str, str]:
    """The palette starts again when it runs out."""
    return dict(zip(names, cycle(palette), strict=False))


def of_conditions(
    names: Sequence[str], schedules: Mapping[str, Mapping[str, Any]], palette: Sequence[str]
) -> Colours:
    """`schedules` has the options of those names that are schedules.

    A yoked schedule is a paler form of its partner, and the one script among caregivers who react
    is grey. Those, and a schedule that says another's utterances, are controls.
    """
    partners = {}
    for name, schedule in schedules.items():
        if schedule.get("yoked_to") in schedules:
            partners[name] = schedule["yoked_to"]
    reacting = [name for name, schedule in schedules.items() if _reacts(schedule)]
    scripts = [name for name in schedules if name not in partners and name not in reacting]
    grey = scripts if reacting and len(scripts) == 1 else []

    colours = in_turn([name for name in names if name not in [*partners, *grey]], palette)
    colours |= dict.fromkeys(grey, GREY)
    for name, partner in partners.items():
        colours[name] = _paler(colours[partner])
    repeating = [name for name, schedule in schedules.items() if schedule.get("same_as")]
    return Colours({name: colours[name] for name in names}, {*partners, *grey, *repeating})


def _reacts(schedule: Mapping[str, Any]) -> bool:
    caregivers = [schedule.get("caregiver"), *(schedule.get("caregivers") or {}).values()]
    policies = [built_in("caregivers", each["kind"]) for each in caregivers if each]
    # A user's own policy is taken to react.
    return any(getattr(policy, "reacts", True) for policy in policies)


def _paler(colour: str) -> str:
    """Two fifths of the way to white."""
    channels = [(3 * channel + 2 * 255) // 5 for channel in bytes.fromhex(colour[1:7])]
    return "#" + bytes(channels).hex()

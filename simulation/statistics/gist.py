"""Many findings in a sentence or two: those that came out alike are told together."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from firstwords.encoders.basics.notes import series, written

T = TypeVar("T")
_MOST_PHRASES, _MOST_CASES = 6, 3


@dataclass(frozen=True)
class Gist:
    """`what` was measured, and `phrase` is what came of it, with {first} and {second} in it.

    If nothing is established, `lacking` names what is not: a difference, a trend or a lead.
    """

    what: str
    phrase: str
    first: str
    second: str = ""
    lacking: str = ""
    measure: str = ""  # how `what` starts, if it starts with the measure's name
    setting: str = ""  # the speakers, and what was averaged over
    limit: str = ""  # the first population for which it is not shown
    values: tuple[str, str] = field(default=("", ""), compare=False)
    given: dict[str, str] = field(default_factory=dict, compare=False)


def given_words(given: dict[str, str], several: bool = False) -> str:
    last = [name.rpartition(".")[2] for name in given]
    return " and ".join(
        f"the {level} {name}{'s' if several else ''}"
        if name in ("learner", "schedule")
        else f"{short if last.count(short) == 1 else name} = {level}"
        for short, (name, level) in zip(last, given.items(), strict=True)
    )


def _grouped(things: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return list(groups.values())


def clauses(gists: Sequence[Gist]) -> list[str]:
    """One for all that is established, and one for all that is not."""
    cases = [_over_cases(same, gists) for same in _grouped(gists, lambda x: x)]
    phrases = _grouped(cases, lambda x: replace(x, second=""))
    if len(phrases) > _MOST_PHRASES:
        shown = sum(not x.lacking for x in gists)
        return [
            f"of {written(len(gists), '#comparison')}, {shown} established a difference or a "
            f"likeness, and {len(gists) - shown} left it open"
        ]
    found = _grouped((x for x in phrases if not x[0].lacking), lambda x: x[0].what)
    open_ = _grouped((x for x in phrases if x[0].lacking), lambda x: (x[0].what, x[0].lacking))
    said, measure = [], None
    for same in found:
        first = same[0][0]
        rest = first.what.removeprefix(f"{measure} ")
        subject, measure = first.what if rest == first.what else f"{rest} it", first.measure
        said.append(f"{subject} {', and '.join(map(_phrase, same))}")
    unsaid, lacking = [], ""
    for same in open_:
        first = same[0][0]
        said_just_now = len(open_) == 1 and [x[0][0].what for x in found] == [first.what]
        start = "nor" if first.lacking == lacking else f"no {first.lacking} is established"
        what, lacking = "" if said_just_now else f"in {first.what} ", first.lacking
        unsaid.append(f"{start} {what}{', or '.join(map(_phrase, same))}")
    return ["; ".join(x) for x in (said, unsaid) if x]


def _over_cases(same: list[Gist], every: Sequence[Gist]) -> Gist:
    """One outcome at several levels of the other factors, which become part of its setting."""
    first, cases = same[0], [x.given for x in same]
    total = sum(
        (x.what, x.first, x.second) == (first.what, first.first, first.second) for x in every
    )
    if not cases[1:]:
        where = f"with {given_words(first.given)}" if first.given else ""
    elif len(cases) <= _MOST_CASES and len({name for x in cases for name in x}) == 1 and all(cases):
        (name,) = first.given
        where = f"with {given_words({name: series([x[name] for x in cases])}, several=True)}"
    else:
        where = f"in {'all' if len(cases) == total else f'{len(cases)} of the'} {total} cases"
    values = ("", "") if cases[1:] else first.values
    return replace(first, setting=" ".join(filter(None, [first.setting, where])), values=values)


def _phrase(same: list[Gist]) -> str:
    """They differ only in their `second`."""

    def named(name: str, value: str) -> str:
        return f"{name} ({value})" if value else name

    first, seconds = same[0], [named(x.second, x.values[1]) for x in same]
    own = first.values[0] if len({x.values[0] for x in same}) == 1 else ""
    ways = ("", "either ", "any of ") if first.lacking else ("", "both ", "each of ")
    second = ways[min(len(seconds), 3) - 1] + series(seconds, "or" if first.lacking else "and")
    said = first.phrase.format(first=named(first.first, own), second=second)
    limit = f", though this is not shown for {first.limit}" if first.limit else ""
    return " ".join(filter(None, [said, first.setting])) + limit

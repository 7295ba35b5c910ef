"""A finding in a few sentences: the conclusion, its size, and how far it generalises."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import attrgetter

import numpy as np

from firstwords.simulation.results.quantity import checkpoint_text, uncapitalised
from firstwords.simulation.scenario.choosing import dev_twin
from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.statistics.curves import point_text, spans
from firstwords.simulation.statistics.finding import Finding, Inference, Level
from firstwords.simulation.statistics.generalisation import LISTS
from firstwords.simulation.statistics.gist import Gist, given_words
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.selection import (
    DEV_ONLY,
    GUESSING,
    OVERALL,
    PART,
    TEST_ONLY,
    Selection,
)

NOT_ALIKE = "That does not show that the two are alike."
NOT_FLAT = "That does not show that there is no trend."
ONE_REPLICATE = "One replicate is too few for any result over replicates to be significant."
_OBSTACLES = {
    "": "",
    "copies": "The replicates are copies (deterministic learning, same input), and give no test.",
    "one replicate": ONE_REPLICATE,
    "no variation": "The replicates all gave the same estimate, so they give no test.",
    "no scatter": "The replicates are too few, or too alike, to give a test of the slope.",
    "too few": "{0.levels[0].count} replicates are too few for any result to be significant (the "
    "smallest possible p is {0.curve.smallest_p:.3g}).",
}
_WIDENED = "A mean is near the end of its scale, so intervals are widened."
_CUT = "Intervals stop at the largest difference that the measure allows."
Test = Callable[[Level], Inference]
_DIFFERENCE, _EQUIVALENCE = attrgetter("difference"), attrgetter("equivalence")


def caveats(finding: Finding) -> list[str]:
    """Those of its sentences that other verdicts may have too."""
    if not finding.observed:
        return []
    open_ = not (finding.hypothesis.margin or finding.obstacle or _held(finding, _DIFFERENCE))
    first = (
        (NOT_FLAT if finding.hypothesis.trend else NOT_ALIKE) if open_ else obstacle_words(finding)
    )
    return list(filter(None, [first, *finding.cautions]))


def obstacle_words(finding: Finding) -> str:
    return _OBSTACLES[finding.obstacle].format(finding)


def _held(finding: Finding, test: Test) -> list[Level]:
    """The levels at which a test is significant, up to the first at which it is not."""
    held = []
    for level in finding.levels:
        if test(level).adjusted >= ALPHA:
            break
        if test(level).adjusted < ALPHA:
            held.append(level)
    return held


def rests_on_few_sounds(finding: Finding) -> bool:
    """Infants with one familiarisation are nearly copies. Any chance likeness between it and the
    tests recurs in them all, so a difference over infants alone is no claim."""
    return finding.levels[2].population == LISTS and len(_held(finding, _DIFFERENCE)) == 1


def level_words(level: str) -> str:
    """A level in a sentence: `km = 20` for `learners.isa.km=20`, and quoted if it has commas."""
    setting, equals, value = level.partition("=")
    if equals:
        return f"{setting.rpartition('.')[2]} = {value}"
    return f"'{level}'" if "," in level else level


def measure_words(selection: Selection) -> str:
    """The measure's label, with its probe if another gives a measure of that name."""
    record, measure = selection.results.record, selection.hypothesis.measure
    twin = dev_twin(record.scenario.probes, selection.probe)
    shared = sum(measure in own for name, own in record.measures.items() if name != twin) > 1
    named = shared or (
        selection.hypothesis.probe and measure not in record.measures.get(selection.probe, {})
    )
    return selection.quantity.label + (f" (probe {selection.probe})" if named else "")


def group_words(selection: Selection) -> str:
    """The one group of items that all the conditions were scored on, if it is not all of them."""
    (group_by, group), *others = set(selection.groups)
    if others or (group_by, group) == OVERALL or group_by == PART:
        return ""
    wording = selection.quantity.groups.get(group_by)
    return wording.format(group) if wording else f"{group_by} '{group}'"


def population(level: Level, selection: Selection) -> str:
    if level.population == "speakers":  # only those who took no part in training speak for new ones
        return (
            "new speakers"
            if selection.parts in ((TEST_ONLY,), (DEV_ONLY,))
            else "other speakers of the same kind"
        )
    usual = {"replicates": "replicates", "test items": "new test items"}
    return usual.get(level.population, f"other {level.population}")


class Verdict:
    """Of a contrast. Those of a trend and of the best change some of its sentences."""

    subject = "the difference"
    step = 1.0  # for how many units of a factor an amount is given

    def __init__(self, finding: Finding, observed: Observations) -> None:
        self.finding, self.observed, self.selection = finding, observed, observed.selection
        self.over, self.curve = finding.hypothesis.over, finding.curve
        self.in_points = self.selection.quantity.percent and self.over != "time"
        self.time_unit = f" {observed.unit}" if self.over == "time" else ""
        timed = self.over == "timecourse"
        self._moment, self._origin = (
            ("moment", " from the word's start") if timed else ("checkpoint", "")
        )
        self.unit = " points" if self.in_points else self.time_unit

    def sentences(self) -> list[str]:
        finding = self.finding
        differs, alike = _held(finding, _DIFFERENCE), _held(finding, _EQUIVALENCE)
        setting, lists = self._setting(), finding.levels[2]
        if differs[1:] and lists.population == LISTS and differs[-1] is not lists:
            setting.append(f"for these {lists.count} lists")
        if differs and self._sample() and differs[-1] is not lists:
            setting.append("for these alone")
        claim = self._claim(bool(differs) and not rests_on_few_sounds(finding), bool(alike))
        said = [
            self._conclusion(setting, claim),
            self._size(),
            self._effect(),
            obstacle_words(finding),
        ]
        if differs:
            said.append(self._difference_reach(differs))
        elif any(x.difference.p < ALPHA for x in self._tested(_DIFFERENCE)[:1]):
            said.append("the result is not significant once the other tests are allowed for.")
        if finding.hypothesis.margin:
            said.append(self._equivalence(alike))
        return list(dict.fromkeys([*said, self._adjustments(), *caveats(finding)]))

    def gist(self) -> Gist:
        finding = self.finding
        differs, alike = _held(finding, _DIFFERENCE), _held(finding, _EQUIVALENCE)
        differs = [] if rests_on_few_sounds(finding) else differs
        wider = self._beyond(differs or alike)[:1] if differs or alike else []
        return replace(
            self._gist(bool(differs), bool(alike)),
            measure=uncapitalised(measure_words(self.selection)),
            setting=", ".join(self._setting()[bool(finding.given) :]),
            limit="".join(population(x, self.selection) for x in wider),
            given=finding.given,
        )

    def _gist(self, differs: bool, alike: bool) -> Gist:
        first, second = self._sides()
        one, other = (self._value(x) + self.time_unit for x in self.finding.means)
        what, values = (self._quantity(), ("", "")) if self.curve else (self._what(), (one, other))
        gist = Gist(what, "between {first} and {second}", first, second, values=values)
        than = "than {second}" if self._beside_chance else "than for {second}"
        if differs and self.curve:
            ways = [x for x, sign in (("higher", 1), ("lower", -1)) if sign in self.curve.direction]
            when = f"at some {self._moment}s" + (", and lower at others" if ways[1:] else "")
            return replace(gist, phrase=f"was {ways[0]} for {{first}} {than} {when}")
        if differs:
            near = f", but by less than {self._margin()}" if alike else ""
            return replace(gist, phrase=f"was {self._way()} for {{first}} {than}{near}")
        if alike:
            phrase = f"was alike, to within {self._margin()}, for {{first}} and {{second}}"
            return replace(gist, phrase=phrase)
        return replace(gist, lacking="difference")

    def _sides(self) -> tuple[str, str]:
        first, second = map(level_words, self.observed.comparison.levels[-1])
        whole = first == "all" and self.selection.groups[0] == OVERALL
        return "all the items" if whole else first, second

    @property
    def _beside_chance(self) -> bool:
        return self.selection.groups[-1] == GUESSING and not self.observed.cells[2:]

    def _way(self) -> str:
        lasting = self.time_unit and len(self.observed.cells) == 2
        words = ("longer", "shorter") if lasting else ("higher", "lower")
        return words[int(self.finding.estimate < 0)]

    def _margin(self) -> str:
        size = (self.finding.hypothesis.margin or 0) * self.step
        return f"{size * (100 if self.in_points else 1):g}{self.unit}"

    def _beyond(self, held: list[Level]) -> list[Level]:
        """A lone speaker gives no test, and the result must not be read as general."""
        place = [x is held[-1] for x in self.finding.levels].index(True)
        return [x for x in self.finding.levels[place + 1 :] if x.population]

    def _conclusion(self, setting: list[str], claim: str) -> str:
        return f"{', '.join([*setting, claim])}."

    def _sample(self) -> str:
        """The pooled factor whose levels are the children or corpora of the widest level."""
        samples, widest = self.selection.results.record.samples, self.finding.levels[2].population
        return next((x for x in self.observed.comparison.pooled if samples.get(x) == widest), "")

    def _tested(self, test: Test) -> list[Level]:
        return [level for level in self.finding.levels if np.isfinite(test(level).p)]

    def _claim(self, differs: bool, alike: bool) -> str:
        observed, what, unit = self.observed, self._what(), self.time_unit
        first, second = self._sides()
        one, other = map(self._value, self.finding.means)
        p, What = _p(self.finding.levels[0].difference), what[0].upper() + what[1:]
        if differs and self.curve:
            where = " and ".join(
                f"{word} at {' and '.join(stretch.rsplit(', ', 1))}"
                for word, sign in (("higher", 1), ("lower", -1))
                if (
                    stretch := spans(
                        observed.checkpoints, self.curve.direction == sign, observed.unit
                    )
                )
            )
            return (
                f"compared with {second}, {self._quantity()} for {first} was {where} "
                f"{observed.unit}{self._origin} ({p}). The mean {self._span()} was {one} for "
                f"{first} and {other} for {second}"
            )
        if differs:
            than = "chance" if self._beside_chance else f"for {second}"
            return f"{what} was {self._way()} for {first} than {than}: {one} against {other}{unit}"
        if rests_on_few_sounds(self.finding):
            return (
                f"no difference between {first} and {second} is established beyond these very "
                f"stimuli. With them, {what} was {one} and {other}{unit}"
            )
        if self.curve:
            return (
                f"no difference between {first} and {second} is established at any one "
                f"{self._moment} ({p}). {What} was {one} and {other}"
            )
        if alike:
            return f"{what} was alike for {first} and {second}: {one} and {other}{unit}"
        return (
            f"no difference is established between {first} and {second}. "
            f"{What} was {one} and {other}{unit}"
        )

    def _setting(self) -> list[str]:
        given, parts = self.finding.given, self.selection.parts
        samples = self.selection.results.record.samples
        pool = [
            f"{len(set(levels))} {samples[x]}" if x in samples else x
            for x, levels in self.observed.comparison.pooled.items()
        ]
        found = [f"with {given_words(given)}"] if given else []
        found += [f"averaged over {', '.join(pool)}"] if pool else []
        if len(parts) == 1:
            found.append(f"on the {parts[0]} speakers")
        elif len(parts) == 2 and len(set(self.selection.groups)) == 1:
            found.append(f"on {parts[0]} and {parts[1]} speakers together")
        return found

    def _quantity(self) -> str:
        what, group = uncapitalised(measure_words(self.selection)), group_words(self.selection)
        what += f" on {group}" if group else ""
        if self.over == "timecourse":
            at = self.finding.hypothesis.at
            what += (
                " at the end" if at == "end" else f" at {checkpoint_text(at)} {self.selection.unit}"
            )
        return self._gap(what) if self.finding.hypothesis.is_of_curves else what

    def _gap(self, what: str) -> str:
        inner = self.observed.comparison.levels[:-1]
        return (
            f"the gap ({' minus '.join(map(level_words, inner[0]))}) in {what}" if inner else what
        )

    def _span(self) -> str:
        first, last = (
            point_text(x, self.observed.unit) for x in self.observed.checkpoints[[0, -1]]
        )
        return f"from {first} to {last} {self.observed.unit}"

    def _what(self) -> str:
        what, points, quantity = (
            self._quantity(),
            self.observed.checkpoints,
            self.selection.quantity,
        )
        if self.finding.hypothesis.is_of_curves:
            return f"{what}, averaged {self._span()},"
        if self.over == "area":
            what = f"mean {what} {self._span()}"
        elif (goal := self.finding.hypothesis.criterion) is not None:
            what = f"the time to bring {what} to "
            what += f"{100 * goal:g}%" if quantity.percent else f"{goal:g}"
        elif len(points):
            what += f" at {checkpoint_text(points[0])} {self.observed.unit}"
        else:
            what += " over all ages" if quantity.sums_up else " at the end"
        return self._gap(what)

    def _size(self) -> str:
        subject = self.subject + (" of means" if self.finding.hypothesis.is_of_curves else "")
        text = f"{subject} is {self._amount(self.finding.estimate)}{self.unit}"
        levels = [x for x in self.finding.levels if np.isfinite(x.difference.low)]
        if not levels:
            return f"{text}."
        # Children are what a study of several is about, so their interval comes first.
        shown = [levels[-1]] if self._sample() and levels[-1] is self.finding.levels[2] else []
        shown += [] if shown and len(levels) == 1 else levels[:1]
        said = []
        for level in shown:
            name = level.population if self._sample() else population(level, self.selection)
            over = "" if shown == [self.finding.levels[0]] else f" over {name}"
            test = level.difference
            said.append(f"{over} {self._limits(test)}{'' if self.curve else f', {_p(test)}'}")
        return f"{text} (95% CI{';'.join(said)})."

    def _effect(self) -> str:
        subjects, test = self.selection.quantity.subjects, self.finding.t_test
        if not (subjects and test) or self.curve or np.isnan(test.effect[0]):
            return ""
        each = "" if self.observed.paired else " in the smaller group"
        count, (d, low, high) = self.finding.levels[0].count, test.effect
        return f"over {count} {subjects}{each}, d = {d:,.2f} (95% CI {low:,.2f} to {high:,.2f})."

    def _adjustments(self) -> str:
        tests = [x for level in self.finding.levels for x in (level.difference, level.equivalence)]
        said = [_WIDENED] if any(x.widened for x in tests) else []
        return " ".join(said + ([_CUT] if any(x.cut for x in tests) else []))

    def _difference_reach(self, held: list[Level]) -> str:
        # Only the replicates test each checkpoint of a curve. The wider levels test its mean.
        if levels := held[1:] if self.curve else held:
            subject = "the difference of means" if self.curve else "it"
            return f"{subject} holds over {self._reach(levels)}."
        return "the curves differ over replicates, for this test set only."

    def _equivalence(self, held: list[Level]) -> str:
        margin = self._margin()
        if held:
            subject = self.subject if self.finding.obstacle else "it"
            # The claim rests on the widest level's interval, which can exceed the 95% one before.
            widest = f" over {population(held[-1], self.selection)}" if len(held) > 1 else ""
            return (
                f"{subject} is within the margin of {margin} (90% CI "
                f"{self._limits(held[-1].equivalence)}{widest}). That holds over "
                f"{self._reach(held)}."
            )
        if not (tested := self._tested(_EQUIVALENCE)):
            return f"equivalence within {margin} cannot be tested."
        test = tested[0].equivalence
        late = " once the other tests are allowed for" if test.p < ALPHA else ""
        return f"equivalence within {margin} is not shown{late} (90% CI {self._limits(test)})."

    def _reach(self, held: list[Level]) -> str:
        """The populations over which a result holds, and the wider ones where it is not shown."""
        *others, last = (population(level, self.selection) for level in held)
        text = f"{', '.join(others)} and {last}" if others else last
        if failed := self._beyond(held):
            unshown = " or ".join(population(level, self.selection) for level in failed)
            return f"{text}, but is not shown for {unshown}"
        return f"{text} only" if held[-1] is self.finding.levels[0] else text

    def _value(self, value: float) -> str:
        """A side's mean, which in an interaction is itself a difference."""
        if not self.in_points:
            return self._number(value, self.finding.means)
        return f"{100 * value:.1f}{' points' if self.observed.comparison.levels[1:] else '%'}"

    def _amount(self, value: float) -> str:
        value *= self.step
        if not self.in_points:
            return self._number(value, self._sizes())
        # A limit that is not zero must not be shown as zero.
        return f"{100 * value:.1g}" if 0 < abs(value) < 0.0005 else f"{100 * value:.1f}"

    def _limits(self, test: Inference) -> str:
        return f"{self._amount(test.low)} to {self._amount(test.high)}"

    def _sizes(self) -> Iterable[float]:
        """What decides the decimals of an amount."""
        return self.finding.means

    def _number(self, value: float, sizes: Iterable[float]) -> str:
        """With decimals that give the largest size two or three figures, unless that hides it."""
        size = max(*map(abs, sizes), 1e-6)
        figures = 2 if self.over == "time" and self.observed.unit != "months" else 3
        decimals = max(0, figures - 1 - int(np.floor(np.log10(size))))
        if abs(value) < 1e-12:
            return "0"
        return f"{value:,.{decimals}f}" if round(value, decimals) else f"{value:.1g}"


def _p(test: Inference) -> str:
    p, name = test.adjusted, "p" if test.adjusted == test.p else "adjusted p"
    if p < 0.001:
        return f"{name} < 0.001"
    # Rounding must not carry a p value across the threshold.
    return f"{name} = {p:.{5 if abs(p - ALPHA) < 0.0005 else 3}f}"

"""The verdict on the best of many conditions."""

from dataclasses import replace

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.statistics.finding import Candidate, Choice, Finding
from firstwords.simulation.statistics.gist import Gist
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.verdict import Verdict, level_words


def candidate_words(label: str) -> str:
    return " with ".join(map(level_words, label.split(" with ")))


def _named(candidates: list[Candidate], joint: str = "and") -> str:
    return series([candidate_words(x.label) for x in candidates], joint, 8)


class BestVerdict(Verdict):
    subject = "its lead"

    def __init__(self, finding: Finding, observed: Observations, choice: Choice) -> None:
        super().__init__(finding, observed)
        self.choice = choice

    def sentences(self) -> list[str]:
        return [*super().sentences(), *self._rivals(), self._reuse()]

    def _conclusion(self, setting: list[str], claim: str) -> str:
        choice, (early, late) = self.choice, self.choice.replicates
        first, size = choice.candidates[0], len(choice.candidates)
        by = f"the {'dev' if choice.on_dev else 'test'} items"
        by += f" in {written(early, '#replicate')}" if late else ""
        tie = abs(first.choosing - choice.candidates[1].choosing) < 1e-7
        place = "came equal first" if tie else "came first"
        said = f"{_named([first])} {place} of {size} conditions, on {by}"
        if first is choice.reference:
            said += f", and the best of the others was {_named([choice.chosen])}"
        where = f"in the other {written(late, '#replicate').removeprefix('1 ')}" if late else ""
        where = (
            " ".join(filter(None, ["on the test items" if choice.on_dev else "", where])) or "there"
        )
        alone = [x for x in setting if x.startswith("for these")]
        start = ", ".join([*(x for x in setting if x not in alone), said])
        # A condition's name keeps its spelling, so it never starts the sentence.
        start = start if len(alone) < len(setting) else f"the condition {start}"
        return f"{start}. Measured {', '.join([where, *alone, claim])}."

    def _claim(self, differs: bool, alike: bool) -> str:
        what = self._what()
        chosen, other = self._sides()
        one, two = map(self._value, self._means())
        figures = f"{one} against {two}{self.time_unit}"
        if differs:
            return f"{what} was {self._way()} for {chosen} than for {other}: {figures}"
        if alike:
            return f"{what} was alike for {chosen} and {other}: {figures}"
        return f"no lead is established for {chosen} over {other}: {what} was {figures}"

    def _means(self) -> tuple[float, ...]:
        return self.finding.means[:: -1 if self.choice.seek == "lowest" else 1]

    def _way(self) -> str:
        return "higher" if self._means()[0] > self._means()[1] else "lower"

    def _sides(self) -> tuple[str, str]:
        other = _named([self.choice.reference])
        against = self.finding.hypothesis.against
        return _named([self.choice.chosen]), other if against else f"the runner-up, {other}"

    def _gist(self, differs: bool, alike: bool) -> Gist:
        one, other = (self._value(x) + self.time_unit for x in self._means())
        gist = replace(super()._gist(differs, alike), values=(one, other))
        if gist.lacking:
            gist = replace(gist, phrase="for {first} over {second}", lacking="lead")
        rivals = len(self.choice.candidates) - bool(self.finding.hypothesis.against)
        picked = f"{{first}}, the pick of {written(rivals, '#condition')},"
        return replace(gist, phrase=gist.phrase.replace("{first}", picked))

    def _size(self) -> str:
        return (
            super()._size().replace(self.subject, f"the lead of {_named([self.choice.chosen])}", 1)
        )

    def _rivals(self) -> list[str]:
        choice, chosen = self.choice, _named([self.choice.chosen])
        told = [x for x in choice.others if x not in choice.rivals]
        over = series(choice.told_over)
        if not choice.told_over:
            return ["there is no test against the other conditions."] if choice.others else []
        said = [
            f"{how} {_named(those, joint)}"
            for how, those, joint in (
                ("cannot be told from", choice.rivals, "or"),
                ("did worse than", [x for x in told if x.lead < 0], "and"),
                ("did better than", [x for x in told if x.lead > 0], "and"),
            )
            if those
        ]
        return [f"as for the rest, over {over}, {chosen} {'; it '.join(said)}."]

    def _reuse(self) -> str:
        levels = [x for x in self.finding.levels if x.choices > 1 and x.population]
        if not levels:
            return ""
        same = levels[0].population
        same = (
            "replicate and test items" if same == "replicates" and not self.choice.on_dev else same
        )
        return (
            f"the choice used the same {same}, so for others the lead may be smaller. The tests "
            "over them allow for that."
        )

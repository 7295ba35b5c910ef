"""The utterances that a learner's caregivers can choose from, and which they have said."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from firstwords.agents.caregivers.policy import Keywords
from firstwords.encoders.basics.errors import InputError, listing


@dataclass(frozen=True, slots=True)
class Line:
    """A row of the corpus with what is in view. `reacted` is whether it leaves the script."""

    row: int
    keywords: Keywords
    scene: Keywords
    reacted: bool = False


@dataclass(frozen=True)
class Sayable:
    """The training rows that may be said at some turn, and those with each keyword."""

    rows: np.ndarray
    about: dict[str, np.ndarray]
    with_keywords: np.ndarray  # the turns of its stage that are planned to have any
    repeat: bool
    place: str  # the dotted key of the schedule or stage


class Repertoire:
    """`rows`, `scenes` and `sayable_at` go by turn; `keywords` and `speakers` go by row."""

    def __init__(
        self,
        rows: np.ndarray,
        scenes: Sequence[Keywords],
        sayable_at: Sequence[Sayable],
        keywords: Sequence[Keywords],
        speakers: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.rows, self.scenes, self.sayable_at = rows, scenes, sayable_at
        self._keywords, self._speakers, self._rng = keywords, speakers, rng
        self._said = np.zeros(len(keywords), int)
        self._to_come = np.bincount(rows, minlength=len(keywords))

    def scripted(self, turn: int) -> Line:
        """What the script has for this turn, or the like if a reaction has used that up."""
        row, sayable = int(self.rows[turn]), self.sayable_at[turn]
        self._to_come[row] -= 1
        line = Line(row, self._keywords[row], self.scenes[turn])
        if sayable.repeat or not self._said[row]:
            return line
        for rows in [*(sayable.about[word] for word in line.keywords), sayable.rows]:
            if (other := self._freshest(rows, turn)) is not None:
                return self._swapped(line, other, turn)
        raise self._run_out("to say", turn)

    def showing(self, word: str, line: Line, turn: int, avoid: Set[str]) -> Line:
        """A line about this word, which takes the place in view of what `line` was about."""
        if word in line.keywords and avoid.isdisjoint(line.keywords):
            return line
        return replace(self._swapped(line, self._row_about(word, turn, avoid), turn), reacted=True)

    def naming(self, word: str, line: Line, turn: int, avoid: Set[str]) -> Line:
        """A line about this word. The learner is already looking, so nothing leaves the scene."""
        if word in line.keywords:
            return line
        row = self._row_about(word, turn, avoid)
        scene = tuple(sorted({*line.scene, *self._keywords[row]})) if line.scene else ()
        return Line(row, self._keywords[row], scene, reacted=True)

    def use(self, line: Line) -> None:
        self._said[line.row] += 1

    def _swapped(self, line: Line, row: int, turn: int) -> Line:
        """The scene stays as cluttered, wrong or empty as it was planned."""
        keywords = self._keywords[row]
        if keywords and not line.keywords and len(like := self.sayable_at[turn].with_keywords):
            other = int(self._rng.choice(like))  # no scene was planned here, so it borrows one
            line = Line(row, self._keywords[self.rows[other]], self.scenes[other])
        others = [word for word in line.scene if word not in line.keywords]
        spare = [word for word in (*others, *line.keywords) if word not in keywords]
        shown = keywords if set(line.keywords) <= set(line.scene) else ()
        return Line(row, keywords, tuple(sorted([*shown, *spare[: len(others)]])))

    def _row_about(self, word: str, turn: int, avoid: Set[str]) -> int:
        about = self.sayable_at[turn].about
        if word not in about:
            raise InputError(
                f"{self.sayable_at[turn].place}: the caregiver chose {word!r}, which is not one of "
                f"its words: {listing(about)}."
            )
        row = self._freshest(about[word], turn, avoid)
        if row is None:
            raise self._run_out(f"about '{word}'", turn)
        return row

    def _freshest(self, rows: np.ndarray, turn: int, avoid: Set[str] = frozenset()) -> int | None:
        """In the planned voice if it can be, with the fewest words to avoid, and least needed."""
        if not self.sayable_at[turn].repeat:
            rows = rows[self._said[rows] == 0]
        if not len(rows):
            return None
        if (own := self._speakers[rows] == self._speakers[self.rows[turn]]).any():
            rows = rows[own]
        if avoid:
            unwanted = np.array(
                [sum(x in avoid for x in self._keywords[row]) for row in rows.tolist()]
            )
            rows = rows[unwanted == unwanted.min()]
        need = self._said[rows] + self._to_come[rows]
        return int(rows[np.argmin(need + self._rng.random(len(rows)))])

    def _run_out(self, what: str, turn: int) -> InputError:
        place = self.sayable_at[turn].place
        return InputError(
            f"At turn {turn + 1:,} the caregiver has no utterance left {what}. Set "
            f"{place}.repeat to true, or set {place}.utterances lower."
        )

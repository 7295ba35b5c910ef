"""Accounts as paragraphs and tables. A sentence is said once, of all for which it is true."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from firstwords.encoders.basics.notes import Note, across, span, written
from firstwords.simulation.methods.accounts import Account, Setting
from firstwords.simulation.methods.paper import ADVICE, Paper, Table
from firstwords.simulation.methods.sweeps import Variation, at_levels
from firstwords.simulation.statistics.conditions import Labels

_SHORT = 100  # words, before which a paragraph ends if it can
_WIDEST = 5  # accounts side by side
_MOST_NAMED = 3  # if they are all that there are
_LONG = 25  # characters in a cell, beyond which it is not repeated
_NONE = "—"

ByPoint = Sequence[Sequence[Account]]  # the accounts at each point of the sweep


@dataclass
class Statement:
    """One sentence, with its values at each point where it is true, and whom it is true of."""

    notes: dict[int, Note] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)

    @property
    def first(self) -> Note:
        return next(iter(self.notes.values()))


@dataclass
class Layout:
    """Writes the accounts of one sort of thing, such as the probes.

    A sentence that has the `noun` as a field, as in "In {probe:q}, ...", gets the names of all
    that it is true of. Any other is introduced by those names.
    """

    paper: Paper
    labels: Labels  # the levels at each point
    noun: str
    called: str = ""  # what stands before names, as in "the caregiver in “home”"
    caption: str = ""
    table_first: bool = False
    _everyone: set[str] = field(default_factory=set, init=False)

    def write(self, by_point: ByPoint) -> None:
        """Each kind has its paragraphs and its table. What several kinds share comes last."""
        self._everyone = {account.name for accounts in by_point for account in accounts}
        statements = self._statements(by_point)
        variation = Variation(self.labels)
        for kind in dict.fromkeys(account.kind for accounts in by_point for account in accounts):
            table = self._table(by_point, kind, variation)
            if self.table_first:
                self.paper.say(table)
            self._paragraphs([each for each in statements if each.kinds == {kind}], variation)
            if not self.table_first:
                self.paper.say(table)
        self._paragraphs([each for each in statements if len(each.kinds) > 1], variation)
        for table in variation.tables(self.noun):
            self.paper.say(table)

    def _statements(self, by_point: ByPoint) -> list[Statement]:
        of_one: dict[tuple, Statement] = {}
        for point, accounts in enumerate(by_point):
            for account in accounts:
                uses: Counter[str] = Counter()
                for sentence in account.sentences:
                    if sentence.what == ADVICE:
                        self.paper.say([sentence])
                        continue
                    uses[sentence.wording] += 1
                    key = account.name, sentence.wording, uses[sentence.wording]
                    own = of_one.setdefault(key, Statement(names=[account.name]))
                    own.notes[point] = sentence
                    own.kinds.add(account.kind)

        shared: dict[str, Statement] = {}
        for own in of_one.values():
            content = [(point, self._content(sentence)) for point, sentence in own.notes.items()]
            statement = shared.setdefault(repr(content), Statement(own.notes))
            statement.names += [name for name in own.names if name not in statement.names]
            statement.kinds |= own.kinds
        return list(shared.values())

    def _content(self, sentence: Note) -> tuple:
        """What it says, whomever it is said of."""
        values = [sentence.values[name] for name in sentence.fields if name != self.noun]
        return sentence.wording, values

    def _paragraphs(self, statements: list[Statement], variation: Variation) -> None:
        """Statements of the same things at the same points go together."""
        paragraphs: dict[tuple[tuple[str, ...], tuple[int, ...]], list[str]] = {}
        for statement in statements:
            names = tuple(statement.names)
            points = tuple(statement.notes)
            if self.noun in statement.first.fields and (names, points) not in paragraphs:
                names = ()  # it needs no introduction
            paragraphs.setdefault((names, points), []).append(self._text(statement, variation))

        for (names, points), (first, *rest) in paragraphs.items():
            condition = ""
            if len(points) < len(self.labels):
                condition = f"{at_levels(self.labels, points)}: "
            if first.startswith("It "):
                first = self._subject(names) + first.removeprefix("It")
            elif any(names):
                condition += f"For {self._named(names)}: "
            # A second paragraph would seem to hold without the condition.
            texts = [[condition + first, *rest]] if condition else _in_short([first, *rest])
            for sentences in texts:
                self.paper.say(sentences)

    def _text(self, statement: Statement, variation: Variation) -> str:
        sentence = across(list(statement.notes.values()), listed=4)
        if self._are_many_and_all(statement.names):
            wording = sentence.wording.replace(f"{{{self.noun}:q}}", f"each {self.noun}")
            sentence = replace(sentence, wording=wording)
        if self.noun in sentence.fields:
            sentence = replace(sentence, values={**sentence.values, self.noun: statement.names})
        phrases = []
        for name, form in sentence.fields.items():
            share = form if form == "%" else ""
            cells = {at: written(own.values[name], share) for at, own in statement.notes.items()}
            phrases.append(variation.add(_of(name.capitalize(), statement.names), cells))
        text = self.paper.worded(sentence)
        if varied := "; ".join(dict.fromkeys(filter(None, phrases))):
            return f"{text.removesuffix('.')} (this {varied})."
        return text

    def _subject(self, names: Sequence[str]) -> str:
        named = self._named(names)
        return f"Each of {named}" if len(names) > 1 else named[0].upper() + named[1:]

    def _named(self, names: Sequence[str]) -> str:
        """`the probes “a” and “b”`"""
        if not any(names):
            return f"the {self.noun}"
        if self._are_many_and_all(names):
            return f"the {len(names)} {self.noun}s"
        plural = "s" if len(names) > 1 else ""
        return f"the {self.noun}{plural} {self.called}{written(names, 'q')}"

    def _are_many_and_all(self, names: Sequence[str]) -> bool:
        return len(names) > _MOST_NAMED and set(names) == self._everyone

    def _table(self, by_point: ByPoint, kind: str, variation: Variation) -> Table:
        # For each column and point, the settings by their headings.
        columns: dict[str, dict[int, dict[str, Setting]]] = {}
        names: dict[str, None] = {}
        headings: dict[str, None] = {}
        for point, accounts in enumerate(by_point):
            for account in (each for each in accounts if each.kind == kind):
                settings = {setting.heading: setting for setting in account.settings}
                columns.setdefault(account.column or account.name, {})[point] = settings
                names[account.name] = None
                headings |= {each.heading: None for each in account.settings if not each.usual}

        rows = []
        for heading in headings:
            cells = []
            for column, at_points in columns.items():
                own = {point: settings.get(heading) for point, settings in at_points.items()}
                cells.append(_cell(_of(heading, [column]), own, variation))
            rows.append([heading, *_without_repeats(cells)])

        titles = list(columns) if len(columns) > 1 else ["Value"]
        frame = pd.DataFrame(rows, columns=["Setting", *titles])
        if rows and len(columns) > max(_WIDEST, len(rows)):
            turned = list(zip(titles, *(row[1:] for row in rows), strict=True))
            frame = pd.DataFrame(turned, columns=[self.noun.capitalize(), *headings])
        return Table(self.caption or f"Settings of {self._named(list(names))}.", frame)


def _without_repeats(cells: Sequence[str]) -> list[str]:
    """A long text that holds for all is written once."""
    if len(set(cells)) == 1 and len(cells[0]) > _LONG:
        return [cells[0], *["the same"] * (len(cells) - 1)]
    return list(cells)


def _cell(heading: str, at_points: dict[int, Setting | None], variation: Variation) -> str:
    settings = [setting for setting in at_points.values() if setting]
    if not settings:
        return _NONE
    overall = Setting(settings[0].label, span((each.value for each in settings), listed=4))
    cells = {point: str(setting or _NONE) for point, setting in at_points.items()}
    phrase = variation.add(heading, cells)
    return f"{overall} ({phrase})" if phrase else str(overall)


def _of(heading: str, names: Sequence[str]) -> str:
    return f"{heading}: {written(names)}" if any(names) else heading


def _in_short(sentences: Sequence[str]) -> Iterator[list[str]]:
    """Paragraphs of these sentences, none longer than it need be."""
    paragraph: list[str] = []
    for sentence in sentences:
        if paragraph and len(" ".join([*paragraph, sentence]).split()) > _SHORT:
            yield paragraph
            paragraph = []
        paragraph.append(sentence)
    yield paragraph

"""From the keywords in view to the vector that a learner sees."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Described, Detail, Label, only_when
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import digest, fold
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.settings import Settings, Share, UserPath
from firstwords.encoders.basics.tables import UNNAMED, Table, number, read_table
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.pictures.gallery import FEATURE, Gallery, LineUps
from firstwords.encoders.pictures.options import ABOUT_PICTURES, PictureOptions
from firstwords.encoders.referents import Referents, own_feature
from firstwords.encoders.utterance import Cues, Visual

SPEAKER = "speaker: "  # starts the name of a visual feature that shows who speaks

# Both go from what is in view, and the row of the corpus that is said or -1.
Looks = Callable[[str, int], Visual]
Viewer = Callable[[tuple[str, ...], int], tuple[Visual, Cues]]


class _SceneOptions(Settings):
    code: Annotated[
        Literal["one-hot", "one-hot+speaker", "table", "pictures"],
        Label("the visual code", optional=True),
    ] = "one-hot"
    """A feature for each keyword; that and one for the speaker; the features in `table`; or another
    picture at each showing."""
    table: Annotated[UserPath | None, Label("the table of features")] = None
    """A table with a `keyword` column and a column of non-negative numbers for each feature."""
    noise: Annotated[
        float,
        Field(ge=0, le=10),
        Label("the visual noise", unit="the most that was added", optional=True),
    ] = 0
    """Add a random amount from 0 to this to every feature that has been in view so far."""
    missing: Annotated[
        Share, Label("the share of utterances with nothing in view", form="%", optional=True)
    ] = 0
    """The share of utterances with nothing in view."""
    wrong: Annotated[
        Share,
        Label("the share of utterances with the wrong keywords in view", form="%", optional=True),
    ] = 0
    """The share of utterances with other keywords in view instead of their own."""
    distractors: Annotated[
        int,
        Field(ge=0, le=100),
        Label("the number of distractors", unit="in each scene", optional=True),
    ] = 0
    """How many other keywords are in view as well."""


class VisualOptions(PictureOptions, _SceneOptions, Described):
    """What is in view when an utterance is learned."""

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "What was in view with a training utterance was coded as a vector with one feature "
            "for each keyword.",
            when=lambda study: study.code == "one-hot",
        ),
        Detail(
            "What was in view with a training utterance was coded as a vector with one feature "
            "for each keyword and one for each speaker.",
            when=lambda study: study.code == "one-hot+speaker",
        ),
        Detail(
            "What was in view with a training utterance was coded as the features that a table "
            "gave each keyword.",
            when=lambda study: study.code == "table",
        ),
        Detail(
            "Keywords in view, distractors too, were shown as pictures, and learners got no label.",
            when=lambda study: study.code == "pictures",
        ),
        *only_when(lambda study: study.code == "pictures", ABOUT_PICTURES),
        Detail(
            "Uniform positive noise was added to every feature in view so far.",
            when=lambda study: study.noise,
        ),
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.code == "table") != (self.table is not None):
            raise ValueError("`code: table` and `table: FILE` go together")
        for key, usual in PictureOptions():
            if self.code != "pictures" and getattr(self, key) != usual:
                raise ValueError(f"`{key}` needs `code: pictures`")
        return self


@dataclass(frozen=True, eq=False)
class VisualCode:
    """`vectors` has the features of each of the corpus's keywords."""

    vectors: dict[str, dict[str, float]]
    shows_speaker: bool = False
    noise: float = 0.0
    notes: tuple[Note, ...] = ()
    listed: dict[str, dict[str, float]] = field(default_factory=dict)  # by a table, names folded
    gallery: Gallery | None = None  # with it, the keywords' `vectors` are only typical
    seed: int = 0  # of the replicate, for the pictures that its tests offer

    @classmethod
    def of(
        cls, options: VisualOptions, keywords: Sequence[str], gallery: Gallery | None = None
    ) -> "VisualCode":
        code = cls({}, options.code == "one-hot+speaker", options.noise)
        if options.table:
            table = read_table(options.table, ["keyword"])
            table.hand_over(table.columns)  # it is refused unless every column is a feature
            code = replace(code, notes=table.notes, listed=_features(table, keywords))
        if gallery:
            code = replace(code, vectors=gallery.typical(), notes=gallery.notes, gallery=gallery)
        return code.including(keywords)

    def including(self, things: Sequence[str]) -> "VisualCode":
        """A thing that has no pictures, and that no table lists, gets a feature of its own."""
        taken = {feature for vector in self.listed.values() for feature in vector}
        new = {
            thing: self.listed.get(fold(thing)) or own_feature(thing, taken)
            for thing in things
            if thing not in self.vectors
        }
        return replace(self, vectors=self.vectors | new)

    @cached_property
    def digest(self) -> str:
        pictures = self.gallery and self.gallery.digest
        return digest(self.vectors, self.shows_speaker, self.noise, pictures)

    @property
    def varies(self) -> bool:
        """Whether replicates see the same scene differently."""
        return bool(self.noise or self.gallery)

    @cached_property
    def referents(self) -> Referents:
        """What a test offers."""
        return Referents(self.vectors, LineUps(self.gallery, self.seed) if self.gallery else None)

    def check_familiar(self, answered: Collection[str]) -> None:
        """Refuse a memory from elsewhere, if the features that it answers with are of no use."""
        if not answered or not set(self.referents.features).isdisjoint(answered):
            return
        if any(name.startswith(FEATURE) for name in answered):
            raise InputError(
                "This memory learned from pictures under other prototypes than this scenario has. "
                "Use the pictures, the `visual` settings and the seed that it learned with."
            )
        if self.gallery:
            raise InputError("This memory did not learn from pictures, which this scenario shows.")

    def looks(self, rng: np.random.Generator) -> Looks:
        """Gives how a thing looks on one showing after another."""
        gallery = self.gallery
        if not gallery:
            return lambda thing, _: self.vectors[thing]
        pictured = set(gallery.keywords)
        deal = gallery.dealer(rng)

        def look(thing: str, row: int) -> Visual:
            return gallery.look_of(deal(thing, row)) if thing in pictured else self.vectors[thing]

        return look

    def viewer(
        self,
        corpus: Corpus,
        rng: np.random.Generator,
        cued: Sequence[Mapping[str, Sequence[str]]] = (),
    ) -> Viewer:
        """Gives the vector of one scene of the corpus after another, and the part of it that each
        cue of the row picks out."""
        sight = Sight(self, rng)
        speakers, names = corpus.factor("speaker")

        def view(scene: tuple[str, ...], row: int) -> tuple[Visual, Cues]:
            return sight.of(scene, names[speakers[row]], row, cued[row] if cued else {})

        return view


class Sight:
    """How one scene after another looks. Noise falls on every feature that has been `seen`."""

    def __init__(self, code: VisualCode, rng: np.random.Generator, seen: Iterable[str] = ()):
        self._code = code
        self._rng = rng
        self._look = code.looks(rng)
        self._seen = dict.fromkeys(seen)

    def of(
        self,
        scene: tuple[str, ...],
        speaker: str | None,
        row: int,
        cued: Mapping[str, Sequence[str]],
    ) -> tuple[Visual, Cues]:
        """`row` is -1 for an utterance that is not of the corpus."""
        shows_speaker = self._code.shows_speaker and scene and speaker is not None
        visual = {f"{SPEAKER}{speaker}": 1.0} if shows_speaker else {}
        things = {thing: self._look(thing, row) for thing in scene}
        visual |= together(things.values())
        cues = {
            cue: together(things[thing] for thing in picked if thing in things)
            for cue, picked in cued.items()
        }
        if self._code.noise and scene:
            self._seen.update(dict.fromkeys(visual))
            noise = self._rng.uniform(0, self._code.noise, len(self._seen)).tolist()
            added = zip(self._seen, noise, strict=True)
            visual = {name: visual.get(name, 0.0) + more for name, more in added}
        return visual, cues


def together(looks: Iterable[Visual]) -> dict[str, float]:
    visual: dict[str, float] = {}
    for look in looks:
        for name, value in look.items():
            visual[name] = visual.get(name, 0.0) + value
    return visual


def _numbers_the_rows(name: str, cells: list[str]) -> bool:
    """An index would outweigh the true features, and make all the keywords look alike."""
    values = {int(cell) for cell in cells if cell.isdecimal()}
    if len(values) < max(len(cells), 3):
        return False
    return name in ("id", "index") or max(values) - min(values) == len(values) - 1


def _features(table: Table, keywords: Sequence[str]) -> dict[str, dict[str, float]]:
    path = table.path
    listed: dict[str, dict[str, float]] = {}
    names = table.columns.pop("keyword")
    faults = [
        f"the column '{name}' seems to number the rows. Delete it, or if it is a feature, give "
        "it as shares of its largest value."
        for name, cells in table.columns.items()
        if _numbers_the_rows(name, cells)
    ]
    if UNNAMED in table.left_out:
        faults.append("a column has no header. Name it or delete it.")
    for i, keyword in enumerate(names):
        try:
            vector = {name: number(cells[i] or "0") for name, cells in table.columns.items()}
            if min(vector.values(), default=0) < 0 or not any(vector.values()):
                raise ValueError("features must be 0 or more, and not all 0")
            if fold(keyword) in listed:
                raise ValueError(f"'{keyword}' is listed twice")
            listed[fold(keyword)] = {name: value for name, value in vector.items() if value}
        except ValueError as fault:
            faults.append(f"line {table.lines[i]}: {fault}")
    refuse(f"{path}: the feature table cannot be used.", faults)
    if absent := [keyword for keyword in keywords if fold(keyword) not in listed]:
        raise InputError(f"{path} has no row for the keywords {listing(absent)} (visual.table).")
    return listed

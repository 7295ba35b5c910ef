"""How a component describes itself for a Methods section."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel

from firstwords.encoders.basics.notes import Note, note, series

# In a sentence that is plain text, {option} stands for the value of that option.
Sentences = Iterable[Note | str]


def advice(text: str) -> Note:
    """What the author must still do. It goes after the Methods."""
    return note(text, "advice")


CITE_DATA = advice("Cite your data, and say how they were collected. firstwords cannot know that.")


@dataclass(frozen=True)
class Facts:
    """What a description may depend on, besides the component's own options."""

    medium: str = "text"
    keywords: bool = True
    lemmas: bool = False
    word_lists: bool = False  # whether the corpus has its own
    columns: Sequence[str] = ()
    replicates: int = 1
    hear_frames: Sequence[str] = ()  # names of learners, as are the next two
    hear_codes: Sequence[str] = ()
    hear_pairs: Sequence[str] = ()
    notes: Sequence[Note] = ()
    transcripts: int = 0  # of running text
    asked: Sequence[str] = ()  # the protocols that probes ask of learners
    meanings: bool = False  # whether transcripts were made into scenes

    def noted(self, what: str, **values: Any) -> list[Note]:
        """The notes of this kind that have these values, or do not say."""
        found = (x for x in self.notes if x.what == what)
        return [x for x in found if all(x.values.get(k, v) == v for k, v in values.items())]


class Told:
    """Options as they were recorded. Whichever a description does not read is listed after it."""

    def __init__(self, values: Mapping[str, Any], model: type[BaseModel] | None = None) -> None:
        fields = model.model_fields if model else {}
        optional = {k: x.default for k, x in fields.items() if not x.is_required()}
        self._usual = {
            k: x.model_dump(mode="json") if isinstance(x, BaseModel) else x
            for k, x in optional.items()
        }
        self._values, self._read = self._usual | dict(values), {"kind", "source_digest"}

    def __getattr__(self, name: str) -> Any:
        self._read.add(name)
        return self._values[name]

    def skip(self, *names: str) -> None:
        """These had no effect here, or are told elsewhere."""
        self._read.update(names)

    def filled(self, sentences: Sentences) -> Iterator[Note]:
        for said in sentences:
            if isinstance(said, str):
                said = Note(said, {name: getattr(self, name) for name in Note(said).fields})
            yield said

    def tell(self, sentences: Sentences, terms: Mapping[str, str] | None = None) -> Iterator[Note]:
        """The sentences with their values, and then every option that they pass over."""
        yield from self.filled(sentences)
        left = {k: x for k, x in self._values.items() if k not in self._read}
        if named := [x for x in terms or () if x in left]:
            text = series([f"{terms[x]} was {{{x}}}" for x in named])  # type: ignore[index]
            yield Note(f"{text[0].upper()}{text[1:]}.", {x: left.pop(x) for x in named})
        if rest := {k: x for k, x in left.items() if k not in self._usual or x != self._usual[k]}:
            yield Note(f"Further settings: {'; '.join(f'{x} = {{{x}}}' for x in rest)}.", rest)


class Described:
    """A memory, reader, encoder, policy or probe."""

    # What it is and does. A class whose account depends on its options overrides `describe`.
    about: ClassVar[str] = ""
    # What a paper would call each option. A class has those of its bases too.
    terms: ClassVar[Mapping[str, str]] = {}
    # If we chose its defaults by looking at data, how "The defaults of X ..." goes on.
    tuned: ClassVar[str] = ""

    @classmethod
    def describe(cls, o: Told, facts: Facts) -> Sentences:
        yield cls.about

    @classmethod
    def all_terms(cls) -> dict[str, str]:
        return {k: x for base in cls.__mro__ for k, x in vars(base).get("terms", {}).items()}

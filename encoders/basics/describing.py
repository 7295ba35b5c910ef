"""What a component declares for a Methods section: fixed sentences, and a label for each option.

Nothing here puts words together. `simulation/methods/` does that, from a folder's record.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, get_args

from pydantic import BaseModel

from firstwords.encoders.basics.notes import Note

Sentences = Iterable[Note | str]


@dataclass(frozen=True)
class Circumstances:
    """What, besides a component's own options, decides whether a sentence or a setting applies."""

    medium: str = "text"  # or "audio" or "units"
    synthetic: bool = False
    joined: bool = False  # from several corpora
    corpus_columns: Sequence[str] = ()
    has_keywords: bool = True
    has_lemmas: bool = False
    has_phonemes: bool = False  # which learners heard in place of words
    has_transcripts: bool = False
    has_word_lists: bool = False  # of the corpus's own
    has_meanings: bool = False  # transcripts were made into scenes
    has_held_out: bool = False
    has_onsets: bool = False  # some schedule had blocks or stages
    codes_heard: bool = False  # by some learner, as against frames
    pairs_counted: bool = False  # by some learner of ours
    asked_familiarity: bool = False  # of this learner, by a probe
    weighs_cues: bool = False  # this learner got social cues, and no fixed weights for them
    notes: Sequence[Note] = ()  # of the study, without those about other probes


# A `study` has a component's options and its `Circumstances` as attributes. An option that each
# replicate drew is a `Range`, so ask whether a number is set, and do not compare it.
Study = Any
When = Callable[[Study], object]


def always(study: Study) -> bool:
    return True


def on_text(study: Study) -> bool:
    return study.medium == "text"


def on_audio(study: Study) -> bool:
    return study.medium == "audio"


def with_keywords(study: Study) -> bool:
    return study.has_keywords


def is_noted(study: Study, what: str) -> bool:
    return any(each.what == what for each in study.notes)


@dataclass(frozen=True, eq=False)
class Label:
    """What a paper calls an option. It goes in the option's type:

        rate: Annotated[float, Label("the learning rate")] = 0.1

    Parameters
    ----------
    text
        A short phrase that fits "Accuracy rose with ...".
    words
        What to print in place of some values, such as each of the option's choices.
    unit
        What the table adds in brackets.
    form
        How to write the value, as in a `Note`: `%`, `or` or `to`.
    when
        Whether the option has any effect in a study. If not, it is left out.
    optional
        Leave it out while it has its default, which means that nothing was done.
    entry
        If the option is a mapping, what one entry is called, with `{}` for its keys.
    """

    text: str
    words: Mapping[Any, str] = field(default_factory=dict)
    unit: str = ""
    form: str = ""
    when: When = always
    optional: bool = False
    entry: str = ""


@dataclass(frozen=True)
class Detail:
    """A fixed sentence, and `when` it is true. `advice` is for the author, and not the paper."""

    text: str
    when: When = always
    advice: bool = False


def only_when(when: When, details: Iterable[Detail]) -> Iterator[Detail]:
    """These details, under one more condition."""

    def narrowed(detail: Detail) -> Detail:
        return replace(detail, when=lambda study: when(study) and detail.when(study))

    return map(narrowed, details)


class Described:
    """A memory, reader, encoder, policy or probe. Its sentences may cite, as a `Note` does."""

    # What it did, in words that are true whatever its options. A first "It" becomes its name.
    about: ClassVar[str] = ""
    # Further sentences. A class has those of its bases too.
    details: ClassVar[Sequence[Detail]] = ()
    # If we chose its defaults by looking at data, how "The defaults of X ..." goes on.
    tuned: ClassVar[str] = ""
    # If it is an option of another, such as a front end, it is told before that unless this is set.
    follows_its_owner: ClassVar[bool] = False

    @classmethod
    def as_run(cls, study: Study) -> dict[str, Any]:
        """The values that it took for options whose defaults depend on the study."""
        return {}


def label_of(options: type[BaseModel], name: str) -> Label | None:
    """An option that a subclass declares again, with another default, keeps its label."""
    for base in options.__mro__:
        declared = getattr(base, "model_fields", {}).get(name)
        if declared is None:
            continue
        for part in (*declared.metadata, *parts_of(declared.annotation)):
            if isinstance(part, Label):
                return part
    return None


def parts_of(annotation: Any) -> Iterator[Any]:
    """A type, and all that stands in its brackets."""
    yield annotation
    for inner in get_args(annotation):
        yield from parts_of(inner)


def inner_options(options: type[BaseModel], name: str, values: Any) -> type[BaseModel] | None:
    """The class of an option that has options of its own. Of several, its `kind` picks one."""
    if name not in options.model_fields or not isinstance(values, Mapping):
        return None
    for part in parts_of(options.model_fields[name].annotation):
        if isinstance(part, type) and issubclass(part, BaseModel):
            kind = part.model_fields.get("kind")
            if kind is None or values.get("kind") in get_args(kind.annotation):
                return part
    return None

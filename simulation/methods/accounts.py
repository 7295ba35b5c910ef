"""What there is to say of one component in one study: its sentences, and its settings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from firstwords.encoders.basics.describing import (
    Circumstances,
    Described,
    Detail,
    Label,
    Study,
    inner_options,
    label_of,
)
from firstwords.encoders.basics.notes import Either, Note, as_note, note, series, written
from firstwords.simulation.folders.record import Options, OwnKind, Record
from firstwords.simulation.methods.paper import advice
from firstwords.simulation.scenario.components import built_in

_IDENTITY = ("kind", "source_digest", "trained_digest")  # recorded beside the options


@dataclass(frozen=True)
class Setting:
    """A cell of a table of settings. A row of nothing but `usual` ones is left out."""

    label: Label
    value: Any
    usual: bool = False

    @property
    def heading(self) -> str:
        text = self.label.text
        if " " in text:  # an option's bare name stays as it is typed
            text = text.removeprefix("the ")
            text = text[0].upper() + text[1:]
        return f"{text} ({self.label.unit})" if self.label.unit else text

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, Either):
            return series([str(Setting(self.label, each)) for each in value.values], "or", most=4)
        if _has_words(self.label, value):
            return self.label.words[value]
        if isinstance(value, bool):
            return "yes" if value else "no"
        text = written(value, self.label.form)
        return text[1:-1] if isinstance(value, Mapping) else text  # a cell needs no brackets


@dataclass
class Account:
    """Accounts of one `kind` share a paragraph and a table, in which each has a `column`."""

    name: str = ""
    kind: str = ""
    column: str = ""  # by default, its name
    sentences: list[Note] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)

    def say(self, wording: str, /, **values: Any) -> None:
        self.sentences.append(note(wording, **values))

    def add(self, label: Label, value: Any) -> None:
        self.settings.append(Setting(label, value))

    def describe_component(
        self,
        record: Record,
        family: str,
        values: Options,
        circumstances: Circumstances,
        skip: Collection[str] = (),
    ) -> None:
        """By its class if that is ours, and otherwise by the record, which runs no user's code."""
        self.kind = values["kind"]
        if kind := built_in(family, self.kind):
            self.describe(kind, kind.Options, values, circumstances, skip)
        else:
            self._describe_own(record.own_kinds.get(self.kind, OwnKind()), values, skip)
        if digest := values.get("trained_digest"):
            self.say(
                "It had already learned before the study, and every run started from a copy of it."
            )
            self.add(Label("the digest of the memory at the start"), digest)
            self.sentences.append(advice("Say what {name:q} had learned, and how.", name=self.name))

    def _describe_own(self, own: OwnKind, values: Options, skip: Collection[str]) -> None:
        digest = values.get("source_digest", "")
        self.say(
            "It was our own code ({kind}, with the digest {digest}).", kind=self.kind, digest=digest
        )
        if own.about:
            self.sentences.append(as_note(own.about))
        else:
            wording = "Describe what {kind} does, or give that class an `about`."
            self.sentences.append(advice(wording, kind=self.kind))
        for name, value in values.items():
            if name not in skip and name not in _IDENTITY:
                self.add(own.label(name), value)

    def describe(
        self,
        kind: type[Described],
        options: type[BaseModel],
        values: Options,
        circumstances: Circumstances,
        skip: Collection[str] = (),
    ) -> None:
        """Add the sentences and settings that apply. Options to `skip` are the caller's to tell."""
        defaults = defaults_of(options)
        values = defaults | values  # an old record lacks the options that came later
        study = SimpleNamespace(**(vars(circumstances) | values))
        vars(study).update(kind.as_run(study))

        own_sentences = [note(kind.about)] if kind.about else []
        for base in kind.__mro__:
            own_sentences += sentences_of(vars(base).get("details", ()), study)

        for name in values:
            label = label_of(options, name) or Label(name)
            if name in skip or name in _IDENTITY or not label.when(study):
                continue
            value = getattr(study, name)
            if inner := inner_options(options, name, value):
                inner_kind = inner if issubclass(inner, Described) else Described
                sentences = own_sentences if inner_kind.follows_its_owner else self.sentences
                within = Account(sentences=sentences, settings=self.settings)
                within.describe(inner_kind, inner, value, circumstances)
            elif value not in (None, [], {}) or _has_words(label, value):
                usual = label.optional and value == defaults.get(name)
                self.settings.append(Setting(label, value, usual))
        self.sentences += own_sentences


def sentences_of(details: Collection[Detail], study: Study) -> list[Note]:
    """Those that are true of this study."""
    true = [detail for detail in details if detail.when(study)]
    return [advice(detail.text) if detail.advice else note(detail.text) for detail in true]


def defaults_of(options: type[BaseModel]) -> Options:
    """As a record would have them. An option with no default is None."""
    return {
        name: None if option.is_required() else to_jsonable_python(option.default)
        for name, option in options.model_fields.items()
    }


def _has_words(label: Label, value: Any) -> bool:
    return isinstance(value, str | bool | None) and value in label.words

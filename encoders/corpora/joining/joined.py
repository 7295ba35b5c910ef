"""The reader of several corpora, each with its own kind, settings and labels."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, blaming, listing
from firstwords.encoders.basics.names import fold, seed_for
from firstwords.encoders.basics.notes import note
from firstwords.encoders.corpora.joining.merging import labelled, merged
from firstwords.encoders.corpora.joining.sources import Source
from firstwords.encoders.corpora.reader import TEXT_ONLY, CorpusOptions, Reader, TextOptions
from firstwords.encoders.corpora.selection import chosen, coded
from firstwords.encoders.corpus import Corpus

_OF_A_SOURCE = {
    *("path", "encoding", "labels", "roles", "tokens", "folders", "child_from", "split_at"),
    *("age_unit", "skip_unusable"),
}


class Joined(Reader):
    """Several corpora as one, such as two homes with a language each.

    Speakers, keywords and children who have the same name in two sources are the same.
    """

    about = "The corpus was joined from the sources below."

    class Options(TextOptions):
        sources: Annotated[
            dict[Annotated[str, Field(pattern=r"^\w[\w .-]*$")], Source],
            Field(min_length=1),
            Label("the sources"),
        ]
        """Each has a name, which fills the column `source`, and the keys that say how it is read:
        `{ann: {path: Ann, labels: {language: eng}}, pau: {path: Pau}}`."""

        @model_validator(mode="before")
        @classmethod
        def _keys_in_their_places(cls, values: Any) -> Any:
            """A reader's own message may well advise `--set corpus.encoding`."""
            if isinstance(values, dict) and (misplaced := values.keys() & _OF_A_SOURCE):
                key = min(misplaced)
                raise ValueError(f"each source has its own {key}. Set corpus.sources.NAME.{key}")
            return values

        @model_validator(mode="after")
        def _of_one_medium(self) -> Self:
            if len(set(map(fold, self.sources))) < len(self.sources):
                raise ValueError("two sources have the same name")
            are_text = {source.is_text for source in self.sources.values()}
            if len(are_text) > 1:
                raise ValueError("text cannot be joined to speech")
            misplaced = [key for key in TEXT_ONLY if getattr(self, key) != _default(key)]
            if are_text == {False} and misplaced:
                raise ValueError(f"{min(misplaced)} applies to text, and these sources are speech")
            if are_text == {True} and self.child is None:
                vars(self)["child"] = "pooled"
            return self

        @property
        def default_encoder(self) -> dict[str, Any]:  # type: ignore[override]
            return next(iter(self.sources.values())).reader.Options.default_encoder

    options: Options

    @classmethod
    def depends_on_the_seed(cls, options: Any) -> bool:
        return any(source.reader.seeded for source in options.sources.values())

    def read(self) -> Corpus:
        sources = self.options.sources
        parts = {name: self._part(name, surface=bool(self.options.phonemise)) for name in sources}
        untagged = [name for name, part in parts.items() if not part.tagged]
        tagged = [name for name in parts if name not in untagged] if untagged else []
        parts |= {name: self._part(name, surface=True) for name in tagged}
        _refuse_unlike(parts)
        wording = "The lemmas of {tagged:q} are not used, since {untagged:q} had none."
        notes = [note(wording, tagged=tagged, untagged=untagged)] if tagged else []
        return merged(parts).noting(*notes)

    def _part(self, name: str, surface: bool) -> Corpus:
        """With `surface`, a source that leaves the kind of token open gives words as said."""
        source = self.options.sources[name]
        values = source.values
        if surface and values.get("tokens") == "auto":
            values["tokens"] = "surface"
        options = source.reader.Options.model_validate(values)
        # Two generators of one kind must not give the same utterances.
        place = list(self.options.sources).index(name)
        seed = seed_for(self.seed, place) if place else self.seed
        with blaming(f"corpus.sources.{name}"):
            corpus = coded(source.reader.from_options(options, seed).read(), options)
            # Unless a source names its child, that choice is left to the joined corpus.
            choice = options if values.get("child") else CorpusOptions(where=options.where)
            return labelled(chosen(corpus, choice), source.labels, values.get("path"))


def _default(key: str) -> Any:
    return TextOptions.model_fields[key].default


def _refuse_unlike(parts: dict[str, Corpus]) -> None:
    differences = {
        "recordings and units": lambda part: part.medium,
        "synthetic and real data": lambda part: part.synthetic,
        "phonemes and written words": lambda part: bool(part.phonemes),
        "lemmas and surface words": lambda part: part.tagged,
    }
    for what, sort_of in differences.items():
        first = sort_of(next(iter(parts.values())))
        if others := [name for name, part in parts.items() if sort_of(part) != first]:
            raise InputError(
                f"corpus.sources: {what} cannot be joined, and {listing(others)} is not of the "
                f"same sort as {next(iter(parts))}."
            )

"""One of the corpora that are joined, as a scenario writes it."""

from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, ValidationInfo, model_validator

from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.corpora import KINDS
from firstwords.encoders.corpora.reader import CorpusOptions, Reader, TextOptions
from firstwords.encoders.corpora.recognise import CorpusPath, recognise
from firstwords.encoders.corpus import BOTH, CUE, RESERVED, SOURCE

# Their rows are trials or scenes, in an order and with things in view that are their own.
_APART = ("trials", "looks", "synthetic-scenes", "joined")
_OF_EACH = {"where", "child", "annotations", "skip_unmatched"}
_NOT_LABELS = (*RESERVED, "id", "transcript", "child", "text", SOURCE)


def _as_columns(labels: dict[str, str]) -> dict[str, str]:
    for column, value in labels.items():
        if fold(column) in _NOT_LABELS or fold(column).startswith(CUE) or BOTH in column:
            raise ValueError(f"'{column}' has a meaning of its own, and cannot be a label")
        if not tidy(value):
            raise ValueError(f"'{column}' has no value")
    return {fold(column): tidy(value) for column, value in labels.items()}


def of_the_whole(options: type[CorpusOptions]) -> set[str]:
    """The keys of this kind that apply to the joined corpus, and not to one source."""
    shared = TextOptions if issubclass(options, TextOptions) else CorpusOptions
    return shared.model_fields.keys() - _OF_EACH


class Source(Settings):
    """Any further keys are those of its kind."""

    model_config = ConfigDict(extra="allow")

    kind: Annotated[str, Label("the kind")]
    """A built-in kind of speech or text. By default, that of the files at its `path`."""
    labels: Annotated[dict[str, str], AfterValidator(_as_columns), Label("the labels")] = {}
    """A value for all its utterances in each of these columns, as in `{language: cat}`."""

    @model_validator(mode="before")
    @classmethod
    def _with_the_keys_of_its_kind(cls, written: Any, info: ValidationInfo) -> Any:
        written = {"kind": written} if isinstance(written, Reader) else written
        if not isinstance(written, dict):
            return written
        values = dict(written)
        if isinstance(reader := values.get("kind"), Reader):
            values = reader.options.given() | values | {"kind": _kind_of(reader)}
        labels = values.pop("labels", {})
        kind = values.pop("kind", None) or _recognised(values, info)
        options = _reader(kind).Options
        if misplaced := of_the_whole(options) & values.keys():
            raise ValueError(
                f"{min(misplaced)} applies to all sources. Set corpus.{min(misplaced)}"
            )
        if unknown := values.keys() - options.model_fields.keys():
            known = [*(options.model_fields.keys() - of_the_whole(options)), "kind", "labels"]
            hint = suggest(str(min(unknown)), sorted(known))
            raise ValueError(f"'{min(unknown)}' is no key of {kind}. {hint}")
        if values.get("child") == "each":
            raise ValueError("child cannot be `each` in one source. Name one, or set corpus.child")
        checked = options.model_validate(values, context=info.context)
        own = checked.model_dump(exclude=of_the_whole(options))
        return {"kind": kind, "labels": labels, **own}

    @property
    def reader(self) -> type[Reader]:
        return _reader(self.kind)

    @property
    def is_text(self) -> bool:
        return issubclass(self.reader.Options, TextOptions)

    @property
    def values(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


def _reader(kind: Any) -> type[Reader]:
    kinds = [name for name in KINDS if name not in _APART]
    if kind not in kinds:
        raise ValueError(f"'{kind}' cannot be joined. {suggest(str(kind), kinds)}")
    return resolve_name(KINDS[kind])


def _kind_of(reader: Reader) -> str:
    home = f"{type(reader).__module__}:{type(reader).__qualname__}"
    return next((kind for kind in KINDS if KINDS[kind] == home), home)


def _recognised(values: dict[str, Any], info: ValidationInfo) -> str:
    """Its path is changed to the one that the reader is to be given."""
    if "path" not in values:
        raise ValueError("give it a path or a kind")
    path = CorpusPath.model_validate({"path": values["path"]}, context=info.context).path
    try:
        kind, values["path"] = recognise(path, values.get("encoding", "utf-8"))
    except InputError as refusal:
        raise ValueError(str(refusal)) from None
    return kind

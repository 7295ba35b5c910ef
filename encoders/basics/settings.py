"""Typed options, from which both validation and the reference page come."""

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo

from firstwords.encoders.basics.display import call_text, options_html, with_parameters
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.faults import fault_text, faults_in


class Settings(BaseModel):
    """The options of one part of a scenario. A docstring under a field describes it.

    It is a pydantic model, so a field's annotation is what its values are checked against.
    """

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _refusal(error, type(self), values, type(self).__name__) from None

    # Otherwise pydantic would validate a scenario's values through it, and lose their context.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @classmethod
    def __pydantic_init_subclass__(cls, **keywords: Any) -> None:
        if cls.__doc__ and cls.__module__.startswith("firstwords."):
            cls.__doc__ = with_parameters(cls.__doc__, cls.model_fields)

    @classmethod
    def checked(cls, values: dict[str, Any], owner: str) -> Self:
        """From the keywords of a call. An error names the `owner` that was called."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise _refusal(error, cls, values, owner) from None

    def given(self) -> dict[str, Any]:
        """The options that were set, and not left at their defaults."""
        return {name: value for name, value in self if name in self.model_fields_set}

    def __repr__(self) -> str:
        return call_text(type(self).__name__, self.given())

    def _repr_html_(self) -> str:
        return options_html(repr(self), type(self), self)


def _refusal(error: ValidationError, model: type[Settings], values: Any, owner: str) -> InputError:
    faults = faults_in(error, model, values).items()
    return InputError("\n".join(fault_text(owner, keys, cause) for keys, cause in faults))


class Typed(str):
    """A value from the command line or from Python, where paths start at the working folder."""


def beside_scenario(path: Any, info: ValidationInfo) -> Any:
    """Resolve a path against the folder of the scenario file that is being read."""
    if not isinstance(path, str | Path):
        return path
    context = info.context or {}
    folder = Path() if isinstance(path, Typed) else context.get("folder", Path())
    found = (folder / Path(str(path).replace("\\", "/")).expanduser()).resolve()
    context.get("paths", {})[info.field_name, str(path)] = found
    return found


def _listed(value: Any) -> Any:
    if hasattr(value, "tolist"):  # an array, a column, or one of numpy's numbers
        value = value.tolist()
    if isinstance(value, set | frozenset | range):
        value = list(value) if isinstance(value, range) else sorted(value, key=str)
    return value if isinstance(value, list | tuple | dict) else [value]


T = TypeVar("T")
# One value may be written without brackets.
Several = Annotated[list[T], BeforeValidator(_listed)]
UserPath = Annotated[Path, BeforeValidator(beside_scenario)]
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]

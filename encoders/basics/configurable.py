"""How a memory, reader, encoder, policy or probe is made from its options.

By hand, options are keywords: `NMF(columns=20)`. A run makes one of its own with `from_options`.
Either way the object has its `options` and its `seed` before its `__init__` is called.
"""

import inspect
from abc import ABCMeta
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from inspect import Parameter
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from firstwords.encoders.basics.display import call_text, options_html, with_parameters
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.fingerprints import digest_of_state
from firstwords.encoders.basics.parameters import Parameters, options_with_own, parameters_of
from firstwords.encoders.basics.parcels import Parcel
from firstwords.encoders.basics.settings import Settings

# A memory may also list a protocol among its bases, so their metaclasses must agree.
_Meta = ABCMeta
if not TYPE_CHECKING:
    _Meta = type(Protocol)


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("firstwords.")


class _TakesKeywords(_Meta):
    __instancecheck__ = ABCMeta.__instancecheck__

    def __call__(cls: Any, *arguments: Any, **keywords: Any) -> Any:
        return cls._by_hand(arguments, keywords)

    @property
    def __signature__(cls: Any) -> inspect.Signature:
        """What `help` and Jupyter show."""
        keywords = []
        for name, option in cls.Options.model_fields.items():
            default = Parameter.empty if option.is_required() else option.default
            keywords.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))
        return inspect.Signature(keywords)


class _OptionsWithOwn:
    """The `Options` of a user's class. A dataclass gets its `__init__` late, so this waits."""

    def __init__(self, declared: type[Settings]) -> None:
        self.declared = declared

    def __get__(self, instance: Any, kind: Any) -> type[Settings]:
        return options_with_own(kind._inits(), self.declared)


class Configurable(metaclass=_TakesKeywords):
    Options: ClassVar[type[Settings]] = Settings
    # What it is given besides its options, and what stands in for that when it is made by hand.
    _GIVEN: ClassVar[tuple[str, Any]] = ("seed", 0)

    options: Any
    seed: int
    _state_at_first: str  # of a user's object that was made by hand

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if not is_ours(cls):
            cls.Options = _OptionsWithOwn(cls.declared_options())  # type: ignore[assignment]
        elif cls.__doc__:
            cls.__doc__ = with_parameters(cls.__doc__, cls.Options.model_fields)

    def __init__(self, options: Any = None, seed: Any = 0, **keywords: Any) -> None:
        """A subclass may pass on its options and seed, or others, or nothing."""
        given = keywords.pop(self._GIVEN[0], seed)
        if keywords or (options and options is not self.options):
            changes = options.given() if isinstance(options, Settings) else options or {}
            values = self.options.given() | changes | keywords
            self.options = self.Options.checked(values, type(self).__name__)
        if given and given is not getattr(self, self._GIVEN[0]):
            self._set_up(given)

    def _set_up(self, seed: Any) -> None:
        """Set what every object of this family has, whatever its `__init__` does."""
        self.seed = seed

    @classmethod
    def from_options(cls, options: Any, seed: Any = 0) -> Self:
        """A new one with these `Options`. It shares no argument with any other."""
        arguments = {name: _own_copy(value) for name, value in cls._arguments(options).items()}
        return cls._made(options, seed, arguments)

    @classmethod
    def parameters(cls) -> Parameters:
        """What its `__init__` asks for."""
        return parameters_of(cls._inits(), cls.declared_options())

    @classmethod
    def declared_options(cls) -> type[Settings]:
        """Its `Options` as written, without the parameters of its own `__init__`."""
        found = inspect.getattr_static(cls, "Options")
        return found.declared if isinstance(found, _OptionsWithOwn) else found

    @classmethod
    def _inits(cls) -> tuple[Callable, ...]:
        bases = cls.__mro__[: cls.__mro__.index(Configurable)]
        return tuple(vars(base)["__init__"] for base in bases if "__init__" in vars(base))

    @classmethod
    def _arguments(cls, options: Settings) -> dict[str, Any]:
        """For its own parameters. Any that is not given keeps the default of its `__init__`."""
        own = cls.parameters().own
        declared = cls.declared_options().model_fields if own else {}
        wanted = options.model_fields_set | declared.keys()
        return {name: getattr(options, name) for name in own if name in wanted}

    @classmethod
    def _made(cls, options: Settings, given: Any, arguments: dict[str, Any]) -> Self:
        made = cls.__new__(cls)
        made.options = options
        made._set_up(given)
        asked = cls.parameters().supplied
        if "situation" in asked and given is None:
            return made  # a probe that waits for its run
        supplied = {"options": options, cls._GIVEN[0]: given}
        arguments |= {asked[name]: value for name, value in supplied.items() if name in asked}
        made.__init__(**arguments)  # type: ignore[misc]
        return made

    @classmethod
    def _by_hand(cls, arguments: tuple, keywords: dict[str, Any]) -> Self:
        name, usual = cls._GIVEN
        names = cls.parameters().positional or ("options", name)
        if len(arguments) > len(names):
            raise InputError(f"{cls.__name__} takes its options as keywords: name=value.")
        values = dict(zip(names, arguments, strict=False))
        given = values.pop(name, usual)
        if name not in cls.Options.model_fields:
            given = keywords.pop(name, given)
        values |= keywords
        options = cls._options_from(values.pop("options", None), values)
        made = cls._made(options, given, cls._arguments(options))
        if not is_ours(cls):
            made._state_at_first = made.state_digest()
        return made

    @classmethod
    def _options_from(cls, first: Any, keywords: dict[str, Any]) -> Settings:
        """`first` is all the options together or, as in `Chat("Lara")`, a path."""
        if isinstance(first, cls.Options) and not keywords:
            return first
        if isinstance(first, Settings):
            first = first.given()
        elif first is not None and not isinstance(first, Mapping):
            if "path" not in cls.Options.model_fields:
                raise InputError(f"{cls.__name__} takes its options as keywords: name=value.")
            first = {"path": first}
        return cls.Options.checked({**(first or {}), **keywords}, cls.__name__)

    def state_digest(self) -> str:
        """A digest of what it holds besides its options."""
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return digest_of_state(public | {"options": None}, self)

    def is_as_made(self) -> bool:
        """Whether its options say all that there is to say about it."""
        state = self.state_digest()
        if state == vars(self).get("_state_at_first"):
            return True
        given = getattr(self, self._GIVEN[0])
        return state == self.from_options(self.options, given).state_digest()

    def refuse_if_changed(self) -> None:
        """Each run makes its own from the options alone, which would lose the change."""
        if not self.is_as_made():
            raise InputError(
                f"{self!r} was changed after it was made, and each run makes its own from its "
                "options alone. Give a new one, with all that it needs as its arguments."
            )

    def __repr__(self) -> str:
        given = self.options.given()
        if self._GIVEN[0] == "seed" and self.seed:
            given["seed"] = self.seed
        return call_text(type(self).__name__, given)

    def _repr_html_(self) -> str:
        return options_html(repr(self), type(self), self.options)


def _own_copy(argument: Any) -> Any:
    content = argument.content if isinstance(argument, Parcel) else argument
    with suppress(TypeError):  # a module or an open file, which is no part of what is learned
        return deepcopy(content)
    return content

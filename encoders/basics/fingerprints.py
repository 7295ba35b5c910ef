"""A digest of a live object with all that it holds and, for users' code, all that it uses.

It is the same in every process, and in a notebook that is run again. Libraries count by their
names and versions.
"""

import copy
import copyreg
import dis
import hashlib
import importlib.metadata
import importlib.util
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np
from pydantic import BaseModel

_ATOMS = (type(None), type(...), bool, int, float, complex, str, bytes)
_INSTALLED = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Fingerprint:
    """With `uses`, users' classes and functions count with their code and the globals it names.
    Otherwise they count by name. The `owner` is not looked into, wherever it turns up."""

    def __init__(self, value: Any, *, uses: bool = True, owner: Any = None) -> None:
        self.complete = True  # False if some part could not be looked into
        self.modules: set[str] = set()  # the user's own that were met
        self._uses = uses
        self._hash = hashlib.sha256()
        # Each object is kept alive, so that its id is not used again.
        self._seen: dict[int, tuple[int, Any]] = {id(owner): (0, owner)}
        self._add(value)
        self.digest = self._hash.hexdigest()[:24]

    def _add(self, value: Any) -> None:
        if type(value) in _ATOMS:
            text = value if isinstance(value, bytes) else ascii(value).encode()
            self._hash.update(b"%d:%b" % (len(text), text))
            return
        if id(value) in self._seen:
            self._add(f"as number {self._seen[id(value)][0]}")
            return
        if not isinstance(value, tuple | frozenset):  # whether these are shared means nothing
            self._seen[id(value)] = len(self._seen), value
        self._add(type(value).__name__)
        try:
            for part in self._parts(value):
                self._add(part)
        except Exception:  # an object may refuse with any error
            self.complete = False
        self._add("end")

    def _parts(self, value: Any) -> Iterator[Any]:
        if type(value) in (list, tuple):
            yield from value
        elif type(value) in (dict, MappingProxyType):
            yield from value.items()
        elif isinstance(value, set | frozenset):  # whose order differs between processes
            yield from sorted(map(self._digest_of_member, value))
        elif isinstance(value, ModuleType):
            yield from self._of_module(value)
        elif isinstance(value, type):
            yield from self._of_class(value)
        elif isinstance(value, FunctionType):
            yield from self._of_function(value)
        elif isinstance(value, CodeType):  # without its file and lines
            yield from (value.co_code, value.co_consts, value.co_names, value.co_varnames)
        elif isinstance(value, property):
            yield from (value.fget, value.fset)
        elif isinstance(value, cached_property):
            yield value.func
        elif hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):
            yield value.__wrapped__  # a classmethod, a cached or a compiled function
        else:
            yield from _content(value)

    def _digest_of_member(self, member: Any) -> str:
        """Apart from the other members, but not from what led to it, to which it may lead back."""
        own = copy.copy(self)
        own._hash = hashlib.sha256()
        if type(member) not in _ATOMS:
            own._seen = self._seen.copy()
        own._add(member)
        self.complete &= own.complete
        return own._hash.hexdigest()

    def _is_followed(self, module: str) -> bool:
        if not self._uses or is_library(module):
            return False
        self.modules.add(module)
        return True

    def _of_module(self, module: ModuleType) -> Iterator[Any]:
        yield from (module.__name__, _version(module.__name__))
        if self._is_followed(module.__name__):
            yield from sorted(item for item in vars(module).items() if not _is_special(item[0]))

    def _of_class(self, kind: type) -> Iterator[Any]:
        yield from (kind.__name__, _version(kind.__module__))
        # A class that `exec` made says that it is built in.
        made_by_exec = kind.__module__ == "builtins" and "__module__" in vars(kind)
        if not self._is_followed("__main__" if made_by_exec else kind.__module__):
            return
        yield kind.__bases__
        if issubclass(kind, BaseModel):
            for name, field in kind.model_fields.items():
                yield name, field.annotation, field.default, field.default_factory, field.metadata
        left_out = {"_abc_impl", "about", *vars(kind).get("caches", ())}
        for name, member in sorted(vars(kind).items()):
            is_bookkeeping = _is_special(name) and not isinstance(member, FunctionType)
            if name not in left_out and not is_bookkeeping:
                yield name, member

    def _of_function(self, function: FunctionType) -> Iterator[Any]:
        module = function.__globals__.get("__name__", "__main__")
        yield from (function.__name__, _version(module))
        if is_library(module) and hasattr(function, "__wrapped__"):
            yield function.__wrapped__
            return
        yield [cell.cell_contents for cell in function.__closure__ or ()]
        if not self._is_followed(module):
            return
        yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
        yield vars(function)
        for name in names_in_code(function.__code__, "LOAD_GLOBAL"):
            yield function.__globals__.get(name)
        for name in names_in_code(function.__code__, "IMPORT_NAME"):
            if name and _is_users_file(name.partition(".")[0]):
                yield importlib.import_module(name)


def _content(value: Any) -> Iterator[Any]:
    """What a pickle of it would hold. But those of arrays and tables tell how they are laid out."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        yield from value.items()
    elif pandas and isinstance(value, pandas.Series):
        yield from (str(value.dtype), value.index.tolist(), value.to_numpy())
    elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        yield from (value.dtype.str, value.shape, value.tobytes())
    elif hasattr(value, "detach"):  # a tensor
        yield value.detach().cpu().numpy()
    elif hasattr(value, "tolist"):
        yield value.tolist()
    else:
        reduce = copyreg.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else value.__reduce_ex__(4)
        for part in [reduced] if isinstance(reduced, str) else reduced:
            yield list(part) if isinstance(part, Iterator) else part


def digest_of_state(state: Mapping[str, Any], owner: Any) -> str:
    """Of these attributes of an object."""
    return Fingerprint(sorted(state.items()), uses=False, owner=owner).digest


def names_in_code(code: CodeType, operation: str) -> Iterator[str]:
    """`inspect.getclosurevars` would take `self.words` for a global `words`."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == operation:
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):  # a comprehension, say
            yield from names_in_code(instruction.argval, operation)


def is_library(module: str) -> bool:
    """Whether it is ours, Python's or installed, and so no part of the user's own code."""
    if module == "__main__" or module not in sys.modules:
        return False
    if module.partition(".")[0] == "firstwords":
        return True
    return not _is_users_source(getattr(sys.modules[module], "__file__", None))


def _is_users_file(module: str) -> bool:
    """Of a module that may not have been imported yet."""
    if module in sys.modules:
        return not is_library(module)
    spec = importlib.util.find_spec(module)
    return bool(spec and _is_users_source(spec.origin))


def _is_users_source(file: str | None) -> bool:
    return file is not None and file.endswith(".py") and not is_installed(Path(file))


def is_installed(path: Path) -> bool:
    """Whether the file came with Python or with a package, wherever the environment lies."""
    if not _INSTALLED.isdisjoint(path.parts) or path.is_relative_to(_STANDARD_LIBRARY):
        return True
    return any(path in _installed_in(x) for x in sys.path if path.is_relative_to(x))


@cache
def _installed_in(folder: str) -> set[Path]:
    """As by `pip install --target`. An editable project has no such record of its source."""
    return {
        Path(folder, file)
        for found in importlib.metadata.distributions(path=[folder])
        if found.read_text("RECORD")
        for file in found.files or ()
    }


def _version(module: str) -> str:
    package = module.partition(".")[0]
    if package == "firstwords" or package not in sys.modules:
        return ""
    return str(vars(sys.modules[package]).get("__version__", ""))


def _is_special(name: str) -> bool:
    return name.startswith("__")

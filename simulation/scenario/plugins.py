"""Users' own classes, named as `package.module:Class`, and a digest of their source."""

import ast
import importlib
import importlib.util
import io
import sys
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.paths import without_folders

_digests: dict[str, str] = {}  # of each class's source when it was first imported
_files: set[str] = set()  # all that source


def explain(error: BaseException) -> str:
    """An exception in one line, with the place where it was raised."""
    if isinstance(error, InputError):
        return str(error)
    return f"{type(error).__name__}: {error}{_where(error)}"


def without_its_text(error: BaseException) -> str:
    """What a folder may keep of an exception, whose text could quote an utterance."""
    return without_folders(f"{type(error).__name__}{_where(error)}")


def _where(error: BaseException) -> str:
    """The user's own last line, if it came through one."""
    frames = traceback.extract_tb(error.__traceback__)
    in_files = [frame for frame in frames if not frame.filename.startswith("<")]
    if not in_files or isinstance(error, ImportError | SyntaxError):
        return ""
    own = [frame for frame in in_files if frame.filename in _files]
    last = (own or in_files)[-1]
    return f" ({last.filename}, line {last.lineno})"


@contextmanager
def running_users_code() -> Iterator[None]:
    """Turn an exception that comes through a user's class into one line. Ours stay as they are."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if not any(frame.filename in _files for frame in frames):
            raise
        raise InputError(explain(error)) from error


def load_class(kind: str, folders: tuple[str, ...]) -> tuple[type, str]:
    """Import the class, looking in these folders too, and give it with its digest."""
    if kind.startswith("__main__:"):
        raise InputError(
            "a class of a notebook or a script cannot be found by its name. Give the object "
            "itself, in Python, or put the class in a file of its own."
        )
    sys.path += [folder for folder in folders if folder not in sys.path]
    importlib.invalidate_caches()
    # Python would trust a compiled copy after a same-sized edit within the same second.
    was_off = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        found = resolve_name(kind)
    except Exception as error:
        raise InputError(f"cannot load {kind}: {explain(error)}") from None
    finally:
        sys.dont_write_bytecode = was_off
    if not isinstance(found, type):
        raise InputError(f"{kind} is not a class.")
    sources = sources_of(found)
    source = digest(*(sources[name] for name in sorted(sources)))
    if _digests.setdefault(f"{kind} {id(found)}", source) != source:
        raise InputError(f"the source of {kind} changed after it was imported. Restart Python.")
    return found, source


def sources_of(kind: type) -> dict[str, bytes]:
    """The files of the class, its bases, and what they import from the same package or folder."""
    sources: dict[str, bytes] = {}
    names: dict[str, str] = {}

    def visit(name: str, home: Path | None) -> None:
        """`home` is the class's own folder or installed package, outside which nothing counts."""
        file = getattr(sys.modules.get(name), "__file__", None)
        if name in sources or name.partition(".")[0] == "firstwords" or not file:
            return
        path = Path(file)
        root = path.parents[name.count(".") + (path.stem == "__init__")]
        installed = root.name in ("site-packages", "dist-packages")
        if home is None and name.split(".")[0] not in sys.stdlib_module_names:
            home = root / name.split(".")[0] if installed else root
        if home is None or not (root == home or (installed and path.is_relative_to(home))):
            return
        sources[name] = path.read_bytes()
        names[name] = path.relative_to(root).as_posix()
        _files.add(file)
        if path.suffix == ".py":
            visit(name.rpartition(".")[0], home)  # its package runs first
            for imported in _imports(sources[name], sys.modules[name].__package__):
                _load_local(imported, root, installed)
                visit(imported, home)

    for base in kind.__mro__:
        visit(base.__module__, None)
    return {names[module]: source for module, source in sources.items()}


def as_kept(file: str, source: bytes) -> bytes:
    """For a results folder: the code without its comments, each statement on its own line still."""
    if not file.endswith(".py"):
        return source
    text = importlib.util.decode_source(source)
    lines = text.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            line, column = token.start
            lines[line - 1] = lines[line - 1][:column].rstrip()
    return "\n".join(lines).encode()


def _load_local(name: str, root: Path, installed: bool) -> None:
    """A helper that is imported only inside a function must count too."""
    if not installed and root.joinpath(*name.split(".")).with_suffix(".py").is_file():
        importlib.import_module(name)


def _imports(source: bytes, package: str | None) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return names

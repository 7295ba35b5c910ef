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
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import resolve_name
from weakref import WeakKeyDictionary

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.fingerprints import is_installed
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.paths import without_folders

# Of each class's source when it was first imported.
_digests: WeakKeyDictionary[type, str] = WeakKeyDictionary()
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
        sources = sources_of(found) if isinstance(found, type) else {}
    except Exception as error:
        raise InputError(f"cannot load {kind}: {explain(error)}") from None
    finally:
        sys.dont_write_bytecode = was_off
    if not isinstance(found, type):
        raise InputError(f"{kind} is not a class.")
    libraries = [
        path.read_bytes()
        for module, path in _files_of_bases(found).items()
        if not _is_own(found, module, path)
    ]
    source = digest(*(sources[name] for name in sorted(sources)), *libraries)
    if _digests.setdefault(found, source) != source:
        raise InputError(f"the source of {kind} changed after it was imported. Restart Python.")
    return found, source


def sources_of(kind: type) -> dict[str, bytes]:
    """The user's files: those of the class and its bases, and what they import from beside them.

    Imports are looked for on disk, so the answer is the same whichever have been carried out.
    """
    sources: dict[str, bytes] = {}

    def visit(name: str, path: Path) -> None:
        is_package = path.stem == "__init__"
        root = path.parents[name.count(".") + is_package]
        shown = path.relative_to(root).as_posix()
        if shown in sources or not _is_own(kind, name, path):
            return
        sources[shown] = path.read_bytes()
        _files.add(str(path))
        if path.suffix != ".py":
            return
        parent = name.rpartition(".")[0]  # which runs first
        package = name if is_package else parent
        for imported in (parent, *_imports(sources[shown], path, package)):
            if file := _file_under(root, imported):
                visit(imported, file)

    for name, path in _files_of_bases(kind).items():
        visit(name, path)
    return sources


def _files_of_bases(kind: type) -> dict[str, Path]:
    """By module, with the class's own. Python's and ours have versions to tell them apart."""
    files = {}
    for name in (base.__module__ for base in kind.__mro__):
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and _package(name) not in {"firstwords", *sys.stdlib_module_names}:
            files[name] = Path(file)
    return files


def _is_own(kind: type, module: str, path: Path) -> bool:
    """Of what is installed, only the class's own package counts."""
    if _package(module) == "firstwords":
        return False
    return _package(module) == _package(kind.__module__) or not is_installed(path)


def _package(module: str) -> str:
    return module.partition(".")[0]


def _file_under(root: Path, module: str) -> Path | None:
    *packages, last = module.split(".")
    folder = root.joinpath(*packages)
    spec = PathFinder.find_spec(last, [str(folder)]) if last and folder.is_dir() else None
    return Path(spec.origin) if spec and spec.origin else None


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


def _imports(source: bytes, path: Path, package: str) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source, path.name)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return names

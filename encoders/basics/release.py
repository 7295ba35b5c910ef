"""Which code makes a result. One digest names runs, checks workers and keeps compiled kernels."""

import ast
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.wording import without_wording

_PACKAGES = "firstwords mesa numpy scipy numba llvmlite librosa scikit-learn pandas"
_ROOT = Path(__file__).parents[2]
_TOPS = ("agents", "encoders", "simulation")
# No run is made by these. They read results, or check and describe other code.
_APART = (
    "agents/caregivers/checks.py",
    "agents/checks.py",
    "simulation/cli/",
    "simulation/folders/labels.py",
    "simulation/folders/repeating.py",
    "simulation/live/",
    "simulation/methods/",
    "simulation/report/",
    "simulation/running/caveats.py",
    "simulation/scenario/reference.py",
    "simulation/scenario/stub.py",
    "simulation/statistics/",
    "simulation/summaries/",
)


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _PACKAGES.split()}
    return {"python": platform.python_version(), **libraries, "firstwords source": code_digest()}


def unlike(ours: dict[str, str], theirs: dict[str, str]) -> str:
    """Their versions that could give other results, beside ours."""
    differences = []
    for name, here in ours.items():
        there = theirs.get(name, "missing")
        if _significant(name, here) != _significant(name, there):
            differences.append(f"{name} {there} (here {here})")
    return ", ".join(differences)


def _significant(name: str, number: str) -> str:
    """Python's patches cannot change a result."""
    return number.rpartition(".")[0] if name == "python" else number


def digested_files() -> list[Path]:
    files = [file for top in _TOPS for file in (_ROOT / top).glob("**/*.py")]
    by_name = {file.relative_to(_ROOT).as_posix(): file for file in files}
    return [by_name[name] for name in sorted(by_name) if not name.startswith(_APART)]


@cache
def code_digest() -> str:
    """Of what our code can do, and not of how it words anything."""
    sources = [file.read_bytes() for file in digested_files()]

    def write(draft: Path) -> None:  # parsing takes a hundred times as long as reading
        draft.write_text(digest([ast.unparse(without_wording(source)) for source in sources]))

    return cached("code", digest(platform.python_version(), *sources), write).read_text()

"""Which code makes a result. One digest names runs, checks workers and keeps compiled kernels."""

import ast
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.names import digest

_PACKAGES = "firstwords mesa numpy scipy numba llvmlite librosa scikit-learn pandas"
_ROOT = Path(__file__).parents[2]  # holds agents, encoders and simulation
# These only read runs.
_AFTERWARDS = {"cli", "live", "methods", "report", "statistics", "summaries"}
_WORDS = {"about", "describe", "terms", "tuned", "title", "shows"}


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _PACKAGES.split()}
    return {"python": platform.python_version(), **libraries, "firstwords source": code_digest()}


def unlike(ours: dict[str, str], theirs: dict[str, str]) -> str:
    """Their versions that could give other results, beside ours. Python's patches cannot."""

    def significant(name: str, found: dict[str, str]) -> str:
        return found.get(name, "none").rsplit(".", name == "python")[0]

    return ", ".join(
        f"{name} {theirs.get(name, 'missing')} (here {version})"
        for name, version in ours.items()
        if significant(name, ours) != significant(name, theirs)
    )


@cache
def code_digest() -> str:
    """Of what our code can do. Comments, docstrings, descriptions and errors do not count."""
    tops = [_ROOT / name for name in ("agents", "encoders", "simulation")]
    files = [(x.relative_to(top).parts, x) for top in tops for x in top.glob("**/*.py")]
    sources = [x.read_bytes() for parts, x in sorted(files) if parts[0] not in _AFTERWARDS]

    def write(draft: Path) -> None:  # parsing takes a hundred times as long as reading
        trees = (_Behaviour().visit(ast.parse(source)) for source in sources)
        draft.write_text(digest([ast.unparse(tree) for tree in trees]))

    return cached("code", digest(platform.python_version(), *sources), write).read_text()


class _Behaviour(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(None, None)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = [x for x in node.body if _name(x) not in _WORDS]
        return self.generic_visit(node)


def _name(statement: ast.stmt) -> str:
    """What a statement in a class defines."""
    targets = getattr(statement, "targets", None) or [getattr(statement, "target", None)]
    return getattr(targets[0], "id", None) or getattr(statement, "name", "")

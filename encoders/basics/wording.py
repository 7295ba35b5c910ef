"""Python source without its wording, which is what the code's digest is taken of.

Text counts as code unless it stands in one of the places below. So to overlook a place costs a
needless rerun, and never gives a stale result. Even there, only text is dropped: conditions,
numbers and the arguments of other calls still count. Where no place fits, use `prose`.
"""

import ast
from typing import Any

# Of these, nothing at all can reach a run.
_ATTRIBUTES = {"about", "details", "tuned", "usual_looks", "title", "shows"}
_DECLARATIONS = {"Label", "Detail"}
# The text in the arguments of these calls is for people. So is that of a `raise`.
_CALLS = {
    *("prose", "note", "_note", "Note", "noting", "Quantity", "track", "warning"),
    *("InputError", "refuse", "blaming", "listing", "series"),
}
# So is that which is put into a variable of one of these names, or that such a function returns.
_NAMES = {"wording", "wordings", "notes", "faults", "left_out", "objection"}


def prose(text: str) -> str:
    """Marks text that is only for people to read, and can reach no result."""
    return text


def without_wording(source: bytes) -> ast.AST:
    """Comments and docstrings go too."""
    return _Code().visit(ast.parse(source))


class _Code(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring else self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = [part for part in node.body if not _describes(part)]
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name in _NAMES:
            for part in ast.walk(node):
                if isinstance(part, ast.Return) and part.value:
                    part.value = _Words().visit(part.value)
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Call):
            _drop_words(node.exc)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _name(node.func) in _DECLARATIONS:
            return node.func
        adds_to_words = isinstance(node.func, ast.Attribute) and _name(node.func.value) in _NAMES
        if adds_to_words or _name(node.func) in _CALLS:
            _drop_words(node)
        return self.generic_visit(node)

    def visit_keyword(self, node: ast.keyword) -> ast.AST:
        if node.arg in _NAMES:
            node.value = _Words().visit(node.value)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if _name(node.value) in _NAMES:
            node.slice = _Words().visit(node.slice)
        return self.generic_visit(node)

    def _visit_assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> ast.AST:
        if node.value and _assigned(node) in _NAMES:
            node.value = _Words().visit(node.value)
        return self.generic_visit(node)

    visit_Assign = visit_AnnAssign = visit_AugAssign = _visit_assignment


class _Words(ast.NodeTransformer):
    """Blanks the text in an expression, but for that in a call, a comparison or an index."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Call | ast.Compare | ast.Subscript):
            return node
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_text or isinstance(node, ast.JoinedStr):
            return ast.Constant("")
        return self.generic_visit(node)


def _drop_words(call: ast.Call) -> None:
    call.args = [_Words().visit(argument) for argument in call.args]
    call.keywords = [_Words().visit(keyword) for keyword in call.keywords]


def _describes(statement: ast.stmt) -> bool:
    """A field of a dataclass is no description, whatever it is called."""
    is_field = isinstance(statement, ast.AnnAssign) and "ClassVar" not in ast.unparse(statement)
    return _assigned(statement) in _ATTRIBUTES and not is_field


def _assigned(statement: ast.stmt) -> str:
    """The one name that a statement assigns to, or ""."""
    if isinstance(statement, ast.AnnAssign | ast.AugAssign):
        return _name(statement.target)
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        return _name(statement.targets[0])
    return ""


def _name(node: ast.expr) -> str:
    """`notes`, of that or of `self.notes`."""
    return getattr(node, "id", None) or getattr(node, "attr", "")

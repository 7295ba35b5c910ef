"""`__init__.pyi`, which shows mypy and editors the names that `firstwords` imports lazily."""

from importlib import import_module
from typing import Any

_HEADING = '''"""`make reference` writes this file from `__init__.py`, so do not edit it."""

from typing import Any
'''
# A component takes its options as keywords, whatever its own `__init__` says.
_COMPONENT = """
class {name}(_{name}):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...
"""


def stub() -> str:
    package: Any = import_module("firstwords")
    kinds = {home for listed in package._KINDS for home in listed.values()}
    imports = []
    classes = []
    for home in sorted(package._HOMES.values()):
        module, _, name = home.partition(":")
        if home in kinds:
            imports.append(f"from {module} import {name} as _{name}")
            classes.append(_COMPONENT.format(name=name))
        else:
            imports.append(f"from {module} import {name} as {name}")
    return "\n".join([_HEADING, *imports, "", "__version__: str", "".join(classes)])


if __name__ == "__main__":
    print(stub(), end="")

"""Which files are a plug-in's own, and so are watched and kept with the results."""

import importlib
import sys

import pytest

from firstwords.simulation import InputError
from firstwords.simulation.scenario.plugins import load_class, sources_of

LIBRARIES = ".venv/lib/site-packages"
LIBRARY = {
    f"{LIBRARIES}/some_library/__init__.py": "from some_library.base import Base",
    f"{LIBRARIES}/some_library/base.py": "class Base: ...",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files into a folder that holds its own environment, as after `make setup`."""
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path), str(tmp_path / LIBRARIES)])

    def write(files):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(source)

    yield write
    for name in [name for name in sys.modules if name.startswith("some_")]:
        del sys.modules[name]


@pytest.mark.parametrize("bases", ["", "some_library.Base"])
def test_a_library_is_not_the_users_though_it_lies_in_her_folder(project, bases):
    project(LIBRARY | {"some_model.py": f"import some_library\nclass Mine({bases}): ..."})
    found, _ = load_class("some_model:Mine", ())
    assert list(sources_of(found)) == ["some_model.py"]


def test_a_change_to_a_librarys_base_class_is_noticed(project):
    project(LIBRARY | {"some_model.py": "import some_library\nclass Mine(some_library.Base): ..."})
    load_class("some_model:Mine", ())
    project({f"{LIBRARIES}/some_library/base.py": "class Base:\n    rate = 2"})
    with pytest.raises(InputError, match="changed after it was imported"):
        load_class("some_model:Mine", ())


@pytest.mark.parametrize("folder", [".", LIBRARIES])
def test_what_a_method_imports_counts_before_it_has_run(project, folder):
    files = {
        "some_lab/__init__.py": "",
        "some_lab/model.py": "class Mine:\n    def learn(self):\n        from .parts import rule",
        "some_lab/parts/__init__.py": "",
        "some_lab/parts/rule.py": "RATE = 1",
    }
    project({f"{folder}/{name}": source for name, source in files.items()})
    project({f"{folder}/some_lab/unused.py": ""})
    found, before = load_class("some_lab.model:Mine", ())
    assert set(sources_of(found)) == set(files)
    importlib.import_module("some_lab.parts.rule")
    assert load_class("some_lab.model:Mine", ())[1] == before


def test_a_mistake_in_a_helper_that_is_not_yet_imported_is_named(project):
    model = "class Mine:\n    def learn(self):\n        import some_helper"
    project({"some_model.py": model, "some_helper.py": "\nRATE ="})
    with pytest.raises(InputError, match=r"cannot load some_model:Mine.*some_helper.py, line 2"):
        load_class("some_model:Mine", ())


def test_a_file_may_try_to_import_as_part_of_a_package(project):
    model = "try:\n    from . import some_helper\nexcept ImportError:\n    import some_helper"
    project({"some_model.py": f"{model}\nclass Mine: ...", "some_helper.py": ""})
    found, _ = load_class("some_model:Mine", ())
    assert set(sources_of(found)) == {"some_model.py", "some_helper.py"}

"""`import firstwords as fw` has every name that users need, each with a docstring that is true."""

import doctest
import inspect
import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import firstwords as fw
from firstwords.encoders.speech import front_ends
from firstwords.simulation import statistics
from firstwords.simulation.scenario.components import FAMILIES
from firstwords.simulation.scenario.stub import stub

ROOT = Path(__file__).parents[1]
MAIN = "Scenario load_scenario Results Simulation Caregiver Learner Memory Probe Utterance".split()  # noqa: SIM905
IN_PROSE = (fw.Quantity, fw.Scenario)
NOT_MADE_BY_USERS = ("Results", "Fit", "InputError", "RunsFailed")


def test_every_kind_has_its_class():
    homes = [home for kinds, _ in FAMILIES.values() for home in kinds.values()]
    for kind in [*map(pkgutil.resolve_name, homes), *front_ends.KINDS.values()]:
        assert getattr(fw, kind.__name__) is kind and kind.__name__ in dir(fw)


def test_importing_it_loads_no_library():
    script = "import sys, firstwords; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "firstwords" in loaded and not {"numpy", "pandas", "pydantic", "mesa"} & set(loaded)


def test_the_stub_for_editors_is_current():
    assert (ROOT / "__init__.pyi").read_text("utf-8") == stub(), "make reference"


def undescribed(thing):
    """The parameters that its docstring neither lists with a word on them, nor speaks of."""
    listed = re.findall(r"^([*\w, ]+?)(?: : .*)?\n    \S", inspect.cleandoc(thing.__doc__), re.M)
    described = {name.strip("* ") for line in listed for name in line.split(",")}
    described.update(re.findall(r"`(\w+)`", thing.__doc__) if thing in IN_PROSE else ())
    described.update(["kind", "name"] if thing is fw.Listing else ())  # which it ignores
    described.update(["kind"] if hasattr(thing, "caption") else ())
    parameters = inspect.signature(thing).parameters.values()
    named = {each.name for each in parameters if each.kind != each.VAR_KEYWORD}
    return named - described - {"self"}


@pytest.mark.parametrize("name", fw.__all__)
def test_a_public_name_has_a_docstring_with_its_parameters(name):
    thing = getattr(fw, name)
    assert thing.__doc__
    if name not in NOT_MADE_BY_USERS and not getattr(thing, "_is_protocol", False):
        assert not undescribed(thing)


@pytest.mark.parametrize(
    "name",
    """Scenario.run Scenario.simulate Scenario.changing Results.compare Results.power
    Simulation.add Simulation.advance Simulation.give Simulation.probe Learner.speak Learner.save
    Utterance.from_words Utterance.from_frames""".split(),  # noqa: SIM905
)
def test_a_main_method_has_one_too(name):
    assert not undescribed(pkgutil.resolve_name(f"firstwords:{name}"))


def examples_in(thing, name, names):
    return [
        test for test in doctest.DocTestFinder().find(thing, name, globs=names) if test.examples
    ]


def failures(tests):
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    return sum(runner.run(test).failed for test in tests)


def test_the_main_names_have_examples_and_every_example_is_true(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = {
        name: examples_in(getattr(fw, name), name, {"fw": fw, "__name__": "__main__"})
        for name in fw.__all__
    }
    assert all(examples[name] for name in MAIN)
    assert not failures(test for tests in examples.values() for test in tests)


def test_the_examples_in_the_statistics_are_true():
    modules = pkgutil.walk_packages(statistics.__path__, f"{statistics.__name__}.")
    tests = [
        test for each in modules for test in examples_in(import_module(each.name), each.name, None)
    ]
    assert tests and not failures(tests)

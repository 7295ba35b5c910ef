"""One digest covers the code that decides results, and keeps the compiled kernels."""

import os
import shutil
import subprocess
import sys

import pytest

from firstwords.encoders.basics import release
from firstwords.encoders.basics.notes import note
from firstwords.simulation import load_scenario
from firstwords.simulation.probes.meanings.vectors import Vectors
from firstwords.simulation.running.plan import make_plan


@pytest.fixture
def digest(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "_ROOT", tmp_path)

    def of(source, file="agents/a.py"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(source)
        return release.code_digest.__wrapped__()

    return of


WORDING = [
    'class A:\n    """@"""\n    about = "@"  # @\n    details = (Detail("@"),)',
    'rate: Annotated[float, Label("@", {"a": "@"}, unit="@")] = 1',
    'raise InputError(f"{path}: @" + ("@" if many else "."))',
    'refuse("@", [f"line {line}: @" for line in lines])',
    'yield note("@ {count}.", "test", count=3)',
    'wording = "@"\nwording += "@" if few else ""',
    'self.notes.append(f"@ {listing(words)}")',
    'self.left_out["@"] += 1',
    'CAUTION = prose("@")',
    'measures = {"f": Quantity("@", 0, 1)}',
    'def objection(self, memory):\n    return "@"',
]
BEHAVIOUR = [
    'CARRIERS = ("Look at the @.",)',
    'rng_for(seed, "@ noise")',
    'yield Measure("accuracy", value, "talker", "@ talker")',
    'rate: Annotated[str, Label("a")] = "@"',
    'class A:\n    about: str = "@"',
    'raise @("wrong")',
    'if kind == "@":\n    raise InputError("wrong")',
    'refuse("Wrong.", [row for row in rows if row["@"]])',
    'self.notes += drop_columns(table, ["@"])',
    'read(rows.columns["@"]).noting("It was read.")',
    'def objection(self, memory):\n    self.mode = "@"',
]


@pytest.mark.parametrize("code", WORDING)
def test_rewording_keeps_the_digest(digest, code):
    assert digest(code.replace("@", "one")) == digest(code.replace("@", "two"))


@pytest.mark.parametrize("code", BEHAVIOUR)
def test_any_other_text_changes_it(digest, code):
    assert digest(code.replace("@", "one")) != digest(code.replace("@", "two"))


def test_numbers_count_even_among_words_and_code_that_only_reads_results_does_not(digest):
    first = digest("notes = take(1)")
    assert digest("x = 1", "simulation/report/a.py") == first
    assert len({first, digest("notes = take(2)"), digest("x = 1", "simulation/a/b.py")}) == 3


def test_saved_runs_are_accepted_after_a_probes_note_is_reworded(text, monkeypatch):
    def keys(wording, tokens):
        prepare = classmethod(lambda *_: {"tokens": tokens, "notes": [note(wording)]})
        monkeypatch.setattr(Vectors, "prepare", prepare)
        plan = make_plan(load_scenario(text(probes=[{"kind": "vectors"}]))).encode()
        return [planned.key for planned in plan.runs]

    assert keys("One.", ["a"]) == keys("Two.", ["a"]) != keys("Two.", ["b"])


def test_what_a_search_takes_from_a_fits_folder_counts(digest):
    file = "simulation/folders/fits.py"
    assert digest("MORE_REPLICATES = 10", file) != digest("MORE_REPLICATES = 20", file)


def test_a_kernel_is_compiled_again_when_what_it_calls_is_edited(tmp_path):
    package = tmp_path / "lab"
    shutil.copytree(
        release._ROOT / "encoders/basics",
        package / "encoders/basics",
        ignore=lambda *_: ["__pycache__"],
    )
    for file in package.glob("encoders/basics/*.py"):
        file.write_text(file.read_text("utf-8").replace("from firstwords.", "from lab."), "utf-8")
    start = "from lab.encoders.basics.kernels import jit\n"
    (package / "encoders/outer.py").write_text(
        f"{start}from lab.encoders.inner import inner\n@jit()\ndef outer():\n    return inner()"
    )
    show = "from lab.encoders.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    printed = []
    for value in (1, 1, 22):
        if printed != [["1", "0"]]:
            (package / "encoders/inner.py").write_text(
                f"{start}@jit()\ndef inner():\n    return {value}"
            )
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        printed.append(
            subprocess.check_output([sys.executable, "-c", show], env=env, text=True).split()
        )
    assert printed == [["1", "0"], ["1", "1"], ["22", "0"]]

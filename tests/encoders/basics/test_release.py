"""One digest covers the code that decides results, and keeps the compiled kernels."""

import ast
import os
import re
import shutil
import subprocess
import sys

import pytest

from firstwords.encoders.basics import release
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import without_wording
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


def test_a_kernel_is_compiled_again_when_what_it_calls_is_edited_and_not_for_wording(tmp_path):
    package = tmp_path / "lab"
    shutil.copytree(
        release._ROOT / "encoders/basics",
        package / "encoders/basics",
        ignore=lambda *_: ["__pycache__"],
    )
    for file in package.glob("encoders/basics/*.py"):
        file.write_text(file.read_text("utf-8").replace("from firstwords.", "from lab."), "utf-8")
    start = "from lab.encoders.basics.kernels import jit\n"
    show = "from lab.encoders.outer import outer; print(outer(), len(outer.stats.cache_hits))"

    def value_and_cache_hits(about, value):
        (package / "encoders/inner.py").write_text(f"{start}@jit()\ndef inner(): return {value}")
        (package / "encoders/outer.py").write_text(
            f"{start}from lab.encoders.inner import inner\nclass A:\n    about = {about}\n"
            "@jit()\ndef outer(): return inner()"
        )
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", show], env=env, text=True).split()

    assert value_and_cache_hits("'Short.'", 1) == ["1", "0"]
    assert value_and_cache_hits("(\n'On a line of its own.'\n)", 1) == ["1", "1"]
    assert value_and_cache_hits("'Short.'", 22) == ["22", "0"]


def test_no_sentence_of_ours_counts_as_code_and_every_kernel_does():
    sentence = re.compile(r"[A-Z][a-z]*( \S+){5,}\.")
    found = []
    for file in release.digested_files():
        if not file.name.startswith("synthetic_"):  # what those corpora say is data
            parts = ast.walk(without_wording(file.read_bytes()))
            texts = [str(part.value) for part in parts if isinstance(part, ast.Constant)]
            found += [f"{file.name}: {text}" for text in texts if sentence.fullmatch(text)]
    assert not found, "wrap these in prose()"

    sources = [file for top in release._TOPS for file in (release._ROOT / top).glob("**/*.py")]
    with_kernels = {file for file in sources if b"kernels import jit" in file.read_bytes()}
    assert with_kernels and with_kernels <= set(release.digested_files())

"""One digest covers the code that decides results, and keeps the compiled kernels."""

import os
import shutil
import subprocess
import sys

import pytest

from firstwords.encoders.basics import release


@pytest.fixture
def digest(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "_ROOT", tmp_path)

    def of(source, file="agents/a.py"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(source)
        return release.code_digest.__wrapped__()

    return of


def test_words_do_not_count_and_behaviour_does(digest):
    code = (
        'class A:\n    """{0}"""\n    about = "{0}"\n    if x > {1}:  # {0}\n        raise E("{0}")'
    )
    first = digest(code.format("one", 1))
    assert digest(code.format("two", 1)) == digest("x = 1", "simulation/report/a.py") == first
    assert len({first, digest(code.format("one", 2)), digest("x = 1", "simulation/a/b.py")}) == 3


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

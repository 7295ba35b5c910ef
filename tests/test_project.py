"""The layout and the docs keep their promises."""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
import yaml

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.report.page import write_report
from firstwords.simulation.scenario import reference

ROOT = Path(__file__).parents[1]
NOTEBOOK = ROOT / "docs/notebook.ipynb"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), NOTEBOOK]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


# Each folder may import those before it.
LAYERS = """scenarios encoders.basics encoders agents.state agents.ears agents.memory
    agents.memories agents
    simulation.results simulation.statistics simulation.summaries.measures simulation.migration
    simulation.schedules simulation.probes simulation.statistics.children simulation.scenario
    simulation.model simulation.workers simulation.folders.record simulation.migration.records
    simulation.folders simulation.summaries simulation.methods simulation.report simulation.running
    simulation.fitting simulation.live simulation.cli simulation""".split()  # noqa: SIM905
OUTSIDE = {
    "mesa": (
        "agents.learner",
        "agents.caregivers.caregiver",
        "simulation.model",
        "simulation.live",
    ),
    "matplotlib": ("simulation.report", "simulation.live"),
    "firstwords.agents.memories.": ("agents", "simulation.fitting"),
}


def within(module, name):
    return f"{module}.".startswith(f"{name}.")


def layer(module):
    return LAYERS.index(max((x for x in LAYERS if within(module, x)), key=len))


def imported(node):
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{x.name}" for x in node.names)
    elif isinstance(node, ast.Import):
        yield from (x.name for x in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield from (name for child in ast.iter_child_nodes(node) for name in imported(child))


def test_imports_go_one_way():
    faults = []
    for file in (
        x
        for top in ("agents", "encoders", "scenarios", "simulation")
        for x in ROOT.glob(f"{top}/**/*.py")
    ):
        module = ".".join(file.relative_to(ROOT).with_suffix("").parts)
        for name in imported(ast.parse(file.read_text("utf-8"))):
            if name.startswith("firstwords.") and layer(name.partition(".")[2]) > layer(module):
                faults.append(f"{module} imports {name}")
            for library, users in OUTSIDE.items():
                if name.startswith(library) and not any(within(module, x) for x in users):
                    faults.append(f"{module} imports {name}")
    assert not faults, "\n".join(faults)


def test_the_reference_page_is_current():
    assert (ROOT / "docs/reference.md").read_text("utf-8") == reference.page(), "make reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"]\((docs/[^)#]*)", (ROOT / "README.md").read_text("utf-8")))
    assert {x.relative_to(ROOT).as_posix() for x in PAGES if x.parent != ROOT} <= listed


@pytest.mark.parametrize(
    "page",
    [
        "infants.md",
        "inside.md",
        "learners.md",
        "planning.md",
        "scenarios.md",
        "speech.md",
        "statistics.md",
        "tutorial.md",
    ],
)
def test_scenario_examples_are_valid(page, speech):
    examples = [x for x in blocks(page, "yaml") if not x.startswith("title:")]
    assert all(load_scenario(speech() | yaml.safe_load(x)).points for x in examples) and examples


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("firstwords.simulation.running.runner.cores", lambda: 1)
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["memory"].heard == names["learner"].memory.heard + 51


@pytest.mark.full_size
def test_the_notebook_runs_and_answers_its_question(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    names = {}
    for cell in json.loads(NOTEBOOK.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            assert not cell["outputs"], "store the notebook without its outputs"
            exec("".join(cell["source"]), names)
    assert names["results"].hypotheses["ci_low"].iloc[0] > 0
    assert names["at_end"]["exploratory"].all()
    assert (tmp_path / "results/clutter-curves.pdf").read_bytes().startswith(b"%PDF")
    assert names["shares"].shape == (5, 12)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R's Rscript on the PATH")
def test_the_r_example_runs_in_r(speech, quick_run, tmp_path):
    quick_run(speech(learners={"delta": {}}), tmp_path / "results/acorns")
    (code,) = blocks("results.md", "r")
    code += "stopifnot(is.logical(m$final), is.numeric(m$value), sum(curves$final) == 4)"
    subprocess.run(["Rscript", "-"], input=code, text=True, cwd=tmp_path, check=True)


@pytest.fixture
def documented(tmp_path, monkeypatch, speech):
    """The docs' own learner, encoder and probe, in a scenario file beside them."""
    learner, check, others, *_ = blocks("extending.md", "python")
    (tmp_path / "my_models.py").write_text(learner + others)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    exec(f"from my_models import *\n{check}", {})
    scenario = speech(sweep={"learners.mine.smoothing": [1, 5]})
    for block in blocks("extending.md", "yaml"):
        scenario |= yaml.safe_load(block)
    scenario["probes"].append({"kind": "accuracy"})
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario))
    yield tmp_path / "s.yaml"
    sys.modules.pop("my_models", None)


def test_the_documented_classes_work_in_parallel_and_in_the_report(documented, quick_run):
    results = quick_run(documented, jobs=2)
    final = results.measures.query("final and group == 'all'").groupby("measure")["value"].min()
    assert (final["accuracy"], final["known"], len(results.runs)) == (1, 4, 8)
    assert "known-known.pdf" in write_report(results).read_text("utf-8")


def test_the_documented_caregivers_work(tmp_path, monkeypatch, speech, quick_run):
    policy, check = blocks("caregivers.md", "python")
    (tmp_path / "my_caregivers.py").write_text(policy)
    monkeypatch.syspath_prepend(tmp_path)
    exec(check, {})
    for block in blocks("caregivers.md", "yaml"):
        example = yaml.safe_load(block.replace("f1", "ann").replace("m1", "bob"))
        assert quick_run(speech(replicates=1) | example).turns()["reacted"].any()


def test_editing_a_class_or_its_helper_never_resumes_stale_results(documented, quick_run):
    module, helper = documented.with_name("my_models.py"), documented.with_name("my_helper.py")
    helper.write_text("RATE = 1")
    module.write_text(module.read_text() + "\nimport my_helper")
    del sys.modules["my_models"]
    folder = quick_run(documented).folder
    helper.write_text("RATE = 2")
    with pytest.raises(InputError, match="Restart Python"):
        quick_run(documented, folder)
    del sys.modules["my_models"], sys.modules["my_helper"]
    with pytest.raises(InputError, match="learners.mine.source_digest"):
        quick_run(documented, folder)
    del sys.modules["my_helper"]

"""Runs and fits get the same promises: no file is lost, and a damaged one is made again."""

import errno
import itertools
import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from firstwords.encoders.basics.release import versions
from firstwords.simulation import InputError, RunsFailed, compare, load_results, load_scenario
from firstwords.simulation.folders.ledger import LEDGER, Ledger
from firstwords.simulation.report.page import write_report
from firstwords.simulation.results import runfile
from firstwords.simulation.workers import tasks


def contents(folder, pattern="**/*"):
    files = (x for x in folder.glob(pattern) if x.is_file() and ".unfinished" not in x.parts)
    return {x.relative_to(folder).as_posix(): x.read_bytes() for x in files if x.name != LEDGER}


def failing(patch, owner, name, after, error=KeyboardInterrupt):
    original, calls = getattr(owner, name), []

    def fail(*arguments):
        calls.append(None)
        if len(calls) > after:
            raise error
        return original(*arguments)

    patch.setattr(owner, name, fail)
    return calls


def test_overwriting_deletes_our_files_and_no_others(study):
    folder = study().folder
    old = set(folder.glob(f"{study.tasks}/*"))
    theirs = [f"{study.tasks}/notes.txt", "corpora/input.csv", ".draft-thesis", "x/run.json"]
    for name in theirs:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("mine")
    study(folder, seed=2, overwrite=True)
    assert all((folder / name).read_text() == "mine" for name in theirs)
    assert not any(x.exists() for x in old) and not (folder / ".unfinished").exists()
    assert not list(folder.glob("**/kept-*"))


@pytest.mark.parametrize("lost", ["nothing", ".*", LEDGER])
@pytest.mark.parametrize("overwrite", [False, True])
def test_an_edit_is_kept_even_in_a_copy_that_lacks_some_files(study, tmp_path, lost, overwrite):
    original = study().folder
    folder = shutil.copytree(original, tmp_path / "copy", ignore=shutil.ignore_patterns(lost))
    assert study.figures(folder) == study.figures(original)
    for name in (study.table, "methods.md"):
        (folder / name).write_text("my notes")
    study(folder, seed=1 + overwrite, overwrite=overwrite)
    kept = {x.name: x.read_bytes() for x in folder.glob("**/kept-*")}
    assert kept[f"kept-1-{study.table}"] == kept["kept-1-methods.md"] == b"my notes"
    assert len(kept) == 2 or (lost, overwrite) == (LEDGER, True)
    fresh = contents(study(seed=1 + overwrite).folder)
    assert {k: x for k, x in contents(folder).items() if "kept-" not in k} == fresh


def test_no_edit_to_a_table_reaches_the_report_or_python(study):
    folder = study(more=True).folder
    before = study.figures(folder), write_report(study.load(folder)).read_bytes()
    for table in folder.glob("*.csv"):
        header, *rows = table.read_text().replace("0.", "7.").splitlines()
        table.write_text("\n".join([header, *rows[::-1]]))
    assert (study.figures(folder), write_report(study.load(folder)).read_bytes()) == before


def test_a_report_leaves_the_users_figures(study):
    folder = study(report=True).folder
    ours = next(folder.glob("figures/*.pdf"))
    theirs = [ours.with_suffix(".py"), ours.with_suffix(".pptx"), ours.with_name("mine.png")]
    for file in (ours, *theirs):
        file.write_text("mine")
    study(folder, seed=2, overwrite=True)
    assert [x.read_text() for x in folder.glob("figures/*")] == ["mine"] * 4
    assert not (folder / "report.html").exists()


def test_whichever_write_fails_the_finished_results_stay_whole(study, tmp_path):
    original = study().folder
    before, full = contents(original), OSError(errno.ENOSPC, "No space left on device")
    for after in itertools.count(0, 3):
        folder = shutil.copytree(original, tmp_path / str(after))
        with pytest.MonkeyPatch.context() as patch:
            failing(patch, Ledger, "enter", after, full)
            try:
                study(folder, seed=2, overwrite=True)
                break
            except OSError:
                assert contents(folder) == before
    assert after > 20 and study.figures(folder) != study.figures(original)


def test_a_kill_at_any_step_of_the_swap_never_mixes_two_studies(study, tmp_path):
    folders = {seed: study(seed=seed).folder for seed in (1, 2)}
    for after in itertools.count(0, 2):
        folder = shutil.copytree(folders[1], tmp_path / str(after))
        with pytest.MonkeyPatch.context() as patch:
            failing(patch, Ledger, "take", after)
            try:
                study(folder, seed=2, overwrite=True)
                break
            except KeyboardInterrupt:
                whole = folders[study.load(folder).record.scenario.seed]
        assert study.figures(folder) == study.figures(whole)
        assert contents(folder, "*.csv").items() <= contents(whole).items()
        assert (folder / "scenario.yaml").exists()
        assert contents(study(folder, seed=2, overwrite=True).folder) == contents(folders[2])
    assert after > 8


def test_an_interrupted_addition_leaves_the_folder_finished_and_goes_on(study):
    folder = study().folder
    before = contents(folder)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        failing(patch, tasks, "_attempt", after=1)
        study(folder, more=True)
    assert contents(folder) == before
    with pytest.MonkeyPatch.context() as patch:
        done = failing(patch, tasks, "_attempt", after=99)
        study(folder, more=True)
    assert len(done) == 3 and study.figures(folder) == study.figures(study(more=True).folder)


def test_an_interrupted_first_attempt_never_looks_finished(study, tmp_path, monkeypatch):
    failing(monkeypatch, tasks, "_attempt", after=2)
    with pytest.raises(KeyboardInterrupt):
        study(tmp_path / "out")
    assert not (tmp_path / "out" / study.table).exists()
    with pytest.raises(InputError, match="not finished"):
        study.load(tmp_path / "out")
    with pytest.raises(InputError, match=f"holds 2 {study.tasks} that this scenario would not"):
        study(tmp_path / "out", seed=2)


def test_failed_tasks_are_named_and_the_old_results_stay(study, monkeypatch):
    folder = study().folder
    before = contents(folder)
    monkeypatch.setattr(tasks, "_attempt", lambda _: tasks.Failure.of(KeyError("a secret")))
    with pytest.raises(RunsFailed, match=f"4 of 4 {study.tasks} failed.*as they were"):
        study(folder, seed=2, overwrite=True)
    assert contents(folder) == before
    assert json.loads((folder / ".unfinished" / study.record).read_text())["failures"][0].endswith(
        ": KeyError"
    )


def flipped(content):
    middle = len(content) // 2
    return (
        content[:middle] + bytes(x ^ 0xFF for x in content[middle:][:90]) + content[middle + 90 :]
    )


def test_the_same_command_mends_any_damaged_file(study):
    folder = study().folder
    before = contents(folder)
    damages = itertools.cycle([flipped, lambda x: x[: len(x) // 3], lambda x: bytes(len(x))])
    for name in {Path(x).parts[0]: x for x in before if x != ".lock"}.values():
        (folder / name).write_bytes(next(damages)(before[name]))
        assert before.items() <= contents(study(folder).folder).items(), name


@pytest.mark.parametrize("pattern", ["runs/*", "corpora/*", "run.json"])
def test_a_damaged_file_is_named(speech, quick_run, pattern):
    folder = quick_run(speech(learners={"delta": {}})).folder
    file = next(folder.glob(pattern))
    file.write_bytes(flipped(file.read_bytes()))
    with pytest.raises(InputError, match=f"{file.name} is missing or damaged"):
        results = load_results(folder)
        results.order(), compare(results, compare={"schedule": ["mixed", "blocked"]})
        [results.file(key).arrays("") for key in results.runs["key"]]


def test_a_record_that_lacks_a_part_is_damaged_and_no_dead_end(study):
    folder = study().folder
    record = json.loads((folder / study.record).read_text())
    del record["scenario"]["seed"]
    (folder / study.record).write_text(json.dumps(record))
    (folder / f".{study.record}").unlink()
    with pytest.raises(InputError, match="at scenario.seed"):
        study.load(folder)
    with pytest.raises(InputError, match="is damaged.*--overwrite"):
        study(folder)
    assert study(folder, overwrite=True).record.status == "finished"


def test_a_folder_that_is_not_ours_or_is_in_use_is_left_alone(study, tmp_path):
    (tmp_path / "thesis.docx").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        study(tmp_path, overwrite=True)
    (tmp_path / study.record).write_text('{"format": 1}')
    with pytest.raises(InputError, match="did not write it"):
        study(tmp_path, overwrite=True)
    (tmp_path / study.record).rename(tmp_path / ({"run.json", "fit.json"} - {study.record}).pop())
    with pytest.raises(InputError, match="holds the results of"):
        study(tmp_path, overwrite=True)
    with FileLock(tmp_path / "busy" / ".lock"), pytest.raises(InputError, match="another run"):
        study(tmp_path / "busy")


def test_tables_without_their_tasks_are_kept(study):
    folder = study().folder
    shutil.rmtree(folder / study.tasks)
    with pytest.raises(InputError, match="changed: seed.*--overwrite"):
        study(folder, seed=2)


def test_other_code_never_resumes_and_a_rerun_keeps_the_report(study, monkeypatch):
    folder = study().folder
    Ledger(folder).write("report.html", b"drawn")
    assert (study(folder).folder / "report.html").exists()
    monkeypatch.setitem(versions(), "numba", "0.1")
    with pytest.raises(InputError, match="versions.numba"):
        study(folder)


def test_a_study_can_replace_itself_from_its_own_scenario_and_inputs(study, tmp_path):
    figure = {"label": "a", "value": 0.5}
    (tmp_path / "mine.yaml").write_text(json.dumps({"title": "ours", "figures": [figure]}))
    folder = study(scenario=study.scenario() | {"published": str(tmp_path / "mine.yaml")}).folder
    (tmp_path / "mine.yaml").unlink()
    before = contents(folder)
    assert "inputs/mine.yaml" in before
    study(folder, folder / "scenario.yaml", overwrite=True)
    named = {study.record, f".{study.record}", "places.json", "fitted.yaml"}  # after its file
    assert {k for k, x in before.items() if contents(folder).get(k) != x} <= named


@pytest.mark.parametrize("how", ["the same folder", "overwriting", "a repeat"])
def test_replicates_that_come_after_a_verdict_are_recorded(speech, quick_run, tmp_path, how):
    asked = [{"compare": {"schedule": ["mixed", "blocked"]}}]
    first = quick_run(speech(learners={"delta": {}}, hypotheses=asked))
    assert "first finished" not in str(first.hypotheses["notes"][0])
    source = first.folder / ("" if how == "a repeat" else "scenario.yaml")
    out = tmp_path / "again" if how == "a repeat" else first.folder
    for _ in range(2):  # and it is not forgotten
        larger = load_scenario(source, overrides={"replicates": 3})
        results = quick_run(larger, out, overwrite=how == "overwriting")
        for text in (results.hypotheses["notes"][0], (out / "methods.md").read_text("utf-8")):
            assert "first finished with 2 replicates, and grew to 3" in text


@pytest.mark.parametrize("again", [{"seed": 2}, {"replicates": 4}])
def test_results_that_replace_others_get_their_report(speech, quick_run, monkeypatch, again):
    monkeypatch.setattr(runfile, "_SMALL", 0)  # so that nothing is read from memory
    asked = {"compare": {"schedule": ["mixed", "blocked"]}}
    hypotheses = [asked | {"at": 32}, asked | {"over": "curve"}]
    scenario = speech(replicates=3, hypotheses=hypotheses)
    folder = quick_run(scenario).folder
    results = quick_run(scenario | again, folder, overwrite="seed" in again, report=True)
    assert results.hypotheses["verdict"][0][:40] in (folder / "report.html").read_text("utf-8")

"""measures.csv is the same wherever the runs are done, and whatever dies on the way."""

import os
import pickle
import subprocess
import sys
import textwrap
from contextlib import closing

import loky
import pytest
import yaml
from distributed import LocalCluster

from firstwords.encoders.basics.release import unlike, versions
from firstwords.simulation import InputError, RunsFailed, load_results
from firstwords.simulation.workers import pools as workers
from firstwords.simulation.workers import tasks

# NMF, but the process is killed in its third run while the file `kill` exists.
MORTAL = """
    import os
    from collections import Counter
    from pathlib import Path
    from firstwords.agents.memories.nmf import NMF

    HERE = Path(__file__).parent
    begun = Counter()  # by process, since a forked worker inherits it

    class Mortal(NMF):
        def learn(self, utterance):
            begun[os.getpid()] += self.heard == 0
            if (HERE / "always").exists() and self.options.columns == 3:
                os._exit(1)
            if begun[os.getpid()] == 3 and self.heard == 50:
                try:
                    (HERE / "kill").unlink()
                except FileNotFoundError:
                    pass
                else:
                    os._exit(1)
            super().learn(utterance)
"""


@pytest.fixture
def study(tmp_path, speech, quick_run):
    """A scenario file with that learner, and its table when nothing goes wrong."""
    module = f"mortal_{tmp_path.name}"
    (tmp_path / f"{module}.py").write_text(textwrap.dedent(MORTAL))
    learners = {"nmf": {"kind": f"{module}:Mortal", "columns": 12}}
    probes = [{"kind": "accuracy", "every": 32}, {"kind": "clusters", "every": 64}]
    schedules = {
        "mixed": {"caregiver": "repeat-errors", "repeat": True},
        "blocked": {"order": "blocked"},
    }
    file = tmp_path / "study.yaml"
    file.write_text(
        yaml.safe_dump(speech(replicates=4, learners=learners, probes=probes, schedules=schedules))
    )
    return file, table(quick_run(file))


def table(results):
    return (results.folder / "measures.csv").read_bytes()


def test_two_jobs_and_a_killed_worker_change_nothing(study, quick_run, tmp_path):
    file, expected = study
    (tmp_path / "kill").touch()
    assert table(quick_run(file, jobs=2)) == expected
    assert not (tmp_path / "kill").exists()


def test_a_run_that_always_kills_its_worker_fails_alone(study, quick_run, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_DEATHS", 2)  # each costs new processes
    file, _ = study
    scenario = yaml.safe_load(file.read_text())
    scenario |= {"replicates": 1, "schedules": {"mixed": {}}, "probes": [{"kind": "accuracy"}]}
    file.write_text(yaml.safe_dump(scenario | {"sweep": {"learners.nmf.columns": [9, 12, 3]}}))
    (tmp_path / "always").touch()
    with pytest.raises(RunsFailed, match="1 of 3(.|\n)*columns 3, replicate 1: its worker died"):
        quick_run(file, tmp_path / "out", jobs=2)
    assert len(load_results(tmp_path / "out", partial=True).runs) == 2


def test_a_killed_run_resumes_under_another_hash_seed(study, tmp_path):
    file, expected = study
    command = [sys.executable, "-c", "from firstwords.simulation.cli import app; app()"]
    command += ["run", file, "--out", tmp_path / "out", "--jobs", "1", "--no-report"]
    (tmp_path / "kill").touch()
    assert subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "1"}).returncode == 1
    assert len(load_results(tmp_path / "out", partial=True).runs) == 2
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "2"}, check=True)
    assert table(load_results(tmp_path / "out")) == expected


def test_the_command_forks_its_workers_and_outlives_their_deaths(study, tmp_path):
    file, expected = study
    (tmp_path / "kill").touch()
    start = "import os; os.register_at_fork(after_in_parent=lambda: print('forked'));"
    start += "from firstwords.simulation.cli import app; app()"
    command = [sys.executable, "-W", "error", "-c", start, "run", file, "--out", tmp_path / "out"]
    done = subprocess.run([*command, "--jobs", "2", "--no-report"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert ("forked" in done.stdout) == (sys.platform == "linux")
    assert table(load_results(tmp_path / "out")) == expected
    assert not (tmp_path / "kill").exists()


def test_workers_leave_when_their_parent_is_killed():
    script = """
        import os, psutil
        from firstwords.simulation.workers.pools import Processes, Task
        pool = Processes(2, [])
        list(pool.do([Task(max, 1, 2)]))
        print(*(x.pid for x in psutil.Process().children()), flush=True)
        os.kill(os.getpid(), 9)
    """
    # The pipe closes only when the last process that holds it has gone.
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)], capture_output=True, timeout=600
    )
    assert done.returncode == -9 and len(done.stdout.split()) >= 2


def test_short_tasks_come_back_under_their_own_numbers():
    with closing(workers.Processes(2, [])) as pool:
        found = dict(pool.do([workers.Task(divmod, i, i % 7) for i in range(300)]))
    assert all(found[i] == divmod(i, i % 7) for i in range(300) if i % 7)
    assert all("zero" in found[i].cause for i in range(0, 300, 7))


def test_a_batch_that_proves_slow_hands_the_rest_back(monkeypatch):
    monkeypatch.setattr(tasks, "BATCH_SECONDS", 0)
    packed = tasks.pack(*(workers.Task(max, i, None) for i in range(3)))
    outcomes, _ = tasks.attempt_batch(packed, [pickle.dumps(1)] * 3, versions())
    assert outcomes == [1]


def test_loky_has_the_limit_that_we_lift():
    assert isinstance(loky.process_executor._MAX_MEMORY_LEAK_SIZE, int)


def test_a_dask_cluster_changes_nothing_even_if_a_worker_dies(
    study, quick_run, tmp_path, monkeypatch
):
    file, expected = study
    (tmp_path / "kill").touch()
    # The workers get a cache of their own, where nothing may be encoded: they need no corpus.
    apart = {"FIRSTWORDS_CACHE": str(tmp_path / "theirs")}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        env=apart,
    ) as cluster:
        assert table(quick_run(file, jobs=None, scheduler=cluster.scheduler_address)) == expected
        monkeypatch.setitem(versions(), "numpy", "1.0")
        with pytest.raises(InputError, match=r"has numpy .* \(here 1.0\)"):
            quick_run(file, jobs=None, scheduler=cluster.scheduler_address)
    assert not (tmp_path / "kill").exists()
    assert {x.name for x in tmp_path.glob("theirs/*")} <= {"code"}


def test_jobs_and_a_scheduler_do_not_go_together(speech, quick_run):
    with pytest.raises(InputError, match="--scheduler"):
        quick_run(speech(), jobs=2, scheduler="tcp://127.0.0.1:1")


def test_only_pythons_patch_level_may_differ():
    ours = {"python": "3.11.7", "scipy": "1.15.1"}
    assert not unlike(ours, ours | {"python": "3.11.9"})
    assert unlike(ours, {"python": "3.12.7", "scipy": "1.15.2"}).count("here") == 2

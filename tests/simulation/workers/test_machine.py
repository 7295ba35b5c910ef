import pytest

from firstwords.simulation import InputError
from firstwords.simulation.running import objections
from firstwords.simulation.workers.machine import cgroup_limits, slurm_limits


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/slurm/job/step", {"slurm/job/step/memory.max": "max", "slurm/memory.max": "700"}),
        ("0::/", {"memory.max": "700", "other/memory.max": "5"}),
        ("5:cpu:/a\n4:memory:/job/step", {"memory/job/memory.limit_in_bytes": "700"}),
    ],
)
def test_the_limit_of_any_group_above_is_seen(tmp_path, membership, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert list(cgroup_limits(tmp_path)) == [700]


def test_slurms_grant_is_seen():
    assert list(slurm_limits({"SLURM_MEM_PER_NODE": "3"})) == [3 * 2**20]
    assert list(slurm_limits({"SLURM_MEM_PER_CPU": "3", "SLURM_CPUS_ON_NODE": "4"})) == [12 * 2**20]
    assert not list(slurm_limits({"SLURM_MEM_PER_NODE": "0"}))


def test_a_run_that_cannot_fit_is_refused(speech, quick_run, monkeypatch):
    monkeypatch.setattr(objections, "memory_limit", lambda: 2**27)
    with pytest.raises(InputError, match="job has 0.1 GB"):
        quick_run(speech())


@pytest.mark.parametrize(
    "schedule",
    [
        {"stages": [{"utterances": 10_500_000}] * 2},
        {"tokens": 90_000_000},
        {"stages": [{"utterances": 10}, {"tokens": 80_000_000}]},
    ],
)
def test_too_long_a_schedule_is_refused(quick_run, speech, schedule):
    with pytest.raises(InputError, match="limit is 20,000,000"):
        quick_run(speech(corpus={"kind": "trials"}, schedules={"s": schedule | {"repeat": True}}))

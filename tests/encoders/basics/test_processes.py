import os
import subprocess
import sys
import textwrap

import psutil
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.processes import side_by_side, using_jobs

LONG = 100  # seconds


def test_short_work_and_a_single_job_stay_in_this_process():
    for jobs, seconds in ((2, 0.01), (1, LONG)):
        with using_jobs(jobs):
            assert set(side_by_side(lambda _: os.getpid(), range(5), seconds)) == {os.getpid()}


def test_results_come_in_order_until_an_error_and_no_process_is_left():
    def work(number):
        if number == 30:
            raise InputError("thirty")
        return number, os.getpid()

    done = []
    with using_jobs(2), pytest.raises(InputError, match="thirty"):
        for result in side_by_side(work, range(50), LONG):
            done.append(result)
    numbers, workers = zip(*done, strict=True)
    assert numbers == tuple(range(30))
    assert not any(map(psutil.pid_exists, workers))


def test_a_librarys_progress_bar_in_a_fresh_worker_leaves_no_warning():
    script = """
        from firstwords.encoders.basics import processes
        processes.can_fork = lambda: False
        pool = processes.new_pool(1)
        pool.submit(exec, "import tqdm; tqdm.tqdm(disable=True)").result()
        pool.shutdown(kill_workers=True)
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""

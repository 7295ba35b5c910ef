import subprocess
import sys

import pytest

from firstwords.agents.memories import KINDS
from firstwords.simulation import load_scenario
from firstwords.simulation.running.compiling import compile_kernels

# A process of its own, since only one without threads is forked.
IN_A_COMMAND = """
import os, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import firstwords as fw
from firstwords.simulation.running import compiling

compiling.has_any_compiled = lambda: False
scenario = fw.load_scenario("acorns")
compiling.compile_kernels = lambda learners: print(*(x.kind for x in learners), flush=True)
with compiling.compiling_meanwhile(scenario, jobs=2):
    pass
compiling.compile_kernels = lambda learners: time.sleep(10**6)
with compiling.compiling_meanwhile(scenario, jobs=2):
    raise SystemExit("bad input")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_another_process_compiles_and_an_error_does_not_wait_for_it():
    command = [sys.executable, "-c", IN_A_COMMAND]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (done.stdout, done.stderr) == ("nmf\n", "bad input\n")


def test_every_kind_can_be_compiled_without_a_corpus(text):
    learners = load_scenario(text(learners={kind: {} for kind in KINDS})).points[0].learners
    kinds = []
    compile_kernels(kinds.append(each.kind) or each for each in learners.values())
    assert kinds == list(KINDS)

"""Filling numba's cache before the workers start, so that each need not compile the kernels."""

import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.kernels import has_any_compiled
from firstwords.encoders.basics.processes import can_fork, cores
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.scenario.components import Component
from firstwords.simulation.scenario.scenario import Scenario


def compile_kernels(learners: Iterable[Component]) -> None:
    """Each kind of ours learns and answers one utterance."""
    utterance = Utterance.from_words("a b", ["b"])
    for kind in dict.fromkeys(learner.cls for learner in learners if not learner.source):
        memory = kind()
        with suppress(InputError):  # as when it hears only frames
            memory.learn(utterance)
            if isinstance(memory, KeywordScores):
                memory.keyword_scores(utterance)


@contextmanager
def compiling_meanwhile(scenario: Scenario, jobs: int | None) -> Iterator[None]:
    """On the first run after installing, another core compiles while the corpus is prepared."""
    if has_any_compiled() or (jobs or cores()) == 1 or not can_fork():
        yield
        return

    def compile_quietly() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the command itself answers Ctrl+C
        compile_kernels(each for point in scenario.points for each in point.learners.values())

    compiler = multiprocessing.get_context("fork").Process(target=compile_quietly)
    compiler.start()
    try:
        yield
    except BaseException:
        compiler.kill()
        raise
    finally:
        compiler.join()

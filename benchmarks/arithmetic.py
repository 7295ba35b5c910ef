"""How near the NMF test kernel comes to one core's float32 peak."""

import numba
import numpy as np
from timing import fastest

from firstwords.agents.memories import nmf_kernel
from firstwords.agents.memories.lanes import LANES, add_folded, load, multiply_add, spread
from firstwords.agents.memories.nmf import NMF
from firstwords.encoders.utterance import Utterance


@numba.njit
def _multiply_adds(values: np.ndarray, repeats: int) -> None:
    """Three independent chains in registers, which is enough to keep every unit busy."""
    a, b, c = load(values, 0), load(values, LANES), load(values, 2 * LANES)
    x, y = spread(values[0]), spread(values[1])
    for _ in range(repeats):
        a, b, c = multiply_add(a, x, y), multiply_add(b, x, y), multiply_add(c, x, y)
    add_folded(values, 0, multiply_add(a, b, c), x)


def report(memory: NMF, questions: list[Utterance]) -> str:
    repeats, total = 2_000_000, memory.mass.sum(axis=0)
    blocks = [
        (memory.K, memory.index.find(x.features), x.features.copy(), x.counts.astype(float))
        for x in questions
    ]

    def infer(iterations: int) -> None:
        for block in blocks:
            nmf_kernel.infer(*block, 1 / total, total / memory.mass[0], iterations, 0, 0.003)

    (peak, _), (whole, _), (gathering, _) = fastest(
        lambda: _multiply_adds(np.full(3 * LANES, 0.5, np.float32), repeats),
        lambda: infer(30),
        lambda: infer(0),
        rounds=30,
    )
    most = 2 * 3 * LANES * repeats / peak / 1e9
    work = 30 * 4 * 70 * sum(len(x.features) for x in questions) / 1e9
    return (
        f"One core's measured float32 peak is {most:.0f} GFLOP/s. The test kernel's iterations run "
        f"at {work / (whole - gathering):.0f} ({work / (whole - gathering) / most:.0%}); with the "
        f"gathering of its rows, at {work / whole:.0f} ({work / whole / most:.0%})."
    )

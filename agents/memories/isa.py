"""Incremental Semantic Analysis (Baroni, Lenci and Onnis)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from firstwords.agents.memories import isa_kernel
from firstwords.agents.memories.histories import Dimensions, Histories, HistoryOptions
from firstwords.encoders.basics.describing import Label, on_text
from firstwords.encoders.basics.errors import InputError

# A history this many times longer than signatures alone could make it is feeding on itself.
_RUNAWAY = 10


class ISA(Histories):
    """Incremental Semantic Analysis: h_t += i (m_c h_c + (1 - m_c) s_c), m_c = exp(-count_c / km).

    count_c is how often c has been heard when the target's window is complete.
    """

    about = (
        "It used Incremental Semantic Analysis {@baroni2007}. A target's vector accumulated a "
        "blend of each context's sparse random signature and that context's own vector, whose "
        "share decayed exponentially with the context's frequency."
    )
    tuned = "are the settings that did best on the Lara corpus in the ISA paper"

    class Options(HistoryOptions):
        dimensions: Dimensions = 1800
        """The length of signatures and histories."""
        impact: Annotated[float, Field(ge=1e-9, le=1), Label("the impact rate", when=on_text)] = (
            0.003
        )
        """i, the impact rate."""
        km: Annotated[float, Field(gt=0, le=1e6), Label("the decay constant", unit="km")] = 100
        """The count at which a context's history has 1/e of its first influence."""

    options: Options

    def _weighting(self) -> tuple[float, np.ndarray]:
        counts = np.arange(int(-np.log(isa_kernel.NEGLIGIBLE) * self.options.km) + 1)
        return self.options.impact, np.exp(-counts / self.options.km)

    def _hear(self, rows: np.ndarray, offsets: np.ndarray, breaks: np.ndarray) -> None:
        super()._hear(rows, offsets, breaks)
        options = self.options
        per_token = options.impact * 2 * options.window * options.nonzeros**0.5
        touched = np.flatnonzero(np.bincount(rows)) if len(rows) > 100 else rows
        growth = isa_kernel.lengths(self.histories, touched) / (per_token * self.frequency[touched])
        # Written so that NaN fails too.
        if not (growth < _RUNAWAY).all():
            raise InputError(
                f"ISA's vectors are diverging: a history is over {_RUNAWAY} times as long as "
                f"signatures alone could make it. Lower impact (now {options.impact:g}) or km "
                f"(now {options.km:g})."
            )

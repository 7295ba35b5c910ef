"""Each browser tab's run. A tab asks for a step by its number, so asking twice does no harm, and
nothing is computed for a tab that has stopped asking."""

from collections import OrderedDict
from threading import Lock
from typing import Annotated, Any

from pydantic import BaseModel, Field

from firstwords.simulation.live.panels import panels
from firstwords.simulation.live.playback import Playback, find
from firstwords.simulation.running.plan import Plan
from firstwords.simulation.workers.pools import one_thread

_MOST_TABS = 8  # whose runs stay in memory; another's is played again up to its step


class Request(BaseModel):
    tab: str
    chosen: dict[str, str] = {}
    step: Annotated[int, Field(ge=0)] | None = None  # None, if the tab has closed


class Tabs:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._runs: OrderedDict[str, Playback] = OrderedDict()
        self._latest: dict[str, Request] = {}
        self._lock = Lock()  # the runs share datasets, which are not made for threads

    def answer(self, request: Request) -> dict[str, Any]:
        """The tab's run at that step, unless it asks for another meanwhile."""
        self._latest[request.tab] = request
        with self._lock, one_thread():
            planned, playback = find(self.plan, request.chosen), self._runs.pop(request.tab, None)
            step = -1 if request.step is None else request.step
            if playback and (playback.planned is not planned or playback.steps > step):
                playback.close()
                playback = None
            if request.step is None:
                self._latest.pop(request.tab, None)
                return {}
            playback = playback or Playback(planned)
            self._runs[request.tab] = playback
            if len(self._runs) > _MOST_TABS:
                self._runs.popitem(last=False)[1].close()
            while playback.running and playback.steps < request.step:
                if self._latest.get(request.tab) is not request:
                    return {}
                playback.step()
            page = panels(playback)
            return {"html": page, "step": playback.steps, "running": playback.running}

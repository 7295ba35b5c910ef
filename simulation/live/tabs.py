"""Each browser tab's run. A tab asks for a step by its number, so asking twice does no harm, and
nothing is computed for a tab that has stopped asking."""

from collections import OrderedDict
from threading import Lock
from typing import Annotated, Any

from pydantic import BaseModel, Field

from firstwords.simulation.live.panels import panels
from firstwords.simulation.live.playback import Playback, find
from firstwords.simulation.running.plan import Plan, Planned
from firstwords.simulation.workers.tasks import one_thread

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
            if request.step is None:
                self._latest.pop(request.tab, None)
                self._close(request.tab)
                return {}
            playback = self._playback(request.tab, find(self.plan, request.chosen), request.step)
            while playback.running and playback.steps < request.step:
                if self._latest.get(request.tab) is not request:
                    return {}
                playback.step()
            page = panels(playback)
            return {"html": page, "step": playback.steps, "running": playback.running}

    def _playback(self, tab: str, planned: Planned, step: int) -> Playback:
        """The tab's own, if it can go on from there to that step, and otherwise a new one."""
        playback = self._runs.get(tab)
        if not playback or playback.planned is not planned or playback.steps > step:
            self._close(tab)
            self._runs[tab] = Playback(planned)
        self._runs.move_to_end(tab)
        if len(self._runs) > _MOST_TABS:
            longest_unused = next(iter(self._runs))
            self._close(longest_unused)
        return self._runs[tab]

    def _close(self, tab: str) -> None:
        if tab in self._runs:
            self._runs.pop(tab).close()

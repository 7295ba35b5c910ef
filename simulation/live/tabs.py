"""Each browser tab's run. A tab asks for a step by its number, so asking twice does no harm, and
nothing is computed for a tab that has stopped asking."""

import time
from collections import OrderedDict
from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from firstwords.simulation.live.findings import Findings, findings_of
from firstwords.simulation.live.menus import find, levels_of
from firstwords.simulation.live.panels import probe_panel, run_panel
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.running.plan import Plan, Planned
from firstwords.simulation.workers.tasks import one_thread

_MOST_TABS = 8  # whose runs stay in memory; another's is played again up to its step
_PATIENCE = 0.5  # seconds, after which a tab is told how far its run has come, and may ask again


class StepRequest(BaseModel):
    wants: Literal["step"] = "step"
    tab: str
    chosen: dict[str, str] = {}
    step: Annotated[int, Field(ge=0)]


class ProbeRequest(BaseModel):
    wants: Literal["probe"] = "probe"
    tab: str
    probe: str
    figures: list[str] = []  # the names of those that are on the screen


class CloseRequest(BaseModel):
    wants: Literal["close"] = "close"
    tab: str


Request = StepRequest | ProbeRequest | CloseRequest
REQUESTS: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="wants")])


@dataclass
class _Tab:
    playback: Playback
    findings: dict[str, Findings] = field(default_factory=dict)  # of each probe, as last asked for


class Tabs:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._tabs: OrderedDict[str, _Tab] = OrderedDict()
        self._lock = Lock()  # neither the runs' datasets nor matplotlib are made for threads

    def answer(self, request: Request) -> dict[str, Any]:
        with self._lock, one_thread():
            if isinstance(request, StepRequest):
                return self._step(request)
            if isinstance(request, ProbeRequest):
                return self._probe(request)
            self._close(request.tab)
            return {}

    def _step(self, request: StepRequest) -> dict[str, Any]:
        """The tab's run at that step or, if that takes long, on the way there."""
        playback = self._playback(request.tab, find(self.plan, request.chosen), request.step)
        deadline = time.monotonic() + _PATIENCE
        while playback.running and playback.steps < request.step:
            playback.step()
            if time.monotonic() > deadline:
                break
        return {
            "html": run_panel(playback),
            "step": playback.steps,
            "running": playback.running,
            "failed": bool(playback.error),
            "levels": levels_of(playback.planned),
            "looks": _looks_taken(playback.watch) if playback.started else [],
        }

    def _probe(self, request: ProbeRequest) -> dict[str, Any]:
        """One probe's panel. There is none if the tab's run is no longer in memory."""
        tab = self._tabs.get(request.tab)
        name = request.probe
        if not (tab and tab.playback.started and name in tab.playback.watch.probes):
            return {}
        findings = tab.findings.get(name)
        if not findings or findings.looks != tab.playback.watch.looks[name]:
            findings = tab.findings[name] = findings_of(tab.playback, name)
        findings.draw(request.figures)
        return {"html": probe_panel(tab.playback, name, findings), "looks": findings.looks}

    def _playback(self, tab: str, planned: Planned, step: int) -> Playback:
        """The tab's own, if it can go on from there to that step, and otherwise a new one."""
        kept = self._tabs.get(tab)
        if not kept or kept.playback.planned is not planned or kept.playback.steps > step:
            self._close(tab)
            self._tabs[tab] = _Tab(Playback(self.plan, planned))
        self._tabs.move_to_end(tab)
        if len(self._tabs) > _MOST_TABS:
            longest_unused = next(iter(self._tabs))
            self._close(longest_unused)
        return self._tabs[tab].playback

    def _close(self, tab: str) -> None:
        if tab in self._tabs:
            self._tabs.pop(tab).playback.close()


def _looks_taken(watch: Watch) -> list[tuple[str, int]]:
    """By each probe, in the page's order. Those that wait for the end come last."""
    names = sorted(watch.probes, key=lambda name: len(watch.probes[name].moments) == 1)
    return [(name, watch.looks[name]) for name in names]

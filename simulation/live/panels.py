"""The page and its panels, as HTML. The templates escape everything, so users' text stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from firstwords.encoders.basics.notes import written
from firstwords.simulation.live.findings import Findings, time_of, title_of
from firstwords.simulation.live.menus import menus_of
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.live.utterances import answers_tell, latest_first
from firstwords.simulation.report.typesetting import text_and_code
from firstwords.simulation.running.plan import Plan

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters.update(
    text_and_code=text_and_code, thousands="{:,}".format, time_of=time_of, written=written
)


def page(plan: Plan) -> str:
    """The controls, and a place for the panels."""
    template = _TEMPLATES.get_template("page.html.jinja")
    return template.render(name=plan.scenario.name, menus=menus_of(plan))


def run_panel(playback: Playback) -> str:
    """How far the run has come, and its latest utterances."""
    return _TEMPLATES.get_template("run.html.jinja").render(
        playback=playback,
        run=playback.run,
        corpus=playback.corpus,
        recent=latest_first(playback) if playback.started else [],
        answers=playback.started and answers_tell(playback),
    )


def probe_panel(playback: Playback, name: str, findings: Findings) -> str:
    coming = playback.watch.probes[name].moments[findings.looks :]
    quantities = playback.run.point.probes[name].measures.values()
    return _TEMPLATES.get_template("probe.html.jinja").render(
        title=title_of(playback, name),
        findings=findings,
        next_look=coming[0] if coming else None,
        has_extra_looks=name in playback.with_extra_looks,
        subjects=next((quantity.subjects for quantity in quantities if quantity.subjects), ""),
    )


def forwarding_page(address: str) -> str:
    return _TEMPLATES.get_template("forward.html.jinja").render(address=address)

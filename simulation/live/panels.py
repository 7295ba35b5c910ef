"""The page, as HTML. The templates escape everything, so users' text stays text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from firstwords.agents.caregivers.policy import Turn
from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.tags import lemma
from firstwords.simulation.live.curve import Trace, curve_png, lines_of
from firstwords.simulation.live.inside import matrix_of, nearest_words
from firstwords.simulation.live.own_figures import own_sections
from firstwords.simulation.live.playback import Playback, choices
from firstwords.simulation.live.probe_view import measures_so_far
from firstwords.simulation.report.elements import Section
from firstwords.simulation.running.plan import Plan
from firstwords.simulation.scenario.plugins import running_users_code
from firstwords.simulation.statistics.numbers import number

_RECENT = 6
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters["number"] = number


@dataclass(frozen=True)
class RecentUtterance:
    number: int
    speaker: str
    text: str
    turn: Turn | None


@dataclass(frozen=True)
class Probed:
    """What the probes have found so far."""

    lines: list[Trace]
    curve: str  # a PNG of the lines, in base 64
    sections: list[Section]


def page(plan: Plan) -> str:
    """The controls, and a place for the panels."""
    template = _TEMPLATES.get_template("page.html.jinja")
    return template.render(name=plan.scenario.name, menus=choices(plan))


def panels(playback: Playback) -> str:
    shown: dict[str, Any] = {"started": False}
    # A run that fails later still shows how far it came.
    if playback.steps or not playback.error:
        try:
            with running_users_code():
                shown = _contents(playback)
        except InputError as error:
            playback.error = playback.error or str(error)
    template = _TEMPLATES.get_template("panels.html.jinja")
    return template.render(playback=playback, run=playback.run, **shown)


def _contents(playback: Playback) -> dict[str, Any]:
    heard = playback.simulation.heard
    latest_first = reversed(range(max(0, heard - _RECENT), heard))
    return {
        "started": True,
        "heard": heard,
        "recent": [_said(playback, position) for position in latest_first],
        "answers": isinstance(playback.watch.memory, KeywordScores),
        "probed": playback.since_last_look(_probed),
        "next_look": playback.watch.next_look(),
        "matrix": matrix_of(playback),
        "nearest": nearest_words(playback),
    }


def _probed(playback: Playback) -> Probed:
    measures = measures_so_far(playback)
    lines = lines_of(measures)
    curve = curve_png(lines, playback) if lines else ""
    return Probed(lines, curve, own_sections(playback, measures))


def _said(playback: Playback, position: int) -> RecentUtterance:
    corpus = playback.corpus
    row = int(playback.watch.record.rows[position])
    facts = corpus.table.iloc[row]
    tokens = corpus.symbols[row] if corpus.medium == "text" else ()
    spelt = " ".join(map(lemma, tokens) if corpus.tagged else tokens)
    text = facts.get("text") or spelt or f"[{facts['id']}]"
    turns = playback.watch.turns
    return RecentUtterance(position + 1, facts["speaker"], text, turns[position] if turns else None)

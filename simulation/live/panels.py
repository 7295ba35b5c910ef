"""The page, as HTML. The templates escape everything, so users' text stays text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from firstwords.agents.caregivers.policy import Turn
from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.tags import lemma
from firstwords.simulation.live.curve import Line, lines_of, picture
from firstwords.simulation.live.inside import matrix_of, nearest_words
from firstwords.simulation.live.playback import Playback, choices
from firstwords.simulation.running.plan import Plan
from firstwords.simulation.scenario.plugins import running_users_code

_RECENT = 6
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)


@dataclass(frozen=True)
class Said:
    number: int
    speaker: str
    text: str
    turn: Turn | None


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
    heard, watch = playback.simulation.heard, playback.watch
    lines, curve = playback.since_last_look(_curve)
    return {
        "started": True,
        "heard": heard,
        "recent": [_said(playback, i) for i in range(heard)[: -_RECENT - 1 : -1]],
        "answers": isinstance(watch.memory, KeywordScores),
        "lines": lines,
        "curve": curve,
        "next_look": watch.next_look(),
        "matrix": matrix_of(playback),
        "nearest": nearest_words(playback),
    }


def _curve(playback: Playback) -> tuple[list[Line], str]:
    lines = lines_of(playback)
    return lines, picture(lines, playback) if lines else ""


def _said(playback: Playback, i: int) -> Said:
    corpus, watch = playback.corpus, playback.watch
    row = int(watch.record.rows[i])
    facts = corpus.table.iloc[row]
    tokens = corpus.symbols[row] if corpus.medium == "text" else ()
    spelt = " ".join(map(lemma, tokens) if corpus.tagged else tokens)
    text = facts.get("text") or spelt or f"[{facts['id']}]"
    return Said(i + 1, facts["speaker"], text, watch.turns[i] if watch.turns else None)

"""What was just said, what was in view, and what the learner made of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from firstwords.agents.caregivers.policy import Keywords, Turn
from firstwords.agents.memory import KeywordScores
from firstwords.encoders.corpora.tags import lemma
from firstwords.simulation.live.playback import Playback

_RECENT = 5


class Cue(NamedTuple):
    name: str
    things: list[str]  # those in view that it picks out
    heeded: bool


@dataclass(frozen=True)
class Said:
    """One utterance. There is a `turn` only if the corpus has keywords or a caregiver reacts."""

    number: int
    text: str
    setting: dict[str, str]  # such as its speaker and its stage
    keywords: Keywords  # the corpus's own, whatever was put in view
    turn: Turn | None
    cues: list[Cue]
    thumbnails: dict[str, str]


def latest_first(playback: Playback) -> list[Said]:
    heard = playback.simulation.heard
    positions = range(max(0, heard - _RECENT), heard)
    return [_said(playback, position) for position in reversed(positions)]


def answers_tell(playback: Playback) -> bool:
    """Whether an utterance's keywords are its right answer, as a test or a caregiver takes them.

    In a corpus of scenes they are only what lay about, and naming those shows no learning.
    """
    if not isinstance(playback.watch.memory, KeywordScores):
        return False
    dataset = playback.planned.dataset
    held_out = np.concatenate([dataset.rows("dev"), dataset.rows("test")])
    is_tested = playback.corpus.main_keywords[held_out].any()
    return bool(is_tested or playback.run.point.reacts(playback.run.schedule))


def _said(playback: Playback, position: int) -> Said:
    row = int(playback.watch.record.rows[position])
    turns = playback.watch.turns
    turn = turns[position] if turns else None
    return Said(
        number=position + 1,
        text=_text(playback, row),
        setting=_setting(playback, position, turn),
        keywords=playback.corpus.keywords[row],
        turn=turn,
        cues=_cues(playback, row, turn.in_view) if turn else [],
        thumbnails=playback.pictures.thumbnails(position),
    )


def _text(playback: Playback, row: int) -> str:
    corpus = playback.corpus
    if "text" in corpus.table and (text := corpus.table["text"].iat[row]):
        return str(text)
    tokens = corpus.symbols[row] if corpus.medium == "text" else ()
    spelt = " ".join(map(lemma, tokens) if corpus.tagged else tokens)
    return spelt or f"[{corpus.table['id'].iat[row]}]"


def _setting(playback: Playback, position: int, turn: Turn | None) -> dict[str, str]:
    stream = playback.watch.record
    setting = {}
    if stream.stages:
        stage = np.searchsorted(stream.stage_ends, position, "right")
        setting["Stage"] = stream.stages[stage]
    speaker_of_row, speakers = playback.corpus.factor("speaker")
    if len(speakers) > 1:
        setting["Speaker"] = speakers[speaker_of_row[stream.rows[position]]]
    speaking = playback.run.partner or playback.run
    if turn and len(speaking.point.policies[speaking.schedule]) > 1:
        setting["Caregiver"] = turn.caregiver
    if np.isfinite(stream.snr[position]):
        setting["Signal-to-noise ratio"] = f"{stream.snr[position]:g} dB"
    return setting


def _cues(playback: Playback, row: int, in_view: Keywords) -> list[Cue]:
    cued = playback.watch.record.cued
    cues = []
    for name in playback.corpus.cues if cued else ():
        things = [thing for thing in cued[row].get(name, ()) if thing in in_view]
        cues.append(Cue(name, things, playback.watch.learner.heeds(name)))
    return cues

"""Learning which social cues to trust, with no teacher."""

from collections.abc import Mapping
from statistics import fmean

from firstwords.encoders.utterance import Cues

# For each cue: how far it has led towards what the words called up, and how far it could have.
Record = dict[str, list[float]]

_AT_FIRST = 0.5
_PATIENCE = 20  # the evidence that the first trust is worth: about one clear naming


def trust_in(record: Record) -> dict[str, float]:
    """1 for a cue that has always picked out the object named, and 0 if it did no better than
    chance. Trust comes from one's own lexicon, so it waits for that to grow."""
    return {
        cue: max(led + _PATIENCE * _AT_FIRST, 0) / (possible + _PATIENCE)
        for cue, (led, possible) in record.items()
    }


def judge(record: Record, cues: Cues, called_up: Mapping[str, float]) -> None:
    """`called_up` is how strongly the words point at each object in view. A scene in which they
    point at none, or at all alike, says nothing of a cue. Nor does a cue that picks all or none."""
    usual, best = fmean(called_up.values()), max(called_up.values())
    for cue, things in cues.items():
        tally = record.setdefault(cue, [0.0, 0.0])
        picked = [called_up[name] for name in things if name in called_up]
        if 0 < len(picked) < len(called_up):
            tally[0] += fmean(picked) - usual
            tally[1] += best - usual

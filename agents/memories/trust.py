"""Learning which social cues to trust, with no teacher."""

from collections.abc import Mapping
from statistics import fmean

from firstwords.encoders.utterance import Cues, Visual

# For each cue judged: how far it has led towards what the words called up, and how far it could.
Record = dict[str, list[float]]

_ROUNDING = 1e-9
_AT_FIRST = 0.5
_PATIENCE = 20  # the evidence that the first trust is worth: about one clear naming


def trust_in(record: Record) -> dict[str, float]:
    """1 for a cue that has always picked out the object named, and 0 if it did no better than
    chance. Trust comes from one's own lexicon, so it waits for that to grow."""
    return {
        cue: min(max(led + _PATIENCE * _AT_FIRST, 0) / (possible + _PATIENCE), 1)
        for cue, (led, possible) in record.items()
    }


def judge(record: Record, visual: Visual, cues: Cues, called_up: Mapping[str, float]) -> None:
    """`called_up` is how strongly the words point at each feature in view. A scene in which they
    point at none, or at all alike, says nothing of a cue. Nor does a cue that picks all or none."""
    strengths = [visual[name] for name in called_up]
    usual = fmean(called_up.values(), strengths)
    for cue, picked in cues.items():
        # An object may have many features, so a pick is set against the best one of its size.
        left = size = sum(picked.values())
        best = 0.0
        for name in sorted(called_up, key=called_up.__getitem__, reverse=True):
            best += (taken := min(left, visual[name])) * called_up[name]
            left -= taken
        if size and best / size > usual * (1 + _ROUNDING):
            tally = record.setdefault(cue, [0.0, 0.0])
            tally[0] += sum(x * called_up.get(name, 0) for name, x in picked.items()) / size - usual
            tally[1] += best / size - usual

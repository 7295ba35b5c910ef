"""Each test's sound up to each of several moments.

An opening is encoded as an utterance of its own. So its peak level, trimming, deltas and any noise
owe nothing to what comes later, whatever the front end and the learner do.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.encoders import audio
from firstwords.encoders.corpus import Clip
from firstwords.encoders.stimuli.trials import Stimuli


def with_openings(stimuli: Stimuli, moments: Sequence[float], pace: float) -> Stimuli:
    """`moments` are seconds from the word's start. A unit or a word lasts `pace` seconds, and is
    heard from when it starts."""
    sounds = stimuli.test.sounds
    lengths = [x.seconds for x in sounds.clips] or sounds.symbols.lengths.tolist()

    def extent(seconds: float) -> float:
        if sounds.clips:  # in whole frames, so that one carrier phrase is cut in one way
            return math.floor(round(100 * seconds, 6)) / 100
        return math.ceil(round(seconds / pace, 6))

    ends = {x: [extent(x.word_start + t) for t in moments] for x in stimuli.tests}
    cuts = sorted(
        {(x.sound, n) for x, own in ends.items() for n in own if 0 < n < lengths[x.sound]}
    )
    if sounds.clips:
        wholes = ((sounds.clips[row], end) for row, end in cuts)
        found = audio.examine([replace(x, end=(x.start or 0) + end) for x, end in wholes])
        # Any other is silent so far, or too short for a frame.
        usable = {cut: x for cut, x in zip(cuts, found, strict=True) if isinstance(x, Clip)}
        # Tests that share a carrier phrase share its openings.
        firsts = {x.content: cut for cut, x in reversed(usable.items())}
        same, cuts = {cut: firsts[x.content] for cut, x in usable.items()}, sorted(firsts.values())
        longer = replace(sounds, clips=(*sounds.clips, *(usable[cut] for cut in cuts)))
    else:
        same = {cut: cut for cut in cuts}
        longer = sounds.openings(*np.array([*enumerate(lengths), *cuts], int).T)
    places = {cut: i for i, cut in enumerate(cuts, len(sounds))}
    rows = {cut: places[first] for cut, first in same.items()}
    table = pd.concat([sounds.table, sounds.table.iloc[np.array([x for x, _ in cuts], int)]])
    table = table.reset_index(drop=True)
    sounds = replace(longer, table=table, keywords=[()] * len(table))
    trials = [
        x._replace(
            openings=tuple(
                x.sound if n >= lengths[x.sound] else rows.get((x.sound, n), -1)
                for n in ends.get(x, ())
            )
        )
        for x in stimuli.trials
    ]
    return replace(stimuli, trials=trials, test=replace(stimuli.test, sounds=sounds))

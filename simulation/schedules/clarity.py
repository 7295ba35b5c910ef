"""How clear a stage's input is: which utterances are noisy, and what is in view with each."""

from collections.abc import Collection

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.schedules.schedule import Input

Scene = tuple[str, ...]


def noise_of(length: int, part: Input, rng: np.random.Generator) -> np.ndarray:
    """Each utterance's SNR, or NaN. One that is noisy at one share is noisy at every higher one."""
    if part.snr is None:
        return np.full(length, np.nan)
    if part.noisy is None:
        return np.full(length, part.snr)
    is_noisy = rng.permutation(length) < round(part.noisy * length)
    return np.where(is_noisy, part.snr, np.nan)


def scenes_of(
    true: list[Scene],
    corpus: Corpus,
    part: Input,
    visual: VisualOptions,
    rng: np.random.Generator,
    targets: Collection[str],
) -> list[Scene]:
    """What is in view in place of each true scene. Targets are never shown by mistake, which
    would spoil their spacing."""
    missing = visual.missing if part.missing is None else part.missing
    wrong = visual.wrong if part.wrong is None else part.wrong
    distractors = visual.distractors if part.distractors is None else part.distractors
    if not (missing or wrong or distractors):
        return true
    if missing + wrong > 1:
        raise InputError("missing and wrong together are more than all the utterances.")
    said = {word for scene in set(true) for word in scene}
    available = [word for word in corpus.keyword_names if word in said and word not in targets]
    if len(available) <= max(distractors, wrong > 0):
        raise InputError(
            f"its {len(available)} keywords are too few for distractors or wrong ones."
        )

    def shown(scene: Scene) -> Scene:
        # Both draws are always made, so that settings differ in nothing else.
        luck = rng.random()
        drawn = rng.permutation(len(available))[: 2 * len(scene) + distractors].tolist()
        others = [available[place] for place in drawn if available[place] not in scene]
        if luck < missing:
            return ()
        if luck < missing + wrong:
            return tuple(sorted(others[: len(scene) + distractors], key=fold))
        return tuple(sorted([*scene, *others[:distractors]], key=fold))

    return [shown(scene) if scene else scene for scene in true]

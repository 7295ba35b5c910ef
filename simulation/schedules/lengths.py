"""How long each utterance is, in words, seconds or units."""

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus


def usual_unit(corpus: Corpus) -> str:
    """Words if they are known for every utterance, or else what the corpus can be measured in."""
    if corpus.medium == "text" or ("text" in corpus.table and lengths(corpus, "words").all()):
        return "words"
    return "seconds" if corpus.clips else "units"


def lengths(corpus: Corpus, unit: str) -> np.ndarray:
    """0 where an utterance's words are not known."""
    if unit == "words" and corpus.medium != "text" and "text" in corpus.table:
        return np.array([len(text.split()) for text in corpus.table["text"]])
    if unit == "seconds" and corpus.clips:
        return np.array([clip.seconds for clip in corpus.clips])
    if (unit, corpus.medium) in (("words", "text"), ("units", "units")):
        return corpus.tokens
    column = prose(", or give it a text column") if unit == "words" else ""
    raise InputError(
        f"the length of {corpus.source} is not known in {unit}. Set length_in to "
        f"{usual_unit(corpus)}{column}."
    )

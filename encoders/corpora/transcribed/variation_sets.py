"""Variation sets, by the strict rule of Lester and colleagues (2022) with a window of two."""

from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.corpus import VARIATION_SET, Corpus

_NOUNS_AND_VERBS = ("n|", "v|")
# Without tags, a word in over this share of the utterances is taken for a function word.
_COMMON, _FEWEST_USES = 0.01, 50


def with_variation_sets(corpus: Corpus) -> Corpus:
    """An utterance joins the set of the one before if they share a noun or a verb."""
    symbols, size = corpus.symbols, len(corpus)
    if corpus.tagged:
        counts = np.array([token.startswith(_NOUNS_AND_VERBS) for token in symbols.vocabulary])
    else:
        counts = symbols.frequencies <= max(_COMMON * size, _FEWEST_USES)
    kept, width = counts[symbols.ids], len(counts)
    uses = np.repeat(np.arange(size), symbols.lengths)[kept] * width + symbols.ids[kept]
    follows = np.zeros(size, bool)
    follows[uses[np.isin(uses - width, uses, kind="sort")] // width] = True
    follows[1:] &= np.diff(corpus.factor("transcript")[0]) == 0
    number = np.cumsum(~follows)
    in_set = pd.Categorical.from_codes(1 * (np.bincount(number)[number] > 1), ["no", "yes"])
    return replace(corpus, table=corpus.table.assign(**{VARIATION_SET: in_set}), sets=number)


ABOUT_SETS = (
    Detail(
        "A variation set was a run of input utterances in one transcript, each of which shared "
        "the lemma of a noun or a verb with the one before, whatever the child said between them.",
        when=lambda study: study.has_lemmas,
    ),
    Detail(
        "A variation set was a run of input utterances in one transcript, each of which shared a "
        "word with the one before, whatever the child said between them.",
        when=lambda study: not study.has_lemmas,
    ),
    Detail(
        "This followed the strict rule of {@lester2022:t} with a window of two, and included "
        "exact repetitions."
    ),
    Detail(
        "That rule counts only nouns and verbs. Lacking parts of speech, we left out words that "
        f"came over {_FEWEST_USES} times and over once in {1 / _COMMON:.0f} utterances.",
        when=lambda study: not study.has_lemmas,
    ),
)

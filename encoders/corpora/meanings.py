"""Transcripts as scenes, as Fazly, Alishahi and Stevenson (2010) made them.

The following utterances give distractors. At the end of a transcript, earlier ones make up the
number. Every utterance is heard, including those that give distractors. In turns.csv the meanings
are numbered afresh in each turn, since they would give the utterance away.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpora.tags import PARTS_OF_SPEECH, coarse
from firstwords.encoders.corpus import Corpus


def meaning_of(token: str) -> str:
    """The keyword for a word. A bar would be read as parting two keywords."""
    return token.replace("|", ":")


def as_scenes(corpus: Corpus, wanted: list[str], neighbours: int) -> Corpus:
    """An utterance's keywords are its words' meanings. Its neighbours' are its distractors."""
    symbols, prefixes = corpus.symbols, _prefixes(corpus, wanted)
    heard = {i: symbols.vocabulary[i] for i in np.flatnonzero(symbols.frequencies).tolist()}
    meanings = {
        i: corpus.concepts.get(token) or meaning_of(token)
        for i, token in heard.items()
        if token.startswith(prefixes)
    }
    if not meanings:
        raise InputError(f"{corpus.source} has no word with the part of speech {listing(wanted)}.")
    ids = symbols.ids.tolist()
    own = [
        tuple(sorted({meanings[i] for i in ids[start:stop] if i in meanings}))
        for start, stop in pairwise(symbols.offsets.tolist())
    ]
    starts = np.diff(corpus.factor("transcript")[0]) if "transcript" in corpus.table else ()
    distractors = []
    for first, stop in pairwise([0, *(np.flatnonzero(starts) + 1).tolist(), len(corpus)]):
        for row in range(first, stop):
            # At the end of a transcript, earlier utterances make up the number.
            end = min(row + neighbours + 1, stop)
            near = own[max(first, end - neighbours - 1) : end]
            distractors.append(tuple(sorted(set[str]().union(*near).difference(own[row]))))
    # Sorted, since words in the order first heard would spell the transcript out.
    lexicon = tuple(sorted((heard[i], meaning) for i, meaning in meanings.items()))
    return replace(
        corpus, keywords=own, distractors=distractors, lexicon=lexicon, has_meanings=True
    )


def _prefixes(corpus: Corpus, wanted: list[str]) -> tuple[str, ...]:
    if "all" in map(fold, wanted):
        return ("",)
    for name in wanted:
        if coarse(name) not in PARTS_OF_SPEECH:
            raise InputError(
                f"'{name}' is no part of speech. Use `all`, or some of: "
                f"{listing(PARTS_OF_SPEECH, 20)}."
            )
    if not corpus.tagged:
        raise InputError(
            f"{corpus.source} has no parts of speech. Use `all` or, if it has tagged lemmas, set "
            "corpus.tokens to lemmas."
        )
    return tuple(f"{coarse(name)}|" for name in wanted)

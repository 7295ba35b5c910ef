"""From a corpus as read to the corpus that a scenario asks for: a child, a filter, keywords."""

import shlex
from dataclasses import replace

import numpy as np

from firstwords.encoders.corpora.reader import CorpusOptions, TextOptions
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.errors import InputError, blaming, listing
from firstwords.encoders.split import TRAIN
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.wordlists import find_words

MASK = "(masked)"


def children(corpus: Corpus) -> list[str]:
    return corpus.factor("child")[1] if "child" in corpus.table else []


def select(corpus: Corpus, options: CorpusOptions) -> Corpus:
    with blaming("corpus.where"):
        corpus = _keep(corpus, options.where, "utterances outside corpus.where")
    if isinstance(options, TextOptions):
        corpus = _mark_keywords(_one_child(corpus, options.child), options.keywords)
    return corpus


def _keep(corpus: Corpus, where: dict[str, list[str]], why: str) -> Corpus:
    keep = corpus.matching(where)
    if not keep.any():
        raise InputError(f"no utterance of {corpus.source} has all these values.")
    if keep.all():
        return corpus
    left_out = corpus.left_out | {why: int((~keep).sum())}
    return replace(corpus.take(np.flatnonzero(keep)), left_out=left_out)


def _one_child(corpus: Corpus, child: str | None) -> Corpus:
    names = children(corpus)
    if child == "pooled":
        return corpus.noting(f"The input of these children is pooled: {listing(names)}.")
    if child:
        with blaming("corpus.child"):
            own = _keep(corpus, {"child": [child]}, "utterances to other children")
        return own if own is corpus else replace(own, source=f"{own.source} ({children(own)[0]})")
    if len(names) > 1:
        raise InputError(
            f"{corpus.source} holds the input of {len(names)} children ({listing(names)}). Choose "
            f"one with --set {shlex.quote('corpus.child=' + names[-1])}, run them apart with "
            "corpus.child=each, or give one learner all of it with corpus.child=pooled."
        )
    return corpus


def _mark_keywords(corpus: Corpus, words: list[str]) -> Corpus:
    if not words:
        return corpus
    found = find_words(words, corpus)
    names = {token: word.replace("|", ":") for word, token in found.items() if token}
    if not names:
        raise InputError(f"corpus.keywords: none of {listing(words)} is in {corpus.source}.")
    symbols = corpus.symbols
    places = np.flatnonzero(np.isin(symbols.ids, [symbols.vocabulary.index(x) for x in names]))
    keywords: list[tuple[str, ...]] = [()] * len(corpus)
    rows = np.searchsorted(symbols.offsets, places, "right") - 1
    for row, i in zip(rows.tolist(), symbols.ids[places].tolist(), strict=True):
        keywords[row] = tuple(sorted({*keywords[row], names[symbols.vocabulary[i]]}))
    absent = [word for word, token in found.items() if not token]
    notes = [f"Keywords that the corpus lacks, and that are left out: {listing(absent)}."]
    return replace(corpus, keywords=keywords).noting(*(notes if absent else []))


def mask_keywords(corpus: Corpus, options: CorpusOptions, parts: np.ndarray) -> Corpus:
    """Hide the keywords themselves in the words, so that they must be told from their contexts."""
    if not isinstance(options, TextOptions) or not options.keywords or options.mask == "never":
        return corpus
    symbols = corpus.symbols
    tokens = [token for token in find_words(options.keywords, corpus).values() if token]
    hidden = np.isin(symbols.ids, [symbols.vocabulary.index(token) for token in tokens])
    if options.mask == "test":
        hidden &= np.repeat(parts != TRAIN, symbols.lengths)
    ids = np.where(hidden, len(symbols.vocabulary), symbols.ids).astype(np.int32)
    where = "held-out utterances" if options.mask == "test" else "all utterances"
    masked = replace(corpus, symbols=Symbols([*symbols.vocabulary, MASK], ids, symbols.offsets))
    return masked.noting(f"In {where}, the keyword itself is masked in the words.")

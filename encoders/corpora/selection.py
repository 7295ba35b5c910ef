"""From a corpus as read to the corpus that a scenario asks for: a child, a filter, keywords."""

import json
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, blaming, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import noting_homographs
from firstwords.encoders.corpora.meanings import as_scenes, meaning_of
from firstwords.encoders.corpora.phonemic.phonemising import phonemised, readable
from firstwords.encoders.corpora.phonemic.voices import voices_for
from firstwords.encoders.corpora.phonemic.vowels import with_vowels
from firstwords.encoders.corpora.reader import CorpusOptions, TextOptions
from firstwords.encoders.corpora.split import TRAIN
from firstwords.encoders.corpora.transcribed.annotations import annotated
from firstwords.encoders.corpora.transcribed.children import OTHER_CHILDREN, UNDECIDED, question
from firstwords.encoders.corpora.transcribed.variation_sets import with_variation_sets
from firstwords.encoders.corpora.translations import with_translations
from firstwords.encoders.corpora.wordlists import find_words
from firstwords.encoders.corpus import VARIATION_SET, Corpus
from firstwords.encoders.phonemes import MOST_PHONEMES
from firstwords.encoders.symbols import Symbols

MASK = "(masked)"
_OF_SESSIONS = ("transcript", "folder", "age")


def children(corpus: Corpus, where: dict[str, list[str]] | None = None) -> list[str]:
    """The children who have utterances, among those that `where` keeps."""
    if "child" not in corpus.table:
        return []
    codes, names = corpus.factor("child")
    with blaming("corpus.where"):
        present = np.unique(codes[corpus.matching(where or {})])
    return [names[i] for i in present if names[i]]


def coded(corpus: Corpus, options: CorpusOptions) -> Corpus:
    """With the columns that are worked out after reading, and before any row is left out."""
    if not isinstance(options, TextOptions):
        return corpus
    if corpus.has_transcripts and VARIATION_SET not in corpus.table:
        corpus = with_variation_sets(corpus)
    if options.skip_unmatched and not options.annotations:
        raise InputError("corpus.skip_unmatched needs corpus.annotations.")
    if options.annotations:
        return annotated(corpus, options.annotations, options.skip_unmatched)
    return corpus


def select(corpus: Corpus, options: CorpusOptions) -> Corpus:
    corpus = chosen(corpus, options)
    if isinstance(options, TextOptions) and corpus.medium == "text":
        if options.mask != "test" and not options.keywords:
            raise InputError("corpus.mask hides keywords, but corpus.keywords lists none.")
        if options.meanings and options.keywords:
            raise InputError("corpus.meanings takes the place of corpus.keywords. Remove one.")
        if not options.meanings and options.neighbours != TextOptions().neighbours:
            raise InputError("corpus.neighbours needs corpus.meanings. Set that, say to `all`.")
        return _as_said(corpus, options)
    return corpus


def chosen(corpus: Corpus, options: CorpusOptions) -> Corpus:
    """The utterances that `where` and `child` leave, with the speech of their children."""
    with blaming("corpus.where"):
        corpus = _own_speech_within(corpus, options.where)
        corpus = _keep(corpus, options.where, prose("utterances outside corpus.where"))
    if isinstance(options, TextOptions) and corpus.medium == "text":
        corpus = _one_child(corpus, options.child)
    if (speech := corpus.child_speech) is not None:
        present = {fold(name) for name in corpus.factor("child")[1]}
        theirs = [name for name in speech["child"].unique() if fold(name) in present]
        corpus = _with_own_speech(corpus, speech[speech["child"].isin(theirs)])
    return corpus


def _as_said(corpus: Corpus, options: TextOptions) -> Corpus:
    """With its keywords, which go by the written words, and then with any phonemes."""
    voices = options.phonemise and voices_for(corpus, options.phonemise)
    if voices:
        corpus, pronunciations = readable(corpus, voices)
    else:
        corpus = noting_homographs(corpus)
    if options.translations:
        with blaming("corpus.translations"):
            corpus = with_translations(corpus, options.translations)
    corpus = _mark_keywords(corpus, options.keywords)
    if options.meanings:
        with blaming("corpus.meanings"):
            corpus = as_scenes(corpus, options.meanings, options.neighbours)
    if voices:
        corpus = phonemised(corpus, pronunciations, voices)
    if not corpus.phonemes:
        if options.vowels:
            raise InputError("corpus.vowels needs phonemes. Set corpus.phonemise, say to en-gb.")
        return corpus
    refuse(
        f"{corpus.source}: utterances have over {MOST_PHONEMES:,} phonemes. Split them.",
        corpus.ids[corpus.phonemes.symbols.lengths > MOST_PHONEMES].tolist(),
    )
    phonemes, which = with_vowels(corpus.phonemes, options.vowels, corpus.source)
    return replace(corpus, phonemes=phonemes).noting(which)


def _own_speech_within(corpus: Corpus, where: dict[str, list[str]]) -> Corpus:
    """A choice of sessions applies to the child's speech too. A choice of speakers does not."""
    sessions = {x: levels for x, levels in where.items() if fold(x) in _OF_SESSIONS}
    if (speech := corpus.child_speech) is None or not sessions:
        return corpus
    kept = corpus.table["transcript"][corpus.matching(sessions)].unique()
    return _with_own_speech(corpus, speech[speech["transcript"].isin(kept)])


def _with_own_speech(corpus: Corpus, speech: pd.DataFrame) -> Corpus:
    return replace(corpus, child_speech=speech.reset_index(drop=True) if len(speech) else None)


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
        pooled = [prose(f"The input of these children is pooled: {listing(names)}.")]
        return corpus.noting(*pooled) if len(names) > 1 else corpus
    if child:
        with blaming("corpus.child"):
            corpus = _given_to(corpus, child)
            _refuse_doubt(corpus, child)
            own = _keep(corpus, {"child": [child]}, prose("utterances to other children"))
        return own if own is corpus else replace(own, source=f"{own.source} ({children(own)[0]})")
    if undecided := [name for name in names if name.endswith(UNDECIDED)]:
        raise InputError(f"{corpus.source}: {question(undecided)}")
    if names and "" in corpus.factor("child")[1]:
        names = [prose("one that is not named"), *names]
    if len(names) > 1:
        largest = next(filter(None, corpus.table["child"].value_counts().index))
        raise InputError(
            f"{corpus.source} holds the input of {len(names)} children ({listing(names)}). Choose "
            f"one with --set {shlex.quote('corpus.child=' + largest)}, run them apart with "
            "corpus.child=each, or give one learner all of it with corpus.child=pooled."
        )
    return corpus


def _refuse_doubt(corpus: Corpus, child: str) -> None:
    """Stop if the name may stand for more than one child."""
    names = children(corpus)
    meant = [x for x in names if fold(x) == fold(child)] or [
        x for x in names if fold(x).startswith(f"{fold(child)} (")
    ]
    if undecided := [name for name in meant if name.endswith(UNDECIDED)]:
        raise InputError(question(undecided))
    if len(meant) > 1:
        # Only CHAT has folders, and only CHAT has child_from.
        merge = (
            prose("use --set corpus.child_from=name")
            if "folder" in corpus.table
            else prose("list them in corpus.where.child, and set corpus.child to pooled")
        )
        raise InputError(
            f"in {corpus.source}, '{child}' may be {len(meant)} children: {listing(meant)}. Choose "
            f"one, as with --set {shlex.quote('corpus.child=' + meant[0])}. If they are one "
            f"child, {merge}."
        )


def _given_to(corpus: Corpus, child: str) -> Corpus:
    """Give a child the transcripts in which they are a second target, at their own age."""
    if OTHER_CHILDREN not in corpus.table:
        return corpus
    codes, levels = corpus.factor(OTHER_CHILDREN)
    found = [
        (codes == i, name, age)
        for i, level in enumerate(levels)
        for name, age in json.loads(level or "{}").items()
        if fold(name) == fold(child)
    ]
    if not found:
        return corpus
    label = next((x for x in children(corpus) if fold(x) == fold(child)), found[0][1])
    if any(fold(x).startswith(f"{fold(child)} (") for x in children(corpus)):
        return corpus  # there are namesakes, so the user is asked
    names, ages = np.array(corpus.table["child"], object), np.array(corpus.table["age"])
    for rows, _, age in found:
        names[rows], ages[rows] = label, age
    table = corpus.table.assign(child=pd.Categorical(names), age=ages)
    return replace(corpus, table=table).take(np.argsort(ages, kind="stable"))


def _mark_keywords(corpus: Corpus, words: list[str]) -> Corpus:
    if not words:
        return corpus
    found = find_words(words, corpus)
    names = {token: meaning_of(word) for word, token in found.items() if token}
    if not names:
        raise InputError(f"corpus.keywords: none of {listing(words)} is in {corpus.source}.")
    for word, token in found.items():
        if token and fold(names[token]) != fold(meaning_of(word)):
            raise InputError(
                f"corpus.keywords: '{word}' and '{names[token]}' are the same word in "
                f"{corpus.source}. Remove one."
            )
    names = _with_their_translations(names, corpus)
    symbols = corpus.symbols
    places = np.flatnonzero(np.isin(symbols.ids, [symbols.vocabulary.index(x) for x in names]))
    keywords: list[tuple[str, ...]] = [()] * len(corpus)
    rows = np.searchsorted(symbols.offsets, places, "right") - 1
    for row, i in zip(rows.tolist(), symbols.ids[places].tolist(), strict=True):
        keywords[row] = tuple(sorted({*keywords[row], names[symbols.vocabulary[i]]}))
    absent = [word for word, token in found.items() if not token]
    notes = [f"Keywords that the corpus lacks, and that are left out: {listing(absent)}."]
    marked = replace(corpus, keywords=keywords, lexicon=tuple(names.items()))
    return marked.noting(*(notes if absent else []))


def _with_their_translations(names: dict[str, str], corpus: Corpus) -> dict[str, str]:
    """Each token's keyword. The words for one concept have that of the first that is listed."""
    of_concept: dict[str, str] = {}
    for token, name in names.items():
        of_concept.setdefault(corpus.concepts.get(token, ""), name)
    concepts = corpus.concepts.items()
    return names | {token: of_concept[each] for token, each in concepts if each in of_concept}


def mask_keywords(corpus: Corpus, options: CorpusOptions, parts: np.ndarray) -> Corpus:
    """Hide the keywords themselves in the words, so that they must be told from their contexts."""
    if not isinstance(options, TextOptions) or not options.keywords or options.mask == "never":
        return corpus
    symbols = corpus.symbols
    hidden = np.isin(symbols.ids, [symbols.vocabulary.index(token) for token, _ in corpus.lexicon])
    if options.mask == "test":
        hidden &= np.repeat(parts != TRAIN, symbols.lengths)
    ids = np.where(hidden, len(symbols.vocabulary), symbols.ids).astype(np.int32)
    where = prose("held-out utterances") if options.mask == "test" else prose("all utterances")
    masked = replace(
        corpus,
        symbols=Symbols([*symbols.vocabulary, MASK], ids, symbols.offsets),
        phonemes=corpus.phonemes and corpus.phonemes.masking(hidden, MASK),
    )
    return masked.noting(f"In {where}, the keyword itself is masked in the words.")

"""From several corpora of one sort to one corpus."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.notes import Note, as_note, note
from firstwords.encoders.basics.tables import is_missing, one_spelling
from firstwords.encoders.corpora.languages import (
    one_label_each,
    settled,
    unambiguous,
    unsettled,
    with_language_column,
)
from firstwords.encoders.corpora.spoken.folders import locator
from firstwords.encoders.corpus import LANGUAGE, PICTURE, SOURCE, Corpus, Span, WordLists
from firstwords.encoders.phonemes import Phonemes
from firstwords.encoders.symbols import Symbols

_AS_THEY_ARE = ("given_id", "text", "transcript", PICTURE)  # whatever their case


def labelled(corpus: Corpus, labels: Mapping[str, str], path: Path | None) -> Corpus:
    """A source with its labels, and with pictures that can be found from anywhere."""
    if SOURCE in corpus.table:
        raise InputError(f"{corpus.source} has a column '{SOURCE}' of its own. Rename it.")
    if replaced := [column for column in labels if column in corpus.table]:
        wording = "Labels took the place of the corpus's own {columns:q}."
        corpus = corpus.noting(note(wording, "joining", columns=replaced))
    if LANGUAGE in labels:
        corpus = with_language_column(corpus, [labels[LANGUAGE]] * len(corpus))
    columns = {column: _all(value, len(corpus)) for column, value in labels.items()}
    table = corpus.table.assign(**columns)
    if PICTURE in table and isinstance(path, Path):
        locate = locator(path if path.is_dir() else path.parent)
        table[PICTURE] = ["" if is_missing(cell) else str(locate(cell)) for cell in table[PICTURE]]
    return replace(corpus, table=table)


def merged(parts: Mapping[str, Corpus]) -> Corpus:
    """In order of age, if every source has ages. Otherwise one follows the other."""
    said = (each for part in parts.values() for each in _languages_in(part))
    languages = one_label_each(said)
    corpora = [_prefixed(part, name) for name, part in parts.items()]
    first = corpora[0]
    keywords = one_spelling(word for part in corpora for word in part.keyword_names)
    corpus = Corpus(
        " + ".join(parts),
        first.medium,
        _table([part.table for part in corpora], languages),
        [tuple(map(keywords.__getitem__, own)) for part in corpora for own in part.keywords],
        clips=tuple(
            replace(clip, spans=tuple(_respelt(span, keywords) for span in clip.spans))
            for part in corpora
            for clip in part.clips
        ),
        tagged=first.tagged,
        synthetic=first.synthetic,
        word_lists=_word_lists(corpora),
        left_out={
            f"{what}, in {name}": count
            for name, part in parts.items()
            for what, count in part.left_out.items()
        },
        notes=tuple(_of(name, each) for name, part in parts.items() for each in part.notes),
        sets=_sets(corpora),
        annotations={file: own for part in corpora for file, own in part.annotations.items()},
        joined=True,
    )
    corpus = _with_words(corpus, corpora, languages)
    unstated = [name for name, part in parts.items() if LANGUAGE not in part.table]
    if unstated and LANGUAGE in corpus.table:
        wording = "No language is stated for {sources:q}. A source's `labels` can give it one."
        corpus = corpus.noting(note(wording, sources=unstated))
    return _in_order(corpus, corpora) if corpus.has_transcripts and len(parts) > 1 else corpus


def _all(value: str, rows: int) -> pd.Categorical:
    return pd.Categorical([value]).repeat(rows)


def _languages_in(corpus: Corpus) -> list[str]:
    of_rows = corpus.factor(LANGUAGE)[1] if LANGUAGE in corpus.table else []
    return ["", *of_rows, *corpus.word_languages.values()]


def _prefixed(corpus: Corpus, name: str) -> Corpus:
    """Two sources may call their files alike."""
    # A transcript's ids have no outer folders to take off, and are many.
    ids = corpus.table["id"] if corpus.has_transcripts else corpus.ids
    table = corpus.table.assign(id=[f"{name}/{own}" for own in ids.tolist()])
    table[SOURCE] = _all(name, len(corpus))
    if "transcript" in table:
        table["transcript"] = table["transcript"].map(lambda own: f"{name}/{own}")
    speech = corpus.child_speech
    if speech is not None:
        speech = speech.assign(transcript=f"{name}/" + speech["transcript"])
    return replace(corpus, table=table, child_speech=speech)


def _table(tables: list[pd.DataFrame], languages: Mapping[str, str]) -> pd.DataFrame:
    table = pd.concat(tables, ignore_index=True)
    for column in table.columns.drop(["id", "age"], errors="ignore"):
        codes, found = pd.factorize(table[column].astype(object).fillna(""))
        spelling = languages if column == LANGUAGE else one_spelling(found)
        labels = found if column in _AS_THEY_ARE else found.map(spelling)
        values = np.array(labels, object)[codes]
        # Only a column that a reader made itself is known to hold no speech.
        is_ours = all(own[column].dtype == "category" for own in tables if column in own)
        table[column] = pd.Categorical(values) if is_ours else values.tolist()
    return table


def _respelt(span: Span, keywords: Mapping[str, str]) -> Span:
    return span._replace(keyword=keywords.get(span.keyword, span.keyword))


def _word_lists(corpora: list[Corpus]) -> WordLists:
    lists: WordLists = {}
    for name, words in chain.from_iterable(part.word_lists.items() for part in corpora):
        lists[name] = lists.get(name, {}) | words
    return lists


def _of(name: str, remark: Note | str) -> Note:
    said = as_note(remark)
    return Note("In {in_source:q}: " + said.wording, {**said.values, "in_source": name}, said.what)


def _sets(corpora: list[Corpus]) -> np.ndarray | None:
    sets = [part.sets for part in corpora if part.sets is not None]
    if len(sets) < len(corpora):
        return None
    starts = np.cumsum([0, *(own.max() + 1 for own in sets[:-1])])
    return np.concatenate([own + start for own, start in zip(sets, starts, strict=True)])


def _with_words(corpus: Corpus, corpora: list[Corpus], languages: Mapping[str, str]) -> Corpus:
    if corpus.medium != "text":
        return replace(corpus, symbols=Symbols.joined([part.symbols for part in corpora]))
    if phonemes := [part.phonemes for part in corpora if part.phonemes]:
        whole = Phonemes(
            Symbols.joined([own.symbols for own in phonemes]),
            np.concatenate([own.starts for own in phonemes]),
        )
        stated = chain.from_iterable(part.word_languages.items() for part in corpora)
        known = unambiguous((word, languages[language]) for word, language in stated)
        return replace(corpus, phonemes=whole, symbols=whole.words(), word_languages=known)
    marked = [unsettled(part, languages) for part in corpora]
    speech = [part.child_speech for part in marked if part.child_speech is not None]
    corpus = replace(
        corpus,
        symbols=Symbols.joined([part.symbols for part in marked]),
        child_speech=pd.concat(speech, ignore_index=True) if speech else None,
    )
    return settled(corpus)


def _in_order(corpus: Corpus, corpora: list[Corpus]) -> Corpus:
    if not all("age" in part.table and part.table["age"].notna().any() for part in corpora):
        wording = "Not every source gave ages, so each came after the one before."
        return corpus.noting(note(wording, "joining"))
    by_age = corpus.take(np.argsort(corpus.table["age"].to_numpy(), kind="stable"))
    return by_age.noting(
        note("The transcripts of all sources were put in order of age.", "joining")
    )

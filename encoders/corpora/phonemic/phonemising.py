"""Transcripts as phonemes. Each word is said by itself, as a dictionary would give it."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken.espeak_voices import espeak_voice, is_english
from firstwords.encoders.corpora.tags import lemma
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.phonemes import WORD, Phonemes
from firstwords.encoders.symbols import Symbols

_VERSION = 1  # raise it when the same words give other phonemes
_ENOUGH = 0.8  # of the words must be readable, or the voice is the wrong one
_UNREADABLE = prose("words that espeak-ng could not turn into phonemes")
_ONLY_UNREADABLE = prose("utterances with only such words")

Pronunciations = Mapping[str, Sequence[str]]


def voice_for(corpus: Corpus, asked: str) -> str:
    """Any voice reads any Latin letters, so the words themselves cannot tell a wrong one."""
    if asked != "auto":
        return asked
    from langcodes import standardize_tag, tag_is_valid

    if len(corpus.languages) == 1 and tag_is_valid(corpus.languages[0]):
        voice = standardize_tag(corpus.languages[0])
        if espeak_voice(voice):
            return voice
    raise InputError(
        f"corpus.phonemise: no one voice of espeak-ng fits the languages that {corpus.source} "
        f"states: {listing(corpus.languages) or 'none'}. Name the voice, as in "
        "--set corpus.phonemise=en-gb."
    )


def pronunciations(tokens: Sequence[str], language: str) -> Pronunciations:
    """Each token's phonemes. It has none if the voice cannot read it."""
    voice = espeak_voice(language)
    assert voice
    asked = {"voice": voice, "english": is_english(voice), "words": list(map(lemma, tokens))}

    def write(draft: Path) -> None:
        from firstwords.encoders.corpora.spoken.synthesis import run_espeak

        found = run_espeak(asked | {"task": "pronounce"}, prose("The words got no phonemes"))
        draft.write_text(found, "utf-8")

    name = digest(_VERSION, asked, version("espeakng-loader"))
    found = json.loads(cached("phonemes", f"{name}.json", write).read_text("utf-8"))
    return {
        token: [unicodedata.normalize("NFC", phoneme) for phoneme in phonemes]
        for token, phonemes in zip(tokens, found, strict=True)
    }


def readable(corpus: Corpus, language: str) -> tuple[Corpus, Pronunciations]:
    """The corpus without the words that have no phonemes, and the phonemes of the others."""
    symbols = corpus.symbols
    own = [] if corpus.child_speech is None else corpus.child_speech["word"].tolist()
    known = pronunciations(list(dict.fromkeys([*symbols.vocabulary, *own])), language)
    kept = np.array([bool(known[token]) for token in symbols.vocabulary])[symbols.ids]
    if kept.mean() < _ENOUGH:
        raise InputError(
            f"corpus.phonemise: the voice {language} can read only {kept.mean():.0%} of the words "
            f"of {corpus.source}. Name their language, and write them in its usual alphabet."
        )
    symbols = symbols.keeping(kept)
    rows = np.flatnonzero(symbols.lengths)
    counts = {_UNREADABLE: int((~kept).sum()), _ONLY_UNREADABLE: len(corpus) - len(rows)}
    left_out = corpus.left_out | {what: count for what, count in counts.items() if count}
    return replace(corpus, symbols=symbols, left_out=left_out).take(rows), known


def as_phonemes(words: Symbols, known: Pronunciations, language: str) -> Phonemes:
    dictionary = Symbols.of(known[token] for token in words.vocabulary)
    said = dictionary.take(words.ids)
    starts = np.zeros(len(said.ids), np.int8)
    starts[said.offsets[:-1]] = WORD
    symbols = Symbols(said.vocabulary, said.ids, said.offsets[words.offsets])
    spoken = {token: "".join(known[token]) for token in words.ranked}
    return Phonemes(symbols, starts, spoken=spoken, voice=language)


def phonemised(corpus: Corpus, known: Pronunciations, language: str) -> Corpus:
    """Each word is known by its phonemes from here on, so homophones are one word."""
    phonemes = as_phonemes(corpus.symbols, known, language)
    forms = {token: "".join(known[token]) for token in known}
    speech = corpus.child_speech
    if speech is not None:
        speech = speech.assign(word=speech["word"].map(forms)).query("word != ''")
        session = ["child", "transcript", "age", "word"]
        speech = speech.groupby(session, sort=False, dropna=False, as_index=False).agg(
            times=("times", "sum"), delay=("delay", "max")
        )
    return replace(
        corpus,
        symbols=phonemes.words(),
        phonemes=phonemes,
        tagged=False,
        child_speech=speech,
        lexicon=tuple(sorted((forms[token], keyword) for token, keyword in corpus.lexicon)),
    ).noting(note("The phonemes came from espeak-ng's voice {voice}.", "voice", voice=language))

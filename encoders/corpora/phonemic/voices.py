"""Which voice of espeak-ng reads the words of each language."""

from collections.abc import Mapping

from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.corpora.languages import language_named, standard_code
from firstwords.encoders.corpora.spoken.espeak_voices import espeak_voice
from firstwords.encoders.corpus import Corpus

STRAY = 0.01  # of the running words. A language with fewer needs no voice of its own.


def voices_for(corpus: Corpus, asked: str | Mapping[str, str]) -> dict[str, str]:
    """By language, with the commonest first. That under "" reads all other words.

    Any voice reads any Latin letters, so the words themselves cannot tell a wrong one.
    """
    voices = {language: _own_voice(language) for language in corpus.languages}
    if isinstance(asked, str) and asked != "auto":
        meant = language_named(asked.partition("+")[0], voices) or next(iter(voices), "")
        voices |= {meant: asked, "": asked}
    else:
        voices |= {} if isinstance(asked, str) else _as_given(corpus, asked)
        _refuse_voiceless(corpus, voices)
        voices[""] = next(filter(None, voices.values()))
    return {language: voice for language, voice in voices.items() if voice}


def _own_voice(language: str) -> str:
    code = standard_code(language)
    return code if code and espeak_voice(code) else ""


def _as_given(corpus: Corpus, asked: Mapping[str, str]) -> dict[str, str]:
    voices = {}
    for name, voice in asked.items():
        if not (language := language_named(name, corpus.languages)):
            raise InputError(
                f"corpus.phonemise: {corpus.source} has no words in the language '{name}'. "
                f"{suggest(name, corpus.languages)}"
            )
        voices[language] = _own_voice(language) if voice == "auto" else voice
    return voices


def _refuse_voiceless(corpus: Corpus, voices: Mapping[str, str]) -> None:
    total = len(corpus.symbols.ids)
    unknown = total - sum(corpus.languages.values())
    if unknown > STRAY * total:
        raise InputError(
            f"corpus.phonemise: {corpus.source} does not state the language of "
            f"{unknown / total:.0%} of its words. Name the voice, as in "
            "--set corpus.phonemise=en-gb."
        )
    frequent = [language for language, words in corpus.languages.items() if words > STRAY * total]
    if voiceless := [language for language in frequent if not voices[language]]:
        raise InputError(
            f"corpus.phonemise: espeak-ng has no voice for {listing(voiceless)}, in "
            f"{corpus.source}. Name the nearest, as in --set corpus.phonemise.{voiceless[0]}=es."
        )

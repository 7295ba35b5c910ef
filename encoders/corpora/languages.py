"""The language of each word, and words that two languages spell alike.

While a corpus is put together, each word carries its language: see `marked`. No learner may be
told that, so `settled` takes the marks off again. English and Spanish *pan* then become `pan` and
`pan(2)`, numbered by how common they are.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.corpora.tags import numbered, unnumbered
from firstwords.encoders.corpus import LANGUAGE, Corpus
from firstwords.encoders.symbols import Symbols

MIXED = "mixed"  # the language of an utterance that has words of several
EITHER = " or "  # between the languages that an utterance might be in
UNDETERMINED = "und"  # ISO 639's code for a language that is not named
_MARK = "\x1f"  # between a word and its language. It counts as white space, so no word has it.
_SAME_LANGUAGE = 10  # in CLDR's distances, of which dialects have less


def is_one_language(label: str) -> bool:
    return label not in ("", MIXED, UNDETERMINED) and EITHER not in label


@cache
def standard_code(label: str) -> str:
    """The shortest code for `spa`, `es` or `Spanish (Mexican)`, or "" for what is no language."""
    if not is_one_language(fold(label)):
        return ""
    import langcodes

    if langcodes.tag_is_valid(label):
        return langcodes.standardize_tag(label)
    try:
        return str(langcodes.find(label))
    except LookupError:
        return ""


def are_alike(one: str, other: str) -> bool:
    if fold(one) == fold(other):
        return True
    import langcodes

    codes = standard_code(one), standard_code(other)
    return all(codes) and langcodes.tag_distance(*codes) < _SAME_LANGUAGE


def language_named(label: str, languages: Collection[str]) -> str | None:
    """Which of a corpus's languages a user means: by its own label, or else by another name."""
    exact = [language for language in languages if fold(language) == fold(label)]
    alike = exact or [language for language in languages if are_alike(label, language)]
    return alike[0] if alike else None


def of_utterance(languages: Iterable[str]) -> str:
    """From those of its words."""
    distinct = set(languages)
    return MIXED if len(distinct) > 1 else "".join(distinct)


def marked(symbols: Symbols, languages: pd.Categorical) -> Symbols:
    """With each word marked by its language, which is "" if unknown. One is given for each id."""
    names = languages.categories.tolist()
    pairs = symbols.ids.astype(np.int64) * len(names) + languages.codes
    occurs = np.bincount(pairs) > 0
    vocabulary = [
        symbols.vocabulary[pair // len(names)] + _MARK + names[pair % len(names)]
        for pair in np.flatnonzero(occurs).tolist()
    ]
    ids = (np.cumsum(occurs) - 1)[pairs].astype(np.int32)
    return Symbols(vocabulary, ids, symbols.offsets)


def unsettled(corpus: Corpus, labels: Mapping[str, str]) -> Corpus:
    """With its words marked again, by these labels for its languages, so that it can be joined."""
    languages = {word: labels[language] for word, language in corpus.word_languages.items()}
    names = {word: unnumbered(word) + _MARK + languages.get(word, "") for word in all_words(corpus)}
    return _renamed(corpus, names)


def settled(corpus: Corpus) -> Corpus:
    """From marked words to those that learners hear. A word of unknown language is taken for the
    commonest one of its spelling."""
    heard = dict(zip(corpus.symbols.vocabulary, corpus.symbols.frequencies.tolist(), strict=True))
    # Ties go by which is said first, and never by the name of the language.
    first_said = np.full(len(heard), len(corpus.symbols.ids))
    first_said[corpus.symbols.ids[::-1]] = np.arange(len(corpus.symbols.ids))[::-1]
    order = dict(zip(heard, first_said.tolist(), strict=True))
    words = sorted(all_words(corpus), key=lambda word: (-heard.get(word, -1), order.get(word, 0)))

    names, languages = {}, {}
    spelt: Counter[str] = Counter()
    for word in words:
        spelling, _, language = word.partition(_MARK)
        spelt[spelling] += bool(language)
        names[word] = numbered(spelling, spelt[spelling]) if language else spelling
        if language:
            languages[names[word]] = language
    return replace(_renamed(corpus, names), word_languages=languages)


def noting_homographs(corpus: Corpus) -> Corpus:
    heard = corpus.symbols.ranked if len(corpus.languages) > 1 else []
    spellings = Counter(map(unnumbered, heard))
    wording = (
        "Words that different languages spelt alike counted as different words "
        "({count:#spelling}). The rarer one ends in a number, as in pan(2)."
    )
    count = sum(words > 1 for words in spellings.values())
    return corpus.noting(note(wording, "homographs", count=count)) if count else corpus


def one_label_each(labels: Iterable[str]) -> dict[str, str]:
    """`eng`, `en` and `English` all get whichever of them comes first. `English L2` stays apart."""

    def meaning(label: str) -> str:
        return (label.isalpha() and standard_code(label)) or fold(label)

    first: dict[str, str] = {}
    return {label: first.setdefault(meaning(label), label) for label in dict.fromkeys(labels)}


def with_language_column(corpus: Corpus, column: Iterable[str]) -> Corpus:
    """With a user's own language for each utterance. Where it is "", the reader's stays.

    The words of a transcript take the language of their utterance, unless that is `mixed`.
    """
    given = np.array(list(column), object)
    stated = np.array(corpus.table.get(LANGUAGE, [""] * len(corpus)), object)
    label = one_label_each([*given, *stated, *corpus.word_languages.values(), ""])
    labels = [label[own or other] for own, other in zip(given, stated, strict=True)]
    corpus = replace(corpus, table=corpus.table.assign(**{LANGUAGE: labels}))
    if not corpus.has_transcripts:
        return corpus
    symbols = corpus.symbols
    known = [label[corpus.word_languages.get(word, "")] for word in symbols.vocabulary]
    whole = [label[own] if fold(own) != MIXED else "" for own in given]
    of_words = np.repeat(np.array(whole, object), symbols.lengths)
    of_words = np.where(of_words != "", of_words, np.array(known, object)[symbols.ids])
    if corpus.phonemes:  # what sounds alike is one word
        said = zip(np.array(symbols.vocabulary, object)[symbols.ids], of_words, strict=True)
        return replace(corpus, word_languages=unambiguous(said))
    # What the child says is then taken for the commonest word of its spelling.
    plain = _renamed(corpus, {word: unnumbered(word) for word in all_words(corpus)})
    return settled(replace(plain, symbols=marked(plain.symbols, pd.Categorical(of_words))))


def unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each word with its label, such as its language, unless it comes with several."""
    distinct = {(word, label) for word, label in pairs if label}
    labels = Counter(word for word, _ in distinct)
    return {word: label for word, label in sorted(distinct) if labels[word] == 1}


def all_words(corpus: Corpus) -> list[str]:
    """Those of the input, and then any others that the child says."""
    own = [] if corpus.child_speech is None else corpus.child_speech["word"].unique().tolist()
    return list(dict.fromkeys([*corpus.symbols.vocabulary, *own]))


def _renamed(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    speech = corpus.child_speech
    return replace(
        corpus,
        symbols=corpus.symbols.renamed(names),
        child_speech=None if speech is None else renamed_speech(speech, names),
    )


def renamed_speech(speech: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """The child's speech with new names for its words. Those that get one name are one word."""
    speech = speech.assign(word=speech["word"].map(names))
    if len(set(names.values())) == len(names):
        return speech
    session = ["child", "transcript", "age", "word"]
    return speech.groupby(session, sort=False, dropna=False, as_index=False).agg(
        times=("times", "sum"), delay=("delay", "max")
    )

"""The words of a tier, and where among them each keyword is said."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from firstwords.encoders.corpora.spoken.tiers import Interval
from firstwords.encoders.corpora.transcribed.main_tier import spoken_words
from firstwords.encoders.corpora.words import CODE, NON_SPEECH, words_in

# Aligners' labels that have no brackets, and so could be words: `sil` is Swedish for a sieve.
_BARE_LABEL = re.compile(r"(?i:!?sil|spn?|nsn|pau)|sil[BE]")
# Speech that has no word, and so is no pause.
_UNKNOWN_SPEECH = re.compile(r"\b(?:unk|oov|spn|xxx|yyy|cutoff|bracketed)|&[-+]", re.IGNORECASE)
# Elsewhere an apostrophe may be a letter, as in K'iche' b'aq and ja', so the clitics are listed:
# French, Italian and Catalan l'eau and dell'acqua, and English dog's and dogs'.
_PROCLITIC = re.compile(
    r"^(?:[cdjlmnst]|\w*qu|un|\w+ll|quest|sant|anch|cos|dov)'(?=[aeiouyhœæàâäèéêëìíîïòóôöùúûü]\w)"
)
_ENCLITIC = re.compile(r"'(?:s|d|m|n|ll|re|ve|l|ls|hi|ho)$|(?<=s)'$")
_JOINS = re.compile("[-_+]")


class Keywords:
    """Words or phrases, whatever their case and however their parts are joined."""

    def __init__(self, keywords: Sequence[str]) -> None:
        parts = {x: tuple(map(_key, words_in(_JOINS.sub(" ", x)))) for x in keywords}
        joined = [(("".join(words),), x) for x, words in parts.items() if words]
        self._phrases = dict([*joined, *((words, x) for x, words in parts.items() if words)])
        self._sizes = sorted(set(map(len, self._phrases)), reverse=True)
        # A label that is part of a keyword is a word.
        self.like_labels = {x for words in parts.values() for x in filter(_is_bare_label, words)}

    def words(self, interval: Interval) -> list[Interval]:
        """Each word of an interval. A retraced word counts, since the recording has it."""
        if _is_bare_label(interval.label) and _key(interval.label) not in self.like_labels:
            return []
        said = spoken_words(NON_SPEECH.sub(" ", interval.label), retraced=True)
        items = [x for x in CODE.sub(" ", interval.label).split() if any(map(str.isalnum, x))]
        exact = interval.exact and len(items) <= len(said)
        return [interval._replace(label=word, exact=exact) for word in said]

    def among(self, words: list[Interval]) -> Iterator[Interval]:
        """Each keyword where it is said. Where "iced coffee" is one, its "coffee" is no other."""
        i = 0
        while i < len(words):
            runs = (words[i : i + size] for size in self._sizes)
            run, keyword = next(((x, k) for x in runs if (k := self._named(x))), ([], ""))
            if run:
                beside = words[max(i - 1, 0) : i] + words[i + len(run) : i + len(run) + 1]
                alone = {x[:2] for x in run}.isdisjoint(x[:2] for x in beside)
                exact = alone and run[0].exact and run[-1].exact
                yield Interval(run[0].start, run[-1].end, keyword, exact)
            i += len(run) or 1

    def _named(self, run: list[Interval]) -> str:
        written = [_key(word.label) for word in run]
        bare = list(written)
        bare[0] = _PROCLITIC.sub("", bare[0])
        bare[-1] = _ENCLITIC.sub("", bare[-1])
        return self._phrases.get(tuple(written)) or self._phrases.get(tuple(bare), "")


def is_unknown_speech(label: str) -> bool:
    return bool(_UNKNOWN_SPEECH.search(label))


def _is_bare_label(label: str) -> bool:
    return bool(_BARE_LABEL.fullmatch(label))


@lru_cache(maxsize=2**16)
def _key(word: str) -> str:
    return _JOINS.sub("", unicodedata.normalize("NFKC", word).casefold())

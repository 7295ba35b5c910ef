"""The rows of a table of stimuli that are to be synthesised."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from firstwords.encoders.basics.cache import checksum
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.manifest import numbers
from firstwords.encoders.corpora.spoken.espeak_voices import espeak_voice, is_english
from firstwords.encoders.corpora.spoken.phonemes import Word, words_to_say
from firstwords.encoders.corpora.spoken.synthesis import VOICES, Spoken, synthesise
from firstwords.encoders.stimuli.word_starts import PUNCTUATION, Onset

MOST_IN_A_ROW = 10_000  # characters
MOST_IN_A_TABLE = 500_000


class _Range(NamedTuple):
    usual: int
    least: int
    most: int


_MANNER = {"rate": _Range(160, 80, 450), "pitch": _Range(50, 0, 99)}


class Said(NamedTuple):
    file: Path
    onsets: list[Onset]
    voice: str


class _Sentence(NamedTuple):
    """As espeak-ng is asked for it."""

    text: str
    voice: str
    rate: int = _MANNER["rate"].usual
    pitch: int = _MANNER["pitch"].usual


class _Request(NamedTuple):
    line: int
    words: list[Word]
    voice: str  # as the table calls it
    sentence: _Sentence

    @property
    def as_written(self) -> tuple:
        """A first capital and a last full stop are spelling, and nobody expects to hear them."""
        text = " ".join(word.written for word in self.words).removesuffix(".")
        first = text[:1] if self.words[0].in_phonemes else text[:1].lower()
        return first + text[1:], fold(self.voice), self.sentence.rate, self.sentence.pitch


def said(rows: Table, texts: list[str], voices: list[str]) -> dict[int, Said]:
    """By row. Rows that ask for the same get the very same sound, and no others do."""
    if not any(texts):
        return {}
    heading = prose(f"{rows.path}: rows cannot be synthesised.")
    requests = _requests(rows, texts, voices, heading)
    asked = {request.sentence for request in requests.values()}
    if (size := sum(len(sentence.text) for sentence in asked)) > MOST_IN_A_TABLE:
        raise InputError(
            f"{rows.path} has {size:,} characters to synthesise; the limit is {MOST_IN_A_TABLE:,}."
        )
    # Another voice or carrier phrase would hide a lost contrast. So each text is also said in one
    # plain manner, and each word in phonemes alone.
    plain = [_plainly(request) for request in requests.values()]
    lone_words = [lone for request in plain for lone in _words_alone(request)]
    renderings = [lone_words, plain, list(requests.values())]
    sentences = list(dict.fromkeys(each.sentence for own in renderings for each in own))

    names = {sentence: f"{number}.wav" for number, sentence in enumerate(sentences)}
    jobs = [sentence._asdict() | {"file": name} for sentence, name in names.items()]
    folder, outcomes = synthesise(jobs, seed=0, apart=True)
    spoken = dict(zip(sentences, outcomes, strict=True))
    refuse(
        heading,
        [
            f"line {request.line}: {fault}"
            for request in requests.values()
            if (fault := spoken[request.sentence].fault)
        ],
    )

    sounds = {sentence: checksum(folder / name) for sentence, name in names.items()}
    clashes = {lines: what for own in renderings for lines, what in _clashes(own, sounds)}
    refuse(
        f"{rows.path}: rows are written differently, and espeak-ng says them exactly alike. If "
        "they should differ, use other phonemes or another voice. If not, write them alike.",
        [f"lines {first} and {second}: {what}" for (first, second), what in clashes.items()],
    )
    return {
        row: Said(
            folder / names[request.sentence],
            _onsets(request.words, spoken[request.sentence]),
            request.voice,
        )
        for row, request in requests.items()
    }


def _requests(
    rows: Table, texts: list[str], voices: list[str], heading: str
) -> dict[int, _Request]:
    manners = {name: numbers(rows, name) for name in _MANNER}
    requests = {}
    faults = []
    for row, text in enumerate(texts):
        if not text:
            continue
        name = fold(voices[row]) if fold(voices[row]) in VOICES else voices[row] or "f1"
        try:
            if len(text) > MOST_IN_A_ROW:
                raise ValueError(
                    f"it has {len(text):,} characters, and the limit is {MOST_IN_A_ROW:,}. Split "
                    "it into several rows"
                )
            voice = _voice(name)
            words = words_to_say(text, is_english(voice))
            manner = {key: _manner(key, values[row]) for key, values in manners.items()}
        except ValueError as fault:
            faults.append(f"line {rows.lines[row]}: {fault}")
            continue
        sentence = _Sentence(" ".join(word.spoken for word in words), voice, **manner)
        requests[row] = _Request(rows.lines[row], words, name, sentence)
    refuse(heading, faults)
    return requests


def _voice(name: str) -> str:
    if voice := VOICES.get(name) or espeak_voice(name):
        return voice
    raise ValueError(
        f"there is no voice '{name}'. Give one of {listing(VOICES)}, or one of espeak-ng's, "
        "such as de, fr-fr or nl+f2"
    )


def _manner(key: str, value: float | None) -> int:
    usual, least, most = _MANNER[key]
    if value is not None and not least <= value <= most:
        raise ValueError(f"{key} must be from {least} to {most}, not {value:g}")
    return usual if value is None else round(value)


def _plainly(request: _Request) -> _Request:
    language = request.sentence.voice.partition("+")[0]
    return request._replace(voice="", sentence=_Sentence(request.sentence.text, language))


def _words_alone(request: _Request) -> Iterator[_Request]:
    """Without marks of stress, which a word that is said alone gets anyway."""
    for word in request.words:
        if word.in_phonemes:
            written = re.sub("[ˈˌ',]", "", word.written.rstrip(PUNCTUATION.replace(":", "")))
            spoken = re.sub("[',]", "", word.spoken.partition("]]")[0]) + "]]"
            sentence = _Sentence(spoken, request.sentence.voice)
            yield request._replace(words=[Word(written, spoken)], sentence=sentence)


def _clashes(
    requests: Iterable[_Request], sounds: dict[_Sentence, str]
) -> Iterator[tuple[tuple[int, int], str]]:
    """The lines of two requests that are written differently and have one sound, and how."""
    firsts: dict[str, _Request] = {}
    for request in requests:
        first = firsts.setdefault(sounds[request.sentence], request)
        unlike = [
            f"'{one}' and '{other}'"
            for one, other in zip(first.as_written, request.as_written, strict=True)
            if one != other
        ]
        if unlike:
            yield (first.line, request.line), unlike[0]


def _onsets(words: list[Word], spoken: Spoken) -> list[Onset]:
    """espeak-ng says some pairs, such as "is here", as one word. The second has no time."""
    onsets = []
    first = 0
    for word in words:
        times = [time for place, time in spoken.words if first <= place < first + len(word.spoken)]
        onsets.append(Onset(word.written, min(times, default=None), word.in_phonemes))
        first += len(word.spoken) + 1
    if len(words) == 1:
        # A sentence in a script without spaces must not pass for a lone word.
        onsets += [Onset("", time) for _, time in spoken.words[1:]]
    return onsets

"""What every memory must do, ours or a user's."""

import warnings
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache
from typing import Any, cast

import numpy as np

from firstwords.agents.ears.word_finder import boundaries_found
from firstwords.agents.memory import (
    Columns,
    Familiarity,
    KeywordActivations,
    KeywordScores,
    Memory,
    SoundVectors,
    WordBoundaries,
    WordVectors,
)
from firstwords.agents.snapshot import restore, snapshot_of, untrained
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import Speech
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Passage, Utterance

_EARLY = ["n|ball", "n|cup", "n|dog"]
_LATE = "n|zebra"
_FILLERS = ["v|look", "v|want", "adj|big", "det|the", "adv|here", "v|find", "adj|red"]
_WORDS = [*_EARLY, _LATE, *_FILLERS]
_VOWELS = frozenset("aeiou")
_PROBED = KeywordScores, WordVectors, Columns, Familiarity, WordBoundaries, SoundVectors

Make = Callable[[int], Memory]


def check_memory(kind: type[Memory], **options: Any) -> None:
    """Raise an AssertionError that says which rule a memory class breaks, if any.

    A memory need not be one that can be saved. If it is not, a warning says why.

    The rules: all randomness comes from `seed`; each memory learns by itself; probing, or teaching
    a copy, changes nothing; late keywords and features are learned; empty utterances do no harm;
    output is finite; a saved memory loads whole.

    Parameters
    ----------
    kind
        The class.
    **options
        The options with which to try it.

    Examples
    --------
    >>> fw.check_memory(fw.Delta, rate=0.5)
    """

    def make(seed: int) -> Memory:
        return _ready(kind.from_options(kind.Options.checked(options, kind.__name__), seed))

    _require(
        isinstance(make(1), _PROBED),
        f"{kind.__name__} answers no probe: give it keyword_scores or word_vectors.",
    )
    for check in _CHECKS:
        try:
            check(make)
        except Exception as error:
            cause = error if isinstance(error, AssertionError) else repr(error)
            raise AssertionError(f"{kind.__name__} fails '{check.__doc__}': {cause}") from error
    try:
        snapshot_of(_trained(make(1)))
    except InputError as refusal:
        warnings.warn(str(refusal), stacklevel=2)


def loses_learning(memory: Memory, kept: Collection[str] | None = None) -> bool:
    """Whether one of its kind is seen to answer differently once it is saved and loaded.

    With `kept`, only those attributes are saved. The memory itself is left as it is.
    """
    try:
        original = _trained(_ready(untrained(memory)), stop=50)
        _answers(original)
    except Exception:  # it needs other input than ours, so nothing can be seen
        return False
    try:
        if kept is None:
            values = snapshot_of(original).values()
        else:
            twin = original.copy()
            values = {name: getattr(twin, name) for name in kept if hasattr(twin, name)}
        return not _go_on_alike(original, restore(untrained(memory), values))
    except Exception:  # as when it looks for what was left out
        return True


def answer_differently(memory: Memory, loaded: Memory) -> bool:
    """Whether a memory and what would be loaded of it are seen to differ, as they are now."""
    try:
        answers = _answers(memory.copy())
    except Exception:  # it needs other input than ours, so nothing can be seen
        return False
    try:
        return not np.array_equal(answers, _answers(loaded), equal_nan=True)
    except Exception:  # as when it looks for what was left out
        return True


def _ready(memory: Memory) -> Memory:
    if not memory.incremental:
        memory.preview(_script(memory))
    return memory


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


@cache
def _spoken(words: tuple[str, ...], take: int = -1) -> Speech:
    """For memories that hear frames: each word has its own, and no two takes are quite alike."""
    sounds = [rng_for(word).normal(size=(6, 12)) for word in words]
    frames = np.concatenate([np.zeros((0, 12)), *sounds])
    frames = (frames + rng_for(take).normal(0, 0.3, frames.shape)).astype(np.float32)
    frames.flags.writeable = False
    return Speech(frames, 0.02)


def _letters(words: Iterable[str]) -> list[str]:
    """These stand for phonemes."""
    return [letter for word in words for letter in word.partition("|")[2]]


def _question(memory: Memory, *words: str) -> Utterance:
    if isinstance(memory, WordBoundaries):
        return Utterance.from_phonemes(_letters(words), vowels=_VOWELS)
    return replace(Utterance.from_words(words), read=lambda: _spoken(words))


def _script(memory: Memory) -> Passage:
    """Sixty utterances with three keywords, then thirty with a fourth and words new with it."""
    rng = np.random.default_rng(0)
    keywords = [_EARLY[i % 3] if i < 60 or i % 2 else _LATE for i in range(90)]
    said = [[*rng.choice(_FILLERS, 3).tolist(), word, f"adj|like-{word[2:]}"] for word in keywords]
    frames = cast(Frames, [_spoken(tuple(words), take) for take, words in enumerate(said)])
    encoding = Encoding(Symbols.of(said), (1, 2), words=True, frames=frames)
    if isinstance(memory, WordBoundaries):
        encoding = Encoding(Symbols.of(map(_letters, said)), (1, 2), vowels=_VOWELS)
    rows = np.arange(len(said))
    return Passage([encoding], rows, 0 * rows, [{w[2:]: 1.0} for w in keywords], rows % 15 == 14)


def _trained(memory: Memory, start: int = 0, stop: int = 90) -> Memory:
    """On this part of the script."""
    for utterance in _script(memory).part(start, stop):
        memory.learn(utterance)
    return memory


def _answers(memory: Memory) -> np.ndarray:
    """All that probes could ask, including about things never heard."""
    questions = [_question(memory, "v|look", word, "n|unheard") for word in _WORDS[:4]]
    answers: list[Any] = []
    if isinstance(memory, KeywordScores):
        for question in questions:
            scores = memory.keyword_scores(question)
            answers.append([scores.get(word[2:], 0.0) for word in _WORDS[:4]])
    if isinstance(memory, Familiarity):
        answers.append([memory.familiarity(question) for question in questions])
    if isinstance(memory, SoundVectors):
        answers += [memory.sound_vectors(question) for question in questions]
    if isinstance(memory, WordBoundaries):
        for question in questions:
            places = range(len(question.phonemes))
            answers.append(np.isin(places, boundaries_found(memory, question)))
    if isinstance(memory, KeywordActivations):
        lines = list(memory.keyword_activations(questions[0]).values())
        count = len(questions[0].speech.frames if memory.hears_frames else questions[0].symbols)
        _require(all(np.shape(x) == (count,) for x in lines), "it needs an activation a frame")
        answers += lines
    if isinstance(memory, WordVectors):
        vectors = np.asarray(memory.word_vectors([*_WORDS, "n|unheard"]))
        _require(vectors.ndim == 2 and len(vectors) == len(_WORDS) + 1, "it needs a row a word")
        _require(not vectors[-1].any(), "a word that was never heard must be all zeros")
        answers.append(vectors @ vectors.T)
    if isinstance(memory, Columns):
        answers += [memory.activations(questions[0]), memory.acoustic_rows(questions[0].features)]
        answers += [memory.concepts()[1], memory.column_mass()]
    return np.concatenate([np.ravel(answer) for answer in answers])


def _go_on_alike(one: Memory, other: Memory) -> bool:
    """Whether two memories answer alike, now and after the script's last utterances."""
    if not np.array_equal(_answers(one), _answers(other), equal_nan=True):
        return False
    later = [_answers(_trained(memory, start=50)) for memory in (one, other)]
    return np.array_equal(later[0], later[1], equal_nan=True)


def _apart(make: Make) -> None:
    """each memory learns by itself"""
    before = _answers(make(1))
    if np.array_equal(before, _answers(make(1))):  # else it breaks a later rule
        _trained(make(1))
        _require(np.array_equal(before, _answers(make(1))), "a new one knows what another learned")


def _finite(make: Make) -> None:
    """output is finite"""
    _require(np.isfinite(_answers(make(1))).all(), "not before it has heard anything")
    _require(np.isfinite(_answers(_trained(make(1)))).all(), "not after learning")


def _seeding(make: Make) -> None:
    """the seed decides everything"""
    first, again, other = (_answers(_trained(make(seed))) for seed in (1, 1, 2))
    _require(np.array_equal(first, again), "two memories with one seed differ")
    if make(1).deterministic:
        _require(np.array_equal(first, other), "it says it is deterministic, but seeds differ")


def _probing(make: Make) -> None:
    """probing changes nothing"""
    probed = make(1)
    for utterance in _script(probed):
        _answers(probed)
        probed.learn(utterance)
    same = np.array_equal(_answers(probed), _answers(_trained(make(1))))
    _require(same, "a memory that was probed as it learned ends up different")


def _copying(make: Make) -> None:
    """a copy learns on by itself"""
    memory = _trained(make(1), stop=50)
    before = _answers(memory)
    copied = _answers(_trained(memory.copy(), start=50))
    _answers(_trained(memory.visitor(), start=50))
    _require(np.array_equal(before, _answers(memory)), "teaching a copy changes the original")
    _require(
        np.array_equal(copied, _answers(_trained(memory, start=50))), "a copy learns differently"
    )


def _passages(make: Make) -> None:
    """a passage equals its utterances one by one"""
    memory = make(1)
    for start, stop in ((0, 7), (7, 8), (8, 90)):
        memory.learn_passage(_script(memory).part(start, stop))
    same = np.array_equal(_answers(memory), _answers(_trained(make(1))))
    _require(same, "learn_passage and learn end up different")


def _latecomers(make: Make) -> None:
    """late keywords and features are learned"""
    memory = _trained(make(1))
    if isinstance(memory, KeywordScores):
        scores = memory.keyword_scores(_question(memory, _LATE, "adj|like-zebra"))
        best = max(scores, key=scores.__getitem__, default=None)
        _require(best == _LATE[2:], "a keyword first met after 60 utterances is not recognised")
    if isinstance(memory, WordVectors):
        _require(np.any(memory.word_vectors([_LATE])), "a word first met late has no vector")


def _empty_utterances(make: Make) -> None:
    """empty utterances do no harm"""
    memory = make(1)
    empty = Utterance.from_words([])
    script = list(_script(memory))
    odd = [empty, Utterance.from_words([], ["ball"]), replace(script[0], visual={})]
    for utterance in [*odd, *script, *odd]:
        memory.learn(utterance)
    _require(np.isfinite(_answers(memory)).all(), "its output is no longer finite")
    if isinstance(memory, KeywordScores):
        scores = list(memory.keyword_scores(empty).values())
        _require(np.isfinite(scores).all(), "it scores an empty utterance as NaN or infinite")


def _saving(make: Make) -> None:
    """a saved memory loads whole"""
    memory = _trained(make(1), stop=50)
    _answers(memory)  # which fills its caches
    try:
        snapshot = snapshot_of(memory)
    except InputError:  # then it is never saved
        return
    loaded = restore(untrained(memory), snapshot.values())
    _require(_go_on_alike(memory, loaded), "it answers or learns differently once it is loaded")


# `_apart` comes first, while no memory of the class has learned anything.
_CHECKS = (
    _apart,
    _finite,
    _seeding,
    _probing,
    _copying,
    _passages,
    _latecomers,
    _empty_utterances,
    _saving,
)

"""What every caregiver's policy must do, ours or a user's."""

from collections.abc import Callable
from typing import Any

from firstwords.agents.caregivers.policy import Keywords, Policy, Turn

_WORDS = ("ball", "cup", "dog", "shoe")
_TURNS = 120
_LEARNERS: dict[str, Callable[[int, Keywords], Keywords]] = {
    "is always right": lambda turn, said: said,
    "never answers": lambda turn, said: (),
    "is often wrong": lambda turn, said: said if turn % 3 == 0 else _WORDS[turn % 4 :][:1],
}


def check_caregiver(kind: type[Policy], **options: Any) -> None:
    """Raise an AssertionError that says which rule a policy class breaks, if any.

    Parameters
    ----------
    kind
        The class.
    **options
        The options with which to try it.
    """
    checked = kind.Options.checked(options, kind.__name__)
    for who, answer in _LEARNERS.items():
        try:
            first, again = (_talk(kind.from_options(checked, 1), answer) for _ in range(2))
            if first != again:
                raise AssertionError("two caregivers with one seed differ; use self.rng")
        except Exception as error:
            cause = error if isinstance(error, AssertionError) else repr(error)
            raise AssertionError(
                f"{kind.__name__} fails with a learner that {who}: {cause}"
            ) from error


def _talk(policy: Policy, answer: Callable[[int, Keywords], Keywords]) -> list[Keywords]:
    """Utterances have none, one or two keywords. Halfway, a word goes and another comes."""
    heard = []
    for turn in range(_TURNS):
        policy.words = words = _WORDS[:3] if turn < _TURNS / 2 else _WORDS[1:]
        said = planned = (words * 2)[turn % 3 :][: (1, 1, 2, 1, 0)[turn % 5]]
        alert = turn % 7 != 6  # below full responsiveness, it is not always asked
        if alert:
            said = _chosen(policy.show(planned), said, words, "show")
        scene = tuple(sorted({*said, words[turn % 3]})) if turn % 11 else ()
        attended = scene[-1:]
        if alert:
            said = _chosen(policy.name(said, attended), said, words, "name")
        policy.observe(
            Turn("caregiver", said, scene, attended, answer(turn, said), said != planned)
        )
        heard.append(said)
    return heard


def _chosen(word: Any, planned: Keywords, words: Keywords, method: str) -> Keywords:
    if word is not None and word not in words:
        raise AssertionError(f"{method} gave {word!r}, and must give one of self.words or None")
    return planned if word is None or word in planned else (word,)

"""All that is needed only to load the learners that earlier releases saved or fitted."""

from pathlib import Path
from typing import Any

from firstwords.agents.checks import loses_learning
from firstwords.agents.ears.ear import Ear
from firstwords.agents.memory import Memory
from firstwords.agents.state import attribute_names
from firstwords.encoders.basics.configurable import is_ours
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.speech.coding import Coding
from firstwords.encoders.utterance import Passage, Utterance

# Options that came later, with the values in effect for what was stored without them.
FORMERLY: dict[str, dict[str, Any]] = {
    "fazly": {"alignment_smoothing": 0, "dummy_word": False},
    "pursuit": {"one_first_guess": True},
}


def with_former_options(kind: str, options: dict[str, Any]) -> dict[str, Any]:
    return FORMERLY.get(kind, {}) | options


class LostCodebooks(Ear):
    """Format 1 has no codebooks, so a learner from it cannot bring its own to new speech."""

    def hear(self, utterance: Utterance) -> Utterance:
        self._refuse_uncoded(utterance.coding)
        return utterance

    def learn(self, utterance: Utterance) -> Utterance:
        return self.hear(utterance)

    def learn_passage(self, passage: Passage) -> Passage:
        self._refuse_uncoded(passage.encodings[0].coding)
        return passage

    def _refuse_uncoded(self, coding: Coding | None) -> None:
        if coding and not coding.fitted:
            raise InputError(
                "This memory was saved without its codebooks, by release 0.3.0 or earlier. Set "
                "encoder.codebooks_from to corpus, with the corpus and seed that it learned from."
            )


def never_saved(memory: Memory, header: dict[str, Any], path: str | Path) -> set[str]:
    """The attributes that a file need not have, since its format left them out.

    Format 1 left out slots and all names that start with an underscore, be they caches or not.
    """
    kind = type(memory)
    if header["format"] > 1 or is_ours(kind):
        return set()
    if loses_learning(memory, kept=header["state"]):
        raise InputError(
            f"{path} is not a whole {kind.__name__}, which learns in an attribute that the "
            "file lacks. Format 1 left out those that start with _. Train it and save it again."
        )
    public = [name for name in vars(memory) if not name.startswith("_")]
    return set(attribute_names(memory)) - {*public, *memory.saved_state}

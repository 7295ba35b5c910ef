"""The Caregiver, the Learner, and what a memory must offer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from firstwords.agents.caregivers.checks import check_caregiver as check_caregiver
    from firstwords.agents.caregivers.policy import Policy as Policy
    from firstwords.agents.checks import check_memory as check_memory
    from firstwords.agents.memory import Memory as Memory
    from firstwords.agents.saving import load_learner as load_learner
    from firstwords.agents.saving import save_learner as save_learner
    from firstwords.encoders.basics.settings import Settings as Settings
    from firstwords.encoders.utterance import Utterance as Utterance

# Imported on first use, so that the command line starts fast.
_HOMES = {
    "check_caregiver": "agents.caregivers.checks",
    "Policy": "agents.caregivers.policy",
    "check_memory": "agents.checks",
    "Memory": "agents.memory",
    "load_learner": "agents.saving",
    "save_learner": "agents.saving",
    "Settings": "encoders.basics.settings",
    "Utterance": "encoders.utterance",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"firstwords.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

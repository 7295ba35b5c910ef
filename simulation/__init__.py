"""Load a scenario, run it, fit it or step through it, and read its results."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from firstwords.encoders.basics.errors import InputError as InputError
    from firstwords.simulation.fitting.runner import fit as fit
    from firstwords.simulation.folders.fits import load_fit as load_fit
    from firstwords.simulation.folders.results import compare as compare
    from firstwords.simulation.folders.results import load_results as load_results
    from firstwords.simulation.folders.results import power as power
    from firstwords.simulation.folders.writing import RunsFailed as RunsFailed
    from firstwords.simulation.running.runner import run as run
    from firstwords.simulation.running.runner import simulate as simulate
    from firstwords.simulation.scenario.scenario import load_scenario as load_scenario

# Imported on first use, so that the command line starts fast.
_HOMES = {
    "InputError": "encoders.basics.errors",
    "compare": "simulation.folders.results",
    "fit": "simulation.fitting.runner",
    "load_fit": "simulation.folders.fits",
    "load_results": "simulation.folders.results",
    "power": "simulation.folders.results",
    "RunsFailed": "simulation.folders.writing",
    "run": "simulation.running.runner",
    "simulate": "simulation.running.runner",
    "load_scenario": "simulation.scenario.scenario",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"firstwords.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

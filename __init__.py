"""A simulation environment for early word learning: `import firstwords as fw`.

>>> import firstwords as fw
>>> fw.NMF(columns=20)
NMF(columns=20)

Each name is imported when it is first used, so that commands start fast. `__init__.pyi` lists the
same names for mypy and editors, and `make reference` writes it.
"""

import pkgutil as _pkgutil
from typing import Any as _Any

from firstwords import encoders as _encoders
from firstwords.agents import caregivers as _caregivers
from firstwords.agents import memories as _memories
from firstwords.encoders import corpora as _corpora
from firstwords.simulation import probes as _probes
from firstwords.simulation.statistics import kinds as _hypotheses

# Each class that is listed in one of these is public too.
_KINDS = (
    _corpora.KINDS,
    _encoders.KINDS,
    _memories.KINDS,
    _caregivers.KINDS,
    _probes.KINDS,
    _hypotheses.KINDS,
)

_NAMES = {
    # A study
    "simulation.scenario.scenario": ["Scenario", "load_scenario"],
    "simulation.schedules.schedule": ["Role", "Schedule", "Spacing", "Stage"],
    "simulation.statistics.hypothesis": ["Hypothesis"],
    "simulation.scenario.vary": ["Draw"],
    "encoders.corpora.split": ["Split"],
    "encoders.visual": ["VisualOptions"],
    "encoders.speech.hac": ["FitOn"],
    "encoders.speech.mfcc": ["Mfcc"],
    "encoders.speech.own_features": ["OwnFeatures"],
    "encoders.speech.pretrained": ["Pretrained"],
    "agents.infants.gaze": ["Gaze"],
    "agents.infants.seconds": ["ListeningSeconds", "SwitchSeconds"],
    # Running it, and its results
    "simulation.running.runner": ["run", "simulate"],
    "simulation.fitting.runner": ["fit"],
    "simulation.folders.results": ["Results", "compare", "load_results", "power"],
    "simulation.folders.fits": ["Fit", "load_fit"],
    # The model
    "simulation.model.simulation": ["Simulation"],
    "agents.caregivers.caregiver": ["Caregiver"],
    "agents.learner": ["Learner"],
    "agents.saving": ["load_learner", "save_learner"],
    "encoders.utterance": ["Utterance"],
    # Classes of one's own
    "encoders.basics.settings": ["Settings"],
    "encoders.basics.describing": ["Label"],
    "agents.memory": [
        "Columns",
        "CueTrust",
        "Familiarity",
        "KeywordActivations",
        "KeywordScores",
        "Memory",
        "SoundVectors",
        "WordBoundaries",
        "WordVectors",
    ],
    "agents.ears.hearing": ["as_heard"],
    "agents.checks": ["check_memory"],
    "agents.caregivers.policy": ["Policy", "Turn"],
    "agents.caregivers.checks": ["check_caregiver"],
    "simulation.probes.probe": ["ItemOptions", "Measure", "Moment", "Probe", "ProbeOptions"],
    "simulation.results.quantity": ["Quantity"],
    "simulation.results.displays": [
        "HeatMap",
        "LinePlot",
        "Listing",
        "MeasurePlot",
        "MeasureTable",
        "NetworkPlot",
        "ScatterPlot",
    ],
    "encoders.corpora.reader": ["CorpusOptions", "Reader", "TextOptions"],
    "encoders.corpus": ["Corpus"],
    "encoders.encoder": ["Encoder", "Encoding"],
    "encoders.symbols": ["Symbols"],
    # Errors
    "encoders.basics.errors": ["InputError"],
    "simulation.folders.writing": ["RunsFailed"],
}

_HOMES = {name: f"firstwords.{home}:{name}" for home, names in _NAMES.items() for name in names}
_HOMES |= {home.partition(":")[2]: home for kinds in _KINDS for home in kinds.values()}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> _Any:
    if name == "__version__":
        return _pkgutil.resolve_name("importlib.metadata:version")("firstwords")
    if name not in _HOMES:
        raise AttributeError(f"module 'firstwords' has no attribute {name!r}")
    found = globals()[name] = _pkgutil.resolve_name(_HOMES[name])
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

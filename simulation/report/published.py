"""The figures of Baroni, Lenci and Onnis, and when ours can stand beside them."""

from typing import Any

from firstwords.simulation.report.view import Run, View

CHECKPOINTS = (100_000, 200_000, 300_000, "end")
# Table 1, at those checkpoints.
WORD_AP = {
    ("isa", "nouns"): (0.321, 0.343, 0.374, 0.400),
    ("ri", "nouns"): (0.317, 0.337, 0.367, 0.393),
    ("svd", "nouns"): (0.243, 0.284, 0.292, 0.306),
    ("isa", "verbs"): (0.242, 0.260, 0.261, 0.270),
    ("ri", "verbs"): (0.247, 0.266, 0.266, 0.272),
    ("svd", "verbs"): (0.183, 0.205, 0.218, 0.224),
}
# Table 2, for ISA, RI and SVD.
CLASS_AP = {
    "animals": (0.616, 0.619, 0.438),
    "body_parts": (0.671, 0.640, 0.406),
    "clothing": (0.301, 0.349, 0.328),
    "food_drink": (0.382, 0.387, 0.336),
    "furniture_rooms": (0.213, 0.207, 0.242),
    "outside_places": (0.199, 0.208, 0.198),
    "people": (0.221, 0.213, 0.201),
    "household": (0.208, 0.199, 0.244),
    "toys": (0.362, 0.368, 0.111),
}
_SHARED = {"window": 5, "within": "transcript"}
_SETTINGS: dict[str, dict[str, Any]] = {
    "isa": _SHARED | {"dimensions": 1800, "impact": 0.003, "km": 100, "forgetting": 0},
    "ri": _SHARED | {"dimensions": 2400, "stop": "none", "stop_words": [], "forgetting": 0},
    "svd": _SHARED | {"dimensions": 300, "stop": "function", "stop_words": [], "contexts": 1000},
}
_TOKENS = range(370_000, 420_000)  # the paper says "about 400K"


def paper_model(view: View, run: Run, probe: dict[str, Any]) -> str | None:
    """The paper's model that this run repeats: all of Lara in order, its settings, its classes."""
    scenario, corpus = view.point(run)["scenario"], view.record["corpora"][run["corpus"]]
    learner = scenario["learners"][run["learner_name"]]
    settings = _SETTINGS.get(learner["kind"])
    same = (
        settings is not None
        and all(learner[key] == value for key, value in settings.items())
        and [name.lower() for name in corpus.get("children", {})] == ["lara"]
        and corpus.get("token_kind") == "lemmas"
        and run["tokens"] in _TOKENS
        and run["utterances"] == corpus["utterances"]
        and scenario["corpus"].get("roles") == ["adults"]
        and scenario["schedules"][run["schedule"]]["order"] == "corpus"
        and not (probe["lists"] or corpus["keywords"])
        and probe["split"] == "all"
    )
    return learner["kind"] if same else None


def word_ap(model: str | None, words: str, checkpoint: int | str) -> str:
    if (model, words) not in WORD_AP or checkpoint not in CHECKPOINTS:
        return ""
    return f"{WORD_AP[str(model), words][CHECKPOINTS.index(checkpoint)]:.3f}"


def class_ap(model: str | None, category: str) -> str:
    if not model or category not in CLASS_AP:
        return ""
    return f"{CLASS_AP[category][list(_SETTINGS).index(model)]:.3f}"

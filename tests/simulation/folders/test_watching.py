"""No result outlives a change to a file that a plug-in's option names."""

import sys

import pytest

from firstwords.simulation import InputError, fit, load_scenario, run
from firstwords.simulation.folders import watching

PLUGINS = """from pathlib import Path
from typing import ClassVar
from firstwords.agents import Settings
from firstwords.agents.caregivers.repeat_errors import RepeatErrors
from firstwords.agents.memories.delta import Delta
from firstwords.encoders.corpora.trials import Trials
from firstwords.encoders.tokens import Tokens
from firstwords.simulation.probes.recognition.accuracy import Accuracy

class Inner(Settings):
    files: dict[str, list[str]]

def reading(base):
    class Options(base.Options):
        outputs: ClassVar = ("log",)
        log: str = ""
        text: str = ""
        usual: str = "usual.txt"
        folder: Path | None = None
        inner: Inner | None = None
    return type(base.__name__, (base,), {"Options": Options, "__module__": __name__})

bases = Delta, Trials, Tokens, RepeatErrors, Accuracy
Learner, Reader, Encoder, Policy, Probe = map(reading, bases)
"""
HOW = {"jobs": 1, "report": False}
KINDS = {
    "learners.delta": "Learner",
    "corpus": "Reader",
    "encoder": "Encoder",
    "schedules.s.caregiver": "Policy",
    "probes.0": "Probe",
}


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "reading_parts", raising=False)
    (tmp_path / "reading_parts.py").write_text(PLUGINS)
    rows = "words,keywords,split,human\na b,A|B,train,\na c,A|C,train,\na,A,test,0.5"
    (tmp_path / "t.csv").write_text(rows)
    (tmp_path / "data/deep").mkdir(parents=True)
    (tmp_path / "data/deep/w.txt").write_text("1")
    return tmp_path / "data/deep/w.txt"


def scenario(part="learners.delta", **options):
    study = {"replicates": 1, "corpus": {"path": "t.csv"}, "learners": {"delta": {}}}
    study |= {
        "schedules": {"s": {"repeat": True, "utterances": 2}},
        "probes": [{"kind": "accuracy"}],
    }
    options["kind"] = f"reading_parts:{KINDS[part]}"
    return load_scenario(study, overrides={f"{part}.{key}": x for key, x in options.items()})


@pytest.mark.parametrize(
    ("part", "options"),
    [
        *((part, {"text": "data/deep/w.txt"}) for part in KINDS),
        ("learners.delta", {"text": "data"}),
        ("learners.delta", {"text": "."}),
        ("learners.delta", {"folder": "data"}),
        ("learners.delta", {"inner": {"files": {"a": ["no file", "data/deep/w.txt"]}}}),
    ],
)
def test_a_changed_file_is_noticed_and_an_unchanged_one_lets_the_runs_stay(part, options, data):
    loaded = scenario(part, **options)
    keys = list(run(loaded, "out", **HOW).runs["key"])
    assert list(run(scenario(part, **options), "out", **HOW).runs["key"]) == keys
    data.write_text("2")
    with pytest.raises(InputError, match="would not give"):
        run(loaded, "out", **HOW)


def test_a_default_is_watched_and_the_refusal_names_the_file(tmp_path):
    (tmp_path / "usual.txt").write_text("1")
    run(scenario(), "out", **HOW)
    (tmp_path / "usual.txt").write_text("2")
    with pytest.raises(InputError, match=r"changed: usual\.txt"):
        run(scenario(), "out", **HOW)


def test_paths_that_name_no_file_still_tell_two_learners_apart():
    run(scenario(folder="prefix-a"), "out", **HOW)
    with pytest.raises(InputError, match="would not give"):
        run(scenario(folder="prefix-b"), "out", **HOW)


def test_a_fit_notices_too(data):
    learners = {"mine": {"kind": "reading_parts:Learner", "text": "data/deep/w.txt"}}
    study = {"corpus": {"path": "t.csv"}, "folds": 0, "learners": learners}
    fit(study, "out", **HOW)
    data.write_text("2")
    with pytest.raises(InputError, match=r"changed: w\.txt"):
        fit(study, "out", **HOW)


@pytest.mark.parametrize("text", ["/", "~nobody-at-all", "x" * 5000, "a\0b"], ids=range(4))
def test_neither_an_output_nor_text_that_is_no_path_is_watched(text, data):
    options = {"log": "data/deep/w.txt", "text": text}
    keys = list(run(scenario(**options), "out", **HOW).runs["key"])
    data.write_text("2")
    assert list(run(scenario(**options), "out", **HOW).runs["key"]) == keys


def test_a_folder_that_is_too_large_to_watch_is_refused(monkeypatch):
    monkeypatch.setattr(watching, "MOST_FILES", 0)
    with pytest.raises(InputError, match="too many to watch"):
        run(scenario(text="data"), "out", **HOW)

"""Reading a folder's record. One of an older format is brought up to date here, and only here."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import yaml
from pydantic import ValidationError

from firstwords.agents import memories
from firstwords.encoders.basics.errors import Damaged, InputError
from firstwords.encoders.basics.notes import as_note
from firstwords.encoders.basics.paths import paths_in, short_names, shortened, without_folders
from firstwords.simulation.folders.record import KINDS, Effort, Noted, Record, RunRecord, columns_of
from firstwords.simulation.results.runfile import RunFile
from firstwords.simulation.results.spreadsheet import read_csv
from firstwords.simulation.scenario.components import built_in, sampled
from firstwords.simulation.scenario.published import bundled_studies

R = TypeVar("R", bound=Record)
Json = dict[str, Any]

# Old notes are text. These are the ones that today's code looks for.
_NOTES = {
    "counterbalancing": r"In (?P<schedule>.*), the order of the .* is fully counterbalanced only",
    "sized": r"To suit the corpus, (?P<learner>.*?) has [a-z_]+: ",
    "tiers": "Words come from the tier",
    "layer": "The frames are layer",
    "shared": "Test items share with",
    "norms": "Of the .* items of",
    "data": "The participants' own trials are unknown",
}
_TEXT = """name measure probe group_by group contrast given pooled over at unit test speaker_unit
    differs_at verdict notes speaker_part learner condition word object participant parameter
    at_bound""".split()  # noqa: SIM905


def kind_of(folder: Path) -> type[Record] | None:
    return next((kind for kind in KINDS if (folder / kind.FILE).is_file()), None)


def read_record(folder: Path, kind: type[R], name: str = "") -> R:
    path = folder / (name or kind.FILE)
    if not path.is_file():
        if (other := kind_of(folder)) and other is not kind:
            raise InputError(
                f"{folder} holds the results of `firstwords {other.COMMAND}`, and not of "
                f"`firstwords {kind.COMMAND}`."
            )
        raise Damaged(f"{folder} is not a results folder: it has no {path.name}.")
    try:
        written = json.loads(path.read_bytes())
        if (version := int(written["format"])) < kind.FORMAT:
            written = (_old_runs if kind is RunRecord else _old_fit)(written, folder)
            for design in (x["scenario"] for x in (written, *written.get("points", ()))):
                learners = design["learners"].items()
                design["learners"] = {
                    k: memories.FORMERLY.get(x["kind"], {}) | x for k, x in learners
                }
        if version <= kind.FORMAT:
            return kind.model_validate(written)
    except ValidationError as error:
        raise Damaged.file(path, "at " + ".".join(map(str, error.errors()[0]["loc"]))) from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Damaged.file(path, error) from None
    raise InputError(f"{path} has format {version}. Upgrade firstwords to open it.")


class MigratedRunFile(RunFile):
    """A run's file, in which every probe's items have their `words`."""

    def arrays(self, *prefixes: str) -> dict[str, np.ndarray]:
        arrays = super().arrays(*prefixes)
        if not all(prefix.startswith("items/") for prefix in prefixes):
            return arrays
        for name in list(arrays):
            probe = name.removesuffix("speakers")
            if f"{probe}names" in arrays and f"{probe}words" not in arrays:
                arrays[f"{probe}words"] = _words_of_items(arrays, probe)
        return arrays


def _words_of_items(arrays: dict[str, np.ndarray], probe: str) -> np.ndarray:
    """`probe` is what the names of its arrays start with."""
    if f"{probe}groups/keyword" in arrays:
        return arrays[f"{probe}levels/keyword"][arrays[f"{probe}groups/keyword"]]
    names = arrays[f"{probe}names"]
    are_sounds = f"{probe}groups/speaker" in arrays or f"{probe}groups/condition" in arrays
    if are_sounds or (arrays[f"{probe}speakers"] != "").any():
        return np.full(len(names), "")
    # A lexicon's item is `word = object`.
    return np.array([str(name).partition(" = ")[0] for name in names], str)


def _old_runs(old: Json, folder: Path) -> Json:
    scenario, studies = old["scenario"], _studies()
    if old["format"] == 1:
        scenario["published"] = []
        for study in studies.values():  # it was shown beside whichever figures fitted
            scenario["published"] += [study | {"if_matched": True}] if "figures" in study else []
        for point in old["points"]:
            for probe in point["scenario"]["probes"]:
                if probe["kind"] == "acquisition":
                    spoken = any(x["keywords"] for x in old["corpora"].values())
                    probe["of"] = "keywords" if spoken else "categories"
        for hypothesis in scenario["hypotheses"]:
            hypothesis["group"] = None if hypothesis["group"] == "all" else hypothesis["group"]
    for study in scenario["published"]:
        study["cite"] = studies.get(study["title"], {}).get("cite", "")
    measures = old.get("measures", {})
    for probe in scenario["probes"]:
        if kind := built_in("probes", probe["kind"]):
            measures[probe["name"]] = {k: asdict(x) for k, x in kind.declared().items()}
    sweep = {k: x if isinstance(x, dict) else {} for k, x in scenario["sweep"].items()}
    swept = {k: [key for edit in x.values() for key in edit] for k, x in sweep.items()}
    # Its tables have levels as they were written, so those, and what names them, must stay.
    short = short_names(paths_in([x["scenario"] for x in old["points"]]))
    short |= short_names(paths_in([x["source"] for x in old["corpora"].values()]))
    for point in old["points"]:
        point["scenario"] = shortened(point["scenario"], short)
    return old | {
        "scenario": shortened(scenario, short) | {"hypotheses": scenario["hypotheses"]},
        "corpora": shortened(old["corpora"], short),
        "measures": measures,
        "samples": sampled(built_in("corpus", "units"), old["settings"], swept),
        "notes": _notes(x for x in old["notes"] if not x.startswith("Left out: ")),
        "tables": _tables(folder, {"hypotheses": len(scenario["hypotheses"])}),
    }


def _old_fit(old: Json, folder: Path) -> Json:
    old = _first_fit(old, folder) if old["format"] == 1 else old
    drawn = {"fewest": 10 * old["scenario"]["replicates"], "noise": None}
    unknown = {"parameters": ["ci_low", "ci_high"], "participants": ["ci_low", "ci_high", "best"]}
    for name, table in old["tables"].items():
        table |= {column: [None] * len(table["learner"]) for column in unknown.get(name, ())}
    simulations = dict.fromkeys(old["stochastic"], drawn)
    return old | {"loss": "sse", "unit": "condition", "simulations": simulations}


def _first_fit(old: Json, folder: Path) -> Json:
    scenario, free, effort = old["scenario"], {}, {}
    each = len(old["searches"]) // len(old["learners"])
    for i, (name, written) in enumerate(scenario["learners"].items()):
        shared = {f"choice.{k}": x for k, x in (scenario["choice"].get("free") or {}).items()}
        free[name] = shared | (written.get("free") or {})
        with suppress(OSError, ValueError):
            files = (folder / f"searches/{key}.json" for key in old["searches"][i * each :][:each])
            effort[name] = Effort.of([json.loads(file.read_bytes()) for file in files])
            effort[name].first_failure = without_folders(effort[name].first_failure)
    source = shortened(old["source"], short_names(paths_in(old["source"])))
    design = {key: old[key] for key in ("learners", "choice")} | {
        "free": free,
        "corpus": scenario["corpus"]
        | {"kind": "trials", "path": None if old["synthetic"] else source},
        "published": [_studies().get(title, {"title": title}) for title in old["published"]],
    }
    return old | {
        "scenario": scenario | design,
        "source": source,
        "effort": effort,
        "digest": "" if scenario["alternatives"] else old["digest"],  # it covered drawn foils
        "notes": _notes(old["notes"]),
        "tables": _tables(
            folder, {k: rows for k, (rows, _) in old["tables"].items() if k != "fit"}
        ),
    }


def _studies() -> dict[str, Json]:
    studies = (yaml.safe_load(path.read_bytes()) for path in bundled_studies().values())
    return {study["title"]: study for study in studies}


def _notes(texts: Any) -> list[Noted]:
    notes = []
    for text in texts:
        note = as_note(without_folders(text))
        for what, pattern in _NOTES.items():
            if found := re.match(pattern, text):
                note = replace(note, what=what, values=found.groupdict())
        notes.append(Noted(note=note))
    return notes


def _tables(folder: Path, sizes: dict[str, int]) -> Json:
    """Old folders have these only as CSV files. One that is damaged is named when it is needed."""
    tables = {}
    for name, rows in sizes.items():
        with suppress(ValueError):
            table = read_csv(folder / f"{name}.csv", rows=rows)
            for column, cells in table.drop(columns=_TEXT, errors="ignore").items():
                truth = {"TRUE": True, "FALSE": False, "True": True, "False": False}
                table[column] = cells.map(truth) if cells.isin(truth).any() else _numbers(cells)
            tables[name] = columns_of(table)
    return tables


def _numbers(cells: pd.Series) -> pd.Series:
    numbers = cells.replace("", "nan").astype(float)
    return numbers.astype(int) if cells.str.fullmatch(r"\d+").all() else numbers

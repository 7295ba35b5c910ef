"""The `run.json` and `fit.json` of earlier releases."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from firstwords.agents.migration import with_former_options
from firstwords.encoders.basics.errors import Damaged
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import as_note
from firstwords.encoders.basics.paths import paths_in, short_names, shortened, without_folders
from firstwords.simulation.folders.record import Effort, Noted, Record, RunRecord, columns_of
from firstwords.simulation.migration.codebooks import migrate_encoder
from firstwords.simulation.results.runfile import RunFile
from firstwords.simulation.results.spreadsheet import read_csv
from firstwords.simulation.scenario.components import built_in, sampled
from firstwords.simulation.scenario.published import Study, bundled_studies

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
_TRUTH = {"TRUE": True, "FALSE": False, "True": True, "False": False}
_LATER_COLUMNS = {
    "parameters": ["ci_low", "ci_high"],
    "participants": ["ci_low", "ci_high", "best"],
}


def migrated(record: Json, kind: type[Record], folder: Path) -> Json:
    """The content of a record's file, as today's release would have written it."""
    if int(record["format"]) < 3:
        record = _old_runs(record, folder) if kind is RunRecord else _old_fit(record, folder)
        for design in _designs(record):
            for name, learner in design["learners"].items():
                design["learners"][name] = with_former_options(learner["kind"], learner)
    if kind is RunRecord:
        _without_infants(record)
        for design in _designs(record):
            migrate_encoder(design["encoder"])
    for design in _designs(record):
        for study in design.get("published", ()):
            study.pop("if_matched", None)  # release 0.3.0 wrote this, always as false
    return record


def _without_infants(record: Json) -> None:
    """Release 0.3.0 called a lab's replicates infants, though its measures were the learner's."""
    for probe in record["scenario"]["probes"]:
        for quantity in record["measures"].get(probe["name"], {}).values():
            if quantity.get("subjects") == "simulated infants" and "months" not in probe:
                quantity.update(subjects="", has_effect_size=False)


def _designs(record: Json) -> list[Json]:
    """The scenario, and the same at each point of its sweep."""
    return [record["scenario"], *(point["scenario"] for point in record.get("points", ()))]


def _old_runs(old: Json, folder: Path) -> Json:
    """Formats 1 and 2."""
    if old["format"] == 1:
        _first_runs(old, folder)
    scenario = old["scenario"]
    studies = _studies()
    for study in scenario["published"]:
        study["cite"] = studies.get(study["title"], {}).get("cite", "")

    measures = old.get("measures", {})
    for probe in scenario["probes"]:
        if kind := built_in("probes", probe["kind"]):
            measures[probe["name"]] = {name: asdict(own) for name, own in kind.measures.items()}

    swept = {}
    for name, levels in scenario["sweep"].items():
        changes = levels.values() if isinstance(levels, dict) else ()
        swept[name] = [key for change in changes for key in change]

    # Its tables have levels as they were written, so those, and what names them, must stay.
    short = short_names(paths_in([point["scenario"] for point in old["points"]]))
    short |= short_names(paths_in([corpus["source"] for corpus in old["corpora"].values()]))
    for point in old["points"]:
        point["scenario"] = shortened(point["scenario"], short)
    return old | {
        "scenario": shortened(scenario, short) | {"hypotheses": scenario["hypotheses"]},
        "corpora": shortened(old["corpora"], short),
        "measures": measures,
        "samples": sampled(built_in("corpus", "units"), old["settings"], swept),
        "notes": _notes(text for text in old["notes"] if not text.startswith("Left out: ")),
        "tables": _tables(folder, {"hypotheses": len(scenario["hypotheses"])}),
    }


def _first_runs(old: Json, folder: Path) -> None:
    """From format 1 to format 2."""
    old["scenario"]["published"] = _studies_that_fit(old, folder)
    has_keywords = any(corpus["keywords"] for corpus in old["corpora"].values())
    for point in old["points"]:
        for probe in point["scenario"]["probes"]:
            if probe["kind"] == "acquisition":
                probe["of"] = "keywords" if has_keywords else "categories"
    for hypothesis in old["scenario"]["hypotheses"]:
        if hypothesis["group"] == "all":
            hypothesis["group"] = None


def _studies_that_fit(old: Json, folder: Path) -> list[Json]:
    """Format 1 names no studies. Its report showed those with figures of its corpus and groups."""
    measured: set[tuple[str, str]] = set()
    for run in old["runs"]:
        if run["replicate"] == 1:
            with suppress(Damaged):
                rows = RunFile(folder / "runs" / f"{run['key']}.npz").arrays("measures/")
                final = rows["final"]
                measured.update(zip(rows["measure"][final], rows["group"][final], strict=True))
    kind = old["scenario"]["corpus"]["kind"]
    children = {fold(name) for own in old["corpora"].values() for name in own.get("children", ())}

    def fits(study: Json) -> bool:
        when = study.get("when", {})
        if when.get("corpus.kind", kind) != kind:
            return False
        if not children.issuperset(when.get("census.children", ())):
            return False
        groups = [figure.get("group", "all") for figure in study.get("figures", ())]
        return any((study["measure"], group) in measured for group in groups)

    studies = filter(fits, _studies().values())
    return [Study.model_validate(study).model_dump(mode="json") for study in studies]


def _old_fit(old: Json, folder: Path) -> Json:
    """Formats 1 and 2."""
    if old["format"] == 1:
        old = _first_fit(old, folder)
    for name, table in old["tables"].items():
        for column in _LATER_COLUMNS.get(name, ()):
            table[column] = [None] * len(table["learner"])
    drawn = {"fewest": 10 * old["scenario"]["replicates"], "noise": None}
    simulations = dict.fromkeys(old["stochastic"], drawn)
    return old | {"loss": "sse", "unit": "condition", "simulations": simulations}


def _first_fit(old: Json, folder: Path) -> Json:
    """From format 1 to format 2."""
    scenario = old["scenario"]
    free_choice = scenario["choice"].get("free") or {}
    shared = {f"choice.{key}": bounds for key, bounds in free_choice.items()}
    free = {name: shared | (own.get("free") or {}) for name, own in scenario["learners"].items()}
    source = shortened(old["source"], short_names(paths_in(old["source"])))
    corpus = scenario["corpus"] | {"kind": "trials", "path": None if old["synthetic"] else source}
    design = {
        "learners": old["learners"],
        "choice": old["choice"],
        "free": free,
        "corpus": corpus,
        "published": [_studies().get(title, {"title": title}) for title in old["published"]],
    }
    sizes = {name: rows for name, (rows, _) in old["tables"].items() if name != "fit"}
    return old | {
        "scenario": scenario | design,
        "source": source,
        "effort": _efforts(old, folder),
        "digest": "" if scenario["alternatives"] else old["digest"],  # it covered drawn foils
        "notes": _notes(old["notes"]),
        "tables": _tables(folder, sizes),
    }


def _efforts(old: Json, folder: Path) -> dict[str, Effort]:
    """From the files of the searches, which are listed learner by learner."""
    each = len(old["searches"]) // len(old["learners"])
    efforts = {}
    for number, name in enumerate(old["scenario"]["learners"]):
        keys = old["searches"][number * each : (number + 1) * each]
        with suppress(OSError, ValueError):
            files = [folder / f"searches/{key}.json" for key in keys]
            effort = Effort.of([json.loads(file.read_bytes()) for file in files])
            effort.first_failure = without_folders(effort.first_failure)
            efforts[name] = effort
    return efforts


def _studies() -> dict[str, Json]:
    studies = (yaml.safe_load(path.read_bytes()) for path in bundled_studies().values())
    return {study["title"]: study for study in studies}


def _notes(texts: Iterable[str]) -> list[Noted]:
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
                table[column] = cells.map(_TRUTH) if cells.isin(_TRUTH).any() else _numbers(cells)
            tables[name] = columns_of(table)
    return tables


def _numbers(cells: pd.Series) -> pd.Series:
    numbers = cells.replace("", "nan").astype(float)
    return numbers.astype(int) if cells.str.fullmatch(r"\d+").all() else numbers

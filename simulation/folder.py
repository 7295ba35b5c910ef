"""Writing a results folder, so that nothing is lost, mixed or left looking finished."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from firstwords.encoders.cache import atomically
from firstwords.encoders.errors import InputError, listing
from firstwords.encoders.split import PARTS
from firstwords.simulation.caveats import of_idle_settings
from firstwords.simulation.census import census
from firstwords.simulation.plan import Plan
from firstwords.simulation.release import versions
from firstwords.simulation.results import FORMAT, Results, drawn_figures, read_record
from firstwords.simulation.runfile import RunFile
from firstwords.simulation.spreadsheet import write_csv

# What is built from the runs, and so must not outlive a change to them.
_DERIVED = (
    "measures.csv",
    "measures.partial.csv",
    "responses.csv",
    "hypotheses.csv",
    "report.html",
)


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Hold the folder against other runs. It must be new, empty or one of ours."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        if not (path / "run.json").exists() and any(path.glob("[!.]*")):
            raise InputError(f"{path} holds other files and no results. Give another --out.")
        lock = FileLock(path / ".lock", timeout=0)
        lock.acquire()
    except Timeout:
        raise InputError(f"{path}: another run is writing to this folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be a results folder: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@dataclass
class Folder:
    path: Path
    plan: Plan
    record: dict[str, Any]

    @classmethod
    def begin(cls, path: Path, plan: Plan, overwrite: bool) -> "Folder":
        """Start the folder, or go on with it if this plan has every run that it holds."""
        folder = cls(path, plan, _record(plan))
        earlier = read_record(path) if (path / "run.json").exists() else {}
        finished = {file.stem for file in path.glob("runs/[!.]*.npz")}
        wanted = {planned.key for planned in plan.runs}
        # Drawing takes time, and a report of these very results is still true.
        unchanged = finished == wanted and earlier == json.loads(json.dumps(folder.record)) | {
            "status": "finished"
        }
        if earlier.get("status") == "finished":
            finished |= {run["key"] for run in earlier["runs"]}
        if finished and not overwrite:
            if foreign := finished - wanted:
                raise InputError(
                    f"{path} holds {len(foreign)} runs that this scenario would not give "
                    f"({_differences(earlier, folder.record)}). Give another --out, or replace "
                    "them with --overwrite."
                )
            # A hypothesis that was added once there were results is no longer a prediction.
            folder.record["declared"] = earlier["declared"]
        folder._write_record("running")
        for name in ("runs", "corpora") if overwrite else ():
            shutil.rmtree(path / name, ignore_errors=True)
        stale = [*(path / name for name in _DERIVED), *drawn_figures(path)]
        for file in [*([] if unchanged and not overwrite else stale), *path.glob("**/.draft-*")]:
            file.unlink(missing_ok=True)
        for name in ("runs", "corpora"):
            (path / name).mkdir(exist_ok=True)
        for key, dataset in {x.dataset.key: x.dataset for x in plan.runs}.items():
            if not (file := path / "corpora" / f"{key}.csv.gz").exists():
                write_csv(file, [dataset.utterance_table()])
        return folder

    def file(self, key: str) -> RunFile:
        return Results(self.path, self.record).file(key)

    def save(self, key: str, content: bytes) -> None:
        with atomically(self.file(key).path) as draft:
            draft.write_bytes(content)

    def fail(self, failures: list[str]) -> None:
        self.record["failures"] = failures
        self._write_record("failed")
        results = Results(self.path, self.record)
        if len(results.runs):
            write_csv(self.path / "measures.partial.csv", results.measures_by_run())

    def finish(self) -> Results:
        results = Results(self.path, self.record | {"status": "finished"})
        self._write_hypotheses(results)
        write_csv(self.path / "responses.csv", results.final_responses())
        write_csv(self.path / "measures.csv", results.measures_by_run())
        self._write_record("finished")
        return results

    def _write_hypotheses(self, results: Results) -> None:
        hypotheses, declared = self.plan.scenario.script.hypotheses, self.record["declared"]
        if not hypotheses:
            return
        from firstwords.simulation.statistics.contrast import evaluate  # scipy.stats is slow

        families = {
            False: [x for x in hypotheses if _gist(x) in declared],
            True: [x for x in hypotheses if _gist(x) not in declared],
        }
        frames = [
            evaluate(results, family, exploratory=late, lenient=True)
            for late, family in families.items()
            if family
        ]
        write_csv(self.path / "hypotheses.csv", frames)

    def _write_record(self, status: str) -> None:
        self.record["status"] = status
        with atomically(self.path / "run.json") as draft:
            draft.write_text(json.dumps(self.record, indent=1, ensure_ascii=False), "utf-8")


def _gist(hypothesis: Any) -> dict[str, Any]:
    return hypothesis.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)


def _record(plan: Plan) -> dict[str, Any]:
    scenario = plan.scenario
    runs = [{"key": planned.key, **planned.facts} for planned in plan.runs]
    points = list(dict.fromkeys(planned.run.point for planned in plan.runs))
    datasets = {planned.dataset.key: planned.dataset for planned in plan.runs}
    encoded = [note for x in plan.runs for note in x.dataset.encodings[None].notes]
    return {
        "format": FORMAT,
        "status": "running",
        "name": scenario.name,
        "scenario": points[0].described(),
        "settings": plan.settings,
        "points": [
            {
                "labels": point.labels,
                "scenario": point.described(),
                "learners_off_default": {
                    name: sorted(
                        x.options.model_dump(exclude_defaults=True).keys()
                        & point.script.learners[name].keys()
                    )
                    for name, x in point.learners.items()
                },
            }
            for point in points
        ],
        "declared": [_gist(hypothesis) for hypothesis in scenario.script.hypotheses],
        "notes": list(dict.fromkeys(plan.notes + of_idle_settings(runs, plan.settings) + encoded)),
        "corpora": {
            key: census(x.corpus)
            | {
                "digest": x.corpus.digest,
                "seed": x.seed,
                "parts": {part: len(x.rows(part)) for part in PARTS},
            }
            for key, x in datasets.items()
        },
        "versions": versions(),
        "runs": runs,
    }


def _differences(old: dict[str, Any], new: dict[str, Any]) -> str:
    def changed(a: Any, b: Any, key: str) -> list[str]:
        if isinstance(a, list) and isinstance(b, list) and key == "probes":
            a, b = ({x["name"]: x for x in probes} for probes in (a, b))
        if isinstance(a, dict) and isinstance(b, dict):
            keys = dict.fromkeys([*a, *b])
            return [x for k in keys for x in changed(a.get(k), b.get(k), f"{key}.{k}".lstrip("."))]
        return [key] if a != b else []

    keys = changed(old["scenario"], new["scenario"], "")
    keys = [key for key in keys if key not in ("hypotheses", "description")]
    if not {x["digest"] for x in old["corpora"].values()} & {
        x["digest"] for x in new["corpora"].values()
    }:
        keys.append("the corpus")
    keys += changed(old["versions"], new["versions"], "versions")
    return f"changed: {listing(keys) or 'a file that it reads'}"

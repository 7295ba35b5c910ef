"""The time and memory of a study of many children, with one job, two jobs and Dask.

python benchmarks/children.py
"""

import tempfile
from pathlib import Path

import pandas as pd
import yaml
from timing import command

from firstwords import load_results

CHILDREN = {
    "corpus": {"kind": "trials", "words": 100, "per_trial": 2, "repetitions": 10},
    "learners": {"child": {"kind": "fazly"}},
    "schedules": {"home": {"utterances": 500}},
    "vary": {
        "visual.wrong": {"uniform": [0, 0.5]},
        "learners.child.forgetting": {"uniform": [0, 0.01]},
    },
    "probes": [{"kind": "vocabulary", "every": 50}],
    "hypotheses": [{"measure": "words_known", "trend": "visual.wrong"}],
}


def _command(folder: Path, name: str, *options: str) -> dict:
    """Whole, with its report. The memory is that of its largest process."""
    took = command("run", folder / "children.yaml", "--out", folder / name, *options)
    return dict(zip(("seconds", "MB"), took, strict=True))


def children() -> pd.DataFrame:
    from distributed import LocalCluster

    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), {}
        (folder / "children.yaml").write_text(yaml.safe_dump(CHILDREN))
        few = "--set", "replicates=100"
        rows["100, one job"] = _command(folder, "100, one job", *few, "--jobs", "1")
        with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            rows["100, Dask"] = _command(
                folder, "100, Dask", *few, "--scheduler", cluster.scheduler_address
            )
        for label, size, more in (
            ("100", 100, ()),
            ("1000", 1000, ()),
            ("100, redrawn", 100, ("--set", "redraw=true")),
            ("1000, redrawn", 1000, ("--set", "redraw=true")),
        ):
            rows[label] = _command(
                folder, label, "--set", f"replicates={size}", "--jobs", "2", *more
            )
        for label, row in rows.items():
            like = "100, redrawn" if "redrawn" in label else "100, one job"
            ours, theirs = (load_results(folder / x).measures for x in (label, like))
            row["first 100 the same"] = (
                ours.query("replicate <= 100").equals(theirs) if label != like else "-"
            )
    return pd.DataFrame(rows).T


if __name__ == "__main__":
    print(children().to_string(float_format="{:.1f}".format))

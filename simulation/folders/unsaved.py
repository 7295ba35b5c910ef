"""Results that have no folder."""

import io
from dataclasses import dataclass
from typing import Any

import pandas as pd

from firstwords.simulation.folders.results import Results
from firstwords.simulation.results.runfile import RunFile


@dataclass(frozen=True, repr=False, eq=False)
class UnsavedResults(Results):
    """They hold what a folder's files would, and their `folder` is None."""

    folder: Any
    run_files: dict[str, bytes]
    corpora: dict[str, pd.DataFrame]

    def file(self, key: str) -> RunFile:
        files = self.memo.setdefault("files", {})
        if key not in files:
            files[key] = RunFile(io.BytesIO(self.run_files[key]))
        return files[key]

    def utterances(self, corpus: str) -> pd.DataFrame:
        text = io.StringIO(self.corpora[corpus].to_csv(index=False))
        return pd.read_csv(text, dtype=str, keep_default_na=False)

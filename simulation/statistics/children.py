"""Each child's next words, predicted with weights from the other children."""

import pandas as pd

from firstwords.simulation.folders.results import Results
from firstwords.simulation.probes.children import forecast


def from_other_children(results: Results, probe: str = "production") -> pd.DataFrame:
    """A row for each run that has other children beside it: its AUCs and gains over all ages."""
    if not (child := results.record.children):
        return pd.DataFrame()
    labels, rows = [*results.factors, "replicate"], []
    for _, runs in results.runs.groupby([x for x in labels if x != child], sort=False):
        questions = {
            key: [x for x in forecast.unstacked(arrays) if x.answerable]
            for key in runs["key"]
            if (arrays := results.file(key).arrays(f"arrays/{probe}/next/"))
        }
        for run in runs.to_dict("records") if len(questions) > 1 else ():
            others = [x for key, theirs in questions.items() if key != run["key"] for x in theirs]
            fitted = forecast.weights(others)
            answers = [(x, forecast.predict(x, fitted)) for x in questions[run["key"]]]
            rows.append({name: run[name] for name in labels} | forecast.scored(answers))
    return pd.DataFrame(rows)

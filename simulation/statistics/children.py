"""Each child's next words, predicted with weights from the other children.

The manual imports this by its path, so users' programs need it to stay here.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.probes.children import forecast

if TYPE_CHECKING:
    from firstwords.simulation.folders.results import Results


def from_other_children(results: "Results", probe: str = "production") -> pd.DataFrame:
    """A row for each run that has other children beside it: its AUCs and gains over all ages."""
    child = results.record.children
    if not child:
        return pd.DataFrame()
    labels = [*results.factors, "replicate"]
    all_but_child = [name for name in labels if name != child]
    rows = []
    for _, runs in results.runs.groupby(all_but_child, sort=False):
        questions = {}
        for key in runs["key"]:
            if arrays := results.file(key).arrays(f"arrays/{probe}/next/"):
                questions[key] = [age for age in forecast.unstacked(arrays) if age.answerable]
        if len(questions) < 2:
            continue
        everyones = [age for ages in questions.values() for age in ages]
        whose = np.array([key for key, ages in questions.items() for _ in ages])
        fitted = forecast.weights_from_each(everyones, [whose != key for key in questions])
        labels_of = runs.set_index("key")[labels].to_dict("index")
        for (key, ages), weights in zip(questions.items(), fitted, strict=True):
            answers = [(age, forecast.predict(age, weights)) for age in ages]
            rows.append(labels_of[key] | forecast.scored(answers))
    return pd.DataFrame(rows)

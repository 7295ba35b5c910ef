"""The run files of release 0.3.0 and before."""

import numpy as np

from firstwords.simulation.results.runfile import RunFile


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

"""Word vectors from a results folder, in word2vec's text format."""

from collections.abc import Mapping
from pathlib import Path

from firstwords.encoders.basics.cache import atomically
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.folders.results import Results


def export_vectors(results: Results, path: Path, where: Mapping[str, str]) -> tuple[int, int]:
    """Write the vectors of the run that `where` names, and return their number and length."""
    if path.exists():
        raise InputError(f"{path} exists. Give another name.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
    scenario = results.record.scenario
    if not (probes := [x["name"] for x in scenario.probes if x["kind"] == "vectors"]):
        raise InputError(
            f"{results.folder} holds no word vectors. Add `{{kind: vectors}}` to the scenario's "
            "probes, and run it again."
        )
    labels = {"replicate": scenario.pictured, **where}
    kept = next(filter(None, (results.arrays(probe, **labels) for probe in probes)), None)
    if kept is None:
        raise InputError(
            f"That run kept no vectors. Only replicate {scenario.pictured} does (see "
            "`pictured`), for the learners that the vectors probe looks at."
        )
    count, length = kept["vectors"].shape
    row = " %.9g" * length  # enough digits to give the same float32 back
    with atomically(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{count} {length}\n")
        for word, vector in zip(kept["words"].tolist(), kept["vectors"], strict=True):
            file.write(f"{'_'.join(word.split())}{row % tuple(vector.tolist())}\n")
    return count, length

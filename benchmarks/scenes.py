"""Every learner's lexicon from a table of scenes, and what each social cue is worth."""

import argparse
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from firstwords.agents import memories
from firstwords.simulation import run


def names_things_from_text(kind: str) -> bool:
    memory = resolve_name(memories.KINDS[kind])
    return hasattr(memory, "keyword_scores") and not memory.hears_frames


def table(
    scenes: Path, gold: Path, learners: dict, replicates: int, shuffled: bool = False
) -> list:
    scenario = {
        "replicates": replicates,
        "corpus": {"path": scenes, "shuffle_keywords": shuffled},
        "learners": learners,
        "schedules": {"as said": {"order": "corpus"}},
        "probes": [{"kind": "lexicon", "gold": gold, "at": 0}],
    }
    with TemporaryDirectory() as folder:
        results = run(scenario, Path(folder, "out"), report=False)
        final = results.measures.query("final and measure in ['f', 'best_f']")
    print("shuffled scenes" if shuffled else "real scenes")
    print(final.pivot_table("value", "learner", "measure", sort=False).round(3), end="\n\n")
    return next(iter(results.record.corpora.values())).cues


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("gold", type=Path)
    files = vars(parser.parse_args()).values()
    kinds = {x: {"kind": x} for x in memories.KINDS if names_things_from_text(x)}
    cues = table(*files, kinds, 10)
    table(*files, {"contingency": {}}, 10, shuffled=True)
    changes = {"no habituation": {"habituation": False}, "no kinship": {"kinship": 0}}
    changes |= {f"only {x}": {"cues": [x]} for x in cues}
    if cues:
        changes |= {"no cues": {"cues": []}, "equal weights": {"cues": dict.fromkeys(cues, 1)}}
        table(*files, {f"{k} with cues": x | {"cues": cues} for k, x in kinds.items()}, 10)
    table(*files, {k: {"kind": "contingency", **x} for k, x in changes.items()}, 1)


if __name__ == "__main__":
    main()

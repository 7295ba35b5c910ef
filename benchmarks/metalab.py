"""Pool MetaLab's effect sizes for the scorecard of `infant-lab`.

    python benchmarks/metalab.py METALAB_CSV [--write]

Rows from one group of infants are averaged first. The groups get random-effects weights
(DerSimonian and Laird). As groups of one paper may be alike, the usual interval gives way to a t
interval from the jackknife over papers, if that is wider.
`--write` puts the figures into scenarios/published/metalab.yaml.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

STUDY = Path(__file__).parents[1] / "scenarios/published/metalab.yaml"
AGES = [0, 9, 12, 18, 24, 36]  # months; a band includes its upper end
PASSAGES = "dataset == 'segmentation' and linguistic == 'match' and native == 1 and "
PASSAGES += "words_to_passage == 'yes' and "
NAMED = "dataset == 'mispronunciation' and is_correct == "
# Each effect's rows, in the order of the study's file, and -1 where MetaLab's sign is turned.
EFFECTS = [
    (PASSAGES + "indexical in ['not.manipulated', 'match']", 1),
    (PASSAGES + "indexical == 'voice'", 1),
    (PASSAGES + "indexical == 'sex'", 1),
    ("dataset == 'familiar-words'", 1),
    ("dataset == 'statistical' and stimuli_type == 'artificial'", -1),
    (NAMED + "1", 1),
    (NAMED + "0", 1),
    ("dataset == 'switch' and minimal_pairs == 'dissimilar sounding'", -1),
    ("dataset == 'switch' and minimal_pairs == 'minimal pairs'", -1),
    ("dataset == 'cross-situational'", 1),
    ("dataset == 'mutual-exclusivity' and trial_type == 'FN'", 1),
]


def mean(groups: pd.DataFrame) -> tuple[float, float]:
    """The random-effects mean, and its variance."""
    g, fixed = groups["g"].to_numpy(), 1 / groups["g_variance"].to_numpy()
    q = fixed @ (g - np.average(g, weights=fixed)) ** 2
    scale = fixed.sum() - fixed @ fixed / fixed.sum()
    between = max(0, (q - len(g) + 1) / scale) if len(g) > 1 else 0
    weights = 1 / (1 / fixed + between)
    return np.average(g, weights=weights), 1 / weights.sum()


def pooled(rows: pd.DataFrame) -> dict[str, float] | None:
    """None for a lone group. With under four papers, groups are taken to be independent."""
    columns = ["g", "g_variance", "months"]
    groups = rows.groupby(["study", "same_infants"])[columns].mean().reset_index()
    if len(groups) < 2:
        return None
    (g, variance), papers = mean(groups), groups["study"].unique()
    half = stats.norm.ppf(0.975) * variance**0.5
    if len(papers) > 3:
        without = [mean(groups[groups["study"] != x])[0] for x in papers]
        error = np.sqrt((len(papers) - 1) * np.var(without))
        half = max(half, stats.t.ppf(0.975, len(papers) - 1) * error)
    figures = {"g": g, "low": g - half, "high": g + half}
    figures = {name: round(float(x), 2) + 0.0 for name, x in figures.items()}
    return figures | {"months": round(float(groups["months"].median()), 1), "groups": len(groups)}


def effects(path: Path) -> list[tuple[dict | None, list[dict]]]:
    """Each effect over all ages, and in each band, for typical infants of up to three years."""
    table = pd.read_csv(path).query("infant_type in ['typical', 'NT'] and months <= 36")
    found = []
    for rows, sign in EFFECTS:
        own = table.query(rows).assign(g=lambda x, sign=sign: sign * x["g"])
        bands = own.groupby(pd.cut(own["months"], AGES), observed=True)
        found.append((pooled(own), [x for _, band in bands if (x := pooled(band))]))
    return found


def as_yaml(overall: dict | None, by_age: list[dict]) -> str:
    def flow(figures: dict | None) -> str:
        return str(figures).replace("'", "") if figures else "null"

    bands = "".join(f"\n      - {flow(x)}" for x in by_age) or " []"
    return f"    overall: {flow(overall)}\n    by_age:{bands}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    blocks = (as_yaml(*x) for x in effects(given.table))
    text = re.sub(
        r" +overall:.*\n +by_age:.*\n( +- \{g:.*\n)*", lambda _: next(blocks), STUDY.read_text()
    )
    STUDY.write_text(text) if given.write else print(text)

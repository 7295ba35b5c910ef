"""Pool MetaLab's effect sizes for the scorecard of `infant-lab`.

    python benchmarks/metalab.py METALAB_CSV [--write | --signs | --seconds INFANT_LAB_RESULTS]

The sign of MetaLab's g depends on how a row was worked out, so each row is first given the sign of
its own means. Rows from one group of infants are then averaged. The groups get random-effects
weights (DerSimonian and Laird). As groups of one paper may be alike, the usual interval gives way
to a t interval from the jackknife over papers, if that is wider.

`--write` puts the figures into scenarios/published/metalab.yaml. `--signs` prints how each effect's
rows got their signs, and what is pooled from those with means alone. `--seconds` works out the
defaults of `seconds`, for the head-turn procedure and the switch task.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import firstwords as fw
from firstwords.simulation.scenario.published import Study
from firstwords.simulation.summaries.effect_sizes import sizes

STUDY = Path(__file__).parents[1] / "scenarios/published/metalab.yaml"
AGES = [0, 9, 12, 18, 24, 36]  # months; a band includes its upper end
PASSAGES = "dataset == 'segmentation' and linguistic == 'match' and native == 1 and "
PASSAGES += "words_to_passage == 'yes' and "
NAMED = "dataset == 'mispronunciation' and is_correct == "
SWITCH = "dataset == 'switch' and minimal_pairs == "
# Each effect's rows, in the order of the study's file.
EFFECTS = {
    "passages, same voice": PASSAGES + "indexical in ['not.manipulated', 'match']",
    "passages, new voice": PASSAGES + "indexical == 'voice'",
    "passages, other sex": PASSAGES + "indexical == 'sex'",
    "familiar words": "dataset == 'familiar-words'",
    "syllable stream": "dataset == 'statistical' and stimuli_type == 'artificial'",
    "named picture": NAMED + "1",
    "mispronounced": NAMED + "0",
    "switch, dissimilar": SWITCH + "'dissimilar sounding'",
    "switch, minimal pair": SWITCH + "'minimal pairs'",
    "cross-situational": "dataset == 'cross-situational'",
    "mutual exclusivity": "dataset == 'mutual-exclusivity' and trial_type == 'FN'",
}
# Rows in which the effect is that the second mean, x_2, is higher. In all others it is x_1.
SECOND_IS_HIGHER = (
    "dataset == 'statistical'"  # words, and part-words
    " or dataset == 'switch'"  # the same pairing, and the switch
    " or dataset == 'mispronunciation' and es_method == 'group_means_two'"  # before naming, after
)
# A row without means has the sign of its t or d. Only here does the effect make that negative.
NEGATIVE_WITHOUT_MEANS = "dataset == 'statistical'"

# Each procedure's data sets, the trials that an infant is taken to have in each condition, and the
# probe of infant-lab that sets its scale.
PROCEDURES = {
    "head-turn": (["segmentation", "familiar-words", "statistical"], 6, "passages"),
    "switch": (["switch"], 1, "switch-dissimilar"),
}


def signed(table: pd.DataFrame) -> pd.DataFrame:
    """The rows with a g that is above 0 for the effect. `has_means` marks those that show it."""
    lead = table["x_1"] - table["x_2"]
    lead = lead.mask(table.eval(SECOND_IS_HIGHER), -lead)
    has_means = lead.abs() > 0
    from_means = np.sign(lead) * table["g"].abs()
    as_given = table["g"].mask(table.eval(NEGATIVE_WITHOUT_MEANS), -table["g"])
    return table.assign(
        g=from_means.where(has_means, as_given), given=table["g"], has_means=has_means
    )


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


def typical_infants(path: Path) -> pd.DataFrame:
    return signed(pd.read_csv(path).query("infant_type in ['typical', 'NT'] and months <= 36"))


def effects(path: Path) -> list[tuple[dict | None, list[dict]]]:
    """Each effect over all ages, and in each band."""
    table = typical_infants(path)
    found = []
    for chosen in EFFECTS.values():
        rows = table.query(chosen)
        bands = rows.groupby(pd.cut(rows["months"], AGES), observed=True)
        by_age = [pooled(band) for _, band in bands]
        found.append((pooled(rows), [figures for figures in by_age if figures]))
    return found


def signs(path: Path) -> pd.DataFrame:
    table = typical_infants(path)
    found = {}
    for effect, chosen in EFFECTS.items():
        rows = table.query(chosen)
        with_means = rows[rows["has_means"]]
        found[effect] = {
            "rows": len(rows),
            "with means": len(with_means),
            "turned": (rows["g"] * rows["given"] < 0).sum(),
            "against their d": (rows["g"] * rows["d"] < 0).sum(),
            "pooled": pooled(rows),
            "pooled from those with means": pooled(with_means),
        }
    return pd.DataFrame.from_dict(found, orient="index")


def spreads(rows: pd.DataFrame, trials: int) -> dict[str, float]:
    """Of a lognormal time with the rows' median mean, deviation and correlation of conditions."""
    gap = (rows["x_1"] - rows["x_2"]).abs()
    seconds = (rows["x_1"] + rows["x_2"]) / 2
    variation = gap / rows["g"].abs() / seconds
    # A paired t is g times the root of n / 2(1 - r).
    correlation = 1 - rows["n"] * rows["g"] ** 2 / (2 * rows["t"] ** 2)
    variance = np.log1p(variation.median() ** 2)
    shared = correlation[correlation.between(-1, 1)].median()
    return {
        "mean": seconds[seconds.between(1, 60)].median(),
        "between": np.sqrt(variance * shared),
        "within": np.sqrt(variance * (1 - shared) * trials),
    }


def scale(results: fw.Results, probe: str) -> float:
    """At which the learners' mean g is the infants'. Small sizes are in proportion to it."""
    study = Study.model_validate(results.record.scenario.published[0])
    (effect,) = [each for each in study.effects if each.probe == probe and each.sets_a_scale]
    found, _ = sizes(results, [effect], lambda *_: True)
    ours = np.mean([size.g for size in found if size.is_overall])
    (options,) = [each for each in results.record.scenario.probes if each["name"] == probe]
    return options["seconds"]["scale"] * effect.overall.g / ours


def seconds_of_procedures(path: Path, results: fw.Results) -> pd.DataFrame:
    table = typical_infants(path).query("has_means and g != 0")
    found = {}
    for procedure, (datasets, trials, probe) in PROCEDURES.items():
        rows = table[table["dataset"].isin(datasets)]
        found[procedure] = spreads(rows, trials) | {"scale": scale(results, probe)}
    return pd.DataFrame(found).round(3)


def as_yaml(overall: dict | None, by_age: list[dict]) -> str:
    def flow(figures: dict | None) -> str:
        return str(figures).replace("'", "") if figures else "null"

    bands = "".join(f"\n      - {flow(x)}" for x in by_age) or " []"
    return f"    overall: {flow(overall)}\n    by_age:{bands}\n"


def study_with_figures(path: Path) -> str:
    blocks = (as_yaml(overall, by_age) for overall, by_age in effects(path))
    figures = r" +overall:.*\n +by_age:.*\n( +- \{g:.*\n)*"
    return re.sub(figures, lambda _: next(blocks), STUDY.read_text())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--signs", action="store_true")
    parser.add_argument("--seconds", type=Path)
    given = parser.parse_args()
    if given.seconds:
        print(seconds_of_procedures(given.table, fw.load_results(given.seconds)))
    elif given.signs:
        print(signs(given.table).to_string())
    elif given.write:
        STUDY.write_text(study_with_figures(given.table))
    else:
        print(study_with_figures(given.table))

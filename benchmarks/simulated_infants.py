"""Checks of simulated infants, for docs/findings/infants.md. All that learners hear is synthetic.

python benchmarks/simulated_infants.py null|plans|speed
python benchmarks/simulated_infants.py mispronounced SWINGLEY_AND_ASLIN_CSV
python benchmarks/simulated_infants.py knowing INFANT_LAB_RESULTS
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import firstwords as fw
from firstwords.agents.infants.experiments import TRAITS, LookingExperiment
from firstwords.agents.infants.gaze import knowing as evidence_of_knowing
from firstwords.simulation.scenario.published import Effect, Study

THINGS = ["ball", "cup", "dog", "shoe", "car", "book"]
CARRIERS = ["look at the", "where is the", "here is a", "see the"]
NAMED = {"measure": "looking", "compare": {"group": ["named", "chance"]}}
# Swingley and Aslin's (2002) pairs of pictures, and each name with two mispronunciations.
PAIRS = [("apple", "ball"), ("baby", "dog"), ("car", "kitty")]
SAID = {
    "apple": ["ˈæpəl", "ˈɒpəl", "ˈəʊpəl"],
    "baby": ["bˈeɪbi", "vˈeɪbi", "ɹˈeɪbi"],
    "ball": ["bˈɔːl", "ɡˈɔːl", "ʃˈɔːl"],
    "car": ["kˈɑː", "kˈɜː", "kˈɪə"],
    "dog": ["dˈɒɡ", "tˈɒɡ", "mˈɒɡ"],
    "kitty": ["kˈɪti", "pˈɪti", "jˈɪti"],
}


def saved(rows: list[dict], path: Path) -> str:
    pd.DataFrame(rows).to_csv(path, index=False)
    return str(path)


def run(scenario: dict, folder: Path, **options: object) -> fw.Results:
    return fw.run(scenario, tempfile.mkdtemp(dir=folder), report=False, progress=False, **options)


def naming(folder: Path, learner: str, replicates: int, **options: object) -> dict:
    """On text. At home, each of six things is named 20 times."""
    home = [
        {"words": f"{carrier} {thing}", "keywords": thing, "split": "train"}
        for carrier in CARRIERS * 5
        for thing in THINGS
    ]
    tests = [
        {"phase": "test", "condition": "named", "words": f"{carrier} {thing}"}
        | {"keywords": thing, "foils": THINGS[place ^ 1]}
        for carrier in CARRIERS
        for place, thing in enumerate(THINGS)
    ]
    probe = {"kind": "looking", "stimuli": saved(tests, folder / "tests.csv"), **options}
    return {
        "replicates": replicates,
        "corpus": {"path": saved(home, folder / "home.csv")},
        "learners": {learner: {}},
        "schedules": {"home": {"order": "shuffled"}},
        "probes": [probe],
    }


def scores(results: fw.Results) -> pd.Series:
    """Of every infant who was tested. One who gave no usable data has NaN."""
    rows = results.measures.query("measure == 'looking' and group == 'named'")
    tested = range(1, results.record.scenario.replicates + 1)
    return rows.set_index("replicate")["value"].reindex(tested)


def null(folder: Path, studies: int = 400) -> None:
    """With shuffled labels, how often does a study of 24 infants claim a difference from chance?"""
    for learner in ("nmf", "tally"):
        scenario = naming(folder, learner, 24, months=18)
        scenario["corpus"]["shuffle_keywords"] = True
        scenario["hypotheses"] = [NAMED]
        studied = (run(scenario | {"seed": seed}, folder, jobs=1) for seed in range(studies))
        rows = pd.concat(results.hypotheses for results in studied)
        looks = 0.5 + rows["estimate"]
        claims = (rows["p"] < 0.05).mean()
        print(f"{learner}: looks {looks.mean():.4f} ± {looks.sem():.4f}; claims {claims:.1%}")


def plans(folder: Path, infants: int = 6000) -> None:
    """Do studies of the planned size have their power? They are cut from one large study."""
    for months, trials, lapse in ((12, 8, 0), (18, 24, 0.5), (30, 12, 0)):
        scenario = naming(folder, "nmf", 10, months=months, trials=trials, lapse=lapse)
        pilot = run(scenario | {"hypotheses": [NAMED], "seed": 2}, folder)
        plan = pilot.power(trials=[trials]).query("plan and trials == @trials").iloc[0]
        pool = scores(run(scenario | {"replicates": infants}, folder)).to_numpy()
        draws = np.random.default_rng(0).choice(pool, (4000, int(plan["infants"])))
        tests = stats.ttest_1samp(draws, 0.5, axis=1, nan_policy="omit")
        print(
            f"{months} months, {trials} trials, a lapse of {lapse}: {plan['infants']:.0f} infants "
            f"for {plan['power']:.1%}; {(tests.pvalue < 0.05).mean():.1%} were significant"
        )


def real_looks(table: Path) -> pd.Series:
    """The mean of the infants' own means over their trials, in each condition."""
    rows = pd.read_csv(table).query("350 <= t_norm <= 1500 and aoi != 'missing'")
    at_target = (rows["aoi"] == "target").groupby(
        [rows["condition"], rows["administration_id"], rows["trial_id"]]
    )
    usable = at_target.mean()[at_target.size() >= 12]
    return usable.groupby(level=[0, 1]).mean().groupby(level=0).mean()


def mispronounced(folder: Path, table: Path) -> None:
    """Swingley and Aslin's words, in a voice that was not heard at home."""
    print("Real infants' looks at the target", real_looks(table).round(3), sep="\n")
    rows = [
        {"phase": "test", "condition": condition, "say": f"{carrier} /{said}/.", "voice": "f4"}
        | {"keywords": target, "foils": foil, "word_start": f"/{said}/"}
        for pair in PAIRS
        for target, foil in (pair, pair[::-1])
        for condition, said in zip(("correct", "close", "distant"), SAID[target], strict=True)
        for carrier in ("Where is the", "Look at the")
    ]
    probe = {"kind": "looking", "stimuli": saved(rows, folder / "tests.csv"), "months": 15}
    scenario = {
        "replicates": 20,
        "corpus": {"kind": "synthetic-speech", "keywords": list(SAID)},
        "learners": {"nmf": {}, "episodic": {}},
        "schedules": {"home": {}},
        "probes": [probe],
        "hypotheses": [
            {"name": name, "measure": "looking", "compare": {"group": [name, "chance"]}}
            for name in ("correct", "close", "distant")
        ],
    }
    results = run(scenario, folder)
    looks = 0.5 + results.power().groupby(["given", "name"])["effect"].first()
    print("Many infants' looks at the target", looks.unstack().round(3), sep="\n")
    rows = results.measures.query("measure == 'evidence' and group_by == 'condition'")
    evidence = rows.pivot_table("value", "learner", "group", observed=True)
    print("The learner's own preference", evidence.round(3), sep="\n")


def knowing(_scratch: Path, folder: Path) -> None:
    """The scorecard of a model that knows every word, however it is said, beside the learners'."""
    record = fw.load_results(folder).record
    kinds = {probe["name"]: probe["kind"] for probe in record.scenario.probes}
    effects = Study.model_validate(record.scenario.published[0]).effects
    # Such a model has the same evidence in every experiment of one procedure.
    scales = {kinds[effect.probe]: effect.overall.g for effect in effects if effect.sets_a_scale}
    rows = []
    for effect in effects:
        real = effect.overall
        g = scales.get(kinds[effect.probe]) or g_of_looks(effect)
        if not effect.sets_a_scale:
            rows.append((effect.effect, "knows every word", g, real.g, real.low, real.high))
    columns = ["effect", "who", "g", "published_g", "published_low", "published_high"]
    learners = pd.read_csv(folder / "figures/scorecard.csv").query("outcome != 'set the scale'")
    table = pd.concat([pd.DataFrame(rows, columns=columns), learners[columns]])
    table["inside"] = table["g"].round(2).between(table["published_low"], table["published_high"])
    table["miss"] = (table["g"] - table["published_g"]).abs()
    print(table.pivot_table("g", "effect", "who", sort=False).round(2).to_string())
    print(table.groupby("who").agg({"inside": "sum", "miss": "mean"}).round(2))


def g_of_looks(effect: Effect, infants: int = 20_000) -> float:
    rng = np.random.default_rng(0)
    experiment = LookingExperiment(trials=effect.trials)
    traits = rng.normal(size=(infants, TRAITS))
    evidence = evidence_of_knowing()[None]
    sessions = experiment.sessions(evidence, np.zeros(1), effect.overall.months, traits, rng)
    kept = experiment.are_kept(sessions.shown, sessions.scores)
    means = np.nanmean(sessions.scores[kept], axis=1)
    return (means.mean() - 0.5) / means.std()


def speed(folder: Path) -> None:
    """Seconds on one core for 1,000 replicates, with and without 24 trials of an infant each."""
    for learner, order in (("nmf", "shuffled"), ("tally", "shuffled"), ("tally", "corpus")):
        seconds = []
        for replicates, options in (
            (2, {"months": 18}),  # loads the compiled code
            (1000, {}),
            (1000, {"months": 18, "trials": 24}),
        ):
            scenario = naming(folder, learner, replicates, **options)
            scenario["schedules"]["home"]["order"] = order
            start = time.perf_counter()
            run(scenario, folder, jobs=1)
            seconds.append(time.perf_counter() - start)
        print(f"{learner}, {order} order: {seconds[1]:.1f} s, and {seconds[2]:.1f} s with infants")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (null, plans, mispronounced, knowing, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=checks)
    parser.add_argument("path", type=Path, nargs="*")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checks[given.what](Path(scratch), *given.path)

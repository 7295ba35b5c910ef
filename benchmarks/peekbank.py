"""Fit the gaze to Peekbank, and see how well it predicts a study that it has not seen.

    python benchmarks/peekbank.py PEEKBANK_CSV [--write]

It prints the values from all the studies, which are the defaults of `Gaze`. Then each study is left
out in turn, and its groups of children are simulated from their mean age and their usual number of
trials alone, with every word known. `--write` puts the children's curves, which reports draw, into
scenarios/published/peekbank.csv.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from firstwords.agents.infants import looks as coding
from firstwords.agents.infants.experiments import TRAITS, LookingExperiment
from firstwords.agents.infants.gaze import Gaze, knowing
from firstwords.simulation.fitting import search
from firstwords.simulation.fitting.looks import LooksPlan, plan_looks
from firstwords.simulation.fitting.sessions import AGE_BANDS, Session, bands_of, sessions_of
from firstwords.simulation.scenario.loading import read_scenario
from firstwords.simulation.statistics.power import t_power

SCENARIO = Path(__file__).with_suffix(".yaml")
CURVES = Path(__file__).parents[1] / "scenarios/published/peekbank.csv"
# Half of Swingley and Aslin's trials have one of these, which are no words that a child knows.
MISPRONOUNCED = "cur gall kier mog opal opple pity raby shawl tog vaby yitty".split()  # noqa: SIM905
FEWEST = 8  # children in a group that is scored
LARGE = 30  # children in a group from which samples are drawn
SAMPLES = (8, 16, 32)
INFANTS = 4000


def with_known_words(path: Path, folder: Path) -> Path:
    rows = pd.read_csv(path)
    is_mispronounced = rows["english_stimulus_label"].isin(MISPRONOUNCED)
    rows[~is_mispronounced].to_csv(folder / "peekbank.csv", index=False)
    return folder / "peekbank.csv"


def fitted(plan: LooksPlan) -> dict[str, Gaze]:
    """By the study that was left out, which is "" for none."""
    studies = {fold: study for study, fold in plan.folds.items()}
    found = {}
    for each in plan.searches.values():
        content = search.perform(each, (plan.among(each.used), plan.among(each.predicted)))
        options, _ = plan.candidate.at(json.loads(content)["places"])
        found[studies.get(each.fold, "")] = Gaze(**options)
    return found


def simulated(
    gaze: Gaze, group: list[Session], told: str, rng: np.random.Generator
) -> list[Session]:
    """It is `told` the trials that were given, and loses some itself; or those that were usable."""
    months = float(np.mean([session.age for session in group]))
    trials = round(np.median([len(session.looks) for session in group]))
    if told == "usable":
        trials = round(np.median([len(session.scores) for session in usable(group)]))
        gaze = gaze.model_copy(update={"lost": 1e-9})
    experiment = LookingExperiment(gaze=gaze, trials=trials)
    traits = rng.normal(size=(INFANTS, TRAITS))
    sessions = experiment.sessions(knowing()[None], np.zeros(1), months, traits, rng)
    return usable([Session("", months, looks) for looks in sessions.looks])


def usable(sessions: list[Session]) -> list[Session]:
    return [session for session in sessions if len(session.scores) > 1]


def means(group: list[Session]) -> np.ndarray:
    return np.array([session.scores.mean() for session in group])


def curve(group: list[Session]) -> pd.Series:
    """The mean of the children's own curves."""
    each = [coding.share_at_target(session.usable, axis=0) for session in group]
    return pd.DataFrame(each).mean()


def d_of(scores: np.ndarray) -> float:
    return (scores.mean() - 0.5) / scores.std(ddof=1)


def errors(real: list[Session], model: list[Session]) -> dict[str, float]:
    return {
        "d": d_of(means(real)),
        "our d": d_of(means(model)),
        "d missed by": abs(d_of(means(real)) - d_of(means(model))),
        "spread missed by": abs(means(model).std() / means(real).std(ddof=1) - 1),
        "curve missed by": np.sqrt(((curve(real) - curve(model)) ** 2).mean()),
    }


def powers(real: list[Session], model: list[Session], rng: np.random.Generator) -> Iterator[dict]:
    """In percent. A draw counts if its t test is significant, and above chance."""
    for children in SAMPLES:
        draws = rng.choice(means(real), (4000, children))
        test = stats.ttest_1samp(draws, 0.5, axis=1)
        found = np.mean((test.pvalue < 0.05) & (test.statistic > 0))
        predicted = t_power(d_of(means(model)), np.array(1 / children), children - 1, 0.05)
        yield {"n": children, "significant": 100 * found, "predicted": 100 * float(predicted)}


def curves_by_age(sessions: list[Session]) -> pd.DataFrame:
    frames = []
    bands = np.searchsorted(AGE_BANDS, [session.age for session in sessions])
    for band in np.unique(bands):
        group = [session for session, own in zip(sessions, bands, strict=True) if own == band]
        if len(group) < FEWEST:
            continue
        looks = np.concatenate([session.usable for session in group])
        reactions = [pd.Series(coding.reaction_times(each.usable)).mean() for each in group]
        columns = {
            "months": round(np.mean([session.age for session in group]), 1),
            "sessions": len(group),
            "time": coding.TIMES,
            "at_target": curve(group),
            "left_distractor": coding.shifted(looks, coding.DISTRACTOR),
            "left_target": coding.shifted(looks, coding.TARGET),
            "reaction_time": np.nanmean(reactions),
        }
        frames.append(pd.DataFrame(columns))
    return pd.concat(frames).round(3)


def show_held_out(sessions: list[Session], gazes: dict[str, Gaze], told: str) -> None:
    rng = np.random.default_rng(1)
    of_groups = []
    of_draws = []
    for band in bands_of(sessions):
        real = usable(band)
        if len(real) < FEWEST:
            continue
        model = simulated(gazes[band[0].study], band, told, rng)
        labels = {"study": band[0].study, "months": model[0].age, "children": len(real)}
        of_groups.append(labels | errors(real, model))
        if len(real) >= LARGE:
            of_draws += [labels | row for row in powers(real, model, rng)]
    groups = pd.DataFrame(of_groups)
    print(f"\nWith each study left out, and the number of {told} trials")
    print(groups.round(2).to_string(index=False))
    print(f"\nMedians\n{groups.filter(like='missed').median().round(3).to_string()}")
    others = [groups["d"][groups["study"] != study].median() for study in groups["study"]]
    print(f"The other studies' median d misses by {(groups['d'] - others).abs().median():.2f}")
    draws = pd.DataFrame(of_draws)
    draws["missed by"] = (draws["significant"] - draws["predicted"]).abs()
    print(f"\nDraws of n real children\n{draws.round(1).to_string(index=False)}")
    near = (draws["missed by"] <= 10).groupby(draws["n"]).agg(["sum", "count"])
    print(f"\nWithin 10 points\n{near}\nMedian miss: {draws['missed by'].median():.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", type=Path)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        name, document, _ = read_scenario(SCENARIO, with_known_words(given.table, Path(folder)))
        plan = plan_looks(name, document)
        sessions = sessions_of(plan.corpus.make().looks())
    if given.write:
        curves_by_age(usable(sessions)).to_csv(CURVES, index=False)
    gazes = fitted(plan)
    print(pd.DataFrame({"fitted": dict(gazes[""]), "default": dict(Gaze())}).round(3))
    for told in ("usable", "given"):
        show_held_out(sessions, gazes, told)


if __name__ == "__main__":
    main()

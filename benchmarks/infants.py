"""Infant experiments on real spoken digits, for docs/findings/infants.md.

    python benchmarks/infants.py preference|unrelated|looking|skewed|cost DIGITS [--experiments N]

Every experiment draws its own digits, voices and recordings. Familiarity was chosen on george,
jackson and lucas, so the lab uses the other three speakers.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from firstwords.simulation import load_scenario, run, simulate

RATE = 8000
VOICES = ["nicolas", "theo", "yweweler"]
LEARNERS = {"nmf": {}, "episodic": {}}


class Lab:
    """Takes 0 to 9 are for tests, 10 to 19 for familiarisation, and the rest for home."""

    def __init__(self, digits: Path, folder: Path, seed: int) -> None:
        self.digits, self.folder, self.rng = digits, folder, np.random.default_rng(seed)
        self.speakers = sorted({path.stem.split("_")[1] for path in digits.glob("*.wav")})
        self.seed = seed
        self.made = 0

    def say(self, digits, speaker: str, takes) -> tuple[str, list[float]]:
        """A file with these digits in a row, and when each starts."""
        files = [self.digits / f"{x}_{speaker}_{self.rng.choice(takes)}.wav" for x in digits]
        waves, self.made = [soundfile.read(file)[0] for file in files], self.made + 1
        soundfile.write(self.folder / f"{self.made}.wav", np.concatenate(waves), RATE)
        return f"{self.made}.wav", (np.cumsum([0, *map(len, waves)]) / RATE).tolist()

    def table(self, name: str, rows: list[dict]) -> str:
        pd.DataFrame(rows).to_csv(self.folder / name, index=False)
        return str(self.folder / name)

    def home(self, digits, size: int, length: int) -> dict:
        rows = []
        for i in range(size):
            said = self.rng.choice(digits, length, replace=False)
            speaker = self.speakers[i % len(self.speakers)]
            file, _ = self.say(said, speaker, range(20, 50))
            keywords = "|".join(map(str, said))
            rows.append({"file": file, "speaker": speaker, "keywords": keywords, "split": "train"})
        return {"path": self.table("home.csv", rows)}

    def scenario(self, corpus: dict, probes: list[dict], replicates: int, hypotheses=()) -> dict:
        keys = {"corpus": corpus, "learners": LEARNERS, "schedules": {"home": {}}}
        return keys | {"probes": probes, "replicates": replicates, "hypotheses": [*hypotheses]}

    def run(self, *arguments):
        out = tempfile.mkdtemp(dir=self.folder)
        return run(self.scenario(*arguments), out, report=False, progress=False)

    def passages(self, name: str, words, fillers, heard: dict, voices: list[str]) -> dict:
        """Two lists. One calls the first two `words` familiar, and the other the last two."""
        rows = [
            {"phase": "familiarise", "list": own, "file": self.say([x], voices[0], [take])[0]}
            for own, digits in heard.items()
            for take in range(10, 20)
            for x in digits
        ]
        for label, voice in zip(("same", "other"), voices, strict=False):
            for place, word in list(enumerate(words)) * 4:
                said = self.rng.permutation([word, *self.rng.choice(fillers, 3, replace=False)])
                file, _ = self.say(said, voice, range(10))
                for own, familiar in (("A", place < 2), ("B", place > 1)):
                    condition = f"{'familiar' if familiar else 'novel'} {label}"
                    rows.append(
                        {"phase": "test", "list": own, "file": file, "condition": condition}
                    )
        return {"kind": "head-turn", "name": name, "stimuli": self.table(f"{name}.csv", rows)}


def contrast(probe: str, voice: str, measure: str = "listening") -> dict:
    groups = {"group": [f"familiar {voice}", f"novel {voice}"]}
    return {"name": f"{measure}, {voice}", "probe": probe, "measure": measure, "compare": groups}


def preference(lab: Lab, experiments: int) -> pd.DataFrame:
    """Home is 120 strings of four of six digits. Two of the other four are familiarised."""
    digits, probes = lab.rng.permutation(10), []
    for i in range(experiments):
        words, voices = lab.rng.permutation(digits[6:]), lab.rng.permutation(VOICES)[:2]
        heard = {"A": words[:2], "B": words[2:]}
        probes.append(lab.passages(f"e{i}", words, digits[:6], heard, list(voices)))
    measures = "listening", "familiarity"
    asked = [contrast(x["name"], y, z) for x in probes for y in ("same", "other") for z in measures]
    return lab.run(lab.home(digits[:6], 120, 4), probes, 24, asked).hypotheses


def unrelated(lab: Lab, experiments: int) -> pd.DataFrame:
    """The familiarised digits are in no passage. Both lists hear the same two, or each one."""
    digits, probes, asked = lab.rng.permutation(10), [], []
    for i in range(2 * experiments):
        new, old = lab.rng.permutation(digits[3:]), digits[:3]
        heard = {"A": new[4:5], "B": new[5:6]} if i % 2 else {"A": new[4:6], "B": new[4:6]}
        probes.append(lab.passages(f"e{i}", new[:4], old, heard, [lab.rng.choice(VOICES)]))
        name = ["shared", "own"][i % 2]
        asked.append(contrast(f"e{i}", "same") | {"name": name})
        infants = f"infants{lab.seed}-{i}"  # their luck comes from the probe's name
        probes.append(probes[-1] | {"name": infants, "months": 8, "trials": 12})
        asked.append(contrast(infants, "same") | {"name": f"{name}, with months"})
    return lab.run(lab.home(digits[:3], 60, 3), probes, 12, asked).hypotheses


def looking(lab: Lab, known: int = 8) -> None:
    """Home is 300 single digits. A test is a third digit and then the target. The control has
    shuffled labels."""
    digits, rows = lab.rng.permutation(10), []
    for voice in VOICES * 8:
        a, b, carrier = lab.rng.choice(digits[:known], 3, replace=False)
        new = lab.rng.choice(digits[known:])
        trials = [("known", a, a, b), ("known", b, b, a)]
        trials += [("new word", new, "gadget", a), ("foil's name", a, "gadget", a)]
        for condition, said, target, foil in trials:
            file, starts = lab.say([carrier, said], voice, range(10))
            rows.append(
                {"phase": "test", "condition": condition, "file": file, "word_start": starts[1]}
                | {"keywords": target, "foils": foil}
            )
    probe = {"kind": "looking", "stimuli": lab.table("looking.csv", rows)}
    home = lab.home(digits[:known], 300, 1)
    for shuffled, replicates in ((False, 8), (True, 40)):
        results = lab.run(home | {"shuffle_keywords": shuffled}, [probe], replicates)
        course = results.timecourse.pivot_table("value", ["condition", "learner"], "time")
        rows = results.measures.query("measure == 'looking'")
        means = rows.groupby(["group", "learner"])["value"]
        table = course[[0.2, 0.3, 0.4, 0.6, 0.8]].assign(window=means.mean(), error=means.sem())
        table.insert(0, "before", course.loc[:, :0].mean(axis=1))
        print("Shuffled labels" if shuffled else "True labels", table.round(2), sep="\n")


def skewed(lab: Lab) -> None:
    """A new word and a new object, on synthetic text with shuffled labels and unequal keywords."""
    times = {"ball": 240, "cup": 50, "dog": 40, "shoe": 35, "car": 20, "book": 15}
    carriers = ["look at the", "where is the", "here is a", "see the"]
    home = [
        {"words": f"{lab.rng.choice(carriers)} {thing}", "keywords": thing, "split": "train"}
        for thing, count in times.items()
        for _ in range(count)
    ]
    tests = [
        {"phase": "test", "condition": thing, "words": "look at the dax"}
        | {"keywords": "gadget", "foils": thing}
        for thing in times
    ]
    corpus = {"path": lab.table("home.csv", home), "shuffle_keywords": True}
    probe = {"kind": "looking", "stimuli": lab.table("looking.csv", tests)}
    learners = {kind: {} for kind in ("nmf", "delta", "tally", "fazly", "kachergis")}
    scenario = lab.scenario(corpus, [probe], 200) | {"learners": learners}
    rows = run(scenario, lab.folder / "out", report=False, progress=False).measures
    looks = rows.query("measure == 'looking' and group != 'all'").groupby(["learner", "group"])
    print(looks["value"].mean().unstack()[list(times)].round(3))
    print("The largest standard error:", looks["value"].sem().max().round(3))


def cost(lab: Lab) -> None:
    """Seconds for a visit, once the learner has had its first and has heard ten more utterances."""
    digits = lab.rng.permutation(10)
    heard = {"A": digits[6:8], "B": digits[8:]}
    head_turn = lab.passages("head-turn", digits[6:], digits[:6], heard, VOICES[:1])
    rows = [
        {"phase": phase, "condition": "same", "keywords": f"toy {x}"}
        | {"file": lab.say([x], VOICES[0], [take])[0]}
        for phase, takes in (("familiarise", range(10, 20)), ("test", range(4)))
        for take in takes
        for x in digits[6:8]
    ]
    probes = [head_turn, {"kind": "switch", "stimuli": lab.table("switch.csv", rows)}]
    simulation = simulate(load_scenario(lab.scenario(lab.home(digits[:6], 4010, 2), probes, 2)))
    for size in (250, 1000, 4000):
        seconds = {}
        for heard_by_now in (size - 10, size):
            simulation.advance(heard_by_now - simulation.heard)
            for learner, watch in simulation.watches.items():
                for name, probe in watch.probes.items():
                    start = time.perf_counter()
                    list(probe.look(watch.memory, probe.moments[-1]))
                    seconds[f"{learner} {name}"] = round(time.perf_counter() - start, 2)
        print(size, seconds)


def summary(what: str, rows: pd.DataFrame) -> None:
    if what == "unrelated":
        claims = rows[["replicate_p", "item_p", "speaker_p"]] < 0.05
        claims.columns = ["replicates", "items", "lists"]
        print(claims.groupby(rows["name"]).agg(["sum", "count"]))
        return
    is_shown = (rows["item_p"] < 0.05) & (rows["estimate"] > 0)
    print("Shown over items", is_shown.groupby([rows["name"], rows["given"]]).sum(), sep="\n")
    wide = rows.pivot_table("estimate", ["given", "home", "probe"], "name")
    less = (wide["listening, other"] < wide["listening, same"]).groupby("given").sum()
    print("Less in the other voice:", less.to_dict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["preference", "unrelated", "looking", "skewed", "cost"])
    parser.add_argument("digits", type=Path)
    parser.add_argument("--experiments", type=int, default=5, help="for each of four homes")
    given, found = parser.parse_args(), []
    repeated = {"preference": preference, "unrelated": unrelated}.get(given.what)
    for home in range(4 if repeated else 1):
        with tempfile.TemporaryDirectory() as folder:
            lab = Lab(given.digits, Path(folder), home)
            if repeated:
                found.append(repeated(lab, given.experiments).assign(home=home))
            else:
                {"looking": looking, "skewed": skewed, "cost": cost}[given.what](lab)
    if found:
        summary(given.what, pd.concat(found))

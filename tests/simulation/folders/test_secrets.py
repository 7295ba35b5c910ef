"""A secret in any part of any input that is not used reaches no file of the folder."""

import shutil
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from openpyxl.comments import Comment
from PIL import Image
from typer.testing import CliRunner

from firstwords.simulation import InputError, fit, load_scenario, run
from firstwords.simulation.cli import app
from firstwords.simulation.folders.writing import RunsFailed

SECRET = "zqxjkvw"  # begins each one. The rest says where it was planted.
THINGS = ["ball", "cup", "dog", "shoe"]
CARRIERS = ["look", "see the", "a nice", "my", "get your", "what a"]
TRIALS = [["words", "keywords", "split"]]
TRIALS += [[f"{carrier} {thing}", thing, "train"] for carrier in CARRIERS for thing in THINGS]
TRIALS += [[" ".join(f"w{j}" for j in range(i, 16)), "cup", "train"] for i in range(16)]
TRIALS += [[f"{SECRET}said {SECRET}once", "ball", "train"]]
TRIALS += [[f"{SECRET}tested {thing}", thing, "test"] for thing in THINGS]
TABLES = {
    "gold": [["word", "object"], *([thing, thing] for thing in THINGS)],
    "nouns": [["lemma", "category"], *zip(THINGS, ["toy", "tool"] * 2, strict=True)],
    "norms": [
        ["item_definition", "aoa", "measure"],
        [f"{SECRET}skipped", 12, "understands"],
        *([f"w{i}", 16 + i, "produces"] for i in range(16)),
    ],
    "stimuli": [
        ["phase", "condition", "words", "keywords", "foil1"],
        ["test", "=one", "look ball", "ball", "cup"],
        ["test", "two", "look dog", "dog", "shoe"],
    ],
}
FEATURES = [["keyword", "a", "b", "c"], ["ball", 1, 0, 0], ["cup", 0, 1, 0], ["dog", 0, 0, 1]]
FEATURES += [["shoe", 1, 1, 0]]
PUBLISHED = f"# {SECRET}comment\ntitle: '007'\nfigures: [{{label: all, value: 0.7}}]\n"
PLUGIN = f"""from pathlib import Path
from firstwords.agents.memories.delta import Delta  # {SECRET}code

class Mine(Delta):
    class Options(Delta.Options):
        notes: str
        more: list[Path]

    def learn(self, utterance):
        if all(file.read_text() for file in (Path(self.options.notes), *self.options.more)):
            super().learn(utterance)
"""


def padded(rows, others=True):
    """With a title, a column with no header and, if the table may have them, other columns."""
    header, *body = rows
    if others:
        header = [f"{SECRET}header", *header, "remark"]
        body = [[f"{SECRET}code", *row, f"a {SECRET}remark in words"] for row in body]
        header, body = [*header, ""], [[*row, f"{SECRET}unnamed"] for row in body]
    return [[f"{SECRET}title"], [], header, *body]


def write_csv(path, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))
    return path.name


def write_workbook(path, *sheets):
    book = openpyxl.Workbook()
    book.active.append([f"{SECRET}sheet"])
    book.properties.creator = f"{SECRET}author"
    for i, rows in enumerate(sheets):
        sheet = book.create_sheet(f"{SECRET}name{i}")
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        sheet["B4"].comment = Comment(f"{SECRET}comment", f"{SECRET}commenter")
    book.save(path)
    return path.name


@pytest.fixture
def lab(tmp_path, monkeypatch):
    folder = tmp_path / f"Ann's {SECRET}folder, (2)"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "own_learner", raising=False)
    return folder


def command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def with_plugin(lab):
    (lab / "own_learner.py").write_text(PLUGIN)
    for name in ("notes.txt", "more.csv"):
        (lab / name).write_text(f"{SECRET}plugin")
    return {"kind": "own_learner:Mine", "notes": "notes.txt", "more": ["more.csv"]}


@pytest.mark.parametrize("form", ["csv", "one workbook"])
def test_a_folder_has_what_was_used_of_each_table_and_repeats_from_that(
    form, lab, tmp_path, holding
):
    tables = {name: padded(rows) for name, rows in (TABLES | {"trials": TRIALS}).items()}
    tables["trials"][3][0] = tables["trials"][3][0].upper()  # two spellings of one label
    if form == "csv":
        files = {name: write_csv(lab / f"{name}.csv", rows) for name, rows in tables.items()}
        files["features"] = write_csv(lab / "features.csv", padded(FEATURES, others=False))
    else:
        stimuli = tables.pop("stimuli")  # its columns include those of trials
        norms = tables.pop("norms")
        files = dict.fromkeys(tables, write_workbook(lab / "all.xlsx", *tables.values()))
        files["stimuli"] = write_workbook(lab / "lab.xlsx", stimuli, padded(FEATURES, others=False))
        files["features"] = files["stimuli"]
        files["norms"] = write_workbook(lab / "norms.xlsx", norms)
    (lab / "people.yaml").write_text(PUBLISHED)
    scenario = {
        "replicates": 3,
        "corpus": {"kind": "trials", "path": str(lab / files["trials"])},
        "visual": {"code": "table", "table": files["features"]},
        "learners": {"ri": {"dimensions": 50}},
        "schedules": {"a": {}, "b": {"utterances": 8}},
        "probes": [
            {"kind": "accuracy"},
            {"kind": "lexicon", "gold": files["gold"], "threshold": 0},
            {"kind": "categories", "lists": {"nouns": files["nouns"]}},
            {"kind": "norms", "norms": files["norms"]},
            {"kind": "looking", "stimuli": files["stimuli"]},
            {"kind": "neighbours", "words": "ball", "neighbours": 30},
        ],
        "hypotheses": [{"compare": {"schedule": ["a", "b"]}, "probe": "accuracy"}],
        "published": "people.yaml",
    }
    (lab / "s.yaml").write_text(f"# {SECRET}comment\n{yaml.safe_dump(scenario)}")
    out = tmp_path / "out"
    shown = command("run", "s.yaml", "--out", out, "--jobs", 1, "--no-report")
    assert f"{SECRET}header" in shown
    if form == "csv":
        run(load_scenario("s.yaml"), out, jobs=1)
        command("compare", out, "--compare", "schedule=a,b", "--save", out / "compared.csv")
        command("power", out, "--effect", 0.1)
    assert not holding(out, SECRET, str(tmp_path))

    copy = shutil.copytree(out, tmp_path / "copy")
    corpus = shutil.copy(lab / files["trials"], tmp_path)
    for file in lab.iterdir():
        file.unlink()
    again = tmp_path / "again"
    shown = command("run", copy, "--corpus", corpus, "--out", again, "--jobs", 1, "--no-report")
    assert "Every figure is the same" in shown
    for table in ("responses.csv", "lexicon.csv"):
        assert (again / table).read_bytes() == (out / table).read_bytes()


def test_a_fit_and_a_run_of_its_learner_keep_no_file_and_no_sentence(lab, tmp_path, holding):
    rows = [["condition", "words", "keywords", "split", "human"]]
    for name, human in (("x", 0.6), ("y", 0.8)):
        rows += [[name, f"{SECRET}heard a", "A|B", "train", ""], [name, "a c", "A|C", "train", ""]]
        rows += [[name, f"{SECRET}asked a", "A", "test", human], [name, "c", "C", "test", human]]
    learners = {"mine": with_plugin(lab), "delta": {"tuned": f"not taken from {lab}/log.txt"}}
    corpus = {"path": write_workbook(lab / "people.xlsx", padded(rows))}
    done = fit({"corpus": corpus, "folds": 2, "learners": learners}, tmp_path / "fit", jobs=1)
    assert set(done.predictions["word"]) == {"#1", "c"} and not done.ranking["failures"].any()
    assert not holding(done.folder, SECRET, str(tmp_path))

    scenario = {"replicates": 1, "corpus": corpus, "schedules": {"s": {}}}
    scenario |= {"learners": {"mine": {"fitted": done.folder}}, "probes": [{"kind": "accuracy"}]}
    ran = run(scenario, tmp_path / "run", jobs=1, report=False)
    assert not holding(ran.folder, SECRET, str(tmp_path), "not taken")


def test_a_plug_in_finds_its_files_again_from_another_working_folder(lab, tmp_path, monkeypatch):
    scenario = {"replicates": 1, "corpus": {"path": write_csv(lab / "t.csv", TRIALS)}}
    scenario |= {"learners": {"mine": with_plugin(lab)}, "schedules": {"s": {}}}
    run(scenario | {"probes": [{"kind": "accuracy"}]}, tmp_path / "out", jobs=1, report=False)
    monkeypatch.chdir(tmp_path)
    sys.path[:] = [folder for folder in sys.path if folder != str(lab)]
    del sys.modules["own_learner"]
    again = ["run", "out", "--trust-plugins", "--jobs", 1, "--no-report", "--out"]
    assert "Every figure is the same" in command(*again, "again")
    (lab / "notes.txt").write_text("")
    assert "notes.txt has changed" in command(*again, "changed")


def test_no_recording_is_kept_whatever_its_suffix_and_no_path_to_one(lab, tone, tmp_path, holding):
    rows = [
        {"file": tone(lab / f"{i}.wav", i, seconds=0.3), "keywords": THINGS[i % 2]}
        for i in range(10)
    ]
    pd.DataFrame(rows).to_csv("m.csv", index=False)
    tone(lab / "home.m4v", 20, format="WAV")
    test = {
        "phase": "test",
        "condition": "c",
        "keywords": "ball",
        "foils": "cup",
        "word_start": 0.1,
    }
    pd.DataFrame([test | {"file": tone(lab / "test.wav", 21)}]).to_csv("lab.csv", index=False)
    probe = {"kind": "looking", "stimuli": "lab.csv", "snr": 5, "noise": "home.m4v"}
    scenario = {"replicates": 1, "corpus": {"path": "m.csv"}, "encoder": {"codebooks": [4]}}
    scenario |= {"learners": {"delta": {}}, "schedules": {"s": {}}, "probes": [probe]}
    out = run(scenario, tmp_path / "out", jobs=1, report=False).folder
    assert not holding(out, SECRET, str(tmp_path), "WAVEfmt") and not (out / "inputs").exists()
    assert load_scenario(out).points[0].probes["looking"].options.noise == lab / "home.m4v"
    (lab / "home.m4v").unlink()
    with pytest.raises(InputError, match=r"--set probes.0.noise=PATH for home.m4v"):
        load_scenario(out)


def test_a_note_names_a_picture_without_its_folders(lab, tmp_path, holding):
    rng = np.random.default_rng(0)
    trials = pd.DataFrame(TRIALS[1:], columns=TRIALS[0])
    trials["picture"] = [lab / f"{row}.png" for row in range(len(trials))]
    for file in trials["picture"][2:]:
        Image.fromarray(rng.integers(0, 255, (8, 8, 3), np.uint8)).save(file)
    trials.loc[1, "picture"] = rf"C:\Users\{SECRET}user\1.png"
    trials.to_csv("t.csv", index=False)
    scenario = {"replicates": 1, "corpus": {"path": "t.csv", "save_columns": "picture"}}
    scenario |= {"visual": {"code": "pictures", "skip_unusable": True}, "schedules": {"s": {}}}
    scenario |= {"learners": {"delta": {}}, "probes": [{"kind": "accuracy"}]}
    out = run(scenario, tmp_path / "out", jobs=1, report=False).folder
    assert ("run.json", "0.png") in holding(out, "0.png")
    assert not holding(out, SECRET, str(tmp_path))


@pytest.mark.parametrize("error", ["KeyError", "InputError"])
def test_the_text_of_a_failure_is_shown_and_not_saved(error, lab, tmp_path, holding, caplog):
    (lab / "own_learner.py").write_text(
        "from firstwords.agents.memories.delta import Delta\n"
        "from firstwords.simulation import InputError\n"
        "class Mine(Delta):\n"
        f"    def learn(self, utterance): raise {error}(' '.join(utterance.words))\n"
    )
    (lab / "t.csv").write_text(f"words,keywords,split,human\n{SECRET} a,A|B,train,\na,A,test,0.5")
    study = {"corpus": {"path": "t.csv"}, "learners": {"mine": {"kind": "own_learner:Mine"}}}
    with pytest.raises(RunsFailed, match=SECRET):
        runs = {"replicates": 1, "schedules": {"s": {}}, "probes": [{"kind": "accuracy"}]}
        run(study | runs, tmp_path / "run", jobs=1)
    fit(study | {"folds": 0}, tmp_path / "fit", jobs=1, report=False)
    assert SECRET in caplog.text
    for folder in (tmp_path / "run", tmp_path / "fit"):
        assert holding(folder, f"{error} (own_learner.py, line 4)")
        assert not holding(folder, SECRET, str(tmp_path))


def lexicon_of(rows, lab, quick_run, repeat=1, **options):
    scenario = {"replicates": 1, "corpus": {"path": write_csv(lab / "t.csv", rows)}}
    scenario["schedules"] = {"s": {"repeat": True, "utterances": repeat * (len(rows) - 1)}}
    gold = write_csv(lab / "gold.csv", TABLES["gold"])
    scenario["probes"] = [{"kind": "lexicon", "gold": gold, "threshold": 0, **options}]
    return quick_run(scenario | {"learners": {"tally": {}}})


@pytest.mark.parametrize(("copies", "repeat"), [(1, 1), (6, 1), (1, 6)])
def test_no_pair_spells_a_rare_utterance_however_often_it_is_said(copies, repeat, lab, quick_run):
    rows = [["words", "keywords"]]
    rows += [[f"oh {carrier} {thing}", thing] for carrier in CARRIERS for thing in THINGS]
    rows += [["oh granny takes lithium", "pills"], ["my aunt drinks", "cup"]] * copies
    withheld = lexicon_of(rows, lab, quick_run, repeat)
    listed = lexicon_of(rows, lab, quick_run, repeat, list_rare_pairs=True)
    wrong = withheld.lexicon.query("not in_gold")
    assert set(zip(wrong["word"], wrong["object"], strict=True)) == {("oh", x) for x in THINGS}
    assert {"lithium", "aunt"} <= set(listed.lexicon["word"])
    assert withheld.measures.equals(listed.measures)


def test_rare_words_are_named_nowhere_if_their_meanings_are_the_keywords(lab, quick_run, holding):
    lines = [f"{carrier} {thing}" for carrier in CARRIERS for thing in THINGS]
    lines = [f"{SECRET}a {SECRET}b", *lines, *(f"{SECRET}{i} cup" for i in range(12))]
    (lab / "t.txt").write_text("\n".join(lines))
    corpus = {"path": "t.txt", "meanings": "all", "split": {"share": 0.3}}
    probes = [{"kind": kind} for kind in ("lexicon", "accuracy", "concepts", "forced-choice")]
    probes += [{"kind": "acquisition", "min_count": 2}]
    scenario = {"replicates": 2, "corpus": corpus, "schedules": {"s": {}}, "probes": probes}
    results = quick_run(scenario | {"learners": {"nmf": {"columns": 4}}})
    assert "ball" in set(results.lexicon["word"])
    assert not holding(results.folder, SECRET)


def test_no_rare_utterance_of_phonemes_reaches_the_folder(lab, holding):
    said = (THINGS * 20) + [f"{carrier} {thing}" for carrier in CARRIERS for thing in THINGS]
    said += [f"{SECRET}once", f"look {SECRET}again"]
    lines = (" ".join(f"{' '.join(word)} ;eword" for word in line.split()) for line in said)
    (lab / "said.txt").write_text("\n".join(lines))
    command("run", "segmentation", "--corpus", "said.txt", "--out", "out", "--jobs", 1)
    assert holding(lab / "out", "shoe") and not holding(lab / "out", SECRET)

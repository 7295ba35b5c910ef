import shutil

import numpy as np
import pandas as pd
import pytest

from firstwords.agents import memories
from firstwords.encoders.corpora.split import DEV, TEST, TRAIN
from firstwords.simulation import InputError, load_scenario, simulate
from firstwords.simulation.running.plan import make_plan


def gallery_of(scenario, **overrides):
    return make_plan(load_scenario(scenario, overrides=overrides)).runs[0].run.code.gallery


def accuracies(results):
    rows = results.measures.query("final and measure == 'accuracy' and group_by == 'all'")
    return rows.groupby("learner")["value"].mean()


def test_each_showing_is_another_training_picture_and_has_no_label(pictured):
    simulation = simulate(pictured())
    shown = list(zip(simulation.stream.scenes, simulation.caregiver.script.visuals, strict=True))
    assert all(name.startswith("prototype ") for _, visual in shown for name in visual)
    cups = [repr(visual) for scene, visual in shown if scene == ("cup",)]
    assert len(set(cups[:8])) == len(set(cups)) == 8
    cluttered = simulate(pictured({"distractors": 2})).caregiver.script.visuals
    assert [sum(x.values()) for x in cluttered] == pytest.approx([3] * len(cluttered))


def test_nothing_that_a_learner_sees_depends_on_a_test_picture(pictured, folder, drawing):
    gallery, before = gallery_of(pictured()), simulate(pictured()).caregiver.script.visuals
    files = sorted(folder.glob("*/*.png"))
    for i in np.concatenate(gallery.pools[TEST]):
        drawing("other", i).save(files[i])
    assert simulate(pictured()).caregiver.script.visuals == before
    assert gallery_of(pictured()).digest != gallery.digest


def test_a_line_up_comes_from_the_part_that_its_utterance_is_in(pictured):
    gallery = gallery_of(pictured(), **{"corpus.split.dev": 0.2})
    pools = {part: set(np.concatenate(own).tolist()) for part, own in gallery.pools.items()}
    assert [len(pools[x]) for x in (TRAIN, DEV, TEST)] == [24, 8, 8]
    assert pools[TEST] == set(np.concatenate(gallery_of(pictured()).pools[TEST]).tolist())
    offered = {part: set() for part in pools}
    for row, part in enumerate(gallery.parts):
        offered[part].update(gallery.line_up(1, row))
    assert offered == pools and len(set.union(*pools.values())) == 40


def test_copies_stay_on_one_side(pictured, folder):
    for file in list(folder.glob("*/*.png")):
        shutil.copy(file, file.with_name(f"copy of {file.name}"))
    gallery = gallery_of(pictured())
    train, test = (gallery.codes[np.concatenate(gallery.pools[x])].toarray() for x in (TRAIN, TEST))
    assert (len(train), len(test)) == (64, 16)
    assert not {x.tobytes() for x in train} & {x.tobytes() for x in test}


def test_a_picture_under_two_keywords_is_named_and_is_no_foil_for_itself(pictured, folder):
    for take in range(5):
        shutil.copy(folder / f"cup/{take}.png", folder / f"dog/{take}.png")
    gallery = gallery_of(pictured({"held_out": 0.6}))
    assert any("cup/0.png = dog/0.png" in str(x) for x in gallery.notes)
    foils = {
        gallery.line_up(1, i)[2]
        for i, x in enumerate(gallery.said)
        if x == ("cup",) and gallery.parts[i]
    }
    assert {gallery.shows[i] for i in foils} == {frozenset(["dog"])}


def test_a_memory_is_refused_where_its_prototypes_mean_nothing(pictured):
    ours, plain = pictured(), pictured() | {"visual": {}}
    memories = []
    for simulation in map(simulate, (ours, plain)):
        simulation.advance()
        memories.append(simulation.learners["delta"].memory)
    assert simulate(ours).probe(memories[0])["value"][0] > 0.9
    for scenario, memory in [(ours | {"seed": 2}, 0), (plain, 0), (ours, 1)]:
        with pytest.raises(InputError, match="from pictures"):
            simulate(scenario).probe(memories[memory])


def test_a_keyword_with_too_few_pictures_is_named(pictured, folder):
    for take in range(1, 10):
        shutil.copy(folder / "dog/0.png", folder / f"dog/{take}.png")
    with pytest.raises(InputError, match="'dog' has 1 in 10 pictures, and none for test"):
        simulate(pictured())


@pytest.fixture
def listed(pictured, units_file, folder):
    """Each picture comes with one utterance of every speaker."""
    table = pd.read_csv(units_file)
    table["picture"] = [f"pictures/{x}/{i % 10}.png" for i, x in enumerate(table["keywords"])]
    table.loc[0, "picture"] = "pictures/ball/9.png"  # a test row, with a training row's picture
    table.to_csv(folder.with_name("u.csv"), index=False)
    return pictured({"path": None}, corpus={"path": str(folder.with_name("u.csv"))})


def test_a_test_utterance_never_offers_a_picture_that_training_has(listed, quick_run):
    assert accuracies(quick_run(listed)).item() > 0.9
    gallery = gallery_of(listed)
    tests = np.flatnonzero(gallery.parts == TEST)
    assert gallery.own[0] == -1 and "For 1 utterance, the picture" in str(gallery.notes[-2])
    assert all(gallery.own[row] in gallery.line_up(1, row) for row in tests[1:])
    offered = {i for row in tests for i in gallery.line_up(1, row)}
    assert offered.isdisjoint(gallery.own[gallery.parts == TRAIN].tolist())


def test_a_drawn_split_keeps_the_utterances_of_a_picture_together(listed):
    gallery = gallery_of(listed, **{"corpus.split.share": 0.2})
    assert (gallery.own >= 0).all() and (gallery.parts == TEST).sum() > 20


def test_pictures_are_held_out_though_no_utterance_is(pictured, quick_run, tmp_path):
    rows = [f"{x},{x},pictures/{x}/{i}.png" for i in range(10) for x in ("cup", "dog")]
    (tmp_path / "t.csv").write_text("\n".join(["words,keywords,picture", *rows]))
    (tmp_path / "gold.csv").write_text("word,object\ncup,cup")
    probes = [{"kind": "lexicon", "gold": str(tmp_path / "gold.csv")}]
    scenario = pictured(corpus={"path": str(tmp_path / "t.csv")}, probes=probes)
    gallery = gallery_of(scenario)
    shown = {*gallery.own.tolist(), *np.concatenate(gallery.pools[TRAIN]).tolist()}
    assert all(shown.isdisjoint(gallery.line_up(seed, -1)) for seed in range(10))
    said = (quick_run(scenario).folder / "methods.md").read_text()
    assert "16 training and 4 test pictures" in said and "| Share held out (about) | 20% |" in said


def test_keywords_that_share_pictures_each_have_some_held_out(pictured, tmp_path):
    rows = [f"cup,{'cup|dog' if i < 3 else 'cup'},pictures/cup/{i}.png" for i in range(10)]
    (tmp_path / "t.csv").write_text("\n".join(["words,keywords,picture", *rows]))
    (tmp_path / "gold.csv").write_text("word,object\ncup,cup")
    probes = [{"kind": "lexicon", "gold": str(tmp_path / "gold.csv")}]
    scenario = pictured(corpus={"path": str(tmp_path / "t.csv")}, probes=probes)
    for seed in range(4):
        assert all(map(len, gallery_of(scenario, seed=seed).pools[TEST]))


def into_subfolders(folder, each):
    for file in sorted(folder.glob("*/*.png")):
        toy = file.with_name(f"toy {int(file.stem) // each}")
        toy.mkdir(exist_ok=True)
        file.rename(toy / file.name)


def test_a_subfolder_is_held_out_whole(pictured, folder, quick_run):
    into_subfolders(folder, each=2)
    for seed in range(3):
        for held in gallery_of(pictured(), seed=seed).pools[TEST]:
            assert len(held) == 2 and held[0] // 2 == held[1] // 2
    said = (quick_run(pictured()).folder / "methods.md").read_text()
    assert "20 things, of which 4 had" in said and "a share of each keyword's things" in said


def test_a_keyword_with_one_subfolder_is_asked_about(pictured, folder):
    into_subfolders(folder, each=10)
    with pytest.raises(InputError, match=r"(?s)subfolders=ignored.*'ball' has 1 in 10 pictures"):
        gallery_of(pictured())
    assert len(gallery_of(pictured({"subfolders": "ignored"})).pools[TEST][0]) == 2


@pytest.mark.parametrize("layout", ["pictures/{word}/toy {toy}", "pictures/{word}{toy}"])
def test_a_drawn_split_keeps_the_utterances_of_a_subfolder_together(
    pictured, units_file, folder, layout
):
    table = pd.read_csv(units_file)
    takes = table.groupby("keywords").cumcount() % 10
    toys = [
        layout.format(word=word, toy=take // 2)
        for word, take in zip(table["keywords"], takes, strict=True)
    ]
    table["picture"] = [f"{toy}/{take}.png" for toy, take in zip(toys, takes, strict=True)]
    for word, take, name in zip(table["keywords"], takes, table["picture"], strict=True):
        (folder.parent / name).parent.mkdir(exist_ok=True)
        shutil.copy(folder / word / f"{take}.png", folder.parent / name)
    table.to_csv(folder.with_name("u.csv"), index=False)
    corpus = {"path": str(folder.with_name("u.csv")), "split": {"share": 0.2}}
    parts = pd.Series(gallery_of(pictured({"path": None}, corpus=corpus)).parts)
    assert parts.nunique() == 2 and parts.groupby(toys).nunique().max() == 1


def test_notes_name_no_folder_that_leads_to_a_picture(pictured, units_file, folder):
    table = pd.read_csv(units_file)
    table["picture"] = [f"{folder}/{x}/{i % 10}.png" for i, x in enumerate(table["keywords"])]
    table.loc[5, "picture"] = str(folder.with_name("lost.png"))
    (folder / "cup/1.png").write_text("broken")
    shutil.copy(folder / "ball/2.png", folder / "dog/2.png")
    table.to_csv(folder.with_name("u.csv"), index=False)
    corpus = {"path": str(folder.with_name("u.csv"))}
    gallery = gallery_of(pictured({"path": None, "skip_unusable": True}, corpus=corpus))
    said = " ".join(map(str, gallery.notes))
    assert "(lost.png, cup/1.png)" in said and "ball/2.png = dog/2.png" in said
    assert folder.parent.name not in repr(gallery.notes)


def test_a_folder_holds_no_picture_unless_it_is_asked_to(pictured, quick_run):
    results = quick_run(pictured(), report=True)
    assert set(results.arrays("accuracy")) == {"keywords", "confusion", "pictures_withheld"}
    assert not list(results.folder.glob("figures/*expected*"))
    assert not list(results.folder.rglob("[0-9].png"))
    assert "visual.thumbnails=true" in (results.folder / "report.html").read_text()


def test_a_column_of_pictures_that_goes_unused_is_pointed_out(listed):
    plan = make_plan(load_scenario(listed | {"visual": {}}))
    assert any("pictures are not shown" in str(x.note) for x in plan.noted())


def test_every_memory_that_names_keywords_learns_from_pictures(pictured, quick_run, tmp_path):
    rows = [
        f"{x},{x},{part}"
        for part in ["train"] * 25 + ["test"]
        for x in ["ball", "cup", "dog", "shoe"]
    ]
    (tmp_path / "t.csv").write_text("\n".join(["words,keywords,split", *rows]))
    kinds = set(memories.KINDS) - {"svd", "ppmi", "episodic"}  # the last hears only recordings
    kinds -= {"segmenter", "transitions", "puddle", "phocus"}
    learners = {x: {} for x in sorted(kinds)}
    found = quick_run(pictured(corpus={"path": str(tmp_path / "t.csv")}, learners=learners))
    assert (accuracies(found) >= 0.75).all(), accuracies(found)


def test_attention_and_caregivers_work_and_shuffling_gives_chance(pictured, quick_run):
    scenario = pictured(
        {"distractors": 1},
        replicates=6,
        learners={"delta": {"attention": "follow"}},
        schedules={"s": {"caregiver": "repeat-errors", "repeat": True}},
    )
    results = quick_run(scenario)
    assert accuracies(results).item() > 0.9 and results.turns()["reacted"].any()
    control = load_scenario(scenario, overrides={"corpus.shuffle_keywords": True})
    assert accuracies(quick_run(control)).item() == pytest.approx(0.25, abs=0.12)


def test_the_report_shows_what_is_expected_and_a_new_picture_is_never_resumed(
    pictured, quick_run, folder, drawing
):
    results = quick_run(pictured({"thumbnails": True}), report=True)
    arrays = results.arrays("accuracy")
    gaps = np.abs(arrays["expected"][:, None] - arrays["examples"]).mean(axis=(2, 3, 4))
    assert gaps.argmin(axis=1).tolist() == [0, 1, 2, 3]
    assert (results.folder / "figures/accuracy-expected.pdf").exists()
    said = (results.folder / "methods.md").read_text()
    assert "32 training and 8 test pictures" in said and str(folder.parent) not in said
    drawing("cup", 77).save(folder / "cup/0.png")
    with pytest.raises(InputError, match="overwrite"):
        quick_run(pictured({"thumbnails": True}), results.folder)

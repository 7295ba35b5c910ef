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
    with pytest.raises(InputError, match="'dog' has 1 distinct, and none for test"):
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


def test_the_methods_say_so_if_no_picture_was_held_out(pictured, quick_run, tmp_path):
    rows = [f"{x},{x},pictures/{x}/{i}.png" for i in range(3) for x in ("cup", "dog")]
    (tmp_path / "t.csv").write_text("\n".join(["words,keywords,picture", *rows]))
    (tmp_path / "gold.csv").write_text("word,object\ncup,cup")
    probes = [{"kind": "lexicon", "gold": str(tmp_path / "gold.csv")}]
    results = quick_run(pictured(corpus={"path": str(tmp_path / "t.csv")}, probes=probes))
    said = (results.folder / "methods.md").read_text()
    assert "offered one training picture" in said and "one held-out picture" not in said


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
    results = quick_run(pictured(), report=True)
    arrays = results.arrays("accuracy")
    gaps = np.abs(arrays["expected"][:, None] - arrays["examples"]).mean(axis=(2, 3, 4))
    assert gaps.argmin(axis=1).tolist() == [0, 1, 2, 3]
    assert (results.folder / "figures/accuracy-expected.pdf").exists()
    said = (results.folder / "methods.md").read_text()
    assert "32 training and 8 test pictures" in said and str(folder.parent) not in said
    drawing("cup", 77).save(folder / "cup/0.png")
    with pytest.raises(InputError, match="overwrite"):
        quick_run(pictured(), results.folder)

"""The page in Chromium and in Firefox, from a phone's width to a desktop's."""

import pytest

from firstwords.simulation import load_scenario, run

PHONE, TABLET, DESKTOP = 360, 700, 1440
HIDDEN = """
    const boxes = [document.documentElement, ...document.querySelectorAll('.scroll')];
    return boxes.map(box => box.scrollWidth - box.clientWidth);
"""
DURATION = """
    const [player, done] = arguments;
    player.onloadedmetadata = () => done(player.duration);
    player.onerror = () => done(0);
    player.preload = 'metadata';
    player.load();
"""
IS_IN_VIEW = """
    const top = document.querySelector(':target').getBoundingClientRect().top;
    return 0 <= top && top < innerHeight;
"""


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """Both browsers read one page, so its study is run once."""
    pages = {}

    def page(name, scenario):
        if name not in pages:
            folder = run(scenario, tmp_path_factory.mktemp(name) / "results", jobs=1).folder
            pages[name] = (folder / "report.html").as_uri()
        return pages[name]

    return page


@pytest.fixture(params=["synthetic", "recorded"])
def page_with_sounds(request, page_of, real_data, tmp_path):
    changes = {
        "replicates": 2,
        "encoder": {"codebooks": [20]},
        "learners": {"delta": {}, "slow": {"kind": "delta", "rate": 0.1}},
        "schedules": {"mixed": {"utterances": 16}},
        "probes": [{"kind": "locate", "examples": 1, "audio": True}],
        "hypotheses": [{"measure": "located", "compare": {"learner": ["delta", "slow"]}}],
    }
    if request.param == "synthetic":
        changes |= {"corpus.train": 1, "corpus.test": 1, "corpus.speakers": 2}
        return page_of("synthetic", load_scenario("sentences", overrides=changes))
    for recording in real_data("digits").glob("[0-2]_[gj]*_[0-5].wav"):
        (tmp_path / recording.name).write_bytes(recording.read_bytes())
    changes["probes"].append({"kind": "accuracy"})
    changes["hypotheses"][0]["measure"] = "accuracy"
    return page_of("recorded", load_scenario("digits", corpus=tmp_path, overrides=changes))


def test_no_table_is_cut_off_at_any_width(
    page_of, speech, units_file, tmp_path, browser, set_width
):
    units = tmp_path / "units.csv"
    units.write_text(units_file.read_text().replace("ball", "a_very_long_name" * 4))
    scenario = speech(
        corpus={"path": units},
        schedules={"s": {"utterances": 9}},
        probes=[{"kind": "accuracy"}, {"kind": "concepts"}, {"kind": "regression", "folds": 2}],
    )
    browser.get(page_of("long-names", scenario))
    as_lists = []
    for width in (PHONE, TABLET, DESKTOP):
        set_width(width)
        browser.refresh()
        assert browser.execute_script("return innerWidth") == width
        assert not any(browser.execute_script(HIDDEN))
        as_lists.append(
            browser.execute_script("return document.querySelectorAll('.listed').length")
        )
    assert as_lists[0] > as_lists[-1]


def test_a_phone_has_whole_players_and_an_answer_that_leads_to_its_figure(
    page_with_sounds, browser, set_width
):
    set_width(PHONE)
    browser.get(page_with_sounds)
    assert not any(browser.execute_script(HIDDEN))
    assert browser.find_element("css selector", "nav").rect["y"] < 800

    players = browser.find_elements("css selector", "audio")
    widths = browser.execute_script("return arguments[0].map(each => each.offsetWidth)", players)
    # Below about 200 pixels, both browsers start to drop a player's controls.
    assert len(widths) > 3 and min(widths) > 240
    assert browser.execute_async_script(DURATION, players[-1]) > 0

    browser.find_element("css selector", "#answer a").click()
    assert "#hypothesis-" in browser.current_url
    assert browser.execute_script(IS_IN_VIEW)

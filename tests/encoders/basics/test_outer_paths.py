import pytest

from firstwords.encoders.basics.paths import paths_in, short_names, without_folders


@pytest.mark.parametrize("start", ["~/", "../", "../../", "sqlite:////"])
def test_folders_outside_the_study_are_dropped_from_text(start):
    assert without_folders(f"It read {start}smith/home/a.csv twice") == "It read a.csv twice"


def test_a_web_address_is_kept():
    assert without_folders("See https://example.org/a/b.csv") == "See https://example.org/a/b.csv"


def test_paths_from_a_home_or_a_parent_get_short_names():
    paths = ["~/smith/a.csv", "../smith/b.csv", "tables/c.csv"]
    assert short_names(paths_in(paths)) == {paths[0]: "a.csv", paths[1]: "b.csv"}


def test_a_swept_path_through_a_parent_is_saved_by_its_name(
    speech, quick_run, units_file, tmp_path, monkeypatch
):
    (tmp_path / "smith").mkdir()
    (tmp_path / "study").mkdir()
    for name in "ab":
        (tmp_path / "smith" / f"{name}.csv").write_bytes(units_file.read_bytes())
    monkeypatch.chdir(tmp_path / "study")
    sweep = {"corpus.path": ["../smith/a.csv", "../smith/b.csv"]}
    results = quick_run(speech(sweep=sweep, learners={"delta": {}}, schedules={"s": {}}))
    assert set(results.measures["corpus.path"]) == {"a.csv", "b.csv"}
    files = [file for file in results.folder.iterdir() if file.is_file()]
    assert [file.name for file in files if b"smith" in file.read_bytes()] == []
    assert quick_run(results.folder).measures.equals(results.measures)

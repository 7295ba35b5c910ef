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

import pytest

from firstwords.simulation.statistics.registry import hypothesis_of

COMPARE = {"schedule": ["mixed", "blocked"]}


def test_text_from_a_scenario_file_is_coerced():
    texts = {"at": "240", "margin": "0.05", "paired": "false", "pool": "x"}
    asked = hypothesis_of(texts | {"compare": {"km": [20, 100]}})
    assert (asked.at, asked.margin, asked.paired, asked.pool) == (240, 0.05, False, ["x"])
    assert asked.compare == {"km": ["20", "100"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"compare": {}}, "give one of"),
        ({"compare": {"schedule": "mixed"}}, "two different levels"),
        ({"compare": {"km": ["20", 20]}}, "two different levels"),
        ({"best": "learner"}, "not best and compare"),
        ({"compare": {}, "compar": COMPARE}, "Did you mean 'compare'"),
        ({"seek": "lowest"}, "'seek' goes with 'best'"),
        ({"compare": {}, "trend": "km", "over": "curve"}, "goes with 'compare' alone"),
        ({"at": "last"}, "a number, an age or 'end'"),
        ({"at": "5,000"}, "a number, an age or 'end'"),
        ({"over": "time"}, "needs a 'criterion'"),
        ({"criterion": 0.9}, "goes with 'over: time'"),
        ({"margin": 0}, "greater than 0"),
        ({"pool": "Schedule"}, "only once"),
        ({"where": {"group": "nouns"}}, "choose a group"),
        ({"group_by": "all", "group": "nouns"}, "goes with no group"),
        ({"group_by": "speaker"}, "needs a 'group'"),
        ({"compare": {"group": ["a", "b"]}, "group": "a"}, "not both"),
    ],
)
def test_a_contradictory_hypothesis_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        hypothesis_of({"compare": COMPARE, **options})

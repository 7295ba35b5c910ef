import pytest

CURVES = [[0.5, 0.6], [0.4, 0.8]]


@pytest.fixture
def against(study):
    """Twenty utterances in the corpus's order, against another presentation."""
    return lambda rows, **more: study().add(CURVES).add(CURVES[::-1], "blocked", rows=rows, **more)


def test_a_new_order_is_other_input_midway_but_not_at_the_end(against):
    made = against([*range(5, 20), *range(5)])
    assert "same utterances by then (50% in common)" in made.row(at=10).notes
    assert "at 1 of the 2 checkpoints" in made.row(over="area").notes
    assert "same utterances" not in made.row().notes


def test_repeats_are_other_input_only_once_they_are_heard(against):
    made = against([*range(10)] * 2)
    assert "(50% in common). The conditions had heard 20 and 10 distinct" in made.row().notes
    assert "same utterances" not in made.row(at=10).notes


def test_unequal_totals_are_flagged_only_where_they_are_compared(against):
    made = against(range(30), points=[10, 30])
    assert "different amounts (mean utterances: mixed 20; blocked 30)" in made.row().notes
    assert "different amounts" not in made.row(at=10).notes

"""What is past a limit is refused before the work that it would take."""

import pytest

from firstwords.simulation import InputError, fit, load_scenario
from firstwords.simulation.fitting import plan as fit_plan
from firstwords.simulation.running import plan
from firstwords.simulation.scenario import grid


@pytest.fixture
def drawn(monkeypatch):
    """The replicate of each stream that planning draws."""
    replicates = []
    build_stream = plan.build_stream

    def counting(point, dataset, name, replicate):
        replicates.append(replicate)
        return build_stream(point, dataset, name, replicate)

    monkeypatch.setattr(plan, "build_stream", counting)
    return replicates


def test_too_many_checkpoints_are_refused_before_a_schedule_is_drawn(speech, drawn):
    schedules = {"s": {"utterances": 10**7, "repeat": True}}
    with pytest.raises(InputError, match="312,500 checkpoints"):
        plan.make_plan(load_scenario(speech(schedules=schedules)))
    assert not drawn


def test_a_fault_at_the_last_point_is_found_in_the_first_replicate(speech, drawn):
    scenario = speech(replicates=1000, sweep={"schedules.mixed.utterances": [10, 5000]})
    with pytest.raises(InputError, match="5,000"):
        plan.make_plan(load_scenario(scenario))
    assert set(drawn) == {1}


def test_the_parts_of_a_corpus_count_before_the_sweep_is_gone_through(text, tmp_path, monkeypatch):
    rows = [f"c{i},a,A" for i in range(100)]
    (tmp_path / "t.csv").write_text("\n".join(["condition,words,keywords", *rows]))
    sweep = {"learners.ri.dimensions": list(range(100, 160))}
    made = []
    point_of = grid.point_of
    monkeypatch.setattr(grid, "point_of", lambda *given: made.append(1) or point_of(*given))
    with pytest.raises(InputError, match="6,000 points"):
        load_scenario(text(corpus={"path": tmp_path / "t.csv"}, sweep=sweep))
    assert len(made) == 1


def test_a_file_of_figures_is_refused_if_it_is_large_or_its_aliases_make_it_so(text, tmp_path):
    file = tmp_path / "figures.yaml"
    file.write_text("#" * (10**6 + 1))
    with pytest.raises(InputError, match="the limit is 1 MB"):
        load_scenario(text(published=file))
    file.write_text("title: t\nwhen: {a: &a [*a]}\nfigures: [{label: l, value: 1}]")
    with pytest.raises(InputError, match="an alias that holds itself"):
        load_scenario(text(published=file))


def test_a_fit_of_too_many_searches_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(fit_plan, "MOST_SEARCHES", 1)
    (tmp_path / "t.csv").write_text("words,keywords,split,human\na b,A|B,train,\na,A,test,0.5")
    scenario = {"corpus": {"path": tmp_path / "t.csv"}, "folds": 0}
    with pytest.raises(InputError, match="asks for 2 searches"):
        fit(scenario | {"learners": {"delta": {}, "tally": {}}}, tmp_path / "out")

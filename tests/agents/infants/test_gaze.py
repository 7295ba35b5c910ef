import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.agents.infants import looks
from firstwords.agents.infants.experiments import LookingExperiment, by_test, in_turn
from firstwords.agents.infants.gaze import Gaze, knowing
from firstwords.agents.infants.looks import AWAY, DISTRACTOR, ONSET, TARGET, TIMES
from firstwords.agents.infants.seconds import SwitchSeconds
from firstwords.simulation.fitting.gaze import by_age, losses
from firstwords.simulation.fitting.sessions import Session, of_attention, of_gaze


def sessions(evidence, months=18, infants=2000, trials=12, **gaze):
    rng = np.random.default_rng(0)
    experiment = LookingExperiment(gaze=Gaze(**gaze), trials=trials)
    traits = rng.normal(size=(infants, 2))
    return experiment.sessions(evidence[None], np.zeros(1), months, traits, rng)


@pytest.mark.parametrize("pictures", [2, 3, 4])
def test_with_no_evidence_looks_are_at_chance(pictures):
    found = sessions(np.full((len(TIMES), pictures), 1 / pictures))
    assert np.nanmean(found.scores) == pytest.approx(1 / pictures, abs=0.01)


def test_evidence_acts_only_after_its_delay():
    curve = looks.share_at_target(sessions(knowing()).looks, axis=(0, 1))
    assert curve[Gaze().delay >= TIMES] == pytest.approx(0.5, abs=0.015)
    assert curve[TIMES == 1.2] > 0.62


def test_older_infants_shift_sooner_and_more_surely():
    young, old = (sessions(knowing(), months) for months in (12, 36))
    assert np.nanmean(old.scores) > np.nanmean(young.scores) + 0.1
    sooner, later = (np.nanmean(looks.reaction_times(each.looks)) for each in (old, young))
    assert sooner < later - 0.1


def test_what_a_fit_expects_is_what_simulated_infants_do():
    found = sessions(knowing(), 24, infants=1000, trials=16)
    children = [Session("", 24, each) for each in found.looks]
    observed = {**of_gaze(children).mean(), **of_attention(children).mean()}
    expected = by_age(Gaze(), np.array([24.0])) | losses(Gaze(), np.array([16]))
    assert observed.keys() == expected.keys()
    for name, (value,) in expected.items():
        tolerance = 0.15 * value + 0.001 if "variance" in name else 0.025
        assert observed[name] == pytest.approx(value, abs=tolerance), name


def trial(*stretches):
    """Each is a place and the second from which it is looked at."""
    found = np.empty(len(TIMES), np.int8)
    for place, start in stretches:
        found[start - 1e-9 <= TIMES] = place
    return found


def test_a_trial_is_scored_as_labs_do():
    late = trial((DISTRACTOR, -1), (AWAY, 0.6), (TARGET, 0.7))
    lost = trial((TARGET, -1), (AWAY, 0.9))
    early = trial((DISTRACTOR, -1), (TARGET, 0.2))
    trials = np.array([late, lost, early])
    # The window has 24 moments. Of the first trial's, 5 are at the distractor and 2 away.
    assert looks.trial_scores(trials) == pytest.approx([17 / 22, np.nan, 1], nan_ok=True)
    assert looks.reaction_times(trials) == pytest.approx([0.7, np.nan, np.nan], nan_ok=True)
    assert looks.shifted(trials, DISTRACTOR)[[ONSET, ONSET + 4, -1]].tolist() == [0, 0.5, 1]


@given(st.lists(st.integers(0, 3), min_size=1, max_size=12), st.integers(1, 30))
def test_no_test_comes_again_until_all_have_come(kinds, count):
    shown = in_turn(np.array(kinds), 5, count, np.random.default_rng(0))
    for own in shown:
        times = np.bincount(own, minlength=len(kinds))
        assert times.sum() == count and times.max() - times.min() <= 1


def test_two_conditions_take_turns():
    shown = in_turn(np.repeat([0, 1], 6), 50, 12, np.random.default_rng(0))
    assert ((shown >= 6).reshape(50, 6, 2).sum(axis=2) == 1).all()


def test_a_test_has_the_mean_of_its_usable_trials():
    means = by_test(np.array([0, 0, 1, 0]), np.array([0.2, 0.4, np.nan, np.nan]), 3)
    assert means == pytest.approx([0.3, np.nan, np.nan], nan_ok=True)


def test_seconds_have_their_mean_and_evidence_multiplies_them():
    rng = np.random.default_rng(0)
    seconds = SwitchSeconds(mean=10, scale=0.5)
    times = seconds.times(np.tile([0, 1], (20_000, 1)), rng.normal(size=20_000), rng)
    assert times.mean(axis=0) == pytest.approx([10, 10 * np.exp(0.5)], rel=0.015)


def test_habituation_ends_at_the_criterion():
    rng = np.random.default_rng(0)
    steady = SwitchSeconds(within=0, decline=0.1)
    # Trials 6 to 8 are five later than the first three, and exp(-0.5) is the first under 0.65.
    assert steady.trials_to_habituate(0.65, 20, rng) == 8
    assert SwitchSeconds(within=0, decline=0).trials_to_habituate(0.65, 20, rng) == 20

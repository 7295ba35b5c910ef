"""The model holds whatever agents it is given."""

import pytest

import firstwords as fw

THINGS = ["ball", "cup", "dog", "shoe"]
NAMING = [fw.Utterance.from_words(f"a {thing}", [thing]) for thing in THINGS]


class Diary(fw.Memory):
    def __init__(self):
        self.entries = []
        self.shown_when_asked = []

    def learn(self, utterance):
        self.entries.append((utterance.words, tuple(utterance.visual)))

    def keyword_scores(self, utterance):
        self.shown_when_asked += utterance.visual
        known = {seen[0]: words for words, seen in self.entries if seen}
        return {thing: float(words == utterance.words) for thing, words in known.items()}


def curve(model, learner):
    rows = model.measures.query("measure == 'accuracy' and group_by == 'all'")
    rows = rows[rows["learner"] == learner]
    return list(zip(rows["checkpoint"], rows["final"], rows["value"], strict=True))


@pytest.mark.parametrize("source", [list, iter])
def test_a_list_and_a_generator_are_heard_and_probed_alike(source):
    child = fw.Learner(Diary(), "child")
    probes = [fw.Accuracy(every=2, at=0)]
    model = fw.Simulation(fw.Caregiver(source(NAMING)), child, probes, tests=NAMING)
    model.advance()
    # It knows two of the four words after two utterances, and guesses at the others.
    assert curve(model, "child") == [(0, False, 0.25), (2, False, 0.625), (4, True, 1)]
    assert "test-only" not in set(model.measures["group"])
    assert not model.running and not child.memory.shown_when_asked


def test_caregivers_take_turns_until_the_last_has_finished():
    caregivers = [fw.Caregiver(NAMING[:1], "mother"), fw.Caregiver(iter(NAMING[1:]), "father")]
    model = fw.Simulation(caregivers[::-1], fw.Learner(Diary()))
    model.advance()
    assert model.turns["caregiver"].tolist() == ["father", "mother", "father", "father"]
    assert model.turns["said"].tolist() == ["cup", "ball", "dog", "shoe"]


def test_a_caregiver_of_ones_own_names_what_its_learner_looks_at():
    class Follower(fw.Caregiver):
        def next_utterance(self):
            return fw.Utterance.from_words("look", THINGS)

        def say(self):
            self.utterance = fw.Utterance.from_words(self.learner.attended, THINGS)

    child = fw.Learner(Diary(), attention="random")
    model = fw.Simulation(Follower(), child, fw.Accuracy(every=8, unit="tokens"), tests=NAMING)
    model.advance(20)
    model.finish()
    assert all(words == seen for words, seen in child.memory.entries)
    assert [look[:2] for look in curve(model, "diary")] == [(8, False), (16, False), (20, True)]


def test_one_learner_can_teach_another():
    parent = fw.Learner(fw.Tally(), "parent")
    fw.Simulation(fw.Caregiver(NAMING), parent).advance()
    speech = (parent.speak([thing], THINGS) for thing in THINGS)
    model = fw.Simulation(fw.Caregiver(speech), fw.Learner(fw.Tally()), fw.Accuracy(), tests=NAMING)
    model.advance()
    assert curve(model, "tally") == [(4, True, 1)]


@pytest.mark.parametrize("schedule", [{}, {"caregiver": "repeat-errors", "repeat": True}])
def test_a_twin_who_overhears_a_scenario_learns_what_the_child_does(speech, schedule):
    schedules = {"s": {"utterances": 40, **schedule}}
    scenario = fw.load_scenario(speech(learners={"delta": {}}, schedules=schedules))
    alone = scenario.simulate()
    alone.advance()
    model = scenario.simulate()
    model.add(fw.Learner(fw.Delta(), "twin"))
    model.advance()
    assert curve(model, "twin") == curve(model, "delta") == curve(alone, "delta") != []
    assert model.turns["learner"].tolist().count("twin") == (40 if schedule else 0)


def test_a_latecomers_checkpoints_count_what_it_has_heard(speech):
    model = fw.simulate(speech(learners={"delta": {}}), by_turn=True)
    model.advance(88)
    model.add(fw.Learner(fw.Delta(), "baby"))
    model.advance()
    assert [look[:2] for look in curve(model, "baby")] == [(32, False), (40, True)]
    assert model.turns.query("learner == 'baby'")["turn"].tolist() == list(range(89, 129))


def test_own_caregivers_can_speak_to_a_scenarios_learners(speech):
    scenario = fw.load_scenario(speech(learners={"delta": {}}))
    scheduled = scenario.simulate()
    model = scenario.simulate(caregivers=fw.Caregiver(scheduled.caregiver.script))
    scheduled.advance()
    model.advance()
    assert curve(model, "delta") == curve(scheduled, "delta")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: fw.Simulation(fw.Caregiver(["a ball"]), fw.Learner(Diary())), "gave a str"),
        (lambda: fw.Simulation(fw.Caregiver(NAMING), Diary()), "was given a Diary"),
        (lambda: fw.Simulation(fw.Caregiver(NAMING)), "takes a caregiver and a learner"),
        (lambda: fw.Simulation([], [fw.Learner(Diary()), fw.Learner(Diary())]), "Two learners"),
        (lambda: fw.Simulation([], fw.Learner(Diary()), fw.Accuracy()), "needs `tests`"),
        (lambda: fw.Simulation([], fw.Learner(Diary()), fw.Drift()), "needs a corpus"),
    ],
)
def test_what_cannot_work_is_refused(make, message):
    with pytest.raises(fw.InputError, match=message):
        make().advance()

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.agents import Utterance, check_memory, load_learner, save_learner
from firstwords.agents.memories import matching
from firstwords.agents.memories.episodic import Episodic
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.speech.front_end import Speech

WORDS = {name: np.random.default_rng(i).normal(size=(15, 10)) for i, name in enumerate("abcd")}


def said(word, rng, shown=None, before=None):
    """The word, at a random speed, amid sounds that never return."""
    frames = WORDS[word][np.linspace(0, 14, rng.integers(12, 20)).round().astype(int)]
    around = [rng.normal(size=(n, 10)) for n in (before or rng.integers(1, 20), 15)]
    frames = np.concatenate([around[0], frames + rng.normal(0, 0.4, frames.shape), around[1]])
    return Utterance.from_frames(frames, [shown or word], step=0.02)


def taught(count, seed=0, memory=None, **options):
    memory, rng = memory or Episodic({"fragments": 150} | options), np.random.default_rng(seed)
    for i in range(count):
        memory.learn(said("abcd"[i % 4], rng))
    return memory


def guess(memory, word, seed=99):
    scores = memory.keyword_scores(said(word, np.random.default_rng(seed)))
    return max(scores, key=scores.get)


def unit(rng, count, width=5):
    return matching.unit_frames(Speech(rng.normal(size=(count + 1, width)), 0.02), 0)[:count]


def plain_match(fragment, frames):
    c = fragment.astype(float) @ frames.T.astype(float)
    D = {(0, t): c[0, t] for t in range(len(frames))}
    for i in range(1, len(fragment)):
        for t in range(len(frames)):
            ways = [((i - 1, t - 1), 1), ((i - 1, t - 2), 1), ((i - 2, t - 1), 2)]
            if sums := [D[cell] + n * c[i, t] for cell, n in ways if cell in D]:
                D[i, t] = max(sums)
    total, end = max([(0, 0), *((x, t) for (i, t), x in D.items() if i == len(fragment) - 1)])
    return total / len(fragment) / matching.UNIT**2, end


@given(st.integers(1, 40), st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(0, 99))
def test_the_kernel_equals_the_plain_recursion(length, sizes, seed):
    rng, lengths = np.random.default_rng(seed), np.array([1, 4, 9])
    frames, *fragments = (unit(rng, n) for n in (length, *sizes))
    best, ends = matching.best_matches(frames, matching.bank(fragments, 5), lengths, True)
    plain = np.array([[plain_match(x[:n], frames) for n in lengths] for x in fragments])
    assert np.allclose(best, plain[..., 0]) and np.array_equal(ends, plain[..., 1])


def test_a_match_does_not_depend_on_the_other_fragments_of_its_block():
    rng, lengths = np.random.default_rng(0), np.array([2, 5])
    frames, *fragments = (unit(rng, n) for n in (23, *rng.integers(1, 8, 150)))
    together = matching.best_matches(frames, matching.bank(fragments, 5), lengths, True)
    for number, fragment in enumerate(fragments):
        alone = matching.best_matches(frames, matching.bank([fragment], 5), lengths, True)
        assert np.array_equal(np.array(together)[:, number], np.array(alone)[:, 0])


def test_the_largest_cosines_do_not_spill_into_each_other():
    longest = matching.UNIT + np.sqrt(matching.WIDEST) / 2  # if every number is rounded outward
    assert longest**2 < matching._BASE / 2
    frame = np.full((1, 5), 20, np.int8)  # of length 44.7
    for early, late in [(1, -1), (-1, 1), (1, 1)]:
        frames = np.tile([early, late], 8)[:, None].astype(np.int8) * frame
        best, ends = matching.best_matches(frames, matching.bank([frame], 5), np.array([1]), True)
        assert (best.item(), ends.item()) == (2000 / 1600, 15 if late > 0 else 14)


def test_frames_are_pooled_narrowed_and_free_of_each_dimensions_level():
    frames = np.random.default_rng(0).normal(size=(21, 300))
    units = matching.unit_frames(Speech(frames, 0.01), 0)
    assert units.shape == (11, 96) and np.allclose(np.linalg.norm(units, axis=1), 40, atol=1)
    assert np.array_equal(
        units, matching.unit_frames(Speech(frames * np.arange(1, 301) + 5, 0.01), 0)
    )


def test_it_names_words_and_finds_where_they_are():
    memory = taught(40)
    assert [guess(memory, word) for word in "abcd"] == list("abcd")
    for before in (3, 40):
        line = memory.keyword_activations(said("b", np.random.default_rng(1), before=before))["b"]
        assert before <= line.argmax() < before + 15


def test_the_store_is_bounded_and_samples_early_and_late_alike():
    memory = taught(400, episodes=100)
    assert (len(memory.episodes), len(memory.fragments)) == (100, 150)
    assert 0.35 < np.mean([x["heard"] > 200 for x in memory.episodes]) < 0.65
    assert 0.35 < np.mean(memory.stored_at > 200) < 0.65
    assert [guess(memory, word) for word in "abcd"] == list("abcd")


def test_a_full_store_passes_the_checks_too():
    check_memory(Episodic, fragments=60, episodes=40, lengths=[0.06, 0.12])


@pytest.mark.parametrize(("forgetting", "answer"), [(0, "a"), (0.1, "new")])
def test_forgetting_lets_a_new_meaning_oust_an_old_one(forgetting, answer):
    memory, rng = taught(120, forgetting=forgetting), np.random.default_rng(5)
    for word in "abcd" * 8:
        memory.learn(said(word, rng, shown="new" if word == "a" else word))
    assert guess(memory, "a") == answer


def test_no_pair_is_matched_twice(monkeypatch):
    memory, kernel, matched = taught(20), matching.best_matches, []
    monkeypatch.setattr(
        matching, "best_matches", lambda *x: matched.append(len(x[1].order)) or kernel(*x)
    )
    guess(memory, "a"), guess(memory, "a")
    assert sum(matched) == 21 * 150
    taught(1, seed=7, memory=memory)
    guess(memory, "a")
    assert sum(matched) == 22 * 150 + 21 * (memory.stored_at == 21).sum()


def test_a_loaded_learner_refuses_frames_of_another_kind(tmp_path):
    save_learner(taught(8), tmp_path / "m.npz")
    with pytest.raises(InputError, match="another front end"):
        load_learner(tmp_path / "m.npz").keyword_scores(Utterance.from_frames(np.ones((9, 39))))


def test_one_frame_and_frames_that_never_change_do_no_harm():
    memory = taught(12)
    for frames in (np.ones((1, 10)), np.ones((30, 10))):
        memory.learn(odd := Utterance.from_frames(frames, ["a"], step=0.02))
        assert np.isfinite(list(memory.keyword_scores(odd).values())).all()
        assert np.isfinite(list(memory.keyword_activations(odd).values())).all()


def test_a_visitor_finds_what_it_just_heard_familiar_however_full_its_store():
    memory, rng = Episodic({"fragments": 10}), np.random.default_rng(0)
    for i in range(200):
        memory.learn(said("ab"[i % 2], rng))
    tests = [said(word, rng) for word in "cd"]
    before, visitor = [memory.familiarity(x) for x in tests], memory.visitor()
    visitor.learn(said("c", rng))
    visitor.learn(said("c", rng))
    assert not (visitor.stored_at > 200).any()
    heard, other = (visitor.familiarity(x) - y for x, y in zip(tests, before, strict=True))
    assert heard > other + 0.1 and [memory.familiarity(x) for x in tests] == before


def test_a_copy_matches_only_what_is_new_to_it(monkeypatch):
    memory, pairs, match = taught(60), [], matching.best_matches
    guess(memory, "a")

    def counted(frames, fragments, *more):
        pairs.append(len(fragments.order))
        return match(frames, fragments, *more)

    monkeypatch.setattr(matching, "best_matches", counted)
    visitor = taught(2, 1, memory.visitor())
    assert guess(visitor, "a") == "a"
    new = int((visitor.stored_at > 60).sum())
    assert sum(pairs) == 2 * 150 + 61 * new and new < 30

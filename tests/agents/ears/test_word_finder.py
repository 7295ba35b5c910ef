"""A learner of text hears the words that its segmenter finds, and never the true ones."""

import numpy as np
import pytest

import firstwords as fw
from firstwords.agents.ears.word_finder import segmenter_of

LINES = ["look", "kitty", "look kitty", "doggy", "look doggy", "kitty look", "a doggy", "a kitty"]


def written(path, lines):
    rows = (" ".join(f"{' '.join(word)} ;eword" for word in line.split()) for line in lines)
    path.write_text("\n".join(rows))
    return path


class Listening(fw.Memory):
    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.heard = []

    def learn(self, utterance):
        self.heard.append((utterance.words, utterance.phonemes, utterance.symbols.tolist()))


class ListeningToPhonemes(Listening):
    def word_boundaries(self, utterance):
        return []


class EveryFour(fw.Memory):
    def learn(self, utterance):
        pass

    def word_boundaries(self, utterance):
        return np.arange(4, len(utterance.phonemes), 4)


def model_of(path, **learners):
    corpus = {"kind": "phonemes", "path": path, "vowels": list("aioy")}
    learners = {"segmenter": fw.Segmenter()} | learners
    schedules = {"corpus": fw.Schedule(order="corpus")}
    model = fw.Scenario(
        corpus=corpus, learners=learners, schedules=schedules, probes=[fw.Segmentation()]
    )
    return model.simulate()


def test_the_true_boundaries_reach_no_learner(tmp_path):
    wrong = [line.replace(" ", "").replace("oo", "o o").replace("tt", "t t") for line in LINES]
    states, scores = [], []
    for name, lines in (("true.txt", LINES), ("wrong.txt", wrong)):
        ears = fw.Learner(Listening(), words_from=fw.Phocus())
        model = model_of(
            written(tmp_path / name, lines * 5), plain=ListeningToPhonemes(), ears=ears
        )
        model.advance()
        states.append([learner.memory.state_digest() for learner in model.learners.values()])
        scores.append(list(model.measures.query("final and measure == 'token_f'")["value"]))
    assert states[0] == states[1] and scores[0] != scores[1]


def test_an_utterance_is_cut_before_it_is_learned(tmp_path):
    ears = fw.Learner(Listening(), words_from=fw.Puddle())
    model = model_of(written(tmp_path / "a.txt", ["look kitty", *LINES * 2]), ears=ears)
    model.advance(4)
    heard = model.learners["ears"].memory.heard
    assert [words for words, *_ in heard] == [
        ("lookkitty",),
        ("look",),
        ("kitty",),
        ("look", "kitty"),
    ]
    assert not any(phonemes for _, phonemes, _ in heard)


def test_a_users_segmenter_serves_and_is_saved_with_its_learner(tmp_path):
    child = fw.Learner(fw.Tally(), words_from=EveryFour())
    child.memory.learn(fw.Utterance.from_phonemes(list("lookball"), ["BALL"], vowels="a o"))
    child.save(tmp_path / "child.npz")
    with pytest.raises(fw.InputError, match="Pass that class as `segmenter`"):
        fw.load_learner(tmp_path / "child.npz")
    loaded = fw.load_learner(tmp_path / "child.npz", segmenter=EveryFour)
    question = fw.Utterance.from_phonemes(list("nicebig"), vowels="i e")
    assert fw.as_heard(loaded, question).words == ("nice", "big")
    assert loaded.keyword_scores(fw.Utterance.from_words("ball"))["BALL"] > 0


def test_a_copy_has_a_segmenter_of_its_own():
    memory = fw.Learner(fw.Tally(), words_from=fw.Puddle()).memory
    memory.copy().learn(fw.Utterance.from_phonemes("l u k", vowels="u"))
    assert not segmenter_of(memory).lexicon


@pytest.mark.parametrize("answer", [[0, 2], [3, 2], [9], [1.5], [True]])
def test_an_answer_that_is_no_list_of_places_is_refused(answer, monkeypatch):
    monkeypatch.setattr(EveryFour, "word_boundaries", lambda *_: answer)
    memory = fw.Learner(fw.Tally(), words_from=EveryFour()).memory
    with pytest.raises(fw.InputError, match="must give rising whole numbers"):
        memory.learn(fw.Utterance.from_phonemes("l u k i", vowels="u i"))


def test_word_spaces_and_scene_learners_run_from_phonemes(quick_run):
    corpus = {"kind": "synthetic-text", "tokens": 30_000, "fragments": 0.5, "phonemise": "en-gb"}
    learners = {"ppmi": {"words_from": "segmenter"}}
    changes = {"corpus": corpus, "learners": learners, "probes": [{"kind": "categories"}]}
    changes |= {"replicates": 1, "hypotheses": None}
    final = quick_run(fw.load_scenario("words", overrides=changes)).measures.query("final")
    scores = final.query("group == 'nouns'").set_index("measure")["value"]
    assert scores["ap"] > scores["chance_ap"] + 0.1


def test_what_cannot_work_is_refused_before_any_work(text, tmp_path):
    def refused(message, **keys):
        with pytest.raises(fw.InputError, match=message):
            fw.load_scenario(text(**keys)).simulate()

    refused("corpus.phonemise=en-gb", learners={"ri": {"words_from": "segmenter"}})
    corpus = {"kind": "synthetic-text", "tokens": 2000, "phonemise": "en-gb"}
    refused("words_from needs a segmenter", corpus=corpus, learners={"ri": {"words_from": "isa"}})
    refused("words_from", corpus=corpus)

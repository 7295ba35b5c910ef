"""Scores of found words, by hand and beside a plain version of wordseg's rules."""

from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firstwords as fw
from firstwords.encoders.phonemes import Phonemes
from firstwords.simulation.probes.sounds import cuts as scoring


def phonemes_of(lines):
    return Phonemes.of([[[list(word)] for word in line.split()] for line in lines])


def written(path, lines):
    rows = (" ".join(f"{' '.join(word)} ;eword" for word in line.split()) for line in lines)
    path.write_text("\n".join(rows))
    return {"path": path, "vowels": list("aeiou")}


class EveryTwo(fw.Memory):
    def learn(self, utterance):
        pass

    def word_boundaries(self, utterance):
        return list(range(2, len(utterance.phonemes), 2))


def study(corpus, **keys):
    learners = {"two": EveryTwo()}
    schedules = {"corpus": fw.Schedule(order="corpus")}
    usual = {"learners": learners, "schedules": schedules, "probes": [fw.Segmentation()]}
    return fw.Scenario(corpus=corpus, replicates=1, **usual | keys)


def test_the_scores_and_baselines_of_the_last_fifth_by_hand(tmp_path):
    # It finds `ba na na`, and `ad og ba`.
    lines = ["ki ti"] * 8 + ["ba nana", "a dog ba"]
    measures = study(written(tmp_path / "a.txt", lines)).run(jobs=1).measures
    scores = measures.query("final").set_index("measure")["value"]
    by_hand = {"token": (2, 6, 5), "boundary": (2, 4, 3), "type": (1, 4, 4)}
    for unit, (hits, found, true) in by_hand.items():
        assert scores[f"{unit}_precision"] == pytest.approx(hits / found)
        assert scores[f"{unit}_recall"] == pytest.approx(hits / true)
        assert scores[f"{unit}_f"] == pytest.approx(2 * hits / (found + true))
    assert scores["token_f_utterances"] == 0
    assert scores["token_f_syllables"] == pytest.approx(2 * 4 / (6 + 5))


@st.composite
def two_cuttings(draw):
    utterances = draw(st.lists(st.text("ab", min_size=1, max_size=8), min_size=1, max_size=6))
    gap = st.sampled_from(["", " "])
    return [["".join(x + draw(gap) for x in letters) for letters in utterances] for _ in "12"]


@given(two_cuttings())
def test_tallies_are_those_of_sets_of_spans(cuttings):
    def units(lines):
        ends = [list(accumulate(map(len, line.split()))) for line in lines]
        return {
            "token": {(i, *span) for i, own in enumerate(ends) for span in pairwise([0, *own])},
            "boundary": {(i, end) for i, own in enumerate(ends) for end in own[:-1]},
            "type": set(" ".join(lines).split()),
        }

    true, found = map(units, cuttings)
    cuts = phonemes_of(cuttings[1]).starts > 0
    for unit, tally in scoring.tallies(phonemes_of(cuttings[0]), cuts).items():
        expected = len(true[unit] & found[unit]), len(found[unit]), len(true[unit])
        assert tuple(map(np.sum, tally)) == expected


def test_random_cuts_are_as_many_as_the_true_ones():
    phonemes = phonemes_of(["ba nana", "a dog ba"] * 20)
    cuts = scoring.random_cuts(phonemes, np.random.default_rng(0))
    assert cuts.sum() == 100 and cuts[phonemes.symbols.offsets[:-1]].all()


def test_errors_are_named_by_kind():
    true = phonemes_of(["a dog ba nana", "go on"])
    found = phonemes_of(["ad og ba na na", "goon"]).starts > 0
    errors = scoring.commonest_errors(true, found, discreet=False)
    assert {chunk.true: chunk.error for chunk, _ in errors} == {
        ("a", "dog"): "misplaced",
        ("nana",): "split",
        ("go", "on"): "joined",
    }


def test_the_report_has_the_lexicon_and_the_errors(tmp_path):
    tests = [f"kiti {x}a" for x in "bdfglmnp"] + ["ba", "<b"]
    corpus = written(tmp_path / "a.txt", ["ki ti"] * 40 + tests)
    results = study(corpus).run(tmp_path / "out", jobs=1)
    page = (results.folder / "report.html").read_text("utf-8")
    assert ">ki ti</td>" in page and ">split</td>" in page


def test_a_segmenter_takes_the_head_turn_test(tmp_path):
    words = ["pabiku", "tibudo", "golatu", "daropi"]
    order = np.cumsum(np.random.default_rng(0).integers(1, 4, 180)) % 4
    rows = [("familiarise", "", "".join(words[i] for i in order))]
    rows += [("test", "word", word) for word in words]
    rows += [("test", "part-word", part) for part in ("kutibu", "dogola", "tudaro", "pipabi")]
    table = "".join(f"{phase},{condition},{' '.join(x)}\n" for phase, condition, x in rows)
    (tmp_path / "stream.csv").write_text("phase,condition,phonemes\n" + table)
    corpus = written(tmp_path / "a.txt", ["kiti", "a dog", "bal", "pat a rug"] * 5)
    probes = [fw.HeadTurn(stimuli=tmp_path / "stream.csv")]
    results = study(corpus, learners={"segmenter": fw.Segmenter()}, probes=probes).run(jobs=1)
    listening = results.measures.query("measure == 'listening'").set_index("group")["value"]
    assert listening["word"] > listening["part-word"]


def test_what_cannot_be_scored_is_refused(tmp_path):
    with pytest.raises(fw.InputError, match="it needs phonemes.*corpus.phonemise=en-gb"):
        study(fw.SyntheticText(tokens=500), learners={"ri": fw.RI()}).simulate()
    with pytest.raises(fw.InputError, match="has several words"):
        study(written(tmp_path / "a.txt", ["ki ti"] * 8 + ["ba", "na"])).simulate()
    with pytest.raises(fw.InputError, match="finds no words"):
        study(written(tmp_path / "a.txt", ["ki ti"] * 10), learners={"ri": fw.RI()}).simulate()

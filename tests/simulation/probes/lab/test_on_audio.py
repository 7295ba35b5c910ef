import numpy as np
import pytest
import soundfile

from firstwords.encoders import audio
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.simulation import InputError, load_scenario, simulate

RATE = 16000
PITCH = {"ball": 400, "cup": 900, "dog": 1700, "dax": 2600, "wug": 3500, "look": 5000}


@pytest.fixture
def say(tmp_path):
    """Each word is 0.3 s of a glide of its own, and no two takes are alike."""
    rng, time = np.random.default_rng(0), np.arange(round(0.3 * RATE)) / RATE

    def write(name, *words):
        glides = [np.sin(2 * np.pi * PITCH[x] * (1 + 0.4 * time) * time) for x in words]
        wave = 0.2 * np.concatenate(glides) + rng.normal(0, 0.02, len(time) * len(words))
        soundfile.write(tmp_path / name, wave, RATE, "FLOAT")
        return name

    return write


@pytest.fixture
def home(tmp_path, say):
    rows = [
        f"{say(f'{x}{i}.wav', 'look', x)},{x},{'train' if i else 'test'}"
        for x in ("ball", "cup", "dog")
        for i in range(7)
    ]
    (tmp_path / "home.csv").write_text("\n".join(["file,keywords,split", *rows]))

    def scenario(*probes, **keys):
        return {
            "replicates": 1,
            "corpus": {"path": str(tmp_path / "home.csv")},
            "encoder": {"codebooks": [30, 10]},
            "learners": {"nmf": {"columns": 12}, "episodic": {"fragments": 100}},
            "schedules": {"home": {}},
            "probes": list(probes),
        } | keys

    return scenario


@pytest.fixture
def visit(tmp_path):
    def probe(kind, *rows, **options):
        path = tmp_path / f"{options.get('name', kind)}.csv"
        path.write_text("\n".join(["phase,condition,file,keywords,foils,word_start", *rows]))
        return {"kind": kind, "stimuli": str(path), **options}

    return probe


@pytest.mark.parametrize("noise", [{}, {"snr": 10}])
def test_changing_the_audio_after_a_moment_changes_no_look_before_it(
    home, visit, say, tmp_path, quick_run, noise
):
    wave, _ = soundfile.read(tmp_path / say("a.wav", "look", "ball"))
    louder, _ = soundfile.read(tmp_path / say("b.wav", "cup", "cup", "dog"))
    soundfile.write(
        tmp_path / "b.wav", np.append(wave[: round(0.45 * RATE)], 4 * louder), RATE, "FLOAT"
    )
    rows = [f"test,{x}{foil},{x}.wav,ball,{foil},0.3" for x in "ab" for foil in ("cup", "gadget")]
    results = quick_run(home(visit("looking", *rows, delay=0, **noise)))
    course = results.timecourse.pivot_table("value", ["learner", "time"], "condition")
    for learner in ("nmf", "episodic"):
        for foil in ("cup", "gadget"):
            a, b = (course.loc[learner, f"{x}{foil}"] for x in "ab")
            assert a.loc[:0.15].equals(b.loc[:0.15]) and a[1.5] > b[1.5] + 0.1
            assert a[1.5] > 0.8 or noise


def test_a_visit_changes_no_other_measure_and_both_learners_prefer_what_they_heard(
    home, visit, say, quick_run
):
    taught = [f"familiarise,,{say(f'dax{i}.wav', 'dax')},gadget" for i in range(6)]
    tests = [f"test,{x},{say(f'{x}.wav', x, x)},gadget,ball,0.3" for x in ("dax", "wug")]
    accuracy, at = {"kind": "accuracy", "every": 3}, [0, 5, 9]
    visits = [visit(x, *taught, *tests, at=at) for x in ("head-turn", "looking", "switch")]
    alone, together = quick_run(home(accuracy)), quick_run(home(*visits, accuracy), jobs=2)
    same = together.measures.query("probe == 'accuracy'").reset_index(drop=True)
    assert same.equals(alone.measures)
    final = together.measures.query("final").pivot_table("value", ["measure", "learner"], "group")
    preference = final["dax"] - final["wug"]
    assert (preference["listening"] > 0).all() and (preference["surprise"] < 0).all()
    for name in ("head-turn", "switch"):  # nor does one visit change another
        own = quick_run(home(next(x for x in visits if x["kind"] == name) | {"at": []})).measures
        last = together.measures.query("final and probe == @name").reset_index(drop=True)
        assert own.equals(last)


def test_noise_is_added_at_test_alone_and_can_be_swept(home, visit, say, quick_run):
    rows = [f"familiarise,,{say('a.wav', 'dax')}", f"test,x,{say('b.wav', 'dax')}"]
    probe = visit("head-turn", *rows, snr=0)
    dataset = simulate(home(probe))._battery.dataset
    assert [x.snr for x in dataset.played] == [None, 0]
    results = quick_run(home(probe, sweep={"probes.0.snr": [60, -20]}))
    rows = results.measures.query("measure == 'listening' and group == 'x'")
    listening = rows.pivot_table("value", "learner", "probes.0.snr")
    assert (listening["60"] > listening["-20"]).all()


def test_recorded_noise_has_the_level_asked_for(tmp_path, say):
    hum = np.sin(2 * np.pi * 100 * np.arange(1600) / RATE)  # shorter than the speech, so it loops
    soundfile.write(tmp_path / "hum.wav", hum, RATE, "FLOAT")
    paths = tmp_path / say("a.wav", "ball", "cup"), tmp_path / "hum.wav"
    speech, noise = audio.inspect([Clip(x) for x in paths], ["a", "hum"], "")
    clean = Preprocessing().wave(speech).samples
    added = Preprocessing(snr=6, noise=noise).wave(speech).samples - clean
    assert 20 * np.log10(clean.std() / added.std()) == pytest.approx(6, abs=0.1)
    assert np.abs(np.fft.rfft(added)).argmax() * RATE / len(added) == 100


def test_stimuli_that_a_learner_or_its_codebooks_learned_from_are_refused(
    home, visit, say, tmp_path, quick_run
):
    with pytest.raises(InputError, match="training utterances.*\n  line 3$"):
        quick_run(home(visit("head-turn", "test,x,ball0.wav", "test,x,ball1.wav")))
    (tmp_path / "other").mkdir()
    names = [say(f"other/{x}.wav", x, "look", x) for x in PITCH]
    scenario = home(visit("head-turn", f"test,x,{names[0]}"))
    scenario["encoder"]["fit_on"] = {"audio": str(tmp_path / "other")}
    with pytest.raises(InputError, match="fit_on.audio.\n  line 2$"):
        quick_run(scenario)


def test_a_folder_keeps_no_recording_and_no_path_and_can_be_repeated(
    home, visit, say, tmp_path, quick_run
):
    row, noise = f"test,x,{tmp_path / say('a.wav', 'dax')}", tmp_path / say("n.wav", "wug")
    first = quick_run(home(visit("head-turn", row, snr=5, noise=str(noise))))
    files = [x for x in first.folder.rglob("*") if x.is_file()]
    assert not any(str(tmp_path).encode() in x.read_bytes() for x in files)
    assert not (first.folder / "inputs").exists()
    assert quick_run(load_scenario(first.folder)).measures.equals(first.measures)


def test_synthetic_stimuli_are_called_so_beside_a_real_corpus(home, tmp_path, quick_run):
    (tmp_path / "s.csv").write_text("phase,condition,say\ntest,x,ball")
    probe = {"kind": "head-turn", "stimuli": str(tmp_path / "s.csv")}
    folder = quick_run(home(probe), report=True).folder
    assert "home.csv, with synthetic stimuli" in (folder / "report.html").read_text()
    said = (folder / "methods.md").read_text()
    assert "the stimuli were synthetic speech" in said and "log likelihood of its features" in said

"""firstwords beside its peers: the same data, one thread each. See docs/findings/speed.md."""

import argparse
import os
import platform
import shutil
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import arithmetic
import librosa
import numpy as np
import pylangacq
import soundfile
from gensim.models import Word2Vec
from llvmlite.binding import get_host_cpu_name
from plain_nmf import PlainNMF
from scipy import sparse
from sklearn.decomposition import MiniBatchNMF
from threadpoolctl import threadpool_info, threadpool_limits
from timing import command, fastest

from firstwords.encoders.basics.processes import using_jobs
from firstwords.encoders.corpora.spoken.recordings import Recordings
from firstwords.encoders.corpora.transcribed.chat import Chat
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.speech import codebooks
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.encoders.speech.mfcc import Mfcc
from firstwords.encoders.symbols import Symbols
from firstwords.simulation import load_scenario
from firstwords.simulation.model.scheduled import ScheduledSimulation
from firstwords.simulation.running.plan import Planned, make_plan
from firstwords.simulation.running.runner import run_file

Row = tuple[str, str, str, str, str, str]  # work, peer, our time, its time, ratio, accuracies


def first_run(scenario: str, corpus: Path | None = None, **overrides: object) -> Planned:
    loaded = load_scenario(scenario, corpus=corpus, overrides={"replicates": 1, **overrides})
    planned = make_plan(loaded).runs[0]
    planned.dataset.encode([])
    return planned


def whole_run(planned: Planned) -> dict[tuple[str, str], float]:
    """From the schedule to the run's file. Gives the final measures."""
    with closing(ScheduledSimulation([planned.run], planned.dataset)) as simulation:
        simulation.advance()
        run_file(simulation.watches[planned.run.learner])
        final = simulation.measures.query("final")
        return dict(
            zip(zip(final["measure"], final["group"], strict=True), final["value"], strict=True)
        )


def nmf(lines: list[str]) -> Iterator[Row]:
    planned = first_run("acorns")
    simulation = ScheduledSimulation([planned.run], planned.dataset)
    probe, said = simulation.watches["nmf"].probes["accuracy"], list(simulation.caregiver.script)
    keywords, corpus = probe.keywords, planned.dataset.corpus
    truth = np.array([keywords.index(*corpus.keywords[row]) for row in probe.rows])
    features = np.unique(np.concatenate([x.features for x in said + probe.questions]))
    train = [
        (features.searchsorted(x.features), x.counts.astype(float), keywords.index(*x.visual))
        for x in said
    ]
    test = [(features.searchsorted(x.features), x.counts.astype(float)) for x in probe.questions]

    def ours() -> object:
        memory = planned.run.memory()
        for utterance in said:
            memory.learn(utterance)
        return memory

    ((mine, memory),) = fastest(ours, rounds=5)
    theirs, guesses = scikit_learn(train, test, len(features), len(keywords))
    ((again, _),) = fastest(ours, rounds=5)
    mine = min(mine, again) / len(said)
    accuracy = (
        f"{probe.item_scores(memory, probe.moments[-1]).mean():.3f}, "
        f"{(guesses == truth).mean():.3f}"
    )
    yield (
        "One NMF update",
        "scikit-learn MiniBatchNMF",
        _time(mine),
        _time(theirs),
        _faster(mine, theirs),
        accuracy,
    )
    lines.append(arithmetic.report(memory, probe.questions))

    def plain() -> float:
        learner = PlainNMF(110_000, len(keywords), 0)
        for heard, utterance in enumerate(train, 1):
            learner.learn(*utterance)
            if heard % 10 == 0:
                guesses = learner.guesses(test)
        return (guesses == truth).mean()

    (mine, found), (theirs, share) = fastest(lambda: whole_run(planned), plain)
    accuracy = f"{found['accuracy', 'all']:.3f}, {share:.3f}"
    yield (
        "One `acorns` replicate, 48 tests",
        "plain sparse numpy",
        _time(mine),
        _time(theirs),
        _faster(mine, theirs),
        accuracy,
    )


def scikit_learn(train: list, test: list, rows: int, keywords: int) -> tuple[float, np.ndarray]:
    """The median time of one update, and the guesses at the end, decoded as ours are."""
    start = np.random.default_rng(0).uniform(0, 0.006, (70, rows + keywords))
    model = MiniBatchNMF(
        70,
        init="custom",
        beta_loss="kullback-leibler",
        forget_factor=1,
        batch_size=1,
        transform_max_iter=30,
    )
    times = []
    for places, counts, keyword in train:
        v = np.append(counts, counts.sum()), np.append(places, rows + keyword), [0, len(places) + 1]
        X = sparse.csr_array(v, (1, rows + keywords))
        first = {} if times else {"W": np.ones((1, 70)), "H": start}
        began = time.perf_counter()
        model.partial_fit(X, **first)
        times.append(time.perf_counter() - began)
    reader = PlainNMF(rows, keywords, 0)
    reader.K = np.ascontiguousarray(model.components_.T) + 1e-30
    reader.sums = reader.K.sum(axis=0)
    return float(np.median(times)), reader.guesses(test)


def word_spaces(lara: Path | None, lines: list[str]) -> Iterator[Row]:
    size = {} if lara else {"corpus.tokens": 400_000, "corpus.types": 5000}
    planned = first_run("word-learners", lara, learners={"isa": {}}, hypotheses=[], **size)
    corpus = planned.dataset.corpus
    simulation = ScheduledSimulation([planned.run], planned.dataset)
    probe = simulation.watches["isa"].probes["categories"]
    words = np.array(corpus.symbols.vocabulary, object)[corpus.symbols.ids]
    ends = corpus.symbols.offsets[1:-1][np.diff(corpus.factor("transcript")[0]) != 0]
    # gensim reads only the first 10,000 words of a sentence.
    transcripts = [
        x[i : i + 10_000].tolist() for x in np.split(words, ends) for i in range(0, len(x), 10_000)
    ]

    class Vectors:
        def __init__(self, skip_gram: int, epochs: int = 1) -> None:
            self.model = Word2Vec(
                transcripts,
                vector_size=100,
                window=5,
                min_count=1,
                sg=skip_gram,
                epochs=epochs,
                workers=1,
            )

        def word_vectors(self, words: list[str]) -> np.ndarray:
            return np.array(
                [self.model.wv[x] if x in self.model.wv else np.zeros(100) for x in words]
            )

        def ap(self, level: int) -> float:
            return probe.precisions(probe.similarities(self))["ap"][
                probe.groups["list"][0] == level
            ].mean()

    (mine, found), (updates, _), *peers = fastest(
        lambda: whole_run(planned),
        lambda: planned.run.memory().learn_passage(simulation.caregiver.script),
        lambda: Vectors(1),
        lambda: Vectors(0),
        rounds=5,
    )
    lines.append(f"ISA's learning alone is {_faster(updates, peers[1][0])} as CBOW.")
    for name, (theirs, vectors) in zip(("skip-gram", "CBOW"), peers, strict=True):
        yield (
            f"ISA on {'Lara' if lara else 'synthetic text'}, whole simulation",
            f"gensim {name}, one epoch",
            f"{len(words) / mine / 1000:,.0f}K tokens/s",
            f"{len(words) / theirs / 1000:,.0f}K tokens/s",
            _faster(mine, theirs),
            f"noun `ap` {found['ap', 'nouns']:.3f}, {vectors.ap(0):.3f}",
        )
    five = Vectors(1, epochs=5)
    lines.append(
        f"Five-epoch skip-gram reaches an `ap` of {five.ap(0):.3f} on nouns and {five.ap(1):.3f} "
        "on verbs."
    )


def reading(lara: Path, cache: Path) -> Iterator[Row]:
    def ours(cold: bool) -> int:
        if cold:
            shutil.rmtree(cache, ignore_errors=True)
        return len(Chat(Chat.Options(path=lara)).read().symbols.ids)

    def theirs() -> None:
        # Its warnings quote the transcripts.
        with warnings.catch_warnings(action="ignore"):
            pylangacq.CHAT.from_files(
                [str(x) for x in sorted(lara.glob("*.cha"))], parallel=False, strict=False
            )

    (cold, tokens), (warm, _), (peer, _) = fastest(lambda: ours(True), lambda: ours(False), theirs)
    yield (
        "Reading Lara into tokens",
        "pylangacq, parsing alone",
        _time(cold),
        _time(peer),
        _as_long(cold, peer),
        f"{tokens:,} tokens",
    )
    yield "The same, cached", "", _time(warm), "", _as_long(warm, peer), ""


def encoding(folder: Path, cache: Path, speech: Planned) -> Iterator[Row]:
    clips, seconds, rng = speech.dataset.corpus.clips, 0.0, np.random.default_rng(0)
    files: list[Path] = []
    folder.mkdir()
    while seconds < 3600:
        clip = clips[len(files) % len(clips)]
        wave, rate = soundfile.read(clip.path)
        files.append(folder / f"word_voice_{len(files)}.wav")
        soundfile.write(files[-1], wave + rng.normal(0, 1e-3, len(wave)), rate)
        seconds += clip.seconds
    streams, heard = Mfcc().streams(39, 3), Frames(clips, Mfcc(), Preprocessing())
    books = codebooks.fit(heard, np.arange(len(clips)), streams, [150, 150, 100], 0)

    def ours() -> None:
        shutil.rmtree(cache, ignore_errors=True)
        frames = Frames(
            Recordings(Recordings.Options(path=folder)).read().clips, Mfcc(), Preprocessing()
        )
        codes = codebooks.quantise(frames, streams, books).ravel()
        symbols = Symbols([str(code) for code in range(400)], codes, 3 * frames.offsets)
        _ = Encoding(symbols, (2, 5), singles=False, streams=3).all_counted

    def theirs() -> None:
        for file in files:
            wave = librosa.load(file, sr=16000)[0]
            cepstra = librosa.feature.mfcc(
                y=wave, sr=16000, n_mfcc=13, n_fft=320, hop_length=160, n_mels=30
            )
            for order in (1, 2):
                librosa.feature.delta(cepstra, order=order, mode="nearest")

    (mine, _), (peer, _) = fastest(ours, theirs)
    yield (
        "An hour of audio: checks, MFCC, codes, HAC",
        "librosa load, MFCC, deltas",
        _time(mine),
        _time(peer),
        _as_long(mine, peer),
        "",
    )


def commands(out: Path, lines: list[str]) -> Iterator[Row]:
    run = ("run", "acorns", "--set", "replicates=20", "--out", out, "--overwrite", "--jobs")
    (two, table), (one, same) = fastest(
        *(lambda n=n: command(*run, n) and (out / "measures.csv").read_bytes() for n in (2, 1)),
        rounds=2,
    )
    tables = "identical tables" if table == same else "TABLES DIFFER"
    yield (
        "20 `acorns` replicates, whole command, 2 jobs",
        "1 job",
        _time(two),
        _time(one),
        _faster(two, one),
        tables,
    )
    (help_, _), (list_, _) = fastest(lambda: command("--help"), lambda: command("list"), rounds=7)
    lines.append(f"`firstwords --help` takes {_time(help_)} and `firstwords list` {_time(list_)}.")


def _time(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def _faster(mine: float, theirs: float) -> str:
    return f"{theirs / mine:,.{0 if theirs > 100 * mine else 2}f} times as fast"


def _as_long(mine: float, theirs: float) -> str:
    return f"{mine / theirs:.2f} times as long"


def machine() -> str:
    """The BLAS kernel matters, because the peers spend much of their time in it."""
    libraries = {
        f"{x['internal_api']} {x['version']} with its {x.get('architecture', 'own')} kernel"
        for x in threadpool_info()
        if x["user_api"] == "blas"
    }
    forced = [
        f" {name} is set to {os.environ[name]}: unset it for a fair comparison."
        for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "NUMBA_CPU_NAME")
        if name in os.environ
    ]
    return (
        f"{platform.machine()} ({get_host_cpu_name()}), {os.cpu_count()} cores, Python "
        f"{platform.python_version()}. BLAS: {'; '.join(sorted(libraries)) or 'not recognised'}."
        + "".join(forced)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lara", type=Path, help="the unpacked Lara folder; else synthetic text")
    lara, lines = parser.parse_args().lara, []
    print(f"{machine()} Speech is synthetic.\n")
    print(
        "| Work | Beside | firstwords | Peer | Ratio | Accuracy (ours, peer) |\n" + "|---" * 6 + "|"
    )
    with tempfile.TemporaryDirectory() as temporary, threadpool_limits(1), using_jobs(1):
        scratch, speech = Path(temporary), first_run("acorns")

        def rows() -> Iterator[Row]:
            yield from nmf(lines)
            yield from word_spaces(lara, lines)
            yield from commands(scratch / "results", lines)
            # These empty their cache, so they must have one of their own.
            os.environ["FIRSTWORDS_CACHE"] = str(scratch / "cache")
            yield from reading(lara, scratch / "cache") if lara else ()
            yield from encoding(scratch / "audio", scratch / "cache", speech)

        for row in rows():
            print(f"| {' | '.join(row)} |", flush=True)
    print("", *lines, *([] if lara else ["Reading transcripts needs --lara."]), sep="\n")


if __name__ == "__main__":
    main()

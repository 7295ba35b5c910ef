import base64
import gzip
import io
import itertools
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from firstwords.simulation import fit, load_fit, load_results, load_scenario, run

TRIALS = ["condition,words,keywords,split,human"]
for name, human in (("x", 0.6), ("y", 0.8), ("z", 0.7)):
    TRIALS += [f"{name},a b,A|B,train,", f"{name},a c,A|C,train,", f"{name},a,A,test,{human}"]


class Runs:
    """A small study of either kind. Another `seed` is another study, and `more` adds tasks."""

    record, table, tasks, load = "run.json", "measures.csv", "runs", staticmethod(load_results)

    def __init__(self, speech, tmp_path):
        self.speech, self.tmp_path = speech, tmp_path
        self._folders = (tmp_path / f"folder-{i}" for i in itertools.count())

    def scenario(self, seed=1, more=False):
        return self.speech(
            seed=seed,
            learners={"delta": {}} | ({"other": {"kind": "delta", "rate": 0.1}} if more else {}),
            probes=[{"kind": "accuracy", "at": [2, 32]}],
            hypotheses=[{"compare": {"schedule": ["mixed", "blocked"]}, "at": 2}],
        )

    def carry_out(self, scenario, out, corpus=None, **options):
        return run(load_scenario(scenario, corpus=corpus), out, **options)

    def __call__(self, out=None, scenario=None, seed=1, more=False, **options):
        scenario = scenario or self.scenario(seed, more)
        options = {"jobs": 1, "report": False} | options
        return self.carry_out(scenario, out or next(self._folders), **options)

    def figures(self, folder):
        opened = self.load(folder)
        return opened.measures.to_csv() + opened.hypotheses.to_csv()


class Fits(Runs):
    record, table, tasks, load = "fit.json", "fit.csv", "searches", staticmethod(load_fit)
    carry_out = staticmethod(fit)

    def scenario(self, seed=1, more=False):
        (self.tmp_path / "t.csv").write_text("\n".join(TRIALS))
        learners = {"tally": {"free": {"forgetting": [0, 0.1 * seed]}}}
        learners |= {"delta": {}} if more else {}
        corpus = {"path": str(self.tmp_path / "t.csv")}
        return {"seed": seed, "corpus": corpus, "learners": learners, "folds": 3, "starts": 1}

    def figures(self, folder):
        opened = self.load(folder)
        return opened.ranking.to_csv() + opened.predictions.to_csv() + opened.parameters.to_csv()


@pytest.fixture(params=[Runs, Fits])
def study(request, speech, tmp_path):
    return request.param(speech, tmp_path)


def _unpacked(content):
    """The bytes, and all that is packed or encoded in them."""
    yield content
    inner = []
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            inner = [archive.read(name) for name in archive.namelist()]
    elif content.startswith(b"\x1f\x8b"):
        inner = [gzip.decompress(content)]
    elif content.startswith(b"\x89PNG"):
        inner = [str(Image.open(io.BytesIO(content)).text).encode()]
    elif content.startswith(b"%PDF"):
        for stream in re.findall(rb"stream\r?\n(.*?)endstream", content, re.S):
            with suppress(zlib.error):
                inner.append(zlib.decompress(stream))
    else:
        inner = map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", content))
    for part in inner:
        yield from _unpacked(part)


@pytest.fixture
def holding():
    """Find which of some secrets each file of a folder holds, in its name or however packed."""

    def find(folder, *secrets):
        found = set()
        for file in filter(Path.is_file, folder.glob("**/*")):
            name = file.relative_to(folder).as_posix()
            for part in (name.encode(), *_unpacked(file.read_bytes())):
                # Arrays hold their text as UTF-32.
                text = part.replace(b"\0", b"").decode("utf-8", "ignore").casefold()
                found |= {(name, secret) for secret in secrets if secret.casefold() in text}
        return found

    return find

import gc
import html
import itertools
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import settings
from matplotlib.figure import Figure

from firstwords.encoders.speech import lazy_librosa  # noqa: F401 (before any test imports librosa)
from firstwords.simulation.report import drawing

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRSTWORDS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session", autouse=True)
def without_waiting():
    """No test cuts the power, and the thousands of tests themselves are no garbage."""
    gc.freeze()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda file: None)
        yield


@pytest.fixture(autouse=True)
def thumbnails(request, monkeypatch):
    """Laying figures out is slow, so only tests marked `full_size` do more than sketch them."""
    save = Figure.savefig

    def sketch(figure, file, *, format, **_):
        if format == "png":
            save(figure, file, format=format, dpi=12)

    if not request.node.get_closest_marker("full_size"):
        monkeypatch.setattr(Figure, "savefig", sketch)
        monkeypatch.setattr(drawing, "_lay_out", lambda figure: figure.set_layout_engine(None))


@pytest.fixture
def real_data():
    """Find a real corpus by name, or skip: real corpora are not ours to ship."""

    def find(name):
        default = Path(__file__).parents[2] / "shared" / "data"
        path = Path(os.environ.get("FIRSTWORDS_DATA", default)) / name
        if not path.exists():
            pytest.skip(f"needs the real corpus '{name}' in the folder that FIRSTWORDS_DATA names")
        return path

    return find


@pytest.fixture
def tone():
    """Write a second of a noisy glide, which differs with `seed`."""

    def write(path, seed=0, rate=16000, seconds=1.0, channels=1, **options):
        rng = np.random.default_rng(seed)
        time = np.arange(round(rate * seconds)) / rate
        wave = 0.4 * np.sin(2 * np.pi * (300 + 170 * (seed % 7) + 400 * time) * time)
        wave += rng.normal(0, 0.03, len(time))
        soundfile.write(path, np.tile(wave[:, None], channels), rate, **options)
        return path

    return write


@pytest.fixture(scope="session")
def units_file(tmp_path_factory):
    """Four speakers say four keywords ten times each, as codes with a planted word pattern."""
    rng = np.random.default_rng(0)
    lines = ["speaker,sex,keywords,split,text,units"]
    for s, speaker in enumerate(["ann", "bob", "cat", "dan"]):
        for k, keyword in enumerate(["ball", "cup", "dog", "shoe"]):
            for take in range(10):
                word, voice = list(range(100 + 10 * k, 110 + 10 * k)), [200 + s] * 8
                units = [*rng.integers(0, 30, 15), *word, *word, *voice]
                text = ["look a", "there is the big"][take % 2]
                part = "test" if take < 2 else "train"
                lines.append(
                    f"{speaker},{'fm'[s % 2]},{keyword},{part},{text} {keyword},"
                    + " ".join(map(str, units))
                )
    path = tmp_path_factory.mktemp("units") / "units.csv"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def speech(units_file):
    """A small scenario on those codes, with any top-level keys replaced."""

    def scenario(**keys):
        return {
            "replicates": 2,
            "corpus": {"kind": "units", "path": str(units_file)},
            "learners": {"nmf": {"kind": "nmf", "columns": 12, "prior_rows": 2000}},
            "schedules": {"mixed": {"order": "mixed"}, "blocked": {"order": "blocked"}},
            "probes": [{"kind": "accuracy", "every": 32}],
        } | keys

    return scenario


@pytest.fixture
def text():
    """A small scenario on synthetic text, with any top-level keys replaced."""

    def scenario(**keys):
        return {
            "replicates": 2,
            "corpus": {"kind": "synthetic-text", "tokens": 8000, "transcripts": 5},
            "learners": {"ri": {"kind": "ri", "dimensions": 300}},
            "schedules": {"corpus": {"order": "corpus"}},
            "probes": [{"kind": "categories", "unit": "tokens", "every": 3000}],
        } | keys

    return scenario


@pytest.fixture
def quick_run(tmp_path):
    """Run a scenario in this process, in a new folder unless one is named, with no report."""
    from firstwords.simulation import run

    folders = (tmp_path / f"results-{i}" for i in itertools.count())

    def go(scenario, out=None, **options):
        return run(scenario, out or next(folders), **{"jobs": 1, "report": False} | options)

    return go


def _keys_in(tree):
    if isinstance(tree, dict):
        yield from tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _keys_in(branch)


@pytest.fixture
def page_faults():
    """What a reader of a report must never meet: keys, backticks, dead links, bare acronyms."""

    def find(stored):
        page = (stored.folder / "report.html").read_text("utf-8")
        anchors = re.findall(r' id="([^"]*)"', page)
        faults = [f"#{to}" for to in re.findall(r'href="#([^"]*)"', page) if anchors.count(to) != 1]

        # Code is there to be typed, and the scenario at the end is given as its file has it.
        prose = re.sub(r"<(style|script|pre|code)\b.*?</\1>", " ", page, flags=re.S)
        results, _, glossary = prose.partition('<h2 id="files">')
        results, glossary = (
            html.unescape(re.sub("<[^>]*>", " ", part)) for part in (results, glossary)
        )
        faults += re.findall("`.{0,20}", results + glossary)
        faults += re.findall(r"\b(?:corpus|encoder|visual|learners|schedules|probes)\.\w+", results)
        keys = {
            key for key in _keys_in(stored.record.model_dump(exclude={"corpora"})) if "_" in key
        }
        faults += sorted(keys & set(re.findall(r"[\w.]*\w", results)))
        acronyms = set(re.findall(r"\b[A-Z]{2,}\b", results)) - {"PDF", "CSV", "CC", "BY"}
        return faults + sorted(acronym for acronym in acronyms if acronym not in glossary)

    return find


FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1280,900"""


def _chromium(webdriver):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.enable_bidi = True
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS.split() + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox(webdriver):
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (firefox and driver):
        pytest.skip("needs firefox and geckodriver on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = firefox
    options.enable_bidi = True
    for flag in ("--headless", "--width=1280", "--height=900"):
        options.add_argument(flag)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


@pytest.fixture(scope="module", params=[_chromium, _firefox], ids=["chromium", "firefox"])
def started_browser(request):
    """Starting one takes seconds, so the tests of a file share it."""
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs selenium")
    with request.param(webdriver) as browser:
        browser.implicitly_wait(60)
        yield browser


@pytest.fixture
def browser(started_browser):
    """A new tab, in Chromium and then in Firefox."""
    first_tab = started_browser.current_window_handle
    started_browser.switch_to.new_window("tab")
    yield started_browser
    started_browser.close()
    started_browser.switch_to.window(first_tab)


@pytest.fixture
def set_width(browser):
    """Give the page this many pixels. No window can be made as narrow as a phone."""

    def resize(width):
        browser.browsing_context.set_viewport(
            context=browser.current_window_handle, viewport={"width": width, "height": 800}
        )

    return resize

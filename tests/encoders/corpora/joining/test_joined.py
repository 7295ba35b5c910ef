import shutil

import pytest
import yaml

import firstwords as fw


def chat(language, age, *lines, child="Pip"):
    return (
        f"@Begin\n@Languages:\t{language}\n@Participants:\tCHI {child} Target_Child, MOT Mother\n"
        f"@ID:\t{language}|Test|CHI|{age}||||Target_Child|||\n"
        + "".join(line if line[0] in "*%" else f"*MOT:\t{line} .\n" for line in lines)
        + "@End\n"
    )


@pytest.fixture
def homes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "ann/a.cha": chat("eng", "2;00.", "the pan", "%mor:\tdet|the n|pan .\n", child="Ann"),
        "ann/b.cha": chat("eng", "2;06.", "a pan", "%mor:\tdet|a n|pan .\n", child="Ann"),
        "pau/a.cha": chat("spa", "2;03.", "el pan", "*CHI:\tpan .\n", "la llave", child="Pau"),
        "english.txt": "the pan\nthe key\n" * 5,
        "spanish.txt": "el pan\nla llave\n" * 10,
        "pairs.csv": "English,es\nkey,llave\nbread,pan\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)


CHILDREN = {"ann": {"path": "ann"}, "pau": {"path": "pau"}}
TEXTS = {
    "a": {"path": "english.txt", "labels": {"language": "eng", "speaker": "mother"}},
    "b": {"path": "spanish.txt", "labels": {"language": "spa", "speaker": "father"}},
}


def scenario(sources, learner="ppmi", probe=None, **options):
    return {
        "replicates": 1,
        "corpus": {"kind": "joined", "sources": sources, **options},
        "learners": {learner: {}},
        "schedules": {"all": {"order": "corpus"}},
        "probes": [probe or {"kind": "vocabulary", "of": "words", "min_count": 1}],
    }


def situation(*arguments, **options):
    model = fw.Scenario(**scenario(*arguments, **options)).simulate()
    [watch] = model.watches.values()
    [probe] = watch.probes.values()
    return probe.situation


def said(corpus):
    return [" ".join(corpus.symbols[row]) for row in range(len(corpus))]


def test_two_homes_are_one_in_order_of_age_and_in_surface_words_if_one_has_no_lemmas(homes):
    corpus = situation(CHILDREN).corpus
    assert said(corpus) == ["the pan", "el pan(2)", "la llave", "a pan"]
    assert corpus.table["source"].tolist() == ["ann", "pau", "pau", "ann"]
    assert corpus.table["language"].tolist() == ["eng", "spa", "spa", "eng"]
    assert corpus.factor("transcript")[1] == ["ann/a.cha", "ann/b.cha", "pau/a.cha"]
    assert corpus.child_speech[["transcript", "word"]].values.tolist() == [["pau/a.cha", "pan(2)"]]


def test_labels_fill_columns_and_give_words_their_language(homes):
    corpus = situation(TEXTS).corpus
    assert corpus.factor("speaker+language")[1] == ["father+spa", "mother+eng"]
    assert (corpus.word_languages["pan"], corpus.word_languages["pan(2)"]) == ("spa", "eng")


def test_two_names_for_a_language_are_one_language(homes):
    sources = {
        "ann": {"path": "ann"},
        "more": {"path": "english.txt", "labels": {"language": "en"}},
    }
    assert list(situation(sources).corpus.languages) == ["eng"]
    sources["more"]["labels"] = {"language": "English L2"}
    assert list(situation(sources).corpus.languages) == ["English L2", "eng"]


def test_from_python_a_source_may_be_a_reader(homes):
    labelled = {"kind": fw.Text("spanish.txt"), "labels": {"language": "spa"}}
    corpus = fw.Joined(sources={"ann": fw.Chat("ann"), "more": labelled}).read()
    assert corpus.languages == {"spa": 40, "eng": 4}


def test_each_source_gives_its_own_end(homes):
    found = situation(TEXTS, split={"last": 0.2})
    assert found.rows("test").tolist() == [8, 9, 26, 27, 28, 29]


def test_each_language_has_its_own_phonemes(homes):
    probe = {"kind": "segmentation"}
    for voice in ("auto", "en-gb", {"eng": "en-gb"}):
        corpus = situation(TEXTS, "phocus", probe, phonemise=voice).corpus
        assert (corpus.symbols[1][1], corpus.symbols[11][1]) == ("kiː", "ʎaβe")
    assert any("en-gb for eng and es for any other" in str(note) for note in corpus.notes)
    with pytest.raises(fw.InputError, match="no words in the language 'fra'"):
        situation(TEXTS, "phocus", probe, phonemise={"fra": "fr-fr"})


def test_translations_share_a_keyword_and_are_masked_alike(homes):
    options = {"translations": "pairs.csv", "keywords": ["key", "pan@eng"], "mask": "always"}
    corpus = situation(TEXTS, **options).corpus
    assert [corpus.keywords[row] for row in (0, 1, 10, 11)] == [
        ("pan@eng",),
        ("key",),
        (),
        ("key",),
    ]
    assert said(corpus)[10:12] == ["el pan", "la (masked)"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("eng,fra\nkey,clé\n", "a column for each of two or more languages"),
        ("spa,eng\nkey,llave\n", "right way round"),
        ("eng,spa\nkey,llave\nkey,pan\n", "line 3: 'key' is also on line 2"),
    ],
)
def test_a_faulty_table_of_translations_is_named(homes, tmp_path, table, cause):
    (tmp_path / "pairs.csv").write_text(table)
    with pytest.raises(fw.InputError, match=cause):
        situation(TEXTS, translations="pairs.csv")


def test_speech_is_joined_with_its_keywords_in_one_spelling(tmp_path, tone, quick_run):
    sources = {}
    for number, (language, spelt) in enumerate({"eng": str.lower, "spa": str.title}.items()):
        (folder := tmp_path / language).mkdir()
        rows = ["file,keywords,speaker"]
        for take in range(10):
            tone(folder / f"{take}.wav", 20 * number + take, seconds=0.3)
            rows.append(f"{take}.wav,{spelt(['ball', 'cup'][take % 2])},ann")
        (folder / "utterances.csv").write_text("\n".join(rows))
        sources[language] = {"path": folder, "labels": {"language": language}}
    study = scenario(sources, "delta", {"kind": "vocabulary", "by": "language"})
    results = quick_run(study | {"encoder": {"codebooks": [8]}}, report=True)
    tested = results.measures.query("final and measure == 'words_tested'")
    assert dict(zip(tested["group"], tested["value"], strict=True)) == {
        "all": 4,
        "eng": 2,
        "spa": 2,
    }
    assert "pooled" not in (results.folder / "methods.md").read_text()


@pytest.mark.parametrize(
    ("sources", "options", "cause"),
    [
        ({"a": {"path": "nowhere"}}, {}, "sources.a: .*nowhere: there is no such file"),
        ({"a": {"path": "ann", "rolls": "all"}}, {}, "'rolls' is no key of chat.*roles"),
        ({"a": {"path": "ann", "tokens": "few"}}, {}, "sources.a.tokens: cannot be 'few'"),
        ({"a": {"path": "ann", "keywords": "pan"}}, {}, "Set corpus.keywords"),
        ({"a": {"path": "ann"}}, {"encoding": "cp1252"}, "corpus.sources.NAME.encoding"),
        ({"a": {"path": "ann", "labels": {"age": "2"}}}, {}, "'age' has a meaning of its own"),
        ({"a": {"kind": "trials"}}, {}, "'trials' cannot be joined"),
        (CHILDREN | {"s": {"kind": "synthetic-speech"}}, {}, "text cannot be joined to speech"),
        ({"a": {"path": "ann"}, "s": {"kind": "synthetic-text"}}, {}, "synthetic and real"),
        (CHILDREN | {"ann": {"path": "ann", "tokens": "lemmas"}}, {}, "lemmas and surface words"),
        ({"a": {"path": "ann", "where": {"language": "spa"}}}, {}, "sources.a: .*language 'spa'"),
    ],
)
def test_what_cannot_be_joined_is_named(homes, sources, options, cause):
    with pytest.raises(fw.InputError, match=cause):
        situation(sources, **options)


def test_a_copied_folder_repeats_and_notices_a_changed_source(homes, tmp_path, quick_run):
    (tmp_path / "studies").mkdir()
    sources = {name: own | {"path": f"../{own['path']}"} for name, own in TEXTS.items()}
    (file := tmp_path / "studies" / "two.yaml").write_text(yaml.safe_dump(scenario(sources)))
    first = quick_run(file, report=True)
    methods = (first.folder / "methods.md").read_text()
    assert "eng (10) and spa (20)" in methods and "language = spa" in methods
    assert str(tmp_path) not in (first.folder / "scenario.yaml").read_text()

    copy = shutil.copytree(first.folder, tmp_path / "elsewhere" / "copy")
    assert quick_run(copy).measures["value"].tolist() == first.measures["value"].tolist()
    (tmp_path / "spanish.txt").write_text("una cosa\n")
    with pytest.raises(fw.InputError):
        quick_run(file, first.folder)

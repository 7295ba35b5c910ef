import math
import zipfile

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.selection import select
from firstwords.encoders.corpora.transcribed import chat as chat_module
from firstwords.encoders.corpora.transcribed import files
from firstwords.encoders.corpora.transcribed.chat import Chat

TAGGED = "*MOT:\tthe dogs .\n%mor:\tdet:art|the n|dog-PL .\n"
UNTAGGED = "*MOT:\tmore cats .\n"
LOGIN = "<!DOCTYPE html>\n<html><body>Please log in</body></html>"


def chat(body=TAGGED, name="Ann", age="2;00.", sex="female", corpus="Test", headers=""):
    return (
        "@UTF8\n@Begin\n"
        f"@Participants:\tCHI {name} Target_Child, MOT Mother,\n"
        "\tDAD Father, AMY Sister, ZED Robot\n"
        f"@ID:\teng|{corpus}|CHI|{age}|{sex}|||Target_Child|||\n"
        f"@ID:\teng|{corpus}|MOT||female|||Mother|||\n{headers}{body}@End\n"
    )


@pytest.fixture
def read(tmp_path):
    def read(files, path="", **options):
        for name, text in ({"a.cha": files} if isinstance(files, str) else files).items():
            file = tmp_path / "Test" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Chat(Chat.Options(path=tmp_path / "Test" / path, **options)).read()

    return read


def said(corpus):
    return [" ".join(corpus.symbols[row]) for row in range(len(corpus))]


def children(corpus):
    return dict(zip(corpus.table["transcript"], corpus.table["child"], strict=True))


def zipped(tmp_path, files):
    with zipfile.ZipFile(tmp_path / "made.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return (tmp_path / "made.zip").read_bytes()


FAMILY = "".join(f"*{who}:\thi .\n%mor:\tco|hi .\n" for who in ["CHI", "DAD", "AMY", "ZED", "WHO"])


def test_adults_are_chosen_by_role_and_the_rest_counted(read):
    corpus = read(chat(TAGGED + FAMILY + "*MOT:\txxx .\n"))
    assert said(corpus) == ["det|the n|dog", "intj|hi"]
    assert corpus.tagged
    assert corpus.notes == ("No header gives a role to these speakers: WHO in a.cha.",)
    assert corpus.table.to_dict("list") == {
        "id": ["a.cha:7", "a.cha:11"],
        "language": ["eng", "eng"],
        "speaker": ["MOT", "DAD"],
        "role": ["Mother", "Father"],
        "sex": ["female", ""],
        "child": ["Ann", "Ann"],
        "age": [24, 24],
        "transcript": ["a.cha", "a.cha"],
        "folder": [".", "."],
        "sentence_type": ["declarative", "declarative"],
    }
    assert corpus.left_out == {
        "utterances by children": 2,
        "utterances by speakers with the role Robot, who may not be adults": 1,
        "utterances by speakers with no role": 1,
        "utterances with no words (silent, unintelligible or not transcribed)": 1,
    }


@pytest.mark.parametrize(
    ("roles", "speakers"),
    [("father", "DAD"), (["adults", "Sister"], "MOT DAD AMY"), ("all", "MOT CHI DAD AMY ZED WHO")],
)
def test_roles_can_be_chosen(read, roles, speakers):
    assert list(read(chat(TAGGED + FAMILY), roles=roles).table["speaker"]) == speakers.split()


def test_transcripts_go_by_age_and_those_without_one_last(read):
    ages = {"a.cha": "0;00.00", "b.cha": "2;10.", "c.cha": "2;9.", "d.cha": "two"}
    corpus = read({name: chat(age=age) for name, age in ages.items()})
    assert list(corpus.table["transcript"]) == ["c.cha", "b.cha", "a.cha", "d.cha"]
    assert math.isnan(corpus.table["age"][2])
    assert "2 of 4 transcripts give no readable age" in corpus.notes[0]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "    "),
        lambda text: text.replace("\n", " \n\n"),
        lambda text: text.replace("\n", "\n  "),
        lambda text: text.replace(" n|dog", "\n\tn|dog").replace(" dogs", "\n\tdogs"),
        lambda text: text.replace("%mor", "%com:\tsee\n\tn|cat\n@Comment:\tx\n%mor"),
        lambda text: text.replace("dogs .", "dogs . \x150_900\x15"),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(read, resave):
    assert said(read(resave(chat()))) == ["det|the n|dog"]
    assert said(read(resave(chat()), tokens="surface")) == ["the dogs"]


def test_a_misaligned_mor_tier_is_still_read(read):
    assert said(read(chat("*MOT:\tthe big dog .\n%mor:\tn|dog .\n"))) == ["n|dog"]


def test_the_mor_of_a_broken_line_goes_to_nobody_else(read):
    corpus = read(chat(TAGGED + "*MOT:\txxx .\n*CHI\tcat .\n%mor:\tn|cat .\n" + TAGGED))
    assert said(corpus) == ["det|the n|dog"] * 2
    assert corpus.left_out["lines that are not CHAT"] == 1
    assert "a.cha:10" in corpus.notes[0]


def test_a_file_that_is_cut_short_is_named(read):
    assert "may be cut short: a.cha" in read(chat().removesuffix("@End\n")).notes[0]


def test_a_few_untagged_utterances_are_left_out_and_counted(read):
    corpus = read(chat(TAGGED * 9 + UNTAGGED))
    assert said(corpus) == ["det|the n|dog"] * 9
    assert corpus.left_out == {"utterances with no %mor tier": 1}


def test_many_untagged_utterances_make_every_token_a_surface_word(read):
    files = {"a.cha": chat(), "b.cha": chat(UNTAGGED)}
    corpus = read(files)
    assert (said(corpus), corpus.tagged) == (["the dogs", "more cats"], False)
    assert "only 1 of 2 utterances have a %mor tier" in corpus.notes[0]
    assert said(read(files, tokens="lemmas")) == ["det|the n|dog"]


def test_a_sub_corpus_is_read_only_on_request(read):
    files = {"Ann/a.cha": chat(), "Ann/Diary/b.cha": chat(age="3;")}
    assert read(files).left_out == {"transcripts in the sub-corpus Ann/Diary": 1}
    assert len(read(files, folders="Ann")) == len(read(files, "Ann/Diary")) == 1
    for name in ("diary", "Ann/Diary", "all"):
        assert list(read(files, folders=name).table["folder"]) == ["Ann", "Ann/Diary"]


def test_a_copy_of_a_file_is_heard_once(read):
    corpus = read({"a.cha": chat(), "a (1).cha": chat()})
    assert (len(corpus), corpus.left_out) == (1, {"files that are exact copies of another": 1})


def unnamed(age="2;00.", **more):
    return {"name": "", "age": age, **more}


ASK = " (one child or several?)"
CROSS = "@Types:\tcross, toyplay, TD\n"
REBORN = "@Birth of CHI:\t01-JAN-2007\n"
BORN = "@Birth of CHI:\t01-JAN-2001\n"


@pytest.mark.parametrize(
    "layout",
    [
        {"Ann/1": ({}, "Ann"), "Bea/1": ({"name": "Bea"}, "Bea")},
        {"1": ({}, "Ann"), "2": ({"name": "Bea"}, "Bea")},
        {"home/1": ({}, "Ann"), "lab/1": ({"age": "3;"}, "Ann")},
        {"A/1": ({"corpus": "A"}, "Ann (A)"), "B/1": ({"corpus": "B"}, "Ann (B)")},
        {"1": ({}, "Ann (female)"), "2": ({"sex": "male"}, "Ann (male)")},
        {"Ann/020000": (unnamed(), "Ann"), "Ann/030100b": (unnamed("3;1"), "Ann")},
        {"Ann/ann01": (unnamed(), "Ann"), "Ann/ann02": (unnamed("3;1"), "Ann")},
        {"Ann/2/020000": (unnamed(), "Ann"), "Ann/3/030100": (unnamed("3;1"), "Ann")},
        {"01/020000": (unnamed(), "01"), "02/020000": (unnamed(), "02")},
        {
            "020000": (unnamed(headers=CROSS), "020000"),
            "020001": (unnamed(headers=CROSS), "020001"),
        },
        {"1": ({"headers": BORN}, "Ann"), "2": ({"headers": REBORN}, "Ann"), "3": ({}, "Ann")},
        {
            "a/1": ({"headers": BORN}, "Ann (birth date 1)"),
            "b/1": ({"headers": REBORN}, "Ann (birth date 2)"),
        },
        {
            "1": ({}, "Ann (female)"),
            "2": ({"sex": "male"}, "Ann (male)"),
            "3": ({"sex": ""}, "Ann (no sex)"),
        },
        {"020000": ({}, "Ann"), "030000": (unnamed("3;"), "Ann")},
        {"a": (unnamed(headers=BORN), "Test"), "b": (unnamed("3;", headers=BORN), "Test")},
        {"20/01": (unnamed(), "20/01"), "20/02": (unnamed("2;1", sex="male"), "20/02")},
        {"1": ({"name": "Child"}, "Test" + ASK), "2": (unnamed("3;"), "Test" + ASK)},
        {"020000": (unnamed(), "Test" + ASK), "030000": (unnamed("3;", sex="male"), "Test" + ASK)},
        {
            "020000": (unnamed(), "Test" + ASK),
            "020100": (unnamed("2;1"), "Test" + ASK),
            "020200": (unnamed("5;"), "Test" + ASK),
        },
        {"A/Jo/020000": (unnamed(), "Jo (A)"), "B/Jo/020000": (unnamed(), "Jo (B)")},
    ],
)
def test_children_are_told_apart(read, layout):
    corpus = read({f"{name}.cha": chat(**about) for name, (about, _) in layout.items()})
    assert children(corpus) == {f"{name}.cha": child for name, (_, child) in layout.items()}


def test_the_user_can_say_what_tells_children_apart(read):
    files = {"Jo/1.cha": chat(name=""), "Jo/2.cha": chat(name="", age="3;")}
    assert "corpus.child_from" in read(files).notes[0]
    assert set(read(files, child_from="folder").table["child"]) == {"Jo"}
    assert set(read(files, child_from="file").table["child"]) == {"Jo/1", "Jo/2"}


def chosen(corpus, child=None):
    return select(corpus, Chat.Options(path=".", child=child))


@pytest.mark.parametrize("child", [None, "Jo", "Jo" + ASK])
def test_a_run_stops_to_ask_whether_unnamed_children_are_one(read, child):
    corpus = read({"Jo/1.cha": chat(name=""), "Jo/2.cha": chat(name="", age="3;")})
    with pytest.raises(InputError, match=r"child_from=folder .*child_from=file"):
        chosen(corpus, child)
    assert len(chosen(corpus, "pooled")) == 2


def test_a_name_selects_all_its_files_whatever_their_birth_dates(read):
    births = enumerate([BORN, BORN, REBORN, ""])
    corpus = read({f"{i}.cha": chat(age=f"2;{i}", headers=born) for i, born in births})
    assert len(chosen(corpus, "ann")) == len(chosen(corpus)) == 4


def test_a_name_that_may_be_two_children_stops_with_the_choices(read):
    files = {"1.cha": chat(), "2.cha": chat(sex="male"), "3.cha": chat(sex="")}
    with pytest.raises(InputError, match=r"Ann \(female\), Ann \(male\).*child_from=name"):
        chosen(read(files), "Ann")
    assert len(chosen(read(files), "Ann (male)")) == 1
    assert len(chosen(read(files, child_from="name"), "Ann")) == 3


def test_a_file_about_a_sibling_is_not_merged(read):
    files = {f"020{i}00.cha": chat(name="", age=f"2;{i}") for i in range(3)}
    corpus = read(files | {"020300.cha": chat(name="", age="2;3").replace("CHI", "SIB")})
    with pytest.raises(InputError, match="2 children"):
        chosen(corpus)
    assert len(chosen(corpus, "Test")) == 3


def test_a_name_selects_the_files_where_it_is_the_second_target_at_its_own_age(read):
    both = chat(headers="@ID:\teng|Test|BEA|5;||||Target_Child|||\n")
    both = both.replace("CHI Ann", "BEA Bea Target_Child, CHI Ann")
    corpus = read({"a.cha": both, "b.cha": chat(name="Bea", age="4;")})
    table = chosen(corpus, "bea").table[["transcript", "child", "age"]]
    assert table.to_numpy().tolist() == [["b.cha", "Bea", 48], ["a.cha", "Bea", 60]]
    assert list(chosen(corpus, "Ann").table["age"]) == [24]


@pytest.mark.parametrize(("tokens", "cat"), [("lemmas", "n|cat"), ("surface", "cat")])
def test_what_the_transcriber_excluded_is_left_out_and_counted(read, tokens, cat):
    body = "*MOT:\tdog . [+ exc]\n%mor:\tnoun|dog .\n"
    body += "*MOT:\tum@fp stuff@x ⌈2 cat ⌉2 .\n%mor:\tx|stuff noun|cat .\n"
    corpus = read(chat(body), tokens=tokens)
    assert said(corpus) == [cat]
    assert corpus.left_out == {
        "utterances marked [+ exc]": 1,
        "words marked as excluded (@x) or as filled pauses (@fp)": 2,
        "numbers on overlap marks": 2,
    }


def test_each_transcript_is_read_in_its_own_tag_set(read):
    main = "*MOT:\twug@n woof@o b@l perro@s , majauks .\n%mor:\t"
    mor = chat(main + "neo|wug on|woof n:let|b L2|xxx lp|cm n|majauks=door .\n")
    ud = chat(main + "n|wug o|woof l|b L2|xxx cm|cm noun|maja=uks-Nom .\n")
    corpus = read({"a.cha": mor, "b.cha": ud})
    assert said(corpus) == ["x|wug intj|woof x|b n|majauks"] * 2
    assert corpus.left_out == {"words given as xxx (unintelligible, or in another language)": 2}
    assert [note for note in corpus.notes if "@Languages" not in note] == []


def test_a_mask_without_keywords_is_refused(read):
    with pytest.raises(InputError, match="keywords lists none"):
        select(read(chat()), Chat.Options(path=".", mask="always"))


def test_two_keywords_for_one_word_are_refused(read):
    with pytest.raises(InputError, match="are the same word"):
        select(read(chat()), Chat.Options(path=".", keywords=["dog", "n|dog"]))


def test_of_two_target_children_chi_gives_the_name_and_age(read):
    text = chat(headers="@ID:\teng|Test|BEA|5;||||Target_Child|||\n")
    corpus = read(text.replace("CHI Ann", "BEA Bea Target_Child, CHI Ann"))
    assert corpus.table[["child", "age"]].to_numpy().tolist() == [["Ann", 24]]
    assert "several target children" in corpus.notes[0]


def test_a_zip_is_read_like_its_folder(read, tmp_path):
    files = {"Jo/020000.cha": chat(name=""), "Jo/Diary/b.cha": chat()}
    litter = {"__MACOSX/Jo/._020000.cha": b"\0\5\xff", "Jo/0metadata.cdc": "about"}
    from_zip = read({"Jo.zip": zipped(tmp_path, files | litter)}, "Jo.zip")
    assert children(from_zip) == {"Jo/020000.cha": "Jo"}
    assert from_zip.digest == read(files | litter).digest


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.zip": LOGIN}, {"path": "a.zip"}, "a.zip: this is a web page"),
        ({"a.cha": LOGIN}, {}, "a.cha: this is a web page"),
        ({"a.zip": b"PK\3\4cut"}, {"path": "a.zip"}, "a.zip: this is not a whole zip"),
        ({"notes.txt": ""}, {}, "there are no .cha files"),
        ({"a.cha": ""}, {}, "there are no utterances"),
        ({}, {}, "No such file"),
        ({"a.cha": "Dear diary"}, {}, "a.cha, line 1: this is not a CHAT transcript"),
        (chat() + chat(), {}, "@Begin appears 2 times"),
        (chat("*CHI:\thi .\n"), {}, r"no adult speech.*Target_Child \(1\)"),
        (chat("*MOT:\txxx .\n"), {}, "no words to learn from"),
        ({"a.cha": chat("*MOT:\tcafé .\n").encode("cp1252")}, {}, "line 7: .* not UTF-8"),
        (chat(UNTAGGED), {"tokens": "lemmas"}, "has a %mor tier"),
        (chat(), {"roles": "Mothre"}, "Did you mean 'mother'"),
        (chat(), {"folders": "Diary"}, "has no folder 'diary'"),
    ],
)
def test_unusable_input_gets_an_error_with_the_cause(read, files, options, message):
    with pytest.raises(InputError, match=message):
        read(files, **options)


def test_a_zip_that_is_too_large_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_UNPACKED", 10**6)
    with pytest.raises(InputError, match="would unpack to 3 MB"):
        read({"a.zip": zipped(tmp_path, {"a.cha": " " * 3_000_000})}, "a.zip")


def test_another_encoding_can_be_named(read):
    assert said(read({"a.cha": chat("*MOT:\tcafé .\n").encode("cp1252")}, encoding="cp1252")) == [
        "café"
    ]


def test_a_second_reading_comes_from_the_cache_unchanged(read, monkeypatch):
    text = chat(TAGGED + FAMILY, age="")
    first = read(text)
    monkeypatch.delattr(chat_module, "parse_chat")
    again = read(text, keywords="dog")
    assert again.table.equals(first.table)
    for name in ("digest", "left_out", "notes", "tagged", "source"):
        assert getattr(again, name) == getattr(first, name)


def test_an_edited_file_is_read_again(read):
    read(chat())
    assert said(read(chat().replace("dog", "cat"))) == ["det|the n|cat"]


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def test_a_damaged_cache_entry_is_never_used(read, tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "cache"))
    shelf = tmp_path / "cache/transcripts"
    read(chat().replace("dog", "cat"))
    (file,) = shelf.glob("*.npz")
    another = file.read_bytes()
    file.unlink()
    read(chat())
    (file,) = shelf.glob("*.npz")
    whole = file.read_bytes()
    flips = [flipped(whole, place) for place in range(0, len(whole), len(whole) // 12)]
    for damaged in [b"", whole[: len(whole) // 2], bytes(len(whole)), another, *flips]:
        file.write_bytes(damaged)
        assert said(read(chat())) == ["det|the n|dog"]
        assert file.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_stops_nothing(read, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "file/cache"))
    assert said(read(chat())) == ["det|the n|dog"]


def test_files_that_are_not_read_are_counted(read, tmp_path):
    files = {"a.cha": chat(), "b.cha.txt": "", "c.cex": "", ".old/d.cha": "", "._a.cha": ""}
    counts = {"files that are not .cha (.cex, .txt)": 2, "hidden .cha files": 1}
    assert read(files).left_out == counts
    assert read({"a.zip": zipped(tmp_path, files | {"empty/": ""})}, "a.zip").left_out == counts


def test_every_reference_file_is_read_and_every_utterance_accounted_for(real_data):
    folder = real_data("chat-reference")
    corpus = Chat(Chat.Options(path=folder, roles="all")).read()
    written = sum(file.read_bytes().count(b"\n*") for file in folder.rglob("*.cha"))
    left_out = sum(n for what, n in corpus.left_out.items() if what.startswith("utterances"))
    assert len(corpus) + left_out == written
    assert "lines that are not CHAT" not in corpus.left_out


@pytest.mark.parametrize(("age", "heard"), [("4;00.", 1), ("30;", 2), ("", 2), ("2;00.", 2)])
def test_a_visitor_whom_the_header_shows_to_be_a_child_is_not_heard(read, age, heard):
    # The last age is the target child's, which some corpora give to every speaker.
    visitor = f"@ID:\teng|Test|VIS|{age}||||Visitor|||\n"
    assert len(read(chat(TAGGED + TAGGED.replace("MOT", "VIS"), headers=visitor))) == heard

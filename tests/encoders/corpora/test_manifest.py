from firstwords.encoders.corpora.spoken.units import Units


def test_missing_keywords_are_counted_and_words_like_them_are_kept(tmp_path):
    rows = ["1 2,NA,a", "1 2,null,a", """1 2,"['eins', 'zwei']",b"""]
    (tmp_path / "u.csv").write_text("\n".join(["units,keywords,room", *rows]))
    corpus = Units(Units.Options(path=tmp_path / "u.csv")).read()
    assert corpus.keywords == [(), ("null",), ("eins", "zwei")]
    said = " ".join(map(str, corpus.notes))
    assert "“NA” is read as none, on 1 row" in said and "“null” is read as a keyword" in said
    assert "names them: “room”" in said

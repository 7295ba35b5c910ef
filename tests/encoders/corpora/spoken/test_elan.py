import re

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.spoken.annotated import Annotated
from firstwords.encoders.corpora.spoken.elan import read_elan
from firstwords.encoders.corpora.spoken.tiers import Interval

# It has every optional part of the EAF 3.0 schema, and ids with no digit. The parts of `words`
# stand in another order than they are said in.
FULL = """<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00" VERSION="3.0" FORMAT="3.0"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="EAF.xsd">
<LICENSE LICENSE_URL="licence.txt">Ours</LICENSE>
<HEADER MEDIA_FILE="a.wav" TIME_UNITS="milliseconds">
<MEDIA_DESCRIPTOR MEDIA_URL="a.wav" RELATIVE_MEDIA_URL="./a.wav" MIME_TYPE="audio/x-wav"
 TIME_ORIGIN="0" EXTRACTED_FROM="a.mp4"/>
<LINKED_FILE_DESCRIPTOR LINK_URL="a.csv" RELATIVE_LINK_URL="./a.csv" MIME_TYPE="text/plain"
 ASSOCIATED_WITH="a.wav"/>
<PROPERTY NAME="room">2</PROPERTY></HEADER>
<TIME_ORDER><TIME_SLOT TIME_SLOT_ID="from" TIME_VALUE="100"/>
<TIME_SLOT TIME_SLOT_ID="to" TIME_VALUE="900"/></TIME_ORDER>
<TIER TIER_ID="utterances" LINGUISTIC_TYPE_REF="whole" ANNOTATOR="A" DEFAULT_LOCALE="en"
 LANG_REF="eng" EXT_REF="outside"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="said" TIME_SLOT_REF1="from" TIME_SLOT_REF2="to" SVG_REF="s"
 CVE_REF="entry"><ANNOTATION_VALUE>teddy bear</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION>
</ANNOTATION></TIER>
<TIER TIER_ID="words" LINGUISTIC_TYPE_REF="part" PARENT_REF="utterances">
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="second" ANNOTATION_REF="said"
 PREVIOUS_ANNOTATION="first"><ANNOTATION_VALUE>bear</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>
<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="first" ANNOTATION_REF="said">
<ANNOTATION_VALUE>teddy</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="whole" TIME_ALIGNABLE="true" GRAPHIC_REFERENCES="false"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="part" CONSTRAINTS="Symbolic_Subdivision"
 CONTROLLED_VOCABULARY_REF="toys" LEXICON_REF="lexicon"/>
<LOCALE LANGUAGE_CODE="en" COUNTRY_CODE="GB" VARIANT="x"/>
<LANGUAGE LANG_ID="eng" LANG_DEF="eng" LANG_LABEL="English"/>
<CONSTRAINT STEREOTYPE="Symbolic_Subdivision" DESCRIPTION="Parts"/>
<CONTROLLED_VOCABULARY CV_ID="toys"><CV_ENTRY_ML CVE_ID="entry"/></CONTROLLED_VOCABULARY>
<LEXICON_REF LEX_REF_ID="lexicon" NAME="l" TYPE="t" URL="u" LEXICON_ID="i" LEXICON_NAME="n"/>
<REF_LINK_SET LINK_SET_ID="links"/><EXTERNAL_REF EXT_REF_ID="outside" TYPE="ecv" VALUE="v"/>
</ANNOTATION_DOCUMENT>"""
ATTRIBUTES = """FORMAT xsi:noNamespaceSchemaLocation LICENSE_URL MEDIA_FILE TIME_UNITS TIME_ORIGIN
RELATIVE_MEDIA_URL EXTRACTED_FROM RELATIVE_LINK_URL ASSOCIATED_WITH NAME ANNOTATOR DEFAULT_LOCALE
LANG_REF EXT_REF SVG_REF CVE_REF PARENT_REF TIME_ALIGNABLE GRAPHIC_REFERENCES CONSTRAINTS
CONTROLLED_VOCABULARY_REF LEXICON_REF COUNTRY_CODE VARIANT LANG_DEF LANG_LABEL DESCRIPTION"""
ELEMENTS = """LICENSE MEDIA_DESCRIPTOR LINKED_FILE_DESCRIPTOR PROPERTY LINGUISTIC_TYPE LOCALE
LANGUAGE CONSTRAINT CONTROLLED_VOCABULARY LEXICON_REF REF_LINK_SET EXTERNAL_REF"""


def read(folder, text):
    (folder / "a.eaf").write_text(text)
    return read_elan(folder / "a.eaf")


def test_any_optional_part_can_be_left_out(tmp_path):
    parts = [rf'\s{name}="[^"]*"' for name in ATTRIBUTES.split()]
    parts += [rf"<{name}\s[^>]*(/>|>.*</{name}>)" for name in ELEMENTS.split()]
    for part in parts:
        text, removed = re.subn(part, "", FULL)
        annotation = read(tmp_path, text)
        assert removed and [link.name for link in annotation.links] == ["a.wav"], part
        assert [tier.intervals for tier in annotation.tiers] == [
            [Interval(0.1, 0.9, "teddy bear")],
            [Interval(0.1, 0.9, "teddy", exact=False), Interval(0.1, 0.9, "bear", exact=False)],
        ], part


def chain(tier, times, labels):
    """A file with one tier, whose annotations each begin where the one before ends."""
    values = [f'TIME_VALUE="{time}"' if time else "" for time in times]
    slots = [f'<TIME_SLOT TIME_SLOT_ID="t{i}" {value}/>' for i, value in enumerate(values)]
    annotations = [
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{i}" TIME_SLOT_REF1="t{i}" '
        f'TIME_SLOT_REF2="t{i + 1}"><ANNOTATION_VALUE>{label}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
        for i, label in enumerate(labels)
    ]
    return (
        f"<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>{''.join(slots)}</TIME_ORDER>"
        f'<TIER TIER_ID="{tier}">{"".join(annotations)}</TIER></ANNOTATION_DOCUMENT>'
    )


def test_a_slot_with_no_time_lies_between_its_neighbours_or_is_counted(tmp_path, tone):
    tone(tmp_path / "a.wav")
    (tmp_path / "a.eaf").write_text(chain("MOT", [100, None, 900, None], ["a", "ball", "cup"]))
    corpus = Annotated(Annotated.Options(path=tmp_path, keywords=["ball"])).read()
    assert [(clip.start, clip.end, clip.spans) for clip in corpus.clips] == [(0.1, 0.9, ())]
    assert list(corpus.table["text"]) == ["a ball"]
    assert corpus.left_out == {"annotations with no time": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FULL[:-30], "line 3"),
        ("<html/>", "no ANNOTATION_DOCUMENT"),
        (FULL.replace('TIME_SLOT_ID="to"', 'TIME_SLOT_ID="other"'), "it lacks 'to'"),
        (FULL.replace('"first" ANNOTATION_REF="said"', '"first" ANNOTATION_REF="first"'), "circle"),
    ],
    ids=range(4),
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"a.eaf cannot be read as an ELAN file .*{cause}"):
        read(tmp_path, text)

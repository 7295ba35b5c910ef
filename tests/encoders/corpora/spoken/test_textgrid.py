"""One grid, in each of the forms that Praat saves."""

import struct

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.spoken.textgrid import read_textgrid

LABEL = 'say "café"\nxmin = 3 ! 𝄞'
READ = [
    ("words", [(6.25e-05, 1, 'say "café" xmin = 3 ! 𝄞', True), (1, 1, "sp", True)]),
    ("words", [(-0.5, 3, "ball", True)]),
]
QUOTED = '"{}"'.format(LABEL.replace('"', '""'))
SHORT = f"""File type = "ooTextFile"
Object class = "TextGrid"

-0.5 3 <exists> 3 ! 3 tiers, of which "tones" has points
"TextTier" "tones" -0.5 3 1
0.3 "H*"
"IntervalTier" "words" -0.5 3 3
-0.5 6.25e-05 ""
6.25e-05 1 {QUOTED}
1 1 "sp"
"IntervalTier" "words" -0.5 3 1
item [1]: xmin = -0.5 xmax=3 text = "ball"
"""
CHRONOLOGICAL = f""""Praat chronological TextGrid text file"
-0.5 3   ! Time domain.
3   ! Number of tiers.
"TextTier" "tones" -0.5 3
"IntervalTier" "words" -0.5 3
"IntervalTier" "words" -0.5 3
3 -0.5 3 "ball"
2 6.25e-05 1 {QUOTED}
1 0.3 "H*"
2 1 1 "sp"
"""


def binary():
    def string(text):
        if text.isascii():
            return struct.pack(">H", len(text)) + text.encode()
        return struct.pack(">HH", 0xFFFF, len(text)) + text.encode("utf-16-be")

    def tier(kind, name, *items):
        head = bytes([len(kind)]) + kind + string(name) + struct.pack(">ddi", -0.5, 3, len(items))
        return head + b"".join(struct.pack(f">{len(x)}d", *x) + string(text) for *x, text in items)

    return (
        b"ooBinaryFile\x08TextGrid"
        + struct.pack(">dd?i", -0.5, 3, True, 3)
        + tier(b"TextTier", "tones", (0.3, "H*"))
        + tier(b"IntervalTier", "words", (6.25e-05, 1, LABEL), (1, 1, "sp"))
        + tier(b"IntervalTier", "words", (-0.5, 3, "ball"))
    )


@pytest.fixture
def read(tmp_path):
    def read(content):
        (path := tmp_path / "a.TextGrid").write_bytes(content)
        return [(tier.name, tier.intervals) for tier in read_textgrid(path).tiers]

    return read


@pytest.mark.parametrize("text", [SHORT, CHRONOLOGICAL], ids=["short", "chronological"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_forms_give_the_same_tiers(read, text, encoding, newline):
    assert read(f"\ufeff{text}".replace("\n", newline).encode(encoding)) == READ


def test_the_binary_form_gives_them_too(read):
    assert read(binary()) == READ


@pytest.mark.parametrize(("written", "encoding"), [("é", "latin-1"), ("\\e'", "ascii")])
def test_accents_from_before_unicode_are_read_as_praat_shows_them(read, written, encoding):
    text = SHORT.replace("𝄞", "").replace("é", written).replace('File"', 'File short"')
    assert read(text.encode(encoding))[0][1][0].label == 'say "café" xmin = 3 !'


def test_a_file_that_is_cut_anywhere_is_refused(read):
    for whole in (SHORT.rstrip().encode(), binary()):
        for size in range(len(whole)):
            with pytest.raises(InputError, match="a.TextGrid"):
                read(whole[:size])


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"sp"', '"a "b" c"', "line 11: .* not doubled"),
        ('1 1 "sp"', '1 0.5 "sp"', "line 11: .* from 1 to 0.5 s"),
        ('1 1 "sp"', '1 "sp"', "line 11: .* a string stands where a number belongs"),
        ("<exists> 3", "<exists> 2", "goes on after"),
        ('"TextGrid"', '"Sound"', "header"),
    ],
)
def test_a_fault_is_named_with_its_line(read, right, wrong, cause):
    with pytest.raises(InputError, match=cause):
        read(SHORT.replace(right, wrong).encode())

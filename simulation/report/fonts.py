"""Fonts for labels in scripts that the figure's own font lacks."""

import unicodedata
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from firstwords.encoders.basics.notes import series

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CJK = {"CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH"}


@cache
def _characters(path: str) -> frozenset[str]:
    from matplotlib.font_manager import get_font

    return frozenset(map(chr, get_font(path).get_charmap()))


def _lacking(text: str, path: str) -> set[str]:
    """Marks of direction and the like have no shape to lack."""
    return {x for x in set(text) - _characters(path) if x.isprintable()}


@cache
def _installed() -> dict[str, str]:
    """Each family's upright font, the sans-serif ones first."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the fonts only once, and would not see one that we asked the user to add.
    for path in sorted(set(findSystemFonts()) - {x.fname for x in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # it is no font that matplotlib can draw
            fontManager.addfont(path)
    plain = (x for x in fontManager.ttflist if x.style == "normal" and x.weight == 400)
    fonts = sorted(plain, key=lambda x: ("Sans" not in x.name, "Mono" in x.name, x.name))
    # The last resort has a box for every character.
    return {x.name: x.fname for x in fonts if not x.name.startswith("Last Resort")}


class Lettering(NamedTuple):
    missing: set[str]  # the characters that no font has
    added: set[str]  # the files of the fonts that were needed

    @property
    def pdf_type(self) -> int:
        """Journals ask for embedded TrueType (42), but other outlines make an invalid PDF so."""
        from fontTools.ttLib import TTFont

        for path in self.added:
            with TTFont(path, fontNumber=0, lazy=True) as font:
                if "glyf" not in font:
                    return 3
        return 42


def give_fonts(figure: "Figure") -> Lettering:
    """Add installed fonts to the labels that need them."""
    from matplotlib.font_manager import findfont
    from matplotlib.text import Text

    found = Lettering(set(), set())
    for label in (x for x in figure.findobj(Text) if not x.get_text().isascii()):
        lacking = _lacking(label.get_text(), findfont(label.get_fontproperties()))
        for family, path in _installed().items() if lacking else ():
            if lacking and lacking & _characters(path):
                lacking -= _characters(path)
                found.added.add(path)
                label.set_fontfamily([*dict.fromkeys([*label.get_fontfamily(), family])])
        found.missing.update(lacking)
    return found


def advice(missing: set[str]) -> str:
    def font(character: str) -> str:
        script = unicodedata.name(character, "?").split()[0]
        if script in _CJK:
            return "Noto Sans CJK"
        if unicodedata.category(character)[0] in "LM":
            return f"Noto Sans {script.title()}"
        return "Noto Emoji" if ord(character) >= 0x1F000 else "Noto Sans Symbols"

    return (
        f"No installed font has {series(sorted(missing), 'or', 5)}, so some labels are drawn as "
        f"boxes. Install {series(sorted(set(map(font, missing))))}, and make the report again."
    )

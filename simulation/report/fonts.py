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
    return {character for character in set(text) - _characters(path) if character.isprintable()}


@cache
def _installed() -> dict[str, str]:
    """Each family's upright font, the sans-serif ones first."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    # matplotlib lists the fonts only once, and would not see one that we asked the user to add.
    listed = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(findSystemFonts()) - listed):
        with suppress(OSError, RuntimeError):  # it is no font that matplotlib can draw
            fontManager.addfont(path)
    fonts = [font for font in fontManager.ttflist if font.style == "normal" and font.weight == 400]
    fonts.sort(key=lambda font: ("Sans" not in font.name, "Mono" in font.name, font.name))
    # The last resort has a box for every character.
    return {font.name: font.fname for font in fonts if not font.name.startswith("Last Resort")}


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
    for label in figure.findobj(Text):
        if label.get_text().isascii():
            continue
        lacking = _lacking(label.get_text(), findfont(label.get_fontproperties()))
        if not lacking:
            continue
        for family, path in _installed().items():
            if lacking & _characters(path):
                lacking -= _characters(path)
                found.added.add(path)
                label.set_fontfamily([*dict.fromkeys([*label.get_fontfamily(), family])])
            if not lacking:
                break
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

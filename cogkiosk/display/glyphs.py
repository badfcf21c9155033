"""Which letters the bundled font has. It needs no pygame, so any thread may ask."""

from functools import cache

from cogkiosk.resources import ASSETS


def can_draw(text: str) -> bool:
    return text.isascii() or _letters().issuperset(text)


@cache
def _letters() -> frozenset[str]:
    from reportlab.pdfbase.ttfonts import TTFontFile  # It is slow to load, and seldom needed.

    return frozenset(map(chr, TTFontFile(str(ASSETS / "fonts" / "Inter-Regular.ttf")).charToGlyph))

"""Small signs of state: a chip with a word in it, and a switch."""

from typing import Literal

from cogkiosk.display.items import Box, Disc, Rect
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Canvas
from cogkiosk.ui.layout import Drawing, Middle, Node, Padded, Snug
from cogkiosk.ui.shapes import Card
from cogkiosk.ui.text import Label, OneLine

Tone = Literal["good", "caution", "now", "quiet"]

# A sign goes with each colour, so that nobody has to tell the colours apart.
_LOOKS = {
    "good": ("✓ ", theme.GOOD_PALE, theme.GOOD),
    "caution": ("! ", theme.CAUTION_PALE, theme.CAUTION),
    "now": ("", theme.ACCENT, theme.CARD),
}


def chip(text: str, tone: Tone) -> Node:
    if tone == "quiet":
        return Middle(Padded(Label(text, theme.SMALL), 14, 5))
    sign, fill, ink = _LOOKS[tone]
    label = OneLine(sign + text, theme.Style(20, "SemiBold", ink))
    return Middle(Snug(Card(label, 14, 5, fill, fill, 18)))


def switch(on: bool) -> Node:
    def draw(canvas: Canvas, rect: Rect) -> None:
        y = rect.centre[1]
        canvas.draw(Box(Rect(rect.x, y - 21, 76, 42), theme.ACCENT if on else theme.SECONDARY, 21))
        canvas.draw(Disc(rect.x + (55 if on else 21), y, 32, theme.CARD))

    return Drawing(draw, 76, 42)

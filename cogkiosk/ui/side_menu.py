"""The menu beside the staff screens."""

from collections.abc import Sequence
from dataclasses import dataclass

from cogkiosk.ui import theme
from cogkiosk.ui.buttons import BUTTON_RADIUS, KeyCap, Pressable, button
from cogkiosk.ui.canvas import Action, Canvas
from cogkiosk.ui.layout import SPRING, Arranged, Column, Grow, Middle, Node, Padded, Row, Wrap
from cogkiosk.ui.shapes import Card
from cogkiosk.ui.text import Label, OneLine

_WIDTH = 290


@dataclass
class SideMenu(Arranged):
    title: str
    sections: Sequence[Action]
    current: Action | None
    ways_out: Sequence[Action]

    def width(self, canvas: Canvas) -> float:
        return _WIDTH

    def arrange(self, canvas: Canvas, width: float) -> Node:
        if canvas.portrait:
            buttons = [
                button(action, "selected" if action is self.current else "plain", pad_y=10)
                for action in (*self.sections, *self.ways_out)
            ]
            return Column([OneLine(self.title, theme.EYEBROW), Wrap(buttons, 14)], 12)
        title = Padded(OneLine(self.title, theme.EYEBROW), 16, 14)
        ways_out = [self._entry(action, theme.SECONDARY) for action in self.ways_out]
        sections = [self._entry(action, theme.INK) for action in self.sections]
        return Column([title, *sections, SPRING, *ways_out], 4)

    def _entry(self, action: Action, ink: str) -> Node:
        chosen = action is self.current
        label = Label(action.label, theme.Style(23, "SemiBold", theme.ACCENT if chosen else ink))
        line = Row([Grow(Middle(label)), KeyCap(action.key or "")], 8)
        pale = theme.ACCENT_PALE
        face = Card(line, 16, 11, pale, pale, BUTTON_RADIUS) if chosen else Padded(line, 16, 11)
        return Pressable(face, action, BUTTON_RADIUS)

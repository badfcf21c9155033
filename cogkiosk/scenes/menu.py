"""Shows a page, and lets keys, taps and clicks press its buttons."""

import math

from cogkiosk.display.events import Event, KeyPress, Tap
from cogkiosk.display.items import Picture
from cogkiosk.scenes.scene import Scene
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.focus import FOCUS_KEYS, next_focus
from cogkiosk.ui.page import Page

GUARD_S = 0.7


class Menu(Scene):
    def __init__(self, page: Page, *, guarded: bool = False) -> None:
        """A `guarded` page ignores input at first, so that a late answer cannot skip it."""
        self.name = page.name
        self.page = page
        self._wait = GUARD_S if guarded else 0
        self._live_from = math.inf
        self._focus = page.focus or (page.primary.name if page.primary else None)

    def lay_out(self, size: tuple[int, int]) -> None:
        self._size = size
        canvas = self.page.lay_out(size, self._focus)
        self._buttons = canvas.buttons
        self._focusable = [(spot, action) for spot, action in canvas.buttons if action.focusable]
        if self._focusable and not any(spot.focused for spot, _ in self._focusable):
            self._focus = self._focusable[0][1].name
            self.lay_out(size)
            return
        spots = tuple(spot for spot, _ in canvas.buttons)
        self.picture = Picture(theme.BACKGROUND, tuple(canvas.items), spots)

    def flipped(self, time: float) -> None:
        self._live_from = min(self._live_from, time + self._wait)

    def handle(self, event: Event) -> None:
        if event.time < self._live_from:
            return
        if isinstance(event, KeyPress) and event.key in FOCUS_KEYS:
            self._move_focus(event.key)
        elif action := self._pressed(event):
            action.do()

    def _pressed(self, event: Event) -> Action | None:
        for spot, action in self._buttons:
            if isinstance(event, Tap) and spot.rect.contains(event.x, event.y):
                return action
            if isinstance(event, KeyPress) and (
                event.key == spot.key or (spot.focused and event.key in ("Enter", "Space"))
            ):
                return action
        if isinstance(event, KeyPress) and event.key in self.page.also_primary:
            return self.page.primary
        return None

    def _move_focus(self, key: str) -> None:
        if self._focusable:
            spots = [spot for spot, _ in self._focusable]
            current = next(place for place, spot in enumerate(spots) if spot.focused)
            target = next_focus([spot.rect for spot in spots], current, key)
            self._focus = self._focusable[target][1].name
            self.lay_out(self._size)

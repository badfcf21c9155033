"""Keeps a locked kiosk in front of other windows, with the keyboard."""

import pygame


class WindowLock:
    def __init__(self, window: pygame.Window) -> None:
        self.typing = False
        self._window = window
        self._locked = False

    def set(self, locked: bool) -> None:
        self._locked = self._window.grab_keyboard = self._window.always_on_top = locked

    def renew(self) -> None:
        """Lock again, on a system where a lock can lapse without notice."""

    def take_focus_back(self) -> None:
        if self._locked:
            self._window.restore()
            self._window.focus()
            self.renew()

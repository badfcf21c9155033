"""What a kiosk needs of Windows beyond what SDL gives. Tests pass a stand-in for `user32`."""

import ctypes
from ctypes import wintypes
from typing import Any

import pygame

from cogkiosk.display.window_lock import WindowLock

_SM_REMOTESESSION = 0x1000
_TIMER_PERIOD_S = 1 / 64
_HWND_TOPMOST = -1
_ONLY_THE_ORDER = 0x0013  # SWP_NOSIZE, SWP_NOMOVE and SWP_NOACTIVATE
_WH_KEYBOARD_LL = 13
_VK_RMENU = 0xA5
_ALT_GR_CONTROL = 0x21D  # AltGr also sends a left Ctrl, which has this scan code.
_RELEASED = 0x80

_HookFunction = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)(
    ctypes.c_ssize_t, ctypes.c_int, wintypes.WPARAM, wintypes.LPARAM
)


class HookedKey(ctypes.Structure):
    """The start of Windows' KBDLLHOOKSTRUCT."""

    _fields_ = (("key", wintypes.DWORD), ("scan_code", wintypes.DWORD), ("flags", wintypes.DWORD))


def has_no_monitor(user32: Any, period: float) -> bool:
    """A remote or virtual display flips very evenly, with the system's 64 Hz timer."""
    remote = user32.GetSystemMetrics(_SM_REMOTESESSION)
    return bool(remote) or abs(period - _TIMER_PERIOD_S) < 0.0001


class WindowsLock(WindowLock):
    """SDL locks the keyboard with a hook that hides Alt, Ctrl and the Windows keys from Windows.

    That hook also hides AltGr, without which many keyboards cannot type @. So a hook of ours stands
    in front of it, and hands AltGr straight to Windows while somebody is typing.
    """

    def __init__(self, window: pygame.Window, user32: Any) -> None:
        super().__init__(window)
        self._user32 = user32
        user32.SetWindowsHookExW.restype = wintypes.HHOOK
        self._hook: int | None = None
        self._hook_function = _HookFunction(self._on_key)

    def set(self, locked: bool) -> None:
        if self._hook:
            self._user32.UnhookWindowsHookEx(wintypes.HHOOK(self._hook))
            self._hook = None
        self._window.grab_keyboard = False  # SDL makes a new hook only after this.
        super().set(locked)
        if locked:
            # The newest hook is asked first, so ours must be made after SDL's.
            self._hook = self._user32.SetWindowsHookExW(
                _WH_KEYBOARD_LL, self._hook_function, None, 0
            )
            # Taking the focus back ends "always on top", which SDL cannot set on a full screen.
            window, topmost = wintypes.HWND(self._window.handle), wintypes.HWND(_HWND_TOPMOST)
            self._user32.SetWindowPos(window, topmost, 0, 0, 0, 0, _ONLY_THE_ORDER)

    def renew(self) -> None:
        """Windows silently removes a hook whose program has once been slow to answer it."""
        if self._locked:
            self.set(True)

    def _on_key(self, code: int, message: int, address: int) -> int:
        if code == 0:
            key = HookedKey.from_address(address)
            is_alt_gr = key.key == _VK_RMENU or key.scan_code == _ALT_GR_CONTROL
            # A release always passes, or the key would stay down if the typing ended meanwhile.
            if is_alt_gr and (self.typing or key.flags & _RELEASED):
                return 0
        passed_on = wintypes.WPARAM(message), wintypes.LPARAM(address)
        return int(self._user32.CallNextHookEx(None, code, *passed_on))

"""SDL's own connection to X11 or Wayland, for what SDL does not do on it."""

import ctypes
from contextlib import suppress

import pygame

from cogkiosk.display.sdl_library import sdl_library

_CONNECTION_GETTERS = {
    "x11": ("libX11.so.6", "XConnectionNumber"),
    "wayland": ("libwayland-client.so.0", "wl_display_get_fd"),
}


class _WindowSystem(ctypes.Structure):
    """SDL_SysWMinfo, in which both X11's and Wayland's part begin with the display."""

    _fields_ = (
        ("version", ctypes.c_uint8 * 3),
        ("subsystem", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("rest", ctypes.c_uint8 * 64),
    )


def _server_display(window: pygame.Window) -> ctypes.c_void_p:
    """Raises OSError if there is none. A missing function is an AttributeError."""
    sdl, system = sdl_library(), _WindowSystem(pygame.get_sdl_version())
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id))
    if not (sdl.SDL_GetWindowWMInfo(handle, ctypes.byref(system)) and system.display):
        raise OSError("the window has no display server")
    return ctypes.c_void_p(system.display)


def server_connection(window: pygame.Window) -> int | None:
    """The file descriptor on which input arrives, where there is one."""
    try:
        library, function = _CONNECTION_GETTERS[pygame.display.get_driver()]
        return int(ctypes.CDLL(library)[function](_server_display(window)))
    except (KeyError, OSError, AttributeError):
        return None


def renderer_name(window: pygame.Window) -> str | None:
    """Such as "opengl" or "direct3d11"."""
    with suppress(OSError, AttributeError):
        sdl, info = (
            sdl_library(),
            (ctypes.c_char_p * 16)(),
        )  # SDL_RendererInfo starts with the name.
        sdl.SDL_GetWindowFromID.restype = sdl.SDL_GetRenderer.restype = ctypes.c_void_p
        renderer = sdl.SDL_GetRenderer(ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id)))
        if renderer and not sdl.SDL_GetRendererInfo(ctypes.c_void_p(renderer), info):
            return (info[0] or b"").decode()
    return None


def resume_screen_saver(window: pygame.Window) -> None:
    """Where no screen saver answers on D-Bus, SDL suspends X11's own and never resumes it."""
    if pygame.display.get_driver() != "x11":
        return
    with suppress(OSError, AttributeError):
        saver, display = ctypes.CDLL("libXss.so.1"), _server_display(window)
        unused = ctypes.byref(ctypes.c_int())
        if saver.XScreenSaverQueryExtension(display, unused, unused):
            saver.XScreenSaverSuspend(display, False)
            saver.XFlush(display)

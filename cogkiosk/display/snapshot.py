"""Draws a display list into an image, with the same painter as the real screen."""

import io
import os
from pathlib import Path

import pygame
from pygame._sdl2.video import Renderer

from cogkiosk.display.items import Picture
from cogkiosk.display.painter import Painter


def render(picture: Picture, size: tuple[int, int]) -> pygame.Surface:
    if not pygame.display.get_init():
        _start_without_screen()
    window = pygame.Window(size=size, hidden=True)
    renderer = Renderer(window, accelerated=0)
    Painter(renderer).draw(picture)
    image = renderer.to_surface()
    del renderer
    window.destroy()
    return image


def save(picture: Picture, size: tuple[int, int], path: Path) -> None:
    image = io.BytesIO()
    pygame.image.save(render(picture, size), image, "png")
    path.write_bytes(image.getvalue())


def _start_without_screen() -> None:
    chosen = os.environ.get("SDL_VIDEODRIVER")
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    try:
        pygame.display.init()
    finally:
        if chosen is None:
            del os.environ["SDL_VIDEODRIVER"]
        else:
            os.environ["SDL_VIDEODRIVER"] = chosen

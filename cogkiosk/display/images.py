"""Reads picture files."""

import io

import pygame

from cogkiosk.errors import UserError
from cogkiosk.resources import ASSETS
from cogkiosk.textfiles import read_bytes

MAX_FILE_BYTES = 5_000_000
MAX_SIDE = 4096


def fitted(path: str, side: int) -> pygame.Surface:
    """The picture, with its longer side at `side` pixels."""
    loaded = _load(path)
    full = pygame.Surface(loaded.get_size(), pygame.SRCALPHA)  # smoothscale needs 32 bits
    full.blit(loaded, (0, 0))
    scale = side / max(full.get_size())
    return pygame.transform.smoothscale(full, [max(1, round(n * scale)) for n in full.get_size()])


def can_show(path: str) -> bool:
    try:
        _load(path)
    except UserError:
        return False
    return True


def _load(path: str) -> pygame.Surface:
    file = ASSETS / path
    data = read_bytes(file, MAX_FILE_BYTES)
    unusable = UserError(f"{file}: this is not a PNG or JPEG of up to {MAX_SIDE} pixels a side")
    # Read from the header, since a small file can unpack to gigabytes.
    if max(_stated_size(data), default=MAX_SIDE + 1) > MAX_SIDE:
        raise unusable
    try:
        return pygame.image.load(io.BytesIO(data))
    except pygame.error:
        raise unusable from None


def _stated_size(data: bytes) -> tuple[int, ...]:
    if data.startswith(b"\x89PNG"):
        return int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    at = 2 if data.startswith(b"\xff\xd8") else len(data)
    while at + 9 < len(data):
        if data[at + 1] in (0xC0, 0xC1, 0xC2):  # a JPEG's start of frame
            return int.from_bytes(data[at + 5 : at + 7]), int.from_bytes(data[at + 7 : at + 9])
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return ()

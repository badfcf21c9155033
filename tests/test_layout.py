"""No text is clipped or overlaps, on any screen, in any language, at any size."""

from itertools import combinations

import pytest

from cogkiosk.dev.tour import Tour
from cogkiosk.display.fonts import bounds
from cogkiosk.display.items import Box, Hotspot, Picture, Rect, Text
from cogkiosk.i18n.catalogues import Languages

SIZES = [
    (1024, 600),
    (1024, 768),
    (1366, 768),
    (1920, 1080),
    (3840, 2160),
    (600, 1024),
    (768, 1024),
    (1080, 1920),
]
SMALLEST_TEXT_PX = 11


def overlap(a, b):
    return min(a.right, b.right) - max(a.x, b.x) > 1 and min(a.bottom, b.bottom) - max(a.y, b.y) > 1


def within(inner, outer):
    edge = outer.inset(-1)
    return edge.contains(inner.x, inner.y) and edge.contains(inner.right, inner.bottom)


def faults(picture, size):
    screen = Rect(0, 0, *size)
    items = picture.stimulus + picture.items
    texts = [(item, bounds(item)) for item in items if isinstance(item, Text)]
    boxes = [item.rect for item in items if isinstance(item, Box)]
    for text, room in texts:
        if not within(room, screen):
            yield f"off the screen: {text.text}"
        if any(overlap(room, box) and not within(room, box) for box in boxes):
            yield f"crosses the edge of a box: {text.text}"
        if round(text.size) < SMALLEST_TEXT_PX:
            yield f"too small: {text.text}"
    for (one, a), (other, b) in combinations(texts, 2):
        if overlap(a, b):
            yield f"overlap: {one.text} / {other.text}"
    for one, other in combinations(picture.buttons, 2):
        if overlap(one.rect, other.rect) or (one.key and one.key == other.key):
            yield f"buttons clash: {one.label} / {other.label}"
    if not all(within(box, screen) for box in boxes):
        yield "a box is off the screen"


@pytest.mark.parametrize("language", Languages().codes)
@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
def test_every_screen(language, size):
    shots = dict(Tour(size, language, Languages()).shots())
    assert {"home", "history", "resume", "repeats", "timing-problem", "profiles"} <= set(shots)
    assert [(name, fault) for name, shot in shots.items() for fault in faults(shot, size)] == []


def test_the_check_finds_each_kind_of_fault():
    def words(x, y, size=20):
        return Text("some words", x, y, size, "#000000")

    items = (words(5, 20), words(200, 20), words(230, 25), words(100, 100), words(300, 200, 8))
    box, button = Box(Rect(100, 80, 900, 50), "#FFFFFF"), Hotspot(Rect(0, 0, 9, 9), "Go", "1")
    found = faults(Picture("#FFFFFF", (*items, box), (button, button)), (400, 300))
    assert len({fault.split(":")[0] for fault in found}) == 6

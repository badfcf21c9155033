"""No text is clipped or overlaps, on any screen, in any language, at any size."""

from functools import cache
from itertools import combinations
from math import dist

import pytest

from cogkiosk.display.fonts import CAP_HEIGHT, bounds
from cogkiosk.display.items import Box, Disc, Hotspot, Picture, Rect, Text
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.kit.registry import all_tasks
from cogkiosk.scenes.home import HomeCard, Start, home_page
from cogkiosk.site.calibration import likely_density
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import Node
from cogkiosk.ui.look import Look, zoom_for_large_text
from tests.tours import SMALLEST, drawn, each_language, toured

WIDE = [SMALLEST, (1024, 768), (1366, 768), (1920, 1080), (3840, 2160)]
TALL = [(600, 1024), (768, 1024), (1080, 1920)]
SMALLEST_TEXT_PX = 11
PIXELS_PER_MM = 96 / 25.4  # which the kiosk assumes until it is calibrated


def overlap(a, b):
    if a.y > b.y + b.h or b.y > a.y + a.h:  # Most pairs end here, which halves the time.
        return False
    return min(a.right, b.right) - max(a.x, b.x) > 1 and min(a.bottom, b.bottom) - max(a.y, b.y) > 1


def within(inner, outer):
    (x, y, w, h), (left, top, width, height) = inner, outer
    return left - 1 <= x <= x + w < left + width + 1 and top - 1 <= y <= y + h < top + height + 1


@cache
def luminance(colour):
    parts = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def backdrops(picture):
    """Yield each text with its room, the colour behind it, and the boxes that it may touch."""
    items = picture.stimulus + picture.items
    shapes = [(n, item) for n, item in enumerate(items) if isinstance(item, Box | Disc)]
    spans = [(*span_of(shape), n, shape) for n, shape in shapes]
    for place, text in ((n, item) for n, item in enumerate(items) if isinstance(item, Text)):
        room, behind = bounds(text), picture.background
        top, bottom = room.y, room.bottom
        level = [(n, shape) for low, high, n, shape in spans if low <= bottom and top <= high]
        for number, shape in level:
            if number < place and covers(shape, room.centre):
                behind = shape.colour
        yield text, room, behind, [shape.rect for _, shape in level if isinstance(shape, Box)]


def span_of(shape):
    if isinstance(shape, Box):
        return shape.rect.y, shape.rect.bottom
    return shape.y - shape.diameter, shape.y + shape.diameter


def covers(shape, point):
    if isinstance(shape, Box):
        return not shape.outline and shape.rect.contains(*point)
    return dist(shape[:2], point) < shape.diameter / 2


def contrast(behind, text):
    darker, lighter = sorted(map(luminance, (behind, text.colour)))
    return (lighter + 0.05) / (darker + 0.05)


def faults(picture, size, *, scrolls=False):
    screen = Rect(0, -1e6, size[0], 2e6) if scrolls else Rect(0, 0, *size)
    items = picture.stimulus + picture.items
    texts = []
    boxes = [item.rect for item in items if isinstance(item, Box)]
    for text, room, behind, near in backdrops(picture):
        texts.append((text, room))
        if not within(room, screen):
            yield f"off the screen: {text.text}"
        if any(overlap(room, box) and not within(room, box) for box in near):
            yield f"crosses the edge of a box: {text.text}"
        if round(text.size) < SMALLEST_TEXT_PX:
            yield f"too small: {text.text}"
        if contrast(behind, text) < 4.5:
            yield f"too faint: {text.text}"
    for spot in picture.buttons:
        if min(spot.rect.w, spot.rect.h) < 9 * PIXELS_PER_MM:
            yield f"too small to touch: {spot.label}"
    for (one, a), (other, b) in combinations(texts, 2):
        if overlap(a, b):
            yield f"overlap: {one.text} / {other.text}"
    for one, other in combinations(picture.buttons, 2):
        if overlap(one.rect, other.rect) or (one.key and one.key == other.key):
            yield f"buttons clash: {one.label} / {other.label}"
    if not all(within(box, screen) for box in boxes):
        yield "a box is off the screen"


def all_faults(shot, size, *, scrolls=False):
    for layer in shot.layers:
        yield from faults(layer, size, scrolls=scrolls)
    for spot in shot.main:
        if not within(spot.rect, Rect(0, 0, *size)):
            yield f"the main action is off the screen: {spot.label}"


def screens(language, sizes, look_at=lambda size: Look()):
    again = toured(language).again
    assert {"home", "history", "resume", "repeats", "profiles", "study-participants"} <= set(again)
    assert len(again) > 200
    for size in sizes:
        look = look_at(size)
        for name, draw in again.items():
            yield name, size, draw(size, look)


@each_language
@pytest.mark.parametrize("sizes", [WIDE, TALL], ids=["wide", "tall"])
def test_every_screen(language, sizes):
    seen = screens(language, sizes)
    assert [(name, size, f) for name, size, shot in seen for f in all_faults(shot, size)] == []


@each_language
def test_every_screen_with_larger_text_and_high_contrast(store, language):
    def look_at(size):
        return Look(zoom_for_large_text(likely_density(store.database, size)), high_contrast=True)

    found, sizes = [], [(1024, 600), (1920, 1080), (3840, 2160), (600, 1024), (768, 1024)]
    for name, size, shot in screens(language, sizes, look_at):
        found += [(name, size, fault) for fault in all_faults(shot, size, scrolls=True)]
        # A keyboard does not fit across 600 pixels at the full size.
        if size[0] > 600 and any(spot.focused for spot in shot.picture.buttons):
            # Centred texts include those in the pictures of the instructions.
            items = shot.picture.items
            texts = [item for item in items if isinstance(item, Text) and item.align == "left"]
            if min(round(text.size) for text in texts) * CAP_HEIGHT < 6.1 * PIXELS_PER_MM:
                found.append((name, size, "capitals under 6.1 mm"))
    assert found == []


@each_language
@pytest.mark.parametrize("size", WIDE + TALL, ids=str)
def test_ten_cards_fit_under_the_starting_place(language, size):
    t, tasks = Languages().words(language), (all_tasks() * 2)[:10]
    cards = [HomeCard(task, task.forms[0], "12.5 " + t(task.everyday.unit)) for task in tasks]
    start = Start("W" * 30, tasks[:4], 20, None)
    actions = [Action(t(label)) for label in ("My results", "Easier to read", "Privacy", "Staff")]
    shot = drawn(home_page(t, start, cards, "Guest", actions, Node()), size, Look())
    assert list(all_faults(shot, size)) == []
    assert len(shot.picture.buttons) == 1 + 10 + len(actions)


def test_the_check_finds_each_kind_of_fault():
    def words(x, y, size=20):
        return Text("some words", x, y, size, "#000000")

    items = (words(5, 20), words(200, 20), words(230, 25), words(100, 100), words(300, 200, 8))
    items += (words(100, 250)._replace(colour="#888888"),)
    box, button = Box(Rect(100, 80, 900, 50), "#FFFFFF"), Hotspot(Rect(0, 0, 9, 9), "Go", "1")
    found = faults(Picture("#FFFFFF", (*items, box), (button, button)), (400, 300))
    assert len({fault.split(":")[0] for fault in found}) == 8

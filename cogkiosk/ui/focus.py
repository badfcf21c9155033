"""Where Tab and the arrow keys take the focus."""

from collections.abc import Sequence

from cogkiosk.display.items import Rect

_DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
FOCUS_KEYS = {"Tab", "Shift+Tab", *_DIRECTIONS}


def next_focus(rects: Sequence[Rect], current: int, key: str) -> int:
    """An arrow goes to the nearest button that way; with none there, it acts as Tab does."""
    if key in _DIRECTIONS:
        dx, dy = _DIRECTIONS[key]
        distances = [_distance(rects[current], rect, dx, dy) for rect in rects]
        reachable = [(far, place) for place, far in enumerate(distances) if far is not None]
        if reachable:
            return min(reachable)[1]
    backwards = key in ("Shift+Tab", "Left", "Up")
    return (current + (-1 if backwards else 1)) % len(rects)


def _distance(start: Rect, end: Rect, dx: int, dy: int) -> float | None:
    gap_x = max(end.x - start.right, start.x - end.right)
    gap_y = max(end.y - start.bottom, start.y - end.bottom)
    ahead, aside = (gap_x, gap_y) if dx else (gap_y, gap_x)
    that_way = (end.x - start.x) * dx + (end.y - start.y) * dy > 0
    if not that_way or ahead < 0 or (dx and aside > 0):
        return None
    return ahead + 2 * max(aside, 0)

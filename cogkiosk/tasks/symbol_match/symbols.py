"""Nine symbols that differ in outline alone. Each fits a square of side 1 about the origin."""

from itertools import pairwise

from cogkiosk.display.items import Disc, Items, Line

INK = "#000000"


def _path(*points: tuple[float, float]) -> Items:
    return tuple(Line(*start, *end, 0.09, INK) for start, end in pairwise(points))


def _dots(diameter: float, *points: tuple[float, float]) -> Items:
    return tuple(Disc(*point, diameter, INK) for point in points)


SYMBOLS: dict[str, Items] = {
    "hourglass": _path((-0.3, -0.4), (0.3, -0.4), (-0.3, 0.4), (0.3, 0.4), (-0.3, -0.4)),
    "ladder": _path((-0.25, -0.4), (-0.25, 0.4))
    + _path((0.25, -0.4), (0.25, 0.4))
    + _path((-0.25, -0.15), (0.25, -0.15))
    + _path((-0.25, 0.15), (0.25, 0.15)),
    "flag": _path((-0.3, 0.4), (-0.3, -0.4), (0.35, -0.15), (-0.3, 0.1)),
    "kite": _path((0, -0.4), (0.4, 0), (0, 0.4), (-0.4, 0), (0, -0.4)) + _dots(0.2, (0, 0)),
    "zigzag": _path((-0.4, 0.2), (-0.25, -0.2), (-0.1, 0.2), (0.1, -0.2), (0.25, 0.2), (0.4, -0.2)),
    "dice": _dots(0.28, (-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)),
    "dumbbell": _path((-0.25, 0.25), (0.25, -0.25)) + _dots(0.36, (-0.25, 0.25), (0.25, -0.25)),
    "house": _path(
        (-0.35, 0.4), (-0.35, -0.05), (0, -0.4), (0.35, -0.05), (0.35, 0.4), (-0.35, 0.4)
    ),
    "fork": _path((-0.3, -0.4), (-0.3, 0), (0.3, 0), (0.3, -0.4)) + _path((0, -0.4), (0, 0.4)),
}

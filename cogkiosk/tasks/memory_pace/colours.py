"""The colour circle: CIELAB with L = 70, centre a = 20, b = 38 and radius 60, clipped to sRGB."""

import math
from functools import cache

from cogkiosk.display.items import Colour

_L, _A, _B, _RADIUS = 70, 20, 38, 60
_D65 = (0.95047, 1.0, 1.08883)
_XYZ_TO_RGB = ((3.2406, -1.5372, -0.4986), (-0.9689, 1.8758, 0.0415), (0.0557, -0.2040, 1.0570))


@cache
def colour(degrees: int) -> Colour:
    angle = math.radians(degrees)
    a, b = _A + _RADIUS * math.cos(angle), _B + _RADIUS * math.sin(angle)
    y = (_L + 16) / 116
    # All three stay above the foot of CIELAB's curve, so a cube undoes it.
    xyz = [white * f**3 for white, f in zip(_D65, (y + a / 500, y, y - b / 200), strict=True)]
    linear = [sum(w * part for w, part in zip(row, xyz, strict=True)) for row in _XYZ_TO_RGB]
    return "#" + "".join(f"{round(255 * _encoded(min(1, max(0, v)))):02X}" for v in linear)


def turn_between(start: float, end: float) -> float:
    """The shorter way round, from -180 up to 180."""
    return (end - start + 180) % 360 - 180


def _encoded(linear: float) -> float:
    return 12.92 * linear if linear <= 0.0031308 else 1.055 * math.pow(linear, 1 / 2.4) - 0.055

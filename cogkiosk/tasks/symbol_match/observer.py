"""A simulated person who looks the large symbol up in the key."""

from collections.abc import Iterable, Mapping
from random import Random

from cogkiosk.display.items import Box, Disc, Items, Line
from cogkiosk.i18n.words import Words
from cogkiosk.kit.observer import ObserverKind, Parameter, Reaction
from cogkiosk.kit.speeded import time_around
from cogkiosk.tasks.symbol_match.procedure import DIGITS

_LOG_SD = 0.3


class MatchingObserver:
    def __init__(self, parameters: Mapping[str, float], random: Random, t: Words) -> None:
        self._parameters, self._random = parameters, random

    def see(self, stimulus: Items, onset_s: float) -> Iterable[Reaction]:
        shapes = _shapes_in_frames(stimulus)
        if len(shapes) != len(DIGITS) + 1:  # It is the key alone, or has a mark from the practice.
            return
        digit = shapes.index(shapes[-1]) + 1
        if self._random.random() >= self._parameters["accuracy"]:
            digit = self._random.choice([other for other in DIGITS if other != digit])
        yield Reaction(str(digit), time_around(self._parameters["rt_ms"], _LOG_SD, self._random))


def _shapes_in_frames(stimulus: Items) -> list[list[tuple[int, int]]]:
    """Where each frame's strokes start, whatever the frame's size and place."""
    shapes: list[list[tuple[int, int]]] = []
    for item in stimulus:
        if isinstance(item, Box):
            (x, y), grain = item.rect.centre, item.rect.w / 25
            shapes.append([])
        elif isinstance(item, Line | Disc):
            shapes[-1].append((round((item[0] - x) / grain), round((item[1] - y) / grain)))
    return shapes


OBSERVER = ObserverKind(
    {"rt_ms": Parameter(1700, 10, 20_000), "accuracy": Parameter(0.96, 0, 1)}, MatchingObserver
)

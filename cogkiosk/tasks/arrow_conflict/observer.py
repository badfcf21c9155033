"""A simulated person who follows the rule, and sometimes picks the other row."""

from collections.abc import Iterable, Mapping
from random import Random

from cogkiosk.display.items import Items, Line
from cogkiosk.i18n.words import Words
from cogkiosk.kit.observer import ObserverKind, Parameter, Reaction
from cogkiosk.kit.speeded import time_around
from cogkiosk.tasks.arrow_conflict.procedure import INK, MARK

_LOG_SD = 0.35
_MIDDLE_OF_LEFT_ROW = 7


class ArrowObserver:
    followed = 0  # It goes by this arrow of the top row.

    def __init__(self, parameters: Mapping[str, float], random: Random, t: Words) -> None:
        self._parameters, self._random = parameters, random

    def see(self, stimulus: Items, onset_s: float) -> Iterable[Reaction]:
        shafts = [item for item in stimulus if isinstance(item, Line) and item.colour == INK][::3]
        if not shafts or any(MARK in item for item in stimulus):
            return
        rightwards = [shaft.x2 > shaft.x1 for shaft in shafts]
        left_matches = rightwards[_MIDDLE_OF_LEFT_ROW] == rightwards[self.followed]
        right = self._random.random() < self._parameters["accuracy"]
        time = time_around(self._parameters["rt_ms"], _LOG_SD, self._random)
        yield Reaction("F" if left_matches == right else "J", time)


OBSERVER = ObserverKind(
    {"rt_ms": Parameter(1600, 10, 20_000), "accuracy": Parameter(0.93, 0, 1)}, ArrowObserver
)

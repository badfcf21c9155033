"""A simulated person who tells the shapes apart, and sometimes presses the other button."""

import math
from collections.abc import Iterable, Mapping
from random import Random

from cogkiosk.display.items import Disc, Items
from cogkiosk.i18n.words import Words
from cogkiosk.kit.observer import ObserverKind, Parameter, Reaction

_LOG_SD = 0.22


class ChoosingObserver:
    def __init__(self, parameters: Mapping[str, float], random: Random, t: Words) -> None:
        self._parameters, self._random = parameters, random

    def see(self, stimulus: Items, onset_s: float) -> Iterable[Reaction]:
        if stimulus:
            right = self._random.random() < self._parameters["accuracy"]
            key = "F" if isinstance(stimulus[0], Disc) == right else "J"
            yield Reaction(
                key, self._parameters["rt_ms"] * math.exp(self._random.gauss(0, _LOG_SD))
            )


OBSERVER = ObserverKind(
    {"rt_ms": Parameter(450, 10, 10_000), "accuracy": Parameter(0.96, 0, 1)}, ChoosingObserver
)

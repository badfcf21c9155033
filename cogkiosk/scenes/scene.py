"""What the loop asks of a screen."""

import math
from abc import ABC, abstractmethod

from cogkiosk.display.events import Event
from cogkiosk.display.items import Picture
from cogkiosk.ui.look import Look


class Scene(ABC):
    name: str
    picture: Picture  # what the next flip shows

    look = Look()
    busy = False  # it is at work, so nobody need be there
    timed = False  # input is polled finely, and nothing may stall the loop
    typing = False  # text input is on
    flipping = False  # flip at every refresh, and not only when the picture changes
    poll_period: float | None = None  # if set, poll until just before each of those flips
    deadline = math.inf  # when a still picture wants `time_up`

    @abstractmethod
    def lay_out(self, size: tuple[int, int]) -> None:
        """Make `picture` for a screen of this size. Called first, and after each resize."""

    def handle(self, event: Event) -> None:  # noqa: B027
        pass

    def flipped(self, time: float) -> None:  # noqa: B027
        pass

    def time_up(self) -> None:  # noqa: B027
        pass

    def leave(self) -> None:  # noqa: B027
        """Another scene is taking over, or the program ends."""

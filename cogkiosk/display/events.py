"""What people do, stamped in seconds on the display's clock."""

import math
from typing import Literal, NamedTuple

Device = Literal["keyboard", "mouse", "touch"]

BOUNCE_S = 0.025
TWIN_S = 0.1
TWIN_PX = 40


class KeyPress(NamedTuple):
    """A key by physical position, named as on a US keyboard: "F", "1", "Enter", "Left"."""

    time: float
    key: str


class Tap(NamedTuple):
    time: float
    x: float
    y: float
    device: Device


class Lift(NamedTuple):
    """A finger leaves the screen."""

    time: float
    x: float
    y: float


class Move(NamedTuple):
    """The pointer moves, or a finger slides."""

    time: float
    x: float
    y: float
    device: Device


class Scroll(NamedTuple):
    """One notch of the mouse wheel."""

    time: float
    away: bool  # from the person


class Typed(NamedTuple):
    time: float
    text: str


class WindowEvent(NamedTuple):
    time: float
    what: Literal["focus lost", "resized", "exposed", "closed"]


Event = KeyPress | Tap | Lift | Move | Scroll | Typed | WindowEvent


class EchoFilter:
    """Drops a key's bounce, and the mouse click that some systems send along with a touch."""

    def __init__(self) -> None:
        self._key = KeyPress(-math.inf, "")
        self._contact = Tap(-math.inf, 0, 0, "touch")

    def accepts(self, event: Event) -> bool:
        if isinstance(event, KeyPress):
            earlier, self._key = self._key, event
            return event.key != earlier.key or event.time - earlier.time > BOUNCE_S
        if isinstance(event, Lift):
            # The twin of a long press arrives when the finger lifts.
            self._contact = Tap(*event, "touch")
            return False
        if isinstance(event, Tap):
            last, self._contact = self._contact, event
            near = math.hypot(event.x - last.x, event.y - last.y) < TWIN_PX
            window = BOUNCE_S if event.device == last.device else TWIN_S
            return not near or event.time - last.time > window
        return True

"""The only loop: input, scene, display list, flip."""

import gc
import math
from collections.abc import Callable
from typing import Protocol

from cogkiosk.display.base import Display
from cogkiosk.display.clock import FrameClock
from cogkiosk.display.events import EchoFilter, Event, KeyPress, Scroll, Tap, WindowEvent
from cogkiosk.display.items import Picture
from cogkiosk.scenes.scene import Scene
from cogkiosk.ui.look import Look


class Keeper(Protocol):
    """Looks after a locked kiosk, which neither an error nor a closing window may end."""

    @property
    def idle_seconds(self) -> float: ...

    def idle(self) -> None:
        """Nobody has pressed anything, and nothing has changed, for that long."""

    def failed(self, error: Exception) -> None: ...


class App:
    def __init__(self, display: Display) -> None:
        self.display = display
        self.running = True
        self.look = Look()
        self.keeper: Keeper | None = None
        self.on_close: Callable[[], None] = lambda: None  # when the window is closed
        self._scene: Scene | None = None
        self._clock = FrameClock()
        self._echoes = EchoFilter()
        self._shown: Picture | None = None
        self._typing = False
        self._still_since = math.inf

    @property
    def scene(self) -> Scene:
        assert self._scene is not None
        return self._scene

    def show(self, scene: Scene) -> None:
        scene.look = self.look
        scene.lay_out(self.display.size)
        earlier, self._scene = self._scene, scene
        if earlier:
            earlier.leave()
        self._set_mode()
        # A full collection can take longer than a frame.
        (gc.disable if scene.timed else gc.enable)()

    def quit(self) -> None:
        self.running = False
        self.scene.leave()
        gc.enable()

    def run(self, until: str | None = None) -> None:
        """Until someone quits, or the scene with this name comes up."""
        try:
            while self.running and self.scene.name != until:
                self.step()
        finally:
            self.quit()

    def step(self) -> None:
        """Handle the input that has come, or else flip once or let a deadline pass."""
        try:
            self._step()
        except Exception as error:
            if self.keeper is None:
                raise
            self.keeper.failed(error)

    def _step(self) -> None:
        scene, display, keeper = self.scene, self.display, self.keeper
        if scene.typing != self._typing:
            self._set_mode()
        period = None
        idle_at = self._still_since + keeper.idle_seconds if keeper and not scene.busy else math.inf
        flip_due = scene.flipping or scene.picture is not self._shown
        if not flip_due:
            until = min(scene.deadline, idle_at)
        elif scene.flipping and (period := scene.poll_period):
            until = self._clock.poll_until(period)
        else:
            until = -math.inf

        events = display.poll(until, finely=scene.timed)
        for event in events:
            self._dispatch(event)
        # A stream of events must never hold back a flip that is due.
        if events and (not self.running or self.scene is not scene or display.now() < until):
            return
        if flip_due:
            self._flip(scene, period)
        elif events:
            return
        elif keeper and idle_at < scene.deadline:
            self._still_since = math.inf
            keeper.idle()
        else:
            scene.time_up()

    def _flip(self, scene: Scene, period: float | None) -> None:
        changed, self._shown = scene.picture is not self._shown, scene.picture
        time = self.display.flip(scene.picture)
        if changed:
            self._still_since = time
        self._clock.flipped(time, period)
        scene.flipped(time)

    def _set_mode(self) -> None:
        self._typing = self.scene.typing
        self.display.set_mode(timed=self.scene.timed, typing=self._typing)

    def _dispatch(self, event: Event) -> None:
        if not self._echoes.accepts(event):
            return
        if isinstance(event, KeyPress | Tap | Scroll):  # a pointer can drift by itself
            self._still_since = event.time
        elif isinstance(event, WindowEvent):
            if event.what == "closed" and self.keeper is None:
                self.on_close()
                self.quit()
            elif event.what == "resized":
                self.scene.lay_out(self.display.size)
            elif event.what == "exposed" and self._shown and not self.scene.flipping:
                self.display.flip(self._shown)
        self.scene.handle(event)

"""The only loop: input, scene, display list, flip."""

import gc
import math
from collections.abc import Callable

from cogkiosk.display.base import Display
from cogkiosk.display.clock import FrameClock
from cogkiosk.display.events import EchoFilter, Event, WindowEvent
from cogkiosk.display.items import Picture
from cogkiosk.scenes.scene import Scene


class App:
    scene: Scene

    def __init__(self, display: Display) -> None:
        self.display = display
        self.running = True
        self.on_close: Callable[[], None] = lambda: None  # when the window is closed
        self._clock = FrameClock()
        self._echoes = EchoFilter()
        self._shown: Picture | None = None
        self._typing = False

    def show(self, scene: Scene) -> None:
        self.scene = scene
        scene.lay_out(self.display.size)
        self._set_mode()
        # A full collection can take longer than a frame.
        (gc.disable if scene.timed else gc.enable)()

    def quit(self) -> None:
        self.running = False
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
        scene, display = self.scene, self.display
        if scene.typing != self._typing:
            self._set_mode()
        period = None
        flip_due = scene.flipping or scene.picture is not self._shown
        if not flip_due:
            until = scene.deadline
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
            self._shown = scene.picture
            time = display.flip(scene.picture)
            self._clock.flipped(time, period)
            scene.flipped(time)
        elif not events:
            scene.time_up()

    def _set_mode(self) -> None:
        self._typing = self.scene.typing
        self.display.set_mode(timed=self.scene.timed, typing=self._typing)

    def _dispatch(self, event: Event) -> None:
        if not self._echoes.accepts(event):
            return
        if isinstance(event, WindowEvent):
            if event.what == "closed":
                self.on_close()
                self.quit()
            elif event.what == "resized":
                self.scene.lay_out(self.display.size)
            elif event.what == "exposed":
                self._shown = None
        self.scene.handle(event)

"""Checking this computer: its timing, its keys and touch screen, and its screen's size."""

from dataclasses import replace

from cogkiosk.display.clock import Timing
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.scenes.checks import Calibration, InputCheck
from cogkiosk.scenes.frame_plot import frame_plot_page
from cogkiosk.scenes.timing_check import PROBLEMS, TimingCheck
from cogkiosk.site.calibration import likely_density, measured_density, remember_density


class Checks:
    def __init__(self, kiosk: Kiosk, back: Do) -> None:
        self._kiosk, self._back = kiosk, back

    def show(self) -> None:
        kiosk, t, size = self._kiosk, self._kiosk.t, self._kiosk.app.display.size
        options = [
            (t("Timing"), self._timing),
            (t("Touch and key check"), lambda: kiosk.app.show(InputCheck(t, self.show))),
            (t("Screen size"), self._calibrate),
        ]
        if density := measured_density(kiosk.disk.database, size):
            lead = t("The screen is {mm} mm wide.", mm=t.number(size[0] / density))
        else:
            lead = t("Measure the screen size, so that runs record stimulus sizes in degrees.")
        kiosk.choose("checks", t("Check this computer"), options, self._back, lead=lead)

    def _timing(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t

        def on_verdict(timing: Timing) -> None:
            rate = t("{rate} Hz", rate=t.number(timing.refresh_hz, 2))
            page = frame_plot_page(t, t("Timing"), {rate: check.intervals}, self.show)
            headline = t("Precise timing") if timing.precise else t("Less precise timing")
            lead = t(PROBLEMS[timing.problem]) if timing.problem else ""
            kiosk.show(replace(page, headline=headline, lead=lead))

        check = TimingCheck(t, kiosk.app.display.imitates_vsync, on_verdict, self.show)
        kiosk.app.show(check)

    def _calibrate(self) -> None:
        kiosk, database = self._kiosk, self._kiosk.disk.database

        def save(density: float) -> None:
            remember_density(database, kiosk.app.display.size, density)
            self.show()

        density = likely_density(database, kiosk.app.display.size)
        kiosk.app.show(Calibration(kiosk.t, density, save, self.show))

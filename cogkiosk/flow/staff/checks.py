"""Checking this computer: its timing, its keys and touch screen, and its screen's size."""

from dataclasses import replace
from functools import partial

from cogkiosk.display.clock import Timing
from cogkiosk.flow.comfort import on_or_off
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.set_up import save_settings
from cogkiosk.flow.staff.options import number_field
from cogkiosk.scenes.checks import Calibration, InputCheck
from cogkiosk.scenes.chooser import Option
from cogkiosk.scenes.frame_plot import frame_plot_page
from cogkiosk.scenes.timing_check import PROBLEMS, TimingCheck
from cogkiosk.site.calibration import likely_density, measured_density, remember_density


class Checks:
    def __init__(self, kiosk: Kiosk, back: Do) -> None:
        self._kiosk, self._back = kiosk, back

    def show(self) -> None:
        kiosk, t, size = self._kiosk, self._kiosk.t, self._kiosk.app.display.size
        settings, again = kiosk.settings, self.show
        switched = replace(settings, photodiode_patch=not settings.photodiode_patch)
        patch = on_or_off(t, t("Corner patch for a photodiode"), settings.photodiode_patch)
        delay = number_field(kiosk, "display_delay_ms", t("Measured display delay (ms)"), again)
        options: list[Option] = [
            (t("Timing"), self._timing),
            (t("Touch and key check"), lambda: kiosk.app.show(InputCheck(t, self.show))),
            (t("Screen size"), self._calibrate),
            (patch, partial(save_settings, kiosk, switched, again, again)),
            (delay.summary, partial(delay.edit, kiosk, again)),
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

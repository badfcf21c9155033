"""What a person may change to suit themselves: the language, the text size and the contrast."""

from functools import partial

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.i18n.words import Words, language_name
from cogkiosk.site.calibration import likely_density
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.look import Look, zoom_for_large_text


def on_or_off(t: Words, label: str, state: object) -> str:
    return label + ": " + (t("on") if state else t("off"))


def actions(kiosk: Kiosk, back: Do) -> list[Action]:
    return [
        Action(kiosk.t("Language"), partial(choose_language, kiosk, back), "8"),
        Action(kiosk.t("Easier to read"), partial(choose_look, kiosk, back), "9"),
    ]


def choose_language(kiosk: Kiosk, back: Do) -> None:
    def switch(code: str) -> None:
        kiosk.t = kiosk.languages.words(code)
        _remember(kiosk, "language", code)
        back()

    codes = kiosk.languages.codes
    options = [(language_name(code), partial(switch, code)) for code in codes]
    kiosk.choose("language", kiosk.t("Language"), options, back, codes.index(kiosk.t.code))


def choose_look(kiosk: Kiosk, back: Do, current: int = -1) -> None:
    t, (zoom, contrast) = kiosk.t, kiosk.app.look

    def switch(place: int, large: bool, high_contrast: bool) -> None:
        set_look(kiosk, large, high_contrast)
        _remember(kiosk, "look", " ".join(["large"] * large + ["contrast"] * high_contrast))
        choose_look(kiosk, back, place)

    options = [
        (on_or_off(t, t("Larger text"), zoom), partial(switch, 0, not zoom, contrast)),
        (on_or_off(t, t("High contrast"), contrast), partial(switch, 1, bool(zoom), not contrast)),
    ]
    kiosk.choose("look", t("Easier to read"), options, back, current)


def restore_look(kiosk: Kiosk) -> None:
    if not kiosk.settings.locked and (look := kiosk.disk.database.preference("look")):
        set_look(kiosk, "large" in look, "contrast" in look)


def set_look(kiosk: Kiosk, large: bool, high_contrast: bool) -> None:
    density = likely_density(kiosk.disk.database, kiosk.app.display.size)
    kiosk.app.look = Look(zoom_for_large_text(density) if large else 0, high_contrast)


def _remember(kiosk: Kiosk, name: str, value: str) -> None:
    if not kiosk.settings.locked:  # there, the choice ends with the visit
        kiosk.disk.database.remember(name, value)

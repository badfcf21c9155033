"""Asking for the staff PIN, and for a new one."""

from collections.abc import Callable

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.i18n.words import Words
from cogkiosk.scenes.number_entry import NumberEntry
from cogkiosk.site.pins import LONGEST_PIN, SHORTEST_PIN, hash_pin, is_pin, pin_matches
from cogkiosk.site.throttle import Throttle


def wait_text(t: Words, seconds: int) -> str:
    return t("Too many wrong tries. Wait {seconds} s.", seconds=seconds)


def ask_for_pin(kiosk: Kiosk, throttle: Throttle, then: Do, back: Do) -> None:
    t = kiosk.t

    def check(pin: str) -> str | None:
        if seconds := throttle.wait_s(kiosk.now()):
            return wait_text(t, seconds)
        if is_pin(pin):
            throttle.trying(kiosk.now())
            if pin_matches(pin, kiosk.settings.pin):
                throttle.succeeded(forgive_all=True)
                then()
                return None
        return t("That is not the PIN.")

    lead = t("For staff only. The right PIN ends the present visit.")
    kiosk.app.show(NumberEntry(t, t("Staff PIN"), lead, check, back, LONGEST_PIN, secret=True))


def ask_for_new_pin(kiosk: Kiosk, then: Callable[[str], None], back: Do) -> None:
    """`then` is given its hash."""
    t = kiosk.t
    rule = t("Use {fewest} to {most} digits.", fewest=SHORTEST_PIN, most=LONGEST_PIN)

    def entry(headline: str, lead: str, accept: Callable[[str], str | None]) -> None:
        kiosk.app.show(NumberEntry(t, headline, lead, accept, back, LONGEST_PIN, secret=True))

    def first(pin: str) -> str | None:
        def second(again: str) -> None:
            if again == pin:
                then(hash_pin(pin))
            else:
                entry(t("Choose a staff PIN"), t("The two PINs differed. Start again."), first)

        if not is_pin(pin):
            return rule
        entry(t("Type the PIN once more"), t("Without it, nobody can close the program."), second)
        return None

    entry(t("Choose a staff PIN"), rule, first)

"""Choosing, adding, renaming and deleting profiles."""

from functools import partial

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.run.records import Profile
from cogkiosk.scenes.chooser import choose
from cogkiosk.scenes.text_entry import TextEntry
from cogkiosk.storage.profiles import GUEST
from cogkiosk.ui.canvas import Action


class People:
    def __init__(self, kiosk: Kiosk, chosen: Do, back: Do) -> None:
        self._kiosk, self._chosen, self._back = kiosk, chosen, back
        self._profiles = kiosk.store.profiles

    def show(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        self._profiles.find_or_add(GUEST)
        profiles = self._profiles.listed()
        options = [(kiosk.name_of(profile), partial(self._pick, profile)) for profile in profiles]
        actions = [
            Action(t("Back"), self._back, "Esc"),
            Action(t("New profile"), partial(self._ask_for_name, None), "7"),
        ]
        if kiosk.profile.participant != GUEST:
            actions.append(Action(t("Rename"), partial(self._ask_for_name, kiosk.profile), "8"))
            actions.append(Action(t("Delete"), self._ask_to_delete, "9"))
        current = profiles.index(kiosk.profile)
        choose(t, "profiles", t("Who is taking the tests?"), options, current, actions, kiosk.show)

    def _pick(self, profile: Profile) -> None:
        self._kiosk.profile = profile
        self._kiosk.store.database.remember("participant", profile.participant)
        self._chosen()

    def _ask_for_name(self, profile: Profile | None) -> None:
        kiosk, t = self._kiosk, self._kiosk.t

        def save(name: str) -> str | None:
            others = [other for other in self._profiles.all() if other != profile]
            taken = {text.casefold() for o in others for text in (kiosk.name_of(o), o.participant)}
            if not name:
                return t("Type a name first.")
            if name.casefold() in taken:
                return t("There is already a profile with this name.")
            profiles = self._profiles
            self._pick(profiles.rename(profile, name) if profile else profiles.add_named(name))
            return None

        lead = t("A nickname will do. It stays on this computer.")
        text = profile.name if profile else ""
        kiosk.app.show(TextEntry(t, t("What is your name?"), lead, text, save, self.show))

    def _ask_to_delete(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t

        def delete() -> None:
            self._profiles.delete(kiosk.profile)
            self._pick(self._profiles.find_or_add(GUEST))

        text = t("All results of {name} will be gone for good.", name=kiosk.name_of(kiosk.profile))
        kiosk.confirm(t("Delete this profile?"), text, t("Delete"), delete, self.show)

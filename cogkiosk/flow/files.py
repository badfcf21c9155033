"""Choosing a folder or a file, by touch or keys, without the system's dialogs."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from platformdirs import user_documents_path

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.i18n.words import msg
from cogkiosk.scenes.chooser import choose
from cogkiosk.ui.canvas import Action

CHECK_THE_DRIVE = msg("Nothing was saved. Check that the drive is plugged in and has room.")


class PathChooser:
    """With no `suffixes` it chooses a folder. A visitor at a locked kiosk gets USB drives alone."""

    def __init__(
        self,
        kiosk: Kiosk,
        then: Callable[[Path], None],
        back: Do,
        suffixes: Collection[str] = (),
    ) -> None:
        self._kiosk, self._then, self._back, self._suffixes = kiosk, then, back, suffixes

    def show(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        places = [(t("USB drive {name}", name=_name(drive)), drive) for drive in kiosk.drives()]
        if kiosk.trusted:
            if chosen := kiosk.settings.export_folder:
                places.append((chosen, Path(chosen)))
            places += [(t("Documents"), user_documents_path()), (t("Home folder"), Path.home())]
            places.append((t("The data folder"), kiosk.folder))
        options = [
            (
                label,
                partial(self._open, path, self.show) if kiosk.trusted else partial(self._use, path),
            )
            for label, path in places
            if os.path.isdir(path)  # noqa: PTH112  # Path's raises where it may not look
        ]
        actions = [Action(t("Back"), self._back, "Esc"), Action(t("Look again"), self.show, "9")]
        headline = t("Where is the file?") if self._suffixes else t("Where should it go?")
        lead = t("To use a USB drive, plug it in and look again.")
        choose(t, "places", headline, options, -1, actions, kiosk.show, lead=lead)

    def _use(self, folder: Path) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        if os.path.isdir(folder):  # noqa: PTH112
            self._then(folder)
        else:  # it would be made anew, on the computer's own disk
            kiosk.failed([t(CHECK_THE_DRIVE)], self.show)

    def _open(self, folder: Path, up: Do) -> None:
        t, here = self._kiosk.t, partial(self._open, folder, up)
        files, folders = [], []
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name.casefold()):
                path = Path(entry.path)
                if entry.name.startswith("."):
                    continue
                if entry.is_dir():
                    folders.append((f"{_name(path)} /", partial(self._open, path, here)))
                elif path.suffix.lower() in self._suffixes:
                    files.append((_name(path), partial(self._then, path)))
        actions = [Action(t("Back"), up, "Esc")]
        if not self._suffixes:
            actions.append(Action(t("Use this folder"), partial(self._use, folder), "9"))
        headline = t("Choose a file") if self._suffixes else t("Choose a folder")
        show, lead = self._kiosk.show, _readable(str(folder))[-120:]
        choose(t, "folder", headline, [*files, *folders], -1, actions, show, 8, lead=lead)


def _name(path: Path) -> str:
    return _readable(path.name or str(path))


def _readable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)

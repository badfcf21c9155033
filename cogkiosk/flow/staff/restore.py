"""Going back to a backup, after seeing what that would change."""

from functools import partial
from pathlib import Path

from cogkiosk.app import Flow
from cogkiosk.flow.dialogs import tell, work
from cogkiosk.flow.files import choose_path
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.i18n.words import Words
from cogkiosk.scenes.chooser import Chooser, Option
from cogkiosk.scenes.menu import Menu
from cogkiosk.storage.daily_backups import daily_backups, other_copies
from cogkiosk.storage.merge_many import SUFFIXES
from cogkiosk.storage.rescue import day_of
from cogkiosk.storage.restore import Differences, preview, restore
from cogkiosk.textfiles import showable
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column, Grid, Node
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import Card
from cogkiosk.ui.text import Label

_MOST_NAMED = 6


def go_back_to_a_backup(kiosk: Kiosk) -> Flow[bool]:
    t, folder, headline = kiosk.t, kiosk.folder, kiosk.t("Go back to a backup")
    while file := (yield from _choose_backup(kiosk)):
        changes = yield from work(t, headline, partial(preview, folder, file))
        if not (changes and (yield Menu(_page(t, file, changes.result), guarded=True))):
            continue
        job = partial(restore, folder, file, kiosk.now().date())
        if done := (yield from work(t, headline, job)):
            kiosk.note("restore")
            texts = t("The history as it was is kept here"), str(done.result)
            advice = t("Merge it in to get back what went. Delete it when it is no longer needed.")
            yield from tell(t, "restored", t("The backup is in use"), *texts, advice)
            return True
    return False


def _choose_backup(kiosk: Kiosk) -> Flow[Path | None]:
    t = kiosk.t
    options: list[Option] = [(t.date(day_of(file)), file) for file in daily_backups(kiosk.folder)]
    options += [(file.name, file) for file in other_copies(kiosk.folder)]
    other = Action(t("Another file"), True, "9")
    lead = t("The newest comes first. You will see what would change before anything does.")
    while True:
        choice = yield Chooser(
            t, "restore", t("Go back to a backup"), options, [other], lead=lead, per_page=8
        )
        file: Path | None = (yield from choose_path(kiosk, SUFFIXES)) if choice is True else choice
        if file or not choice:
            return file


def _page(t: Words, file: Path, changes: Differences) -> Page:
    def card(label: str, count: int, ids: list[str] | None = None) -> Node:
        named = ", ".join((ids or [])[:_MOST_NAMED]) + " …" * (len(ids or []) > _MOST_NAMED)
        lines = [Label(label, theme.CAPTION), Label(t.number(count), theme.HEADLINE), Label(named)]
        return Card(Column(lines, 6))

    cards = [
        card(t("Runs that come back"), changes.runs_back),
        card(t("Runs that go"), changes.runs_gone),
        card(t("People who come back"), len(changes.people_back), changes.people_back),
        card(t("People who go"), len(changes.people_gone), changes.people_gone),
    ]
    parts: list[Node] = [Grid(cards, 2, 1)]
    if changes.damaged:
        count = t.number(len(changes.damaged))
        parts.append(
            Label(t("Left out, since they are damaged: {count}", count=count), theme.WARNING)
        )
    return Page(
        "restore-preview",
        t("Go back to this backup?"),
        Column([*parts, SPRING]),
        [Action(t("Go back to it"), True, "1")],
        Action(t("Cancel"), False, "Esc"),
        eyebrow=showable(file.name),
        lead=t("Later changes and deletions are undone. The present history is kept aside."),
    )

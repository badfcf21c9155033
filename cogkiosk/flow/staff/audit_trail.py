"""The audit trail, newest first."""

from cogkiosk.app import Flow
from cogkiosk.flow.dialogs import tell
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.staff.frame import Section, section_page
from cogkiosk.i18n.words import Words, msg
from cogkiosk.scenes.lists import TableScene
from cogkiosk.storage import audit
from cogkiosk.storage.audit import AuditEntry, Deed
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.list_table import TableRow, cell

_DEEDS: dict[Deed | str, str] = {
    "import": msg("List imported"),
    "add": msg("Person added"),
    "edit": msg("Details changed"),
    "rename": msg("ID changed"),
    "join": msg("People joined"),
    "withdraw": msg("Withdrawn"),
    "reinstate": msg("Withdrawal taken back"),
    "delete": msg("Person deleted"),
    "consent": msg("Consent given"),
    "decline": msg("Consent declined"),
    "skip": msg("Test skipped"),
    "stop": msg("Tests stopped"),
    "exclude": msg("Run excluded"),
    "include": msg("Run included"),
    "move": msg("Run moved"),
    "delete-run": msg("Run deleted"),
    "expire": msg("Old runs deleted"),
    "settings": msg("Settings changed"),
    "export": msg("Exported"),
    "backup": msg("Backup saved"),
    "merge": msg("Merged"),
    "restore": msg("Backup restored"),
}
_UNNAMED = (audit.STAFF, audit.PARTICIPANT, audit.COMMAND, audit.SETTINGS_FILE, audit.RETENTION)
_LONGEST_DETAIL = 400


def show_trail(kiosk: Kiosk) -> Flow[None]:
    t, database, scene = kiosk.t, kiosk.store.database, None
    while True:
        scene = TableScene(
            t,
            section_page(kiosk, Section.AUDIT, "audit"),
            [
                (t("When"), 1.45),
                (t("What"), 1.3),
                (t("Who"), 0.85),
                (t("ID"), 0.7),
                (t("Why"), 1.3),
            ],
            lambda count, skipped: [_row(t, own) for own in audit.newest(database, count, skipped)],
            if_empty=t("Nothing has been done yet."),
            after=scene,
            per_page=8,
        )
        yield from (yield scene)


def _row(t: Words, entry: AuditEntry) -> TableRow:
    deed = t(_DEEDS.get(entry.action, entry.action))
    who, when = t(entry.who) if entry.who in _UNNAMED else entry.who, t.moment(entry.time)
    detail = entry.detail[:_LONGEST_DETAIL] + "…" * (len(entry.detail) > _LONGEST_DETAIL)
    texts = [
        " · ".join([when, who, entry.kiosk]),
        " · ".join(filter(None, [entry.participant, entry.visit, detail])),
        entry.reason and f"“{entry.reason}”",
    ]
    cells = [cell(when), cell(deed, strong=True), cell(who), cell(entry.participant)]
    action = Action(deed, tell(t, "audit-entry", deed, *filter(None, texts)))
    return TableRow(action, [*cells, cell(entry.reason)])

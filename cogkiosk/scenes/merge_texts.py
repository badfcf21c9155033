"""What a merge has to say about one person."""

from cogkiosk.files.cells import listed
from cogkiosk.i18n.words import Words, msg
from cogkiosk.run.records import Profile
from cogkiosk.site.study import Study
from cogkiosk.storage.merge_report import Finding, Kind
from cogkiosk.storage.reader import Reader
from cogkiosk.storage.selection import stored_visits

_TEXTS: dict[Kind, str] = {
    "kept-apart": msg("Kept apart from {other}, who has the same ID but may be someone else."),
    "two-names": msg("Each kiosk had changed this name, so both are kept."),
    "unsure": msg("These runs could be either of two people’s. Move each to the right one."),
    "two-values": msg("The kiosks disagreed about {about}. Check the value that was kept."),
    "two-corrections": msg("Both kiosks had corrected a run of {about}. The later one holds."),
    "deleted-there": msg("Deleted on the other kiosk, and still here."),
    "deleted-here": msg("Deleted here, but the other kiosk had more runs. They came with no name."),
    "withdrawn-there": msg("Withdrawn on the other kiosk, and now here too."),
    "new-id": msg("The other kiosk has changed this ID from {about}."),
    "unmatched": msg("Matched nobody here, and was added."),
}


def unplanned_visits(t: Words, history: Reader, study: Study) -> list[str]:
    """The other kiosk's study may spell a visit differently, which would split it in two."""
    planned = [visit.name for visit in study.visits]
    others = [name for name in stored_visits(history) if name not in planned]
    text = t("Some runs belong to visits that this study lacks: {names}", names=listed(others, 5))
    return [text] * bool(planned and others)


def finding_text(t: Words, finding: Finding, other: Profile | None) -> str:
    kind = "kept-apart" if other else finding.kind
    return t(_TEXTS[kind], other=other.label if other else "", about=finding.about[:60])

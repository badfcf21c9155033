from typing import Any

from cogkiosk.i18n.words import msg
from cogkiosk.run.dictionary import Dictionary
from cogkiosk.run.report import Headline
from cogkiosk.run.squares import FIELD
from cogkiosk.run.task import Analysis, Form, Task
from cogkiosk.tasks.change_detection import observer, procedure, texts


def _dictionary() -> Dictionary:
    from cogkiosk.tasks.change_detection.dictionary import DICTIONARY

    return DICTIONARY


def _analysis() -> Analysis[Any]:
    from cogkiosk.tasks.change_detection import report, scoring

    return Analysis(scoring.COLUMNS, scoring.score, report.report)


TASK = Task(
    name="change-detection",
    version=1,
    place=1,
    title=msg("Visual memory"),
    question=msg("How many things can you hold in mind at once?"),
    icon=texts.ICON,
    instructions=texts.instructions,
    explanation=texts.explanation,
    field=FIELD,
    forms=(Form("standard", msg("Standard"), minutes=6, plan=procedure.plan, break_every=60),),
    practice=procedure.practice,
    trial=procedure.trial,
    feedback=texts.feedback,
    columns=procedure.COLUMNS,
    dictionary=_dictionary,
    headline=Headline("kmax", msg("Capacity K"), decimals=1, scale=(0, 8)),
    analysis=_analysis,
    observer=observer.OBSERVER,
)

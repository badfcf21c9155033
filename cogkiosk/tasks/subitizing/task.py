from typing import Any

from cogkiosk.i18n.words import msg
from cogkiosk.run.dictionary import Dictionary
from cogkiosk.run.report import Headline
from cogkiosk.run.task import Analysis, Form, Task
from cogkiosk.tasks.subitizing import observer, procedure, texts


def _dictionary() -> Dictionary:
    from cogkiosk.tasks.subitizing.dictionary import DICTIONARY

    return DICTIONARY


def _analysis() -> Analysis[Any]:
    from cogkiosk.tasks.subitizing import report, scoring

    return Analysis(scoring.COLUMNS, scoring.score, report.report)


TASK = Task(
    name="subitizing",
    version=1,
    place=3,
    title=msg("At a glance"),
    question=msg("How many dots can you take in without counting?"),
    icon=texts.ICON,
    instructions=texts.instructions,
    explanation=texts.explanation,
    field=procedure.FIELD,
    forms=(Form("standard", msg("Standard"), minutes=4, plan=procedure.plan, break_every=72),),
    practice=procedure.practice,
    trial=procedure.trial,
    feedback=texts.feedback,
    columns=procedure.COLUMNS,
    dictionary=_dictionary,
    headline=Headline("range", msg("Subitizing range"), decimals=1, scale=(0, 8)),
    analysis=_analysis,
    observer=observer.OBSERVER,
)

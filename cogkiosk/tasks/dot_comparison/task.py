from functools import partial
from typing import Any

from cogkiosk.i18n.words import msg
from cogkiosk.run.dictionary import Dictionary
from cogkiosk.run.report import Headline
from cogkiosk.run.task import Analysis, Form, Task
from cogkiosk.tasks.dot_comparison import adaptive_form, observer, procedure, texts


def _dictionary() -> Dictionary:
    from cogkiosk.tasks.dot_comparison.dictionary import DICTIONARY

    return DICTIONARY


def _analysis() -> Analysis[Any]:
    from cogkiosk.tasks.dot_comparison import report, scoring

    return Analysis(scoring.COLUMNS, scoring.score, report.report)


TASK = Task(
    name="dot-comparison",
    version=1,
    place=2,
    title=msg("Number sense"),
    question=msg("Which colour has more dots, with no time to count?"),
    icon=texts.ICON,
    instructions=texts.instructions,
    explanation=texts.explanation,
    follow_up="subitizing",
    field=procedure.FIELD,
    forms=(
        Form("short", msg("Short"), minutes=6, plan=partial(procedure.plan, 160), break_every=80),
        Form("long", msg("Long"), minutes=13, plan=partial(procedure.plan, 400), break_every=100),
        Form(
            "adaptive",
            msg("Adaptive"),
            minutes=6,
            plan=adaptive_form.plan,
            break_every=80,
            trial=adaptive_form.trial,
        ),
    ),
    practice=procedure.practice,
    trial=procedure.trial,
    feedback=texts.feedback,
    columns=procedure.COLUMNS,
    dictionary=_dictionary,
    headline=Headline("w", msg("Weber fraction w"), decimals=2, scale=(0, 0.6)),
    analysis=_analysis,
    observer=observer.OBSERVER,
)

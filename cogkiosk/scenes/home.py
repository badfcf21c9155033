"""The first screen: a card for each test."""

from collections.abc import Callable, Sequence
from functools import partial

from cogkiosk.i18n.words import Words
from cogkiosk.run.task import Form, Task
from cogkiosk.ui import theme
from cogkiosk.ui.buttons import KeyCap, Pressable
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column, Grid, Grow, Middle, Node, Row
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import Card, illustration
from cogkiosk.ui.text import Label


def home_page(
    t: Words, tasks: Sequence[Task], who: str, start: Callable[[Task], None], more: Sequence[Action]
) -> Page:
    cards = [_card(t, task, str(key), partial(start, task)) for key, task in enumerate(tasks, 1)]
    return Page(
        "home",
        t("What would you like to measure?"),
        Column([Grid(cards, 2 if len(cards) <= 4 else 3, 1), SPRING], 0),
        more,
        eyebrow=t("Profile: {name}", name=who),
        lead=t(
            "Short tests of memory, number sense and attention. None of them is a medical test."
        ),
    )


def duration_text(t: Words, form: Form) -> str:
    return t.plural("About {n} minute", "About {n} minutes", form.minutes)


def _card(t: Words, task: Task, key: str, start: Callable[[], None]) -> Node:
    icon = Column([illustration(task.icon, theme.ACCENT_PALE, 132)])
    words = Column([Label(t(task.title), theme.TITLE), Label(t(task.question))], 6)
    duration = Middle(Label(duration_text(t, task.forms[0]), theme.EYEBROW))
    inside = Column([Grow(Row([icon, Grow(words)], 22)), Row([Grow(duration), KeyCap(key)])], 14)
    return Pressable(Card(inside, 26, 24), Action(t(task.title), start, key))

"""Pages that say one thing, and offer a way on."""

from collections.abc import Callable, Sequence

from cogkiosk.i18n.words import Words
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column, Node
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import Card
from cogkiosk.ui.text import paragraphs

Do = Callable[[], None]


def notice_body(texts: Sequence[str], *extras: Node) -> Node:
    style = theme.READING._replace(size=28)
    return Column([Card(Column([paragraphs(texts, style), *extras]), 40, 40), SPRING], 0)


def notice(
    name: str, headline: str, texts: Sequence[str], primary: Action, *actions: Action
) -> Page:
    readable = [text.encode(errors="replace").decode() for text in texts]  # a path may be no text
    return Page(name, headline, notice_body(readable), actions, primary)


def confirmation(t: Words, headline: str, text: str, label: str, do: Do, back: Do) -> Page:
    """The harmless answer has the focus."""
    cancel = Action(t("Cancel"), back, "Esc")
    return Page("confirm", headline, notice_body([text]), [Action(label, do, "1")], cancel)

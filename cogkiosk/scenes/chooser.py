"""A page for picking one of a list: a language, a profile, a form."""

from collections.abc import Callable, Sequence

from cogkiosk.i18n.words import Words
from cogkiosk.ui.buttons import list_entry
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column, Grid, Node
from cogkiosk.ui.page import Page

Option = tuple[str, Callable[[], object]]


def choose(
    t: Words,
    name: str,
    headline: str,
    options: Sequence[Option],
    current: int,
    actions: Sequence[Action],
    show: Callable[[Page], None],
    per_page: int = 6,
    above: Sequence[Node] = (),
    lead: str = "",
) -> None:
    """Show the page of `options` that holds the `current` one. Their keys count from 1."""

    def show_from(first: int) -> None:
        entries = [
            list_entry(Action(label, do, str(place + 1)), selected=first + place == current)
            for place, (label, do) in enumerate(options[first : first + per_page])
        ]
        footer = list(actions)
        if len(options) > per_page:
            following = first + per_page if first + per_page < len(options) else 0
            footer.append(Action(t("More"), lambda: show_from(following), "0"))
        body = Column([Column([*above, Grid(entries, 2, 1, gap=18)]), SPRING], 0)
        focus = str(current - first + 1) if 0 <= current - first < len(entries) else "1"
        show(Page(name, headline, body, footer, lead=lead, focus=focus))

    show_from(max(0, current - current % per_page))


def paging(t: Words, page: int, more: bool, show: Callable[[int], None]) -> list[Action]:
    """For a list that is too long to be read whole."""
    earlier = [Action(t("Previous"), lambda: show(page - 1), "9")] * (page > 0)
    return earlier + [Action(t("More"), lambda: show(page + 1), "0")] * more

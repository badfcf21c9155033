"""How long work reports on itself."""

from collections.abc import Callable

# Is told how many steps are done, and of how many. It may raise `CancelledError`.
Progress = Callable[[int, int], None]


class CancelledError(Exception):
    """Whoever waited for the work no longer wants it."""


def unwatched(done: int, total: int) -> None:
    pass

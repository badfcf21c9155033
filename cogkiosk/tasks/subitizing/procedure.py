"""Which trials a run has, and how each one goes."""

from random import Random
from typing import NamedTuple

from cogkiosk.display.items import Box, Disc, Items, Rect
from cogkiosk.run.scatter import scatter
from cogkiosk.run.steps import EMPTY, Ask, Choice, Flash, Show, Trial, TrialContext, cross

FIELD, INK = "#D2D2D2", "#202020"
COUNTS = range(1, 10)
TRIALS_PER_COUNT = 8
DIAMETER = 0.06
SPACING = 2 * DIAMETER
REACH = 0.4  # the dots stay near enough to the middle to be seen in one look
MASK_CELLS = 18
CROSS = cross()
CHOICES = tuple(Choice(count, str(count), str(count)) for count in COUNTS)

COLUMNS = ("count", "response", "correct", "rt_ms")


class Condition(NamedTuple):
    count: int  # type: ignore[assignment]  # the column's name hides tuple.count, which is unused


def plan(random: Random) -> list[Condition]:
    conditions = [Condition(count) for count in COUNTS] * TRIALS_PER_COUNT
    return random.sample(conditions, len(conditions))


def practice(random: Random) -> list[Condition]:
    return [Condition(count) for count in random.sample(COUNTS, len(COUNTS))]


def trial(condition: Condition, context: TrialContext) -> Trial:
    places = scatter(context.random, [SPACING / 2] * condition.count, REACH)
    dots = tuple(Disc(x, y, DIAMETER, INK) for x, y in places)
    pattern = mask(context.random)

    yield Show(CROSS, ms=500)
    yield Show(EMPTY, ms=250)
    answer = yield Ask(EMPTY, CHOICES, first=(Flash(dots, ms=350), Show(pattern, ms=100)))

    return {
        "count": condition.count,
        "response": answer.choice,
        "correct": int(answer.choice == condition.count),
        "rt_ms": answer.rt_ms,
    }


def mask(random: Random) -> Items:
    """Random dark squares, a little smaller than a dot, wherever a dot could have been."""
    side = 2 * REACH / MASK_CELLS
    cells = random.sample(range(MASK_CELLS**2), MASK_CELLS**2 // 2)
    corners = [divmod(cell, MASK_CELLS) for cell in cells]
    # They overlap a little, so that rounding to pixels leaves no seams.
    size = side + 0.003
    return tuple(
        [Box(Rect(x * side - REACH, y * side - REACH, size, size), INK) for x, y in corners]
    )

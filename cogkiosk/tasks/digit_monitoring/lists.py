"""Lists of digits that are equally hard: their targets and lures are counted out exactly.

A numbered list must never change, so only `Random.random` is used: it alone is promised to give
the same values in every version of Python.
"""

from collections.abc import Sequence
from random import Random

FEWEST_DIGITS, MOST_DIGITS = 10, 2000
_TARGETS_AT_STANDARD_LENGTHS = {76: 18, 152: 37}
_LURE_SHARE = 7 / 76


def is_target(digits: Sequence[int], place: int) -> bool:
    return _parities(digits, place) == [0, 1, 0]


def is_lure(digits: Sequence[int], place: int) -> bool:
    """Odd, odd, even: it looks like a target to someone who remembers only two digits."""
    return _parities(digits, place) == [1, 1, 0]


def _parities(digits: Sequence[int], place: int) -> list[int]:
    return [digit % 2 for digit in digits[max(0, place - 2) : place + 1]]


def numbered(number: int, length: int) -> list[int]:
    return fresh(length, Random(number * (MOST_DIGITS + 1) + length))


def fresh(length: int, random: Random) -> list[int]:
    def pick(count: int) -> int:
        return int(random.random() * count)

    targets = _TARGETS_AT_STANDARD_LENGTHS.get(length, int(length / 4 + 0.5))
    lures = int(length * _LURE_SHARE + 0.5)
    # Runs of odd and of even digits alternate. Between evens, a single odd digit makes a target
    # and a longer run a lure.
    inner = sorted([1] * targets + [2] * lures, key=lambda _: random.random())
    runs = [pick(2), 1, *(run for odd in inner for run in (odd, 1)), 0]
    if sum(runs) > length:
        runs[0] = 0
    can_grow = [place for place in range(1, len(runs)) if place % 2 or runs[place] != 1]
    for _ in range(length - sum(runs)):
        runs[can_grow[pick(len(can_grow))]] += 1

    digits = [0]
    for place, run in enumerate(runs):
        for _ in range(run):
            allowed = [digit for digit in range(1 + place % 2, 9, 2) if digit != digits[-1]]
            digits.append(allowed[pick(len(allowed))])
    return digits[1:]

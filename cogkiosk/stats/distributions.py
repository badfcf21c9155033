"""The three distribution functions that scoring needs.

Importing scipy for them would take the kiosk to its memory limit of 200 MB. The tests hold each
one against scipy's.
"""

import math
from statistics import NormalDist

import numpy as np

from cogkiosk.stats.likelihood import Array

_erfc = np.vectorize(math.erfc, otypes=[float])


def normal_cdf(z: Array) -> Array:
    return np.asarray(_erfc(-z / math.sqrt(2)) / 2)


def t_critical_95(degrees: float) -> float:
    """Student's two-sided 95% point, from 5 degrees of freedom up (Abramowitz & Stegun 26.7.5)."""
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / degrees**power for power, term in enumerate(terms, 1))


def coin_tail(heads: int, tosses: int) -> float:
    """The chance of at least `heads` with a fair coin."""
    scale = math.lgamma(tosses + 1) - tosses * math.log(2)
    ways = (math.lgamma(n + 1) + math.lgamma(tosses - n + 1) for n in range(heads, tosses + 1))
    return sum(math.exp(scale - way) for way in ways)

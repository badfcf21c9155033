"""Least squares for f(x) = a + b / (1 + exp(-k (x - x0))), with b >= 0.

For fixed x0 and k the fit is linear, and the best shape is the one that correlates most with the
data. So one matrix product fits many data sets to a whole grid of shapes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cogkiosk.stats.likelihood import Array

_MIDPOINTS = np.linspace(1, 9, 161)
_STEEPNESSES = np.geomspace(0.1, 10, 64)


def _logistic(x: ArrayLike) -> Array:
    return np.asarray((1 + np.tanh(np.divide(x, 2))) / 2)


def _bend(midpoint: Array | float, steepness: Array | float) -> Array:
    """x0 - (f(x0) - f(0)) / f'(x0), in which a and b cancel."""
    return midpoint - (0.5 - _logistic(-steepness * midpoint)) * 4 / steepness


class Sigmoid(NamedTuple):
    base: float  # a
    rise: float  # b
    midpoint: float  # x0
    steepness: float  # k

    def at(self, x: Array | float) -> Array:
        return self.base + self.rise * _logistic(self.steepness * (x - self.midpoint))

    @property
    def bend(self) -> float:
        """Where the tangent at the midpoint meets the flat line through f(0)."""
        return float(_bend(self.midpoint, self.steepness))


class SigmoidGrid:
    def __init__(self, x: Array, midpoints: Array, steepnesses: Array) -> None:
        self.midpoints, self.steepnesses = (a.ravel() for a in np.meshgrid(midpoints, steepnesses))
        self.bends = _bend(self.midpoints, self.steepnesses)
        self.shapes = _logistic(self.steepnesses[:, None] * (x - self.midpoints[:, None]))
        centred = self.shapes - self.shapes.mean(axis=1, keepdims=True)
        self._unit = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)

    @classmethod
    def whole(cls, x: Array) -> "SigmoidGrid":
        return cls(x, _MIDPOINTS, _STEEPNESSES)

    def best(self, data: Array) -> NDArray[np.intp]:
        """For each row of `data`, the place of the shape that fits it best."""
        centred = data - data.mean(axis=1, keepdims=True)
        return np.asarray((centred @ self._unit.T).argmax(axis=1))


def fit_sigmoid(x: Array, y: Array) -> Sigmoid:
    grid = SigmoidGrid.whole(x)
    (place,) = grid.best(y[None])
    near = np.linspace(-0.15, 0.15, 61)
    midpoints = np.clip(grid.midpoints[place] + near, _MIDPOINTS[0], _MIDPOINTS[-1])
    steepnesses = np.clip(grid.steepnesses[place] * np.exp(near), _STEEPNESSES[0], _STEEPNESSES[-1])
    grid = SigmoidGrid(x, midpoints, steepnesses)
    (place,) = grid.best(y[None])

    shape = grid.shapes[place]
    covariance = float((shape - shape.mean()) @ (y - y.mean()))
    rise = covariance / float(shape.var() * len(x)) if covariance > 1e-9 else 0.0
    base = float(y.mean() - rise * shape.mean())
    return Sigmoid(base, rise, float(grid.midpoints[place]), float(grid.steepnesses[place]))

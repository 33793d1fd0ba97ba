"""The samples that the interpolation benchmarks use: noise over a 10 km square in UTM coordinates."""

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

SAMPLES = 10_000
X_MIN, Y_MIN, X_MAX, Y_MAX = EXTENT = (500_000.0, 5_700_000.0, 510_000.0, 5_710_000.0)
VALUE_RANGE = 100
ERROR_BOUND = 1e-5  # As a share of the values' range.


def scatter(count: int, seed: int) -> Doubles:
    return np.random.default_rng(seed).uniform((X_MIN, Y_MIN), (X_MAX, Y_MAX), (count, 2))


def samples(count: int = SAMPLES) -> tuple[Doubles, Doubles]:
    """Their coordinates and their values."""
    return scatter(count, seed=1), np.random.default_rng(2).uniform(100, 100 + VALUE_RANGE, count)


def cell_centres(side: int) -> tuple[Doubles, Doubles]:
    """The x of each column and the y of each row of a square north-up grid."""
    cells = np.arange(side, dtype=np.float64) + 0.5
    return X_MIN + cells * ((X_MAX - X_MIN) / side), Y_MAX - cells * ((Y_MAX - Y_MIN) / side)

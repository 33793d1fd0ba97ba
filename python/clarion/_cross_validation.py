"""The result of `idw_cross_validate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Leave-one-out errors in the values' units, from `idw_cross_validate()`.

    Each error and count is a number, or an array with one for each column of the values.

    Attributes:
        power: The power that was used.
        at_limit: The power was chosen automatically, and is an end of the range tried.
        rmse: The root mean square error.
        mae: The mean absolute error.
        bias: The mean of predicted minus observed.
        count: The number of samples with a value and a prediction. If it is 0, the errors are NaN.
        skipped: The number of samples with a value but no prediction.
    """

    power: float
    at_limit: bool
    rmse: Any
    mae: Any
    bias: Any
    count: Any
    skipped: Any


def from_columns(
    power: float, at_limit: bool, columns: list[tuple[float, ...]], shape: tuple[int, ...]
) -> CrossValidation:
    fields = (np.reshape(field, shape) if shape else field[0] for field in zip(*columns, strict=True))
    return CrossValidation(power, at_limit, *fields)

"""The result of `idw_cross_validate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Leave-one-out errors, in the values' units: each a number, or an array with one for each column of values."""

    power: float
    at_limit: bool  # The power was chosen, and is an end of the range tried.
    rmse: Any
    mae: Any
    bias: Any  # The mean of predicted minus observed.
    count: Any  # Samples with a value and a prediction. Without any, the errors are NaN.
    skipped: Any  # Samples with a value but no prediction.


def from_columns(
    power: float, at_limit: bool, columns: list[tuple[float, ...]], shape: tuple[int, ...]
) -> CrossValidation:
    fields = (np.reshape(field, shape) if shape else field[0] for field in zip(*columns, strict=True))
    return CrossValidation(power, at_limit, *fields)

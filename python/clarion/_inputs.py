"""What NumPy's own conversions would lose of a caller's arrays: masks, missing values, and the labels of DataFrames."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import ArgumentError, Grid

_X_WORDS = {"x", "lon", "long", "lng", "longitude", "east", "easting"}
_Y_WORDS = {"y", "lat", "latitude", "north", "northing"}

# An array or a DataFrame, of any library.
_Table = Any


def with_mask(given: _Table) -> NDArray[Any]:
    """As np.asanyarray(), which drops the masks of a Dask array and of a list's items, and pandas' NA."""
    if hasattr(given, "__dask_graph__"):
        given = given.compute()
    if type(given).__module__.partition(".")[0] == "pyopencl":
        raise ArgumentError(f"got PyOpenCL's {type(given).__name__}; pass clarion.from_pyopencl() of its Array")
    if hasattr(given, "isna") and hasattr(given, "to_numpy"):
        return _from_pandas(given)
    if isinstance(given, list | tuple) and not all(np.isscalar(item) for item in given):
        given = [with_mask(item) for item in given]
        if any(np.ma.isMaskedArray(item) for item in given):
            given = np.ma.stack(given)
    array: NDArray[Any] = np.asanyarray(given)
    return array


def _from_pandas(table: _Table) -> NDArray[Any]:
    """Nullable columns keep their own type, where NumPy would make floats or objects of them."""
    if table.ndim == 2 and any(map(_is_nullable, table.dtypes)):
        columns = [_from_pandas(column) for _, column in table.items()]
        join: Any = np.ma.column_stack if any(map(np.ma.isMaskedArray, columns)) else np.column_stack
        array: NDArray[Any] = join(columns)
    elif table.ndim == 1 and _is_nullable(table.dtype):
        dtype, missing = table.dtype.numpy_dtype, np.asarray(table.isna())
        array = table.to_numpy(dtype, na_value=dtype.type(0))
        if missing.any():
            array = np.ma.array(array, mask=missing)
    else:
        array = np.asarray(table)
    return array


def _is_nullable(dtype: object) -> bool:
    """Such as Int64, Float32, boolean and int64[pyarrow]."""
    return hasattr(dtype, "numpy_dtype") and dtype.numpy_dtype.kind in "biuf"


def sample_places(call: str, points: _Table, values: _Table, lonlat: bool) -> _Table:
    """The points of a call that has no targets, with the longitude first."""
    _require_same_rows(call, points, values)
    names = _names(points)
    return points[_x_first(names)] if lonlat and names else points


def paired_by_name(points: _Table, values: _Table, targets: _Table, lonlat: bool) -> tuple[_Table, _Table]:
    """The points and the targets of `idw`, with their coordinates in one order: x first, where that matters."""
    _require_same_rows("idw", points, values)
    ours, theirs = _names(points), _names(targets)
    if ours and theirs:
        if sorted(ours) != sorted(set(theirs)) or len(ours) != len(theirs):
            raise ArgumentError(
                f"idw(): columns are paired by name, but 'points' has {ours} and 'targets' has {theirs}; "
                "give both the same ones, or pass targets.to_numpy() to pair them by position"
            )
        order = _x_first(ours) if lonlat else ours
        return points[order], targets[order]
    names = ours or theirs
    if names == _x_first(names):
        return points, targets
    if isinstance(targets, Grid):
        return points[_x_first(ours)], targets
    named, other = ("points", "targets") if ours else ("targets", "points")
    raise ArgumentError(
        f"idw(): '{named}' has the columns {names}, and '{other}' has no names to pair them by; "
        f"pass {named}[{_x_first(names)}] if that is the order of '{other}', or else {named}.to_numpy()"
    )


def _names(table: _Table) -> list[str]:
    """None for an array, or for columns that are only numbered."""
    labels = list(getattr(table, "columns", []))
    return labels if all(isinstance(label, str) for label in labels) else []


def _x_first(names: list[str]) -> list[str]:
    words = [{word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)} for name in names]
    xs, ys = ([name for name, own in zip(names, words, strict=True) if own & axis] for axis in (_X_WORDS, _Y_WORDS))
    if len(xs) != 1 or len(ys) != 1 or xs == ys:
        return names
    return [*xs, *ys, *(name for name in names if name not in xs + ys)]


def _require_same_rows(call: str, points: _Table, values: _Table) -> None:
    ours, theirs = getattr(points, "index", None), getattr(values, "index", None)
    if ours is None or theirs is None or not (hasattr(ours, "equals") and hasattr(theirs, "equals")):
        return
    if len(ours) == len(theirs) and not ours.equals(theirs) and ours.isin(theirs).all():
        raise ArgumentError(
            f"{call}(): 'points' and 'values' have the same row labels in different orders; pass "
            "values.loc[points.index] to pair them by label, or values.to_numpy() to pair them by position"
        )

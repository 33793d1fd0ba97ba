"""reduce() of Dask arrays: the device reduces each chunk, and NumPy the few values that come of that."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

import dask.array as da
import numpy as np

from . import _core
from ._core import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Input: TypeAlias = Any  # A chunk, or a number.
_NO_POSITION = np.iinfo(np.int64).max


def reduce_graph(
    expression: str, inputs: Sequence[Any], axis: SupportsIndex | None, options: dict[str, Any], device: object
) -> da.Array:
    """The inputs are Dask arrays, whose chunks are known, and numbers."""
    if re.search(r"\bi\b", re.sub(r"//.*|/\*(?s:.*?)\*/", " ", expression)):
        raise ArgumentError("reduce(): a chunk does not know the index i; pass the indices as an array, by da.arange()")
    arrays = [each for each in inputs if np.ndim(each)]
    for name, each in zip("xyzw", inputs, strict=False):
        if np.ndim(each) and each.shape != arrays[0].shape:
            raise ArgumentError(f"reduce(): '{name}' has the shape {each.shape}, but needs {arrays[0].shape}")
    # Empty arrays have the rest checked now, and not on the workers.
    empties = [np.zeros((0,) * each.ndim, each.dtype) if isinstance(each, da.Array) else each for each in inputs]
    value_type = _core._reduce_value_type(expression, *empties, axis=axis, **options)

    op, shape = options["op"], arrays[0].shape
    axes = tuple(range(len(shape))) if axis is None else (range(len(shape))[axis],)
    if op != "sum" and any(shape[each] == 0 for each in axes):
        raise ArgumentError("reduce(): there are no elements to choose from; only a sum may be of none")
    chunks = tuple(tuple(size for size in sizes if size) or (0,) for sizes in arrays[0].chunks)
    inputs = [each.rechunk(chunks) if np.ndim(each) else each for each in inputs]
    job = _Job(expression, None if axis is None else axes[0], {**options, "device": device})

    def each_chunk(function: Callable[..., NDArray[Any]], dtype: np.dtype[Any]) -> da.Array:
        reduced = tuple((1,) * len(sizes) if each in axes else sizes for each, sizes in enumerate(chunks))
        meta = np.empty((0,) * len(shape), dtype)
        # Plain numbers stay such, since their type depends on the arrays'.
        return da.map_blocks(function, *inputs, token="clarion-reduce", chunks=reduced, dtype=dtype, meta=meta)

    if op == "sum":
        wide = np.float64 if value_type.kind == "f" else value_type
        return each_chunk(job.reduce, value_type).sum(axes, dtype=wide).astype(value_type)
    extreme = np.min if op in ("min", "argmin") else np.max
    kept = (0,) * (len(shape) - len(axes))
    if op in ("min", "max"):
        extremes = each_chunk(job.reduce, value_type)
        return da.reduction(extremes, extreme, extreme, axes, dtype=value_type, meta=np.empty(kept, value_type))
    candidate = np.dtype([("value", value_type), ("position", np.int64)])
    candidates = each_chunk(partial(_candidates, job, shape, candidate), candidate)
    best = partial(_best, extreme)
    return da.reduction(candidates, best, best, axes, dtype=candidate, meta=np.empty(kept, candidate))["position"]


@dataclass(frozen=True)
class _Job:
    expression: str
    axis: int | None
    options: dict[str, Any]

    def reduce(self, *inputs: _Input, **changes: str) -> NDArray[Any]:
        """Of one chunk. What is reduced remains as an axis of length 1."""
        result = _core.reduce(self.expression, *inputs, axis=self.axis, **{**self.options, **changes})
        axes = tuple(range(max(map(np.ndim, inputs)))) if self.axis is None else self.axis
        return np.expand_dims(result, axes)


def _candidates(
    job: _Job, shape: tuple[int, ...], dtype: np.dtype[Any], *inputs: _Input, block_info: dict[int, Any]
) -> NDArray[Any]:
    """A chunk's best values, and their positions in the whole array."""
    first = next(index for index, each in enumerate(inputs) if np.ndim(each))
    corner = [start for start, _ in block_info[first]["array-location"]]
    found = job.reduce(*inputs)
    candidates = np.empty(found.shape, dtype)
    if job.axis is None:
        place = np.unravel_index(found, inputs[first].shape)
        chosen = [each[place] if np.ndim(each) else each for each in inputs]
        in_whole = tuple(start + index for start, index in zip(corner, place, strict=True))
        candidates["position"] = np.ravel_multi_index(in_whole, shape)
    else:
        chosen = [np.take_along_axis(each, found, job.axis) if np.ndim(each) else each for each in inputs]
        candidates["position"] = found + corner[job.axis]
    candidates["value"] = job.reduce(*chosen, op="min")
    return candidates


def _best(extreme: Callable[..., Any], candidates: NDArray[Any], axis: tuple[int, ...], keepdims: bool) -> NDArray[Any]:
    values = candidates["value"]
    value = extreme(values, axis, keepdims=True)
    is_best = (values == value) | np.isnan(values)
    best = np.empty(value.shape, candidates.dtype)
    best["value"] = value
    best["position"] = np.where(is_best, candidates["position"], _NO_POSITION).min(axis, keepdims=True)
    return best if keepdims else best.squeeze(axis)

"""The part of a Buffer, or of Pinned memory, that an index picks."""

from __future__ import annotations

import math
import operator
from typing import Any

from ._core import ArgumentError


def block_at(shape: tuple[int, ...], key: object) -> tuple[int, tuple[int, ...]]:
    """Its first element and its shape, by NumPy's rules. It must be one stretch of memory."""
    indices: tuple[Any, ...] = key if isinstance(key, tuple) else (key,)
    dots = next((at for at, index in enumerate(indices) if index is Ellipsis), None)
    before, after = (indices, ()) if dots is None else (indices[:dots], indices[dots + 1 :])
    unnamed = len(shape) - len(before) - len(after)
    if unnamed < 0:
        raise IndexError(f"too many indices for the shape {shape}")

    first, last, sizes, ascends = 0, 0, [], True
    for size, index in zip(shape, (*before, *[slice(None)] * unnamed, *after), strict=True):
        if isinstance(index, slice):
            picked = range(size)[index]
            sizes.append(len(picked))
        else:
            position = _position(index, size)
            picked = range(position, position + 1)
        low, high = (picked[0], picked[-1]) if picked else (0, 0)
        first, last, ascends = first * size + low, last * size + high, ascends and low <= high
    if 0 in sizes:
        return 0, tuple(sizes)
    if not ascends or last - first + 1 != math.prod(sizes):
        raise ArgumentError(
            f"the index {key!r} does not pick one stretch of memory from the shape {shape}; "
            "take whole rows, or part of one, with a step of 1"
        )
    return first, tuple(sizes)


def _position(index: Any, size: int) -> int:  # noqa: ANN401
    if isinstance(index, bool) or not hasattr(index, "__index__") or getattr(index, "shape", ()) != ():
        raise ArgumentError(f"an index must be an integer, a slice or `...`, but is of type {type(index).__name__}")
    position = operator.index(index)
    if not -size <= position < size:
        raise IndexError(f"index {position} is outside an axis of {size}")
    return position % size

"""`blur` with a `channel_axis`, as calls on images of the 1 to 4 interleaved channels that the kernels take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ._core import ArgumentError, Buffer
from ._inputs import with_mask

# An array, a masked array or a Buffer.
_Image = Any


def blur_along(
    blur: Callable[[_Image, _Image], _Image], image: _Image, axis: int, weighted: bool, out: _Image
) -> _Image:
    """`blur(image, out)` has the call's other options."""
    if not isinstance(image, Buffer):
        image = with_mask(image)
    if image.ndim != 3 or not -3 <= axis < 3:
        raise ArgumentError(
            f"blur(): 'channel_axis' must be an axis of an image that has three, but is {axis} "
            f"for the shape {image.shape}"
        )
    axis %= 3
    if axis == 2 and image.shape[2] <= 4:
        return blur(image, out)
    dtype = image.dtype.newbyteorder("=")
    if out is not None and not isinstance(out, np.ndarray | Buffer):
        raise ArgumentError(f"blur(): 'out' must be a NumPy array or a Buffer, but is of type {type(out).__name__}")
    if out is not None and (out.shape, out.dtype.newbyteorder("=")) != (image.shape, dtype):
        raise ArgumentError(
            f"blur(): 'out' must be {dtype} of shape {image.shape}, but is {out.dtype} of shape {out.shape}"
        )
    if isinstance(out, Buffer) and not isinstance(image, Buffer):
        image = out.context.upload(image)
    if isinstance(image, Buffer):
        return _blur_planes(blur, image, axis, weighted, out)

    if out is None:
        out = np.empty_like(image, dtype)
    elif np.may_share_memory(image, out) and (weighted or out is not image):
        image = image.copy()
    if np.ma.isMaskedArray(out):
        out.mask = np.ma.getmaskarray(out)  # Views share a mask only once it is an array.
    pixels, results = np.moveaxis(image, axis, -1), np.moveaxis(out, axis, -1)
    for channels in _groups(image.shape[axis], 4 if axis == 2 else 1, weighted):
        blur(pixels[..., channels], results[..., channels])
    return out


def _groups(count: int, most: int, weighted: bool) -> list[slice]:
    if not weighted:
        return [slice(first, first + most) for first in range(0, count, most)]
    if count <= 4:
        return [slice(None)]
    return [slice(colour, None, count - 1 - colour) for colour in range(count - 1)]  # Each with alpha.


def _blur_planes(
    blur: Callable[[_Image, _Image], _Image], image: Buffer, axis: int, weighted: bool, out: _Image
) -> _Image:
    if axis != 0 or weighted:
        raise ArgumentError(
            "blur(): a Buffer holds 1 to 4 channels on its last axis, or independent ones on its first, but this has "
            f"{image.shape[axis]}{' with weighted alpha' if weighted else ''} on axis {axis}; pass a NumPy array"
        )
    if out is None:
        out = image.context.allocate(image.shape, image.dtype)
    elif isinstance(out, Buffer) and out is not image and out._overlaps(image):
        image = image.copy()
    for plane in range(len(image)):
        blur(image[plane], out[plane])
    return out

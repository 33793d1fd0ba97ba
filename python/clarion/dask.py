"""The mean filter, interpolation and reductions of Dask arrays, on any of Dask's schedulers.

These functions only build graphs, and start no driver. Each worker process opens its device at its first task, and
all its threads share that one Context.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from . import _core
from ._core import ArgumentError, Grid
from ._inputs import paired_by_name, with_mask

try:
    import dask.array as da
    from dask.base import tokenize
    from dask.highlevelgraph import HighLevelGraph
except ImportError as missing:
    missing.msg += "; clarion.dask needs Dask: pip install 'dask[array,distributed]'"
    raise

from ._dask_reduce import reduce_graph

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

    from ._core import _Alpha, _Border, _KernelShape, _Method, _Power, _Precision, _Reduction, _Rounding

__all__ = ["blur", "idw", "reduce"]

_GRID_CHUNKS = 1024


def blur(
    image: da.Array | ArrayLike,
    radius: SupportsIndex = 1,
    *,
    border: _Border = "mirror",
    alpha: _Alpha = "independent",
    rounding: _Rounding = "nearest",
    radius_x: SupportsIndex | None = None,
    radius_y: SupportsIndex | None = None,
    nodata: float | None = None,
    channel_axis: int | None = None,
    kernel_shape: _KernelShape = "auto",
    device: str | int | None = None,
) -> da.Array:
    """`clarion.blur` of a Dask array. The result has the image's chunks, with each pixel's channels in one."""
    pixels = _dask_array(image)
    options: dict[str, Any] = {
        "radius": radius,
        "border": border,
        "alpha": alpha,
        "rounding": rounding,
        "radius_x": radius_x,
        "radius_y": radius_y,
        "nodata": nodata,
        "kernel_shape": kernel_shape,
    }
    _require_known_chunks("blur", "image", pixels)
    if channel_axis is not None:
        no_pixels = [int(channel_axis in (axis, axis - pixels.ndim)) for axis in range(pixels.ndim)]
        _core.blur(np.empty(no_pixels, pixels.dtype), channel_axis=channel_axis)  # Checks the axis.
        pixels, options["channel_axis"] = da.moveaxis(pixels, channel_axis, -1), -1
    # An empty image has the options checked now, and not on the workers.
    no_rows = (0, *pixels.shape[1:]) if pixels.ndim >= 2 else pixels.shape
    dtype = _core.blur(np.empty(no_rows, pixels.dtype), **options).dtype
    options["device"] = _worker_device("blur", device)
    pixels = _whole_along(pixels, range(2, pixels.ndim))
    channels = (0,) * (pixels.ndim - 2)
    rows, columns = (
        _reaches(pixels.chunks[axis], operator.index(radius if own is None else own), wraps=border == "wrap")
        for axis, own in enumerate((radius_y, radius_x))
    )

    name = f"clarion-blur-{tokenize(pixels, options)}"
    graph: dict[Any, Any] = {}

    def piece(row: _Piece, column: _Piece) -> tuple[Any, ...]:
        """Halos are cut where their chunk is, so that only they cross the network."""
        chunk = (pixels.name, row.chunk, column.chunk, *channels)
        if row.is_whole and column.is_whole:
            return chunk
        key = (f"halo-{name}", row.chunk, row.start, row.stop, column.chunk, column.start, column.stop)
        graph[key] = (partial(_cut, slice(row.start, row.stop), slice(column.start, column.stop)), chunk)
        return key

    for (y, down), (x, across) in itertools.product(enumerate(rows), enumerate(columns)):
        pieces = [[piece(row, column) for column in across.pieces] for row in down.pieces]
        graph[(name, y, x, *channels)] = (partial(_blur_block, down.own, across.own, options), pieces)
    layers = HighLevelGraph.from_collections(name, graph, dependencies=[pixels])
    result = da.Array(layers, name, pixels.chunks, meta=pixels._meta.astype(dtype))
    return result if channel_axis is None else da.moveaxis(result, -1, channel_axis)


def idw(
    points: da.Array | ArrayLike,
    values: da.Array | ArrayLike,
    targets: da.Array | ArrayLike | Grid,
    *,
    power: _Power = 2.0,
    smoothing: float = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: float | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    chunks: int | tuple[int, ...] | None = None,
    device: str | int | None = None,
) -> da.Array:
    """`clarion.idw` with a task for each chunk of the targets. Every worker gets all the samples, once.

    `chunks` cuts the targets, or a Grid's rows and columns. By default a Dask array keeps its own chunks and a Grid
    is cut into squares of 1024.
    """
    options: dict[str, Any] = {
        "power": power,
        "smoothing": smoothing,
        "neighbors": neighbors,
        "radius": radius,
        "min_points": min_points,
        "lonlat": lonlat,
        "precision": precision,
        "method": method,
        "kernel_shape": kernel_shape,
    }
    points, targets = paired_by_name(points, values, targets, lonlat)
    points, values = _array_or_dask(points), _array_or_dask(values)
    _require_known_chunks("idw", "points", points)
    _require_known_chunks("idw", "values", values)
    places = _grid_places(targets, chunks) if isinstance(targets, Grid) else _scattered_places(targets, chunks)
    # With no targets, this checks the shapes, the options and the samples that are at hand.
    _core.idw(_stand_in(points), _stand_in(values), places.none, **options)
    options["device"] = _worker_device("idw", device)

    # Each is one key of the graph. Workers fetch it once, and unlike scattered data it outlives any of them.
    samples = [_whole_along(_dask_array(array, chunks=-1), range(array.ndim)) for array in (points, values)]
    sample_keys = [(array.name, *(0,) * array.ndim) for array in samples]
    columns = values.shape[1:]
    name = f"clarion-idw-{tokenize(samples, places.sources, options)}"
    interpolate = partial(_idw_block, options)
    # The power is chosen once, so that all chunks have the same.
    power_key = f"power-{name}"
    graph: dict[Any, Any] = {power_key: (partial(_power_for, options), *sample_keys)}
    for block in np.ndindex(*map(len, places.chunks)):
        graph[(name, *block, *(0,) * len(columns))] = (interpolate, power_key, *sample_keys, places.block(*block))
    layers = HighLevelGraph.from_collections(name, graph, dependencies=[*samples, *places.sources])
    result_chunks = (*places.chunks, *((size,) for size in columns))
    return da.Array(layers, name, result_chunks, meta=np.empty((0,) * len(result_chunks)))


def reduce(
    expression: str,
    *inputs: da.Array | ArrayLike,
    op: _Reduction = "sum",
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    kernel_shape: _KernelShape = "auto",
    device: str | int | None = None,
) -> da.Array:
    """`clarion.reduce` with a task for each chunk of the first array. The expression cannot use `i`.

    A Dask array with no dimensions, such as another call's result, is a single number.
    """
    given: list[Any] = [_dask_array(each) if np.ndim(each) else each for each in inputs]
    for name, each in zip("xyzw", given, strict=False):
        if isinstance(each, da.Array):
            _require_known_chunks("reduce", name, each)
    options = {"op": op, "dtype": dtype, "kernel_shape": kernel_shape}
    return reduce_graph(expression, given, axis, options, _worker_device("reduce", device))


@dataclass(frozen=True)
class _Piece:
    """A stretch of one chunk along one axis."""

    chunk: int
    start: int
    stop: int
    is_whole: bool


@dataclass(frozen=True)
class _Reach:
    """What the windows of one chunk cover along one axis, and where the chunk itself lies in that."""

    pieces: list[_Piece]
    own: slice


def _reaches(chunks: Sequence[int], radius: int, *, wraps: bool) -> list[_Reach]:
    """Blurred as an image of its own, a reach gives its chunk's part of the whole result.

    No border is made here. A window leaves a reach only at the image's own edge, and what a border shows there lies
    within a radius of that edge. For "wrap" it lies at the far edge, so that reach goes round.
    """
    edges = np.cumsum([0, *chunks]).tolist()
    size = edges[-1]

    def pieces(start: int, stop: int) -> list[_Piece]:
        first, last = np.searchsorted(edges, [start + 1, stop]).tolist()
        return [
            _Piece(chunk, low, high, is_whole=high - low == chunks[chunk])
            for chunk in range(max(first - 1, 0), last)
            if (low := max(start - edges[chunk], 0)) < (high := min(stop - edges[chunk], chunks[chunk]))
        ]

    reaches = []
    for chunk, (top, end) in enumerate(itertools.pairwise(edges)):
        start, stop = top - radius, end + radius
        if top == end:
            start, covered = top, [_Piece(chunk, 0, 0, is_whole=True)]
        elif not wraps:
            start = max(start, 0)
            covered = pieces(start, min(stop, size))
        elif stop - start >= size:
            start, covered = 0, pieces(0, size)
        else:
            covered = pieces(min(start + size, size), size) + pieces(max(start, 0), min(stop, size))
            covered += pieces(0, max(stop - size, 0))
        reaches.append(_Reach(covered, slice(top - start, end - start)))
    return reaches


def _cut(rows: slice, columns: slice, block: NDArray[Any]) -> NDArray[Any]:
    return block[rows, columns].copy()  # A view would keep the whole block alive.


def _blur_block(rows: slice, columns: slice, options: dict[str, Any], pieces: list[list[NDArray[Any]]]) -> NDArray[Any]:
    # np.concatenate would drop a mask.
    masked = any(np.ma.isMaskedArray(piece) for row in pieces for piece in row)
    join: Any = np.ma.concatenate if masked else np.concatenate
    result: NDArray[Any] = _core.blur(join([join(row, axis=1) for row in pieces]), **options)
    if masked:
        result = np.ma.array(result, fill_value=np.ma.asanyarray(pieces[0][0]).fill_value)  # Joining forgets it.
    return _cut(rows, columns, result)


def _power_for(options: dict[str, Any], points: ArrayLike, values: ArrayLike) -> object:
    return _core.idw_cross_validate(points, values, **options).power if options["power"] == "auto" else options["power"]


def _idw_block(
    options: dict[str, Any], power: float, points: ArrayLike, values: ArrayLike, targets: ArrayLike
) -> NDArray[Any]:
    options = {**options, "power": power}
    result: NDArray[Any] = _core.idw(points, values, targets, **options)
    return result


@dataclass(frozen=True)
class _Places:
    """The targets, in blocks."""

    sources: list[da.Array]
    chunks: tuple[tuple[int, ...], ...]  # Without the axis of the coordinates.
    block: Callable[..., tuple[Any, ...]]  # From a block's indices to the key or the task that gives it.
    none: NDArray[Any]  # No targets, of the same kind.


def _grid_places(grid: Grid, chunks: int | tuple[int, ...] | None) -> _Places:
    """The very centres of the whole grid. Those of a smaller extent would be rounded otherwise, and ties with them."""
    extent = (grid.x_min, grid.y_min, grid.x_max, grid.y_max)
    xs = Grid(*extent, grid.width, 1).cell_centres()[0, :, 0]
    ys = Grid(*extent, 1, grid.height).cell_centres()[:, 0, 1]
    down, across = da.core.normalize_chunks(_GRID_CHUNKS if chunks is None else chunks, (grid.height, grid.width))
    rows, columns = _dask_array(ys, chunks=(down,)), _dask_array(xs, chunks=(across,))
    # A block's centres are made inside its task, and so never cross the network.
    return _Places(
        [rows, columns], (down, across), lambda y, x: (_mesh, (rows.name, y), (columns.name, x)), np.empty((0, 2))
    )


def _mesh(ys: NDArray[np.float64], xs: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.stack(np.meshgrid(xs, ys), axis=-1)


def _scattered_places(targets: da.Array | ArrayLike, chunks: int | tuple[int, ...] | None) -> _Places:
    places = _dask_array(targets)
    if places.ndim == 0 or math.isnan(places.shape[-1]):
        raise ArgumentError(f"idw(): 'targets' must be a Grid or have the shape (..., 2 or 3), but has {places.shape}")
    if chunks is not None:
        places = places.rechunk((*chunks, -1) if isinstance(chunks, tuple) else chunks)
    places = _whole_along(places, [places.ndim - 1])
    none = np.empty((0, places.shape[-1]), places.dtype)
    return _Places([places], places.chunks[:-1], lambda *block: (places.name, *block, 0), none)


def _array_or_dask(array: da.Array | ArrayLike) -> da.Array | NDArray[Any]:
    return array if isinstance(array, da.Array) else with_mask(array)


def _dask_array(array: da.Array | ArrayLike, chunks: object = "auto") -> da.Array:
    return array if isinstance(array, da.Array) else da.from_array(_array_or_dask(array), chunks=chunks, asarray=False)


def _whole_along(array: da.Array, axes: Sequence[int]) -> da.Array:
    cut = {axis: -1 for axis in axes if array.numblocks[axis] != 1}
    return array.rechunk(cut) if cut else array


def _stand_in(array: da.Array | NDArray[Any]) -> NDArray[Any]:
    return np.zeros(array.shape, array.dtype) if isinstance(array, da.Array) else array


def _require_known_chunks(call: str, name: str, array: da.Array | NDArray[Any]) -> None:
    if any(math.isnan(size) for size in array.shape):
        raise ArgumentError(f"{call}(): the sizes of the chunks of '{name}' are unknown; call compute_chunk_sizes()")


def _worker_device(call: str, device: object) -> object:
    if device is None or isinstance(device, str | int | np.integer):
        return device
    raise ArgumentError(
        f"{call}(): 'device' is chosen on each worker, so it must be a name or an index, "
        f"but is of type {type(device).__name__}"
    )

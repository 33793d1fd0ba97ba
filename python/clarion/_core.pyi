from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from types import EllipsisType
from typing import Any, Literal, SupportsIndex, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._cross_validation import CrossValidation

__version__: str

_OneDevice: TypeAlias = str | SupportsIndex | Device | Context | None
_Devices: TypeAlias = _OneDevice | DeviceGroup
_Sizes: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | list[int]
_Path: TypeAlias = str | PathLike[str]
_Number: TypeAlias = float | np.number[Any]
_Border: TypeAlias = Literal["mirror", "reflect", "replicate", "wrap", "zero", "shrink"]
_Alpha: TypeAlias = Literal["independent", "weighted"]
_Rounding: TypeAlias = Literal["nearest", "down"]
_KernelShape: TypeAlias = Literal["auto", "gpu", "cpu"]
_Precision: TypeAlias = Literal["single", "double"]
_Method: TypeAlias = Literal["auto", "direct", "fast"]
_Power: TypeAlias = _Number | Literal["auto"]
_Reduction: TypeAlias = Literal["sum", "min", "max", "argmin", "argmax"]
_Argument: TypeAlias = ArrayLike | Buffer | Local | Texture | Sampler | None
_Kind: TypeAlias = Literal["1d", "2d", "3d", "1d_array", "2d_array"]
_Order: TypeAlias = Literal["r", "a", "intensity", "luminance", "rg", "ra", "rgba", "bgra", "argb"]
_Access: TypeAlias = Literal["read_write", "read_only", "write_only"]
_Addressing: TypeAlias = Literal["clamp_to_edge", "clamp", "repeat", "mirrored_repeat", "none"]
_Index: TypeAlias = SupportsIndex | slice | EllipsisType
_Key: TypeAlias = _Index | tuple[_Index, ...]
_Memory: TypeAlias = Buffer | Texture | Pinned
_Out = TypeVar("_Out", bound=NDArray[Any] | Buffer)

class Error(RuntimeError):
    status: int

class ArgumentError(Error, TypeError, ValueError): ...

class BuildError(Error):
    log: str

class Device:
    @property
    def index(self) -> int: ...
    @property
    def type(self) -> Literal["gpu", "cpu", "accelerator", "other"]: ...
    @property
    def name(self) -> str: ...
    @property
    def vendor(self) -> str: ...
    @property
    def version(self) -> str: ...
    @property
    def driver_version(self) -> str: ...
    @property
    def platform_name(self) -> str: ...
    @property
    def platform_version(self) -> str: ...
    @property
    def pci_address(self) -> str: ...
    @property
    def extensions(self) -> list[str]: ...
    @property
    def available(self) -> bool: ...
    @property
    def fp64(self) -> bool: ...
    @property
    def images(self) -> bool: ...
    @property
    def shares_host_memory(self) -> bool: ...
    @property
    def global_memory(self) -> int: ...
    @property
    def local_memory(self) -> int: ...
    @property
    def constant_memory(self) -> int: ...
    @property
    def max_allocation(self) -> int: ...
    @property
    def buffer_alignment(self) -> int: ...
    @property
    def clock_mhz(self) -> int: ...
    @property
    def compute_units(self) -> int: ...
    @property
    def max_group_size(self) -> int: ...
    @property
    def max_group_extent(self) -> tuple[int, int, int]: ...

class SetupCounts:
    @property
    def programs_compiled(self) -> int: ...
    @property
    def programs_loaded(self) -> int: ...
    @property
    def buffers_allocated(self) -> int: ...

class Context:
    def __init__(self, device: _OneDevice = None) -> None: ...
    @property
    def device(self) -> Device: ...
    def build(self, source: str, options: str = "") -> Program: ...
    def build_file(self, path: _Path, options: str = "") -> Program: ...
    def load(self, binary: bytes) -> Program: ...
    def load_file(self, path: _Path) -> Program: ...
    def allocate(self, shape: _Sizes, dtype: DTypeLike) -> Buffer: ...
    def upload(self, array: ArrayLike) -> Buffer: ...
    def flush(self) -> None: ...
    def finish(self) -> None: ...
    def texture(
        self,
        shape: _Sizes,
        dtype: DTypeLike,
        *,
        kind: _Kind = "2d",
        normalised: bool | None = None,
        order: _Order | None = None,
        access: _Access = "read_write",
    ) -> Texture: ...
    def pinned(self, shape: _Sizes, dtype: DTypeLike) -> Pinned: ...
    def copy(self, source: _Memory, destination: _Memory) -> Event: ...
    def new_queue(self) -> Context: ...
    def mark(self) -> Event: ...
    def wait_for(self, earlier: Event | Buffer | Texture) -> None: ...
    def setup_counts(self) -> SetupCounts: ...
    @property
    def handle(self) -> int: ...
    @property
    def queue_handle(self) -> int: ...
    def __enter__(self) -> Context: ...
    def __exit__(self, *error: object) -> None: ...
    @staticmethod
    def _adopt(queue: int) -> Context: ...
    def _adopt_buffer(self, handle: int) -> Buffer: ...
    def _shares_memory_with(self, other: Context) -> bool: ...
    def _keep(self, kept: object) -> Event: ...

class DeviceGroup:
    def __init__(self, devices: _Devices | Sequence[_OneDevice] = "all") -> None: ...
    @property
    def contexts(self) -> list[Context]: ...
    def with_shares(self, shares: Sequence[float]) -> DeviceGroup: ...
    def share(
        self,
        count: SupportsIndex,
        work: Callable[[Context, slice], object],
        *,
        key: str = "",
        granularity: SupportsIndex = 1,
        overhead: SupportsIndex = 0,
        progress: Callable[[float], object] | None = None,
    ) -> None: ...

class Buffer:
    @property
    def context(self) -> Context: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    def download(self, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    def write(self, array: ArrayLike) -> None: ...
    def fill(self, value: object) -> Event: ...
    def reshape(self, *shape: _Sizes) -> Buffer: ...
    def view(self, dtype: DTypeLike) -> Buffer: ...
    def on(self, queue: Context) -> Buffer: ...
    def copy(self) -> Buffer: ...
    def copy_to(self, destination: _Memory) -> Event: ...
    @property
    def handle(self) -> int: ...
    def _with_loan(self, loan: object) -> Buffer: ...
    def _place(self) -> tuple[int, int, Any]: ...
    def _overlaps(self, other: Buffer) -> bool: ...
    def __iter__(self) -> Iterator[Buffer]: ...
    def __getitem__(self, key: _Key) -> Buffer: ...
    def __setitem__(self, key: _Key, value: ArrayLike | Buffer) -> None: ...
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
    def item(self) -> Any: ...  # noqa: ANN401
    def __float__(self) -> float: ...
    def __int__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __lt__(self, arg: float | Buffer, /) -> bool: ...
    def __le__(self, arg: float | Buffer, /) -> bool: ...
    def __gt__(self, arg: float | Buffer, /) -> bool: ...
    def __ge__(self, arg: float | Buffer, /) -> bool: ...
    def __len__(self) -> int: ...

class Pinned:
    @property
    def context(self) -> Context: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def nbytes(self) -> int: ...
    def host(self) -> NDArray[Any]: ...
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Pinned]: ...
    def __getitem__(self, key: _Key) -> Pinned: ...
    def __setitem__(self, key: _Key, value: ArrayLike) -> None: ...

class Texture:
    @property
    def context(self) -> Context: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def kind(self) -> _Kind: ...
    @property
    def normalised(self) -> bool: ...
    @property
    def access(self) -> _Access: ...
    @property
    def handle(self) -> int: ...
    def download(self, out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    def write(self, array: ArrayLike) -> None: ...
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...

class Sampler:
    def __init__(
        self,
        filter: Literal["nearest", "linear"] = "nearest",
        addressing: _Addressing = "clamp_to_edge",
        *,
        normalised_coordinates: bool = False,
    ) -> None: ...

class Program:
    def kernel(self, name: str) -> Kernel: ...
    @property
    def kernel_names(self) -> list[str]: ...
    @property
    def log(self) -> str: ...
    def binary(self) -> bytes: ...
    def save(self, path: _Path) -> None: ...

class Kernel:
    def __call__(self, range: Range | _Sizes, /, *arguments: _Argument, **named: _Argument) -> Event: ...
    def submit(self, range: Range | _Sizes, /, *arguments: _Argument, **named: _Argument) -> None: ...
    def on(self, queue: Context) -> Kernel: ...
    @property
    def parameters(self) -> dict[str, str]: ...
    @property
    def name(self) -> str: ...
    @property
    def signature(self) -> str: ...
    @property
    def fully_checked(self) -> bool: ...
    @property
    def max_group_size(self) -> int: ...

class Range:
    def __init__(self, *sizes: _Sizes) -> None: ...
    def in_groups_of(self, *sizes: _Sizes) -> Range: ...
    def rounded_up_to(self, *sizes: _Sizes) -> Range: ...
    def starting_at(self, *sizes: _Sizes) -> Range: ...
    @property
    def offset(self) -> tuple[int, ...]: ...
    @property
    def items(self) -> tuple[int, ...]: ...
    @property
    def group(self) -> tuple[int, ...] | None: ...

class Local:
    def __init__(self, count: SupportsIndex, dtype: DTypeLike | None = None) -> None: ...

class Event:
    def wait(self) -> None: ...
    def is_done(self) -> bool: ...
    @property
    def handle(self) -> int: ...
    def elapsed(self) -> float: ...
    def through(self, last: Event) -> Event: ...

class Timing:
    @property
    def kind(self) -> Literal["kernel", "transfer"]: ...
    @property
    def name(self) -> str: ...
    @property
    def device(self) -> str: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def queue(self) -> int: ...
    @property
    def start(self) -> float: ...
    @property
    def duration(self) -> float: ...

class Grid:
    def __init__(
        self,
        x_min: _Number,
        y_min: _Number,
        x_max: _Number,
        y_max: _Number,
        width: SupportsIndex,
        height: SupportsIndex,
    ) -> None: ...
    @property
    def x_min(self) -> float: ...
    @property
    def y_min(self) -> float: ...
    @property
    def x_max(self) -> float: ...
    @property
    def y_max(self) -> float: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    def cell_centres(self) -> NDArray[np.float64]: ...

def devices() -> list[Device]: ...
def driver_problems() -> list[str]: ...
def idw_cross_validate(
    points: ArrayLike | Buffer,
    values: ArrayLike | Buffer,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    device: _Devices = None,
) -> CrossValidation: ...
def idw_leave_one_out(
    points: ArrayLike | Buffer,
    values: ArrayLike | Buffer,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    device: _Devices = None,
) -> NDArray[np.float64]: ...
@overload
def blur(
    image: Buffer,
    radius: SupportsIndex = 1,
    *,
    border: _Border = "mirror",
    alpha: _Alpha = "independent",
    rounding: _Rounding = "nearest",
    radius_x: SupportsIndex | None = None,
    radius_y: SupportsIndex | None = None,
    nodata: _Number | None = None,
    channel_axis: int | None = None,
    kernel_shape: _KernelShape = "auto",
    out: None = None,
    device: _Devices = None,
) -> Buffer: ...
@overload
def blur(
    image: ArrayLike,
    radius: SupportsIndex = 1,
    *,
    border: _Border = "mirror",
    alpha: _Alpha = "independent",
    rounding: _Rounding = "nearest",
    radius_x: SupportsIndex | None = None,
    radius_y: SupportsIndex | None = None,
    nodata: _Number | None = None,
    channel_axis: int | None = None,
    kernel_shape: _KernelShape = "auto",
    out: None = None,
    device: _Devices = None,
) -> NDArray[Any]: ...
@overload
def blur(
    image: ArrayLike | Buffer,
    radius: SupportsIndex = 1,
    *,
    border: _Border = "mirror",
    alpha: _Alpha = "independent",
    rounding: _Rounding = "nearest",
    radius_x: SupportsIndex | None = None,
    radius_y: SupportsIndex | None = None,
    nodata: _Number | None = None,
    channel_axis: int | None = None,
    kernel_shape: _KernelShape = "auto",
    out: _Out,
    device: _Devices = None,
) -> _Out: ...
@overload
def idw(
    points: Buffer,
    values: ArrayLike | Buffer,
    targets: ArrayLike | Buffer | Grid,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    dtype: DTypeLike | None = None,
    out: None = None,
    device: _Devices = None,
) -> Buffer: ...
@overload
def idw(
    points: ArrayLike,
    values: Buffer,
    targets: ArrayLike | Buffer | Grid,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    dtype: DTypeLike | None = None,
    out: None = None,
    device: _Devices = None,
) -> Buffer: ...
@overload
def idw(
    points: ArrayLike | Buffer,
    values: ArrayLike | Buffer,
    targets: Buffer,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    dtype: DTypeLike | None = None,
    out: None = None,
    device: _Devices = None,
) -> Buffer: ...
@overload
def idw(
    points: ArrayLike,
    values: ArrayLike,
    targets: ArrayLike | Grid,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    dtype: DTypeLike | None = None,
    out: None = None,
    device: _Devices = None,
) -> NDArray[Any]: ...
@overload
def idw(
    points: ArrayLike | Buffer,
    values: ArrayLike | Buffer,
    targets: ArrayLike | Buffer | Grid,
    *,
    power: _Power = 2.0,
    smoothing: _Number = 0.0,
    neighbors: SupportsIndex | None = None,
    radius: _Number | None = None,
    min_points: SupportsIndex = 1,
    lonlat: bool = False,
    precision: _Precision = "single",
    method: _Method = "auto",
    kernel_shape: _KernelShape = "auto",
    progress: Callable[[float], object] | None = None,
    dtype: DTypeLike | None = None,
    out: _Out,
    device: _Devices = None,
) -> _Out: ...
@overload
def scan(
    array: Buffer,
    *,
    exclusive: bool = False,
    dtype: DTypeLike | None = None,
    kernel_shape: _KernelShape = "auto",
    out: None = None,
    device: _OneDevice = None,
) -> Buffer: ...
@overload
def scan(
    array: ArrayLike,
    *,
    exclusive: bool = False,
    dtype: DTypeLike | None = None,
    kernel_shape: _KernelShape = "auto",
    out: None = None,
    device: _OneDevice = None,
) -> NDArray[Any]: ...
@overload
def scan(
    array: ArrayLike | Buffer,
    *,
    exclusive: bool = False,
    dtype: DTypeLike | None = None,
    kernel_shape: _KernelShape = "auto",
    out: _Out,
    device: _OneDevice = None,
) -> _Out: ...
@overload
def histogram(
    array: Buffer,
    bins: SupportsIndex | ArrayLike = 10,
    range: Sequence[_Number] | NDArray[Any] | None = None,
    *,
    kernel_shape: _KernelShape = "auto",
    out: None = None,
    device: _OneDevice = None,
) -> tuple[Buffer, NDArray[Any]]: ...
@overload
def histogram(
    array: ArrayLike,
    bins: SupportsIndex | ArrayLike = 10,
    range: Sequence[_Number] | NDArray[Any] | None = None,
    *,
    kernel_shape: _KernelShape = "auto",
    out: None = None,
    device: _OneDevice = None,
) -> tuple[NDArray[Any], NDArray[Any]]: ...
@overload
def histogram(
    array: ArrayLike | Buffer,
    bins: SupportsIndex | ArrayLike = 10,
    range: Sequence[_Number] | NDArray[Any] | None = None,
    *,
    kernel_shape: _KernelShape = "auto",
    out: _Out,
    device: _OneDevice = None,
) -> tuple[_Out, NDArray[Any]]: ...
@overload
def map(  # type: ignore[overload-overlap]
    expression: str,
    *inputs: Buffer | _Number,
    dtype: DTypeLike | None = None,
    out: None = None,
    device: _Devices = None,
) -> Buffer: ...
@overload
def map(
    expression: str,
    *inputs: ArrayLike | Buffer,
    dtype: DTypeLike | None = None,
    out: None = None,
    device: _Devices = None,
) -> NDArray[Any]: ...
@overload
def map(
    expression: str, *inputs: ArrayLike | Buffer, dtype: DTypeLike | None = None, out: _Out, device: _Devices = None
) -> _Out: ...

class _FrameMemory:
    def __init__(
        self,
        context: Context,
        shape: _Sizes,
        dtype: DTypeLike,
        output_shape: _Sizes,
        output_dtype: DTypeLike,
        depth: SupportsIndex,
        transfer: str,
    ) -> None: ...
    def next_input(self) -> NDArray[Any]: ...
    def push(self, work: Callable[[Buffer, Buffer], object], frame: ArrayLike | None) -> None: ...
    def front(self) -> tuple[NDArray[Any], NDArray[Any]]: ...
    def pop(self) -> None: ...
    def wait(self, for_room: bool, seconds: float) -> bool: ...
    def in_flight(self) -> int: ...
    def full(self) -> bool: ...

class _Recording:
    def __init__(self, context: Context) -> None: ...
    def timings(self) -> list[Timing]: ...
    @staticmethod
    def table(timings: Sequence[Timing]) -> str: ...
    @staticmethod
    def trace(timings: Sequence[Timing]) -> str: ...

@overload
def reduce(  # type: ignore[overload-overlap]
    expression: str,
    *inputs: Buffer | _Number,
    op: _Reduction = "sum",
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: None = None,
    kernel_shape: _KernelShape = "auto",
    device: _OneDevice = None,
) -> Buffer: ...
@overload
def reduce(
    expression: str,
    *inputs: ArrayLike | Buffer,
    op: _Reduction = "sum",
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: None = None,
    kernel_shape: _KernelShape = "auto",
    device: _OneDevice = None,
) -> np.number[Any] | NDArray[Any]: ...
@overload
def reduce(
    expression: str,
    *inputs: ArrayLike | Buffer,
    op: _Reduction = "sum",
    axis: SupportsIndex | None = None,
    dtype: DTypeLike | None = None,
    out: _Out,
    kernel_shape: _KernelShape = "auto",
    device: _OneDevice = None,
) -> _Out: ...
def _reduce_value_type(
    expression: str,
    *inputs: ArrayLike | Buffer,
    op: _Reduction,
    axis: SupportsIndex | None,
    dtype: DTypeLike | None,
    kernel_shape: _KernelShape,
) -> np.dtype[Any]: ...

class _CaptureFolder:
    def __init__(self, path: _Path) -> None: ...
    def manifest(self) -> str: ...
    def contents(self, launch: int, index: int, is_after: bool) -> NDArray[np.uint8]: ...
    def element(self, launch: int, index: int) -> tuple[str, int]: ...
    def source(self, program: int, unit: int) -> str: ...

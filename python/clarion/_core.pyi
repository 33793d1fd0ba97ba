"""The types and the docstrings of the compiled module. Its build takes the docstrings from here."""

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
    """The base class of Clarion's exceptions.

    Attributes:
        status: OpenCL's error code, or 0 if the failure has none.
    """

    status: int

class ArgumentError(Error, TypeError, ValueError):
    """A call was refused before it did anything, because of a wrong type, size, range or option.

    It is also a `TypeError` and a `ValueError`.
    """

class BuildError(Error):
    """A program did not compile.

    Attributes:
        log: The compiler's messages.
    """

    log: str

class Device:
    """The properties of an OpenCL device, from `devices()` or `Context.device`."""

    @property
    def index(self) -> int:
        """The position in `devices()`."""
    @property
    def type(self) -> Literal["gpu", "cpu", "accelerator", "other"]:
        """`"gpu"`, `"cpu"`, `"accelerator"` or `"other"`."""
    @property
    def name(self) -> str:
        """The device's name."""
    @property
    def vendor(self) -> str:
        """The vendor's name."""
    @property
    def version(self) -> str:
        """The OpenCL version that the device supports, as the driver words it."""
    @property
    def driver_version(self) -> str:
        """The driver's version."""
    @property
    def platform_name(self) -> str:
        """The name of the device's platform."""
    @property
    def platform_version(self) -> str:
        """The version of the device's platform."""
    @property
    def pci_address(self) -> str:
        """The PCI address, or an empty string if the driver gives none."""
    @property
    def extensions(self) -> list[str]:
        """The names of the supported extensions."""
    @property
    def available(self) -> bool:
        """Whether the device can be used."""
    @property
    def fp64(self) -> bool:
        """Whether kernels can use `double`."""
    @property
    def images(self) -> bool:
        """Whether the device supports OpenCL images."""
    @property
    def shares_host_memory(self) -> bool:
        """Whether the device uses the host's memory, as a CPU does."""
    @property
    def global_memory(self) -> int:
        """The size of global memory, in bytes."""
    @property
    def local_memory(self) -> int:
        """The size of a work-group's local memory, in bytes."""
    @property
    def constant_memory(self) -> int:
        """The size of the largest constant buffer, in bytes."""
    @property
    def max_allocation(self) -> int:
        """The size of the largest buffer, in bytes."""
    @property
    def buffer_alignment(self) -> int:
        """Kernels use a slice in place if it starts on a multiple of this many bytes, and otherwise a copy."""
    @property
    def clock_mhz(self) -> int:
        """The highest clock frequency, in MHz."""
    @property
    def compute_units(self) -> int:
        """The number of compute units."""
    @property
    def max_group_size(self) -> int:
        """The most work-items in a work-group."""
    @property
    def max_group_extent(self) -> tuple[int, int, int]:
        """The largest size of a work-group along x, y and z."""

class SetupCounts:
    """How much a Context has compiled and allocated so far, from `Context.setup_counts()`."""

    @property
    def programs_compiled(self) -> int:
        """The number of programs compiled from source."""
    @property
    def programs_loaded(self) -> int:
        """The number of programs loaded from the disk cache or from a binary."""
    @property
    def buffers_allocated(self) -> int:
        """The number of buffers and textures allocated."""

class Context:
    """A device with its in-order queue and its built programs.

    All Contexts constructed for one device share the queue and the programs. Leaving a `with` block calls `finish()`.

    Args:
        device: `"gpu"`, `"cpu"`, an index, part of a name, a `Device` or a `Context`. The default is the device that
            `CLARION_DEVICE` names, or else the best GPU, or else the best CPU.
    """

    def __init__(self, device: _OneDevice = None) -> None: ...
    @property
    def device(self) -> Device:
        """The Device that this Context uses."""
    def build(self, source: str, options: str = "") -> Program:
        """Compiles OpenCL C with the compiler's `options`, or finds it in the cache, and returns a Program."""
    def build_file(self, path: _Path, options: str = "") -> Program:
        """Like `build()`, with the source in a file. Quoted includes are looked for beside it first."""
    def load(self, binary: bytes) -> Program:
        """Returns the Program whose `binary()` this is. The device model and the driver must be the same."""
    def load_file(self, path: _Path) -> Program:
        """Like `load()`, for a file that `Program.save()` wrote."""
    def allocate(self, shape: _Sizes, dtype: DTypeLike) -> Buffer:
        """Returns a new Buffer with unspecified contents."""
    def upload(self, array: ArrayLike) -> Buffer:
        """Returns a new Buffer with the array's shape, dtype and values."""
    def flush(self) -> None:
        """Makes the device start on the queued work, without waiting for it."""
    def finish(self) -> None:
        """Waits for all work in this queue, and raises an Error if any of it failed."""
    def texture(
        self,
        shape: _Sizes,
        dtype: DTypeLike,
        *,
        kind: _Kind = "2d",
        normalised: bool | None = None,
        order: _Order | None = None,
        access: _Access = "read_write",
    ) -> Texture:
        """Returns a new Texture, an OpenCL image, with unspecified contents.

        Args:
            shape: The shape of the array that holds the pixels. A last axis beyond those of `kind` holds 1, 2 or 4
                channels.
            dtype: `float16`, `float32`, or an integer of up to 32 bits.
            kind: `"1d"`, `"2d"` or `"3d"`; or `"1d_array"` or `"2d_array"`, with the layers first.
            normalised: Required for 8- and 16-bit integers. `True` is for `read_imagef`, which gives 0 to 1, or -1 to 1
                if they are signed. `False` is for `read_imagei` and `read_imageui`.
            order: `"r"`, `"rg"` or `"rgba"` by default; or `"bgra"`, `"argb"`, `"ra"`, `"a"`, `"intensity"` or
                `"luminance"`.
            access: What kernels may do with it: `"read_write"`, `"read_only"` or `"write_only"`.
        """
    def pinned(self, shape: _Sizes, dtype: DTypeLike) -> Pinned:
        """Returns new Pinned memory for `copy()`, with unspecified contents. Pinning is slow, so reuse it."""
    def copy(self, source: _Memory, destination: _Memory) -> Event:
        """Starts a copy in this queue and returns its Event, without waiting.

        Both ends have the same shape and dtype. Each is a Buffer, a Texture or Pinned memory, but they cannot both be
        Textures or both be Pinned.
        """
    def new_queue(self) -> Context:
        """Returns a Context with an in-order queue of its own, which shares this one's memory and programs.

        Commands in different queues may overlap in time. If they use the same bytes and one of them writes, they run
        in the order of their calls.
        """
    def mark(self) -> Event:
        """Returns an Event that completes once everything now in this queue has."""
    def wait_for(self, earlier: Event | Buffer | Texture) -> None:
        """Makes later commands in this queue wait for `earlier`. The host does not wait.

        Args:
            earlier: An Event; or a Buffer or a Texture, to wait until the other queues are done with it.
        """
    def setup_counts(self) -> SetupCounts:
        """Returns the SetupCounts so far, to confirm that a loop compiles and allocates nothing."""
    @property
    def handle(self) -> int:
        """The `cl_context`, as an integer. It is valid while this object lives."""
    @property
    def queue_handle(self) -> int:
        """The `cl_command_queue`, as an integer. It is valid while this object lives."""
    def __enter__(self) -> Context: ...
    def __exit__(self, *error: object) -> None: ...
    @staticmethod
    def _adopt(queue: int) -> Context: ...
    def _adopt_buffer(self, handle: int) -> Buffer: ...
    def _shares_memory_with(self, other: Context) -> bool: ...
    def _keep(self, kept: object) -> Event: ...

class DeviceGroup:
    """Devices that share a job in proportion to their measured speed.

    Pass it as `device=` to `map`, `blur` or `idw`. Reuse it, since it learns the speeds from call to call.

    Args:
        devices: `"all"`, one device as `Context` takes it, or a list of those.
    """

    def __init__(self, devices: _Devices | Sequence[_OneDevice] = "all") -> None: ...
    @property
    def contexts(self) -> list[Context]:
        """A list with the Context of each device."""
    def with_shares(self, shares: Sequence[float]) -> DeviceGroup:
        """Returns a group of the same devices that splits every job in these proportions, and measures nothing."""
    def share(
        self,
        count: SupportsIndex,
        work: Callable[[Context, slice], object],
        *,
        key: str = "",
        granularity: SupportsIndex = 1,
        overhead: SupportsIndex = 0,
        progress: Callable[[float], object] | None = None,
    ) -> None:
        """Splits `range(count)` among the devices, calls `work` on a thread for each, and waits.

        If `work` raises a `clarion.Error`, another device does that part again. Any other exception stops the job.

        Args:
            count: The number of items.
            work: Called as `work(context, part)`, where `part` is a `slice` of the items.
            key: Speeds are remembered for each function, size of job and key. Put here whatever else changes the cost
                of an item.
            granularity: Every part starts at a multiple of this.
            overhead: The fixed cost of a part, counted in items, such as a stencil's halo rows.
            progress: Called with the fraction done. It may raise an exception to stop the job.
        """

class Buffer:
    """An array on a device, packed in C order, from `Context.upload()` or `Context.allocate()`.

    Indexing follows NumPy's rules for integers, slices and `...`, and returns a Buffer over the same memory. The index
    must select a contiguous part. `np.asarray(buffer)` downloads the values. A Buffer of one element also converts with
    `float()`, `int()` and `bool()`, which wait for the device.
    """

    @property
    def context(self) -> Context:
        """The Context that this memory belongs to."""
    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
    @property
    def ndim(self) -> int:
        """The number of axes."""
    @property
    def size(self) -> int:
        """The number of elements."""
    @property
    def nbytes(self) -> int:
        """The size in bytes."""
    def download(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Waits for the device, and returns the values in a new NumPy array or in `out`."""
    def write(self, array: ArrayLike) -> None:
        """Overwrites the values with an array of the same shape and dtype."""
    def fill(self, value: object) -> Event:
        """Sets every element to `value` and returns an Event, without waiting."""
    def reshape(self, *shape: _Sizes) -> Buffer:
        """Returns the same memory with another shape."""
    def view(self, dtype: DTypeLike) -> Buffer:
        """Returns the same memory with another dtype. The last axis is scaled to fit."""
    def on(self, queue: Context) -> Buffer:
        """Returns the same memory, with its commands sent to `queue`, from `Context.new_queue()`."""
    def copy(self) -> Buffer:
        """Returns a new Buffer with the same values, without waiting."""
    def copy_to(self, destination: _Memory) -> Event:
        """Calls `Context.copy()` from this Buffer, in its own queue. The two ends may overlap."""
    @property
    def handle(self) -> int:
        """The `cl_mem`, as an integer. A slice has one only if it starts on a multiple of `Device.buffer_alignment`."""
    def _with_loan(self, loan: object) -> Buffer: ...
    def _place(self) -> tuple[int, int, Any]: ...
    def _overlaps(self, other: Buffer) -> bool: ...
    def __iter__(self) -> Iterator[Buffer]: ...
    def __getitem__(self, key: _Key) -> Buffer: ...
    def __setitem__(self, key: _Key, value: ArrayLike | Buffer) -> None: ...
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
    def item(self) -> Any:  # noqa: ANN401
        """Waits for the device, and returns the only element as a Python number."""
    def __float__(self) -> float: ...
    def __int__(self) -> int: ...
    def __bool__(self) -> bool: ...
    def __lt__(self, arg: float | Buffer, /) -> bool: ...
    def __le__(self, arg: float | Buffer, /) -> bool: ...
    def __gt__(self, arg: float | Buffer, /) -> bool: ...
    def __ge__(self, arg: float | Buffer, /) -> bool: ...
    def __len__(self) -> int: ...

class Pinned:
    """Page-locked host memory for copies that do not block, from `Context.pinned()`.

    It is indexed like a Buffer. `np.asarray()` and assignment wait for the copies that use the part in question.
    """

    @property
    def context(self) -> Context:
        """The Context that this memory belongs to."""
    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
    @property
    def nbytes(self) -> int:
        """The size in bytes."""
    def host(self) -> NDArray[Any]:
        """Waits for the copies that use this memory, and returns a NumPy view of it. Call it again after each copy."""
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Pinned]: ...
    def __getitem__(self, key: _Key) -> Pinned: ...
    def __setitem__(self, key: _Key, value: ArrayLike) -> None: ...

class Texture:
    """An OpenCL image, from `Context.texture()`. Pass it for a parameter such as `image2d_t`."""

    @property
    def context(self) -> Context:
        """The Context that this memory belongs to."""
    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
    @property
    def nbytes(self) -> int:
        """The size in bytes."""
    @property
    def kind(self) -> _Kind:
        """`"1d"`, `"2d"`, `"3d"`, `"1d_array"` or `"2d_array"`."""
    @property
    def normalised(self) -> bool:
        """Whether kernels read its integers as floats from 0 to 1, or from -1 to 1."""
    @property
    def access(self) -> _Access:
        """What kernels may do with it: `"read_write"`, `"read_only"` or `"write_only"`."""
    @property
    def handle(self) -> int:
        """The `cl_mem`, as an integer. It is valid while this object lives."""
    def download(self, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Waits for the device, and returns the pixels in a new NumPy array or in `out`."""
    def write(self, array: ArrayLike) -> None:
        """Overwrites the pixels with an array of the same shape and dtype."""
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]: ...

class Sampler:
    """The argument for a `sampler_t` parameter. It works with any Context.

    Args:
        filter: `"nearest"` or `"linear"`.
        addressing: What lies outside the image: `"clamp_to_edge"`, `"clamp"` (zeros) or `"none"`. Normalised
            coordinates also allow `"repeat"` and `"mirrored_repeat"`.
        normalised_coordinates: Whether coordinates run from 0 to 1 instead of counting pixels.
    """

    def __init__(
        self,
        filter: Literal["nearest", "linear"] = "nearest",
        addressing: _Addressing = "clamp_to_edge",
        *,
        normalised_coordinates: bool = False,
    ) -> None: ...

class Program:
    """Compiled kernels, from `Context.build()` or `Context.load()`."""

    def kernel(self, name: str) -> Kernel:
        """Returns the Kernel of this name, or raises an ArgumentError that lists the kernels."""
    @property
    def kernel_names(self) -> list[str]:
        """A list of the kernels' names."""
    @property
    def log(self) -> str:
        """The compiler's messages, including warnings."""
    def binary(self) -> bytes:
        """Returns the device code and the kernels' signatures as bytes, for `Context.load()`."""
    def save(self, path: _Path) -> None:
        """Writes `binary()` to a file, for `Context.load_file()`."""

class Kernel:
    """A kernel, from `Program.kernel()`. Call it to launch it, from any number of threads."""

    def __call__(self, range: Range | _Sizes, /, *arguments: _Argument, **named: _Argument) -> Event:
        """Checks the arguments against the kernel's parameters, queues the launch, and returns its Event.

        If an argument is a NumPy array, the call waits, and the array then holds what the kernel wrote.

        Args:
            range: The work-items: a count, a tuple that starts with x, or a `Range`.
            *arguments: Numbers, tuples for vectors, Buffers, arrays, `Local`, Textures, Samplers, or `None` for a null
                pointer.
            **named: Arguments by the name of their parameter.
        """
    def submit(self, range: Range | _Sizes, /, *arguments: _Argument, **named: _Argument) -> None:
        """Launches the kernel without making an Event, which can cost a driver more than a short kernel does."""
    def on(self, queue: Context) -> Kernel:
        """Returns the same kernel, with its launches sent to `queue`, from `Context.new_queue()`."""
    @property
    def parameters(self) -> dict[str, str]:
        """A dict from each parameter's name to its declared type."""
    @property
    def name(self) -> str:
        """The kernel's name."""
    @property
    def signature(self) -> str:
        """The declaration, such as `"square(global const float* x, global float* y)"`."""
    @property
    def fully_checked(self) -> bool:
        """False if the type of a parameter is unknown, so that only the driver checks that argument."""
    @property
    def max_group_size(self) -> int:
        """The most work-items in a work-group that the driver promises for this kernel."""

class Range:
    """The work-items of a launch, in 1 to 3 dimensions, x first: `Range(width, height).rounded_up_to(16, 16)`.

    The driver chooses the work-group size unless one is given.
    """

    def __init__(self, *sizes: _Sizes) -> None: ...
    def in_groups_of(self, *sizes: _Sizes) -> Range:
        """Returns the same work-items in work-groups of this size, which must divide them."""
    def rounded_up_to(self, *sizes: _Sizes) -> Range:
        """Returns a Range padded to whole work-groups of this size. The kernel must check its index."""
    def starting_at(self, *sizes: _Sizes) -> Range:
        """Returns as many work-items with a global offset, at which `get_global_id()` starts."""
    @property
    def offset(self) -> tuple[int, ...]:
        """The global offset in each dimension."""
    @property
    def items(self) -> tuple[int, ...]:
        """The number of work-items in each dimension."""
    @property
    def group(self) -> tuple[int, ...] | None:
        """The work-group size in each dimension, or `None` if the driver chooses it."""

class Local:
    """The argument for a `local T*` parameter.

    Args:
        count: The number of elements for each work-group.
        dtype: If given, it is checked against `T`.
    """

    def __init__(self, count: SupportsIndex, dtype: DTypeLike | None = None) -> None: ...

class Event:
    """Work that was sent to a device. Dropping an Event neither waits for the work nor cancels it."""

    def wait(self) -> None:
        """Waits for the work, and raises an Error if it, or work before it, failed."""
    def is_done(self) -> bool:
        """Returns whether `wait()` would return at once."""
    @property
    def handle(self) -> int:
        """The `cl_event`, as an integer. It is valid while this object lives."""
    def elapsed(self) -> float:
        """Waits, and returns the milliseconds from start to end on the device's clock."""
    def through(self, last: Event) -> Event:
        """Returns one Event from the start of this one to the end of `last`, which is in the same queue."""

class Timing:
    """One kernel or transfer that a Profiler recorded."""

    @property
    def kind(self) -> Literal["kernel", "transfer"]:
        """`"kernel"` or `"transfer"`."""
    @property
    def name(self) -> str:
        """The kernel's name, or `"upload"`, `"download"`, `"copy"`, `"fill"` or `"sync"`."""
    @property
    def device(self) -> str:
        """The device's index and name."""
    @property
    def nbytes(self) -> int:
        """The bytes transferred; 0 for a kernel."""
    @property
    def queue(self) -> int:
        """0 for the Context's first queue. `Context.new_queue()` counts on from there."""
    @property
    def start(self) -> float:
        """Milliseconds from the start of the first recorded command."""
    @property
    def duration(self) -> float:
        """Milliseconds on the device's clock."""

class Grid:
    """A north-up raster of targets for `idw()`, evaluated at its cell centres, top row first."""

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
    def x_min(self) -> float:
        """The left edge."""
    @property
    def y_min(self) -> float:
        """The bottom edge."""
    @property
    def x_max(self) -> float:
        """The right edge."""
    @property
    def y_max(self) -> float:
        """The top edge."""
    @property
    def width(self) -> int:
        """The number of columns."""
    @property
    def height(self) -> int:
        """The number of rows."""
    def cell_centres(self) -> NDArray[np.float64]:
        """Returns the x and y of every cell, in an array of shape `(height, width, 2)`."""

def devices() -> list[Device]:
    """Returns a list of the Devices of every platform."""

def driver_problems() -> list[str]:
    """Returns a message, with the fix, for each driver that is installed but is not registered or fails to load."""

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
) -> CrossValidation:
    """Returns the errors of `idw_leave_one_out()` against `values`, as a CrossValidation.

    The arguments are those of `idw()`. With `power="auto"` it finds the best power from 0.5 to 16.
    """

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
) -> NDArray[np.float64]:
    """Predicts each sample from the samples at all other places, and returns an array in the shape of `values`.

    The arguments are those of `idw()`.
    """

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
) -> Buffer:
    """Replaces each pixel by the mean of the window around it. Integer results are exact, and rounded once.

    An array gives an array, and a masked array a masked array. A Buffer gives a Buffer, without waiting.

    Args:
        image: Of shape `(height, width)` or `(height, width, channels)` with 1 to 4 channels; `float32`, `float64` or
            integers of up to 32 bits. A masked sample keeps its value and counts in no mean.
        radius: The window is `2 * radius + 1` pixels square.
        border: What lies past the edge of `abcd`: `"mirror"` (`cb|abcd`), `"reflect"` (`ba|abcd`), `"replicate"`,
            `"wrap"`, `"zero"`, or `"shrink"` to average only the pixels inside.
        alpha: `"independent"`, or `"weighted"` to weight the colours by the last of 2 or 4 channels.
        rounding: `"nearest"` or `"down"`, for integers.
        radius_x: Replaces `radius` along rows.
        radius_y: Replaces `radius` along columns.
        nodata: Samples that equal this number are treated like masked ones.
        channel_axis: The axis that holds the channels. There may then be any number of them.
        kernel_shape: `"cpu"` or `"gpu"` forces the kernels written for that kind of device.
        out: An array or a Buffer for the result. It may be `image`.
        device: One device as `Context` takes it, `"all"`, or a `DeviceGroup`.
    """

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
) -> Buffer:
    """Interpolates scattered samples by Shepard's method (inverse distance weighting).

    A sample's weight is `(distance**2 + smoothing**2) ** (-power / 2)`. The result has the shape `(...)` of the
    targets, or `(height, width)` for a Grid, followed by the columns of `values`. It is a Buffer if an input is one.

    Args:
        points: The samples' coordinates, of shape `(n, 2)` or `(n, 3)`.
        values: Of shape `(n,)` or `(n, columns)`; NaN or masked where a value is missing.
        targets: Coordinates of shape `(..., 2)` or `(..., 3)`, or a `Grid`. If both they and `points` are DataFrames,
            their columns are paired by name.
        power: A number, or `"auto"` for the one with the least cross-validation error.
        smoothing: At 0, a target that lies on a sample gets that sample's value.
        neighbors: Only this many of the nearest samples count.
        radius: Only samples within this distance count.
        min_points: A target for which fewer samples count gets NaN.
        lonlat: x and y are longitude and latitude in degrees, and distances are great-circle metres.
        precision: `"single"` is within 1e-5 of a column's range, and `"double"` within 1e-12.
        method: `"direct"` sums every pair, `"fast"` sums far samples through a tree, and `"auto"` chooses. The error
            bound is the same.
        kernel_shape: `"cpu"` or `"gpu"` forces the kernels written for that kind of device.
        progress: Called with the fraction done. It may raise an exception to stop the call.
        dtype: `float32` or `float64`. The default is that of `out`, or else `float64`.
        out: An array or a Buffer for the result.
        device: One device as `Context` takes it, `"all"`, or a `DeviceGroup`.
    """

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
) -> Buffer:
    """Returns the running sums of an array in C order, in one dimension, like `numpy.cumsum()`.

    Args:
        array: An array, or a Buffer, which gives a Buffer without waiting.
        exclusive: Each sum leaves out its own element, so the first is 0.
        dtype: The type of the sums. The default is that of `out`, or else the array's, with integers widened to 64
            bits.
        kernel_shape: `"cpu"` or `"gpu"` forces the kernels written for that kind of device.
        out: An array or a Buffer for the result. It may be `array`.
        device: One device, as `Context` takes it.
    """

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
) -> tuple[Buffer, NDArray[Any]]:
    """Returns the counts and the bin edges, like `numpy.histogram()`.

    Args:
        array: An array, or a Buffer, whose counts are a Buffer too.
        bins: A number of equal bins, or the edges.
        range: The lowest and the highest edge of equal bins. The default is from the least element to the greatest.
        kernel_shape: `"cpu"` or `"gpu"` forces the kernels written for that kind of device.
        out: An `int64` array or Buffer for the counts.
        device: One device, as `Context` takes it.
    """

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
) -> Buffer:
    """Evaluates an OpenCL C expression for every element: `map("2 * x + y", a, b)`.

    If all the arrays are Buffers, the result is a Buffer and the call does not wait. If the result is floating-point,
    so is the arithmetic.

    Args:
        expression: It calls the inputs `x`, `y`, `z` and `w`, and the element's index in C order `i`.
        *inputs: Up to four arrays or Buffers of one shape, or numbers. A Buffer with no dimensions is a number.
        dtype: The result's type. The default is that of `out`, or else what NumPy's arithmetic would give, or
            `float64` for a floating-point expression of integers.
        out: An array or a Buffer for the result.
        device: One device as `Context` takes it, `"all"`, or a `DeviceGroup`.
    """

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
) -> Buffer:
    """Reduces what `map()` would give, in one pass: `reduce("x * y", a, b)` is a dot product.

    Integer sums have 64 bits, floating-point sums are compensated, and a NaN is never lost. If all the arrays are
    Buffers, the result is a Buffer and the call does not wait.

    Args:
        expression: As for `map()`.
        *inputs: As for `map()`.
        op: `"sum"`, `"min"`, `"max"`, `"argmin"` or `"argmax"`.
        axis: The axis to reduce. By default all elements give one result.
        dtype: The type of the expression's values.
        out: An array or a Buffer for the result.
        kernel_shape: `"cpu"` or `"gpu"` forces the kernels written for that kind of device.
        device: One device, as `Context` takes it.
    """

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

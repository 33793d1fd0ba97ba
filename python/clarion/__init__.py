"""OpenCL, loud and clear: checked kernel launches, a mean filter, Shepard interpolation and an element-wise map.

Importing this starts no driver. For Dask arrays, import `clarion.dask`.
"""

from ._capture import Capture, CapturedArgument, CapturedLaunch, CapturedUnit
from ._core import (
    ArgumentError,
    Buffer,
    BuildError,
    Context,
    Device,
    DeviceGroup,
    Error,
    Event,
    Grid,
    Kernel,
    Local,
    Program,
    Range,
    SetupCounts,
    Timing,
    __version__,
    blur,
    devices,
    driver_problems,
    idw,
    idw_cross_validate,
    idw_leave_one_out,
    map,
    reduce,
)
from ._cross_validation import CrossValidation
from ._profiler import Profiler

__all__ = [
    "ArgumentError",
    "Buffer",
    "BuildError",
    "Capture",
    "CapturedArgument",
    "CapturedLaunch",
    "CapturedUnit",
    "Context",
    "CrossValidation",
    "Device",
    "DeviceGroup",
    "Error",
    "Event",
    "Grid",
    "Kernel",
    "Local",
    "Profiler",
    "Program",
    "Range",
    "SetupCounts",
    "Timing",
    "__version__",
    "blur",
    "devices",
    "driver_problems",
    "idw",
    "idw_cross_validate",
    "idw_leave_one_out",
    "map",
    "reduce",
]

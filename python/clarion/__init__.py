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
    __version__,
    blur,
    devices,
    idw,
    map,
)

__all__ = [
    "ArgumentError",
    "Buffer",
    "BuildError",
    "Capture",
    "CapturedArgument",
    "CapturedLaunch",
    "CapturedUnit",
    "Context",
    "Device",
    "DeviceGroup",
    "Error",
    "Event",
    "Grid",
    "Kernel",
    "Local",
    "Program",
    "Range",
    "SetupCounts",
    "__version__",
    "blur",
    "devices",
    "idw",
    "map",
]

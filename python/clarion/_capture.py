"""A capture's launches, with their memory as NumPy arrays."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

_IMAGE_AXES = {
    "CL_MEM_OBJECT_IMAGE1D": 1,
    "CL_MEM_OBJECT_IMAGE1D_BUFFER": 1,
    "CL_MEM_OBJECT_IMAGE1D_ARRAY": 2,
    "CL_MEM_OBJECT_IMAGE2D": 2,
    "CL_MEM_OBJECT_IMAGE2D_ARRAY": 3,
    "CL_MEM_OBJECT_IMAGE3D": 3,
}


class CapturedArgument:
    """One argument of a captured launch.

    Attributes:
        name: The parameter's name, if it was known.
        type: The parameter's type, if it was known.
        kind: `"value"`, `"pointer"`, `"image"`, `"sampler"`, `"local"` or `"null"`.
        details: The argument's entry in the capture's manifest.
    """

    def __init__(self, folder: _core._CaptureFolder, launch: int, index: int, entry: dict[str, Any]) -> None:
        self.details: dict[str, Any] = entry["arguments"][index]
        self.name: str = self.details["name"]
        self.type: str = self.details["type"]
        self.kind: str = self.details["kind"]
        self._folder, self._launch, self._storages = folder, launch, entry["storages"]
        self._dtype, self._lanes = folder.element(launch, index)

    def __repr__(self) -> str:
        return f"<{self.kind} argument {self.name!r} of type {self.type!r}>"

    @property
    def value(self) -> Any:  # noqa: ANN401
        """An argument passed by value: a NumPy scalar, or an array of a vector's components or a struct's bytes."""
        self._require("value", "value")
        lanes = self._typed(np.frombuffer(bytes.fromhex(self.details["bytes"]), np.uint8)).ravel()
        return lanes[0] if lanes.size == 1 else lanes

    @property
    def before(self) -> NDArray[Any]:
        """The contents of a pointer or an image before the launch. Each use reads a new array from disk."""
        return self._read("before")

    @property
    def after(self) -> NDArray[Any]:
        """The contents after the launch."""
        return self._read("after")

    def _require(self, member: str, *kinds: str) -> None:
        if self.kind not in kinds:
            raise AttributeError(f"{self!r} has no {member!r}, which is for the kind {' or '.join(kinds)}")

    def _typed(self, data: NDArray[np.uint8]) -> NDArray[Any]:
        if data.size % (np.dtype(self._dtype).itemsize * self._lanes) != 0:
            return data
        lanes = data.view(self._dtype)
        return lanes.reshape(-1, self._lanes) if self._lanes > 1 else lanes

    def _read(self, moment: str) -> NDArray[Any]:
        self._require(moment, "pointer", "image")
        details = self.details
        if moment not in self._storages[details["storage"]]:
            raise _core.Error(f"{self!r} has no 'after', since the launch never ended")
        data = self._folder.contents(self._launch, details["storage"], moment == "after")[details["offset"] :]
        if self.kind == "pointer":
            return self._typed(data[: details["size"]])
        width, height, depth = details["region"]
        row = width * np.dtype(self._dtype).itemsize * self._lanes
        pitch = details["row_pitch"] or row
        pixels = self._typed(data[: depth * height * pitch].reshape(-1, pitch)[:, :row].ravel())
        return pixels.reshape((depth, height, width)[-_IMAGE_AXES[details["image_type"]] :] + pixels.shape[1:])


@dataclass(frozen=True)
class CapturedUnit:
    """The input of one compilation.

    Attributes:
        macros: The name and the text of each `-D` option.
        options: The other build options.
    """

    macros: dict[str, str]
    options: list[str]
    _folder: _core._CaptureFolder = field(repr=False)
    _place: tuple[int, int] = field(repr=False)

    @property
    def source(self) -> str:
        """The source with its macros defined and its headers inlined, so that it builds with `options` alone."""
        macros = "".join(f"#define {name} {text}\n" for name, text in self.macros.items())
        return macros + self._folder.source(*self._place)


@dataclass(frozen=True)
class CapturedLaunch:
    """One launch of a Capture. `launch["x"]` and `launch[0]` return an argument.

    Attributes:
        kernel: The kernel's name.
        number: Which launch of that kernel it was, from 1.
        device: The name of the device that it ran on.
        global_size: The number of work-items in each dimension, x first.
        local_size: The work-group size, or `None` if the driver chose it.
        offset: The global offset.
        arguments: The arguments, in order.
        units: The compilations that made the kernel's program.
    """

    kernel: str
    number: int
    device: str
    global_size: tuple[int, ...]
    local_size: tuple[int, ...] | None
    offset: tuple[int, ...]
    arguments: list[CapturedArgument] = field(repr=False)
    units: list[CapturedUnit] = field(repr=False)

    def __getitem__(self, key: str | int) -> CapturedArgument:
        if not isinstance(key, str):
            return self.arguments[key]
        names = [argument.name for argument in self.arguments]
        if key not in names:
            raise KeyError(f"{self.kernel}() has no argument {key!r}, but {names}")
        return self.arguments[names.index(key)]


class Capture:
    """A folder that `clarion capture` wrote. Opening it starts no driver, and a damaged one raises an Error.

    Attributes:
        launches: A CapturedLaunch for each launch, in the order in which they ran.
        omissions: A sentence on each thing that was asked for and not captured.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        if not hasattr(_core, "_CaptureFolder"):
            raise _core.Error("this package cannot open captures; install nlohmann-json3-dev, and build it again")
        folder = _core._CaptureFolder(path)
        manifest = json.loads(folder.manifest())
        programs = [
            [CapturedUnit(unit["macros"], unit["options"], folder, (i, j)) for j, unit in enumerate(program["units"])]
            for i, program in enumerate(manifest["programs"])
        ]
        self.omissions: list[str] = manifest["omissions"]
        self.launches: list[CapturedLaunch] = [
            CapturedLaunch(
                kernel=entry["kernel"],
                number=entry["number"],
                device=manifest["devices"][entry["device"]]["name"],
                global_size=tuple(entry["global"]),
                local_size=tuple(entry["local"]) or None,
                offset=tuple(entry["offset"]) or (0,) * len(entry["global"]),
                arguments=[CapturedArgument(folder, i, j, entry) for j in range(len(entry["arguments"]))],
                units=programs[entry["program"]],
            )
            for i, entry in enumerate(manifest["launches"])
        ]

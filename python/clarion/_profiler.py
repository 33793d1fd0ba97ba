"""The kernels and transfers of a block of code, timed by the device."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _core
from ._core import ArgumentError, DeviceGroup, Timing

if TYPE_CHECKING:
    from ._core import _Devices


class Profiler:
    """Records every kernel and transfer on `device`, from any thread, while its `with` block runs.

    Leaving the block waits for that work. Printing a Profiler gives a table with a row for each device and name.
    """

    def __init__(self, device: _Devices = None) -> None:
        self._contexts: list[_core.Context] = []
        for context in DeviceGroup(device).contexts:
            # A recording covers all the queues of its context.
            if not any(map(context._shares_memory_with, self._contexts)):
                self._contexts.append(context)
        self._recordings: list[_core._Recording] = []
        self._timings: list[Timing] | None = None

    def __enter__(self) -> Profiler:
        if self._recordings:
            raise ArgumentError("this Profiler is recording already; make another for an inner block")
        self._recordings, self._timings = [_core._Recording(context) for context in self._contexts], None
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            # After Ctrl-C a kernel may still run, and never end.
            if not isinstance(error, KeyboardInterrupt):
                self._timings = self.timings
        finally:
            self._recordings = []

    @property
    def timings(self) -> list[Timing]:
        """A Timing for each command, in order for each device. Inside the block, this waits for the commands so far."""
        if self._timings is not None:
            return list(self._timings)
        if not self._recordings:
            raise ArgumentError("this Profiler has recorded no block; use it as `with clarion.Profiler() as profiler:`")
        return [timing for recording in self._recordings for timing in recording.timings()]

    def total(self, kind: Literal["kernel", "transfer"] | None = None) -> float:
        """Returns the milliseconds of all commands, or of those of one kind: `"kernel"` or `"transfer"`."""
        if kind not in (None, "kernel", "transfer"):
            raise ArgumentError(f"total(): 'kind' must be 'kernel', 'transfer' or None, but is {kind!r}")
        return sum(timing.duration for timing in self.timings if kind in (None, timing.kind))

    def save_trace(self, path: str | PathLike[str]) -> None:
        """Writes JSON in the Trace Event format, which Perfetto and chrome://tracing open."""
        Path(path).write_text(_core._Recording.trace(self.timings), encoding="utf-8")

    def __str__(self) -> str:
        return _core._Recording.table(self.timings).rstrip("\n")

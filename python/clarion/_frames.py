"""Frames of one shape, on their way through a device."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, SupportsIndex

import numpy as np

from ._core import ArgumentError, Buffer, Context, Event, _FrameMemory

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

    from ._core import _OneDevice, _Sizes

_POLL_SECONDS = 0.02


class Frame(NamedTuple):
    """Read-only views of a FrameStream's memory, valid until the frame is popped or discarded.

    Attributes:
        input: The frame as it was pushed.
        output: Its result.
    """

    input: NDArray[Any]
    output: NDArray[Any]


class FrameStream:
    """Sends frames of one shape through a device, and returns the results in order.

    One frame's upload, another's kernels and a third's download run at once. Any threads may push and pop at the same
    time. Leaving a `with` block calls `close()`.

    Args:
        work: Called as `work(input, output)` with two Buffers for each frame, to queue the commands that fill the
            second. It should not wait, and must not use the Buffers after it returns.
        shape: The shape of a frame.
        dtype: The type of its elements.
        output_shape: The shape of a result, if it differs.
        output_dtype: The type of a result, if it differs.
        depth: The most frames in flight, up to 64.
        transfer: `"copy"` goes through pinned memory, and `"map"` maps the device's buffers. `"auto"` maps on a CPU
            and copies elsewhere.
        device: One device, as `Context` takes it.
    """

    def __init__(
        self,
        work: Callable[[Buffer, Buffer], object],
        shape: _Sizes,
        dtype: DTypeLike,
        *,
        output_shape: _Sizes | None = None,
        output_dtype: DTypeLike | None = None,
        depth: SupportsIndex = 4,
        transfer: Literal["auto", "copy", "map"] = "auto",
        device: _OneDevice = None,
    ) -> None:
        if not callable(work):
            raise ArgumentError(
                f"FrameStream(): 'work' must be a function of two Buffers, but is of type {type(work).__name__}"
            )
        self._work = work
        # The stream itself takes one producer and one consumer at a time.
        self._producing, self._consuming = threading.RLock(), threading.RLock()
        self._ends: deque[Event] = deque()  # Of each frame's work. Unlike the stream's own waits, these heed Ctrl-C.
        self._memory: _FrameMemory | None = _FrameMemory(
            Context(device),
            shape,
            dtype,
            shape if output_shape is None else output_shape,
            dtype if output_dtype is None else output_dtype,
            depth,
            transfer,
        )

    def __enter__(self) -> FrameStream:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is not None:
            self._ends.clear()  # Waiting could hide it behind another error, or never end.
        self.close()

    def close(self) -> None:
        """Waits for the frames in flight, and discards them. The memory is freed with its last view."""
        self._memory = None
        while self._ends:
            self._ends.popleft().wait()

    def map(self, frames: Iterable[ArrayLike]) -> Iterator[NDArray[Any]]:
        """Yields the result of each frame as a new array. It reads up to `depth` frames ahead."""
        if self.in_flight:
            raise ArgumentError("map(): earlier frames are still in flight; pop() or discard() them first")
        for frame in frames:
            self.push(frame)
            while self.in_flight and (self.full or self._ends[0].is_done()):
                yield self.pop()
        while self.in_flight:
            yield self.pop()

    def next_input(self) -> NDArray[Any]:
        """Returns the stream's own memory for the next frame, to fill in place. It is valid until `push()`."""
        with self._producing:
            return self._open().next_input()

    def push(self, frame: ArrayLike | None = None) -> None:
        """Sends a copy of `frame`, or else `next_input()`, without waiting. If `work` raises, nothing is sent."""
        memory = self._open()

        def work(input: Buffer, output: Buffer) -> None:
            result = self._work(input, output)
            if isinstance(result, Buffer) and not result._overlaps(output):
                raise ArgumentError("FrameStream: 'work' gave a new Buffer, but must fill its second one, as with out=")
            if isinstance(result, np.ndarray):
                raise ArgumentError(
                    "FrameStream: 'work' gave a NumPy array, but must fill its second Buffer, as with out= or write()"
                )
            self._ends.append(input.context._keep(memory))

        with self._producing:
            memory.push(work, frame)

    def front(self) -> Frame:
        """Waits for the oldest frame in flight, and returns it as a Frame, without copying."""
        with self._consuming:
            return Frame(*self._finished().front())

    def pop(self) -> NDArray[Any]:
        """Waits for the oldest frame in flight, removes it, and returns its result as a new array."""
        with self._consuming:
            result = self.front().output.copy()
            self.discard()
        return result

    def discard(self) -> None:
        """Like `pop()`, without copying the result."""
        with self._consuming:
            self._finished().pop()
            self._ends.popleft()

    @property
    def in_flight(self) -> int:
        """The number of frames that are pushed and not yet removed."""
        return self._open().in_flight()

    @property
    def full(self) -> bool:
        """Whether `depth` frames are in flight, so that `push()` would raise an error."""
        return self._open().full()

    def wait_for_room(self, timeout: float | None = None) -> bool:
        """Waits until another thread has made room for a frame. Returns False if `timeout` seconds pass first."""
        return self._wait(True, timeout)

    def wait_for_frame(self, timeout: float | None = None) -> bool:
        """Waits until another thread has pushed a frame. Returns False if `timeout` seconds pass first."""
        return self._wait(False, timeout)

    def _wait(self, for_room: bool, timeout: float | None) -> bool:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self._open().wait(for_room, min(_POLL_SECONDS, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                return False
        return True

    def _open(self) -> _FrameMemory:
        if self._memory is None:
            raise ArgumentError("this FrameStream is closed")
        return self._memory

    def _finished(self) -> _FrameMemory:
        memory = self._open()
        if self._ends:
            self._ends[0].wait()
        return memory

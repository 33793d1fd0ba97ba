"""Arrays and queues shared with PyOpenCL.

Both libraries use one queue for the shared memory, which is what keeps their commands in order.
"""

from __future__ import annotations

import contextlib
import ctypes
import threading
import weakref
from typing import TYPE_CHECKING, Any, overload

from ._core import ArgumentError, Buffer, Context, Error

if TYPE_CHECKING:
    from pyopencl import CommandQueue
    from pyopencl.array import Array

# A Context holds its programs, so one that is asked for again should be the same. It also holds its queue, so only the
# latest are kept.
_MOST_QUEUES = 16
_contexts: dict[int, Context] = {}
_loans: weakref.WeakValueDictionary[tuple[int, int], _Loan] = weakref.WeakValueDictionary()  # By queue and memory.
_lock = threading.Lock()

_ICD2_TAG = int.from_bytes(b"OPENCL31"[-ctypes.sizeof(ctypes.c_size_t) :], "big")


@overload
def to_pyopencl(shared: Buffer) -> Array: ...
@overload
def to_pyopencl(shared: Context) -> CommandQueue: ...
def to_pyopencl(shared: Buffer | Context) -> Array | CommandQueue:
    """Returns a Buffer as a `pyopencl.array.Array` in the same memory and queue, or a Context as a `CommandQueue`."""
    if not isinstance(shared, Buffer | Context):
        raise ArgumentError(f"to_pyopencl() takes a Buffer or a Context, but got {type(shared).__name__}")
    import pyopencl as cl
    import pyopencl.array

    if isinstance(shared, Context):
        if _dispatch_data(shared.queue_handle) == 0 and any(_dispatch_data(p.int_ptr) for p in cl.get_platforms()):
            raise Error(
                "to_pyopencl(): PyOpenCL has an OpenCL loader of its own, which would crash on this driver's objects "
                "that are older than its start; call pyopencl.get_platforms() before Clarion first uses a device"
            )
        return cl.CommandQueue.from_int_ptr(_remembered(shared.queue_handle, shared).queue_handle)
    queue = to_pyopencl(shared.context)
    if shared.size == 0:
        return cl.array.Array(queue, shared.shape, shared.dtype)
    shared.context.wait_for(shared)
    handle, offset, loan = shared._place()
    data = loan.data if loan else cl.Buffer.from_int_ptr(handle)
    offset -= data.offset  # Of a sub-buffer.
    return cl.array.Array(queue, shared.shape, shared.dtype, data=data, offset=offset)


@overload
def from_pyopencl(shared: Array) -> Buffer: ...
@overload
def from_pyopencl(shared: CommandQueue) -> Context: ...  # type: ignore[overload-cannot-match]
def from_pyopencl(shared: Array | CommandQueue) -> Buffer | Context:
    """Returns a `pyopencl.array.Array` as a Buffer in the same memory and queue, or an in-order queue as a Context."""
    import pyopencl as cl
    import pyopencl.array

    if isinstance(shared, cl.CommandQueue):
        return _remembered(shared.int_ptr)
    if not isinstance(shared, cl.array.Array):
        raise ArgumentError(
            f"from_pyopencl() takes a pyopencl.array.Array or a CommandQueue, but got {type(shared).__name__}; "
            "give bare memory a type with Array(queue, shape, dtype, data=memory)"
        )
    _require_shareable(shared)
    context = _remembered(shared.queue.int_ptr)
    if shared.size == 0:
        return context.allocate(shared.shape, shared.dtype)

    data = shared.base_data
    if not isinstance(data, cl.MemoryObjectHolder):
        raise ArgumentError(f"from_pyopencl(): the array lies in {type(data).__name__}, which is not an OpenCL buffer")
    if data.context != shared.queue.context:
        raise ArgumentError("from_pyopencl(): the array's memory and its queue belong to different OpenCL contexts")
    if not 0 <= shared.offset <= data.size - shared.nbytes:
        raise ArgumentError(
            f"from_pyopencl(): the array's {shared.nbytes} bytes from {shared.offset} on do not fit in its memory of "
            f"{data.size}"
        )
    key = context.queue_handle, data.int_ptr
    with _lock:
        loan = _loans.get(key) or _loans.setdefault(key, _Loan(context, data))
    part = loan.whole[shared.offset : shared.offset + shared.nbytes]
    buffer = part.view(shared.dtype).reshape(shared.shape)._with_loan(loan)

    # with_queue() brings an array along with what other queues still do to it.
    elsewhere = [event for event in shared.events if event.command_queue != shared.queue]
    for event in elsewhere:
        if event.command_queue is not None:
            event.command_queue.flush()
    if elsewhere:
        cl.enqueue_barrier(shared.queue, wait_for=elsewhere)
    context.wait_for(buffer)  # So that further queues follow what this one has done to it.
    return buffer


def _require_shareable(array: Array) -> None:
    if array.queue is None:
        raise ArgumentError("from_pyopencl(): the array has no queue; pass array.with_queue(queue)")
    if array.dtype != array.dtype.newbyteorder("="):
        raise ArgumentError(f"from_pyopencl(): the dtype {array.dtype} is not in the device's byte order")
    packed = array.dtype.itemsize
    for size, stride in zip(reversed(array.shape), reversed(array.strides), strict=True):
        if array.size and size > 1 and stride != packed:
            raise ArgumentError(
                f"from_pyopencl(): a Buffer is packed in C order, but the array of shape {array.shape} has the strides "
                f"{array.strides}; pass {'array.T' if array.flags.f_contiguous else 'the array that it is a view of'}"
            )
        packed *= size


def _dispatch_data(handle: int) -> int | None:
    """What a loader calls an object through, if its driver has cl_khr_icd 2.0. It is set when the object is made."""
    words = ctypes.POINTER(ctypes.c_size_t)
    fields = ctypes.cast(handle, words)
    return int(fields[1]) if ctypes.cast(fields[0], words)[0] == _ICD2_TAG else None


def _remembered(queue_handle: int, context: Context | None = None) -> Context:
    with _lock:
        known = _contexts.pop(queue_handle, None)
        _contexts[queue_handle] = context = context or known or Context._adopt(queue_handle)
        if len(_contexts) > _MOST_QUEUES:
            del _contexts[next(iter(_contexts))]
    return context


class _Loan:
    """One adoption of PyOpenCL's memory, for all the Buffers over it: further queues keep no order between two.

    When the last of them goes, the shared queue is held back behind what further queues still do to the memory.
    """

    def __init__(self, context: Context, data: Any) -> None:  # noqa: ANN401
        self.data = data
        self.whole = context._adopt_buffer(data.int_ptr)
        weakref.finalize(self, self._end, self.whole, data, _needs_its_owner(data)).atexit = False

    @staticmethod
    def _end(whole: Buffer, data: object, needs_its_owner: bool) -> None:
        with contextlib.suppress(Error):  # A device that has failed, or a forked child, runs nothing more.
            whole.context.wait_for(whole)
            if needs_its_owner:
                whole.context._keep(data)


def _needs_its_owner(data: Any) -> bool:  # noqa: ANN401
    """A retained handle does not keep a pool's memory, or a host array's."""
    import pyopencl as cl

    return not isinstance(data, cl.Buffer) or bool(data.flags & cl.mem_flags.USE_HOST_PTR)

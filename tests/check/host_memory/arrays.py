"""Two faults among legal uses of NumPy's memory."""

import contextlib

import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 1 << 20)

for size in (1, 100, 10_000, 200_000):
    cl.enqueue_copy(queue, buffer, np.full(size, 7, np.int32), is_blocking=False)  # Its event waits as it dies.
    result = np.empty(size + 3, np.int32)
    cl.enqueue_copy(queue, result[3:], buffer)
    assert (result[3:] == 7).all()

with contextlib.suppress(cl.LogicError):
    cl.enqueue_copy(queue, np.lib.stride_tricks.as_strided(np.zeros(1000, np.int32), (2000,)), buffer)

values = np.zeros(1000, np.int32)
shared = cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=values)
values[500] = 1
cl.enqueue_copy(queue, buffer, shared).wait()
print("done")

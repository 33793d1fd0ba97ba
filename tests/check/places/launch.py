import numpy as np
import pyopencl as cl
import pyopencl.array

SOURCE = """
kernel void fill(global int* out) {
    out[get_global_id(0)] = 1;
}"""

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
array = cl.array.to_device(queue, np.zeros(4, np.int32))
program = cl.Program(queue.context, SOURCE).build()


def fill():
    program.fill(queue, (5,), None, array.data)


fill()

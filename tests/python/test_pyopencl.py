import gc
import weakref

import clarion
import numpy as np
import pytest
from clarion import from_pyopencl, to_pyopencl
from numpy.testing import assert_array_equal
from support import output_of, refused

cl = pytest.importorskip("pyopencl")
pytest.importorskip("pyopencl.array")
pytest.importorskip("pyopencl.tools")
cl.get_platforms()  # Before any test opens a device: see test_a_loader_that_starts_late_is_no_crash.

X = np.arange(240, dtype=np.int32).reshape(6, 40)
ROW = clarion.Range(40).in_groups_of(1)


@pytest.fixture
def queue(context):
    return to_pyopencl(context)


@pytest.fixture
def foreign_queue(queue):
    foreign = cl.Context([queue.device])  # Intel's queues do not keep theirs valid.
    yield cl.CommandQueue(foreign)


def test_both_libraries_see_one_memory_in_the_order_of_their_calls(context, queue, add):
    buffer = context.upload(X)
    array = to_pyopencl(buffer)
    assert array.data.int_ptr == buffer.handle and from_pyopencl(queue) == context
    add(ROW, buffer[0], 1000)
    array[1] = array[0]
    add(ROW, from_pyopencl(array[1]), 1000)
    expected = np.vstack([X[0] + 1000, X[0] + 2000, X[2:]])
    assert_array_equal(array.get(), expected)
    assert_array_equal(buffer, expected)


def test_offsets_add_up_in_both_directions(context, queue):
    for array in (to_pyopencl(context.upload(X)), cl.array.to_device(queue, X)):
        part = from_pyopencl(to_pyopencl(from_pyopencl(array[1:])[2:].reshape(-1)[3:])[4:9])
        assert_array_equal(part, X.ravel()[127:132])
        part.fill(-1)
        assert np.flatnonzero(array.get() < 0).tolist() == [127, 128, 129, 130, 131]
    assert to_pyopencl(from_pyopencl(cl.array.Array(queue, (0, 4), np.int8))).shape == (0, 4)


def test_either_side_keeps_the_memory(context, queue):
    array, buffer = to_pyopencl(context.upload(X)[1:]), from_pyopencl(cl.array.to_device(queue, X))[1:]
    gc.collect()
    context.upload(-X), context.upload(-X)
    assert_array_equal(array.get(), X[1:])
    assert_array_equal(buffer, X[1:])


def test_a_pool_gets_its_block_back_only_after_the_last_view(context, queue):
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    view = to_pyopencl(from_pyopencl(cl.array.to_device(queue, X, allocator=pool))[1:].reshape(-1))
    buffer = from_pyopencl(view).view(np.uint32)
    del view
    context.finish()
    assert pool.active_blocks == 1
    del buffer
    context.finish()
    assert pool.active_blocks == 0


@pytest.mark.parametrize("choose", [lambda context: context, clarion.Context.new_queue], ids=["shared", "further"])
def test_host_memory_is_kept_until_each_queue_is_done_with_it(context, queue, choose):
    user = choose(context)
    host = X.copy()
    memory = cl.Buffer(queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=host)
    buffer, alive = from_pyopencl(cl.array.Array(queue, X.shape, X.dtype, data=memory)), weakref.ref(host)
    gate = cl.UserEvent(queue.context)
    cl.enqueue_barrier(to_pyopencl(user), wait_for=[gate])
    try:
        buffer.on(user).fill(0)
        del host, memory, buffer
        assert alive() is not None
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    context.finish()
    assert alive() is None


def test_what_other_queues_still_do_comes_first(context, queue):
    """A gate holds the other queue back until the commands that must follow it are queued."""
    pinned, ours = context.pinned(X.shape, X.dtype), context.new_queue()
    source, theirs = context.upload(X), cl.CommandQueue(queue.context)

    def gated(held, start):
        target, gate = context.upload(-X), cl.UserEvent(queue.context)
        cl.enqueue_barrier(held, wait_for=[gate])
        try:
            start(target)
            context.flush()
        finally:
            gate.set_status(cl.command_execution_status.COMPLETE)
        assert_array_equal(pinned.host(), X)
        pinned[...] = 0

    def after_their_queue(target):
        array = to_pyopencl(target).with_queue(theirs)
        array.add_event(cl.enqueue_copy(theirs, array.data, to_pyopencl(source).data))
        from_pyopencl(array.with_queue(queue)).copy_to(pinned)

    def after_our_further_queue(target):
        ours.copy(source, target)
        copy = context.allocate(X.shape, X.dtype)
        cl.enqueue_copy(queue, to_pyopencl(copy).data, to_pyopencl(target).data)
        copy.copy_to(pinned)

    def our_further_queue_after_theirs(target):
        cl.enqueue_copy(queue, to_pyopencl(target).data, to_pyopencl(source).data)
        ours.copy(target, pinned)

    def after_another_buffer_over_the_array(target):
        array = to_pyopencl(target)
        first = from_pyopencl(array)
        ours.copy(source, first)
        from_pyopencl(array).copy_to(pinned)

    def after_a_buffer_that_has_gone(target):
        array = to_pyopencl(target)
        ours.copy(source, from_pyopencl(array))
        from_pyopencl(array).copy_to(pinned)

    gated(to_pyopencl(ours), after_another_buffer_over_the_array)
    gated(to_pyopencl(ours), after_a_buffer_that_has_gone)
    gated(theirs, after_their_queue)
    gated(to_pyopencl(ours), after_our_further_queue)
    gated(queue, our_further_queue_after_theirs)


def test_clarion_works_in_a_context_of_pyopencls(context, foreign_queue, add):
    array = cl.array.to_device(foreign_queue, X)
    buffer = from_pyopencl(array)
    assert buffer.context == from_pyopencl(foreign_queue) != context
    clarion.map("x + y", buffer, from_pyopencl(array), out=buffer)
    assert_array_equal(array.get(), 2 * X)
    for mistake in (
        lambda: add(ROW, buffer, 1),
        lambda: clarion.map("x + y", buffer, context.upload(X)),
        lambda: context.upload(X).copy_to(buffer),
    ):
        with refused("another OpenCL context", "its `context`"):
            mistake()


def test_what_cannot_be_shared_is_explained(queue, foreign_queue):
    array = cl.array.to_device(queue, X)
    for wrong, cause in (
        (array.T, "pass array.T"),
        (array[:, 1:], "strides (160, 4)"),
        (array[::-1], "C order"),
        (array.with_queue(None), "no queue"),
        (array.data, "Array(queue, shape, dtype, data=memory)"),
        (cl.array.Array(queue, 4, ">i4"), "byte order"),
        (cl.array.Array(queue, 241, np.int32, data=array.data), "do not fit"),
        (cl.array.Array(foreign_queue, 4, np.int32, data=array.data), "different OpenCL contexts"),
    ):
        with refused(cause):
            from_pyopencl(wrong)
    with refused("clarion.from_pyopencl()"):
        clarion.map("x", array)
    with refused("a Buffer or a Context"):
        to_pyopencl(X)


@pytest.mark.slow
def test_a_loader_that_starts_late_is_no_crash():
    """PyPI's PyOpenCL is refused beside PoCL 7 and ocl-icd 2.3.1; most others work."""
    script = """
        import clarion
        try:
            print(clarion.to_pyopencl(clarion.Context().upload([7])).get()[0] == 7)
        except clarion.Error as error:
            print("pyopencl.get_platforms()" in str(error))
    """
    assert output_of(script) == ["True"]

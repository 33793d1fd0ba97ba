"""Slices, copies and further queues."""

import gc

import clarion
import numpy as np
import pytest
from clarion import Range
from numpy.testing import assert_allclose, assert_array_equal
from support import refused

X = np.arange(600, dtype=np.int32).reshape(3, 5, 40)


def random_key(random, shape):
    def index(size):
        start, stop = (None if end > size + 1 else int(end) for end in random.integers(-size - 1, size + 9, 2))
        return [random.integers(-size, size), slice(None), slice(start, stop, random.choice([1, 1, 1, 2, -1]))][
            random.integers(3)
        ]

    key = [index(size) for size in shape]
    cut = random.integers(len(shape) + 1)
    return (*key[:cut], ..., *key[cut + 1 :]) if random.integers(2) else tuple(key[:cut])


def test_an_index_picks_what_numpys_does_or_is_refused(context):
    random, mirror, buffer = np.random.default_rng(6), X.copy(), context.upload(X)
    for turn in range(300):
        key = random_key(random, X.shape)
        if not mirror[key].flags.c_contiguous:
            with refused("one stretch of memory"):
                buffer[key]
            continue
        assert_array_equal(buffer[key].download(), mirror[key], strict=True)
        values = random.integers(0, 99, mirror[key].shape, np.int32)
        mirror[key] = turn if turn % 3 == 0 else values
        buffer[key] = [turn, values, context.upload(values)][turn % 3]
    assert_array_equal(buffer, mirror)
    assert [row.shape for row in buffer] == [(5, 40)] * 3


def test_wrong_indices_are_explained(context):
    buffer = context.upload(X)
    for key in (3, (0, -6), (0, 0, 0, 0)):
        with pytest.raises(IndexError):
            buffer[key]
    with pytest.raises(TypeError):
        list(buffer[0, 0, 0])
    for key in (None, True, 1.0, [0], np.array([0]), (..., ...)):
        with refused("an integer, a slice"):
            buffer[key]
    with refused("must be int32 of shape (5, 40), but is int64"):
        buffer[0] = X[0].astype(np.int64)


def test_an_element_compares_by_its_value(context):
    buffer = context.upload(np.float32([1.5, 1.5, 3]))
    assert buffer[0] == 1.5 != buffer[2] and buffer[0] == buffer[1] and 3 in buffer and 1 not in buffer
    assert 1 < buffer[0] <= 1.5 <= buffer[1] < buffer[2] and buffer[2] >= 3 > buffer[0] > 1
    assert buffer not in (None, buffer[:]) and buffer in {buffer}
    with refused("only a Buffer of one element"):
        assert buffer == 3


def test_a_view_in_another_byte_order_is_refused(context):
    with refused("byte order"):
        context.upload(X).view(X.dtype.newbyteorder())


def test_pinned_memory_takes_the_numbers_that_a_buffer_takes(context):
    for make in (context.allocate, context.pinned):
        waves, counts = make(2, np.complex64), make(2, np.int32)
        waves[:], counts[:] = 1j, 7
        for fraction in (1.5, np.float32(1.5)):
            with refused("pass an integer"):
                counts[0] = fraction
        assert np.asarray(waves).tolist() == [1j, 1j] and np.asarray(counts).tolist() == [7, 7]


def test_a_slice_at_any_offset_is_an_argument_and_outlives_its_buffer(context, add):
    buffer, expected = context.upload(X.ravel()), X.ravel().copy()
    for first in (1, context.device.buffer_alignment // 4):
        add(Range(8).in_groups_of(1), buffer[first:][:8], 1000)
        expected[first : first + 8] += 1000
    part = buffer[1:]
    del buffer
    assert_array_equal(part, expected[1:])


def test_work_items_start_at_an_offset(context, add):
    for items in (Range(4).starting_at(3).in_groups_of(1), Range(4).in_groups_of(1).starting_at(3)):
        assert (items.items, items.group, items.offset) == ((4,), (1,), (3,))
        x = np.zeros(8, np.int32)
        add(items, x, 1)
        assert x.tolist() == [0, 0, 0, 1, 1, 1, 1, 0]
    with refused("dimension"):
        Range(4, 4).starting_at(1)


def test_copies_on_the_device(context):
    buffer = context.upload(X.ravel())
    before = buffer.copy()
    buffer[:-7].copy_to(buffer[7:]).wait()
    assert_array_equal(buffer[7:], X.ravel()[:-7])
    assert_array_equal(before.view(np.uint8), X.ravel().view(np.uint8), strict=True)
    with refused("copy_to(): 'destination' must be int32 of shape (600,), but is uint32"):
        buffer.copy_to(before.view(np.uint32))
    with refused("does not fit a last axis of 12 bytes"):
        buffer[:3].view(float)


def test_commands_of_several_queues_keep_the_order_of_their_calls(context, add):
    random = np.random.default_rng(7)
    queues = [context, context.new_queue(), context.new_queue()]
    mirror = np.zeros(256, np.int32)
    buffer, rows = context.upload(mirror), context.pinned((60, 64), np.int32)
    rows[...] = expected = random.integers(0, 99, rows.shape, np.int32)
    for turn in range(60):
        queue, first = queues[random.integers(3)], random.choice([0, 3, 32, 128])
        part = slice(first, first + 64)
        if turn % 3 == 0:
            queue.copy(rows[turn], buffer[part])
            mirror[part] = expected[turn]
        elif turn % 3 == 1:
            add.on(queue).submit(Range(64).in_groups_of(1), buffer[part], turn)
            mirror[part] += turn
        else:
            buffer.on(queue)[part].copy_to(rows[turn])
            expected[turn] = mirror[part]
    assert_array_equal(rows.host(), expected)
    assert_array_equal(buffer, mirror)


def test_work_goes_to_the_queue_that_is_named(context):
    pixels = context.upload(np.ones((4, 4), np.float32))
    with clarion.Profiler(context) as profiler, context.new_queue() as queue:
        queue.wait_for(context.mark())
        clarion.blur(pixels, 2, device=queue)
        last = pixels.on(queue).fill(0)
    assert last.is_done() and queue != context and pixels.on(queue).context == queue
    assert len({timing.queue for timing in profiler.timings} - {0}) == 1
    assert all(timing.queue != 0 for timing in profiler.timings)


def test_pinned_memory_outlives_its_name(context):
    buffer, pinned = context.allocate(X.shape, X.dtype), context.pinned(X.shape, X.dtype)
    view = np.asarray(pinned)
    view[...] = X
    assert np.shares_memory(view, pinned[1].host()) and not np.shares_memory(view, np.array(pinned))
    context.copy(pinned, buffer)
    del pinned
    gc.collect()
    assert_array_equal(buffer, view)


def test_wrong_copies_are_explained(context):
    buffer, pinned = context.upload(X), context.pinned(X.shape, X.dtype)
    with refused("'source' is a NumPy array", "context.pinned(shape, dtype)"):
        context.copy(X, buffer)
    with refused("must be int32 of shape (3, 5, 40), but is int32 of shape (5, 40)"):
        context.copy(buffer, pinned[0])
    with refused("both Pinned"):
        context.copy(pinned, pinned)
    with refused("larger than any memory"):
        context.pinned((2**40, 2**40), np.uint8)
    with refused("an Event, a Buffer or a Texture"):
        context.wait_for(context)


def test_planes_are_blurred_on_the_device(context):
    planes = np.random.default_rng(8).random((5, 3, 7), np.float32)
    expected = [clarion.blur(plane, 2) for plane in planes]
    buffer = context.upload(planes)
    assert_allclose(clarion.blur(buffer, 2, channel_axis=0), expected, atol=1e-6)
    clarion.blur(buffer[:-1], 2, channel_axis=0, out=buffer[1:])
    assert_allclose(buffer[1:], expected[:-1], atol=1e-6)
    with refused("has 3 on axis 1"):
        clarion.blur(buffer, channel_axis=1)

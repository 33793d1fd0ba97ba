from concurrent.futures import ThreadPoolExecutor

import clarion
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import refused

FRAMES = np.arange(9 * 12, dtype=np.int32).reshape(9, 3, 4)


@pytest.fixture(params=["copy", "map"])
def stream(request, add):
    """Gives a frame's last row, plus 7."""

    def work(frame, result):
        frame[-1].copy_to(result)
        add.submit(clarion.Range(4).in_groups_of(1), result, 7)

    with clarion.FrameStream(work, (3, 4), np.int32, output_shape=4, depth=2, transfer=request.param) as stream:
        yield stream


def test_results_come_in_order_and_stay_valid(stream):
    assert_array_equal(list(stream.map(np.asfortranarray(FRAMES))), FRAMES[:, -1] + 7, strict=True)
    assert list(stream.map([])) == []


def test_frames_are_filled_and_read_in_place(stream):
    for frame in FRAMES[:2]:
        stream.next_input()[...] = frame
        stream.push()
    assert stream.full and stream.in_flight == 2 and not stream.wait_for_room(0.001)
    with refused("full"):
        stream.push(FRAMES[2])
    with refused("still in flight"):
        next(stream.map(FRAMES))
    stream.discard()
    front = stream.front()
    stream.close()
    assert_array_equal(front.input, FRAMES[1])
    assert_array_equal(front.output, FRAMES[1, -1] + 7)
    assert not front.output.flags.writeable
    with refused("closed"):
        stream.pop()


def test_one_thread_produces_while_another_consumes(stream):
    def produce():
        for frame in FRAMES:
            stream.wait_for_room()
            stream.push(frame)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(produce)
        results = [stream.pop() for _ in FRAMES if stream.wait_for_frame(60)]
    assert_array_equal(results, FRAMES[:, -1] + 7)


def test_many_threads_push_and_pop_at_once():
    with clarion.FrameStream(clarion.Buffer.copy_to, 4096, np.int32, depth=64) as stream, ThreadPoolExecutor(4) as pool:
        for _ in range(5):
            list(pool.map(lambda n: stream.push(np.full(4096, n, np.int32)), range(64)))
            assert sorted(pool.map(lambda _: stream.pop().mean(), range(64))) == list(range(64))


def test_a_frame_whose_work_raises_is_not_sent():
    outcomes = iter([lambda x, y: 1 / 0, lambda x, y: x.copy(), lambda x, y: x.view(np.uint32).copy_to(y)])
    stream = clarion.FrameStream(lambda x, y: next(outcomes)(x, y), (3, 4), np.int32, output_dtype=np.uint32)
    with pytest.raises(ZeroDivisionError):
        stream.push(FRAMES[0])
    with refused("must fill its second"):
        stream.push(FRAMES[1])
    stream.push(FRAMES[2])
    assert_array_equal(stream.pop(), FRAMES[2].astype(np.uint32), strict=True)
    with refused("no frame is in flight"):
        stream.pop()
    with refused("'frame' must be int32 of shape (3, 4), but is int32 of shape (4,)"):
        stream.push(FRAMES[0, 0])


def test_work_that_gives_an_array_is_refused():
    with clarion.FrameStream(lambda x, y: x.download() + 1, (3, 4), np.int32) as stream:
        with refused("gave a NumPy array"):
            stream.push(FRAMES[0])
        assert stream.in_flight == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"work": 3}, "a function of two Buffers"),
        ({"depth": 0}, "1 to 64"),
        ({"shape": (0, 4)}, "empty"),
        ({"output_shape": (2**40, 2**40)}, "larger than any memory"),
    ],
)
def test_mistakes_are_explained(arguments, cause):
    with refused(cause):
        clarion.FrameStream(**{"work": print, "shape": 4, "dtype": np.int32, **arguments})

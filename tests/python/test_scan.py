"""scan() and histogram() against NumPy."""

import clarion
import numpy as np
import pytest
from numpy.testing import assert_array_equal

ALL_TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
LENGTHS = [0, 1, 17, 8193, 40_003]


def each_type(*sample):
    """Each type and kernel shape is a program to compile, so all but the sample are slow."""
    every = [pytest.param(dtype, shape, marks=pytest.mark.slow) for dtype in ALL_TYPES for shape in ("cpu", "gpu")]
    return pytest.mark.parametrize(("dtype", "shape"), [(dtype, "auto") for dtype in sample] + every)


def any_bits(random, dtype, length):
    bits = random.integers(0, 2 if dtype == "?" else 256, length * np.dtype(dtype).itemsize, np.uint8)
    return bits.view(dtype)


def assert_numpys_histogram(values, *arguments, **options):
    try:
        with np.errstate(all="ignore"):
            expected = np.histogram(values.view("u1") if values.dtype == bool else values, *arguments)
    except ValueError:
        with pytest.raises(clarion.ArgumentError, match="too narrow"):
            clarion.histogram(values, *arguments, **options)
        return
    for actual, wanted in zip(clarion.histogram(values, *arguments, **options), expected, strict=True):
        assert_array_equal(actual, wanted, strict=True, err_msg=str(arguments))


@each_type("i2")
def test_scan_is_numpys_cumsum(context, dtype, shape):
    if dtype == "f8" and not context.device.fp64:
        pytest.skip("the device lacks doubles")
    random = np.random.default_rng(1)
    for length in LENGTHS:
        # Floats are whole numbers, which add up exactly in any order. Halves are rounded only at the end.
        values = random.integers(-3, 5, length).astype(dtype) if "f" in dtype else any_bits(random, dtype, length)
        expected = np.cumsum(values, dtype="f8").astype(dtype) if "f" in dtype else np.cumsum(values)
        assert_array_equal(clarion.scan(values, kernel_shape=shape), expected, strict=True)
        exclusive = clarion.scan(context.upload(values), exclusive=True, kernel_shape=shape)
        assert_array_equal(exclusive.download(), np.append(expected.dtype.type(0), expected)[:-1], strict=True)


def test_scan_takes_any_layout_and_any_out(context):
    matrix = np.arange(12, dtype="i2").reshape(3, 4)
    assert_array_equal(clarion.scan(matrix.T), np.cumsum(matrix.T), strict=True)
    for given in (matrix, context.upload(matrix)):
        for out in (np.zeros(24, "i8")[::2], context.allocate(12, "i8")):
            assert clarion.scan(given, out=out) is out
            assert_array_equal(np.asarray(out), np.cumsum(matrix))
    assert_array_equal(clarion.scan(matrix, dtype="u8"), np.cumsum(matrix, dtype="u8"), strict=True)


@each_type("i8", "f4")
def test_histogram_is_numpys(dtype, shape):
    random = np.random.default_rng(2)
    for length in LENGTHS:
        for bins in (1, 7, 100):
            low, high = float(random.uniform(-50, 20)), float(random.uniform(60, 300))
            edges = np.linspace(low, high, bins + 1)
            with np.errstate(all="ignore"):
                values = random.choice(edges, length).astype(dtype)
                if "f" in dtype:
                    values = np.nextafter(values, values + random.integers(-1, 2, length).astype(dtype))
            assert_numpys_histogram(values, bins, kernel_shape=shape)
            values = np.concatenate([values, any_bits(random, dtype, length)])
            for bounds in ((low, high), (int(low), int(high)), (np.float64(low), np.float64(high)), np.int8([-9, 99])):
                assert_numpys_histogram(values, bins, bounds, kernel_shape=shape)
            assert_numpys_histogram(values, np.sort(random.uniform(low, high, bins + 1)), kernel_shape=shape)
    assert_numpys_histogram(np.ones(5, dtype), 4, kernel_shape=shape)
    assert_numpys_histogram(np.ones(5, dtype), 4, (1, 1), kernel_shape=shape)


def test_histogram_of_integers_that_doubles_cannot_tell_apart():
    start = 1_700_000_000_000_000_001
    times = start + np.arange(-3000, 1_003_000, 7)
    assert_numpys_histogram(times, 100)
    assert_numpys_histogram(times, 100, (start, start + 1_000_000))
    assert_numpys_histogram(times, start + np.array([0, 10, 11, 5000]))


def test_histogram_takes_any_layout():
    cube = np.arange(24, dtype="f4").reshape(2, 3, 4)
    for values in (cube.T, cube[::-1, 1:, ::2], cube.astype(">f4"), cube[1, 1, 1, ...]):
        assert_array_equal(clarion.histogram(values, 5, (0, 20))[0], np.histogram(values, 5, (0, 20))[0])


def test_histogram_of_a_buffer_stays_on_the_device(context):
    values = np.float32([[0, 1], [1, 4]])
    counts, edges = clarion.histogram(context.upload(values), 2)
    assert isinstance(counts, clarion.Buffer)
    assert (counts.download().tolist(), edges.tolist()) == ([3, 1], [0, 2, 4])
    assert clarion.histogram(values, [0, 1, 2], out=counts)[0] is counts
    assert counts.download().tolist() == [1, 2]
    for low in (np.array(1, "f4"), context.upload(np.array(1, "f4"))):
        assert clarion.histogram(values, 2, (low, 4))[1].tolist() == [1, 2.5, 4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: clarion.scan([1j]), "'array' must hold integers or real numbers"),
        (lambda: clarion.scan(np.ma.masked_equal([1, 2], 2)), "masked"),
        (lambda: clarion.scan([1], dtype=bool), "'dtype' is bool"),
        (lambda: clarion.scan([1, 2], out=np.zeros(3, "i8")), "'out' must be int64 of shape"),
        (lambda: clarion.histogram(np.ma.masked_equal([1, 2], 2)), "masked"),
        (lambda: clarion.histogram([1], 0), "1 to 268435456 bins"),
        (lambda: clarion.histogram([1], []), "1 to 268435456 bins"),
        (lambda: clarion.histogram([1], 2.5), "'bins' must be a count, or edges"),
        (lambda: clarion.histogram([1], "auto"), "histogram_bin_edges"),
        (lambda: clarion.histogram([1], [0, 1], (0, 1)), "'range' is given beside edges"),
        (lambda: clarion.histogram([1], 2, (0, 1, 2)), "'range' must be two numbers"),
        (lambda: clarion.histogram([1], 2, (0, "1")), "'range' must be two numbers"),
        (lambda: clarion.histogram([1], 2, np.float32([1, 0])), "'range' gives no edges"),
        (lambda: clarion.histogram(np.float32([1, np.inf])), "NaN or an infinity"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(clarion.ArgumentError, match=message):
        call()

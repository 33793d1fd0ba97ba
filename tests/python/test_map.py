import clarion
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import LAYOUTS, WRITABLE_LAYOUTS, refused

X = np.arange(12, dtype=np.float32).reshape(3, 4)
BYTES = X.astype(np.uint8)
AXPI = "x * y + i"  # One expression, since each costs a compilation.


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_goes_in_and_out(layout):
    assert_array_equal(clarion.map(AXPI, LAYOUTS[layout](X), 2), 3 * X, strict=True)
    in_place = WRITABLE_LAYOUTS.get(layout, np.copy)(X)
    assert clarion.map(AXPI, in_place, 0.5, out=in_place) is in_place
    assert_array_equal(in_place, 1.5 * X)


def test_overlapping_broadcast_and_empty_arrays():
    line = np.arange(10_000, dtype=np.float32)
    clarion.map(AXPI, line[:-1], np.float32(2), out=line[1:])
    assert_array_equal(line[1:], 3 * np.arange(9_999))
    assert_array_equal(clarion.map(AXPI, np.broadcast_to(np.float32(5), (3, 4)), 2, device="all"), 10 + X)
    assert clarion.map(AXPI, X[:0], 2).shape == (0, 4)


def test_types_follow_numpys_arithmetic_unless_one_is_named():
    assert_array_equal(clarion.map(AXPI, BYTES, 2), 3 * BYTES, strict=True)
    assert_array_equal(clarion.map(AXPI, BYTES > 5, 2), 2 * (BYTES > 5).astype(np.uint8) + BYTES, strict=True)
    assert_array_equal(clarion.map("x / y", BYTES, 8, dtype=np.float32), X / 8, strict=True)
    assert_array_equal(clarion.map(AXPI, BYTES, -300, dtype=np.int32), -299 * X.astype(np.int32), strict=True)
    seconds = np.int64([1_700_000_000, 1_700_000_050])
    assert clarion.map("x - y", seconds, 1_700_000_001, dtype=np.float32).tolist() == [-1, 49]


def test_arrays_stay_on_the_device(context):
    tripled = clarion.map(AXPI, context.upload(X), 2)
    assert isinstance(tripled, clarion.Buffer)
    assert clarion.map(AXPI, tripled, 2, out=tripled) is tripled
    assert_array_equal(tripled.download(), 7 * X, strict=True)
    assert_array_equal(clarion.map(AXPI, tripled, 0, out=np.empty_like(X, order="F")), X)
    assert_array_equal(clarion.map(AXPI, X, 2, out=tripled).download(), 3 * X)
    mixed = clarion.map(AXPI, tripled, X)
    assert isinstance(mixed, np.ndarray)
    assert_array_equal(mixed, 3 * X * X + X)


def test_mistakes_are_explained():
    with refused("'y' has the shape (4, 3), but needs (3, 4)"):
        clarion.map(AXPI, X, X.T)
    with refused("needs an array"):
        clarion.map(AXPI, 1, 2)
    with refused("up to four inputs"):
        clarion.map(AXPI, X, X, X, X, X)
    with refused("'y' is int32", "unsigned beside 'x'", "astype()"):
        clarion.map("x + y", np.uint32([1]), np.int32([-5]))
    with refused("complex64"):
        clarion.map("x * x", X.astype(np.complex64))
    with refused("'dtype' is bool"):
        clarion.map("x > 0", X, dtype=bool)
    with refused("'out' must be int32"):
        clarion.map("x", X, dtype=np.int32, out=X.copy())
    with refused("'x' has masked"):
        clarion.map("x", np.ma.masked_less(X, 1))
    with refused("x ** 2 +", error=clarion.BuildError):
        clarion.map("x ** 2 +", X)

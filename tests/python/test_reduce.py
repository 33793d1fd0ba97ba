import tracemalloc
from pathlib import Path

import clarion
import clarion.dask
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import LAYOUTS, refused

# Small whole numbers, so that sums are exact and extremes tie. Few expressions, since each costs a compilation.
X = np.random.default_rng(1).integers(-9, 10, (5, 37, 3)).astype(np.float32)
AXES = [None, 0, 1, -1]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_along_any_axis(layout):
    for axis in AXES:
        assert_array_equal(clarion.reduce("x * y", LAYOUTS[layout](X), 2, axis=axis), 2 * X.sum(axis), strict=True)
    assert isinstance(clarion.reduce("x * y", X[0, 0], 2, axis=0), np.float32)


def test_fortrans_order_needs_no_copy():
    ones = np.ones((500, 600), np.float32, order="F")
    clarion.reduce("x * y", ones, 2)
    tracemalloc.start()
    assert_array_equal(clarion.reduce("x * y", ones, 2, axis=0), np.full(600, 1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < ones.nbytes / 4


@pytest.mark.slow
def test_positions_count_in_c_order_in_any_layout():
    other = np.asfortranarray(X)
    assert clarion.reduce("x * i", other) == (X.ravel() * np.arange(X.size)).sum()
    for axis in AXES:
        assert_array_equal(clarion.reduce("x * y", other, 1, op="argmin", axis=axis), X.argmin(axis))


def test_results_go_where_they_are_asked_for(context):
    buffer = context.upload(X)
    total = clarion.reduce("x * y", buffer, 1)
    assert isinstance(total, clarion.Buffer)
    assert_array_equal(total.download(), X.sum(), strict=True)
    assert clarion.reduce("x * y", buffer, total).download() == X.sum() ** 2
    assert clarion.reduce("x * y", X, total) == X.sum() ** 2
    assert clarion.reduce("x * y", X, 2, out=total) is total
    assert total.download() == 2 * X.sum()
    out = np.empty((5, 3), np.float32, order="F")
    assert clarion.reduce("x * y", buffer, 1, axis=1, out=out) is out
    assert_array_equal(out, X.sum(1))
    overwritten = X.copy()
    assert_array_equal(clarion.reduce("x * y", overwritten, 1, axis=0, out=overwritten[0]), X.sum(0))
    assert_array_equal(clarion.reduce("x * y", X[:0], 1, axis=0), X[:0].sum(0), strict=True)
    assert clarion.reduce("x * y", context.upload(X[:0]), 1).download() == 0


def test_mistakes_are_explained(context):
    with refused("'y' has the shape (1,), but needs (5, 37, 3)"):
        clarion.reduce("x * y", context.upload(X), context.upload(np.float32([2])))
    with refused("'op'", "argmax"):
        clarion.reduce("x", X, op="mean")
    with refused("'axis' is -4"):
        clarion.reduce("x", X, axis=-4)
    with refused("'axis' must be an int or None"):
        clarion.reduce("x", X, axis=(0, 1))
    with refused("needs an array"):
        clarion.reduce("x", 3)
    with refused("no elements"):
        clarion.reduce("x", X[:0], op="argmin", axis=0)
    with refused("'dtype' is int32", "use int64"):
        clarion.reduce("x", X, dtype=np.int32)
    with refused("'out' must be int64"):
        clarion.reduce("x", X, op="argmax", out=np.empty((), np.float32))
    with refused("'y' is -1", "uint64 cannot hold"):
        clarion.reduce("x + y", np.uint64([1]), -1)
    with refused("x ** 2 +", error=clarion.BuildError):
        clarion.reduce("x ** 2 +", X)


def test_the_manual_shows_the_solver_whole():
    """And the manual's test runs it."""
    root = Path(__file__).resolve().parents[2]
    solver = (root / "examples/conjugate_gradients.py").read_text()
    assert f"```python\n{solver}```" in (root / "docs/reduce.md").read_text()


def with_nans(array):
    return np.where(np.random.default_rng(2).random(array.shape) < 0.01, np.float32("nan"), array)


@pytest.mark.parametrize(
    "op", ["sum", *(pytest.param(op, marks=pytest.mark.slow) for op in ("min", "max", "argmin", "argmax"))]
)
def test_dask_gives_numpys_answers(op):
    for values in (X, with_nans(X)):
        chunked = da.from_array(values, chunks=((2, 0, 3), 10, 2))
        for axis in AXES:
            result = clarion.dask.reduce("x * y", chunked, 2, op=op, axis=axis)
            expected = getattr(2 * values, op)(axis)
            assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
            assert_array_equal(result.compute(), expected, strict=True)
    assert clarion.dask.reduce("x * y", X[:0], 2, op=op, axis=1).compute().shape == (0, 3)


def test_dask_takes_a_result_as_a_number_and_checks_at_once():
    chunked = da.from_array(X, chunks=4)
    assert clarion.dask.reduce("x * y", chunked, clarion.dask.reduce("x * y", X, 1)).compute() == X.sum() ** 2
    names = {clarion.dask.reduce(text, chunked, op=op).name for text in ("x", "-x") for op in ("sum", "argmin")}
    assert len(names) == 4
    with refused("the index i"):
        clarion.dask.reduce("x * i", chunked)
    with refused("'y' has the shape (37, 3)"):
        clarion.dask.reduce("x * y", chunked, X[0])
    with refused("'axis' is 3"):
        clarion.dask.reduce("x", chunked, axis=3)
    with refused("no elements"):
        clarion.dask.reduce("x", chunked[:0], op="max")
    with refused("unknown"):
        clarion.dask.reduce("x", chunked[chunked > 0])


@pytest.mark.slow
@pytest.mark.parametrize("kernel_shape", ["cpu", "gpu"])
def test_types(kernel_shape):
    def reduce(*arguments, **options):
        return clarion.reduce(*arguments, kernel_shape=kernel_shape, **options)

    halves = np.full(5000, 30.5, np.float16)
    halves[77] = 31
    assert_array_equal(reduce("x", halves), np.float32(152_500.5), strict=True)
    assert_array_equal(reduce("x", halves, op="max"), np.float16(31), strict=True)
    assert reduce("x + y", np.float16([1, 1]), np.float16([0, 1e-4]), op="argmax") == 0
    assert reduce("clamp(x, -1, 100) + min(y, x)", np.uint8([1, 200]), np.int64([-5, 1000])) == 101 + 195
    assert_array_equal(reduce("x", X > 0), np.int64((X > 0).sum()), strict=True)
    assert_array_equal(reduce("x > 0", X, dtype=np.int64), np.int64((X > 0).sum()), strict=True)
    assert reduce("x - y + z", np.uint32([1, 2]), np.int32([7, 7]), 2**40) == 2**41 - 11
    assert reduce("(x > 0 ? x : y) * y + (x << 8)", np.int32([2**30]), 8) == 2**33 + 2**38
    assert reduce("x / 2", np.uint64([2**64 - 2, 2])) == 2**63
    assert reduce("x / 2", np.uint8([1, 2]), dtype=np.float32) == 1.5


@pytest.mark.slow
@pytest.mark.parametrize("kernel_shape", ["cpu", "gpu"])
def test_a_long_sum_keeps_its_precision(kernel_shape, context):
    tenths = context.allocate(2**26 + 5, np.float32)
    tenths.fill(0.1)
    total = clarion.reduce("x", tenths, kernel_shape=kernel_shape).download()
    assert total == np.float32(tenths.size * float(np.float32(0.1)))

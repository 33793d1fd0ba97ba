import pickle

import clarion
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import LAYOUTS, plain_idw, refused

RANDOM = np.random.default_rng(4)
POINTS, VALUES, TARGETS = RANDOM.random((40, 2)), RANDOM.random(40), RANDOM.random((5, 6, 2))


def assert_close(actual, expected, bound=1e-5):
    assert actual.shape == np.shape(expected) and actual.dtype == np.float64
    assert_allclose(actual, expected, rtol=0, atol=bound)


@pytest.mark.parametrize(
    "options", [{}, {"power": 3, "smoothing": 0.1}, {"neighbors": 3}, {"neighbors": 3, "radius": 0.15, "min_points": 2}]
)
def test_options_reach_the_interpolation(options):
    assert_close(clarion.idw(POINTS, VALUES, TARGETS, **options), plain_idw(POINTS, VALUES, TARGETS, **options))


def test_double_precision_in_three_dimensions():
    points, targets = RANDOM.random((40, 3)), RANDOM.random((7, 3))
    result = clarion.idw(points, VALUES, targets, precision="double", method="direct", device="all")
    assert_close(result, plain_idw(points, VALUES, targets), 1e-12)


def test_lonlat_measures_across_the_date_line():
    assert clarion.idw([[-179, 0], [170, 0]], [1, 2], [179, 0], neighbors=1, lonlat=True) == 1


def test_the_result_has_the_targets_shape_and_then_the_columns():
    columns = np.column_stack([VALUES, 1 - VALUES])
    assert_close(
        clarion.idw(POINTS, columns, TARGETS), plain_idw(POINTS, VALUES, TARGETS)[..., None] * [1, -1] + [0, 1]
    )
    assert clarion.idw(POINTS, columns[:, :1], TARGETS[0]).shape == (6, 1)
    assert clarion.idw(POINTS, VALUES, TARGETS[0, 0]).shape == ()
    assert clarion.idw(POINTS, columns, TARGETS[:0]).shape == (0, 6, 2)


def test_a_grid_is_north_up():
    grid = clarion.Grid(0, 0, 1, 0.5, width=4, height=2)
    centres = np.stack(np.meshgrid([0.125, 0.375, 0.625, 0.875], [0.375, 0.125]), -1)
    assert_array_equal(grid.cell_centres(), centres)
    assert_close(clarion.idw(POINTS, VALUES, grid), plain_idw(POINTS, VALUES, centres))
    assert pickle.loads(pickle.dumps(grid)) == grid != clarion.Grid(0, 0, 1, 1, 4, 2)


@pytest.mark.parametrize("layout", [*LAYOUTS, "lists"])
def test_any_layout_goes_in(layout):
    arrange = LAYOUTS.get(layout, np.ndarray.tolist)
    result = clarion.idw(arrange(POINTS), arrange(VALUES[:, None]), arrange(TARGETS))
    assert_array_equal(result[..., 0], clarion.idw(POINTS, VALUES, TARGETS))


def test_a_masked_value_is_a_missing_one():
    counts = np.ma.masked_greater((VALUES * 100).astype(np.int16), 50)
    expected = plain_idw(POINTS[~counts.mask], counts.compressed(), TARGETS)
    assert_close(clarion.idw(POINTS, counts, TARGETS), expected, 1e-3)
    assert_close(clarion.idw(POINTS, list(counts), TARGETS), expected, 1e-3)


def test_float32_goes_in_exactly_and_comes_out_on_request():
    floats = [array.astype(np.float32) for array in (POINTS, VALUES, TARGETS)]
    expected = clarion.idw(*(array.astype(np.float64) for array in floats))
    assert_array_equal(clarion.idw(*floats), expected, strict=True)
    assert_array_equal(clarion.idw(*map(np.asfortranarray, floats)), expected, strict=True)
    assert_array_equal(clarion.idw(*floats, dtype=np.float32), expected.astype(np.float32), strict=True)
    assert clarion.idw(*floats[:2], TARGETS[:0], dtype="float32").dtype == np.float32


def test_out_may_have_any_layout_and_overlap_an_input():
    expected = clarion.idw(POINTS, VALUES, TARGETS)
    out = np.zeros((6, 5), np.float32).T
    assert clarion.idw(POINTS, VALUES, TARGETS, out=out) is out
    assert_array_equal(out, expected.astype(np.float32))
    targets = TARGETS.copy()
    assert_array_equal(clarion.idw(POINTS, VALUES, targets, out=targets.ravel()[:30].reshape(5, 6)), expected)


def test_buffers_give_a_buffer():
    context = clarion.Context()
    counts = (VALUES * 100).astype(np.int16)
    expected = clarion.idw(POINTS, counts, TARGETS)
    for inputs in (map(context.upload, (POINTS, counts, TARGETS)), (POINTS, counts, context.upload(TARGETS))):
        assert_array_equal(clarion.idw(*inputs).download(), expected, strict=True)
    assert_array_equal(clarion.idw(context.upload(POINTS), counts, TARGETS, out=np.zeros((5, 6))), expected)
    grid, out = clarion.Grid(0, 0, 1, 1, 4, 3), context.allocate((3, 4), np.float32)
    assert clarion.idw(POINTS, VALUES, grid, out=out) is out
    assert_array_equal(out.download(), clarion.idw(POINTS, VALUES, grid, dtype=np.float32))


def test_progress_ends_at_one_and_can_stop_the_call():
    shares = []
    clarion.idw(POINTS, VALUES, TARGETS, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        clarion.idw(POINTS, VALUES, TARGETS, progress=lambda share: 1 / 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"points": POINTS.T}, "(n, 2) or (n, 3), but has (2, 40)"),
        ({"points": np.ma.masked_less(POINTS, 0.1)}, "'points' has masked"),
        ({"values": VALUES[1:]}, "(40,) or (40, columns)"),
        ({"values": VALUES + 1j}, "real numbers"),
        ({"values": ["1"] * 40}, "real numbers"),
        ({"targets": np.zeros((2, 3))}, "(..., 2), but has (2, 3)"),
        ({"targets": [0, np.nan]}, "must be finite"),
        ({"targets": clarion.Grid(1, 0, 0, 1, 2, 2)}, "below its maximum"),
        ({"points": np.zeros((40, 3)), "targets": clarion.Grid(0, 0, 1, 1, 2, 2)}, "shape (..., 3)"),
        ({"targets": clarion.Grid(0, 0, 1, 1, 2**20, 2**20)}, "1 to 4294967296 cells"),
        ({"dtype": np.int32}, "'dtype' must be float32 or float64"),
        ({"out": np.zeros((5, 6), np.float16)}, "'out' must be float32 or float64"),
        ({"out": np.zeros(30)}, "(5, 6)"),
        ({"out": np.zeros((5, 6)), "dtype": np.float32}, "float32"),
        ({"values": VALUES * 1e40, "dtype": np.float32}, "a float32 result cannot hold"),
        ({"power": -1}, "power is -1"),
        ({"neighbors": -1}, "'neighbors' must be 0 or more"),
        ({"precision": "half"}, "'single', 'double'"),
        ({"method": "slow"}, "'auto', 'direct', 'fast'"),
    ],
)
def test_mistakes_are_explained(arguments, cause):
    with refused("idw(): ", cause):
        clarion.idw(**{"points": POINTS, "values": VALUES, "targets": TARGETS, **arguments})


def test_too_many_results_are_refused_before_their_memory_is_asked_for():
    with pytest.raises(clarion.ArgumentError, match="split"):
        clarion.idw(np.zeros((1, 2)), np.ones((1, 100_000)), np.zeros((100_000, 2)))

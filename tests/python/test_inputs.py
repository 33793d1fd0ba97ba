"""Masks, the labels of DataFrames and byte orders, which a plain conversion to an array would lose."""

import itertools

import clarion
import clarion.dask
import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import plain_idw, refused

RANDOM = np.random.default_rng(14)
POINTS, VALUES, TARGETS = RANDOM.random((20, 3)), RANDOM.random(20), RANDOM.random((6, 3))
GAPS = np.ma.masked_less(VALUES, 0.3)
GRID = clarion.Grid(0, 0, 1, 0.5, 4, 3)


@pytest.fixture(params=["eager", "dask"])
def idw(request):
    def lazily(*arguments, **options):
        return clarion.dask.idw(*arguments, **options).compute(scheduler="synchronous")

    return clarion.idw if request.param == "eager" else lazily


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-5)


def frame(places, names):
    return pd.DataFrame(places[:, : len(names)], columns=list(names))


def test_columns_are_paired_by_name(idw):
    for order in itertools.permutations("abc"):
        result = idw(frame(POINTS, "abc"), pd.Series(VALUES), frame(TARGETS, "abc")[list(order)])
        assert_close(result, plain_idw(POINTS, VALUES, TARGETS))


@pytest.mark.parametrize(
    "names", [["x", "y"], ["Longitude", "Latitude"], ["utmEast", "utmNorth"], ["POINT_X", "POINT_Y"]]
)
def test_x_comes_first_for_a_grid(idw, names):
    result = idw(frame(POINTS, names)[names[::-1]], VALUES, GRID)
    assert_close(result, plain_idw(POINTS[:, :2], VALUES, GRID.cell_centres()))


def test_longitude_comes_first_on_the_sphere(idw):
    points, targets = (frame(80 * places, ["lon", "lat"]) for places in (POINTS, TARGETS))
    expected = clarion.idw(points.to_numpy(), VALUES, targets.to_numpy(), lonlat=True)
    assert_close(idw(points[["lat", "lon"]], VALUES, targets[["lat", "lon"]], lonlat=True), expected)


def test_columns_without_names_are_paired_by_position(idw):
    for targets in (TARGETS, pd.DataFrame(TARGETS)):
        assert_close(idw(frame(POINTS, "xyz"), VALUES, targets), plain_idw(POINTS, VALUES, TARGETS))


def test_doubtful_pairs_are_refused(idw):
    with refused("['x', 'y']", "['lat', 'lon']", "to_numpy()"):
        idw(frame(POINTS, "xy"), VALUES, frame(TARGETS, ["lat", "lon"]))
    with refused("['x', 'y', 'z']"):
        idw(frame(POINTS, "xy"), VALUES, frame(TARGETS, "xyz"))
    with refused("points[['lon', 'lat']]"):
        idw(frame(POINTS, ["lat", "lon"]), VALUES, TARGETS[:, :2])
    with refused("targets[['x', 'y']]"):
        idw(POINTS[:, :2], VALUES, frame(TARGETS, "yx"))
    with refused("values.loc[points.index]"):
        idw(frame(POINTS, "xyz"), pd.Series(VALUES).sort_values(), TARGETS)


HOLDERS = {
    "dask": lambda array: da.from_array(array, 7, asarray=False),
    "list": list,
    "nested lists": lambda array: [[array[row : row + 1]] for row in range(len(array))],
    "list of dask": lambda array: [da.from_array(array[row : row + 1], asarray=False) for row in range(len(array))],
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_masked_value_is_missing_whatever_holds_it(idw, holder):
    result = idw(POINTS, HOLDERS[holder](GAPS), TARGETS)
    assert_close(result.ravel(), plain_idw(POINTS[~GAPS.mask], GAPS.compressed(), TARGETS))


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_mask_is_refused_whatever_holds_it(context, holder):
    with refused("'x' has masked"):
        clarion.map("x", HOLDERS[holder](GAPS))
    with refused("masked"):
        context.upload(HOLDERS[holder](GAPS))


def test_a_masked_number_is_refused(context):
    hidden = np.ma.array(5, mask=True)
    with refused("masked"):
        context.allocate(2, np.int64).fill(hidden)
    with refused("'v' has masked"):
        context.build("kernel void k(long2 v) {}").kernel("k")(1, (1, hidden))


def test_swapped_fields_of_any_depth_arrive_in_the_devices_order(context):
    double = context.build("""
        typedef struct { int n; float xs[3]; struct { short ys[2]; } inner; } record;
        kernel void twice(global record* all, record one) {
            all->n += one.n, all->xs[2] += one.xs[2], all->inner.ys[1] += one.inner.ys[1];
        }""").kernel("twice")
    for n, xs, ys in itertools.product("<>", repeat=3):
        dtype = [("n", n + "i4"), ("xs", xs + "f4", 3), ("inner", [("ys", ys + "i2", 2)])]
        records = np.array([(1, [2, 3, 4], ([5, 6],))], dtype)
        buffer = context.upload(records)
        double(1, buffer, records[0])
        double(1, records, records.copy()[0])
        for result in (records, buffer.download(), buffer.download(np.zeros_like(records))):
            assert_array_equal([*result["n"], *result["xs"][0], *result["inner"]["ys"][0]], [2, 2, 3, 8, 5, 12])


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "Float32", "Float64", "boolean"])
def test_a_nullable_column_keeps_its_type_and_its_gaps(context, dtype):
    whole = pd.Series([1, 0, 1], dtype=dtype)
    for holder in (whole, whole.array, pd.Index(whole), pd.DataFrame({"a": whole})):
        assert_array_equal(context.upload(holder).download().ravel(), whole.to_numpy(whole.dtype.type), strict=True)
    gap = pd.Series([1, None, 1], dtype=dtype)
    for holder in (gap, gap.array, pd.DataFrame({"a": [1.0, 2, 3], "b": gap})):
        with refused("missing values (pd.NA)", "fillna"):
            context.upload(holder)
    with refused("'x' has missing values"):
        clarion.map("x", gap)


def test_large_nullable_integers_do_not_pass_through_floats(context):
    table = pd.DataFrame({"a": [2**62 + 1], "b": [1]}, dtype="Int64")
    assert context.upload(table).download().tolist() == [[2**62 + 1, 1]]


def test_na_is_a_missing_value_in_its_own_column(idw):
    counts = pd.Series(np.arange(20), dtype="Int64").mask(GAPS.mask)
    values = pd.DataFrame({"count": counts, "level": pd.array(VALUES, "Float64")})
    result = idw(frame(POINTS, "xyz").astype("Float64"), values, TARGETS)
    assert_close(result[:, 0] / 20, plain_idw(POINTS[~GAPS.mask], np.flatnonzero(~GAPS.mask) / 20, TARGETS))
    assert_close(result[:, 1], plain_idw(POINTS, VALUES, TARGETS))
    with refused("'points' has m"):
        idw(pd.DataFrame({"x": counts, "y": VALUES}), VALUES, TARGETS[:, :2])
    with refused("real numbers"):
        idw(POINTS, [pd.NA, *VALUES[1:]], TARGETS)

import clarion
import clarion.dask
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import plain_idw, refused

RANDOM = np.random.default_rng(21)
POINTS, TARGETS = RANDOM.random((40, 2)), RANDOM.random((7, 2))
VALUES = np.sin(5 * POINTS[:, 0]) + 0.3 * RANDOM.standard_normal(40)


def plain_leave_one_out(points, values, **options):
    others = ~np.eye(len(points), dtype=bool)
    return np.array([plain_idw(points[o], values[o], at, **options) for o, at in zip(others, points, strict=True)])


def plain_rmse(power):
    return np.sqrt(np.mean((plain_leave_one_out(POINTS, VALUES, power=power) - VALUES) ** 2))


@pytest.mark.parametrize(
    "options", [{}, pytest.param({"neighbors": 3, "radius": 0.15, "min_points": 2}, marks=pytest.mark.slow)]
)
def test_each_sample_is_predicted_from_the_others(options):
    expected = plain_leave_one_out(POINTS, VALUES, **options)
    assert_allclose(clarion.idw_leave_one_out(POINTS, VALUES, **options), expected, rtol=0, atol=1e-4)
    errors = (expected - VALUES)[~np.isnan(expected)]
    found = clarion.idw_cross_validate(POINTS, VALUES, **options)
    assert (found.power, found.at_limit, found.count, found.skipped) == (2, False, len(errors), 40 - len(errors))
    assert_allclose(
        [found.rmse, found.mae, found.bias], [np.sqrt(np.mean(errors**2)), abs(errors).mean(), errors.mean()], atol=1e-4
    )


@pytest.mark.slow
def test_each_column_has_errors_of_its_own(context):
    columns = np.column_stack([VALUES, 10 * VALUES])
    found = clarion.idw_cross_validate(context.upload(POINTS), context.upload(columns))
    assert_allclose(found.rmse, np.array([1, 10]) * plain_rmse(2), rtol=1e-4)
    assert_array_equal(found.count, [40, 40])
    assert clarion.idw_leave_one_out(POINTS, columns).shape == (40, 2)


def test_the_chosen_power_is_the_best_and_is_the_one_used():
    best = clarion.idw_cross_validate(POINTS, VALUES, power="auto")
    assert not best.at_limit and best.rmse == pytest.approx(plain_rmse(best.power), rel=1e-4)
    assert plain_rmse(best.power) <= min(map(plain_rmse, np.geomspace(0.5, 16, 30))) + 1e-4
    shares = []
    result = clarion.idw(POINTS, VALUES, TARGETS, power="auto", progress=shares.append)
    assert_allclose(result, plain_idw(POINTS, VALUES, TARGETS, best.power), rtol=0, atol=1e-4)
    assert shares == sorted(shares) and shares[-1] == 1
    lazy = clarion.dask.idw(POINTS, VALUES, TARGETS, power="auto", chunks=3)
    assert_allclose(lazy.compute(scheduler="synchronous"), result, rtol=0, atol=1e-4)
    predictions = clarion.idw_leave_one_out(POINTS, VALUES, power="auto")
    assert_allclose(predictions, plain_leave_one_out(POINTS, VALUES, power=best.power), rtol=0, atol=1e-4)


def test_a_power_at_the_end_of_the_range_is_told():
    line, zigzag = np.column_stack([np.arange(12), np.zeros(12)]), np.arange(12) % 2
    assert clarion.idw_cross_validate(line, zigzag, power="auto").at_limit
    with pytest.warns(RuntimeWarning, match="chose 0.5, an end of the range"):
        clarion.idw(line, zigzag, TARGETS, power="auto")


@pytest.mark.slow
def test_the_longitude_is_found_by_name():
    places = pd.DataFrame(80 * POINTS, columns=["lon", "lat"])
    assert_array_equal(
        clarion.idw_leave_one_out(places[["lat", "lon"]], VALUES, lonlat=True),
        clarion.idw_leave_one_out(80 * POINTS, VALUES, lonlat=True),
    )


def test_mistakes_are_explained():
    with refused("idw(): 'power' must be a number or 'auto', but is 'best'"):
        clarion.idw(POINTS, VALUES, TARGETS, power="best")
    with refused("3 samples"):
        clarion.idw(POINTS[:2], VALUES[:2], TARGETS, power="auto")
    with refused("idw_cross_validate(): 'values' must have the shape (40,)"):
        clarion.idw_cross_validate(POINTS, VALUES[1:])
    with refused("idw_leave_one_out(): ", "values.loc[points.index]"):
        clarion.idw_leave_one_out(pd.DataFrame(POINTS), pd.Series(VALUES).sort_values())

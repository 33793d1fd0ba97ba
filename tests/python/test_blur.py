import tracemalloc

import clarion
import clarion.dask
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import BORDERS, LAYOUTS, WRITABLE_LAYOUTS, plain_blur, refused

# Each type and number of channels costs a compilation, so there are few.
IMAGE = np.random.default_rng(1).integers(0, 256, (9, 13, 2), np.uint8)
FLOATS = np.random.default_rng(2).random((9, 13), np.float32)


@pytest.mark.parametrize("border", BORDERS)
def test_borders_have_their_meanings(border):
    assert_array_equal(clarion.blur(IMAGE, 2, border=border), plain_blur(IMAGE, 2, border=border), strict=True)


def test_the_other_options_reach_the_filter():
    assert_array_equal(clarion.blur(IMAGE, 2, radius_x=3), plain_blur(IMAGE, 2, 3))
    assert_array_equal(clarion.blur(IMAGE, np.int8(2), radius_y=3), plain_blur(IMAGE, 3, 2))
    assert_array_equal(clarion.blur(IMAGE, 2, rounding="down"), plain_blur(IMAGE, 2, down=True))
    assert_array_equal(clarion.blur(IMAGE, 2, alpha="weighted"), plain_blur(IMAGE, 2, weighted=True))
    deep = IMAGE.astype(np.uint16) * 257
    assert_array_equal(clarion.blur(deep, 2, device="all"), plain_blur(deep, 2), strict=True)


def means_of_present(masked, radius):
    """In double precision, with the mirror border."""
    padded = np.pad(masked.astype(float).filled(np.nan), radius, "reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * radius + 1,) * 2)
    return np.nanmean(windows, axis=(2, 3))


@pytest.mark.parametrize("dtype", [np.int16, np.int32, np.float64])
def test_nodata_stays_and_counts_in_no_mean(dtype):
    heights = np.where(FLOATS < 0.3, -9999, FLOATS * 900 - 500).astype(dtype)
    means = means_of_present(np.ma.masked_equal(heights, -9999), 2)
    expected = np.where(heights == -9999, -9999, means if dtype == np.float64 else np.floor(means + 0.5))
    result = clarion.blur(heights, 2, nodata=-9999)
    assert result.dtype == dtype
    assert_allclose(result, expected, rtol=0, atol=1e-11)


@pytest.mark.parametrize("arrange", [np.ma.copy, np.transpose, lambda array: array[1:, 2:-1]])
def test_a_masked_array_gives_a_masked_array(arrange):
    image = arrange(np.ma.array(np.where(FLOATS < 0.3, np.float32(1e30), FLOATS), mask=FLOATS < 0.3, fill_value=-1))
    result = clarion.blur(image, 2)
    assert_array_equal(result.mask, image.mask)
    assert not np.shares_memory(result.mask, image.mask)
    assert result.fill_value == -1
    assert_allclose(result.data, np.where(image.mask, image.data, means_of_present(image, 2)), rtol=1e-6)

    for out in [np.ma.zeros(image.shape, image.dtype), image]:
        assert clarion.blur(image, 2, out=out) is out
        assert_array_equal(out.mask, result.mask)
        assert_array_equal(out.data, result.data)


def test_a_mask_moves_with_its_samples_into_an_overlapping_out():
    image = np.ma.array(FLOATS.copy(), mask=FLOATS < 0.3)
    expected = clarion.blur(image[:-1], 2)
    clarion.blur(image[:-1], 2, out=image[1:])
    assert_array_equal(image.mask[1:], expected.mask)
    assert_array_equal(image.data[1:], expected.data)
    with refused("hard mask"):
        clarion.blur(image, 2, out=image.copy().harden_mask())


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("image", [IMAGE, FLOATS], ids=["bytes", "floats"])
def test_any_layout_goes_in_and_out(image, layout):
    expected = plain_blur(image, 2)
    assert_allclose(clarion.blur(LAYOUTS[layout](image), 2), expected, rtol=0, atol=1e-6)
    in_place = WRITABLE_LAYOUTS.get(layout, np.copy)(image)
    assert clarion.blur(in_place, 2, out=in_place) is in_place
    assert_allclose(in_place, expected, rtol=0, atol=1e-6)


def test_any_view_may_be_written_over_any_other():
    random = np.random.default_rng(3)

    def view():
        down, across = random.choice([1, 1, 2, -1], 2)
        top, left = random.integers(0, 3, 2)
        return lambda array: array[::down, ::across][top : top + height, left : left + width]

    for _ in range(100):
        height, width = random.integers(1, 7, 2)
        canvas, source, target = random.integers(0, 256, (16, 16, 2), np.uint8), view(), view()
        expected = canvas.copy()
        target(expected)[...] = plain_blur(source(canvas), 2)
        clarion.blur(source(canvas), 2, out=target(canvas))
        assert_array_equal(canvas, expected)


def test_broadcast_and_empty_images():
    stripes = np.broadcast_to(IMAGE[0], IMAGE.shape)
    assert_array_equal(clarion.blur(stripes, 2), plain_blur(stripes, 2))
    assert clarion.blur(IMAGE[:0]).shape == (0, 13, 2)
    assert clarion.blur(IMAGE[:, :0], device="all").shape == (9, 0, 2)


def test_a_crop_is_not_copied():
    image, out = np.ones((2, 600, 600, 2), np.uint8)
    tracemalloc.start()
    clarion.blur(image[1:, 5:-5], 2, out=out[:-1, 10:])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


def test_images_stay_on_the_device(context):
    once = plain_blur(IMAGE, 2)
    blurred = clarion.blur(context.upload(IMAGE), 2)
    assert isinstance(blurred, clarion.Buffer)
    assert_array_equal(blurred.download(), once, strict=True)
    assert_array_equal(clarion.blur(blurred, 2, out=np.empty_like(IMAGE, order="F")), plain_blur(once, 2))
    assert clarion.blur(blurred, 2, out=blurred, device=context) is blurred
    assert_array_equal(blurred.download(), plain_blur(once, 2))
    assert_array_equal(clarion.blur(IMAGE, 2, out=blurred).download(), once)


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize(
    ("channels", "alpha"),
    [(2, "independent"), pytest.param(6, "independent", marks=pytest.mark.slow), (2, "weighted"), (5, "weighted")],
)
def test_any_axis_may_hold_any_number_of_channels(axis, channels, alpha):
    pixels = np.random.default_rng(channels).integers(0, 256, (4, 3, channels), np.uint8)
    image = np.moveaxis(pixels, -1, axis).copy()
    expected = np.moveaxis(plain_blur(pixels, 2, 1, weighted=alpha == "weighted"), -1, axis)
    options = {"radius_y": 2, "alpha": alpha, "channel_axis": axis}
    assert_array_equal(clarion.blur(image, **options), expected, strict=True)
    assert_array_equal(clarion.dask.blur(da.from_array(image, 3), **options).compute(scheduler="synchronous"), expected)
    for out in (lambda own: own, np.flip):
        own = image.copy()
        assert_array_equal(clarion.blur(own, out=out(own), **options), expected)


def test_each_plane_has_its_own_mask():
    planes = np.ma.array([FLOATS, FLOATS], mask=[FLOATS < 0, FLOATS < 0.3], fill_value=-1)
    for out in (None, np.ma.zeros(planes.shape, np.float32)):
        result = clarion.blur(planes, 2, channel_axis=0, out=out)
        assert_array_equal(result.mask, planes.mask)
        assert not np.shares_memory(result.mask, planes.mask) and (out is not None or result.fill_value == -1)
        expected = np.where(planes.mask, planes.data, [means_of_present(plane, 2) for plane in planes])
        assert_allclose(result.data, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"image": IMAGE.astype(np.int64)}, "but is int64; convert it with astype()"),
        ({"image": IMAGE > 9}, "but is bool"),
        ({"image": IMAGE > 0}, "but is bool"),
        ({"image": FLOATS[0]}, "but has (13,)"),
        ({"image": np.zeros((3, 9, 13), np.uint8)}, "channel_axis=0"),
        ({"channel_axis": 3}, "is 3 for the shape (9, 13, 2)"),
        ({"image": FLOATS, "channel_axis": 0}, "an image that has three"),
        ({"channel_axis": 0, "out": np.empty((9, 13), np.uint8)}, "must be uint8 of shape (9, 13, 2)"),
        ({"image": np.ma.masked_less(IMAGE, 99), "out": IMAGE.copy()}, "must be a masked array"),
        ({"nodata": -9999}, "no 8-bit unsigned sample"),
        ({"nodata": "0"}, "a number or None"),
        ({"radius": -1}, "0 to 1000000, but is -1"),
        ({"radius": 2**70}, "0 to 1000000"),
        ({"radius": 1.5}, "must be an integer"),
        ({"border": "clamp"}, "'replicate', 'wrap', 'zero', 'shrink', but is 'clamp'"),
        ({"kernel_shape": "fpga"}, "'auto', 'gpu', 'cpu'"),
        ({"out": np.empty((13, 9, 2), np.uint8)}, "must be uint8 of shape (9, 13, 2)"),
        ({"out": np.empty(IMAGE.shape)}, "but is float64"),
        ({"out": np.broadcast_to(IMAGE[0], IMAGE.shape)}, "read-only"),
    ],
)
def test_mistakes_are_explained(arguments, cause):
    with refused("blur(): ", cause):
        clarion.blur(**{"image": IMAGE, **arguments})

import numpy as np
import pytest
from clarion import Range, Sampler
from numpy.testing import assert_allclose, assert_array_equal
from support import LAYOUTS, refused

SOURCE = """
    kernel void sample(read_only image2d_t image, sampler_t sampler, float2 at, global float4* colour) {
        *colour = read_imagef(image, sampler, at);
    }
    kernel void pick(read_only image1d_t line, read_only image3d_t volume, read_only image1d_array_t lines,
                     read_only image2d_array_t pages, write_only image2d_t picked) {
        const int4 all = (int4)(read_imagei(line, 3).x, read_imagei(volume, (int4)(3, 2, 1, 0)).x,
                                read_imagei(lines, (int2)(3, 2)).x, read_imagei(pages, (int4)(3, 2, 1, 0)).x);
        write_imagei(picked, (int2)(1, 0), all);
    }
"""
PIXELS = np.random.default_rng(9).integers(0, 256, (4, 8, 4), np.uint8)
ONE = Range(1).in_groups_of(1)


@pytest.fixture(scope="module")
def program(context):
    if not context.device.images:
        pytest.skip("the device has no images")
    return context.build(SOURCE)


def holding(context, array, **options):
    texture = context.texture(array.shape, array.dtype, **options)
    texture.write(array)
    return texture


@pytest.mark.parametrize(
    ("sampler", "at", "expected"),
    [
        (Sampler(), (5.9, 2.1), PIXELS[2, 5]),
        (Sampler(), (-3, 9), PIXELS[3, 0]),
        (Sampler(addressing="clamp"), (-3, 9), np.zeros(4)),
        (Sampler("linear"), (5, 2.5), PIXELS[2, 4:6].mean(0)),
        (Sampler(addressing="repeat", normalised_coordinates=True), (1.2, 0.1), PIXELS[0, 1]),
        (Sampler(addressing="mirrored_repeat", normalised_coordinates=True), (1.2, 0.1), PIXELS[0, 6]),
    ],
    ids=repr,
)
def test_samplers_have_their_meanings(context, program, sampler, at, expected):
    colour = np.zeros(4, np.float32)
    program.kernel("sample")(ONE, holding(context, PIXELS, normalised=True), sampler, at, colour)
    assert_allclose(255 * colour, expected, atol=0.6)


def test_an_order_names_the_channels(context, program):
    colour = np.zeros(4, np.float32)
    program.kernel("sample")(ONE, holding(context, PIXELS, normalised=True, order="bgra"), Sampler(), (0, 0), colour)
    assert_allclose(255 * colour, PIXELS[0, 0, [2, 1, 0, 3]], atol=1e-3)


def test_each_kind_has_numpys_order_of_axes(context, program):
    cells = np.arange(2 * 3 * 5 * 4, dtype=np.int32).reshape(2, 3, 5, 4)
    arrays = {"1d": cells[0, 0], "3d": cells, "1d_array": cells[0], "2d_array": -cells}
    textures = [holding(context, array, kind=kind) for kind, array in arrays.items()]
    assert [texture.kind for texture in textures] == list(arrays)
    picked = holding(context, np.zeros((1, 2, 4), np.int32), access="write_only")
    program.kernel("pick")(ONE, *textures, picked)
    assert np.asarray(picked)[0, 1].tolist() == [
        cells[0, 0, 3, 0],
        cells[1, 2, 3, 0],
        cells[0, 2, 3, 0],
        -cells[1, 2, 3, 0],
    ]


@pytest.mark.usefixtures("program")
def test_pixels_come_and_go_by_every_way(context):
    for layout in LAYOUTS.values():
        texture = holding(context, layout(PIXELS), normalised=False)
        assert_array_equal(texture.download(np.empty_like(PIXELS, order="F")), PIXELS, strict=True)
    assert (texture.shape, texture.dtype, texture.nbytes, texture.access) == ((4, 8, 4), np.uint8, 128, "read_write")
    queue, buffer, pinned = context.new_queue(), context.upload(~PIXELS), context.pinned(PIXELS.shape, np.uint8)
    buffer.copy_to(texture)
    queue.copy(texture, pinned)
    assert_array_equal(pinned.host(), ~PIXELS)
    pinned[...] = PIXELS
    queue.copy(pinned, texture)
    context.copy(texture, buffer)
    assert_array_equal(buffer, PIXELS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"shape": (4, 8, 3)}, "add a fourth"),
        ({"shape": (4, 8, 9)}, "(height, width) or (height, width, 1, 2 or 4 channels) for the kind '2d'"),
        ({"shape": (4, 0)}, "no size 0"),
        ({"kind": "3d"}, "(depth, height, width)"),
        ({"dtype": float}, "but is float64"),
        ({"dtype": np.uint8}, "'normalised' must be given for uint8"),
        ({"normalised": True}, "normalised"),
        ({"order": "bgra"}, "does not fit 1 channels"),
        ({"shape": (1, 2**40)}, str(2**40)),
    ],
)
@pytest.mark.usefixtures("program")
def test_a_wrong_texture_is_explained(context, arguments, cause):
    with refused(cause):
        context.texture(**{"shape": (4, 8), "dtype": np.float32, **arguments})


def test_a_wrong_argument_is_explained(context, program):
    texture = holding(context, PIXELS, normalised=True)

    def sample(**changes):
        arguments = {"image": texture, "sampler": Sampler(), "at": 0, "colour": np.zeros(4, np.float32)}
        program.kernel("sample")(ONE, **arguments | changes)

    with refused("'image' is", "got an array of uint8", "context.texture()"):
        sample(image=PIXELS)
    with refused("image2d_t", "3d"):
        sample(image=context.texture((2, 2, 2, 4), np.float32, kind="3d"))
    with refused("write_only"):
        sample(image=context.texture((2, 2, 4), np.float32, access="write_only"))
    with refused("got a Texture", "clarion.Sampler"):
        sample(sampler=texture)
    with refused("got a Sampler", "a NumPy array or a Buffer"):
        sample(colour=Sampler())
    with refused("must be uint8 of shape (4, 8, 4)"):
        texture.write(PIXELS[1:])
    with refused("needs normalised_coordinates=True"):
        Sampler(addressing="repeat")


def test_a_queue_waits_for_what_others_do_to_a_texture(context):
    texture, queue = context.texture((4, 4), np.float32), context.new_queue()
    written = queue.copy(context.upload(np.ones((4, 4), np.float32)), texture)
    context.wait_for(texture)
    context.finish()
    assert written.is_done()

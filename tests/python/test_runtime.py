import pickle

import clarion
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import LAYOUTS, WRITABLE_LAYOUTS, output_of, refused

VALUES = np.arange(12, dtype=np.float32).reshape(3, 4)


def test_every_way_to_name_a_device_gives_one_context(context):
    device = context.device
    assert clarion.devices()[device.index] == device
    assert device.compute_units > 0 and len(device.max_group_extent) == 3 and device.name in repr(device)
    ways = [None, device, device.index, np.int8(device.index), str(device.index), context]
    assert {clarion.Context(way) for way in ways} == {context}
    assert clarion.Context(device.type).device.type == device.type
    assert clarion.DeviceGroup([device]).contexts == [context]


def test_a_wrong_device_is_explained(context):
    with refused("no available device matches 'abacus'", context.device.name, error=clarion.Error):
        clarion.Context("abacus")
    with refused("'device' must be 0 or more"):
        clarion.Context(-1)
    for wrong in (1.5, True):
        with refused("a name, an index, a Device or a Context"):
            clarion.Context(wrong)
    with refused("not one device"):
        clarion.Context("all")


def test_errors_carry_their_facts_through_a_pickle(context):
    with pytest.raises(clarion.BuildError) as raised:
        context.build("kernel void k(global int* x) { *x = missing; }")
    error = pickle.loads(pickle.dumps(raised.value))
    assert type(error) is clarion.BuildError and error.status == -11
    assert "missing" in error.log and "*x = missing" in str(error)
    assert issubclass(clarion.ArgumentError, TypeError) and issubclass(clarion.ArgumentError, ValueError)


def test_programs_come_from_files_and_binaries_with_their_checks(context, tmp_path):
    source = tmp_path / "an answer.cl"
    source.write_text("kernel void answer(global int* x) { *x = ANSWER; }")
    program = context.build_file(source, "-DANSWER=42")
    assert program.kernel_names == ["answer"]
    program.save(tmp_path / "answer.bin")
    for each in (program, context.load(program.binary()), context.load_file(str(tmp_path / "answer.bin"))):
        x = np.zeros(1, np.int32)
        each.kernel("answer")(1, x)
        assert x[0] == 42
        with refused("np.int32"):
            each.kernel("answer")(1, np.zeros(1))
    with refused("the binary", error=clarion.Error):
        context.load(program.binary()[:-9])
    with refused("no kernel 'question'", "answer"):
        program.kernel("question")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_buffer_takes_any_layout(context, layout):
    buffer = context.upload(LAYOUTS[layout](VALUES))
    assert (buffer.shape, buffer.dtype, buffer.ndim, buffer.size, buffer.nbytes) == ((3, 4), np.float32, 2, 12, 48)
    assert_array_equal(buffer.download(), VALUES, strict=True)
    buffer.write(LAYOUTS[layout](-VALUES))
    out = WRITABLE_LAYOUTS.get(layout, np.copy)(VALUES)
    assert buffer.download(out) is out
    assert_array_equal(out, -VALUES)


def test_swapped_fields_of_a_structure_are_put_right(context):
    records = np.array([(1, 2.5)], [("n", ">i4"), ("x", "<f4")])
    assert context.upload(records).download().tobytes() == np.array([(1, 2.5)], "=i4,=f4").tobytes()


def test_buffers_fill_reshape_and_turn_into_arrays(context):
    buffer = context.allocate((2, 3), "int16")
    buffer.reshape(-1).fill(-7)
    with refused("'value' is uchar", "300", "outside its range"):
        context.allocate(4, np.uint8).fill(np.int64(300))
    for fraction in (2.5, np.array(2.5), context.upload(2.5)):
        with refused("2.5", "pass an integer"):
            context.allocate(4, np.int32).fill(fraction)
    assert_array_equal(np.asarray(buffer), np.full((2, 3), -7, np.int16), strict=True)
    assert buffer.reshape(3, 2).shape == buffer.reshape((3, -1)).shape == (3, 2)
    assert len(buffer) == 2 and buffer.context == context
    assert context.allocate((0, 5), float).download().shape == (0, 5)
    assert context.upload(np.float32(3)).download() == 3
    with refused("reshape", error=ValueError):
        buffer.reshape(4)


def test_buffers_refuse_what_they_cannot_hold(context):
    buffer = context.upload(VALUES)
    with refused("must be float32 of shape (3, 4), but is float64 of shape (3, 4)"):
        buffer.write(VALUES.astype(float))
    with refused("shape (4, 3)"):
        buffer.download(np.empty((4, 3), np.float32))
    for array in (np.array(["a"]), np.array([None]), np.zeros(1, "M8[s]"), np.zeros(1, "i4,O")):
        with refused("no device has"):
            context.upload(array)
    masked = np.ma.masked_less(VALUES, 1)
    for array in (masked, [masked[0], masked[1]], np.ma.array([(1, 2)], mask=[(0, 1)], dtype="i4,i4")):
        with refused("masked", "filled"):
            context.upload(array)
    endless = []
    endless.append(endless)
    with refused("holds itself"):
        context.upload(endless)
    with refused("larger than any memory"):
        context.allocate((2**40, 2**40), np.uint8)
    with refused("largest allocation"):
        context.allocate(2**50, np.uint8)
    with refused("must be a dtype"):
        context.allocate(1, "flaot32")


def test_two_devices_share_work_and_keep_their_buffers_apart():
    script = """
        import numpy as np, clarion
        first, second = [clarion.Context(d) for d in clarion.devices() if "Portable" in d.platform_name][:2]
        x = np.arange(100_000, dtype=np.float32)
        for device in ("all", clarion.DeviceGroup([first, second])):
            print(np.array_equal(clarion.map("x * x", x, device=device), x * x))
        for mistake in (
            lambda: clarion.map("x + y", first.upload(x), second.upload(x)),
            lambda: clarion.map("x", first.upload(x), device=second),
            lambda: clarion.blur(first.upload(x[None]), out=second.upload(x[None])),
        ):
            try:
                mistake()
            except clarion.ArgumentError as error:
                print("download()" in str(error))
    """
    assert output_of(script, POCL_DEVICES="pthread pthread") == ["True"] * 5


def test_numpy_takes_a_buffer_but_not_without_a_copy(context):
    buffer = context.upload(VALUES)
    assert_array_equal(np.array(buffer), VALUES, strict=True)
    assert_array_equal(np.asarray(buffer, np.float64), VALUES.astype(float), strict=True)
    assert_array_equal(np.stack([buffer, buffer]), np.array([buffer, VALUES]), strict=True)
    if np.lib.NumpyVersion(np.__version__) >= "2.0.0":  # Before, it meant "only if needed".
        with refused("must be downloaded", error=ValueError):
            np.asarray(buffer, copy=False)


def test_a_buffer_of_one_element_is_a_number(context):
    half, large = context.upload(np.float32(2.5)), context.upload([2**62 + 1])
    assert (float(half), int(half), half.item(), f"{half:.2f} {half}") == (2.5, 2, 2.5, "2.50 2.5")
    assert int(large) == 2**62 + 1 and type(large.item()) is int
    assert half and not context.upload([0]) and f"{large}" == repr(large)
    for convert in (float, int, bool, clarion.Buffer.item):
        with refused("one element", "(3, 4)"):
            convert(context.upload(VALUES))


def test_a_group_shares_a_function_and_redoes_what_a_device_failed_at():
    script = """
        import warnings, numpy as np, clarion
        first, second = [clarion.Context(d) for d in clarion.devices() if "Portable" in d.platform_name][:2]
        group = clarion.DeviceGroup([first, second]).with_shares([3, 1])
        done = np.full(40, -1)

        def work(context, part):
            if context in broken:
                raise fault
            done[part] = context == second

        broken = []
        group.share(40, work, granularity=10)
        print(done.tolist() == [0] * 30 + [1] * 10)
        broken, fault = [second], clarion.Error("lost")
        with warnings.catch_warnings(record=True) as caught:
            group.share(40, work)
        print(not done.any(), "lost" in str(caught[0].message))
        broken = [first, second]
        for fault in (KeyError("mine"), clarion.ArgumentError("mine")):
            try:
                group.share(40, work)
            except type(fault) as error:
                print(error is fault)
    """
    assert output_of(script, POCL_DEVICES="pthread pthread") == ["True"] * 5

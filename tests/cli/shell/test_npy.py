import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import format as npy

KEEP = "keep --global 1 inout:0.npy:0.out.npy inout:1.npy:1.out.npy inout:2.npy:2.out.npy inout:3.npy:3.out.npy"
TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "?", "c8", "c16"]


def encoded(array, version=None):
    file = io.BytesIO()
    npy.write_array(file, array, version)
    return file.getvalue()


def with_header(text, values=b""):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + values


def assert_kept(run, arrays, versions=(None,) * 4):
    for index, (array, version) in enumerate(zip(arrays, versions, strict=True)):
        Path(f"{index}.npy").write_bytes(encoded(array, version))
    run(KEEP)
    for index, array in enumerate(arrays):
        result = np.load(f"{index}.out.npy")
        assert (result.shape, result.dtype) == (array.shape, array.dtype.newbyteorder("="))
        assert result.flags.c_contiguous
        np.testing.assert_array_equal(result, array)


@pytest.mark.parametrize("code", TYPES)
def test_every_type_in_every_order(run, code):
    random = np.random.default_rng(TYPES.index(code))
    arrays = []
    for byte_order, order in ["<C", ">C", "<F", ">F"]:
        values = random.uniform(0, 127, (2, *random.integers(2, 5, random.integers(1, 5))))
        values = values[0] + 1j * values[1] if code[0] == "c" else values > 60 if code == "?" else values
        arrays.append(values.astype(byte_order + code, order=order))
    assert_kept(run, arrays, [(1, 0), (2, 0), (3, 0), (1, 0)])


def test_arrays_of_one_value_or_none(run):
    assert_kept(run, [np.array(2.5, ">f4"), np.zeros(0), np.zeros((3, 0, 2), "i2", order="F"), np.ones((1, 1))])


@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
def test_records(run):
    types = [
        np.dtype([("a", "i1"), ("b", "f8", (2, 3))], align=True),
        np.dtype([("größe", "f4"), ("it's", [("x", "u2"), ("y", "u2")])]),
        np.dtype([("重さ", "i4")]),
        np.dtype([(f"field{i}", "u1") for i in range(300)]),
    ]
    assert_kept(run, [np.arange(6).reshape(2, 3).astype(dtype, order="F") for dtype in types])


def test_records_with_fields_in_either_byte_order(run):
    random = np.random.default_rng(5)

    def record(depth):
        kinds = [record(depth - 1) if depth else "u1", *(random.choice(list("<>")) + code for code in TYPES[2:])]
        shapes = [(), (3,), (2, 2)]
        return [(f">{n}", kinds[kind], shapes[random.integers(3)]) for n, kind in enumerate([0, *random.choice(13, 4)])]

    types = [[("a", ">f4", 3)], record(0), record(1), np.dtype(record(2), align=True)]
    assert_kept(run, [np.arange(1, 7).reshape(2, 3).astype(dtype) for dtype in types])


@pytest.mark.not_under_wine("Windows has no /dev/stdin")
def test_another_writers_header_through_a_pipe(run):
    values = np.arange(50_000, dtype="<f4")
    data = with_header('{"shape":(50000L,),"fortran_order":False,"descr":"<f4"}\n', values.tobytes())
    run("add --global 64 inout:/dev/stdin:y.npy null", input=data)
    values[:64] += 1
    np.testing.assert_array_equal(np.load("y.npy"), values)
    assert "cut short" in run("add --global 64 /dev/stdin null", 1, input=data[:-1]).stderr


def claiming(shape):
    return with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}", bytes(4))


def archive():
    file = io.BytesIO()
    np.savez(file, x=np.zeros(3))
    return file.getvalue()


GOOD = encoded(np.zeros(64, np.float32))
BAD = {
    "pickled Python objects": encoded(np.array([{}, 1])),
    "a Python pickle": pickle.dumps(np.zeros(3)),
    "an .npz archive": archive(),
    "the type '<U2'": encoded(np.array(["ab"])),
    "cut short: a (64,) array": GOOD[:-1],
    "cut short in its header": GOOD[:40],
    "cut short: a (50000000000,)": claiming((50_000_000_000,)),
    "over the limit of 256 GiB": claiming((2**40, 2**40)),
    "header is damaged": claiming((-1,)),
    "is damaged": with_header("(" * 60_000),
    "over the limit of 1 MiB": b"\x93NUMPY\2\0\xff\xff\xff\xff",
    "version 4": b"\x93NUMPY\4" + GOOD[7:],
    "more follows": GOOD + GOOD,
    "not a .npy file": b"1,2,3\n",
}


@pytest.mark.parametrize("cause", BAD)
def test_refusals(clarion, cause):
    Path("bad.npy").write_bytes(BAD[cause])
    message = clarion("run kernels.cl add --global 1 zeros null --expect bad.npy", status=1).stderr
    assert "cannot read 'bad.npy'" in message
    assert cause in message

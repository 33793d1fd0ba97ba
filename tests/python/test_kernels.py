import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from clarion import Local, Range
from numpy.testing import assert_array_equal
from support import LAYOUTS, WRITABLE_LAYOUTS, at_offset, refused

SOURCE = """
    typedef float real;
    typedef struct { int n; double x; } pair;
    kernel void scale(global const real* x, global float* y, float factor) {
        y[get_global_id(0)] += factor * x[get_global_id(0)];
    }
    kernel void both(global int* a, global int* b) { a[get_global_id(0)] += 1; b[get_global_id(0)] += 10; }
    kernel void lanes(global const float3* x, global float4* y) { y[1] = (float4)(x[1], -1); }
    kernel void echo(global double* out, char c, uint u, ulong l, float f, int3 v, float2 z, pair p,
                     global const half* h, constant float2* zs, global const pair* ps) {
        const double all[] = {c, u, l, f, v.x, v.z, z.y, p.x, vload_half(0, h), zs[0].y, ps ? ps[1].n : -1};
        for (int n = 0; n < 11; ++n) out[n] = all[n];
    }
    kernel void flip(global int* x, local int* room) {
        const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
        room[get_local_id(0)] = x[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[at] = room[get_local_size(0) - 1 - get_local_id(0)];
    }
"""
X = np.arange(12, dtype=np.float32).reshape(3, 4)
PAIR = np.dtype([("n", np.int32), ("x", np.float64)], align=True)
TWELVE = Range(12).in_groups_of(1)  # PoCL compiles a kernel again for each size of group.


@pytest.fixture(scope="module")
def program(context):
    return context.build(SOURCE)


@pytest.fixture
def scale(program):
    return program.kernel("scale")


@pytest.fixture
def echo(program):
    def call(**changes):
        arguments = {"c": -128, "u": 2**32 - 1, "l": 2**63 + 2048, "f": 3, "v": (1, 2, np.int8(3)), "z": 1 + 2j}
        arguments |= {"p": np.array((1, 0.25), PAIR)[()], "h": np.float16([1.5]), "zs": np.complex64([4j]), "ps": None}
        out = np.zeros(11)
        program.kernel("echo")(1, out, *(arguments | changes).values())
        return out.tolist()

    return call


def test_buffers_stay_on_the_device(context, scale):
    x, y = context.upload(X), context.upload(X)
    scale(TWELVE, x, y, 2)
    assert scale(TWELVE, x, y, np.float32(0.5)).elapsed() > 0
    assert_array_equal(y.download(), 3.5 * X)
    assert scale.signature == "scale(global const real* x, global float* y, float factor)" and scale.fully_checked


def test_vectors_take_a_last_axis_of_four(context, program):
    lanes, y = program.kernel("lanes"), np.zeros_like(X)
    lanes(1, X, y)
    assert y[1].tolist() == [4, 5, 6, -1]
    with refused("'x' is float3*", "(4, 3)", "last axis of 4"):
        lanes(1, X.reshape(4, 3), y)
    with refused("'y' is float4*", "(4, 3)"):
        lanes(1, X, context.upload(y.reshape(4, 3)))


def test_the_wrong_type_of_array_is_refused_in_pythons_words(context, scale):
    y = X.copy()
    with refused(
        "scale(): argument 0 'x' is global const real* (float), but got an array of float64", "astype(np.float32)"
    ):
        scale(TWELVE, X.astype(float), y, 1)
    with refused("argument 1 'y'", "a Buffer of int32", "astype(np.float32)"):
        scale(TWELVE, X, context.allocate(12, np.int32), 1)
    with refused("a NumPy float32", "pass a NumPy array or a Buffer"):
        scale(TWELVE, np.float32(1), y, 1)
    with refused("takes 3 argument(s), but got 2"):
        scale(TWELVE, X, y)
    with refused("'range' must be a count of work-items"):
        scale(X, y, 1)
    assert_array_equal(y, X)


def test_values_of_every_kind_arrive(echo):
    assert echo() == [-128, 2**32 - 1, 2**63 + 2048, 3, 1, 3, 2, 0.25, 1.5, 4, -1]
    changed = echo(c=True, u=np.int32(5), f=0.1, v=7, z=np.complex64(5j), ps=np.array([(0, 0), (9, 0)], PAIR))
    assert changed == [1, 5, 2**63 + 2048, float(np.float32(0.1)), 7, 7, 5, 0.25, 1.5, 4, 9]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("c", 128, "outside its range"),
        ("u", -1, "outside its range"),
        ("u", np.int32(-1), "np.uint32"),
        ("u", 1.0, "pass an integer"),
        ("u", np.int64(1), "a NumPy int64; pass a plain number or an np.uint32"),
        ("l", 2**64, "outside its range"),
        ("f", 1e39, "outside its range"),
        ("f", np.float64(1), "a NumPy float64"),
        ("f", "1", "no device has"),
        ("f", None, "got None"),
        ("f", np.ma.masked, "masked"),
        ("v", (1, 2), "2 numbers"),
        ("v", np.int32([1, 2, 3]), "pass a tuple"),
        ("p", np.zeros((), "i4,f8"), "16 bytes (see align=True)"),
        ("h", 0, "got a number"),
        ("h", Local(4), "got local memory"),
    ],
)
def test_values_that_do_not_fit_are_refused(echo, name, value, cause):
    with refused("echo(): ", f"'{name}'", cause):
        echo(**{name: value})


def test_ranges_and_local_memory(program):
    flip = program.kernel("flip")
    x = np.arange(16, dtype=np.int32).reshape(2, 8)
    expected = x.reshape(4, 4)[:, ::-1].reshape(2, 8).copy()
    flip(Range(7, 2).rounded_up_to(4, 1), x, Local(4))
    assert_array_equal(x, expected)
    flip(Range((8, 2)).in_groups_of((4, 1)), x, Local(4, np.int32))
    flip((0, 2), x, Local(4))
    assert_array_equal(x.ravel(), np.arange(16))
    assert (Range(7).rounded_up_to(4).items, Range(7).rounded_up_to(4).group, Range(7).group) == ((8,), (4,), None)
    with refused("4 does not divide 7"):
        Range(7).in_groups_of(4)
    with refused("local memory of float32", "clarion.Local"):
        flip(1, x, Local(4, np.float32))
    for wrong in ((), (1, 1, 1, 1), -1, (1.5,)):
        with refused():
            flip(wrong, x, Local(4))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_arrays_of_any_layout_are_read_and_written_in_c_order(scale, layout):
    y = WRITABLE_LAYOUTS.get(layout, np.copy)(100 + X)
    scale(Range(10).in_groups_of(1), LAYOUTS[layout](X), y, 2)
    assert_array_equal(y, 100 + np.where(X < 10, 3 * X, X))


def test_broadcast_and_empty_arrays_go_in(scale):
    y = np.zeros(12, np.float32)
    scale(TWELVE, np.broadcast_to(X[0], (3, 4)), y, 1)
    assert_array_equal(y, np.tile(X[0], 3))
    assert scale(0, X[:0], y[:0], 1).elapsed() == 0


def test_writes_that_could_not_come_back_are_refused(scale):
    with refused("'y'", "read-only", "const"):
        scale(TWELVE, X, LAYOUTS["read-only"](X), 1)
    with refused("'y' must be a NumPy array or a Buffer", "list"):
        scale(TWELVE, X, list(X), 1)
    with refused("'y'", "share memory"):
        scale(TWELVE, X, np.lib.stride_tricks.as_strided(X.copy(), (3, 4), (4, 4)), 1)
    with refused("'y'", "masked"):
        scale(TWELVE, X, np.ma.masked_less(X, 1), 1)


@pytest.mark.parametrize("layout", ["packed", "fortran"])
def test_overlapping_arrays_lose_no_write(program, scale, layout):
    both = program.kernel("both")
    a = LAYOUTS[layout](np.zeros((3, 4), np.int32))
    both(TWELVE, a, a[:])
    assert (a == 11).all()
    both(Range(6).in_groups_of(1), a[:, ::2], a[:, 1::2])
    assert_array_equal(a, [[12, 21, 12, 21]] * 3)
    with refused("'a' and 'b' are both written to and overlap"):
        both(8, a[:2], a[1:])
    x = LAYOUTS[layout](X)
    scale(Range(8).in_groups_of(1), x[:2], x[1:], 1)
    assert_array_equal(x[1:], X[1:] + X[:2])


def test_a_cpu_works_in_the_array_itself(context, scale):
    x, y = np.ones((2, 1_000_000), np.float32)
    before = context.setup_counts().buffers_allocated
    tracemalloc.start()
    scale(TWELVE, x, y, 1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000 and y[11] == 2
    assert context.setup_counts().buffers_allocated - before == (0 if context.device.type == "cpu" else 2)


def test_a_kernel_may_cast_to_a_wider_vector_than_the_array_is_aligned_for(context):
    source = "kernel void twice(global float* x) { ((global float16*)x)[get_global_id(0)] *= 2; }"
    x = at_offset(np.ones(16, np.float32), 16)
    before = context.setup_counts().buffers_allocated
    context.build(source).kernel("twice")(1, x)
    assert (x == 2).all() and context.setup_counts().buffers_allocated == before + 1


def test_threads_share_a_kernel(scale):
    def work(factor):
        y = np.zeros_like(X)
        for _ in range(50):
            scale(TWELVE, X, y, factor)
        return y

    with ThreadPoolExecutor(4) as pool:
        for factor, y in enumerate(pool.map(work, range(8))):
            assert_array_equal(y, 50 * factor * X)


def test_arguments_go_by_name_in_any_order(context, scale):
    assert scale.parameters == {"x": "global const real*", "y": "global float*", "factor": "float"}
    y, on_device = np.zeros_like(X), context.upload(X)
    scale(TWELVE, factor=2, y=y, x=X)
    assert scale.submit(TWELVE, X, factor=3, y=y) is None
    assert_array_equal(y, 5 * X)
    scale.submit(TWELVE, on_device, on_device, factor=1)
    assert_array_equal(on_device, 2 * X)
    with refused(scale.signature, "has no parameter 'facter'"):
        scale(TWELVE, X, y, facter=2)
    with refused("got two arguments for 'y'"):
        scale(TWELVE, X, y, 2, y=y)
    with refused("got no argument for 'y'"):
        scale(TWELVE, X, factor=2)
    with refused("'x' is global const real*", "an array of float64"):
        scale(TWELVE, y=y, factor=2, x=X.astype(float))

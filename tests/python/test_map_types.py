"""The type of map's arithmetic and of its result."""

import clarion
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import refused

BYTES = np.uint8([200, 7, 0])
HAS_DOUBLES = clarion.Context().device.fp64
needs_doubles = pytest.mark.skipif(not HAS_DOUBLES, reason="the device has no doubles")


def all_of(expressions, *inputs, **options):
    """A row for each expression, from one compilation."""
    rows = np.arange(len(expressions), dtype=np.uint8).repeat(inputs[0].size)
    chain = "".join(f"w == {row} ? {expression} : " for row, expression in enumerate(expressions)) + "0"
    tiled = [np.tile(each, len(expressions)) if np.ndim(each) else each for each in inputs]
    return clarion.map(chain, *tiled, *[0] * (3 - len(inputs)), rows, **options).reshape(len(expressions), -1)


def test_a_floating_result_makes_the_arithmetic_floating():
    red, infrared = np.uint16([1000, 65535, 7]), np.uint16([3000, 65534, 2])
    x, y = red.astype(float), infrared.astype(float)
    expected = {
        "(x - y) / (x + y)": (x - y) / (x + y),
        "x * y": x * y,
        "5 / 9 * x": 5 / 9 * x,
        "x / z": x / 8,
        "sqrt(x) + pow(y, 2)": np.sqrt(x) + y**2,
        "abs(x / y - 2)": abs(x / y - 2),
        "min(x / y, z)": np.minimum(x / y, 8),
        "x / y > 1": x > y,
        "(x - 7 ? x : y) / 2": np.where(x - 7, x, y) / 2,
        "select(x, y, x > y) / 2": np.minimum(x, y) / 2,
        "(x >> 2) / (y & 15)": (red >> 2) / (infrared & 15),
        "x / 2 % 4 + (int)(x / y)": red // 2 % 4 + red // infrared,
        "popcount(x / 2) / 4": np.array([6, 15, 2]) / 4,
        "ldexp(x, -z)": x / 256,
        "as_float(x + 0x4b000000) - 0x1p23f": x,
        "x /* / */ / 0xe // .\n": x / 14,
    }
    assert_allclose(all_of(expected, red, infrared, 8, dtype=np.float32), list(expected.values()), rtol=2e-6)


def random_expression(random, depth):
    """Text that C and Python both read, whose every part is positive."""
    if depth == 0:
        return random.choice(["x", "y", "z", "3", "7", "(x % 5 + 1)", "(z | 1)"])
    forms = ["({} + {})", "{} * {}", "{} / {}", "{} / ({})", "sqrt({} + {})", "fmax({}, {})", "-({}) * -({})"]
    return random.choice(forms).format(*(random_expression(random, random.integers(depth)) for _ in range(2)))


@pytest.mark.parametrize("types", ["u1 i2 u2 f4", "i4 u4 i8 f4", "u8 i1 i4 f8", "i2 f4 u1 f8"])
def test_random_expressions_agree_with_exact_arithmetic(types):
    *kinds, result = types.split()
    if result == "f8" and not HAS_DOUBLES:
        pytest.skip("the device has no doubles")
    random = np.random.default_rng(list(types.encode()))
    inputs = [random.integers(1, min(2 ** (8 * int(kind[1]) - 1), 10**5), 9).astype(kind) for kind in kinds]
    expressions = [random_expression(random, 3) for _ in range(30)]
    names = {"sqrt": np.sqrt, "fmax": max}
    expected = [
        [eval(text, names | {"x": x, "y": y, "z": z}) for x, y, z in zip(*(a.tolist() for a in inputs), strict=True)]
        for text in expressions
    ]
    assert_allclose(all_of(expressions, *inputs, dtype=result), expected, rtol=32 * np.finfo(result).eps)


@needs_doubles
def test_a_floating_expression_has_a_floating_result():
    assert_array_equal(clarion.map("x * 1.5", BYTES), BYTES * 1.5, strict=True)
    assert_array_equal(clarion.map("x * y", BYTES, 0.1), BYTES * 0.1, strict=True)
    assert_allclose(clarion.map("sqrt(x / 2)", BYTES), np.sqrt(BYTES / 2), rtol=1e-15)
    assert_array_equal(
        clarion.map("x / 2 + (x / 3 > 2.1) + (int)(x * .01f)", BYTES), np.uint8([103, 4, 0]), strict=True
    )


@needs_doubles
def test_arithmetic_has_the_results_precision_and_holds_every_input():
    large, single = np.int32([16_777_217]), np.float32([0.1])
    assert_array_equal(clarion.map("x * y", large, single), large * single, strict=True)
    assert_allclose(clarion.map("exp(x) + 1.0f / 3", single, dtype=float), np.exp(single.astype(float)) + 1 / 3, 1e-15)
    assert clarion.map("x - y", large, large - 1, dtype=np.float32) == 1
    labels = np.int64([2**60, 2**60 + 1])
    assert clarion.map("x == y", labels, 2**60, dtype=np.float32).tolist() == [1, 0]


def test_the_index_stays_exact():
    result = clarion.map("(i + y - z) / 2 + i % 2", BYTES, 2**30, 2**30 - 1, dtype=np.float32)
    assert result.tolist() == [0.5, 2, 1.5]


def test_a_named_integer_takes_the_nearest_that_it_holds():
    assert clarion.map("x * y", BYTES, np.float32([1.5, 1.5, np.nan]), dtype=np.uint8).tolist() == [255, 10, 0]
    assert clarion.map("x / y * 100.0f", BYTES, 250, out=np.empty(3, np.int16)).tolist() == [80, 2, 0]


def test_integer_expressions_keep_the_rules_of_c():
    result = all_of(["x / y", "x % y", "x * 100"], np.int8([-7, 7]), np.int8([2, 2]), dtype=np.int8)
    assert result.tolist() == [[-3, 3], [-1, 1], [68, -68]]


def test_a_number_must_fit_a_result_that_is_not_named():
    for number in (300, -1):
        with refused(f"'y' is {number}", "uint8", "dtype"):
            clarion.map("x + y", BYTES, number)
    assert clarion.map("x + y", BYTES, 300, dtype=np.int64).tolist() == [500, 307, 300]


def test_mixed_signs_keep_their_values():
    unsigned, signed = np.uint32([1]), np.int32([-5])
    assert clarion.map("x + y", unsigned, signed, dtype=np.int64) == -4
    assert all_of(["x + y", "y < x", "-x"], unsigned, signed, dtype=np.float32).ravel().tolist() == [-4, 1, -1]


def test_halves_are_worked_out_as_floats_and_rounded_once(context):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        expected = (halves.astype(np.float32) * 1024 * np.float32(np.float16(0.001))).astype(np.float16)
    assert_array_equal(clarion.map("x * y * z", halves, 1024, np.float16(0.001)), expected, strict=True)
    assert_array_equal(clarion.map("x / 4", context.upload(BYTES), dtype="f2").download(), BYTES / 4)


def test_what_is_no_plain_expression_is_refused():
    with refused("one plain expression"):
        clarion.map("x /= 2", BYTES, dtype=np.float32)
    with refused("10,000 tokens"):
        clarion.map("x" + " + x" * 5000, BYTES)

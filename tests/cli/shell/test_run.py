import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

X = np.arange(64, dtype=np.float32)
needs_vips = pytest.mark.skipif(os.environ.get("CLARION_WITH_VIPS") == "OFF", reason="built without libvips")
needs_clang = pytest.mark.skipif(os.environ.get("CLARION_WITH_CLANG") == "OFF", reason="built without Clang")


def test_numbers_take_their_parameters_types_and_printf_arrives(run):
    done = run("show --global 1 -128 0xffffffff00000000 -.5 -inf -1,2,+3 1e3f out:-:9")
    assert done.stdout == "c is -128\n-128 4294967295 -0.5 -inf -1 2 3 1000 1000\n"


@pytest.mark.not_under_wine("on Windows a name cannot hold a colon")
def test_named_arguments_and_odd_file_names(run):
    os.rename("x.npy", "b=c: [1].npy")
    run("scale 'y=out:d:e f.npy:8,8' 'b=c: [1].npy' --global 128/N -D N=2 a=-2")
    result = np.load("d:e f.npy")
    assert result.dtype == np.float32
    assert_array_equal(result, -2 * X.reshape(8, 8))


def test_an_output_has_the_shape_of_the_range(run):
    run("place --global 3x2 out:at.npy")
    assert_array_equal(np.load("at.npy"), np.stack(np.meshgrid(range(3), range(2)), axis=-1))


def test_local_memory_in_required_groups(run):
    run("reverse --global 64 inout:x.npy local:group")
    assert_array_equal(np.load("x.npy"), X.reshape(8, 8)[:, ::-1].ravel())


def test_structs(run, refused):
    fields = [("tag", "i1"), ("weights", "f4", 2)]
    items = np.array([(1, (0, 2)), (3, (5, 4))], np.dtype(fields, align=True))
    np.save("items.npy", items)
    np.save("by.npy", items[1])
    assert run("weigh --global 2 items.npy by.npy out:-:items").stdout == "11 23\n"
    near = items.copy()
    near["weights"] *= 4  # One byte of each float grows by one.
    np.save("near.npy", near)
    refused("keep --global 1 inout:items.npy:same.npy null null null --expect near.npy --ulps 4", 1, "byte by byte")
    np.save("packed.npy", items.astype(fields))
    refused("weigh --global 2 packed.npy by.npy out:y.npy", 2, "9-byte records", "12 bytes", "align=True")


def test_repeats_start_from_the_same_values(run):
    done = run("add --global 64 inout:x.npy:y.npy x.npy --repeat 5 --profile --trace trace.json")
    assert_array_equal(np.load("y.npy"), 2 * X)
    assert_array_equal(np.load("x.npy"), X)
    median, least, most = map(
        float, re.match(r"add: 5 runs, ms: median (\S+), min (\S+), max (\S+),", done.stdout).groups()
    )
    assert 0 < least <= median <= most
    assert re.search(r"add +6 ", done.stderr)
    assert [event["name"] for event in json.loads(Path("trace.json").read_text())["traceEvents"]].count("add") == 6
    assert set(run("add --global 64 out:- null --repeat 3").stdout.splitlines()[1].split()) == {"1"}


def test_expect(run, refused):
    np.save("wanted.npy", X.astype(np.float64) * 0.1)
    line = "scale --global 64 x.npy 0.1 out:y.npy --expect wanted.npy"
    refused(line, 1, "values differ; first at index 1", "--rtol")
    refused(f"{line} --atol 1e-9", 1, "values differ")
    for tolerance in ["--rtol 1e-6", "--atol 1e-6", "--ulps 1"]:
        assert "all 64 values match" in run(f"{line} {tolerance}").stderr
    np.save("turned.npy", X.reshape(4, 16))
    refused("scale --global 64 x.npy 1 zeros:16,4 --expect y=turned.npy", 1, "(16, 4)", "(4, 16)")


def test_halves_are_compared_as_numbers(run):
    halves = np.array([1.5, -1000, np.nan], np.float16)
    np.save("halves.npy", halves)
    np.save("near.npy", np.nextafter(halves, np.float16(0)).astype(np.float64))
    line = "keep --global 1 inout:halves.npy:- null null null --expect near.npy"
    assert "2 of 3 values differ" in run(line, 1).stderr
    assert run(f"{line} --ulps 1").stdout == "1.5 -1000 nan\n"


@pytest.mark.parametrize(
    "line, parts",
    [
        ("scale --global 64 x.npy 2", ["takes 3", "'y' has none"]),
        ("scale --global 64 x.npy 2 zeros 7", ["'7' is left over"]),
        ("scale --global 64 x.npy b=2 zeros", ["no parameter 'b'"]),
        ("scale --global 64 2 x.npy zeros", ["'x' is global const real*, but got '2'"]),
        ("scale --global 64 x.npy two zeros", ["give a number"]),
        ("scale --global 64 x.npy +-5 zeros", ["give a number"]),
        ("scale --global 64 x.npy 2,5 zeros", ["got 2 numbers"]),
        ("scale --global 64 doubles.npy 2 out:y.npy", ["float64", ".astype(numpy.float32)"]),
        ("scale --global 64 out:y.npy 2 zeros", ["cannot write to it"]),
        ("scale --global 64 --local 48 x.npy 2 zeros", ["does not divide", "--round-up"]),
        ("scale --global N x.npy 2 zeros", ["-D N=NUMBER"]),
        ("invert --global 1 zeros zeros 2.5", ["pass an integer"]),
        ("invert --global 1 zeros zeros 3000000000", ["outside its range"]),
        ("reverse --global 64 x.npy 8", ["local:COUNT"]),
        ("reverse --global 64 x.npy local:100000000", ["local memory"]),
        ("place --global 1 odd.npy", ["last axis of 2"]),
    ],
)
def test_a_mistake_shows_the_signature(refused, line, parts):
    np.save("doubles.npy", np.zeros(64))
    np.save("odd.npy", np.zeros(3, np.int32))
    refused(line, 2, f"\n  kernel void {line.split()[0]}(global", *parts)


def test_files_are_spared(refused):
    refused("scale --global 64 x.npy 2 out:./x.npy", 2, "is an input")
    refused("scale --global 64 zeros 2 out:x.npy --expect x.npy", 2, "is a reference")
    refused("keep --global 1 out:a.npy out:a.npy null null", 2, "another result")
    refused("scale --global 64 x.npy 2 zeros --trace x.npy", 2, "is an input")
    refused("keep --global 1 inout:x.npy out:none/b.npy null null", 1, "cannot write 'none/b.npy'")
    refused("scale --global 64 x.npy 2 out:y.txt", 2, ".npy")
    refused("scale --global 64 x.npy 2 y.npy", 1, "out:y.npy")
    refused("sale --global 64", 2, "no kernel 'sale'", "scale")


def test_a_short_or_forgotten_output_is_noticed(run, refused):
    refused("scale --global 64 x.npy 2 out:y.npy:63", 1, "wrote past the end of 'y'")
    assert "nothing was saved" in run("add --global 64 x.npy null").stderr


@needs_clang
def test_check(clarion):
    Path("my headers").mkdir()
    Path("my headers/step.h").write_text("#define STEP 1\n")
    Path("k.cl").write_text('#include "step.h"\nkernel void k(global int* y) {\n y[get_global_id(0) + STEP] = 7;\n}')
    line = "run k.cl k -I 'my headers' --check --global 4 out:-"
    assert "out-of-bounds write in kernel 'k', line 3" in clarion(line, status=66).stderr
    done = clarion(f"{line}:5")
    assert done.stdout == "0 7 7 7 7\n"
    assert done.stderr == "clarion: no findings; 1 launch checked, 0 unchecked; off: --numeric --races --uninit\n"


@needs_clang
def test_a_launch_that_cannot_be_checked_is_not_clean(clarion):
    Path("k.cl").write_text("kernel void k(global int* y) { int __clarion = 7; *y = __clarion; }")
    line = "run k.cl k --global 1 out:-"
    assert "--allow-unchecked" in clarion(f"{line} --check", status=1).stderr
    assert clarion(f"{line} --check --allow-unchecked").stdout == "7\n"
    assert "is for --check" in clarion(f"{line} --allow-unchecked", status=2).stderr


def write_ppm(name):
    pixels = np.random.default_rng(1).integers(0, 256, (2, 5, 3), np.uint8)
    Path(name).write_bytes(b"P6 5 2 255\n" + pixels.tobytes())
    return pixels


@needs_vips
def test_image_files(run, refused):
    pixels = write_ppm("in.ppm")
    run("invert --global 30 --local 8 --round-up in.ppm out:out.ppm:from 30")
    assert Path("out.ppm").read_bytes().endswith((255 - pixels).tobytes())
    refused("scale --global 64 x.npy 1 out:y.png:8,8", 1, "PNG cannot hold", ".tif")
    refused("scale --global 64 x.npy 1 out:y.tif", 1, "(64,)", "(height, width)")
    refused("scale --global 30 in.ppm 1 zeros", 2, "uint8", "uchar")


@needs_vips
def test_arrays_come_back_from_new_images(run):
    random = np.random.default_rng(2)
    kinds = {"png": ("u2", (3, 4, 4)), "pgm": ("u1", (3, 4)), "tif": ("f4", (3, 4, 6)), "PNG": ("u1", (3, 4, 2))}
    for index, (code, shape) in enumerate(kinds.values()):
        np.save(f"{index}.npy", random.uniform(0, 255 if code == "u1" else 65535, shape).astype(code))
    run("keep --global 1 " + " ".join(f"inout:{i}.npy:{i}.{kind}" for i, kind in enumerate(kinds)))
    run("keep --global 1 " + " ".join(f"inout:{i}.{kind}:{i}.back.npy" for i, kind in enumerate(kinds)))
    for index in range(4):
        assert_array_equal(np.load(f"{index}.back.npy"), np.load(f"{index}.npy"), strict=True)


@needs_vips
def test_signed_samples_and_metadata_are_kept(run):
    values = np.array([[-32768, -1, 300]], "<i2")
    # Width, height, bits, black is zero, the strip's offset and length, signed.
    tags = {256: 3, 257: 1, 258: 16, 262: 1, 273: 8, 279: 6, 339: 2}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    Path("in.tif").write_bytes(b"II*\0\x0e\0\0\0" + values.tobytes() + b"\7\0" + entries + bytes(4))
    shutil.copy(Path(__file__).parents[2] / "cases/blur/icc_kept.in.png", "in.png")
    run("keep --global 1 inout:in.tif:out.tif in.png out:out.png:b null")
    assert b"iCCP" in Path("out.png").read_bytes()
    run("keep --global 1 inout:out.tif:out.npy null null null")
    assert_array_equal(np.load("out.npy"), values, strict=True)


@needs_vips
def test_georeferencing_is_never_lost_unseen(run, refused):
    write_ppm("in.ppm")
    place = ("-a_srs", "EPSG:4326", "-a_ullr", "0", "2", "5", "0")
    subprocess.run(["gdal_translate", "-q", *place, "in.ppm", "geo.tif"], check=True)
    run("keep --global 1 inout:geo.tif null null null")
    assert 'ID["EPSG",4326]' in subprocess.check_output(["gdalinfo", "geo.tif"], text=True)
    assert "georeferencing of 'geo.tif' is not" in run("keep --global 1 inout:geo.tif:new.png null null null").stderr


@needs_vips
def test_image_parameters_and_samplers(run, refused):
    pixels = write_ppm("in.ppm")
    run("shift --global 5,2 in.ppm nearest,zero out:out.ppm:from")
    assert Path("out.ppm").read_bytes().endswith(np.pad(pixels[:, 1:], [(0, 0), (0, 1), (0, 0)]).tobytes())
    run("shift --global 5,2 in.ppm nearest out:out.npy")
    rgba = np.pad(pixels / 255, [(0, 0), (0, 0), (0, 1)], constant_values=1)
    np.testing.assert_allclose(np.load("out.npy"), rgba[:, [1, 2, 3, 4, 4]], atol=1e-6)
    refused("shift --global 5,2 in.ppm cubic zeros", 2, "nearest or linear")

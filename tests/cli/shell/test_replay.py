"""`clarion replay` on the stored capture of version 1, whose results NumPy computed, and on changed copies of it."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from capture_support import VERSION_1, edited_capture, edited_contents, store_array, store_source

BUFFERS = "--launch 1 --launch 2 --launch 3"  # Every device runs these.


def test_version_1_replays_to_the_same_bytes(clarion, on_pocl):
    # Not every driver has images, SVM and a linker that works.
    lines = clarion(f"replay {VERSION_1} {'--launch 5 --launch 6' if on_pocl else ''} {BUFFERS}").stdout.splitlines()
    assert lines[-3:] == [f"launch {launch}: same bytes" for launch in ("1 (scale #1)", "2 (scale #3)", "3 (total #1)")]
    assert all(line.endswith(": same bytes") for line in lines)


def test_it_lists_without_a_driver(clarion, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", os.getcwd())
    done = clarion(f"replay {VERSION_1} --list")
    assert re.search(r"(?m)^ +1 +scale +1 +2048 +64 in groups of 8 from \(8\)$", done.stdout)
    assert "kernel 'decode'" in done.stderr
    details = clarion(f"replay {VERSION_1} --list --launch 1").stdout
    assert "-D BIAS=3" in details and "out: 1024 bytes at 1024 in buffer 0" in details and "float by: 2.5" in details


def test_it_names_the_first_launch_beyond_the_tolerance(clarion):
    with edited_capture() as manifest:
        first, second, third = (launch["storages"][0] for launch in manifest["launches"][:3])
        with edited_contents(first, "after", np.float32) as floats:
            floats[256 + 10] = np.nextafter(floats[256 + 10], np.float32(99))
        with edited_contents(second, "after", np.float32) as floats:
            floats[[5, 9]] += 0.5
        with edited_contents(third, "after", np.int32) as ints:
            ints[5] = 7

    done = clarion(f"replay capture {BUFFERS}", 1)
    assert "argument 0 'out', element 10: got 28, recorded 28.000002; 1 of 256 float values differ" in done.stdout
    assert "launch 1 (scale #1) is the first" in done.stderr
    done = clarion(f"replay capture {BUFFERS} --ulps 1", 1)
    assert done.stdout.splitlines() == [
        "launch 1 (scale #1): within the tolerance; worst error 1.91e-06",
        "launch 2 (scale #3): differs",
        "  argument 0 'out', element 5: got 13, recorded 13.5; 2 of 64 float values differ, by up to 0.5",
        "launch 3 (total #1): differs",
        "  argument 0 'sums', element 2, lane 1: got 1, recorded 7; 1 of 8 int values differ, by up to 6",
    ]
    assert "launch 2 (scale #3) is the first" in done.stderr
    clarion(f"replay capture {BUFFERS} --atol 6")
    assert "element 22: got 80, recorded 88" in clarion("replay capture --launch 2 --as out=uchar", 1).stdout


@pytest.mark.slow
def test_a_kernel_that_depends_on_the_device_is_pinned_to_its_first_differing_launch(clarion, on_pocl):
    if not on_pocl:
        pytest.skip("PoCL can pose as a device with small groups")
    Path("groups.cl").write_text("kernel void fill(global int* y) { y[get_global_id(0)] = get_local_size(0) > 16; }")
    fill = "clarion run groups.cl fill zeros --global"
    small = {**os.environ, "POCL_MAX_WORK_GROUP_SIZE": "16"}
    clarion(f"capture -o saved --launches 1- -- sh -c '{fill} 1; {fill} 65536; {fill} 65536'", env=small)

    assert clarion("replay saved", env=small).stdout.count("same bytes") == 3
    done = clarion("replay saved", 1)
    assert "launch 1 (fill #1): same bytes" in done.stdout
    assert "launch 2 (fill #2): differs\n  argument 0 'y', element 0: got 1, recorded 0" in done.stdout
    assert "launch 2 (fill #2) is the first that does not match the capture; 2 of 3" in done.stderr


def test_sub_buffers_get_buffers_of_their_own_where_the_device_cannot_place_them(clarion):
    with edited_capture() as manifest:
        launch = manifest["launches"][1]
        before = np.arange(130, dtype=np.float32)
        after = np.concatenate([before[:65], 2 * before[:64] + 3, before[-1:]])
        launch["storages"][0].update(
            size=520, before=store_array("capture", before), after=store_array("capture", after)
        )
        launch["arguments"][0]["offset"] = 260
        manifest["launches"][0]["arguments"][0]["offset"] = 4
    done = clarion("replay capture --launch 2 --launch 1", 1)
    assert "launch 2 (scale #3): same bytes" in done.stdout
    assert "launch 1 (scale #1): does not run: two arguments overlap 4 bytes apart" in done.stdout


def test_an_edited_source_is_compared_and_timed_beside_the_original(clarion):
    Path("edit.cl").write_text(
        '#include "lib/real.h"\n'
        "kernel void scale(global real* out, global const real* in, float by) {\n"
        "    out[get_global_id(0)] = fma(by, in[get_global_id(0)], BIAS);\n"
        "}\n"
    )
    out = clarion(f"replay {VERSION_1} --source edit.cl --repeat 2").stdout
    assert re.findall(r"launch \d.*", out) == ["launch 1 (scale #1): same bytes", "launch 2 (scale #3): same bytes"]
    assert out.count("original: 2 runs, ms: median") == out.count("changed:  2 runs, ms: median") == 2


def test_launches_that_do_not_fit_their_kernel_do_not_match(clarion):
    with edited_capture() as manifest:
        first, second, third = manifest["launches"][:3]
        first["arguments"][1] = {"kind": "value", "bytes": "ff" * 8}
        del second["storages"][0]["after"]
        third["global"] = [40]
    lines = clarion(f"replay capture {BUFFERS}", 1).stdout.splitlines()
    assert "argument 1 'in' is global const real*, but got a value of 8 bytes" in lines[0]
    assert "nothing to compare with" in lines[1]
    assert "total() wrote past the end of argument 0 'sums'; add --check" in lines[2]


def test_the_compiler_gets_no_header_from_outside(clarion, folder):
    Path("real.h").write_text("#error the header outside was read\n")
    with edited_capture() as manifest:
        text = f'#include "{folder}/real.h"\n#include "real.h"\n#inc\\\nlude <../real.h>\n'
        manifest["programs"][0]["units"][0]["files"][0]["text"] = store_source("capture", text)
    done = clarion("replay capture --launch 1", 1)
    assert "the capture does not hold the header" in done.stderr
    assert "outside was read" not in done.stdout + done.stderr


def replace_with_link(path):
    shutil.move(path, "outside")
    path.symlink_to(Path("outside").resolve())


@pytest.mark.parametrize(
    "pattern, damage, message",
    [
        ("manifest.json", Path.unlink, "it has no manifest.json"),
        ("manifest.json", lambda path: path.write_bytes(path.read_bytes()[:99]), "damaged at byte 99"),
        ("manifest.json", replace_with_link, "symbolic link"),
        ("data", replace_with_link, "symbolic link"),
        ("sources/*", replace_with_link, "symbolic link"),
        ("data/*", Path.unlink, "is missing"),
        ("data/*", lambda path: (path.unlink(), os.mkfifo(path)), "is not a regular file"),
        ("data/*", lambda path: os.truncate(path, 130), "has 130 bytes, but should have"),
    ],
)
def test_a_damaged_folder_is_refused(clarion, pattern, damage, message):
    shutil.copytree(VERSION_1, "capture")
    damage(min(Path("capture").glob(pattern)))
    done = clarion("replay capture", 1)
    assert message in done.stderr and done.stdout == ""


def test_changed_contents_are_refused(clarion):
    with edited_capture() as manifest:
        path = Path(f"capture/data/{manifest['launches'][0]['storages'][0]['before']}.npy")
    path.write_bytes(path.read_bytes()[:-1] + b"\1")
    assert f"{path.name} does not match its hash" in clarion("replay capture", 1).stderr


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--launch 7", "has no launch 7; it holds 6"),
        ("--as by=float", "no launch has a pointer called 'by'"),
        ("--as out=real", "NAME=TYPE"),
        ("--source kernels.cl --launch 5 --unit 3", "has 2 units"),
        ("--show-source", "needs one launch"),
        ("--tune --check", "would spoil the times"),
    ],
)
def test_mistakes_are_named(clarion, flags, message):
    assert message in clarion(f"replay {VERSION_1} {flags}", 2).stderr

"""`clarion replay` with the tools, each of which compiles the program anew."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from capture_support import VERSION_1, edited_capture, edited_contents, store_array

pytestmark = pytest.mark.slow
needs_clang = pytest.mark.skipif(os.environ.get("CLARION_WITH_CLANG") == "OFF", reason="it checks kernels")


def test_an_image_differs_at_a_pixel(clarion):
    with edited_capture() as manifest, edited_contents(manifest["launches"][3]["storages"][0], "after", "u1") as image:
        image.reshape(4, 6, 4)[2, 1, 3] = 0
    assert "'out', pixel (1, 2), channel 3: got 59, recorded 0" in clarion("replay capture --launch 4", 1).stdout


def test_only_a_built_in_vector_of_three_has_padding(clarion):
    body = "(global TYPE* sums, global int* unused, local int* parts, int2 ramp) { sums[0] = sums[1] = 1; }"
    Path("edit.cl").write_text("typedef int4 point3;\nkernel void total" + body)
    with edited_capture() as manifest:
        manifest["launches"][2]["storages"][0]["after"] = store_array("capture", np.int32([1, 1, 1, 9] * 2))
    replay = "replay capture --source edit.cl --repeat 1"
    assert "element 0, lane 3: got 1, recorded 9" in clarion(f"{replay} -D TYPE=point3", 1).stdout
    assert "same values" in clarion(f"{replay} -D TYPE=point3 --as sums=int3").stdout
    assert "same values" in clarion(f"{replay} -D TYPE=int3").stdout


@needs_clang
def test_a_buffer_that_is_left_unwritten_is_still_compared(clarion):
    with edited_capture() as manifest:
        storage = manifest["launches"][2]["storages"][0]
        with edited_contents(storage, "after", np.int32) as ints:
            ints[5] = np.load(f"capture/data/{storage['before']}.npy").view(np.int32)[5]
    assert "element 2, lane 1: got 1" in clarion("replay capture --launch 3 --uninit", 1).stdout


def test_macros_and_units_can_be_changed(clarion):
    assert "element 0: got 4, recorded 3" in clarion(f"replay {VERSION_1} --launch 2 -D BIAS=4", 1).stdout
    Path("part.cl").write_text("int thrice(int n) { return n + n + n; }")
    assert "same bytes" in clarion(f"replay {VERSION_1} --launch 5 --source part.cl --unit 2").stdout


def test_the_source_that_it_shows_builds_alone(clarion):
    Path("edit.cl").write_text(clarion(f"replay {VERSION_1} --launch 3 --show-source").stdout)
    assert "speed-up" in clarion(f"replay {VERSION_1} --launch 3 --source edit.cl").stdout
    Path("edit.cl").write_text("kernel void total() {\n    oops;\n}")
    assert "edit.cl:2:5: error" in clarion(f"replay {VERSION_1} --source edit.cl", 1).stderr


@needs_clang
def test_the_checker_sees_the_bounds_of_a_sub_buffer(clarion):
    assert "no findings" in clarion(f"replay {VERSION_1} --launch 1 --launch 3 --all").stderr
    report = clarion(f"replay {VERSION_1} --launch 1 --global 256 --check", 66).stderr
    assert "out-of-bounds" in report and "element 256" in report
    place = re.search(r"line (\d+) of (\S+\.cl)", report)
    assert "out[i] =" in Path(place[2]).read_text().splitlines()[int(place[1]) - 1]


@needs_clang
@pytest.mark.parametrize(
    "flag, body, finding",
    [
        ("--races", "sums[0].x = get_global_id(0);", "race"),
        ("--uninit", "if (sums[0].x == 5) sums[1].x = 1;", "uninit"),
        ("--numeric", "if (get_global_id(0) == 0) sums[0].x = 1 / (ramp.x - 5);", "division"),
    ],
)
def test_each_check_reports(clarion, flag, body, finding):
    signature = "kernel void total(global int2* sums, global int* unused, local int* parts, int2 ramp)"
    Path("edit.cl").write_text(f"{signature} {{ {body} }}")
    with edited_capture() as manifest:
        manifest["launches"][2]["arguments"][0]["access"] = "read_write"
    assert finding in clarion(f"replay capture --source edit.cl {flag}", 66).stderr


@needs_clang
def test_lines_are_counted(clarion):
    assert "out[i] = by * in[i] + BIAS" in clarion(f"replay {VERSION_1} --launch 1 --lines").stderr


def test_tuning_keeps_to_the_recorded_results(clarion):
    table = clarion(f"replay {VERSION_1} --launch 1 --tune --vary BIAS=3,4 --repeat 1").stdout
    assert re.search(r"(?m)^-D BIAS=4 .*wrong: .*element 8: got 24, recorded 23", table)
    assert re.search(r"(?m)^best: -D BIAS=3", table)


def test_a_captures_text_stays_text_in_the_table(clarion):
    with edited_capture() as manifest:
        launch = manifest["launches"][4]
        for argument in launch["arguments"]:
            argument["name"] = "\x1b[2J"
        launch["storages"][0]["after"] = launch["storages"][0]["before"]
    table = clarion("replay capture --launch 5 --tune --evaluations 1 --vary 'A=\x1b,2'", 1).stdout
    assert "wrong" in table and r"-D $'A=\033'" in table and "\x1b" not in table

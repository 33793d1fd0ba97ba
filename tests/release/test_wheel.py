"""The wheel, on a machine with only Python and a driver. The tests of each machine follow one another."""

import re
import time

import pytest
from conftest import ROOT

FILES = {
    "app.py": '''import sys, numpy as np, pyopencl as cl, pyopencl.array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
program = cl.Program(queue.context, """kernel void shift(global const int* x, global int* y) {
    y[get_global_id(0)] = x[get_global_id(0) + 1];
}""").build()
x, y = (cl.array.to_device(queue, np.arange(4, dtype=np.int32)) for _ in "xy")
program.shift(queue, (int(sys.argv[1]),), None, x.data, y.data)
print(y.get())
''',
    "test_app.py": "import runpy, sys\ndef test_shift():\n    sys.argv[1:] = ['4']\n    runpy.run_path('app.py')\n",
    "count.cl": "kernel void count(global int* x) { x[get_global_id(0)] = 2 * get_global_id(0); }\n",
    "points.csv": "x,y,v\n0,0,10\n4,3,20\n",
    "middle.csv": "x,y\n2,1.5\n",
}


def test_it_is_for_the_stable_abi_and_fits_pypi():
    [wheel] = (ROOT / "dist").glob("*.whl")
    assert "-cp310-abi3-manylinux_" in wheel.name
    assert wheel.stat().st_size < 100e6


@pytest.fixture(scope="module")
def first_report(machine):
    assert "libOpenCL" not in machine.run("ldconfig -p")
    machine.write(FILES)
    start = time.monotonic()
    machine.run("python3 -m venv venv; pip install --only-binary :all: /checkout/dist/*.whl pyopencl")
    installed = time.monotonic()
    report = machine.run("clarion check -- python3 app.py 4", status=66)
    print(
        f"\n{machine.release}: installed in {installed - start:.1f} s, checked in {time.monotonic() - installed:.1f} s"
    )
    return report


@pytest.fixture
def run(machine, first_report):
    return machine.run


def test_check_names_the_line_of_a_pyopencl_script(first_report):
    assert "out-of-bounds read in kernel 'shift'" in first_report
    assert "launched at app.py:7" in first_report


def test_check_passes_a_correct_script(run):
    assert "[1 2 3 3]" in run("clarion check --all -- python3 app.py 3")


def test_profile_counts_lines(run):
    run("clarion profile --lines --json profile.json -- python3 app.py 3; grep -q sectors profile.json")


def test_capture_and_replay(run):
    run("clarion capture -o saved --kernel shift -- python3 app.py 3; clarion replay saved --check")
    assert "shift" in run("""python3 -c 'import clarion; print(clarion.Capture("saved").launches[0].kernel)'""")


def test_pytest_names_the_test_behind_a_finding(run):
    run("pip install pytest")
    assert "1 passed" in run("pytest test_app.py")
    assert "FAILED test_app.py::test_shift - out-of-bounds" in run("pytest --clarion-check test_app.py", status=66)


def test_build_and_run(run):
    assert "count(" in run("clarion build count.cl")
    assert "0 2 4" in run("clarion run count.cl count --global 3 out:- --check")


def test_interpolation_of_a_table(run):
    assert "2,1.5,15\n" in run("clarion idw points.csv --at middle.csv -o -")


def test_the_package_passes_its_own_tests(run):
    run("cd /checkout/tests/python; python3 -B -m pytest -p no:cacheprovider -m 'not slow' "
        "test_{buffers,kernels,map,pyopencl,runtime}.py")  # fmt: skip


def test_a_program_inherits_nothing_from_the_launcher(run):
    probe = "bash -c 'echo ${LC_CTYPE-unset}; trap -p PIPE XFSZ'"
    assert run(f"clarion profile -- {probe} 2> /dev/null") == run(probe)


def test_a_command_that_needs_gdal_says_how_to_get_it(run):
    assert "libgdal-dev" in run("clarion idw points.csv --size 8x8 -o map.tif", status=1)


@pytest.mark.parametrize(
    "command",
    [
        "clarion idw points.csv --size 8x8 -o out.png",
        "clarion blur /checkout/tests/cases/blur/round_once.in.png -o out.png --radius 1 --validate",
    ],
    ids=["pango", "libvips"],
)
def test_the_advice_for_a_missing_library_works(command, machine, run):
    packages = re.search(r"sudo apt install (.+)", run(f"rm -f out.png; {command}", status=1))[1]
    machine.apt_install(packages)
    run(f"{command}; head -c 4 out.png | grep -qa PNG")

"""PyPI's PyOpenCL brings a recent loader of its own, whose calls the tools have to see too."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import clarion, numpy as np, pyopencl as cl, pyopencl.array
clarion.Context().upload([1])
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
values = cl.array.to_device(queue, np.zeros(8, np.int32))
cl.enqueue_copy(queue, np.zeros(8, np.int32), values.data)
try:
    cl.enqueue_copy(queue, np.zeros(9, np.int32), values.data)
except cl.Error:
    pass
"""
THEN_THE_SYSTEMS = """
import ctypes, pyopencl as cl
context = cl.create_some_context(interactive=False)
ctypes.CDLL("libOpenCL.so.1").clCreateBuffer(*map(ctypes.c_void_p, [context.int_ptr, 0, 0, 0, 0]))
"""

pytestmark = pytest.mark.skipif("CLARION" not in os.environ, reason="the command is not built")


def findings_of(program, folder, **variables):
    report = folder / "report.json"
    check = [os.environ["CLARION"], "check", "--json", report, "--", sys.executable, "-c", program]
    done = subprocess.run(check, capture_output=True, text=True, timeout=300, env=os.environ | variables)
    assert done.returncode == 66, done.stderr
    return [finding["kind"] for finding in json.loads(report.read_text())["findings"]]


def test_the_checker_finds_a_fault_behind_it(tmp_path):
    assert findings_of(PROGRAM, tmp_path) == ["transfer-range"]


def test_a_correct_program_gets_no_note():
    program = "import pyopencl as cl; cl.Program(cl.create_some_context(False), 'kernel void k() {}').build().k"
    check = [os.environ["CLARION"], "check", "--", sys.executable, "-c", program]
    assert "note" not in subprocess.run(check, capture_output=True, text=True, timeout=300, check=True).stderr


def test_it_does_not_hide_a_later_loader_that_ignores_layers(tmp_path):
    stand_in = Path(os.environ["CLARION"]).with_name("stand-in")
    if not stand_in.exists():
        pytest.skip("the stand-in for such a loader is not built")
    assert findings_of(THEN_THE_SYSTEMS, tmp_path, LD_LIBRARY_PATH=str(stand_in)) == ["api-error"]

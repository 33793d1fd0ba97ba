"""PyPI's PyOpenCL brings a recent loader of its own, whose calls the tools have to see too."""

import json
import os
import subprocess
import sys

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


@pytest.mark.skipif("CLARION" not in os.environ, reason="the command is not built")
def test_the_checker_finds_a_fault_behind_it(tmp_path):
    report = tmp_path / "report.json"
    check = [os.environ["CLARION"], "check", "--json", report, "--", sys.executable, "-c", PROGRAM]
    done = subprocess.run(check, capture_output=True, text=True, timeout=300)
    assert done.returncode == 66, done.stderr
    assert [finding["kind"] for finding in json.loads(report.read_text())["findings"]] == ["transfer-range"]

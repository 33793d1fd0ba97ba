"""The kernels of reduce(), and the solver that shows them, under the checker and the profiler."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/conjugate_gradients.py"

# Infinities and NaNs come from the inputs, so the kernels make and store none.
KERNELS = """
import sys, clarion, numpy as np
values = np.arange(300_003, dtype=np.float32) % 101
values[[5, 200_000]] = np.inf, np.nan
for shape, axis in [(-1, None), ((-1, 3), 0), ((-1, 3), 1), ((3, -1), 0), ((11, -1), 1)]:
    matrix = values.reshape(shape)
    result = clarion.reduce("x", matrix, op=sys.argv[1], axis=axis, kernel_shape=sys.argv[2])
    np.testing.assert_array_equal(result, getattr(matrix, sys.argv[1])(axis))
"""


@pytest.fixture(params=["python", "c++"])
def solver(request):
    if request.param == "python":
        return [sys.executable, EXAMPLE]
    return [Path(os.environ["CLARION"]).with_name("example_conjugate_gradients")]


def run_tool(*words):
    done = subprocess.run([os.environ["CLARION"], *words], capture_output=True, text=True, timeout=850)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("kernel_shape", ["cpu", "gpu"])
@pytest.mark.parametrize("op", ["sum", "argmax"])
def test_the_checker_finds_nothing_in_the_kernels(op, kernel_shape):
    assert "no findings" in run_tool("check", "--all", "--", sys.executable, "-c", KERNELS, op, kernel_shape)


def test_the_checker_finds_nothing_in_the_solver(solver):
    assert "no findings" in run_tool("check", "--all", "--", *solver)


def test_the_profiler_has_no_advice_for_the_solver(solver, tmp_path):
    run_tool("profile", "--json", tmp_path / "report.json", "--", *solver)
    report = json.loads((tmp_path / "report.json").read_text())
    assert {kernel["name"] for kernel in report["kernels"]} == {"laplacian", "map", "reduce"}
    assert report["advice"] == []

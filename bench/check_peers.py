"""The columns of check.py for Oclgrind and compute-sanitizer. Each gives none if its tool is not installed."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from check_runs import BOTH_FLAGS, KERNELS, RUNS, WHOLE_LAUNCH, cells, ratios, run_checked
from harness import run_clarion

OCLGRIND_SIDE = 256
PATIENCE_S = 30


def oclgrind_columns(folder: Path) -> dict[str, list[str]]:
    if not (found := shutil.which("oclgrind")):
        return {}
    oclgrind, program = Path(found), folder / "bench_check"
    simulated = run_clarion(oclgrind, program, OCLGRIND_SIDE, 1, *KERNELS)
    # Oclgrind 21.10 crashes on n_body with --uninitialized, so that kernel is spared the check.
    others = (kernel for kernel in KERNELS if kernel != "n_body")
    with_both = run_clarion(oclgrind, "--data-races", program, OCLGRIND_SIDE, 1, "n_body")
    with_both |= run_clarion(oclgrind, "--data-races", "--uninitialized", program, OCLGRIND_SIDE, 1, *others)
    ours = run_checked(folder, OCLGRIND_SIDE, BOTH_FLAGS, KERNELS)
    return {
        "Oclgrind": cells(ratios(simulated, run_clarion(program, OCLGRIND_SIDE, RUNS, *KERNELS))),
        "Oclgrind with both, over ours": cells(ratios(with_both, ours, WHOLE_LAUNCH)),
    }


def time_with_patience(*command: object) -> str:
    """The time that a twin prints, or else infinity. The sanitizer's child has to be ended with it."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, start_new_session=True) as run:
        try:
            output = run.communicate(timeout=PATIENCE_S)[0]
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            return "inf"
    if run.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{output}")
    return next(line.split("\t")[1] for line in output.splitlines() if "\t" in line)


def sanitizer_columns(side: int) -> dict[str, list[str]]:
    """Each is over the time of the CUDA twins alone."""
    path = f"{os.environ['PATH']}:/usr/local/cuda/bin"
    nvcc, sanitizer = shutil.which("nvcc", path=path), shutil.which("compute-sanitizer", path=path)
    if not nvcc or not sanitizer or not shutil.which("nvidia-smi"):
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        twins, source = Path(scratch) / "check_twins", Path(__file__).with_name("check_twins.cu")
        subprocess.run([nvcc, "-O3", "-std=c++17", "-arch=native", source, "-o", twins], check=True)
        plain = {kernel: run_clarion(twins, side, RUNS, kernel)[kernel] for kernel in KERNELS}
        columns = {}
        for tool in ("memcheck", "racecheck"):
            command = (sanitizer, "--tool", tool, "--error-exitcode", 1, twins, side, 1)
            slow = {kernel: time_with_patience(*command, kernel) for kernel in KERNELS}
            columns[f"compute-sanitizer {tool}"] = cells(ratios(slow, plain))
    return columns

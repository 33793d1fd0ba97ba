"""Kernel time under `clarion check` against unchecked on the default device, and Oclgrind's where it is installed."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path

from harness import print_table, programs_folder, run_clarion

KERNELS = ("saxpy", "stencil", "matrix_product", "reduction", "histogram", "n_body")
CPU_SIDE, GPU_SIDE, OCLGRIND_SIDE = 2048, 8192, 256
RUNS = 15


def run_checked(folder: Path, side: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        times = run_clarion(folder / "clarion", "check", "--json", report, "--", folder / "bench_check", side, RUNS)
        if json.loads(report.read_text())["launches_unchecked"] != 0:
            raise SystemExit("some launches were not checked, so their times mean nothing")
    return times


def ratios(slow: dict[str, str], plain: dict[str, str]) -> list[float]:
    """One for each kernel, and their geometric mean."""
    each = [float(slow[kernel]) / float(plain[kernel]) for kernel in KERNELS]
    return [*each, statistics.geometric_mean(each)]


def main() -> None:
    folder = programs_folder(__doc__)
    program = folder / "bench_check"
    small = run_clarion(program, OCLGRIND_SIDE, RUNS)
    side = GPU_SIDE if small["gpu"] == "true" else CPU_SIDE
    plain = run_clarion(program, side, RUNS)
    checked = run_checked(folder, side)

    columns = {
        "Kernel": [*KERNELS, "geometric mean"],
        "Unchecked, ms": [*(f"{float(plain[kernel]):.3g}" for kernel in KERNELS), ""],
        "Checked": [f"{ratio:.2f}×" for ratio in ratios(checked, plain)],
    }
    if oclgrind := shutil.which("oclgrind"):
        simulated = run_clarion(Path(oclgrind), program, OCLGRIND_SIDE, 1)
        columns["Oclgrind"] = [f"{ratio:,.0f}×" for ratio in ratios(simulated, small)]
    print(f"{plain['device']}, {side}×{side} floats")
    print_table(list(columns), zip(*columns.values(), strict=True))
    print(f"A tiny launch: {1000 * float(plain['launch']):.1f} µs, checked {1000 * float(checked['launch']):.1f} µs")


if __name__ == "__main__":
    main()

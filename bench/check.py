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
ALL_CHECKS = ("--races", "--uninit")
WHOLE_LAUNCH = " on the host"  # Clearing the shadow memory counts there too.


def run_checked(folder: Path, side: int, *checks: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "report.json"
        command = ("check", *checks, "--json", file, "--", folder / "bench_check", side, RUNS)
        times = run_clarion(folder / "clarion", *command)
        report = json.loads(file.read_text())
    if report["launches_unchecked"] != 0:
        raise SystemExit("some checks were left out, so the times mean nothing")
    return times


def ratios(slow: dict[str, str], plain: dict[str, str], clock: str = "") -> list[float]:
    """One for each kernel, and their geometric mean."""
    each = [float(slow[kernel + clock]) / float(plain[kernel + clock]) for kernel in KERNELS]
    return [*each, statistics.geometric_mean(each)]


def cells(figures: list[float]) -> list[str]:
    return [f"{figure:,.0f}×" if figure >= 100 else f"{figure:.3g}×" for figure in figures]


def main() -> None:
    folder = programs_folder(__doc__)
    program = folder / "bench_check"
    small = run_clarion(program, OCLGRIND_SIDE, RUNS)
    side = GPU_SIDE if small["gpu"] == "true" else CPU_SIDE
    plain = run_clarion(program, side, RUNS)
    checked = run_checked(folder, side)
    numeric = run_checked(folder, side, "--numeric")
    shadowed = run_checked(folder, side, *ALL_CHECKS)

    columns = {
        "Kernel": [*KERNELS, "geometric mean"],
        "Unchecked, ms": [*(f"{float(plain[kernel]):.3g}" for kernel in KERNELS), ""],
        "Checked": cells(ratios(checked, plain)),
        "--numeric": cells(ratios(numeric, plain)),
        "Both flags": cells(ratios(shadowed, plain)),
        "Both flags, whole launch": cells(ratios(shadowed, plain, WHOLE_LAUNCH)),
    }
    if oclgrind := shutil.which("oclgrind"):
        simulated = run_clarion(Path(oclgrind), program, OCLGRIND_SIDE, 1)
        columns["Oclgrind"] = cells(ratios(simulated, small))
        # Oclgrind 21.10 crashes on n_body with --uninitialized, so that kernel is spared the check.
        races = (Path(oclgrind), "--data-races")
        others = (kernel for kernel in KERNELS if kernel != "n_body")
        simulated = run_clarion(*races, program, OCLGRIND_SIDE, 1, "n_body")
        simulated |= run_clarion(*races, "--uninitialized", program, OCLGRIND_SIDE, 1, *others)
        columns["Oclgrind with both, over ours"] = cells(
            ratios(simulated, run_checked(folder, OCLGRIND_SIDE, *ALL_CHECKS), WHOLE_LAUNCH)
        )
    print(f"{plain['device']}, {side}×{side} floats")
    print_table(list(columns), zip(*columns.values(), strict=True))
    launches = (f"{1000 * float(times['launch']):.1f}" for times in (plain, checked, shadowed))
    print("A tiny launch: {} µs, checked {}, with both flags {}".format(*launches))


if __name__ == "__main__":
    main()

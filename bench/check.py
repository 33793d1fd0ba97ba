"""What `clarion check` costs on the default device, beside Oclgrind on a CPU and compute-sanitizer on NVIDIA's GPUs."""

from pathlib import Path

from check_builds import build_rows
from check_peers import oclgrind_columns, sanitizer_columns
from check_runs import BOTH_FLAGS, KERNELS, RUNS, WHOLE_LAUNCH, cell, cells, ratios, run_checked
from harness import print_table, programs_folder, run_clarion

CPU_SIDE, GPU_SIDE = 2048, 8192
MEMORY_SIDE = 8192


def cost_cell(folder: Path, side: int, name: str) -> str:
    plain = run_clarion(folder / "bench_check", side, RUNS, name)
    return cell(float(run_checked(folder, side, names=[name])[name]) / float(plain[name]))


def shadow_cell(folder: Path) -> str:
    plain = float(run_clarion(folder / "bench_check", MEMORY_SIDE, RUNS, "memory")["memory"])
    if plain < 0.5:
        return "not known: this device's memory cannot be watched"
    return cell(float(run_checked(folder, MEMORY_SIDE, BOTH_FLAGS, ["memory"])["memory"]) - plain)


def main() -> None:
    folder = programs_folder(__doc__)
    is_gpu = run_clarion(folder / "bench_check", 64, 1, "saxpy")["gpu"] == "true"
    side = GPU_SIDE if is_gpu else CPU_SIDE
    plain = run_clarion(folder / "bench_check", side, RUNS)
    checked = run_checked(folder, side)
    numeric = run_checked(folder, side, ["--numeric"], KERNELS)
    shadowed = run_checked(folder, side, BOTH_FLAGS)

    columns = {
        "Kernel": [*KERNELS, "geometric mean"],
        "Unchecked, ms": [*(f"{float(plain[kernel]):.3g}" for kernel in KERNELS), ""],
        "Checked": cells(ratios(checked, plain)),
        "--numeric": cells(ratios(numeric, plain)),
        "Both flags": cells(ratios(shadowed, plain)),
        "Both flags, whole launch": cells(ratios(shadowed, plain, WHOLE_LAUNCH)),
        **(sanitizer_columns(side) if is_gpu else oclgrind_columns(folder)),
    }
    print(f"{plain['device']}, {side}×{side} floats")
    print_table(list(columns), zip(*columns.values(), strict=True))

    launches = (f"{1000 * float(times['launch']):.1f} µs" for times in (plain, checked, shadowed))
    rows = [
        ("The worst kernel with both flags", cell(max(ratios(shadowed, plain)))),
        ("The mean filter at radius 5", cost_cell(folder, 64, "blur")),
        ("A tight loop whose bounds come from memory", cost_cell(folder, side, "sweep")),
        ("A tiny launch: unchecked, checked, both flags", ", ".join(launches)),
        ("The shadow of a float buffer, with both flags", shadow_cell(folder)),
        *build_rows(folder),
    ]
    print()
    print_table(("", "Cost"), rows)


if __name__ == "__main__":
    main()

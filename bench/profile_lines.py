"""What `clarion profile --lines` costs on the default device, and its estimated savings against the real ones.

The estimates model a GPU, so only there do the two compare.
"""

import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import WARM_UPS, print_table, programs_folder, run_clarion

KERNELS = ("saxpy", "stencil", "matrix_product", "reduction", "histogram", "n_body")
CPU_SIDE, GPU_SIDE = 2048, 8192
LAUNCHES = 100
SOURCE = Path(__file__).with_suffix(".cl")
KINDS = ("uncoalesced", "bank-conflict", "divergence")
REPEATS = 8


@dataclass
class Twins:
    kernel: str
    kind: str
    items: str
    group: str
    numbers: tuple[str, ...] = ()
    mended_input: str = "in.npy"


def all_twins(side: int) -> list[Twins]:
    count = side * side
    return [
        Twins("transpose", "uncoalesced", f"{side},{side}", "32,32"),
        Twins("row_sums", "uncoalesced", f"{count // 64}", "256", ("64",), "transposed.npy"),
        Twins("channels", "uncoalesced", f"{count // 4},4", "256,1"),
        Twins("tiled_transpose", "bank-conflict", f"{side},{side}", "32,32"),
        Twins("tile_sums", "bank-conflict", f"{count // 32}", "64"),
        Twins("two_paths", "divergence", f"{count // 16}", "256"),
        Twins("uneven_loops", "divergence", f"{count // 32}", "256"),
    ]


def run(command: list[object], folder: Path) -> tuple[float, str]:
    """Seconds, and what it printed. Every cache is in the folder."""
    folder.mkdir(exist_ok=True)
    caches = dict.fromkeys(("CLARION_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"), str(folder / "cache"))
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env={**os.environ, **caches}, capture_output=True, text=True, check=False
    )
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return seconds, done.stdout


def profile(clarion: Path, command: list[object], folder: Path) -> tuple[float, str, Any]:
    """The same, and the report."""
    seconds, printed = run([clarion, "profile", "--lines", "--json", "report.json", "--", *command], folder)
    report = json.loads((folder / "report.json").read_text())
    if any(kernel["why_not_counted"] or not kernel["lines"] for kernel in report["kernels"]):
        raise SystemExit("some launches were not counted, so the figures mean nothing")
    report["advice"] = [advice for advice in report["advice"] if advice["kind"] in KINDS]
    return seconds, printed, report


def cost_row(programs: Path, side: int, folder: Path, caches: str) -> list[str]:
    command: list[object] = [programs / "bench_check", side, LAUNCHES - WARM_UPS, *KERNELS]
    plain, _ = run(command, folder / "plain")
    counted, _, report = profile(programs / "clarion", command, folder)
    figures = (f"{plain:.2f}", f"{counted:.2f}", f"{counted / plain:.2f}×", str(len(report["advice"])))
    return [caches, *figures]


def saving_row(clarion: Path, twins: Twins, folder: Path) -> list[str]:
    def launch(mended: int, *arguments: str) -> tuple[float, Any]:
        sizes = ("--global", twins.items, "--local", twins.group)
        command = [clarion, "run", SOURCE, twins.kernel, f"-DMENDED={mended}", *sizes, "--repeat", REPEATS]
        _, printed, report = profile(clarion, [*command, *arguments, *twins.numbers], folder)
        return float(re.findall(r"median ([\d.]+)", printed)[0]), report

    slow, report = launch(0, "in.npy", "out:result.npy")
    quick, mended = launch(1, "--expect", "result.npy", twins.mended_input, "zeros")
    # The report's saving is for all launches, of which the first may be slow.
    saving = sum(advice["saving_ms"] for advice in report["advice"] if advice["kind"] == twins.kind)
    estimate = slow * saving / report["kernels"][0]["device_ms"]
    times = (f"{ms:.3g}" for ms in (slow, quick, slow - quick, estimate))
    ratio = f"{estimate / (slow - quick):.2f}" if slow > quick else ""
    return [twins.kernel, twins.kind, *times, ratio, ", ".join(advice["kind"] for advice in mended["advice"])]


def main() -> None:
    programs = programs_folder(__doc__)
    device = run_clarion(programs / "bench_check", 256, 1, KERNELS[0])
    side = GPU_SIDE if device["gpu"] == "true" else CPU_SIDE
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print(f"{device['device']}: six kernels on {side}×{side} floats, launched {LAUNCHES} times each")
        header = ("Caches", "Unprofiled, s", "--lines, s", "Ratio", "Pieces of advice")
        print_table(header, (cost_row(programs, side, folder, caches) for caches in ("cold", "warm")))

        values = np.random.default_rng(1).random((side // 2) ** 2, dtype=np.float32)
        np.save(folder / "in.npy", values)
        np.save(folder / "transposed.npy", values.reshape(-1, 64).T.copy())
        print()
        print_table(
            ("Kernel", "Advice", "ms", "Mended", "Saved", "Estimated", "Estimated / saved", "Advice when mended"),
            (saving_row(programs / "clarion", twins, folder) for twins in all_twins(side // 2)),
        )


if __name__ == "__main__":
    main()

"""What the checker's benchmarks share: running bench_check under the checker, and its ratios."""

import json
import statistics
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness import run_clarion

KERNELS = ("saxpy", "stencil", "matrix_product", "reduction", "histogram", "n_body")
RUNS = 15
BOTH_FLAGS = ("--races", "--uninit")
WHOLE_LAUNCH = " on the host"  # What the checker queues beside the kernel counts there too.


def run_checked(folder: Path, side: int, checks: Sequence[str] = (), names: Sequence[str] = ()) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "report.json"
        command = ("check", *checks, "--json", file, "--", folder / "bench_check", side, RUNS, *names)
        times = run_clarion(folder / "clarion", *command)
        report = json.loads(file.read_text())
    if report["launches_unchecked"] != 0:
        raise SystemExit("some checks were left out, so the times mean nothing")
    return times


def ratios(slow: dict[str, str], plain: dict[str, str], clock: str = "") -> list[float]:
    """One for each kernel, and their geometric mean."""
    each = [float(slow[kernel + clock]) / float(plain[kernel + clock]) for kernel in KERNELS]
    return [*each, statistics.geometric_mean(each)]


def cell(figure: float) -> str:
    """Infinity stands for a run that was given up."""
    return "did not finish" if figure == float("inf") else f"{figure:,.0f}×" if figure >= 100 else f"{figure:.3g}×"


def cells(figures: Iterable[float]) -> list[str]:
    return [cell(figure) for figure in figures]

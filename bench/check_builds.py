"""The time to build a program under `clarion check`, over its time alone, with nothing of it in any cache."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

from check_runs import cell, run_checked
from harness import host_ms, print_table, programs_folder, run_clarion

SIDE = 64
TRIES = 3
CACHES = ("CLARION_CACHE_DIR", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR", "CUDA_CACHE_PATH")


def coldest(measure: Callable[[], float]) -> float:
    """The least of a few figures, each taken with caches of its own."""
    figures = []
    for _ in range(TRIES):
        with (
            tempfile.TemporaryDirectory() as scratch,
            mock.patch.dict(os.environ, {name: f"{scratch}/{name}" for name in CACHES}),
        ):
            figures.append(measure())
    return min(figures)


def transform_ms(*command: str | Path) -> float:
    """A whole run of clFFT's client, which validates. One of another length first pays for what all programs share."""

    def run(length: int) -> None:
        subprocess.run([*command, "-x", str(length)], check=True, capture_output=True)

    run(16)
    return host_ms(partial(run, 4096), runs=1, warm_ups=0)


def build_rows(folder: Path) -> list[tuple[str, str]]:
    def accesses(name: str) -> str:
        plain = coldest(lambda: float(run_clarion(folder / "bench_check", SIDE, 1, name)[name]))
        return cell(coldest(lambda: float(run_checked(folder, SIDE, names=[name])[name])) / plain)

    rows = [
        ("Building 32 accesses", accesses("build")),
        ("The same where half cannot be proved", accesses("build_indirect")),
    ]
    if client := shutil.which("clFFT-client"):
        checked = coldest(partial(transform_ms, folder / "clarion", "check", "--", client))
        rows.append(("Building clFFT for 4,096 points", cell(checked / coldest(partial(transform_ms, client)))))
    return rows


if __name__ == "__main__":
    print_table(("", "Checked"), build_rows(programs_folder(__doc__)))

"""What the benchmarks share: running Clarion's side, timing a peer, printing a table."""

import argparse
import itertools
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

WARM_UPS = 3


def programs_folder(description: str | None) -> Path:
    """Reads the command line, which may name the build folder."""
    parser = argparse.ArgumentParser(description=description)
    default = Path(__file__).resolve().parent.parent / "build"
    parser.add_argument("--build", type=Path, default=default, help="configured with -DCLARION_BUILD_BENCH=ON")
    build: Path = parser.parse_args().build
    return build.resolve() / "bin"


def run_clarion(program: Path, *arguments: object) -> dict[str, str]:
    """Runs one of the C++ benchmarks, which validate before they time, and gives what it reported."""
    done = subprocess.run([program, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True)
    return dict(line.split("\t") for line in done.stdout.splitlines())


def host_ms(job: Callable[[], object], runs: int = 31, warm_ups: int = WARM_UPS) -> float:
    """Median milliseconds on the host's clock of a job that waits for its own result."""
    times = []
    for _ in range(warm_ups + runs):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[warm_ups:])


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, as docs/performance.md holds it."""
    for cells in itertools.chain((header, ["---"] * len(header)), rows):
        print("|", " | ".join(cells), "|", flush=True)

"""Whole interpolations from Python on a GPU, from ordinary NumPy arrays to a new one, each beside a peer.

Run it with build/python on PYTHONPATH, in a Python that has SciPy. Every result is compared with its peer's at every
target, and those over all samples also with NumPy's in doubles at some.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import clarion
import harness
import idw_job as job
import numpy as np
from idw_job import Doubles
from idw_neighbours import NEIGHBOURS, cells, check, scipy_idw
from numpy.typing import NDArray

MANY_SAMPLES, SIDE = 1_000_000, 4096
SCATTERED_TARGETS = 4_000_000
CHECKED_TARGETS = 64
RUNS = 15

Results = NDArray[Any]


def interpolate(places: Doubles, values: Doubles, targets: Doubles | clarion.Grid, **options: object) -> Results:
    any_options: dict[str, Any] = options
    results: Results = clarion.idw(places, values, targets, **any_options)
    return results


def timed(work: Callable[[], Results]) -> tuple[Results, float]:
    start = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - start)


def compare(ours: Results, theirs: Results) -> None:
    check(float(np.abs(ours.ravel() - theirs.ravel()).max() / job.VALUE_RANGE))


def compare_with_numpy(results: Results, places: Doubles, values: Doubles, targets: Doubles) -> None:
    checked = np.random.default_rng(4).integers(len(targets), size=CHECKED_TARGETS)
    exact = [np.average(values, weights=1 / np.square(places - target).sum(axis=1)) for target in targets[checked]]
    compare(results.ravel()[checked], np.array(exact))


def row(name: str, call: Callable[..., Results], peer: str, expected: Results, peer_ms: float) -> list[str]:
    times = []
    for dtype in (np.float64, np.float32):
        compare(call(dtype=dtype), expected)
        times.append(harness.host_ms(partial(call, dtype=dtype), RUNS))
    return [name, *(f"{ms:.1f}" for ms in times), peer, f"{peer_ms:.1f}", f"{times[0] / peer_ms:.3g}"]


def grid_rows() -> list[list[str]]:
    places, values = job.samples(MANY_SAMPLES)
    centres = cells(SIDE)
    call = partial(interpolate, places, values, clarion.Grid(*job.EXTENT, SIDE, SIDE))
    compare_with_numpy(call(), places, values, centres)
    clarion.idw(places, values, clarion.Grid(*job.EXTENT, 8, 8), method="direct")  # Builds its program.
    return [
        row(
            f"{MANY_SAMPLES:,} samples to {SIDE}x{SIDE}",
            call,
            '`method="direct"`',
            *timed(partial(call, method="direct")),
        ),
        row(
            f"The same with {NEIGHBOURS} neighbours",
            partial(call, neighbors=NEIGHBOURS),
            "SciPy's `cKDTree` on all cores, and NumPy",
            *timed(partial(scipy_idw, places, values, centres)),
        ),
    ]


def scattered_row(programs: Path) -> list[str]:
    places, values = job.samples()
    targets = job.scatter(SCATTERED_TARGETS, seed=3)
    with tempfile.TemporaryDirectory() as folder:
        for name, numbers in {"coordinates": places, "values": values, "targets": targets}.items():
            numbers.tofile(Path(folder, name))
        kernels_ms = float(harness.run_clarion(programs / "bench_idw", folder)["kernels"])
        results = np.fromfile(Path(folder, "results"))
    compare_with_numpy(results, places, values, targets)
    return row(
        f"{len(places):,} samples to {SCATTERED_TARGETS:,} scattered targets, direct",
        partial(interpolate, places, values, targets, method="direct"),
        "Its kernels alone",
        results,
        kernels_ms,
    )


def main() -> None:
    programs = harness.programs_folder(__doc__)
    print(clarion.Context().device.name, end="\n\n")
    header = ["Job", "Call, ms", "To float32, ms", "Peer", "Peer, ms", "Call over peer"]
    harness.print_table(header, [*grid_rows(), scattered_row(programs)])


if __name__ == "__main__":
    main()

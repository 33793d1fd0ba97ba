"""Interpolation from the 12 nearest samples, on the device that CLARION_DEVICE chooses.

10,000 UTM samples go to 1000x1000 cells: the library call beside SciPy's cKDTree on all cores, and the whole command
beside gdal_grid with the least radius that holds every cell's neighbours. Then samples and cells both grow tenfold,
spread evenly and along survey lines. Building the index always counts, and results are compared with SciPy's.
"""

import math
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import harness
import idw_command as command
import idw_job as job
import numpy as np
from idw_job import Doubles
from scipy.spatial import cKDTree

NEIGHBOURS = 12
SIDE = command.SIDE
RUNS = 3
LINES = 20
LAYOUTS = {"Uniform": None, "Lines along x": 0.0, "Slanting lines": 0.6}


def cells(side: int) -> Doubles:
    return np.stack(np.meshgrid(*job.cell_centres(side)), axis=-1).reshape(-1, 2)


def scipy_idw(places: Doubles, values: Doubles, targets: Doubles) -> Doubles:
    distances, rows = cKDTree(places).query(targets, NEIGHBOURS, workers=-1)
    weights = 1 / (distances * distances)
    means: Doubles = np.einsum("ij,ij->i", weights, values[rows]) / weights.sum(axis=1)
    return means


def check(error: float) -> float:
    if not error <= job.ERROR_BOUND:
        raise SystemExit(f"Clarion is off by {error:.1e} of the range")
    return error


def seconds_of(work: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of processor time."""
    clocks, processors = [], []
    for _ in range(RUNS):
        clock, processor = time.perf_counter(), time.process_time()
        work()
        clocks.append(time.perf_counter() - clock)
        processors.append(time.process_time() - processor)
    return statistics.median(clocks), statistics.median(processors)


def clarion_call(programs: Path, folder: Path, places: Doubles, values: Doubles, side: int) -> tuple[float, float]:
    np.concatenate((places.ravel(), values)).tofile(folder / "samples")
    report = harness.run_clarion(programs / "bench_idw_neighbours", folder, NEIGHBOURS, *job.EXTENT, side)
    checked = command.CHECKED_CELLS % (side * side)
    errors = np.fromfile(folder / "results")[checked] - scipy_idw(places, values, cells(side)[checked])
    check(float(np.abs(errors).max() / np.ptp(values)))
    return float(report["call"]) / 1000, float(report["processor"]) / 1000


def rows_of(times: dict[str, tuple[float, float]]) -> list[list[str]]:
    """Clarion's come first."""
    ours = next(iter(times.values()))[0]
    return [[name, f"{clock:.3f}", f"{cpu:.3f}", f"{clock / ours:.1f}"] for name, (clock, cpu) in times.items()]


def compare_calls(programs: Path, folder: Path) -> list[list[str]]:
    places, values = job.samples()
    targets = cells(SIDE)
    tree = cKDTree(places)
    return rows_of(
        {
            "`clarion::idw`": clarion_call(programs, folder, places, values, SIDE),
            "`cKDTree` and NumPy": seconds_of(lambda: scipy_idw(places, values, targets)),
            "`cKDTree.query` alone": seconds_of(lambda: tree.query(targets, NEIGHBOURS, workers=-1)),
        }
    )


def compare_commands(programs: Path, folder: Path) -> list[list[str]]:
    places, values = job.samples()
    table = np.column_stack((places, values))
    np.savetxt(folder / "samples.csv", table, fmt="%.17g", delimiter=",", header="x,y,value", comments="")
    (folder / "samples.vrt").write_text(command.LAYER)
    expected = scipy_idw(places, values, cells(SIDE)[command.CHECKED_CELLS])
    radius = math.ceil(cKDTree(places).query(cells(SIDE), [NEIGHBOURS], workers=-1)[0].max())

    ours = [*command.clarion_command(programs / "clarion", 2), "--neighbors", str(NEIGHBOURS)]
    command.run(ours, folder)  # Also fills the program cache.
    check(command.error_of(folder, expected))
    theirs = command.gdal_command(2)
    theirs[theirs.index("-a") + 1] = f"invdistnn:power=2:radius={radius}:max_points={NEIGHBOURS}"
    times = {
        "`clarion idw`": command.median_run(ours, folder, command.RUNS),
        f"`gdal_grid`, radius {radius} m": command.median_run(theirs, folder, RUNS),
    }
    if (error := command.error_of(folder, expected)) > job.ERROR_BOUND:
        raise SystemExit(f"gdal_grid is off by {error:.1e} of the range, so it did another job")
    return rows_of(times)


def layout(count: int, slope: float | None) -> Doubles:
    """Evenly spread, or on lines of that slope that are 2 m wide."""
    places = job.scatter(count, seed=1)
    if slope is not None:
        height = job.Y_MAX - job.Y_MIN
        starts = (np.arange(count) % LINES + 0.5) * (height / LINES) + np.random.default_rng(3).uniform(0, 2, count)
        places[:, 1] = job.Y_MIN + (starts + slope * (places[:, 0] - job.X_MIN)) % height
    return places


def growth(programs: Path, folder: Path, name: str) -> list[str]:
    small, large = (
        clarion_call(programs, folder, layout(count, LAYOUTS[name]), np.random.default_rng(2).random(count), side)
        for count, side in ((100_000, 316), (1_000_000, 1000))
    )
    return [name, f"{small[0]:.3f}", f"{large[0]:.3f}", f"{large[0] / small[0]:.1f}", f"{large[1] / small[1]:.1f}"]


def main() -> None:
    programs = harness.programs_folder(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = compare_calls(programs, folder) + compare_commands(programs, folder)
        harness.print_table(["", "Seconds", "CPU seconds", "Times Clarion's"], rows)
        print()
        header = ["Samples", "100,000 to 316x316, s", "1 M to 1000x1000, s", "Growth", "In CPU seconds"]
        harness.print_table(header, (growth(programs, folder, name) for name in LAYOUTS))


if __name__ == "__main__":
    main()

"""The whole `clarion idw` command on a CPU device beside gdal_grid: UTM samples to 1000x1000 cells.

Both read the same CSV file and write a GeoTIFF, on all cores. Each raster is compared with a double-precision
result at 20,000 cells. At power 3 gdal_grid takes minutes, so it runs once.
"""

import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import harness
import idw_job as job
import numpy as np
from idw_job import Doubles

SIDE = 1000
RUNS = 5
JOBS = ((100_000, 2), (10_000, 2), (10_000, 3))  # Samples and power.
CHECKED_CELLS = np.random.default_rng(4).choice(SIDE * SIDE, 20_000, replace=False)

LAYER = """<OGRVRTDataSource><OGRVRTLayer name="samples">
<SrcDataSource relativeToVRT="1">samples.csv</SrcDataSource>
<GeometryField encoding="PointFromColumns" x="x" y="y" z="value"/>
</OGRVRTLayer></OGRVRTDataSource>"""


def clarion_command(program: Path, power: float) -> list[str]:
    extent = ",".join(map(str, job.EXTENT))
    options = f"--size {SIDE}x{SIDE} --extent {extent} --power {power} --device cpu"
    return [str(program), "idw", "samples.csv", "-o", "result.tif", *options.split()]


def gdal_command(power: float) -> list[str]:
    extent = f"-txe {job.X_MIN} {job.X_MAX} -tye {job.Y_MAX} {job.Y_MIN}"
    options = f"-q -a invdist:power={power} {extent} -outsize {SIDE} {SIDE} -ot Float32"
    return ["gdal_grid", *options.split(), "samples.vrt", "result.tif"]


def exact(count: int, power: float) -> Doubles:
    places, values = job.samples(count)
    x, y = job.cell_centres(SIDE)
    means = []
    for cells in np.array_split(CHECKED_CELLS, count // 100):
        squared = (x[cells % SIDE, None] - places[:, 0]) ** 2 + (y[cells // SIDE, None] - places[:, 1]) ** 2
        weights = squared ** (-power / 2)
        means.append(weights @ values / weights.sum(axis=1))
    return np.concatenate(means)


def error_of(folder: Path, expected: Doubles) -> float:
    to_raw = ["gdal_translate", "-q", "-of", "ENVI", "-ot", "Float64", "result.tif", "result.raw"]
    subprocess.run(to_raw, cwd=folder, check=True)
    raster = np.fromfile(folder / "result.raw")
    return float(np.abs(raster[CHECKED_CELLS] - expected).max() / job.VALUE_RANGE)


def run(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and seconds of processor time."""

    def processor_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    (folder / "result.tif").unlink(missing_ok=True)
    clock, processor = time.perf_counter(), processor_seconds()
    subprocess.run(command, cwd=folder, check=True)
    return time.perf_counter() - clock, processor_seconds() - processor


def median_run(command: list[str], folder: Path, runs: int) -> tuple[float, float]:
    clocks, processors = zip(*(run(command, folder) for _ in range(runs)), strict=True)
    return statistics.median(clocks), statistics.median(processors)


def compare(program: Path, folder: Path, count: int, power: float) -> list[list[str]]:
    table = np.column_stack(job.samples(count))
    np.savetxt(folder / "samples.csv", table, fmt="%.17g", delimiter=",", header="x,y,value", comments="")
    expected = exact(count, power)
    run(clarion_command(program, power), folder)  # Also fills the program cache.
    error = error_of(folder, expected)
    if not error <= job.ERROR_BOUND:
        raise SystemExit(f"Clarion is off by {error:.1e} of the range at power {power:g}")
    ours = median_run(clarion_command(program, power), folder, RUNS)
    theirs = median_run(gdal_command(power), folder, RUNS if power == 2 else 1)
    results = (("clarion idw", *ours, error), ("gdal_grid", *theirs, error_of(folder, expected)))
    return [
        [
            f"{count:,}",
            f"{power:g}",
            name,
            f"{clock:.2f}",
            f"{processor:.2f}",
            f"{clock / ours[0]:.2f}",
            f"{off_by:.1e}",
        ]
        for name, clock, processor, off_by in results
    ]


def main() -> None:
    program = harness.programs_folder(__doc__) / "clarion"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "samples.vrt").write_text(LAYER)
        rows = [row for count, power in JOBS for row in compare(program, folder, count, power)]
    harness.print_table(["Samples", "Power", "", "Seconds", "CPU seconds", "Times Clarion's", "Error"], rows)


if __name__ == "__main__":
    main()

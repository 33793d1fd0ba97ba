"""Shepard interpolation of 10,000 samples to 4 million targets on a GPU, beside torch.compile.

Every result is compared with a double-precision one at every target. Clarion's must be within its bound; a peer's
that is not is marked. Times are medians on the device's clock, with the peers' data already on the device.
"""

import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import harness
import idw_job as job
import numpy as np
import torch
from idw_job import Doubles
from torch import Tensor

SIDE = 2000
RUNS = 11


def mean_by_rsqrt(squared: Tensor, values: Tensor) -> Tensor:
    """Much faster than dividing, which Triton does to full precision."""
    weights = torch.rsqrt(squared).square()
    return (weights * values).sum(-1) / weights.sum(-1)


def textbook(x: Tensor, y: Tensor, sample_x: Tensor, sample_y: Tensor, values: Tensor) -> Tensor:
    weights = 1 / ((x - sample_x).square() + (y - sample_y).square())
    return (weights * values).sum(-1) / weights.sum(-1)


def one_float(x: Tensor, y: Tensor, sample_x: Tensor, sample_y: Tensor, values: Tensor) -> Tensor:
    return mean_by_rsqrt((x - sample_x).square() + (y - sample_y).square(), values)


def two_floats(highs: list[Tensor], lows: list[Tensor], values: Tensor) -> Tensor:
    dx = (highs[0] - highs[2]) + (lows[0] - lows[2])
    dy = (highs[1] - highs[3]) + (lows[1] - lows[3])
    return mean_by_rsqrt(dx.square() + dy.square(), values)


def squared_differences(targets: Tensor, samples: Tensor) -> Tensor:
    return (targets - samples).square().float()


def from_tables(across: Tensor, down: Tensor, values: Tensor) -> Tensor:
    return mean_by_rsqrt(across + down, values)


def peers(coordinates: list[Tensor], values: Tensor, grid: bool) -> Iterator[tuple[str, Callable[[], Tensor]]]:
    """The formulations, given the centred doubles x, y, sample x and sample y."""
    tuned = partial(torch.compile, mode="max-autotune-no-cudagraphs", dynamic=False)
    highs = [axis.float() for axis in coordinates]
    lows = [(axis - high).float() for axis, high in zip(coordinates, highs, strict=True)]
    values = values.float()
    yield "textbook, default mode", partial(torch.compile(textbook, dynamic=False), *highs, values)
    yield "rsqrt, one float a coordinate, autotuned", partial(tuned(one_float), *highs, values)
    yield "rsqrt, two floats a coordinate, autotuned", partial(tuned(two_floats), highs, lows, values)
    if grid:
        x, y, sample_x, sample_y = coordinates
        table, mean = torch.compile(squared_differences, dynamic=False), tuned(from_tables)
        yield "rsqrt, row and column tables, autotuned", lambda: mean(table(x, sample_x), table(y, sample_y), values)


def device_ms(action: Callable[[], Tensor]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    action()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end))


def exact(coordinates: list[Tensor], values: Tensor) -> Tensor:
    x, y = (axis.reshape(-1, 1).split(10_000) for axis in torch.broadcast_tensors(*coordinates[:2]))
    return torch.cat([textbook(xs, ys, coordinates[2], coordinates[3], values) for xs, ys in zip(x, y, strict=True)])


def run_clarion(program: Path, files: dict[str, Doubles], *arguments: object) -> tuple[Doubles, dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, numbers in files.items():
            numbers.tofile(Path(folder, name))
        report = harness.run_clarion(program, folder, *arguments)
        return np.fromfile(Path(folder, "results")), report


def compare(program: Path, grid: bool) -> None:
    places, values = job.samples()
    files = {"coordinates": places, "values": values}
    if grid:
        x, y = job.cell_centres(SIDE)
        x, y = x[None, :, None], y[:, None, None]
    else:
        files["targets"] = targets = job.scatter(SIDE * SIDE, seed=3)
        x, y = targets[:, :1], targets[:, 1:]

    def on_device(numbers: Doubles, centre: float) -> Tensor:
        return torch.from_numpy(numbers - centre).cuda()

    centres = [(job.X_MIN + job.X_MAX) / 2, (job.Y_MIN + job.Y_MAX) / 2] * 2
    coordinates = list(map(on_device, [x, y, places[:, 0], places[:, 1]], centres))
    middle = float(values.mean())
    centred_values = on_device(values, middle)
    expected = exact(coordinates, centred_values)

    def error_of(results: Tensor) -> float:
        return float((results.reshape(-1) - expected).abs().max() / np.ptp(values))

    results, report = run_clarion(program, files, *((*job.EXTENT, SIDE) if grid else ()))
    error = error_of(on_device(results, middle))
    if not error <= job.ERROR_BOUND:
        raise SystemExit(f"Clarion is off by {error:.1e} of the range")
    ours = float(report["kernels"])
    rows = [
        ["Clarion, all kernels", f"{ours:.2f}", "1", f"{error:.1e}"],
        ["Clarion, host memory to host memory", f"{float(report['call']):.1f}", "", ""],
    ]
    for name, action in peers(coordinates, centred_values, grid):
        error = error_of(action())
        theirs = statistics.median(device_ms(action) for _ in range(RUNS))
        verdict = "" if error <= job.ERROR_BOUND else ", past the bound"
        rows.append([f"torch.compile: {name}", f"{theirs:.2f}", f"{theirs / ours:.2f}", f"{error:.1e}{verdict}"])
    print(f"\n{'Grid' if grid else 'Scattered targets'}, {report['device']}\n")
    harness.print_table(["", "ms", "Times Clarion's", "Error"], rows)


def main() -> None:
    program = harness.programs_folder(__doc__) / "bench_idw"
    for grid in (True, False):
        compare(program, grid)


if __name__ == "__main__":
    main()

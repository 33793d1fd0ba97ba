"""Whole calls from Python, from ordinary host arrays to ordinary host arrays, on an NVIDIA GPU and beside its peers.

Run it with build/python on PYTHONPATH, in a Python that has CuPy and OpenCV.
"""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import clarion
import cupy
import cupyx
import cv2
import numpy as np
from harness import print_table
from numpy.typing import NDArray

Array = NDArray[Any]
# Gives its result in `out`, or in a new array if that is None.
Call = Callable[[Array | None], Array]

SIDES = ("Clarion, GPU", "Clarion, CPU", "NumPy", "OpenCV", "CuPy")
TURNS, CALLS = 5, 7
TURN_MS = 100  # A slow peer makes fewer calls.


@dataclass
class Job:
    name: str
    expected: Array
    calls: dict[str, Call]
    levels_off: dict[str, int] = field(default_factory=dict)
    pause_s: float = 0


def square(name: str, count: int, pause_s: float = 0) -> Job:
    x = np.random.default_rng(1).random(count, np.float32)

    def ours(device: str, out: Array | None) -> Array:
        return clarion.map("x * x", x, out=out, device=device)

    calls: dict[str, Call] = {
        "Clarion, GPU": partial(ours, "gpu"),
        "Clarion, CPU": partial(ours, "cpu"),
        "NumPy": lambda out: np.multiply(x, x, out=out),
        "CuPy": lambda out: cupy.square(cupy.asarray(x)).get(out=out),
    }
    return Job(name, x * x, calls, pause_s=pause_s)


def blur(name: str, shape: tuple[int, int, int], radius: int) -> Job:
    image = np.random.default_rng(2).integers(0, 256, shape, np.uint8)
    window = (2 * radius + 1, 2 * radius + 1)
    area = window[0] * window[1]
    sums = cv2.boxFilter(image, cv2.CV_32S, window, normalize=False)

    def ours(device: str, out: Array | None) -> Array:
        return clarion.blur(image, radius, out=out, device=device)

    calls: dict[str, Call] = {
        "Clarion, GPU": partial(ours, "gpu"),
        "Clarion, CPU": partial(ours, "cpu"),
        "OpenCV": lambda out: cv2.blur(image, window, out),
    }
    return Job(name, ((sums + area // 2) // area).astype(np.uint8), calls, {"OpenCV": 1})


def transfers(name: str, count: int) -> Job:
    values = np.random.default_rng(3).integers(0, 256, count, np.uint8)
    ours, theirs = clarion.Context("gpu").upload(np.zeros_like(values)), cupy.zeros(count, np.uint8)

    def there_and_back(out: Array | None) -> Array:
        ours.write(values)
        return ours.download(out)

    def with_cupy(out: Array | None) -> Array:
        theirs.set(values)
        return np.asarray(theirs.get(out=out))

    return Job(name, values, {"Clarion, GPU": there_and_back, "CuPy": with_cupy})


def pinned_upload(size: int) -> Callable[[], object]:
    pinned, target = cupyx.zeros_pinned(size, np.uint8), cupy.empty(size, np.uint8)

    def copy() -> None:
        target.set(pinned)
        cupy.cuda.runtime.deviceSynchronize()

    return copy


def milliseconds(calls: dict[Any, Callable[[], object]], pause_s: float) -> dict[Any, float]:
    """Medians. The sides take turns, so that the machine's drift falls on all alike. A new array's end is timed too."""
    times: dict[Any, list[float]] = {key: [] for key in calls}
    for _ in range(TURNS):
        for key, call in calls.items():
            turn_end = time.perf_counter() + TURN_MS / 1000
            call()
            for _ in range(CALLS):
                if pause_s:
                    time.sleep(pause_s)
                start = time.perf_counter()
                call()
                times[key].append(1000 * (time.perf_counter() - start))
                if time.perf_counter() > turn_end:
                    break
    return {key: statistics.median(each) for key, each in times.items()}


def row(job: Job) -> list[str]:
    timed: dict[Any, Callable[[], object]] = {"copy": pinned_upload(job.expected.nbytes)}
    for side, call in job.calls.items():
        for out in (None, np.zeros_like(job.expected)):
            result = call(out)
            error = np.maximum(result, job.expected) - np.minimum(result, job.expected)
            if not error.max() <= job.levels_off.get(side, 0):
                raise SystemExit(f"{job.name}: {side} is off by {error.max()}")
            timed[side, out is None] = partial(call, out)
    times = milliseconds(timed, job.pause_s)
    cells = (f"{times[side, True]:.3g}; {times[side, False]:.3g}" if side in job.calls else "" for side in SIDES)
    return [job.name, f"{times['copy']:.3g}", *cells]


def main() -> None:
    print(f"{clarion.Context('gpu').device.name} and {clarion.Context('cpu').device.name}")
    print(f"NumPy {np.__version__}, OpenCV {cv2.__version__}, CuPy {cupy.__version__}")
    print("Milliseconds into a new array; and into one that is used again")
    jobs = (
        partial(blur, "Blur, 8K RGB, radius 5", (4320, 7680, 3), 5),
        partial(blur, "Blur, 4K RGB, radius 5", (2160, 3840, 3), 5),
        partial(square, "Square, 16 million floats", 16_000_000),
        partial(square, "Square, a million floats", 1_000_000),
        partial(square, "The same after a pause of 5 ms", 1_000_000, 0.005),
        partial(transfers, "Upload and download, 100 MB", 100_000_000),
    )
    print_table(["Job", "Pinned copy, one way", *SIDES], (row(job()) for job in jobs))


if __name__ == "__main__":
    main()

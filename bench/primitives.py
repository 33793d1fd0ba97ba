"""Sum, dot product, scan and histogram of 2^26 floats, beside CuPy, PyTorch, PyOpenCL, Boost.Compute and NumPy.

Times are medians of whole calls on the host's clock, each with the wait for its result. Peers that are not installed
are left out. Clarion's results must be right; a peer's error is shown where it is over 1e-4. For Boost.Compute:

    cmake --build build --target bench_primitives_boost
    PYTHONPATH=build/python python3 bench/primitives.py --boost build/bin/bench_primitives_boost
"""

import argparse
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import clarion
import numpy as np
from harness import host_ms, print_table
from numpy.typing import NDArray

SUM, DOT, SCAN, HISTOGRAM, SKEWED = "Sum", "Dot product", "Scan", "Histogram", "Histogram, all in one bin"
BINS = 256

Floats = NDArray[np.float32]
Ours = Floats | clarion.Buffer
Jobs = dict[str, Callable[[], Any]]


@dataclass
class Contender:
    """A library's jobs, how to wait for them, and how to bring a result to the host."""

    jobs: Jobs
    wait: Callable[[], object] = lambda: None
    fetch: Callable[[Any], Any] = np.asarray


@dataclass
class Result:
    ms: float
    error: float


def clarion_calls(x: Ours, y: Ours, same: Ours, out: Ours, context: clarion.Context) -> Contender:
    jobs: Jobs = {
        SUM: lambda: clarion.reduce("x", x, device=context),
        DOT: lambda: clarion.reduce("x * y", x, y, device=context),
        SCAN: lambda: clarion.scan(x, out=out, device=context),
        HISTOGRAM: lambda: clarion.histogram(x, BINS, (0, 1), device=context)[0],
        SKEWED: lambda: clarion.histogram(same, BINS, (0, 1), device=context)[0],
    }
    return Contender(jobs, context.finish)


def numpy_like(library: ModuleType, arrays: list[Floats]) -> Jobs:
    x, y, same = map(library.asarray, arrays)
    out = library.empty_like(x)
    return {
        SUM: x.sum,
        DOT: lambda: library.dot(x, y),
        SCAN: lambda: library.cumsum(x, out=out),
        HISTOGRAM: lambda: library.histogram(x, BINS, (0, 1))[0],
        SKEWED: lambda: library.histogram(same, BINS, (0, 1))[0],
    }


def cupy_calls(arrays: list[Floats]) -> Contender:
    cupy = import_module("cupy")
    return Contender(numpy_like(cupy, arrays), cupy.cuda.runtime.deviceSynchronize, cupy.asnumpy)


def torch_calls(arrays: list[Floats]) -> Contender:
    torch = import_module("torch")
    x, y, same = (torch.from_numpy(array).cuda() for array in arrays)
    out = torch.empty_like(x)
    jobs: Jobs = {
        SUM: x.sum,
        DOT: lambda: torch.dot(x, y),
        SCAN: lambda: torch.cumsum(x, 0, out=out),
        HISTOGRAM: lambda: torch.histc(x, BINS, 0, 1),
        SKEWED: lambda: torch.histc(same, BINS, 0, 1),
    }
    return Contender(jobs, torch.cuda.synchronize, lambda result: result.cpu().numpy())


def pyopencl_calls(arrays: list[Floats], device: clarion.Device) -> Contender:
    cl, cl_array, tools = (import_module(f"pyopencl{part}") for part in ("", ".array", ".tools"))
    platform = next(each for each in cl.get_platforms() if each.name.strip() == device.platform_name)
    queue = cl.CommandQueue(
        cl.Context([each for each in platform.get_devices() if each.name.strip() == device.name][:1])
    )
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    x, y = (cl_array.to_device(queue, array, allocator=pool) for array in arrays[:2])
    out = cl_array.empty_like(x)
    scan = import_module("pyopencl.scan").InclusiveScanKernel(queue.context, np.float32, "a + b", neutral="0")
    jobs: Jobs = {
        SUM: lambda: cl_array.sum(x),
        DOT: lambda: cl_array.dot(x, y),
        SCAN: lambda: (scan(x, out, allocator=pool), out)[1],
    }
    return Contender(jobs, queue.finish, lambda result: result.get())


def measure(contender: Contender, expected: dict[str, Any], runs: int) -> dict[str, Result]:
    def call_and_wait(job: Callable[[], Any]) -> None:
        _kept = job()
        contender.wait()

    results = {}
    for name, job in contender.jobs.items():
        actual, wanted = contender.fetch(job()), expected[name]
        if name == SCAN:
            actual = sampled(actual)
        error = float(np.max(np.abs(actual - wanted) / np.maximum(wanted, 1)))
        results[name] = Result(host_ms(partial(call_and_wait, job), runs, warm_ups=runs // 4), error)
    return results


def sampled(sums: NDArray[Any]) -> NDArray[Any]:
    """The last, and those at a prime's multiples before it, which meet every place in a tile."""
    return sums[::-61].copy()


def measure_boost(program: Path, device: clarion.Device, log2_length: int, runs: int) -> dict[str, Result]:
    command = [str(program.resolve()), device.platform_name, device.name, str(log2_length), str(runs)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {name: Result(float(ms), float(error)) for name, ms, error in (line.split("\t") for line in lines)}


def report(title: str, ours: dict[str, Result], peers: dict[str, dict[str, Result]]) -> None:
    def rows() -> Iterator[list[str]]:
        for name, own in ours.items():
            if not own.error <= (0 if name in (HISTOGRAM, SKEWED) else 1e-6):
                raise SystemExit(f"{name}: Clarion is off by {own.error:.1e}")
            yield [name, f"{own.ms:.3f}", *(cell(peer.get(name), own) for peer in peers.values())]

    def cell(peer: Result | None, own: Result) -> str:
        if peer is None:
            return ""
        return f"{peer.ms / own.ms:.2f}" + ("" if peer.error <= 1e-4 else f" (off by {peer.error:.0e})")

    print(f"\n{title}. Each peer's time over Clarion's:\n")
    print_table(["", "Clarion, ms", *peers], rows())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--boost", type=Path, help="the program built from primitives_boost.cpp")
    parser.add_argument("--device", choices=["gpu", "cpu"], action="append", help="by default, each that there is")
    parser.add_argument("--log2-length", type=int, default=26)
    parser.add_argument("--gpu-runs", type=int, default=41)
    parser.add_argument("--cpu-runs", type=int, default=7)
    options = parser.parse_args()

    x, y = np.random.default_rng(1).random((2, 1 << options.log2_length), np.float32)
    arrays = [x, y, np.full_like(x, 0.3)]
    # The edges are multiples of 1/256, so a product that is exact gives each element's bin.
    counts = np.bincount((x * BINS).astype(np.uint8), minlength=BINS)
    expected = {
        SUM: x.sum(dtype=float),
        DOT: np.einsum("i,i", x, y, dtype=float),
        SCAN: sampled(np.cumsum(x, dtype=float)),
        HISTOGRAM: counts,
        SKEWED: x.size * (np.arange(BINS) == int(0.3 * BINS)),
    }

    for kind in options.device or sorted({each.type for each in clarion.devices()} & {"gpu", "cpu"}, reverse=True):
        context = clarion.Context(kind)
        device = context.device
        runs = options.gpu_runs if kind == "gpu" else options.cpu_runs
        timed = partial(measure, expected=expected, runs=runs)
        dx, dy, same = map(context.upload, arrays)
        ours = timed(clarion_calls(dx, dy, same, context.allocate(x.shape, x.dtype), context))
        peers = {}
        for name, module, calls in (("CuPy", "cupy", cupy_calls), ("PyTorch", "torch", torch_calls)):
            if "NVIDIA" in device.vendor and find_spec(module):
                peers[name] = timed(calls(arrays))
        if find_spec("pyopencl"):
            peers["PyOpenCL"] = timed(pyopencl_calls(arrays, device))
        if options.boost:
            peers["Boost.Compute"] = measure_boost(options.boost, device, options.log2_length, runs)
        report(f"{device.name}, arrays on the device", ours, peers)
        if kind == "cpu":
            ours = timed(clarion_calls(x, y, arrays[2], np.empty_like(x), context))
            report(f"{device.name}, host arrays", ours, {"NumPy": timed(Contender(numpy_like(np, arrays)))})


if __name__ == "__main__":
    main()

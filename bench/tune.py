"""Clarion's search beside Kernel Tuner's, each allowed a tenth of the candidates of a tiled matrix product.

Both are judged by a table of every candidate's time, from tune_table.py. They look their times up in it, or with
--live measure them on the device that PYOPENCL_CTX names, which must be the table's.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy as np
import pyopencl as cl
from harness import print_table
from tune_table import CONSTRAINTS, KERNEL, VALUES, Candidate, macros_of, matrices, read_table

STRATEGIES = ["bayes_opt", "genetic_algorithm", "dual_annealing", "hybrid_vndx", "random_sample"]


def clarion_simulated(options: argparse.Namespace, budget: int) -> Iterator[float]:
    command = [options.build / "bin/bench_tune", options.table, str(budget), str(options.seeds), *CONSTRAINTS]
    yield from map(float, subprocess.check_output(command, text=True).split())


def clarion_live(options: argparse.Namespace, budget: int, folder: Path, device: str, seed: int) -> Candidate:
    command = [options.build / "bin/clarion", "run", KERNEL, "product", "zeros:a", folder / "a.npy", folder / "b.npy"]
    command += ["--global", "SIZE/WORK_X,SIZE/WORK_Y", "-D", f"SIZE={options.size}", "--expect", folder / "c.npy"]
    command += ["--device", device, "--tune", "--evaluations", str(budget), "--seed", str(seed)]
    command += [f"--vary={name}={','.join(map(str, values))}" for name, values in VALUES.items()]
    command += [f"--where={rule}" for rule in CONSTRAINTS]
    best = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split("best: ")[1]
    macros = dict(re.findall(r"-D (\w+)=(\d+)", best))
    return tuple(int(macros[name]) for name in VALUES)


def write_cache(path: Path, times: dict[Candidate, float], size: int) -> None:
    """The table as Kernel Tuner's simulation reads it."""
    spent = dict.fromkeys(["compile_time", "verification_time", "benchmark_time"], 0)
    rows = {",".join(map(str, one)): {**macros_of(one), "time": ms, **spent} for one, ms in times.items()}
    header = {"device_name": "table", "kernel_name": "product", "problem_size": [size, size], "objective": "time"}
    path.write_text(
        json.dumps({**header, "tune_params_keys": [*VALUES], "tune_params": VALUES, "cache": rows}, indent=0)
    )


def kernel_tuners(size: int, budget: int, mode: dict[str, Any], strategy: str, seed: int) -> Candidate:
    random.seed(seed)
    np.random.seed(seed)
    a, b, c = matrices(size)
    _, found = kernel_tuner.tune_kernel(
        "product",
        f"#define SIZE {size}\n{KERNEL.read_text()}",
        (size, size),
        [np.zeros_like(c), a, b],
        VALUES,
        lang="OpenCL",
        block_size_names=["GROUP_X", "GROUP_Y"],
        grid_div_x=["GROUP_X", "WORK_X"],
        grid_div_y=["GROUP_Y", "WORK_Y"],
        restrictions=[*CONSTRAINTS],
        answer=[c, None, None],
        strategy=strategy,
        strategy_options={"max_fevals": budget},
        quiet=True,
        **mode,
    )
    return tuple(int(found["best_config"][name]) for name in VALUES)


def row_of(name: str, winners: Iterator[float], best: float) -> list[str]:
    start = time.perf_counter()
    excess = [ms / best - 1 for ms in winners]
    seconds = (time.perf_counter() - start) / len(excess)
    share = sum(one <= 0.05 for one in excess) / len(excess)
    return [name, f"{share:.0%}", f"{statistics.median(excess):+.1%}", f"{max(excess):+.1%}", f"{seconds:.1f}"]


def rows(options: argparse.Namespace, times: dict[Candidate, float], folder: Path) -> Iterator[list[str]]:
    budget, best = options.evaluations, min(times.values())

    def winners(tune: Callable[[int], Candidate]) -> Iterator[float]:
        return (times[tune(seed)] for seed in range(options.seeds))

    mode: dict[str, Any]
    if options.live:
        device = cl.create_some_context(interactive=False).devices[0]
        platform = device.platform
        mode = {"platform": cl.get_platforms().index(platform), "device": platform.get_devices().index(device)}
        for name, matrix in zip("abc", matrices(options.size), strict=True):
            np.save(folder / name, matrix)
        yield row_of("Clarion", winners(partial(clarion_live, options, budget, folder, device.name.strip())), best)
    else:
        mode = {"simulation_mode": True, "cache": folder / "cache.json"}
        write_cache(mode["cache"], times, options.size)
        yield row_of("Clarion", clarion_simulated(options, budget), best)
    for strategy in options.strategies:
        tune = partial(kernel_tuners, options.size, budget, mode, strategy)
        yield row_of(f"Kernel Tuner, `{strategy}`", winners(tune), best)


def main() -> None:
    here = Path(__file__).resolve().parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, nargs="?", default=here / "tune_intel.csv")
    parser.add_argument("--build", type=Path, default=here.parent / "build")
    parser.add_argument("--live", action="store_true")
    parser.add_argument("--size", type=int, default=256, help="the table's")
    parser.add_argument("--evaluations", type=int, help="for another budget than a tenth")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--strategies", nargs="*", default=STRATEGIES, help="of Kernel Tuner")
    options = parser.parse_args()
    times = read_table(options.table)
    options.evaluations = options.evaluations or len(times) // 10
    near = sum(ms <= 1.05 * min(times.values()) for ms in times.values())
    print(f"{len(times)} candidates, {near} within 5% of the best; {options.evaluations} tried; {options.seeds} seeds")
    with tempfile.TemporaryDirectory() as folder:
        header = ["Tuner", "Seeds within 5%", "Median", "Worst", "Seconds a seed"]
        print_table(header, rows(options, times, Path(folder)))


if __name__ == "__main__":
    main()

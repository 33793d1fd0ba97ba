"""What a first run costs: with empty caches, Clarion's and the driver's, and at a radius not seen before.

It uses the default device; CLARION_DEVICE chooses another. Every result is validated, in a run that is not timed.
"""

import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from harness import print_table, programs_folder

ROUNDS = 5
KNOWN_RADIUS = 5
NEW_RADII = (1, 25, 100, 300, 3000)
TYPES = ("uint8", "float32")
Times = tuple[float, float]  # Seconds on the clock, and of processor time.


class Commands:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.caches = folder / "caches"
        variables = ("CLARION_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR")
        self.environment = os.environ | {variable: str(self.caches / variable) for variable in variables}
        random = np.random.default_rng(1)
        (folder / "one.cl").write_text("kernel void one(global float* x) { x[get_global_id(0)] = 1; }\n")
        pixels = random.integers(0, 256, (400, 600, 3), np.uint8)
        (folder / "in.ppm").write_bytes(b"P6 600 400 255\n" + pixels.tobytes())
        for sample_type in TYPES:
            pixels.astype(sample_type).tofile(folder / sample_type)
        np.savetxt(folder / "in.csv", random.random((1000, 3)) * 1000, delimiter=",", header="x,y,value", comments="")

    def run(self, line: str) -> Times:
        def processor_seconds() -> float:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return usage.ru_utime + usage.ru_stime

        clock, processor = time.perf_counter(), processor_seconds()
        done = subprocess.run([self.program, *line.split()], cwd=self.folder, env=self.environment, capture_output=True)
        if done.returncode != 0:
            raise SystemExit(f"clarion {line}: {done.stderr.decode()}")
        return time.perf_counter() - clock, processor_seconds() - processor

    def first(self, line: str) -> Times:
        shutil.rmtree(self.caches, ignore_errors=True)
        return self.run(line)


def rows(names: Sequence[str], rounds: Sequence[Sequence[Times]]) -> Iterator[list[str]]:
    """Each round has a time for each name; the first is the measure of the others."""
    medians = [[statistics.median(times) for times in zip(*job, strict=True)] for job in zip(*rounds, strict=True)]
    for name, (clock, processor) in zip(names, medians, strict=True):
        yield [name, f"{clock:.2f}", f"{clock / medians[0][0]:.2f}", f"{processor:.2f}"]


def first_runs(commands: Commands) -> None:
    commands.run("blur in.ppm -o in.png --radius 0")
    jobs = {
        "`clarion run`, one line": "run one.cl one --global 4 out:out.npy:4",
        "`clarion blur`, 600×400 PNG": f"blur in.png -o out.png --radius {KNOWN_RADIUS}",
        "`clarion idw`, 1,000 samples to 100×100": "idw in.csv -o out.csv --size 100x100",
    }
    rounds = [[commands.first(line) for line in jobs.values()] for _ in range(ROUNDS)]
    if not (np.load(commands.folder / "out.npy") == 1).all():
        raise SystemExit("clarion run gave a wrong result")
    for line in list(jobs.values())[1:]:
        commands.run(f"{line} --validate")
    print_table(["With empty caches", "Seconds", "Over the first", "CPU seconds"], rows(list(jobs), rounds))


def new_radii(commands: Commands, sample_type: str) -> None:
    """A raw frame has the least other work to hide a build behind."""
    command = f"blur {sample_type} -o out.raw --raw 600x400x3 --sample-type {sample_type}"
    lines = [f"{command} --radius {radius}" for radius in (KNOWN_RADIUS, *NEW_RADII)]
    rounds = []
    for _ in range(ROUNDS):
        commands.first(lines[0])
        rounds.append([commands.run(line) for line in lines])
    for line in lines:
        commands.run(f"{line} --validate")
    names = [f"{KNOWN_RADIUS}, as before", *map(str, NEW_RADII)]
    print()
    print_table([f"Radius, {sample_type}", "Seconds", "Over the first", "CPU seconds"], rows(names, rounds))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        commands = Commands(programs_folder(__doc__) / "clarion", Path(folder))
        first_runs(commands)
        for sample_type in TYPES:
            new_radii(commands, sample_type)


if __name__ == "__main__":
    main()

"""Times every candidate of the tiled matrix product on the device that PYOPENCL_CTX names, and writes a table.

It uses neither tuner, so both can be judged by it.
"""

import argparse
import csv
import itertools
import math
from pathlib import Path

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

KERNEL = Path(__file__).with_name("tune_product.cl")
VALUES = {
    "DEPTH": [4, 8, 16, 32],
    "GROUP_X": [4, 8, 16, 32, 64],
    "GROUP_Y": [1, 2, 4, 8, 16],
    "WORK_X": [1, 2, 4, 8],
    "WORK_Y": [1, 2, 4, 8],
}
# C and Python read these alike. The last is the local memory that every device has.
CONSTRAINTS = [
    "GROUP_X * GROUP_Y >= 16",
    "GROUP_X * GROUP_Y <= 256",
    "GROUP_X * WORK_X <= 256",
    "WORK_X * WORK_Y <= 32",
    "4 * DEPTH * (GROUP_X * WORK_X + GROUP_Y * WORK_Y) <= 32768",
]
RUNS = 15

Candidate = tuple[int, ...]
Matrix = NDArray[np.float32]


def macros_of(candidate: Candidate) -> dict[str, int]:
    return dict(zip(VALUES, candidate, strict=True))


def candidates() -> list[Candidate]:
    every = itertools.product(*VALUES.values())
    return [one for one in every if all(eval(rule, {}, macros_of(one)) for rule in CONSTRAINTS)]


def matrices(size: int) -> tuple[Matrix, Matrix, Matrix]:
    """Two of small whole numbers, and their product, which is exact in any order."""
    a, b = np.random.default_rng(0).integers(-8, 9, (2, size, size)).astype(np.float32)
    return a, b, a @ b


class Product:
    def __init__(self, size: int) -> None:
        self.size = size
        self.context = cl.create_some_context(interactive=False)
        self.queue = cl.CommandQueue(self.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        a, b, self.answer = matrices(size)
        self.buffers = [cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=one) for one in (a, a, b)]

    def build(self, candidate: Candidate) -> cl.Kernel:
        options = [f"-D{name}={value}" for name, value in {**macros_of(candidate), "SIZE": self.size}.items()]
        return cl.Kernel(cl.Program(self.context, KERNEL.read_text()).build(options), "product")

    def launch_ms(self, kernel: cl.Kernel, candidate: Candidate) -> float:
        macros = macros_of(candidate)
        items = (self.size // macros["WORK_X"], self.size // macros["WORK_Y"])
        event = kernel(self.queue, items, (macros["GROUP_X"], macros["GROUP_Y"]), *self.buffers)
        event.wait()
        return float(event.profile.end - event.profile.start) / 1e6

    def validate(self, kernel: cl.Kernel, candidate: Candidate) -> None:
        result = np.zeros_like(self.answer)
        cl.enqueue_copy(self.queue, self.buffers[0], result)
        self.launch_ms(kernel, candidate)
        cl.enqueue_copy(self.queue, result, self.buffers[0])
        np.testing.assert_array_equal(result, self.answer, err_msg=str(candidate))


def record(size: int) -> dict[Candidate, float]:
    """The least time of each. Its launches take turns with the others', so a busy spell spoils none."""
    product = Product(size)
    kernels = {}
    for candidate in candidates():
        kernels[candidate] = product.build(candidate)
        product.validate(kernels[candidate], candidate)
    times = dict.fromkeys(kernels, math.inf)
    for turn in range(4 * RUNS):
        # Those near the best decide the result, and get more turns.
        limit = math.inf if turn < RUNS else 1.5 * min(times.values())
        for candidate, kernel in kernels.items():
            if times[candidate] <= limit:
                times[candidate] = min(times[candidate], product.launch_ms(kernel, candidate))
    return times


def write_table(path: Path, times: dict[Candidate, float]) -> None:
    with path.open("w") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*VALUES, "ms"])
        writer.writerows([*candidate, f"{ms:.4g}"] for candidate, ms in times.items())


def read_table(path: Path) -> dict[Candidate, float]:
    with path.open() as file:
        return {tuple(int(row[name]) for name in VALUES): float(row["ms"]) for row in csv.DictReader(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--size", type=int, default=256, help="a multiple of 256; 2048 suits a GPU")
    options = parser.parse_args()
    write_table(options.table, record(options.size))


if __name__ == "__main__":
    main()

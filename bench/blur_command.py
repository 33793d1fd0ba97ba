"""The whole `clarion blur` command on a CPU device beside OpenCV's read, blur and write: a 24-megapixel PNG.

The picture is noise with a photograph's spectrum, or the one that PHOTOGRAPH names, tiled to that size. OpenCV is
timed inside Python, without its start.
"""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from blur_job import Pixels
from harness import host_ms, print_table, programs_folder

WIDTH, HEIGHT = 6000, 4000
RADII = (1, 5, 25)
ROUNDS = 5


def picture() -> Pixels:
    if name := os.environ.get("PHOTOGRAPH"):
        tile = cv2.imread(name)
        if tile is None:
            raise SystemExit(f"cannot read {name}")
        return np.pad(tile, ((0, HEIGHT), (0, WIDTH), (0, 0)), "symmetric")[:HEIGHT, :WIDTH]
    random = np.random.default_rng(1)
    total = np.full((HEIGHT, WIDTH, 3), 128, np.float32)
    for scale in (1, 4, 16, 64, 256):
        shape = (HEIGHT // scale, WIDTH // scale)
        layer = random.standard_normal((*shape, 1), np.float32) + random.standard_normal((*shape, 3), np.float32) / 3
        total += 2 * scale**0.5 * cv2.resize(layer, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    return np.clip(total, 0, 255).astype(np.uint8)


def row(program: Path, folder: Path, radius: int) -> list[str]:
    source, ours, theirs = (str(folder / name) for name in ("in.png", "clarion.png", "opencv.png"))
    command = [str(program), "blur", source, "-o", ours, "--radius", str(radius), "--device", "cpu"]

    def opencv() -> None:
        cv2.imwrite(theirs, cv2.blur(cv2.imread(source), (2 * radius + 1, 2 * radius + 1)))

    subprocess.run([*command, "--validate"], check=True, stderr=subprocess.DEVNULL)
    jobs = (partial(subprocess.run, command, check=True), opencv)
    rounds = [[host_ms(job, runs=1, warm_ups=0) for job in jobs] for _ in range(ROUNDS)]
    if cv2.absdiff(cv2.imread(ours), cv2.imread(theirs)).max() > 1:
        raise SystemExit(f"the files differ at radius {radius}")
    our_ms, their_ms = map(median, zip(*rounds, strict=True))
    sizes = (f"{Path(name).stat().st_size / 1e6:.1f}" for name in (ours, theirs))
    return [str(radius), f"{our_ms:.0f} / {their_ms:.0f} ({their_ms / our_ms:.2f}×)", " / ".join(sizes)]


def main() -> None:
    program = programs_folder(__doc__) / "clarion"
    print(f"OpenCV {cv2.__version__} with {cv2.getNumThreads()} threads")
    with tempfile.TemporaryDirectory() as name:
        cv2.imwrite(str(Path(name, "in.png")), picture())
        print_table(
            ["Radius", "Clarion / OpenCV, ms", "Their files, MB"],
            (row(program, Path(name), radius) for radius in RADII),
        )


if __name__ == "__main__":
    main()

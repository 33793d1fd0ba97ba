"""The blur job that the GPU and the CPU benchmark share."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import run_clarion
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
RADII = (1, 5, 25, 100)


@dataclass
class BlurJob:
    """Clarion's figures and exact results for a frame of RGB noise."""

    frame: Pixels
    exact: dict[int, Pixels]
    figures: dict[str, str]

    def check_peer(self, name: str, result: Pixels, radius: int, levels: int, margin: int = 0) -> None:
        """Refuses to time a peer that is off by more than `levels`, `margin` pixels from the edges aside."""
        height, width, _ = result.shape
        inside = np.s_[margin : height - margin, margin : width - margin]
        worst = np.abs(result[inside].astype(np.int16) - self.exact[radius][inside]).max()
        if worst > levels:
            raise SystemExit(f"{name} is off by {worst} at radius {radius}")


def run_blur(programs: Path, device: str, width: int, height: int) -> BlurJob:
    with tempfile.TemporaryDirectory() as folder:
        figures = run_clarion(programs / "bench_blur", device, width, height, folder, *RADII)

        def load(name: object) -> Pixels:
            return np.fromfile(Path(folder, str(name)), np.uint8).reshape(height, width, 3)

        return BlurJob(load("input"), {radius: load(radius) for radius in RADII}, figures)

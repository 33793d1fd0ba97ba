"""The mean filter on a 4K RGB frame, host memory to host memory: the CPU device beside cv2.blur."""

from functools import partial

import cv2
import numpy as np
from blur_job import RADII, run_blur
from harness import host_ms, print_table, programs_folder


def main() -> None:
    job = run_blur(programs_folder(__doc__), "cpu", 3840, 2160)
    output = np.empty_like(job.frame)
    rows = []
    for radius in RADII:
        peer = partial(cv2.blur, job.frame, (2 * radius + 1, 2 * radius + 1), output)
        peer()
        job.check_peer("cv2.blur", output, radius, levels=1)
        ours, theirs = float(job.figures[str(radius)]), host_ms(peer)
        rows.append([str(radius), f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"])
    print(f"{job.figures['device']}; OpenCV {cv2.__version__} with {cv2.getNumThreads()} threads")
    print_table(["Radius", "Clarion, ms", "`cv2.blur`, ms", "Speed-up"], rows)


if __name__ == "__main__":
    main()

"""What `clarion capture` costs a launch on the default device, beside the plain run."""

import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import print_table, programs_folder, run_clarion

PAIRS = 9
BETWEEN_WAITS = 100


def captured_us(folder: Path, launches: int, chosen: str, expected: int) -> float:
    with tempfile.TemporaryDirectory() as output:
        program = ("--", folder / "bench_profile", "calls", launches, BETWEEN_WAITS)
        figures = run_clarion(folder / "clarion", "capture", "-o", output, "--launches", chosen, *program)
        if len(json.loads(Path(output, "manifest.json").read_text())["launches"]) != expected:
            raise SystemExit("the capture lacks some launches")
        subprocess.run([folder / "clarion", "replay", output], check=True, stdout=subprocess.DEVNULL)
    return float(figures["us"])


def row(folder: Path, name: str, launches: int, chosen: str, expected: int) -> list[str]:
    """The medians of the thread's own time for a launch and its argument, from runs that take turns."""
    pairs = [
        (
            float(run_clarion(folder / "bench_profile", "calls", launches, BETWEEN_WAITS)["us"]),
            captured_us(folder, launches, chosen, expected),
        )
        for _ in range(PAIRS)
    ]
    plain, captured = (statistics.median(figures) for figures in zip(*pairs, strict=True))
    return [name, f"{plain:.1f} µs", f"{captured:.1f} µs", f"{captured - plain:+.1f} µs"]


def main() -> None:
    folder = programs_folder(__doc__)
    # The program launches once before it starts its clock.
    rows = [row(folder, "Not captured", 50_000, "1", 1), row(folder, "Captured, with 256 bytes", 200, "1-", 201)]
    print_table(["A launch", "Plain", "Under `clarion capture`", "Cost"], rows)


if __name__ == "__main__":
    main()

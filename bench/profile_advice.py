"""The saving that `clarion profile` estimates for each wasteful case, beside what its mend really saves."""

import csv
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import print_table, programs_folder

BENCH = Path(__file__).resolve().parent
CASES = BENCH.parent / "tests/cases/profile"
RUNS = 5


def compiled(name: str, program: Path, *options: str) -> Path:
    wraps = "-Wl,--wrap=clCreateCommandQueue,--wrap=clReleaseCommandQueue"
    sources = (CASES / f"{name}.c", BENCH / "profile_stopwatch.c")
    subprocess.run(["cc", "-O1", "-g", "-w", *options, *sources, wraps, "-lOpenCL", "-o", program], check=True)
    return program


def own_ms(program: Path) -> float:
    """The program checks its result, and fails if that is wrong."""
    return float(subprocess.run([program], check=True, stdout=subprocess.PIPE, text=True).stdout.split()[-1])


def estimated_ms(clarion: Path, program: Path, kind: str) -> float:
    report = program.with_suffix(".json")
    subprocess.run([clarion, "profile", "--json", report, "--", program], check=True, capture_output=True)
    return sum(advice["saving_ms"] for advice in json.loads(report.read_text())["advice"] if advice["kind"] == kind)


def row_for(clarion: Path, name: str, kind: str, scratch: Path) -> list[str]:
    wasteful = compiled(name, scratch / name)
    mended = compiled(name, scratch / f"{name}_fixed", "-DFIXED")
    for program in (wasteful, mended):
        own_ms(program)  # Fills the driver's cache.
    runs = [(own_ms(wasteful), own_ms(mended), estimated_ms(clarion, wasteful, kind)) for _ in range(RUNS)]
    before, after, estimate = map(statistics.median, zip(*runs, strict=True))
    saved = before - after
    ratio = f"{estimate / saved:.2f}" if estimate > 0 and saved > 0 else ""
    return [name, kind, f"{before:.1f}", f"{saved:.1f}", f"{estimate:.1f}" if estimate > 0 else "no advice", ratio]


def main() -> None:
    clarion = programs_folder(__doc__) / "clarion"
    with (CASES / "advice.tsv").open() as file, tempfile.TemporaryDirectory() as scratch:
        cases = csv.DictReader(file, delimiter="\t")
        rows = (row_for(clarion, case["name"], case["kind"], Path(scratch)) for case in cases)
        print_table(["Case", "Kind", "Time, ms", "Saved, ms", "Estimated, ms", "Estimated over saved"], rows)


if __name__ == "__main__":
    main()

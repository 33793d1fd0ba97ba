"""What `clarion profile` costs a program on the default device, beside the unprofiled run."""

import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import print_table, programs_folder, run_clarion

PAIRS = 7


def run_profiled(folder: Path, *arguments: object) -> dict[str, str]:
    command = [str(word) for word in (folder / "clarion", "profile", "--", folder / "bench_profile", *arguments)]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    if "lacks" in done.stderr:
        raise SystemExit(f"some commands were not timed:\n{done.stderr}")
    return dict(line.split("\t") for line in done.stdout.splitlines())


def compare(folder: Path, key: str, *arguments: object) -> tuple[float, float]:
    """The medians of the program's own figure without and with the profiler, from runs that take turns."""
    pairs = [
        (run_clarion(folder / "bench_profile", *arguments)[key], run_profiled(folder, *arguments)[key])
        for _ in range(PAIRS)
    ]
    plain, profiled = (statistics.median(map(float, figures)) for figures in zip(*pairs, strict=True))
    return plain, profiled


def million_commands(folder: Path) -> list[str]:
    script = '"$0" calls 1000000 1000 > /dev/null && du -sk "$CLARION_CHECK_RUN"'
    command = [str(folder / "clarion"), "profile", "--", "sh", "-c", script, str(folder / "bench_profile")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None and process.stderr is not None
        disk = int(process.stdout.readline().split()[0])
        ended = time.perf_counter()
        # The command's own peak, read while it lives: its child's is the driver's.
        memory = 0
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            memory = max([memory, *(int(line.split()[1]) for line in status if line.startswith(("VmHWM", "VmRSS")))])
            time.sleep(0.002)
        seconds = time.perf_counter() - ended
        if "1,000,001" not in process.stderr.read():
            raise SystemExit("the report lacks some of the million launches")
    return [f"{memory * 1.024e-3:.0f} MB", f"{disk * 1.024e-3:.0f} MB", f"{seconds:.1f} s"]


def main() -> None:
    folder = programs_folder(__doc__)
    kernel = run_clarion(folder / "bench_profile", "calibrate")
    print(f"{kernel['device']}; the kernel takes {1000 * float(kernel['ms']):.0f} µs")
    jobs = {
        "4,000 kernels, queued": ("queued", kernel["turns"]),
        "4,000 kernels, each awaited": ("awaited", kernel["turns"]),
        "200 transfers of 16 MiB, none wasted": ("fresh",),
        "The same, all repeats": ("same",),
        "The same, all round trips": ("round-trip",),
    }
    rows = []
    for name, arguments in jobs.items():
        plain, profiled = compare(folder, "ms", *arguments)
        rows.append([name, f"{plain:.0f} ms", f"{profiled:.0f} ms", f"{profiled / plain - 1:+.1%}"])
    plain, profiled = compare(folder, "us", "calls", 20_000, 100)
    rows.append(["The thread's time for a launch and its argument", *(f"{us:.1f} µs" for us in (plain, profiled))])
    rows[-1].append(f"{profiled - plain:+.1f} µs")
    print_table(["Program", "Unprofiled", "Profiled", "Cost"], rows)
    print("A million commands: {} of memory, {} of files, a report in {}".format(*million_commands(folder)))


if __name__ == "__main__":
    main()

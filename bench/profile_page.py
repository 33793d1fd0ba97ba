"""How quickly Chromium loads and redraws the page of `clarion profile --html`, for runs of many commands.

It draws without a GPU, in a window of 1280 x 900. A redraw lasts until the canvas holds its pixels.
"""

import statistics
import subprocess
import tempfile
from pathlib import Path

from chromium import Chromium
from harness import print_table, programs_folder

LAUNCHES = 100_000, 1_000_000
LOADS, ZOOMS = 5, 16

# Presses a key, and gives the milliseconds of the painting that it asks for.
REDRAW = """(key) => new Promise((done) => {
    const canvas = document.querySelector("canvas");
    const schedule = requestAnimationFrame;
    requestAnimationFrame = (paint) => schedule(() => {
        const start = performance.now();
        paint();
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
        done(performance.now() - start);
    });
    document.getElementById("tracks").focus({ preventScroll: true });
    dispatchEvent(new KeyboardEvent("keydown", { key }));
    requestAnimationFrame = schedule;
})"""


def write_page(programs: Path, page: Path, launches: int) -> Path:
    program = [str(programs / "bench_profile"), "calls", str(launches), "1000"]
    subprocess.run([programs / "clarion", "profile", "--html", page, "--", *program], check=True, capture_output=True)
    return page


def load_ms(browser: Chromium, page: Path) -> float:
    """From the navigation's start to the first frame."""
    browser.open(page)
    return float(browser.evaluate("performance.now()"))


def row(browser: Chromium, page: Path) -> list[str]:
    load = statistics.median(load_ms(browser, page) for _ in range(LOADS))
    assert browser.evaluate("document.querySelector('#timeline .warning')") is None
    whole = [browser.evaluate(f"({REDRAW})('0')") for _ in range(ZOOMS)]
    zooms = [browser.evaluate(f"({REDRAW})('w')") for _ in range(ZOOMS)]
    return [
        browser.evaluate("document.querySelector('#timeline small').textContent"),
        f"{page.stat().st_size / 1e6:.1f}",
        f"{load:.0f}",
        f"{statistics.median(whole):.1f}",
        f"{max(zooms):.1f}",
    ]


def main() -> None:
    programs = programs_folder(__doc__)
    browser = Chromium()
    try:
        with tempfile.TemporaryDirectory() as folder:
            print_table(
                ["Timeline", "MB", "Load, ms", "Redraw of all, ms", f"Slowest of {ZOOMS} zooms in, ms"],
                (row(browser, write_page(programs, Path(folder, "page.html"), launches)) for launches in LAUNCHES),
            )
    finally:
        browser.close()


if __name__ == "__main__":
    main()

"""What `clarion check` and Oclgrind each report on the faulty programs of tests/cases/check. Build the tests first."""

import csv
import json
import re
import subprocess
import tempfile
from pathlib import Path

from harness import print_table, programs_folder

INDEX = Path(__file__).resolve().parent.parent / "tests/cases/check/index.tsv"
# With --uninitialized it crashes on some correct programs, so only the cases of that kind get it.
OCLGRIND = ("oclgrind", "--check-api", "--data-races", "--uniform-writes", "--max-errors", "1")
PATIENCE_S = 20


def clarions_kinds(clarion: Path, program: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        subprocess.run([clarion, "check", "--all", "--json", report, "--", program], capture_output=True)
        return {finding["kind"] for finding in json.loads(report.read_text())["findings"]}


def oclgrinds_verdict(program: Path, kind: str) -> str:
    """The first line of its first report, or else how the program ended."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        command = [*OCLGRIND, *["--uninitialized"] * (kind == "uninitialized"), "--log", str(log), str(program)]
        try:
            done = subprocess.run(command, capture_output=True, errors="replace", timeout=PATIENCE_S)
            refusal = re.search(r"OpenCL runtime error detected.*?Error: +(\w+)", done.stderr, re.DOTALL)
            ending = refusal[1] if refusal else "crashes" if done.returncode < 0 else "silent"
        except subprocess.TimeoutExpired:
            ending = "hangs"
        text = log.read_text(errors="replace").strip() if log.exists() else ""
    return text.splitlines()[0] if text else ending


def main() -> None:
    folder = programs_folder(__doc__)
    with INDEX.open() as index:
        cases = [case for case in csv.DictReader(index, delimiter="\t") if case["kind"] != "none"]
    rows = (
        (
            case["kind"],
            case["name"],
            "found"
            if case["kind"] in clarions_kinds(folder / "clarion", folder / "cases" / case["name"])
            else "missed",
            oclgrinds_verdict(folder / "cases" / case["name"], case["kind"]),
            oclgrinds_verdict(folder / "cases" / f"{case['name']}_fixed", case["kind"]),
        )
        for case in sorted(cases, key=lambda case: case["kind"])
    )
    print_table(("Kind", "Case", "Clarion", "Oclgrind", "Oclgrind on the mended twin"), rows)


if __name__ == "__main__":
    main()

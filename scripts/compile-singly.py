#!/usr/bin/env python3
"""Checks the syntax of each C++ file that a Ninja build without unity has yet to compile.

Usage: scripts/compile-singly.py BUILD_FOLDER

A target of one file is left out, since every build compiles that file on its own.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["src", "python", "tests", "examples", "bench"]


def commands_left(build: Path) -> list[str]:
    to_build = set(subprocess.check_output(["ninja", "-C", build, "-n"], text=True).split())
    targets = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file.suffix == ".cpp" and any(file.is_relative_to(ROOT / folder) for folder in FOLDERS):
            [(output, target)] = re.findall(r" -o ((\S+\.dir)/\S+)", entry["command"])
            targets[target].append((output, entry["command"]))
    return [command for files in targets.values() if len(files) > 1 for output, command in files if output in to_build]


def main(build: Path) -> int:
    def check(command: str) -> int:
        return subprocess.call(f"{command} -fsyntax-only -Wno-unused-command-line-argument", shell=True, cwd=build)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        statuses = list(pool.map(check, commands_left(build)))
    print(f"{statuses.count(0)} of {len(statuses)} further files compile on their own")
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

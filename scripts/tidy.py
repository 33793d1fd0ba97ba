#!/usr/bin/env python3
"""Runs clang-tidy on the C++ sources, or on those under the paths given. It needs a finished build/.

Most of clang-tidy's time goes on system headers, so each target's files are checked as one translation unit,
and so are all the GoogleTest programs of one folder under tests/.
"""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
UNITS = BUILD / "tidy"
FOLDERS = ["src", "python", "tests", "examples", "bench"]


@dataclass
class Unit:
    name: str
    flags: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)


def files_under(paths: list[Path], pattern: str) -> set[Path]:
    return {file for path in paths for file in ([path] if path.is_file() else path.rglob(pattern))}


def sources_in(file: Path) -> list[Path]:
    if file.parent.name != "Unity":
        return [file.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text())]


def flags_in(command: str) -> list[str]:
    """Each is one word, so that lists can be merged. Precompiled headers are left out: they are GCC's."""
    words = shlex.split(command.replace(" -isystem ", " -isystem"))
    return [word for word in words if word.startswith(("-D", "-I", "-isystem", "-std", "-W", "-f", "-pthread"))]


def unit_name(target: str, source: Path) -> str:
    # The adopt test sets the OpenCL headers to another version than its neighbours use.
    if target.startswith("test_") and target != "test_adopt":
        return "tests_" + source.relative_to(ROOT).parts[1]
    return target


def read_units(sources: set[Path]) -> list[Unit]:
    """Gives each source to the first target that compiles it."""
    units: dict[str, Unit] = {}
    left = set(sources)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        own = [source for source in sources_in(Path(entry["file"])) if source in left]
        if not own:
            continue
        left.difference_update(own)
        name = unit_name(re.findall(r"CMakeFiles/([^/]+)\.dir/[^ ]+\.o\b", entry["command"])[0], own[0])
        unit = units.setdefault(name, Unit(name))
        unit.flags += [flag for flag in flags_in(entry["command"]) if flag not in unit.flags]
        unit.sources += own
    if left:
        sys.exit(f"build/ does not compile {', '.join(map(str, sorted(left)))}; configure it as .ci/run does")
    return list(units.values())


def write_unit(unit: Unit) -> Path:
    """The analyser takes what a file of this name includes for main code."""
    folder = UNITS / unit.sources[0].parent.relative_to(ROOT)
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"UnifiedSource-{unit.name}.cpp"
    file.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in unit.sources))
    return file


@functools.cache
def clang_tidy() -> str:
    """The newest. From 22 on it does not walk system headers, which saves a third of its time."""
    versions = subprocess.check_output(ROOT / "scripts/clang-versions", text=True).split()
    return "-".join(["clang-tidy", *sorted(versions)[-1:]])


def tidy(file: Path, flags: list[str]) -> tuple[bool, str]:
    command = [clang_tidy(), "--quiet", str(file), "--", *flags]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return run.returncode == 0, re.sub(r"(?m)^\d+ warnings? generated\.\n", "", run.stdout)


def check(unit: Unit) -> bool:
    if len(unit.sources) == 1:
        passed, output = tidy(unit.sources[0], unit.flags)
    else:
        # A local may share its name with a constant of another file.
        passed, output = tidy(write_unit(unit), [*unit.flags, "-Wno-shadow"])
        if "[clang-diagnostic-error]" in output:
            output += f"The files of {unit.name} are checked as one, so their private names must differ.\n"
    print(output, end="", flush=True)
    return passed


def main() -> int:
    folders = [ROOT / folder for folder in FOLDERS]
    units = read_units(files_under([Path(path).resolve() for path in sys.argv[1:]] or folders, "*.cpp"))
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")  # Walking a syntax tree misses the TLB.
    shutil.rmtree(UNITS, ignore_errors=True)
    # A unit lies in a mirror of its sources' folder, under the same settings.
    for settings in [ROOT / ".clang-tidy", *files_under(folders, ".clang-tidy")]:
        copy = UNITS / settings.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(settings, copy)
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in unit.sources))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, units))) else 1


if __name__ == "__main__":
    sys.exit(main())

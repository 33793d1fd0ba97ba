#!/usr/bin/env python3
"""Runs clang-tidy on the C++ sources, or on those under the paths given. It needs a finished build/.

Most of clang-tidy's time goes on system headers, so each target's files are checked as one translation unit. So are
all the GoogleTest programs of one folder under tests/, and the one-file programs of examples/, bench/ or tests/.
"""

import argparse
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
MINGW = "x86_64-w64-mingw32"
FOLDERS = ["src", "python", "tests", "examples", "bench"]
# The analyser's steps in one function. Unbounded, the few functions with very many paths take nearly all its time.
USUAL_STEPS, DEEP_STEPS = 4000, 25000
# What only other configurations compile, beside the files for Windows.
OF_OTHER_BUILDS = {ROOT / "src/cli/common/without_tools.cpp", ROOT / "src/rewrite/arc4random.cpp"}
OUTSIDE_PROJECT = ROOT / "tests/windows/project/app.cpp"  # Only its own build makes its kernel's header.


@dataclass
class Unit:
    name: str
    flags: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    programs: bool = False  # Each source has a main().


def files_under(paths: list[Path], pattern: str) -> set[Path]:
    return {file for path in paths for file in ([path] if path.is_file() else path.rglob(pattern))}


def sources_in(file: Path) -> list[Path]:
    if file.parent.name != "Unity":
        return [file.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', file.read_text())]


def flags_in(command: str) -> list[str]:
    """Each is one word, so that lists can be merged. Precompiled headers are left out: they are GCC's."""
    words = shlex.split(command.replace(" -isystem ", " -isystem"))
    words = [word for word in words if not word.startswith("-DNB_BACKEND_PYPI=")]  # Its dash is taken for a minus.
    return [word for word in words if word.startswith(("-D", "-I", "-isystem", "-std", "-W", "-f", "-pthread"))]


def is_plain_program(source: Path) -> bool:
    """Whether it means the same inside a namespace, after other programs' headers."""
    text = source.read_text()
    special = r"(?m)^(#(?!include|define CL_USE_DEPRECATED)|namespace \w|extern )"
    return "\nint main(" in text and not re.search(special, text)


def unit_for(target: str, sources: list[Path]) -> Unit:
    top, folder, *_ = sources[0].relative_to(ROOT).parts
    # The adopt test sets the OpenCL headers to another version than its neighbours use.
    if target.startswith("test_") and target != "test_adopt":
        return Unit(f"tests_{folder}")
    if top != "src" and len(sources) == 1 and is_plain_program(sources[0]):
        return Unit(f"{top}_programs", programs=True)
    return Unit(target)


def is_for_windows(source: Path) -> bool:
    return "windows" in source.relative_to(ROOT).with_suffix("").parts


def units_of_other_builds(sources: set[Path]) -> list[Unit]:
    """These have no compile command here, and need no generated header."""
    flags = ["-std=c++20", *(f"-I{ROOT / folder}" for folder in ("include", "src", "tests"))]
    library = Path(subprocess.check_output([f"{MINGW}-g++-posix", "-print-file-name=include/c++"], text=True).strip())
    windows = [f"--target={MINGW}", f"-isystem{library}", f"-isystem{library / MINGW}", "-idirafter/usr/include"]
    windows.append("-D__CPUID_H")  # Clang's cpuid.h conflicts with the intrin.h of MinGW-w64 10.
    units: dict[str, Unit] = {}
    for source in sorted(sources - {OUTSIDE_PROJECT}):
        name = source.stem if "main(" in source.read_text() else source.relative_to(ROOT).parts[0]
        unit = Unit(f"windows_{name}", flags + windows) if is_for_windows(source) else Unit(source.stem, flags[:])
        units.setdefault(unit.name, unit).sources.append(source)
    return list(units.values())


def read_units(sources: set[Path]) -> list[Unit]:
    """Gives each source to the first target that compiles it."""
    units: dict[str, Unit] = {}
    left = set(sources)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        compiled = sources_in(Path(entry["file"]))
        own = [source for source in compiled if source in left]
        if not own:
            continue
        left.difference_update(own)
        unit = unit_for(re.findall(r"CMakeFiles/([^/]+)\.dir/[^ ]+\.o\b", entry["command"])[0], compiled)
        unit = units.setdefault(unit.name, unit)
        unit.flags += [flag for flag in flags_in(entry["command"]) if flag not in unit.flags]
        unit.sources += own
    if missing := sorted(source for source in left - OF_OTHER_BUILDS if not is_for_windows(source)):
        sys.exit(f"build/ does not compile {', '.join(map(str, missing))}; configure it as .ci/run does")
    return [*units.values(), *(units_of_other_builds(left) if left else [])]


def join_programs(sources: list[Path]) -> list[str]:
    """Their macros and headers, and then each in a namespace of its own."""
    macros, headers, bodies = [], [], []
    for number, source in enumerate(sources):
        macros += re.findall(r"(?m)^#define .*", source.read_text())
        for header in re.findall(r'(?m)^#include ([<"].+?[>"])', source.read_text()):
            beside = source.parent / header[1:-1]
            headers.append(f'#include "{beside}"' if beside.is_file() else f"#include {header}")
        bodies += [f"namespace program{number} {{", f'#include "{source}"', "}"]
    return macros + headers + bodies


def write_unit(unit: Unit) -> Path:
    """The analyser takes what a file of this name includes for main code."""
    folder = UNITS / unit.sources[0].parent.relative_to(ROOT)
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"UnifiedSource-{unit.name}.cpp"
    lines = join_programs(unit.sources) if unit.programs else [f'#include "{source}"' for source in unit.sources]
    file.write_text("".join(f"{line}  // NOLINT\n" for line in lines))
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
        # A local may share its name with a constant of another file, and a main() need not return.
        passed, output = tidy(write_unit(unit), [*unit.flags, "-Wno-shadow", *["-Wno-return-type"] * unit.programs])
        if "[clang-diagnostic-error]" in output:
            if unit.programs:  # Nothing obliges them to compile together.
                return all([check(Unit(unit.name, unit.flags, [source])) for source in unit.sources])
            output += f"The files of {unit.name} are checked as one, so their private names must differ.\n"
    print(output, end="", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--deep", action="store_true", help="let the analyser follow more paths")
    arguments = parser.parse_args()
    folders = [ROOT / folder for folder in FOLDERS]
    units = read_units(files_under([path.resolve() for path in arguments.paths] or folders, "*.cpp"))
    steps = DEEP_STEPS if arguments.deep else USUAL_STEPS
    for unit in units:
        unit.flags += ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={steps}"]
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

"""What each folder may include, and the sources that stray from it. docs/architecture.md gives the reasons."""

import os
import re
from collections import Counter
from fnmatch import fnmatch

# A row is a folder of src/, or python/, or include/clarion ("public") or its detail/. It lists the folders and files
# that may be included besides its own. A subfolder belongs to its parent's row unless it has one. `cli/*` is each
# subfolder of cli/ on its own, so one command cannot include another unless a row says so.
ANYWHERE = "base public/error.hpp"
ARROWS = {
    "base": "public/dtype.hpp public/opencl.hpp",  # For host arrays and pixel formats.
    "captured": "public/dtype.hpp public/opencl.hpp",  # A stored format, which the layer writes and replay reads.
    # The library, and its clients.
    "public": "detail",
    "detail": "public",
    "runtime": "public detail",
    "ops/common": "public detail",
    "ops/map": "public detail ops/common ops/expression",
    "ops/reduce": "public detail ops/common ops/expression",
    "ops/*": "public detail ops/common",
    "replay": "public captured",
    "io": "public",
    "geo": "public io",
    "python": "public captured replay",
    # In the user's process, and in the rewriter's.
    "channel": "",
    "intercept": "channel",
    "rewrite": "channel",
    "instrumented": "channel intercept rewrite/unit.hpp",
    "checks": "channel intercept instrumented rewrite",
    "checks/common": "channel intercept instrumented rewrite checks",
    "checks/uninit": "channel intercept instrumented rewrite checks checks/common checks/images",
    "checks/*": "channel intercept instrumented rewrite checks checks/common",
    "tools": "channel intercept",
    "tools/*": "captured channel intercept instrumented rewrite",
    "tools/check": "channel intercept instrumented checks",
    # The command.
    "report": "channel",
    "session": "captured channel report checks",
    "cli": "public cli/*",
    "cli/common": "public io replay session channel checks",
    "cli/*": "public cli/common captured io geo replay session report channel checks tools/*",
}
USES_ONLY_THE_PUBLIC_LIBRARY = ("cli", "geo", "io", "python", "replay")
MOST_FILES = 45

# Only these may include a header of the operating system, or ask which one it is: the interface to it, and the parts
# that need Linux. The modules also include the C headers of their libraries.
SYSTEM_INTERFACE = "base/system/*"
NEEDS_LINUX = (
    "base/process.* channel/* checks/* instrumented/* intercept/* python/* report/* rewrite/* session/* tools/* "
    "cli/check/* io/raw/* io/gis/* io/image/*/* io/plot/*"
)
SYSTEM_HEADER = re.compile(r"^\s*#\s*include\s*<((?!CL/|fmt/).+\.h)>", re.MULTILINE)
SYSTEM_MACRO = re.compile(r"\b(_WIN32|_MSC_VER|__linux__|__APPLE__|__GNUC__|__builtin_\w+|__attribute__|__int128)\b")

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"](.+?)[>"]', re.MULTILINE)
DETAIL = re.compile(r"(?<![\w:])(::)?(clarion::)?detail::|\bnamespace\s+(clarion::)?detail\b")
CPP_STRING = re.compile(r'R"\(.*?\)"|"(?:\\.|[^"\\\n])*"', re.DOTALL)
PLACES = {"include/clarion/detail/": "detail/", "include/clarion/": "public/", "src/": "", "python/": "python/"}


def name_of(path):
    """src/io/csv.hpp is io/csv.hpp, and include/clarion/map.hpp is public/map.hpp."""
    return next((name + path.removeprefix(place) for place, name in PLACES.items() if path.startswith(place)), path)


def folder_of(name):
    """The folder that counts, and its row: for ops/idw/fast/space.hpp, ops/idw and ops/*."""
    top, *rest = name.split("/")
    if len(rest) > 1:
        for row in (f"{top}/{rest[0]}", f"{top}/*"):
            if row in ARROWS:
                return f"{top}/{rest[0]}", row
    return top, top


def included_by(file, text, root):
    """The project's own files, found as the compiler finds them."""
    for header in INCLUDE.findall(text):
        for folder in (file.parent, root / "src", root / "include"):
            if (folder / header).is_file():
                yield name_of(os.path.relpath(folder / header, root))
                break


def faults_of(file, root):
    name = name_of(str(file.relative_to(root)))
    folder, row = folder_of(name)
    if row not in ARROWS:
        yield f"{folder} has no row"
        return
    text = file.read_text()
    allowed = f"{folder} {ANYWHERE} {ARROWS[row]}".split()
    for header in included_by(file, text, root):
        other = folder_of(header)[0]
        if header not in allowed and not any(fnmatch(other, pattern) for pattern in allowed):
            yield f"{folder} includes {header}"
    may_use_system = any(fnmatch(name, pattern) for pattern in f"{SYSTEM_INTERFACE} {NEEDS_LINUX}".split())
    if file.suffix in (".cpp", ".hpp") and not may_use_system:
        for word in SYSTEM_HEADER.findall(text) + SYSTEM_MACRO.findall(CPP_STRING.sub("", text)):
            yield f"{folder} uses {word}, outside base/system"
    if folder.split("/")[0] in USES_ONLY_THE_PUBLIC_LIBRARY and DETAIL.search(text):
        yield f"{folder} names clarion::detail"


def faults_in(root):
    """Maps each fault to the files that have it."""
    faults = {}
    files = [file for top in ("include", "python", "src") for file in sorted((root / top).rglob("*")) if file.is_file()]
    for file in files:
        if file.suffix in (".cl", ".cpp", ".h", ".hpp"):
            for fault in faults_of(file, root):
                faults.setdefault(fault, []).append(str(file.relative_to(root)))
    for folder, count in Counter(file.parent for file in files).items():
        if count > MOST_FILES:
            faults[f"{folder.relative_to(root)} has too many files"] = [f"{count} of them"]
    return faults

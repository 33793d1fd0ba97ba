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

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"](.+?)[>"]', re.MULTILINE)
DETAIL = re.compile(r"(?<![\w:])(::)?(clarion::)?detail::|\bnamespace\s+(clarion::)?detail\b")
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
    folder, row = folder_of(name_of(str(file.relative_to(root))))
    if row not in ARROWS:
        yield f"{folder} has no row"
        return
    text = file.read_text()
    allowed = f"{folder} {ANYWHERE} {ARROWS[row]}".split()
    for header in included_by(file, text, root):
        other = folder_of(header)[0]
        if header not in allowed and not any(fnmatch(other, pattern) for pattern in allowed):
            yield f"{folder} includes {header}"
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

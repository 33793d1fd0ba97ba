"""A compiler launcher that takes the library's object files from a finished build, which saves a minute.

It still runs the preprocessor, so a header that this build cannot find fails it.

Usage: reuse_objects.py BUILD_FOLDER COMPILER ARGUMENT...
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path


def object_of(command):
    """The path that the compiler writes, and the part of it that is the same under every generator."""
    path = re.search(r" -o (\S+)", command)[1]
    return path, path[path.rfind("CMakeFiles/") :]


def main(build, *compile_command):
    wanted, name = object_of(" ".join(compile_command))
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        built, built_name = object_of(entry["command"])
        if built_name == name and Path(entry["directory"], built).is_relative_to(Path(build, "src")):
            status = subprocess.call([*compile_command, "-E"])
            shutil.copy(Path(entry["directory"], built), wanted)
            return status
    return subprocess.call(compile_command)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""The `clarion` on the PATH, which becomes the real command inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def executable() -> Path:
    """The real command. Raises FileNotFoundError if the package was built without it."""
    file = Path(__file__).absolute().parents[1] / "clarion/bin/clarion"
    if not file.exists():
        raise FileNotFoundError(f"there is no '{file}'; install Clarion again, without CLARION_BUILD_CLI=OFF")
    return file


def main() -> NoReturn:
    try:
        command = executable()
    except FileNotFoundError as error:
        sys.exit(f"clarion: {error}")
    # A program under a tool must not inherit what Python changes as it starts: these signals, and LC_CTYPE.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    entries = (entry.partition(b"=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0"))
    os.execve(command, [str(command), *sys.argv[1:]], {name: value for name, _, value in entries if name})

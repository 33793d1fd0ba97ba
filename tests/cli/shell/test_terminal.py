"""Users' text cannot steer a terminal."""

import contextlib
import os
import pty
import subprocess
from pathlib import Path

import pytest

TITLE = "\x1b]0;title\x07\x9b2J\r"
SHOWN = r"\x1b]0;title\x07\xc2\x9b2J\x0d"
NAME = f"größe{TITLE}."


def on_terminal(*words, **environment):
    """All that the command shows."""
    screen, terminal = pty.openpty()
    environment = os.environ | environment | {"NO_COLOR": "1"}
    with subprocess.Popen(["clarion", *words], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while block := os.read(screen, 4096):
                shown += block
    os.close(screen)
    return shown.decode()


def assert_inert(shown):
    assert "größe" + SHOWN in shown
    assert not set(shown) & set("\x1b\x07\x9b")


@pytest.mark.parametrize(
    "words",
    [
        [NAME],
        ["devices", "--" + NAME],
        ["demo", "--device", NAME],
        ["blur", NAME + "png", "-o", "out.png", "--radius", "1"],
        ["idw", NAME + "csv", "-o", "out.csv"],
        ["build", NAME + "cl"],
        ["run", "kernels.cl", NAME, "--global", "1"],
        ["check", "--", NAME],
    ],
    ids=lambda words: words[0][:7].rstrip("\x1b]"),
)
def test_names_in_messages(words):
    if words[0] == "blur" and os.environ.get("CLARION_WITH_VIPS") == "OFF":
        pytest.skip("built without libvips")
    assert_inert(on_terminal(*words))


def test_source_in_a_compilers_log():
    Path("faulty.cl").write_text(f"#error {NAME.replace(chr(13), '')}\n")
    shown = on_terminal("build", "faulty.cl")
    assert "title" in shown and not set(shown) & set("\x1b\x07\x9b")


def test_a_librarys_own_message(clarion):
    if "Portable Computing Language" not in clarion("devices").stdout:
        pytest.skip("PoCL is the library that is made to speak")
    shown = on_terminal("devices", POCL_DEBUG="all", POCL_CACHE_DIR=f"x.npy/{NAME}")
    assert_inert(shown)


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_columns_are_inert_on_a_terminal_and_unchanged_in_a_pipe(clarion, output):
    Path("samples.csv").write_text(f'x,y,"{NAME}"\n0,0,1\n1,0,2\n0,1,3\n', newline="")
    Path("targets.csv").write_text("x,y\n0,0\n")
    line = f"idw samples.csv --at targets.csv -o {output}"
    assert_inert(on_terminal(*line.split()))
    assert NAME in clarion(line).stdout

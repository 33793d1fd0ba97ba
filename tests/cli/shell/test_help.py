import os
import re
import subprocess
from pathlib import Path

import pytest
from capture_support import VERSION_1

SCALE = """kernel void scale(global const float* x, float a, global float* y) {
    y[get_global_id(0)] = a * x[get_global_id(0)];
}"""


@pytest.fixture
def helps(clarion):
    names = re.findall(r"(?m)^  (\w+)  ", clarion("--help").stdout.split("Subcommands:")[1])
    assert {"devices", "run", "completion"} <= set(names)
    return {name: clarion(f"{name} --help").stdout for name in names}


@pytest.mark.slow
def test_every_command_has_examples_that_run(helps):
    Path("scale.cl").write_text(SCALE)
    Path("photo.png").write_bytes((Path(__file__).parents[2] / "cases/blur/flat_r3.in.png").read_bytes())
    Path("samples.csv").write_text("x,y,z\n0,0,1\n4,0,2\n0,2,3\n")
    Path("app").write_text("#!/bin/sh\nexec clarion devices\n")
    Path("app").chmod(0o755)
    Path("saved").symlink_to(VERSION_1)
    for name, text in helps.items():
        examples = re.split(r"\nExamples?:\n", text)[1].strip().splitlines()
        assert examples and all(f"clarion {name}" in example for example in examples)
        if name != "blur" or os.environ.get("CLARION_WITH_VIPS") != "OFF":
            subprocess.run(["bash", "-ec", "\n".join(examples)], check=True)


def test_completion_offers_what_the_help_lists(clarion, helps):
    def offered(line):
        return [entry.split("\t")[0] for entry in clarion(f"__complete {line}").stdout.splitlines()[1:]]

    assert offered("''") == list(helps)
    for name, text in helps.items():
        listed = ",".join(re.findall(r"(?m)^  (-\S+)", text)).split(",")
        assert set(offered(f"{name} -")) == set(listed) - {"-h"}


def test_completion_offers_files_where_the_help_asks_for_one(clarion, helps):
    for name, text in helps.items():
        for option, value in re.findall(r"(?m)^  (?:-\w,)?(-\S+) (\S*(?:FILE|FOLDER))", text):
            kind = clarion(f"__complete {name} {option} ''").stdout
            assert kind == ("files\t\n" if "FILE" in value else "folders\t\n"), (name, option)
    assert clarion("__complete run k.cl k --expect y=x").stdout == "files\ty=\n"
    assert clarion("__complete run k.cl k --trace y=x").stdout == "files\t\n"


def test_tab_in_bash(binary):
    Path("my kernels.cl").write_text(SCALE)
    Path("headers").mkdir()
    Path("heavy.txt").touch()
    Path("k.bin").symlink_to(binary)
    typed = {
        "bl\t": "blur ",
        "blur a --border sh\t": "blur a --border shrink ",
        "blur a --border=w\t": "blur a --border=wrap ",
        "idw --power a\t--device c\t": "idw --power auto --device cpu ",
        "demo --profile sq\t": "demo --profile square ",
        "build -I hea\t": "build -I headers/",
        "run my\t\t--gl\t": r"run my\ kernels.cl scale --global ",
        "run kernels.cl --global 8 rev\t": "run kernels.cl --global 8 reverse ",
        "run k.bin wei\t": "run k.bin weigh ",
        "run k.bin add x\ty=inout:x\t--expect y=x\t": "run k.bin add x.npy y=inout:x.npy --expect y=x.npy ",
        "check -- app --j\t": "check -- app --j",
    }
    # Ctrl-T saves the line, and Ctrl-U clears it.
    keys = """source <(clarion completion bash); bind -x '"\\C-t": echo "$READLINE_LINE" >> lines'\n"""
    keys += "".join(f"clarion {line}\x14\x15" for line in typed)
    settings = {**os.environ, "TERM": "xterm", "INPUTRC": "/dev/null", "HISTFILE": "/dev/null"}
    subprocess.run(
        ["bash", "--norc", "-i"], input=f"{keys}exit\n".encode(), env=settings, timeout=60, start_new_session=True
    )
    assert Path("lines").read_text().splitlines() == [f"clarion {line}" for line in typed.values()]


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_their_own_script(clarion, shell):
    script = Path(__file__).parents[3] / f"src/cli/completion/clarion.{shell}"
    assert clarion(f"completion {shell}").stdout == script.read_text()

"""The commands as a user types them, with NumPy for the answers. CLARION_PROGRAM names the built command."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROGRAM = Path(os.environ["CLARION_PROGRAM"])


def pytest_runtest_setup(item):
    if (mark := item.get_closest_marker("not_under_wine")) and "CLARION_UNDER_WINE" in os.environ:
        pytest.skip(mark.args[0])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test starts in a folder with kernels.cl, and x.npy of 64 floats."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    shutil.copy(Path(__file__).with_name("kernels.cl"), tmp_path)
    np.save("x.npy", np.arange(64, dtype=np.float32))
    return tmp_path


@pytest.fixture
def clarion():
    def call(line, status=0, **settings):
        done = subprocess.run([PROGRAM, *shlex.split(line)], capture_output=True, timeout=300, **settings)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return call


@pytest.fixture(scope="session")
def on_pocl():
    """Whether the default device is PoCL's, whose wording the tests know exactly."""
    platforms = json.loads(subprocess.check_output([PROGRAM, "devices", "--json"]))["platforms"]
    (name,) = (platform["name"] for platform in platforms for device in platform["devices"] if device["default"])
    return name == "Portable Computing Language"


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    path = tmp_path_factory.mktemp("binary") / "kernels.bin"
    source = Path(__file__).with_name("kernels.cl")
    subprocess.run([PROGRAM, "build", source, "-o", path], check=True, capture_output=True)
    return path


@pytest.fixture
def run(clarion):
    """Launches one of kernels.cl, always under one path, so that it is compiled once."""
    source = shlex.quote(str(Path(__file__).with_name("kernels.cl")))
    return lambda line, status=0, **settings: clarion(f"run {source} {line}", status, **settings)


@pytest.fixture
def refused(run, folder):
    """Expects a failure that says these things and leaves every file as it was."""

    def contents():
        return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}

    def call(line, status, *parts):
        before = contents()
        message = run(line, status).stderr
        assert [part for part in parts if part not in message] == [], message
        assert contents() == before

    return call

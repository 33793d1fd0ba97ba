"""`clarion blur` on rasters, stacks and OpenEXR files. CLARION_PROGRAM names the built command."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from osgeo import gdal

gdal.UseExceptions()
PROGRAM = os.environ["CLARION_PROGRAM"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def clarion():
    """Gives what the command said."""

    def call(line, status=0, piped=None, **environment):
        words = [PROGRAM, *shlex.split(line)]
        done = subprocess.run(words, input=piped, capture_output=True, timeout=300, env=os.environ | environment)
        assert done.returncode == status, done.stderr
        return done.stderr.decode()

    return call


@pytest.fixture
def blur(clarion):
    return lambda line, status=0, **settings: clarion(f"blur --radius 1 {line}", status, **settings)


@pytest.fixture
def refused(blur):
    """Expects a failure that says these things and leaves every file as it was."""

    def contents():
        return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}

    def call(line, *parts, status=1, **settings):
        before = contents()
        message = blur(line, status, **settings)
        assert [part for part in parts if part not in message] == [], message
        assert ("damaged" in message) == ("damaged" in parts), message
        assert contents() == before

    return call

"""`pip install` from a git URL, as a user would, but with the binding unoptimised and the library's objects reused."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import clarion
import pytest

ROOT = Path(__file__).resolve().parents[2]
USE = """
import importlib.metadata, numpy as np, clarion
print(clarion.__version__, importlib.metadata.version("clarion"), clarion.map("x * x", np.float32([3]))[0])
print(*sorted({line.split()[-1] for line in open("/proc/self/maps") if "clarion" in line.split("/")[-1]}))
print(*sorted(str(file) for file in importlib.metadata.files("clarion") if "dist-info" not in str(file)))
"""


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment, **options).stdout


@pytest.mark.slow
def test_pip_installs_a_package_that_stands_alone(tmp_path):
    checkout, site = tmp_path / "checkout", tmp_path / "site packages"
    ignore = shutil.ignore_patterns("__pycache__")
    for name in ("cmake", "examples", "include", "python", "src"):
        shutil.copytree(ROOT / name, checkout / name, ignore=ignore)
    for name in ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, checkout)
    git = ("git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        run(*git, *step)

    build = Path(clarion.__file__).parents[2]
    launcher = f"{sys.executable};{ROOT}/tests/package/reuse_objects.py;{build}"
    settings = ["build-type=None", "define.CMAKE_UNITY_BUILD=ON", f"define.CMAKE_CXX_COMPILER_LAUNCHER={launcher}"]
    options = ["--no-deps", "--no-cache-dir", *(f"--config-settings=cmake.{setting}" for setting in settings)]
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        *options,
        "--target",
        site,
        f"git+{checkout.as_uri()}",
    )
    shutil.rmtree(checkout)

    results, libraries, files = run(sys.executable, "-B", "-c", USE, cwd=site).splitlines()
    assert results.split() == [clarion.__version__, clarion.__version__, "9.0"]
    assert re.fullmatch(r"packages/clarion/libclarion\.so\.[\d.]+", libraries)
    names = [re.sub(r"\.cpython.*|\.so\..*", "", Path(file).name) for file in files.split()]
    sources = [file.name for file in (ROOT / "python/clarion").iterdir() if file.is_file()]
    assert sorted(names) == sorted([*sources, "_core", "libclarion"])

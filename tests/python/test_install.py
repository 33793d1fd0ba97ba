"""`pip install` from a git URL, as a user would, but with the binding unoptimised and the other objects reused."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import clarion
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
USE = """
import importlib.metadata, numpy as np, clarion
print(clarion.__version__, importlib.metadata.version("clarion"), clarion.map("x * x", np.float32([3]))[0])
print(*sorted({line.split()[-1] for line in open("/proc/self/maps") if "clarion" in line.split("/")[-1]}))
"""


def run(*command, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    options = {"env": environment, "check": True, "stdout": subprocess.PIPE, "text": True} | options
    return subprocess.run(command, **options).stdout


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    for name in ("cmake", "examples", "include", "python", "src"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        run(*git, *step)
    return folder


def pip_install(checkout, site, *defines, **options):
    launcher = f"{sys.executable};{ROOT}/tests/package/reuse_objects.py;{Path(clarion.__file__).parents[2]}"
    defines += ("CMAKE_UNITY_BUILD=ON", f"CMAKE_CXX_COMPILER_LAUNCHER={launcher}")
    settings = [f"--config-settings=cmake.{name}" for name in ["build-type=None", *(f"define.{d}" for d in defines)]]
    pip = [sys.executable, "-m", "pip", "install", "--no-compile", "--no-deps", "--no-cache-dir", *settings]
    return run(*pip, "--target", site, f"git+{checkout.as_uri()}", **options)


def assert_package_stands_alone(site):
    results, libraries = run(sys.executable, "-B", "-c", USE, cwd=site).splitlines()
    assert results.split() == [clarion.__version__, clarion.__version__, "9.0"]
    assert re.fullmatch(r"packages/clarion/lib/libclarion\.so\.\d+\.\d+", libraries)


@pytest.mark.skipif("CLARION" not in os.environ, reason="the command is not built")
def test_pip_installs_the_package_and_the_command(checkout, tmp_path):
    site = tmp_path / "site packages"
    pip_install(checkout, site)
    shutil.rmtree(checkout)
    assert_package_stands_alone(site)

    faulty = Path(os.environ["CLARION"]).with_name("cases") / "oob_stencil_border"
    options = {"env": os.environ | {"PYTHONPATH": str(site)}, "stderr": subprocess.STDOUT, "check": False}
    assert "out-of-bounds read in kernel 'smooth'" in run(site / "bin/clarion", "check", "--", faulty, **options)


def test_without_clang_it_stops_at_once_and_its_advice_works(checkout, tmp_path):
    site = tmp_path / "site packages"
    (checkout / "hide.cmake").write_text('file(GLOB CMAKE_IGNORE_PATH "/usr/lib/llvm-*/include")')
    no_clang = f"CMAKE_PROJECT_INCLUDE={checkout}/hide.cmake"
    options = {"stderr": subprocess.STDOUT, "check": False}
    output = pip_install(checkout, site, no_clang, **options)
    assert "sudo apt install" in output and "libclang-19-dev" in output
    assert "Building CXX" not in output and not site.exists()

    pip_install(checkout, site, no_clang, re.search(r"cmake\.define\.(\S+)", output)[1])
    assert_package_stands_alone(site)
    launched = run(site / "bin/clarion", env=os.environ | {"PYTHONPATH": str(site)}, **options)
    assert "install Clarion again" in launched

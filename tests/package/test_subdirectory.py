"""Clarion's sources inside another project."""

import json
import sys

import pytest
from projects import APP, APP_RULES, BUILD, CMAKE, ROOT, Project, run, write

OWN_RULES = """
    add_executable(plain plain.cpp)
    set_target_properties(plain PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    install(FILES plain.cpp DESTINATION share)
"""


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("parent"))
    write(project.source, APP | {"plain.cpp": "int main() {}\n"})
    (project.source / "clarion").symlink_to(ROOT)
    rules = f"set(CMAKE_CXX_VISIBILITY_PRESET hidden)\nadd_subdirectory(clarion)\n{APP_RULES}{OWN_RULES}"
    launcher = f"{sys.executable};{ROOT}/tests/package/reuse_objects.py;{BUILD}"
    project.configure(rules, "-DCMAKE_UNITY_BUILD=ON", f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}")
    return project


def test_program_runs(parent):
    parent.build()
    assert run(parent.binary / "app") == "47\n"
    assert not list(parent.binary.glob("clarion/bin/*"))


def test_the_parent_does_not_hide_the_librarys_symbols(parent):
    commands = run("ninja", "-C", parent.binary, "-t", "commands", "libclarion.so")
    assert "-fPIC" in commands and "-fvisibility=hidden" not in commands


def test_no_flag_leaks(parent):
    [entry] = json.loads((parent.binary / "compile_commands.json").read_text())
    flags = [word for word in entry["command"].split() if word.startswith("-")]
    assert flags == ["-fvisibility=hidden", "-o", "-c"]
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (parent.binary / "CMakeCache.txt").read_text()


def test_no_install_rule_leaks(parent, tmp_path):
    run(CMAKE, "--install", parent.binary, "--prefix", tmp_path)
    assert [file.name for file in tmp_path.rglob("*") if not file.is_dir()] == ["plain.cpp"]
    assert not list(parent.binary.rglob("CPack*"))
    assert not list(parent.binary.rglob("CTestTestfile.cmake"))

"""Clarion's sources inside another project."""

import json

import pytest
from projects import APP, APP_RULES, CMAKE, ROOT, Project, clang, run, write

# Clang with one precompiled header is the quickest way to compile the library once more.
PRECOMPILE = """
    target_precompile_headers(clarion_map PRIVATE
        <algorithm> <chrono> <cmath> <complex> <filesystem> <functional> <future> <map> <ranges> <fmt/format.h>)
    foreach(part IN ITEMS runtime group blur idw idw_fast idw_search)
        target_precompile_headers(clarion_${part} REUSE_FROM clarion_map)
    endforeach()
"""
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
    rules = f"set(CMAKE_CXX_VISIBILITY_PRESET hidden)\nadd_subdirectory(clarion)\n{PRECOMPILE}{APP_RULES}{OWN_RULES}"
    project.configure(rules, "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_CXX_COMPILER=" + clang("clang++"))
    return project


def test_program_runs(parent):
    parent.build()
    assert run(parent.binary / "app") == "47\n"
    assert not list(parent.binary.glob("clarion/bin/*"))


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

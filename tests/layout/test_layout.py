"""The arrows between folders, in the sources and in what is linked."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from arrows import MOST_FILES, faults_in

ROOT = Path(__file__).resolve().parents[2]


def test_the_sources_keep_to_the_arrows():
    faults = [f"{fault}: {', '.join(files)}" for fault, files in faults_in(ROOT).items()]
    assert not faults, "\n".join(faults)


def faults_of_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return list(faults_in(root))


@pytest.mark.parametrize(
    ("file", "header", "fault"),
    [
        ("src/checks/a/a.cpp", "intercept/x.hpp", None),
        ("src/checks/a/deep/a.cpp", "checks/a/x.hpp", None),
        ("src/cli/a/a.cpp", "clarion/x.hpp", None),
        ("src/intercept/a.cpp", "checks/a/x.hpp", "intercept includes checks/a/x.hpp"),
        ("src/intercept/shim/a.cpp", "../../tools/a/x.hpp", "intercept includes tools/a/x.hpp"),
        ("src/intercept/a.cpp", "clarion/x.hpp", "intercept includes public/x.hpp"),
        ("src/instrumented/a.hpp", "rewrite/x.hpp", "instrumented includes rewrite/x.hpp"),
        ("src/checks/a/a.cl", "checks/b/x.hpp", "checks/a includes checks/b/x.hpp"),
        ("src/cli/a/a.cpp", "cli/b/x.hpp", "cli/a includes cli/b/x.hpp"),
        ("src/cli/a/a.cpp", "ops/blur/x.hpp", "cli/a includes ops/blur/x.hpp"),
        ("python/src/a.cpp", "clarion/detail/x.hpp", "python includes detail/x.hpp"),
        ("include/clarion/a.hpp", "runtime/x.hpp", "public includes runtime/x.hpp"),
    ],
)
def test_an_include_is_judged(tmp_path, file, header, fault):
    if header.startswith("clarion/"):
        files = {file: f"#include <{header}>", f"include/{header}": ""}
    else:
        files = {file: f'#include "{header}"', f"src/{header.replace('../', '')}": ""}
    assert faults_of_tree(tmp_path, files) == ([fault] if fault else [])


def test_other_strays_are_found(tmp_path):
    files = {"src/io/a.cpp": "detail::Scalar s;", "python/a.cpp": "nb::detail::x;", "src/new/a.cpp": ""}
    files |= {f"src/base/{number}.cpp": "" for number in range(MOST_FILES + 1)}
    assert faults_of_tree(tmp_path, files) == [
        "io names clarion::detail",
        "new has no row",
        "src/base has too many files",
    ]


def test_only_the_interface_and_the_tools_know_the_system(tmp_path):
    text = '#include <CL/cl.h>\n#include <unistd.h>\n#ifdef _WIN32\nauto kernel = "__attribute__((packed))";'
    files = dict.fromkeys(["src/base/system/posix/a.cpp", "src/runtime/a.cpp", "src/session/a.cpp"], text)
    assert faults_of_tree(tmp_path, files) == [
        "runtime uses unistd.h, outside base/system",
        "runtime uses _WIN32, outside base/system",
    ]


def needed_by(file):
    dynamic = subprocess.check_output(["readelf", "--dynamic", file], text=True, env=os.environ | {"LC_ALL": "C"})
    return re.findall(r"\(NEEDED\).*\[(lib\w+)", dynamic)


def test_nothing_in_the_users_process_links_the_runtime():
    if "CLARION_PROGRAM" not in os.environ:
        pytest.skip("CTest names the built files")
    assert "libclarion" in needed_by(os.environ["CLARION_PROGRAM"])
    for name in ("CLARION_LAYER", "CLARION_SHIM"):
        assert not {"libclarion", "libOpenCL"} & set(needed_by(os.environ[name])), name

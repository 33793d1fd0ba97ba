"""Users' projects, outside the checkout."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLARION_BUILD_DIR", ROOT / "build"))
SETTINGS = dict(re.findall(r"(?m)^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text()))
CMAKE = SETTINGS["CMAKE_COMMAND"]
CXX = SETTINGS["CMAKE_CXX_COMPILER"]
LIBDIR = SETTINGS["CMAKE_INSTALL_LIBDIR"]
VERSION = SETTINGS["CMAKE_PROJECT_VERSION"]

# It needs its header and its definition, and gives 3 * 14 + 5.
APP = {
    "kernels/affine.cl": '#include "gain.h"\nkernel void affine(global int* x) { x[0] = GAIN * x[0] + OFFSET; }\n',
    "kernels/gain.h": "#define GAIN 3\n",
    "app.cpp": """
        #include <clarion/clarion.hpp>
        #include <cstdio>
        #include "kernels/affine.hpp"
        int main(int argc, char** argv) {
            const clarion::Context context;
            const auto x = context.upload(std::vector<int>{14});
            const auto kernel = context.build(clarion::kernels::affine, argc > 1 ? argv[1] : "").kernel("affine");
            kernel(clarion::Range{1}, x);
            std::printf("%d\\n", x.download()[0]);
        }
    """,
}
APP_RULES = """
    add_executable(app app.cpp)
    target_link_libraries(app PRIVATE clarion::clarion)
    clarion_add_kernels(app kernels/affine.cl DEFINITIONS OFFSET=5)
"""


def built_with(part):
    return SETTINGS[f"CLARION_WITH_{part}"].upper() in ("ON", "1", "TRUE", "YES")


def run(*command, status=0, **options):
    """Gives all that it printed. A status of None stands for any failure."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", **options
    )
    assert done.returncode != 0 if status is None else done.returncode == status, done.stdout
    return done.stdout


def clang(tool="clang"):
    """The one that scripts/build installs."""
    return "-".join([tool, *run(ROOT / "scripts/clang-versions").split()[:1]])


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


class Project:
    def __init__(self, folder, generator="Ninja", language="CXX"):
        self.source = folder / "my source"
        self.binary = folder / "my build"
        self.generator = generator
        self.language = language

    def configure(self, rules, *options, status=0):
        """Gives CMake's output as one line, since it wraps its messages."""
        head = f"cmake_minimum_required(VERSION 3.16)\nproject(user {self.language})"
        write(self.source, {"CMakeLists.txt": f"{head}\n{rules}\n"})
        command = [CMAKE, "-S", self.source, "-B", self.binary, "-G", self.generator, "-Werror=dev", *options]
        return " ".join(run(*command, status=status, env=os.environ | {"CXX": CXX}).split())

    def build(self, status=0):
        return run(CMAKE, "--build", self.binary, "--parallel", "1", status=status)


def assert_commands_work(prefix, folder):
    """Each of these loads files of its own from the prefix."""
    clarion = prefix / "bin/clarion"
    if built_with("VIPS"):
        image = ROOT / "tests/cases/blur/round_once.in.png"
        run(clarion, "blur", image, "-o", "out.png", "--radius", "1", "--validate", cwd=folder)
    write(folder, {"points.csv": "x,y,z\n0,0,1\n1,0,2\n0,1,3\n"})
    for part, name, magic in [("GDAL", "map.tif", b"II"), ("PANGO", "map.png", b"\x89PNG")]:
        if built_with(part):
            run(clarion, "idw", "points.csv", "--size", "8x8", "-o", name, cwd=folder)
            assert (folder / name).read_bytes().startswith(magic)

    cases = BUILD / SETTINGS["CMAKE_INSTALL_BINDIR"] / "cases"
    assert "transfer_read_past.c:" in run(clarion, "check", "--", cases / "transfer_read_past", status=66)
    if built_with("CLANG"):
        report = run(clarion, "check", "--", cases / "oob_stencil_border", status=66)
        assert "out-of-bounds read in kernel 'smooth', line 4" in report

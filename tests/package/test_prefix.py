"""An installed prefix, after it has been moved to a path with a space."""

import os
import shlex
import shutil

import pytest
from projects import (
    APP,
    APP_RULES,
    BUILD,
    CMAKE,
    CXX,
    LIBDIR,
    ROOT,
    VERSION,
    Project,
    assert_commands_work,
    built_with,
    run,
    write,
)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run(CMAKE, "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_commands(prefix, tmp_path):
    assert_commands_work(prefix, tmp_path)


def test_package_files_name_no_folder_of_the_build(prefix):
    for file in [*(prefix / LIBDIR / "cmake/clarion").iterdir(), prefix / LIBDIR / "pkgconfig/clarion.pc"]:
        for folder in (ROOT, BUILD, prefix.parent):
            assert f"{folder}/" not in file.read_text(), file


def test_find_package(prefix, tmp_path):
    project = Project(tmp_path)
    write(project.source, APP)
    rules = f"find_package(clarion {VERSION} REQUIRED)\n{APP_RULES}"
    # As /lib is a link to /usr/lib.
    (tmp_path / "lib").symlink_to(prefix / LIBDIR)
    project.configure(rules, f"-DCMAKE_PREFIX_PATH={tmp_path}", "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON")
    project.build()
    shutil.rmtree(project.source)

    app = project.binary / "app"
    assert run(app) == "47\n"
    assert run(app, "-DOFFSET=8") == "50\n"
    assert f"{prefix}/" in run("ldd", app)
    if built_with("CLANG"):
        report = run(prefix / "bin/clarion", "check", "--", app, "-DOFFSET=x[1]", status=66)
        assert "out-of-bounds read in kernel 'affine', line 2" in report


def test_build_tree_serves_as_a_prefix(tmp_path):
    rules = """
        find_package(clarion REQUIRED)
        file(GENERATE OUTPUT library CONTENT $<TARGET_FILE:clarion::clarion>)
        clarion_add_kernels(kernels kernels/affine.cl DEFINITIONS OFFSET=5)
    """
    project = Project(tmp_path)
    write(project.source, APP | {"empty.cpp": ""})
    project.configure(f"add_library(kernels OBJECT empty.cpp){rules}", f"-DCMAKE_PREFIX_PATH={BUILD}")
    assert "Embedding affine.cl" in project.build()
    assert (BUILD / LIBDIR / "libclarion.so").samefile((project.binary / "library").read_text())


@pytest.mark.slow
def test_versions_and_components(prefix, tmp_path):
    project = Project(tmp_path)
    major, minor, _ = map(int, VERSION.split("."))

    def find(what, status):
        rules = f'find_package(clarion {what} REQUIRED PATHS "{prefix}" NO_DEFAULT_PATH)'
        return project.configure(rules, status=status)

    find(f"{major}.0", 0)
    assert "compatible with requested version" in find(f"{major}.{minor + 1}", 1)
    assert "no components, but 'blur'" in find("COMPONENTS blur", 1)


@pytest.mark.slow
def test_pkg_config(prefix, tmp_path):
    def ask(*question):
        path = {"PKG_CONFIG_PATH": str(prefix / LIBDIR / "pkgconfig")}
        return shlex.split(run("pkg-config", *question, "clarion", env=os.environ | path))

    assert ask("--modversion") == [VERSION]
    flags = [*ask("--cflags", "--libs"), "-Wl,-rpath," + " ".join(ask("--variable=libdir"))]
    run(CXX, "-std=c++20", ROOT / "examples/hello.cpp", *flags, "-o", "hello", cwd=tmp_path)
    assert "Hello world!" in run(tmp_path / "hello")
    assert f"{prefix}/" in run("ldd", tmp_path / "hello")


def test_completion_is_where_the_shells_look(prefix):
    places = {
        "bash-completion/completions/clarion": "bash",
        "zsh/site-functions/_clarion": "zsh",
        "zsh/vendor-completions/_clarion": "zsh",
        "fish/vendor_completions.d/clarion.fish": "fish",
    }
    for place, shell in places.items():
        assert (prefix / "share" / place).read_text() == run(prefix / "bin/clarion", "completion", shell)

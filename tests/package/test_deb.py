"""The Debian package, made from the build and unpacked."""

import re

import pytest
from projects import BUILD, LIBDIR, SETTINGS, VERSION, assert_commands_work, built_with, run

pytestmark = pytest.mark.slow  # dpkg-shlibdeps takes half a minute over LLVM and GDAL.


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run(SETTINGS["CMAKE_CPACK_COMMAND"], "-B", folder, cwd=BUILD, umask=0o077)
    [file] = folder.glob(f"clarion_{VERSION}_*.deb")
    return file


@pytest.fixture(scope="module")
def root(deb):
    run("dpkg-deb", "--raw-extract", deb, deb.parent / "root")
    return deb.parent / "root"


def packages_in(deb, field):
    return set(re.findall(r"(?:^|[,|] )([a-z][\w.+-]+)", run("dpkg-deb", "--field", deb, field)))


def test_commands(root, tmp_path):
    assert_commands_work(root / "usr", tmp_path)


def test_dependencies(deb):
    depends = packages_in(deb, "Depends")
    wanted = ["libstdc++6", "libfmt", "ocl-icd-libopencl1", "ocl-icd-opencl-dev"]
    optional = {"VIPS": ["libvips", "libtiff"], "GDAL": ["libgdal"], "PANGO": ["libpangocairo", "libcairo"]}
    optional["EXR"] = ["libopenexr"]
    wanted += [name for part, names in optional.items() if built_with(part) for name in names]
    # libclang-cpp brings libllvm, which dpkg-shlibdeps names in some runs and not in others.
    wanted += ["libclang-cpp"] if built_with("CLANG") else ["binutils"]
    assert [name for name in wanted if not any(package.startswith(name) for package in depends)] == []
    assert packages_in(deb, "Recommends") == {"pocl-opencl-icd", "opencl-icd"}


def test_is_refused_where_dependencies_cannot_be_found(tmp_path):
    hide_tools = ["-D", f"CMAKE_FIND_ROOT_PATH={tmp_path}", "-D", "CMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY"]
    assert "install dpkg-dev" in run(SETTINGS["CMAKE_CPACK_COMMAND"], "-B", tmp_path, *hide_tools, cwd=BUILD, status=1)
    assert not list(tmp_path.glob("*.deb"))


def test_files(deb, root):
    for name in ["cmake/clarion/clarionConfig.cmake", "pkgconfig/clarion.pc", "libclarion.so"]:
        assert (root / "usr" / LIBDIR / name).is_file()
    assert (root / "usr/include/clarion/clarion.hpp").is_file()
    assert (root / "usr/share/doc/clarion/copyright").is_file()
    # A shlibs file would make other packages take the checker's front for an OpenCL loader.
    assert not (root / "DEBIAN/shlibs").exists()
    for entry in run("dpkg-deb", "--contents", deb).splitlines():
        assert re.match(r"(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root .* \./usr/", entry)

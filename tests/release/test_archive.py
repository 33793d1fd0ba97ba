"""The archive, unpacked anywhere on a machine that has a compiler and OpenCL but neither fmt nor our Clang."""

import pytest

FILES = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.22)
        project(app C CXX)
        find_package(clarion 0.4 REQUIRED)
        add_executable(square /checkout/examples/square.cpp)
        target_link_libraries(square PRIVATE clarion::clarion)
        add_executable(faulty /checkout/tests/cases/check/oob_stencil_border.c)
        target_link_libraries(faulty PRIVATE OpenCL::OpenCL m)
        enable_testing()
        add_test(NAME faulty COMMAND faulty)
        clarion_check_tests()
    """
}


@pytest.fixture(scope="module")
def run(machine):
    machine.apt_install("--no-install-recommends cmake g++ make ocl-icd-opencl-dev xz-utils")
    machine.write(FILES)
    machine.run("""
        tar xf /checkout/dist/clarion-*.tar.xz; mv clarion-* 'my tools'
        PATH="$PWD/my tools/bin:$PATH" cmake -S . -B build -DCMAKE_BUILD_TYPE=Debug; cmake --build build
    """)
    return lambda script, **options: machine.run(f'PATH="$PWD/my tools/bin:$PATH"; {script}', **options)


def test_a_program_that_links_the_library_is_clean(run):
    assert "no findings" in run("clarion check -- build/square")


def test_the_checker_names_the_lines_of_a_c_program(run):
    report = run("ctest --test-dir build --output-on-failure", status=8)
    assert "out-of-bounds read in kernel 'smooth', line 4" in report
    assert "oob_stencil_border.c:" in report

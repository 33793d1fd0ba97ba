"""clarion_check_tests(), in a C project that does not link Clarion."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from projects import BUILD, CMAKE, ROOT, Project, run, write

CTEST = Path(CMAKE).with_name("ctest")
HEAD = """
    find_package(clarion REQUIRED)
    enable_testing()
"""
PROGRAMS = """
    foreach(name faulty mended)
        add_executable(${name} oob_stencil_border.c)
        target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
    endforeach()
    target_compile_definitions(mended PRIVATE FIXED)
    set_source_files_properties(oob_stencil_border.c PROPERTIES COMPILE_OPTIONS -w)
"""
ABORTED = "Subprocess aborted"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hook") / "my prefix"
    run(CMAKE, "--install", BUILD, "--prefix", folder)
    return folder


class TestedProject(Project):
    __test__ = False

    def __init__(self, folder, prefix):
        super().__init__(folder, language="C")
        self.prefix = prefix
        self.source.mkdir()
        for name in ("oob_stencil_border.c", "common.h"):
            shutil.copy(ROOT / "tests/cases/check" / name, self.source)

    def configure(self, rules, status=0):
        return super().configure(HEAD + rules, f"-DCMAKE_PREFIX_PATH={self.prefix}", status=status)

    def test(self, *options, status=8):
        """Gives each test's result, and keeps the output."""
        self.output = run(CTEST, "--output-on-failure", *options, cwd=self.binary, status=status)
        return dict(re.findall(r"Test +#\d+: (.+?) \.+[ *]*([A-Z][\w ]*?)(?:\*| {2,}\d| \d|:)", self.output))

    def commands(self, *options, folder="."):
        listing = subprocess.check_output([CTEST, "--show-only=json-v1", *options], cwd=self.binary / folder)
        return {test["name"]: test.get("command") for test in json.loads(listing)["tests"]}

    def checked(self, *options, folder="."):
        """The checker's options for each test that has them. These tests, and no others, must have the label."""
        start = [str(self.prefix / "bin/clarion"), "check", "--ctest"]
        found = {
            name: command[3 : command.index("--")]
            for name, command in self.commands(*options, folder=folder).items()
            if command and command[:3] == start
        }
        assert found.keys() == self.commands("-L", "clarion-check", *options, folder=folder).keys()
        return found


@pytest.fixture
def project(prefix, tmp_path):
    return TestedProject(tmp_path, prefix)


def test_a_finding_fails_its_test(project):
    project.configure(f"""{PROGRAMS}
        add_test(NAME faulty COMMAND faulty)
        add_test(NAME mended COMMAND mended)
        add_test(NAME inverted COMMAND faulty)
        set_tests_properties(inverted PROPERTIES WILL_FAIL ON)
        add_test(NAME idle COMMAND true)
        clarion_check_tests()
    """)
    project.build()
    assert project.test() == {"faulty": ABORTED, "mended": "Passed", "inverted": ABORTED, "idle": ABORTED}
    assert "out-of-bounds read in kernel 'smooth', line 4" in project.output
    assert "no OpenCL call was seen" in project.output


@pytest.mark.slow
def test_properties_keep_their_meaning_and_hide_nothing(project):
    # A name for each case: how the script ends, the test's properties, and its result if all is well.
    cases = {
        "will_fail": ("exit 3", "WILL_FAIL ON", "Passed"),
        "fails": ("exit 66", "LABELS own", "Failed"),
        "pattern": ("exit 3", 'PASS_REGULAR_EXPRESSION "^done\\n$"', "Passed"),
        "bad_pattern": ("true", "FAIL_REGULAR_EXPRESSION clarion", "Passed"),
        "skip_code": ("exit 66", "SKIP_RETURN_CODE 66", "Skipped"),
        "skip_pattern": ("true", "SKIP_REGULAR_EXPRESSION done", "Skipped"),
        "crash": ("kill -SEGV $$", "WILL_FAIL ON", "Exception"),
        "like_a_crash": ("exit 139", "WILL_FAIL ON", "Passed"),
    }
    rules = "clarion_check_tests()" + PROGRAMS
    expected = {}
    for name, (ending, properties, result) in cases.items():
        write(project.source, {f"{name}.sh": f'"$1" > /dev/null\necho done\n{ending}\n'})
        for program in ("faulty", "mended"):
            rules += f"""
                add_test(NAME {program}.{name} COMMAND sh ${{CMAKE_SOURCE_DIR}}/{name}.sh $<TARGET_FILE:{program}>)
                set_tests_properties({program}.{name} PROPERTIES {properties})
            """
        expected |= {f"faulty.{name}": ABORTED, f"mended.{name}": result}
    project.configure(rules)
    project.build()
    assert project.test() == expected
    assert project.checked("-L", "own").keys() == {"faulty.fails", "mended.fails"}


@pytest.mark.slow
def test_options_and_the_old_signature(project):
    write(project.source, {"known": "clarion-suppressions 1\nkind=out-of-bounds kernel=smooth\n"})
    project.configure(f"""{PROGRAMS}
        clarion_check_tests(OPTIONS --allow-empty --suppress ${{CMAKE_SOURCE_DIR}}/known)
        add_test(known faulty)
        add_test(idle true)
        add_test(missing no-such-program)
        set_tests_properties(missing PROPERTIES WILL_FAIL ON)
        add_test(NAME by_hand COMMAND clarion::cli --version)
    """)
    project.build()
    assert project.test() == {"known": "Passed", "idle": "Passed", "missing": ABORTED, "by_hand": "Passed"}


@pytest.mark.slow
def test_words_stay_as_they_are(project):
    words = ["", "a;b", "${HOME}", 'say "x"', "back\\", "]==]", "[", "--"]
    project.configure(f"""
        add_test(NAME checked COMMAND printf {" ".join(f"[===[{word}]===]" for word in words)})
        add_test(NAME left COMMAND printf {" ".join(f"[===[{word}]===]" for word in words)})
        clarion_check_tests(EXCLUDE "^le[f]t$")
    """)
    commands = project.commands()
    assert commands["checked"][1:] == ["check", "--ctest", "--", "printf", *words]
    assert commands["left"][1:] == words


@pytest.mark.slow
def test_the_nearest_call_covers_a_directory(project):
    def folder(name, *rules):
        write(project.source, {f"{name}/CMakeLists.txt": "\n".join([f"add_test({Path(name).name} true)", *rules])})

    folder("before")
    folder("on", "add_subdirectory(early)", "clarion_check_tests()", "add_subdirectory(own)", "add_subdirectory(late)")
    folder("on/early", "add_subdirectory(deep)")
    folder("on/early/deep", "add_subdirectory(off)")
    folder("on/early/deep/off", "clarion_check_tests(EXCLUDE .)")
    folder("on/own", "clarion_check_tests(OPTIONS --races)", "set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES)")
    folder("on/late", "set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILE ${CMAKE_CURRENT_SOURCE_DIR}/more.cmake)")
    write(project.source, {"on/late/more.cmake": "add_test(included true)"})
    folder("after")
    project.configure("add_test(top true)\nadd_subdirectory(before)\nadd_subdirectory(on)\nadd_subdirectory(after)")
    assert len(project.commands()) == 10
    assert project.checked() == {"on": [], "early": [], "deep": [], "own": ["--races"], "late": [], "included": []}
    assert project.checked(folder="on/early") == {"early": [], "deep": []}
    assert project.checked(folder="on/late") == {"late": [], "included": []}


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["POST_BUILD", "PRE_TEST"])
def test_google_test(project, mode):
    suite = """
        #include <gtest/gtest.h>
        TEST(Device, Faulty) { std::system("../faulty"); }
        TEST(Device, Mended) { EXPECT_EQ(std::system("../mended"), 0); }
        TEST(Host, Adds) { EXPECT_EQ(1 + 1, 2); }
    """
    suite_rules = f"""
        add_executable(suite suite.cpp)
        target_link_libraries(suite PRIVATE GTest::gtest_main)
        gtest_discover_tests(suite DISCOVERY_MODE {mode} DISCOVERY_TIMEOUT 600)
    """
    write(project.source, {"tests/suite.cpp": suite, "tests/CMakeLists.txt": suite_rules})
    rules = f"enable_language(CXX)\nfind_package(GTest REQUIRED)\ninclude(GoogleTest){PROGRAMS}add_subdirectory(tests)"
    project.configure(f"{rules}\nclarion_check_tests(INCLUDE ^Device)")
    project.build()
    assert project.test() == {"Device.Faulty": ABORTED, "Device.Mended": "Passed", "Host.Adds": "Passed"}
    assert project.checked().keys() == {"Device.Faulty", "Device.Mended"}

    project.configure(f"{rules}\nclarion_check_tests(INCLUDE ^Devise)")
    assert project.test("-E", "Device") == {
        "Host.Adds": "Passed",
        "clarion_check_tests_INCLUDE_MATCHES_NOTHING": "Failed",
    }


@pytest.mark.slow
def test_discover_tests(project):
    if "discover_tests" not in run(CMAKE, "--help-command-list").split():
        pytest.skip("discover_tests() came with CMake 4.4")
    write(project.source, {"suite.sh": 'if [ "$1" = --list ]; then echo faulty; echo mended; else "./$1"; fi\n'})
    project.configure(f"""{PROGRAMS}
        clarion_check_tests()
        discover_tests(COMMAND sh ${{CMAKE_SOURCE_DIR}}/suite.sh DISCOVERY_ARGS --list DISCOVERY_MATCH "^(.+)$"
            TEST_NAME [[\\1]] TEST_ARGS [[\\1]] TEST_PROPERTIES LABELS own)
    """)
    project.build()
    assert project.test("-L", "clarion-check", "-L", "own") == {"faulty": ABORTED, "mended": "Passed"}


@pytest.mark.slow
def test_bad_calls(project):
    for call, message in {
        "clarion_check_tests(--races)": "but got '--races'",
        "clarion_check_tests(INCLUDE)": "but got 'INCLUDE'",
        "clarion_check_tests(OPTIONS --race-s)": "--race-s",
        "clarion_check_tests(OPTIONS --help)": "cannot run the checker",
        "clarion_check_tests(OPTIONS --sarif all.sarif)": "each test would replace the file",
        "clarion_check_tests(OPTIONS --suppress lost)": "lost",
        "clarion_check_tests()\nclarion_check_tests()": "already called",
    }.items():
        assert message in project.configure(call, status=1)

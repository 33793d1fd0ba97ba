"""`pytest --clarion-check`, in a PyOpenCL project."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from projects import BUILD, ROOT, SETTINGS, VERSION, run, write

PYTEST = (sys.executable, "-m", "pytest")
FINDING = "out-of-bounds write in kernel 'fill', line 1"
# No launch is awaited before the last test has ended.
SUITE = {
    "conftest.py": """
import pyopencl as cl
import pytest

@pytest.fixture(scope="session")
def fill():
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    kernel = cl.Program(queue.context, "kernel void fill(global int* x) { x[get_global_id(0)] = 1; }").build().fill
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 16)
    yield lambda count: kernel(queue, (count,), (1,), buffer)
    queue.finish()
""",
    "tests/test_fill.py": """
import pytest

@pytest.mark.parametrize("count", [3, 5, 4], ids=["short", "faulty", "whole"])
def test_fill(fill, count):
    fill(count)
""",
}
FAULTY = "tests/test_fill.py::test_fill[faulty]"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The plug-in and the command, laid out as the wheel installs them."""
    folder = tmp_path_factory.mktemp("site") / "my packages"
    shutil.copytree(ROOT / "python/clarion_tools", folder / "clarion_tools")
    (folder / "clarion").mkdir()
    (folder / "clarion/bin").symlink_to(BUILD / SETTINGS["CMAKE_INSTALL_BINDIR"])
    entry = re.search(r'entry-points.pytest11\]\n(\w+) = "(.*)"', (ROOT / "pyproject.toml").read_text())
    metadata = {
        "METADATA": f"Name: clarion\nVersion: {VERSION}\n",
        "entry_points.txt": entry.expand(r"[pytest11]\n\1 = \2"),
    }
    write(folder / f"clarion-{VERSION}.dist-info", metadata)
    return folder


@pytest.fixture
def project(site, tmp_path, monkeypatch):
    folder = tmp_path / "my project"
    write(folder, SUITE)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=":")
    return folder


def blamed(output):
    return re.findall(r"(?m)^FAILED (.*?) - ", output.partition("clarion check failed the run")[2])


def junit_failures(file):
    suite = ElementTree.parse(file).find("testsuite")
    failures = {case.get("name"): case.find("failure").get("message") for case in suite.iterfind("testcase[failure]")}
    assert int(suite.get("failures")) == len(failures)
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    assert int(suite.get("skipped")) == len(suite.findall("testcase/skipped"))
    return failures


def test_a_finding_fails_its_test(project):
    output = run(*PYTEST, "--clarion-check", "--junitxml=out.xml", status=66)
    assert f"FAILED {FAULTY} - {FINDING}" in output
    assert blamed(output) == [FAULTY]
    assert junit_failures("out.xml") == {"test_fill[faulty]": FINDING}

    output = run(*PYTEST, "--clarion-check", "--junitxml=out.xml", "-k", "not faulty")
    assert "no findings; 2 launches checked" in output
    assert junit_failures("out.xml") == {}


@pytest.mark.slow
def test_without_the_option_nothing_is_loaded(project):
    test = """
import os, sys
def test_plain():
    loaded = {name for name in sys.modules if name.startswith(("clarion", "numpy"))}
    assert loaded == {"clarion_tools", "clarion_tools.pytest_plugin"}
    assert "CLARION_CHECK_RUN" not in os.environ
"""
    write(project, {"test_plain.py": test})
    run(*PYTEST, "--noconftest", "test_plain.py")


@pytest.mark.slow
def test_options(project):
    ini = "[pytest]\naddopts = --clarion-check\nclarion_options = --numeric\n"
    write(project, {"pytest.ini": ini, "my rules": "clarion-suppressions 1\nkernel=fill\n"})
    assert "off: --races --uninit" in run(*PYTEST, "--", "tests", status=66)
    run(*PYTEST, "--clarion-options=--uninit --suppress 'my rules'", "--clarion-options=--json=a.json --sarif a.sarif")
    assert json.loads((project / "a.json").read_text())["checks_off"] == ["races"]
    assert "out-of-bounds" in (project / "a.sarif").read_text()
    for listing in ("--collect-only", "--help", "--fixtures", "--markers"):
        assert "clarion: " not in run(*PYTEST, listing)
    for options, message in {"--race-s": "--race-s", "'": "No closing quotation", "--json": "expected one"}.items():
        assert message in run(*PYTEST, f"--clarion-options={options}", status=4)


@pytest.mark.slow
def test_statuses(project):
    write(project, {"test_host.py": "def test_passes(): pass\ndef test_fails(fill): fill(4); assert False\n"})
    output = run(*PYTEST, "--clarion-check", "--junitxml=out.xml", "-k", "passes", status=1)
    assert blamed(output) == ["clarion-check"]
    assert "no OpenCL call was seen" in junit_failures("out.xml")["clarion-check"]
    assert "no OpenCL call was seen" in run(*PYTEST, "--clarion-options=--allow-empty", "-k", "passes")
    assert blamed(run(*PYTEST, "--clarion-check", "-k", "fails", status=1)) == []
    run(*PYTEST, "--clarion-check", "-k", "fails or faulty", status=66)
    run(*PYTEST, "--clarion-check", "-k", "nothing", status=5)
    run(*PYTEST, "--clarion-inside", status=4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "name", "source"),
    [
        ("test_a.py::test_f", "test_f", "@pytest.mark.xfail\ndef test_f(fill): fill(5); assert False"),
        ("test_a.py::test_f", "test_f", "@pytest.fixture\ndef bad(fill): fill(5)\ndef test_f(bad): pass"),
        (
            "test_a.py::TestC::test_f[a::b/<ü>]",
            "test_f[a::b/<ü>]",
            "class TestC:\n @pytest.mark.parametrize('x', ['a::b/<ü>'])\n def test_f(self, fill, x): fill(5)",
        ),
        (
            "clarion-check",
            "clarion-check",
            "import threading\ndef test_f(fill): t = threading.Thread(target=fill, args=[5]); t.start(); t.join()",
        ),
    ],
    ids=["xfail", "fixture", "class", "thread"],
)
def test_who_is_blamed(project, test, name, source):
    ini = "[pytest]\ndisable_test_id_escaping_and_forfeit_all_rights_to_community_support = true\n"
    write(project, {"test_a.py": f"import pytest\n{source}\n", "pytest.ini": ini})
    output = run(*PYTEST, "--clarion-check", "--junitxml=out.xml", "--junit-prefix=ci", "test_a.py", status=66)
    assert blamed(output) == [test]
    assert junit_failures("out.xml") == {name: FINDING}
    assert len(ElementTree.parse("out.xml").findall(".//testcase")) == (2 if test == "clarion-check" else 1)


@pytest.mark.slow
def test_xdist(project):
    output = run(*PYTEST, "--clarion-check", "-n", "2", "--junitxml=out.xml", status=66)
    assert "1 finding; 3 launches checked" in output
    assert junit_failures("out.xml") == {"test_fill[faulty]": FINDING}


@pytest.mark.slow
def test_ways_to_start(project):
    test = "import sys\ndef test_path(fill): fill(4); print('here:', {!r} in sys.path, sys.flags.dev_mode)\n"
    write(project, {"tests/test_path.py": test.format(str(project)), "tests/conftest.py": SUITE["conftest.py"]})
    (project / "conftest.py").unlink()
    write(project, {"bin/pytest": "import pytest\nraise SystemExit(pytest.console_main())\n"})
    options = "--clarion-check", "-s", "tests/test_path.py"
    assert "here: False False" in run(sys.executable, "bin/pytest", *options)
    assert "here: True True" in run(sys.executable, "-X", "dev", "-m", "pytest", *options)
    call = "import pytest; print('gave', int(pytest.main(['--clarion-check'], {})))"
    assert "gave 66" in run(sys.executable, "-c", call.format("None"))
    assert "gave 4" in run(sys.executable, "-c", call.format("[object()]"))


@pytest.mark.slow
def test_a_nested_run_has_its_own_verdict(project):
    test = """
import subprocess, sys
def test_nested(fill):
    fill(4)
    assert subprocess.run([sys.executable, "-m", "pytest", "--clarion-check", "tests"]).returncode == 66
"""
    write(project, {"test_nested.py": test})
    assert "no findings; 1 launch checked" in run(*PYTEST, "--clarion-check", "test_nested.py")


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["key", signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_still_reports(project, ending):
    test = "import time\ndef test_waits(fill):\n fill(5).wait(); print('waiting', flush=True); time.sleep(600)\n"
    write(project, {"test_waits.py": test})
    keyboard, terminal = pty.openpty()
    command = ["setsid", *(["--ctty"] if ending == "key" else []), *PYTEST, "--clarion-check", "-s", "test_waits.py"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as outer:
        assert any("waiting" in line for line in outer.stdout)
        if ending == "key":
            os.write(keyboard, b"\x03")
        else:
            outer.send_signal(ending)
        output = outer.stdout.read()
    os.close(keyboard)
    os.close(terminal)
    assert outer.returncode == 66, output
    assert blamed(output) == ["test_waits.py::test_waits"]
    assert ("ended by signal 15" if ending == signal.SIGTERM else "exited with status 2") in output

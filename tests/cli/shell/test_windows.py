"""What is particular to the command on Windows. Under Wine, Z: is the root of the Linux file system."""

import ctypes
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif("CLARION_UNDER_WINE" not in os.environ, reason="scripts/test-windows runs these")

SOURCE = '#include "рядом.h"\n#include <値.h>\nkernel void k(global const float* x, global float* y) {\n'


def windows_name(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def test_every_name_may_be_unicode(clarion, monkeypatch):
    for folder in ("ядро 核", "头文件"):
        Path(folder).mkdir()
    Path("ядро 核/🙂.cl").write_text(SOURCE + "y[get_global_id(0)] = A * x[get_global_id(0)] + B; }")
    Path("ядро 核/рядом.h").write_text("#define A 2\n")
    Path("头文件/値.h").write_text("#define B 1\n")
    os.rename("x.npy", "вход 入.npy")
    monkeypatch.setenv("CLARION_CACHE_DIR", windows_name("кэш 缓存"))

    clarion(r"build 'ядро 核\🙂.cl' -I 头文件 -o 二进制.bin")
    assert any(Path("кэш 缓存").iterdir())
    clarion("run 二进制.bin k --global 64 'вход 入.npy' out:выход出.npy --trace 跡.json")
    np.testing.assert_array_equal(np.load("выход出.npy"), 2 * np.arange(64) + 1)
    assert Path("跡.json").exists()

    Path("头文件/値.h").write_text("#define B 5\n")
    line = r"run 'ядро 核\🙂.cl' k -I 头文件 --global 64 'вход 入.npy' out:выход出.npy"
    assert "best: " in clarion(f"{line} --tune --evaluations 1").stdout
    np.testing.assert_array_equal(np.load("выход出.npy"), 2 * np.arange(64) + 5)

    shutil.copy("выход出.npy", "ожид待.npy")
    clarion(line.replace("out:выход出.npy", "inout:выход出.npy --expect ожид待.npy"))
    assert "'ожид待.npy' is a reference" in clarion(f"{line} --expect ожид待.npy --trace ожид待.npy", status=2).stderr

    Path("ядро 核/рядом.h").write_text("#error ошибка\n")
    Path("头文件/値.h").write_text("#error 错误\n")
    log = clarion(line, status=1).stderr
    assert "\nядро 核/рядом.h:1:2: error: ошибка\n    1 | #error ошибка" in f"\n{log}"
    assert "\n头文件/値.h:1:2: error: 错误" in log


def test_a_drive_letter_is_no_separator(run):
    run(f"add --global 64 'inout:{windows_name('x.npy')}:{windows_name('y.npy')}' '{windows_name('x.npy')}'")
    np.testing.assert_array_equal(np.load("y.npy"), 2 * np.arange(64))
    run(f"scale --global 64 x.npy 3 'out:{windows_name('y.npy')}:8,8'")
    np.testing.assert_array_equal(np.load("y.npy"), 3 * np.arange(64).reshape(8, 8))


def test_names_may_be_given_and_have_blanks(run):
    os.rename("x.npy", "b=c [1].npy")
    run("scale 'y=out:e f.npy:8,8' 'b=c [1].npy' --global 128/N -D N=2 a=-2")
    np.testing.assert_array_equal(np.load("e f.npy"), -2 * np.arange(64).reshape(8, 8))


def test_an_input_is_spared_in_any_case(refused):
    refused("scale --global 64 x.npy 2 out:X.NPY", 2, "is an input")


def test_lines_end_as_on_linux(clarion):
    assert "\r" not in clarion("devices").stdout


def test_ctrl_c_leaves_no_file(folder):
    Path("k.cl").write_text("#warning built\nkernel void k(global volatile int* x) { for (;;) *x = 1; }")
    before = set(folder.iterdir())
    command = [os.environ["CLARION_PROGRAM"], "run", "k.cl", "k", "--global", "1", "zeros", "--trace", "t.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        assert any("warning: built" in line for line in running.stderr)
        staged = set(folder.iterdir()) - before
        # To the main thread: Wine's handler crashes in one of the driver's.
        ctypes.CDLL(None).tgkill(running.pid, running.pid, signal.SIGINT)
    assert len(staged) == 1
    assert set(folder.iterdir()) == before


def test_a_candidate_that_hangs_is_stopped(clarion):
    Path("k.cl").write_text("kernel void k(global volatile int* x) { do *x = 1; while (HANG); }")
    table = clarion("run k.cl k --global 1 -D G=1 --local G zeros --tune --vary HANG=0,1").stdout
    assert "crashed: stopped after" in table
    assert table.endswith("best: -D HANG=0 --local G\n")


@pytest.mark.parametrize("line", ["check -- app", "profile -- app", "capture -o x -- app", "replay x", "blur", "idw"])
def test_a_command_that_needs_linux_says_so(clarion, line):
    assert clarion(line, status=1).stderr == f"clarion: 'clarion {line.split()[0]}' needs Linux\n"


@pytest.mark.parametrize("flag", ["--check", "--races", "--lines"])
def test_an_option_that_needs_linux_says_so(refused, flag):
    refused(f"scale --global 64 x.npy 2 out:y.npy {flag}", 1, f"{flag} needs Linux")

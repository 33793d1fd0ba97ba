import re
from pathlib import Path

import numpy as np
import pytest


def test_lists_a_binary_with_types_and_resources(clarion, binary):
    listing = clarion(f"build {binary}").stdout
    assert "scale(global const real* x, real a, global real* y)\n  real is float\n" in listing
    assert "  Item is a struct of 12 bytes\n" in listing
    assert "reverse(global float* x, local float* tile)\n  work-group:     exactly 8x1x1\n" in listing


@pytest.mark.not_under_wine("PoCL takes no -I with a blank, and Wine gives it no 8.3 name")
def test_errors_have_the_users_paths(clarion, on_pocl):
    Path("my headers").mkdir()
    Path("my headers/bad.h").write_text("#warning careful\n#define BAD nope\nint f(void) { return other; }\n")
    Path("src").mkdir()
    Path("src/k.cl").write_text('#include "bad.h"\nkernel void k(global int* x) {\n\t*x = BAD + N;\n}\n')
    Path("k.bin").write_text("earlier")
    done = clarion("build -I 'my headers' -DN=1 src/k.cl -o k.bin", status=1)
    assert sorted(re.findall(r"(?m)^(.+:\d+:\d+: \w+):", done.stderr)) == [
        "my headers/bad.h:1:2: warning",
        "my headers/bad.h:2:13: note",
        "my headers/bad.h:3:22: error",
        "src/k.cl:3:7: error",
    ]
    assert ("    3 | \t" if on_pocl else "") + "*x = BAD + N;\n" in done.stderr  # NVIDIA's compiler expands tabs.
    assert (done.stdout, Path("k.bin").read_text()) == ("", "earlier")


@pytest.mark.not_under_wine("its -I folder has a blank")
def test_a_header_keeps_its_name_where_the_working_directory_is_the_root(clarion):
    Path("my headers").mkdir()
    Path("my headers/bad.h").write_text("#error bad\n")
    Path("k.cl").write_text('#include "bad.h"\n')
    here = Path.cwd().relative_to("/")
    done = clarion(f"build -I '{here}/my headers' '{here}/k.cl'", status=1, cwd="/")
    assert f"{here}/my headers/bad.h:1:2: error" in done.stderr


def test_macros_keep_blanks_and_quotes_and_warnings_outlast_the_cache(clarion):
    Path("k.cl").write_text(
        "#warning mind\nkernel void k(global int* x) { local int t[SIZE];\n"
        "t[x[0]] = 1; barrier(CLK_LOCAL_MEM_FENCE); x[1] = t[ON]; }\n"
    )
    size = "0" if "PoCL 6.0" in clarion("devices --json").stdout else "4[0-4]"  # That one counts no local array.
    for _ in range(2):
        done = clarion("""build -DON -D 'SIZE=2 * sizeof("a  b")' k.cl""")
        assert done.stderr.count("k.cl:1:2: warning: mind") == 1
        assert re.search(rf"local memory: +{size} of", done.stdout)


def fnv1a(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value.to_bytes(8, "little")


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda data: data[:-100], "damaged or cut short"),
        (lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], "damaged or cut short"),
        (lambda data: b"", "not a Clarion binary"),
        (lambda data: (other := data[:24] + b"?" + data[25:-8]) + fnv1a(other), "built for another device"),
    ],
)
def test_refuses_a_spoilt_binary(clarion, binary, spoil, cause):
    Path("k.bin").write_bytes(spoil(binary.read_bytes()))
    assert cause in clarion("build k.bin", status=1).stderr


def test_a_binary_runs_under_any_name(clarion, binary):
    Path("kernels").symlink_to(binary)
    clarion("run kernels scale --global 64 x.npy 2 out:y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), 2 * np.arange(64))
    assert "already compiled" in clarion("build kernels -DN=1", status=2).stderr


def test_never_writes_over_source(clarion):
    source = Path("kernels.cl").read_text()
    Path("link").symlink_to("kernels.cl")
    assert "would replace the input" in clarion("build kernels.cl -o link", status=2).stderr
    assert "name for source" in clarion("build kernels.cl -o common.h", status=2).stderr
    Path("table.inc").write_text("1, 2, 3")
    assert "is no kernel binary" in clarion("build kernels.cl -o table.inc", status=2).stderr
    assert Path("kernels.cl").read_text() == source

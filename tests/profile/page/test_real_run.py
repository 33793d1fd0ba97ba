"""Both outputs of the command itself, for a kernel that really ran."""

import json
import os
import subprocess

import pytest
from samples import HOSTILE, SHOWN

SOURCE = b"""kernel void gather(global const float* in, global float* out) {
    const int i = get_global_id(0);  // %s
    out[i] = in[8 * i];
}
"""


@pytest.mark.skipif(os.environ.get("CLARION_WITH_CLANG") == "OFF", reason="--lines needs Clang")
def test_a_real_run(tab, programs, tmp_path):
    (tmp_path / "<b>.cl").write_bytes(SOURCE % HOSTILE)
    clarion = programs / "clarion"
    options = ["--lines", "--html", "page.html", "--trace", "trace.json", "--json", "report.json"]
    launch = ["run", "<b>.cl", "gather", "--global", "256", "--local", "64", "zeros:2048", "zeros", "--repeat", "2"]
    subprocess.run([clarion, "profile", *options, "--", clarion, *launch], cwd=tmp_path, check=True)

    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    launches = [event for event in events if event["name"] == "gather"]
    calls = {event["bind_id"]: event["name"] for event in events if event.get("flow_out")}
    assert [calls[each["bind_id"]] for each in launches] == ["clEnqueueNDRangeKernel"] * 3
    (kernel,) = json.loads((tmp_path / "report.json").read_text())["kernels"]
    assert sum(each["dur"] for each in launches) == pytest.approx(1000 * kernel["device_ms"], abs=0.01)

    tab.open(tmp_path / "page.html")
    assert "'<b>.cl'" in tab.texts("#command")[0]
    assert tab.texts(".listing .code")[1].endswith(f"// {SHOWN}")
    # Each of 3 launches has 8 warps, whose 32 floats could fit 4 sectors.
    assert tab.texts(".costly td")[:7] == ["3", "    out[i] = in[8 * i];", "global load", "24", "768", "96", "8.0×"]

    whole_run = tab.view()[1]
    tab.click("#kernels .link")
    assert tab.texts("#highlight-name") == ["gather: 3 calls"]
    tab.press("n", "w")
    assert tab.facts("#selection")["Queues"] == "gather"
    assert tab.view()[1] < whole_run

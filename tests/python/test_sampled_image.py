"""The example checks its own result."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples/sampled_image.py"


def test_the_manual_shows_it_whole():
    """And the manual's test runs that under `clarion check --all`."""
    assert f"```python\n{EXAMPLE.read_text()}```" in (ROOT / "docs/python-queues.md").read_text()


@pytest.mark.slow
@pytest.mark.skipif("CLARION" not in os.environ, reason="the command is not built")
def test_the_profiler_has_no_advice(tmp_path):
    profile = [os.environ["CLARION"], "profile", "--json", tmp_path / "report.json"]
    subprocess.run([*profile, "--", sys.executable, EXAMPLE], check=True, timeout=600)
    report = json.loads((tmp_path / "report.json").read_text())
    assert [(kernel["name"], kernel["launches"]) for kernel in report["kernels"]] == [("enlarge", 8)]
    assert report["advice"] == []

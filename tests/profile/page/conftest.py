"""CLARION_PROGRAM names the built command, and bench/ is on PYTHONPATH."""

import os
import subprocess
from pathlib import Path

import chromium
import pytest
from tab import Tab


@pytest.fixture(scope="session")
def programs():
    return Path(os.environ["CLARION_PROGRAM"]).parent


@pytest.fixture
def write(programs, tmp_path):
    """Gives the page and the trace of sample.cpp's profile, with these calls and commands."""

    def write(calls=(), commands=(), text=b"", most_slices=10**6):
        files = tmp_path / "page.html", tmp_path / "trace.json"
        rows = [("call", *call) for call in calls] + [("command", *command) for command in commands]
        subprocess.run(
            [programs / "profile_sample", *files, str(most_slices), *([] if text is None else [text])],
            input="\n".join(" ".join(map(str, row)) for row in rows).encode(),
            check=True,
        )
        return files

    return write


@pytest.fixture(scope="session")
def browser():
    if chromium.PROGRAM is None:
        pytest.skip("Chromium is not installed")
    browser = Tab()
    yield browser
    browser.close()


@pytest.fixture
def tab(browser):
    """Whatever a test does, the page must log nothing, throw nothing, and ask for no other file."""
    yield browser
    browser.await_frame()
    assert browser.events_of("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded") == []
    requests = [event["request"]["url"] for event in browser.events_of("Network.requestWillBeSent")]
    assert [url for url in requests if url != "data:,"] == [browser.evaluate("location.href")]

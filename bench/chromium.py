"""Headless Chromium, driven by its DevTools protocol over a pair of pipes. The page's tests use it too."""

import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

PROGRAM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
PATIENCE_SECONDS = 120


class Chromium:
    """One tab. `events` holds what it has reported since it opened its page."""

    def __init__(self) -> None:
        if PROGRAM is None:
            raise RuntimeError("Chromium is not installed")
        self.events: list[dict[str, Any]] = []
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # The protocol uses descriptors 3 and 4. Its sandbox does not start for root, or in most containers.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 <&- >&2', "sh", PROGRAM, "--headless", "--remote-debugging-pipe"]
            + ["--no-sandbox", "--disable-gpu", "--disable-background-networking", "--disable-dev-shm-usage"]
            + ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self._folder.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._unread = b""
        self._calls = 0
        self._session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self._process.communicate(timeout=PATIENCE_SECONDS)  # It ends when its pipe closes.
        self._folder.cleanup()

    def _receive(self) -> Any:  # noqa: ANN401
        assert self._process.stdout
        while b"\0" not in self._unread:
            is_ready = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)[0]
            if not is_ready or not (more := os.read(self._process.stdout.fileno(), 1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: object) -> Any:  # noqa: ANN401
        assert self._process.stdin
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": parameters} | self._session
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._calls:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def evaluate(self, expression: str) -> Any:  # noqa: ANN401
        """The value of some JavaScript, awaited if it is a promise."""
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def await_frame(self) -> None:
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def open(self, page: Path, width: int = 1280, height: int = 900) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self._receive()
        self.await_frame()

"""Runs pytest again under `clarion check`, and gives each finding to the test that caused it."""

from __future__ import annotations

import argparse
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ._pytest_frames import owner_of
from ._pytest_junit import Failure, add_failures
from .command import executable


def run_checked(config: pytest.Config) -> int:
    """Gives the exit status."""
    options, json_copy = _checker_options(config)
    try:
        checker = executable()
    except FileNotFoundError as error:
        raise pytest.UsageError(f"--clarion-check: {error}") from None
    if capture := config.pluginmanager.getplugin("capturemanager"):
        capture.suspend_global_capture(in_=True)  # For --pdb.

    with tempfile.TemporaryDirectory(prefix="clarion-pytest-") as folder:
        report_file = Path(folder, "report.json")
        command = [str(checker), "check", "--json", str(report_file), *options, "--", *_pytest_command(config)]
        status = _run(command, config.invocation_params.dir)
        if not report_file.exists():
            raise pytest.UsageError(f"--clarion-check: the checker gave no report, and the status {status}")
        report_bytes = report_file.read_bytes()

    report = json.loads(report_bytes)
    if failures := list(_failures_in(report)):
        _print(failures)
        if junit := config.getoption("xmlpath", None):
            add_failures(config.invocation_params.dir / os.path.expanduser(os.path.expandvars(junit)), failures)
    if json_copy:
        try:
            (config.invocation_params.dir / json_copy).write_bytes(report_bytes)
        except OSError as error:
            raise pytest.UsageError(f"--clarion-options: cannot write the file of --json: {error}") from None
    # If pytest found no tests or was interrupted, that says more than that nothing was checked.
    return status if report["findings"] else report["program_status"] or status


def _checker_options(config: pytest.Config) -> tuple[list[str], str | None]:
    """All but --json, which the plug-in needs for itself, and the file that this names."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--json")
    try:
        given = [word for text in config.option.clarion_options or () for word in shlex.split(text)]
        own, others = parser.parse_known_args([*config.getini("clarion_options"), *given])
    except (ValueError, argparse.ArgumentError) as error:
        raise pytest.UsageError(f"--clarion-options: {error}") from None
    return others, own.json


def _pytest_command(config: pytest.Config) -> list[str]:
    if config.invocation_params.plugins:
        raise pytest.UsageError("--clarion-check starts a new process, which pytest.main(plugins=...) cannot reach")
    arguments = list(config.invocation_params.args)
    # `pytest` and `python -m pytest` differ in sys.path, and the interpreter may have options.
    is_command = Path(sys.argv[0]).name in ("pytest", "py.test") or sys.argv[0].endswith("/pytest/__main__.py")
    if is_command and sys.argv[1:] == arguments:
        start = sys.orig_argv[1 : len(sys.orig_argv) - len(arguments)]
    else:
        start = ["-m", "pytest"]
    return [sys.executable, *start, "--clarion-inside", *arguments]


def _run(command: list[str], folder: Path) -> int:
    """Leaves signals to the checker, which ends the tests and still reports."""
    with subprocess.Popen(command, cwd=folder, env=os.environ) as checker:

        def pass_on(number: int, _frame: object) -> None:
            # The terminal sends a key's signal to the checker too.
            if number not in (signal.SIGINT, signal.SIGQUIT) or not _is_in_foreground():
                checker.send_signal(number)

        endings = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP)
        handlers = {number: signal.signal(number, pass_on) for number in endings}
        try:
            return checker.wait()
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def _is_in_foreground() -> bool:
    try:
        with open("/dev/tty", "rb") as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _failures_in(report: dict[str, Any]) -> Iterator[Failure]:
    for finding in report["findings"]:
        named: set[str | None] = set()
        for site in (finding, *finding["related"]):
            # The first place is the faulty call. The others, such as where a buffer was made, may be in any test.
            test = owner_of(frame["file"] or "" for place in site["places"][:1] for frame in place["stack"])
            if test not in named:
                named.add(test)
                yield Failure(test, _heading_of(site), _details_of(site))
    for message in report["failures"]:
        yield Failure(None, message, [])


def _heading_of(site: dict[str, Any]) -> str:
    kernel = f" in kernel '{site['kernel']}'" if site["kernel"] else ""
    line = f", line {site['line']}" if site["line"] else ""
    return f"{site['title']}{kernel}{line}"


def _details_of(site: dict[str, Any]) -> list[str]:
    places = [f"{place['role']} at {place['file']}:{place['line']}" for place in site["places"] if place["file"]]
    return [*site["message"].splitlines(), *places]


def _print(failures: list[Failure]) -> None:
    print(" clarion check failed the run ".center(80, "="))
    for failure in failures:
        print(f"FAILED {failure}")

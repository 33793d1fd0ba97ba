"""`pytest --clarion-check`. Every pytest run in the environment imports this, so the rest waits for the option."""

from __future__ import annotations

import argparse
import os

import pytest

# With one of these options, pytest runs no test.
_LISTINGS = "cacheshow collectonly help markers setupplan show_fixtures_per_test showfixtures version"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clarion", "checking OpenCL")
    group.addoption("--clarion-check", action="store_true", help="Run the tests under `clarion check`")
    group.addoption(
        "--clarion-options",
        action="append",
        metavar="OPTIONS",
        help="Options for the checker, as in --clarion-options='--races --uninit'. Implies --clarion-check.",
    )
    group.addoption("--clarion-inside", action="store_true", help=argparse.SUPPRESS)
    parser.addini("clarion_options", "Options for the checker whenever it runs", type="args")


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    """The checker has to be in a process from its start, so this pytest only starts another."""
    option = config.option
    if option.clarion_inside or not (option.clarion_check or option.clarion_options):
        return None
    if any(config.getoption(name, None) for name in _LISTINGS.split()):
        return None
    from ._pytest_run import run_checked

    return run_checked(config)


def pytest_configure(config: pytest.Config) -> None:
    if not config.option.clarion_inside:
        return
    # As in a worker of pytest-xdist on another machine.
    if "CLARION_CHECK_RUN" not in os.environ:
        raise pytest.UsageError("--clarion-check: this process is not under the checker, so its tests would not be")
    from . import _pytest_frames

    config.pluginmanager.register(_pytest_frames)

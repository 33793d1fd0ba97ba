"""Which test made an OpenCL call.

The checker keeps the Python frames of each call, and may learn of its fault much later. So each test runs below a
frame whose file name holds the test's ID. Reports do not show frames of generated code.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from types import FunctionType

import pytest


def _call(phase: Callable[[], None]) -> None:
    __tracebackhide__ = True
    phase()


def _below_frame(phase: Callable[[], None], test: str) -> Callable[[], None]:
    code = _call.__code__.replace(co_filename=f"<generated for {test}>")
    return FunctionType(code, globals(), argdefs=(phase,))


def owner_of(files: Iterable[str]) -> str | None:
    """The ID of the test that a stack with these files belongs to."""
    matches = (re.fullmatch("<generated for (.*)>", file, re.DOTALL) for file in files)
    return next((match[1] for match in matches if match), None)


def pytest_collection_finish(session: pytest.Session) -> None:
    for item in session.items:
        for phase in ("setup", "runtest"):
            setattr(item, phase, _below_frame(getattr(item, phase), item.nodeid))

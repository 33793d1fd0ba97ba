"""Makes a faulty call from each sort of frame, and prints the place that Python itself gives for each."""

import atexit
import ctypes
import functools
import sys
import threading

# A call through the first releases the GIL, and one through the second keeps it.
released, held = (kind("libOpenCL.so.1") for kind in (ctypes.CDLL, ctypes.PyDLL))
platform = ctypes.c_void_p()
released.clGetPlatformIDs(1, ctypes.byref(platform), None)
retain = released.clRetainContext


def here():
    """A handle, though not of a context."""
    frame = sys._getframe(1)
    print(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, sep=":", flush=True)
    return platform


def generator():
    yield
    retain(here())


class Größe:
    def __init__(self, is_faulty):
        if is_faulty:
            held.clRetainContext(here())

    def 測る(self):
        retain(here())


def at_exit():
    retain(here())


retain(here())
retain(here())
list(generator())
# The interpreter specialises a call that it makes often.
[Größe(turn == 999) for turn in range(1000)][0].測る()
functools.reduce(lambda *_: retain(here()), [1, 2])
thread = threading.Thread(target=lambda: retain(here()))
thread.start()
thread.join()
# Each of these is likely to get the address of the one before.
for number in range(6):
    exec(compile("\n" * (number % 3) + "retain(here())", f"cell{number // 3}-\U0001f600.py", "exec"))
atexit.register(at_exit)

"""Inputs for sample.cpp. A call is (start, end, thread, host line), and a command (start, end, queue, call, bytes)."""

import random

LAUNCH, UPLOAD, BUILD, PROFILER = 0, 1, 2, -1

# As it is given, and as it must be shown.
HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>&amp;\"'\\ \u2028 é\x1b[31m\u202e".encode() + b"\xff\xc3"
SHOWN = "</script><!--<script><img src=x onerror=alert(1)>&amp;\"'\\ \u2028 é\\x1b[31m\\xe2\\x80\\xae\\xff\\xc3"

# The second upload overlaps the kernel, on one queue.
CALLS = [(0, 1000, 0, BUILD), (1000, 1500, 0, PROFILER), (2000, 2400, 0, UPLOAD), (3000, 3400, 0, LAUNCH)]
CALLS += [(5000, 5400, 0, UPLOAD)]
COMMANDS = [(2200, 2900, 0, 2, 7000), (4000, 8000, 0, 3, 4096), (6000, 7000, 0, 4, 1000)]


def tangle(seed, count=300):
    """Slices in no order that touch, nest, cross and are empty. A command's bytes are its index."""
    rng = random.Random(seed)

    def interval(earliest):
        start = earliest + 7 * rng.randrange(40)
        return start, start + 7 * rng.choice([0, 1, 2, 5, 30])

    calls = [(*interval(7 * rng.randrange(count)), rng.randrange(3), rng.randrange(-1, 3)) for _ in range(count)]
    enqueues = [index for index, call in enumerate(calls) if call[3] in (LAUNCH, UPLOAD)]
    # Some commands seem to start before their calls, and some calls have several.
    commands = [
        (*interval(calls[call][0] - 21), 2 if calls[call][2] == 2 else rng.randrange(2), call, index)
        for index, call in enumerate(rng.choices(enqueues, k=count))
    ]
    return calls, commands

import json

import clarion
import numpy as np
import pytest
from support import refused

X = np.arange(12, dtype=np.float32)


def test_a_block_is_recorded_and_nothing_after_it(context, tmp_path):
    clarion.map("x * x", context.upload(X))
    with clarion.Profiler(context) as profiler:
        x = context.upload(X)
        assert [timing.name for timing in profiler.timings] == ["upload"]
        clarion.map("x * x", x).download()
    x.fill(0)

    upload, kernel, download = profiler.timings
    assert [(t.kind, t.name, t.nbytes) for t in (upload, download)] == [
        ("transfer", "upload", 48),
        ("transfer", "download", 48),
    ]
    assert kernel.kind == "kernel" and context.device.name in kernel.device and upload.start == 0
    assert profiler.total("kernel") == kernel.duration
    assert profiler.total() == pytest.approx(kernel.duration + profiler.total("transfer"))
    assert [line.split()[1] for line in str(profiler).splitlines()[2:]] == ["upload", kernel.name, "download"]
    profiler.save_trace(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events if event["ph"] == "X"] == ["upload", kernel.name, "download"]


def test_two_queues_of_one_context_are_recorded_once(context):
    queue = context.new_queue()
    with clarion.Profiler(clarion.DeviceGroup([context, queue])) as profiler:
        context.upload(X)
        queue.upload(X[:1])
    assert [timing.nbytes for timing in profiler.timings] == [48, 4]


def test_an_error_leaves_what_came_before_it(context):
    with pytest.raises(KeyError), clarion.Profiler() as profiler:
        context.upload(X)
        raise KeyError
    assert len(profiler.timings) == 1


def test_mistakes_are_explained():
    profiler = clarion.Profiler()
    with refused("with clarion.Profiler()"):
        profiler.total()
    with profiler, refused("recording already"), profiler:
        pass
    with refused("'kernel', 'transfer' or None"):
        profiler.total("kernels")

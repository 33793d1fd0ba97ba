"""The rules by which Perfetto reads a trace: a thread's slices must not cross, and an arrow must lead forwards."""

import json
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import pairwise

import pytest
from samples import CALLS, COMMANDS, HOSTILE, SHOWN, tangle

FUNCTIONS = ["clEnqueueNDRangeKernel", "clEnqueueWriteBuffer", "clBuildProgram", "profiler"]
QUEUES = [(7, "Queue 1 on device"), (7, "Queue 2 on device"), (9, "Queue 1 on other")]


def read(trace):
    """The slices, each with its times in nanoseconds and its track's name; and the names of the processes."""
    events = json.loads(trace.read_text(), parse_float=Decimal)["traceEvents"]
    names = {(each["name"], each["tid"]): each["args"]["name"] for each in events if each["ph"] == "M"}
    assert all(names.values())
    slices = [event for event in events if event["ph"] != "M"]
    for each in slices:
        each |= {"start": 1000 * each["ts"], "end": 1000 * (each["ts"] + each["dur"])}
        each["track"] = names["thread_name", each["tid"]]
    return slices, [name for (what, _), name in names.items() if what == "process_name"]


@pytest.mark.parametrize("seed", range(5))
def test_every_slice_is_kept_apart_and_every_command_has_its_arrow(write, seed):
    calls, commands = tangle(seed)
    slices, _ = read(write(calls, commands)[1])

    lanes = defaultdict(list)
    for each in sorted(slices, key=lambda each: each["start"]):
        lanes[each["tid"]].append(each)
    for lane in lanes.values():
        assert len({each["pid"] for each in lane}) == 1
        assert all(first["start"] < first["end"] <= second["start"] for first, second in pairwise(lane))

    def drawn(call):
        return call[0], max(call[1], call[0] + 1), FUNCTIONS[call[3]]

    on_host = [each for each in slices if "flow_in" not in each]
    assert Counter((each["start"], each["end"], each["name"]) for each in on_host) == Counter(map(drawn, calls))
    sources = [each for each in on_host if each.get("flow_out")]
    source_of = {each["bind_id"]: each for each in sources}
    assert len(source_of) == len(sources) == len({command[3] for command in commands})

    on_device = sorted((each for each in slices if "flow_in" in each), key=lambda each: each["args"]["bytes"])
    for each, (start, end, queue, call, _) in zip(on_device, commands, strict=True):
        source = source_of[each["bind_id"]]
        assert (source["start"], source["end"], source["name"]) == drawn(calls[call])
        assert each["start"] == max(start, source["start"] + 1)
        assert each["end"] - each["start"] == max(end - start, 1)
        assert (each["pid"], each["track"].split(",")[0]) == QUEUES[queue]
        assert (each["name"], each["cat"]) == [("add", "kernels"), ("upload", "transfers")][calls[call][3]]
        assert each["args"]["host line"] == source["args"]["host line"]

    for queue in QUEUES:
        own = [each for each in on_device if (each["pid"], each["track"].split(",")[0]) == queue]
        most_at_once = max(sum(other["start"] <= each["start"] < other["end"] for other in own) for each in own)
        assert len({each["tid"] for each in own}) == most_at_once


def test_names_stay_text(write):
    slices, processes = read(write(CALLS, COMMANDS, HOSTILE)[1])
    (kernel,) = (each for each in slices if each["cat"] == "kernels" and "flow_in" in each)
    assert processes == [f"program{SHOWN}"]
    assert (kernel["name"], kernel["track"]) == (f"add{SHOWN}", f"Queue 1 on device{SHOWN}")
    assert kernel["args"] == {"host line": f"a.c:9{SHOWN}", "bytes": 4096}


def test_an_empty_trace_is_valid(write):
    assert read(write(text=None)[1]) == ([], [])

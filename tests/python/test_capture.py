import shutil
from pathlib import Path

import clarion
import numpy as np
import pytest

VERSION_1 = Path(__file__).parents[1] / "cases/capture/version1"


def test_arguments_come_in_their_own_types():
    capture = clarion.Capture(VERSION_1)
    scale, _, total, shift, triple, _ = capture.launches
    assert (scale.kernel, scale.global_size, scale.local_size, scale.offset) == ("scale", (64,), (8,), (8,))
    assert scale["by"].value == 2.5 and scale["by"].value.dtype == np.float32
    assert np.array_equal(scale["in"].before, np.arange(256, dtype=np.float32))
    assert np.array_equal(scale["out"].after[8:72], 2.5 * np.arange(8, 72) + 3)
    assert total[0].after.tolist() == [[124, 1], [316, 1], [508, 1], [700, 1]]
    assert total["ramp"].value.view(np.int32).tolist() == [5, 3]
    assert [argument.kind for argument in total.arguments] == ["pointer", "null", "local", "value"]
    assert np.array_equal(shift["in"].before, np.arange(96).reshape(4, 6, 4))
    assert triple.local_size is None and triple.units[1].macros == {"FACTOR": "3"}
    assert len(capture.omissions) == 1
    with pytest.raises(AttributeError, match="no 'before'"):
        _ = scale["by"].before
    with pytest.raises(KeyError, match="no argument 'x'"):
        scale["x"]


def test_a_source_builds_alone():
    launch = clarion.Capture(VERSION_1).launches[1]
    out = launch["out"].before
    clarion.Context().build(launch.units[0].source).kernel(launch.kernel)(64, out, out.copy(), launch["by"].value)
    assert np.array_equal(out, launch["out"].after)


def test_damage_is_refused(tmp_path):
    with pytest.raises(clarion.Error, match="no manifest.json"):
        clarion.Capture(tmp_path)
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.glob("data/*"):
        path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    with pytest.raises(clarion.Error, match="does not match its hash"):
        _ = clarion.Capture(tmp_path).launches[0]["in"].before

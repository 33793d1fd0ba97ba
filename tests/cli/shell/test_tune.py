import re
from pathlib import Path

import numpy as np
import pytest

# Every faulty way is far quicker than the slow one.
SOURCE = """
kernel void twice(global float* x) {
    const size_t i = get_global_id(0);
#if WAY == 1
    for (volatile int wait = 0; wait < 100000; ++wait) {}
#elif WAY == 3
    if (i == 5) return;
#elif WAY == 4
#error not this way
#elif WAY == 5
    x[i + (1L << 45)] = 0;
#elif WAY == 6
    x[get_global_size(0)] = 0;
#endif
    x[i] *= get_local_size(0) == 32 ? 3 : 2;
}
"""


@pytest.fixture
def tune(clarion, monkeypatch):
    monkeypatch.setenv("CLARION_NO_CACHE", "1")
    Path("twice.cl").write_text(SOURCE)
    return lambda line, status=0: clarion(f"run twice.cl twice --global 64 --tune {line}", status)


def rows_of(table):
    return dict(re.findall(r"(?m)^(-.*?|\(no flags\))  +(.*)$", table))


def test_a_faulty_variant_never_wins(tune):
    done = tune("inout:x.npy --vary WAY=3,4,5,6,1 -D WAY=1 -D G=16 --local G --repeat 2")
    rows = list(rows_of(done.stdout).values())
    assert re.fullmatch(r"[\d.]+ +1.00", rows[0])
    assert rows[1].startswith("wrong: 'x': 1 of 64 values differ; first at index 5")
    assert re.match(r"does not build: twice.cl:9:2: error: not this way", rows[2])
    assert rows[3].startswith("crashed")
    assert rows[4].startswith("wrong: twice() wrote past the end")
    assert done.stdout.endswith("\nbest: -D WAY=1 --local G\n")
    np.testing.assert_array_equal(np.load("x.npy"), 2 * np.arange(64))


def test_group_sizes_against_a_reference_that_the_untuned_launch_misses(tune):
    np.save("wanted.npy", 2 * np.arange(64))
    done = tune("x.npy -D WAY=2 --local 32 --expect wanted.npy")
    rows = rows_of(done.stdout)
    assert list(rows) == ["--local 32", "--local 16", "--local 64"]
    assert rows.pop("--local 32").startswith("wrong")
    assert float(rows[done.stdout.split("best: ")[1].strip()]) == min(map(float, rows.values()))


@pytest.mark.slow
def test_no_winner_is_a_failure(tune):
    done = tune("inout:x.npy:y.npy -D WAY=3 -D G=16 --local G --expect x.npy", status=1)
    assert "best" not in done.stdout
    assert "no candidate gave the expected result" in done.stderr
    assert "twice.cl:9:2: error" in tune("inout:x.npy:y.npy --vary WAY=4,1", status=1).stderr
    assert not Path("y.npy").exists()


@pytest.mark.slow
def test_a_budget_keeps_to_the_constraints(tune):
    values = ",".join(map(str, range(40)))
    line = f"x.npy -D WAY=2 -D G=16 --local G --vary A={values} --vary B={values}"
    assert "1600 combinations are over the limit of 1024" in tune(line, status=2).stderr
    done = tune(f"{line} --where A+B==G --where A>2 --evaluations 3 --seed 5")
    tried = [tuple(map(int, re.findall(r"\d+", flags))) for flags in rows_of(done.stdout)]
    assert tried[0] == (3, 13)
    assert [a + b for a, b in tried] == [16] * 3
    assert "tried 3 candidates, with 3 of the 14 combinations" in done.stderr
    assert len(rows_of(tune(f"{line} --budget 0").stdout)) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--vary A=1,2 --where A=1", "--where: 'A=1': expected one of"),
        ("--vary A=1,2 --where B>1", "--where: a constraint uses 'B'"),
        ("--vary A=1,2 --where A>2", "--where: no combination"),
        ("--where 1", "--where is for the macros of --vary"),
        ("--budget 2m", "--budget: expected a number"),
        ("--evaluations 0", "--evaluations: expected a whole number from 1"),
        ("--seed 1", "--seed is for --budget or --evaluations"),
    ],
)
def test_bad_tuning_options(tune, line, message):
    assert message in tune(f"x.npy {line}", status=2).stderr


@pytest.mark.slow
@pytest.mark.not_under_wine("the crash is in a Unix thread of the driver, and is no Windows exception")
def test_a_crash_outside_tuning_is_explained(clarion, folder, on_pocl):
    Path("twice.cl").write_text(SOURCE)
    done = clarion("run twice.cl twice --global 64 --local 16 -D WAY=5 out:y.npy --trace t.json", status=1)
    if on_pocl:
        assert done.stderr == (
            "clarion: the launch crashed, most likely on an access out of bounds; add --check to find it\n"
        )
    else:  # On a GPU the process lives, and the driver gives a status.
        assert any(words in done.stderr for words in ("the launch crashed", "CL_", "outside its memory"))
    assert {file.name for file in folder.iterdir()} == {"twice.cl", "kernels.cl", "x.npy"}

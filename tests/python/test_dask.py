import os
import signal
from collections import Counter
from itertools import pairwise

import clarion
import clarion.dask
import cloudpickle
import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster, get_worker, wait
from numpy.testing import assert_allclose, assert_array_equal
from support import BORDERS, output_of, plain_blur, plain_idw, refused

RANDOM = np.random.default_rng(6)
IMAGE = RANDOM.integers(0, 256, (14, 17, 2), np.uint8)
POINTS, VALUES, TARGETS = RANDOM.random((40, 2)), RANDOM.random((40, 2)), RANDOM.random((9, 7, 2))


@pytest.fixture(autouse=True)
def in_this_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def random_chunks(size):
    """Uneven, and now and then empty."""
    return tuple(int(b - a) for a, b in pairwise([0, *sorted(RANDOM.integers(0, size + 1, RANDOM.integers(4))), size]))


@pytest.mark.parametrize("border", BORDERS)
def test_any_chunks_and_any_radius_give_the_plain_result(border):
    for radius_y, radius_x in [(0, 2), (2, 2), (3, 2), (5, 6), (13, 2), (2, 16), (40, 37)]:
        for height, width in [(14, 17), (14, 17), (1, 17), (3, 2)]:
            image = IMAGE[:height, :width]
            chunked = da.from_array(image, (random_chunks(height), random_chunks(width), 1))
            result = clarion.dask.blur(chunked, radius_y, radius_x=radius_x, border=border)
            assert result.chunks == (*chunked.chunks[:2], (2,)) and result.dtype == np.uint8
            assert_array_equal(result.compute(), plain_blur(image, radius_y, radius_x, border))
    weighted = clarion.dask.blur(da.from_array(IMAGE, (5, 1, 1)), 2, border=border, alpha="weighted")
    assert_array_equal(weighted.compute(), plain_blur(IMAGE, 2, border=border, weighted=True))


def test_floats_keep_their_bound():
    image = RANDOM.random((9, 13), np.float32)
    assert_allclose(clarion.dask.blur(da.from_array(image, 4), 2).compute(), plain_blur(image, 2), rtol=0, atol=1e-6)


def test_a_block_needs_only_its_neighbours():
    def block(block_id):
        made.append(block_id)
        return np.ones((4, 4), np.float32)

    made = []
    image = da.map_blocks(block, chunks=((4,) * 9,) * 2, meta=np.empty((0, 0), np.float32))
    clarion.dask.blur(image, 2, border="wrap").blocks[0, 4].compute()
    assert sorted(made) == [(y, x) for y in (0, 1, 8) for x in (3, 4, 5)]


def test_interpolation_follows_the_targets_chunks():
    result = clarion.dask.idw(da.from_array(POINTS, 7), VALUES, da.from_array(TARGETS, (4, 5, 1)))
    assert result.chunks == ((4, 4, 1), (5, 2), (2,))
    assert_allclose(result.compute()[..., 1], plain_idw(POINTS, VALUES[:, 1], TARGETS), rtol=0, atol=1e-5)

    gaps = np.ma.masked_less(VALUES[:, 0], 0.5)
    result = clarion.dask.idw(POINTS, gaps, TARGETS[0], chunks=3)
    assert result.chunks == ((3, 3, 1),)
    assert_allclose(result, plain_idw(POINTS[~gaps.mask], gaps.compressed(), TARGETS[0]), rtol=0, atol=1e-5)

    assert clarion.dask.idw(POINTS, VALUES, TARGETS[0, 0]).compute().shape == (2,)

    some = da.from_array(TARGETS[0], 3)
    result = clarion.dask.idw(POINTS, VALUES[:, 0], some[some[:, 0] > 0.5])
    assert_allclose(result.compute(), plain_idw(POINTS, VALUES[:, 0], TARGETS[0][TARGETS[0, :, 0] > 0.5]), atol=1e-5)


def test_a_grid_in_chunks_breaks_ties_as_the_whole_one_does():
    corners = np.stack(np.meshgrid(np.arange(8) * 0.1, np.arange(8) * 0.1), -1).reshape(-1, 2)
    job = (corners, np.arange(64), clarion.Grid(0, 0, 0.7, 0.7, 7, 7))
    result = clarion.dask.idw(*job, neighbors=1, chunks=(3, 2))
    assert result.numblocks == (3, 4)
    assert_allclose(result.compute(), clarion.idw(*job, neighbors=1), rtol=0, atol=1e-3)


def test_mistakes_are_explained(context):
    image = da.from_array(IMAGE, 5)
    with refused("astype()"):
        clarion.dask.blur(image.astype(np.int64))
    with refused("'radius' must be 0 to"):
        clarion.dask.blur(image, -1)
    with refused("compute_chunk_sizes"):
        clarion.dask.blur(image[image[:, 0, 0] > 9])
    with refused("a name or an index"):
        clarion.dask.blur(image, device=context)
    with refused("(40,) or (40, columns)"):
        clarion.dask.idw(POINTS, VALUES[1:], TARGETS)
    with refused("power is -1"):
        clarion.dask.idw(POINTS, VALUES, TARGETS, power=-1)
    with refused("masked"):
        clarion.dask.idw(POINTS, VALUES, list(np.ma.masked_less(TARGETS[0], 0.5))).compute()


def test_a_client_needs_no_driver(tmp_path):
    script = """
        import numpy as np, clarion, clarion.dask
        print(clarion.dask.blur(np.zeros((4, 5), np.uint8)).size)
        print(clarion.dask.idw([[0, 0]], [1], clarion.Grid(0, 0, 1, 1, 3, 2)).size)
        try:
            clarion.devices()
        except clarion.Error as error:
            print(error.status)
    """
    assert output_of(script, OCL_ICD_VENDORS=f"{tmp_path}/") == ["20", "6", "-1001"]


@pytest.fixture
def client():
    settings = {"n_workers": 2, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with (
        dask.config.set({"distributed.scheduler.active-memory-manager.start": False}),
        LocalCluster(**settings, scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False}) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.slow
def test_a_cluster_gets_the_samples_once_and_outlives_a_worker(client, tmp_path):
    points, values = RANDOM.random((5000, 2)), RANDOM.random(5000)
    targets = RANDOM.random((24 * 30, 2))
    expected = plain_idw(points, values, targets)

    def task_sizes(dask_scheduler):
        return [len(cloudpickle.dumps(task.run_spec)) for task in dask_scheduler.tasks.values()]

    def traffic(dask_worker):
        fetched = Counter(key for transfer in dask_worker.transfer_incoming_log for key in transfer["keys"])
        counts = clarion.Context().setup_counts()
        return fetched, dask_worker.state.executed_count, counts.programs_compiled + counts.programs_loaded

    # The targets are made on both workers, so both interpolate.
    workers = list(client.scheduler_info()["workers"])
    made = [client.submit(np.copy, part, workers=[workers[n % 2]]) for n, part in enumerate(np.split(targets, 24))]
    chunked = da.concatenate([da.from_delayed(part, (30, 2), float) for part in made])
    job = client.compute(clarion.dask.idw(points, values, chunked))
    assert_allclose(job.result(), expected, rtol=0, atol=1e-5)
    assert sum(size > values.nbytes for size in client.run_on_scheduler(task_sizes)) == 2  # Points and values.
    for fetched, tasks, programs in client.run(traffic).values():
        assert tasks > 12 and max(fetched.values(), default=1) == 1 and programs <= 2
    del made, chunked, job

    def last_words(block, block_id):
        """Half-way through, the first worker to get there dies with all that it holds."""
        if block_id[0] >= 3 and len(get_worker().data) > 0:
            try:
                (tmp_path / "stopped").touch(exist_ok=False)
            except FileExistsError:
                return block
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    before = set(client.run(os.getpid).values())
    values_at = clarion.dask.idw(points, values, targets, chunks=120).map_blocks(last_words, dtype=float)
    blurred = clarion.dask.blur(da.from_array(IMAGE, (3, 9, 2)), 2, border="wrap").map_blocks(
        last_words, dtype=np.uint8
    )
    results = client.compute([values_at, blurred])
    wait(results)
    assert_allclose(results[0].result(), expected, rtol=0, atol=1e-5)
    assert_array_equal(results[1].result(), plain_blur(IMAGE, 2, border="wrap"))
    assert len(before - set(client.run(os.getpid, on_error="ignore").values())) == 1


def test_missing_samples_are_left_out_across_chunks():
    heights = np.random.default_rng(4).integers(-3, 40, (11, 13)).astype(np.int16)
    result = clarion.dask.blur(da.from_array(heights, 4), 2, nodata=-3).compute()
    assert_array_equal(result, clarion.blur(heights, 2, nodata=-3), strict=True)

    masked = np.ma.array(heights, mask=heights < 0, fill_value=-7)
    result = clarion.dask.blur(da.from_array(masked, 4), 2).compute()
    assert_array_equal(result.filled(), clarion.blur(masked, 2).filled(), strict=True)

"""The files of cases/rasters, and the public TIFFs that libvips misreads."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from raster_files import CASES, DATA, assert_samples, meaning, means, read

NAMES = [line.split("\t")[0] for line in (CASES / "index.tsv").read_text().splitlines()[1:]]


def structure(name, item):
    return gdal.Open(str(name)).GetMetadataItem(item, "IMAGE_STRUCTURE")


@pytest.mark.parametrize("name", NAMES)
def test_samples_and_meaning(blur, name):
    stem = Path(name).stem
    for file in CASES.glob(f"{stem}.*"):
        shutil.copy(file, ".")
    assert "warning" not in blur(f"{name} -o {stem}.tif --validate")
    expected = np.load(f"{stem}.expected.npy")
    if name.endswith(".exr"):
        assert_samples(read(f"{stem}.tif"), np.moveaxis(expected, 2, 0))
        return
    assert_samples(read(name), expected)
    assert repr(meaning(name)) == repr(meaning(CASES / name)) or name == "sidecars.tif"
    assert structure(name, "MINISWHITE") == structure(CASES / name, "MINISWHITE")


def test_sidecars_move_into_the_file(blur):
    for file in CASES.glob("sidecars.t*"):
        shutil.copy(file, ".")
    assert blur("sidecars.tif -o sidecars.tif", GDAL_PAM_ENABLED="NO", GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR") == ""
    assert list(Path().iterdir()) == [Path("sidecars.tif")]
    result = meaning("sidecars.tif")
    assert result["geoTransform"] == [500_000, 30, 0, 5_700_000, 0, -30]
    assert result["bands"][0]["noDataValue"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["caspian.tif", "strike.tif", "minisblack-2c-8b-alpha.tiff"])
def test_public_tiffs(blur, name):
    source = DATA / "tiff" / name
    if not source.exists():
        pytest.skip(f"{source} is absent")
    assert blur(f"{source} -o out.tif") == ""
    expected = means(read(source))
    assert read("out.tif").dtype == expected.dtype
    np.testing.assert_allclose(read("out.tif"), expected, rtol=0, atol=1e-12 * np.abs(expected).max())

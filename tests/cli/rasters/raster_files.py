"""Files made and read without Clarion, and the mean of 3 x 3 in NumPy."""

import struct
import zlib
from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array, osr

CASES = Path(__file__).parents[2] / "cases/rasters"
DATA = Path(__file__).parents[4] / "shared/data/images"
PLACE = (500_000.0, 30.0, 0.0, 5_700_000.0, 0.0, -30.0)


def noise(shape, dtype="u1", seed=1):
    return np.random.default_rng(seed).uniform(10, 120, shape).astype(dtype)


def means(samples, missing=False):
    """Over the last two axes, mirrored. Missing samples stay, and count in no mean."""
    valid = ~np.broadcast_to(missing, samples.shape)

    def sums(planes):
        padded = np.pad(planes, [(0, 0)] * (planes.ndim - 2) + [(1, 1), (1, 1)], "reflect")
        return np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (-2, -1)).sum((-2, -1))

    mean = sums(np.where(valid, samples, 0).astype(float)) / np.maximum(sums(valid), 1)
    rounded = mean if samples.dtype.kind == "f" else np.floor(mean + 0.5)
    return np.where(valid, rounded.astype(samples.dtype), samples)


def assert_samples(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(actual, expected, rtol={"float32": 2e-6, "float64": 1e-13}.get(actual.dtype.name, 0))


def create(name, samples, *options, placed=True, driver="GTiff"):
    """From (bands, rows, columns) or one plane. The file is complete once the result is dropped."""
    planes = samples.reshape(-1, *samples.shape[-2:])
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(samples.dtype)
    raster = gdal.GetDriverByName(driver).Create(name, *planes.shape[:0:-1], len(planes), kind, list(options))
    for index, plane in enumerate(planes):
        raster.GetRasterBand(index + 1).WriteArray(plane)
    if placed:
        system = osr.SpatialReference()
        system.ImportFromEPSG(32631)
        raster.SetSpatialRef(system)
        raster.SetGeoTransform(PLACE)
    return raster


def read(name):
    """(pages, bands, rows, columns), without the axes of one page or one band."""
    raster = gdal.Open(str(name))
    pages = [page for page, _ in raster.GetSubDatasets()]
    return np.stack([read(page) for page in pages]) if pages else raster.ReadAsArray()


def meaning(name):
    """All that GDAL says of a raster but its samples and their layout."""
    info = gdal.Info(str(name), format="json", allMetadata=True)
    for key in ("description", "files", "driverShortName", "driverLongName", "stac"):
        info.pop(key, None)
    for domain in ("IMAGE_STRUCTURE", "DERIVED_SUBDATASETS", "SUBDATASETS"):
        info["metadata"].pop(domain, None)
    for band in info["bands"]:
        del band["block"]
    return info


def write_tiff(name, samples, tags=None, pages=1):
    """One directory in the samples' byte order, before `pages` planes. Tags are numbers or bytes."""
    order = ">" if samples.dtype.byteorder == ">" else "<"
    height, width = samples.shape[-2:]
    start = 4096
    layout = {256: width, 257: height, 258: 8 * samples.itemsize, 262: 1, 273: start, 279: samples.nbytes // pages}
    tags = layout | {339: "uif".index(samples.dtype.kind) + 1} | (tags or {})
    entries, values = b"", b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, int):
            entries += struct.pack(order + "HHII", tag, 4, 1, value)
            continue
        kind = 3 if isinstance(value, np.ndarray) else 2 if value.find(b"\0") == len(value) - 1 else 1
        entries += struct.pack(order + "HHII", tag, kind, len(value), 512 + len(values))
        values += bytes(value) + bytes(len(value) % 2)
    head = (b"MM" if order == ">" else b"II") + struct.pack(order + "HIH", 42, 8, len(tags)) + entries
    Path(name).write_bytes((head.ljust(512, b"\0") + values).ljust(start, b"\0") + samples.tobytes())


def png_chunks(name):
    data, chunks, at = Path(name).read_bytes(), [], 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        chunks.append((data[at + 4 : at + 8].decode(), data[at + 8 : at + 8 + size]))
        at += size + 12
    return chunks


def write_png(name, grey, **chunks):
    header = struct.pack(">IIBBBBB", *grey.shape[::-1], 8, 0, 0, 0, 0)
    pixels = zlib.compress(np.pad(grey, [(0, 0), (1, 0)]).tobytes())
    data = b"\x89PNG\r\n\x1a\n"
    for kind, body in {"IHDR": header, **chunks, "IDAT": pixels, "IEND": b""}.items():
        data += (
            struct.pack(">I", len(body)) + kind.encode() + body + struct.pack(">I", zlib.crc32(kind.encode() + body))
        )
    Path(name).write_bytes(data)

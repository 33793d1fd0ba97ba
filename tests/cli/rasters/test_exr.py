"""OpenEXR files, which are written and read here in the format's uncompressed form."""

import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from raster_files import assert_samples, create, means, noise, read

TYPES = ["<u4", "<f2", "<f4"]


def header_of(channels, left, top, name):
    height, width = next(iter(channels.values())).shape
    listing = b"".join(
        key.encode() + struct.pack("<xi4xii", TYPES.index(channels[key].dtype.str), 1, 1) for key in sorted(channels)
    )
    attributes = {
        "channels chlist": listing + b"\0",
        "compression compression": b"\0",
        "dataWindow box2i": struct.pack("<4i", left, top, left + width - 1, top + height - 1),
        "displayWindow box2i": struct.pack("<4i", 0, 0, 10, 8),
        "lineOrder lineOrder": b"\0",
        "pixelAspectRatio float": struct.pack("<f", 1),
        "screenWindowCenter v2f": bytes(8),
        "screenWindowWidth float": struct.pack("<f", 1),
        "owner string": b"A. Lighter",
        "name string": name.encode(),
        "type string": b"scanlineimage",
        "chunkCount int": struct.pack("<i", height),
    }
    return b"".join(
        key.replace(" ", "\0").encode() + struct.pack("<xi", len(value)) + value for key, value in attributes.items()
    )


def write_exr(name, *parts, left=0, top=0):
    """Each part is a dictionary of channels."""
    several = len(parts) > 1
    head = struct.pack("<ii", 20000630, 2 | several << 12)
    head += b"".join(header_of(part, left, top, f"part{i}") + b"\0" for i, part in enumerate(parts)) + b"\0" * several
    lines = []
    for index, part in enumerate(parts):
        for y, rows in enumerate(zip(*(part[key] for key in sorted(part)), strict=True)):
            samples = b"".join(row.tobytes() for row in rows)
            lines.append(struct.pack("<i", index) * several + struct.pack("<ii", top + y, len(samples)) + samples)
    places = len(head) + 8 * len(lines) + np.cumsum([0, *map(len, lines[:-1])])
    Path(name).write_bytes(head + places.astype("<u8").tobytes() + b"".join(lines))


def lines_of(name, *parts):
    """The channels of a file that is laid out as `parts` are, from its end."""
    prefix = [("place", "<i4", 2 + (len(parts) > 1))]
    data, found = Path(name).read_bytes(), []
    for part in reversed(parts):
        line = np.dtype(prefix + [(key, part[key].dtype, part[key].shape[1]) for key in sorted(part)])
        size = line.itemsize * len(next(iter(part.values())))
        found.insert(0, np.frombuffer(data[-size:], line))
        data = data[:-size]
    return found


def test_parts_channels_types_and_windows_are_kept(blur, refused):
    beauty = {key: noise((9, 11), "f2", seed) for seed, key in enumerate("RGB")}
    beauty |= {"A": np.zeros((9, 11), "f2"), "Z": noise((9, 11), "f4") * 1e5}
    extra = {"normal.X": noise((4, 6), "f4") * 1e-9}
    write_exr("in.exr", beauty, extra, left=-3, top=5)
    said = blur("in.exr -o out.tif")
    assert "warning: the naming of channels" in said
    assert "warning: the display window" in said
    assert_samples(read("GTIFF_DIR:1:out.tif"), means(np.stack([beauty[key].astype("f4") for key in "RGBAZ"])))
    refused("in.exr -o out.png", "2 pages")

    assert blur("in.exr -o in.exr") == ""
    for part, lines in zip((beauty, extra), lines_of("in.exr", beauty, extra), strict=True):
        assert lines["place"][0][1] == 5
        for key, samples in part.items():
            assert_allclose(lines[key], means(samples), rtol=1e-3 if samples.itemsize == 2 else 2e-6)
    result = Path("in.exr").read_bytes()
    assert result.count(b"A. Lighter") == 2
    assert struct.pack("<4i", -3, 5, 7, 13) in result


@pytest.mark.slow
def test_from_other_formats(clarion, blur, refused):
    colours = noise((4, 9, 11), "f4") / 120
    create("light.tif", colours, "PHOTOMETRIC=RGB", "ALPHA=PREMULTIPLIED", placed=False)
    assert blur("light.tif -o out.exr") == ""
    assert blur("/dev/stdin -o back.tif", piped=Path("out.exr").read_bytes()) == ""
    assert_samples(read("back.tif"), means(means(colours)))

    create("straight.tif", colours, "PHOTOMETRIC=RGB", "ALPHA=YES", placed=False)
    assert "warning: the straight alpha" in blur("straight.tif -o out.exr")
    clarion("blur out.exr -o back.tif --radius 0")
    assert_allclose(read("back.tif")[:3], means(colours[:3] * colours[3]), rtol=1e-5)

    create("bytes.tif", noise((9, 11)), placed=False)
    refused("bytes.tif -o out.exr", "OpenEXR cannot hold the 8-bit samples")


def test_refusals(blur, refused):
    write_exr("ids.exr", {"Y": noise((9, 11), "f4"), "id": noise((9, 11), "u4")})
    refused("ids.exr -o out.exr", "integer channels")
    write_exr("in.exr", {"Y": noise((9, 11), "f4")})
    whole = Path("in.exr").read_bytes()
    for size in (40, len(whole) - 10):
        Path("cut.exr").write_bytes(whole[:size])
        refused("cut.exr -o out.exr", "damaged")
    for name in ("full.exr", "full.tif"):
        Path(name).symlink_to("/dev/full")
        assert "No space left" in blur(f"in.exr -o {name}", 1)

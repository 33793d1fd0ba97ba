"""Pages, calibration, gamma and the kind of alpha; and the true cause of each refusal."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from osgeo import gdal
from raster_files import (
    CASES,
    PLACE,
    assert_samples,
    create,
    meaning,
    means,
    noise,
    png_chunks,
    read,
    write_png,
    write_tiff,
)


@pytest.mark.parametrize("layout", [[], ["BIGTIFF=YES", "ENDIANNESS=BIG", "COMPRESS=LZW"]])
def test_pages_of_different_kinds(blur, refused, layout):
    pages = [noise((3, 9, 11)), noise((5, 4), "f4"), noise((7, 7), "i2")]
    for index, samples in enumerate(pages):
        raster = create("in.tif", samples, f"APPEND_SUBDATASET={index > 0}", *layout, placed=index > 0)
        raster.GetRasterBand(1).SetScale(index + 1)
        del raster
    refused("in.tif -o out.png", "PNG cannot hold the 3 pages")
    Path("a & <b>.tif").hardlink_to("in.tif")
    assert blur("'a & <b>.tif' -o out.tif") == ""
    assert len(gdal.Open("out.tif").GetSubDatasets()) == 3
    for number, samples in enumerate(pages, 1):
        assert_samples(read(f"GTIFF_DIR:{number}:out.tif"), means(samples))
        assert meaning(f"GTIFF_DIR:{number}:out.tif") == meaning(f"GTIFF_DIR:{number}:in.tif")


@pytest.mark.parametrize("dtype", [">u2", "<f4"])
def test_an_imagej_stack_behind_one_directory(blur, refused, dtype):
    samples = noise((4, 9, 11), dtype)
    description = b"ImageJ=1.54f\nimages=4\nchannels=2\nslices=2\nunit=micron\nspacing=0.2\n\0"
    tags = {270: description, 50839: b"IJIJlabels"}
    write_tiff("in.tif", samples, tags, pages=4)
    whole = Path("in.tif").read_bytes()
    assert blur("in.tif -o in.tif") == ""
    assert_samples(read("in.tif"), means(samples.astype(dtype[1:])))
    result = Path("in.tif").read_bytes()
    assert (result[:2], result.count(description), result.count(tags[50839])) == (whole[:2], 1, 1)
    Path("cut.tif").write_bytes(whole[:-1])
    refused("cut.tif -o out.tif", "promises 4 images", "room for 3")


def test_imagejs_palette_only_shows_the_numbers(blur):
    samples, table = noise((9, 11)), noise(768, "u2") * 257
    write_tiff("in.tif", samples, {262: 3, 270: b"ImageJ=1.54f\n\0", 320: table})
    assert blur("in.tif -o out.tif") == ""
    assert_samples(read("out.tif"), means(samples))
    assert table.tobytes() in Path("out.tif").read_bytes()
    assert "warning: the colour table" in blur("in.tif -o out.png")


def test_tags_are_kept_or_named(blur, refused):
    curve = np.arange(256, dtype="u2") ** 2
    tags = {301: curve, 315: b"A. Painter\0", 34682: b"[Scan]\nPixelWidth=2e-9\0"}
    write_tiff("in.tif", noise((9, 11)), tags)
    assert blur("in.tif -o in.tif") == ""
    assert all(bytes(value) in Path("in.tif").read_bytes() for value in tags.values())
    assert "warning: the gamma" in blur("in.tif -o out.png")
    write_tiff("private.tif", noise((9, 11)), {34412: b"\1\2\3\4\5\6"})
    refused("private.tif -o private.tif", "would lose its TIFF tag 34412")


def test_white_is_zero_turns_round_for_other_formats(blur):
    samples = noise((9, 11))
    write_tiff("in.tif", samples, {262: 0})
    assert blur("in.tif -o out.png") == ""
    assert_samples(read("out.png"), 255 - means(samples))


def test_premultiplied_alpha_stays_so(blur):
    samples = noise((4, 9, 11))
    samples[3] += 120
    samples[3, :3, :3] = 0
    create("in.tif", samples, "PHOTOMETRIC=RGB", "ALPHA=PREMULTIPLIED", placed=False)
    assert blur("in.tif -o once.tif") + blur("once.tif -o out.tif") == ""
    assert_samples(read("out.tif"), means(means(samples)))
    assert "warning: the premultiplied alpha" in blur("in.tif -o out.png")
    straight = read("out.png")[:, 4:].astype(float)
    assert_allclose(straight[:3] * straight[3] / 255, means(samples)[:3, 4:], atol=0.5)


@pytest.mark.parametrize(
    ("dtype", "bands", "options"),
    [
        ("u2", 1, ["NBITS=12"]),
        ("u1", 1, ["NBITS=4"]),
        ("f4", 1, ["NBITS=16"]),
        ("u1", 4, ["PHOTOMETRIC=CMYK"]),
        ("u1", 3, ["PHOTOMETRIC=YCBCR", "COMPRESS=JPEG"]),
        ("u2", 3, []),
    ],
)
def test_rarer_layouts(blur, dtype, bands, options):
    create("in.tif", noise((bands, 16, 16), dtype) // (8 if "NBITS=4" in options else 1), *options)
    assert blur("in.tif -o out.tif") == ""
    assert_samples(read("GTIFF_RAW:out.tif"), means(read("GTIFF_RAW:in.tif" if bands == 4 else "in.tif")))
    assert gdal.Open("out.tif").GetGeoTransform() == PLACE


def test_pages_of_one_bit(blur):
    bits = noise((2, 9, 11)) % 2
    for index, page in enumerate(bits):
        create("in.tif", page, "NBITS=1", "PHOTOMETRIC=MINISWHITE", f"APPEND_SUBDATASET={index > 0}", placed=False)
    assert blur("in.tif -o out.tif") == ""
    assert_samples(read("out.tif"), means(255 - 255 * bits))


def test_a_pngs_gamma_and_pixel_size(blur):
    chunks = {"gAMA": struct.pack(">I", 100_000), "pHYs": struct.pack(">IIB", 1, 4, 0), "sCAL": b"\x012e-6\x008e-6"}
    write_png("in.png", noise((9, 11)), **chunks)
    said = blur("in.png -o out.jpg")
    assert "warning: the gamma" in said
    assert "warning: the pixel size" in said
    assert blur("in.png -o in.png") == ""
    assert [chunk for chunk in png_chunks("in.png") if chunk[0] in chunks] == list(chunks.items())
    assert_samples(read("in.png"), means(noise((9, 11))))

    write_png("scan.png", noise((9, 11)), gAMA=struct.pack(">I", 45_455), pHYs=struct.pack(">IIB", 11811, 11811, 1))
    assert blur("scan.png -o scan.tif") + blur("scan.tif -o back.png") == ""
    assert ("pHYs", struct.pack(">IIB", 11811, 11811, 1)) in png_chunks("back.png")
    assert "warning: the pixel size" in blur("scan.png -o out.pgm")


def test_a_profile_that_the_encoder_rejects_is_named(blur):
    chunk = dict(png_chunks(CASES.parent / "blur/icc_kept.in.png"))["iCCP"]
    rgb_profile = zlib.decompress(chunk[chunk.index(0) + 2 :])
    write_tiff("grey.tif", noise((9, 11)), {34675: rgb_profile})
    assert "warning: the colour profile" in blur("grey.tif -o out.png")


def test_a_cameras_exif_data_is_kept_or_named(blur):
    photo = create("", noise((3, 9, 11)), placed=False, driver="MEM")
    photo.SetMetadataItem("EXIF_Make", "Pinhole")
    gdal.GetDriverByName("JPEG").CreateCopy("in.jpg", photo)
    assert blur("in.jpg -o out.png") == ""
    assert b"Pinhole" in Path("out.png").read_bytes()
    assert "warning: the EXIF data" in blur("in.jpg -o out.tif")
    write_tiff("in.tif", noise((9, 11)), {700: b"<x:xmpmeta/>"})
    assert "warning: the XMP" in blur("in.tif -o out.pgm")


def test_sound_files_are_refused_with_their_true_cause(refused):
    create("complex.tif", noise((9, 11), "c8"))
    refused("complex.tif -o out.tif", "complex samples")
    write_tiff("long.tif", noise((9, 11), "i8"))
    refused("long.tif -o out.tif", "64-bit integers")
    write_tiff("codec.tif", noise((9, 11)), {259: 33003})
    refused("codec.tif -o out.tif", "compression", "33003")
    write_tiff("mosaic.tif", noise((9, 11)), {262: 32803})
    refused("mosaic.tif -o out.tif", "raw file")
    write_tiff("planes.tif", noise((3, 9, 11)), {270: b'{"shape": [3, 9, 11], "truncated": true}\0'}, pages=3)
    refused("planes.tif -o out.tif", "several planes in one directory")
    Path("notes.txt").write_text("Not a picture at all.\n")
    refused("notes.txt -o out.tif", "not an image")


def test_damage_is_found_by_each_library_in_one_run(blur, refused):
    for name, placed in (("a.tif", True), ("b.tif", False), ("c.tif", True), ("d.tif", False)):
        create(name, noise((3, 200, 200)), "COMPRESS=JPEG", placed=placed)
        data = Path(name).read_bytes()
        Path(name).write_bytes(data[: len(data) // 2] + b"\xff\xd9" + data[len(data) // 2 + 2 :])
    for order in ("a.tif b.tif c.tif d.tif", "b.tif a.tif d.tif c.tif"):
        assert blur(f"{order} -o out/", 1, VIPS_WARNING="0").count("damaged") == 4

    for page in range(3):
        create("stack.tif", noise((50, 50)), f"APPEND_SUBDATASET={page > 0}", placed=False)
    whole = Path("stack.tif").read_bytes()
    for share in (0.3, 0.6, 0.99):
        Path("cut.tif").write_bytes(whole[: int(share * len(whole))])
        refused("cut.tif -o out.tif", "damaged", GTIFF_IGNORE_READ_ERRORS="YES")


def test_a_picture_loads_no_other_library(blur):
    write_png("in.png", noise((9, 11)))
    Path("in.png.ovr").write_text("overviews say nothing of the pixels")
    for output in ("out.jpg", "out.tif"):
        loaded = blur(f"in.png -o {output}", LD_DEBUG="files")
        assert "vips.so" in loaded
        assert "libgdal" not in loaded
        assert "exr.so" not in loaded

"""Nodata, masks, georeferencing and sidecar files."""

import socket
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from osgeo import gdal, osr
from raster_files import PLACE, assert_samples, create, meaning, means, noise, read, write_png

GAPS = noise((9, 11), seed=7) < 40
WORLD_FILE = "30\n0\n0\n-30\n500015\n5699985\n"


def with_gaps(dtype, value):
    return np.where(GAPS, value, noise(GAPS.shape, dtype)).astype(dtype)


def create_with_nodata(name, samples, value, *options, **settings):
    raster = create(name, samples, *options, **settings)
    raster.GetRasterBand(1).SetNoDataValue(value)
    return raster


def mask_of(name):
    raster = gdal.Open(name)
    return raster.GetRasterBand(1).GetMaskBand().ReadAsArray() == 0


def files():
    return sorted(file.name for file in Path().iterdir())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dtype", "value"),
    [("u1", 255), ("u2", 0), ("i2", -32768), ("u4", 2**32 - 1), ("i4", -9999), ("f4", -9999.9), ("f8", np.nan)],
)
def test_nodata_of_each_type(blur, dtype, value):
    samples = with_gaps(dtype, value)
    create_with_nodata("in.tif", samples, value, "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16", "COMPRESS=DEFLATE")
    assert blur("in.tif -o out.tif") == ""
    assert_samples(read("out.tif"), means(samples, GAPS))
    assert_array_equal(mask_of("out.tif"), GAPS)


@pytest.mark.slow
def test_the_largest_float_with_other_last_digits(blur):
    samples = with_gaps("f4", np.finfo("f4").min)
    create_with_nodata("in.tif", samples, -3.402823e38)
    assert blur("in.tif -o out.tif") == ""
    assert_samples(read("out.tif"), means(samples, mask_of("in.tif")))


@pytest.mark.slow
def test_the_option_takes_the_place_of_the_files_value(blur, refused):
    samples = with_gaps("i2", -9999)
    create_with_nodata("in.tif", samples, 50)
    assert blur("in.tif -o out.tif --nodata -9999") == ""
    assert_samples(read("out.tif"), means(samples, GAPS))
    assert meaning("out.tif")["bands"][0]["noDataValue"] == -9999
    assert blur("in.tif -o out.tif --nodata none") == ""
    assert_samples(read("out.tif"), means(samples))
    assert "noDataValue" not in meaning("out.tif")["bands"][0]
    for value in ("0.5", "40000", "nan"):
        refused(f"in.tif -o out.tif --nodata {value}", "--nodata", "no sample", value)
    refused("in.tif -o out.tif --nodata 1,2", "--nodata", "nan or none", status=2)


def test_the_option_on_pictures_and_raw_frames(blur):
    samples = with_gaps("u1", 0)
    write_png("in.png", samples)
    assert blur("in.png -o out.png --nodata 0") == ""
    assert_samples(read("out.png"), means(samples, GAPS))
    samples.tofile("in.raw")
    blur("in.raw -o out.raw --raw 11x9x1 --nodata 0 --validate")
    assert Path("out.raw").read_bytes() == means(samples, GAPS).tobytes()


@pytest.mark.parametrize("inside", ["YES", "NO"])
def test_a_mask_is_honoured_and_kept(blur, inside):
    samples = noise((3, *GAPS.shape))
    raster = create("in.tif", samples)
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", inside)
    raster.CreateMaskBand(gdal.GMF_PER_DATASET)
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", None)
    raster.GetRasterBand(1).GetMaskBand().WriteArray(np.where(GAPS, 0, 255))
    del raster
    assert "warning: the mask" in blur("in.tif -o out.png")
    assert "warning" not in blur("in.tif -o in.tif --validate")
    assert_samples(read("in.tif"), means(samples, GAPS))
    assert_array_equal(mask_of("in.tif"), GAPS)
    assert files() == ["in.tif", "out.png"]


@pytest.mark.slow
def test_a_nodata_value_for_each_band(blur, refused):
    samples = np.stack([with_gaps("u1", 0), with_gaps("u1", 200)[::-1]])
    create("in.tif", samples)
    bands = "".join(
        f'<PAMRasterBand band="{band}"><NoDataValue>{value}</NoDataValue></PAMRasterBand>'
        for band, value in ((1, 0), (2, 200))
    )
    Path("in.tif.aux.xml").write_text(f"<PAMDataset>{bands}</PAMDataset>")
    assert "warning: the nodata value of each band" in blur("in.tif -o out.tif")
    assert_samples(read("out.tif"), means(samples, np.stack([GAPS, GAPS[::-1]])))
    refused("in.tif -o in.tif", "would lose its nodata value")


def test_a_palette_gives_colours_and_its_nodata_a_mask(blur):
    places, colours = with_gaps("u1", 0), noise((256, 3))
    raster, table = create_with_nodata("", places, 0, driver="MEM"), gdal.ColorTable()
    for place, colour in enumerate(colours.tolist()):
        table.SetColorEntry(place, tuple(colour))
    raster.GetRasterBand(1).SetColorTable(table)
    gdal.GetDriverByName("GTiff").CreateCopy("in.tif", raster)
    assert blur("in.tif -o out.tif") == ""
    assert_samples(read("out.tif"), means(np.moveaxis(colours[places], 2, 0), GAPS))
    assert_array_equal(mask_of("out.tif"), GAPS)


def test_all_that_describes_the_samples_is_kept_but_their_statistics(blur):
    raster = create("in.tif", noise((5, 9, 11), "u2"), "INTERLEAVE=BAND", placed=False)
    system = osr.SpatialReference()
    system.SetFromUserInput("EPSG:25832+5783")
    raster.SetSpatialRef(system)
    raster.SetGeoTransform((400_000.1, 0.3, 0.1, 5e6, 0.1, -0.3))
    raster.SetMetadata({"AREA_OR_POINT": "Point", "survey": "<1987> & later", "TIFFTAG_ARTIST": "A. Surveyor"})
    raster.SetMetadata({"gain": "high"}, "SENSOR")
    band = raster.GetRasterBand(2)
    band.SetScale(2.75e-5)
    band.SetOffset(-0.2)
    band.SetUnitType("K")
    band.SetDescription("thermal")
    band.SetColorInterpretation(gdal.GCI_BlueBand)
    band.SetMetadataItem("wavelength", "11")
    del band, raster
    before = meaning("in.tif")
    raster = gdal.Open("in.tif", gdal.GA_Update)
    raster.GetRasterBand(1).ComputeStatistics(False)
    raster.BuildOverviews("NEAREST", [2])
    del raster
    assert blur("in.tif -o in.tif") == ""
    assert meaning("in.tif") == before


def test_control_points_are_kept(blur):
    points = [gdal.GCP(5 + x / 9, 50 - y / 7, 3, x, y) for x, y in ((0, 0), (11, 0), (0, 9))]
    create("in.tif", noise((9, 11)), placed=False)
    gdal.Open("in.tif").SetGCPs(points, osr.SRS_WKT_WGS84_LAT_LONG)
    assert blur("in.tif -o out.tif") + blur("out.tif -o out.tif") == ""
    kept = meaning("out.tif")["gcps"]
    np.testing.assert_allclose([point["x"] for point in kept["gcpList"]], [5, 5 + 11 / 9, 5])
    assert "WGS 84" in kept["coordinateSystem"]["wkt"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "driver"), [("a.asc", "AAIGrid"), ("a.img", "HFA"), ("a.bil", "EHdr")])
def test_grids_in_other_formats(blur, name, driver):
    samples = with_gaps("i2", -9999)
    gdal.GetDriverByName(driver).CreateCopy(name, create_with_nodata("", samples, -9999, driver="MEM"))
    assert blur(f"{name} -o out.tif") == ""
    assert_samples(read("out.tif"), means(samples.astype("f8" if driver == "AAIGrid" else "i2"), GAPS))
    result = gdal.Open("out.tif")
    assert (result.GetGeoTransform(), result.GetSpatialRef().GetUTMZone()) == (PLACE, 31)
    assert_array_equal(mask_of("out.tif"), GAPS)


def test_a_text_grid_keeps_its_digits(blur):
    Path("in.asc").write_text("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1234567.891 1234567.891\n")
    blur("in.asc -o out.tif")
    assert_samples(read("out.tif"), np.full((1, 2), 1234567.891))


@pytest.mark.slow
def test_what_the_output_cannot_hold_is_named_and_never_replaces_the_input(blur, refused):
    samples = with_gaps("u1", 0)
    raster = create_with_nodata("", samples, 0, driver="MEM")
    raster.GetRasterBand(1).SetScale(0.5)
    raster.GetRasterBand(1).SetUnitType("m")
    gdal.GetDriverByName("PNG").CreateCopy("in.png", raster)
    said = blur("in.png -o out.png")
    for part in ("georeferencing", "reference system", "nodata value", "scale and offset", "unit"):
        assert f"warning: the {part} of 'in.png'" in said
    refused("in.png -o in.png", "would lose", "another file")
    assert blur("in.png -o out.tif") == ""
    assert meaning("out.tif")["geoTransform"] == list(PLACE)
    assert_samples(read("out.tif")[0], means(samples, GAPS))


def test_a_system_that_geotiff_cannot_hold(blur, refused):
    raster = create("in.tif", noise((9, 11)))
    raster.SetProjection("+proj=ob_tran +o_proj=longlat +o_lat_p=40 +o_lon_p=0 +lon_0=10 +R=6371000")
    del raster
    assert "warning: the reference system" in blur("in.tif -o out.tif")
    refused("in.tif -o in.tif", "would lose its reference system")


def test_georeferencing_inside_jpeg_2000(blur):
    gdal.GetDriverByName("JP2OpenJPEG").CreateCopy("in.jp2", create("", noise((40, 40)), driver="MEM"))
    assert blur("in.jp2 -o out.tif") == ""
    assert gdal.Open("out.tif").GetGeoTransform() == PLACE


def test_a_pipe_and_a_link_are_read_as_the_file(blur):
    samples = with_gaps("i2", -9999)
    create_with_nodata("in.tif", samples, -9999).BuildOverviews("NEAREST", [2])
    assert blur("/dev/stdin -o out.tif", piped=Path("in.tif").read_bytes()) == ""
    assert_samples(read("out.tif"), means(samples, GAPS))
    assert meaning("out.tif")["geoTransform"] == list(PLACE)

    create("plain.tif", samples, placed=False)
    Path("plain.tfw").write_text(WORLD_FILE)
    Path("link.tif").symlink_to("plain.tif")
    blur("link.tif -o link.tif")
    assert meaning("plain.tif")["geoTransform"] == list(PLACE)


def test_stale_sidecars_go(clarion, blur, refused):
    write_png("in.png", noise((9, 11)))
    Path("points.csv").write_text("x,y,v\n0,0,1\n4,0,2\n0,4,3\n")
    for line in ("blur --radius 1 in.png", "idw points.csv --cell 1"):
        for name in ("out.tif", "out.tif.aux.xml", "out.tif.ovr", "out.tif.msk", "out.tfw", "out.prj"):
            Path(name).write_text("earlier")
        refused("absent.png -o out.tif", "No such file")
        clarion(f"{line} -o out.tif")
        assert files() == ["in.png", "out.prj", "out.tif", "points.csv"]

    # That of the input stays, although the output could claim it too.
    Path("in.wld").write_text(WORLD_FILE)
    blur("in.png -o in.tif")
    blur("in.png -o in.tif")
    assert Path("in.wld").exists()
    Path("in.tif").rename("out.tif.ovr")
    refused("out.tif.ovr -o out.tif", "sidecar")
    assert "sidecar" in clarion("idw points.csv --like out.tif.ovr -o out.tif", 1)
    assert Path("out.tif.ovr").exists()


def test_a_world_file_stays_for_a_netpbm_image(blur):
    Path("map.pgm").write_bytes(b"P5 2 1 255 ab")
    Path("map.wld").write_text(WORLD_FILE)
    blur("map.pgm -o map.tif")
    blur("map.pgm -o map.tif")
    assert gdal.Open("map.pgm").GetGeoTransform() == PLACE


def write_erdas_aux():
    aux = gdal.GetDriverByName("HFA").Create("map.aux", 11, 9, 1, gdal.GDT_Int16, ["AUX=YES", "DEPENDENT_FILE=map.tif"])
    aux.SetGeoTransform(PLACE)
    aux.GetRasterBand(1).SetNoDataValue(-9999)


def test_an_erdas_aux_file(clarion, blur):
    samples = with_gaps("i2", -9999)
    create("map.tif", samples, placed=False)
    write_erdas_aux()
    blur("map.tif -o map.tiff")
    assert Path("map.aux").exists()
    blur("map.tif -o map.tif")
    assert files() == ["map.tif", "map.tiff"]
    for name in files():
        assert_samples(read(name), means(samples, GAPS))
        assert gdal.Open(name).GetGeoTransform() == PLACE

    write_erdas_aux()
    Path("points.csv").write_text("x,y,v\n0,0,1\n4,0,2\n0,4,3\n")
    clarion("idw points.csv --cell 1 -o map.tif")
    assert not Path("map.aux").exists()
    Path("map.aux").write_text("\\relax\n")
    blur("map.tif -o map.tif")
    assert Path("map.aux").exists()


def test_what_an_aux_xml_alone_holds_is_not_lost(blur, refused):
    create("map.tif", noise((9, 11)))
    gdal.Open("map.tif").SetMetadata(["<lineage>survey</lineage>"], "xml:history")
    assert blur("map.tif -o map.tif") == ""
    assert "<lineage>survey</lineage>" in gdal.Open("map.tif").GetMetadata_List("xml:history")[0]

    table = gdal.RasterAttributeTable()
    table.CreateColumn("conductivity", gdal.GFT_Real, gdal.GFU_Generic)
    table.SetValueAsDouble(0, 0, 2.5)
    raster = gdal.Open("map.tif")
    raster.GetRasterBand(1).SetDefaultRAT(table)
    del raster
    refused("map.tif -o map.tif", "would lose")


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "zero", "dtype"), [(1, 0, "i2"), (1, 32768, "u2"), (0.1, 3, "f4")])
def test_blank_samples_in_fits(blur, scale, zero, dtype):
    samples = with_gaps("i2", -9999)
    header = {"SIMPLE": "T", "BITPIX": 16, "NAXIS": 2, "NAXIS1": 11, "NAXIS2": 9}
    header |= {"BLANK": -9999, "BSCALE": scale, "BZERO": zero}
    records = "".join(f"{key:<8}= {value:>20}".ljust(80) for key, value in header.items()) + "END"
    Path("sky.fits").write_bytes(records.ljust(2880).encode() + samples[::-1].astype(">i2").tobytes().ljust(2880))
    blur("sky.fits -o out.tif")
    assert_samples(read("out.tif"), means((samples.astype(float) * scale + zero).astype(dtype), GAPS))
    assert_array_equal(mask_of("out.tif"), GAPS)


def write_jpeg_2000(name, raster, *options):
    lossless = ["REVERSIBLE=YES", "QUALITY=100"]
    gdal.GetDriverByName("JP2OpenJPEG").CreateCopy(name, raster, options=[*lossless, *options])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "bits"), [("band.jp2", 15), ("band.j2k", 12)])
def test_jpeg_2000_of_an_odd_depth_keeps_its_numbers(blur, refused, name, bits):
    samples = with_gaps("u2", 4000)
    write_jpeg_2000(name, create_with_nodata("", samples, 4000, driver="MEM"), f"NBITS={bits}")
    blur(f"{name} -o out.tif")
    assert_samples(read("out.tif"), means(samples, GAPS))
    Path(name).write_bytes(Path(name).read_bytes()[:-40])
    refused(f"{name} -o out.tif", "damaged")


@pytest.mark.slow
@pytest.mark.parametrize("bands", [2, 4])
def test_a_band_of_georeferenced_jpeg_2000_is_not_alpha(blur, bands):
    samples = noise((bands, 9, 11), "u2")
    write_jpeg_2000("scene.jp2", create("", samples, driver="MEM"))
    assert blur("scene.jp2 -o out.tif") == ""
    assert_samples(read("out.tif"), means(samples))


def test_heights_with_a_palette_are_not_replaced_by_their_colours(refused):
    colours = gdal.ColorTable()
    colours.CreateColorRamp(0, (0, 0, 255), 200, (255, 0, 0))
    raster = gdal.GetDriverByName("MEM").CreateCopy("", create("heights.tif", noise((9, 11), "u2")))
    raster.GetRasterBand(1).SetColorTable(colours)
    gdal.GetDriverByName("GTiff").CreateCopy("map.tif", raster)
    refused("map.tif -o map.tif", "would lose")


def test_vicar(blur):
    samples = noise((9, 11), "i2") * -100
    create("mars.vic", samples, placed=False, driver="VICAR")
    blur("mars.vic -o out.tif")
    assert_samples(read("out.tif"), means(samples))


def test_sound_files_that_are_not_read_are_not_called_damaged(refused):
    create("map.ers", noise((9, 11)), driver="ERS")
    refused("map.ers -o out.tif", "format")
    for layout in ("TILED=NO", "TILED=YES"):
        gdal.GetDriverByName("GTiff").Create("sparse.tif", 11, 9, 1, gdal.GDT_Byte, ["SPARSE_OK=YES", layout])
        refused("sparse.tif -o out.tif", "never written")


def test_the_result_of_idw(clarion, blur):
    Path("points.csv").write_text("x,y,v\n0,0,1\n9,0,2\n0,9,3\n")
    clarion("idw points.csv --cell 1 --crs EPSG:32631 --precision double -o grid.tif")
    assert blur("grid.tif -o out.tif") == ""
    assert read("grid.tif").dtype == np.float64
    assert_samples(read("out.tif"), means(read("grid.tif")))
    assert repr(meaning("out.tif")) == repr(meaning("grid.tif"))


def test_a_broken_sidecar_is_not_passed_over(refused):
    create("in.tif", noise((9, 11)))
    Path("in.tif.aux.xml").write_text('<PAMDataset><PAMRasterBand band="1"><NoDataValue>0')
    refused("in.tif -o out.tif", "in.tif.aux.xml", "fix or remove")
    write_png("in.png", noise((9, 11)))
    Path("in.pgw").write_text("30\n0\n")
    refused("in.png -o in.png", "would lose its world file")
    Path("in.png.msk").write_text("no raster")
    refused("in.png -o out.png", ".msk", "fix or remove")


def test_no_file_leads_to_the_network(blur, refused):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/far.tif"
        create("in.tif", noise((9, 11)))
        for far in (address, f"/vsicurl/{address}", f"/vsicurl?url={address}", f"/vsicurl_streaming/{address}"):
            overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{far}</MDI></Metadata>'
            Path("in.tif.aux.xml").write_text(f"<PAMDataset>{overviews}</PAMDataset>")
            assert blur("in.tif -o out.tif", GDAL_HTTP_TIMEOUT="1") == ""
            refused(f"{far} -o out.tif", "No such file")
        source = f"<SimpleSource><SourceFilename>/vsicurl/{address}</SourceFilename></SimpleSource>"
        band = f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand>'
        flags = '<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>'
        for name in ("in.vrt", "in.tif.msk"):
            Path(name).write_text(f'<VRTDataset rasterXSize="11" rasterYSize="9">{flags}{band}</VRTDataset>')
        refused("in.vrt -o out.tif", "not an image", GDAL_HTTP_TIMEOUT="1")
        refused("in.tif -o out.tif", ".msk", GDAL_HTTP_TIMEOUT="1")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

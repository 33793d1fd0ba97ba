"""Reference systems, --like and --clip. GDAL's own tools make the inputs and read the results."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from idw_support import EARTH_RADIUS, columns, layer, needs_gdal, numbers, says, shepard, write
from pytest import approx

pytestmark = needs_gdal
FOOT = 1200 / 3937


def tool(line, text=None):
    return subprocess.run(line, shell=True, check=True, capture_output=True, text=True, input=text).stdout


def facts_of(raster):
    return json.loads(tool(f"gdalinfo -json {raster}"))


def cells_of(raster):
    """x, y and the value of each."""
    return np.loadtxt(tool(f"gdal_translate -q -of XYZ {raster} /vsistdout/").splitlines())


def polygons(name, *shapes, system="EPSG:32631"):
    rows = " / ".join(f'"{shape}",1' for shape in shapes)
    tool(f"ogr2ogr {name} {write('shapes.csv', f'WKT,n / {rows}')} -a_srs {system}")
    return name


@pytest.mark.slow
@pytest.mark.parametrize(("system", "radius"), [("'+proj=longlat +R=1737400'", 1_737_400), ("EPSG:4326", EARTH_RADIUS)])
def test_a_sphere_has_its_own_bodys_radius(clarion, system, radius):
    write("in.csv", "lon,lat,v / 1,0,0 / -2,0,10")
    degree = np.radians(radius)
    job = f"idw in.csv --at {write('at.csv', 'lon,lat / 0,0')} --crs {system} -o -"
    assert numbers(clarion(f"{job} --radius {1.999 * degree}"), "v") == approx([0])
    assert numbers(clarion(f"{job} --radius {2.001 * degree}"), "v") == approx([2], abs=1e-4)
    assert numbers(clarion(f"{job} --smoothing {degree}"), "v") == approx([10 * 2 / 7], abs=1e-4)


def test_planar_overrides_a_geographic_layer(clarion):
    samples = layer("in.gpkg", "x,y,t / 11,60,0 / 10,61,10", "-a_srs EPSG:4326")
    clarion(f"idw {samples} --planar --size 1x1 --extent 9,59,11,61 -o out.tif")
    assert cells_of("out.tif") == approx([10, 60, 5])
    assert 'ID["EPSG",4326]' in facts_of("out.tif")["coordinateSystem"]["wkt"]


def test_a_layer_made_from_lon_and_lat_is_on_the_sphere(clarion):
    samples = layer("in.gpkg", "x,y,lon,lat,t / 11,60,11,60,0 / 10,61,10,61,10")
    assert numbers(clarion(f"idw {samples} --size 1x1 --extent 9,59,11,61 -o -"), "t") == approx([2], abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "target"),
    [
        ("EPSG:32118+6360", f"300000,60000,{30 / FOOT}"),
        ("EPSG:32118+6357", "300000,60000,-30"),
        ("EPSG:2263+6360", f"{300000 / FOOT},{60000 / FOOT},{30 / FOOT}"),
        ("EPSG:2263", f"{300000 / FOOT},{60000 / FOOT},{30 / FOOT}"),
    ],
)
def test_heights_are_converted(clarion, system, target):
    samples = layer("in.gpkg", "x,y,z,v / 300000,60000,0,0 / 300000,60000,90,10", "-a_srs EPSG:32118+5703")
    targets = layer("at.gpkg", f"x,y,z,n / {target},1", f"-a_srs {system}")
    done = clarion(f"idw {samples} --coords x,y,z --at {targets} -o -")
    assert numbers(done, "v") == approx([2], abs=1e-3)
    assert numbers(done, "z") == approx([float(target.split(",")[2])])


def test_heights_that_cannot_be_converted_stop(clarion):
    write("in.csv", "x,y,z,v / 300000,60000,0,0 / 300000,60000,90,10")
    job = "idw in.csv --coords x,y,z --at in.csv -o -"
    plane = tool("gdalsrsinfo --single-line -o wkt1 EPSG:32118").strip()
    heights = 'VERT_CS["mine",VERT_DATUM["mine",2005],UNIT["metre",1],AXIS["Up",UP]]'
    write("local.prj", f'COMPD_CS["mine",{plane},{heights}]')
    says(clarion(f"{job} --crs EPSG:32118+5703 --at-crs local.prj", 1), "cannot be converted")
    says(clarion(f"{job} --crs EPSG:32118+6360 --at-crs EPSG:32118", 1), "unit of heights")


def test_heights_in_feet_beside_metres(clarion):
    write("in.csv", f"x,y,z,v / 30,0,0,0 / 0,0,{30 / FOOT},10")
    done = clarion(f"idw in.csv --coords x,y,z --crs EPSG:32118+6360 --at {write('at.csv', 'x,y,z / 0,0,0')} -o -")
    assert numbers(done, "v") == approx([5])


@pytest.mark.slow
def test_systems_in_doubt_stop(clarion):
    samples = layer("in.shp", "x,y,v / 0,0,1 / 2,0,3", "-a_srs EPSG:32631")
    targets = layer("at.gpkg", "x,y,n / 1,0,1", "-a_srs EPSG:32631")
    job = f"idw {samples} --at {targets} -o -"
    says(clarion(f"{job} --crs EPSG:32632", 1), "--at-crs")
    assert numbers(clarion(f"{job} --crs EPSG:32632 --at-crs EPSG:32632"), "v") == approx([2])
    write("in.prj", "garbage")
    says(clarion(job, 1), ".prj", "--crs")
    assert numbers(clarion(f"{job} --crs EPSG:32631"), "v") == approx([2])
    says(clarion(f"idw {write('in.csv', 'lon,lat,v / 3,51,1')} --crs EPSG:32631 -o out.tif", 1), "degrees", "--planar")


def test_a_datum_is_not_shifted_by_guesswork(clarion):
    job = f"idw {write('in.csv', 'x,y,v / 500000,0,1')} --at in.csv --crs EPSG:32631 -o - --at-crs"
    says(clarion(f"{job} '+proj=utm +zone=31 +ellps=intl'", 1), "datum", "+towgs84")
    clarion(f"{job} '+proj=utm +zone=31 +ellps=intl +towgs84=-87,-98,-121'")
    clarion(f"{job} '+proj=utm +zone=31 +ellps=GRS80'")


def test_a_geotiff_never_has_another_system_than_the_samples(clarion):
    write("in.csv", "x,y,v / 150000,460000,1 / 155000,463000,3")
    # GDAL 3.6 alters the last two.
    for system in (
        "EPSG:7415",
        "+proj=laea +lat_0=52 +lon_0=10 +ellps=intl +towgs84=-87,-98,-121",
        "+proj=tmerc +lon_0=9 +axis=wnu +ellps=GRS80",
        "+proj=laea +R_A +ellps=WGS84",
    ):
        Path("out.tif").unlink(missing_ok=True)
        done = subprocess.run(
            ["clarion", "idw", "in.csv", "--size", "2x2", "--crs", system, "-o", "out.tif"],
            capture_output=True,
            text=True,
        )
        if done.returncode != 0:
            says(done, "cannot hold")
            assert ("+axis" in system or "+R_A" in system) and not Path("out.tif").exists()
            continue
        expected = tool(f"gdaltransform -s_srs '{system}' -t_srs EPSG:4326 -output_xy", "150000 463000")
        actual = tool("gdaltransform out.tif -t_srs EPSG:4326 -output_xy", "0 0")
        assert np.loadtxt([actual]) == approx(np.loadtxt([expected]), abs=1e-7)


def test_like_gives_the_rasters_cells_and_system(clarion):
    tool("gdal_create -outsize 7 3 -a_srs EPSG:32631 -a_ullr 500000.1 5700001.3 500002.2 5700000.1 dem.tif")
    write("in.csv", "x,y,v / 500000,5700000,1 / 500002,5700002,3")
    clarion("idw in.csv --like dem.tif -o out.tif")
    for key in ("size", "geoTransform", "coordinateSystem"):
        assert facts_of("out.tif")[key] == facts_of("dem.tif")[key]
    cells = cells_of("out.tif")
    assert cells[:, 2] == approx(shepard([[500000, 5700000], [500002, 5700002]], [1, 3], cells[:, :2]), abs=2e-5)

    tool("gdal_translate -q -of PNG dem.tif dem.png")
    clarion("idw in.csv --like dem.png -o out.tif")
    assert "UTM zone 31N" in facts_of("out.tif")["coordinateSystem"]["wkt"]
    says(clarion("idw in.csv --like dem.tif -o dem.tif", 2), "is an input")
    says(clarion("idw in.csv --like in.csv -o out.tif", 1), "--like", "no raster")
    tool("gdal_create -outsize 2 2 bare.tif; gdal_create -outsize 2 2 -a_ullr 0 0 2 2 flipped.tif")
    says(clarion("idw in.csv --like bare.tif -o out.tif", 1), "where its cells are")
    says(clarion("idw in.csv --like flipped.tif -o out.tif", 1), "north-up")


def test_like_in_another_system_than_the_samples(clarion):
    tool("gdal_create -outsize 3 2 -a_srs EPSG:32631 -a_ullr 490000 5710000 520000 5690000 dem.tif")
    write("in.csv", "lon,lat,v / 2.9,51.4,1 / 3.2,51.5,3")
    clarion("idw in.csv --like dem.tif --validate -o out.tif")
    assert facts_of("out.tif")["geoTransform"] == facts_of("dem.tif")["geoTransform"]
    cells = cells_of("out.tif")
    degrees = tool("gdaltransform -s_srs EPSG:32631 -t_srs EPSG:4326", "\n".join(f"{x} {y}" for x, y, _ in cells))
    lon, lat, _ = np.radians(np.loadtxt(degrees.splitlines())).T[:, :, None]
    lons, lats = np.radians([[2.9, 3.2], [51.4, 51.5]])
    weights = np.arccos(np.sin(lat) * np.sin(lats) + np.cos(lat) * np.cos(lats) * np.cos(lon - lons)) ** -2
    assert cells[:, 2] == approx(weights @ [1, 3] / weights.sum(axis=1), abs=2e-5)


@pytest.mark.parametrize("seed", range(3))
def test_clip_agrees_with_gdals_rasteriser(clarion, seed):
    random = np.random.default_rng(seed)

    def star(centre, least, most):
        angles = np.linspace(0, 2 * np.pi, 30, endpoint=False)[:: random.choice([-1, 1])]
        corners = centre + random.uniform(least, most, (30, 1)) * np.c_[np.cos(angles), np.sin(angles)]
        return "(" + ",".join(f"{x} {y}" for x, y in [*corners, corners[0]]) + ")"

    centres = random.uniform(10, 40, (3, 2))
    polygons("area.gpkg", *(f"POLYGON ({star(centre, 8, 20)},{star(centre, 2, 6)})" for centre in centres))
    tool("gdal_rasterize -q -burn 1 -te 0 0 50 50 -tr 1 1 area.gpkg mask.tif")
    job = f"idw {write('in.csv', 'x,y,v / -5,0,1 / 60,50,3')} --like mask.tif -o -"
    whole, clipped = numbers(clarion(job), "v"), numbers(clarion(f"{job} --clip area.gpkg"), "v")
    np.testing.assert_array_equal(clipped, np.where(cells_of("mask.tif")[:, 2] == 1, whole, np.nan))


@pytest.mark.slow
def test_clip_of_targets_and_across_systems(clarion):
    write("in.csv", "x,y,v / 500000,0,7 / 600000,0,7")
    write("at.csv", "x,y / 500000,1000 / 700000,1000")
    job = "idw in.csv --crs EPSG:32631 --at at.csv -o - --clip"
    polygons("degrees.geojson", "POLYGON ((2 -1,4 -1,4 1,2 1,2 -1))", system="EPSG:4326")
    done = clarion(f"{job} degrees.geojson")
    assert columns(done)["v"] == ["7", ""]
    says(done, "1 of 2 targets are outside")
    assert "no sample" not in done.stderr
    polygons("edge.gpkg", "POLYGON ((600000 0,700000 0,700000 1000,600000 0))")
    assert columns(clarion(f"{job} edge.gpkg"))["v"] == ["", "7"]
    says(clarion(f"{job} {polygons('away.gpkg', 'POLYGON ((0 0,1 0,1 1,0 0))')}", 1), "no target is inside")
    says(clarion(f"{job} {polygons('road.gpkg', 'LINESTRING (0 0,1 1)')}", 1), "no polygons")


def test_clip_runs_on_across_the_180th_meridian(clarion):
    polygons("east.gpkg", "POLYGON ((-180 -5,-178 -5,-178 5,-180 5,-180 -5))", system="EPSG:4326")
    done = clarion(
        f"idw {write('in.csv', 'lon,lat,v / 180,0,7')} --size 3x1 --extent 178,-1,184,1 --clip east.gpkg -o -"
    )
    assert columns(done)["v"] == ["", "7", ""]

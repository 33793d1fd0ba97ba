"""Tables that can be misread: the right number, or a stop that names the flag which gives it."""

import csv
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from idw_support import columns, layer, needs_gdal, numbers, says, shepard, write
from pytest import approx

CASES = Path(__file__).parents[2] / "cases/tables"
ROWS = list(csv.DictReader((CASES / "index.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.fixture(params=["csv", pytest.param("gpkg", marks=needs_gdal)])
def table(request):
    """Writes a table as CSV, and in a second run as a layer."""
    return lambda stem, rows: (write if request.param == "csv" else layer)(f"{stem}.{request.param}", rows)


@pytest.fixture
def idw(clarion):
    write("at.csv", "x,y / 1,1")

    def call(samples, options="", status=0, at="at.csv"):
        return clarion(f"idw {samples} --at {at} -o - {options}", status)

    return call


@pytest.mark.parametrize("case", ROWS, ids=[row["name"] for row in ROWS])
def test_case(idw, case):
    stem, options, word = CASES / case["name"], case["options"].removesuffix("-"), case["or_stops_naming"]
    done = idw(f"{stem}.csv", options, 0 if word == "-" else 1, f"{stem}.at.csv")
    if word != "-":
        says(done, word)
        if case["expected"] == "must stop":
            return
        answer = {
            "code_9999": "--nodata=-9999",
            "target_z_ignored": "--coords x,y,z",
            "drillhole_names": "--coords XCOLLAR,YCOLLAR",
        }.get(case["name"], "--coords 2,3")
        done = idw(f"{stem}.csv", answer, 0, f"{stem}.at.csv")
    # A file without a header has no names for its values; the last is the one wanted.
    name = case["column"] if case["column"] in columns(done) else list(columns(done))[-1]
    expected = [float(word) for word in case["expected"].replace("none", "nan").split(",")]
    assert numbers(done, name) == approx(expected, abs=1e-4, nan_ok=True)


def corners(*values):
    return "x,y,v / " + " / ".join(f"{2 * (i % 2)},{2 * (i // 2)},{value}" for i, value in enumerate(values))


@pytest.mark.parametrize(
    "code",
    [
        "-9999",
        "-999.25",
        "-99.9",
        "9999",
        "-32768",
        "-3.4028235e+38",
        "9.96921e+36",
        "-1.7976931348623157e+308",
        "-9.99e8",
        "-1e34",
        "1e21",
    ],
)
def test_a_missing_code_stops_and_the_advice_works(idw, code):
    done = idw(write("in.csv", corners(10, code, 12, 14)), status=1)
    says(done, "line 3", '"v"', "--nodata=none")
    assert numbers(idw("in.csv", re.search(r"--nodata=\S+", done.stderr)[0]), "v") == approx([12])


def test_missing_codes(idw, table):
    samples = table("in", corners(10, -9999, 12, -8888))
    says(idw(samples, status=1), "--nodata=-9999,-8888")
    says(idw(samples, "--nodata -9999", 1), "-8888", "--nodata=-9999,none")
    assert numbers(idw(samples, "--nodata -9999,-8888"), "v") == approx([11])
    assert numbers(idw(samples, "--nodata=-9999,none"), "v") == approx([(22 - 8888) / 3], abs=0.1)
    assert numbers(idw(samples, "--nodata none"), "v") == approx([(22 - 9999 - 8888) / 4], abs=0.1)


@needs_gdal
def test_a_code_in_a_field_of_32_bits(idw):
    write("layer.csvt", "Real,Real,Real(Float32)")
    samples = layer("in.gpkg", corners(10, -999.9, 12, 14))
    says(idw(samples, status=1), "--nodata=-999.9")
    assert numbers(idw(samples, "--nodata=-999.9"), "v") == approx([12])


@pytest.mark.parametrize("values", [(1010, 999, 1012, 1015), (200, 999, 1800, 400), (-12000, -9999, -50, -700)])
def test_a_code_among_its_like_is_a_number(idw, values):
    assert numbers(idw(write("in.csv", corners(*values))), "v") == approx([np.mean(values)], rel=1e-4)


def test_codes_and_coordinates(idw):
    says(idw(write("in.csv", corners(0, -999, 3000, 12000)), status=1), "-999")
    assert numbers(idw(write("in.csv", corners(0, 10, 12, 14)), "--nodata 0"), "v") == approx([12])
    write("in.csv", corners(10, 11, 12, 15) + " / -9999,-9999,500")
    says(idw("in.csv", status=1), "line 6", "--nodata=-9999")
    says(idw("in.csv", "--nodata=-9999", 1), "line 6", "missing", "--skip-bad-rows")
    assert numbers(idw("in.csv", "--nodata=-9999 --skip-bad-rows"), "v") == approx([12])


def test_a_large_code_above_a_wide_range(idw):
    says(idw(write("in.csv", corners(0, 9999, 300, 4000)), status=1), "--nodata=9999")


@pytest.mark.parametrize(("name", "january", "july"), [("SampleDate", 45306, 45488), ("visit", 20240115, 20240715)])
def test_dates_written_as_numbers_tell_repeats_apart(idw, name, january, july):
    rows = [f"{x},0,{day + x},{value}" for x in range(3) for day, value in ((january, 1), (july, 20))]
    says(idw(write("in.csv", " / ".join([f"x,y,{name},v", *rows])), "--values v", 1), f"--where {name}=")


def test_a_named_code_is_no_place_for_a_target(idw):
    samples, targets = write("in.csv", corners(10, 11, 12, 15)), write("far.csv", "x,y / 1,1 / 0,0 / 2,-9999")
    says(idw(samples, "--nodata=-9999", 1, targets), "line 4", "missing", "--skip-bad-rows")
    assert numbers(idw(samples, "--nodata=-9999,0 --skip-bad-rows", at=targets), "v") == approx([12, 10])


def test_nameless_coordinates_serve_while_their_order_makes_no_difference(clarion, idw):
    write("in.csv", "Breite,Laenge,v / 60,11,0 / 61,10,10")
    write("same.csv", "Laenge,Breite / 10,60")
    assert numbers(idw("in.csv", at="same.csv"), "v") == approx([5])
    says(idw("in.csv", status=1), "--coords")
    says(idw("in.csv", "--lonlat", 1, "same.csv"), "--coords Laenge,Breite")
    assert numbers(idw("in.csv", "--lonlat --coords Laenge,Breite", at="same.csv"), "v") == approx([2], abs=1e-3)
    says(clarion("idw in.csv -o map.png", 1), "--coords")
    says(clarion(f"idw {write('bare.csv', '60,11,0 / 61,10,10')} --lonlat -o -", 1), "--coords 2,1")


@needs_gdal
def test_nameless_coordinates_beside_a_system_or_a_layer(clarion, idw):
    says(clarion(f"idw {write('in.csv', '0,0,1 / 2,0,3')} --crs EPSG:32631 -o out.tif", 1), "--coords")
    says(idw(write("in.csv", "a,b,v / 0,0,1 / 2,0,3"), status=1, at=layer("at.gpkg", "x,y,n / 1,1,1")), "--coords")
    says(idw(layer("plain.gpkg", "k,a,b,v / 1,0,0,1 / 2,2,0,3"), status=1), "--coords")


def test_a_targets_identifier_does_not_become_x(idw):
    write("ids.csv", "1,2,0 / 2,0,0")
    says(idw(write("in.csv", "x,y,v / 0,0,1 / 2,0,3"), status=1, at="ids.csv"), "add a header")
    says(idw(write("in.csv", "0,0,1 / 2,0,3"), status=1, at="in.csv"), "--coords")
    assert list(numbers(idw("in.csv", "--coords 1,2", at="in.csv"), "v")) == [1, 3]


@pytest.mark.slow
def test_a_third_coordinate_is_not_ignored(idw, table):
    samples, targets = table("in", "x,y,z,v / 0,0,0,1 / 2,0,4,9"), table("deep", "x,y,z,n / 1,0,1,1")
    says(idw(samples, status=1, at=targets), "--coords x,y,z")
    expected = shepard([[0, 0, 0], [2, 0, 4]], [1, 9], [[1, 0, 1]])
    assert numbers(idw(samples, "--coords x,y,z", at=targets), "v") == approx(expected)
    assert numbers(idw(samples, "--coords x,y", at=targets), "v") == approx([5])
    assert numbers(idw(samples, "--values z", at=targets), "z") == approx([2])
    # Neither has a second reading.
    assert numbers(idw(table("flat", "x,y,v / 0,0,1 / 2,0,9"), at=targets), "v") == approx([5])
    assert numbers(idw(table("ground", "x,y,z,id / 0,0,1,1 / 2,0,9,2"), at=targets), "z") == approx([5])


def test_a_depth_by_other_names(idw):
    write("in.csv", "lon,lat,Depth (m),t / 0,0,5,1 / 2,0,50,9")
    says(idw("in.csv", "--values t", 1, write("deep.csv", "lon,lat,depth_m / 1,0,5")), "depth_m", "--coords")


@pytest.mark.parametrize(
    ("name", "first", "second"), [("date", "2024-01-15", "2024-07-15"), ("year", 2023, 2024), ("campaign", 1, 2)]
)
def test_repeats_that_a_column_tells_apart(idw, table, name, first, second):
    samples = table("in", f"x,y,{name},t / 0,0,{first},0 / 2,0,{first},2 / 0,0,{second},20 / 2,0,{second},22")
    says(idw(samples, status=1), f"--where {name}={first}")
    says(idw(samples, "--values t", 1), name)
    done = idw(samples, f"--where {name}={second}")
    assert list(columns(done)) == ["x", "y", "t"] and numbers(done, "t") == approx([21])
    assert numbers(idw(samples, f"--where '{name}=*'"), "t") == approx([11])


def test_advice_can_be_pasted_into_a_shell(idw):
    write("in.csv", "x,y,when,t / 0,0,$(it's May),0 / 2,0,$(it's May),2 / 0,0,July,20 / 2,0,July,22")
    advice = re.search(r"(--where .*), or average", idw("in.csv", status=1).stderr)[1]
    done = subprocess.run(f"clarion idw in.csv --at at.csv -o - {advice}", shell=True, capture_output=True, text=True)
    assert numbers(done, "t") == approx([1])


def test_replicates_are_averaged(idw):
    write("in.csv", "id,x,y,zinc,lead / 1,0,0,1,50 / 2,0,0,3,61 / 3,2,0,5,72 / 4,2,0,7,83")
    assert numbers(idw("in.csv"), "zinc") == approx([4])
    assert numbers(idw("in.csv", "--values zinc"), "zinc") == approx([4])
    write("in.csv", "x,y,date,v / 0,0,May,1 / 0,0,June,3 / 2,0,May,5 / 2,2,May,7")
    assert numbers(idw("in.csv"), "v") == approx([4])


@pytest.mark.parametrize("rows", ["x,y,v / 0,0,1 / 0,0,3 / 5,0,10", "lon,lat,v / 180,0,1 / -180,0,3 / 175,0,10"])
def test_cross_validation_leaves_out_a_place(clarion, rows):
    errors = json.loads(clarion(f"idw {write('in.csv', rows)} --cross-validate --json --validate").stdout)
    assert errors["mae"]["v"] == approx((9 + 7 + 8) / 3, abs=1e-4)


def test_where(idw):
    rows = [
        f"{x};0;{day};{kind};{value}"
        for day, kind, values in [("1,5", "t", ["1,5", "2,5"]), ("2", "t", [5, 7]), ("2", "sky", ["clear", "dull"])]
        for x, value in zip((0, 2), values, strict=True)
    ]
    write("in.csv", " / ".join(["x;y;day;kind;v", *rows]))
    assert numbers(idw("in.csv", "--where day=1.5"), "v") == approx([2])
    assert numbers(idw("in.csv", "--where day=2.0 --where KIND=t"), "v") == approx([6])
    assert numbers(idw("in.csv", "--where day=2 --where day=1,5 --where kind=t"), "v") == approx([4])
    says(idw("in.csv", "--where kind=t", 1), '"day" tells')
    says(idw("in.csv", "--where kind=rain", 1), '"rain"', '"t", "sky"')
    says(idw("in.csv", "--where kind=sky --where day=1.5", 1), "no row")
    says(idw("in.csv", "--where month=1", 1), 'no column "month"')


@pytest.mark.slow
def test_identifiers_are_no_values(idw):
    write("in.csv", "OBJECTID,x,y,station,HoleID,NO,index,acid / 1,0,0,7,4,3,0.5,1 / 2,2,0,9,5,5,0.7,2")
    assert list(columns(idw("in.csv"))) == ["x", "y", "NO", "index", "acid"]
    assert numbers(idw("in.csv", "--values station"), "station") == approx([8])


def test_values_with_a_comma_in_their_name(idw):
    write("in.csv", 'x,y,"Zn, total (mg/kg)",Pb,a,b,"a,b" / 0,0,1,2,3,4,5')
    for spelling in ("Zn, total (mg/kg),Pb", '"Zn, total (mg/kg)",Pb', "zn,total,pb"):
        assert list(columns(idw("in.csv", f"--values '{spelling}'"))) == ["x", "y", "Zn, total (mg/kg)", "Pb"]
    says(idw("in.csv", "--values a,b", 1), "quotes")
    assert numbers(idw("in.csv", """--values '"a,b"'"""), "a,b") == approx([5])


def test_degrees_are_on_the_sphere_unless_planar(idw):
    write("in.csv", "lat,lon,t / 60,11,0 / 61,10,10")
    write("at.csv", "longitude,latitude / 10,60")
    sphere = approx([1.999969538], abs=1e-4)
    assert numbers(idw("in.csv", "--planar"), "t") == approx([5])
    done = idw("in.csv", "--coords lat,lon")
    assert list(columns(done).items())[:2] == [("latitude", ["60"]), ("longitude", ["10"])]
    assert numbers(done, "t") == sphere
    assert numbers(idw(write("xy.csv", "x,y,t / 11,60,0 / 10,61,10")), "t") == sphere
    says(idw("in.csv", "--scale 1,2", 2), "--planar")
    assert numbers(idw("in.csv", "--planar --coords lat,lon --scale 2,1"), "t") == approx([2])
    says(idw(write("utm.csv", "long,lat,t / 500000,5700000,1"), status=1), "--planar")


@pytest.mark.slow
def test_of_two_pairs_the_one_that_fits_is_taken(idw):
    write("in.csv", "x,y,lon,lat,t / 0,0,11,60,0 / 2,0,10,61,10")
    assert numbers(idw("in.csv"), "t") == approx([5])
    assert numbers(idw("in.csv", "--lonlat", at=write("at.csv", "x,y / 10,60")), "t") == approx([2], abs=1e-3)
    says(idw("in.csv", status=1, at=write("at.csv", "10,60")), "--coords")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_scale_multiplies_the_axes(clarion, seed):
    random = np.random.default_rng(seed)
    places = random.uniform(0, 8, (20, 2)) + np.array([500_000, 5_700_000])
    values, scale = random.uniform(0, 1, 20), random.uniform(0.1, 10, 2)
    np.savetxt("in.csv", np.c_[places, values], delimiter=",", header="x,y,v", comments="")
    options = f"--scale {scale[0]},{scale[1]} --precision double --validate"
    grid = clarion(f"idw in.csv --size 4x8 --extent 500000,5700000,500008,5700008 -o - {options}")
    cells = np.c_[numbers(grid, "x"), numbers(grid, "y")]
    assert list(cells[0]) == [500_001, 5_700_007.5]
    expected = shepard((places - places[0]) * scale, values, (cells - places[0]) * scale)
    assert numbers(grid, "v") == approx(expected, abs=1e-12)

    near = (places - places[0]) * scale
    misses = [shepard(np.delete(near, i, 0), np.delete(values, i), near[[i]])[0] - values[i] for i in range(20)]
    errors = json.loads(clarion(f"idw in.csv --cross-validate --json {options}").stdout)
    assert errors["bias"]["v"] == approx(np.mean(misses), abs=1e-12)


def test_keep_copies_the_targets_cells_as_text(idw):
    write("in.csv", "x,y,v / 0,0,1 / 2,0,3")
    write("at.csv", 'code,name,x,y,v,other / 007,"a, ""b""",0,0,-1.50,1 / 12345678901234567890,=1+1,2,0,,1')
    assert columns(idw("in.csv", "--keep name,code,x,v")) == {
        "x": ["0", "2"],
        "y": ["0", "0"],
        "name": ['a, "b"', "'=1+1"],
        "code": ["007", "12345678901234567890"],
        "v_kept": ["-1.50", ""],
        "v": ["1", "3"],
    }
    says(idw("in.csv", "--keep site", 1), "at.csv", 'no column "site"')


@pytest.mark.slow
@needs_gdal
def test_keep_copies_a_layers_fields(idw):
    targets = layer("at.gpkg", "x,y,n,day / 0,0,9007199254740993,2024-07-15")
    kept = columns(idw(write("in.csv", "x,y,v / 0,0,1"), "--keep n,day", at=targets))
    assert (kept["n"], kept["day"]) == (["9007199254740993"], ["2024-07-15"])


@pytest.mark.parametrize("row", ["E,1,1,<0.5", "E,,1,50", "E,1,1", "E,1,1,5,0", "E,1,1,1e305", "Total,4,4,48"])
def test_a_bad_row_stops_or_is_skipped(idw, row):
    write("in.csv", f"site,x,y,v / A,0,0,10 / B,2,0,11 / C,0,2,12 / D,2,2,15 / {row}")
    says(idw("in.csv", status=1), "line 6", "--skip-bad-rows")
    done = idw("in.csv", "--skip-bad-rows")
    says(done, "skipped 1 ", "line 6")
    assert numbers(done, "v") == approx([12])


@needs_gdal
def test_a_sheet_of_remarks_is_passed_over(idw):
    for name, rows in [("notes", "Read me,by / Sampled in May,Ann"), ("data", corners(10, 11, 12, 15))]:
        subprocess.run(["ogr2ogr", "-append", "in.xlsx", write(f"{name}.csv", rows)], check=True)
    assert numbers(idw("in.xlsx"), "v") == approx([12])
    subprocess.run(["ogr2ogr", "-append", "in.xlsx", write("more.csv", corners(1, 2))], check=True)
    says(idw("in.xlsx", status=1), '--layer: "data", "more"')


def test_a_total_is_no_target(idw):
    write("at.csv", "name,x,y / a,1,2 / b,3,5 / Total,4,7")
    says(idw(write("in.csv", "x,y,v / 0,0,1"), status=1), "at.csv: line 4", "Total")
    assert columns(idw("in.csv", "--skip-bad-rows"))["x"] == ["1", "3"]


def test_skipping_keeps_the_rest_of_each_row_together(idw):
    write("in.csv", "x;y;v / 0;0;1,250 / 1;1;x / 2;0;0,75")
    write("at.csv", "name,x,y / a,0,0 / b,,0 / c,2,0")
    done = idw("in.csv", "--skip-bad-rows --keep name")
    assert (columns(done)["name"], columns(done)["v"]) == (["a", "c"], ["1.25", "0.75"])
    says(idw(write("in.csv", "x,y,v / ,0,1 / 1,,2"), "--skip-bad-rows", 1), "every row")
    says(idw(write("in.csv", "0,0,1,5 / 1,1,2 / 2,2,3"), "--skip-bad-rows", 1), "most rows")


@needs_gdal
def test_a_feature_without_a_point_is_a_bad_row(idw):
    samples = layer("in.gpkg", "x,y,v / 0,0,1 / ,,50 / 2,0,3")
    says(idw(samples, status=1), "feature 2", "no geometry", "--skip-bad-rows")
    assert numbers(idw(samples, "--skip-bad-rows"), "v") == approx([2])

"""Running `clarion idw` on tables written in the test, and its answers worked out by NumPy."""

import csv
import io
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest

needs_gdal = pytest.mark.skipif(os.environ.get("CLARION_WITH_GDAL") == "OFF", reason="built without GDAL")
EARTH_RADIUS = 6_371_008.8


def write(name, rows):
    """Rows are separated by " / "."""
    Path(name).write_text(rows.replace(" / ", "\n") + "\n")
    return name


def layer(name, rows, options=""):
    """The same table as a GIS layer, with its x, y and z as points."""
    reading = "X_POSSIBLE_NAMES=x Y_POSSIBLE_NAMES=y Z_POSSIBLE_NAMES=z KEEP_GEOM_COLUMNS=NO AUTODETECT_TYPE=YES"
    words = [word for option in reading.split() for word in ("-oo", option)]
    Path(name).unlink(missing_ok=True)
    subprocess.run(["ogr2ogr", name, write("layer.csv", rows), *words, *shlex.split(options)], check=True)
    return name


def columns(done):
    header, *rows = csv.reader(io.StringIO(done.stdout))
    return {name: [row[i] for row in rows] for i, name in enumerate(header)}


def numbers(done, name):
    return np.array([float(cell or "nan") for cell in columns(done)[name]])


def says(done, *parts):
    assert [part for part in parts if part not in done.stderr] == [], done.stderr


def shepard(places, values, targets):
    offsets = np.asarray(targets, np.longdouble)[:, None] - np.asarray(places, np.longdouble)
    weights = 1 / (offsets**2).sum(axis=2)
    return (weights @ np.asarray(values, np.longdouble) / weights.sum(axis=1)).astype(float)

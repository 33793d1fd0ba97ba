"""Writes captures from the description in docs/formats.md, with none of Clarion's code."""

import hashlib
import io
import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np

VERSION_1 = Path(__file__).resolve().parents[2] / "cases/capture/version1"


def store(folder, pattern, data):
    name = hashlib.blake2b(data, digest_size=16).hexdigest()
    path = Path(folder, pattern.format(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return name


def store_array(folder, array):
    file = io.BytesIO()
    np.save(file, np.frombuffer(array.tobytes(), np.uint8))
    return store(folder, "data/{}.npy", file.getvalue())


def store_source(folder, text):
    return store(folder, "sources/{}.cl", text.encode())


@contextmanager
def edited_capture(folder="capture"):
    """The manifest of a copy of the stored capture, which is written back at the end."""
    shutil.copytree(VERSION_1, folder, dirs_exist_ok=True)
    path = Path(folder, "manifest.json")
    manifest = json.loads(path.read_text())
    yield manifest
    path.write_text(json.dumps(manifest))


@contextmanager
def edited_contents(storage, key, dtype, folder="capture"):
    array = np.load(Path(folder, f"data/{storage[key]}.npy")).view(dtype)
    yield array
    storage[key] = store_array(folder, array)

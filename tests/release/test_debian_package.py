"""The Debian package, which has every optional library, on the release that made it."""

import platform

import pytest


def test_apt_installs_all_that_it_needs(machine):
    if machine.release != platform.freedesktop_os_release()["VERSION_CODENAME"]:
        pytest.skip("it was made on another release")
    machine.apt_install("--no-install-recommends /checkout/dist/*.deb")
    machine.write({"points.csv": "x,y,v\n0,0,10\n4,3,20\n"})
    machine.run("clarion idw points.csv --size 8x8 -o map.tif; clarion blur map.tif -o soft.exr --radius 1")
    assert "no findings" in machine.run("clarion check --all -- clarion demo square")

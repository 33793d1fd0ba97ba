"""A user's machine: a throwaway layer over a minimal root, which has only Python and PoCL."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# The host lends its network, and the checkout as /checkout.
ENTER = """
    mount -t overlay machine -o "lowerdir=$1,upperdir=upper,workdir=work" root
    mkdir -p root/{checkout,etc/ssl/certs,home/user}
    cp --remove-destination /etc/{hosts,resolv.conf} root/etc
    mount --bind -o ro /etc/ssl/certs root/etc/ssl/certs
    mount --bind -o ro "$2" root/checkout
    for folder in dev proc sys; do mount --rbind /$folder root/$folder; done
    exec chroot root env --chdir=/home/user bash -o pipefail -ec "$3"
"""


class Machine:
    def __init__(self, release, folder):
        self.release = release
        self.folder = folder
        for name in ("root", "upper/home/user", "work"):
            (folder / name).mkdir(parents=True)
        self.home = folder / "upper/home/user"

    def run(self, script, status=0):
        """Gives all that the shell script printed."""
        variables = {name: value for name, value in os.environ.items() if name.lower().endswith(("_proxy", "_cert"))}
        variables |= {"HOME": "/home/user", "PATH": "/home/user/venv/bin:/usr/sbin:/usr/bin"}
        base = ROOT / "build-release/roots" / self.release
        done = subprocess.run(
            ["unshare", "--mount", "bash", "-ec", ENTER, "-", base, ROOT, script],
            cwd=self.folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, f"{script}\n{done.stdout}"
        return done.stdout

    def apt_install(self, packages):
        self.run(f"apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y {packages}")

    def write(self, files):
        for name, text in files.items():
            (self.home / name).write_text(text)


@pytest.fixture(scope="module", params=["bookworm", "trixie"])
def machine(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    yield Machine(request.param, folder)
    shutil.rmtree(folder)

"""Builds and runs the programs that hand buffers to other libraries. Each checks its own result."""

import os
import subprocess

import pytest
from manual import ROOT, blocks_of


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "header", "library"), [("product.cpp", "clblast.h", "clblast"), ("fourier.cpp", "vkFFT.h", "OpenCL")]
)
def test_program(name, header, library, build_folder, tmp_path):
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{ROOT}/include"]
    probe = f"#if !__has_include(<{header}>)\n#error\n#endif\n"
    if subprocess.run([*compiler, "-E", "-xc++", "-"], input=probe, text=True, capture_output=True).returncode != 0:
        pytest.skip(f"{header} is not installed")
    [block] = [block for block in blocks_of(ROOT / "docs/other-libraries.md") if block.file_name == name]
    (tmp_path / name).write_text(block.text)
    link = [f"-L{build_folder}/lib", f"-Wl,-rpath,{build_folder}/lib", "-lclarion", f"-l{library}"]
    subprocess.run([*compiler, name, *link, "-o", "program"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "program"], check=True, timeout=600)

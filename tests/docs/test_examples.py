"""Follows each page as a reader would, in a folder of its own.

A block that names a file is saved, and a `diff` block edits one. A `console` block's commands must exit 0, or as their
`# exits N` says, and print the lines that follow them, in which `...` is any text. After `# numbers vary`, any number
matches any other. A page's `python` blocks are one script. `sh` blocks are not run.
"""

import re
import shutil
import subprocess
import sys

import pytest
from manual import PAGES, ROOT, blocks_of

RUN = ("console", "python")
# With the unit of a time, and the bar after a percentage, which change with the number.
NUMBER = re.compile(r"-?\d[\d.]*(?: [num]?s\b|%(?: +#+)?)?")


def commands_of(text):
    """Each command, which goes on after a line that ends in | or a backslash, with the lines that it should print."""
    for command, printed in re.findall(r"^\$ ((?:.*[|\\]\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        yield command, [line.strip() for line in printed.splitlines() if line.strip()]


def apply_diff(text, folder):
    """The first line is `--- FILE`, and the rest is one hunk."""
    header, *lines = text.splitlines(keepends=True)
    file = folder / header.removeprefix("--- ").strip()
    before, after = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    assert file.read_text().count(before) == 1, text
    file.write_text(file.read_text().replace(before, after))


def run_command(command, lines, folder):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    status = re.search(r"[#;] exits (\d+)$", command)
    assert done.returncode == (int(status[1]) if status else 0), f"$ {command}\n{done.stdout}"
    # Blanks that align columns depend on the figures in them.
    rest = " ".join(done.stdout.split())
    if "# numbers vary" in command:
        rest, *lines = (NUMBER.sub("0", text) for text in (rest, *lines))
    for part in (" ".join(part.split()) for line in lines for part in line.split("...")):
        assert part in rest, f"$ {command}\n{done.stdout}"
        rest = rest[rest.index(part) + len(part) :]


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block.language in RUN for block in blocks_of(page))],
    ids=lambda page: page.name,
)
def test_page(page, tmp_path, readers_files, build_folder):
    shutil.copytree(readers_files, tmp_path, dirs_exist_ok=True)
    if page.parent == ROOT:
        (tmp_path / "build").symlink_to(build_folder)
    script = ""
    for block in blocks_of(page):
        if block.file_name:
            file = tmp_path / block.file_name
            file.parent.mkdir(exist_ok=True)
            file.write_text(block.text)
        elif block.language == "diff":
            apply_diff(block.text, tmp_path)
        elif block.language == "python":
            script += block.text
        elif block.language == "console":
            assert block.text.startswith("$ ")
            for command, lines in commands_of(block.text):
                run_command(command, lines, tmp_path)
    if script:
        (tmp_path / "page.py").write_text(script)
        subprocess.run([sys.executable, "page.py"], cwd=tmp_path, check=True, timeout=300)


@pytest.mark.parametrize(
    "text",
    [
        "$ false\n",
        "$ true  # exits 2\n",
        "$ echo a b\nb ... a\n",
        "$ false |\n  cat\n",
        "$ echo took 1 ms\ntook 2 ms\n",
        "$ echo took 1 ms  # numbers vary\nsaved 1 ms\n",
    ],
)
def test_a_wrong_example_fails(text, tmp_path):
    [(command, lines)] = commands_of(text)
    with pytest.raises(AssertionError):
        run_command(command, lines, tmp_path)

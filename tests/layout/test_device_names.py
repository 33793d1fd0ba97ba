"""The checks' device code goes into one program, where a second definition of a macro would pass in silence."""

import re
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"
DEFINITION = re.compile(r"^#define (__\w+)|^__CLARION_(?:NO)?INLINE [^(]*?(\w+)\(", re.MULTILINE)


def test_no_two_files_define_one_name():
    files_of = {}
    for folder in ("checks", "instrumented"):
        for file in (SOURCES / folder).rglob("*"):
            if file.suffix in (".cl", ".h"):
                for macro, function in DEFINITION.findall(file.read_text()):
                    files_of.setdefault(macro or function, set()).add(file.name)
    assert len(files_of) > 200
    assert {name: files for name, files in files_of.items() if len(files) > 1} == {}

"""Usage: docstrings.py STUBS HEADER

Writes the stubs' docstrings as C++ constants for the binding, so that editors, the manual and help() show one text.
`Context.build` becomes `doc::Context_build`, and `Kernel.__call__` becomes `doc::Kernel_call`.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path


def constants(scope: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[str]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and (text := ast.get_docstring(node)):
            yield f'inline constexpr const char* {prefix}{node.name.strip("_")} = R"doc({text})doc";'
        if isinstance(node, ast.ClassDef):
            yield from constants(node, f"{node.name}_")


stubs, header = map(Path, sys.argv[1:])
lines = ["#pragma once", "namespace clarion::python::doc {", *constants(ast.parse(stubs.read_bytes())), "}", ""]
header.write_text("\n".join(lines), encoding="utf-8")

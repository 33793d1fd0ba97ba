"""mypy's stubtest cannot see the parameters of nanobind's functions, so they are compared here."""

import ast
import inspect
import re
from pathlib import Path

import clarion
from clarion import _core

STUBS = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())


def parameters(function):
    """Names, kinds and defaults, without the types or `self`."""
    arguments = ast.parse(ast.unparse(function)).body[0].args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return re.sub(r"^self(, /)?(, )?", "", ast.unparse(arguments))


def public(names):
    return {name for name in names if not name.startswith("_")}


def compare(stub, real):
    declared = [node for node in stub.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    fields = [node.target.id for node in stub.body if isinstance(node, ast.AnnAssign)]
    assert public([node.name for node in declared] + fields) == public(vars(real))
    first_overloads = {node.name: node for node in reversed(declared)}
    for name, node in first_overloads.items():
        member = vars(real)[name]
        assert (ast.get_docstring(node) or "") in (member.__doc__ or ""), f"help() lacks the docstring of {name}"
        if isinstance(node, ast.ClassDef):
            compare(node, member)
        elif "property" in map(ast.unparse, node.decorator_list):
            assert isinstance(member, property)
        else:
            signature = re.sub(r"->.*", "", member.__doc__.splitlines()[0])
            assert parameters(node) == parameters(ast.parse(f"def {signature}: ...").body[0]), name


def test_the_stubs_declare_what_the_module_has():
    compare(STUBS, _core)


def test_the_package_exports_all_of_it():
    assert public(vars(_core)) <= public(clarion.__all__) == public(vars(clarion)) - {"dask"}


def is_described(member):
    """nanobind gives every function its signature as a docstring, which does not count."""
    return (member.__doc__ or "").rstrip().endswith(".")


def test_every_public_name_has_a_docstring():
    for name in public(clarion.__all__):
        owner = getattr(clarion, name)
        assert is_described(owner), name
        for key in public(vars(owner)) if inspect.isclass(owner) else ():
            is_listed_as_attribute = f" {key}: " in owner.__doc__
            assert is_listed_as_attribute or is_described(vars(owner)[key]), f"{name}.{key}"

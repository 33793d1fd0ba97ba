"""A Griffe extension: fits the package's stubs to the Python reference."""

from typing import Any

import griffe


class Stubs(griffe.Extension):  # type: ignore[misc]
    def on_module_members(self, *, mod: griffe.Module, **_: Any) -> None:  # noqa: ANN401
        """Griffe passes over a function that has only overloads. The first of them has the docstring."""
        for name, overloads in mod.overloads.items():
            if overloads:
                mod.set_member(name, overloads[0])

    def on_function_instance(self, *, func: griffe.Function, **_: Any) -> None:  # noqa: ANN401
        """The parameters' types are private aliases, or hold for one overload only. The docstrings give them."""
        for parameter in func.parameters:
            parameter.annotation = None

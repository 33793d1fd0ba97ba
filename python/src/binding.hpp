#pragma once

#include <nanobind/nanobind.h>

#include "docstrings.hpp"  // Made from clarion/_core.pyi.

namespace clarion::python {

namespace nb = nanobind;

/// In the handler that caught one of the package's errors: throws the C++ exception that it stands for, with
/// it nested. For any other it returns.
void throw_as_own_error(const nb::python_error& raised);

void bind_errors(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_context(nb::module_& module);
void bind_buffer(nb::module_& module);
void bind_textures(nb::module_& module);
void bind_transfers(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_profiler(nb::module_& module);
void bind_blur(nb::module_& module);
void bind_cross_validation(nb::module_& module);
void bind_idw(nb::module_& module);
void bind_scan(nb::module_& module);
void bind_histogram(nb::module_& module);
void bind_map(nb::module_& module);
void bind_reduce(nb::module_& module);
void bind_captures(nb::module_& module);

}  // namespace clarion::python

#pragma once

#include <clarion/context.hpp>

#include <functional>
#include <string_view>

namespace clarion::detail {

/// Drivers miscompile, so an operator trusts a program only after it has got a tiny job right:
///
///     const Program program = embedded_program(context, sources, options);
///     self_test_once(context, program, "the mean filter", [&] {
///         launch(program, tiny_input, tiny_output);
///         validate(tiny_output.download(), reference::blur(...), tolerance);
///     });
///     launch(program, input, output);
///
/// It is Context::self_test(), with a failure thrown as an Error that names the driver and `operation`.
///
/// - `test` should take every path of the kernels, in the real job's group size: PoCL compiles again for
/// each.
/// - Give each set of a program's kernels that jobs use apart an `operation` of its own.
/// - `test` may call the operator itself, but must not take a lock that the caller holds.
void self_test_once(const Context& context, const Program& program, std::string_view operation,
                    const std::function<void()>& test);

/// Some versions of Mesa's llvmpipe leave every loop once a work-item has made 65,535 turns in all, which no
/// tiny job shows. Call this before a launch that may make more; it throws an Error on such a driver.
void require_long_loops(const Context& context, std::string_view operation);

}  // namespace clarion::detail

#pragma once

#include <filesystem>
#include <string>

#include "runtime/queue.hpp"

namespace clarion::detail {

/// What a compiler is given.
struct Source {
    static Source from_text(std::string name, std::string_view text, std::string_view options);
    static Source from_file(const std::filesystem::path& path, std::string_view options);

    std::string name;  ///< What messages call it.
    std::string text;
    std::string options;
};

struct Compiled {
    cl::Program program;
    std::string log;
};

/// Has the driver compile a source, with argument information where it can. Throws a BuildError,
/// whose message leaves out `own_options`.
Compiled compile(const Queue& queue, const Source& source, const std::string& own_options = {});

/// Has the driver open code that it gave earlier.
cl::Program load_code(const Queue& queue, std::string_view code);

/// The driver's own binary of a program, for the queue's device.
std::string code_of(const Queue& queue, const cl::Program& program);

std::string build_log(const Queue& queue, const cl::Program& program);

}  // namespace clarion::detail

#pragma once

#include <string>
#include <vector>

namespace clarion::channel {

struct PythonFunction {
    std::string file;
    std::string name;
};

struct PythonCall {
    const PythonFunction* function = nullptr;
    int line = 0;
};

/// Innermost first. It and all that it points to last as long as the process.
using PythonStack = std::vector<const PythonCall*>;

/// The calls that this thread is in; null if it runs no Python. The thread need not hold the GIL.
const PythonStack* python_stack_here();

/// An address in the interpreter's module; null unless that is CPython 3.9 to 3.14, built with the GIL.
const void* python_interpreter();

}  // namespace clarion::channel

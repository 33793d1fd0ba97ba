#pragma once

#include <clarion/progress.hpp>

#include <string>

#include "values.hpp"

namespace clarion::python {

/// Unlike nanobind's, it survives the interpreter's exit on a daemon thread.
class GilRelease {
public:
    GilRelease() = default;
    GilRelease(const GilRelease&) = delete;
    GilRelease& operator=(const GilRelease&) = delete;
    ~GilRelease();

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

/// `work` must neither touch nor copy a Python object.
template <class Work>
auto without_gil(const Work& work) {
    const GilRelease released;
    return work();
}

/// A Poll, called without the GIL: runs Python's signal handlers and throws what they raise, as for Ctrl-C.
void check_signals();

/// A Progress, called without the GIL, which checks signals and tells `function` unless that is None.
Progress interruptible(const Role& role, nb::handle function);

/// Called without the GIL: gives a RuntimeWarning, or throws it where warnings are errors.
void warn(const std::string& message);

}  // namespace clarion::python

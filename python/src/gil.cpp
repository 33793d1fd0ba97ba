#include "gil.hpp"

#include <chrono>
#include <thread>

namespace clarion::python {

GilRelease::~GilRelease() {
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // Before 3.14 an exiting Python ends other threads here by unwinding them, which C++ answers with
        // abort().
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

void check_signals() {
    const nb::gil_scoped_acquire gil;
    if (gil && PyErr_CheckSignals() != 0) throw nb::python_error();
}

Progress interruptible(const Role& role, nb::handle function) {
    if (!function.is_none() && PyCallable_Check(function.ptr()) == 0)
        role.refuse_type("a function of the share that is done", function);
    // Taking the GIL may take milliseconds, so it is done only now and then.
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds interval{50};
    return [function, interval, next = Clock::now() + interval](double share_done) mutable {
        if (Clock::now() < next && (share_done < 1 || function.is_none())) return;
        check_signals();
        if (!function.is_none()) {
            const nb::gil_scoped_acquire gil;
            if (gil) function(share_done);
        }
        next = Clock::now() + interval;
    };
}

void warn(const std::string& message) {
    const nb::gil_scoped_acquire gil;
    if (gil && PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "%s", message.c_str()) != 0)
        throw nb::python_error();
}

}  // namespace clarion::python

#pragma once

#include <clarion/opencl.hpp>

#include <stdexcept>
#include <string>

namespace clarion {

/// Base of everything Clarion throws. The message says what was tried, on what, and what to do.
class Error : public std::runtime_error {
public:
    /// An error with this message and OpenCL status.
    explicit Error(const std::string& message, cl_int status = CL_SUCCESS)
        : std::runtime_error(message), status_(status) {}

    /// The OpenCL status, or CL_SUCCESS for a failure that OpenCL has no status for.
    [[nodiscard]] cl_int status() const noexcept { return status_; }

private:
    cl_int status_;
};

/// A call was refused before it did anything: a wrong type, size, range or option.
class ArgumentError : public Error {
public:
    using Error::Error;
};

/// A program did not compile. The message quotes the offending line, then the log.
class BuildError : public Error {
public:
    /// An error that also holds the compiler's log.
    BuildError(const std::string& message, cl_int status, std::string log)
        : Error(message, status), log_(std::move(log)) {}

    /// The compiler's messages.
    [[nodiscard]] const std::string& log() const noexcept { return log_; }

private:
    std::string log_;
};

/// The name of an OpenCL status, such as "CL_INVALID_VALUE" for -30.
std::string status_name(cl_int status);

}  // namespace clarion

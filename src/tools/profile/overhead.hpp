#pragma once

#include <cstdint>

namespace clarion::tools::profile {

/// While one lives, its thread works for the profiler, and the report leaves that time out. They may nest.
class Overhead {
public:
    Overhead();
    Overhead(const Overhead&) = delete;
    Overhead& operator=(const Overhead&) = delete;
    ~Overhead();

private:
    std::int64_t start_;
};

}  // namespace clarion::tools::profile
